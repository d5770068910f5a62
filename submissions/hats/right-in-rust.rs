// A made-up sample: right, in Rust.

fn letter(is_red: bool) -> char {
    if is_red { 'R' } else { 'B' }
}

fn see(line: &str) -> Vec<char> {
    (0..line.len()).map(|person| letter(line[..person].matches('R').count() % 2 == 1)).collect()
}

fn say(line: &[char]) -> Vec<char> {
    let mut said = line.to_vec();
    let mut flipped = false;
    for colour in said.iter_mut().rev() {
        *colour = letter((*colour == 'R') != flipped);
        flipped ^= *colour == 'R';
    }
    said
}

fn main() {
    println!("{:?}", say(&see("RBRRB")));
}
