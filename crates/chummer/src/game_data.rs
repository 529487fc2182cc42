//! Judges what layers make of the game's data, by the rules and the shape of that data.
//!
//! A layer answers only for what it brings about. The faults of the game's own files are left out.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_ir::wording::count;
use loreport_ir::{Dataset, Diagnostic, Document, Hints, Node, Result, remove_known};
use loreport_shape::Catalog;

use crate::check::check_records;
use crate::layer::LayerName;
use crate::records::read;
use crate::schema::ChummerSchema;

/// The game's data files before any layer.
pub struct GameData {
    /// By the stem of the file.
    tables: BTreeMap<String, DataFile>,
    catalog: Catalog,
}

struct DataFile {
    document: Document,
    dataset: Dataset,
    /// The findings that the file has by itself.
    own_findings: OnceCell<Vec<Diagnostic>>,
}

impl GameData {
    /// The data made of these files, each with its stem.
    pub fn new(documents: impl IntoIterator<Item = (String, Document)>) -> Result<Self> {
        let mut tables = BTreeMap::new();
        for (stem, document) in documents {
            let dataset = read(&document, &Hints::default())?;
            tables.insert(stem, DataFile { document, dataset, own_findings: OnceCell::new() });
        }
        Ok(Self { catalog: catalog_of(&tables), tables })
    }

    /// The findings on the layer `files`, and on the data that they lead to. `layered` has the new
    /// root of each table that they were applied to, and `line` gives the line of a node.
    pub fn check(
        &self,
        files: &[(&LayerName, Document)],
        layered: &BTreeMap<&str, Node>,
        line: &dyn Fn(&Node) -> Option<usize>,
    ) -> Result<Vec<Diagnostic>> {
        let mut catalog = catalog_of(&self.tables);
        let mut revised = Vec::new();
        for (&stem, root) in layered {
            let Some(table) = self.tables.get(stem) else { continue };
            let document = Document { root: root.clone(), ..table.document.clone() };
            let dataset = read(
                &document,
                &Hints { dialect: Some(table.dataset.dialect), ..Hints::default() },
            )?;
            catalog.revise(&file_name(stem), dataset.clone());
            revised.push((stem, table, dataset));
        }
        let mut found = Vec::new();
        for (name, document) in files {
            let (stem, dataset) =
                (name.table().unwrap_or_default(), read(document, &Hints::default())?);
            let mut own = check_records(&dataset, stem, line);
            // Without its table a file was not applied, but what it names may still be at hand.
            if !layered.contains_key(stem) {
                let (path, schema) =
                    (document.path.display().to_string(), ChummerSchema::of(&dataset));
                catalog.add_layer(&path, &file_name(stem), dataset, Box::new(schema));
                own = catalog.check(&path, || own);
            }
            found.extend(own);
        }
        for (stem, table, dataset) in &revised {
            found.extend(self.new_findings(stem, table, dataset, &catalog));
            found.extend(orphans(stem, table, dataset, &catalog, layered));
        }
        Ok(found)
    }

    fn new_findings(
        &self,
        stem: &str,
        table: &DataFile,
        after: &Dataset,
        catalog: &Catalog,
    ) -> Vec<Diagnostic> {
        let findings = |dataset, catalog: &Catalog| {
            catalog.check(&file_name(stem), || check_records(dataset, stem, &|_| None))
        };
        let mut found = findings(after, catalog);
        // A layer that declares categories does not oblige the game's own mentors to have one.
        let originals: HashSet<_> = table.dataset.items().map(|record| &record.fields).collect();
        let untouched =
            after.items().map(|record| &record.fields).filter(|fields| originals.contains(fields));
        let untouched: HashSet<_> = untouched.map(|fields| fields.span).collect();
        found.retain(|finding| {
            finding.code != "missing-field" || !untouched.contains(&finding.span)
        });
        if !found.is_empty() {
            let inherited =
                table.own_findings.get_or_init(|| findings(&table.dataset, &self.catalog));
            // A record that a layer renames still stands where it stood.
            let labels: HashMap<_, _> =
                after.items().map(|record| (record.fields.span, record.label())).collect();
            let renamed = |label: &str| {
                let record = table.dataset.items().find(|record| record.label() == label)?;
                labels.get(&record.fields.span).map(|&label| label.to_owned())
            };
            remove_known(&mut found, inherited, &renamed);
        }
        found
    }
}

/// A warning for each record that the layers remove or rename while other tables still name it.
/// The tables that are `layered` themselves have a finding at each such place already.
fn orphans(
    stem: &str,
    table: &DataFile,
    after: &Dataset,
    catalog: &Catalog,
    layered: &BTreeMap<&str, Node>,
) -> Vec<Diagnostic> {
    let remaining: HashSet<_> =
        after.items().map(|record| (record.kind(), &record.identity)).collect();
    let gone = table
        .dataset
        .items()
        .filter(|record| !remaining.contains(&(record.kind(), &record.identity)));
    let (gone, mut found): (Vec<_>, _) = (gone.collect(), Vec::new());
    for (record, mut uses) in gone.iter().zip(catalog.uses_of_each(&file_name(stem), &gone)) {
        uses.retain(|place| {
            place.is_dangling && !layered.contains_key(place.file.trim_end_matches(".xml"))
        });
        let Some(first) = uses.first() else { continue };
        let message = format!(
            "the layers remove or rename {}, which the game's data names in {}",
            record.title(),
            count(uses.len(), "place"),
        );
        let help = "amend those places too, or hide the record instead, with `<hide />`";
        found.push(Diagnostic::warning("still-used", message).help(help).at(first.span));
    }
    found
}

fn catalog_of(tables: &BTreeMap<String, DataFile>) -> Catalog {
    let mut catalog = Catalog::default();
    for (stem, DataFile { dataset, .. }) in tables {
        catalog.add(&file_name(stem), dataset.clone(), Box::new(ChummerSchema::of(dataset)));
    }
    catalog
}

fn file_name(stem: &str) -> String {
    format!("{stem}.xml")
}
