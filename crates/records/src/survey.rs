//! Decides where a file's records are.

use foldhash::{HashMap, HashSet};
use loreport_ir::wording::{plural, singular};
use loreport_ir::{Diagnostic, Document, Hints, Identity, Node, Result, Str, TEXT, Value};

use crate::likeness::{LONG_LIST, SMALLEST_TABLE, are_alike, holds_objects, is_structured};
use crate::sections::{AT, KEY, KEY_JOINER, LABEL, Scope, Section, Sections, parse_path};
use crate::{XML, typed, whole_files};

/// Each section is a sheet of the workbook, and nobody finds their way among more than these.
const MAX_SECTIONS: usize = 40;

type Path = Vec<Str>;

/// The sections of `documents`: those that the hints state, or the map's, or else those that they show.
pub(crate) fn sections(documents: &[Document], dialect: &str, hints: &Hints) -> Result<Sections> {
    if let Some(description) = &hints.grouping {
        return Ok(Sections::from_node(description));
    }
    let mut sections = Sections::default();
    let Some(Document { root, .. }) = documents.first() else { return Ok(sections) };
    let file = File { documents, root, is_xml: dialect == XML };
    let choices = &hints.map.records;
    let is_placed = choices.iter().any(|choice| choice.child(AT).is_some());
    let whole = choices
        .iter()
        .find(|choice| choice.text_of(AT).is_some_and(|at| Scope::of(at) != Scope::Part));
    if hints.is_pack || whole.is_some() || (!is_placed && whole_files::is_record(root, file.is_xml))
    {
        sections.add(file.whole(whole, hints)?);
        return Ok(sections);
    }
    for choice in choices.iter().filter(|choice| choice.child(AT).is_some()) {
        sections.add(file.chosen(choice, hints)?);
    }
    if sections.iter().next().is_some() {
        return Ok(sections);
    }
    let paths = if file.is_xml { repeated_elements(root, &[]) } else { tables(root, &[], true) };
    for path in paths.into_iter().take(MAX_SECTIONS) {
        let mut section = file.section(path);
        if sections.of_kind(&section.kind).is_some()
            && let [.., parent, _] = &section.path[..]
        {
            section.kind = format!("{}_{}", kind_named(parent), section.kind).into();
        }
        let kind = section.kind.clone();
        for choice in choices.iter().filter(|choice| choice.name.is_empty() || choice.name == kind)
        {
            file.override_fields(&mut section, choice);
        }
        sections.add(section);
    }
    for choice in choices {
        file.require_used(choice, &sections, hints)?;
    }
    Ok(sections)
}

struct File<'a> {
    /// The file, or all those of a pack.
    documents: &'a [Document],
    root: &'a Node,
    is_xml: bool,
}

impl File<'_> {
    /// The fields of the records at `path`. `None` if the file has no place for any there.
    fn records(&self, path: &[Str]) -> Option<Vec<Node>> {
        let find = |path: &[Str]| path.iter().try_fold(self.root, |node, name| node.child(name));
        if !self.is_xml {
            let container = find(path).filter(|node| node.value.scalar().is_none())?;
            return Some(typed::entries(container, ""));
        }
        let (name, parent) = path.split_last()?;
        let mut records: Vec<_> = find(parent)?.all(name).cloned().collect();
        // As in a record, bare text becomes the field `#text`.
        records.iter_mut().for_each(|record| _ = record.children_mut());
        (!records.is_empty()).then_some(records)
    }

    /// The fields of the records of `section`.
    fn records_of(&self, section: &Section) -> Vec<Node> {
        if section.scope == Scope::Part {
            return self.records(&section.path).unwrap_or_default();
        }
        let lift =
            |document| whole_files::lift(document, &section.kind, section.scope == Scope::Pack);
        self.documents.iter().map(lift).filter(|fields| fields.name == section.kind).collect()
    }

    /// The section in which each file is a record. A map's `choice` may have asked for it.
    fn whole(&self, choice: Option<&Node>, hints: &Hints) -> Result<Section> {
        let scope = if hints.is_pack { Scope::Pack } else { Scope::File };
        let named = choice.map(|choice| choice.name.clone()).filter(|kind| !kind.is_empty());
        let kind = named.unwrap_or_else(|| whole_files::kind(self.documents));
        let records = self.records_of(&Section { kind: kind.clone(), scope, ..Section::default() });
        let learned = Section::learn(Vec::new(), &records.iter().collect::<Vec<_>>(), self.is_xml);
        let mut section = Section { kind, scope, ..learned };
        for choice in &hints.map.records {
            if let Some(at) = choice.child(AT).filter(|at| Scope::of(at.text()) == Scope::Part) {
                let message =
                    format!("each file is one record here, so none is at `{}`", at.text());
                return Err(mistake(
                    message,
                    "leave out `at`, or name one of the files",
                    at,
                    hints,
                ));
            }
            self.override_fields(&mut section, choice);
            let mut alone = Sections::default();
            alone.add(section.clone());
            self.require_used(choice, &alone, hints)?;
        }
        Ok(section)
    }

    fn section(&self, path: Path) -> Section {
        let records = self.records(&path).unwrap_or_default();
        let mut section = Section::learn(path, &records.iter().collect::<Vec<_>>(), self.is_xml);
        section.kind = match section.path.last() {
            Some(element) if self.is_xml => element.clone(),
            Some(key) => kind_named(key),
            // A list that is the whole file has no name, but `patrol_id` says what it holds.
            None => (section.key.as_ref().and_then(|key| key.strip_suffix("_id")))
                .map(kind_named)
                .unwrap_or_default(),
        };
        section
    }

    /// The section that a map places with `at`.
    fn chosen(&self, choice: &Node, hints: &Hints) -> Result<Section> {
        let at = choice.child(AT).unwrap_or(choice);
        let path = parse_path(at.text());
        if self.records(&path).is_none() {
            let help = "give the keys that lead to a list or an object, as in `/data/totems`; in \
                        XML, the names from below the root down to the repeated element";
            return Err(mistake(
                format!("the file has no records at `{}`", at.text()),
                help,
                at,
                hints,
            ));
        }
        let mut section = self.section(path);
        if !choice.name.is_empty() {
            section.kind = choice.name.clone();
        }
        self.override_fields(&mut section, choice);
        let mut alone = Sections::default();
        alone.add(section.clone());
        self.require_used(choice, &alone, hints)?;
        Ok(section)
    }

    /// Takes the map's key and label, if the section's records have such fields.
    fn override_fields(&self, section: &mut Section, choice: &Node) {
        let records = self.records_of(section);
        for (name, field) in [(KEY, &mut section.key), (LABEL, &mut section.label)] {
            let Some(wanted) = choice.text_of(name) else { continue };
            let spelt = |wanted: &str| {
                let path: Vec<_> = wanted.split('.').collect();
                let is_nested = |record: &Node| name == LABEL && record.find(&path).is_some();
                let is_present = |field: &String| {
                    records.iter().any(|record| record.child(field).is_some() || is_nested(record))
                };
                [wanted.to_owned(), format!("@{wanted}")].into_iter().find(is_present)
            };
            let parts = || wanted.split(KEY_JOINER).map(spelt).collect::<Option<Vec<_>>>();
            let several = || parts().filter(|_| name == KEY).map(|parts| parts.join(KEY_JOINER));
            if let Some(found) = spelt(wanted).or_else(several) {
                *field = Some(found.into());
            }
        }
    }

    /// Refuses a key or a label that no section took, since it is most likely misspelt.
    fn require_used(&self, choice: &Node, sections: &Sections, hints: &Hints) -> Result<()> {
        for wanted in choice.children().iter().filter(|setting| setting.name != AT) {
            let is_taken = |section: &Section| {
                let field = if wanted.name == KEY { &section.key } else { &section.label };
                let field = field.as_deref().unwrap_or_default();
                field == wanted.text() || field.replace('@', "") == wanted.text().replace('@', "")
            };
            if !sections.iter().any(is_taken) {
                let kind = if choice.name.is_empty() { "record" } else { &choice.name };
                let message = format!("no {kind} has a field `{}`", wanted.text());
                return Err(mistake(message, "name a field that the records have", wanted, hints));
            }
        }
        Ok(())
    }
}

fn mistake(message: String, help: &str, setting: &Node, hints: &Hints) -> loreport_ir::Error {
    hints.map.locate(Diagnostic::error("invalid-map", message).help(help), setting.span).into()
}

/// `risk_string` for the key `risk strings`.
fn kind_named(key: &str) -> Str {
    let words: Vec<_> = key.split(|letter: char| !letter.is_alphanumeric()).collect();
    singular(words.join("_").trim_matches('_')).into()
}

/// The paths of the lists and objects of records at or under `node`, which is at `path`. A node
/// that has no plain values beside it `is_main`, and counts however small it is.
fn tables(node: &Node, path: &[Str], is_main: bool) -> Vec<Path> {
    let (entries, here) = (node.children(), vec![path.to_vec()]);
    match node.value {
        Value::List(_) if path.is_empty() || holds_objects(node) || entries.len() >= LONG_LIST => {
            here
        }
        Value::Map(_) if entries.is_empty() && !path.is_empty() => Vec::new(),
        Value::Map(_) if node.value.untagged().scalar().is_some() => Vec::new(),
        Value::Map(_) if !entries.iter().any(is_structured) => {
            if is_main || entries.len() >= SMALLEST_TABLE { here } else { Vec::new() }
        }
        Value::Map(_) if are_alike(entries) => here,
        Value::Map(_) => {
            let are_main = is_main && entries.iter().all(|entry| entry.value.scalar().is_none());
            let mut names = HashSet::default();
            let parts =
                entries.iter().filter(|entry| !entry.name.is_empty() && names.insert(&entry.name));
            let below = |part: &Node| tables(part, &extended(path, &part.name), are_main);
            let found: Vec<_> = parts.flat_map(below).collect();
            if found.len() > MAX_SECTIONS || (found.is_empty() && is_main) { here } else { found }
        }
        _ => Vec::new(),
    }
}

/// The paths of the elements under `parent` that repeat, or evidently could.
fn repeated_elements(parent: &Node, path: &[Str]) -> Vec<Path> {
    // Elements amid text are markup, as `<b>` is.
    if parent.child(TEXT).is_some() {
        return Vec::new();
    }
    let mut counts: HashMap<&str, usize> = HashMap::default();
    parent.elements().for_each(|child| *counts.entry(&child.name).or_default() += 1);
    let mut found = Vec::new();
    for child in parent.elements() {
        let Some(count) = counts.remove(child.name.as_str()) else { continue };
        let path = extended(path, &child.name);
        if count > 1 || parent.name == plural(&child.name) {
            found.push(path);
            continue;
        }
        let below = repeated_elements(child, &path);
        let is_lone_record = below.is_empty()
            && parent.elements().nth(1).is_none()
            && !Identity::conventional(child).is_empty();
        found.extend(if is_lone_record { vec![path] } else { below });
    }
    found
}

fn extended(path: &[Str], name: &Str) -> Path {
    [path, std::slice::from_ref(name)].concat()
}

#[cfg(test)]
mod tests {
    use loreport_ir::Syntax;
    use loreport_syntax::{Encoding, Parsed, Source};

    use super::*;

    fn found(text: &str) -> String {
        let (syntax, dialect) =
            if text.starts_with('<') { (Syntax::Xml, XML) } else { (Syntax::Yaml, crate::YAML) };
        let parsed = Parsed::new(syntax, Source::new(text.into(), Encoding::default()), 0).unwrap();
        let document = Document { path: "file".into(), syntax, root: parsed.root };
        let sections = sections(&[document], dialect, &Hints::default()).unwrap();
        sections
            .iter()
            .map(|section| format!("{} {section}", section.kind))
            .collect::<Vec<_>>()
            .join("; ")
    }

    #[test]
    fn sections_are_found_in_json_and_yaml() {
        for (text, expected) in [
            ("[{patrol_id: a}, {patrol_id: b}]", "patrol at / (key patrol_id)"),
            ("[{id: 1, name: A}]", "record at / (key id, label name)"),
            ("[eel, pike]", "record at / (no key)"),
            ("{burn: {days: 1}, cut: {days: 2}}", "record at / (key #key)"),
            ("{eel: An eel., pike: [A, B]}", "record at / (key #key)"),
            ("{en: {eel: An eel.}}", "en at /en (key #key)"),
            ("{version: 2, size: {min: 1}, totems: [{name: A}]}", "totem at /totems (key name)"),
            (
                "{texts: {a: x, b: y, c: z}, kin groups: {d: [a], e: [b], f: [c]}}",
                "text at /texts (key #key); kin_group at /kin groups (key #key)",
            ),
            (
                "{v: 1, a/b: {items: [{id: 1}]}, c: {items: [{id: 1}]}}",
                "item at /a~1b/items (key id); c_item at /c/items (key id)",
            ),
            ("{v: 1, documents: [{id: 1}]}", "document_2 at /documents (key id)"),
            ("just text", ""),
            (
                "{_id: a1, name: Eel, system: {cost: 1}}",
                "item in the whole file (key _id, label name)",
            ),
            ("{name: Name, ok: Fine, quit: Leave}", "record at / (key #key)"),
            (
                "{name: Fen, totems: [{id: 1, page: 2}, {id: 2, page: 3}]}",
                "totem at /totems (key id)",
            ),
            (
                "[{id: a1, description: Eel}, {id: a2, description: Pike}]",
                "record at / (key id, label description)",
            ),
            ("[{id: 1, texts: {en: {name: Eel}}}]", "record at / (key id, label texts.en.name)"),
            ("[{id: eel, type: charm}, {id: eel, type: recipe}]", "record at / (key type + id)"),
            (
                "[{label: mat, defName: A}, {label: mat, defName: B}]",
                "record at / (key defName, label label)",
            ),
        ] {
            assert_eq!(found(text), expected, "{text}");
        }
    }

    #[test]
    fn sections_are_found_in_xml() {
        for (text, expected) in [
            ("<a><v>1</v><totem id='1'/><totem id='2'/></a>", "totem at /totem (key @id)"),
            ("<a><totems><totem><x>1</x></totem></totems></a>", "totem at /totems/totem (no key)"),
            ("<a><totem><name>Eel</name></totem></a>", "totem at /totem (key name)"),
            ("<p>Some <b>bold</b> and <b>brave</b> text</p>", ""),
        ] {
            assert_eq!(found(text), expected, "{text}");
        }
    }
}
