//! Rewrites the children of one container. Every syntax edits through this.
//!
//! The gap before each child is taken apart as below. A *trail* is on the line of the child before,
//! and is moved or removed with it. *Notes* are comments on lines of their own: they move with the child that
//! follows, and outlive it, since they may head a whole group.
//!
//! ```text
//! child | , | ␣# trail | ⏎# notes | ⏎␣␣ pad | child
//! ```

use std::borrow::Cow;
use std::ops::Range;

use loreport_diff::{align_for_splicing, align_without_learned_keys};
use loreport_ir::{Node, Span};

use crate::Style;
use crate::style::Margin;

pub(crate) const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

/// What a syntax does for each child.
pub(crate) trait ChildWriter {
    /// The length of the comment that `text` starts with.
    fn comment_length(&self, _text: &str) -> Option<usize> {
        None
    }

    /// Whether the text of the unchanged child `old` means the same in its new surroundings. If so,
    /// it is copied to the output at `offset`.
    fn can_copy(&mut self, _old: &Node, _offset: usize) -> bool {
        true
    }

    /// Writes `new` in place of `old`, which differs from it or cannot be copied.
    fn edit(&mut self, old: &Node, new: &Node, at: Margin<'_>, out: &mut String);

    /// Writes `new`, in the manner of the neighbour `model` if there is one.
    fn print(&mut self, new: &Node, model: Option<&Node>, at: Margin<'_>, out: &mut String);

    /// Adjusts the gap that has just been written from `start`, between two children or at an end.
    fn finish_gap(&self, _between: [Option<&Node>; 2], _start: usize, _out: &mut String) {}
}

/// The children of one container in a template.
pub(crate) struct Siblings<'a> {
    pub(crate) text: &'a str,
    pub(crate) style: &'a Style,
    /// From after the opening delimiter to before the closing one.
    pub(crate) area: Range<usize>,
    pub(crate) old: &'a [Node],
    /// What separates children, such as a comma. Empty if white space alone does.
    pub(crate) separator: &'static str,
    /// The pads to use where the template shows none: before the first child, between two, and
    /// after the last.
    pub(crate) default_pads: [&'a str; 3],
}

#[derive(Clone, Copy, Default)]
struct Gap<'a> {
    /// The separator with any white space before it.
    separator: &'a str,
    trail: &'a str,
    notes: &'a str,
    pad: &'a str,
}

impl Siblings<'_> {
    /// Writes the area so that it holds `new`.
    pub(crate) fn rewrite(&self, new: &[Node], writer: &mut dyn ChildWriter, out: &mut String) {
        let pairing = if self.style.ignores_learned_keys {
            align_without_learned_keys(self.old, new)
        } else {
            align_for_splicing(self.old, new)
        };
        let gaps = self.gaps(writer);
        let closing = gaps[self.old.len()];
        let keep_orphaned_notes = |from: usize, out: &mut String| {
            let removed = (from..self.old.len()).take_while(|&at| pairing.new_of[at].is_none());
            out.extend(removed.map(|index| gaps[index].notes));
        };
        let mut gap_start = out.len();
        out.push_str(gaps[0].trail);
        keep_orphaned_notes(0, out);
        let mut model = pairing.old_of.iter().flatten().next().copied();
        model = model.or((!self.old.is_empty()).then_some(0));
        for (index, node) in new.iter().enumerate() {
            let was = pairing.old_of[index];
            model = was.or(model);
            out.push_str(was.map_or("", |was| gaps[was].notes));
            let pad = self.pad(&gaps, index == 0, was, model);
            out.push_str(&pad);
            writer.finish_gap(
                [index.checked_sub(1).map(|previous| &new[previous]), Some(node)],
                gap_start,
                out,
            );
            match was.map(|was| &self.old[was]) {
                Some(old)
                    if (pairing.certainty[index] == loreport_diff::Certainty::Equal
                        || old == node)
                        && writer.can_copy(old, out.len()) =>
                {
                    out.push_str(&self.text[old.span.range()]);
                }
                Some(old) => writer.edit(old, node, Margin::after(&pad), out),
                None => writer.print(
                    node,
                    model.map(|model| &self.old[model]),
                    Margin::after(&pad),
                    out,
                ),
            }
            gap_start = out.len();
            let next_gap = was.map(|was| gaps[was + 1]).unwrap_or_default();
            out.push_str(match next_gap.separator {
                _ if index + 1 == new.len() => closing.separator,
                "" => self.separator,
                own => own,
            });
            out.push_str(next_gap.trail);
            if let Some(was) = was {
                keep_orphaned_notes(was + 1, out);
            }
        }
        out.push_str(closing.notes);
        let was_filled = self.old.is_empty() && !new.is_empty() && !breaks_line(closing.pad);
        out.push_str(if was_filled { self.default_pads[2] } else { closing.pad });
        writer.finish_gap([new.last(), None], gap_start, out);
    }

    /// The gap before each child, and the one after the last.
    fn gaps(&self, writer: &dyn ChildWriter) -> Vec<Gap<'_>> {
        let ends = self.old.iter().map(|node| node.span.range().end);
        let starts = self.old.iter().map(|node| node.span.range().start);
        let bounds = [self.area.start].into_iter().chain(ends).zip(starts.chain([self.area.end]));
        bounds.map(|(from, to)| self.gap(&self.text[from..to], writer)).collect()
    }

    fn gap<'t>(&self, text: &'t str, writer: &dyn ChildWriter) -> Gap<'t> {
        let rest = match text.trim_start_matches(BLANKS).strip_prefix(self.separator) {
            Some(rest) if !self.separator.is_empty() => rest,
            _ => text,
        };
        let mut after_trail = rest;
        loop {
            let next = after_trail.trim_start_matches([' ', '\t']);
            match writer.comment_length(next) {
                Some(length) => after_trail = &next[length..],
                None if next.starts_with(['\r', '\n']) => break after_trail = next,
                None => break,
            }
        }
        let notes = after_trail.trim_end_matches(BLANKS);
        // Blanks at the end of a comment's line belong to that line.
        let pad = &after_trail[notes.len()..];
        let pad = pad.find(['\r', '\n']).map_or(pad, |line_end| &pad[line_end..]);
        Gap {
            separator: &text[..text.len() - rest.len()],
            trail: &rest[..rest.len() - after_trail.len()],
            notes: &after_trail[..after_trail.len() - pad.len()],
            pad,
        }
    }

    /// The white space before a child. The first place has a pad of its own, which stays there.
    fn pad<'g>(
        &'g self,
        gaps: &[Gap<'g>],
        is_first: bool,
        was: Option<usize>,
        model: Option<usize>,
    ) -> Cow<'g, str> {
        let Some(model) = model else { return self.default_pads[usize::from(!is_first)].into() };
        let own = gaps[model].pad;
        let wanted = match was {
            Some(was) if (was == 0) == is_first || !gaps[was].notes.is_empty() => own,
            _ if is_first => gaps[0].pad,
            _ => {
                // The tighter of the two pads beside the model, since the other may end a group.
                let beside = (model.max(1)..=model + 1).filter(|&index| index < self.old.len());
                let tightest = beside
                    .min_by_key(|&index| (!gaps[index].notes.is_empty(), gaps[index].pad.len()));
                let fallback = if breaks_line(own) { own } else { self.default_pads[1] };
                tightest.map_or(fallback, |index| gaps[index].pad)
            }
        };
        // The line breaks suit the place, and the indentation stays the child's own.
        match (split_pad(wanted), split_pad(own)) {
            (Some((breaks, other)), Some((_, indent))) if other != indent => {
                [breaks, indent].concat().into()
            }
            _ => wanted.into(),
        }
    }
}

pub(crate) fn breaks_line(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

/// The line breaks of a pad, and the indentation after them.
fn split_pad(pad: &str) -> Option<(&str, &str)> {
    pad.rfind(['\n', '\r']).map(|at| pad.split_at(at + 1))
}

/// The style of the neighbour that new children imitate, learnt once for a run of them.
#[derive(Default)]
pub(crate) struct Imitation(Option<(Span, Style)>);

impl Imitation {
    /// `file`'s style as `learn` adjusts it to `model`.
    pub(crate) fn of<'a>(
        &'a mut self,
        model: Option<&Node>,
        file: &'a Style,
        learn: impl FnOnce(&Node, &mut Style),
    ) -> &'a Style {
        let Some(model) = model else { return file };
        self.0.take_if(|(span, _)| *span != model.span);
        let (_, style) = self.0.get_or_insert_with(|| {
            let mut style = file.clone();
            learn(model, &mut style);
            (model.span, style)
        });
        style
    }
}

/// Returns the length of the common prefix, the part of `new` that differs, and the length of the
/// common suffix. From `cart` to `cost` that is `(1, "os", 1)`.
pub(crate) fn changed_middle<'n>(old: &str, new: &'n str) -> (usize, &'n str, usize) {
    let is_shared = |(was, now): &(char, char)| was == now;
    let count =
        |(letters, bytes), (letter, _): (char, char)| (letters + 1, bytes + letter.len_utf8());
    let (head, head_bytes) = old.chars().zip(new.chars()).take_while(is_shared).fold((0, 0), count);
    let (old, new) = (&old[head_bytes..], &new[head_bytes..]);
    let from_the_end = old.chars().rev().zip(new.chars().rev());
    let (tail, tail_bytes) = from_the_end.take_while(is_shared).fold((0, 0), count);
    (head, &new[..new.len() - tail_bytes], tail)
}
