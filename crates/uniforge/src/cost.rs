//! What levels cost. The manual documents the rates, and these formulas are derived from them.

use loreport_ir::Node;

use crate::field::Field;

/// The last level at the lower rate.
const BREAK: u32 = 5;

/// The price of a level. One that is `None` is not given, and so could be anything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    creation: [Option<f64>; 2],
    play: [Option<f64>; 2],
    first_in_play: Option<f64>,
}

impl Rates {
    /// The rates of a record, if it gives any.
    pub(crate) fn of(fields: &Node) -> Option<Self> {
        let both = |base: Field, after: Field| {
            [base.number(fields), after.number(fields).or_else(|| base.number(fields))]
        };
        let creation = both(Field::Rate, Field::RateAfter5);
        let play = both(Field::XpRate, Field::XpRateAfter5);
        let first_in_play = Field::FirstLevelXp.number(fields).or(play[0]);
        creation[0].or(first_in_play).map(|_| Self { creation, play, first_in_play })
    }

    /// The character points and the experience for `level` levels, of which the first
    /// `at_creation` were bought at creation.
    pub(crate) fn totals(&self, level: u32, at_creation: u32) -> [Option<f64>; 2] {
        let levels = |after: u32, up_to: u32, rate: Option<f64>| match up_to.saturating_sub(after) {
            0 => Some(0.0),
            count => rate.map(|rate| f64::from(count) * rate),
        };
        let points = [
            levels(0, at_creation.min(BREAK), self.creation[0]),
            levels(BREAK, at_creation, self.creation[1]),
        ];
        let experience = [
            levels(at_creation, level.min(1), self.first_in_play),
            levels(at_creation.max(1), level.min(BREAK), self.play[0]),
            levels(at_creation.max(BREAK), level, self.play[1]),
        ];
        [points.into_iter().sum(), experience.into_iter().sum()]
    }

    /// Whether some split of `level` between creation and play gives the `stated` totals.
    pub(crate) fn explain(&self, level: u32, stated: [Option<f64>; 2]) -> bool {
        let agree = |(a, b): (Option<f64>, Option<f64>)| {
            a.zip(b).is_none_or(|(a, b)| (a - b).abs() < f64::from(f32::EPSILON))
        };
        (0..=level).any(|split| self.totals(level, split).into_iter().zip(stated).all(agree))
    }
}

/// Whether a record is a vulnerability, going by the sign of its first price that is not zero.
pub(crate) fn is_vulnerability(fields: &Node) -> Option<bool> {
    let prices = [Field::Cost, Field::XpCost, Field::Rate, Field::XpRate, Field::FirstLevelXp];
    let price = prices.iter().filter_map(|field| field.number(fields)).find(|price| *price != 0.0);
    price.map(|price| price < 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rates(fields: &[(&str, &str)]) -> Rates {
        Rates::of(&Node::map("", fields.iter().map(|(name, text)| Node::leaf(*name, *text))))
            .unwrap()
    }

    #[test]
    fn the_worked_cases() {
        let rates = rates(&[
            ("rate", "2"),
            ("rate_after_5", "5"),
            ("xp_rate", "3"),
            ("xp_rate_after_5", "8"),
            ("first_level_xp", "6"),
        ]);
        for (level, at_creation, cost, xp) in
            [(0, 0, 0, 0), (5, 5, 10, 0), (7, 7, 20, 0), (1, 0, 0, 6), (3, 0, 0, 12), (7, 4, 8, 19)]
        {
            let totals = [cost, xp].map(|total| Some(f64::from(total)));
            assert_eq!(rates.totals(level, at_creation), totals);
            assert!(rates.explain(level, totals));
        }
        assert!(!rates.explain(7, [Some(8.0), Some(18.0)]));
    }

    #[test]
    fn a_blank_or_a_dash_means_the_same_rate() {
        for after in ["", "-"] {
            let rates = rates(&[("rate", "2"), ("rate_after_5", after)]);
            assert_eq!(rates.totals(7, 7), [Some(14.0), Some(0.0)]);
        }
    }
}
