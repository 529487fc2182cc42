//! A dataset as its format's own files.

mod comments;
mod discard;
mod file;
mod layout;
mod pairing;
mod regroup;
mod render;

pub(crate) use self::discard::discard;
pub use self::file::{NativeFile, documents, locate};
pub use self::layout::StoredLayout;
pub(crate) use self::pairing::{pair, roles};
pub(crate) use self::regroup::{regroup, regrouped};
pub use self::render::{Basis, render};
pub(crate) use self::render::{
    Draft, drafts, expanded_aliases, following_aliases, require_same_data,
};
