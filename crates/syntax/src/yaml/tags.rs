//! Gives a text the application tags that its data has.
//!
//! Splicing and printing work on trees without tags, and this step puts them right afterwards.

use std::ops::Range;

use loreport_diff::align_for_splicing;
use loreport_ir::Node;

use super::cursor::column;
use super::parse;
use super::spelling::{EntrySpelling, Spellings, TokenForm};
use crate::Style;

/// `text`, which holds `wanted` apart from its tags, with those too.
pub(super) fn retag(text: String, wanted: &Node, style: &Style) -> String {
    if !text.contains('!') && !wanted.has_tags() {
        return text;
    }
    // Text that does not parse is refused when it is read back.
    let Ok(present) = parse::tree(&text, 0) else { return text };
    let spellings = parse::spellings(&text);
    let mut tagger = Tagger { text: &text, spellings: &spellings, style, edits: Vec::new() };
    tagger.visit(&spellings.root, &present, wanted);
    let (mut out, mut copied) = (String::new(), 0);
    for (range, replacement) in tagger.edits {
        out.extend([&text[copied..range.start], &replacement]);
        copied = range.end;
    }
    out + &text[copied..]
}

struct Tagger<'a> {
    text: &'a str,
    spellings: &'a Spellings,
    style: &'a Style,
    edits: Vec<(Range<usize>, String)>,
}

impl Tagger<'_> {
    fn visit(&mut self, entry: &EntrySpelling, present: &Node, wanted: &Node) {
        if present.value == wanted.value || entry.value.form == TokenForm::Alias {
            return;
        }
        let tag = wanted.value.tag().map(Node::text);
        if present.value.tag().map(Node::text) != tag {
            self.edits.extend(self.edit(entry, tag));
        }
        let [present, wanted] = [present, wanted].map(|node| node.value.untagged());
        for (present, wanted) in present.children().iter().zip(wanted.children()) {
            if let Some(entry) = self.spellings.of(present) {
                self.visit(entry, present, wanted);
            }
        }
    }

    fn edit(&self, entry: &EntrySpelling, tag: Option<&str>) -> Option<(Range<usize>, String)> {
        let (token, text) = (&entry.value, self.text);
        let start = token.content.start;
        Some(match (token.tag.clone(), tag) {
            (Some(old), Some(tag)) => (old, tag.to_owned()),
            (Some(old), None) if text[old.end..].starts_with(' ') => {
                (old.start..old.end + 1, String::new())
            }
            (Some(old), None) => {
                (text[..old.start].trim_end_matches(' ').len()..old.end, String::new())
            }
            (None, None) => return None,
            // On the line of a block's first key, the tag would be that key's.
            (None, Some(tag))
                if token.form == TokenForm::Indented
                    && entry.key.is_none()
                    && token.properties.is_empty() =>
            {
                let pad = " ".repeat(column(text, start));
                (start..start, format!("{tag}{}{pad}", self.style.newline))
            }
            (None, Some(tag)) if matches!(token.form, TokenForm::Indented | TokenForm::Omitted) => {
                (token.properties.end..token.properties.end, format!(" {tag}"))
            }
            (None, Some(tag)) => (start..start, format!("{tag} ")),
        })
    }
}

/// `data`, which has no tags, with those of the corresponding values of `tagged`.
pub fn with_tags_of(tagged: &Node, data: &Node) -> Node {
    if !tagged.has_tags() || data.has_tags() {
        return data.clone();
    }
    let sources = tagged.value.untagged();
    let bare: Vec<_> = sources.children().iter().map(Node::without_tags).collect();
    let mut result = data.clone();
    for (old, new) in align_for_splicing(&bare, data.children()).pairs() {
        result.children_mut()[new] = with_tags_of(&sources.children()[old], &data.children()[new]);
    }
    match tagged.value.tag() {
        Some(tag) => result.with_value(result.value.clone().tagged(tag.clone())),
        None => result,
    }
}
