//! Tells what moved from what merely shifted.

/// For each of `positions`, whether it is part of a longest rising subsequence. The rest are the
/// fewest items that must have moved.
pub(crate) fn stays_in_order(positions: &[usize]) -> Vec<bool> {
    if positions.is_sorted() {
        return vec![true; positions.len()];
    }
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(positions.len());
    for (index, position) in positions.iter().enumerate() {
        let length = ends.partition_point(|&end| positions[end] < *position);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut stays = vec![false; positions.len()];
    for index in std::iter::successors(ends.last().copied(), |&index| previous[index]) {
        stays[index] = true;
    }
    stays
}

/// Puts each newcomer after the item of `settled` that it follows, or first if it follows none.
/// Newcomers that follow the same item keep their order.
pub(crate) fn interleave<T>(
    settled: impl ExactSizeIterator<Item = Option<T>>,
    newcomers: Vec<(Option<usize>, T)>,
) -> Vec<T> {
    let mut slots: Vec<Vec<T>> = (0..=settled.len()).map(|_| Vec::new()).collect();
    for (index, item) in settled.enumerate() {
        slots[index + 1].extend(item);
    }
    for (follows, item) in newcomers {
        slots[follows.map_or(0, |index| index + 1)].push(item);
    }
    slots.into_iter().flatten().collect()
}
