//! What Chummer would reject or silently ignore.
//!
//! A rule reports only what is sure to go wrong or very likely a slip. Where real files use a
//! field in ways that the rule cannot judge, the rule stays silent.

pub(crate) mod catalogue;
pub(crate) mod effects;
mod identity;
mod mentor;
mod placement;
mod references;

use loreport_ir::{Checker, Dataset, Diagnostic, Node, Record, TEXT};

use self::catalogue::Catalogue;
use self::references::Mention;
use crate::file_name::Layer;
use crate::records::ROOT_FIELD;
use crate::schema::{Fields, is_effect_list};
use crate::{MENTOR, ROOT};

/// The findings on `dataset`, with names looked up in the files beside it.
pub(crate) fn check(dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
    let line = |node: &Node| checker.line(node.span);
    let mut found = check_against(dataset, &Catalogue::beside(checker), &line);
    if Layer::of(dataset) == Some(Layer::Amend) {
        found.extend(
            crate::records::write(dataset).iter().flat_map(|it| crate::layer::lint(&it.root)),
        );
    }
    found
}

/// The findings on `dataset`.
pub(crate) fn check_against(
    dataset: &Dataset,
    catalogue: &Catalogue<'_>,
    line: Line<'_>,
) -> Vec<Diagnostic> {
    let layer = Layer::of(dataset);
    let new_rules = || Rules { dataset, layer, found: Vec::new(), mentions: Vec::new() };
    let mut rules = new_rules();
    let document = dataset.document().map(|document| &document.fields);
    if document.is_some_and(|it| it.text_of(ROOT_FIELD) == Some("manifest")) {
        return Vec::new();
    }
    rules.root();
    // A language file holds translations, which only look like records.
    if document.is_some_and(|it| it.child(ROOT).is_some()) {
        return rules.found;
    }
    let mut batches: Vec<_> = dataset.records.chunks(BATCH).map(|it| (new_rules(), it)).collect();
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
        rules.found.extend(batch.found);
        rules.found.extend(batch.mentions.iter().filter_map(|it| it.resolve(catalogue)));
    }
    rules.found
}

/// How many records one thread takes at a time.
const BATCH: usize = 256;

/// Gives the line of a node.
type Line<'a> = &'a dyn Fn(&Node) -> Option<usize>;

struct Rules<'a> {
    dataset: &'a Dataset,
    layer: Option<Layer>,
    found: Vec<Diagnostic>,
    /// The names that other files must define. They are looked up once all have been gathered.
    mentions: Vec<Mention>,
}

impl Rules<'_> {
    fn report(&mut self, record: &Record, node: &Node, finding: Diagnostic) {
        let finding = finding.on(record, node);
        let record = finding.record.filter(|_| !record.is_document());
        self.found.push(Diagnostic { record, ..finding });
    }

    /// The rules that need no other record.
    fn record(&mut self, record: &Record) {
        if self.layer != Some(Layer::Amend) && !record.is_document() {
            self.repeated_fields(record);
            if record.kind() == MENTOR {
                let schema = Fields::new(self.dataset.dialect, self.layer);
                self.mentor(record, schema.choices_need_a_bonus(&record.fields));
            }
        }
        self.book(record);
        self.within(record, &record.fields);
    }

    fn root(&mut self) {
        let Some(document) = self.dataset.document() else { return };
        let namespace = document.fields.child("@xmlns").filter(|it| !it.text().is_empty());
        if let Some(node) = document.fields.child(ROOT_FIELD).or(namespace) {
            let message = "Chummer ignores a file whose root is not `<chummer>` in no namespace";
            self.report(document, node, Diagnostic::error("wrong-root", message));
        }
    }

    /// The rules that hold at any depth.
    fn within(&mut self, record: &Record, node: &Node) {
        let is_effects = is_effect_list(&node.name);
        let has_elements = node.elements().next().is_some();
        for child in node.children() {
            if is_effects && child.is_element() {
                self.effect(record, child);
            }
            match child.as_text() {
                Some(text) if has_elements && child.name == TEXT => self.stray(record, child, text),
                Some(text) if !text.is_ascii() => self.ligatures(record, child, text),
                Some(_) => {}
                None => self.within(record, child),
            }
        }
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
        if let Some((ligature, letters)) = LIGATURES.iter().find(|(it, _)| text.contains(*it)) {
            let message = format!("`{}` holds the ligature `{ligature}`, as from a PDF", node.name);
            let help = format!("type `{letters}` instead, or searches and filters will miss it");
            self.report(record, node, Diagnostic::warning("ligature", message).help(help));
        }
    }
}
