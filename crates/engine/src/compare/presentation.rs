//! Finds what differs between two versions beyond their data.
//!
//! The new data is spliced onto the old files. Whatever then still differs from the new files is
//! presentation, so nothing can differ and go unmentioned.

use foldhash::{HashMap, HashSet};
use loreport_diff::Diff;
use loreport_ir::wording::count;
use loreport_ir::{Dataset, Format, Result};
use loreport_report::{CommentChange, Presentation};
use loreport_syntax::{Parsed, Style};

use crate::native::{Basis, Draft, NativeFile};
use crate::{Input, native};

/// The moves that `diff` found to have no effect.
pub(crate) fn moves(diff: &Diff) -> impl Iterator<Item = String> {
    let counts = [
        (diff.records_moved, "moved"),
        (diff.records_with_moved_fields, "with fields in another order"),
    ];
    let counts = counts.into_iter().filter(|(number, _)| *number > 0);
    counts.map(|(number, what)| format!("{} {what}", count(number, "record")))
}

/// The files of a folder's dataset that have the same text under another name.
pub(crate) fn renamed_files(versions: [&Input; 2]) -> Option<String> {
    let [old, new] = versions.map(|input| {
        // What the user named by itself may be any copy.
        let is_folder = input.files().iter().all(|file| file.path != input.path);
        let files = input.files().iter().filter(|_| is_folder);
        HashMap::from_iter(files.map(|file| (file.path.file_name(), file.parsed.text())))
    });
    let gone = old.iter().filter(|(name, _)| !new.contains_key(*name));
    let texts: HashSet<_> = gone.map(|(_, text)| text).collect();
    let renamed =
        new.iter().filter(|(name, text)| !old.contains_key(*name) && texts.contains(text));
    let renamed = renamed.count();
    (renamed > 0).then(|| format!("{} renamed", count(renamed, "file")))
}

/// What differs between `old` and `new`, the files of `dataset`, besides the data and its order.
pub(crate) fn compare(
    format: &dyn Format,
    [old, new]: [&[NativeFile]; 2],
    dataset: &Dataset,
) -> Result<Presentation> {
    let mut found = Presentation::default();
    let drafts = native::drafts(format, dataset, Basis::Files(old))?;
    let wanted: Vec<_> = drafts.iter().map(|draft| draft.wanted.clone()).collect();
    let pairs = native::pair(format, &native::documents(new), &wanted);
    let mut respaced = 0;
    for (Draft { wanted, template, style }, at) in drafts.iter().zip(pairs) {
        let (Some(old), Some(new)) = (template, at.map(|at| &new[at])) else { continue };
        let (was, now) = (&old.parsed, &new.parsed);
        if was.text() == now.text() && was.source.encoding == now.source.encoding {
            continue;
        }
        let name = (drafts.len() > 1).then(|| new.document().file_name().to_owned());
        let comments = comment_changes(was, now, name.as_deref());
        let habits = habit_changes(style, &now.style(style.clone()));
        let expected = was.splice(&wanted.root, style);
        if expected != now.text() {
            let mentioned = if comments.is_empty() { [None; 2] } else { [Some(was), Some(now)] };
            let lines = lines_respaced(&expected, now.text(), mentioned);
            respaced += lines.max(usize::from(comments.is_empty() && habits.is_empty()));
        }
        found.comments.extend(comments);
        let is_new = |habit: &String| !found.summary.contains(habit);
        let habits: Vec<_> = habits.into_iter().filter(is_new).collect();
        found.summary.extend(habits);
    }
    let respaced = (respaced > 0).then(|| count(respaced, "line"));
    found
        .summary
        .extend(respaced.map(|lines| format!("{lines} spaced, spelt or placed differently")));
    Ok(found)
}

fn habit_changes(old: &Style, new: &Style) -> Vec<String> {
    let habits = |style: &Style| {
        let newline = style.newline.replace('\r', "CR").replace('\n', "LF");
        let unit = if style.indent.contains('\t') { "tab" } else { "space" };
        [
            ("encoding", style.encoding.to_string()),
            ("line ends", newline),
            ("indentation", count(style.indent.len(), unit)),
            ("final line end", if style.final_newline { "yes" } else { "no" }.to_owned()),
        ]
    };
    let changed = habits(old).into_iter().zip(habits(new)).filter(|(was, now)| was != now);
    changed.map(|((habit, was), (_, now))| format!("{habit} {was} -> {now}")).collect()
}

/// How many lines one text has that the other lacks, leaving out line ends and the lines of the
/// comments in `mentioned`, which are reported on their own.
fn lines_respaced(expected: &str, actual: &str, mentioned: [Option<&Parsed>; 2]) -> usize {
    let mut comment_lines = HashSet::default();
    for file in mentioned.into_iter().flatten() {
        comment_lines.extend(
            file.comments()
                .into_iter()
                .flat_map(|comment| file.text()[comment].lines())
                .map(str::trim),
        );
    }
    let mut balance: HashMap<&str, isize> = HashMap::default();
    for (text, sign) in [(expected, -1), (actual, 1)] {
        let lines = text.lines().filter(|line| !comment_lines.contains(line.trim()));
        lines.for_each(|line| *balance.entry(line).or_default() += sign);
    }
    let surplus =
        |sign: isize| balance.values().map(|lines| (lines * sign).max(0) as usize).sum::<usize>();
    surplus(1).max(surplus(-1))
}

/// A comment with its white space evened out, and where it starts.
type EvenedComment = (String, usize);

fn comment_changes(old: &Parsed, new: &Parsed, file: Option<&str>) -> Vec<CommentChange> {
    let [was, now] = [old, new].map(|file| {
        Vec::from_iter(file.comments().into_iter().map(|range| (range.start, &file.text()[range])))
    });
    if was.iter().map(|(_, text)| text).eq(now.iter().map(|(_, text)| text)) {
        return Vec::new();
    }
    let [was, now] = [was, now].map(|comments| Vec::from_iter(comments.into_iter().map(evened)));
    let line_in = |file: &Parsed, (_, start): &EvenedComment| file.source.line(*start as u32);
    let (old_file, new_file) = (old, new);
    let (mut removed, added) = (without(&was, &now), without(&now, &was));
    let change = |old: Option<&EvenedComment>, new: Option<&EvenedComment>| {
        let line = new.map(|new| line_in(new_file, new)).or(old.map(|old| line_in(old_file, old)));
        let line = line.unwrap_or(0);
        CommentChange {
            place: file.map_or(format!("line {line}"), |file| format!("{file} line {line}")),
            old: old.map(|(text, _)| text.clone()),
            new: new.map(|(text, _)| text.clone()),
        }
    };
    let mut changes = Vec::new();
    for comment in added {
        // Rewordings come in the same order on both sides, so only the next few can be one.
        let reworded = removed.iter().take(8).position(|old| is_rewording(&old.0, &comment.0));
        changes.push(change(reworded.and_then(|index| removed.remove(index)), Some(comment)));
    }
    changes.extend(removed.into_iter().map(|comment| change(Some(comment), None)));
    changes
}

fn evened((start, text): (usize, &str)) -> EvenedComment {
    (text.split_whitespace().collect::<Vec<_>>().join(" "), start)
}

/// Those of `comments` that `others` lack. One that merely moved is not among them.
fn without<'a>(
    comments: &'a [EvenedComment],
    others: &[EvenedComment],
) -> std::collections::VecDeque<&'a EvenedComment> {
    let mut spare: HashMap<&str, usize> = HashMap::default();
    others.iter().for_each(|(text, _)| *spare.entry(text).or_default() += 1);
    let is_lacking = |(text, _): &&EvenedComment| {
        spare.get_mut(text.as_str()).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    };
    comments.iter().filter(is_lacking).collect()
}

fn is_rewording(old: &str, new: &str) -> bool {
    let words = |text| -> HashSet<&str> {
        str::split(text, |letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect()
    };
    let (was, now) = (words(old), words(new));
    4 * was.intersection(&now).count() >= was.len() + now.len()
}
