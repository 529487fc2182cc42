//! Finds the place in the merge that corresponds to the place of a comment in theirs.

use std::ops::Range;

use foldhash::HashMap;
use loreport_diff::{Pairing, align_for_splicing};
use loreport_ir::{Node, Span};
use loreport_syntax::Parsed;

pub(super) type Edit = (Range<usize>, String);

pub(super) struct Placer<'a> {
    theirs: &'a Parsed,
    pub(super) merged: &'a Parsed,
    pairings: HashMap<Span, Pairing>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(theirs: &'a Parsed, merged: &'a Parsed) -> Self {
        Self { theirs, merged, pairings: HashMap::default() }
    }

    /// The edit that puts their `comment` into the merge.
    pub(super) fn insertion(&mut self, comment: &Range<usize>, newline: &str) -> Edit {
        let (source, text) = (self.theirs.text(), self.merged.text());
        let words = source[comment.clone()].replace("\r\n", "\n").replace('\n', newline);
        let before = &source[line_around(source, comment.start).start..comment.start];
        let is_trailing = !before.trim().is_empty();
        let is_markup = words.starts_with('<');
        let (at, insert) = match self.neighbours(comment, is_trailing && !is_markup) {
            (Some(after), _) if is_trailing => {
                let line = line_around(text, after.0);
                let fits = !is_markup || text[after.0..line.end].trim().is_empty();
                (if fits { line.end } else { after.0 }, format!(" {words}"))
            }
            (_, Some(next)) => {
                let line = line_around(text, next);
                let indent = indentation(&text[line.clone()]);
                match is_markup && line.start + indent.len() < next {
                    true => (next, words),
                    false if before.is_empty() => (line.start, format!("{words}{newline}")),
                    false => (line.start, format!("{indent}{words}{newline}")),
                }
            }
            (after, None) => {
                let (end, start) = after.unwrap_or((text.len(), text.len()));
                let (line, first) = (line_around(text, end), line_around(text, start));
                match is_markup && !text[end..line.end].trim().is_empty() {
                    true => (end, words),
                    false => (line.end, format!("{newline}{}{words}", indentation(&text[first]))),
                }
            }
        };
        (at..at, insert)
    }

    /// In the merge: the end and start of what the comment follows, and the start of what it
    /// precedes. Where the merge lacks those, the nearest things that it has. A comment that
    /// `ends_line` and follows no sibling follows its parent's key.
    fn neighbours(
        &mut self,
        comment: &Range<usize>,
        ends_line: bool,
    ) -> (Option<(usize, usize)>, Option<usize>) {
        let ends = |node: &Node| (node.span.range().end, node.span.range().start);
        let (mut theirs, mut merged): (&'a Node, &'a Node) = (&self.theirs.root, &self.merged.root);
        if comment.end <= theirs.span.range().start {
            return (None, Some(merged.span.range().start));
        }
        if comment.start >= theirs.span.range().end
            && self.theirs.syntax == loreport_ir::Syntax::Xml
        {
            return (Some(ends(merged)), None);
        }
        loop {
            let (children, counterparts) = (theirs.children(), merged.children());
            let pairing = (self.pairings.entry(theirs.span))
                .or_insert_with(|| align_for_splicing(children, counterparts));
            let counterpart = |index: usize| {
                pairing.new_of[index].map(|it| &counterparts[it]).filter(|it| it.is_element())
            };
            let index = children.partition_point(|child| child.span.range().end <= comment.start);
            let holder = children.get(index).filter(|it| it.span.range().start <= comment.start);
            if let Some(inner) = holder.and_then(|holder| Some((holder, counterpart(index)?))) {
                (theirs, merged) = inner;
                continue;
            }
            let after = (0..index).rev().find_map(counterpart).map(ends);
            let next =
                (index..children.len()).find_map(counterpart).map(|it| it.span.range().start);
            let start = merged.span.range().start;
            // A remark on something that is gone must not end the line of something else.
            let is_orphan = holder.is_some() && next.is_some();
            let after = after.or(ends_line.then_some((start, start))).filter(|_| !is_orphan);
            return (after, next.or(after.is_none().then_some(start)));
        }
    }
}

/// The line that `at` is on, without its line end.
pub(super) fn line_around(text: &str, at: usize) -> Range<usize> {
    // No comment is placed on a line this long, so its true ends do not matter.
    const REACH: usize = 4096;
    let from = text.floor_char_boundary(at.saturating_sub(REACH));
    let to = text.floor_char_boundary(at + REACH);
    let start = text[from..at].rfind(['\n', '\r']).map_or(from, |found| from + found + 1);
    start..text[at..to].find(['\n', '\r']).map_or(to, |found| at + found)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
