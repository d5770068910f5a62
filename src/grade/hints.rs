//! Advice in a beginner's words, given only where the evidence supports it.

use super::judge::Miss;
use super::results::Subject;
use super::runner::{Observed, Obstacle};
use crate::base::text::{count, nearest};
use crate::exercise::{Action, Case, Expected};
use crate::language::{Ending, Raised};
use crate::value::Value;
use crate::value::compare::{Contrast, Rules};

#[derive(Debug, Clone)]
pub struct Hint {
    /// Names the mistake, for folding.
    pub kind: &'static str,
    pub text: String,
    /// One case may show it by chance, so it stands only if most failures do.
    pub is_tentative: bool,
}

fn sure(kind: &'static str, text: impl Into<String>) -> Option<Hint> {
    Some(Hint { kind, text: text.into(), is_tentative: false })
}

fn tentative(kind: &'static str, text: impl Into<String>) -> Option<Hint> {
    Some(Hint { kind, text: text.into(), is_tentative: true })
}

pub const RETURNED_NOTHING: &str = "nothing";

pub const KEEPS_STATE: &str = "This case passes on its own but fails after earlier calls, so something is kept \
    between calls. Look for a global variable, or a default argument such as `items=[]`, that the function changes.";

pub const WORKS_IN_PLACE: &str = "The function changed its argument instead of returning the result. Build a new value \
    and return it.";

pub fn for_miss(miss: &Miss, case: &Case, observed: &Observed, rules: &Rules) -> Option<Hint> {
    let printed = observed.outcome.stdout.text.trim();
    match (miss, &case.answer.result, observed.value()) {
        (Miss::Value, Some(Expected::Value(expected)), Some(actual)) => {
            for_value(expected, actual, printed, rules)
        }
        (Miss::Mutation(..), ..) => sure(
            "mutation",
            "The function changed its argument, which it must leave as it was. Work on a copy.",
        ),
        (Miss::Text(Subject::Stdout, contrast), _, Some(value))
            if printed.is_empty() && as_printed(value) == contrast.expected =>
        {
            sure("returned", "The text is right, but it was returned and it should be printed.")
        }
        (Miss::Text(_, contrast), ..) => for_text(contrast),
        (Miss::Ending | Miss::Error, ..) => for_ending(Some(case), observed),
        _ => None,
    }
}

fn as_printed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim_end().to_owned())
}

fn for_value(expected: &Value, actual: &Value, printed: &str, rules: &Rules) -> Option<Hint> {
    let (is, wanted) = (actual.kind(), expected.kind());
    let loose = Rules { any_sequence: true, ..rules.clone() };
    let spells =
        |text: &str, value: &Value| Value::parse(text).is_ok_and(|parsed| loose.matches(value, &parsed));
    match (expected, actual) {
        (_, Value::None) => {
            let last_line = printed.lines().last().unwrap_or_default();
            if !printed.is_empty()
                && [printed, last_line]
                    .iter()
                    .any(|text| *text == as_printed(expected) || spells(text, expected))
            {
                sure(
                    "printed",
                    "The answer is right, but it was printed and it should be returned. Use `return` instead of printing.",
                )
            } else {
                sure(
                    RETURNED_NOTHING,
                    "The function returned nothing. Check that every path through it ends in a `return`.",
                )
            }
        }
        (_, Value::Other(object)) if is_lazy(object) => {
            sure("lazy", format!("This is a {object}, which only promises its items. Turn it into {wanted}."))
        }
        (Value::Int(_) | Value::Float(_) | Value::Bool(_), Value::Str(text)) if spells(text, expected) => {
            sure("string", format!("The answer is right, but it is a string and {wanted} is wanted."))
        }
        (Value::Str(text), Value::Int(_) | Value::Float(_) | Value::Bool(_))
            if *text == actual.to_string() =>
        {
            sure("number", format!("The answer is right, but it is {is} and a string is wanted."))
        }
        (Value::Int(_), Value::Float(_))
            if Rules { any_number: true, ..rules.clone() }.matches(expected, actual) =>
        {
            sure(
                "float",
                "The number is right, but it is a float and an integer is wanted. In Python, `/` gives a float and `//` an integer.",
            )
        }
        (Value::Bool(_), Value::Int(_))
            if Rules { booleans_are_numbers: true, ..rules.clone() }.matches(expected, actual) =>
        {
            sure("boolean", "This is a number, and True or False is wanted.")
        }
        (Value::Str(expected), Value::Str(actual)) => case_or_spacing(expected, actual).or_else(|| {
            let letters = |text: &str| text.chars().map(Value::str).collect::<Vec<_>>();
            for_items(&letters(expected), &letters(actual), "character", rules)
        }),
        _ => for_containers(expected, actual, &loose),
    }
}

fn is_lazy(object: &str) -> bool {
    let name = object.trim_end_matches(" object");
    ["generator", "map", "filter", "zip", "range", "reversed", "dict_keys", "dict_values", "dict_items"]
        .contains(&name)
        || name.ends_with("iterator")
}

fn for_containers(expected: &Value, actual: &Value, loose: &Rules) -> Option<Hint> {
    let items = |value: &Value| match value {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => Some(items.clone()),
        Value::Str(text) => Some(text.chars().map(Value::str).collect()),
        _ => None,
    };
    let (wanted_items, its_items) = (items(expected)?, items(actual)?);
    let has_set = matches!(expected, Value::Set(_)) || matches!(actual, Value::Set(_));
    let by_items = Rules { ignore_order: loose.ignore_order || has_set, ..loose.clone() };
    let is_same_kind = expected.kind() == actual.kind();
    if by_items.matches(&Value::List(wanted_items.clone()), &Value::List(its_items.clone())) {
        let text = if is_same_kind {
            "The items are right, but a list stands inside where a tuple is wanted, or a tuple for a list."
                .to_owned()
        } else {
            format!("The items are right, but this is {} and {} is wanted.", actual.kind(), expected.kind())
        };
        return sure("container", text);
    }
    let are_sequences = expected.as_sequence().is_some() && actual.as_sequence().is_some();
    for_items(&wanted_items, &its_items, "item", loose).filter(|_| are_sequences)
}

fn for_items(expected: &[Value], actual: &[Value], noun: &str, rules: &Rules) -> Option<Hint> {
    let same = |e: &Value, a: &Value| rules.matches(e, a);
    let all = |test: &dyn Fn(&Value, &Value) -> bool| {
        expected.len() == actual.len() && expected.iter().zip(actual).all(|(e, a)| test(e, a))
    };
    let shared = expected.iter().zip(actual).take_while(|(e, a)| same(e, a)).count();
    let rest_matches = |skip_expected: usize, skip_actual: usize| {
        expected[shared + skip_expected..]
            .iter()
            .zip(&actual[shared + skip_actual..])
            .all(|(e, a)| same(e, a))
    };
    let place = |longer: usize| match shared {
        _ if shared + 1 == longer => "at the end".to_owned(),
        0 => "at the start".to_owned(),
        _ => format!("after {}", count(shared, noun)),
    };
    // Among few items a mirror image is too likely by chance.
    if expected.len() > 2
        && expected.len() == actual.len()
        && expected.iter().zip(actual.iter().rev()).all(|(e, a)| same(e, a))
    {
        tentative("reversed", format!("The {noun}s are right, but in reverse order."))
    } else if actual.len() == expected.len() + 1 && rest_matches(0, 1) {
        tentative(
            "extra",
            format!(
                "There is one {noun} too many, {}. Check where your loop starts and ends.",
                place(actual.len())
            ),
        )
    } else if actual.len() + 1 == expected.len() && rest_matches(1, 0) {
        tentative(
            "short",
            format!(
                "There is one {noun} too few, {}. Check where your loop starts and ends.",
                place(expected.len())
            ),
        )
    } else if all(&|e, a| {
        e.as_str().zip(a.as_str()).is_some_and(|(e, a)| e.to_lowercase() == a.to_lowercase())
    }) {
        sure("case", ONLY_CASE)
    } else if all(&|e, a| matches!(e, Value::Int(_) | Value::Float(_)) && a.as_str() == Some(&e.to_string()))
    {
        sure("string", "The items are right, but they are strings and numbers are wanted.")
    } else {
        None
    }
}

const ONLY_CASE: &str = "Only capital and small letters differ.";

fn case_or_spacing(expected: &str, actual: &str) -> Option<Hint> {
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    if expected.to_lowercase() == actual.to_lowercase() {
        sure("case", ONLY_CASE)
    } else if unspaced(expected) == unspaced(actual) {
        sure("spacing", "Only the spacing differs: look at the spaces and line breaks.")
    } else if unspaced(expected).to_lowercase() == unspaced(actual).to_lowercase() {
        sure("case and spacing", "Only the spacing and the capital letters differ.")
    } else {
        None
    }
}

fn for_text(Contrast { expected, actual, .. }: &Contrast) -> Option<Hint> {
    let lines = |text: &str| text.lines().map(Value::str).collect::<Vec<_>>();
    let numbers = |text: &str| {
        text.split_whitespace()
            .map(|word| word.parse::<f64>().map_err(|_| word.to_owned()))
            .collect::<Vec<_>>()
    };
    let is_after_a_question = || {
        actual.strip_suffix(expected.as_str()).is_some_and(|lead| lead.trim_end().ends_with([':', '?', '>']))
    };
    if actual.trim().is_empty() && !expected.trim().is_empty() {
        return None;
    }
    case_or_spacing(expected, actual).or_else(|| {
        let is_exact_as_floats = expected.split_whitespace().all(|word| word.len() < 16);
        if is_exact_as_floats && numbers(expected) == numbers(actual) {
            sure("format", "The numbers are right, but they are written differently: look at the decimals.")
        } else if !expected.is_empty() && is_after_a_question() {
            sure("prompt", "The answer is right, but other text stands before it. Print no prompt or label that was not asked for.")
        } else {
            for_items(&lines(expected), &lines(actual), "line", &Rules::default()).filter(|_| !expected.is_empty())
        }
    })
}

/// `case` is `None` while the code loads.
pub fn for_ending(case: Option<&Case>, observed: &Observed) -> Option<Hint> {
    let is_loading = case.is_none() || observed.obstacle == Some(Obstacle::Loading);
    let call = case.and_then(|case| match &case.input.action {
        Action::Call(call) => Some(call),
        _ => None,
    });
    match &observed.outcome.ending {
        Ending::Raised(raised) => for_error(raised, is_loading, case.is_some_and(Case::is_program)),
        Ending::Missing(defined) => {
            let wanted = observed.asked.as_deref().or(call.map(|call| call.function.as_str()))?;
            match nearest(wanted, defined.iter().map(String::as_str)) {
                Some(near) => {
                    sure("missing", format!("There is a function `{near}`. Rename it to `{wanted}`."))
                }
                None => sure(
                    "missing",
                    format!("Define a function named `{wanted}` at the top level of your file."),
                ),
            }
        }
        Ending::Unfit(reason) if reason.contains("argument") && observed.asked.is_none() => {
            let call = call?;
            sure(
                "arguments",
                format!(
                    "`{}` is called with {}. Give it parameters to match.",
                    call.function,
                    count(call.args.len(), "argument")
                ),
            )
        }
        Ending::Signalled(_) | Ending::Exited(_)
            if observed.outcome.stderr.contains("overflowed its stack") =>
        {
            recursion()
        }
        Ending::CpuLimit => {
            sure("loop", "Look for a loop that never ends on this input, or for a faster method.")
        }
        Ending::WallLimit => sure(
            "waiting",
            "The code was waiting rather than working. Remove any sleep, and any wait for something that never comes.",
        ),
        Ending::OutputLimit => sure("flood", "Look for a loop that prints without end."),
        _ => None,
    }
}

fn for_error(raised: &Raised, is_loading: bool, is_program: bool) -> Option<Hint> {
    const GUARD: &str = "Move it under `if __name__ == \"__main__\":`, so that it runs only when you start the file yourself.";
    match raised.type_name() {
        "RecursionError" | "StackOverflowError" => recursion(),
        "RangeError" if raised.message.contains("call stack") => recursion(),
        "EOFError" if is_loading => sure(
            "input",
            format!("`input()` runs as soon as the file is loaded, when nobody is there to type. {GUARD}"),
        ),
        "EOFError" if is_program => sure(
            "input",
            "The program asks for more input than there is. Read only what the exercise describes.",
        ),
        "EOFError" => sure(
            "input",
            "The function calls `input()`, but there is nothing to read. Use its parameters instead.",
        ),
        "SystemExit" if is_loading => {
            sure("exit", format!("`exit()` runs as soon as the file is loaded. {GUARD}"))
        }
        "SystemExit" => sure("exit", "`exit()` ends the whole program. To leave a function, use `return`."),
        _ => None,
    }
}

fn recursion() -> Option<Hint> {
    sure(
        "recursion",
        "The function calls itself without end, or too deeply. Check that it has a base case, and that every call gets closer to it.",
    )
}
