//! `check`: the findings on every dataset that the user names.

use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Disk, Result, wording};
use rayon::prelude::*;

use crate::files::{Overlay, packs};
use crate::native::{NativeFile, discard};
use crate::read::{Unclaimed, open_each};
use crate::{Context, Input, ReadOptions, UNRECOGNISED};

mod across;
pub mod catalog;
pub mod fixes;
mod neighbours;
mod new_findings;
mod rules;
mod surroundings;
pub mod translations;

pub(crate) use self::neighbours::Neighbours;
pub use self::new_findings::{Cells, Earlier, new_findings, remove_earlier};
pub use self::rules::check_input;
pub(crate) use self::surroundings::Surroundings;

/// The result of a check.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// The findings, by file and line.
    pub findings: Vec<Diagnostic>,
    /// How many datasets there were.
    pub datasets: usize,
    /// For each input that could not be read, the first reason.
    pub unreadable: Vec<Diagnostic>,
}

/// Checks the files at `paths`, or all the datasets under folders. A file that cannot be read does
/// not hide the rest.
pub fn check(context: Context<'_>, paths: &[&Path], options: &ReadOptions) -> Result<Checked> {
    let mut checked = Checked::default();
    let inputs = each_dataset(context, paths, options, |input| input)?;
    let neighbours = Neighbours::among(&Vec::from_iter(inputs.iter().flatten()));
    let check = |input: Input| {
        (rules::check(&Surroundings::new(context, &input, &neighbours), None), input)
    };
    let mut results: Vec<_> = inputs.into_par_iter().map(|input| input.map(check)).collect();
    discard(neighbours);
    let each = results.iter_mut().flatten().map(|(findings, input)| (&*input, findings));
    across::complete(&mut each.collect::<Vec<_>>());
    for result in results {
        checked.datasets += 1;
        match result {
            Ok((findings, input)) => {
                checked.findings.extend(findings);
                discard(input);
            }
            Err(error) => {
                checked.unreadable.push(error.diagnostics[0].clone());
                checked.findings.extend(error.diagnostics);
            }
        }
    }
    Ok(checked)
}

/// Does `job` for each dataset that `paths` name. It is an error if there is none. The files in a
/// folder that no game claims are taken only if no game's are there.
pub(crate) fn each_dataset<T: Send>(
    context: Context<'_>,
    paths: &[&Path],
    options: &ReadOptions,
    job: impl Fn(Input) -> T + Sync,
) -> Result<Vec<Result<T>>> {
    let choice = options.choice(context.formats)?;
    let searched = Context { formats: context.formats.for_search(choice), ..context };
    let run = |found: &[PathBuf], unclaimed: Unclaimed, is_named: bool| -> Vec<_> {
        let opened = found.par_iter().flat_map(|path| {
            let mut datasets = open_sound_part(unclaimed, context, path, options);
            let is_foreign = |opened: &mut Result<Input>| {
                !is_named && opened.as_ref().is_err_and(|error| error.has_code(UNRECOGNISED))
            };
            datasets.extract_if(.., is_foreign).for_each(|_| context.forget(path));
            datasets
        });
        opened.map(|opened| opened.map(&job)).collect()
    };
    let under = |path: &&Path| {
        if !context.is_folder(path) {
            return run(&[path.into()], Unclaimed::Read, true);
        }
        let [found] = packs::discover_with_packs([(searched, *path)], choice);
        let data = found.into_iter().filter(|found| found.is_data(searched, choice));
        let data: Vec<_> = data.map(|found| found.path).collect();
        match run(&data, Unclaimed::Refuse, false) {
            results if choice.is_none() && results.iter().all(Result::is_err) => {
                run(&data, Unclaimed::Read, false)
            }
            results => results,
        }
    };
    let results: Vec<_> = paths.par_iter().flat_map(under).collect();
    if results.is_empty() {
        let places = wording::series(paths.iter().map(|path| path.display()), "or");
        let message = format!("there is no data that loreport knows in {places}");
        return Err(Diagnostic::error(UNRECOGNISED, message).into());
    }
    Ok(results)
}

/// As [`open_each`]. A file of a pack that does not parse hides none of the others.
fn open_sound_part(
    unclaimed: Unclaimed,
    context: Context<'_>,
    path: &Path,
    options: &ReadOptions,
) -> Vec<Result<Input>> {
    let opened = open_each(unclaimed, context, path, options);
    if !matches!(&opened[..], [Err(error)] if !error.has_code(UNRECOGNISED)) {
        return opened;
    }
    let members = packs::members(context, path);
    let faults = members
        .iter()
        .filter_map(|file| Some((file.as_path(), NativeFile::read(context, file, 0).err()?)));
    let (broken, errors): (Vec<_>, Vec<_>) = faults.unzip();
    if broken.is_empty() || broken.len() == members.len() {
        return opened;
    }
    let files = Overlay::new(context.files, broken.into_iter().map(|file| (file, None)));
    let rest = open_each(unclaimed, Context { files: &files, ..context }, path, options);
    errors.into_iter().map(Err).chain(rest).collect()
}
