//! Carries THEIRS's changes to comments into a merge that was written in OURS's layout.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use loreport_ir::{Diagnostic, Format, Result};
use loreport_syntax::{Parsed, Source};

use super::placer::{TextEdit, line_around};
use super::spots::{ConflictSpots, gist};
use crate::native;
use crate::native::NativeFile;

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
            [0, 1, 2].map(|side| pairs[side][index].map(|at| &sides[side][at].parsed));
        match (ours, theirs) {
            // A file that only they have has no layout of ours to keep.
            (None, Some(theirs)) if theirs.root == file.parsed.root => file.parsed = theirs.clone(),
            (_, Some(theirs)) => {
                let edits = edits(base, theirs, &file.parsed);
                if !edits.is_empty() {
                    file.parsed = edited(&file.parsed, edits)?;
                }
            }
            (_, None) => {}
        }
    }
    Ok(())
}

/// The edits that make in `merged` the changes to comments that lead from `base` to `theirs`.
fn edits(base: Option<&Parsed>, theirs: &Parsed, merged: &Parsed) -> Vec<TextEdit> {
    let CommentChanges { added, removed, is_reordered } = CommentChanges::between(base, theirs);
    if added.is_empty() && removed.is_empty() {
        return Vec::new();
    }
    let (mut for_theirs, mut insertions) = (ConflictSpots::new(theirs, merged), Vec::new());
    // What stands where theirs has it is not to be removed, nor taken for an addition of ours.
    let mut wanted = HashSet::default();
    let mut comments = theirs.comments();
    comments.sort_by_key(|comment| added.contains(&comment.start));
    for comment in comments {
        match for_theirs.take(&comment) {
            Ok(twin) => drop(wanted.insert(twin.start)),
            Err(edit) if added.contains(&comment.start) => {
                insertions.push((gist(theirs, &comment), edit))
            }
            Err(_) => {}
        }
    }
    let mut removals = Vec::new();
    let mut cancelled: HashMap<String, Vec<Option<Range<usize>>>> = HashMap::default();
    let gone = match base {
        Some(base) if !removed.is_empty() => twins(base, &removed, merged),
        _ => Vec::new(),
    };
    for (gist, twin) in gone {
        match twin {
            Some(twin) if wanted.contains(&twin.start) => {}
            Some(twin) if !is_reordered => removals.push(twin),
            // What we removed stays away, wherever they moved it. And in a shuffle, a heading that
            // stayed behind only seems to have moved to another record.
            twin => cancelled.entry(gist).or_default().push(twin),
        }
    }
    insertions.retain(|(gist, _)| cancelled.get_mut(gist).and_then(Vec::pop).is_none());
    removals.extend(cancelled.into_values().flatten().flatten());
    let removals = removals
        .into_iter()
        .map(|comment| TextEdit { range: removal(merged.text(), comment), ..TextEdit::default() });
    insertions.into_iter().map(|(_, edit)| edit).chain(removals).collect()
}

/// The words of each of the base's `comments`, and its counterpart in the merge. Those that went
/// with the data around them are left out.
fn twins(
    base: &Parsed,
    comments: &[Range<usize>],
    merged: &Parsed,
) -> Vec<(String, Option<Range<usize>>)> {
    let [in_base, in_merge] = [base, merged].map(|file| {
        let mut sole: HashMap<String, Option<Range<usize>>> = HashMap::default();
        for comment in file.comments() {
            sole.entry(gist(file, &comment))
                .and_modify(|comment| *comment = None)
                .or_insert(Some(comment));
        }
        sole
    });
    let mut spots = ConflictSpots::new(base, merged);
    let twin = |comment: &Range<usize>| {
        let gist = gist(base, comment);
        // One that has no namesake is itself wherever it stands.
        let sole = || in_base[&gist].as_ref().and(in_merge.get(&gist)?.clone());
        let twin =
            (!spots.placer.is_orphan(comment)).then(|| spots.take(comment).ok().or_else(sole))?;
        Some((gist, twin))
    };
    comments.iter().filter_map(twin).collect()
}

/// The comments that theirs has in places where the base has not, and the reverse.
struct CommentChanges {
    /// Where each starts in theirs.
    added: HashSet<usize>,
    removed: Vec<Range<usize>>,
    is_reordered: bool,
}

impl CommentChanges {
    fn between(base: Option<&Parsed>, theirs: &Parsed) -> Self {
        let mut spots = base.map(|base| ConflictSpots::new(theirs, base));
        // Backwards, since a comment on something new is placed at the next thing that is not.
        let comments = theirs.comments().into_iter().rev();
        let added = comments
            .filter(|comment| spots.as_mut().is_none_or(|spots| spots.take(comment).is_err()));
        Self {
            added: added.map(|comment| comment.start).collect(),
            is_reordered: spots.as_ref().is_some_and(|spots| spots.placer.saw_reordering()),
            removed: spots.map(ConflictSpots::left).unwrap_or_default(),
        }
    }
}

fn edited(file: &Parsed, mut edits: Vec<TextEdit>) -> Result<Parsed> {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut text, mut copied) = (String::new(), 0);
    for together in edits.chunk_by(|a, b| a.range == b.range) {
        let TextEdit { range, end_tag, .. } = &together[0];
        text += &file.text()[copied..range.start.max(copied)];
        text.extend(end_tag.as_ref().map(|_| ">"));
        text.extend(together.iter().map(|edit| edit.text.as_str()));
        text.extend(end_tag.as_deref());
        copied = range.end.max(copied);
    }
    let source = Source::new(text + &file.text()[copied..], file.source.encoding);
    let parsed = Parsed::new(file.syntax, source, 0).ok().filter(|parsed| parsed.root == file.root);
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
            let ending =
                ["\r\n", "\n", "\r"].iter().find(|ending| text[line.end..].starts_with(**ending));
            line.start..line.end + ending.map_or(0, |ending| ending.len())
        }
        (false, true) => line.start + before.len()..comment.end,
        _ => comment,
    }
}
