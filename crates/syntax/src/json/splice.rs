//! Changes a JSON template to hold other data.

use std::ops::Range;

use loreport_ir::{Node, Value};

use super::print;
use crate::siblings::{BLANKS, ChildWriter, Imitation, Siblings, breaks_line, changed_middle};
use crate::style::{Margin, Votes, learn_indent, sample};
use crate::{Parsed, Style};

pub(super) fn document(template: &Parsed, wanted: &Node, style: &Style) -> String {
    let (source, root) = (template.text(), template.root.span.range());
    let is_one_line = !breaks_line(&source[root.clone()]) && !template.root.children().is_empty();
    let at = if is_one_line { Margin::default() } else { Margin::top(style) };
    let mut out = source[..root.start].to_owned();
    let splicer = Splicer { source, style, has_keys: false, imitated: Imitation::default() };
    splicer.value(root.clone(), &template.root.value, &wanted.value, at, &mut out);
    out + &source[root.end..]
}

/// Writes `new` in place of `old`, which stands on one line of `source`.
pub(super) fn within_line(source: &str, old: &Node, new: &Node, style: &Style, out: &mut String) {
    let splicer = Splicer { source, style, has_keys: false, imitated: Imitation::default() };
    splicer.value(old.span.range(), &old.value, &new.value, Margin::default(), out);
}

/// Adjusts `style` to the habits shown by `node`.
pub(super) fn learn(source: &str, node: &Node, style: &mut Style) {
    learn_indent(source, node, style);
    let (mut colons, mut commas, mut lists) =
        (Votes::default(), Votes::default(), Votes::default());
    sample(node, &mut |node| {
        let children = node.children();
        let Some(first) = children.first() else { return };
        if let Value::Map(_) = node.value {
            let (key, value) = split_entry(source, first);
            colons.add(&source[key.end..value.start]);
        } else if print::are_scalars(children) {
            lists.add(!breaks_line(&source[node.span.range().start..first.span.range().start]));
        }
        let gap = children
            .get(1)
            .map(|second| &source[first.span.range().end..second.span.range().start]);
        gap.filter(|gap| !breaks_line(gap)).into_iter().for_each(|gap| commas.add(gap));
    });
    colons.decide(&mut style.colon);
    commas.decide(&mut style.comma);
    lists.decide(&mut style.inline_lists);
}

/// The spelling of each character of the string that `raw` starts with.
fn spellings(raw: &str) -> impl Iterator<Item = &str> {
    let mut rest = &raw[1..];
    std::iter::from_fn(move || {
        let length = match rest.as_bytes() {
            [] | [b'"', ..] => return None,
            [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => rest.ceil_char_boundary(1),
        };
        let (letter, after) = rest.split_at_checked(length)?;
        rest = after;
        Some(letter)
    })
}

/// Where the key and the value of a map's entry are.
fn split_entry(source: &str, entry: &Node) -> (Range<usize>, Range<usize>) {
    let span = entry.span.range();
    let key_end = span.start + 2 + spellings(&source[span.clone()]).map(str::len).sum::<usize>();
    let value = source[key_end..span.end]
        .trim_start_matches(|letter| letter == ':' || BLANKS.contains(&letter));
    (span.start..key_end, span.end - value.len()..span.end)
}

struct Splicer<'a> {
    source: &'a str,
    style: &'a Style,
    /// Whether the children being written are a map's.
    has_keys: bool,
    imitated: Imitation,
}

impl Splicer<'_> {
    fn value(
        &self,
        place: Range<usize>,
        old: &Value,
        new: &Value,
        at: Margin<'_>,
        out: &mut String,
    ) {
        let raw = &self.source[place.clone()];
        match (old, new) {
            _ if old == new => out.push_str(raw),
            (Value::Text(old), Value::Text(new)) => self.string(raw, old, new, out),
            (Value::Map(was), Value::Map(now)) | (Value::List(was), Value::List(now))
                if !was.is_empty() && !now.is_empty() =>
            {
                let between = self.style.comma.rsplit(',').next().unwrap_or_default();
                let siblings = Siblings {
                    style: self.style,
                    text: self.source,
                    area: place.start + 1..place.end - 1,
                    old: was,
                    separator: ",",
                    default_pads: ["", between, ""],
                };
                let has_keys = matches!(old, Value::Map(_));
                out.push_str(&raw[..1]);
                siblings.rewrite(
                    now,
                    &mut Self { has_keys, imitated: Imitation::default(), ..*self },
                    out,
                );
                out.push_str(&raw[raw.len() - 1..]);
            }
            _ => print::value(new, at, self.style, out),
        }
    }

    /// What the two strings share at either end keeps its escapes.
    fn string(&self, raw: &str, old: &str, new: &str, out: &mut String) {
        let (head, middle, tail) = changed_middle(old, new);
        out.push('"');
        out.extend(spellings(raw).take(head));
        print::escape(middle, self.style, out);
        out.extend(spellings(raw).skip(spellings(raw).count().saturating_sub(tail)));
        out.push('"');
    }
}

impl ChildWriter for Splicer<'_> {
    fn edit(&mut self, old: &Node, new: &Node, at: Margin<'_>, out: &mut String) {
        let mut place = old.span.range();
        if self.has_keys {
            let (key, value) = split_entry(self.source, old);
            self.string(&self.source[key.clone()], &old.name, &new.name, out);
            out.push_str(&self.source[key.end..value.start]);
            place = value;
        }
        self.value(place, &old.value, &new.value, at, out);
    }

    fn print(&mut self, new: &Node, model: Option<&Node>, at: Margin<'_>, out: &mut String) {
        let style = self.imitated.of(model, self.style, |model, style| {
            learn(self.source, model, style);
        });
        let is_flat = |node: &Node| {
            matches!(node.value, Value::Map(_))
                && !node.children().is_empty()
                && !breaks_line(&self.source[node.span.range()])
        };
        let at = if model.is_some_and(is_flat) { Margin::default() } else { at };
        print::entry(new, self.has_keys, at, style, out);
    }
}
