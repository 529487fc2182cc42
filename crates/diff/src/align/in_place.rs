//! Pairs nodes that were edited where they stand, as a rename edits them, whatever their keys become.

use foldhash::HashSet;
use loreport_ir::Node;

use super::{Certainty, Pairing};

/// The pairing by position, if each of `new` still has the name and the span of the one of `old`.
/// Two files may only seem so by chance, and then a node that has moved shows it.
pub(super) fn pair(old: &[Node], new: &[Node]) -> Option<Pairing> {
    let is_in_place = |(was, now): (&Node, &Node)| {
        was.span.is_known() && was.span == now.span && !was.name.is_empty() && was.name == now.name
    };
    if old.len() != new.len() || !old.iter().zip(new).all(is_in_place) {
        return None;
    }
    let (mut pairing, mut changed) = (Pairing::by_position(old.len()), Vec::new());
    for (index, pair) in old.iter().zip(new).enumerate() {
        if pair.0 == pair.1 {
            pairing.certainty[index] = Certainty::Equal;
        } else {
            changed.push(pair);
        }
    }
    let has_moved = || {
        let before: HashSet<_> = changed.iter().map(|(was, _)| was).collect();
        changed.iter().any(|(_, now)| before.contains(now))
    };
    (changed.len() < 2 || !has_moved()).then_some(pairing)
}
