//! Text in double quotes, with JSON's escapes for whatever a spreadsheet would not keep.

use std::fmt::Write;

/// Whether saving the workbook again could change `text`. LibreOffice turns CRLF into LF, drops
/// control characters, and reads `_x000D_` as an escape.
pub(crate) fn is_fragile(text: &str) -> bool {
    if text.starts_with('\n') || text.ends_with('\n') {
        return true;
    }
    // Most text is plain. Unlike `all`, a `fold` is compiled to test many bytes at once.
    let is_plain = |byte: u8| matches!(byte, b'\n' | b' '..=b'^' | b'`'..=b'~');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return false;
    }
    text.char_indices().any(|(at, letter)| letter != '\n' && needs_escape(letter, &text[at..]))
}

fn needs_escape(letter: char, from_here: &str) -> bool {
    match letter {
        '_' => {
            matches!(from_here.as_bytes(), [_, b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit())
        }
        '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => true,
        _ => letter.is_control(),
    }
}

pub(crate) fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for (at, letter) in text.char_indices() {
        match letter {
            '"' | '\\' => out.extend(['\\', letter]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if needs_escape(letter, &text[at..]) => {
                write!(out, "\\u{:04x}", u32::from(letter)).expect("a string takes any text");
            }
            _ => out.push(letter),
        }
    }
    out + "\""
}

/// The quoted text that `input` starts with, and what follows it. `None` if it starts with no
/// quote, or the quote is not closed. Curly quotes count, since autocorrection makes them.
pub(crate) fn unquote(input: &str) -> Option<(String, &str)> {
    let is_curly = input.starts_with('“');
    let mut rest = input.strip_prefix(['"', '“'])?;
    let mut text = String::new();
    loop {
        let end =
            rest.find(|letter| letter == '"' || letter == '\\' || (is_curly && letter == '”'))?;
        text.push_str(&rest[..end]);
        let Some(escape) = rest[end..].strip_prefix('\\') else {
            return Some((text, rest[end..].strip_prefix(['"', '”'])?));
        };
        let code = escape.get(1..5).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let (letter, length) = match (escape.chars().next()?, code.and_then(char::from_u32)) {
            ('n', _) => ('\n', 1),
            ('r', _) => ('\r', 1),
            ('t', _) => ('\t', 1),
            ('u', Some(letter)) => (letter, 5),
            (letter @ ('"' | '\\'), _) => (letter, 1),
            _ => ('\\', 0),
        };
        text.push(letter);
        rest = &escape[length..];
    }
}
