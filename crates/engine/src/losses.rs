//! What a ledger says was filled in, as items of the loss report.

use loreport_ir::entry::Ledger;
use loreport_report::losses::{Loss, Outcome};

/// Takes the fills out of `ledger`.
pub(crate) fn fills(ledger: &mut Ledger<'_>) -> impl Iterator<Item = Loss> + use<> {
    std::mem::take(&mut ledger.fills).into_iter().map(|fill| Loss {
        field: fill.path.clone(),
        record: fill.record,
        path: fill.path,
        outcome: Outcome::Filled,
        reason: fill.reason,
        value: fill.value,
    })
}
