// A made-up sample: right. The first word is the sum of the hats, with every other one negated.

fn guess(seen: &[i64], heard: &[i64], colours: i64) -> i64 {
    let sign = |seat: usize| if seat % 2 == 0 { 1 } else { -1 };
    let in_front: i64 = seen.iter().enumerate().map(|(seat, hat)| sign(seat) * hat).sum();
    let Some((total, others)) = heard.split_first() else {
        return in_front.rem_euclid(colours);
    };
    let own = seen.len();
    let behind: i64 = others.iter().rev().enumerate().map(|(gap, hat)| sign(own + 1 + gap) * hat).sum();
    (sign(own) * (total - in_front - behind)).rem_euclid(colours)
}

fn main() {}
