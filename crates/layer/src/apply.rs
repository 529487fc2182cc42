//! `layer apply`: the data that Chummer would load.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use loreport_chummer::Chummer;
use loreport_engine::files::{Carrier, extension, is_standard_stream};
use loreport_engine::native::NativeFile;
use loreport_engine::write::{Ancestor, Delivery, Incoming, Manner, Writes};
use loreport_engine::{Colour, Context, Destination, Input, Plan, Settings};
use loreport_ir::{Diagnostic, Disk, Hints, HouseStyle, Result, Severity, Syntax, all_or_errors};
use loreport_report::notes::{Layering, Note, Risk, Written};

use crate::base::Base;
use crate::folder::{Folder, Trial, members};
use crate::sources::name_of;

/// How to apply layers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ApplyOptions {
    /// Overwrite the base, a layer file, what looks unrelated, or a carrier with unsaved edits.
    pub force: bool,
    /// Write nothing, and return the diff that writing would make.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

/// Plans writing to `output` what Chummer would load from `base_path` with `folders` enabled.
pub fn apply(
    context: Context<'_>,
    base_path: &Path,
    folders: &[&Path],
    output: &Path,
    options: &ApplyOptions,
) -> Result<Plan> {
    let base = Base::open(context, base_path)?;
    let (mut layers, mut tally) = (Vec::new(), Remarks::default());
    for &folder in folders {
        let members = members(context, folder);
        if members.is_empty() {
            layers.push(Folder::open(context, folder)?);
        } else {
            layers.extend(Folder::open_all(context, &members)?);
            tally.collections.push(folder.to_owned());
        }
    }
    tally.quiet.extend(layers.iter().flat_map(|folder| folder.never_loaded(context, &base.tables)));
    let mut results = Vec::new();
    for (table, path) in base.named() {
        let has_layers = layers.iter().any(|folder| folder.layers_for(table).next().is_some());
        if has_layers || base.sole.is_some() || !is_one_file(context, output) {
            results.push(layer_table(&base, table, path, &layers, &mut tally)?);
        }
    }
    let paths = paths(&base, &results, output)?;
    let ApplyOptions { force, dry_run, colour } = *options;
    let destination = Destination::open(
        context,
        base_path,
        output,
        Settings { force, dry_run, colour, ..Settings::default() },
    );

    // Layers exist so that the game's files stay as they are, and applying one twice does harm.
    let outputs: HashSet<_> = paths.iter().map(|path| context.files.resolve(path)).collect();
    let layer_files = layers.iter().flat_map(|folder| &folder.layers).map(|(_, path)| &**path);
    for input in base.named().map(|(_, path)| path).chain(layer_files) {
        if context.is_file(input) && outputs.contains(&context.files.resolve(input)) {
            destination.permit(input, Risk::Input)?;
            context.will_replace(input);
        }
    }

    let deliveries = results
        .into_iter()
        .zip(paths)
        .map(|(file, path)| deliver(&destination, &base, file, &path));
    let deliveries = all_or_errors(deliveries)?;
    let mut plan = destination.plan_of(deliveries)?;
    tally.sum_up(&base, base_path, folders, &mut plan);
    Ok(plan)
}

/// Readies `file`, which is a data file with its layers, for `path`.
fn deliver(
    destination: &Destination<'_>,
    base: &Base<'_>,
    file: NativeFile,
    path: &Path,
) -> Result<Delivery> {
    let read = |file: &NativeFile| {
        Input::from_files(&file.path, &Chummer, vec![file.clone()], &Hints::default())
    };
    let (Ok(game), Ok(layered)) = (read(&*base.sources.open(&file.path)?), read(&file)) else {
        let (context, bytes) = (destination.context, file.parsed.source.bytes()?);
        if context.has_content(path) && context.peek(path)? != bytes {
            destination.permit(path, Risk::OtherContent)?;
        }
        return Ok(Delivery::of(Writes::file(path, bytes)));
    };
    let manner = Manner::Result(vec![file]);
    let incoming = Incoming {
        dataset: layered.dataset,
        ancestor: Some(Ancestor::Source(&game.dataset)),
        ..Incoming::of(&game, manner)
    };
    let records = incoming.dataset.items().count();
    let mut delivery = destination.prepare(&destination.slot(path, Some(&Chummer)), incoming)?;
    delivery.summary = Carrier::of(path).map(|_| (path.to_owned(), Written::Records(records)));
    Ok(delivery)
}

fn layer_table(
    base: &Base<'_>,
    table: &str,
    path: &Path,
    folders: &[Folder],
    tally: &mut Remarks,
) -> Result<NativeFile> {
    let file = base.sources.open(path)?;
    let Trial { root, layers, report } =
        Trial::run(&file.parsed.root, table, folders, &base.sources)?;
    if layers > 0 {
        tally.applied.push((name_of(path), layers));
    }
    tally.shown.extend(report.shown);
    tally.quiet.extend(report.findings);
    let style = file.parsed.style(HouseStyle::default().into());
    let parsed = loreport_syntax::write(Syntax::Xml, &root, Some(&file.parsed), &style);
    let parsed = parsed.map_err(|error| error.map(|problem| base.sources.locate(problem)))?;
    Ok(NativeFile { path: path.to_owned(), parsed })
}

/// Whether `output` is meant as a file. It then gets the one data file that the layers change.
fn is_one_file(context: Context<'_>, output: &Path) -> bool {
    let is_named_as_one = extension(output) == "xml" || Carrier::of(output).is_some();
    is_standard_stream(output)
        || context.is_file(output)
        || (is_named_as_one && !context.is_folder(output))
}

/// Where each result goes.
fn paths(base: &Base<'_>, results: &[NativeFile], output: &Path) -> Result<Vec<PathBuf>> {
    let is_one_file = is_one_file(base.sources.context, output);
    if base.sole.is_some() || (is_one_file && results.len() == 1) {
        return Ok(vec![output.to_owned()]);
    }
    if is_one_file {
        let problem = Diagnostic::error("several-files", "the result is a folder of data files");
        return Err(problem
            .help("name a folder as the output, or name one data file as the base")
            .into());
    }
    Ok(results.iter().map(|file| output.join(name_of(&file.path))).collect())
}

/// What there is to say about all the tables.
#[derive(Default)]
struct Remarks {
    collections: Vec<PathBuf>,
    /// Each data file's name, and how many layer files were applied to it.
    applied: Vec<(String, usize)>,
    shown: Vec<Diagnostic>,
    quiet: Vec<Diagnostic>,
}

impl Remarks {
    fn sum_up(self, base: &Base<'_>, base_path: &Path, folders: &[&Path], plan: &mut Plan) {
        plan.needs_attention = !self.shown.is_empty();
        if plan.needs_attention {
            plan.note(Note::Findings(base.sources.sorted(self.shown)));
        }
        for collection in self.collections {
            plan.note(Layering::AllEnabled(collection));
        }
        plan.note(if !self.applied.is_empty() {
            Layering::Applied(self.applied)
        } else if plan.needs_attention {
            Layering::AllFailed
        } else {
            Layering::NoLayerFile(base.sole.clone())
        });
        let mistakes =
            self.quiet.iter().filter(|finding| finding.severity > Severity::Note).count();
        if mistakes > 0 {
            let folders = folders.iter().map(PathBuf::from).collect();
            plan.note(Layering::QuietMistakes { mistakes, folders, base: base_path.to_owned() });
        }
    }
}
