//! Follows the parser through the text, to find what its events leave out: dashes, colons,
//! commas, anchors, tags and comments.
//!
//! The parser has accepted whatever the cursor passes, so the cursor takes the grammar for granted.

use std::ops::Range;

use crate::siblings::BLANKS;

pub(super) struct Cursor<'a> {
    pub(super) text: &'a str,
    /// The end of the last token that was passed.
    pub(super) at: usize,
    /// The comments passed so far.
    pub(super) comments: Vec<Range<usize>>,
}

impl Cursor<'_> {
    /// Where the next token starts.
    pub(super) fn peek(&self) -> usize {
        let mut rest = self.text[self.at..].trim_start_matches(BLANKS);
        while let Some(length) = comment_length(rest) {
            rest = rest[length..].trim_start_matches(BLANKS);
        }
        self.text.len() - rest.len()
    }

    /// Moves to the next token, and returns where it starts.
    pub(super) fn advance(&mut self) -> usize {
        loop {
            self.at = self.text.len() - self.text[self.at..].trim_start_matches(BLANKS).len();
            if !self.pass_comment() {
                return self.at;
            }
        }
    }

    /// Passes the next token if it is the indicator `sign`.
    pub(super) fn take(&mut self, sign: &str) -> bool {
        let is_next = self.text[self.peek()..].starts_with(sign);
        if is_next {
            self.at = self.advance() + sign.len();
        }
        is_next
    }

    /// Passes `sign` only if it stands alone, since plain text may start with it too.
    pub(super) fn take_alone(&mut self, sign: &str) -> bool {
        let after = self.text[self.peek()..].strip_prefix(sign);
        after.is_some_and(|rest| rest.is_empty() || rest.starts_with(BLANKS)) && self.take(sign)
    }

    /// Passes the `...` lines that may stand before and after a document.
    pub(super) fn take_document_ends(&mut self) {
        while column(self.text, self.peek()) == 0 && self.take_alone("...") {}
    }

    /// Passes an anchor or a tag.
    pub(super) fn take_property(&mut self) -> Range<usize> {
        let start = self.advance();
        let rest = &self.text[start..];
        let length = if rest.starts_with("!<") {
            rest.find('>').map(|last| last + 1)
        } else {
            rest.find(|letter| BLANKS.contains(&letter) || ",[]{}".contains(letter))
        };
        self.at += length.unwrap_or(rest.len());
        start..self.at
    }

    /// Passes the directives and the `---` that may open a document.
    pub(super) fn take_document_start(&mut self) {
        while self.take("%") {
            let line = &self.text[self.at..line_end(self.text, self.at)];
            self.at += line.find(" #").unwrap_or(line.len());
        }
        self.take("---");
    }

    /// Passes the rest of the line, if that is only blanks and a comment.
    pub(super) fn finish_line(&mut self) {
        let rest = self.text[self.at..].trim_start_matches([' ', '\t']);
        if rest.is_empty() || rest.starts_with(['#', '\r', '\n']) {
            self.at = self.text.len() - rest.len();
            self.pass_comment();
        }
    }

    fn pass_comment(&mut self) -> bool {
        let Some(length) = comment_length(&self.text[self.at..]) else { return false };
        self.comments.push(self.at..self.at + length);
        self.at += length;
        true
    }
}

/// The length of the comment that `text` starts with.
pub(super) fn comment_length(text: &str) -> Option<usize> {
    text.starts_with('#').then(|| line_end(text, 0))
}

/// Where the line that `offset` is on ends, before its line break.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..])
        .map_or(text.len(), |length| offset + length)
}

/// How many bytes precede `offset` on its line.
pub(super) fn column(text: &str, offset: usize) -> usize {
    let last_break = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]);
    offset - last_break.map_or(0, |at| at + 1)
}
