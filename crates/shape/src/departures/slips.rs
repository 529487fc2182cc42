//! Tells a slip of the keyboard from a different word that happens to be similar.

/// From this length, a word is still recognisable after two slips.
const LONG_WORD: usize = 10;

/// Up to this length, one changed letter usually makes another word: `SA` and `SS`.
const SHORT_WORD: usize = 3;

/// How far a word may be from a known one. One wrong letter in a word of middling length is always
/// a slip; the rest depends on how surprising a new word would be.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    one_in_a_short_word: bool,
    two_in_a_long_word: bool,
}

impl Leeway {
    /// For words among which new ones are common.
    pub(super) const OPEN: Self = Self { one_in_a_short_word: false, two_in_a_long_word: false };
    /// For a vocabulary that hardly ever gets a new word.
    pub(super) const CLOSED: Self = Self { one_in_a_short_word: true, two_in_a_long_word: true };
    /// For the names of fields, where long ones come in families: `selectskill`, `selectspell`.
    pub(super) const FIELDS: Self = Self { one_in_a_short_word: true, two_in_a_long_word: false };
}

/// Whether `word` is more likely a slip for `known` than a word of its own.
pub(crate) fn is_slip(word: &str, known: &str) -> bool {
    slips(word, known, Leeway::OPEN).is_some()
}

/// The one of `known` that `word` is the nearest slip for; the first, if several are as near.
pub(super) fn closest_slip<'a>(
    word: &str,
    known: impl Iterator<Item = &'a str>,
    leeway: Leeway,
) -> Option<&'a str> {
    let near = known.filter_map(|known| Some((slips(word, known, leeway)?, known)));
    near.min_by_key(|&(slips, _)| slips).map(|(_, known)| known)
}

/// How many letters are wrong, not counting their case, if few enough are.
fn slips(word: &str, known: &str, leeway: Leeway) -> Option<usize> {
    let (length, known_length) = (word.trim().chars().count(), known.chars().count());
    let allowed = match length.max(known_length) {
        0 | 1 => 0,
        2..=SHORT_WORD => usize::from(leeway.one_in_a_short_word),
        LONG_WORD.. if leeway.two_in_a_long_word => 2,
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
