//! `layer apply`: the data that Chummer would load.

use std::path::{Path, PathBuf};

use loreport_chummer::Chummer;
use loreport_ir::wording::{count, series};
use loreport_ir::{Diagnostic, Hints, HouseStyle, Result, Severity, Syntax};

use super::base::Base;
use super::folder::{Folder, Trial, members, name_of};
use crate::carrier::Carrier;
use crate::commit::Plan;
use crate::error::public;
use crate::input::Input;
use crate::native::NativeFile;
use crate::store::{extension, is_standard_stream};
use crate::{Colour, ConvertOptions, Outcome};

/// How to [`apply`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ApplyOptions {
    /// Allow the output to replace the base, a layer file, or a carrier with unsaved edits.
    pub force: bool,
}

/// Applies custom-data `folders`, in order, to a data file or a data folder, and writes what
/// Chummer would load to `output` in the layout of `base`.
///
/// Where Chummer would show an error and carry on, so does this, and the outcome
/// [needs attention](Outcome::needs_attention).
pub fn apply(
    base: impl AsRef<Path>,
    folders: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    options: &ApplyOptions,
) -> crate::Result<Outcome> {
    public(|| {
        let (named, output) = (base.as_ref(), output.as_ref());
        let (base, mut layers, mut tally) = (Base::open(named)?, Vec::new(), Tally::default());
        for folder in folders.iter().map(AsRef::as_ref) {
            let members = members(folder);
            if members.is_empty() {
                layers.push(Folder::open(folder)?);
            } else {
                layers.extend(Folder::open_all(&members)?);
                tally.collections.push(folder.display().to_string());
            }
        }
        tally.quiet.extend(layers.iter().flat_map(|it| it.never_loaded(base.tables.keys())));
        let mut results = Vec::new();
        for (table, path) in base.named() {
            let has_layers = layers.iter().any(|it| it.layers_for(table).next().is_some());
            if has_layers || base.sole.is_some() || !is_one_file(output) {
                results.push(layer_table(&base, table, path, &layers, &mut tally)?);
            }
        }
        let destinations = destinations(&base, &results, output)?;
        if !options.force {
            let layer_files = layers.iter().flat_map(|it| &it.layers).map(|(_, path)| &**path);
            spare_inputs(base.named().map(|(_, path)| path).chain(layer_files), &destinations)?;
        }
        let mut outcome = if destinations == [output] && Carrier::of(output).is_some() {
            let input = Input::from_files(named, &Chummer, results, &Hints::default())?;
            let options = ConvertOptions { force: options.force, ..ConvertOptions::default() };
            crate::convert::write(&input, output, &options)?
        } else {
            let bytes = results.iter().map(|file| file.parsed.source.bytes());
            let writes = destinations.into_iter().zip(bytes).map(|(path, it)| Ok((path, it?)));
            Plan { writes: writes.collect::<Result<_>>()?, ..Plan::default() }.commit()?
        };
        tally.sum_up(&base, named, folders, &mut outcome);
        Ok(outcome)
    })
}

fn layer_table(
    base: &Base,
    table: &str,
    path: &Path,
    folders: &[Folder],
    tally: &mut Tally,
) -> Result<NativeFile> {
    let file = base.files.open(path)?;
    let Trial { root, layers, report } =
        Trial::run(&file.parsed.root, table, folders, &base.files)?;
    tally
        .applied
        .extend((layers > 0).then(|| format!("{} to {}", count(layers, "file"), name_of(path))));
    tally.shown.extend(report.shown);
    tally.quiet.extend(report.findings);
    let style = file.parsed.style(HouseStyle::default().into());
    let parsed = loreport_syntax::write(Syntax::Xml, &root, Some(&file.parsed), &style);
    let parsed = parsed.map_err(|error| error.map(|it| base.files.locate(it)))?;
    Ok(NativeFile { path: path.to_owned(), parsed })
}

/// Whether `output` is meant as a file. It then gets the one data file that the layers change.
fn is_one_file(output: &Path) -> bool {
    let is_named_as_one = extension(output) == "xml" || Carrier::of(output).is_some();
    is_standard_stream(output) || output.is_file() || (is_named_as_one && !output.is_dir())
}

/// Where each result goes.
fn destinations(base: &Base, results: &[NativeFile], output: &Path) -> Result<Vec<PathBuf>> {
    if base.sole.is_some() || (is_one_file(output) && results.len() == 1) {
        return Ok(vec![output.to_owned()]);
    }
    if is_one_file(output) {
        let problem = Diagnostic::error("several-files", "the result is a folder of data files");
        return Err(problem
            .help("name a folder with -o, or name one data file as the base")
            .into());
    }
    Ok(results.iter().map(|file| output.join(name_of(&file.path))).collect())
}

/// Layers exist so that the game's files stay as they are, and applying one twice does harm.
fn spare_inputs<'a>(inputs: impl Iterator<Item = &'a Path>, outputs: &[PathBuf]) -> Result<()> {
    let real: Vec<_> = outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut replaced = inputs.filter(|it| it.canonicalize().is_ok_and(|it| real.contains(&it)));
    let Some(input) = replaced.next() else { return Ok(()) };
    let problem = Diagnostic::error("needs-force", "not overwritten: it is one of the inputs");
    Err(problem
        .help("--force overwrites it; or name another output")
        .in_file(input.display())
        .into())
}

/// What there is to say about all the tables.
#[derive(Default)]
struct Tally {
    collections: Vec<String>,
    applied: Vec<String>,
    shown: Vec<Diagnostic>,
    quiet: Vec<Diagnostic>,
}

impl Tally {
    fn sum_up(
        self,
        base: &Base,
        named: &Path,
        folders: &[impl AsRef<Path>],
        outcome: &mut Outcome,
    ) {
        outcome.needs_attention = !self.shown.is_empty();
        if outcome.needs_attention {
            let shown = base.files.sorted(self.shown);
            outcome.notes.push(loreport_report::findings_text(&shown, Colour::Off.paint()));
        }
        for name in self.collections {
            outcome
                .note(format!("every folder in {name} was enabled, in the order of their names"));
        }
        outcome.note(match &base.sole {
            _ if !self.applied.is_empty() => format!("applied {}", series(&self.applied, "and")),
            _ if outcome.needs_attention => "nothing applied".to_owned(),
            Some(table) => format!("nothing applied: no layer file's name ends in _{table}.xml"),
            None => "nothing applied: no layer file is for any of the data files".to_owned(),
        });
        let mistakes = self.quiet.iter().filter(|it| it.severity > Severity::Note).count();
        if mistakes > 0 {
            let quoted = folders.iter().map(|it| format!("\"{}\" ", it.as_ref().display()));
            outcome.note(format!(
                "{} that Chummer would not mention; see: loreport check {}--base \"{}\"",
                count(mistakes, "likely mistake"),
                quoted.collect::<String>(),
                named.display()
            ));
        }
    }
}
