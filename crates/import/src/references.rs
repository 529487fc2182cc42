//! A book and a page in one cell.

use loreport_ir::wording::fold;

/// Whether `word` says that a page follows.
fn is_page_word(word: &str) -> bool {
    ["p", "pp", "pg", "page", "s", "seite"].contains(&fold(word).as_str())
}

/// `text` up to the first page, if it ends in a range of them such as `12-14` or `12ff.`
fn first_of_range(text: &str) -> Option<&str> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let following =
        text.trim_end_matches('.').strip_suffix('f').map(|text| text.trim_end_matches('f'));
    let first = following
        .or_else(|| text.trim_end_matches(is_digit).trim_end().strip_suffix(['-', '–']))?;
    Some(first.trim_end()).filter(|first| first.ends_with(is_digit))
}

/// `12` for `p. 12`, `pg 12`, `S. 12` or `12-14`.
pub(crate) fn page(text: &str) -> Option<&str> {
    let text = first_of_range(text).unwrap_or(text);
    let (word, number) = text.split_at(text.find(|letter: char| letter.is_ascii_digit())?);
    ((fold(word).is_empty() || is_page_word(word)) && number.parse::<u16>().is_ok())
        .then_some(number)
}

/// The book and the page of `SG 112`, `Fen Lore, p. 12` or `p. 12, Fen Lore`. The page of `SG-???` is empty.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    const MARKS: [char; 8] = [' ', ',', '-', ':', '/', '.', '(', ';'];
    if page(text).is_some() {
        return None;
    } else if let Some(halves) = first_of_range(text).and_then(split) {
        return Some(halves);
    } else if let Some((first, book)) = text.split_once(',')
        && let Some(page) = page(first).filter(|page| *page != first)
    {
        return Some((book.trim(), page));
    }
    let text = text
        .strip_suffix(')')
        .filter(|text| text.ends_with(|last: char| last.is_ascii_digit()))
        .unwrap_or(text);
    let rest = text.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '?');
    let (page, before) = (&text[rest.len()..], rest.trim_end_matches(MARKS));
    let (book, word) = before.rsplit_once(MARKS).unwrap_or((before, ""));
    let book = if is_page_word(word) { book.trim_end_matches(MARKS) } else { before };
    // The number in a title such as `Gun Heaven 3` is no page, so one needs a code, a word or a comma before it.
    let is_code = book.len() < 9
        && !book.contains(' ')
        && (book.len() < 4 || !book.contains(char::is_lowercase));
    let is_set_apart = is_page_word(word)
        || rest.trim_end().ends_with([',', ':'])
        || (is_code && before.len() < rest.len());
    let is_sole = !book.contains(',') || !book.contains(|letter: char| letter.is_ascii_digit());
    (is_set_apart
        && is_sole
        && !page.is_empty()
        && book.contains(char::is_alphanumeric)
        && book.split(MARKS).all(|part| !is_page_word(part) || part == book))
    .then(|| (book, if page.contains('?') { "" } else { page }))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_reference_is_split_and_a_title_is_not() {
        for (text, expected) in [
            ("SG 112", Some(("SG", "112"))),
            ("SR5 S. 395", Some(("SR5", "395"))),
            ("Fen Lore, p. 13", Some(("Fen Lore", "13"))),
            ("p. 12, Fen Lore", Some(("Fen Lore", "12"))),
            ("Fen Lore (p.7)", Some(("Fen Lore", "7"))),
            ("FL-???", Some(("FL", ""))),
            ("SR5", None),
            ("Gun Heaven 3", None),
            ("S. 7", None),
            ("SG p. 12-13", Some(("SG", "12"))),
            ("SR5-14", Some(("SR5", "14"))),
            ("13-14", None),
            ("12f.", None),
            ("SG 12, RG 13", None),
        ] {
            assert_eq!(split(text), expected, "{text}");
        }
    }
}
