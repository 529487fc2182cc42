//! The kinds of record that a table may hold, and what other languages call the game's words.

use foldhash::HashMap;

use crate::wording::{fold, plural, singular};

/// A kind of record that someone's table may hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    /// The kind.
    pub name: String,
    /// The stem of the game's file that has such records, where it has a file for each table.
    pub file: &'static str,
    /// The section that new records must name, if it is not the usual one.
    pub section: Option<&'static str>,
    /// What else people call it, as [folded](fold) words with blanks between them.
    pub words: &'static str,
}

impl Kind {
    /// A kind that is known by its name alone.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// How many letters of `title` name this kind, as in `Ranged Weapons` or `Waffenliste`.
    pub fn mention_in(&self, title: &str) -> usize {
        let parts: Vec<_> =
            title.split(|letter: char| !letter.is_alphanumeric()).map(fold).collect();
        let parts: Vec<_> =
            parts.windows(2).map(<[_]>::concat).chain(parts.iter().cloned()).collect();
        let is_mentioned = |word: &String| {
            // German joins words, and a short one could be found in any other.
            let is_in = |part: &String| {
                singular(part) == *word
                    || *part == plural(word)
                    || (word.len() > 5 && part.contains(word))
            };
            parts.iter().any(|part| part == word || is_in(part))
        };
        let words = self.words.split_whitespace().chain([self.name.as_str()]).map(fold);
        words.filter(is_mentioned).map(|word| word.len()).max().unwrap_or(0)
    }
}

/// The game's own word for each of the words that its translations and its books' titles have.
#[derive(Clone, Debug, Default)]
pub struct Glossary(HashMap<(String, String, String), Option<String>>);

impl Glossary {
    /// Notes that `local` means `own` in one `field` of a `file`. An empty file stands for all. A word
    /// with two meanings has none.
    pub fn add(&mut self, file: &str, field: &str, local: &str, own: &str) {
        let meaning = self.0.entry(key(file, field, local)).or_insert_with(|| Some(own.to_owned()));
        meaning.take_if(|earlier| earlier != own);
    }

    /// The game's word for `local`.
    pub fn get(&self, file: &str, field: &str, local: &str) -> Option<&str> {
        [file, ""].iter().find_map(|file| self.0.get(&key(file, field, local)))?.as_deref()
    }
}

fn key(file: &str, field: &str, local: &str) -> (String, String, String) {
    (file.to_owned(), field.to_owned(), fold(&local.replace('&', "and")))
}
