//! A release as one page that needs nothing else. The template escapes every text given to it.

use askama::Template;
use loreport_diff::{Change, FieldChange};
use loreport_ir::{DOCUMENT, Node};

use crate::blocks::text;
use crate::digest::groups::{Common, Group, Grouped};
use crate::digest::{Counts, Digest, Fate, RecordChange, TableChanges, count_of};
use crate::edit::{MOVED, Piece, ShownEdit, TYPOGRAPHY, breaking_reason, field_name};
use crate::paint::Paint;
use crate::published;
use crate::records::{lines, outline};
use crate::visible::printable;

/// With more changes than this, whole records start folded, and so do lists of them. A browser
/// lays out nothing that is folded, which keeps a page of thousands of changes quick.
const FEW: usize = 12;

/// A self-contained page with a table of contents, old and new side by side, search and filters.
pub fn release_html(digest: &Digest<'_>) -> String {
    let [old, new] = published::versions(digest.versions);
    let is_small = digest.entries().count() <= FEW;
    let in_use = digest.still_in_use().into_iter().map(|entry| Notice {
        name: label(&entry.change),
        facts: facts(&entry.change),
        text: format!("{}, {}", entry.fate().as_str(), entry.users(FEW).unwrap_or_default()),
    });
    let files = digest.files.iter().map(|file| Notice {
        name: printable(&file.name).into_owned(),
        facts: file.op.as_str().to_owned(),
        text: published::remark(file, digest.versions),
    });
    let findings = digest.findings.iter().map(|found| published::finding(found, digest.versions));
    let page = DiffPage {
        old,
        new,
        verdict: digest.verdict().join("; "),
        counts: Counts::of(digest.entries()),
        breaking: digest.entries().filter(|entry| entry.is_breaking()).count(),
        bars: bars(digest),
        in_use: in_use.collect(),
        findings: findings.collect(),
        sections: digest.tables.iter().map(|table| DatasetCards::of(table, is_small)).collect(),
        files: files.collect(),
    };
    page.to_string()
}

#[derive(Template)]
#[template(path = "diff.html")]
struct DiffPage {
    old: String,
    new: String,
    verdict: String,
    counts: Counts,
    breaking: usize,
    /// One for each section if there are several, and then they are the table of contents.
    bars: Vec<Bar>,
    in_use: Vec<Notice>,
    findings: Vec<String>,
    sections: Vec<DatasetCards>,
    files: Vec<Notice>,
}

/// One line about a record or a file.
struct Notice {
    name: String,
    facts: String,
    text: String,
}

struct Bar {
    label: String,
    counts: Counts,
    /// As a percentage of the longest.
    length: usize,
}

impl Bar {
    fn parts(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let Counts { added, removed, changed, moved } = self.counts;
        let parts =
            [("added", added), ("changed", changed), ("moved", moved), ("removed", removed)];
        parts.into_iter().filter(|(_, count)| *count > 0)
    }
}

fn bars(digest: &Digest<'_>) -> Vec<Bar> {
    let rows = digest.counts_by_table();
    // One new file of thousands of records would flatten every other bar.
    let is_edited = |counts: &&Counts| counts.added.max(counts.removed) < counts.total();
    let edited = rows.iter().map(|(_, counts)| counts).filter(is_edited).map(Counts::total).max();
    let longest = edited.or_else(|| rows.iter().map(|(_, counts)| counts.total()).max());
    let bar = |(label, counts): (String, Counts)| {
        let length = (100 * counts.total()).div_ceil(longest.unwrap_or(0).max(1));
        Bar { label, counts, length: length.min(100) }
    };
    rows.into_iter().map(bar).collect()
}

/// One dataset.
struct DatasetCards {
    name: Option<String>,
    gist: String,
    groups: Vec<GroupCard>,
    cards: Vec<Card>,
    bundles: Vec<Bundle>,
    comments: Vec<SideBySide>,
    habits: Vec<String>,
}

/// Many records that were added, removed or moved, folded together.
struct Bundle {
    fate: &'static str,
    size: String,
    cards: Vec<Card>,
}

impl DatasetCards {
    fn of(table: &TableChanges<'_>, is_small: bool) -> Self {
        let grouped = Grouped::of(table);
        let mut bundles = Vec::new();
        for fate in [Fate::Added, Fate::Moved, Fate::Removed] {
            let entries = table.with_fate(fate);
            if entries.len() > FEW {
                bundles.push(Bundle {
                    fate: fate.as_str(),
                    size: count_of(&entries),
                    cards: Vec::new(),
                });
            }
        }
        let mut cards = Vec::new();
        for (index, entry) in table.entries.iter().enumerate() {
            if grouped.has_rest(index, entry) || entry.is_breaking() {
                let mut card = Card::of(entry, index, &grouped.rest[index]);
                let record = entry.change.record.as_ref();
                if let Some(bundle) = bundles.iter_mut().find(|bundle| bundle.fate == card.fate) {
                    let fields = record.map(|record| outline(record, table.schema));
                    card.outline = text::list(&fields.unwrap_or_default(), 0, Paint::Plain);
                    card.outline.pop();
                    bundle.cards.push(card);
                } else {
                    card.rows.extend(
                        record.into_iter().flat_map(|record| SideBySide::of_record(record, table)),
                    );
                    card.is_open |= is_small && entry.fate() == Fate::Added;
                    cards.push(card);
                }
            }
        }
        let presentation = &table.presentation;
        let comments = presentation.comments.iter();
        let gist = match (&table.moved_from, table.verb()) {
            (Some(old), _) => format!("was {old}; {}", table.gist()),
            (None, "changed") => table.gist(),
            (None, verb) => format!("{verb}, with {}", table.gist()),
        };
        Self {
            name: table.name.clone(),
            gist,
            groups: grouped.groups.iter().map(GroupCard::of).collect(),
            cards,
            bundles,
            comments: comments
                .map(|comment| SideBySide::of(&comment.place, ShownEdit::of_comment(comment)))
                .collect(),
            habits: presentation.summary.iter().map(|habit| printable(habit).into()).collect(),
        }
    }
}

/// One record's change.
struct Card {
    /// The record's position in its dataset's changes. It may be in groups too, and counts once.
    index: usize,
    fate: &'static str,
    label: String,
    /// Its kind, id and former name.
    facts: String,
    is_breaking: bool,
    is_open: bool,
    /// Whether the rows are a whole record, and not an old and a new version.
    is_whole: bool,
    remarks: Vec<String>,
    rows: Vec<SideBySide>,
    /// A whole record as plain text, in place of rows. A browser takes thousands of these in its stride.
    outline: String,
}

impl Card {
    fn of(entry: &RecordChange<'_>, index: usize, fields: &[&FieldChange]) -> Self {
        let change = &entry.change;
        let remarks = [
            entry.moved_from.as_ref().map(|source| format!("came from {source}")),
            breaking_reason(change),
            entry.users(usize::MAX),
            change.moved.then(|| MOVED.to_owned()),
        ];
        let card = Self::of_member(index, entry, fields);
        Self { is_open: !card.is_whole, remarks: remarks.into_iter().flatten().collect(), ..card }
    }

    fn of_member(index: usize, entry: &RecordChange<'_>, fields: &[&FieldChange]) -> Self {
        Self {
            index,
            fate: entry.fate().as_str(),
            label: label(&entry.change),
            facts: facts(&entry.change),
            is_breaking: entry.is_breaking(),
            is_open: false,
            is_whole: entry.change.record.is_some(),
            remarks: Vec::new(),
            outline: String::new(),
            rows: fields.iter().map(|field| SideBySide::of_field(field)).collect(),
        }
    }
}

fn label(change: &Change) -> String {
    let is_frame = change.kind == DOCUMENT && change.label() == DOCUMENT;
    printable(&if is_frame { change.title() } else { change.label().to_owned() }).into_owned()
}

fn facts(change: &Change) -> String {
    crate::edit::facts(change, ['“', '”']).join(" · ")
}

/// One change that was made to many records.
struct GroupCard {
    size: String,
    remark: &'static str,
    rows: Vec<SideBySide>,
    /// Each record, and how many of its list items had the change.
    members: Vec<(Card, usize)>,
}

impl GroupCard {
    fn of(group: &Group<'_>) -> Self {
        let (remark, rows) = match &group.common {
            Common::Edits(fields) => (
                "the same change in each",
                fields.iter().map(|field| SideBySide::of_field(field)).collect(),
            ),
            Common::Words(path, old, new) => {
                let [old, new] = [old, new].map(|words| printable(words).into_owned());
                let row = SideBySide::of(&field_name(path), ShownEdit::Replaced(old, new));
                ("the same words changed in each", vec![row])
            }
            Common::Typography => (TYPOGRAPHY, Vec::new()),
        };
        let members = group.members.iter();
        let members = members.map(|member| {
            (Card::of_member(member.index, member.entry, &member.fields), member.times)
        });
        Self { size: group.size(), remark, rows, members: members.collect() }
    }
}

/// One field or comment, as it was and as it is.
struct SideBySide {
    path: String,
    depth: usize,
    old: Vec<Piece>,
    new: Vec<Piece>,
}

impl SideBySide {
    fn of_record(record: &Node, table: &TableChanges<'_>) -> Vec<Self> {
        let rows = lines(record, table.schema).into_iter().map(|line| Self {
            new: vec![Piece::kept(line.value())],
            depth: line.depth,
            path: if line.name.is_empty() { "–".to_owned() } else { line.name },
            old: Vec::new(),
        });
        rows.collect()
    }

    fn of_field(field: &FieldChange) -> Self {
        Self::of(&field_name(&field.path), ShownEdit::of_field(field))
    }

    fn of(path: &str, edit: ShownEdit<'_>) -> Self {
        let marked =
            |text: String| Vec::from_iter((!text.is_empty()).then(|| Piece::changed(text)));
        let [old, new] = match edit {
            ShownEdit::Added(text) => [Vec::new(), marked(text)],
            ShownEdit::Removed(text) => [marked(text), Vec::new()],
            ShownEdit::Moved(text) => [Vec::new(), vec![Piece::kept(format!("moved: {text}"))]],
            ShownEdit::Replaced(old, new) => [marked(old), marked(new)],
            ShownEdit::Reworded(text) => text.sides(),
        };
        Self { path: printable(path).replace(" > ", " › "), depth: 0, old, new }
    }
}
