//! Guesses which field an element, an attribute or a column holds, from its name.

use loreport_ir::headings::spellings::{
    BOOK, CATEGORY, DESCRIPTION, NAME, NOTES, PAGE, PREREQUISITES,
};

use crate::field::Field;

/// Whole names, the likeliest first.
const NAMES: [(Field, &[&str]); 6] = [
    (
        Field::Name,
        &["metaphysic metaphysics name metaphysicname powername title power", NAME, "kraft"],
    ),
    (Field::Category, &[CATEGORY]),
    (Field::Prerequisites, &[PREREQUISITES]),
    (Field::Book, &[BOOK]),
    (Field::Page, &[PAGE]),
    (Field::Notes, &[NOTES, DESCRIPTION]),
];

/// What a word in the name of a numeric field says.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    Level,
    Minimum,
    Maximum,
    Cost,
    Experience,
    PerLevel,
    After,
    First,
    Nothing,
}

/// A numeric field is known by a name made of these words alone, so `essencePerLevel` is not one.
const WORDS: [(Sense, &str); 9] = [
    (Sense::Level, "level levels lvl lv rank ranks rating stufe rang"),
    (Sense::Minimum, "min minimum limit limits range"),
    (Sense::Maximum, "max maximum cap"),
    (Sense::Cost, "cost costs point points pts price cp kosten punkte"),
    (Sense::Experience, "xp xps exp experience erfahrung"),
    (Sense::PerLevel, "per each rate rates base creation"),
    (Sense::After, "after above beyond over past 5 five 6 six high"),
    (Sense::First, "first 1st 1 initial"),
    (Sense::Nothing, "at for the in of to plus play total spent paid current char character"),
];

/// Words that mark an element, or what is under it, as metaphysics.
const THEMES: [&str; 5] = ["metaphysic", "power", "vulnerabilit", "invocation", "miracle"];

/// The letters and digits of a name, in lower case and without an XML prefix.
pub(crate) fn fold(name: &str) -> String {
    let local =
        name.split_once(':').map(|(_, local)| local).filter(|local| !local.trim().is_empty());
    let letters = local.unwrap_or(name).chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

pub(crate) fn has_theme(name: &str) -> bool {
    let name = fold(name);
    THEMES.iter().any(|theme| name.contains(theme))
}

/// The field that `name` probably is, and a rank that is lower for a surer guess.
pub(crate) fn guess(name: &str) -> Option<(Field, usize)> {
    let name = fold(name);
    let name = name.strip_suffix("value").unwrap_or(&name);
    let listed = NAMES.iter().find_map(|(field, names)| {
        Some((
            *field,
            names.iter().flat_map(|list| list.split(' ')).position(|known| known == name)?,
        ))
    });
    listed.or_else(|| numeric(name))
}

fn numeric(mut name: &str) -> Option<(Field, usize)> {
    let mut senses = Vec::new();
    while !name.is_empty() {
        let words =
            WORDS.iter().flat_map(|(sense, all)| all.split(' ').map(move |word| (word, *sense)));
        let starting = words.filter(|(word, _)| name.starts_with(word));
        // `costspent` is `cost` and `spent`, though `costs` is longer.
        let next =
            starting.max_by_key(|(word, _)| (starts_with_word(&name[word.len()..]), word.len()));
        let (word, sense) = next?;
        senses.push(sense);
        name = &name[word.len()..];
    }
    let says = |sense| senses.contains(&sense);
    let priced = |points, experience| if says(Sense::Experience) { experience } else { points };
    let is_price = says(Sense::Cost) || says(Sense::Experience);
    let field = if says(Sense::Minimum) || says(Sense::Maximum) {
        let limit = if says(Sense::Minimum) { Field::MinLevel } else { Field::MaxLevel };
        (!is_price).then_some(limit)?
    } else if says(Sense::First) {
        (is_price || says(Sense::Level)).then_some(Field::FirstLevelXp)?
    } else if says(Sense::After) {
        (senses.len() > 1).then(|| priced(Field::RateAfter5, Field::XpRateAfter5))?
    } else if says(Sense::PerLevel) || (is_price && says(Sense::Level)) {
        priced(Field::Rate, Field::XpRate)
    } else if is_price {
        priced(Field::Cost, Field::XpCost)
    } else {
        says(Sense::Level).then_some(Field::Level)?
    };
    Some((field, senses.len()))
}

fn starts_with_word(name: &str) -> bool {
    let mut words = WORDS.iter().flat_map(|(_, all)| all.split(' '));
    name.is_empty() || words.any(|word| name.starts_with(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likely_spellings_are_known_and_hidden_fields_are_not() {
        for field in Field::all() {
            assert_eq!(guess(field.name()).unwrap().0, field);
        }
        for (name, field) in [
            ("@Lvl", Some(Field::Level)),
            (" XP  COST ", Some(Field::XpCost)),
            ("uf:costPerLevel", Some(Field::Rate)),
            ("xp/@after5", Some(Field::XpRateAfter5)),
            ("Min/Max Level", Some(Field::MinLevel)),
            ("XP Cost for First Level", Some(Field::FirstLevelXp)),
            ("costSpent", Some(Field::Cost)),
            ("essencePerLevel", None),
            ("explanation", None),
            ("maxCost", None),
            ("", None),
        ] {
            assert_eq!(guess(name).map(|(field, _)| field), field, "{name}");
        }
    }
}
