//! Tells a slip of the keyboard from a different word that happens to be similar.

/// From this length, a word is still recognisable after two slips.
const LONG_WORD: usize = 10;

/// Up to this length, one changed letter usually makes another word: `SA` and `SS`.
const SHORT_WORD: usize = 3;

/// Whether `word` is more likely a slip for `known` than a word of its own.
pub(crate) fn is_slip(word: &str, known: &str) -> bool {
    slips(word, known, false).is_some()
}

/// The one of `known` that `word` is the nearest slip for; the first, if several are as near.
/// Short words count only where `is_closed` says that a new word would be a surprise.
pub(super) fn closest_slip<'a>(
    word: &str,
    known: impl Iterator<Item = &'a str>,
    is_closed: bool,
) -> Option<&'a str> {
    let near = known.filter_map(|known| Some((slips(word, known, is_closed)?, known)));
    near.min_by_key(|&(slips, _)| slips).map(|(_, known)| known)
}

/// How many letters are wrong, not counting their case, if few enough are.
fn slips(word: &str, known: &str, is_closed: bool) -> Option<usize> {
    let (length, known_length) = (word.trim().chars().count(), known.chars().count());
    let allowed = match length.max(known_length) {
        0 | 1 => 0,
        2..=SHORT_WORD => usize::from(is_closed),
        LONG_WORD.. => 2,
        _ => 1,
    };
    if length.abs_diff(known_length) > allowed {
        return None;
    }
    let (word, known) = (word.trim().to_lowercase(), known.to_lowercase());
    let distance = strsim::osa_distance(&word, &known);
    let is_next_in_series = distance > 0 && without_numbering(&word) == without_numbering(&known);
    (distance <= allowed && !is_next_in_series).then_some(distance)
}

/// `Mark II`, `Mark B` and `mark3` are all `mark`.
fn without_numbering(text: &str) -> String {
    let is_numbering = |word: &str| word.len() == 1 || word.chars().all(|c| "ivx".contains(c));
    let mut words = text.split(|letter: char| !letter.is_alphabetic()).filter(|w| !w.is_empty());
    let first = words.next();
    let kept: String = first.into_iter().chain(words.filter(|word| !is_numbering(word))).collect();
    // Punctuation stays, so that a lost hyphen is still a slip.
    kept + &text.replace(|letter: char| letter.is_alphanumeric(), "")
}
