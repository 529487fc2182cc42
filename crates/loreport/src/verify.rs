//! `verify`: takes the user's own data through each carrier and back, in memory.

use std::fmt;
use std::path::Path;

use loreport_ir::{Diagnostic, Hints, Result};
use loreport_report::printable;
use loreport_syntax::{Encoding, Source};

use crate::ReadOptions;
use crate::check::each_dataset;
use crate::error::public;
use crate::input::Input;
use crate::native::{self, Basis, NativeFile};
use crate::stored::ir_file::{self, StoredLayout};

/// What [`verify`] found for one dataset.
#[derive(Clone, Debug)]
pub struct Proof {
    subject: String,
    trials: Vec<Trial>,
}

/// One way there and back.
#[derive(Clone, Debug)]
struct Trial {
    route: String,
    claim: &'static str,
    failure: Option<String>,
}

impl Proof {
    /// Whether the data survived every route.
    pub fn holds(&self) -> bool {
        self.trials.iter().all(|trial| trial.failure.is_none())
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", printable(&self.subject))?;
        self.trials.iter().try_for_each(|Trial { route, claim, failure }| match failure {
            None => writeln!(out, "  ok      {}: {claim}", printable(route)),
            Some(failure) => {
                writeln!(out, "  FAILED  {}: {}", printable(route), printable(failure))
            }
        })
    }
}

/// Proves that each dataset in `paths`, or under them, comes back whole from each carrier. There
/// is one result for each dataset, and no file is written.
pub fn verify(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
) -> crate::Result<Vec<crate::Result<Proof>>> {
    let results = public(|| each_dataset(paths, options, prove))?;
    Ok(results.into_iter().map(|result| public(|| result?)).collect())
}

fn prove(input: &Input) -> Result<Proof> {
    let fresh;
    let native = input.as_native()?;
    let files = match &native {
        Some(files) => files,
        None => {
            fresh = input.render(&input.dataset, Basis::Fresh)?;
            &fresh[..]
        }
    };
    let layout = StoredLayout::of(input.format, &input.dataset, files)?;
    let through_ir = |layout| {
        let text = ir_file::write(input.format, &input.dataset, layout)?;
        let back = ir_file::read(&input.path, Source::new(text, Encoding::default()))?;
        back.render(&back.dataset, back.basis())
    };
    let trials = vec![
        Trial::of(
            "IR file",
            "same bytes",
            through_ir(Some(&layout)).and_then(|back| same_bytes(input, files, &back)),
        ),
        Trial::of(
            "IR file without layout",
            "same data",
            through_ir(None).and_then(|back| same_data(input, back)),
        ),
    ];
    let (dataset, path) = (&input.dataset, input.path.display());
    let count = loreport_ir::wording::count(dataset.items().count(), "record");
    Ok(Proof {
        subject: format!("{path} ({}:{}, {count})", dataset.format, dataset.dialect),
        trials,
    })
}

impl Trial {
    fn of(route: impl Into<String>, claim: &'static str, result: Result<()>) -> Self {
        Self { route: route.into(), claim, failure: result.err().map(|error| error.to_string()) }
    }
}

fn mismatch(message: String) -> Result<()> {
    Err(Diagnostic::error("read-back", message).into())
}

fn same_bytes(input: &Input, files: &[NativeFile], back: &[NativeFile]) -> Result<()> {
    let pairs = native::pair(input.format, &native::documents(back), &native::documents(files));
    for (file, at) in files.iter().zip(pairs) {
        let (name, source) = (file.path.display(), &file.parsed.source);
        let Some(other) = at.map(|at| &back[at].parsed.source) else {
            return mismatch(format!("{name} did not come back"));
        };
        if source.bytes()? != other.bytes()? {
            let shared = source.text.bytes().zip(other.text.bytes()).take_while(|(a, b)| a == b);
            return mismatch(format!(
                "{name} differs from line {}",
                source.line(shared.count() as u32)
            ));
        }
    }
    if back.len() > files.len() { mismatch("a file too many came back".to_owned()) } else { Ok(()) }
}

fn same_data(input: &Input, back: Vec<NativeFile>) -> Result<()> {
    let hints = Hints { dialect: Some(input.dataset.dialect), ..Hints::default() };
    let back = Input::from_files(&input.path, input.format, back, &hints)?;
    match loreport_diff::diff(&input.dataset, &back.dataset, input.schema().as_ref())
        .changes
        .first()
    {
        Some(change) => mismatch(format!("{} came back {}", change.title(), change.op().as_str())),
        None => Ok(()),
    }
}
