//! Finds the records of a conversion's output again after the user has edited it.
//!
//! The output carries no marker, and a wrong tie would give one record another's hidden fields.
//! Filled-in values make unrelated records look alike, so likeness alone ties nothing: a record
//! with a new id and a new name must stand in the same place, or hold what no other did.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_diff::Pairing;
use loreport_ir::{Dataset, Record};

use crate::settle::{Content, content};

/// Which record of `written` each one of `edited` was.
pub(super) fn tie(written: &Dataset, edited: &Dataset) -> Pairing {
    let (old, new) = (&written.records, &edited.records);
    let mut ties = loreport_diff::align_records(old, new);
    for (was, now) in ties.clone().pairs().filter(|&(was, now)| is_guess(&old[was], &new[now])) {
        (ties.new_of[was], ties.old_of[now]) = (None, None);
    }

    let [old_contents, new_contents] =
        [old, new].map(|records| records.iter().map(content).collect::<Vec<_>>());
    // For each content, the first record that has it and how many do.
    let mut holders = HashMap::new();
    for (index, content) in old_contents.iter().enumerate() {
        holders.entry(content).or_insert((index, 0_usize)).1 += 1;
    }
    let sole_holder = |now: usize| {
        holders.get(&new_contents[now]).filter(|holder| holder.1 == 1).map(|holder| holder.0)
    };
    let is_free = |ties: &Pairing, was: usize| ties.new_of.get(was) == Some(&None);
    for now in 0..new.len() {
        if let Some(was) =
            sole_holder(now).filter(|&was| is_free(&ties, was) && ties.old_of[now].is_none())
        {
            (ties.new_of[was], ties.old_of[now]) = (Some(now), Some(was));
        }
    }
    let mut next = 0;
    for (now, content) in new_contents.iter().enumerate() {
        if ties.old_of[now].is_none()
            && is_free(&ties, next)
            && is_alike(&old_contents[next], content)
        {
            (ties.new_of[next], ties.old_of[now]) = (Some(now), Some(next));
        }
        next = ties.old_of[now].map_or(next, |was| was + 1);
    }
    // Where the record before it was deleted, the one after it still shows its place.
    let mut previous = old.len().checked_sub(1);
    for (now, content) in new_contents.iter().enumerate().rev() {
        if let Some(was) = previous.filter(|&was| is_free(&ties, was))
            && ties.old_of[now].is_none()
            && is_alike(&old_contents[was], content)
        {
            (ties.new_of[was], ties.old_of[now]) = (Some(now), Some(was));
        }
        previous = ties.old_of[now].map_or(previous, |was| was.checked_sub(1));
    }
    ties
}

/// Whether taking `now` for `was` rests on neither its id nor its name.
pub(super) fn is_guess(was: &Record, now: &Record) -> bool {
    was.key() != now.key() && was.label() != now.label()
}

/// Whether the two are equal, or at least half of the words of the first are still there.
fn is_alike(was: &Content<'_>, now: &Content<'_>) -> bool {
    let words: Vec<_> =
        was.1.iter().filter(|value| value.text().contains(char::is_alphabetic)).collect();
    let present: HashSet<_> = now.1.iter().collect();
    let kept = words.iter().filter(|word| present.contains(**word)).count();
    was == now || (was.0 == now.0 && kept > 0 && 2 * kept >= words.len())
}
