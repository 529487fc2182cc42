//! Reads numbers as people write them, but only in a way that their whole column bears out.

/// The units that people add, each with the others that mean the same.
const UNITS: [&str; 5] =
    ["¥ ￥ nuyen ny y", "$ dollars", "karma kp", "pp pts pt points point punkte", "bp"];

/// The first number in `text`, roughly, which is enough to tell a total.
pub(crate) fn leading(text: &str) -> Option<f64> {
    let start = text.find(|letter: char| letter.is_ascii_digit())?;
    let digits = text[start..]
        .split(|letter: char| !letter.is_ascii_digit() && !".,".contains(letter))
        .next()?;
    let is_grouped = digits.split(',').skip(1).all(|group| group.len() == 3);
    let number: f64 = digits
        .replace(',', if is_grouped { "" } else { "." })
        .trim_end_matches('.')
        .parse()
        .ok()?;
    Some(if text[..start].ends_with('-') { -number } else { number })
}

/// Whether a column with this heading counts in thousands: `Cost (k¥)`, `Preis in Tsd.`
pub(crate) fn counts_thousands(heading: &str) -> bool {
    let heading = heading.to_lowercase().replace([',', '.', '\''], "");
    let words = ["k", "tsd", "tausend", "thousands", "1000", "1000s", "x1000", "000s"];
    heading.split(|letter: char| !letter.is_alphanumeric()).any(|word| words.contains(&word))
}

/// A thousand times `number`. Twelve digits leave out the dust of binary arithmetic.
pub(crate) fn thousandfold(number: &str) -> Option<String> {
    let scaled = number.parse::<f64>().ok()? * 1000.0;
    Some(format!("{scaled:.11e}").parse::<f64>().ok()?.to_string())
}

/// A cell that is one number, taken apart.
struct Numeral<'t> {
    sign: &'t str,
    digits: &'t str,
    is_thousands: bool,
    unit: Option<usize>,
}

impl<'t> Numeral<'t> {
    fn parse(text: &'t str) -> Option<Self> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let (start, end) = (text.find(is_digit)?, text.rfind(is_digit)? + 1);
        let (before, digits, after) =
            (text[..start].trim(), &text[start..end], text[end..].trim().trim_end_matches(",-"));
        let (sign, before) = before.split_at(if before.starts_with(['+', '-']) { 1 } else { 0 });
        let scaled =
            after.strip_prefix(['k', 'K']).filter(|rest| !rest.starts_with(char::is_alphabetic));
        let unit = [before, scaled.unwrap_or(after).trim()].concat().to_lowercase();
        let unit = if unit.is_empty() {
            None
        } else {
            Some(UNITS.iter().position(|same| {
                same.split(' ').any(|known| known == unit.trim_end_matches('.'))
            })?)
        };
        digits
            .chars()
            .all(|letter| is_digit(letter) || "., '\u{A0}\u{202F}".contains(letter))
            .then_some(Self { sign, digits, is_thousands: scaled.is_some(), unit })
    }

    /// Whether `mark` could stand between its thousands.
    fn may_group(&self, mark: char) -> bool {
        let other = if mark == '.' { ',' } else { '.' };
        let (whole, fraction) = self.digits.split_once(other).unwrap_or((self.digits, ""));
        let mut groups = whole.split(mark);
        let first = groups.next().unwrap_or_default();
        !fraction.contains(mark)
            && (!whole.contains(mark)
                || ((1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && groups.all(|group| group.len() == 3)))
    }
}

/// What the marks in one column's numbers mean.
pub(crate) struct NumberMarks {
    is_price: bool,
    has_one_unit: bool,
    comma_groups: bool,
    point_groups: bool,
    comma_is_decimal: bool,
}

impl NumberMarks {
    /// The notation of a column of these `texts`, none of which is a number cell.
    pub(crate) fn of<'t>(texts: impl Iterator<Item = &'t str>, is_price: bool) -> Self {
        let all: Vec<_> =
            texts.filter_map(Numeral::parse).filter(|number| !number.is_thousands).collect();
        let with = |mark: char| all.iter().filter(move |number| number.digits.contains(mark));
        let could_group = |mark: char| is_price && with(mark).all(|number| number.may_group(mark));
        // `2.375` may be a fraction. A currency, a second point or a last 0, which no fraction needs, says otherwise.
        let shows_groups = with('.').any(|number| {
            number.unit.is_some()
                || number.digits.matches(['.', ',']).count() > 1
                || number.digits.ends_with('0')
        });
        let point_groups = could_group('.')
            && shows_groups
            && !with(',').any(|number| number.may_group(',') && !number.digits.contains('.'));
        let comma_groups = could_group(',') && !point_groups;
        let mut units = all.iter().filter_map(|number| number.unit);
        let first = units.next();
        let comma_is_decimal = !comma_groups
            && with(',').any(|number| {
                !number.may_group(',')
                    || point_groups
                    || !is_price && number.digits.starts_with('0')
            });
        Self {
            is_price,
            has_one_unit: units.all(|unit| Some(unit) == first),
            comma_groups,
            point_groups,
            comma_is_decimal,
        }
    }

    /// The bare number for `text`, if that is one in this notation.
    pub(crate) fn read(&self, text: &str) -> Option<String> {
        let number = Numeral::parse(text).filter(|number| {
            (number.unit.is_none() || self.has_one_unit) && (self.is_price || !number.is_thousands)
        })?;
        let groups: Vec<_> = number.digits.split([' ', '\'', '\u{A0}', '\u{202F}']).collect();
        let mut digits = groups[1..]
            .iter()
            .all(|group| {
                self.is_price
                    && group.split([',', '.']).next().is_some_and(|group| group.len() == 3)
            })
            .then(|| groups.concat())?;
        if number.is_thousands {
            let last = digits.rsplit([',', '.']).next()?;
            let scaled = thousandfold(&digits.replace(',', "."))
                .filter(|_| last.len() < 3 || last == digits)?;
            return Some(format!("{}{scaled}", number.sign));
        }
        digits.retain(|letter| {
            !(letter == ',' && self.comma_groups || letter == '.' && self.point_groups)
        });
        if self.comma_is_decimal {
            digits = digits.replace(',', ".");
        }
        digits.parse::<f64>().is_ok().then(|| format!("{}{digits}", number.sign))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_decides_what_its_marks_mean() {
        for (column, is_price, expected) in [
            ("1,200¥|2.5k|50", true, "1200|2500|50"),
            ("0.125|2.375|0.5", true, "0.125|2.375|0.5"),
            ("2.375|1.125", true, "2.375|1.125"),
            ("1.200 ¥|15.000 ¥|2,50 ¥", true, "1200|15000|2.50"),
            ("1.200|0.125", true, "1.200|0.125"),
            ("0,5|1,25|2", false, "0.5|1.25|2"),
            ("1.500|2.250", false, "1.500|2.250"),
            ("5 Karma|-7 karma", false, "5|-7"),
            ("5 Karma|10 BP", false, "5 Karma|10 BP"),
            ("0.5/level|10K|1, 2", false, "0.5/level|10K|1, 2"),
        ] {
            let notation = NumberMarks::of(column.split('|'), is_price);
            let read: Vec<_> = column
                .split('|')
                .map(|text| notation.read(text).unwrap_or(text.to_owned()))
                .collect();
            assert_eq!(read.join("|"), expected);
        }
    }
}
