/// Each logician's answer to "Do you all want beer?"; `None` is "I don't know".
fn beer(wants: &[bool]) -> Vec<Option<bool>> {
    todo!("beer({wants:?})")
}

/// 'R', 'B' or '?' for each logician, or `None` if these answers cannot happen.
fn deduce(red: usize, blue: usize, answers: &[bool]) -> Option<Vec<char>> {
    todo!("deduce({red}, {blue}, {answers:?})")
}

fn main() {
    println!("{:?}", beer(&[true, false, true]));
    println!("{:?}", deduce(3, 2, &[false, false, true]));
}
