/// The colour that each person has in mind, given the hats: "RBRRB" gives B, R, R, B, R.
fn see(line: &str) -> Vec<char> {
    todo!("see({line:?})")
}

/// What each person says, given the colours in mind: "BRRBR" gives R, B, R, R, R.
fn say(line: &str) -> Vec<char> {
    todo!("say({line:?})")
}

fn main() {
    println!("{:?}", see("RBRRB"));
    println!("{:?}", say("BRRBR"));
}
