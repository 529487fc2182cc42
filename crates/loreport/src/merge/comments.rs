//! Carries THEIRS's changes to comments into a merge that was written in OURS's layout.

use std::ops::Range;

use foldhash::HashMap;
use loreport_diff::{Pairing, align_for_splicing};
use loreport_ir::{Diagnostic, Format, Node, Result, Span};
use loreport_syntax::{Parsed, Source, Style};

use crate::native::{self, NativeFile};

/// Adds to `merged` the comments that theirs added, and removes those that theirs removed.
pub(super) fn carry_over(
    format: &dyn Format,
    sides: [&[NativeFile]; 3],
    merged: &mut [NativeFile],
) -> Result<()> {
    let documents = native::documents(merged);
    let pairs = sides.map(|files| native::pair(format, &native::documents(files), &documents));
    for (index, file) in merged.iter_mut().enumerate() {
        let [base, ours, theirs] =
            [0, 1, 2].map(|it| pairs[it][index].map(|at| &sides[it][at].parsed));
        match (ours, theirs) {
            // A file that only they have has no layout of ours to keep.
            (None, Some(theirs)) if theirs.root == file.parsed.root => file.parsed = theirs.clone(),
            (_, Some(theirs)) => {
                let edits = edits([base, ours], theirs, &file.parsed);
                if !edits.is_empty() {
                    file.parsed = edited(&file.parsed, edits)?;
                }
            }
            (_, None) => {}
        }
    }
    Ok(())
}

type Edit = (Range<usize>, String);

/// A comment's words, so that re-indenting it changes nothing.
fn gist(file: &Parsed, comment: &Range<usize>) -> String {
    file.text()[comment.clone()].split_whitespace().collect::<Vec<_>>().join(" ")
}

fn edits([base, ours]: [Option<&Parsed>; 2], theirs: &Parsed, merged: &Parsed) -> Vec<Edit> {
    let mut counts: HashMap<String, [isize; 3]> = HashMap::default();
    for (side, file) in [base, ours, Some(theirs)].into_iter().enumerate() {
        let gists =
            file.into_iter().flat_map(|it| it.comments().into_iter().map(|at| gist(it, &at)));
        gists.for_each(|gist| counts.entry(gist).or_default()[side] += 1);
    }
    // How many of each comment they added or removed, beyond what we did the same way.
    let owed = counts.into_iter().map(|(gist, [base, ours, theirs])| {
        let (by_us, by_them) = (ours - base, theirs - base);
        (gist, by_them - by_us.clamp(by_them.min(0), by_them.max(0)))
    });
    let mut owed: HashMap<_, _> = owed.filter(|(_, count)| *count != 0).collect();
    if owed.is_empty() {
        return Vec::new();
    }
    let mut placer = Placer { theirs, merged, pairings: HashMap::default() };
    let newline = merged.style(Style::default()).newline;
    let wanted = theirs.comments().into_iter().filter(|it| owed.contains_key(&gist(theirs, it)));
    let wanted: Vec<_> =
        wanted.map(|comment| (placer.insertion(&comment, &newline), comment)).collect();
    let mut present: HashMap<(String, usize), Range<usize>> = HashMap::default();
    for comment in merged.comments() {
        present
            .insert((gist(merged, &comment), next_content(merged.text(), comment.start)), comment);
    }
    // Among twins, the new one is that which the merge lacks in its place, and the removed one is
    // that which theirs lacks.
    let mut edits = Vec::new();
    for ((at, text), comment) in wanted {
        let gist = gist(theirs, &comment);
        let twin = present.remove(&(gist.clone(), next_content(merged.text(), at.start)));
        let is_above = || merged.text()[..at.start].trim_end().ends_with(&theirs.text()[comment]);
        if twin.is_none() && !is_above() && settle(&mut owed, &gist, 1) {
            edits.push((at, text));
        }
    }
    let mut rest: Vec<_> = present.into_iter().collect();
    rest.sort_by_key(|(_, comment)| comment.start);
    let removed = rest.into_iter().filter(|((gist, _), _)| settle(&mut owed, gist, -1));
    edits.extend(removed.map(|(_, comment)| (removal(merged.text(), comment), String::new())));
    edits
}

/// Takes one from what is owed of a comment, if that has the sign of `step`.
fn settle(owed: &mut HashMap<String, isize>, gist: &str, step: isize) -> bool {
    owed.get_mut(gist).filter(|count| count.signum() == step).map(|count| *count -= step).is_some()
}

fn next_content(text: &str, from: usize) -> usize {
    text.len() - text[from..].trim_start().len()
}

fn edited(file: &Parsed, mut edits: Vec<Edit>) -> Result<Parsed> {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut text, mut copied) = (String::new(), 0);
    for (range, insert) in edits {
        text.extend([&file.text()[copied..range.start.max(copied)], &insert]);
        copied = range.end.max(copied);
    }
    let source = Source::new(text + &file.text()[copied..], file.source.encoding);
    let parsed = Parsed::new(file.syntax, source, 0).ok().filter(|it| it.root == file.root);
    parsed.ok_or_else(|| {
        Diagnostic::error("read-back", "their comments cannot be placed without changing the data")
            .help(
                "nothing was written; merge with OURS and THEIRS swapped, or without the comments",
            )
            .into()
    })
}

/// The line that `at` is on, without its line end.
fn line_around(text: &str, at: usize) -> Range<usize> {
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

/// The comment with the blanks before it, and its line if that holds nothing else.
fn removal(text: &str, comment: Range<usize>) -> Range<usize> {
    let line = line_around(text, comment.start).start..line_around(text, comment.end).end;
    let before = text[line.start..comment.start].trim_end();
    match (before.is_empty(), text[comment.end..line.end].trim().is_empty()) {
        (true, true) => {
            let ending = ["\r\n", "\n", "\r"].iter().find(|it| text[line.end..].starts_with(**it));
            line.start..line.end + ending.map_or(0, |it| it.len())
        }
        (false, true) => line.start + before.len()..comment.end,
        _ => comment,
    }
}

/// Finds the place in the merge that corresponds to a place in theirs.
struct Placer<'a> {
    theirs: &'a Parsed,
    merged: &'a Parsed,
    pairings: HashMap<Span, Pairing>,
}

impl<'a> Placer<'a> {
    fn insertion(&mut self, comment: &Range<usize>, newline: &str) -> Edit {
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
            let after = after.or(ends_line.then_some((start, start)));
            return (after, next.or(after.is_none().then_some(start)));
        }
    }
}
