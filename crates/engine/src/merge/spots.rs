//! The comments of one file, to be ticked off against those of another version of it.

use std::ops::Range;

use foldhash::HashMap;
use loreport_syntax::{Parsed, Style};

use super::placer::{Placer, TextEdit};

/// A comment's words, so that re-indenting it changes nothing.
pub(super) fn gist(file: &Parsed, comment: &Range<usize>) -> String {
    file.text()[comment.clone()].split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) struct ConflictSpots<'a> {
    pub(super) placer: Placer<'a>,
    newline: String,
    /// For the start of each comment, where the data after it starts.
    anchors: HashMap<usize, usize>,
    /// The comments that are not ticked off yet, by their words and their anchors.
    open: HashMap<(String, usize), Vec<Range<usize>>>,
}

impl<'a> ConflictSpots<'a> {
    /// The comments of `file`, to be sought for those of `other`.
    pub(super) fn new(other: &'a Parsed, file: &'a Parsed) -> Self {
        let mut spots = Self {
            placer: Placer::new(other, file),
            newline: file.style(Style::default()).newline,
            anchors: HashMap::default(),
            open: HashMap::default(),
        };
        for comment in file.comments().into_iter().rev() {
            let anchor = spots.anchor(comment.end);
            spots.anchors.insert(comment.start, anchor);
            spots.open.entry((gist(file, &comment), anchor)).or_default().push(comment);
        }
        spots
    }

    fn anchor(&self, from: usize) -> usize {
        let text = self.placer.to.text();
        let next = text.len() - text[from..].trim_start().len();
        self.anchors.get(&next).copied().unwrap_or(next)
    }

    /// Ticks off the counterpart of the other file's `comment`, or gives the edit that would add
    /// it.
    pub(super) fn take(&mut self, comment: &Range<usize>) -> Result<Range<usize>, TextEdit> {
        let edit = self.placer.insertion(comment, &self.newline, true);
        let twin = self.take_at(comment, edit.range.start).or_else(|| {
            // A comment that closed a list may now stand before what was appended to it.
            let earlier = self.placer.insertion(comment, &self.newline, false);
            self.take_at(comment, earlier.range.start)
        });
        // A heading has not moved when the first thing under it was removed.
        let twin = twin.or_else(|| {
            let place = self.placer.place_after_predecessor(comment)?;
            self.take_at(comment, place)
        });
        twin.ok_or(edit)
    }

    fn take_at(&mut self, comment: &Range<usize>, place: usize) -> Option<Range<usize>> {
        let key = (gist(self.placer.from, comment), self.anchor(place));
        self.open.get_mut(&key)?.pop()
    }

    /// The comments that were not ticked off, in order.
    pub(super) fn left(self) -> Vec<Range<usize>> {
        let mut left: Vec<_> = self.open.into_values().flatten().collect();
        left.sort_by_key(|comment| comment.start);
        left
    }
}
