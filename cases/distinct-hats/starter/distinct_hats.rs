/// One logician's guess: a colour from 0 to colours - 1 that nobody has said.
///
/// `seen` holds the hats in front, front first; `heard` the guesses so far, in the order spoken.
fn guess(seen: &[usize], heard: &[usize], colours: usize) -> usize {
    todo!("guess({seen:?}, {heard:?}, {colours})")
}

fn main() {
    println!("{}", guess(&[2, 0], &[], 4));
}
