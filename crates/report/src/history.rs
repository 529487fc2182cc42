//! A dataset's history as text for a terminal.

use loreport_diff::Op;
use loreport_ir::Diagnostic;
use loreport_ir::wording::count;

use crate::blocks::{Item, Line, text};
use crate::comparison::Comparison;
use crate::diff_text::comparison_items;
use crate::paint::{CHANGED, FAINT, Paint};
use crate::visible::printable;

/// What identifies a commit to a person.
#[derive(Clone, Debug, Default)]
pub struct Commit {
    /// The abbreviated hash.
    pub short: String,
    /// The author's date, as `2026-03-14`.
    pub date: String,
    /// The author's name.
    pub author: String,
    /// The first line of the message.
    pub subject: String,
}

/// One thing that a commit did to a dataset.
pub enum Event {
    /// It moved from the first path to the second.
    Renamed(String, String),
    /// It left the dataset unreadable.
    Unreadable(Box<Diagnostic>),
    /// What follows is against this commit, since the versions between cannot be read.
    Since(String),
    /// It added or removed the whole dataset, which had this many records.
    Whole(Op, usize),
    /// It changed these records.
    Changed(Comparison),
}

/// Each commit, with what it did indented under it.
pub fn history_text(entries: &[(Commit, Vec<Event>)], paint: Paint) -> String {
    let entry = |(commit, events): &(Commit, Vec<Event>)| {
        let Commit { short, date, author, subject } = commit;
        let head = Line::coloured(CHANGED, short.as_str())
            .then(format!(" {date} {}: ", printable(author)))
            .then(Line::strong(printable(subject)));
        text::list(&[head.over(events.iter().flat_map(event_items).collect())], 0, paint)
    };
    entries.iter().map(entry).collect::<Vec<_>>().join("\n")
}

fn event_items(event: &Event) -> Vec<Item> {
    let note = match event {
        Event::Changed(comparison) => return comparison_items(comparison),
        Event::Whole(op, records) => {
            return vec![
                format!("{} the dataset: {}", op.as_str(), count(*records, "record")).into(),
            ];
        }
        Event::Renamed(old, new) => format!("renamed {old} -> {new}"),
        Event::Unreadable(problem) => {
            format!("note: skipped, as this version cannot be read: {problem}")
        }
        Event::Since(commit) => {
            format!("note: compared with {commit}, the last version that can be read")
        }
    };
    vec![Line::coloured(FAINT, &*printable(&note)).into()]
}
