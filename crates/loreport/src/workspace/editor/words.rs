//! The names of kinds and fields as a person would write them.

use loreport_chummer::bonuses::Bonus;
use loreport_ir::{Use, wording};

const CHUMMER: &str = "chummer";

/// The names of the other formats that do not explain themselves.
const OTHERS: [(&str, &str, &str); 16] = [
    ("poi", "poi", "place"),
    ("optolith", "ae_cost", "AE cost"),
    ("optolith", "src", "sources"),
    ("optolith", "set", "cultures"),
    ("optolith", "isLimitedToCulturesReverse", "all but those cultures"),
    ("effects", "effect_entry", "listed effect"),
    ("effects", "effectlist", "effects"),
    ("effects", "expression", "effect"),
    ("effects", "init", "initiative"),
    ("effects", "invlist", "inventory"),
    ("effects", "isactive", "active"),
    ("effects", "isgmonly", "GM only"),
    ("effects", "npc", "NPC"),
    ("effects", "#section", "belongs to"),
    ("uniforge", "xp_rate", "XP rate"),
    ("uniforge", "xp_rate_after_5", "XP rate after 5"),
];

/// `name` of `format` as it reads inside a sentence.
pub(crate) fn noun(format: &str, name: &str) -> String {
    if let Some((.., words)) = OTHERS.iter().find(|(own, key, _)| (*own, *key) == (format, name)) {
        return (*words).to_owned();
    }
    let name = name.trim_start_matches(['@', '#']);
    let known = (format == CHUMMER).then(|| loreport_chummer::labels::words(name)).flatten();
    known.unwrap_or_else(|| match name {
        "id" => "ID".to_owned(),
        _ => spaced(name),
    })
}

/// The same, to stand alone.
pub(crate) fn label(format: &str, name: &str) -> String {
    capitalised(&noun(format, name))
}

/// What to call all records of `kind`.
pub(crate) fn title(format: &str, kind: &str) -> String {
    capitalised(&wording::several(&noun(format, kind)))
}

/// What to call the field `name` inside one called `parent`.
pub(crate) fn label_in(format: &str, parent: &str, name: &str) -> String {
    match (format, parent) {
        ("poi", "names") => return format!("Name ({name})"),
        ("optolith", "translations") => return format!("In {name}"),
        _ => {}
    }
    bonus(format, parent, name).map_or_else(|| label(format, name), |bonus| bonus.label.to_owned())
}

pub(crate) fn bonus(format: &str, parent: &str, name: &str) -> Option<Bonus> {
    loreport_chummer::bonuses::explained(parent, name).filter(|_| format == CHUMMER)
}

/// A place that names a record, as in `quality "Marsh Born" in qualities.xml (Required, One of, Quality)`.
pub(crate) fn mention(format: &str, place: &Use) -> String {
    let names: Vec<_> = place.field.split(" > ").collect();
    let parents = std::iter::once(&"").chain(&names);
    let labels: Vec<_> =
        parents.zip(&names).map(|(parent, name)| label_in(format, parent, name)).collect();
    Use { field: labels.join(", "), ..place.clone() }.to_string()
}

pub(crate) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `limited to cultures` for `limitedToCultures` or `limited_to_cultures`.
fn spaced(name: &str) -> String {
    let (mut words, mut previous) = (String::new(), ' ');
    for letter in name.replace('_', " ").chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            words.push(' ');
            words.extend(letter.to_lowercase());
        } else {
            words.push(letter);
        }
        previous = letter;
    }
    words
}
