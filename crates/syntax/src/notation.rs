//! What each syntax provides, and the operations that are the same for all of them.

use std::ops::Range;
use std::path::Path;

use loreport_ir::{Diagnostic, Identity, Node, Result, Syntax, limits};

use crate::style::{Margin, learn_newline};
use crate::{Source, Style, html, json, lines, table, xml, yaml};

/// One syntax. Printing cannot fail: what it cannot express shows when the output is read back,
/// and [`Notation::objection`] then says why.
pub(crate) trait Notation: Sync {
    /// The tree of `source`, with spans in the file numbered `file`.
    fn parse(&self, source: &Source, file: u32) -> Result<Node>;

    /// Adjusts `style` to the habits of the whole file.
    fn learn(&self, file: &Parsed, style: &mut Style);

    /// A whole file.
    fn print(&self, root: &Node, style: &Style) -> String;

    /// One child of `parent`, as the span of a parsed child would cover it. Layouts rely on this
    /// output, so it must stay the same between releases for the same style.
    fn print_child(
        &self,
        parent: &Node,
        child: &Node,
        at: Margin<'_>,
        style: &Style,
        out: &mut String,
    );

    /// The text of `template`, changed as little as possible to hold `wanted`.
    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String;

    /// The comments of a file, in order, with their delimiters.
    fn comments(&self, _file: &Parsed) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// A stable hash of `child`, by which a layout finds one that has no key.
    fn fingerprint(&self, child: &Node) -> String {
        loreport_ir::fingerprint([child])
    }

    /// Why this syntax cannot hold `node` itself, leaving its children aside.
    fn objection(&self, node: &Node) -> Option<String>;
}

pub(crate) fn notation(syntax: Syntax) -> &'static dyn Notation {
    match syntax {
        Syntax::Xml => &xml::Xml,
        Syntax::Json => &json::Json,
        Syntax::Yaml => &yaml::Yaml,
        Syntax::Lines => &lines::Lines,
        Syntax::Table => &table::Table,
        Syntax::Html => &html::Html,
    }
}

/// The syntax that a file is most likely in, going by its text and then by its name.
pub fn guess(path: &Path, text: &str) -> Option<Syntax> {
    let extension = path.extension().and_then(|it| it.to_str()).map(str::to_lowercase);
    match (text.trim_start().chars().next(), extension.as_deref()) {
        (_, Some("html" | "htm" | "xhtml")) => Some(Syntax::Html),
        (Some('<'), _) if html::is_page(text) => Some(Syntax::Html),
        (Some('<'), _) => Some(Syntax::Xml),
        (_, Some("yml" | "yaml")) => Some(Syntax::Yaml),
        (Some('{'), _) | (_, Some("json")) => Some(Syntax::Json),
        (_, Some("xml")) => Some(Syntax::Xml),
        _ if text.contains('\0') => None,
        (_, Some("csv" | "tsv")) => Some(Syntax::Table),
        (_, None | Some("tmp" | "orig" | "bak")) if yaml::opens_with_key(text) => {
            Some(Syntax::Yaml)
        }
        _ if is_bracketed_list(text) => Some(Syntax::Lines),
        _ if table::is_regular(text) => Some(Syntax::Table),
        (_, Some("txt")) => Some(Syntax::Lines),
        _ => None,
    }
}

/// Whether at least half of the first lines have a square bracket, as few of prose or code do.
fn is_bracketed_list(text: &str) -> bool {
    const SAMPLE: usize = 100;
    let lines: Vec<_> = lines::items(text).take(SAMPLE).map(|(_, line)| line).collect();
    !lines.is_empty() && 2 * lines.iter().filter(|line| line.contains('[')).count() >= lines.len()
}

/// A file's text and its tree.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The syntax.
    pub syntax: Syntax,
    /// The text.
    pub source: Source,
    /// The tree, whose spans point into the text.
    pub root: Node,
}

impl Parsed {
    /// Parses `source`. Its spans carry the number `file`. An error has its line and column.
    pub fn new(syntax: Syntax, source: Source, file: u32) -> Result<Self> {
        match notation(syntax).parse(&source, file) {
            Ok(root) => Ok(Self { syntax, source, root }),
            Err(error) => Err(error.map(|problem| source.locate(problem))),
        }
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The file's habits. What it does not show is taken from `fallback`.
    pub fn style(&self, fallback: Style) -> Style {
        let mut style = Style { encoding: self.source.encoding, ..fallback };
        style.final_newline = self.text().ends_with(['\n', '\r']);
        learn_newline(self.text(), &mut style);
        notation(self.syntax).learn(self, &mut style);
        style
    }

    /// The comments in order, with their delimiters.
    pub fn comments(&self) -> Vec<Range<usize>> {
        notation(self.syntax).comments(self)
    }

    /// The text changed as little as possible to hold `wanted`, without the check of [`write()`].
    pub fn splice(&self, wanted: &Node, style: &Style) -> String {
        notation(self.syntax).splice(self, wanted, style)
    }
}

/// A file that holds `wanted`, spliced onto `template` or else printed fresh. The result has been
/// parsed again and found to hold exactly that.
pub fn write(
    syntax: Syntax,
    wanted: &Node,
    template: Option<&Parsed>,
    style: &Style,
) -> Result<Parsed> {
    let text = match template {
        Some(template) => template.splice(wanted, style),
        None => notation(syntax).print(wanted, style),
    };
    let source = Source::new(text, style.encoding);
    // A layout's template is filled from the data, so it often is the new text, already parsed.
    let written = match template
        .filter(|it| it.text() == source.text && it.source.encoding == style.encoding)
    {
        Some(template) => Ok(Parsed { syntax, source, root: template.root.clone() }),
        None => Parsed::new(syntax, source, 0),
    };
    match written {
        Ok(written) if written.root == *wanted => Ok(written),
        _ => Err(unwritable(syntax, wanted).unwrap_or_else(misprinted).into()),
    }
}

fn misprinted() -> Diagnostic {
    Diagnostic::error("read-back", "the new text would not read back as the data given")
        .help("nothing was written; --fresh writes the data without the old layout")
}

/// The first thing in `node` that `syntax` cannot hold.
pub fn unwritable(syntax: Syntax, node: &Node) -> Option<Diagnostic> {
    if node.depth() > limits::MAX_DEPTH {
        return Some(limits::too_deep());
    }
    first_objection(notation(syntax), node)
}

fn first_objection(notation: &dyn Notation, node: &Node) -> Option<Diagnostic> {
    if let Some(objection) = notation.objection(node) {
        return Some(Diagnostic::error("unwritable", objection).at(node.span));
    }
    let mut found = node.children().iter().find_map(|child| first_objection(notation, child))?;
    // The outermost name wins, and that is the record's.
    let identity = Identity::conventional(node);
    if !identity.is_empty() {
        found.record = Some(identity.label().to_owned());
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_decides_where_the_name_does_not() {
        for (name, text, syntax) in [
            ("-", "# mine\nProne [Parry -2]\n", Some(Syntax::Lines)),
            ("LIST.TXT", "Prone\n", Some(Syntax::Lines)),
            ("export.txt", "a\tb\tc\n1\t2\t3\n", Some(Syntax::Table)),
            ("sheet.xml", "<?xml version='1.0'?><!DOCTYPE html><HTML>", Some(Syntax::Html)),
            ("README.md", "Some prose, with a [link].\nAnd more.\nAnd more.\n", None),
            ("book.mod", "PK\u{3}\u{4}\0\0[a]", None),
        ] {
            assert_eq!(guess(Path::new(name), text), syntax, "{name}");
        }
    }
}
