//! Detects the generation of the database from the structure of its entries, since no file states
//! it.

use loreport_ir::{Document, Node, Syntax, Value};

use crate::list_files::ListFile;
use crate::{TSONDB, V1};

pub(crate) const V2: &str = "v2";
pub(crate) const V2_TUPLE: &str = "v2-tuple";
pub(crate) const V2_EARLY: &str = "v2-early";

/// One way to spell an entry. Each dialect is one generation, except that v2-early is three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generation {
    V1,
    /// Schemas 0.1 and 0.2: `category_id`, and powers without a nested payload.
    Flat,
    /// Schema 0.3: as 0.4, but an enumeration is `{tag: X}`.
    Wrapped,
    /// Schema 0.4.
    Early,
    Tuple,
    V2,
    Tsondb,
}

impl Generation {
    /// The generations of `dialect`, with the one to write new entries in first.
    pub(crate) fn all_of(dialect: &str) -> &'static [Self] {
        match dialect {
            V1 => &[Self::V1],
            V2_EARLY => &[Self::Early, Self::Wrapped, Self::Flat],
            V2_TUPLE => &[Self::Tuple],
            TSONDB => &[Self::Tsondb],
            _ => &[Self::V2],
        }
    }

    /// The generation of one entry of a dataset in `dialect`.
    pub(crate) fn of(entry: &Node, dialect: &str) -> Self {
        let has = |path: &[&str]| entry.find(path).is_some();
        match Self::all_of(dialect)[0] {
            Self::Early if has(&["category_id"]) || has(&["culture", "tag"]) => Self::Flat,
            Self::Early if has(&["culture", "operation", "tag"]) => Self::Wrapped,
            usual => usual,
        }
    }
}

/// The dialect that most of `documents` show. Where none shows one, it is the default.
pub(crate) fn infer(documents: &[Document]) -> &'static str {
    let shown: Vec<_> = documents.iter().filter_map(shown_by).collect();
    let count = |sign| shown.iter().filter(|found| **found == sign).count();
    let tagged = count(Sign::Tagged) + count(Sign::Of(V2)) + count(Sign::Of(V2_TUPLE));
    let votes = |&dialect: &&'static str| {
        let own = count(Sign::Of(dialect));
        (if matches!(dialect, V2 | V2_TUPLE) { tagged } else { own }, own)
    };
    // The last of equals wins.
    [TSONDB, V1, V2_EARLY, V2_TUPLE, V2].into_iter().max_by_key(votes).unwrap_or(V2)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Of(&'static str),
    /// Tagged references without powers, which v2 and v2-tuple spell alike.
    Tagged,
}

fn shown_by(document: &Document) -> Option<Sign> {
    if ListFile::of(document).is_some() {
        return Some(Sign::Of(V1));
    }
    let entry = &document.root;
    if document.syntax == Syntax::Json {
        return Some(Sign::Of(TSONDB));
    }
    // The references vote, so that one mistyped reference cannot decide for the whole entry.
    let lists = ["skills", "primary_patron_cultures"].iter().filter_map(|key| entry.child(key));
    let references = entry.child("category").into_iter().chain(lists.flat_map(Node::children));
    let ids: Vec<_> = references.filter_map(|reference| reference.child("id")).collect();
    let plain = ids.iter().filter(|id| id.as_integer().is_some()).count();
    match entry.child("powers").map(|powers| &powers.value) {
        _ if 2 * plain > ids.len() => Some(Sign::Of(V2_EARLY)),
        _ if ids.is_empty() => entry.child("category_id").map(|_| Sign::Of(V2_EARLY)),
        Some(Value::List(_)) => Some(Sign::Of(V2_TUPLE)),
        Some(Value::Map(_)) => Some(Sign::Of(V2)),
        _ => Some(Sign::Tagged),
    }
}
