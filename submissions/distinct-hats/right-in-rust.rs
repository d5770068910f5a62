// A made-up sample: right. It makes the permutation odd, and tells by counting its cycles.

fn is_odd(line: &[usize]) -> bool {
    let is_least_of_its_cycle = |start: usize| {
        let mut place = line[start];
        while place > start {
            place = line[place];
        }
        place == start
    };
    let cycles = (0..line.len()).filter(|&start| is_least_of_its_cycle(start)).count();
    (line.len() - cycles) % 2 == 1
}

fn guess(seen: Vec<usize>, heard: Vec<usize>, colours: usize) -> usize {
    let open: Vec<usize> = (0..colours).filter(|hat| !seen.contains(hat) && !heard.contains(hat)).collect();
    let mut line = seen;
    line.push(open[0]);
    line.extend(heard.iter().rev());
    line.push(open[1]);
    if is_odd(&line) { open[0] } else { open[1] }
}

fn main() {}
