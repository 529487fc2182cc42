//! The usual English and German headings for the fields that games share, for
//! [`Clue::new`](super::Clue::new). A model wrote the lists.

/// What a record is.
pub const NAME: &str = "name title label called titel bezeichnung namen";

/// The group that it is filed under.
pub const CATEGORY: &str = "category subcategory categoryname cat group school type class kind \
    kategorie gruppe schule typ klasse";

/// The book that it is printed in.
pub const BOOK: &str = "book bookcode sourcebook source sourcecode src booksource rulebook \
    buch quelle fundstelle quellenbuch regelwerk";

/// The page in that book.
pub const PAGE: &str = "page pageref pagereference pagenumber pagenum pageno pg bookpage \
    bookandpage sourcepage reference ref bookref bookreference sourceref seite seitenzahl";

/// Free text about it.
pub const NOTES: &str = "notes note comments comment remarks remark \
    notizen notiz anmerkung anmerkungen bemerkung bemerkungen kommentar";

/// What it is or does.
pub const DESCRIPTION: &str = "description desc descr summary details text rules rulestext \
    beschreibung regeltext erläuterung erläuterungen erklärung regeln kurzbeschreibung";

/// What a character needs first.
pub const PREREQUISITES: &str = "prereqs prereq prerequisites prerequisite requires requirements \
    requirement required reqs req needs voraussetzung voraussetzungen";

/// Its name in German, where a format has a name for each language.
pub const GERMAN_NAME: &str = "german germanname namegerman deutsch deutschername namedeutsch";

/// Its name in English, likewise.
pub const ENGLISH_NAME: &str = "english englishname nameenglish englisch englischername";
