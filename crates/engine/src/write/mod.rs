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
mod keep;
mod pack;
mod place;
mod plan;
mod references;
mod render;
mod report;
mod rows;

mod settle;
pub(crate) mod sheets;
mod slot;
mod update;

pub use self::destination::{Delivery, Destination, Settings};
pub use self::differences::differences;
pub use self::edits::{Author, Edits};
pub(crate) use self::plan::same_file;
pub use self::plan::{Plan, Step, Writes, checksum_of};
pub use self::references::{Renamed, follow};
pub use self::rows::{Rows, Target};
pub use self::settle::{Ancestor, Incoming, Manner};
pub use self::slot::Slot;
pub use self::update::update;
