//! The words that differ between two texts.

use similar::{Algorithm, DiffTag};

/// How many bytes of unchanged text are kept on each side of a changed word.
const CONTEXT: usize = 30;

/// A longer text is shown as replaced whole. Comparing takes about 30 bytes for each of its own.
const LONGEST: usize = 1 << 20;

/// A stretch of two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stretch<'a> {
    Same(&'a str),
    /// What the old and the new text have here. One may be empty.
    Changed(&'a str, &'a str),
}

/// Where each word, and each character between words, starts; and then the end.
fn boundaries(text: &str) -> Vec<usize> {
    let mut in_word = false;
    let starts = text.char_indices().filter(|(_, letter)| {
        !(std::mem::replace(&mut in_word, letter.is_alphanumeric() || *letter == '_') && in_word)
    });
    starts.map(|(at, _)| at).chain([text.len()]).collect()
}

/// Both texts, cut into what they share and what they do not.
pub(crate) fn stretches<'a>(old: &'a str, new: &'a str) -> Vec<Stretch<'a>> {
    if old.len().max(new.len()) > LONGEST {
        return vec![Stretch::Changed(old, new)];
    }
    let (was, now) = (boundaries(old), boundaries(new));
    let tokens = |text: &'a str, at: &[usize]| -> Vec<&'a str> {
        at.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
    };
    let (a, b) = (tokens(old, &was), tokens(new, &now));
    // `similar` limits its search by the texts' size, as git does. A deadline would make the
    // report depend on the machine, and a browser has no clock to give.
    let operations = similar::capture_diff_slices(Algorithm::Myers, &a, &b);
    let mut stretches = Vec::new();
    let (mut old_from, mut new_from) = (0, 0);
    for (index, operation) in operations.iter().enumerate() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let same = &old[was[old_range.start]..was[old_range.end]];
        // A lone space between two changes reads better as part of one.
        let is_inside = index > 0 && index + 1 < operations.len();
        if tag != DiffTag::Equal || (is_inside && same == " ") {
            continue;
        }
        let changed = (&old[old_from..was[old_range.start]], &new[new_from..now[new_range.start]]);
        stretches.extend([Stretch::Changed(changed.0, changed.1), Stretch::Same(same)]);
        (old_from, new_from) = (was[old_range.end], now[new_range.end]);
    }
    stretches.push(Stretch::Changed(&old[old_from..], &new[new_from..]));
    stretches.retain(|stretch| *stretch != Stretch::Changed("", ""));
    stretches
}

/// How much of two texts is shared.
#[derive(Default)]
pub(crate) struct Extent {
    kept: usize,
    removed: usize,
    added: usize,
    places: usize,
}

impl Extent {
    pub(crate) fn of(stretches: &[Stretch<'_>]) -> Self {
        let mut extent = Self::default();
        for stretch in stretches {
            match stretch {
                Stretch::Same(text) => extent.kept += text.len(),
                Stretch::Changed(old, new) => {
                    extent.removed += old.len();
                    extent.added += new.len();
                    extent.places += 1;
                }
            }
        }
        extent
    }

    /// Whether the two texts share so few words that the new one is a rewrite. A text that only
    /// grew or shrank is not.
    pub(crate) fn is_rewritten(&self) -> bool {
        self.kept < self.removed.min(self.added)
    }

    /// Whether marking both versions inside one text would be too cluttered to read.
    pub(crate) fn is_tangled(&self) -> bool {
        self.is_rewritten() || (self.places > 3 && self.removed + self.added > self.kept)
    }
}

/// `stretches`, with the words that are far from any change left out of the unchanged ones.
pub(crate) fn in_brief<T>(stretches: &[Stretch<'_>], show: impl Fn(Stretch<'_>) -> T) -> Vec<T> {
    let parts = stretches.iter().enumerate().map(|(index, stretch)| match *stretch {
        Stretch::Same(text) => {
            show(Stretch::Same(&abridge(text, index > 0, index + 1 < stretches.len())))
        }
        changed => show(changed),
    });
    parts.collect()
}

/// `text` less the words that are far from a change before or after it.
fn abridge(text: &str, follows_change: bool, precedes_change: bool) -> String {
    let head = if follows_change { text.floor_char_boundary(CONTEXT) } else { 0 };
    let tail = text.len().saturating_sub(if precedes_change { CONTEXT } else { 0 });
    let tail = text.ceil_char_boundary(tail);
    if head + CONTEXT / 2 >= tail {
        return text.to_owned();
    }
    let start = text[..head].rsplit_once(' ').map_or(&text[..head], |(words, _)| words);
    let end = text[tail..].split_once(' ').map_or(&text[tail..], |(_, words)| words);
    let pieces = [start, "...", end].into_iter().filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::Stretch::{Changed, Same};

    #[test]
    fn neighbouring_changes_are_one_stretch() {
        assert_eq!(
            super::stretches("a big red fox ", "a small grey fox"),
            [Same("a "), Changed("big red", "small grey"), Same(" fox"), Changed(" ", "")]
        );
    }
}
