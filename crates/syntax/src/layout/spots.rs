//! Finds where a node's name and value are spelt in its text, without the signs around them.

use std::ops::Range;

use loreport_ir::{Node, Syntax, TEXT};

use crate::notation::Spots;
use crate::{Parsed, yaml};

/// Finds the [`Spots`] of one file's nodes.
pub(super) struct SpotsOf<'a> {
    file: &'a Parsed,
    yaml: Option<yaml::Spellings>,
}

impl<'a> SpotsOf<'a> {
    pub(super) fn new(file: &'a Parsed) -> Self {
        Self { file, yaml: (file.syntax == Syntax::Yaml).then(|| yaml::spellings(file.text())) }
    }

    pub(super) fn of(&self, node: &Node) -> Spots {
        let (text, whole) = (self.file.text(), node.span.range());
        let Spots { names, value } = match (self.file.syntax, &self.yaml) {
            _ if whole.is_empty() => Spots::default(),
            (_, Some(spellings)) => spellings.spots(node, text),
            (Syntax::Xml, _) => in_xml(node, text),
            (Syntax::Json | Syntax::JsonLines, _) => in_json(node, text),
            (Syntax::Table, _) => {
                Spots { names: Vec::new(), value: Some(without_quotes(text, whole)) }
            }
            _ => Spots { names: Vec::new(), value: Some(whole) },
        };
        Spots {
            names,
            value: value.filter(|_| node.value.scalar().is_some_and(|text| !text.is_empty())),
        }
    }
}

fn in_xml(node: &Node, text: &str) -> Spots {
    let whole = node.span.range();
    let own = &text[whole.clone()];
    if node.is_attribute() {
        let value = own.find(['"', '\'']).map(|quote| whole.start + quote + 1..whole.end - 1);
        return Spots { names: Vec::new(), value };
    } else if node.name == TEXT {
        return Spots { names: Vec::new(), value: Some(whole) };
    }
    let end_tag = own.rfind("</").filter(|_| !own.ends_with("/>"));
    let starts = [Some(1), end_tag.map(|at| at + 2)].into_iter().flatten();
    let names = starts
        .filter(|&at| own[at..].starts_with(node.name.as_str()))
        .map(|at| whole.start + at..whole.start + at + node.name.len());
    let value =
        own.find('>').zip(end_tag).map(|(start, end)| whole.start + start + 1..whole.start + end);
    Spots { names: names.collect(), value }
}

fn in_json(node: &Node, text: &str) -> Spots {
    let whole = node.span.range();
    let own = &text[whole.clone()];
    let mut is_escaped = false;
    let is_closing = |letter: char| {
        let is_closing = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_closing
    };
    let key_length = own.strip_prefix('"').and_then(|rest| rest.find(is_closing));
    let value = key_length.and_then(|length| own[length + 2..].trim_start().strip_prefix(':'));
    let start = value.map_or(whole.start, |value| whole.end - value.trim_start().len());
    let name = value.and(key_length).map(|length| whole.start + 1..whole.start + 1 + length);
    Spots { names: name.into_iter().collect(), value: Some(without_quotes(text, start..whole.end)) }
}

fn without_quotes(text: &str, range: Range<usize>) -> Range<usize> {
    let is_quoted = range.len() > 1
        && text[range.clone()].starts_with('"')
        && text[range.clone()].ends_with('"');
    if is_quoted { range.start + 1..range.end - 1 } else { range }
}
