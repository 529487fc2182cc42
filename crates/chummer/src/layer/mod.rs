//! Chummer5a's custom data: what `override_`, `custom_` and `amend_` files do to a data file, why
//! they fail, and how to make them. Everything here works on trees.

mod amend;
mod controls;
mod explain;
mod follow;
mod make;
mod names;
mod pattern;
mod records;
mod trace;
mod translations;
mod tree;
mod xpath;

use foldhash::HashSet;
use loreport_ir::{Diagnostic, Node, Result, Span};

use self::tree::Tree;
use crate::ROOT;
use crate::file_name::Layer;

pub use self::controls::has_controls;
pub(crate) use self::controls::lint;
pub use self::follow::Follower;
pub(crate) use self::follow::rename_keys;
pub use self::make::{LayerFiles, PairNodes, loaded, make, manifest};
pub use self::names::{LayerName, is_table, never_loaded, table_of};
pub use self::translations::orphaned_translations;

/// A data file with the layers applied so far.
pub struct Layered(Tree);

/// What went wrong in one layer file.
#[derive(Debug, Default)]
pub struct Report {
    /// The errors that Chummer shows its user before it carries on.
    pub shown: Vec<Diagnostic>,
    /// What Chummer keeps quiet about.
    pub findings: Vec<Diagnostic>,
    /// The amends that left an empty copy of themselves in the data.
    pub empty_copies: Vec<Span>,
    /// The fields that amends added because there was none to replace. That is a mistake only if no
    /// record has such a field.
    pub additions: Vec<Diagnostic>,
}

impl Layered {
    /// The data file with this root, and no layer yet.
    pub fn new(base: &Node) -> Self {
        Self(Tree::new(base))
    }

    /// Applies the layer file with this name and root. It is an error if loreport cannot tell
    /// what Chummer would make of it.
    pub fn apply(&mut self, name: &LayerName, root: &Node) -> Result<Report> {
        let mut report = Report { findings: name.lint(root), ..Report::default() };
        if is_loaded(root) {
            let sections = self.0.children(tree::ROOT).collect();
            match name.layer {
                Layer::Override => records::override_records(&mut self.0, root, &mut report)?,
                Layer::Custom => records::add_records(&mut self.0, root, &mut report)?,
                Layer::Amend => amend::amend(&mut self.0, root, &mut report)?,
            }
            report.findings.extend(self.duplicated_sections(&sections));
        }
        let shown: HashSet<_> = report.shown.iter().map(|problem| problem.span).collect();
        report.findings.retain(|finding| !shown.contains(&finding.span));
        Ok(report)
    }

    /// The data that Chummer would load. Each node has its span in the file that it came from.
    pub fn root(&self) -> Node {
        self.0.node(tree::ROOT)
    }

    /// Finds the sections, other than those in `before`, that repeat the tag and attributes of an
    /// earlier one.
    fn duplicated_sections(&self, before: &HashSet<tree::Id>) -> Vec<Diagnostic> {
        let tree = &self.0;
        let mut seen = HashSet::default();
        let sections = tree.elements(tree::ROOT);
        let repeated = sections.filter(|&section| {
            let attributes = tree.children(section).take_while(|&child| tree.is_attribute(child));
            let attributes: Vec<_> = attributes.map(|attribute| tree.node(attribute)).collect();
            let is_first = seen.insert((tree.name(section), None));
            let is_told_apart = tree.named(section, "@lang").next().is_some()
                && seen.insert((tree.name(section), Some(attributes)));
            !is_first && !is_told_apart && !before.contains(&section)
        });
        let finding = |section| {
            let tag = tree.name(section);
            let message = format!(
                "this adds a second `<{tag}>`, whose records Chummer may list but not load"
            );
            Diagnostic::error("duplicate-section", message)
                .help(format!("write a plain `<{tag}>`, and add each record inside it"))
                .at(tree.span(section))
        };
        repeated.map(finding).collect()
    }
}

impl LayerName {
    /// Whether a `record` in the layer file with this name is a new one.
    pub fn adds(&self, record: &Node) -> bool {
        self.layer == Layer::Custom
            || controls::Operation::of(record) == Some(controls::Operation::AddNode)
    }
    /// The mistakes in the layer file with this name and root that show without a base.
    pub fn lint(&self, root: &Node) -> Vec<Diagnostic> {
        if !is_loaded(root) {
            let message = "Chummer ignores this file: its root is not a plain `<chummer>`";
            let help = "call the root `chummer`, and give it no xmlns but an empty one";
            return vec![Diagnostic::error("wrong-root", message).help(help).at(root.span)];
        }
        if self.layer == Layer::Amend { lint(root) } else { controls::outside_amends(root) }
    }
}

fn is_loaded(root: &Node) -> bool {
    root.name == ROOT && root.text_of("@xmlns").is_none_or(str::is_empty)
}

/// Why a filter or a pattern cannot be used.
#[derive(Debug)]
enum Fault {
    /// Chummer rejects it too, for this reason.
    Invalid(String),
    /// It uses this, which Chummer may well accept.
    Unsupported(String),
}

impl Fault {
    fn in_filter(&self) -> Diagnostic {
        match self {
            Self::Invalid(cause) => {
                Diagnostic::error("bad-filter", format!("the filter does not parse: {cause}"))
                    .help("correct it: Chummer shows an error here and skips the rest of the file")
            }
            Self::Unsupported(what) => unsupported("filter", what),
        }
    }

    fn in_pattern(&self) -> Diagnostic {
        match self {
            Self::Invalid(cause) => {
                Diagnostic::error("bad-pattern", format!("the pattern does not parse: {cause}"))
                    .help("correct it: Chummer shows an error here and skips this element")
            }
            Self::Unsupported(what) => unsupported("pattern", what),
        }
    }
}

fn unsupported(kind: &str, what: &str) -> Diagnostic {
    let message = format!("the {kind} uses {what}, which loreport does not support");
    Diagnostic::error("unsupported-amend", message)
        .help("Chummer may accept it, but loreport cannot tell the result; write it another way")
}
