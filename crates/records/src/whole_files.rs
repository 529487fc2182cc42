//! Files that are one record each: tells them from files of tables, lifts them, and puts them back.
//!
//! In a pack each record also has the name of its file. A file there that is no record like the
//! others, such as a list, is a `document` of its own.

use foldhash::HashMap;
use loreport_ir::pack::FILE_FIELD;
use loreport_ir::{DOCUMENT, Dataset, Document, Node, Record, Result, Str, Syntax, Value};
use loreport_shape::Field;

use crate::likeness::are_alike;
use crate::markup::ROOT_FIELD;
use crate::sections::Section;
use crate::{typed, unwritable};

/// The kind of a JSON or YAML file's record. An XML file's is named after its root.
const ITEM: &str = "item";

/// An object with more keys than this is a table of texts or settings. Real records have under 80.
const MAX_FIELDS: usize = 100;

/// A file with fewer values than this outside its lists of records only gives those a heading. A
/// character has many more beside its items.
const HEADING_VALUES: usize = 24;

/// Nor is a file one record if its lists hold more than this many times its own values.
const LISTED_PER_OWN: usize = 30;

/// Whether `root`, which is alone in its file, is one record.
pub(crate) fn is_record(root: &Node, is_xml: bool) -> bool {
    // A file of texts may well have one for the word "name".
    let has_key = || !is_xml && !has_only_texts(root) && Field::learn([root]).key().is_some();
    could_be_record(root, is_xml) && (has_key_and_label(root) || has_key())
}

/// Whether four in five of `documents` are one record each, with much the same fields.
pub(crate) fn are_pack(documents: &[Document]) -> bool {
    let Some(first) = documents.first() else { return false };
    let is_xml = first.syntax == Syntax::Xml;
    if first.syntax == Syntax::JsonLines
        || documents.iter().any(|other| other.syntax != first.syntax)
    {
        return false;
    }
    let name = commonest_root(documents);
    let roots = documents.iter().map(|document| &document.root);
    let mut roots: Vec<_> =
        roots.filter(|root| root.name == name && could_be_record(root, is_xml)).collect();
    let shape = Field::learn(roots.iter().copied());
    let usual: Vec<_> = shape.children().iter().filter(|field| field.presence() > 0.5).collect();
    roots.retain(|root| {
        let shared = usual.iter().filter(|field| root.child(field.name()).is_some()).count();
        2 * shared >= usual.len() && 4 * shared >= root.children().len()
    });
    // The files of a translation have the same keys too, and each is a table of its own.
    let is_of_texts =
        roots.iter().all(|root| has_only_texts(root)) && usual.len() > HEADING_VALUES / 2;
    let fewest = match shape.key().filter(|key| 2 * key.values().len() > roots.len()) {
        _ if is_of_texts && !is_xml => usize::MAX,
        Some(_) => 2,
        None if !is_xml && roots.iter().all(|root| has_only_texts(root)) => usize::MAX,
        None => 3,
    };
    usual.len() >= 2 && roots.len() >= fewest && roots.len() * 5 >= documents.len() * 4
}

fn could_be_record(root: &Node, is_xml: bool) -> bool {
    let has_plain_value = root.children().iter().any(|field| field.value.scalar().is_some());
    if !matches!(root.value, Value::Map(_))
        || root.children().len() > MAX_FIELDS
        || !has_plain_value
    {
        return false;
    }
    let [own, listed] = values(root, is_xml);
    if is_xml {
        return listed <= own / 2;
    }
    let is_owner =
        || own >= HEADING_VALUES && listed <= own * LISTED_PER_OWN && has_key_and_label(root);
    listed <= own || is_owner()
}

fn has_key_and_label(root: &Node) -> bool {
    let shape = Field::learn([root]);
    shape.key().zip(shape.label()).is_some_and(|(key, label)| key.name() != label.name())
}

/// How many plain values `node` has outside lists of records, and how many inside them.
fn values(node: &Node, is_xml: bool) -> [usize; 2] {
    if node.children().is_empty() {
        return [usize::from(!is_xml || !node.text().is_empty()), 0];
    }
    let mut namesakes: HashMap<&str, usize> = HashMap::default();
    node.children().iter().for_each(|child| *namesakes.entry(&child.name).or_default() += 1);
    let is_table = !is_xml
        && node.children().len() > 2
        && matches!(node.value, Value::Map(_))
        && are_alike(node.children());
    node.children().iter().fold([0, 0], |[own, listed], child| {
        let [more, more_listed] = values(child, is_xml);
        let is_item = is_table
            || child.name.is_empty()
            || namesakes[child.name.as_str()] > 1
            || (is_xml && child.child("@id").is_some());
        if is_item && matches!(child.value, Value::Map(_)) && !(is_table && is_translation(node)) {
            [own, listed + more + more_listed]
        } else {
            [own + more, listed + more_listed]
        }
    })
}

/// Whether `node` holds the texts of one record by language, as in `{de-DE: …, en-US: …}`.
fn is_translation(node: &Node) -> bool {
    let is_locale = |name: &str| {
        name.len() <= 7 && name.split(['-', '_']).next().is_some_and(|language| language.len() == 2)
    };
    node.children().iter().all(|child| is_locale(&child.name))
}

fn has_only_texts(node: &Node) -> bool {
    node.as_text().is_some()
        || (matches!(node.value, Value::Map(_)) && node.children().iter().all(has_only_texts))
}

fn commonest_root(documents: &[Document]) -> Str {
    let mut counts: HashMap<&Str, usize> = HashMap::default();
    documents.iter().for_each(|document| *counts.entry(&document.root.name).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|&(name, count)| (count, name))
        .map(|(name, _)| name.clone())
        .unwrap_or_default()
}

/// The kind of the records that `documents` are.
pub(crate) fn kind(documents: &[Document]) -> Str {
    Some(commonest_root(documents))
        .filter(|name| !name.is_empty() && name != DOCUMENT)
        .unwrap_or(ITEM.into())
}

/// The fields of the record that `document` is.
pub(crate) fn lift(document: &Document, kind: &str, is_in_pack: bool) -> Node {
    let (root, is_xml) = (&document.root, document.syntax == Syntax::Xml);
    let mut fields =
        if is_xml { root.clone() } else { Node::map("", typed::fields(root)).at(root.span) };
    let has_other_root = is_xml && root.name != kind;
    let is_stray = is_in_pack && !matches!(root.value, Value::Map(_)) && !is_xml;
    fields.name = if is_stray { DOCUMENT } else { kind }.into();
    fields.children_mut().extend(has_other_root.then(|| Node::leaf(ROOT_FIELD, root.name.clone())));
    fields
        .children_mut()
        .extend(is_in_pack.then(|| Node::leaf(FILE_FIELD, document.file_name()).at(root.span)));
    fields
}

/// The inverse of [`lift`].
pub(crate) fn put_back(record: &Record, syntax: Syntax) -> Result<Node> {
    let mut record = record.clone();
    record.fields.remove(FILE_FIELD);
    if syntax != Syntax::Xml {
        return Ok(Node::new("", typed::value(&record)?).at(record.fields.span));
    }
    let name = record
        .fields
        .remove(ROOT_FIELD)
        .map_or(record.fields.name.clone(), |name| name.text().into());
    Ok(Node::element(name, record.fields.children().iter().cloned()).at(record.fields.span))
}

/// The root of the file that is the one record of `dataset`.
pub(crate) fn sole_root(dataset: &Dataset, section: &Section, syntax: Syntax) -> Result<Node> {
    let mut records = dataset.items();
    match (records.next(), records.next()) {
        (Some(only), None) => put_back(only, syntax),
        (_, Some(second)) => {
            let problem = unwritable(second, "would be a second record in a file that is one");
            Err(problem.help("to add files, convert the folder and not one file of it").into())
        }
        (None, None) => {
            let message = format!("the file is one {}, and would be left with none", section.kind);
            Err(loreport_ir::Diagnostic::error("unwritable", message)
                .help("delete the file instead")
                .into())
        }
    }
}
