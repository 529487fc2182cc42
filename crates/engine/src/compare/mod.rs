//! `diff`: what changed between two versions of a dataset, or of a folder of them.

mod dataset;
mod folders;
mod version;

use loreport_ir::{Diagnostic, Result};
use loreport_report::FileChange;

pub use self::dataset::{Pair, comparison};
pub use self::version::Version;
use crate::options::ReadOptions;
use crate::stored::patch_file::{self, Part};

/// The differences between two versions.
#[derive(Default)]
pub struct Differences {
    /// The datasets that were compared.
    pub pairs: Vec<Pair>,
    /// The files that differ and were not compared.
    pub files: Vec<FileChange>,
    /// Whether the user named one dataset, so that other files beside it are no part of the data.
    pub is_one_dataset: bool,
}

impl From<Pair> for Differences {
    fn from(pair: Pair) -> Self {
        Self { pairs: vec![pair], files: Vec::new(), is_one_dataset: true }
    }
}

/// Compares two versions record by record.
pub fn compare([old, new]: [&Version<'_>; 2], options: &ReadOptions) -> Result<Differences> {
    if old.is_folder() && new.is_folder() {
        return folders::compare([old, new], options);
    }
    let open = |version: &Version<'_>| version.open(version.context, &version.path, options);
    let (was, now) = rayon::join(|| open(old), || open(new));
    Ok(Pair::new(new.context, None, Some(was?), Some(now?))?.into())
}

impl Differences {
    /// The JSON diff, which is also the patch. `findings` are remarks for its reader.
    pub fn to_patch(&self, findings: &[Diagnostic]) -> Result<String> {
        let parts = self.pairs.iter().map(|Pair { name, old, new, comparison }| Part {
            name: name.as_deref(),
            old: old.as_ref(),
            new: new.as_ref(),
            comparison,
        });
        let files = self.files.iter().map(|FileChange { name, op, problem }| {
            problem.clone().unwrap_or_else(|| {
                let message =
                    format!("this file was {}, and is not data that loreport knows", op.as_str());
                Diagnostic::note("not-compared", message).in_file(name)
            })
        });
        let findings: Vec<_> = files.chain(findings.iter().cloned()).collect();
        let unread: Vec<_> = self.files.iter().map(|file| file.name.as_str()).collect();
        patch_file::write(&parts.collect::<Vec<_>>(), &unread, &findings)
    }
}
