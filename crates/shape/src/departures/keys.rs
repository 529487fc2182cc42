//! Finds a key that is used twice.

use foldhash::HashMap;
use loreport_ir::wording::{several, shorten};
use loreport_ir::{Dataset, Diagnostic, Node, Record, SECTION_FIELD, Schema};

use super::{Evidence, sort_of};
use crate::{Field, Shape};

/// A key may be repeated in one of this many records and still be meant as a key.
const RECORDS_PER_REPEAT: usize = 20;

/// The findings on repeated keys and labels. `is_judged` says of each record whether it is new or
/// edited, and so can be to blame.
pub(super) fn repeated(
    dataset: &Dataset,
    schema: &dyn Schema,
    is_judged: &[bool],
    shape: &Shape,
    evidence: Evidence<'_>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for kind in shape.kinds() {
        let Some(key) = kind.key() else { continue };
        let label = kind.label().filter(|label| label.name != key.name);
        for field in [key].into_iter().chain(label) {
            let is_key = field.name == key.name;
            // A key may have a second field, and things of two sorts may share a name.
            let scope: Scope = match (schema.has_mixed_records(), is_key) {
                (false, _) => |record| record.fields.text_of(SECTION_FIELD),
                (true, true) => |record| Some(record.key()),
                (true, false) => |record| sort_of(&record.fields),
            };
            let repeats = repeats_of(dataset, kind, field, scope);
            let (known_repeats, allowance) = match evidence {
                _ if repeats.is_empty() => continue,
                Evidence::Itself => (repeats.len(), 1),
                Evidence::Base(base) => (repeats_of(base, kind, field, scope).len(), 0),
            };
            // Many tables repeat labels on purpose, so a label must be unique everywhere else.
            let is_meant_to_be_unique = if is_key {
                known_repeats <= allowance.max(field.present / RECORDS_PER_REPEAT)
            } else {
                known_repeats <= allowance && field.present >= RECORDS_PER_REPEAT
            };
            if !is_meant_to_be_unique {
                continue;
            }
            // Two books, or two categories of a table, may each have a thing of one name.
            let are_apart = |[first, second]: &[Holder<'_>; 2]| {
                let differs = |name: &&str| {
                    first.record.fields.text_of(name) != second.record.fields.text_of(name)
                };
                !is_key
                    && matches!(evidence, Evidence::Itself)
                    && ["category", "source"].iter().any(differs)
            };
            for [first, second] in repeats.into_iter().filter(|pair| !are_apart(pair)) {
                let (blamed, other) = match (is_judged[first.index], is_judged[second.index]) {
                    (_, true) => (second, first),
                    (true, false) => (first, second),
                    (false, false) => continue,
                };
                found.push(finding(blamed, other, field.present - known_repeats, is_key));
            }
        }
    }
    found
}

/// Gives what two records must also share to clash.
type Scope = fn(&Record) -> Option<&str>;

/// A record's key or label.
#[derive(Clone, Copy)]
struct Holder<'a> {
    index: usize,
    record: &'a Record,
    node: &'a Node,
}

/// Each record whose `field` repeats an earlier record's in its scope, after that earlier one.
fn repeats_of<'a>(
    dataset: &'a Dataset,
    kind: &Field,
    field: &Field,
    scope: Scope,
) -> Vec<[Holder<'a>; 2]> {
    let mut first_holders = HashMap::default();
    let mut repeats = Vec::new();
    for (index, record) in dataset.items().enumerate() {
        if record.kind() != kind.name {
            continue;
        }
        let node = record.fields.child(&field.name);
        let Some(node) = node.filter(|node| !node.text().is_empty()) else { continue };
        let holder = Holder { index, record, node };
        let first = *first_holders.entry((scope(record), node.text())).or_insert(holder);
        if first.index != index {
            repeats.push([first, holder]);
        }
    }
    repeats
}

fn finding(blamed: Holder<'_>, other: Holder<'_>, distinct: usize, is_key: bool) -> Diagnostic {
    let (name, value, kind) = (&blamed.node.name, blamed.node.text(), blamed.record.kind());
    let whose = if other.record.label() == value {
        format!("another {kind}")
    } else {
        other.record.title()
    };
    let message = format!(
        "{whose} has the {name} `{}` too, where `{name}` tells {distinct} {} apart",
        shorten(value),
        several(kind),
    );
    let code = if is_key { "duplicate-key" } else { "duplicate-name" };
    let help = format!("give this one another `{name}`, or remove it if it is a copy");
    Diagnostic::warning(code, message).help(help).on(blamed.record, blamed.node)
}
