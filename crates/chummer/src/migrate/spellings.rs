//! The game's spelling of values that books print in another way.

use loreport_ir::columns::items;

/// `SA/BF` for `SA, BF` or `SA / BF`.
pub(super) fn modes(text: &str) -> Option<String> {
    let modes: Vec<_> = text.split('/').flat_map(items).map(str::trim).collect();
    modes.iter().all(|mode| ["SS", "SA", "BF", "FA"].contains(mode)).then(|| modes.join("/"))
}

/// `F-4` for `Force - 4`, and `L+1` for `Level + 1`.
pub(super) fn drain(text: &str) -> Option<String> {
    let text = text.replace(' ', "").replace(['−', '–'], "-");
    let (word, amount) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let letter = match word {
        "F" | "Force" | "KS" => 'F',
        "L" | "Level" => 'L',
        _ => return None,
    };
    (amount.is_empty() || amount.parse::<i8>().is_ok()).then(|| format!("{letter}{amount}"))
}

/// `3` for `1-3`.
pub(super) fn highest_rating(text: &str) -> Option<String> {
    let highest = text.strip_prefix('1')?.trim().strip_prefix(['-', '–'])?.trim();
    highest.parse::<u8>().is_ok().then(|| highest.to_owned())
}

/// `Rating * 13000` for `Rating x 13,000¥` or `13,000¥ per rating`. A legality stays: `(Rating * 5)R`.
pub(super) fn by_rating(text: &str) -> Option<String> {
    if let Some((inner, legality @ ("" | "R" | "F"))) =
        text.strip_prefix('(').and_then(|text| text.split_once(')'))
    {
        return Some(format!("({}){legality}", by_rating(inner)?));
    }
    let text = text.to_lowercase().replace([' ', '¥'], "").replace('×', "x");
    let after = ["perrating", "/rating", "xrating"].iter().find_map(|end| text.strip_suffix(end));
    let factor = text.strip_prefix("ratingx").or(after)?;
    // `1.500` and `0,125` mean one number in English and another in German.
    let is_clear = factor.split(',').skip(1).all(|group| group.len() == 3)
        && !factor.starts_with("0,")
        && (factor.starts_with("0.") || factor.split('.').skip(1).all(|group| group.len() < 3));
    let factor = factor.replace(',', "");
    (is_clear && factor.parse::<f64>().is_ok()).then(|| format!("Rating * {factor}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_clear_is_respelt() {
        type Respell = fn(&str) -> Option<String>;
        let cases: [(Respell, _, _); 9] = [
            (modes, "SA, BF", Some("SA/BF")),
            (modes, "SA or BF", None),
            (drain, "Force – 4", Some("F-4")),
            (drain, "Special", None),
            (highest_rating, "1–6", Some("6")),
            (by_rating, "Rating x 13,000¥", Some("Rating * 13000")),
            (by_rating, "0.1/rating", Some("Rating * 0.1")),
            (by_rating, "(Rating x 5)R", Some("(Rating * 5)R")),
            (by_rating, "Rating x 1.500¥", None),
        ];
        for (respell, text, expected) in cases {
            assert_eq!(respell(text).as_deref(), expected, "{text}");
        }
    }
}
