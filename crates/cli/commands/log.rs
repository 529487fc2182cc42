//! `loreport log`.

use crate::Finished;
use crate::terminal::Terminal;

/// Follow a dataset through git history
#[derive(clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(super) fn run(self, _: &Terminal) -> Finished {
        unimplemented!()
    }
}
