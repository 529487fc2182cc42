//! JSON text to a tree with byte ranges.
//!
//! jsonc-parser's scanner gives tokens with ranges but is lenient, so serde_json judges the text
//! first. What follows can then take the grammar for granted.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use loreport_ir::limits::ValueCount;
use loreport_ir::{Diagnostic, Error, Node, Number, Result, Span, Value, limits};

pub(super) fn parse(text: &str, file: u32, max_depth: usize) -> Result<Node> {
    parse_within(text, 0..text.len(), file, max_depth)
}

/// The value that is all of `part` of `text`.
pub(super) fn parse_within(
    text: &str,
    part: Range<usize>,
    file: u32,
    max_depth: usize,
) -> Result<Node> {
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&text[part.clone()]) {
        let whole = if part.len() == text.len() { "file" } else { "line" };
        let (at, message) = explain(&error, &text[part.clone()], whole);
        let span = Span::new(file, part.start + at..part.start + at + 1);
        return Err(Diagnostic::error("malformed-json", message).at(span).into());
    }
    parse_part(text, part, file, max_depth)
}

/// The value at `part` of `text`, which is known to be sound.
pub(super) fn parse_part(
    text: &str,
    part: Range<usize>,
    file: u32,
    max_depth: usize,
) -> Result<Node> {
    let scanner = Scanner::new(&text[part.clone()], &ScannerOptions::default());
    let mut builder = Builder {
        scanner,
        offset: part.start,
        file,
        max_depth,
        pending: Vec::new(),
        values: ValueCount::default(),
    };
    let first = builder.next()?;
    let start = builder.scanner.token_start();
    let value = builder.value(first, 1)?;
    Ok(Node::new("", value).at(builder.span_from(start)))
}

/// Where the fault is in `text`, which is a `whole` file or line, and what it is.
fn explain(error: &serde_json::Error, text: &str, whole: &str) -> (usize, String) {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let follows_comma = text[..at].trim_end().ends_with(',');
    let message = match text[at..].chars().next() {
        _ if text.trim().is_empty() => "the file is empty",
        _ if error.is_eof() => {
            &format!("the {whole} ends before all its brackets and quotes are closed")
        }
        Some('/' | '#') => "JSON does not allow comments",
        Some('}' | ']') if follows_comma => "JSON does not allow a comma after the last item",
        Some('\'' | '“' | '”') => "JSON needs straight double quotes",
        Some('\u{A0}') => "JSON does not allow a no-break space here",
        _ => message,
    };
    (at, message.to_owned())
}

struct Builder<'a> {
    scanner: Scanner<'a>,
    /// Where the scanner's text starts in the file.
    offset: usize,
    file: u32,
    max_depth: usize,
    /// The finished children of all open containers.
    pending: Vec<Node>,
    values: ValueCount,
}

impl<'a> Builder<'a> {
    fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, self.offset + start..self.offset + self.scanner.token_end())
    }

    fn fault(&self, message: impl Into<String>) -> Error {
        let span = self.span_from(self.scanner.token_start());
        Diagnostic::error("malformed-json", message).at(span).into()
    }

    fn next(&mut self) -> Result<Token<'a>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::Comma | Token::Colon)) => {}
                Ok(Some(token)) => return Ok(token),
                Ok(None) => return Err(self.fault("the file ends too early")),
                Err(error) => return Err(self.fault(error.kind().to_string())),
            }
        }
    }

    fn value(&mut self, first: Token<'a>, depth: usize) -> Result<Value> {
        if depth > self.max_depth {
            return Err(limits::too_deep().at(self.span_from(self.scanner.token_start())).into());
        }
        self.values.add(1)?;
        Ok(match first {
            Token::OpenBrace => Value::Map(self.children(true, depth)?.into()),
            Token::OpenBracket => Value::List(self.children(false, depth)?.into()),
            Token::String(text) => Value::Text(text.as_ref().into()),
            Token::Boolean(truth) => Value::Bool(truth),
            Token::Number(digits) => Value::Number(
                Number::parse(digits).ok_or_else(|| self.fault("the exponent is too large"))?,
            ),
            _ => Value::Null,
        })
    }

    fn children(&mut self, has_keys: bool, depth: usize) -> Result<Vec<Node>> {
        let first_child = self.pending.len();
        loop {
            let token = self.next()?;
            let start = self.scanner.token_start();
            let (name, first) = match token {
                Token::CloseBrace | Token::CloseBracket => {
                    return Ok(self.pending.split_off(first_child));
                }
                Token::String(key) if has_keys => (key, self.next()?),
                item => ("".into(), item),
            };
            let value = self.value(first, depth + 1)?;
            self.pending.push(Node::new(name.as_ref(), value).at(self.span_from(start)));
        }
    }
}
