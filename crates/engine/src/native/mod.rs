//! A dataset as its format's own files.

mod file;
mod layout;
mod pairing;
mod place;
mod render;

pub use self::file::{NativeFile, documents, locate};
pub use self::layout::StoredLayout;
pub(crate) use self::pairing::{pair, roles};
pub(crate) use self::place::place;
pub use self::render::{Basis, render};
pub(crate) use self::render::{Draft, drafts};
