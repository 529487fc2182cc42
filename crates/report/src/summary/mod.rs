//! A release on one page: counts by table, what breaks, what is new, and the changes themselves.
//!
//! Every list has a limit, and together they keep the page under 200 lines for any release. The
//! changes to single records get the lines that the other lists leave.

mod edits;

use loreport_diff::Op;
use loreport_ir::wording::{count, shorten};
use std::cmp::Reverse;

use crate::blocks::{Block, ColumnType, Item, Line, Page, capitalised};
use crate::digest::groups::{Common, Group, Grouped};
use crate::digest::{Counts, Digest, Fate, RecordChange, TableChanges, count_of, first_of};
use crate::edit::{TYPOGRAPHY, breaking_reason, field_name};
use crate::published;
use crate::visible::printable;

const MOST_ROWS: usize = 30;
const MOST_ITEMS: usize = 19;

/// The lines for tables and lists. The rest of the 200 are for the title and the counts.
const ROOM: usize = 190;

/// What a list's heading takes in Markdown, with the blank lines around it.
const HEADING_LINES: usize = 3;
/// How many records, and how many edits or referrers, one line names.
const MOST_NAMES: usize = 6;
const MOST_DETAILS: usize = 3;

/// Summarises `digest`.
pub fn summary(digest: &Digest<'_>) -> Page {
    let each = |items: fn(&TableChanges<'_>) -> Vec<(usize, Item)>| {
        let mut items: Vec<_> = digest.tables.iter().flat_map(items).collect();
        items.sort_by_key(|(size, _)| Reverse(*size));
        items.into_iter().map(|(_, item)| item).collect::<Vec<_>>()
    };
    let in_use = digest.still_in_use().into_iter().map(in_use).collect::<Vec<_>>();
    let breaking = if in_use.is_empty() { "Breaking changes" } else { "Other breaking changes" };
    let findings = digest
        .findings
        .iter()
        .map(|finding| item(finding.code, published::finding(finding, digest.versions)));
    let sections = [
        ("Effects on layers and translations", findings.collect()),
        ("Breaking changes that the data still refers to", in_use),
        (breaking, each(other_breaking)),
        ("New", each(new_records)),
        ("Moved", each(moved)),
        ("The largest groups of changes", each(groups)),
        ("Not compared", files(digest)),
    ];
    let sections = sections.into_iter().filter(|(_, items)| !items.is_empty());
    let mut sections: Vec<_> =
        sections.map(|(title, items)| (title, limited(items, MOST_ITEMS))).collect();
    let (columns, rows) = counts(digest);
    let used: usize = sections.iter().map(|(_, items)| HEADING_LINES + items.len()).sum();
    let room =
        ROOM.saturating_sub(rows.len() + usize::from(!rows.is_empty()) + used + HEADING_LINES);
    let edits = edits::of_records(digest, room);
    if !edits.is_empty() && room > 1 {
        let before_files = sections.len() - usize::from(!digest.files.is_empty());
        sections.insert(before_files, ("Changed", limited(edits, room)));
    }
    let verdict = digest.verdict().iter().map(|line| capitalised(line) + ".").collect();
    let mut page =
        Page { title: published::title(digest.versions), blocks: vec![Block::Lead(verdict)] };
    page.blocks.extend((!rows.is_empty()).then_some(Block::Table { columns, rows }));
    sections.into_iter().for_each(|(heading, items)| page.section(heading, items));
    page
}

fn item(subject: impl Into<String>, detail: impl Into<Line>) -> Item {
    Line::strong(subject).then(": ").then(detail).into()
}

fn limited(mut items: Vec<Item>, most: usize) -> Vec<Item> {
    if items.len() > most {
        let rest = items.split_off(most - 1);
        items.push(item(format!("{} more", rest.len()), "see the full report"));
    }
    items
}

/// The counts by table, the largest first. The smallest share the last row if there are too many.
fn counts(digest: &Digest<'_>) -> (Vec<(&'static str, ColumnType)>, Vec<Vec<String>>) {
    let mut tables = digest.counts_by_table();
    tables.retain(|(_, counts)| counts.total() > 0);
    tables.sort_by_key(|(_, counts)| Reverse(counts.total()));
    let columns = if Counts::of(digest.entries()).moved > 0 { 4 } else { 3 };
    let row = |name: String, tables: &[(String, Counts)]| {
        let cells = |counts: &Counts| [counts.added, counts.removed, counts.changed, counts.moved];
        let sum =
            |column: usize| tables.iter().map(|(_, counts)| cells(counts)[column]).sum::<usize>();
        [name].into_iter().chain((0..columns).map(|column| sum(column).to_string())).collect()
    };
    let mut headings = vec![("Table", ColumnType::Words)];
    headings.extend(
        ["Added", "Removed", "Changed", "Moved"][..columns]
            .iter()
            .map(|heading| (*heading, ColumnType::Count)),
    );
    let (named, rest) = tables.split_at(tables.len().min(MOST_ROWS));
    let mut rows: Vec<_> = named.chunks(1).map(|table| row(table[0].0.clone(), table)).collect();
    if !rest.is_empty() {
        rows.push(row(count(rest.len(), "other"), rest));
    }
    (headings, rows)
}

fn name(entry: &RecordChange<'_>) -> String {
    quoted(entry.change.label())
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&shorten(text)))
}

/// `12 weapons`, with the table's name if it has one.
fn subject(table: &TableChanges<'_>, what: String) -> String {
    match &table.name {
        Some(name) => format!("{what} ({name})"),
        None => what,
    }
}

/// One line on `entries`, with its size to rank it by. There is none if they are none.
fn line(
    table: &TableChanges<'_>,
    entries: &[&RecordChange<'_>],
    verb: &str,
    describe: fn(&RecordChange<'_>) -> String,
) -> Option<(usize, Item)> {
    let names: Vec<_> = entries.iter().map(|entry| describe(entry)).collect();
    let subject = subject(table, format!("{}{verb}", count_of(entries)));
    let item = item(subject, first_of(&names, MOST_NAMES));
    (!entries.is_empty()).then_some((entries.len(), item))
}

fn in_use(entry: &RecordChange<'_>) -> Item {
    let change = &entry.change;
    let old_name = change.renamed_from().unwrap_or(change.label());
    let fate = match change.renamed_from() {
        _ if entry.fate() == Fate::Removed => "removed".to_owned(),
        Some(_) => format!("renamed to {}", name(entry)),
        None => breaking_reason(change).unwrap_or_default(),
    };
    let users = entry.users(MOST_DETAILS).unwrap_or_default();
    item(format!("{} {}", printable(&change.kind), quoted(old_name)), format!("{fate}; {users}"))
}

fn other_breaking(table: &TableChanges<'_>) -> Vec<(usize, Item)> {
    let entries = table.entries.iter().filter(|entry| entry.is_breaking() && !entry.is_in_use());
    let (removed, kept): (Vec<_>, Vec<_>) =
        entries.partition(|entry| entry.fate() == Fate::Removed);
    let (renamed, others): (Vec<_>, Vec<_>) =
        kept.into_iter().partition(|entry| entry.change.renamed_from().is_some());
    let rename = |entry: &RecordChange<'_>| {
        format!("{} → {}", quoted(entry.change.renamed_from().unwrap_or_default()), name(entry))
    };
    let mut others_line = line(table, &others, " changed", name);
    // The reasons are long and much alike, so one stands for all.
    if let Some((_, item)) = &mut others_line {
        let reason = breaking_reason(&others[0].change).unwrap_or_default();
        let which = if others.len() > 1 { "for the first, " } else { "" };
        item.line = item.line.clone().then(format!("; {which}{reason}"));
    }
    let lines = [
        line(table, &removed, " removed", name),
        line(table, &renamed, " renamed", rename),
        others_line,
    ];
    lines.into_iter().flatten().collect()
}

fn new_records(table: &TableChanges<'_>) -> Vec<(usize, Item)> {
    let entries = table.with_fate(Fate::Added);
    match &table.name {
        Some(name) if table.op == Op::Added => {
            let detail = format!("a new dataset of {}", table.gist());
            vec![(entries.len(), item(name, detail))]
        }
        _ => line(table, &entries, "", name).into_iter().collect(),
    }
}

fn moved(table: &TableChanges<'_>) -> Vec<(usize, Item)> {
    let whole = table
        .name
        .iter()
        .zip(&table.moved_from)
        .map(|(name, old)| (usize::MAX, item(name, format!("was {old}"))));
    let with_source = |entry: &RecordChange<'_>| {
        format!("{} from {}", name(entry), entry.moved_from.as_deref().unwrap_or_default())
    };
    whole.chain(line(table, &table.with_fate(Fate::Moved), "", with_source)).collect()
}

fn groups(table: &TableChanges<'_>) -> Vec<(usize, Item)> {
    let ranked = |group: &Group<'_>| {
        let detail = match &group.common {
            Common::Edits(fields) => edits::in_words(fields),
            Common::Words(path, old, new) => {
                format!("within {}, {} → {}", field_name(path), quoted(old), quoted(new)).into()
            }
            Common::Typography => TYPOGRAPHY.into(),
        };
        let names: Vec<_> = group.members.iter().map(|member| name(member.entry)).collect();
        let detail = detail.then(", in ").then(first_of(&names, MOST_DETAILS));
        (group.members.len(), item(subject(table, group.size()), detail))
    };
    Grouped::of(table).groups.iter().map(ranked).collect()
}

fn files(digest: &Digest<'_>) -> Vec<Item> {
    let (unreadable, foreign): (Vec<_>, Vec<_>) =
        digest.files.iter().partition(|file| file.problem.is_some());
    let mut items = Vec::new();
    for file in unreadable {
        let detail = published::remark(file, digest.versions);
        items.push(item(printable(&file.name), detail));
    }
    if !foreign.is_empty() {
        let names: Vec<_> = foreign.iter().map(|file| printable(&file.name)).collect();
        let subject = format!("{} other than game data", count(names.len(), "file"));
        items.push(item(subject, first_of(&names, MOST_DETAILS)));
    }
    items
}
