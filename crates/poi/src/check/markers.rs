//! The markers in an event's text: `{POI/name/a,b}`, `{POI/tag/t}`, `{POI/category/c}` and `POI`.

use loreport_ir::Diagnostic;

use super::constraint::{By, KnownPlaces, Wanted};

const WORD: &str = "POI";
const FORMS: &str = "write {POI/name/ID,ID}, {POI/tag/TAG} or {POI/category/CATEGORY}";

/// What a text's markers are judged against.
pub(super) struct Setting<'a> {
    pub(super) places: &'a KnownPlaces<'a>,
    /// What the event's constraint asks for.
    pub(super) constraint: &'a [Wanted],
    /// Whether the text is for a cat's history, where the bare word is left as it is.
    pub(super) is_history: bool,
}

impl Setting<'_> {
    pub(super) fn check(&self, text: &str) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let mut has_bare_word = false;
        for (index, piece) in text.split('{').enumerate() {
            let (inside, prose) = match piece.split_once('}') {
                Some(parts) if index > 0 => parts,
                None if index > 0 && piece.starts_with("POI/") => {
                    found.push(malformed("a `{POI/` marker has no closing brace"));
                    continue;
                }
                _ => ("", piece),
            };
            found.extend(self.braced(inside));
            has_bare_word |=
                prose.split(|letter: char| !is_in_word(letter)).any(|word| word == WORD);
        }
        found.extend(has_bare_word.then(|| self.bare()).flatten());
        found
    }

    fn bare(&self) -> Option<Diagnostic> {
        if self.constraint.is_empty() {
            return Some(unconstrained(WORD));
        }
        self.is_history.then(|| {
            Diagnostic::warning("unexpanded-marker", "the game leaves `POI` in a history as it is")
                .help("describe the place in words")
        })
    }

    /// The faults of `{inside}`, if it is meant as one of our markers.
    fn braced(&self, inside: &str) -> Vec<Diagnostic> {
        let parts: Vec<_> = inside.split('/').collect();
        if !parts[0].eq_ignore_ascii_case(WORD) {
            return Vec::new();
        }
        let marker = format!("{{{inside}}}");
        let request = match request(&marker, &parts) {
            Ok(request) => request,
            Err(problem) => return vec![*problem],
        };
        let (by, words) = &request;
        let mut found: Vec<_> =
            words.iter().filter_map(|word| self.places.dangling(*by, word)).collect();
        match by {
            // Every Clan has a place of each category.
            By::Category => {}
            _ if self.constraint.is_empty() => found.push(unconstrained(&marker)),
            _ if !found.is_empty() => {}
            By::Tag if self.places.guarantees(self.constraint, &request) => {
                found.extend(self.family_marker(&marker, words));
            }
            _ if self.places.guarantees(self.constraint, &request) => {}
            _ => {
                let message = format!("a Clan can meet the constraint with no place for {marker}");
                let help = "ask for the same in the constraint and in the marker";
                found.push(Diagnostic::error("unconstrained-marker", message).help(help));
            }
        }
        found
    }

    /// A warning if the constraint lets in a place that has only a member of the marker's family.
    /// Some forks look a marker up as they do a constraint, so it is no error.
    fn family_marker(&self, marker: &str, tags: &[String]) -> Option<Diagnostic> {
        if self.places.guarantees(self.constraint, &(By::WholeTag, tags.to_vec())) {
            return None;
        }
        let tag = tags.concat();
        let message = format!(
            "{marker} does not match a place that is tagged only `{tag}:...`, so the player may see MISSING_POI"
        );
        let help = "ask for the whole tag in the constraint and in the marker";
        Some(Diagnostic::warning("family-marker", message).help(help))
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn request(marker: &str, parts: &[&str]) -> Result<Wanted, Box<Diagnostic>> {
    let way = |word: &str| match word.to_lowercase().as_str() {
        "name" => Some(By::Name),
        "tag" => Some(By::Tag),
        "category" => Some(By::Category),
        _ => None,
    };
    let refuse = |why: &str| Err(Box::new(malformed(&format!("{marker} {why}"))));
    let [WORD, by, words, rest @ ..] = parts else {
        return refuse("is no marker that the game knows");
    };
    match way(by) {
        _ if rest.iter().any(|part| way(part).is_some()) => {
            let message = format!("{marker} asks in two ways, and the game reads only the first");
            Err(Box::new(Diagnostic::error("mixed-reference", message).help(FORMS)))
        }
        None => refuse(&format!("asks by `{by}`, which the game does not know")),
        Some(_) if words.is_empty() => refuse("names nothing"),
        Some(By::Name) if words.contains(' ') => refuse("has a space, which becomes part of an id"),
        Some(By::Name) => Ok((By::Name, words.split(',').map(str::to_owned).collect())),
        Some(_) if words.contains(',') => refuse("lists several, where the game takes one"),
        Some(By::Tag | By::WholeTag) => Ok((By::Tag, vec![(*words).to_owned()])),
        Some(By::Category) => Ok((By::Category, vec![words.to_lowercase()])),
    }
}

fn malformed(message: &str) -> Diagnostic {
    Diagnostic::error("malformed-marker", message).help(FORMS)
}

fn unconstrained(marker: &str) -> Diagnostic {
    let message = format!("the text has {marker}, but the event has no `poi` constraint");
    Diagnostic::error("unconstrained-marker", message)
        .help("add one, or a Clan without such a place sees a lookup key instead")
}
