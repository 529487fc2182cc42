//! Writes files whose items each start a line: lists, and the rows of tables.

use loreport_ir::Node;

use super::LINE_ENDS;
use crate::siblings::{BLANKS, ChildWriter, Siblings};
use crate::style::Margin;
use crate::{Parsed, Style};

/// Prints an item, given the template's item that it replaces, if any.
pub(crate) type PrintItem<'a> = dyn Fn(&Node, Option<&Node>, &mut String) + 'a;

/// A fresh file.
pub(crate) fn print_lines(root: &Node, style: &Style, print: &PrintItem<'_>) -> String {
    let mut out = String::new();
    for (index, item) in root.children().iter().enumerate() {
        out.extend((index > 0).then_some(style.newline.as_str()));
        print(item, None, &mut out);
    }
    out.extend((style.final_newline && !out.is_empty()).then_some(style.newline.as_str()));
    out
}

/// The text of `template` with the items of `wanted`.
pub(crate) fn splice_lines(
    template: &Parsed,
    wanted: &Node,
    style: &Style,
    print: &PrintItem<'_>,
) -> String {
    let (text, old) = (template.text(), template.root.children());
    let Some(first) = old.first() else {
        let items = print_lines(wanted, style, print);
        let is_open = !text.is_empty() && !items.is_empty() && !text.ends_with(LINE_ENDS);
        return [text, if is_open { &style.newline } else { "" }, &items].concat();
    };
    // What stands above the first item heads the whole file, so it never moves.
    let heading = text[..first.span.range().start].trim_end_matches(BLANKS);
    let newline = style.newline.as_str();
    let area = heading.len()..text.len();
    let siblings = Siblings { text, style, area, old, separator: "", default_pads: [newline; 3] };
    let mut out = heading.to_owned();
    siblings.rewrite(wanted.children(), &mut LineWriter { newline, print }, &mut out);
    // The line end of a first line that was removed goes with it.
    if first.span.start == 0 {
        out.drain(..out.len() - out.trim_start_matches(LINE_ENDS).len());
    }
    out
}

struct LineWriter<'a> {
    newline: &'a str,
    print: &'a PrintItem<'a>,
}

impl ChildWriter for LineWriter<'_> {
    fn edit(&mut self, old: &Node, new: &Node, _: Margin<'_>, out: &mut String) {
        (self.print)(new, Some(old), out);
    }

    fn print(&mut self, new: &Node, _: Option<&Node>, _: Margin<'_>, out: &mut String) {
        (self.print)(new, None, out);
    }

    fn finish_gap(&self, [_, next]: [Option<&Node>; 2], _: usize, out: &mut String) {
        let before = out.trim_end_matches([' ', '\t']);
        if next.is_some() && !before.is_empty() && !before.ends_with(LINE_ENDS) {
            out.push_str(self.newline);
        }
    }
}
