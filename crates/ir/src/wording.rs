//! Small pieces of English that messages in every crate share.

use crate::DOCUMENT;

/// `1 record`, `2 records`.
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 { format!("1 {noun}") } else { format!("{number} {}", several(noun)) }
}

/// Several of `noun`, as a sentence has it: `echoes`, `gear items`, `settings`.
pub fn several(noun: &str) -> String {
    const UNCOUNTED: &str = "ammo ammunition armor armour clothing data equipment gear info loot \
                             lore magic weaponry";
    const IRREGULAR: &str = "child children criterion criteria deer deer die dice dwarf dwarves echo \
                             echoes elf elves fish fish foot feet hero heroes knife knives leaf \
                             leaves life lives man men matrix matrices mouse mice person people \
                             series series sheep sheep species species thief thieves tooth teeth \
                             torpedo torpedoes vertex vertices wolf wolves woman women";
    // The last word decides, in `power_armor` as in `powerArmor`.
    let capital = noun.rfind(char::is_uppercase).filter(|&at| noun[at..].chars().count() > 1);
    let start = noun.rfind([' ', '_', '-']).map(|at| at + 1).max(capital).unwrap_or(0);
    let last = noun[start..].to_lowercase();
    let irregular: Vec<_> = IRREGULAR.split(' ').collect();
    if let Some(pair) = irregular.chunks(2).find(|pair| pair.contains(&last.as_str())) {
        format!("{}{}", &noun[..noun.ceil_char_boundary(start + 1)], &pair[1][1..])
    } else if last.ends_with("ware") || UNCOUNTED.split(' ').any(|word| word == last) {
        format!("{noun} items")
    } else if singular(noun) != noun && !last.ends_with("as") && last != "lens" {
        noun.to_owned()
    } else if let Some(stem) = noun.strip_suffix("sis") {
        if stem.ends_with('s') { noun.to_owned() } else { format!("{stem}ses") }
    } else if noun.ends_with("sh") || noun.ends_with('z') {
        format!("{noun}es")
    } else if noun.ends_with("mech") || noun.ends_with("tech") {
        format!("{noun}s")
    } else {
        plural(noun)
    }
}

/// The plural by the regular rule alone, as files name their lists: `<gears>`.
pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// `noun` without its regular plural ending, if it seems to have one.
pub fn singular(noun: &str) -> String {
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| noun.ends_with(ending));
    if noun.len() < 4 || !noun.ends_with('s') || ends_with(&["ss", "us", "is", "species"]) {
        noun.to_owned()
    } else if let Some(stem) = noun.strip_suffix("ies") {
        format!("{stem}y")
    } else if ends_with(&["sses", "uses", "xes", "ches"]) && !ends_with(&["auses", "ouses"]) {
        noun[..noun.len() - 2].to_owned()
    } else {
        noun[..noun.len() - 1].to_owned()
    }
}

/// `a`, `a and b`, `a, b and c`, with `last` in place of "and".
pub fn series(items: impl IntoIterator<Item = impl ToString>, last: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `mentor "Heron"`, or the bare kind for a record that has no label of its own.
pub fn title(kind: &str, label: &str) -> String {
    match kind {
        DOCUMENT if label == kind => "outside the records".to_owned(),
        _ if label == kind => format!("{kind} without a name"),
        _ => format!("{kind} \"{label}\""),
    }
}

/// `label`, cut short if it is a whole sentence.
pub fn shorten(label: &str) -> std::borrow::Cow<'_, str> {
    const WIDTH: usize = 60;
    match label.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}...", label[..end].trim_end()).into(),
        None => label.into(),
    }
}

/// The one of `known` that is nearest to `word`, if any is close. This is for doubting a word; what
/// to offer in its place is for [`meant`](crate::slips::meant) to say.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    // One slip in every four letters still reads as the same word; more reads as another.
    let allowed = (length / 4).max(1);
    let letters = letter_set(&word);
    let similar = known.into_iter().filter(|other| {
        other.chars().count().abs_diff(length) <= allowed
            && (letters & !letter_set(other)).count_ones() as usize <= allowed
    });
    let scored = similar.map(|other| (strsim::osa_distance(&word, &other.to_lowercase()), other));
    let (distance, best) = scored.min()?;
    (distance <= allowed && distance < length).then_some(best)
}

/// A bit for each ASCII letter or digit in `word`. Each one that another word lacks costs an edit,
/// which rules out most words before their distance is worked out.
fn letter_set(word: &str) -> u128 {
    let letters = word.bytes().filter(u8::is_ascii_alphanumeric);
    letters.fold(0, |set, letter| set | 1 << letter.to_ascii_lowercase())
}

/// `word` without case, spaces and punctuation, in which games differ without meaning to.
pub fn fold(word: &str) -> String {
    // A header search folds every heading for every field, and Unicode's tables are slow.
    if word.is_ascii() {
        let mut folded = word.to_ascii_lowercase();
        folded.retain(|letter| letter.is_ascii_alphanumeric());
        return folded;
    }
    word.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// How many items of a list are spelt out. The rest are counted.
pub const MOST_LISTED: usize = 20;

/// `items` with commas between them. Past the first few, they are only counted.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let rest = (more > 0).then(|| format!("and {more} more"));
    items.take(MOST_LISTED).chain(rest).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_have_their_right_plurals() {
        let kinds = "weapon quality bonus echo gear cyberware powerArmor settings species Wolf dish \
                     alias chassis mech ThingDef human NPC";
        assert_eq!(
            kinds.split(' ').map(several).collect::<Vec<_>>().join(", "),
            "weapons, qualities, bonuses, echoes, gear items, cyberware items, powerArmor items, \
             settings, species, Wolves, dishes, aliases, chassis, mechs, ThingDefs, humans, NPCs"
        );
    }

    #[test]
    fn suggestions_are_close_or_absent() {
        let known = ["Etiquette", "Tracking", "Con"];
        assert_eq!(closest("Etiquett", known), Some("Etiquette"));
        assert_eq!(closest("tarcking", known), Some("Tracking"));
        assert_eq!(closest("Swimming", known), None);
    }

    #[test]
    fn plurals_and_series() {
        assert_eq!(count(2, "quality"), "2 qualities");
        assert_eq!(count(2, "key"), "2 keys");
        for noun in ["disease", "injury", "class", "bonus", "suffix", "npc", "house"] {
            assert_eq!([singular(&plural(noun)), singular(noun)], [noun, noun]);
        }
        assert_eq!(series(["a", "b", "c"], "or"), "a, b or c");
    }
}
