//! Reads the cell notation.

use loreport_ir::columns::bad_cell;
use loreport_ir::{Diagnostic, Model, Node, Str, Value, limits, wording};

use super::{bare_scalar, quoting};

type ParseResult<T> = Result<T, Diagnostic>;

/// The named nodes that `text` lists.
pub fn parse_entries(text: &str, model: Model) -> ParseResult<Vec<Node>> {
    Parser { rest: text, model, depth: 0 }.sequence(None, Parser::entry)
}

/// The items that `text` lists.
pub(crate) fn parse_values(text: &str, model: Model) -> ParseResult<Vec<Node>> {
    Parser { rest: text, model, depth: 0 }.sequence(None, Parser::item)
}

/// The one value that `text` is.
pub fn parse_value(text: &str, model: Model) -> ParseResult<Value> {
    let mut parser = Parser { rest: text.trim(), model, depth: 0 };
    let value = parser.value()?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.expected("the end of the cell")) }
}

/// The name that `text` starts with, bare or in quotes, and what follows it.
pub(crate) fn parse_name(text: &str) -> Option<(Str, &str)> {
    let bare = Some(text.split_at(name_length(text))).filter(|(name, _)| !name.is_empty());
    let quoted = || quoting::unquote(text).map(|(name, rest)| (name.into(), rest));
    bare.map(|(name, rest)| (name.into(), rest)).or_else(quoted)
}

pub(super) fn name_length(text: &str) -> usize {
    let ends = |letter: char| {
        letter.is_whitespace()
            || matches!(letter, ',' | ':' | '=' | '(' | ')' | '[' | ']' | '"' | '“')
    };
    text.find(ends).unwrap_or(text.len())
}

/// Where unquoted text ends. It may hold brackets of its own, as `Ability (skill)` does, and has
/// no end if one of those stays open.
pub(super) fn bare_length(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b',' | b')' | b']' | b'\n' if open == 0 => return Some(at),
            b'\n' => return None,
            b'(' | b'[' => open += 1,
            b')' | b']' => open -= 1,
            _ => {}
        }
    }
    (open == 0).then_some(text.len())
}

struct Parser<'a> {
    rest: &'a str,
    model: Model,
    depth: usize,
}

impl Parser<'_> {
    fn sequence(
        &mut self,
        closer: Option<char>,
        element: fn(&mut Self) -> ParseResult<Node>,
    ) -> ParseResult<Vec<Node>> {
        self.depth += 1;
        if self.depth > limits::MAX_DEPTH {
            return Err(limits::too_deep());
        }
        let mut nodes = Vec::new();
        loop {
            self.rest = self
                .rest
                .trim_start_matches(|letter: char| letter.is_whitespace() || letter == ',');
            match closer {
                Some(closer) if self.eat(closer) => break,
                Some(closer) if self.rest.is_empty() => {
                    return Err(self.expected(&format!("a closing `{closer}`")));
                }
                None if self.rest.is_empty() => break,
                _ => nodes.push(element(self)?),
            }
            self.skip_spaces();
            if !self.is_at_end_of_element() {
                return Err(self.expected("`:`, a comma or a new line"));
            }
        }
        self.depth -= 1;
        nodes.shrink_to_fit();
        Ok(nodes)
    }

    fn entry(&mut self) -> ParseResult<Node> {
        let (name, rest) = parse_name(self.rest).ok_or_else(|| self.expected("a name"))?;
        self.rest = rest;
        self.skip_spaces();
        let has_value = self.eat(':') || self.eat('=') || self.rest.starts_with('(');
        self.skip_spaces();
        let value = match self.model {
            _ if has_value && !self.is_at_end_of_element() => self.value()?,
            Model::Markup => "".into(),
            Model::Typed => return Err(self.expected(&format!("a value for `{name}`"))),
        };
        Ok(Node::new(name, value))
    }

    fn item(&mut self) -> ParseResult<Node> {
        Ok(Node::new("", self.value()?))
    }

    fn value(&mut self) -> ParseResult<Value> {
        if self.eat('(') {
            let children = self.sequence(Some(')'), Self::entry)?;
            return Ok(match self.model {
                Model::Markup => Value::markup(children),
                Model::Typed => Value::Map(children.into()),
            });
        }
        if self.model == Model::Typed && self.eat('[') {
            return Ok(Value::List(self.sequence(Some(']'), Self::item)?.into()));
        }
        if self.rest.starts_with(['"', '“']) {
            let quoted = quoting::unquote(self.rest);
            let (text, rest) = quoted.ok_or_else(|| self.unclosed("quote"))?;
            self.rest = rest;
            return Ok(Value::Text(text.into()));
        }
        let length = bare_length(self.rest).ok_or_else(|| self.unclosed("bracket"))?;
        if length == 0 {
            return Err(self.expected("a value"));
        }
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(bare_scalar(text.trim_end(), self.model))
    }

    fn is_at_end_of_element(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with([',', '\n', ')', ']'])
    }

    fn skip_spaces(&mut self) {
        self.rest =
            self.rest.trim_start_matches(|letter: char| letter.is_whitespace() && letter != '\n');
    }

    fn eat(&mut self, letter: char) -> bool {
        self.rest.strip_prefix(letter).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> Diagnostic {
        explained(match self.excerpt().as_str() {
            "" => format!("expected {what} at the end of the line"),
            excerpt => format!("expected {what} at `{excerpt}`"),
        })
    }

    fn unclosed(&self, what: &str) -> Diagnostic {
        explained(format!("a {what} is not closed in `{}`", self.excerpt()))
    }

    fn excerpt(&self) -> String {
        wording::shorten(self.rest.lines().next().unwrap_or_default()).into_owned()
    }
}

fn explained(message: String) -> Diagnostic {
    bad_cell(message).help(
        "write `name: value` or `name(part: value, part: value)`, one a line, and put a value \
         that holds a comma in double quotes",
    )
}
