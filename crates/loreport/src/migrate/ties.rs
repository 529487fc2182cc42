//! Finds the records of a conversion's output again after the user has edited it.
//!
//! The output carries no marker, and a wrong tie would give one record another's hidden fields.
//! Filled-in values make unrelated records look alike, so likeness alone ties nothing: a record
//! with a new id and a new name must stand in the same place, or hold what no other did.

use foldhash::{HashMap, HashMapExt};
use loreport_diff::Pairing;
use loreport_ir::{Dataset, Node, Record, fingerprint};

/// Which record of `written` each one of `edited` was. `None` if the two look unrelated.
pub(super) fn tie(written: &Dataset, edited: &Dataset) -> Option<Pairing> {
    let (old, new) = (&written.records, &edited.records);
    let likely = loreport_diff::align_records(old, new);
    let mut ties = Pairing { old_of: vec![None; new.len()], new_of: vec![None; old.len()] };
    let link = |ties: &mut Pairing, was: usize, now: usize| {
        (ties.new_of[was], ties.old_of[now]) = (Some(now), Some(was));
    };
    let is_namesake = |was: usize, now: usize| old[was].label() == new[now].label();
    for (was, now) in likely.pairs() {
        if is_namesake(was, now) || old[was].key() == new[now].key() {
            link(&mut ties, was, now);
        }
    }

    let [old_content, new_content] =
        [old, new].map(|it| it.iter().map(content).collect::<Vec<_>>());
    let mut sole_holder = HashMap::new();
    for (index, content) in old_content.iter().enumerate() {
        sole_holder.entry(content).and_modify(|it| *it = None).or_insert(Some(index));
    }
    let mut next = 0;
    for now in 0..new.len() {
        if ties.old_of[now].is_none() {
            let is_free = |was: &usize| ties.new_of.get(*was) == Some(&None);
            let is_like = |was: &usize| {
                old_content[*was] == new_content[now] || likely.old_of[now] == Some(*was)
            };
            let by_content = sole_holder.get(&new_content[now]).copied().flatten();
            if let Some(was) =
                by_content.filter(is_free).or(Some(next).filter(is_free).filter(is_like))
            {
                link(&mut ties, was, now);
            }
        }
        next = ties.old_of[now].map_or(next, |was| was + 1);
    }

    // Numbers that count from 1 are shared by any two conversions, and so prove nothing.
    let is_proof = |&(was, now): &(usize, usize)| {
        let is_distinctive =
            sole_holder[&old_content[was]].is_some() && old_content[was] == new_content[now];
        !old[was].is_document()
            && (is_namesake(was, now)
                || is_distinctive
                || !old[was].identity.id.bytes().all(|it| it.is_ascii_digit())
                    && old[was].key() == new[now].key())
    };
    let shared = written.items().count().min(edited.items().count());
    (3 * ties.pairs().filter(is_proof).count() >= shared).then_some(ties)
}

/// A fingerprint of what `record` holds besides its id and name.
fn content(record: &Record) -> String {
    let own = [&record.identity.id, &record.identity.name];
    let mut leaves: Vec<&Node> = Vec::new();
    record.fields.walk(&mut |node| {
        if node.value.scalar().is_some_and(|text| !own.iter().any(|it| *it == text)) {
            leaves.push(node);
        }
    });
    format!("{} {}", record.kind(), fingerprint(leaves))
}
