//! Compares data: matches records and list items, then diffs, patches or merges them.
//!
//! This crate knows trees and a [`Schema`](loreport_ir::Schema), and no format or syntax.
//! It is internal: only the `loreport` crate has a stable interface.

mod align;
mod anchors;
mod census;
mod change;
mod compare;
mod merge;
mod order;
mod patch;
mod related;
mod similarity;
mod subject;
mod trail;

pub use align::{
    Certainty, Pairing, align_for_splicing, align_outlines, align_records,
    align_without_learned_keys, is_counted,
};
pub use change::{Change, Diff, FieldChange, Landmark, Op, Step, Summary, Version};
pub use compare::{diff, same_fields};
pub use merge::{Conflict, Merged, Renumbered, Side, merge};
pub use patch::{Patched, PatchedData, add_marks, patch, patch_as};
pub use related::are_versions;

#[cfg(test)]
mod tests;
