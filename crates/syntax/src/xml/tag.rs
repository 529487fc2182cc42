//! Names and attributes inside a start tag. quick-xml gives no ranges for these and checks little.

use std::ops::Range;

use crate::siblings::BLANKS;

/// A fault and where it is.
pub(super) type Fault = (Range<usize>, String);

/// Whether `text` matches XML 1.0's production `Name`.
pub(super) fn is_name(text: &str) -> bool {
    if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return !text.is_empty();
    }
    let mut letters = text.chars();
    letters.next().is_some_and(starts_name) && letters.all(continues_name)
}

fn starts_name(letter: char) -> bool {
    matches!(letter, 'a'..='z' | 'A'..='Z' | '_' | ':' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}'
        | '\u{F8}'..='\u{2FF}' | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}'
        | '\u{200C}'..='\u{200D}' | '\u{2070}'..='\u{218F}' | '\u{2C00}'..='\u{2FEF}'
        | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}'
        | '\u{10000}'..='\u{EFFFF}')
}

fn continues_name(letter: char) -> bool {
    starts_name(letter)
        || matches!(letter, '0'..='9' | '-' | '.' | '\u{B7}' | '\u{300}'..='\u{36F}'
            | '\u{203F}'..='\u{2040}')
}

/// Where the parts of one attribute are.
pub(super) struct Attribute {
    pub(super) name: Range<usize>,
    /// Between the quotes.
    pub(super) value: Range<usize>,
}

/// Reads the next attribute in `text[within]`, which starts after a name or another attribute.
pub(super) fn next_attribute(text: &str, within: Range<usize>) -> Result<Option<Attribute>, Fault> {
    let offset = |rest: &str| within.end - rest.len();
    let rest = text[within.clone()].trim_start_matches(BLANKS);
    if rest.is_empty() {
        return Ok(None);
    }
    let length =
        rest.find(|letter| letter == '=' || BLANKS.contains(&letter)).unwrap_or(rest.len());
    let (name, after_name) = rest.split_at(length);
    let place = offset(rest)..offset(after_name);
    let fault = |message: String| Err((place.clone(), message));
    if place.start == within.start {
        return fault(format!("a space is missing before `{name}`"));
    }
    if !is_name(name) {
        return fault(format!("`{name}` is not a valid attribute name"));
    }
    let Some(rest) = after_name.trim_start_matches(BLANKS).strip_prefix('=') else {
        return fault(format!("the attribute `{name}` has no value"));
    };
    let rest = rest.trim_start_matches(BLANKS);
    let Some(quote) = rest.chars().next().filter(|letter| matches!(letter, '"' | '\'')) else {
        return fault(format!("the value of `{name}` must stand between straight quotes"));
    };
    let start = offset(rest) + 1;
    match rest[1..].find([quote, '<']) {
        Some(length) if rest[1 + length..].starts_with(quote) => {
            Ok(Some(Attribute { name: place, value: start..start + length }))
        }
        _ => fault(format!("the value of `{name}` lacks its closing quote, or holds a bare `<`")),
    }
}
