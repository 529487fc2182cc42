//! JSON Lines: one value a line, with no brackets around them all.

use std::ops::Range;

use loreport_ir::limits::{MAX_DEPTH, ValueCount};
use loreport_ir::{Node, Result, Span, Value};

use super::{Json, parse, print, splice};
use crate::lines::{print_lines, splice_lines};
use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

pub(crate) struct JsonLines;

impl Notation for JsonLines {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        let (text, mut values) = (&source.text, ValueCount::default());
        let items = filled(text).map(|line| {
            let item = parse::parse_within(text, line, file, MAX_DEPTH - 1)?;
            let mut count = 0;
            item.walk(&mut |_| count += 1);
            values.add(count)?;
            Ok(item)
        });
        let items = items.collect::<Result<_>>()?;
        Ok(Node::new("", Value::List(items)).at(Span::new(file, 0..text.len())))
    }

    fn learn(&self, file: &Parsed, style: &mut Style) {
        Json.learn(file, style);
    }

    fn print(&self, root: &Node, style: &Style) -> String {
        print_lines(root, style, &|item, _, out| print_item(item, style, out))
    }

    fn print_child(
        &self,
        parent: &Node,
        child: &Node,
        _: Margin<'_>,
        style: &Style,
        out: &mut String,
    ) {
        Json.print_child(parent, child, Margin::default(), style, out);
    }

    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String {
        splice_lines(template, wanted, style, &|item, old, out| match old {
            Some(old) => splice::within_line(template.text(), old, item, style, out),
            None => print_item(item, style, out),
        })
    }

    fn objection(&self, node: &Node) -> Option<String> {
        Json.objection(node)
    }
}

/// How many of the first two lines are each a whole object or list. A file of JSON has at most one.
pub(crate) fn whole_lines(text: &str) -> usize {
    let is_whole = |line: &Range<usize>| {
        let line = &text[line.clone()];
        line.starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok()
    };
    let mut lines = filled(text);
    match (lines.next(), lines.next()) {
        // A mistake in the second line is then reported there.
        (Some(first), Some(second)) if text[second.clone()].starts_with(['{', '[']) => {
            2 * usize::from(is_whole(&first))
        }
        (Some(only), None) => usize::from(is_whole(&only)),
        _ => 0,
    }
}

/// Where the lines that are not blank are, without the blanks around them.
fn filled(text: &str) -> impl Iterator<Item = Range<usize>> {
    let lines = text.split('\n').scan(0, |next, line| {
        let start = *next + line.len() - line.trim_ascii_start().len();
        *next += line.len() + 1;
        Some(start..start + line.trim_ascii().len())
    });
    lines.filter(|line| !line.is_empty())
}

fn print_item(item: &Node, style: &Style, out: &mut String) {
    print::value(&item.value, Margin::default(), style, out);
}
