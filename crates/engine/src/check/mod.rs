//! `check`: the findings on every dataset that the user names.

use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Result, wording};
use rayon::prelude::*;

use crate::files::expand;
use crate::native::discard;
use crate::read::{Unclaimed, open_each};
use crate::{Context, Input, ReadOptions, UNRECOGNISED};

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
        let findings = rules::check(&Surroundings::new(context, &input, &neighbours), None);
        discard(input);
        findings
    };
    let results: Vec<_> = inputs.into_par_iter().map(|input| input.map(check)).collect();
    discard(neighbours);
    for result in results {
        checked.datasets += 1;
        match result {
            Ok(findings) => checked.findings.extend(findings),
            Err(error) => {
                checked.unreadable.push(error.diagnostics[0].clone());
                checked.findings.extend(error.diagnostics);
            }
        }
    }
    Ok(checked)
}

/// Does `job` for each dataset that `paths` name. It is an error if there is none.
pub(crate) fn each_dataset<T: Send>(
    context: Context<'_>,
    paths: &[&Path],
    options: &ReadOptions,
    job: impl Fn(Input) -> T + Sync,
) -> Result<Vec<Result<T>>> {
    let formats = context.formats.for_search(options.choice(context.formats)?);
    let run = |(path, is_named): &(PathBuf, bool)| -> Vec<_> {
        let unclaimed = if *is_named { Unclaimed::Read } else { Unclaimed::Refuse };
        let datasets = open_each(unclaimed, context, path, options).into_par_iter();
        let results = datasets.filter_map(|opened| match opened {
            Err(error) if !is_named && error.has_code(UNRECOGNISED) => {
                context.forget(path);
                None
            }
            Err(error) => Some(Err(error)),
            Ok(input) => Some(Ok(job(input))),
        });
        results.collect()
    };
    let found = expand(Context { formats, ..context }, paths);
    let results: Vec<_> = found.par_iter().flat_map(run).collect();
    if results.is_empty() {
        let places = wording::series(paths.iter().map(|path| path.display()), "or");
        let message = format!("there is no data that loreport knows in {places}");
        return Err(Diagnostic::error(UNRECOGNISED, message).into());
    }
    Ok(results)
}
