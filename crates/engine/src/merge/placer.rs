//! Finds the place in one version of a file that corresponds to a comment's place in another.

use std::ops::Range;

use foldhash::HashMap;
use loreport_diff::{Pairing, align_for_splicing};
use loreport_ir::{Node, Syntax};
use loreport_syntax::Parsed;

/// Text that takes the place of a range.
#[derive(Default)]
pub(super) struct TextEdit {
    pub(super) range: Range<usize>,
    pub(super) text: String,
    /// The end tag, if the range is the `/>` of an element that is opened to take the text. Several
    /// comments may go into one.
    pub(super) end_tag: Option<String>,
}

impl TextEdit {
    fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text, end_tag: None }
    }
}

pub(super) struct Placer<'a> {
    pub(super) from: &'a Parsed,
    pub(super) to: &'a Parsed,
    /// By the node's address, since a list has the same span as its only item.
    pairings: HashMap<*const Node, Pairing>,
}

/// What a comment stands between, in the other version. Where that lacks those things, the nearest
/// that it has.
#[derive(Default)]
struct Between<'a> {
    /// The end and the start of what the comment follows.
    after: Option<(usize, usize)>,
    /// The start of what it precedes.
    next: Option<usize>,
    /// The start of whatever comes after the thing that it follows, or first if it follows none.
    successor: Option<usize>,
    /// The XML element that it is in, if that has no other element to place it by.
    bare_parent: Option<&'a Node>,
    is_orphan: bool,
}

impl<'a> Placer<'a> {
    pub(super) fn new(from: &'a Parsed, to: &'a Parsed) -> Self {
        Self { from, to, pairings: HashMap::default() }
    }

    /// Whether any list that was looked at has another order in the two versions.
    pub(super) fn saw_reordering(&self) -> bool {
        self.pairings.values().any(|pairing| !pairing.pairs().is_sorted())
    }

    /// The edit that copies `comment`. One that closes a list closes it there too if it
    /// `stays_last`, and otherwise follows what it followed.
    pub(super) fn insertion(
        &mut self,
        comment: &Range<usize>,
        newline: &str,
        stays_last: bool,
    ) -> TextEdit {
        let (source, text) = (self.from.text(), self.to.text());
        let words = source[comment.clone()].replace("\r\n", "\n").replace('\n', newline);
        let before = &source[line_around(source, comment.start).start..comment.start];
        let is_trailing = !before.trim().is_empty();
        let is_markup = words.starts_with('<');
        let Between { after, next, bare_parent, .. } =
            self.neighbours(comment, is_trailing && !is_markup, stays_last && !is_trailing);
        if let Some(element) = bare_parent {
            let indent = if is_trailing { None } else { Some(before) };
            return insertion_inside(text, element, &words, indent, newline);
        }
        let (at, insert) = match (after, next) {
            (Some(after), _) if is_trailing => {
                let line = line_around(text, after.0);
                let fits = !is_markup || text[after.0..line.end].trim().is_empty();
                (if fits { line.end } else { after.0 }, format!(" {words}"))
            }
            (_, Some(next)) => {
                let line = line_around(text, next);
                let indent = indentation(&text[line.clone()]);
                if is_markup && line.start + indent.len() < next {
                    (next, words)
                } else if before.is_empty() {
                    (line.start, format!("{words}{newline}"))
                } else {
                    (line.start, format!("{indent}{words}{newline}"))
                }
            }
            (after, None) => {
                let (end, start) = after.unwrap_or((text.len(), text.len()));
                let (line, first) = (line_around(text, end), line_around(text, start));
                if is_markup && !text[end..line.end].trim().is_empty() {
                    (end, words)
                } else {
                    (line.end, format!("{newline}{}{words}", indentation(&text[first])))
                }
            }
        };
        TextEdit::insert(at, insert)
    }

    /// Where `comment` would stand if it kept to what it follows, and not to what it precedes.
    pub(super) fn place_after_predecessor(&mut self, comment: &Range<usize>) -> Option<usize> {
        self.neighbours(comment, false, false).successor
    }

    /// Whether `comment` is inside something that the other version lacks.
    pub(super) fn is_orphan(&mut self, comment: &Range<usize>) -> bool {
        self.neighbours(comment, false, false).is_orphan
    }

    /// A comment that `ends_line` and follows no sibling follows its parent's key.
    fn neighbours(
        &mut self,
        comment: &Range<usize>,
        ends_line: bool,
        stays_last: bool,
    ) -> Between<'a> {
        let ends = |node: &Node| (node.span.range().end, node.span.range().start);
        let (mut source, mut target): (&'a Node, &'a Node) = (&self.from.root, &self.to.root);
        if comment.end <= source.span.range().start {
            return Between { next: Some(target.span.range().start), ..Between::default() };
        }
        if comment.start >= source.span.range().end && self.from.syntax == Syntax::Xml {
            return Between { after: Some(ends(target)), ..Between::default() };
        }
        loop {
            let (children, counterparts) = (source.children(), target.children());
            let pairing = (self.pairings.entry(source))
                .or_insert_with(|| align_for_splicing(children, counterparts));
            let counterpart = |index: usize| {
                pairing.new_of[index]
                    .map(|position| &counterparts[position])
                    .filter(|node| node.is_element())
            };
            let index = children.partition_point(|child| child.span.range().end <= comment.start);
            let holder =
                children.get(index).filter(|child| child.span.range().start <= comment.start);
            if let Some(inner) = holder.and_then(|holder| Some((holder, counterpart(index)?))) {
                (source, target) = inner;
                continue;
            }
            let last = if stays_last && index == children.len() {
                counterparts.iter().rfind(|node| node.is_element())
            } else {
                None
            };
            let after = last.or_else(|| (0..index).rev().find_map(counterpart)).map(ends);
            let next =
                (index..children.len()).find_map(counterpart).map(|node| node.span.range().start);
            let start = target.span.range().start;
            let previous = (0..index).rev().find_map(|index| pairing.new_of[index]);
            let following = &counterparts[previous.map_or(0, |previous| previous + 1)..];
            let successor = following.iter().find(|node| node.is_element());
            let is_bare = self.from.syntax == Syntax::Xml && after.is_none() && next.is_none();
            // A remark on something that is gone must not end the line of something else.
            let is_orphan = holder.is_some();
            let after = if is_orphan && next.is_some() {
                None
            } else {
                after.or(ends_line.then_some((start, start)))
            };
            return Between {
                after,
                next: next.or(after.is_none().then_some(start)),
                successor: successor.map(|node| node.span.range().start),
                bare_parent: is_bare.then_some(target),
                is_orphan,
            };
        }
    }
}

/// The edit that puts `comment` last in `element`, on a line of its own if it had an `indent`.
fn insertion_inside(
    text: &str,
    element: &Node,
    comment: &str,
    indent: Option<&str>,
    newline: &str,
) -> TextEdit {
    let span = element.span.range();
    let own = &text[span.clone()];
    let margin = indentation(&text[line_around(text, span.start)]);
    // White space beside text would become part of it.
    let indent = if element.text().is_empty() { indent } else { None };
    if let Some(tag) = own.strip_suffix("/>") {
        let (lead, trail) = match indent {
            Some(indent) => (format!("{newline}{indent}"), format!("{newline}{margin}")),
            None => Default::default(),
        };
        return TextEdit {
            range: span.start + tag.trim_end().len()..span.end,
            text: lead + comment,
            end_tag: Some(format!("{trail}</{}>", element.name)),
        };
    }
    let end_tag = span.start + own.rfind("</").unwrap_or(0);
    let line = line_around(text, end_tag);
    match indent {
        Some(indent) if text[line.start..end_tag].trim().is_empty() => {
            TextEdit::insert(line.start, format!("{indent}{comment}{newline}"))
        }
        _ => TextEdit::insert(end_tag, comment.to_owned()),
    }
}

/// The line that `at` is on, without its line end.
pub(super) fn line_around(text: &str, at: usize) -> Range<usize> {
    // No comment is placed on a line this long, so its true ends do not matter.
    const REACH: usize = 4096;
    let from = text.floor_char_boundary(at.saturating_sub(REACH));
    let to = text.floor_char_boundary(at + REACH);
    let start = text[from..at].rfind(['\n', '\r']).map_or(from, |found| from + found + 1);
    start..text[at..to].find(['\n', '\r']).map_or(to, |found| at + found)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
