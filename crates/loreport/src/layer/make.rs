//! `layer make`: a custom-data folder from an edited copy of the game's data.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use loreport_chummer::Chummer;
use loreport_chummer::layer::{self, LayerName, Layered, loaded};
use loreport_diff::{Change, Diff, Op};
use loreport_ir::wording::{count, series};
use loreport_ir::{
    Dataset, Diagnostic, Document, Error, Format, Hints, Node, Record, Result, Syntax,
};
use loreport_syntax::Source;

use super::base::{Base, tables_in};
use super::edited::Edited;
use super::folder::{Folder, MANIFEST, manifest_in, name_of};
use super::made_file;
use crate::Outcome;
use crate::commit::Plan;
use crate::error::public;
use crate::input::Input;
use crate::store::{FileSystem, Store, is_standard_stream};

/// How to [`make`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MakeOptions {
    /// Replace or remove the folder's layer files for the same data file, even those that were
    /// written or edited by hand.
    pub force: bool,
}

/// Writes to `folder` the layer that turns `base` into `edited`, having applied it to make sure
/// that it does. Either may be a data file or a data folder, and `edited` may be a carrier.
///
/// A manifest that is there already is kept, and so are the files for other data files.
pub fn make(
    base: impl AsRef<Path>,
    edited: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    options: &MakeOptions,
) -> crate::Result<Outcome> {
    public(|| {
        let (base, folder) = (Base::open(base.as_ref())?, folder.as_ref());
        if is_standard_stream(folder) || folder.is_file() {
            let problem =
                Diagnostic::error("several-files", "a layer is a folder, and this is not");
            return Err(problem.help("name a folder with -o").in_file(folder.display()).into());
        }
        let present = folder.is_dir().then(|| Folder::open(folder)).transpose()?;
        let mut job = Job { folder, present, options, plan: Plan::default(), notes: Vec::new() };
        let edited = edited.as_ref();
        let copies = if edited.is_dir() {
            tables_in(edited).into_values().collect()
        } else {
            vec![edited.to_owned()]
        };
        if copies.is_empty() {
            let problem = Diagnostic::error("not-a-base", "this folder holds no data files");
            return Err(problem.help("name the edited file").in_file(edited.display()).into());
        }
        for copy in copies {
            job.add_table(Edited::open(&copy, &base)?)?;
        }
        job.finish()
    })
}

struct Job<'a> {
    folder: &'a Path,
    /// What the folder holds now.
    present: Option<Folder>,
    options: &'a MakeOptions,
    plan: Plan,
    notes: Vec<String>,
}

impl Job<'_> {
    fn add_table(&mut self, copy: Edited<'_>) -> Result<()> {
        let Edited { input: edited, root: wanted, table, original: file } = copy;
        let start = &file.parsed.root;
        let [old, new] = [start, &wanted].map(dataset);
        let (old, new) = (old?, new?);

        let pair = |old: &[Node], new: &[Node]| loreport_diff::align_for_splicing(old, new).old_of;
        let made = layer::make(start, &wanted, &pair);
        let cautions: Vec<_> = made
            .replaced_sections()
            .map(|section| {
                format!(
                    "`<{section}>` is replaced whole, which undoes what earlier layers did to it"
                )
            })
            .collect();
        let named = old.items().filter(|record| !record.identity.name.is_empty());
        let labels: HashMap<_, _> = named.map(|it| (it.fields.span, it.label())).collect();
        let mut layered = Layered::new(start);
        let mut written = Vec::new();
        let [custom, amend] = LayerName::made_for(table);
        let is_unknown =
            LayerName::parse(&amend).is_some_and(|it| it.applies_to(table) && it.table().is_none());
        for (name, root, labels) in
            [(custom, made.custom, &HashMap::default()), (amend, made.amend, &labels)]
        {
            let Some(root) = root else { continue };
            let parsed = made_file::stamped(&root, labels).map_err(|it| edited.locate_all(it))?;
            if let Some(layer) = LayerName::parse(&name).filter(|it| it.applies_to(table)) {
                layered.apply(&layer, &parsed.root)?;
            }
            written.push((self.folder.join(name), parsed.source.bytes()?));
        }
        confirm(&dataset(&layered.root())?, &new, table, &edited)?;

        self.make_way(table, &written)?;
        self.plan.writes.extend(written);
        self.notes.extend(edited.notes.iter().cloned());
        self.notes.push(format!("{table}.xml: {}", summary(&compare(&old, &new))));
        self.notes.extend(is_unknown.then(|| {
            format!(
                "Chummer has no {table}.xml that loreport knows; give the base its usual name, or \
                 the layer may never load"
            )
        }));
        self.notes.extend(doubts(&old, &new));
        self.notes.extend(cautions.into_iter().chain(left_out(start, &wanted)));
        Ok(())
    }

    /// The folder's files for `table` must go, or they would add to what the new ones do.
    fn make_way(&mut self, table: &str, written: &[(PathBuf, Vec<u8>)]) -> Result<()> {
        for (_, path) in self.present.iter().flat_map(|folder| folder.layers_for(table)) {
            if !self.options.force {
                require_untouched(path)?;
            }
            // On Windows, a name that differs only in case is the file being written.
            let real = path.canonicalize().ok();
            if !written.iter().any(|(new, _)| new.canonicalize().ok() == real) {
                self.plan.removals.push(path.clone());
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Outcome> {
        if manifest_in(self.folder).is_none() {
            let absolute = self.folder.canonicalize().or_else(|_| std::path::absolute(self.folder));
            let name = name_of(absolute.as_deref().unwrap_or(self.folder));
            let bytes = made_file::print(&layer::manifest(&name))?.source.bytes()?;
            self.plan.writes.push((self.folder.join(MANIFEST), bytes));
        }
        let removed = self.plan.removals.clone();
        let mut outcome = self.plan.commit()?;
        self.notes.iter().for_each(|note| outcome.note(note));
        let (gone, wrote): (Vec<_>, Vec<_>) =
            outcome.changed.iter().cloned().partition(|path| removed.contains(path));
        for (verb, paths) in [("wrote", wrote), ("removed", gone)] {
            if !paths.is_empty() {
                let names = series(paths.iter().map(|path| name_of(path)), "and");
                outcome.note(format!("{verb} {names} in {}", self.folder.display()));
            }
        }
        if outcome.changed.is_empty() {
            outcome.note(format!("{} is up to date", self.folder.display()));
        }
        Ok(outcome)
    }
}

fn require_untouched(path: &Path) -> Result<()> {
    let text = Source::decode(FileSystem.read(path)?).map(|source| source.text).unwrap_or_default();
    if made_file::is_untouched(&text).map_err(|error| error.in_file(path.display()))? {
        return Ok(());
    }
    let message = "nothing was written: this file was written or edited by hand, and would be lost";
    let help = "name another folder; or get its changes into your copy with `loreport layer \
                apply`, and then use --force";
    Err(Diagnostic::error("needs-force", message).help(help).in_file(path.display()).into())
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
        .filter_map(|it| LayerName::parse(it))
        .any(|it| it.applies_to(table));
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

fn summary(diff: &Diff) -> String {
    let number = |op| diff.changes.iter().filter(|change| change.op() == op).count();
    let parts = [Op::Added, Op::Changed, Op::Removed].map(|op| (number(op), op.as_str()));
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> =
        parts.map(|&(number, verb)| format!("{} {verb}", count(number, "record"))).collect();
    let summary = if parts.is_empty() { "no data differs".to_owned() } else { parts.join(", ") };
    match diff.records_moved {
        0 => summary,
        _ => format!("{summary}; a layer cannot reorder records, which has no effect in Chummer"),
    }
}

/// Why a layer that gives the data wanted may still disappoint.
fn doubts(old: &Dataset, new: &Dataset) -> Vec<String> {
    fn repeats(dataset: &Dataset) -> impl Iterator<Item = (&str, &Record)> {
        let mut seen = HashSet::default();
        let keyed = dataset.items().map(|record| (record.identity.id.as_str(), record));
        keyed.filter(move |(id, record)| !id.is_empty() && !seen.insert((record.kind(), *id)))
    }
    let inherited: HashSet<_> = repeats(old).map(|(id, _)| id).collect();
    let copies = repeats(new).filter(|(id, _)| !inherited.contains(id)).map(|(id, record)| {
        format!("{} has the id {id}, and so has another; a copy needs its own", record.title())
    });
    let edition = "this is SR4 data, and only Chummer5a loads amend_ files";
    copies.chain((old.dialect == loreport_chummer::SR4).then(|| edition.to_owned())).collect()
}

/// The differences that a layer does not carry, because Chummer never reads them.
fn left_out(base: &Node, edited: &Node) -> Vec<String> {
    fn attributes(root: &Node) -> Vec<&Node> {
        root.children().iter().filter(|child| child.is_attribute()).collect()
    }
    fn strays(root: &Node) -> Vec<&str> {
        let holders = root.elements().filter(|it| it.elements().next().is_some()).chain([root]);
        holders.flat_map(|it| it.all(loreport_ir::TEXT)).map(|text| text.text().trim()).collect()
    }
    let differences = [
        (attributes(base) != attributes(edited), "the attributes of `<chummer>`"),
        (strays(base) != strays(edited), "stray text between the records"),
    ];
    let differing = differences.into_iter().filter(|(differs, _)| *differs);
    differing
        .map(|(_, what)| format!("left out: the change to {what}, which Chummer never reads"))
        .collect()
}
