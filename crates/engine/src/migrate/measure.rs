//! Lists what a conversion lost, by comparing each record with what it came back as.
//!
//! A mapping's marks only reword or soften what the comparison finds, so a field that a mapping
//! has never heard of is still reported.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_diff::FieldChange;
use loreport_ir::entry::{Ledger, MappedRecord, Place, Verdict};
use loreport_ir::wording::shorten;
use loreport_ir::{DOCUMENT, Dataset, Identity, Node, Record, Schema, TEXT};
use loreport_report::losses::{Arrivals, Loss, Outcome};

/// Lists the losses and the arrivals of `source`. `returned` and `documents` are its records after
/// converting there and back.
pub(super) fn losses(
    source: &Dataset,
    returned: Vec<MappedRecord>,
    documents: Vec<Record>,
    schema: &dyn Schema,
    ledger: &Ledger<'_>,
    target: &str,
) -> (Vec<Loss>, Arrivals) {
    let mut counterparts = vec![None; source.records.len()];
    for MappedRecord { from, fields, .. } in returned {
        if let Some(from) = from {
            counterparts[from].get_or_insert(fields);
        }
    }
    let mut documents: HashMap<_, _> =
        documents.into_iter().map(|document| (document.identity, document.fields)).collect();
    let no_place = format!("{target} has no place for it");
    let mut items = Vec::new();
    let mut arrivals = Arrivals { sent: source.items().count(), ..Arrivals::default() };
    for (record, counterpart) in source.records.iter().zip(counterparts) {
        let counterpart = counterpart.or_else(|| {
            record
                .is_document()
                .then(|| documents.remove(&record.identity).unwrap_or_else(|| Node::map("", [])))
        });
        let fates = match counterpart {
            Some(fields) => compare(source, record, &fields, schema),
            None => HashMap::from_iter([(Place::from(&record.fields), Failure::Gone)]),
        };
        let mut walk = Walk {
            record,
            schema,
            ledger,
            fates,
            no_place: &no_place,
            names: Vec::new(),
            steps: Vec::new(),
            items,
            arrivals: &mut arrivals,
        };
        let has_arrived = walk.visit(&record.fields, Inherited::default());
        items = walk.items;
        arrivals.records += usize::from(has_arrived && !record.is_document());
    }
    (items, arrivals)
}

/// How a field failed to come back.
#[derive(Clone, Copy, PartialEq)]
enum Failure {
    Gone,
    Altered,
    Moved,
}

fn compare(
    like: &Dataset,
    record: &Record,
    back: &Node,
    schema: &dyn Schema,
) -> HashMap<Place, Failure> {
    // Under one identity the two are paired, however little they have in common.
    let alone = |fields: Node| like.with_records(vec![Record { fields, ..record.clone() }]);
    let (old, new) = (record.fields.clone(), record.fields.with_value(back.value.clone()));
    let diff = loreport_diff::diff(&alone(old), &alone(new), schema);
    let fate = |change: &FieldChange| {
        let mut nodes = change.from.iter().scan(&record.fields, |node, step| {
            *node = node.children().get(step.index)?;
            Some(*node)
        });
        let node = nodes.by_ref().last().unwrap_or(&record.fields);
        let fate = match (change.old.as_ref()?, &change.new) {
            _ if change.is_move() => Failure::Moved,
            // A document comes back as that of a fresh file, so a changed value is a lost one.
            _ if record.is_document() => Failure::Gone,
            (_, Some(new)) if !new.text().is_empty() || !new.children().is_empty() => {
                Failure::Altered
            }
            _ => Failure::Gone,
        };
        Some((Place::from(node), fate))
    };
    diff.changes.iter().flat_map(|change| &change.fields).filter_map(fate).collect()
}

/// Visits the fields of one record, and adds an item to the report for each loss.
struct Walk<'a> {
    record: &'a Record,
    schema: &'a dyn Schema,
    ledger: &'a Ledger<'a>,
    fates: HashMap<Place, Failure>,
    no_place: &'a str,
    /// The names down to the current field, and what a person calls each step below the record.
    names: Vec<&'a str>,
    steps: Vec<String>,
    items: Vec<Loss>,
    arrivals: &'a mut Arrivals,
}

/// What a field has from the fields around it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    is_gone: bool,
    /// See [`Verdict::Kept`].
    is_kept: bool,
}

impl<'a> Walk<'a> {
    /// Reports what was lost of `node`, and says whether any of it arrived.
    fn visit(&mut self, node: &'a Node, around: Inherited) -> bool {
        self.names.push(&node.name);
        let fate =
            self.fates.get(&node.into()).copied().or(around.is_gone.then_some(Failure::Gone));
        let is_lost = matches!(fate, Some(Failure::Gone | Failure::Altered));
        let is_kept = self.reasons(node, Verdict::Kept).is_some()
            || self.is_bookkeeping(node)
            || (around.is_kept && self.schema.describe(&self.names, node).is_none());
        let has_arrived = if let Some(reason) = self.reasons(node, Verdict::Approximated) {
            self.report(node, Outcome::Approximated, reason);
            true
        } else if is_lost
            && !is_kept
            && !self.has_approximation(node)
            && !self.is_itemised(node, fate)
        {
            self.report_loss(node, fate)
        } else {
            let caveat =
                if is_lost && !is_kept { None } else { self.reasons(node, Verdict::Caveat) };
            let moved =
                (fate == Some(Failure::Moved)).then(|| "its position is not kept".to_owned());
            if let Some(reason) = caveat.or(moved) {
                self.report(node, Outcome::Approximated, reason);
            }
            let has_any_child = self.visit_children(node, Inherited { is_gone: is_lost, is_kept });
            has_any_child || is_kept || (!is_lost && node.children().is_empty())
        };
        self.names.pop();
        has_arrived
    }

    /// Reports a field that came back altered or not at all, and says whether it came back.
    fn report_loss(&mut self, node: &Node, fate: Option<Failure>) -> bool {
        let (outcome, usual_reason) = match fate {
            Some(Failure::Altered) => (Outcome::Approximated, "it does not convert back the same"),
            _ => (Outcome::Dropped, self.no_place),
        };
        self.report(node, outcome, self.excuse(node).unwrap_or_else(|| usual_reason.to_owned()));
        outcome == Outcome::Approximated
    }

    /// Whether `node` is one of the `#` fields in which a document says how its file is laid out.
    fn is_bookkeeping(&self, node: &Node) -> bool {
        matches!(self.names[..], [DOCUMENT, _]) && node.name.starts_with('#') && node.name != TEXT
    }

    /// Visits each child, and says whether any arrived.
    fn visit_children(&mut self, node: &'a Node, around: Inherited) -> bool {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        node.children().iter().for_each(|child| *counts.entry(&child.name).or_default() += 1);
        let mut arrived = BTreeMap::new();
        for child in node.children() {
            self.names.push(&child.name);
            let step = self.step(child, counts[child.name.as_str()] > 1);
            self.names.pop();
            self.steps.push(step);
            *arrived.entry(child.name.as_str()).or_default() |= self.visit(child, around);
            self.steps.pop();
        }
        if self.names.len() == 1 && !self.record.is_document() {
            self.count_arrivals(&arrived);
        }
        arrived.into_values().any(|has_arrived| has_arrived)
    }

    /// Counts the record's fields, given whether each name has `arrived`. Its name and id are not
    /// counted, since every conversion keeps the one and none between games keeps the other.
    fn count_arrivals(&mut self, arrived: &BTreeMap<&str, bool>) {
        let Identity { id, name } = &self.record.identity;
        let mut seen = HashSet::default();
        for field in self.record.fields.elements().filter(|field| seen.insert(&field.name)) {
            let (mut has_value, mut is_identity) = (false, field.name == "id" && !id.is_empty());
            field.walk(&mut |node| {
                has_value |= !node.text().is_empty();
                is_identity |= !name.is_empty() && node.text() == name;
            });
            if has_value && !is_identity {
                if arrived[field.name.as_str()] {
                    self.arrivals.add(&field.name);
                } else {
                    self.arrivals.lost_fields += 1;
                }
            }
        }
    }

    /// What a person calls `node`, the current field. It is empty for one that needs no mention.
    fn step(&self, node: &Node, has_namesakes: bool) -> String {
        self.schema.caption(&self.names, node).unwrap_or_else(|| {
            match self.schema.identify_item(&self.names, node) {
                identity if identity.is_empty() || !has_namesakes => node.name.to_string(),
                identity => {
                    format!("{} \"{}\"", node.name, shorten(identity.label())).trim().into()
                }
            }
        })
    }

    /// Whether `node` is a list of things that each deserve an item of their own.
    fn is_itemised(&self, node: &Node, fate: Option<Failure>) -> bool {
        let is_item =
            |child: &Node| self.schema.traits(&[&self.names[..], &[&*child.name]].concat()).repeats;
        fate == Some(Failure::Gone)
            && self.names.len() > 1
            && self.schema.describe(&self.names, node).is_none()
            && node.children().first().is_some_and(is_item)
    }

    fn has_approximation(&self, node: &Node) -> bool {
        node.children().iter().any(|child| {
            self.reasons(child, Verdict::Approximated).is_some() || self.has_approximation(child)
        })
    }

    /// The first excuse for `node` or for anything in it.
    fn excuse(&self, node: &Node) -> Option<String> {
        self.reasons(node, Verdict::Excuse)
            .or_else(|| node.children().iter().find_map(|child| self.excuse(child)))
    }

    fn reasons(&self, node: &Node, verdict: Verdict) -> Option<String> {
        let marks = self.ledger.marks.get(&node.into())?.iter();
        let reasons: Vec<_> =
            marks.filter(|mark| mark.verdict == verdict).map(|mark| &*mark.reason).collect();
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }

    fn report(&mut self, node: &Node, outcome: Outcome, reason: String) {
        let steps: Vec<_> =
            self.steps.iter().map(String::as_str).filter(|step| !step.is_empty()).collect();
        let field = match self.names[..] {
            [DOCUMENT, ..] => "outside the records".to_owned(),
            [_, field, ..] => field.to_owned(),
            _ => format!("whole {}", self.record.kind()),
        };
        self.items.push(Loss {
            record: self.record.label().to_owned(),
            path: steps.join(" > "),
            outcome,
            reason,
            value: abridged(words(node, &mut self.names.clone(), self.schema)),
            field,
        });
    }
}

/// Everything in `node`, which is at `path`, on one line: `name: Tracking, bonus: 2`.
fn words<'a>(node: &'a Node, path: &mut Vec<&'a str>, schema: &dyn Schema) -> String {
    if let Some(text) =
        schema.describe(path, node).or_else(|| node.value.scalar().map(str::to_owned))
    {
        return text;
    }
    let parts = node.children().iter().map(|child| {
        path.push(&child.name);
        let inner = words(child, path, schema);
        path.pop();
        match child.name.as_str() {
            name if name.is_empty() || inner.is_empty() => format!("{name}{inner}"),
            name if child.children().is_empty() => format!("{name}: {inner}"),
            name => format!("{name} ({inner})"),
        }
    });
    parts.collect::<Vec<_>>().join(", ")
}

/// The longest real text is 680 characters, but a dropped section can be most of a file.
fn abridged(mut value: String) -> String {
    const MOST_BYTES: usize = 1000;
    if value.len() > MOST_BYTES {
        value.replace_range(value.floor_char_boundary(MOST_BYTES).., "...");
    }
    value
}
