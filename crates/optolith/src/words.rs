//! References, powers and cultures in plain words. Two different terms never get the same words.

use loreport_ir::Node;

use crate::terms::{Entity, Power, Referent, Subject};
use crate::vocabulary::{ATTRIBUTES, SKILLS, name_in};

/// `Perception (10)`, or `culture 31` where the number's name is not known.
pub(crate) fn reference_words(reference: &Entity) -> String {
    let id = reference.id.scalar().unwrap_or_default();
    let (noun, names): (_, &[_]) = match reference.target {
        Referent::Skill => ("skill", &SKILLS),
        Referent::Attribute => ("attribute", &ATTRIBUTES),
        Referent::PatronCategory => ("category", &[]),
        other => (other.key(), &[]),
    };
    match reference.number().and_then(|number| name_in(names, number)) {
        Some(name) => format!("{name} ({id})"),
        None => format!("{noun} {id}"),
    }
}

pub(crate) fn subject_words(subject: &Subject) -> String {
    match subject {
        Subject::Entry(reference) => reference_words(reference),
        Subject::Combat(value) => value.clone(),
    }
}

/// `Swimming (7) +3`, or `advantage 22, level 2`.
pub(crate) fn power_words(power: &Power) -> String {
    let has_levels =
        matches!(&power.subject, Subject::Entry(it) if it.target == Referent::Advantage);
    let amount = power.amount.map(|amount| {
        if has_levels { format!(", level {amount}") } else { format!(" {amount:+}") }
    });
    let option = power.option.map(|option| format!(", option {option}"));
    [Some(subject_words(&power.subject)), amount, option].into_iter().flatten().collect()
}

/// Which cultures may follow a patron.
#[derive(Clone, Copy)]
pub(crate) enum Openness {
    All,
    AllBut,
    Only,
    Nobody,
}

impl Openness {
    /// What `patron` says, in any generation, and the field that says it.
    pub(crate) fn of(patron: &Node) -> Option<(&Node, Self)> {
        let Some(list) = patron.child("limitedToCultures") else {
            let culture = patron.child("culture")?;
            return Some((culture, Self::of_culture(culture)?));
        };
        let is_reverse = patron.text_of("isLimitedToCulturesReverse") == Some("true");
        Some((list, Self::of_list(Some(list), is_reverse)))
    }

    pub(crate) fn of_culture(culture: &Node) -> Option<Self> {
        let operation = culture.child("operation").or_else(|| culture.child("tag"))?;
        let list = culture.child("set").or_else(|| culture.child("list"));
        match operation.children().first().unwrap_or(operation).text() {
            "Intersection" => Some(Self::of_list(list, false)),
            "Difference" | "All" => Some(Self::of_list(list, true)),
            _ => None,
        }
    }

    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::All => "all cultures",
            Self::AllBut => "all cultures but these",
            Self::Only => "only these cultures",
            Self::Nobody => "no culture at all",
        }
    }

    fn of_list(list: Option<&Node>, excludes: bool) -> Self {
        match (excludes, list.is_none_or(|list| list.children().is_empty())) {
            (true, true) => Self::All,
            (true, false) => Self::AllBut,
            (false, false) => Self::Only,
            (false, true) => Self::Nobody,
        }
    }
}
