//! What Chummer would reject or silently ignore.
//!
//! A rule reports only what is sure to go wrong or very likely a slip. Where real files use a
//! field in ways that the rule cannot judge, the rule stays silent. Names from other files, and what
//! a table's shape shows, are checked by the catalog.

mod attributes;
mod categories;
pub(crate) mod effects;
mod identity;
mod loading;
mod mentor;
mod placement;
mod shape;

use crate::SR5;
use loreport_ir::{Checker, Dataset, Diagnostic, FindingList, Node, Record, TEXT};

use crate::MENTOR;
use crate::file_name::Layer;
use crate::records::ROOT_FIELD;
use crate::references::is_effect_list;
use crate::schema::{ChummerSchema, holds_translations};

/// The tables whose bonuses never reach Chummer's list of effects. A vehicle reads what its mods
/// give it and passes over the rest, and so does a drug.
const TABLES_WITH_OWN_BONUSES: [&str; 3] = ["vehicles", "vessels", "drugcomponents"];

/// The findings on `dataset`.
pub(crate) fn check(dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
    let line = |node: &Node| checker.line(node.span);
    let table = crate::neighbours::table(dataset, checker.path());
    let mut found = check_records(dataset, &table, &line);
    let has_base =
        || checker.disk().is_file(&checker.path().with_file_name(format!("{table}.xml")));
    if Layer::of(dataset) == Some(Layer::Custom) && dataset.dialect == SR5 && !has_base() {
        found.extend(shape::check(dataset, &table));
    }
    for document in checker.documents() {
        found.extend(loading::wrong_name(document, checker));
        found.extend(loading::wrong_encoding(document, dataset, checker));
    }
    if Layer::of(dataset) == Some(Layer::Amend) {
        found.extend(
            crate::records::write(dataset)
                .iter()
                .flat_map(|written| crate::layer::lint(&written.root)),
        );
    }
    found
}

/// The findings on the records of `dataset`, which belong to the data file with the stem `table`.
pub(crate) fn check_records(dataset: &Dataset, table: &str, line: LineOf<'_>) -> Vec<Diagnostic> {
    let layer = Layer::of(dataset);
    let new_rules = || Rules { dataset, table, layer, found: FindingList::default() };
    let mut rules = new_rules();
    let document = dataset.document().map(|document| &document.fields);
    if document.is_some_and(|fields| fields.text_of(ROOT_FIELD) == Some("manifest")) {
        return Vec::new();
    }
    rules.root();
    // A language file holds translations, which only look like records.
    if holds_translations(dataset) {
        return rules.found.into_vec();
    }
    let mut batches: Vec<_> =
        dataset.records.chunks(BATCH).map(|batch| (new_rules(), batch)).collect();
    rayon::in_place_scope(|scope| {
        for (rules, records) in &mut batches {
            scope.spawn(|_| records.iter().for_each(|record| rules.record(record)));
        }
        if layer != Some(Layer::Amend) {
            rules.ids(line);
            rules.names(line);
            rules.categories();
            rules.placement();
        }
    });
    for (batch, _) in batches {
        rules.found.extend(batch.found.into_vec());
    }
    rules.found.into_vec()
}

/// How many records one thread takes at a time.
const BATCH: usize = 256;

/// Gives the line of a node.
type LineOf<'a> = &'a dyn Fn(&Node) -> Option<usize>;

struct Rules<'a> {
    dataset: &'a Dataset,
    table: &'a str,
    layer: Option<Layer>,
    found: FindingList,
}

impl Rules<'_> {
    fn report(&mut self, record: &Record, node: &Node, finding: Diagnostic) {
        let finding = finding.on(record, node);
        let record = if record.is_document() { None } else { finding.record };
        self.found.push(Diagnostic { record, ..finding });
    }

    /// The rules that need no other record.
    fn record(&mut self, record: &Record) {
        if self.layer != Some(Layer::Amend) && !record.is_document() {
            self.repeated_fields(record);
            if record.kind() == MENTOR {
                let schema = ChummerSchema::new(self.dataset.dialect, self.layer);
                self.mentor(record, schema.choices_need_a_bonus(&record.fields));
            }
        }
        self.within(record, &record.fields);
    }

    fn root(&mut self) {
        let Some(document) = self.dataset.document() else { return };
        let namespace = document.fields.child("@xmlns").filter(|xmlns| !xmlns.text().is_empty());
        if let Some(node) = document.fields.child(ROOT_FIELD).or(namespace) {
            let message = "Chummer ignores a file whose root is not `<chummer>` in no namespace";
            self.report(document, node, Diagnostic::error("wrong-root", message));
        }
    }

    /// The rules that hold at any depth.
    fn within(&mut self, record: &Record, node: &Node) {
        let is_effects = is_effect_list(&node.name) && !self.has_own_bonuses(record);
        let has_elements = node.elements().next().is_some();
        for child in node.children() {
            if is_effects && child.is_element() {
                self.effect(record, child);
            }
            match child.as_text() {
                Some(text) if has_elements && child.name == TEXT => self.stray(record, child, text),
                Some(text) if !text.is_ascii() => self.ligatures(record, child, text),
                Some(_) => self.attribute(record, node, child),
                None => self.within(record, child),
            }
        }
    }

    fn has_own_bonuses(&self, record: &Record) -> bool {
        // The kind decides where a file's name says nothing. Only armour has other mods.
        TABLES_WITH_OWN_BONUSES.contains(&self.table)
            || matches!(record.kind(), "drug" | "drugcomponent" | "vehicle")
            || (record.kind() == "mod" && self.table != "armor")
    }

    fn stray(&mut self, record: &Record, node: &Node, text: &str) {
        if !text.trim_ascii().is_empty() {
            let text = loreport_ir::wording::shorten(text.trim_ascii());
            let finding =
                Diagnostic::warning("stray-text", format!("`{text}` stands among elements"));
            self.report(record, node, finding.help("delete it, or put it in a `<!-- comment -->`"));
        }
    }

    fn ligatures(&mut self, record: &Record, node: &Node, text: &str) {
        const LIGATURES: [(char, &str); 7] = [
            ('ﬀ', "ff"),
            ('ﬁ', "fi"),
            ('ﬂ', "fl"),
            ('ﬃ', "ffi"),
            ('ﬄ', "ffl"),
            ('ﬅ', "st"),
            ('ﬆ', "st"),
        ];
        if let Some((ligature, letters)) =
            LIGATURES.iter().find(|(ligature, _)| text.contains(*ligature))
        {
            let message = format!("`{}` holds the ligature `{ligature}`, as from a PDF", node.name);
            let help = format!("type `{letters}` instead, or searches and filters will miss it");
            self.report(record, node, Diagnostic::warning("ligature", message).help(help));
        }
    }
}
