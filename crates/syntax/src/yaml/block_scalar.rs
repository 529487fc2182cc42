//! Literal and folded scalars.
//!
//! Such a scalar has no end of its own: it takes in the blank lines and indented comments that
//! follow it. So each one that a splice writes is looked at again once the text is complete, and
//! is put in quotes if what now follows would change it.

use std::ops::Range;

use super::cursor::line_end;
use super::scalar;
use crate::Style;
use crate::siblings::BLANKS;

/// Where a block scalar is in a text.
#[derive(Clone)]
pub(super) struct Block {
    /// The offset of the `|` or `>`.
    pub(super) start: usize,
    /// What follows the indicators on their line.
    pub(super) trail: Range<usize>,
    /// The end of the last line that has content.
    pub(super) end: usize,
    /// The indentation of the content, if there is any.
    indent: Option<usize>,
    text: String,
}

impl Block {
    /// The block that `text` was read from. `range` may run on over blank lines.
    pub(super) fn measure(source: &str, range: Range<usize>, text: &str) -> Self {
        let header = &source[range.start..line_end(source, range.start)];
        let header_end = range.start + header.len();
        let trail = range.start + header.find([' ', '\t']).unwrap_or(header.len())..header_end;
        let body = &source[header_end..range.end.max(header_end)];
        let first_indent = |text: &str| {
            let mut lines = text.split(['\n', '\r']);
            lines.find(|line| spaces(line) < line.len()).map(spaces)
        };
        let indent = first_indent(body).zip(first_indent(text));
        let indent = indent.map(|(written, own)| written.saturating_sub(own));
        let is_content = |line: &str| match indent {
            Some(indent) => line.len() > indent,
            None => !line.is_empty() && text.contains(' '),
        };
        let mut kept = body;
        while let Some((before, last)) = kept.rsplit_once(['\n', '\r'])
            && !is_content(last)
        {
            kept = before;
        }
        Self { start: range.start, trail, end: header_end + kept.len(), indent, text: text.into() }
    }

    /// Writes `text` in the manner of this block of `source`, if a block can hold it.
    pub(super) fn rewrite(
        &self,
        source: &str,
        text: &str,
        style: &Style,
        out: &mut String,
    ) -> Option<NewBlock> {
        let indent = self.indent.filter(|&indent| indent > 0)?;
        let lines = text.trim_end_matches('\n');
        let breaks = text.len() - lines.len();
        let old_breaks = self.text.len() - self.text.trim_end_matches('\n').len();
        let chomping = match breaks {
            _ if breaks == old_breaks && self.keeps_blank_lines(source) => "+",
            0 => "-",
            1 => "",
            _ => return None,
        };
        let is_fit = |line: &str| {
            (line.is_empty() || !line.trim().is_empty())
                && line.chars().all(|letter| scalar::is_printable(letter, style))
        };
        if lines.is_empty() || lines.starts_with(BLANKS) || !lines.split('\n').all(is_fit) {
            return None;
        }
        let start = out.len();
        out.extend([&source[self.start..=self.start], chomping]);
        let trail = out.len()..out.len() + self.trail.len();
        out.push_str(&source[self.trail.clone()]);
        let lines = if source[self.start..].starts_with('>') {
            fold(lines, self.width(source, indent))
        } else {
            lines.split('\n').collect()
        };
        for line in lines {
            out.push_str(&style.newline);
            out.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent }));
            out.push_str(line);
        }
        let block = Self { start, trail, end: out.len(), indent: Some(indent), text: text.into() };
        let blank_lines = (chomping == "+").then(|| self.blank_lines(source));
        Some(NewBlock { block, blank_lines, was_followed_by: None })
    }

    /// This block of `source`, copied so that it ends at `end`.
    pub(super) fn copied(&self, source: &str, end: usize) -> NewBlock {
        let shift = |offset: usize| end - (self.end - offset);
        let (start, trail) = (shift(self.start), shift(self.trail.start)..shift(self.trail.end));
        NewBlock {
            block: Self { start, trail, end, ..self.clone() },
            blank_lines: self.keeps_blank_lines(source).then(|| self.blank_lines(source)),
            was_followed_by: Some(self.followed_by(source).to_owned()),
        }
    }

    /// All of `source` that decides where the block ends: the white space after it, and the first
    /// character beyond that.
    fn followed_by<'s>(&self, source: &'s str) -> &'s str {
        let after = &source[self.end..];
        let blanks = after.len() - after.trim_start_matches(BLANKS).len();
        &after[..after.ceil_char_boundary(blanks + 1)]
    }

    fn keeps_blank_lines(&self, source: &str) -> bool {
        source[self.start..self.trail.start].contains('+')
    }

    /// The white space after the block, up to the start of the next line that has more.
    fn blank_lines(&self, source: &str) -> String {
        let after = &source[self.end..];
        let run = &after[..after.len() - after.trim_start_matches(BLANKS).len()];
        if run.len() == after.len() { run } else { run.trim_end_matches(' ') }.to_owned()
    }

    /// The length at which the lines were wrapped, if any was.
    fn width(&self, source: &str, indent: usize) -> Option<usize> {
        let longest = |text: &str| text.lines().map(|line| line.chars().count()).max();
        let written = longest(&source[self.trail.end..self.end])?.saturating_sub(indent);
        (longest(&self.text)? > written).then_some(written)
    }
}

/// A block scalar in the new text.
pub(super) struct NewBlock {
    block: Block,
    /// The blank lines that must follow, where they are part of the value.
    blank_lines: Option<String>,
    /// What came after the block in the template, if it was copied from there.
    was_followed_by: Option<String>,
}

impl NewBlock {
    fn is_undisturbed(&self, out: &str) -> bool {
        if self.was_followed_by.as_deref() == Some(self.block.followed_by(out)) {
            return true;
        }
        let blank_lines = self.block.blank_lines(out);
        let next = &out[self.block.end + blank_lines.len()..];
        let is_outside = match self.block.indent {
            Some(indent) => {
                let mut lines = blank_lines.split(['\n', '\r']);
                lines.all(|line| line.len() <= indent) && (next.is_empty() || spaces(next) < indent)
            }
            None => !blank_lines.contains(' ') && !next.trim_start().starts_with('#'),
        };
        is_outside
            && !blank_lines.contains('\t')
            && self.blank_lines.as_ref().is_none_or(|needed| *needed == blank_lines)
    }
}

/// Puts in quotes each of `blocks` whose value the text after it in `out` would change.
pub(super) fn secure(out: &str, blocks: &[NewBlock], style: &Style) -> String {
    let mut secured = String::with_capacity(out.len());
    let mut copied = 0;
    for NewBlock { block, .. } in blocks.iter().filter(|block| !block.is_undisturbed(out)) {
        secured.push_str(&out[copied..block.start]);
        scalar::text(&block.text, Some('"'), false, style, &mut secured);
        secured.push_str(&out[block.trail.clone()]);
        copied = block.end;
    }
    secured + &out[copied..]
}

fn spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The lines of a folded scalar that reads as `text`.
fn fold(text: &str, width: Option<usize>) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut follows_prose = false;
    for mut line in text.split('\n') {
        let is_prose = !line.is_empty() && !line.starts_with(' ');
        // A line break between two lines of prose reads as a space, so it takes a second one.
        if is_prose && follows_prose {
            lines.push("");
        }
        follows_prose = is_prose || (line.is_empty() && follows_prose);
        while is_prose && let Some(space) = width.and_then(|width| wrap_point(line, width)) {
            lines.push(&line[..space]);
            line = &line[space + 1..];
        }
        lines.push(line);
    }
    lines
}

/// The last lone space that leaves at most `width` characters before it, or else the first after.
fn wrap_point(line: &str, width: usize) -> Option<usize> {
    let (limit, _) = line.char_indices().nth(width)?;
    let is_lone = |&at: &usize| {
        let around = line.as_bytes().get(at - 1..=at + 1).unwrap_or_default();
        around.iter().map(|byte| *byte == b' ').eq([false, true, false])
    };
    (1..=limit).rev().find(is_lone).or_else(|| (limit.max(1)..line.len()).find(is_lone))
}
