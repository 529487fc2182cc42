//! The number formats that change what a cell means. Typing `50%` stores 0.5 and such a format.

use crate::cell::number_text;

/// The number format with which people hide a cell.
pub(super) const SHOWS_NOTHING: &str = ";;;";

/// How a number format shows a percent sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Percent {
    /// `0%` shows 0.5 as `50%`.
    Scaled,
    /// `0"%"` shows 50 as `50%`.
    Literal,
}

impl Percent {
    pub(super) fn in_format(code: &str) -> Option<Self> {
        let before = &code[..code.find('%')?];
        let is_literal = before.ends_with('\\') || before.matches('"').count() % 2 == 1;
        Some(if is_literal { Self::Literal } else { Self::Scaled })
    }

    /// The cell's text. It is not rounded as the format would round it, since that loses digits.
    pub(super) fn text(self, number: f64) -> String {
        number_text(if self == Self::Scaled { number * 100.0 } else { number }) + "%"
    }
}
