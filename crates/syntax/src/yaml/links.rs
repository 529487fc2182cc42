//! Keeps aliases true through an edit.
//!
//! An alias stays only if, at its place in the new text, its name stands for the value wanted
//! there. Otherwise the value is written out. This one rule covers an edit through the alias, an
//! edit of the anchored node, and the removal or the move of the anchor.

use std::ops::Range;

use foldhash::HashMap;
use loreport_ir::Value;

use super::spelling::{AnchorUse, Token, TokenForm};

/// What each anchor stands for in the text written so far.
pub(super) struct Anchors<'a> {
    source: &'a str,
    links: &'a [AnchorUse],
    values: HashMap<&'a str, Value>,
}

impl<'a> Anchors<'a> {
    pub(super) fn new(source: &'a str, links: &'a [AnchorUse]) -> Self {
        Self { source, links, values: HashMap::default() }
    }

    /// Notes that the anchor `name` has been written on `value`.
    pub(super) fn define(&mut self, name: Option<&Range<usize>>, value: &Value) {
        self.values.extend(name.map(|name| (&self.source[name.clone()], value.clone())));
    }

    /// Whether `token` is an alias that would stand for `value` if it were written next.
    pub(super) fn is_alias_of(&self, token: &Token, value: &Value) -> bool {
        let name = || &self.source[token.content.start + 1..token.content.end];
        token.form == TokenForm::Alias && self.values.get(name()) == Some(value)
    }

    /// Whether `range` of the template would mean the same if it were written next. If so, its
    /// anchors are noted as written.
    pub(super) fn admit(&mut self, range: Range<usize>) -> bool {
        let position = |offset| self.links.partition_point(|link| link.name.start < offset);
        let mut defined = HashMap::default();
        for link in &self.links[position(range.start)..position(range.end)] {
            let name = &self.source[link.name.clone()];
            if !link.is_alias {
                defined.insert(name, link.value.clone());
            } else if defined.get(name).or_else(|| self.values.get(name)) != Some(&link.value) {
                return false;
            }
        }
        self.values.extend(defined);
        true
    }
}
