//! Numbers as exact decimal text. No value passes through a float, so none loses a digit.

/// Past this many digits around the point, a number keeps its exponent instead of being padded
/// with zeros. It is wide enough for any number that a person writes out.
const MAX_PADDING: i64 = 40;

/// A number in one canonical spelling: `1.50`, `15e-1` and `+1.5` are the same number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
// Inline text here would make every node an eighth larger.
pub struct Number(Box<str>);

impl Number {
    /// Reads a decimal number with an optional sign, fraction and exponent, or one of YAML's
    /// `.inf`, `-.inf` and `.nan`.
    pub fn parse(text: &str) -> Option<Self> {
        if matches!(text, ".inf" | "-.inf" | ".nan") {
            return Some(Self(text.into()));
        }
        let sign = if text.starts_with('-') { "-" } else { "" };
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, i64::from(exponent.parse::<i32>().ok()?)),
            None => (unsigned, 0),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let from_first = digits.trim_start_matches('0');
        let point = from_first.len() as i64 - fraction.len() as i64 + exponent;
        Some(Self(spell(sign, from_first.trim_end_matches('0'), point).into()))
    }

    /// The canonical spelling.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether JSON can hold this number.
    pub fn is_finite(&self) -> bool {
        self.0.ends_with(|last: char| last.is_ascii_digit())
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Self(number.to_string().into())
    }
}

/// Writes `digits` with the decimal point after the first `point` of them.
fn spell(sign: &str, digits: &str, point: i64) -> String {
    let length = digits.len() as i64;
    if digits.is_empty() {
        "0".to_owned()
    } else if point < -MAX_PADDING || point > length + MAX_PADDING {
        format!("{sign}{digits}e{}", point - length)
    } else if point <= 0 {
        format!("{sign}0.{}{digits}", "0".repeat(-point as usize))
    } else if point >= length {
        format!("{sign}{digits}{}", "0".repeat((point - length) as usize))
    } else {
        let (whole, fraction) = digits.split_at(point as usize);
        format!("{sign}{whole}.{fraction}")
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn spellings_of_one_value_agree() {
        let long = "123456789012345678901234567890";
        for (text, canonical) in [
            ("1.50", "1.5"),
            ("+2", "2"),
            ("010", "10"),
            ("4.0", "4"),
            ("-0", "0"),
            ("1e3", "1000"),
            ("-.05", "-0.05"),
            ("12e-1", "1.2"),
            ("1.5e400", "15e399"),
            (long, long),
        ] {
            assert_eq!(Number::parse(text).unwrap().as_str(), canonical, "{text}");
        }
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", ".", "1e", "1_000", "0x10", "--1", "1.2.3"] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }
}
