//! `diff`: what changed between two versions of a dataset, or of a folder of them.

mod dataset;
mod folders;
mod moves;
mod presentation;
mod referrers;
mod version;

use loreport_diff::Op;
use loreport_ir::{Diagnostic, Result};
use loreport_report::{DatasetChange, FileChange, Referrer};

pub use self::dataset::{Pair, comparison};
use self::moves::Move;
pub use self::version::Version;
use crate::ReadOptions;
use crate::stored::patch_file;

/// The differences between two versions.
#[derive(Default)]
pub struct Differences {
    /// The datasets that were compared.
    pub pairs: Vec<Pair>,
    /// The files that differ and were not compared.
    pub files: Vec<FileChange>,
    /// Whether the user named one dataset, so that other files beside it are no part of the data.
    pub is_one_dataset: bool,
    /// The datasets that have another path now.
    moves: Vec<Move>,
    /// For each pair and each of its changes, what still names the old record.
    referrers: Vec<Vec<Vec<Referrer>>>,
}

impl From<Pair> for Differences {
    fn from(pair: Pair) -> Self {
        Self { pairs: vec![pair], is_one_dataset: true, ..Self::default() }
    }
}

/// Compares two versions record by record.
pub fn compare([old, new]: [&Version<'_>; 2], options: &ReadOptions) -> Result<Differences> {
    let mut found = if [old, new].iter().all(|version| version.is_folder() || version.is_absent()) {
        let found = folders::compare([old, new], options)?;
        Differences { moves: moves::find(&found.pairs)?, ..found }
    } else {
        let open = |version: &Version<'_>| {
            (!version.is_absent())
                .then(|| version.open(version.context, &version.path, options))
                .transpose()
        };
        let (was, now) = rayon::join(|| open(old), || open(new));
        Pair::new(None, was?, now?)?.into()
    };
    found.referrers = referrers::find(new, &found.pairs);
    Ok(found)
}

impl Differences {
    /// The datasets as a report shows them, where one that moved stands once, at its new path.
    pub fn datasets(&self) -> Vec<DatasetChange<'_>> {
        let mut datasets = Vec::new();
        for (position, pair) in self.pairs.iter().enumerate() {
            if self.moves.iter().any(|moved| moved.from == position) {
                continue;
            }
            let mut dataset = DatasetChange {
                name: pair.name.as_deref(),
                moved_from: None,
                op: pair.op(),
                comparison: &pair.comparison,
                referrers: self.referrers.get(position).map_or(&[], Vec::as_slice),
            };
            if let Some(moved) = self.moves.iter().find(|moved| moved.to == position) {
                dataset.moved_from = self.pairs[moved.from].name.as_deref();
                (dataset.op, dataset.comparison, dataset.referrers) =
                    (Op::Changed, &moved.comparison, &[]);
            }
            datasets.push(dataset);
        }
        datasets
    }

    /// The JSON diff, which is also the patch. `findings` are remarks for its reader.
    pub fn to_patch(&self, findings: &[Diagnostic]) -> Result<String> {
        let parts = self.pairs.iter().map(Pair::as_part).collect::<Result<Vec<_>>>()?;
        let files = self.files.iter().map(|FileChange { name, op, problem }| {
            problem.clone().unwrap_or_else(|| {
                let message =
                    format!("this file was {}, and is not data that loreport knows", op.as_str());
                Diagnostic::note("not-compared", message).in_file(name)
            })
        });
        let findings: Vec<_> = files.chain(findings.iter().cloned()).collect();
        let unread: Vec<_> = self.files.iter().map(|file| file.name.as_str()).collect();
        patch_file::write(&parts, &unread, &findings)
    }
}
