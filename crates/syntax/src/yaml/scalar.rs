//! The core schema, and the spelling of scalars on one line.
//!
//! New text is left unquoted only where YAML 1.1 and 1.2 both read it as that text.

use std::fmt::Write;

use loreport_ir::{Number, Value};

use crate::Style;
use crate::siblings::{breaks_line, changed_middle};

/// YAML 1.1's further spellings of true and of false.
const LEGACY_BOOLEANS: [[&str; 3]; 2] = [["y", "yes", "on"], ["n", "no", "off"]];

/// The value of a scalar. `tag` is the name of its core tag, or empty for any other tag.
pub(super) fn resolve(text: &str, tag: Option<&str>, is_legacy: bool) -> Value {
    if tag.is_some_and(|tag| !["null", "bool", "int", "float"].contains(&tag)) {
        return text.into();
    }
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if is_legacy && is_one_of(text, &LEGACY_BOOLEANS[0]) => Value::Bool(true),
        _ if is_legacy && is_one_of(text, &LEGACY_BOOLEANS[1]) => Value::Bool(false),
        _ => number(text).map_or_else(|| text.into(), Value::Number),
    }
}

/// Writes `text` without quotes if `quote` is `None`, and else in that quote. Where that would not
/// read back, stronger quotes are used.
pub(super) fn text(
    text: &str,
    quote: Option<char>,
    in_flow: bool,
    style: &Style,
    out: &mut String,
) {
    let is_printable = text.chars().all(|letter| is_printable(letter, style));
    match quote {
        None if is_printable && can_be_plain(text, in_flow) => out.push_str(text),
        _ if is_printable && quote.unwrap_or(style.quote) == '\'' => {
            out.extend(["'", &text.replace('\'', "''"), "'"]);
        }
        _ => {
            out.push('"');
            escape(text, style, out);
            out.push('"');
        }
    }
}

/// Writes `new` in place of `raw`, the double-quoted spelling of `old`. What the two share at
/// either end keeps its escapes.
pub(super) fn requote(raw: &str, old: &str, new: &str, style: &Style, out: &mut String) {
    let spelt = || spellings(&raw[1..raw.len() - 1]);
    let length = spelt().count();
    let is_letter_by_letter = !breaks_line(raw) && length == old.chars().count();
    let (head, middle, tail) = changed_middle(if is_letter_by_letter { old } else { "" }, new);
    out.push('"');
    out.extend(spelt().take(head));
    escape(middle, style, out);
    out.extend(spelt().skip(length - tail));
    out.push('"');
}

/// Whether every reader would take `text` for this text without quotes. All that is not text in
/// YAML 1.1 is one of a few words, or starts with something other than a letter.
pub(super) fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let is_keyword = is_one_of(text, &["true", "false", "null"])
        || is_one_of(text, LEGACY_BOOLEANS.as_flattened());
    let has_indicator = text.contains(": ")
        || text.contains(" #")
        || text.ends_with([':', ' '])
        || (in_flow && text.contains([',', '[', ']', '{', '}', ':', '?']));
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !is_keyword
        && !has_indicator
}

/// Whether `letter` can stand for itself. YAML 1.1 takes two of the exceptions for line breaks.
pub(super) fn is_printable(letter: char, style: &Style) -> bool {
    let is_special =
        matches!(letter, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}');
    !letter.is_control() && !is_special && (letter.is_ascii() || style.encoding.holds(letter))
}

fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn number(text: &str) -> Option<Number> {
    let in_radix = |digits: &str, radix| {
        // Rust would accept this sign, and YAML does not.
        if digits.starts_with('+') {
            return None;
        }
        Number::parse(&u128::from_str_radix(digits, radix).ok()?.to_string())
    };
    match text {
        _ if !text
            .starts_with(|letter: char| letter.is_ascii_digit() || "+-.".contains(letter)) =>
        {
            None
        }
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Number::parse(".inf"),
        "-.inf" | "-.Inf" | "-.INF" => Number::parse("-.inf"),
        ".nan" | ".NaN" | ".NAN" => Number::parse(".nan"),
        _ if text.starts_with("0x") => in_radix(&text[2..], 16),
        _ if text.starts_with("0o") => in_radix(&text[2..], 8),
        _ => Number::parse(text),
    }
}

/// The spelling of each character between double quotes.
fn spellings(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match rest.as_bytes() {
            [] => return None,
            [b'\\', b'x', ..] => 4,
            [b'\\', b'u', ..] => 6,
            [b'\\', b'U', ..] => 10,
            [b'\\', ..] => 2,
            _ => rest.ceil_char_boundary(1),
        };
        let (letter, after) = rest.split_at_checked(length)?;
        rest = after;
        Some(letter)
    })
}

fn escape(text: &str, style: &Style, out: &mut String) {
    for letter in text.chars() {
        // Writing to a String cannot fail.
        let _ = match (letter, u32::from(letter)) {
            ('"' | '\\', _) => write!(out, "\\{letter}"),
            ('\n', _) => out.write_str("\\n"),
            ('\r', _) => out.write_str("\\r"),
            ('\t', _) => out.write_str("\\t"),
            _ if is_printable(letter, style) => out.write_char(letter),
            (_, code @ ..=0xFFFF) => write!(out, "\\u{code:04X}"),
            (_, code) => write!(out, "\\U{code:08X}"),
        };
    }
}
