//! A release on one page: counts by table, what breaks, what is new, and the changes themselves.
//!
//! Every list has a limit, and together they keep the page under 200 lines for any release. The
//! changes to single records get the lines that the other lists leave.

use std::cmp::Reverse;

use askama::Template;
use loreport_diff::Op;
use loreport_ir::wording::{count, shorten};

use crate::digest::groups::{Common, Group, Grouped};
use crate::digest::{Counts, Digest, Entry, Fate, Table, count_of, first_of};
use crate::edit::{TYPOGRAPHY, breaking_reason, field_name};
use crate::markdown::{capitalised, escape, strong};
use crate::paint::{Paint, STRONG};
use crate::published;
use crate::visible::printable;

use crate::summary_edits;

const MOST_ROWS: usize = 30;
const MOST_ITEMS: usize = 19;

/// The lines for tables and lists. The rest of the 200 are for the title and the counts.
const ROOM: usize = 190;

/// What a list's heading takes in Markdown, with the blank lines around it.
const HEADING_LINES: usize = 3;
/// How many records, and how many edits or referrers, one line names.
const MOST_NAMES: usize = 6;
const MOST_DETAILS: usize = 3;

/// The summary, ready to be written in any format.
#[derive(Template)]
#[template(path = "summary.html")]
pub struct Summary {
    title: String,
    verdict: Vec<String>,
    /// The heading first.
    rows: Vec<Vec<String>>,
    sections: Vec<(&'static str, Vec<Item>)>,
}

/// One line of a list. Both texts are printable.
pub(crate) struct Item {
    pub(crate) subject: String,
    pub(crate) detail: String,
}

impl Summary {
    /// Summarises `digest`.
    pub fn of(digest: &Digest<'_>) -> Self {
        let [old, new] = published::versions(digest.versions);
        let each = |items: fn(&Table<'_>) -> Vec<(usize, Item)>| {
            let mut items: Vec<_> = digest.tables.iter().flat_map(items).collect();
            items.sort_by_key(|(size, _)| Reverse(*size));
            items.into_iter().map(|(_, item)| item).collect::<Vec<_>>()
        };
        let in_use = digest.still_in_use().into_iter().map(in_use).collect::<Vec<_>>();
        let breaking =
            if in_use.is_empty() { "Breaking changes" } else { "Other breaking changes" };
        let findings = digest.findings.iter().map(|finding| Item {
            subject: finding.code.to_owned(),
            detail: published::finding(finding, digest.versions),
        });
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
        let rows = rows(digest);
        let used: usize = sections.iter().map(|(_, items)| HEADING_LINES + items.len()).sum();
        let room = ROOM.saturating_sub(rows.len() + used + HEADING_LINES);
        let edits = summary_edits::of_records(digest, room);
        if !edits.is_empty() && room > 1 {
            let before_files = sections.len() - usize::from(!digest.files.is_empty());
            sections.insert(before_files, ("Changed", limited(edits, room)));
        }
        Self {
            title: format!("Changes from {old} to {new}"),
            verdict: digest.verdict().iter().map(|line| capitalised(line) + ".").collect(),
            rows,
            sections,
        }
    }

    /// For a terminal.
    pub fn text(&self, paint: Paint) -> String {
        let mut lines = vec![paint.on(STRONG, &self.title)];
        lines.extend(self.verdict.iter().cloned());
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..self.rows.first().map_or(0, Vec::len)).filter_map(width).collect();
        for (index, row) in self.rows.iter().enumerate() {
            let numbers = row.iter().zip(&widths).skip(1);
            let numbers: String =
                numbers.map(|(cell, width)| format!("  {cell:>width$}")).collect();
            let line = format!("{:<width$}{numbers}", row[0], width = widths[0]);
            lines.push(if index == 0 { format!("\n{}", paint.on(STRONG, &line)) } else { line });
        }
        for (title, items) in &self.sections {
            lines.push(format!("\n{}", paint.on(STRONG, title)));
            lines.extend(items.iter().map(|item| format!("  {}: {}", item.subject, item.detail)));
        }
        lines.join("\n") + "\n"
    }

    /// For a release page or a pull request.
    pub fn markdown(&self) -> String {
        let mut lines = vec![format!("# {}\n", escape(&self.title))];
        lines.push(format!("**{}**", self.verdict.join(" ")));
        for (index, row) in self.rows.iter().enumerate() {
            let cells: Vec<_> = row.iter().map(|cell| escape(cell)).collect();
            let line = format!("| {} |", cells.join(" | "));
            let rule = "--:|".repeat(row.len() - 1);
            lines.push(if index == 0 { format!("\n{line}\n|---|{rule}") } else { line });
        }
        for (title, items) in &self.sections {
            lines.push(format!("\n## {title}\n"));
            let line =
                |item: &Item| format!("- {}: {}", strong(&item.subject), escape(&item.detail));
            lines.extend(items.iter().map(line));
        }
        lines.join("\n") + "\n"
    }

    /// A page that needs no other file.
    pub fn html(&self) -> String {
        self.to_string()
    }
}

fn limited(mut items: Vec<Item>, most: usize) -> Vec<Item> {
    if items.len() > most {
        let rest = items.split_off(most - 1);
        let detail = "see the full report".to_owned();
        items.push(Item { subject: format!("{} more", rest.len()), detail });
    }
    items
}

/// The counts by table, the largest first. The smallest share the last row if there are too many.
fn rows(digest: &Digest<'_>) -> Vec<Vec<String>> {
    let mut tables = digest.counts_by_table();
    tables.retain(|(_, counts)| counts.total() > 0);
    tables.sort_by_key(|(_, counts)| Reverse(counts.total()));
    if tables.is_empty() {
        return Vec::new();
    }
    let columns = if Counts::of(digest.entries()).moved > 0 { 4 } else { 3 };
    let row = |name: String, tables: &[(String, Counts)]| {
        let cells = |counts: &Counts| [counts.added, counts.removed, counts.changed, counts.moved];
        let sum =
            |column: usize| tables.iter().map(|(_, counts)| cells(counts)[column]).sum::<usize>();
        [name].into_iter().chain((0..columns).map(|column| sum(column).to_string())).collect()
    };
    let heading = ["Table", "Added", "Removed", "Changed", "Moved"].map(str::to_owned);
    let (named, rest) = tables.split_at(tables.len().min(MOST_ROWS));
    let mut rows = vec![heading[..=columns].to_vec()];
    rows.extend(named.chunks(1).map(|table| row(table[0].0.clone(), table)));
    if !rest.is_empty() {
        rows.push(row(count(rest.len(), "other"), rest));
    }
    rows
}

pub(crate) fn name(entry: &Entry<'_>) -> String {
    quoted(entry.change.label())
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&shorten(text)))
}

/// `12 weapons`, with the table's name if it has one.
pub(crate) fn subject(table: &Table<'_>, what: String) -> String {
    match &table.name {
        Some(name) => format!("{what} ({name})"),
        None => what,
    }
}

/// One line on `entries`, with its size to rank it by. There is none if they are none.
fn line(
    table: &Table<'_>,
    entries: &[&Entry<'_>],
    verb: &str,
    describe: fn(&Entry<'_>) -> String,
) -> Option<(usize, Item)> {
    let names: Vec<_> = entries.iter().map(|entry| describe(entry)).collect();
    let subject = subject(table, format!("{}{verb}", count_of(entries)));
    let item = Item { subject, detail: first_of(&names, MOST_NAMES) };
    (!entries.is_empty()).then_some((entries.len(), item))
}

fn in_use(entry: &Entry<'_>) -> Item {
    let change = &entry.change;
    let old_name = change.renamed_from().unwrap_or(change.label());
    let fate = match change.renamed_from() {
        _ if entry.fate() == Fate::Removed => "removed".to_owned(),
        Some(_) => format!("renamed to {}", name(entry)),
        None => breaking_reason(change).unwrap_or_default(),
    };
    Item {
        subject: format!("{} {}", printable(&change.kind), quoted(old_name)),
        detail: format!("{fate}; {}", entry.users(MOST_DETAILS).unwrap_or_default()),
    }
}

fn other_breaking(table: &Table<'_>) -> Vec<(usize, Item)> {
    let entries = table.entries.iter().filter(|entry| entry.is_breaking() && !entry.is_in_use());
    let (removed, kept): (Vec<_>, Vec<_>) =
        entries.partition(|entry| entry.fate() == Fate::Removed);
    let (renamed, others): (Vec<_>, Vec<_>) =
        kept.into_iter().partition(|entry| entry.change.renamed_from().is_some());
    let rename = |entry: &Entry<'_>| {
        format!("{} → {}", quoted(entry.change.renamed_from().unwrap_or_default()), name(entry))
    };
    let mut others_line = line(table, &others, " changed", name);
    // The reasons are long and much alike, so one stands for all.
    if let Some((_, item)) = &mut others_line {
        let reason = breaking_reason(&others[0].change).unwrap_or_default();
        item.detail +=
            &format!("; {}{reason}", if others.len() > 1 { "for the first, " } else { "" });
    }
    let lines = [
        line(table, &removed, " removed", name),
        line(table, &renamed, " renamed", rename),
        others_line,
    ];
    lines.into_iter().flatten().collect()
}

fn new_records(table: &Table<'_>) -> Vec<(usize, Item)> {
    let entries = table.with_fate(Fate::Added);
    match &table.name {
        Some(name) if table.op == Op::Added => {
            let detail = format!("a new dataset of {}", table.gist());
            vec![(entries.len(), Item { subject: name.clone(), detail })]
        }
        _ => line(table, &entries, "", name).into_iter().collect(),
    }
}

fn moved(table: &Table<'_>) -> Vec<(usize, Item)> {
    let whole = table.name.iter().zip(&table.moved_from).map(|(name, old)| {
        (usize::MAX, Item { subject: name.clone(), detail: format!("was {old}") })
    });
    let with_source = |entry: &Entry<'_>| {
        format!("{} from {}", name(entry), entry.moved_from.as_deref().unwrap_or_default())
    };
    whole.chain(line(table, &table.with_fate(Fate::Moved), "", with_source)).collect()
}

fn groups(table: &Table<'_>) -> Vec<(usize, Item)> {
    let item = |group: &Group<'_>| {
        let detail = match &group.common {
            Common::Edits(fields) => summary_edits::in_words(fields),
            Common::Words(path, old, new) => {
                format!("within {}, {} → {}", field_name(path), quoted(old), quoted(new))
            }
            Common::Typography => TYPOGRAPHY.to_owned(),
        };
        let names: Vec<_> = group.members.iter().map(|member| name(member.entry)).collect();
        let detail = format!("{detail}, in {}", first_of(&names, MOST_DETAILS));
        (group.members.len(), Item { subject: subject(table, group.size()), detail })
    };
    Grouped::of(table).groups.iter().map(item).collect()
}

fn files(digest: &Digest<'_>) -> Vec<Item> {
    let (unreadable, foreign): (Vec<_>, Vec<_>) =
        digest.files.iter().partition(|file| file.problem.is_some());
    let mut items = Vec::new();
    for file in unreadable {
        let detail = published::remark(file, digest.versions);
        items.push(Item { subject: printable(&file.name).into_owned(), detail });
    }
    if !foreign.is_empty() {
        let names: Vec<_> = foreign.iter().map(|file| printable(&file.name)).collect();
        let subject = format!("{} other than game data", count(names.len(), "file"));
        items.push(Item { subject, detail: first_of(&names, MOST_DETAILS) });
    }
    items
}
