//! Three-way merge of datasets, by record and then by field.
//!
//! A merge always finishes: each conflict is recorded and settled for the preferred side, and the
//! caller decides whether to use the result. Every value in a merge without conflicts was written
//! by one of the sides, for that record and that item.

mod additions;
mod merger;
mod rivals;
mod serials;

use loreport_ir::{Dataset, Record, Schema, Str, wording};

use self::additions::Usage;
use self::merger::Merger;
pub use self::serials::Renumbered;
use self::serials::Serials;
use crate::align::{Pairing, align_records};
use crate::anchors;
use crate::trail::Trail;

/// One of the two edited versions in a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The version whose layout and order are kept.
    Ours,
    /// The other one.
    Theirs,
}

/// A record or field that the two sides changed in different ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The record's kind.
    pub kind: Str,
    /// The record's label.
    pub label: Str,
    /// The name of the record's own field that the conflict is in, if it is in one.
    pub field: Option<Str>,
    /// The field's path for a person. It is empty for the record as a whole.
    pub path: String,
    /// What each side did, ours first, as `changed it to "12"` or `removed it`.
    pub actions: [String; 2],
}

impl Conflict {
    /// One sentence on the conflict, calling the two sides by `names`, ours first.
    pub fn message(&self, names: [&str; 2]) -> String {
        let title = wording::title(&self.kind, &self.label);
        let place = if self.path.is_empty() { title } else { format!("{title}, {}", self.path) };
        format!("{place}: {} {}, and {} {}", names[0], self.actions[0], names[1], self.actions[1])
    }
}

/// The result of [`merge`].
#[derive(Debug)]
pub struct Merged {
    /// The merged data, with each conflict settled for the preferred side.
    pub dataset: Dataset,
    /// The conflicts.
    pub conflicts: Vec<Conflict>,
    /// Whether theirs moved records, where that is presentation and so was not carried over.
    pub ignores_their_order: bool,
    /// The added entries that got another id, so that both sides' could be kept.
    pub renumbered: Vec<Renumbered>,
}

/// Makes in `ours` the changes that lead from `base` to `theirs`.
pub fn merge([base, ours, theirs]: [&Dataset; 3], schema: &dyn Schema, prefer: Side) -> Merged {
    let align = |side: &Dataset| align_records(&base.records, &side.records);
    let mut pairings: [Pairing; 2] = rayon::join(|| align(ours), || align(theirs)).into();
    let mut sides = [base, ours, theirs];
    let rivals = rivals::find(sides, &pairings);
    let conflicts = rivals.iter().map(rivals::conflict).collect();
    let withdrawn;
    if !rivals.is_empty() {
        let loser = usize::from(prefer == Side::Ours);
        withdrawn =
            rivals::withdraw(sides[loser + 1], rivals.iter().map(|pair| pair[loser]), schema);
        (sides[loser + 1], pairings[loser]) = (&withdrawn, align(&withdrawn));
    }
    let keyed = !schema.records_are_ordered();
    let order = |side: usize| shared_order(&pairings, side);
    let ignores_their_order = keyed && !order(1).is_sorted() && !order(0).eq(order(1));
    let nodes = sides
        .map(|side| side.records.iter().map(|record| record.fields.clone()).collect::<Vec<_>>());
    let (serials, usage) = (Serials::new(sides), Usage(base));
    let mut merger =
        Merger { trail: Trail::new(schema), prefer, record: None, conflicts, serials, usage };
    let merged = merger.sequence([&nodes[0], &nodes[1], &nodes[2]], pairings, keyed);
    let records = merged.into_iter().map(|fields| Record::new(fields, schema)).collect();
    let mut dataset = ours.with_records(records);
    anchors::restate(&mut dataset, &[ours, theirs]);
    let (conflicts, renumbered) = (merger.conflicts, merger.serials.renumbered);
    Merged { dataset, conflicts, ignores_their_order, renumbered }
}

/// The base's positions of the items that both sides kept, in the order of one side.
fn shared_order(pairings: &[Pairing; 2], side: usize) -> impl Iterator<Item = &usize> {
    let kept = pairings[side].old_of.iter().flatten();
    kept.filter(move |&&base| pairings[1 - side].new_of[base].is_some())
}
