//! The book codes that the manual lists. It says that others occur.

const BOOKS: [(&str, &str); 6] = [
    ("WC", "CJ Carella's WitchCraft"),
    ("MC", "Mystery Codex"),
    ("AB", "Abomination Codex"),
    ("BoH", "Book of Hod"),
    ("A", "Armageddon"),
    ("AFMBE", "All Flesh Must Be Eaten"),
];

pub(crate) fn codes() -> impl Iterator<Item = &'static str> {
    BOOKS.into_iter().map(|(code, _)| code)
}

pub(crate) fn title(code: &str) -> Option<&'static str> {
    BOOKS
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(code.trim()))
        .map(|(_, title)| title)
}
