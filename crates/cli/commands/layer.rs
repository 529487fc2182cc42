//! `loreport layer`.

use crate::Finished;
use crate::terminal::Terminal;

/// Apply or make Chummer custom data
#[derive(clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(super) fn run(self, _: &Terminal) -> Finished {
        unimplemented!()
    }
}
