//! What a spreadsheet makes of a csv's text without being asked: `01` becomes `1`, and `1/2` a date.

/// Whether opening and saving a csv may turn the text `old` into `new`.
pub(super) fn is_respelling(old: &str, new: &str) -> bool {
    let (old, new) = (old.trim(), new.trim());
    let is_boolean = ["true", "false"].iter().any(|word| old.eq_ignore_ascii_case(word));
    match number(old).zip(number(new)) {
        _ if old == new => true,
        // A long number is cut down to a few digits, as in `1.23E+15`.
        Some((old, rounded)) if new.contains("E+") => (old - rounded).abs() <= old.abs() / 100.0,
        Some((was, is)) if was == is => !would_be_respelt(new) || old.ends_with('%'),
        _ => {
            (is_boolean && old.eq_ignore_ascii_case(new))
                || (date_parts(old) >= 2 && (is_date(new) || is_fraction_sign(new)))
        }
    }
}

/// Whether a spreadsheet would not leave `text` as it is.
pub(super) fn would_be_respelt(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(|number| {
        number.is_finite() && number.to_string() != text && !text.contains("E+")
    })
}

/// Whether `text` is a date or a time as a spreadsheet writes it: `01/02/26`, `2-Jan` or `01:30:00`.
pub(super) fn is_date(text: &str) -> bool {
    let is_month = |word: &str| {
        "jan feb mar apr may jun jul aug sep oct nov dec"
            .split(' ')
            .any(|month| month.eq_ignore_ascii_case(word))
    };
    let is_padded = |part: &str| matches!(part.len(), 2 | 4);
    let bare = text.trim_end_matches(" AM").trim_end_matches(" PM");
    let has_year = bare.rsplit(SEPARATORS).next().is_some_and(|last| last.len() == 4)
        || bare.split(SEPARATORS).all(is_padded);
    (date_parts(bare) == 3 && has_year)
        || text
            .split_once(['-', '.'])
            .is_some_and(|(day, month)| is_number(day) && is_month(month.trim()))
}

const SEPARATORS: [char; 4] = ['/', '-', '.', ':'];

/// How many numbers `text` consists of, if it is nothing else.
fn date_parts(text: &str) -> usize {
    if text.split(SEPARATORS).all(is_number) { text.split(SEPARATORS).count() } else { 0 }
}

fn is_number(text: &str) -> bool {
    (1..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_fraction_sign(text: &str) -> bool {
    matches!(text, "¼" | "½" | "¾")
}

fn number(text: &str) -> Option<f64> {
    let (digits, scale) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits, 0.01));
    digits
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map(|number| number * scale)
}

#[cfg(test)]
mod tests {
    use super::is_respelling;

    #[test]
    fn only_what_a_spreadsheet_does_by_itself_is_a_respelling() {
        let respelt = [
            ("01", "1"),
            ("+2", "2"),
            ("1.50", "1,5"),
            ("1/2", "01/02/26"),
            ("1-2", "2-Jan"),
            ("true", "TRUE"),
            ("50%", "50.00%"),
        ];
        let edited = [
            ("1", "01"),
            ("2", "3"),
            ("1/2", "1/3"),
            ("1/2", "2/4/0"),
            ("Yes", "YES"),
            ("5", "01/02/26"),
        ];
        assert!(respelt.iter().all(|(old, new)| is_respelling(old, new)));
        assert!(!edited.iter().any(|(old, new)| is_respelling(old, new)));
    }
}
