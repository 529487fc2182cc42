//! Chummer's custom data: folders of `override_`, `custom_` and `amend_` files that change the
//! game's own data without touching it.
//!
//! [`apply`] shows what such folders do and [`make`] writes one. To learn why one fails, give
//! [`check`](crate::check()) a [`base`](crate::CheckOptions::base).

mod apply;
mod base;
mod breakage;
mod edited;
mod explain;
mod files;
mod folder;
mod made_file;
mod make;

pub use self::apply::{ApplyOptions, apply};
pub(crate) use self::breakage::{breakage, stranded};
pub(crate) use self::explain::check;
pub use self::make::{MakeOptions, make};
