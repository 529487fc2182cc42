//! XML text to a tree with byte ranges.
//!
//! quick-xml finds where each piece of markup starts and ends. It lets most malformed input
//! through, so the rules of well-formedness are checked here.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use loreport_ir::limits::ValueCount;
use loreport_ir::{Diagnostic, Error, Node, Result, Span, Str, TEXT, Value, limits};
use quick_xml::events::Event;

use super::tag::{self, Fault};
use super::text::{self, Position};
use crate::Source;
use crate::siblings::BLANKS;

pub(super) fn parse(source: &Source, file: u32) -> Result<Node> {
    let mut builder = Builder {
        source,
        text: &source.text,
        file,
        open: Vec::new(),
        pending: Vec::new(),
        run: Run::default(),
        has_doctype: false,
        prefixes: HashMap::default(),
        values: ValueCount::default(),
    };
    builder.read()?;
    builder.check_characters()?;
    builder.finish()
}

/// An element whose end tag has not been seen yet.
struct OpenElement<'a> {
    name: &'a str,
    start: usize,
    /// Where its children start in `pending`.
    first_child: usize,
    /// Whether it has blanks that count as text if it turns out to have other text.
    has_blanks: bool,
}

/// The character data and comments since the last tag.
#[derive(Default)]
struct Run {
    start: usize,
    has_text: bool,
}

struct Builder<'a> {
    source: &'a Source,
    text: &'a str,
    file: u32,
    open: Vec<OpenElement<'a>>,
    /// The finished children of all open elements. One shared stack gives each element a list of
    /// exactly the right size.
    pending: Vec<Node>,
    run: Run,
    has_doctype: bool,
    /// How many open elements declare each namespace prefix.
    prefixes: HashMap<Str, usize>,
    values: ValueCount,
}

impl<'a> Builder<'a> {
    fn fault(&self, (range, message): Fault) -> Error {
        Diagnostic::error("malformed-xml", message).at(Span::new(self.file, range)).into()
    }

    fn fail<T>(&self, range: Range<usize>, message: impl Into<String>) -> Result<T> {
        Err(self.fault((range, message.into())))
    }

    fn read(&mut self) -> Result<()> {
        if self.text.starts_with('\u{FEFF}') {
            return self.fail(0..3, "the file starts with two byte order marks");
        }
        let mut reader = quick_xml::Reader::from_str(self.text);
        let config = reader.config_mut();
        config.check_comments = true;
        // The white space between tags then costs no event. A run of text is read from the source.
        config.trim_text_start = true;
        // These three are checked here instead, for the sake of better messages.
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        let mut start = 0;
        loop {
            let event = reader.read_event();
            let end = reader.buffer_position() as usize;
            let blanks = self.text.as_bytes()[start..end]
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace());
            let range = start + blanks.count()..end;
            start = end;
            match event {
                Ok(Event::Start(_)) => self.start(range, ">".len())?,
                Ok(Event::Empty(_)) => {
                    self.start(range.clone(), "/>".len())?;
                    self.close(range.end);
                }
                Ok(Event::End(_)) => self.end(range)?,
                Ok(Event::Text(_) | Event::CData(_) | Event::GeneralRef(_)) => self.text(range)?,
                Ok(Event::Comment(_)) => {}
                Ok(Event::PI(_) | Event::Decl(_)) => self.instruction(range)?,
                Ok(Event::DocType(_)) => self.doctype(range)?,
                Ok(Event::Eof) => return Ok(()),
                Err(error) => {
                    let at = reader.error_position() as usize;
                    let cause = std::error::Error::source(&error).unwrap_or(&error);
                    return self.fail(at..at + 1, cause.to_string());
                }
            }
        }
    }

    fn finish(mut self) -> Result<Node> {
        if let Some(OpenElement { name, start, .. }) = self.open.last() {
            return self
                .fail(*start..start + 1 + name.len(), format!("`<{name}>` is never closed"));
        }
        self.pending.pop().map_or_else(|| self.fail(0..0, "the file holds no XML element"), Ok)
    }

    fn check_characters(&self) -> Result<()> {
        let bytes = self.text.as_bytes();
        let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r');
        let is_suspect = bytes.iter().fold(false, |found, &byte| found | is_control(byte))
            || memchr::memmem::find(bytes, b"\xEF\xBF").is_some();
        if !is_suspect {
            return Ok(());
        }
        match self.text.char_indices().find(|(_, letter)| !text::is_allowed(*letter)) {
            Some((at, letter)) => {
                let code = u32::from(letter);
                self.fail(at..at + 1, format!("XML cannot hold the control character U+{code:04X}"))
            }
            None => Ok(()),
        }
    }

    fn text(&mut self, range: Range<usize>) -> Result<()> {
        if self.open.is_empty() {
            return self.fail(range, "there is text outside the root element");
        }
        self.run.has_text = true;
        Ok(())
    }

    fn decode(&self, range: Range<usize>, context: Position) -> Result<Str> {
        let shift = |(at, message): Fault| (range.start + at.start..range.start + at.end, message);
        text::decode(&self.text[range.clone()], context, self.source.encoding)
            .map_err(|fault| self.fault(shift(fault)))
    }

    /// Ends the run of character data at `end`.
    fn flush(&mut self, end: usize) -> Result<()> {
        let range = self.run.start..end;
        let is_inline_blank = || !range.is_empty() && !text::spans_lines(&self.text[range.clone()]);
        let value = if std::mem::take(&mut self.run.has_text) {
            Value::Text(self.decode(range.clone(), Position::Content)?)
        } else if is_inline_blank()
            && let Some(parent) = self.open.last_mut()
        {
            parent.has_blanks = true;
            Value::Null
        } else {
            return Ok(());
        };
        self.pending.push(Node::new(TEXT, value).at(Span::new(self.file, range)));
        Ok(())
    }

    fn start(&mut self, range: Range<usize>, delimiter: usize) -> Result<()> {
        self.flush(range.start)?;
        let inside = range.start + 1..range.end - delimiter;
        let tag = &self.text[inside.clone()];
        let name = &tag[..tag.bytes().position(|byte| byte <= b' ').unwrap_or(tag.len())];
        let place = range.start..inside.start + name.len();
        if !tag::is_name(name) {
            let message = format!("`<{name}` starts no valid tag; a `<` in text is written `&lt;`");
            return self.fail(place, message);
        }
        if self.open.is_empty() && !self.pending.is_empty() {
            return self.fail(place, format!("`<{name}>` is a second root element"));
        }
        if self.open.len() == limits::MAX_DEPTH {
            return Err(limits::too_deep().at(Span::new(self.file, place)).into());
        }
        self.values.add(1)?;
        let first_child = self.pending.len();
        self.open.push(OpenElement { name, start: range.start, first_child, has_blanks: false });
        self.run.start = range.end;
        if place.end < inside.end {
            self.attributes(place.end..inside.end)?;
        }
        self.check_prefix(name, place)
    }

    fn attributes(&mut self, mut within: Range<usize>) -> Result<()> {
        let mut names = HashSet::default();
        let mut prefixed = Vec::new();
        while let Some(tag::Attribute { name: place, value }) =
            tag::next_attribute(self.text, within.clone()).map_err(|fault| self.fault(fault))?
        {
            let name = &self.text[place.clone()];
            if !names.insert(name) {
                return self.fail(place, format!("the attribute `{name}` is given twice"));
            }
            within.start = value.end + 1;
            let text = self.decode(value, Position::Attribute('"'))?;
            let span = Span::new(self.file, place.start..within.start);
            self.pending.push(Node::leaf(Str::from_iter(["@", name]), text).at(span));
            self.values.add(1)?;
            if let Some(prefix) = name.strip_prefix("xmlns:") {
                *self.prefixes.entry(prefix.into()).or_default() += 1;
            } else if name.contains(':') {
                prefixed.push((name, place));
            }
        }
        prefixed.into_iter().try_for_each(|(name, place)| self.check_prefix(name, place))
    }

    fn check_prefix(&self, name: &str, place: Range<usize>) -> Result<()> {
        let Some(colon) = name.bytes().position(|byte| byte == b':') else { return Ok(()) };
        let prefix = &name[..colon];
        let is_declared = self.prefixes.get(prefix).is_some_and(|&count| count > 0);
        if matches!(prefix, "xml" | "xmlns") || is_declared {
            return Ok(());
        }
        self.fail(place, format!("the prefix `{prefix}` is not declared by any `xmlns:{prefix}`"))
    }

    fn end(&mut self, range: Range<usize>) -> Result<()> {
        let name = &self.text[range.start + 2..range.end - 1];
        match self.open.last() {
            Some(open) if open.name == name || open.name == name.trim_end_matches(BLANKS) => {}
            Some(open) => {
                let (expected, line) = (open.name, self.source.line(open.start as u32));
                let message =
                    format!("`</{name}>` does not match `<{expected}>`, opened on line {line}");
                return self.fail(range, message);
            }
            None => return self.fail(range, format!("`</{name}>` closes nothing")),
        }
        self.flush(range.start)?;
        self.close(range.end);
        Ok(())
    }

    fn close(&mut self, end: usize) {
        let Some(open) = self.open.pop() else { return };
        if !self.prefixes.is_empty() {
            self.forget_prefixes(&open);
        }
        let value = match &mut self.pending[open.first_child..] {
            [only] if only.is_called(TEXT) && !open.has_blanks => {
                self.pending.pop().map(|only| only.value).unwrap_or_default()
            }
            children @ [_, ..] if !open.has_blanks && children.iter().all(Node::is_element) => {
                Value::Map(self.pending.drain(open.first_child..).collect())
            }
            _ => {
                let mut children = self.pending.split_off(open.first_child);
                if open.has_blanks {
                    self.resolve_blanks(&mut children);
                }
                Value::markup(children)
            }
        };
        self.pending.push(Node::new(open.name, value).at(Span::new(self.file, open.start..end)));
        self.run.start = end;
    }

    fn forget_prefixes(&mut self, closed: &OpenElement<'_>) {
        let attributes =
            self.pending[closed.first_child..].iter().take_while(|node| node.is_attribute());
        for prefix in attributes.filter_map(|attribute| attribute.name.strip_prefix("@xmlns:")) {
            self.prefixes.entry(prefix.into()).and_modify(|count| *count -= 1);
        }
    }

    /// Keeps the blank in `<b>a</b> <i>b</i>` as text if the parent has other text, and else drops it.
    fn resolve_blanks(&self, children: &mut Vec<Node>) {
        let has_words = super::print::has_words(children);
        children.retain(|child| has_words || child.value != Value::Null);
        for blank in children.iter_mut().filter(|child| child.value == Value::Null) {
            let text = self.decode(blank.span.range(), Position::Content);
            blank.value = Value::Text(text.unwrap_or_default());
        }
    }

    fn instruction(&self, range: Range<usize>) -> Result<()> {
        let inside = range.start + 2..(range.end - 2).max(range.start + 2);
        let target = self.text[inside.clone()].split(BLANKS).next().unwrap_or_default();
        if !tag::is_name(target) {
            return self.fail(range, "a processing instruction must start with a name");
        }
        if !target.eq_ignore_ascii_case("xml") {
            return Ok(());
        }
        if range.start > 0 || target != "xml" {
            return self.fail(range, "`<?xml ...?>` must be the very first thing in the file");
        }
        let mut within = inside.start + target.len()..inside.end;
        let mut names = Vec::new();
        while let Some(attribute) =
            tag::next_attribute(self.text, within.clone()).map_err(|fault| self.fault(fault))?
        {
            within.start = attribute.value.end + 1;
            names.push(&self.text[attribute.name]);
        }
        match names[..] {
            ["version"] | ["version", "encoding" | "standalone"] => Ok(()),
            ["version", "encoding", "standalone"] => Ok(()),
            _ => self.fail(range, r#"the declaration must start `<?xml version="1.0"`"#),
        }
    }

    fn doctype(&mut self, range: Range<usize>) -> Result<()> {
        let is_late = !self.pending.is_empty() || !self.open.is_empty();
        if std::mem::replace(&mut self.has_doctype, true) || is_late {
            return self.fail(range, "a DOCTYPE may only stand once, before the root element");
        }
        if self.text[range.clone()].contains("<!ENTITY") {
            let problem = Diagnostic::error("xml-entities", "the DOCTYPE declares entities")
                .help("entities can expand without limit, so write their text in place instead");
            return Err(problem.at(Span::new(self.file, range)).into());
        }
        Ok(())
    }
}
