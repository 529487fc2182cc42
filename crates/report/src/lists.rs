//! Lists in messages, cut down to a length that people read.

/// How many items of a list are spelt out. The rest are counted.
pub(crate) const MOST_LISTED: usize = 20;

/// `items` with commas between them. Past the first few, they are only counted.
pub(crate) fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let rest = (more > 0).then(|| format!("and {more} more"));
    items.take(MOST_LISTED).chain(rest).collect::<Vec<_>>().join(", ")
}
