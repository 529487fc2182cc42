//! Chummer's names in plain words. They are run together, as `weaponmodslots` is, and so are taken apart
//! into known words.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Each word with how it reads. In `words.txt` that follows a `=`, with `_` for a blank.
static WORDS: LazyLock<HashMap<&str, String>> = LazyLock::new(|| {
    let entry = |entry: &'static str| {
        let (word, reading) = entry.split_once('=').unwrap_or((entry, entry));
        (word, reading.replace('_', " "))
    };
    include_str!("words.txt").split_whitespace().map(entry).collect()
});

/// `name` as the fewest known words that spell it, if any do.
pub fn words(name: &str) -> Option<String> {
    // For each start of a word, the shortest reading of the rest.
    let mut best: Vec<Option<Vec<&str>>> = vec![None; name.len()];
    best.push(Some(Vec::new()));
    for start in (0..name.len()).rev() {
        let readings = (start + 1..=name.len()).rev().filter_map(|end| {
            let rest = best[end].as_deref()?;
            Some([&[WORDS.get(name.get(start..end)?)?.as_str()], rest].concat())
        });
        best[start] = readings.min_by_key(Vec::len);
    }
    Some(best.swap_remove(0)?.join(" "))
}

#[cfg(test)]
mod tests {
    use super::words;
    use crate::tables::GAME;

    #[test]
    fn names_come_apart() {
        assert_eq!(words("weaponmodslots").as_deref(), Some("weapon mod slots"));
        assert_eq!(words("bodmax").as_deref(), Some("Body maximum"));
        assert_eq!(words("zzz"), None);
    }

    #[test]
    fn every_name_of_the_game_has_words() {
        let fields = GAME
            .shapes
            .iter()
            .flat_map(|shape| shape.fields.iter().map(|field| field.name).chain([shape.kind]));
        let unknown: Vec<_> = fields
            .chain(crate::check::effects::names())
            .filter(|name| words(name).is_none())
            .collect();
        assert_eq!(unknown, [""; 0]);
    }
}
