//! `--only` and `--skip`: the kinds and fields that a reader asks for.

use std::borrow::Cow;
use std::cell::Cell;

use loreport_diff::FieldChange;
use loreport_ir::wording::plural;

use super::{Digest, RecordChange};

/// Which changes to report. Each word is a kind (`weapon`), a field at any depth (`cost`,
/// `bonus.armor`), a field of one kind (`weapon.cost`), or `added`, `removed`, `changed` or `moved`.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Unless this is empty, a change must match one of these words.
    pub only: Vec<String>,
    /// A change must match none of these.
    pub skip: Vec<String>,
}

impl Selection {
    /// Whether everything is chosen.
    pub fn is_empty(&self) -> bool {
        self.only.is_empty() && self.skip.is_empty()
    }

    pub(super) fn apply(&self, digest: &mut Digest<'_>) {
        if self.is_empty() {
            return;
        }
        let [only, skip] = [&self.only, &self.skip].map(|words| {
            words.iter().map(|word| SelectionWord::parse(word, digest)).collect::<Vec<_>>()
        });
        for table in &mut digest.tables {
            table.entries.retain_mut(|entry| {
                let fields = entry.change.fields.len();
                let stays = select(entry, &only, &skip);
                digest.left_out += usize::from(!stays || entry.change.fields.len() < fields);
                stays
            });
            if !only.is_empty() {
                table.presentation = Cow::Owned(Default::default());
            }
        }
        digest.tables.retain(|table| {
            let has_moved = table.moved_from.is_some() && only.is_empty();
            !table.entries.is_empty() || !table.presentation.is_empty() || has_moved
        });
        if !only.is_empty() {
            digest.files = &[];
        }
        let unused = only.iter().chain(&skip).filter(|selector| !selector.has_matched.get());
        digest.unmatched = unused.map(|selector| selector.word.to_owned()).collect();
    }
}

/// Drops the field changes that are not chosen, and returns whether anything of `entry` is left.
fn select(
    entry: &mut RecordChange<'_>,
    only: &[SelectionWord<'_>],
    skip: &[SelectionWord<'_>],
) -> bool {
    // Every selector is asked, so that each learns whether it matches anything.
    let any = |selectors: &[SelectionWord<'_>], field: Option<&FieldChange>| {
        selectors.iter().filter(|selector| selector.matches(entry, field)).count() > 0
    };
    let is_chosen = |field| {
        let (is_wanted, is_skipped) = (any(only, field), any(skip, field));
        (only.is_empty() || is_wanted) && !is_skipped
    };
    let change = &entry.change;
    let chosen: Vec<_> = change.fields.iter().filter(|field| is_chosen(Some(field))).collect();
    let is_news_alone = change.fields.is_empty() || change.moved || entry.moved_from.is_some();
    let stays = !chosen.is_empty() || (is_chosen(None) && is_news_alone);
    if chosen.len() < change.fields.len() {
        let chosen = chosen.into_iter().cloned().collect();
        entry.change.to_mut().fields = chosen;
    }
    stays
}

struct SelectionWord<'a> {
    word: &'a str,
    /// The kind or the fate that a record must have.
    records: Option<&'a str>,
    /// The names that must follow one another in a field's path. None stands for the whole record.
    path: Vec<&'a str>,
    has_matched: Cell<bool>,
}

impl<'a> SelectionWord<'a> {
    /// A name that is both a kind and a field, as `quality` is, means the kind.
    fn parse(word: &'a str, digest: &Digest<'_>) -> Self {
        let mut path: Vec<_> = word.split(['.', '/', '>']).map(str::trim).collect();
        let names_records = digest.entries().any(|entry| is_called(entry, path[0]));
        let records = names_records.then(|| path.remove(0));
        Self { word, records, path, has_matched: Cell::new(false) }
    }

    /// Whether this takes in `field` of `entry`, or without one the record as a whole.
    fn matches(&self, entry: &RecordChange<'_>, field: Option<&FieldChange>) -> bool {
        let is_match = self.records.is_none_or(|word| is_called(entry, word))
            && (self.path.is_empty() || field.is_some_and(|field| self.leads_to(field)));
        self.has_matched.set(self.has_matched.get() || is_match);
        is_match
    }

    fn leads_to(&self, field: &FieldChange) -> bool {
        let steps = if field.new.is_some() { &field.to } else { &field.from };
        let names = steps.iter().map(|step| step.name.as_str()).filter(|name| !name.is_empty());
        let is_same = |(name, word): (&&str, &&str)| {
            name.trim_start_matches('@').eq_ignore_ascii_case(word.trim_start_matches('@'))
        };
        let names: Vec<_> = names.collect();
        names.windows(self.path.len()).any(|run| run.iter().zip(&self.path).all(is_same))
    }
}

fn is_called(entry: &RecordChange<'_>, word: &str) -> bool {
    let kind = entry.change.kind.as_str();
    [kind, &plural(kind), &loreport_ir::wording::several(kind), entry.fate().as_str()]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(word))
}
