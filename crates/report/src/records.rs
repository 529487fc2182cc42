//! Records and fields in a form to read.

use loreport_ir::{Node, Record, Schema, TEXT, Use, Value, wording};

use crate::blocks::{Item, Line, text};
use crate::paint::{FAINT, Paint};
use crate::visible::{needs_quotes, printable};

/// A field that fits in this many characters is shown on one line.
const ONE_LINE: usize = 72;

/// A record as a title and an indented outline.
pub fn record_text(record: &Record, schema: &dyn Schema, paint: Paint) -> String {
    let explained = remark(schema.explain(&[record.kind()], &record.fields).as_deref());
    let title = Line::strong(printable(&record.title())).then(explained);
    text::list(&[title.over(outline(&record.fields, schema))], 0, paint)
}

/// The places that use a record, to follow its [`record_text`]. Nothing if there are none.
pub fn uses_text(uses: &[Use], paint: Paint) -> String {
    if uses.is_empty() {
        return String::new();
    }
    let head = Line::strong(format!("used in {}", wording::count(uses.len(), "place")));
    let places = uses.iter().map(|place| printable(&place.to_string()).into_owned().into());
    text::list(&[head.over(places.collect())], 0, paint)
}

/// One line of a record's outline. Its texts are printable.
pub(crate) struct ShownField {
    pub(crate) depth: usize,
    /// Empty for an item of a list.
    pub(crate) name: String,
    /// Empty if the field's children follow.
    pub(crate) words: String,
    pub(crate) remark: Option<String>,
}

impl ShownField {
    /// The words and the remark, without colour.
    pub(crate) fn value(&self) -> String {
        let line = Line::from(self.words.as_str()).then(remark(self.remark.as_deref()));
        text::line(&line, Paint::Plain).trim_start().to_owned()
    }
}

/// The lines that show the fields of a record.
pub(crate) fn lines(fields: &Node, schema: &dyn Schema) -> Vec<ShownField> {
    let mut outline = Outline { schema, path: vec![&fields.name], lines: Vec::new() };
    fields.children().iter().for_each(|field| outline.field(field, 0));
    outline.lines
}

/// Those [`lines`] as a list, with each field under its parent.
pub(crate) fn nested(
    fields: &Node,
    schema: &dyn Schema,
    show: fn(&ShownField) -> Line,
) -> Vec<Item> {
    fn items(lines: &[ShownField], show: fn(&ShownField) -> Line) -> Vec<Item> {
        let families = lines.chunk_by(|_, next| next.depth > lines[0].depth);
        families.map(|family| show(&family[0]).over(items(&family[1..], show))).collect()
    }
    items(&lines(fields, schema), show)
}

/// That list as a terminal shows it.
pub(crate) fn outline(fields: &Node, schema: &dyn Schema) -> Vec<Item> {
    nested(fields, schema, |ShownField { name, words, remark: explained, .. }| {
        let head = if name.is_empty() { "-".to_owned() } else { format!("{name}:") };
        let space = if words.is_empty() { "" } else { " " };
        Line::from(format!("{head}{space}{words}")).then(remark(explained.as_deref()))
    })
}

fn remark(text: Option<&str>) -> Option<Line> {
    text.map(|text| Line::coloured(FAINT, format!("  ({})", printable(text))))
}

struct Outline<'a> {
    schema: &'a dyn Schema,
    path: Vec<&'a str>,
    lines: Vec<ShownField>,
}

impl<'a> Outline<'a> {
    fn field(&mut self, field: &'a Node, depth: usize) {
        self.path.push(&field.name);
        let words = self.words(field);
        let children = if words.is_none() { field.children() } else { &[] };
        self.lines.push(ShownField {
            depth,
            name: printable(&field.name).into_owned(),
            words: words.unwrap_or_default(),
            remark: self
                .schema
                .explain(&self.path, field)
                .map(|words| printable(&words).into_owned()),
        });
        children.iter().for_each(|child| self.field(child, depth + 1));
        self.path.pop();
    }

    /// The field on one line, unless its children need lines of their own.
    fn words(&mut self, field: &'a Node) -> Option<String> {
        if let Some(words) = self.schema.describe(&self.path, field) {
            return Some(printable(&words).into_owned());
        }
        let mut is_plain = |child: &'a Node| {
            self.path.push(&child.name);
            let has_words = self.schema.describe(&self.path, child).is_some()
                || self.schema.explain(&self.path, child).is_some();
            self.path.pop();
            child.children().is_empty() && !has_words
        };
        let line = field.children().iter().all(&mut is_plain).then(|| after_colon(&field.value))?;
        (field.children().is_empty() || line.len() <= ONE_LINE).then_some(line)
    }
}

/// As [`one_line`], with braces around named fields, so that `a: {b: 1}` does not read `a: b: 1`.
pub(crate) fn after_colon(value: &Value) -> String {
    let line = one_line(value);
    let is_named = |child: &Node| !matches!(child.name.as_str(), "" | TEXT);
    if value.children().iter().any(is_named) { format!("{{{line}}}") } else { line }
}

/// Any value on one line: `name: Tracking, bonus: 2`.
pub fn one_line(value: &Value) -> String {
    let child = |child: &Node| match (child.name.as_str(), &child.value) {
        ("" | TEXT, value) if value.scalar().is_some() => one_line(value),
        ("", value) => format!("({})", one_line(value)),
        (name, value) if value.scalar() == Some("") => printable(name).into_owned(),
        (name, Value::Map(_)) => format!("{}({})", printable(name), one_line(&child.value)),
        (name, Value::List(_)) => format!("{}: [{}]", printable(name), one_line(&child.value)),
        (name, value) => format!("{}: {}", printable(name), one_line(value)),
    };
    match value.scalar() {
        Some("") => "(empty)".to_owned(),
        Some(text) if needs_quotes(text) => format!("\"{}\"", printable(text)),
        Some(text) => printable(text).into_owned(),
        None if value.children().is_empty() => "(none)".to_owned(),
        None => value.children().iter().map(child).collect::<Vec<_>>().join(", "),
    }
}
