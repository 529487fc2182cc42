//! The table of notations, and the operations that are the same for all of them.

use std::ops::Range;
use std::path::Path;

use loreport_ir::{Diagnostic, Flag, Identity, Node, Result, Syntax, limits};

use crate::notation::Notation;
use crate::style::learn_newline;
use crate::{Parsed, Source, Style, html, json, lines, table, xml, yaml};

pub(crate) fn notation(syntax: Syntax) -> &'static dyn Notation {
    match syntax {
        Syntax::Xml => &xml::Xml,
        Syntax::Json => &json::Json,
        Syntax::JsonLines => &json::lines::JsonLines,
        Syntax::Yaml => &yaml::Yaml,
        Syntax::Lines => &lines::Lines,
        Syntax::Table => &table::Delimited,
        Syntax::Html => &html::Html,
    }
}

/// The syntax that a file is most likely in, going by its text and then by its name.
pub fn guess(path: &Path, text: &str) -> Option<Syntax> {
    let extension =
        path.extension().and_then(|extension| extension.to_str()).map(str::to_lowercase);
    match (text.trim_start().chars().next(), extension.as_deref()) {
        (_, Some("html" | "htm" | "xhtml")) => Some(Syntax::Html),
        (Some('<'), _) if html::is_page(text) => Some(Syntax::Html),
        (Some('<'), _) => Some(Syntax::Xml),
        (_, Some("yml" | "yaml")) => Some(Syntax::Yaml),
        (_, Some("jsonl" | "ndjson")) => Some(Syntax::JsonLines),
        (Some('{'), Some("db")) if json::lines::whole_lines(text) > 0 => Some(Syntax::JsonLines),
        (Some('{'), _) | (_, Some("json")) if json::lines::whole_lines(text) > 1 => {
            Some(Syntax::JsonLines)
        }
        (Some('{'), _) | (_, Some("json")) => Some(Syntax::Json),
        _ if opens_as_json(text) => Some(Syntax::Json),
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

/// Whether `text` starts as only JSON does: with an object's first key, perhaps inside a list.
pub fn opens_as_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('[').unwrap_or(text).trim_start();
    inside.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// Whether at least half of the first lines have a square bracket, as few of prose or code do.
fn is_bracketed_list(text: &str) -> bool {
    const SAMPLE: usize = 100;
    let lines: Vec<_> = lines::items(text).take(SAMPLE).map(|(_, line)| line).collect();
    !lines.is_empty() && 2 * lines.iter().filter(|line| line.contains('[')).count() >= lines.len()
}

impl Parsed {
    /// Parses `source`. Its spans carry the number `file`. An error has its line and column.
    pub fn new(syntax: Syntax, source: Source, file: u32) -> Result<Self> {
        match notation(syntax).parse(&source, file) {
            Ok(root) => Ok(Self { syntax, source, root }),
            Err(error) => Err(error.map(|problem| source.locate(problem))),
        }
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

/// Splices `wanted` onto `template`, or else prints it fresh. The result is parsed again, and is
/// an error unless it holds exactly that.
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
    let written = match template.filter(|template| {
        template.text() == source.text && template.source.encoding == style.encoding
    }) {
        Some(template) => Ok(Parsed { syntax, source, root: template.root.clone() }),
        None => Parsed::new(syntax, source, 0),
    };
    match written {
        Ok(written) if written.root == *wanted => Ok(written),
        Ok(written) if style.ignores_tags && written.root.without_tags() == *wanted => Ok(written),
        _ => Err(unwritable(syntax, wanted).unwrap_or_else(misprinted).into()),
    }
}

fn misprinted() -> Diagnostic {
    Diagnostic::error("read-back", "the new text would not read back as the data given")
        .help("nothing was written")
        .remedy(Flag::Fresh.which("writes the data without the old layout"))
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
            ("a.json", "{\"a\": 1}\n{\"a\": 2,\n", Some(Syntax::JsonLines)),
            ("a.json", "{\"a\": 1}\n", Some(Syntax::Json)),
            ("a.db", "{\"a\": 1}\n", Some(Syntax::JsonLines)),
            ("a.skl", "[\n {\"a\": [1]}]", Some(Syntax::Json)),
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
