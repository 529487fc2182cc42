//! Splits HTML into tags and text. Comments, declarations, scripts and styles are skipped.

use std::ops::Range;

use loreport_ir::Str;

pub(super) enum Token<'a> {
    /// A start tag's name in lower case, and the text of its attributes.
    Open(Str, &'a str),
    Close(Str),
    Text(&'a str),
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// Moves past the next `end`, in any case, or else to the end of the text.
    fn skip_past(&mut self, end: &str) {
        let mut windows = self.text.as_bytes()[self.at..].windows(end.len());
        let found = windows.position(|window| window.eq_ignore_ascii_case(end.as_bytes()));
        self.at = found.map_or(self.text.len(), |offset| self.at + offset + end.len());
    }

    fn tag(&mut self) -> Token<'a> {
        let rest = &self.text[self.at + 1..];
        let length = tag_length(rest);
        self.at = (self.at + length + "<>".len()).min(self.text.len());
        let inside = rest[..length].trim_start_matches('/');
        let name_end = inside.find(|it: char| it.is_whitespace() || it == '/');
        let (name, attributes) = inside.split_at(name_end.unwrap_or(inside.len()));
        let name = Str::from(name).to_ascii_lowercase();
        if rest.starts_with('/') {
            return Token::Close(name);
        }
        if matches!(name.as_str(), "script" | "style") && !attributes.ends_with('/') {
            self.skip_past(&format!("</{name}"));
            self.skip_past(">");
        }
        Token::Open(name, attributes)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (Range<usize>, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (start, rest) = (self.at, &self.text[self.at..]);
            let token = match rest.as_bytes() {
                [] => return None,
                [b'<', b'!' | b'?', ..] => {
                    self.skip_past(if rest.starts_with("<!--") { "-->" } else { ">" });
                    continue;
                }
                [b'<', b'/', first, ..] | [b'<', first, ..] if first.is_ascii_alphabetic() => {
                    self.tag()
                }
                [_, after @ ..] => {
                    self.at += 1 + memchr::memchr(b'<', after).unwrap_or(after.len());
                    Token::Text(&self.text[start..self.at])
                }
            };
            return Some((start..self.at, token));
        }
    }
}

/// The length of `rest` up to the first `>` that is not in an attribute's quoted value.
fn tag_length(rest: &str) -> usize {
    let (mut quote, mut previous) = (None, 0);
    let end = rest.bytes().position(|byte| {
        match quote {
            Some(open) if byte == open => quote = None,
            None if previous == b'=' && matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        previous = byte;
        quote.is_none() && byte == b'>'
    });
    end.unwrap_or(rest.len())
}

/// The value of the attribute `name`, if it is a number.
pub(super) fn number(attributes: &str, name: &str) -> Option<usize> {
    let attributes = attributes.to_ascii_lowercase();
    let value = attributes.split_once(name)?.1.trim_start_matches([' ', '=', '"', '\'']);
    value.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
