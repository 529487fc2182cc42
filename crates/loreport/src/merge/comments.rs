//! Carries THEIRS's changes to comments into a merge that was written in OURS's layout.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use loreport_ir::{Diagnostic, Format, Result};
use loreport_syntax::{Parsed, Source, Style};

use super::placer::{Edit, Placer, line_around};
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

/// A comment's words, so that re-indenting it changes nothing.
fn gist(file: &Parsed, comment: &Range<usize>) -> String {
    file.text()[comment.clone()].split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The comments of one side that have the same words.
#[derive(Default)]
struct Twins {
    /// How many more there are than in the base.
    by_us: isize,
    by_them: isize,
    theirs: Vec<Range<usize>>,
}

fn edits([base, ours]: [Option<&Parsed>; 2], theirs: &Parsed, merged: &Parsed) -> Vec<Edit> {
    let mut all: BTreeMap<String, Twins> = BTreeMap::new();
    for (file, by_us, by_them) in [(base, -1, -1), (ours, 1, 0)] {
        for gist in file.iter().flat_map(|it| it.comments().into_iter().map(|at| gist(it, &at))) {
            let twins = all.entry(gist).or_default();
            (twins.by_us, twins.by_them) = (twins.by_us + by_us, twins.by_them + by_them);
        }
    }
    for comment in theirs.comments() {
        let twins = all.entry(gist(theirs, &comment)).or_default();
        twins.by_them += 1;
        twins.theirs.push(comment);
    }
    all.retain(|_, twins| twins.by_them != 0);
    if all.is_empty() {
        return Vec::new();
    }
    let mut in_merge = Spots::new(theirs, merged);
    let mut in_base = base.map(|base| Spots::new(theirs, base));
    let mut insertions = Vec::new();
    let mut removals = Vec::new();
    for (gist, Twins { by_us, by_them, theirs }) in all {
        let (mut lacking, mut by_both) = (Vec::new(), 0);
        // Backwards, since a comment on something new is placed at the next thing that is not.
        for comment in theirs.into_iter().rev() {
            let is_old = in_base.as_mut().is_some_and(|it| it.take(&gist, &comment).is_none());
            match in_merge.take(&gist, &comment) {
                Some(edit) => lacking.push((is_old, comment.start, edit)),
                None => by_both += isize::from(!is_old),
            }
        }
        lacking.sort_by_key(|(is_old, start, _)| (*is_old, *start));
        let added = by_them - by_both.min(by_us.max(0));
        insertions.extend(lacking.into_iter().take(added.max(0) as usize));
        let removed = by_us.min(0) - by_them;
        removals.extend(in_merge.left(&gist).into_iter().take(removed.max(0) as usize));
    }
    insertions.sort_by_key(|(_, start, _)| *start);
    let removals = removals.into_iter().map(|it| (removal(merged.text(), it), String::new()));
    insertions.into_iter().map(|(.., edit)| edit).chain(removals).collect()
}

/// The comments of a file, to be ticked off against those of theirs.
struct Spots<'a> {
    placer: Placer<'a>,
    newline: String,
    /// For the start of each comment, where the data after it starts.
    anchors: HashMap<usize, usize>,
    /// The comments by their words and then by their anchors.
    comments: HashMap<String, BTreeMap<usize, Vec<Range<usize>>>>,
}

impl<'a> Spots<'a> {
    fn new(theirs: &'a Parsed, file: &'a Parsed) -> Self {
        let mut spots = Self {
            placer: Placer::new(theirs, file),
            newline: file.style(Style::default()).newline,
            anchors: HashMap::default(),
            comments: HashMap::default(),
        };
        for comment in file.comments().into_iter().rev() {
            let anchor = spots.anchor(comment.end);
            spots.anchors.insert(comment.start, anchor);
            let twins = spots.comments.entry(gist(file, &comment)).or_default();
            twins.entry(anchor).or_default().push(comment);
        }
        spots
    }

    fn anchor(&self, from: usize) -> usize {
        let text = self.placer.merged.text();
        let next = text.len() - text[from..].trim_start().len();
        self.anchors.get(&next).copied().unwrap_or(next)
    }

    /// Ticks off the counterpart of their `comment`. If there is none, the edit that would add it.
    fn take(&mut self, gist: &str, comment: &Range<usize>) -> Option<Edit> {
        let edit = self.placer.insertion(comment, &self.newline);
        let anchor = self.anchor(edit.0.start);
        let twin = self.comments.get_mut(gist).and_then(|twins| twins.get_mut(&anchor)?.pop());
        twin.is_none().then_some(edit)
    }

    /// The comments with these words that theirs has no counterpart of.
    fn left(&mut self, gist: &str) -> Vec<Range<usize>> {
        self.comments.remove(gist).unwrap_or_default().into_values().flatten().collect()
    }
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
