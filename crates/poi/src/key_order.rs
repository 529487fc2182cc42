//! Keeps a names file in its own order, which is seldom the dict's.

use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Node, Value};

/// Puts the keys of a names file, and those inside its wrapper, in the order of `template`.
pub(crate) fn follow_file(wanted: &mut Node, template: &Node) {
    if !matches!(wanted.value, Value::Map(_)) {
        return;
    }
    // A file is written with its wrapper first, if it has one.
    if let Some(wrapper) = wanted.children_mut().first_mut()
        && matches!(wrapper.value, Value::Map(_))
        && let Some(model) = template.child(&wrapper.name)
    {
        follow(wrapper.children_mut(), model.children());
    }
    follow(wanted.children_mut(), template.children());
}

/// A new key with the value of a removed key is a rename, and takes its place. Any other new key
/// goes after the key that precedes it in `wanted`, or last if it is last there.
fn follow(wanted: &mut Vec<Node>, template: &[Node]) {
    let mut by_key: HashMap<&str, VecDeque<usize>> = HashMap::with_capacity(template.len());
    for (position, entry) in template.iter().enumerate() {
        by_key.entry(&entry.name).or_default().push_back(position);
    }
    let take = |entry: &Node| by_key.get_mut(entry.name.as_str())?.pop_front();
    let mut positions: Vec<_> = wanted.iter().map(take).collect();

    let mut vanished: Vec<_> = by_key.into_values().flatten().collect();
    vanished.sort_unstable();
    let mut by_value: HashMap<&Value, VecDeque<usize>> = HashMap::new();
    vanished
        .into_iter()
        .for_each(|at| by_value.entry(&template[at].value).or_default().push_back(at));
    for (entry, position) in wanted.iter().zip(&mut positions) {
        if position.is_none() {
            *position = by_value.get_mut(&entry.value).and_then(VecDeque::pop_front);
        }
    }

    let last_known = positions.iter().rposition(Option::is_some);
    let mut previous = 0;
    let mut namesakes = HashMap::with_capacity(wanted.len());
    let mut ranked: Vec<_> = (wanted.drain(..).zip(positions).enumerate())
        .map(|(index, (entry, position))| {
            previous = position.map_or(previous, |position| position + 1);
            let rank = if Some(index) > last_known { usize::MAX } else { previous };
            // The order of a repeated key's entries says whose name each one is.
            let floor = namesakes.entry(entry.name.clone()).or_insert(rank);
            *floor = rank.max(*floor);
            (*floor, entry)
        })
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    wanted.extend(ranked.into_iter().map(|(_, entry)| entry));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn followed(wanted: &str, template: &str) -> String {
        let entries = |text: &str| -> Vec<Node> {
            text.split(' ').map(|entry| Node::leaf(&entry[..1], &entry[1..])).collect()
        };
        let mut wanted = entries(wanted);
        follow(&mut wanted, &entries(template));
        let entries: Vec<_> =
            wanted.iter().map(|entry| format!("{}{}", entry.name, entry.text())).collect();
        entries.join(" ")
    }

    #[test]
    fn known_keys_keep_their_places_and_new_ones_find_one() {
        assert_eq!(followed("a1 b2 c3", "c3 a1 b9"), "c3 a1 b2");
        assert_eq!(followed("a1 n5 b2 c3 z6", "c3 a1 b2"), "c3 a1 n5 b2 z6");
        assert_eq!(followed("a1 b2 r3", "c3 a1 b2"), "r3 a1 b2");
        assert_eq!(followed("a1 b2 a7 c3", "b2 c3 a1"), "b2 c3 a1 a7");
    }
}
