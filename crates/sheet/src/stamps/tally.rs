//! The count and the sum of a csv's stamps, which stand in for a hidden sheet.

use std::fmt;

use loreport_ir::limits;

use crate::Stamp;
use crate::prints::Print;

/// What the heading of a table's stamps says: `#stamp 63-9f3a1c2e`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StampTotal {
    pub(crate) rows: u64,
    pub(crate) sum: Print,
}

impl StampTotal {
    pub(crate) fn of(stamps: &[Stamp]) -> Self {
        Self {
            rows: stamps.len() as u64,
            sum: stamps.iter().fold(0, |sum, stamp| stamp.sum.wrapping_add(sum)),
        }
    }

    /// The tally of an export of which only these `stamps` are left.
    pub(crate) fn up_to_highest(stamps: &[Stamp]) -> Self {
        Self {
            rows: stamps
                .iter()
                .map(|stamp| stamp.key.saturating_add(1))
                .max()
                .unwrap_or(0)
                .min(limits::MAX_VALUES as u64),
            ..Self::of(stamps)
        }
    }

    pub(crate) fn parse(heading: &str) -> Option<Self> {
        let mut parts = heading.split_whitespace().nth(1)?.split('-');
        Some(Self {
            rows: parts.next()?.parse().ok()?,
            sum: Print::from_str_radix(parts.next()?, 16).ok()?,
        })
    }
}

impl fmt::Display for StampTotal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-{:08x}", self.rows, self.sum)
    }
}
