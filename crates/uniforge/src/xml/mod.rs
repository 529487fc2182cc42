//! XML of any layout as records, and back.
//!
//! The document record holds the rest of the file, and beside the mapping of fields, the paths of
//! the elements that are entries.

mod enclosing;
mod flat;
mod survey;

use loreport_ir::outline::{self, Part, Placed};
use loreport_ir::wording::series;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Node, Result, SECTION_FIELD, Str, Value};

use self::survey::Survey;
use crate::mapping::{FIELDS_FIELD, Mapping, Overrides};
use crate::{Extracted, METAPHYSIC, XML, values};

/// The root and the entries of our own layout.
const ROOT: &str = "metaphysics";
const ENTRY_PATH: &str = "/metaphysics/metaphysic";

/// The document's field for the path of an entry. The first is where new entries go.
pub(crate) const ENTRY_FIELD: &str = "#entry";

/// A record's field for its element's name, where that is not the usual one.
const ELEMENT_FIELD: &str = "#element";

pub(crate) fn recognises(root: &Node) -> bool {
    Survey::of(root, &Overrides::default()).is_ok_and(|survey| survey.is_evident)
}

pub(crate) fn entry_paths(dataset: &Dataset) -> Vec<Str> {
    let stored =
        dataset.document().into_iter().flat_map(|document| document.fields.all(ENTRY_FIELD));
    let paths: Vec<Str> = stored.map(|path| path.text().into()).collect();
    if paths.is_empty() { vec![ENTRY_PATH.into()] } else { paths }
}

/// The names in an entry's path: the root's, the address of its section, and its own.
fn parts(path: &str) -> (&str, &str, &str) {
    let (root, rest) = path.trim_start_matches('/').split_once('/').unwrap_or((ROOT, path));
    let (section, element) = rest.rsplit_once('/').unwrap_or(("", rest));
    (root, section, element)
}

pub(crate) fn read(root: &Node, overrides: &Overrides<'_>) -> Result<Extracted> {
    let Survey { paths, candidates, mapping, .. } = Survey::of(root, overrides)?;
    let classify = |ancestors: &[&Node]| classify(ancestors, &paths);
    let (mut frame, placed) = outline::split(&enclosing::lend(root, &paths, &mapping), &classify);
    let (_, usual_section, usual_element) = parts(&paths[0]);
    let records = placed.into_iter().map(|Placed { section, node }| {
        let mut fields = values::read(flat::flatten(&node, &mapping), &mapping);
        fields.extend((node.name != usual_element).then(|| Node::leaf(ELEMENT_FIELD, node.name)));
        fields.extend((section != usual_section).then(|| Node::leaf(SECTION_FIELD, section)));
        Node::element(METAPHYSIC, fields).at(node.span)
    });
    let mut records: Vec<_> = records.collect();
    frame.name = DOCUMENT.into();
    let own = paths.iter().map(|path| Node::leaf(ENTRY_FIELD, path.clone()));
    frame.children_mut().extend(own.chain([mapping.to_node()]));
    records.push(frame);

    let mut notes = mapping.notes(&candidates);
    if paths != [ENTRY_PATH] {
        let paths = series(paths.iter().map(|path| format!("`{path}`")), "and");
        notes.insert(0, Diagnostic::note("read-as", format!("took each {paths} for a metaphysic")));
    }
    Ok(Extracted { dialect: XML, records, notes })
}

fn classify(ancestors: &[&Node], paths: &[Str]) -> Vec<Part> {
    let here: String = ancestors.iter().flat_map(|node| ["/", &node.name]).chain(["/"]).collect();
    let onward: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(&here)).collect();
    let part = |child: &Node| {
        let leads_on =
            |path: &&str| path.split_once('/').is_some_and(|(first, _)| child.name == first);
        match onward.contains(&child.name.as_str()) {
            true => Part::Record,
            false if onward.iter().any(leads_on) => Part::Section,
            false => Part::Other,
        }
    };
    ancestors.last().map_or(&[][..], |parent| parent.children()).iter().map(part).collect()
}

pub(crate) fn write(dataset: &Dataset) -> Result<Node> {
    let (mapping, paths) = (Mapping::for_writing(dataset), entry_paths(dataset));
    let (root, usual_section, usual_element) = parts(&paths[0]);
    let kept = dataset.document().map_or(&[][..], |document| document.fields.children()).iter();
    let kept = kept.filter(|child| ![ENTRY_FIELD, FIELDS_FIELD].contains(&child.name.as_str()));
    let frame = Node::element(root, kept.cloned());
    let placed = dataset.items().map(|record| {
        let mut fields = record.fields.clone();
        let mut take =
            |name, usual| fields.remove(name).map_or(Str::new(usual), |field| field.text().into());
        let (section, element) =
            (take(SECTION_FIELD, usual_section), take(ELEMENT_FIELD, usual_element));
        let mut values = values::write(fields.children(), &mapping)?;
        enclosing::mark(&mut values, &mapping);
        let node = Node::new(element, Value::markup(flat::unflatten(values))).at(fields.span);
        Ok(Placed { section, node })
    });
    let mut root = outline::join(&frame, placed.collect::<Result<Vec<_>>>()?);
    enclosing::regroup(&mut root, &mapping);
    Ok(root)
}
