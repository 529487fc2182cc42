//! Learns the habits of a YAML file, or of one entry in it.

use std::collections::BTreeMap;

use loreport_ir::{Node, Value};

use super::cursor::column;
use super::print::are_scalars;
use super::scalar::can_be_plain;
use super::spelling::{EntrySpelling, Spellings, TokenForm};
use crate::Style;
use crate::style::{Votes, sample};

/// Adjusts `style` to the habits shown by `node`, which is the root or any node under it.
pub(super) fn habits(source: &str, spellings: &Spellings, node: &Node, style: &mut Style) {
    let mut habits = StyleVotes::default();
    sample(node, &mut |node| habits.observe(source, spellings, node));
    habits.indents.decide(&mut style.indent);
    habits.flush_lists.decide(&mut style.flush_lists);
    habits.inline_lists.decide(&mut style.inline_lists);
    habits.commas.decide(&mut style.comma);
    habits.quotes.decide(&mut style.quote);
    for (key, tally) in habits.quoted_keys {
        let mut is_quoted = false;
        tally.decide(&mut is_quoted);
        if is_quoted {
            style.quoted_keys.insert(key.to_owned());
        } else {
            style.quoted_keys.remove(key);
        }
    }
}

#[derive(Default)]
struct StyleVotes<'a> {
    indents: Votes<String>,
    flush_lists: Votes<bool>,
    inline_lists: Votes<bool>,
    commas: Votes<&'a str>,
    quotes: Votes<char>,
    quoted_keys: BTreeMap<&'a str, Votes<bool>>,
}

impl<'a> StyleVotes<'a> {
    fn observe(&mut self, source: &'a str, spellings: &Spellings, node: &'a Node) {
        // The root starts where its first entry does.
        let is_own = |entry: &&EntrySpelling| entry.end == node.span.range().end;
        let Some(entry) = spellings.of(node).filter(is_own) else { return };
        let is_list = matches!(node.value, Value::List(_));
        match (entry.value.form, node.children()) {
            (TokenForm::Plain, _) if node.as_text().is_some() => self.quoting(node, false),
            (TokenForm::Quoted(quote), _) => {
                self.quotes.add(quote);
                // Quotes that the text needs say nothing of the habit.
                if can_be_plain(node.text(), true) {
                    self.quoting(node, true);
                }
            }
            (TokenForm::Indented, _) if entry.key.is_some() => {
                let outer = column(source, node.span.range().start);
                let step = column(source, entry.value.content.start).saturating_sub(outer);
                if is_list {
                    self.flush_lists.add(step == 0);
                }
                if step > 0 {
                    self.indents.add(" ".repeat(step));
                }
            }
            (TokenForm::Flow, [first, second, ..]) => {
                if let Some(gap @ ("," | ", ")) =
                    source.get(first.span.range().end..second.span.range().start)
                {
                    self.commas.add(gap);
                }
            }
            _ => {}
        }
        if is_list && !node.children().is_empty() && are_scalars(node.children()) {
            self.inline_lists.add(entry.value.form == TokenForm::Flow);
        }
    }

    fn quoting(&mut self, node: &'a Node, is_quoted: bool) {
        self.quoted_keys.entry(&node.name).or_default().add(is_quoted);
    }
}
