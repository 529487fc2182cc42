//! Writing. A [`Destination`] is the only way to a [`Plan`], so a guard that one command has, all
//! have.
//!
//! An operation opens a [`Slot`] for each dataset, and prepares the [`Incoming`] data for it. The
//! destination then follows renames, checks the edits against all files as they will be, and packs.

mod carriers;
mod conflicts;
mod copies;
mod destination;
mod differences;
mod edits;
mod history;
mod import_record;
mod incoming;
mod keep;
mod pack;
mod place;
mod plan;
mod references;
mod renamed;
mod render;
mod report;
mod review;
mod rows;
mod settle;
pub(crate) mod sheets;
mod slot;
mod update;

pub use self::destination::{Delivery, Destination, Settings};
pub use self::differences::differences;
pub use self::edits::{Author, Edits};
pub use self::incoming::{Ancestor, Incoming, Manner};
pub(crate) use self::plan::same_file;
pub use self::plan::{Plan, checksum_of};
pub use self::renamed::{Renamed, follow};
pub use self::rows::{RowTarget, Rows};
pub use self::slot::Slot;
pub use self::update::update;
pub use crate::files::{FileWrite, Writes};
