//! The part of a format that can divide one file into records in more than one way.

use crate::{Dataset, Node};

/// Keeps versions of a file comparable. [`Hints::grouping`](crate::Hints::grouping) describes one
/// way to divide it, in the format's own terms.
pub trait Grouping: Sync {
    /// `versions` divided in one way, or `None` if they are already. The choices of an earlier one
    /// win. A single version is brought up to date, if an earlier release divided it.
    fn divide_alike(&self, versions: &[&Dataset]) -> Option<Vec<Dataset>>;

    /// `dataset` divided as it was for a patch that states `grouping`, or `None` if it is already.
    /// A patch of the first release states none.
    fn divide_as(&self, dataset: &Dataset, grouping: Option<&Node>) -> Option<Dataset>;
}
