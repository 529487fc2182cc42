//! Character data: decoding it, escaping it, and editing it without respelling what stays.

use std::fmt::Write;
use std::ops::Range;

use loreport_ir::Str;

use super::tag::Fault;
use crate::siblings::{breaks_line, changed_middle};
use crate::{Encoding, Style};

const CDATA_START: &str = "<![CDATA[";
const CDATA_END: &str = "]]>";

/// Where character data stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Content,
    /// In an attribute between quotes of this kind.
    Attribute(char),
}

pub(super) fn is_allowed(letter: char) -> bool {
    !matches!(letter, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}')
}

pub(super) fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))
}

fn delimited(text: &str, open: &str, close: &str) -> Option<usize> {
    Some(open.len() + text.strip_prefix(open)?.find(close)? + close.len())
}

/// The length of the comment or processing instruction that `text` starts with.
pub(super) fn comment_length(text: &str) -> Option<usize> {
    delimited(text, "<!--", "-->").or_else(|| delimited(text, "<?", "?>"))
}

/// The comments and processing instructions in well-formed text, the declaration aside.
pub(super) fn comments(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut resume) = (Vec::new(), 0);
    for mark in memchr::memchr2_iter(b'!', b'?', text.as_bytes()) {
        if mark <= resume || text.as_bytes()[mark - 1] != b'<' {
            continue;
        }
        let rest = &text[mark - 1..];
        let comment = comment_length(rest);
        resume = mark - 1 + comment.or(delimited(rest, CDATA_START, CDATA_END)).unwrap_or(0);
        if comment.is_some() && !rest.starts_with("<?xml ") {
            found.push(mark - 1..resume);
        }
    }
    found
}

/// Whether `raw` has a line break outside its comments.
pub(super) fn spans_lines(raw: &str) -> bool {
    raw.starts_with(['\n', '\r']) || (breaks_line(raw) && breaks_line(&strip_comments(raw)))
}

/// The comments in `raw`, with nothing between them.
pub(super) fn only_comments(raw: &str) -> String {
    comments(raw).into_iter().map(|range| &raw[range]).collect()
}

/// The character that the reference at the start of `raw` stands for, and the reference's length.
pub(super) fn reference(raw: &str, encoding: Encoding) -> Result<(char, usize), String> {
    let is_end =
        |letter: char| !(letter.is_alphanumeric() || matches!(letter, '#' | '_' | '-' | '.'));
    let end = raw[1..].find(is_end).map(|at| at + 1).filter(|&at| raw[at..].starts_with(';'));
    let name = &raw[1..end.ok_or("a bare `&` must be written `&amp;`")?];
    let number = |digits, radix| u32::from_str_radix(digits, radix).ok();
    let code = match name {
        "amp" => Some(0x26),
        "lt" => Some(0x3C),
        "gt" => Some(0x3E),
        "quot" => Some(0x22),
        "apos" => Some(0x27),
        _ if name.starts_with("#x") => number(&name[2..], 16),
        _ if name.starts_with('#') => number(&name[1..], 10),
        _ => return Err(format!("`&{name};` is not an entity that XML knows")),
    };
    let letter = match code {
        // Programs that write this encoding number these characters by their byte.
        Some(byte @ 0x80..=0x9F) if encoding.is_windows_1252() => {
            encoding_rs::WINDOWS_1252.decode(&[byte as u8]).0.chars().next()
        }
        _ => code.and_then(char::from_u32).filter(|&letter| is_allowed(letter)),
    };
    let letter = letter.ok_or_else(|| format!("`&{name};` is not a character that XML allows"))?;
    Ok((letter, name.len() + 2))
}

/// Calls `visit` with each character of `raw` and the bytes that spell it.
fn each_letter(
    raw: &str,
    context: Position,
    encoding: Encoding,
    mut visit: impl FnMut(char, Range<usize>),
) -> Result<(), Fault> {
    let (mut at, mut in_cdata) = (0, false);
    while let Some(first) = raw[at..].chars().next() {
        let rest = &raw[at..];
        let space = |letter| Some(if context == Position::Content { letter } else { ' ' });
        let (letter, length) = match first {
            ']' if context == Position::Content && rest.starts_with(CDATA_END) => {
                if !std::mem::take(&mut in_cdata) {
                    return Err((at..at + 3, "`]]>` must be written `]]&gt;`".to_owned()));
                }
                (None, CDATA_END.len())
            }
            '<' if !in_cdata => {
                in_cdata = rest.starts_with(CDATA_START);
                (None, if in_cdata { CDATA_START.len() } else { comment_length(rest).unwrap_or(1) })
            }
            '&' if !in_cdata => {
                let (letter, length) =
                    reference(rest, encoding).map_err(|message| (at..at + 1, message))?;
                (Some(letter), length)
            }
            '\r' => (space('\n'), if rest.starts_with("\r\n") { 2 } else { 1 }),
            '\n' | '\t' => (space(first), 1),
            _ => (Some(first), first.len_utf8()),
        };
        if let Some(letter) = letter {
            visit(letter, at..at + length);
        }
        at += length;
    }
    Ok(())
}

/// Decodes `raw`. A fault's range is within `raw`.
pub(super) fn decode(raw: &str, context: Position, encoding: Encoding) -> Result<Str, Fault> {
    let is_special = |byte| matches!(byte, b'&' | b'<' | b']' | ..b' ');
    // A fold has no early exit, so it compiles to vector instructions.
    if !raw.bytes().fold(false, |found, byte| found | is_special(byte)) {
        return Ok(raw.into());
    }
    let mut text = String::with_capacity(raw.len());
    each_letter(raw, context, encoding, |letter, _| text.push(letter))?;
    Ok(text.into())
}

/// Writes `text`. Content that is all white space is written as references, or it would read back
/// as empty.
pub(super) fn escape(text: &str, context: Position, style: &Style, out: &mut String) {
    if context == Position::Content && is_blank(text) {
        text.chars().for_each(|letter| numeric(letter, out));
    } else {
        escape_part(text, context, style, out);
    }
}

fn escape_part(text: &str, context: Position, style: &Style, out: &mut String) {
    // Most text has only these, which are never respelt. A fold compiles to vector instructions.
    if text.bytes().fold(true, |all, byte| all & matches!(byte, b' ' | b'('..=b';' | b'?'..=b'~')) {
        return out.push_str(text);
    }
    let is_plain = |letter: char| match letter {
        'a'..='z' | ' ' => true,
        '&' | '<' | '>' | '\r' | '\n' => false,
        '\t' => context == Position::Content,
        _ if context == Position::Attribute(letter) || style.escapes.contains_key(&letter) => false,
        _ => letter.is_ascii() || (!style.ascii && style.encoding.holds(letter)),
    };
    let mut copied = 0;
    for (at, letter) in text.char_indices().filter(|(_, letter)| !is_plain(*letter)) {
        out.push_str(&text[copied..at]);
        copied = at + letter.len_utf8();
        match (letter, style.escapes.get(&letter)) {
            ('>', _) if out.ends_with("]]") => out.push_str("&gt;"),
            (_, Some(own)) => out.push_str(own),
            ('\n', _) if context == Position::Content => out.push_str(&style.newline),
            ('&', _) => out.push_str("&amp;"),
            ('<', _) => out.push_str("&lt;"),
            ('>', _) => out.push_str("&gt;"),
            ('"', _) => out.push_str("&quot;"),
            ('\'', _) => out.push_str("&apos;"),
            _ => numeric(letter, out),
        }
    }
    out.push_str(&text[copied..]);
}

fn numeric(letter: char, out: &mut String) {
    // Writing to a String cannot fail.
    let _ = write!(out, "&#{};", u32::from(letter));
}

/// Edits `raw` to say `new`. What the two share at either end keeps its spelling, comments
/// stay, and CDATA stays CDATA where it can.
pub(super) fn edit(raw: &str, new: &str, context: Position, style: &Style) -> String {
    let says_new = |edited: &String| {
        let is_empty = context == Position::Content && is_blank(&strip_comments(edited));
        !is_empty
            && edited.chars().all(|letter| style.encoding.holds(letter) || raw.contains(letter))
            && decode(edited, context, style.encoding).is_ok_and(|text| text == new)
    };
    let as_cdata = || format!("{CDATA_START}{}{CDATA_END}", new.replace('\n', &style.newline));
    let candidate = if raw.contains(CDATA_START) {
        only_comments(raw) + &as_cdata()
    } else {
        edit_middle(raw, new, context, style)
    };
    Some(candidate).filter(says_new).unwrap_or_else(|| {
        let mut out = only_comments(raw);
        escape(new, context, style, &mut out);
        out
    })
}

fn strip_comments(raw: &str) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for comment in comments(raw) {
        text.push_str(&raw[copied..comment.start]);
        copied = comment.end;
    }
    text + &raw[copied..]
}

fn edit_middle(raw: &str, new: &str, context: Position, style: &Style) -> String {
    let mut old = String::new();
    // The template has been parsed, so it has no faults.
    let _ = each_letter(raw, context, style.encoding, |letter, _| old.push(letter));
    let (head, new, tail) = changed_middle(&old, new);
    let changed = head..old.chars().count() - tail;
    // A second pass finds the bytes of those letters. A list of all places would be 16 times the text.
    let (mut index, mut start, mut end) = (0, 0, 0);
    let _ = each_letter(raw, context, style.encoding, |_, place| {
        if index <= head {
            start = if index == head { place.start } else { place.end };
            end = start;
        }
        if changed.contains(&index) {
            end = place.end;
        }
        index += 1;
    });
    let mut out = raw[..start].to_owned();
    escape_part(new, context, style, &mut out);
    out + &only_comments(&raw[start..end]) + &raw[end..]
}
