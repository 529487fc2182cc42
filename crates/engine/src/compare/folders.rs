//! Compares two folders, dataset by dataset.
//!
//! Every file that differs ends up either in a compared dataset or in the list of other files. One
//! that cannot be read is left out on both sides, so that it hides nothing but itself.

use std::collections::BTreeMap;
use std::path::Path;

use loreport_diff::Op;
use loreport_ir::{Diagnostic, Error, Format, Result};
use loreport_report::FileChange;
use rayon::prelude::*;

use super::Differences;
use super::dataset::{Pair, op};
use super::version::Version;
use crate::files::packs::discover_with_packs;
use crate::files::{Candidate, Overlay, name_in};
use crate::native::NativeFile;
use crate::{Choice, Context, ReadOptions, UNRECOGNISED};

/// What each folder has under one name.
type Sides = [Option<Candidate>; 2];

pub(super) fn compare(versions: [&Version<'_>; 2], options: &ReadOptions) -> Result<Differences> {
    let formats = versions[0].context.formats;
    let choice = options.choice(formats)?;
    let formats = formats.for_search(choice);
    let folders = versions.map(|version| (Context { formats, ..version.context }, &*version.path));
    let mut by_name: BTreeMap<String, Sides> = BTreeMap::new();
    for (side, found) in discover_with_packs(folders, choice).into_iter().enumerate() {
        for candidate in found {
            let name = name_in(&versions[side].path, &candidate.path);
            by_name.entry(name).or_default()[side] = Some(candidate);
        }
    }
    let is_one_dataset = by_name.get("").is_some_and(|sides| sides.iter().all(Option::is_some));
    let folders = Folders { versions, options, choice };
    let shares: Vec<_> =
        by_name.par_iter().map(|(name, sides)| folders.share(name, sides)).collect();
    let mut all = Differences { is_one_dataset, ..Differences::default() };
    for Differences { pairs, files, .. } in shares {
        all.pairs.extend(pairs);
        all.files.extend(files);
    }
    all.files.sort_by(|a, b| a.name.cmp(&b.name));
    let is_root = |pair: &Pair| pair.name.as_deref() == Some("");
    all.pairs
        .retain(|pair| is_root(pair) || !pair.comparison.is_empty() || pair.op() != Op::Changed);
    match &mut all.pairs[..] {
        [only] if is_one_dataset && is_root(only) => only.name = None,
        _ => {
            all.pairs.retain(|pair| !is_root(pair) || !pair.comparison.is_empty());
            all.is_one_dataset = false;
        }
    }
    Ok(all)
}

struct Folders<'a> {
    versions: [&'a Version<'a>; 2],
    options: &'a ReadOptions,
    choice: Option<Choice>,
}

/// One file's path on each side.
type Paths<'a> = [Option<&'a Path>; 2];

impl Folders<'_> {
    /// The differences in what the folders have under `name`.
    fn share(&self, name: &str, sides: &Sides) -> Differences {
        let mut files: BTreeMap<String, Paths<'_>> = BTreeMap::new();
        for (side, candidate) in sides.iter().enumerate() {
            for path in candidate.iter().flat_map(|candidate| &candidate.files) {
                files.entry(name_in(&self.versions[side].path, path)).or_default()[side] =
                    Some(path);
            }
        }
        let mut share = Differences::default();
        // The folder's own dataset is wanted even if it is unchanged: it makes the patch.
        if !name.is_empty() && !files.values().any(|paths| self.differs(*paths)) {
            return share;
        }
        let is_data = sides.iter().zip(self.versions).any(|(found, version)| {
            found.as_ref().is_some_and(|found| found.is_data(version.context, self.choice))
        });
        let mut pair = match self.options.from {
            _ if is_data => self.pair(name, sides, &[]),
            // Content may still be recognised under a name that no format writes, but never forced.
            None => self
                .pair(name, sides, &[])
                .ok()
                .filter(|pair| !is_unclaimed(pair))
                .ok_or_else(foreign),
            Some(_) => Err(foreign()),
        };
        if pair.is_err() && files.len() > 1 {
            let broken: Vec<_> =
                files.extract_if(.., |_, paths| self.fault(*paths).is_some()).collect();
            let left_out: Vec<_> = broken.iter().map(|(_, paths)| *paths).collect();
            pair = self.pair(name, sides, &left_out);
            let listed = broken
                .into_iter()
                .filter_map(|(name, paths)| self.file_change(name, paths, &self.fault(paths)?));
            share.files.extend(listed);
        }
        match pair {
            Ok(pair) => share.pairs.push(pair),
            Err(error) => {
                if is_foreign(&error) {
                    files.values().for_each(|paths| self.forget(*paths));
                }
                let listed = files
                    .into_iter()
                    .filter_map(|(name, paths)| self.file_change(name, paths, &error));
                share.files.extend(listed);
            }
        }
        share
    }

    fn pair(&self, name: &str, sides: &Sides, left_out: &[Paths<'_>]) -> Result<Pair> {
        let open = |side: usize| {
            let version = self.versions[side];
            let files = Overlay::new(
                version.context.files,
                left_out.iter().filter_map(|paths| Some((paths[side]?, None))),
            );
            let context = Context { files: &files, ..version.context };
            let open = |candidate: &Candidate| version.open(context, &candidate.path, self.options);
            sides[side].as_ref().map(open).transpose()
        };
        match rayon::join(|| open(0), || open(1)) {
            (Ok(old), Ok(new)) => {
                let name = self.file_that_names(sides).unwrap_or_else(|| name.to_owned());
                Pair::new(Some(name), old, new)
            }
            // What is data on one side is not foreign on the other, but damaged.
            (Ok(Some(_)), Err(error)) | (Err(error), Ok(Some(_))) if is_foreign(&error) => {
                let message = "the other version is data that loreport knows, and this one is not";
                let file = error.diagnostics[0].file.clone();
                Err(Diagnostic { file, ..Diagnostic::error("different-formats", message) }.into())
            }
            (_, Err(error)) | (Err(error), _) => Err(error),
        }
    }

    /// For a dataset that one side lacks, the file that leads to all of it, if one does. A patch
    /// must create the dataset, and a folder's name does not say how its files are arranged.
    fn file_that_names(&self, sides: &Sides) -> Option<String> {
        let (version, Candidate { files, .. }) = match sides {
            [Some(only), None] => (self.versions[0], only),
            [None, Some(only)] => (self.versions[1], only),
            _ => return None,
        };
        let gathers_all =
            |format: &dyn Format| format.file_set().gather(&files[0], &version.context) == *files;
        (files.len() == 1 || version.context.formats.iter().any(gathers_all))
            .then(|| name_in(&version.path, &files[0]))
    }

    /// Lets a report take the place of a file that is not data, such as an earlier report.
    fn forget(&self, paths: Paths<'_>) {
        for (version, path) in self.versions.into_iter().zip(paths) {
            path.into_iter().for_each(|path| version.context.forget(path));
        }
    }

    /// A file that cannot be read may differ.
    fn differs(&self, paths: Paths<'_>) -> bool {
        let [Some(old), Some(new)] = paths else { return true };
        let [was, now] = self.versions.map(|version| version.context);
        !matches!((was.peek(old), now.peek(new)), (Ok(old), Ok(new)) if old == new)
    }

    /// Why a version of the file does not parse, the new one first.
    fn fault(&self, paths: Paths<'_>) -> Option<Error> {
        self.versions.into_iter().zip(paths).rev().find_map(|(version, path)| {
            NativeFile::read(version.context, path?, 0)
                .err()
                .map(|error| version.name_revision(error))
        })
    }

    fn file_change(&self, name: String, paths: Paths<'_>, error: &Error) -> Option<FileChange> {
        let problem = (!is_foreign(error)).then(|| error.diagnostics[0].clone().in_file(&name));
        self.differs(paths).then(|| FileChange {
            name,
            op: op(paths.map(|path| path.is_some())),
            problem,
        })
    }
}

fn is_unclaimed(pair: &Pair) -> bool {
    pair.old.iter().chain(&pair.new).all(|input| input.format.about().is_fallback)
}

fn foreign() -> Error {
    Diagnostic::error(UNRECOGNISED, "no format has files of this name").into()
}

/// The second code is what `--from` makes of a file of another format.
fn is_foreign(error: &Error) -> bool {
    error.has_code(UNRECOGNISED) || error.has_code("wrong-format")
}
