//! Learns the habits of an XML file, or of one element in it.

use std::collections::BTreeMap;

use loreport_ir::Node;

use super::print::{SEPARATE_END_TAG, split_attributes};
use super::text;
use crate::style::{Votes, learn_indent, sample};
use crate::{Parsed, Style};

pub(super) fn from_element(source: &str, element: &Node, style: &mut Style) {
    learn_indent(source, element, style);
    let (mut quotes, mut empty_tags) = (Votes::default(), Votes::default());
    sample(element, &mut |node| {
        let raw = &source[node.span.range()];
        if node.is_attribute() {
            quotes.add(if raw.ends_with('\'') { '\'' } else { '"' });
        } else if node.text().is_empty() && split_attributes(node).1.is_empty() {
            let spelling = [" />", "/>"].into_iter().find(|end| raw.ends_with(end));
            let separate = raw.contains(SEPARATE_END_TAG).then_some(SEPARATE_END_TAG);
            spelling.or(separate).into_iter().for_each(|spelling| empty_tags.add(spelling));
        }
    });
    quotes.decide(&mut style.quote);
    empty_tags.decide(&mut style.empty_tag);
}

/// Finds the characters that the file more often writes as a reference than as themselves.
pub(super) fn escapes(file: &Parsed, style: &mut Style) {
    let source = file.text();
    let mut spellings: BTreeMap<char, Votes<&str>> = BTreeMap::new();
    for at in memchr::memchr_iter(b'&', source.as_bytes()) {
        if let Ok((letter, length)) = text::reference(&source[at..], style.encoding)
            && (!letter.is_ascii() || "&<>\"'".contains(letter))
        {
            spellings.entry(letter).or_default().add(&source[at..at + length]);
        }
    }
    style.ascii = spellings.keys().any(|letter| !letter.is_ascii()) && source.is_ascii();
    let occurrences = |letter: char| {
        let mut count = 0;
        file.root.walk(&mut |node| {
            count += node.as_text().map_or(0, |text| text.matches(letter).count())
        });
        count
    };
    let mut has_bare_angle = false;
    sample(&file.root, &mut |node| {
        has_bare_angle |= node.as_text().is_some_and(|text| text.contains('>'))
    });
    if has_bare_angle {
        style.escapes.insert('>', ">".to_owned());
    }
    // Each count walks the tree, and a file that spells more characters than this is all escapes.
    for (index, (letter, tally)) in spellings.into_iter().enumerate() {
        if index >= 32 || 2 * tally.total() > occurrences(letter) {
            tally.decide(style.escapes.entry(letter).or_default());
        }
    }
}
