//! A release as one page that needs nothing else. The template escapes every text given to it.

use std::collections::BTreeMap;

use askama::Template;
use loreport_diff::{Change, Op, Summary};
use loreport_ir::{DOCUMENT, Schema};

use crate::edit::{Edit, MOVED, Piece, breaking_reason, handle};
use crate::records::lines;
use crate::release::{DatasetChange, Release, finding_line};
use crate::visible::printable;

/// With more changes than this, whole added and removed records start folded.
const FEW_CHANGES: usize = 12;

/// The chart's rows. Whatever is smaller shares the last.
const MAX_BARS: usize = 6;

/// A self-contained page with a summary, old and new side by side, search and filters.
pub fn release_html(release: &Release<'_>) -> String {
    let [old, new] = release.versions.map(|version| printable(version).into_owned());
    let is_small = release.changes().count() <= FEW_CHANGES;
    let files =
        release.files.iter().map(|it| (it.op.as_str(), printable(&it.name).into(), it.remark()));
    let page = Page {
        old,
        new,
        verdict: release.verdict().join("; "),
        summary: release.changes().collect(),
        breaking: release.changes().filter(|change| change.breaking.is_some()).count(),
        bars: bars(release),
        sections: release.datasets.iter().map(|dataset| Section::of(dataset, is_small)).collect(),
        files: files.collect(),
        findings: release.findings.iter().map(finding_line).collect(),
    };
    page.to_string()
}

#[derive(Template)]
#[template(path = "diff.html")]
struct Page {
    old: String,
    new: String,
    verdict: String,
    summary: Summary,
    breaking: usize,
    bars: Vec<Bar>,
    sections: Vec<Section>,
    /// What happened, to which file, and why no more is said.
    files: Vec<(&'static str, String, String)>,
    findings: Vec<String>,
}

struct Bar {
    label: String,
    summary: Summary,
    /// As a percentage of the longest.
    length: usize,
}

impl Bar {
    fn parts(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let Summary { added, removed, changed, .. } = self.summary;
        [("added", added), ("changed", changed), ("removed", removed)]
            .into_iter()
            .filter(|it| it.1 > 0)
    }
}

/// A bar for each dataset, or for each kind of record if there is only one dataset.
fn bars(release: &Release<'_>) -> Vec<Bar> {
    let mut groups: BTreeMap<String, Vec<&Change>> = BTreeMap::new();
    for dataset in &release.datasets {
        let name = dataset.heading().filter(|_| release.datasets.len() > 1);
        for change in dataset.changes() {
            let label = name.clone().unwrap_or_else(|| printable(&change.kind).into_owned());
            groups.entry(label).or_default().push(change);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, changes)| std::cmp::Reverse(changes.len()));
    if groups.len() > MAX_BARS {
        let rest = groups.split_off(MAX_BARS - 1);
        groups.push((
            format!("{} others", rest.len()),
            rest.into_iter().flat_map(|it| it.1).collect(),
        ));
    }
    let longest = groups.iter().map(|(_, changes)| changes.len()).max().unwrap_or(1);
    let bar = |(label, changes): (String, Vec<&Change>)| Bar {
        label,
        length: (100 * changes.len()).div_ceil(longest),
        summary: changes.into_iter().collect(),
    };
    groups.into_iter().map(bar).collect()
}

struct Section {
    name: Option<String>,
    op: &'static str,
    gist: String,
    cards: Vec<Card>,
    comments: Vec<Row>,
    habits: Vec<String>,
}

impl Section {
    fn of(dataset: &DatasetChange<'_>, is_small: bool) -> Self {
        let (presentation, schema) = (&dataset.comparison.presentation, &dataset.comparison.schema);
        let changes = dataset.changes();
        let comments =
            presentation.comments.iter().map(|it| Row::of(&it.place, Edit::of_comment(it)));
        Self {
            name: dataset.heading(),
            op: dataset.op.as_str(),
            gist: dataset.gist(),
            cards: changes.map(|change| Card::of(change, schema.as_ref(), is_small)).collect(),
            comments: comments.collect(),
            habits: presentation.summary.iter().map(|it| printable(it).into_owned()).collect(),
        }
    }
}

/// One record's change.
struct Card {
    op: &'static str,
    label: String,
    /// Its kind, id and former name.
    facts: String,
    is_breaking: bool,
    is_open: bool,
    remarks: Vec<String>,
    rows: Vec<Row>,
}

impl Card {
    fn of(change: &Change, schema: &dyn Schema, is_small: bool) -> Self {
        let former = change.renamed_from().map(|old| format!("was “{}”", printable(old)));
        let facts = [Some(printable(&change.kind).into_owned()), handle(change), former];
        let is_frame = change.kind == DOCUMENT && change.label() == DOCUMENT;
        let fields = change.fields.iter().map(|field| Row::of(&field.path, Edit::of_field(field)));
        let whole = change.record.iter().flat_map(|record| lines(record, schema)).map(|line| Row {
            new: vec![Piece { text: line.value(), is_changed: false }],
            depth: line.depth,
            path: if line.name.is_empty() { "–".to_owned() } else { line.name },
            old: Vec::new(),
        });
        let remarks = [breaking_reason(change), change.moved.then(|| MOVED.to_owned())];
        Self {
            op: change.op().as_str(),
            label: if is_frame { change.title() } else { printable(change.label()).into() },
            facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            is_breaking: change.breaking.is_some(),
            is_open: change.op() == Op::Changed || (is_small && change.op() == Op::Added),
            remarks: remarks.into_iter().flatten().collect(),
            rows: fields.chain(whole).collect(),
        }
    }
}

/// One field or comment, as it was and as it is.
struct Row {
    path: String,
    depth: usize,
    old: Vec<Piece>,
    new: Vec<Piece>,
}

impl Row {
    fn of(path: &str, edit: Edit<'_>) -> Self {
        let marked = |text| vec![Piece { text, is_changed: true }];
        let [old, new] = match edit {
            Edit::Added(text) => [Vec::new(), marked(text)],
            Edit::Removed(text) => [marked(text), Vec::new()],
            Edit::Moved(text) => {
                [Vec::new(), vec![Piece { text: format!("moved: {text}"), is_changed: false }]]
            }
            Edit::Replaced(old, new) => [marked(old), marked(new)],
            Edit::Reworded(text) => text.sides(),
        };
        Self { path: printable(path).replace(" > ", " › "), depth: 0, old, new }
    }
}
