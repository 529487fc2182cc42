//! Blocks as text for a terminal.

use loreport_diff::Op;

use super::{Block, ColumnType, Face, Inline, Item, Line, Page};
use crate::paint::{ADDED, Paint, REMOVED, STRONG};
use crate::visible::revealed;

impl Page {
    /// For a terminal.
    pub fn text(&self, paint: Paint) -> String {
        let mut out = paint.on(STRONG, &self.title) + "\n";
        for block in &self.blocks {
            match block {
                Block::Lead(sentences) => {
                    out.extend(sentences.iter().flat_map(|line| [line, "\n"]))
                }
                Block::Heading(heading) => out.extend(["\n", &paint.on(STRONG, heading), "\n"]),
                Block::Table { columns, rows } => table(columns, rows, paint, &mut out),
                Block::List(items) => out += &list(items, 1, paint),
            }
        }
        out
    }
}

/// A line for each of `items` and all under them, indented from `depth` on.
pub(crate) fn list(items: &[Item], depth: usize, paint: Paint) -> String {
    let item = |Item { line: own, children, folded }: &Item| {
        let [children, folded] = [children, folded].map(|items| list(items, depth + 1, paint));
        format!("{}{}\n{children}{folded}", "  ".repeat(depth), line(own, paint))
    };
    items.iter().map(item).collect()
}

pub(crate) fn line(line: &Line, paint: Paint) -> String {
    let inline = |Inline { text, face, colour }: &Inline| match face {
        Face::Plain | Face::Emphasised => paint.on(*colour, text),
        Face::Strong => paint.on(STRONG, text),
        Face::Revealed => paint.on(*colour, &revealed(text)),
        Face::Marked(Op::Added) => paint.on(ADDED, &format!("{{+{}+}}", revealed(text))),
        Face::Marked(_) => paint.on(REMOVED, &format!("[-{}-]", revealed(text))),
    };
    line.0.iter().map(inline).collect()
}

fn table(columns: &[(&str, ColumnType)], rows: &[Vec<String>], paint: Paint, out: &mut String) {
    let headings: Vec<_> = columns.iter().map(|(heading, _)| (*heading).to_owned()).collect();
    let width = |at: usize| rows.iter().chain([&headings]).map(|row| row[at].chars().count()).max();
    let widths: Vec<_> = (0..columns.len()).filter_map(width).collect();
    let aligned = |row: &[String]| {
        let cells = row.iter().zip(&widths).zip(columns).map(|((cell, width), (_, content))| {
            if *content == ColumnType::Count {
                format!("{cell:>width$}")
            } else {
                format!("{cell:<width$}")
            }
        });
        cells.collect::<Vec<_>>().join("  ")
    };
    out.extend(["\n", &paint.on(STRONG, &aligned(&headings)), "\n"]);
    out.extend(rows.iter().map(|row| aligned(row) + "\n"));
}
