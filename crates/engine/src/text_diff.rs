//! Where two sequences of lines differ.
//!
//! This is a patience diff with no fallback to a quadratic search and no deadline, so that a
//! shuffled file of any size is quick and the same inputs always give the same patch.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

/// How often a stretch between two anchors is searched for anchors of its own.
const REFINEMENTS: usize = 6;

/// A stretch of the old items and the stretch of the new items that replaces it.
pub(crate) type Difference = (Range<usize>, Range<usize>);

/// The differences, in order.
pub(crate) fn differences(old: &[&str], new: &[&str]) -> Vec<Difference> {
    let mut found = Vec::new();
    refine([old, new], (0..old.len(), 0..new.len()), REFINEMENTS, &mut found);
    found
}

fn refine(sides: [&[&str]; 2], within: Difference, depth: usize, found: &mut Vec<Difference>) {
    let ([old, new], (mut was, mut now)) = (sides, within);
    while !was.is_empty() && !now.is_empty() && old[was.start] == new[now.start] {
        (was.start, now.start) = (was.start + 1, now.start + 1);
    }
    while !was.is_empty() && !now.is_empty() && old[was.end - 1] == new[now.end - 1] {
        (was.end, now.end) = (was.end - 1, now.end - 1);
    }
    let anchors = if depth > 0 { anchors(sides, (was.clone(), now.clone())) } else { Vec::new() };
    if anchors.is_empty() {
        found.extend((!was.is_empty() || !now.is_empty()).then_some((was, now)));
        return;
    }
    for (old_at, new_at) in anchors {
        refine(sides, (was.start..old_at, now.start..new_at), depth - 1, found);
        (was.start, now.start) = (old_at + 1, new_at + 1);
    }
    refine(sides, (was, now), depth - 1, found);
}

/// The longest ordered run of items that each side has exactly once.
fn anchors([old, new]: [&[&str]; 2], (was, now): Difference) -> Vec<(usize, usize)> {
    if was.is_empty() || now.is_empty() {
        return Vec::new();
    }
    let mut seen: HashMap<&str, ([usize; 2], usize)> = HashMap::with_capacity(was.len());
    for index in was {
        let (counts, position) = seen.entry(old[index]).or_default();
        (counts[0], *position) = (counts[0] + 1, index);
    }
    now.clone().for_each(|index| seen.entry(new[index]).or_default().0[1] += 1);
    let unique = now.filter(|&index| seen[new[index]].0 == [1, 1]);
    let (olds, news): (Vec<_>, Vec<_>) = unique.map(|index| (seen[new[index]].1, index)).unzip();
    let stays = loreport_diff::stays_in_order(&olds);
    olds.into_iter().zip(news).zip(stays).filter(|(_, stays)| *stays).map(|(it, _)| it).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn repeated_lines_between_anchors_are_matched() {
        let old = ["a", "x", "b", "x", "c", "x"];
        let new = ["a", "x", "B", "x", "c", "y", "x"];
        assert_eq!(super::differences(&old, &new), [(2..3, 2..3), (5..5, 5..6)]);
    }
}
