//! YAML text to a tree with byte ranges. This is the only module that uses granit-parser.

use std::ops::Range;

use foldhash::HashMap;
use granit_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, YamlVersion};
use loreport_ir::limits::{MAX_DEPTH, MAX_FILE_BYTES, ValueCount};
use loreport_ir::{Diagnostic, Error, Node, Result, Span, Str, TAG, Value, limits};

use super::block_scalar::Block;
use super::cursor::{Cursor, column, line_end};
use super::scalar;
use super::spelling::{AnchorUse, EntrySpelling, Spellings, Token, TokenForm};

/// About how many bytes of text a node takes, beside its scalar, once it is written out.
const NODE_WEIGHT: usize = 16;

/// Aliases may add this much to any file, and [`ALIAS_GROWTH`] times the file's size. A list that
/// every entry shares stays well below that, and a bomb passes it within a few lines.
const ALIAS_ALLOWANCE: usize = 4 << 20;
const ALIAS_GROWTH: usize = 16;

pub(super) fn tree(text: &str, file: u32) -> Result<Node> {
    Builder::new(text, file, None).document()
}

/// The spellings of `text`, which has been parsed before.
pub(crate) fn spellings(text: &str) -> Spellings {
    let mut spellings = Spellings::default();
    let parsed = Builder::new(text, 0, Some(&mut spellings)).document();
    debug_assert!(parsed.is_ok());
    spellings
}

/// The event that starts a node, and the range that the parser gives it.
type StartEvent<'a> = (Event<'a>, Range<usize>);

/// A key or a value, with what an alias of it would add to the tree.
#[derive(Clone, Default)]
struct Built {
    value: Value,
    weight: usize,
    height: usize,
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    cursor: Cursor<'a>,
    file: u32,
    spellings: Option<&'a mut Spellings>,
    /// The anchored nodes that are complete, by the parser's number for them.
    anchors: HashMap<usize, Built>,
    alias_budget: usize,
    values: ValueCount,
    /// Whether a `%YAML 1.1` directive asks for that version's booleans.
    is_legacy: bool,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, file: u32, spellings: Option<&'a mut Spellings>) -> Self {
        let options = granit_parser::options! { emit_comments: false };
        Self {
            parser: Parser::new_from_str_with_options(text, options),
            cursor: Cursor { text, at: 0, comments: Vec::new() },
            file,
            spellings,
            anchors: HashMap::default(),
            alias_budget: (ALIAS_ALLOWANCE + ALIAS_GROWTH * text.len())
                .min(MAX_FILE_BYTES as usize),
            values: ValueCount::default(),
            is_legacy: false,
        }
    }

    fn document(mut self) -> Result<Node> {
        let mut root = Node::default();
        let end = self.cursor.text.len();
        let nothing = Token { properties: end..end, content: end..end, ..Token::default() };
        let mut entry =
            EntrySpelling { head_end: end, value: nothing, end, ..EntrySpelling::default() };
        self.next()?;
        if let (Event::DocumentStart { explicit, version, .. }, _) = self.next()? {
            self.is_legacy = version == Some(YamlVersion::new(1, 1));
            let start = self.next()?;
            self.cursor.take_document_ends();
            if explicit {
                self.cursor.take_document_start();
            } else {
                self.cursor.advance();
            }
            entry.head_end = self.cursor.at;
            let built;
            (built, entry.value) = self.node(start, 1)?;
            self.cursor.finish_line();
            entry.end = self.cursor.at;
            root = Node::new("", built.value).at(self.span(entry.value.content.start..entry.end));
            self.next()?;
            if let (Event::DocumentStart { .. }, place) = self.next()? {
                let problem = self.unsupported("the file holds a second YAML document", place);
                return Err(problem.help("put each document in a file of its own").into());
            }
        }
        self.cursor.take_document_ends();
        self.cursor.advance();
        if let Some(spellings) = self.spellings {
            (spellings.root, spellings.comments) = (entry, self.cursor.comments);
            spellings.links.sort_by_key(|link| link.name.start);
        }
        Ok(root)
    }

    fn next(&mut self) -> Result<StartEvent<'a>> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, span.byte_range().unwrap_or_default())),
            Some(Err(error)) => Err(self.explain(&error)),
            None => Ok((Event::stream_end(), 0..0)),
        }
    }

    fn node(&mut self, (event, place): StartEvent<'a>, depth: usize) -> Result<(Built, Token)> {
        if depth > MAX_DEPTH {
            return Err(limits::too_deep().at(self.span(place)).into());
        }
        let anchor_id = event.anchor_id();
        let mut token = self.properties(anchor_id.is_some(), event.tag().is_some());
        // YAML's own tags, and the bare `!`, only say which type a value has.
        let has_own_tag = event.tag().is_some_and(|tag| tag.core_suffix().is_none());
        let own_tag = token.tag.clone().filter(|tag| has_own_tag && tag.len() > 1);
        let mut built = match event {
            Event::Scalar { value, style, tag, .. } => {
                self.pass_scalar(&value, style, place, &mut token);
                let tag = tag.as_ref().map(|tag| tag.core_suffix().unwrap_or_default());
                let value = match token.form {
                    TokenForm::Omitted => scalar::resolve("", tag, self.is_legacy),
                    TokenForm::Plain => scalar::resolve(&value, tag, self.is_legacy),
                    _ => scalar::resolve(&value, tag.or(Some("str")), self.is_legacy),
                };
                let weight = NODE_WEIGHT + token.content.len();
                Built { value, weight, height: 1 }
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, place, depth, &mut token)?,
            Event::SequenceStart { style, .. } => {
                self.collection(false, style, depth, &mut token)?
            }
            Event::MappingStart { style, .. } => self.collection(true, style, depth, &mut token)?,
            _ => return Err(self.unsupported("a value is missing here", place).into()),
        };
        if let Some(tag) = own_tag {
            let tag = Node::leaf(TAG, &self.cursor.text[tag.clone()]).at(self.span(tag));
            built.value = built.value.tagged(tag);
        }
        if let Some((id, name)) = anchor_id.zip(token.anchor.clone()) {
            self.anchors.insert(id, built.clone());
            self.note_link(name, &built.value, false);
        }
        Ok((built, token))
    }

    fn properties(&mut self, has_anchor: bool, has_tag: bool) -> Token {
        let start = if has_anchor || has_tag { self.cursor.advance() } else { self.cursor.at };
        let (mut anchor, mut tag) = (None, None);
        for _ in 0..usize::from(has_anchor) + usize::from(has_tag) {
            let property = self.cursor.take_property();
            if self.cursor.text[property.start..].starts_with('&') {
                anchor = Some(property.start + 1..property.end);
            } else {
                tag = Some(property);
            }
        }
        let end = self.cursor.at;
        Token { form: TokenForm::Omitted, properties: start..end, anchor, tag, content: end..end }
    }

    fn pass_scalar(&mut self, text: &str, style: ScalarStyle, at: Range<usize>, token: &mut Token) {
        token.form = match style {
            ScalarStyle::Plain { implicit: true, .. } => return,
            ScalarStyle::SingleQuoted { .. } => TokenForm::Quoted('\''),
            ScalarStyle::DoubleQuoted { .. } => TokenForm::Quoted('"'),
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => TokenForm::BlockScalar,
            _ => TokenForm::Plain,
        };
        let start = self.cursor.advance();
        token.content = start..at.end.max(start);
        if token.form == TokenForm::BlockScalar {
            let block = Block::measure(self.cursor.text, token.content.clone(), text);
            self.cursor.at = block.trail.start;
            self.cursor.finish_line();
            token.content.end = block.end;
            if let Some(spellings) = &mut self.spellings {
                spellings.blocks.insert(block.end, block);
            }
        }
        self.cursor.at = token.content.end;
    }

    fn alias(
        &mut self,
        id: usize,
        place: Range<usize>,
        depth: usize,
        token: &mut Token,
    ) -> Result<Built> {
        let Some(built) = self.anchors.get(&id).cloned() else {
            return Err(self.unsupported("this alias is inside what it stands for", place).into());
        };
        if depth + built.height > MAX_DEPTH + 1 {
            return Err(limits::too_deep().at(self.span(place)).into());
        }
        self.alias_budget = self.alias_budget.checked_sub(built.weight).ok_or_else(|| {
            let allowance = ALIAS_ALLOWANCE >> 20;
            let message = format!(
                "the aliases expand past the limit of {allowance} MiB and {ALIAS_GROWTH} times \
                 the file's size"
            );
            Diagnostic::error("too-large", message).at(self.span(place.clone()))
        })?;
        let start = self.cursor.advance();
        self.cursor.at = place.end;
        (token.form, token.content) = (TokenForm::Alias, start..place.end);
        let name = start + 1..place.end;
        self.note_link(name, &built.value, true);
        Ok(built)
    }

    fn collection(
        &mut self,
        has_keys: bool,
        style: StructureStyle,
        depth: usize,
        token: &mut Token,
    ) -> Result<Built> {
        let start = self.cursor.advance();
        let is_flow = style == StructureStyle::Flow;
        // The mapping in `[a: 1]` has no braces of its own.
        let has_brackets = is_flow && self.cursor.take(if has_keys { "{" } else { "[" });
        let mut is_regular = has_brackets || !is_flow;
        let mut children = Vec::new();
        let (mut weight, mut height) = (NODE_WEIGHT, 0);
        loop {
            let first = self.next()?;
            if has_brackets {
                let comments = self.cursor.comments.len();
                is_regular &= !self.cursor.take(",") || comments == self.cursor.comments.len();
            }
            if matches!(first.0, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                break;
            }
            let (child, built) = self.child(first, has_keys, is_flow, depth + 1)?;
            weight = weight.saturating_add(built.weight + child.name.len());
            height = height.max(built.height);
            children.push(child);
        }
        if has_brackets {
            self.cursor.take(if has_keys { "}" } else { "]" });
        }
        token.content = start..self.cursor.at;
        token.form = match (is_flow, is_regular) {
            (false, _) => TokenForm::Indented,
            (true, true) => TokenForm::Flow,
            (true, false) => TokenForm::OddFlow,
        };
        let value = if has_keys { Value::Map } else { Value::List }(children.into());
        Ok(Built { value, weight, height: height + 1 })
    }

    fn child(
        &mut self,
        mut first: StartEvent<'a>,
        has_key: bool,
        is_flow: bool,
        depth: usize,
    ) -> Result<(Node, Built)> {
        let start = self.cursor.advance();
        // The pass for spellings reads text that has been accepted, and must not fail.
        if self.spellings.is_none() {
            self.values.add(1)?;
        }
        let mut entry = EntrySpelling::default();
        let mut name = Str::default();
        if has_key {
            let is_explicit = self.cursor.take_alone("?");
            let key;
            (name, key) = self.key(first, depth)?;
            first = self.next()?;
            let has_colon =
                if is_flow { self.cursor.take(":") } else { self.cursor.take_alone(":") };
            entry.is_irregular = is_explicit || !has_colon;
            entry.key = Some(key);
        } else if !is_flow {
            self.cursor.take("-");
        }
        entry.head_end = self.cursor.at;
        let mut built;
        (built, entry.value) = self.node(first, depth)?;
        if !is_flow {
            self.cursor.finish_line();
        }
        entry.end = self.cursor.at;
        let node =
            Node::new(name, std::mem::take(&mut built.value)).at(self.span(start..entry.end));
        if let Some(spellings) = &mut self.spellings {
            spellings.entries.insert(node.span.start, entry);
        }
        Ok((node, built))
    }

    /// A key is a name, so `1` and `"1"` are one key, as they are to Optolith.
    fn key(&mut self, start: StartEvent<'a>, depth: usize) -> Result<(Str, Token)> {
        let written = start.0.scalar().map(|(text, _)| Str::from(text));
        let (built, token) = self.node(start, depth)?;
        let name = written.or_else(|| built.value.scalar().map(Str::from));
        match name {
            Some(name) if token.form != TokenForm::Omitted => Ok((name, token)),
            _ => {
                let problem = self.unsupported("this key is not text or a number", token.content);
                Err(problem.help("if it is meant as text, put it in double quotes").into())
            }
        }
    }

    /// Splicing, which the links are for, works without tags.
    fn note_link(&mut self, name: Range<usize>, value: &Value, is_alias: bool) {
        if let Some(spellings) = &mut self.spellings {
            let value = Node::new("", value.clone()).without_tags().value;
            spellings.links.push(AnchorUse { name, value, is_alias });
        }
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    fn unsupported(&self, message: &str, place: Range<usize>) -> Diagnostic {
        let place = place.start..place.end.max(place.start + 1);
        Diagnostic::error("unsupported-yaml", message).at(self.span(place))
    }

    fn explain(&self, error: &ScanError) -> Error {
        let text = self.cursor.text;
        let at = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(self.cursor.at));
        let line = &text[at - column(text, at)..line_end(text, at)];
        let indentation = &line[..line.len() - line.trim_start().len()];
        let cause = error.info();
        let problem = Diagnostic::error("malformed-yaml", &cause);
        let problem = if cause.contains("recursion limit") || cause.contains("nesting") {
            limits::too_deep()
        } else if indentation.contains(|letter| letter != ' ') {
            problem.help("indent with ordinary spaces, not with tabs or no-break spaces")
        } else if text[..line_end(text, at)].contains(":\u{A0}") {
            problem
                .help("a colon here or above has a no-break space after it; type an ordinary one")
        } else if line.starts_with("```") {
            problem.help("remove the lines of backticks, which are Markdown")
        } else if line.matches(": ").count() > 1 {
            problem.help("put text that holds `: ` in double quotes")
        } else {
            problem.help("check the indentation, quotes and brackets here and on the line before")
        };
        problem.at(self.span(at..at + 1)).into()
    }
}
