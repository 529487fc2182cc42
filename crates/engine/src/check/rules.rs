//! Runs a format's own rules and the learned ones on one dataset, and gives the findings their
//! files and lines.

use loreport_ir::{Dataset, Diagnostic, FindingList};

use crate::check::catalog::name_in_catalog;
use crate::check::{Neighbours, Surroundings};
use crate::{Context, Input};

/// The findings on one dataset, located and in order.
pub fn check_input(context: Context<'_>, input: &Input) -> Vec<Diagnostic> {
    check(&Surroundings::new(context, input, &Neighbours::default()), None)
}

/// As [`check_input`]. If the dataset is an edit of `before`, its shape is learned from that.
pub(crate) fn check(around: &Surroundings<'_>, before: Option<&Dataset>) -> Vec<Diagnostic> {
    let input = around.input;
    let own_rules = || input.format.check(&input.dataset, around);
    let mut found = around.shared_catalog(before).check(&name_in_catalog(input), own_rules);
    super::fixes::drop_impossible(input, &mut found);
    found.sort_by_key(|finding| (finding.span.file, finding.span.start));
    FindingList::from_iter(found)
        .into_vec()
        .into_iter()
        .map(|finding| around.locate(finding))
        .collect()
}
