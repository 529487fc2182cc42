//! The words that differ between two texts.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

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
        !(std::mem::replace(&mut in_word, letter.is_alphanumeric()) && in_word)
    });
    starts.map(|(at, _)| at).chain([text.len()]).collect()
}

/// Both texts, cut into what they share and what they do not.
pub(crate) fn stretches<'a>(old: &'a str, new: &'a str) -> Vec<Stretch<'a>> {
    let (was, now) = (boundaries(old), boundaries(new));
    let tokens = |text: &'a str, at: &[usize]| -> Vec<&'a str> {
        at.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
    };
    // Past the deadline the result is coarser, and still right.
    let deadline = Some(Instant::now() + Duration::from_secs(2));
    let (a, b) = (tokens(old, &was), tokens(new, &now));
    let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, &a, &b, deadline);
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
