//! Makes a layer folder, table by table, from what Chummer is to load.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use loreport_chummer::layer::{LayerName, Layered, loaded};
use loreport_chummer::{Chummer, layer};
use loreport_diff::{Change, Diff};
use loreport_engine::native::NativeFile;
use loreport_engine::write::{Author, Delivery, Edits, Renamed, Writes, follow};
use loreport_engine::{Destination, Input, Origin};
use loreport_ir::wording::series;
use loreport_ir::{
    Dataset, Diagnostic, Disk, Document, Error, Format, Hints, Node, Result, Severity, Span,
    Syntax, checksum,
};
use loreport_report::notes::{Converting, Layering, Note};
use loreport_report::{Comparison, Presentation};
use loreport_shape::Catalog;

use crate::base::{Base, data_file};
use crate::earlier::{EarlierRules, remove};
use crate::edited::Edited;
use crate::folder::{Folder, Trial};
use crate::made_file;
use crate::manifest::{MANIFEST, manifest_in};
use crate::masked::masked;
use crate::sources::name_of;
use crate::wanted::{LoadedTable, Wanted};

/// A layer folder that is being made, table by table.
pub(crate) struct Maker<'a> {
    destination: &'a Destination<'a>,
    base: &'a Base<'a>,
    /// What the folder holds now, if it exists.
    present: Vec<Folder>,
    pub(crate) update: bool,
    pub(crate) keeps_rules: bool,
}

/// One table, with what Chummer is to load for it.
pub(crate) struct WantedTable<'a> {
    table: &'a str,
    original: Rc<NativeFile>,
    earlier: EarlierRules,
    game: Dataset,
    /// The game's data with the folder's earlier rules.
    pub(crate) layered: Input,
    pub(crate) result: Input,
    author: Author,
    /// The one copy that all rules come from, as a stamp names it.
    from: Option<String>,
    pub(crate) delivery: Delivery,
}

impl<'a> Maker<'a> {
    pub(crate) fn new(destination: &'a Destination<'a>, base: &'a Base<'a>) -> Result<Self> {
        let Destination { context, output: folder, .. } = *destination;
        let present = if context.is_folder(folder) {
            vec![Folder::open(context, folder)?]
        } else {
            Vec::new()
        };
        Ok(Self { destination, base, present, update: false, keeps_rules: true })
    }

    /// What Chummer loads for `table` now.
    pub(crate) fn layered(&self, table: &str) -> Result<Input> {
        let (sources, path) = (&self.base.sources, &self.base.tables[table]);
        let original = sources.open(path)?.document();
        let Trial { mut root, report, .. } =
            Trial::run(&original.root, table, &self.present, sources)?;
        remove(&mut root, &report.empty_copies.into_iter().collect());
        Ok(Input::unsaved(
            path,
            &Chummer,
            Chummer.read(&[Document { root, ..original }], &Hints::default())?,
        ))
    }

    /// The draft that keeps the rules for `table` as they are.
    pub(crate) fn draft(&self, table: &'a str, must_apply: bool) -> Result<WantedTable<'a>> {
        let (destination, sources) = (self.destination, &self.base.sources);
        let original = sources.open(&self.base.tables[table])?;
        let earlier = EarlierRules::read(
            destination,
            &self.present,
            (table, &original.parsed.root),
            sources,
            must_apply,
        )?;
        let read = |root: &Node| {
            Chummer
                .read(&[Document { root: root.clone(), ..original.document() }], &Hints::default())
        };
        let game = read(&original.parsed.root)?;
        let holder = if earlier.files.is_empty() { &original.path } else { destination.output };
        let layered =
            Input::unsaved(holder, &Chummer, game.with_records(read(&earlier.root)?.records));
        let result = Input::unsaved(&original.path, &Chummer, layered.dataset.clone());
        Ok(WantedTable {
            table,
            original,
            earlier,
            game,
            layered,
            result,
            author: Author::Editor,
            from: None,
            delivery: Delivery::default(),
        })
    }

    pub(crate) fn draft_of(&self, copy: &Edited<'a>) -> Result<WantedTable<'a>> {
        let Self { destination, update, keeps_rules, .. } = *self;
        let (mut draft, source) =
            (self.draft(copy.table, update)?, self.name_in_stamp(&copy.input.path));
        let WantedTable { earlier, game, layered, delivery, .. } = &mut draft;
        let (has_rules, are_own_rules) =
            (!earlier.files.is_empty(), source.is_some() && earlier.source == source);
        let before = LoadedTable {
            destination,
            game,
            layered,
            has_rules,
            are_own_rules,
            update,
            keeps_rules,
        };
        let Wanted { dataset, author, is_copy_alone } =
            before.wanted(&copy.input, &copy.aim, delivery)?;
        if let Origin::Sheet(sheet) = &copy.input.origin
            && let Some([_, exported]) =
                sheet.exported.as_ref().and_then(|exported| exported.copy.as_ref())
        {
            let in_copy =
                |finding: Diagnostic| finding.at(Span::default()).in_file(sheet.path.display());
            let found: Vec<_> = masked(exported, game, &dataset).into_iter().map(in_copy).collect();
            delivery.notes.extend((!found.is_empty()).then_some(Note::Findings(found)));
        }
        let result = Input { dataset, ..copy.input.clone() };
        Ok(WantedTable { result, author, from: source.filter(|_| is_copy_alone), ..draft })
    }

    /// Carries what the rows of a sheet rename into all tables, which may add drafts.
    pub(crate) fn follow_renames(&self, drafts: &mut Vec<WantedTable<'a>>) -> Result<()> {
        for position in 0..drafts.len() {
            let WantedTable {
                table, original, layered, result, author: Author::Sheet(cells), ..
            } = &drafts[position]
            else {
                continue;
            };
            let versions = [&layered.dataset, &result.dataset];
            let known = cells.sheet.export_id().map(|_| &cells.imported.renames[..]);
            let pairing =
                || loreport_diff::align_records(&versions[0].records, &versions[1].records);
            let Some(renamed) =
                Renamed::between(&Chummer, &original.path, versions, (known, true), pairing)
            else {
                continue;
            };
            // Each table goes by its stem here. One that cannot be read names nothing.
            let mut catalog = Catalog::default();
            for (other, layered) in
                self.base.tables.keys().filter_map(|other| Some((other, self.layered(other).ok()?)))
            {
                catalog.add(&format!("{other}.xml"), layered.dataset.clone(), layered.schema());
            }
            drafts.iter().for_each(|draft| {
                catalog.revise(&format!("{}.xml", draft.table), draft.result.dataset.clone())
            });
            let followed = follow(
                &catalog,
                &format!("{table}.xml"),
                (&Chummer, &result.dataset),
                renamed.renames(),
            );
            let notes = &mut drafts[position].delivery.notes;
            notes.extend(
                (!followed.unsure.is_empty())
                    .then(|| Converting::ReferencesStay(followed.unsure).into()),
            );
            for (name, dataset) in followed.datasets {
                let Some(table) =
                    self.base.tables.keys().find(|table| format!("{table}.xml") == name)
                else {
                    continue;
                };
                if drafts.iter().all(|draft| draft.table != table) {
                    drafts.push(self.draft(table, true)?);
                }
                for draft in drafts.iter_mut().filter(|draft| draft.table == table) {
                    (draft.result.dataset.records, draft.from) = (dataset.records.clone(), None);
                }
            }
        }
        Ok(())
    }

    /// The files for `drafts` and the manifest, and what their edits are to be checked against.
    pub(crate) fn deliveries(&self, mut drafts: Vec<WantedTable<'_>>) -> Result<Vec<Delivery>> {
        drafts.sort_by_key(|draft| draft.table);
        let others = self
            .base
            .tables
            .keys()
            .filter(|table| drafts.iter().all(|draft| draft.table != *table));
        let others: Vec<_> = others.filter_map(|table| self.other_table(table)).collect();
        let own =
            drafts.into_iter().map(|draft| self.deliver(draft)).collect::<Result<Vec<_>>>()?;
        Ok(own.into_iter().chain(others).chain(self.manifest()?).collect())
    }

    fn deliver(&self, draft: WantedTable<'_>) -> Result<Delivery> {
        let WantedTable {
            table,
            original,
            earlier,
            layered,
            result,
            author,
            from,
            mut delivery,
            ..
        } = draft;
        let (_, wanted) = data_file(&result)?;
        self.add_files(
            &mut delivery,
            (table, &earlier),
            [&original.parsed.root, &wanted],
            &result,
            from.as_deref(),
        )?;
        if self.destination.settings.dry_run {
            let (before, after) = (dataset(&earlier.root)?, dataset(&wanted)?);
            let (diff, schema) = (compare(&before, &after), Chummer.schema(&after));
            delivery.changes = Some((
                original.path.clone(),
                Comparison { diff, presentation: Presentation::default(), schema },
            ));
        }
        let assumed = Some(made_file::print(&wanted)?.source.bytes()?);
        let (before, after) = (Some(layered.dataset), result.dataset);
        delivery.edits = Some(Edits {
            format: &Chummer,
            path: original.path.clone(),
            before,
            after,
            author,
            assumed,
        });
        Ok(delivery)
    }

    /// Lets the edits be checked against what the folder makes of a table that the copy is not of.
    fn other_table(&self, table: &str) -> Option<Delivery> {
        self.present.iter().flat_map(|folder| folder.layers_for(table)).next()?;
        let (sources, path) = (&self.base.sources, &self.base.tables[table]);
        let trial =
            Trial::run(&sources.open(path).ok()?.parsed.root, table, &self.present, sources)
                .ok()?;
        let assumed = made_file::print(&trial.root).and_then(|parsed| parsed.source.bytes()).ok();
        let after = Dataset::empty(Chummer.about(), None);
        let edits = Edits {
            format: &Chummer,
            path: path.clone(),
            before: Some(after.clone()),
            after,
            author: Author::Patch,
            assumed,
        };
        Some(Delivery { edits: Some(edits), ..Delivery::default() })
    }

    /// How a stamp names the copy at `path`. It gives away no path, and holds while the two move
    /// together.
    fn name_in_stamp(&self, path: &Path) -> Option<String> {
        let context = self.destination.context;
        (!context.is_stream(path))
            .then(|| checksum(context.relative(self.destination.output, path).as_bytes()))
    }

    /// Puts the files of the layer that turns `start` into `wanted` in the place of the `earlier` ones.
    /// They are applied, to make sure.
    fn add_files(
        &self,
        delivery: &mut Delivery,
        (table, earlier): (&str, &EarlierRules),
        [start, wanted]: [&Node; 2],
        edited: &Input,
        from: Option<&str>,
    ) -> Result<()> {
        let (old, new) = (dataset(start)?, dataset(wanted)?);
        let pair = |old: &[Node], new: &[Node]| loreport_diff::align_for_splicing(old, new).old_of;
        let made = layer::make(start, wanted, &pair);
        let replaced: Vec<_> = made.replaced_sections().map(ToString::to_string).collect();
        let named = old.items().filter(|record| !record.identity.name.is_empty());
        let mut labels: HashMap<_, _> =
            named.map(|record| (record.fields.span, record.label())).collect();
        labels.extend(earlier.labels.iter().map(|(rule, label)| (*rule, label.as_str())));
        let [custom, amend] = LayerName::made_for(table);
        let is_unknown = LayerName::parse(&amend)
            .is_some_and(|name| name.applies_to(table) && name.table().is_none());

        let (mut layered, writes) = (Layered::new(start), &mut delivery.writes);
        for (name, root, labels) in
            [(custom, made.custom, &HashMap::default()), (amend, made.amend, &labels)]
        {
            let stamped = |root: &Node| {
                made_file::stamped(root, labels, from).map_err(|error| edited.locate_all(error))
            };
            if let Some((root, layer)) =
                root.as_ref().zip(LayerName::parse(&name).filter(|layer| layer.applies_to(table)))
            {
                layered.apply(&layer, &stamped(root)?.root)?;
            }
            if let Some(root) = earlier.with_misses(&name, root, &self.base.sources)? {
                writes.write(self.destination.output.join(name), stamped(&root)?.source.bytes()?);
            }
        }
        for path in &earlier.files {
            if writes.0.iter().all(|step| step.path != *path) {
                writes.remove(path);
            }
        }
        if !earlier.misses.is_empty() {
            let misses = earlier
                .misses
                .iter()
                .map(|miss| Diagnostic { severity: Severity::Warning, ..miss.clone() });
            delivery.notes.push(Note::Findings(self.base.sources.sorted(misses)));
            delivery.notes.push(Layering::RulesWithoutTarget(earlier.misses.len()).into());
        }
        confirm(&dataset(&layered.root())?, &new, table, edited)?;

        let diff = compare(&old, &new);
        let (table, changes) = (table.to_owned(), diff.summary());
        // Most tables of a folder's workbook are as they were, which is no news.
        if diff.is_empty() && edited.own_name() != edited.path {
            return Ok(());
        }
        let mut notes =
            vec![Layering::Made { table: table.clone(), changes, moved: diff.records_moved > 0 }];
        if is_unknown {
            notes.push(Layering::UnknownTable(table));
        }
        notes.extend((old.dialect == loreport_chummer::SR4).then_some(Layering::OldEdition));
        notes.extend(replaced.into_iter().map(Layering::SectionReplaced));
        notes.extend(left_out(start, wanted));
        delivery.notes.extend(notes.into_iter().map(Note::from));
        Ok(())
    }

    /// The manifest, if the folder has none.
    fn manifest(&self) -> Result<Option<Delivery>> {
        let Destination { context, output: folder, .. } = *self.destination;
        if manifest_in(context, folder).is_some() {
            return Ok(None);
        }
        let bytes = made_file::print(&layer::manifest(&name_of(&context.files.resolve(folder))))?
            .source
            .bytes()?;
        Ok(Some(Delivery::of(Writes::file(&folder.join(MANIFEST), bytes))))
    }
}

/// The records that Chummer would load from `root`, whatever its file is called.
pub(crate) fn dataset(root: &Node) -> Result<Dataset> {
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
