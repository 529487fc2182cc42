//! `#Effect` and `$Edge` references that lead nowhere, or round in a circle.
//!
//! How the game matches `#ImprovisedWeapon` to a name is not documented. Here case, spaces and
//! punctuation do not count.

use foldhash::HashMap;
use loreport_ir::{Dataset, Diagnostic, Record, Span};

use super::Expressions;
use crate::EDGE;
use crate::database::is_in_master_list;
use crate::expression::{Atom, AtomRole};
use crate::meaning::vocabulary::{ILLUMINATION, MOVEMENT, is_among};
use crate::meaning::{Meaning, meanings};

/// Past this many names, looking for a near one for each reference would be slow.
const MAX_SUGGESTED: usize = 500;

/// How many names of a circle are spelled out.
const MAX_SHOWN: usize = 8;

pub(super) struct ReferenceCheck<'a> {
    records: &'a [Record],
    /// The position of each entry of the master list, and of each Edge, by its name.
    effects: HashMap<String, usize>,
    edges: HashMap<String, usize>,
    /// For each record, the effects that it applies and where it says so.
    applied: Vec<Vec<(usize, Span)>>,
}

impl<'a> ReferenceCheck<'a> {
    pub(super) fn of(dataset: &'a Dataset) -> Self {
        let records = dataset.records.as_slice();
        let index = |is_wanted: fn(&Record) -> bool| {
            let wanted = records.iter().enumerate().rev().filter(|(_, record)| is_wanted(record));
            wanted.map(|(at, record)| (comparable(&record.identity.name), at)).collect()
        };
        let (effects, edges) = (index(is_in_master_list), index(|record| record.kind() == EDGE));
        Self { records, effects, edges, applied: vec![Vec::new(); records.len()] }
    }

    /// The undefined references among the expressions of the record at `index`.
    pub(super) fn check(&mut self, index: usize, group: &Expressions<'_>) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (node, expression) in group {
            found.extend(
                expression.atoms().filter_map(|atom| Some(self.undefined(atom)?.at(node.span))),
            );
            for meaning in meanings(expression) {
                let Meaning::Apply(atoms) = meaning else { continue };
                let effects = atoms.iter().filter(|atom| atom.role == AtomRole::Effect);
                let targets = effects.filter_map(|atom| self.effects.get(&comparable(&atom.word)));
                self.applied[index].extend(targets.map(|&target| (target, node.span)));
            }
        }
        found
    }

    fn undefined(&self, atom: &Atom) -> Option<Diagnostic> {
        let (names, what) = match atom.role {
            AtomRole::Effect if !is_among(&atom.word, [MOVEMENT, ILLUMINATION]) => {
                (&self.effects, "entry of this file's master effect list")
            }
            AtomRole::Edge => (&self.edges, "Edge in this file"),
            _ => return None,
        };
        if names.contains_key(&comparable(&atom.word)) {
            return None;
        }
        let problem =
            Diagnostic::warning("undefined-reference", format!("`{atom}` names no {what}"))
                .help("that is fine if the ruleset or another module defines it");
        let few = Some(names).filter(|names| names.len() <= MAX_SUGGESTED).into_iter().flatten();
        let known: Vec<_> = few.map(|(_, &at)| self.records[at].label().replace(' ', "")).collect();
        Some(problem.suggest(&atom.word, known.iter().map(String::as_str)))
    }

    /// One finding for each reference that closes a circle. The search keeps its own stack, since
    /// a chain may be as long as the file.
    pub(super) fn cycles(&self) -> Vec<Diagnostic> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Unseen,
            OnPath(usize),
            Done,
        }
        let mut states = vec![State::Unseen; self.records.len()];
        let mut found = Vec::new();
        for start in 0..self.records.len() {
            let mut path = Vec::new();
            path.extend(
                (states[start] == State::Unseen).then(|| (start, self.applied[start].iter())),
            );
            while let Some(depth) = path.len().checked_sub(1) {
                let (current, onward) = &mut path[depth];
                states[*current] = State::OnPath(depth);
                let Some(&(target, span)) = onward.next() else {
                    states[*current] = State::Done;
                    path.pop();
                    continue;
                };
                match states[target] {
                    State::Unseen => path.push((target, self.applied[target].iter())),
                    State::OnPath(from) => {
                        let circle = path[from..].iter().map(|(at, _)| self.records[*at].label());
                        found.push(circular(circle).at(span));
                    }
                    State::Done => {}
                }
            }
        }
        found
    }
}

fn circular<'a>(mut circle: impl DoubleEndedIterator<Item = &'a str>) -> Diagnostic {
    let last = circle.next_back().unwrap_or_default();
    let mut names: Vec<_> = [last].into_iter().chain(circle.by_ref().take(MAX_SHOWN)).collect();
    names.extend(circle.next().map(|_| "...").into_iter().chain([last]));
    let message = format!("this effect applies itself: {}", names.join(" -> "));
    let problem = Diagnostic::error("circular-reference", message);
    Diagnostic { record: Some(last.to_owned()), ..problem.help("remove one of these references") }
}

pub(crate) fn comparable(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
