//! Makes characters visible that a reader would miss, or that a terminal would obey.

use std::borrow::Cow;

/// Characters that steer a terminal or reorder the text around them.
pub(crate) fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Characters that cannot be seen, or that look like a plainer one.
pub(crate) fn is_deceptive(letter: char) -> bool {
    matches!(letter, '\u{A0}' | '\u{AD}' | '\u{300}'..='\u{36F}' | '\u{2000}'..='\u{201F}'
        | '\u{2028}'..='\u{202F}' | '\u{205F}'..='\u{2060}' | '\u{2212}' | '\u{3000}'
        | '\u{FB00}'..='\u{FB06}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// `U+2013`.
pub(crate) fn code_point(letter: char) -> String {
    format!("U+{:04X}", u32::from(letter))
}

fn spell_out(text: &str, is_special: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.chars().any(&is_special) {
        return text.into();
    }
    let spelt = text.chars().map(|letter| match letter {
        _ if !is_special(letter) => letter.to_string(),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if is_control(letter) => format!("<{}>", code_point(letter)),
        _ => format!("{letter}<{}>", code_point(letter)),
    });
    spelt.collect::<String>().into()
}

/// `text` on one line, with control characters spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    spell_out(text, is_control)
}

/// As [`printable`], and with look-alikes named, for the part of a text that changed.
pub(crate) fn revealed(text: &str) -> Cow<'_, str> {
    spell_out(text, |letter| is_control(letter) || is_deceptive(letter))
}

/// `json` with an escape for each control character that a JSON writer may leave in a string.
pub fn printable_json(json: String) -> String {
    let is_raw = |letter| letter > ' ' && is_control(letter);
    if !json.contains(is_raw) {
        return json;
    }
    let spell = |letter| {
        if is_raw(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.to_string() }
    };
    json.chars().map(spell).collect()
}

/// Whether `text` needs quotes for its extent to be seen.
pub(crate) fn needs_quotes(text: &str) -> bool {
    text.is_empty() || text.trim() != text || text.contains("  ")
}
