fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let [coins, bonus, digits, mirrored] = numbers[..] else { panic!("expected four numbers") };
    // Print the heads per round of every game that fits, one line each, or "none".
    println!("to do: {coins} {bonus} {digits} {mirrored}");
}
