//! `layer make`: a custom-data folder from an edited copy of the game's data.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use loreport_chummer::Chummer;
use loreport_chummer::layer::{self, LayerName, Layered, loaded};
use loreport_diff::{Change, Diff};
use loreport_engine::files::is_standard_stream;
use loreport_engine::settle::Policy;
use loreport_engine::{Colour, Context, Input, Plan, Step, Writes};
use loreport_ir::wording::series;
use loreport_ir::{
    Dataset, Diagnostic, Disk, Document, Error, Format, Hints, Node, Record, Result, Syntax,
};
use loreport_report::notes::{Converting, Layering, Note, Risk};
use loreport_report::{Comparison, Presentation};
use loreport_syntax::Source;

use crate::base::{Base, data_file, tables_in};
use crate::edited::{Edited, Versions};
use crate::folder::{Folder, MANIFEST, Trial, manifest_in, name_of};
use crate::made_file;

/// How to make a layer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MakeOptions {
    /// Replace or remove the folder's layer files for the same data file, even those that were
    /// written or edited by hand, and allow a layer that removes most records.
    pub force: bool,
    /// Keep the folder's earlier rules, and remove no record that the copy lacks.
    pub update: bool,
    /// Write nothing, and return how the data that Chummer loads would change.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

/// Plans writing to `folder` the layer that turns `base` into `edited`.
pub fn make(
    context: Context<'_>,
    base: &Path,
    edited: &Path,
    folder: &Path,
    options: &MakeOptions,
) -> Result<Plan> {
    let base = Base::open(context, base)?;
    if is_standard_stream(folder) || context.is_file(folder) {
        let problem = Diagnostic::error("several-files", "a layer is a folder, and this is not");
        return Err(problem.help("name a folder with -o").in_file(folder.display()).into());
    }
    let copies = if context.is_folder(edited) {
        tables_in(context, edited).into_values().collect()
    } else {
        vec![edited.to_owned()]
    };
    if copies.is_empty() {
        let problem = Diagnostic::error("not-a-base", "this folder holds no data files");
        return Err(problem.help("name the edited file").in_file(edited.display()).into());
    }
    let mut maker = Maker {
        context,
        base: &base,
        folder,
        present: if context.is_folder(folder) {
            vec![Folder::open(context, folder)?]
        } else {
            Vec::new()
        },
        options,
        writes: Writes::default(),
        notes: Vec::new(),
        preview: String::new(),
    };
    for copy in copies {
        for edited in Edited::open_each(&copy, &base)? {
            maker.add_table(edited)?;
        }
    }
    maker.finish()
}

/// A layer folder that is being made, table by table.
struct Maker<'a> {
    context: Context<'a>,
    base: &'a Base<'a>,
    folder: &'a Path,
    /// What the folder holds now, if it exists.
    present: Vec<Folder>,
    options: &'a MakeOptions,
    writes: Writes,
    notes: Vec<Note>,
    /// A dry run's diff.
    preview: String,
}

impl Maker<'_> {
    fn add_table(&mut self, mut copy: Edited<'_>) -> Result<()> {
        let (table, original) = (copy.table, copy.original.document());
        let old_files = self.replaceable_files(table, &copy.input.path)?;
        let layered_root =
            match Trial::run(&original.root, table, &self.present, &self.base.sources) {
                Ok(trial) => trial.root,
                Err(error) if self.options.update => return Err(error),
                // Rules that loreport cannot apply were written by hand, and the user has let them go.
                Err(_) => original.root.clone(),
            };
        let read = |root: &Node| {
            Chummer.read(&[Document { root: root.clone(), ..original.clone() }], &Hints::default())
        };
        let (game, layered) = (read(&original.root)?, read(&layered_root)?);
        let input = copy.input.path.clone();
        let policy = Policy { force: self.options.force, input: &input, output: self.folder };
        copy.settle(
            self.context,
            Versions { game: &game, layered: &layered },
            self.options.update,
            policy,
        )?;

        let (_, wanted) = data_file(&copy.input)?;
        self.notes.append(&mut copy.input.notes);
        let new_files = self.layer_files(table, &original.root, &wanted, &copy.input)?;
        for path in old_files {
            if !new_files.0.iter().any(|step| step.path == path) {
                self.writes.remove(path);
            }
        }
        self.writes.append(new_files);
        if self.options.dry_run {
            let (before, after) = (dataset(&layered_root)?, dataset(&wanted)?);
            let (diff, schema) = (compare(&before, &after), Chummer.schema(&after));
            let comparison = Comparison { diff, presentation: Presentation::default(), schema };
            self.preview += &loreport_report::diff_text(&comparison, self.options.colour.into());
        }
        Ok(())
    }

    /// The folder's files for `table`. They must go, or they would add to what the new ones do.
    fn replaceable_files(&self, table: &str, input: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for (_, path) in self.present.iter().flat_map(|folder| folder.layers_for(table)) {
            self.context.will_replace(path);
            let source = Source::decode(self.context.read(path)?);
            let text = source.map(|source| source.text).unwrap_or_default();
            let is_ours = self.options.force
                || made_file::is_untouched(&text).map_err(|error| error.in_file(path.display()))?;
            if !is_ours {
                Policy { force: self.options.force, input, output: path }
                    .permit(Risk::HandWritten)?;
            }
            paths.push(path.clone());
        }
        Ok(paths)
    }

    /// The files of the layer that turns `start` into `wanted`. They are applied, to make sure.
    fn layer_files(
        &mut self,
        table: &str,
        start: &Node,
        wanted: &Node,
        edited: &Input,
    ) -> Result<Writes> {
        let (old, new) = (dataset(start)?, dataset(wanted)?);
        let pair = |old: &[Node], new: &[Node]| loreport_diff::align_for_splicing(old, new).old_of;
        let made = layer::make(start, wanted, &pair);
        let replaced: Vec<_> = made.replaced_sections().map(ToString::to_string).collect();
        let named = old.items().filter(|record| !record.identity.name.is_empty());
        let labels: HashMap<_, _> =
            named.map(|record| (record.fields.span, record.label())).collect();
        let [custom, amend] = LayerName::made_for(table);
        let is_unknown = LayerName::parse(&amend)
            .is_some_and(|name| name.applies_to(table) && name.table().is_none());

        let (mut layered, mut writes) = (Layered::new(start), Writes::default());
        for (name, root, labels) in
            [(custom, made.custom, &HashMap::default()), (amend, made.amend, &labels)]
        {
            let Some(root) = root else { continue };
            let parsed =
                made_file::stamped(&root, labels).map_err(|error| edited.locate_all(error))?;
            if let Some(layer) = LayerName::parse(&name).filter(|layer| layer.applies_to(table)) {
                layered.apply(&layer, &parsed.root)?;
            }
            writes.write(self.folder.join(name), parsed.source.bytes()?);
        }
        confirm(&dataset(&layered.root())?, &new, table, edited)?;

        let diff = compare(&old, &new);
        let (table, changes) = (table.to_owned(), diff.summary());
        // Most tables of a folder's workbook are as they were, which is no news.
        if diff.is_empty() && edited.own_name() != edited.path {
            return Ok(writes);
        }
        let mut notes =
            vec![Layering::Made { table: table.clone(), changes, moved: diff.records_moved > 0 }];
        if is_unknown {
            notes.push(Layering::UnknownTable(table));
        }
        notes.extend(doubts(&old, &new));
        notes.extend(replaced.into_iter().map(Layering::SectionReplaced));
        notes.extend(left_out(start, wanted));
        self.notes.extend(notes.into_iter().map(Note::from));
        Ok(writes)
    }

    fn finish(mut self) -> Result<Plan> {
        let folder = self.folder.to_owned();
        if manifest_in(self.context, &folder).is_none() {
            let name = name_of(&self.context.files.resolve(&folder));
            let bytes = made_file::print(&layer::manifest(&name))?.source.bytes()?;
            self.writes.write(folder.join(MANIFEST), bytes);
        }
        let mut plan = Plan::new(self.context, &folder, self.writes)?;
        plan.notes = self.notes;
        if self.options.dry_run {
            (plan.is_dry_run, plan.output) = (true, self.preview.into_bytes());
            plan.note(Converting::DryRun(folder));
            return Ok(plan);
        }
        let (written, removed): (Vec<_>, Vec<_>) =
            plan.steps.iter().partition(|step| step.content.is_some());
        let paths =
            |steps: Vec<&Step>| steps.iter().map(|step| step.path.clone()).collect::<Vec<_>>();
        let (written, removed) = (paths(written), paths(removed));
        if !written.is_empty() {
            plan.note(Layering::Wrote(written, folder.clone()));
        }
        if !removed.is_empty() {
            plan.note(Layering::Removed(removed, folder.clone()));
        }
        if plan.steps.is_empty() {
            plan.note(Converting::UpToDate(folder));
        }
        Ok(plan)
    }
}

/// The records that Chummer would load from `root`, whatever its file is called.
fn dataset(root: &Node) -> Result<Dataset> {
    let document = Document { path: PathBuf::new(), syntax: Syntax::Xml, root: loaded(root) };
    Chummer.read(&[document], &Hints::default())
}

fn compare(old: &Dataset, new: &Dataset) -> Diff {
    loreport_diff::diff(old, new, Chummer.schema(new).as_ref())
}

/// Refuses a layer that does not give the data wanted, naming each change that it fails to make.
fn confirm(result: &Dataset, wanted: &Dataset, table: &str, edited: &Input) -> Result<()> {
    let is_layered = LayerName::made_for(table)
        .iter()
        .filter_map(|name| LayerName::parse(name))
        .any(|layer| layer.applies_to(table));
    let why = if !is_layered {
        format!("Chummer applies no layers to {table}.xml")
    } else if wanted.records.iter().any(|record| layer::has_controls(&record.fields)) {
        "Chummer takes attributes such as amendoperation for instructions, not for data".to_owned()
    } else {
        "the layer that was tried gives other data".to_owned()
    };
    let problem = |change: &Change| {
        let fields = change.fields.iter().map(|field| format!("`{}`", field.path));
        let place = [change.title(), series(fields, "and")];
        let place = series(place.iter().filter(|part| !part.is_empty()), "at");
        Diagnostic::error(
            "inexpressible",
            format!("no layer can make the change to {place}: {why}"),
        )
        .help("nothing was written; undo that change in your copy")
        .in_file(edited.path.display())
    };
    let problems: Vec<_> = compare(result, wanted).changes.iter().map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(Error::verdict(problems)) }
}

/// Why a layer that gives the data wanted may still disappoint.
fn doubts(old: &Dataset, new: &Dataset) -> Vec<Layering> {
    fn repeats(dataset: &Dataset) -> impl Iterator<Item = (&str, &Record)> {
        let mut seen = HashSet::default();
        let keyed = dataset.items().map(|record| (record.identity.id.as_str(), record));
        keyed.filter(move |(id, record)| !id.is_empty() && !seen.insert((record.kind(), *id)))
    }
    let inherited: HashSet<_> = repeats(old).map(|(id, _)| id).collect();
    let copies = repeats(new).filter(|(id, _)| !inherited.contains(id));
    let mut doubts: Vec<_> = copies
        .map(|(id, record)| Layering::CopiedId { record: record.title(), id: id.to_owned() })
        .collect();
    if old.dialect == loreport_chummer::SR4 {
        doubts.push(Layering::OldEdition);
    }
    doubts
}

/// The differences that a layer does not carry, because Chummer never reads them.
fn left_out(base: &Node, edited: &Node) -> Vec<Layering> {
    fn attributes(root: &Node) -> Vec<&Node> {
        root.children().iter().filter(|child| child.is_attribute()).collect()
    }
    fn strays(root: &Node) -> Vec<&str> {
        let holders =
            root.elements().filter(|child| child.elements().next().is_some()).chain([root]);
        holders
            .flat_map(|holder| holder.all(loreport_ir::TEXT))
            .map(|text| text.text().trim())
            .collect()
    }
    let mut notes = Vec::new();
    if attributes(base) != attributes(edited) {
        notes.push(Layering::RootAttributesLeftOut);
    }
    if strays(base) != strays(edited) {
        notes.push(Layering::StrayTextLeftOut);
    }
    notes
}
