//! Gives a module that is made from a table or from another game what real modules have.
//!
//! The names and types follow CoreRPG's source and real modules. Fantasy Grounds was not run.

use foldhash::HashSet;
use loreport_ir::entry::put;
use loreport_ir::wording::{fold, plural};
use loreport_ir::{Dataset, Node, Record, SECTION_FIELD, TEXT};

use super::ability::DESCRIPTION;
use super::graft;
use crate::database::{self, types::FORMATTED};
use crate::identity::record;
use crate::{EDGE, EFFECT, ID_FIELD, TYPE, label};

const LIBRARY: &str = "library";

/// `dataset` as the module called `name`, which holds `existing` now. Its records keep their positions.
pub(super) fn module(dataset: &Dataset, existing: Option<&Dataset>, name: &str) -> Dataset {
    let before: Vec<_> = existing.iter().flat_map(|existing| existing.items()).collect();
    let unchanged: HashSet<_> = before.iter().map(|old| &old.fields).collect();
    let (mut records, mut mirrors): (Vec<_>, _) = (dataset.items().cloned().collect(), Vec::new());
    for own in records.iter_mut().filter(|own| !unchanged.contains(&own.fields)) {
        *own = as_reference(&own.fields).map_or(own.clone(), record);
        mirrors.extend(mirror(own));
    }
    let earlier: Vec<_> = before.iter().filter_map(|old| mirror(old)).collect();
    for new in mirrors {
        match records
            .iter_mut()
            .find(|own| database::is_in_master_list(own) && own.label() == new.label())
        {
            None => records.push(new),
            // One that the user has changed is theirs.
            Some(old)
                if earlier.iter().any(|mirror| has_same_effects(mirror, old))
                    && !has_same_effects(&new, old) =>
            {
                let others = old.fields.children().iter().filter(|field| !label::is_part(field));
                *old =
                    record(Node::map(EFFECT, new.fields.children().iter().chain(others).cloned()));
            }
            Some(_) => {}
        }
    }
    records.extend(dataset.document().cloned());
    let mut furnished = dataset.with_records(records);
    if let (None, Ok(mut root)) = (existing, database::write(&furnished))
        && root.child(LIBRARY).is_none()
    {
        root.children_mut().push(library(&furnished, name));
        furnished.records.retain(|own| !own.is_document());
        furnished.records.extend(
            database::read(&root).into_iter().filter(|own| own.is_document() || is_in_library(own)),
        );
    }
    furnished
}

/// A library's Edge or Hindrance, whose text is its `benefit`, for one that has a character's `description`.
fn as_reference(fields: &Node) -> Option<Node> {
    let is_new = fields.child(ID_FIELD).is_none() && fields.child(SECTION_FIELD).is_none();
    if ![EDGE, "hindrance"].contains(&&*fields.name)
        || !(is_new || fields.child("benefit").is_some())
    {
        return None;
    }
    let mut fields = fields.clone();
    if let Some(text) = fields.remove(DESCRIPTION) {
        let pieces = text
            .as_text()
            .map_or_else(|| text.children().to_vec(), |text| vec![Node::leaf(TEXT, text)]);
        put(
            &mut fields,
            Node::map("benefit", [Node::leaf(TYPE, FORMATTED), Node::element("p", pieces)]),
            &[label::NAME, "benefit"],
        );
    }
    let section =
        is_new.then(|| Node::leaf(SECTION_FIELD, format!("reference/{}", plural(&fields.name))));
    fields.children_mut().extend(section);
    Some(fields)
}

/// The effect that repeats the bonuses in the text of `own`, for the one list that is known to be shown.
fn mirror(own: &Record) -> Option<Record> {
    let expressions = graft::expressions(&own.fields);
    let fields = [Node::leaf(label::NAME, own.label())]
        .into_iter()
        .chain(expressions.iter().map(|node| (*node).clone()));
    (own.kind() != EFFECT && !expressions.is_empty()).then(|| record(Node::map(EFFECT, fields)))
}

fn has_same_effects(a: &Record, b: &Record) -> bool {
    a.label() == b.label() && graft::expressions(&a.fields) == graft::expressions(&b.fields)
}

fn is_in_library(own: &Record) -> bool {
    own.fields
        .text_of(SECTION_FIELD)
        .is_some_and(|section| section.split('/').next() == Some(LIBRARY))
}

/// Tells the records of `dataset` that only list or repeat others, and so mean nothing to another game.
pub(super) fn is_furniture(dataset: &Dataset) -> impl Fn(&Record) -> bool {
    let mirrors: foldhash::HashMap<_, _> = dataset
        .items()
        .filter_map(mirror)
        .map(|mirror| (mirror.label().to_owned(), mirror))
        .collect();
    move |own| {
        is_in_library(own)
            || (database::is_in_master_list(own)
                && mirrors.get(own.label()).is_some_and(|mirror| has_same_effects(mirror, own)))
    }
}

/// The module's entry in the library, with a link to the list of each kind of record that has one.
fn library(dataset: &Dataset, name: &str) -> Node {
    let typed = |field: &str, type_name: &str, content: Vec<Node>| {
        Node::map(field, [Node::leaf(TYPE, type_name)].into_iter().chain(content))
    };
    let string = |field: &str, text: &str| typed(field, "string", vec![Node::leaf(TEXT, text)]);
    let entry = |kind: &str| {
        let link = typed(
            "librarylink",
            "windowreference",
            vec![Node::leaf("class", "reference_list"), Node::leaf("recordname", "..")],
        );
        Node::map(
            kind,
            [
                link,
                string("name", &(kind[..1].to_uppercase() + &plural(kind)[1..])),
                string("recordtype", kind),
            ],
        )
    };
    let kinds = [EFFECT, EDGE, "hindrance", "item", "power", "npc", "vehicle"]
        .into_iter()
        .filter(|kind| dataset.of_kind(kind).next().is_some());
    let id = format!("module{}", String::from_iter(fold(name).chars().filter(char::is_ascii)));
    let fields = [
        Node::leaf("@static", "true"),
        string("categoryname", "House rules"),
        Node::element("entries", kinds.map(entry)),
        string("name", name),
    ];
    Node::map(LIBRARY, [Node::map(id, fields)])
}
