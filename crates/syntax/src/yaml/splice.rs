//! Changes a YAML template to hold other data.

use std::ops::Range;

use loreport_ir::{Node, Value};

use super::block_scalar::{self, NewBlock};
use super::cursor::{column, comment_length};
use super::links::Anchors;
use super::spelling::{EntrySpelling, Spellings, Token, TokenForm};
use super::{learn, parse, print, scalar};
use crate::Style;
use crate::siblings::{BLANKS, ChildWriter, Imitation, Siblings, breaks_line};
use crate::style::Margin;

/// `source`, which holds `old`, changed to hold `wanted`. Neither tree has tags.
pub(super) fn document(source: &str, old: &Node, wanted: &Node, style: &Style) -> String {
    if old.value == wanted.value {
        return source.to_owned();
    }
    let spellings = &parse::spellings(source);
    let anchors = Anchors::new(source, &spellings.links);
    let mut splicer = Splicer { source, spellings, style, anchors, blocks: Vec::new() };
    let root = &spellings.root;
    let mut out = source[..root.head_end].to_owned();
    let top = Nesting { sort: Sort::Root, in_flow: false, pad: &style.newline };
    if !splicer.edit_in_place(root, old, wanted, top, &mut out) {
        splicer.replace_root(wanted, &mut out);
    }
    out.push_str(&source[root.end..]);
    block_scalar::secure(&out, &splicer.blocks, style)
}

/// Where an entry stands.
#[derive(Clone, Copy)]
struct Nesting<'p> {
    sort: Sort,
    in_flow: bool,
    /// The line break and the indentation for a line of this entry's own.
    pad: &'p str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Root,
    Keyed,
    Item,
}

struct Splicer<'a> {
    source: &'a str,
    spellings: &'a Spellings,
    style: &'a Style,
    anchors: Anchors<'a>,
    blocks: Vec<NewBlock>,
}

impl<'a> Splicer<'a> {
    /// Returns whether `range` of the template can be copied to `offset`. If it can, its anchors and
    /// block scalars are recorded as written there.
    fn admit(&mut self, range: Range<usize>, offset: usize) -> bool {
        let is_admitted = self.anchors.admit(range.clone());
        if is_admitted && let Some(block) = self.spellings.blocks.get(&range.end) {
            self.blocks.push(block.copied(self.source, offset + range.len()));
        }
        is_admitted
    }

    fn copy(&mut self, range: Range<usize>, out: &mut String) -> bool {
        let is_admitted = self.admit(range.clone(), out.len());
        out.extend(is_admitted.then(|| &self.source[range]));
        is_admitted
    }

    fn child(
        &mut self,
        entry: &EntrySpelling,
        old: &Node,
        new: &Node,
        at: Nesting<'_>,
        out: &mut String,
    ) {
        let start = old.span.range().start;
        match &entry.key {
            Some(key) => self.key(key, start..entry.head_end, old, new, at, out),
            None => out.push_str(&self.source[start..entry.head_end]),
        }
        let rest = entry.head_end..entry.end;
        // An alias that was edited along with its anchor stands for the new value already.
        if self.anchors.is_alias_of(&entry.value, &new.value) {
            return out.push_str(&self.source[rest]);
        }
        let is_copied = old.value == new.value && self.copy(rest, out);
        if !is_copied && !self.edit_in_place(entry, old, new, at, out) {
            self.replace(entry, old, new, at, out);
        }
    }

    /// Writes a key and its colon, which are at `head` in the template.
    fn key(
        &mut self,
        key: &Token,
        head: Range<usize>,
        old: &Node,
        new: &Node,
        at: Nesting<'_>,
        out: &mut String,
    ) {
        if old.name != new.name || !self.copy(head, out) {
            scalar::text(&new.name, quote_of(key), at.in_flow, self.style, out);
            out.push(':');
        }
    }

    /// Writes what follows the head of `entry` in the form that it has, if that can hold `new`.
    fn edit_in_place(
        &mut self,
        entry: &EntrySpelling,
        old: &Node,
        new: &Node,
        at: Nesting<'_>,
        out: &mut String,
    ) -> bool {
        let token = &entry.value;
        let is_same_sort = std::mem::discriminant(&old.value) == std::mem::discriminant(&new.value);
        let has_children = !old.children().is_empty() && !new.children().is_empty();
        match token.form {
            TokenForm::Indented | TokenForm::Flow if is_same_sort && has_children => {
                self.anchors.define(token.anchor.as_ref(), &new.value);
                self.collection(entry, old, new, at, out);
            }
            TokenForm::Plain | TokenForm::Quoted(_) | TokenForm::BlockScalar
                if new.value.scalar().is_some() =>
            {
                return self.scalar(entry, old, new, at, out);
            }
            _ => return false,
        }
        true
    }

    fn scalar(
        &mut self,
        entry: &EntrySpelling,
        old: &Node,
        new: &Node,
        at: Nesting<'_>,
        out: &mut String,
    ) -> bool {
        let (token, start) = (&entry.value, out.len());
        let lead = &self.source[entry.head_end..token.content.start];
        // One of YAML's own tags would dictate the type of the new value.
        let tag = token.tag.clone().map(|tag| &self.source[tag]);
        let is_kept =
            |tag: &str| tag.len() > 1 && !tag.starts_with("!!") && !self.style.ignores_tags;
        if tag.is_some_and(|tag| !is_kept(tag) || new.as_text().is_none()) {
            return false;
        }
        // Only a quoted value may touch its colon, as in JSON.
        let must_part = lead.is_empty() && at.sort == Sort::Keyed;
        out.push_str(if must_part && new.as_text().is_none() { " " } else { lead });
        match (token.form, old.as_text(), new.as_text()) {
            (TokenForm::BlockScalar, _, text) => {
                let block = self.spellings.blocks.get(&token.content.end).zip(text);
                let rewritten = block
                    .and_then(|(block, text)| block.rewrite(self.source, text, self.style, out));
                let Some(written) = rewritten else {
                    out.truncate(start);
                    return false;
                };
                self.blocks.push(written);
            }
            (TokenForm::Quoted('"'), Some(old), Some(new)) => {
                scalar::requote(&self.source[token.content.clone()], old, new, self.style, out);
            }
            // No reader takes a tagged value for a number or a date, so it needs no quotes for that.
            (TokenForm::Plain, _, Some(new))
                if tag.is_some()
                    && new.starts_with(|first: char| first.is_ascii_digit())
                    && scalar::can_be_plain(&format!("_{new}"), at.in_flow)
                    && new.chars().all(|letter| scalar::is_printable(letter, self.style)) =>
            {
                out.push_str(new)
            }
            (_, Some(_), Some(new)) => {
                scalar::text(new, quote_of(token), at.in_flow, self.style, out)
            }
            _ => print::inline(new, at.in_flow, self.style, out),
        }
        out.push_str(&self.source[token.content.end..entry.end]);
        self.anchors.define(token.anchor.as_ref(), &new.value);
        true
    }

    fn collection(
        &mut self,
        entry: &EntrySpelling,
        old: &Node,
        new: &Node,
        at: Nesting<'_>,
        out: &mut String,
    ) {
        let Token { form, properties, content, .. } = &entry.value;
        let in_flow = *form == TokenForm::Flow;
        let pad = if in_flow {
            [at.pad, &self.style.indent].concat()
        } else {
            self.style.newline.clone() + &" ".repeat(column(self.source, content.start))
        };
        // The comments between a key and its first child are that child's.
        let starts_below = breaks_line(&self.source[properties.end..content.start]);
        let area = if in_flow {
            content.start + 1..content.end - 1
        } else if starts_below && at.sort != Sort::Root {
            properties.end..content.end
        } else {
            content.clone()
        };
        let between = if in_flow {
            self.style.comma.trim_start_matches(',').to_owned()
        } else if at.sort == Sort::Root && old.children().len() == 1 && pad == at.pad {
            print::between_top_children(new, self.style)
        } else {
            pad.clone()
        };
        let siblings = Siblings {
            style: self.style,
            text: self.source,
            area: area.clone(),
            old: old.children(),
            separator: if in_flow { "," } else { "" },
            default_pads: ["", &between, ""],
        };
        let sort = if matches!(new.value, Value::Map(_)) { Sort::Keyed } else { Sort::Item };
        let level = Nesting { sort, in_flow, pad: &pad };
        out.push_str(&self.source[entry.head_end..area.start]);
        let mut children =
            CollectionWriter { splicer: self, level, imitated: Imitation::default() };
        siblings.rewrite(new.children(), &mut children, out);
        out.push_str(&self.source[area.end..entry.end]);
    }

    /// Prints `new` afresh after the head of `entry`. The comments on the head's line stay, and
    /// so do those that stood on lines of their own.
    fn replace(
        &mut self,
        entry: &EntrySpelling,
        old: &Node,
        new: &Node,
        at: Nesting<'_>,
        out: &mut String,
    ) {
        let comments = self.comments(entry.head_end..entry.end);
        let is_on_head_line =
            |comment: &Range<usize>| !breaks_line(&self.source[entry.head_end..comment.start]);
        let own = comments.first().filter(|comment| is_on_head_line(comment));
        let trail = own.map_or("", |comment| self.with_lead(comment, &[' ', '\t']));
        if at.in_flow {
            out.push_str(if at.sort == Sort::Keyed { " " } else { "" });
            return print::inline(new, true, self.style, out);
        }
        if is_flow_like(entry, old, new) {
            out.push(' ');
            print::inline(new, false, self.style, out);
            out.push_str(trail);
        } else {
            print::after_head(new, at.sort == Sort::Keyed, at.pad, trail, self.style, out);
        }
        self.keep_notes(comments, out);
    }

    fn replace_root(&mut self, wanted: &Node, out: &mut String) {
        let root = &self.spellings.root;
        let is_mid_line = column(out, out.len()) > 0;
        out.extend(is_mid_line.then_some(self.style.newline.as_str()));
        let comments = self.comments(root.head_end..root.end);
        let is_trail = |comment: &&Range<usize>| comment.start >= root.value.content.end;
        let trail = comments.last().filter(is_trail);
        out.extend(
            trail
                .iter()
                .flat_map(|comment| [&self.source[(*comment).clone()], &self.style.newline]),
        );
        print::root(wanted, self.style, out);
        self.keep_notes(comments, out);
        let was_blank = root.head_end == self.source.len();
        out.extend((was_blank && self.style.final_newline).then_some(self.style.newline.as_str()));
    }

    /// Writes those of `comments` that have a line to themselves.
    fn keep_notes(&self, comments: &[Range<usize>], out: &mut String) {
        for note in comments.iter().map(|comment| self.with_lead(comment, &BLANKS)) {
            out.extend(breaks_line(note).then(|| note.trim_start_matches([' ', '\t'])));
        }
    }

    fn comments(&self, range: Range<usize>) -> &'a [Range<usize>] {
        let comments = &self.spellings.comments;
        let position = |offset| comments.partition_point(|comment| comment.start < offset);
        &comments[position(range.start)..position(range.end)]
    }

    /// A comment with the `blanks` before it.
    fn with_lead(&self, comment: &Range<usize>, blanks: &[char]) -> &'a str {
        &self.source[self.source[..comment.start].trim_end_matches(blanks).len()..comment.end]
    }
}

fn quote_of(token: &Token) -> Option<char> {
    match token.form {
        TokenForm::Quoted(quote) => Some(quote),
        _ => None,
    }
}

/// Whether `old` sets an example of flow style for `new`. An empty collection has no other way to
/// be written, and so sets none.
fn is_flow_like(entry: &EntrySpelling, old: &Node, new: &Node) -> bool {
    matches!(entry.value.form, TokenForm::Flow | TokenForm::OddFlow)
        && !old.children().is_empty()
        && std::mem::discriminant(&old.value) == std::mem::discriminant(&new.value)
}

/// Writes the children of one collection.
struct CollectionWriter<'s, 'a> {
    splicer: &'s mut Splicer<'a>,
    level: Nesting<'s>,
    imitated: Imitation,
}

impl ChildWriter for CollectionWriter<'_, '_> {
    fn comment_length(&self, text: &str) -> Option<usize> {
        comment_length(text)
    }

    fn can_copy(&mut self, old: &Node, offset: usize) -> bool {
        self.splicer.admit(old.span.range(), offset)
    }

    fn edit(&mut self, old: &Node, new: &Node, at: Margin<'_>, out: &mut String) {
        match self.splicer.spellings.of(old).filter(|entry| !entry.is_irregular) {
            Some(entry) => self.splicer.child(entry, old, new, self.level, out),
            None => self.print(new, Some(old), at, out),
        }
    }

    fn print(&mut self, new: &Node, model: Option<&Node>, _: Margin<'_>, out: &mut String) {
        let Splicer { source, spellings, style, .. } = *self.splicer;
        let style = self.imitated.of(model, style, |model, style| {
            learn::habits(source, spellings, model, style);
        });
        let has_key = self.level.sort == Sort::Keyed;
        let is_example =
            |node: &Node| spellings.of(node).is_some_and(|own| is_flow_like(own, node, new));
        if self.level.in_flow {
            print::flow_child(new, has_key, style, out);
        } else if model.is_some_and(is_example) {
            print::head(new, has_key, style, out);
            out.push(' ');
            print::inline(new, false, style, out);
        } else {
            print::block_child(new, has_key, self.level.pad, style, out);
        }
    }

    /// A comment must end its line, and a child of a block must stand in its column.
    fn finish_gap(&self, [before, after]: [Option<&Node>; 2], start: usize, out: &mut String) {
        let Nesting { in_flow, pad, .. } = self.level;
        let gap = &out[start..];
        let last_line = &gap[gap.len() - column(gap, gap.len())..];
        if in_flow {
            out.push_str(if last_line.contains('#') { pad } else { "" });
            return;
        }
        if after.is_none() || (before.is_none() && gap.is_empty()) {
            return;
        }
        if breaks_line(gap) && last_line.trim().is_empty() {
            out.truncate(out.len() - last_line.len());
            out.push_str(pad.trim_start_matches(['\r', '\n']));
        } else {
            out.push_str(pad);
        }
        if before.is_none() && column(out, start) == 0 {
            let gap = &out[start..];
            let breaks = gap.len() - gap.trim_start_matches(['\r', '\n']).len();
            out.drain(start..start + breaks);
        }
    }
}
