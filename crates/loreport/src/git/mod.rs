//! loreport as git's diff and merge driver.
//!
//! git hands a driver temporary copies, so each is read under the file's real name. Whatever
//! loreport cannot read is left to git's own diff and merge.

mod drivers;
pub(crate) mod program;
mod setup;

pub use self::drivers::{diff_driver, merge_driver};
pub use self::setup::setup;
