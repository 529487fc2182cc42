//! What a conversion approximated, dropped and filled: a short summary, and the full report.

use std::collections::{BTreeMap, BTreeSet};

use loreport_ir::entry::Ledger;
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::wording::{series, shorten};
use serde::Serialize;

pub use crate::arrivals::Arrivals;
use crate::blocks::{Block, ColumnType, Page};
use crate::printable;

/// A file of unknown fields must not scroll the summary's totals away.
const MOST_GROUPS: usize = 24;

/// What became of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It is not in the output.
    Dropped,
    /// It is in the output, but does not mean quite the same.
    Approximated,
    /// The target requires it and the source lacks it.
    Filled,
    /// The base's records all have it, and the output's record does not.
    Missing,
    /// It is in the output, and the base has nothing like it.
    Unknown,
    /// It is in the output, and names something that the base lacks.
    Dangling,
}

impl Outcome {
    const ALL: [Self; 6] = [
        Self::Dropped,
        Self::Approximated,
        Self::Filled,
        Self::Missing,
        Self::Unknown,
        Self::Dangling,
    ];

    /// As the reports say it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Dropped => "dropped",
            Self::Approximated => "approximated",
            Self::Filled => "filled",
            Self::Missing => "missing",
            Self::Unknown => "unknown",
            Self::Dangling => "dangling",
        }
    }
}

/// One item of the report.
#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    /// The record's label.
    pub record: String,
    /// The field: the source's, or the target's if it was filled. Empty for a whole record.
    pub path: String,
    /// What became of it.
    pub outcome: Outcome,
    /// Why.
    pub reason: String,
    /// The value, in words.
    pub value: String,
    /// The heading that the summary counts it under.
    #[serde(skip)]
    pub field: String,
}

impl Loss {
    /// Takes what was filled in out of `ledger`.
    pub fn fills(ledger: &mut Ledger<'_>) -> impl Iterator<Item = Self> + use<> {
        std::mem::take(&mut ledger.fills).into_iter().map(|fill| Self {
            field: fill.path.clone(),
            record: fill.record,
            path: fill.path,
            outcome: Outcome::Filled,
            reason: fill.reason,
            value: fill.value,
        })
    }
}

/// How to write the full report.
#[derive(Clone, Copy, Debug)]
pub enum ReportFormat {
    /// The stored form.
    Json,
    /// Two tables.
    Markdown,
    /// A page that needs no other file.
    Html,
}

/// Everything that one conversion lost.
#[derive(Clone, Debug, Default)]
pub struct Losses {
    /// The source's format and dialect.
    pub from: String,
    /// The target's format and dialect.
    pub to: String,
    /// The items.
    pub items: Vec<Loss>,
    /// What did arrive, if the data went to another game or dialect.
    pub arrivals: Option<Arrivals>,
}

/// The items that share an outcome and a field.
struct FieldLosses<'a> {
    outcome: Outcome,
    field: &'a str,
    count: usize,
    /// The commonest reason, and whether there are others.
    reason: String,
}

impl Losses {
    /// `3 dropped and 1 filled`.
    pub fn totals(&self) -> String {
        let counts = Outcome::ALL.into_iter().filter_map(|outcome| {
            let count = self.items.iter().filter(|loss| loss.outcome == outcome).count();
            (count > 0).then(|| format!("{count} {}", outcome.word()))
        });
        Some(series(counts, "and")).filter(|text| !text.is_empty()).unwrap_or("nothing lost".into())
    }

    /// The fields that the summary names, each once.
    pub fn fields(&self) -> BTreeSet<&str> {
        self.groups().into_iter().take(MOST_GROUPS).map(|group| group.field).collect()
    }

    /// What arrived, the totals of what did not, and then a line for each field.
    pub fn summary(&self) -> Vec<String> {
        let groups = self.groups();
        let shown = &groups[..groups.len().min(MOST_GROUPS)];
        let field = |group: &FieldLosses<'_>| printable(&shorten(group.field)).into_owned();
        let width = shown.iter().map(|group| field(group).chars().count()).max().unwrap_or(0);
        let digits = shown.iter().map(|group| group.count.to_string().len()).max().unwrap_or(0);
        let mut lines = self.arrivals.as_ref().map(Arrivals::lines).unwrap_or_default();
        lines.push(if self.from == self.to {
            format!("into {}: {}", self.to, self.totals())
        } else {
            format!("{} to {}: {}", self.from, self.to, self.totals())
        });
        lines.extend(shown.iter().map(|group| {
            let (count, outcome, reason) =
                (group.count, group.outcome.word(), printable(&group.reason));
            format!("  {count:>digits$} {outcome:<12}  {:<width$}  {reason}", field(group))
        }));
        if groups.len() > shown.len() {
            lines.push(format!("  and {} more", groups.len() - shown.len()));
        }
        lines
    }

    /// Whether the summary leaves fields out.
    pub(crate) fn is_abridged(&self) -> bool {
        self.groups().len() > MOST_GROUPS
    }

    /// The full report.
    pub fn report(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Json => self.json(),
            ReportFormat::Markdown => self.page().markdown(),
            ReportFormat::Html => self.page().html(),
        }
    }

    fn groups(&self) -> Vec<FieldLosses<'_>> {
        let mut reasons: BTreeMap<_, BTreeMap<&str, usize>> = BTreeMap::new();
        for item in &self.items {
            let group = reasons.entry((item.outcome, item.field.as_str())).or_default();
            // An item's first reason is its main one.
            *group.entry(item.reason.split("; ").next().unwrap_or_default()).or_default() += 1;
        }
        let groups = reasons.into_iter().map(|((outcome, field), reasons)| {
            let commonest = reasons.iter().rev().max_by_key(|(_, count)| **count);
            let others = if reasons.len() > 1 { ", and other reasons" } else { "" };
            let reason = format!("{}{others}", commonest.map_or("", |(reason, _)| reason));
            FieldLosses { outcome, field, count: reasons.values().sum(), reason }
        });
        groups.collect()
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Stored<'a> {
            loreport: u64,
            from: &'a str,
            to: &'a str,
            items: &'a [Loss],
        }
        let Self { from, to, items, .. } = self;
        let stored = Stored { loreport: STORED_VERSION, from, to, items };
        serde_json::to_string_pretty(&stored).expect("a report always serialises") + "\n"
    }

    fn page(&self) -> Page {
        use ColumnType::{Count, Outcome, Words};
        let row = |cells: &[&str]| cells.iter().map(|cell| printable(cell).into_owned()).collect();
        let by_field = |FieldLosses { outcome, field, count, reason }: &FieldLosses<'_>| {
            row(&[&count.to_string(), outcome.word(), field, reason])
        };
        let by_item = |Loss { record, path, outcome, reason, value, .. }: &Loss| {
            row(&[record, path, outcome.word(), value, reason])
        };
        let mut blocks = vec![Block::Lead(vec![self.totals() + "."])];
        if !self.items.is_empty() {
            let columns =
                vec![("Count", Count), ("Outcome", Outcome), ("Field", Words), ("Reason", Words)];
            blocks
                .push(Block::Table { columns, rows: self.groups().iter().map(by_field).collect() });
            blocks.push(Block::Heading("Every item".to_owned()));
            let columns = vec![
                ("Record", Words),
                ("Field", Words),
                ("Outcome", Outcome),
                ("Value", Words),
                ("Reason", Words),
            ];
            blocks.push(Block::Table { columns, rows: self.items.iter().map(by_item).collect() });
        }
        Page { title: format!("{} to {}", self.from, self.to), blocks }
    }
}
