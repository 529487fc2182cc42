//! The classes of scalar value.

/// What a scalar is, judged by how it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Nothing: the field counts by its presence alone.
    Empty,
    /// `true` or `false`, in any letter case.
    Boolean,
    /// `12`, `-3`, `+1`.
    Integer,
    /// `0.25`.
    Decimal,
    /// A number with units, names or arithmetic: `12R`, `F+2`, `Rating * 500`, `{STR}`.
    Formula,
    /// A GUID in its usual form, with four hyphens.
    Guid,
    /// Anything else.
    Text,
}

/// Longer text is prose, whatever it holds. The longest real formula has about 200 characters.
const MAX_FORMULA_BYTES: usize = 300;

impl Class {
    pub(crate) const ALL: [Self; 7] = [
        Self::Empty,
        Self::Boolean,
        Self::Integer,
        Self::Decimal,
        Self::Formula,
        Self::Guid,
        Self::Text,
    ];

    /// The class of one value.
    pub fn of(text: &str) -> Self {
        let text = text.trim_ascii();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if text.is_empty() {
            Self::Empty
        } else if is_digits(unsigned) {
            Self::Integer
        } else if text.len() > MAX_FORMULA_BYTES {
            Self::Text
        } else if is_decimal(unsigned) {
            Self::Decimal
        } else if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
            Self::Boolean
        } else if is_guid(text) {
            Self::Guid
        } else if is_formula(text) && !Self::is_id(text) && !is_address(text) {
            Self::Formula
        } else {
            Self::Text
        }
    }

    /// Whether `text` looks like an id that a program made up: `4417-fed9-e25e`, `k2Qz81LmP0aXw7Tc`.
    pub fn is_id(text: &str) -> bool {
        const SHORTEST: usize = 12;
        let is_hex =
            |group: &str| group.len() >= 4 && group.bytes().all(|byte| byte.is_ascii_hexdigit());
        if text.len() < SHORTEST
            || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        {
            return false;
        }
        // Words change between digits, capitals and small letters about once in five letters.
        let sort = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
        let changes = text
            .as_bytes()
            .windows(2)
            .filter(|pair| sort(&pair[0]) != sort(&pair[1]) && !pair[0].is_ascii_uppercase())
            .count();
        (text.split('-').all(is_hex) && !is_digits(text)) || changes * 4 >= text.len()
    }

    /// Whether this is a number or a formula.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal | Self::Formula)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_decimal(unsigned: &str) -> bool {
    let fraction = unsigned.trim_start_matches(|letter: char| letter.is_ascii_digit());
    fraction.strip_prefix('.').is_some_and(is_digits)
}

pub(crate) fn is_guid(text: &str) -> bool {
    let fits = |(index, byte): (usize, u8)| match index {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() == 36 && text.bytes().enumerate().all(fits)
}

/// Whether `text` is a web address, or the path of a file.
fn is_address(text: &str) -> bool {
    let is_extension = |ending: &str| {
        (2..=4).contains(&ending.len())
            && ending.starts_with(char::is_lowercase)
            && ending.chars().all(char::is_alphanumeric)
    };
    let has_extension = text.rsplit_once('.').is_some_and(|(_, ending)| is_extension(ending));
    text.contains("://")
        || text.starts_with("www.")
        || (has_extension && !text.contains(['@', '*', '+', '{']))
}

/// Whether `text` has a number, a product or a placeholder, and no operands with only a space
/// between them, as the words of a name or a sentence have. Markup is no formula either.
fn is_formula(text: &str) -> bool {
    let is_arithmetic = |byte: u8| byte.is_ascii_digit() || matches!(byte, b'*' | b'{');
    if !text.bytes().any(is_arithmetic) || text.contains("</") {
        return false;
    }
    let mut has_arithmetic = false;
    let mut follows_operand = false;
    for piece in text.split(' ').filter(|piece| !piece.is_empty()) {
        if matches!(piece, "div" | "mod" | "x") {
            follows_operand = false;
            continue;
        }
        if follows_operand && piece.starts_with(char::is_alphanumeric) {
            return false;
        }
        follows_operand = piece.ends_with(char::is_alphanumeric);
        // The digit in `SR5` or `patrol_1` is part of a word.
        let mut operands = piece.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        has_arithmetic |= piece.contains(['*', '{'])
            || operands.any(|operand| operand.starts_with(|first: char| first.is_ascii_digit()));
    }
    has_arithmetic
}
