//! The fields that the manual documents, under our names for them.

use loreport_ir::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Category,
    Name,
    Level,
    MinLevel,
    MaxLevel,
    Cost,
    XpCost,
    Rate,
    RateAfter5,
    XpRate,
    XpRateAfter5,
    FirstLevelXp,
    Prerequisites,
    Book,
    Page,
    Notes,
}

/// Each field in its usual order, with its name in records and its heading in a table. The second
/// of a pair has a heading only for tables that give the first a column to itself.
const FIELDS: [(Field, &str, &str); 16] = [
    (Field::Category, "category", "Category"),
    (Field::Name, "name", "Metaphysic"),
    (Field::Level, "level", "Level"),
    (Field::MinLevel, "min_level", "Min/Max Level"),
    (Field::MaxLevel, "max_level", "Max Level"),
    (Field::Cost, "cost", "Cost"),
    (Field::XpCost, "xp_cost", "XP Cost"),
    (Field::Rate, "rate", "Cost per Level at Creation/After level 5"),
    (Field::RateAfter5, "rate_after_5", "Cost After Level 5"),
    (Field::XpRate, "xp_rate", "XP Cost/After Level 5"),
    (Field::XpRateAfter5, "xp_rate_after_5", "XP After Level 5"),
    (Field::FirstLevelXp, "first_level_xp", "XP Cost for First Level"),
    (Field::Prerequisites, "prerequisites", "Prereqs"),
    (Field::Book, "book", "Page Reference"),
    (Field::Page, "page", "Page"),
    (Field::Notes, "notes", "Notes"),
];

/// The columns of the program's list of purchases.
pub(crate) const PURCHASE_LIST: [Field; 5] =
    [Field::Name, Field::Level, Field::Cost, Field::XpCost, Field::Notes];

impl Field {
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        FIELDS.into_iter().map(|(field, ..)| field)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|field| field.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        FIELDS[self as usize].1
    }

    /// The program's label, where it has one.
    pub(crate) fn label(self) -> &'static str {
        FIELDS[self as usize].2
    }

    pub(crate) fn is_number(self) -> bool {
        (Self::Level as usize..=Self::FirstLevelXp as usize).contains(&(self as usize))
    }

    /// This field of a record, unless it is absent or blank.
    pub(crate) fn of(self, fields: &Node) -> Option<&Node> {
        let is_filled = |node: &&Node| node.as_text().is_none_or(|text| !is_blank(text));
        fields.child(self.name()).filter(is_filled)
    }

    /// This field of a record, if it is a number. The manual does not rule out fractions.
    pub(crate) fn number(self, fields: &Node) -> Option<f64> {
        self.of(fields)?.text().trim().parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// Whether `text` is empty or a dash. Which dash the program means is not known.
pub(crate) fn is_blank(text: &str) -> bool {
    text.trim().chars().all(|letter| matches!(letter, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}'))
}
