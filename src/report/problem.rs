//! Failures that look like one mistake, folded into one problem with one example.

use super::diff::Diff;
use super::feedback::Group;
use crate::base::text::count;
use crate::grade::results::{ErrorReport, Failure, Frame, Subject, Verdict};

const MOST_HINTS: usize = 3;
const MOST_FRAMES: usize = 4;

pub struct Problem<'a> {
    /// The failure with the shortest input.
    pub example: &'a Failure,
    pub diff: Option<Diff>,
    /// Those that no earlier problem gave.
    pub hints: Vec<&'a str>,
    cases: usize,
    /// The example's group first.
    groups: Vec<&'a str>,
}

/// The problems of `groups`, in the order in which they first came up.
pub fn fold(groups: &[Group]) -> Vec<Problem<'_>> {
    let mut piles: Vec<Vec<(&str, &Failure)>> = Vec::new();
    for group in groups {
        for failure in group.failures() {
            let is_alike = |(_, other): &(&str, &Failure)| {
                other.kind == failure.kind || (other.error.is_some() && other.error == failure.error)
            };
            match piles.iter_mut().find(|pile| pile.iter().any(is_alike)) {
                Some(pile) => pile.push((&group.name, failure)),
                None => piles.push(vec![(&group.name, failure)]),
            }
        }
    }
    let mut hints_given = Vec::new();
    piles.into_iter().map(|pile| Problem::of(pile, &mut hints_given)).collect()
}

impl<'a> Problem<'a> {
    fn of(mut pile: Vec<(&'a str, &'a Failure)>, hints_given: &mut Vec<&'a str>) -> Self {
        pile.sort_by_key(|(_, failure)| {
            failure.input.len() + failure.context.as_ref().map_or(0, String::len)
        });
        let example = pile[0].1;
        let mut problem = Self { example, diff: Diff::of(example), hints: vec![], cases: 0, groups: vec![] };
        for (place, &(group, failure)) in pile.iter().enumerate() {
            // Every failure of a kind repeats its group's count.
            if !pile[..place].iter().any(|(earlier, other)| *earlier == group && other.kind == failure.kind) {
                problem.cases += failure.alike.max(1);
            }
            if !problem.groups.contains(&group) {
                problem.groups.push(group);
            }
            for hint in failure.hint.iter().flat_map(|hints| hints.lines()) {
                let has_room = place == 0 || problem.hints.len() < MOST_HINTS;
                if has_room && !hint.trim().is_empty() && !hints_given.contains(&hint) {
                    hints_given.push(hint);
                    problem.hints.push(hint);
                }
            }
        }
        problem
    }

    pub fn headline(&self) -> String {
        match (self.example.verdict, &self.example.subject) {
            (Verdict::Raised, _) => "An error was raised",
            (Verdict::Crashed, _) => "The program stopped unexpectedly",
            (Verdict::Timeout, _) => "Out of time",
            (Verdict::Memory, _) => "Out of memory",
            (Verdict::Output, _) => "Too much output",
            (Verdict::Skipped, _) => "Not run",
            (_, Subject::Value) => "Wrong answer",
            (_, Subject::Stdout) => "Wrong output",
            (_, Subject::Exit) => "Wrong exit status",
            (_, Subject::File(name)) => return format!("Wrong text in {name}"),
        }
        .to_owned()
    }

    /// `12 cases in “short lines” and 2 more groups`.
    pub fn extent(&self) -> String {
        let first = format!("{} in “{}”", count(self.cases, "case"), self.groups[0]);
        match self.groups.len() - 1 {
            0 => first,
            more => format!("{first} and {}", count(more, "more group")),
        }
    }

    /// What the code gave, unless the error says the same.
    pub fn actual(&self) -> Option<&'a str> {
        let failure = self.example;
        let is_the_error = |actual: &&str| failure.error.is_some() && actual.starts_with("raises ");
        failure.actual.as_deref().filter(|actual| !is_the_error(actual))
    }
}

/// The innermost frames of an error, each once however deep the recursion, the innermost last.
pub fn telling_frames(error: &ErrorReport) -> Vec<&Frame> {
    let mut frames = Vec::new();
    for frame in error.frames.iter().rev() {
        if frames.len() < MOST_FRAMES && !frames.contains(&frame) {
            frames.push(frame);
        }
    }
    frames.reverse();
    frames
}

/// `hats.py, line 3, in see`.
pub fn place(frame: &Frame) -> String {
    let within = if frame.function.is_empty() { "" } else { ", in " };
    format!("{}, line {}{within}{}", frame.file, frame.line, frame.function)
}
