//! One file of a dataset: what part it plays, its entries by id, and the `document` record that
//! holds the rest of it.

use std::fmt;
use std::path::Path;

use loreport_ir::{DOCUMENT, Diagnostic, Document, Node, Result, Syntax, Value};

use crate::file_name::{self, FileRole, is_safe_language};
use crate::vocabulary::Category;
use crate::{BIOME, CATEGORY, ENGLISH, TAGS};

/// The document's field that says `dict` or `names`.
const FILE: &str = "file";
const LANGUAGE: &str = "language";
/// The key around the names, where it is not the language. It is null if there is none.
pub(crate) const WRAPPER: &str = "wrapper";
/// The keys that stand beside the wrapper.
pub(crate) const BESIDE: &str = "beside";
/// The file's whole tree, where it is not spread over the records.
pub(crate) const CONTENT: &str = "content";

impl FileRole {
    pub(crate) fn of(document: &Document) -> Self {
        Self::at(&document.path, &document.root)
    }

    /// The part that `root` would play at `path`. The game's own paths decide; elsewhere the
    /// content does, and the name only says which language.
    pub(crate) fn at(path: &Path, root: &Node) -> Self {
        if let Some(role) = file_name::role_in_game(path) {
            return role;
        }
        match file_name::language_in_name(path) {
            _ if looks_like_dict(root) => Self::Dict,
            Some(language) => Self::Names(language.into()),
            None if looks_like_names(root) => {
                let key = wrapper(root, ENGLISH).map(|at| root.children()[at].name.as_str());
                Self::Names(key.filter(|key| is_safe_language(key)).unwrap_or(ENGLISH).into())
            }
            None => Self::Dict,
        }
    }

    /// The role that the fields of a `document` record state.
    pub(crate) fn stated(fields: &Node) -> Option<Self> {
        match fields.text_of(FILE)? {
            "dict" => Some(Self::Dict),
            "names" => Some(Self::Names(fields.text_of(LANGUAGE)?.into())),
            _ => None,
        }
    }

    /// The fields of the `document` record of a file with nothing unusual about it.
    pub(crate) fn frame(&self) -> Node {
        match self {
            Self::Dict => Node::map(DOCUMENT, [Node::leaf(FILE, "dict")]),
            Self::Names(language) => {
                let language = Node::leaf(LANGUAGE, language.clone());
                Node::map(DOCUMENT, [Node::leaf(FILE, "names"), language])
            }
        }
    }
}

impl fmt::Display for FileRole {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dict => out.write_str("dict"),
            Self::Names(language) => write!(out, "{language} names"),
        }
    }
}

pub(crate) fn recognises(document: &Document) -> bool {
    let Document { path, syntax, root } = document;
    *syntax == Syntax::Json
        && (file_name::has_usual_stem(path) || looks_like_dict(root) || looks_like_names(root))
}

fn is_object(node: &Node) -> bool {
    matches!(node.value, Value::Map(_))
}

/// The game has many other dicts with a `category` or with `tags`, so one key is no evidence.
fn looks_like_dict(root: &Node) -> bool {
    let is_place = |entry: &Node| {
        let keys = [CATEGORY, BIOME, TAGS].iter().filter(|key| entry.child(key).is_some()).count();
        let has_our_words = Category::of_id(&entry.name).is_some()
            || entry.text_of(CATEGORY).and_then(Category::named).is_some();
        keys + usize::from(has_our_words) * 2 >= 3
    };
    is_object(root) && root.children().iter().any(is_place)
}

fn looks_like_names(root: &Node) -> bool {
    let entries = wrapper(root, ENGLISH).map_or(root, |at| &root.children()[at]).children();
    let is_name =
        |entry: &&Node| entry.as_text().is_some() && Category::of_id(&entry.name).is_some();
    !entries.is_empty() && 2 * entries.iter().filter(is_name).count() >= entries.len()
}

/// The position of the object that holds the names, unless they stand at the top.
fn wrapper(root: &Node, language: &str) -> Option<usize> {
    let keys = if is_object(root) { root.children() } else { &[] };
    let own = keys.iter().position(|key| is_object(key) && key.name == language);
    own.or_else(|| {
        keys.iter().position(|entry| is_object(entry) && Category::of_id(&entry.name).is_none())
    })
}

/// A file taken apart.
pub(crate) struct PoiFile {
    /// The fields of its `document` record.
    pub(crate) frame: Node,
    /// Each is named after an id.
    pub(crate) entries: Vec<Node>,
}

impl PoiFile {
    pub(crate) fn split(role: &FileRole, root: &Node) -> Self {
        let mut frame = role.frame().at(root.span);
        let mut note = |name: &str, value, span| {
            frame.children_mut().push(Node::new(name, value).at(span));
        };
        let mut entries = root.children().to_vec();
        if !is_object(root) {
            note(CONTENT, root.value.clone(), root.span);
            entries.clear();
        } else if let FileRole::Names(language) = role {
            match wrapper(root, language).map(|at| entries.remove(at)) {
                None => note(WRAPPER, Value::Null, root.span),
                Some(wrapper) => {
                    if wrapper.name != *language {
                        note(WRAPPER, Value::Text(wrapper.name.clone()), wrapper.span);
                    }
                    let beside = std::mem::replace(&mut entries, wrapper.children().to_vec());
                    if !beside.is_empty() {
                        note(BESIDE, Value::Map(beside.into()), root.span);
                    }
                }
            }
        }
        Self { frame, entries }
    }

    /// The inverse of [`split`](Self::split).
    pub(crate) fn join(self, role: &FileRole) -> Result<Node> {
        let Self { frame, entries } = self;
        if let Some(content) = frame.child(CONTENT) {
            if entries.is_empty() {
                return Ok(Node::new("", content.value.clone()));
            }
            let message = format!("the {role} file is given whole, so no record can add to it");
            let help = format!("remove `{CONTENT}` from its `document` record");
            return Err(Diagnostic::error("unwritable", message)
                .help(help)
                .at(content.span)
                .into());
        }
        let key = match (role, frame.child(WRAPPER)) {
            (FileRole::Dict, _) => None,
            (_, Some(wrapper)) => wrapper.as_text(),
            (FileRole::Names(language), None) => Some(language.as_str()),
        };
        let Some(key) = key else { return Ok(Node::map("", entries)) };
        let beside = frame.child(BESIDE).map_or(&[][..], Node::children);
        Ok(Node::map("", [Node::map(key, entries)].into_iter().chain(beside.iter().cloned())))
    }
}
