//! Changes an XML template to hold other data.

use std::ops::Range;

use loreport_ir::{Node, Span, TEXT, Value};

use super::learn;
use super::print::{self, split_attributes};
use super::text::{self, Position};
use crate::siblings::{BLANKS, ChildWriter, Imitation, Siblings, breaks_line};
use crate::style::Margin;
use crate::{Parsed, Style};

pub(super) fn document(template: &Parsed, wanted: &Node, style: &Style) -> String {
    let (source, root) = (template.text(), template.root.span.range());
    let is_one_line = !breaks_line(&source[root.clone()]) && template.root.elements().count() > 0;
    let at = if is_one_line { Margin::default() } else { Margin::top(style) };
    let mut out = String::with_capacity(source.len() + source.len() / 16);
    out.push_str(&source[..root.start]);
    Splicer::new(source, style).element(&template.root, wanted, at, &mut out);
    out + &source[root.end..]
}

struct Splicer<'a> {
    source: &'a str,
    style: &'a Style,
    /// Whether the children being written have words among them.
    is_mixed: bool,
    imitated: Imitation,
}

/// Where the parts of an element are.
struct Tags {
    attributes: Range<usize>,
    /// From the last attribute to the end of the start tag.
    tag_end: Range<usize>,
    /// `None` for `<empty/>`.
    content: Option<Range<usize>>,
}

impl Tags {
    fn of(element: &Node, source: &str) -> Self {
        let span = element.span.range();
        let name_end = span.start + 1 + element.name.len();
        let last = split_attributes(element)
            .0
            .last()
            .map_or(name_end, |attribute| attribute.span.range().end);
        let end = source[last..].find('>').map_or(span.end, |at| last + at + 1);
        let content = source[end..span.end].rfind("</").map(|length| end..end + length);
        Self { attributes: name_end..last, tag_end: last..end, content }
    }
}

impl<'a> Splicer<'a> {
    fn new(source: &'a str, style: &'a Style) -> Self {
        Self { source, style, is_mixed: false, imitated: Imitation::default() }
    }

    fn element(&self, old: &Node, new: &Node, at: Margin<'_>, out: &mut String) {
        let tags = Tags::of(old, self.source);
        out.extend(["<", &new.name]);
        let attributes = Siblings {
            style: self.style,
            text: self.source,
            area: tags.attributes.clone(),
            old: split_attributes(old).0,
            separator: "",
            default_pads: [" ", " ", ""],
        };
        attributes.rewrite(split_attributes(new).0, &mut Self::new(self.source, self.style), out);

        let area = tags.content.clone().unwrap_or(tags.tag_end.end..tags.tag_end.end);
        let (mut was, now) = (content(old, area.clone()), content(new, 0..0));
        if was.iter().any(|child| child.name == TEXT) && !print::has_words(&now) {
            // Without words beside it a blank must be respelt, so it may not count as unchanged.
            let runs = was.to_mut().iter_mut().filter(|child| child.name == TEXT);
            runs.for_each(|run| run.value = Value::Null);
        }
        let tag_start = out.len();
        match tags.content {
            None if !now.is_empty() => out.push('>'),
            _ => out.push_str(&self.source[tags.tag_end]),
        }
        let content_start = out.len();
        self.content(area.clone(), &was, &now, at, out);
        if now.is_empty() && !was.is_empty() && text::is_blank(&out[content_start..]) {
            out.truncate(tag_start);
            print::close_empty(&new.name, self.style, out);
        } else if tags.content.is_some() {
            let after_name = area.end + "</".len() + old.name.len();
            out.extend(["</", &new.name, &self.source[after_name..old.span.range().end]]);
        } else if !now.is_empty() {
            out.extend(["</", &new.name, ">"]);
        }
    }

    fn content(
        &self,
        area: Range<usize>,
        old: &[Node],
        new: &[Node],
        at: Margin<'_>,
        out: &mut String,
    ) {
        let (inner, outer) = (at.deeper().pad(self.style), at.pad(self.style));
        let is_mixed = print::has_words(new);
        let start = out.len();
        let default_pads = [inner.as_str(), &inner, &outer];
        let siblings = Siblings {
            text: self.source,
            style: self.style,
            area,
            old,
            separator: "",
            default_pads,
        };
        siblings.rewrite(new, &mut Self { is_mixed, ..Self::new(self.source, self.style) }, out);
        // A run of text holds the comments inside it, and they must not vanish with it.
        for run in old.iter().filter(|child| child.name == TEXT) {
            let raw = &self.source[run.span.range()];
            for comment in text::comments(raw) {
                if !out[start..].contains(&raw[comment.clone()]) {
                    out.push_str(&raw[comment]);
                }
            }
        }
    }

    fn attribute(&self, old: &Node, new: &Node, out: &mut String) {
        let raw = &self.source[old.span.range()];
        let quote = if raw.ends_with('\'') { '\'' } else { '"' };
        let value = raw.find(quote).map_or(0, |at| at + 1)..raw.len() - 1;
        out.push_str(&raw[..value.start]);
        out.push_str(&text::edit(&raw[value], new.text(), Position::Attribute(quote), self.style));
        out.push(quote);
    }
}

/// The children other than attributes. Text that stands alone is given the span `area`.
fn content(element: &Node, area: Range<usize>) -> std::borrow::Cow<'_, [Node]> {
    match element.as_text() {
        Some(text) if !text.is_empty() => {
            vec![Node::leaf(TEXT, text).at(Span::new(0, area))].into()
        }
        _ => split_attributes(element).1.into(),
    }
}

impl ChildWriter for Splicer<'_> {
    fn comment_length(&self, text: &str) -> Option<usize> {
        text::comment_length(text)
    }

    fn edit(&mut self, old: &Node, new: &Node, at: Margin<'_>, out: &mut String) {
        if old.is_attribute() {
            self.attribute(old, new, out);
        } else if old.name == TEXT {
            let raw = &self.source[old.span.range()];
            out.push_str(&text::edit(raw, new.text(), Position::Content, self.style));
        } else {
            self.element(old, new, at, out);
        }
    }

    fn print(&mut self, new: &Node, model: Option<&Node>, at: Margin<'_>, out: &mut String) {
        let learn =
            |model: &Node, style: &mut Style| learn::from_element(self.source, model, style);
        print::node(new, at, self.imitated.of(model, self.style, learn), out);
    }

    /// In mixed content, white space beside text or within a line would become data.
    fn finish_gap(&self, between: [Option<&Node>; 2], start: usize, out: &mut String) {
        let touches_text = between.iter().flatten().any(|node| node.name == TEXT);
        if touches_text || (self.is_mixed && !text::spans_lines(&out[start..])) {
            let comments = text::only_comments(out[start..].trim_matches(BLANKS));
            out.replace_range(start.., &comments);
        }
    }
}
