//! One file's data as a tree, before a format has found the records in it.

use std::path::PathBuf;

use crate::about::About;
use crate::{Diagnostic, Node, Result};

/// The notation that a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    /// XML 1.0. The tree's root is the root element.
    Xml,
    /// Strict JSON. The tree's root has no name.
    Json,
    /// One JSON value a line. The tree's root is a list of them.
    JsonLines,
    /// YAML 1.2 with the core schema. The tree's root has no name.
    Yaml,
    /// Plain text with one item a line. The tree's root is a list of the lines.
    Lines,
    /// Delimited text, such as csv. The tree's root is a list of the rows.
    Table,
    /// The tables of an HTML page, for reading only.
    Html,
}

impl Syntax {
    /// Whether loreport can write files in this notation.
    pub fn is_writable(self) -> bool {
        self != Self::Html
    }
}

/// One file's data as a tree.
#[derive(Clone, Debug)]
pub struct Document {
    /// Where it was read from. From [`Format::write`](crate::Format::write), its usual path within the dataset.
    pub path: PathBuf,
    /// Its notation.
    pub syntax: Syntax,
    /// Its content.
    pub root: Node,
}

impl Document {
    /// The one file of a format that has one file in one syntax.
    pub fn sole<'a>(documents: &'a [Self], syntax: Syntax, about: &About) -> Result<&'a Self> {
        match documents {
            [document] if document.syntax == syntax => Ok(document),
            _ => {
                let (format, syntax) = (about.name, format!("{syntax:?}").to_uppercase());
                let message = format!("{format} data is one {syntax} file, and this is not");
                Err(Diagnostic::error("wrong-format", message).into())
            }
        }
    }

    /// The last part of the path.
    pub fn file_name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
}
