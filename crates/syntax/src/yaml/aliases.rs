//! What an edit of an anchored value means for its aliases.
//!
//! The tree holds a copy for each alias. Someone who edits the anchored value means all of them,
//! as they would in a text editor.

use foldhash::HashMap;
use loreport_diff::align_for_splicing;
use loreport_ir::{Node, Value};

use super::parse;
use super::spelling::{EntrySpelling, Spellings, TokenForm};
use crate::Parsed;

/// The data for a YAML file, once its aliases have been considered.
pub struct Aliased {
    /// The data, in which each alias that was not edited follows its anchor.
    pub following: Node,
    /// How many aliases cannot stay if the data is written as it was given.
    pub expanded: usize,
}

/// What writing `wanted` onto `template` does to its aliases. `None` if it has none.
pub fn aliases(template: &Parsed, wanted: &Node) -> Option<Aliased> {
    let text = template.text();
    if template.syntax != loreport_ir::Syntax::Yaml
        || !text.contains('*')
        || template.root == *wanted
    {
        return None;
    }
    let spellings = parse::spellings(text);
    let mut walk = Walk { text, spellings: &spellings, anchors: HashMap::default(), expanded: 0 };
    let following =
        wanted.with_value(walk.visit(&spellings.root, &template.root.value, &wanted.value));
    Some(Aliased { following, expanded: walk.expanded })
}

struct Walk<'a> {
    text: &'a str,
    spellings: &'a Spellings,
    /// The new value of each anchor so far.
    anchors: HashMap<&'a str, Value>,
    expanded: usize,
}

impl Walk<'_> {
    fn visit(&mut self, entry: &EntrySpelling, old: &Value, new: &Value) -> Value {
        let token = &entry.value;
        if token.form == TokenForm::Alias {
            let anchored = self.anchors.get(&self.text[token.content.start + 1..token.content.end]);
            self.expanded += usize::from(anchored != Some(new));
            return anchored.filter(|_| old == new).unwrap_or(new).clone();
        }
        let (bare_old, mut bare_new) = (old.untagged(), Node::new("", new.untagged()));
        for (was, now) in align_for_splicing(bare_old.children(), bare_new.children()).pairs() {
            let child = &bare_old.children()[was];
            if let Some(entry) = self.spellings.of(child) {
                let value = self.visit(entry, &child.value, &bare_new.children()[now].value);
                bare_new.children_mut()[now].value = value;
            }
        }
        let value = match new.tag() {
            Some(tag) => bare_new.value.tagged(tag.clone()),
            None => bare_new.value,
        };
        self.anchors.extend(token.anchor.clone().map(|name| (&self.text[name], value.clone())));
        value
    }
}
