//! The operations on Chummer's custom data: folders of `override_`, `custom_` and `amend_` files.
//!
//! What such a file does to a tree is part of the format, in `loreport-chummer`. This crate finds
//! the files, and plans what to write. It is internal: only `loreport` has a stable interface.

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod apply;
mod base;
mod breakage;
mod deletion;
mod dependencies;
mod earlier;
mod edited;
mod explain;
mod folder;
mod made_file;
mod make;
mod maker;
mod manifest;
mod masked;
mod rebase;
mod sources;
mod wanted;

pub use self::apply::{ApplyOptions, apply};
pub use self::base::takes_layers;
pub use self::breakage::breakage;
pub use self::deletion::delete_rule;
pub use self::explain::check;

pub use self::make::{MakeOptions, make, open_layered, save};
pub use self::rebase::{RebaseOptions, rebase};
