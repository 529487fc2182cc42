//! Tells a slip of the keyboard from another word that happens to be similar.
//!
//! Only the words in which two texts differ are judged, so a long name lends no tolerance to a short
//! word in it: `Eye (Three)` is no slip for `Eye (Two)`.

use crate::wording::fold;

/// From this many letters, a word is the same with other punctuation. `(e)` and `e` are two codes.
const STRAY_SIGN: usize = 3;

/// From this many letters, one that is lost or added still leaves the word: `cst` is `cost`.
const LOST_LETTER: usize = 4;

/// From this many, so does a wrong one. Shorter words are one letter from many: `five`, `fire`.
const WRONG_LETTER: usize = 5;

/// From this many, so does a lost first letter: `light` and `rain` are words of their own.
const LOST_INITIAL: usize = 7;

/// From this many, a word survives two slips.
const TWO_SLIPS: usize = 8;

/// The one of `known` that `word` is the nearest slip for, if it could be a slip for any.
pub fn meant<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near = known.into_iter().filter_map(|known| Some((slips(word, known)?, known)));
    near.min().map(|(_, known)| known)
}

/// How many letters of `word` are wrong, if `known` could be meant by it. Capitals, spaces and
/// punctuation count for nothing, and another number makes another thing.
pub fn slips(word: &str, known: &str) -> Option<usize> {
    // This spares most of a long list the work below.
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).count();
    if word == known || letters(word).abs_diff(letters(known)) > "ing".len() {
        return None;
    }
    let [own, other] = [word, known].map(|text| text.trim().to_lowercase());
    if own == other {
        return Some(0);
    }
    let is_amount = own.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first));
    if is_amount || is_number_word(&own) || numbers(&own).ne(numbers(&other)) {
        return None;
    }
    let [own, other] = differing_words(&own, &other);
    if own == other {
        return (fold(word).chars().count() >= STRAY_SIGN).then_some(0);
    }
    let is_numeral = |text: &str| text.chars().all(|letter| "ivx".contains(letter));
    if own.is_empty() || other.is_empty() || (is_numeral(&own) && is_numeral(&other)) {
        return None;
    }
    let [length, other_length] = [&own, &other].map(|text| text.chars().count());
    let (longest, starts_alike) =
        (length.max(other_length), own.chars().next() == other.chars().next());
    let needed = match strsim::osa_distance(&own, &other) {
        1 if length != other_length && starts_alike => (1, LOST_LETTER),
        1 if length != other_length => (1, LOST_INITIAL),
        // Two neighbours have changed places.
        1 if strsim::hamming(&own, &other) == Ok(2) => (1, LOST_LETTER),
        1 if starts_alike => (1, WRONG_LETTER),
        1 => (1, TWO_SLIPS),
        _ if other.strip_suffix("ing") == Some(&own) => (2, LOST_INITIAL),
        2 if starts_alike => (2, TWO_SLIPS),
        _ => return None,
    };
    (longest >= needed.1).then_some(needed.0)
}

/// Whether `word` is a number spelt out, and so no slip for anything.
pub fn is_number_word(word: &str) -> bool {
    const WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve fifteen \
                         twenty thirty forty fifty sixty hundred thousand";
    WORDS.split(' ').any(|number| number.eq_ignore_ascii_case(word))
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty())
}

/// Each text without the words that both start or end with, and without its punctuation.
fn differing_words(one: &str, other: &str) -> [String; 2] {
    let [one, other] = [one, other].map(|text| {
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>()
    });
    let head = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[head..], &other[head..]);
    let tail = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    [one, other].map(|words| words[..words.len() - tail].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_another_word() {
        for (word, known) in [
            ("Etiquett", "Etiquette"),
            ("tarcking", "Tracking"),
            ("cst", "cost"),
            ("hunt", "hunting"),
            ("Reed: Tall", "Reed (Tall)"),
            ("FK-227", "FK 227"),
            ("Rapelling Gloves", "Rappelling Gloves"),
            ("Search ", "Search"),
            ("lowlight", "Low-Light"),
        ] {
            assert_eq!(meant(word, [known]), Some(known), "{word}");
        }
        for (word, known) in [
            ("five", "fire"),
            ("eight", "eighth"),
            ("REA", "RES"),
            ("(e)", "(c)"),
            ("(e)", "e"),
            ("4.5 lb", "45 lb"),
            ("1d6+1", "1d6-1"),
            ("night", "light"),
            ("Mark VII", "Mark VIII"),
            ("level2", "level3"),
            ("Glass Eye (Three Eyes)", "Glass Eye (Two Eyes)"),
            ("Area_SqMeters", "Area_Meters"),
        ] {
            assert_eq!(meant(word, [known]), None, "{word}");
        }
    }
}
