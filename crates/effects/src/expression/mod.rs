//! The shape of one expression, such as `@Fire Damage -4`. The vocabulary is open, so no word
//! means anything here. Printing gives the canonical spelling.

pub(crate) mod fields;
mod parse;

#[cfg(test)]
mod tests;

use std::fmt;

use loreport_ir::Str;
pub(crate) use parse::{Fault, Spanned, is_false_minus, parse};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Expression {
    pub(crate) scope: Option<Scope>,
    /// At least one term, each of one or more alternatives.
    pub(crate) terms: Vec<Vec<Atom>>,
    pub(crate) amount: Option<Amount>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    /// `@`: rolls aimed at the bearer.
    Incoming,
    /// `>`: the one attack or power that the effect is written on.
    OneUse,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    pub(crate) role: AtomRole,
    pub(crate) word: Str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AtomRole {
    Keyword,
    /// `Smarts>`: an attribute with its linked skills.
    Linked,
    /// `#Dim`: an entry of the master effect list.
    Effect,
    /// `$Elan`: an Edge.
    Edge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Amount {
    pub(crate) operator: Operator,
    pub(crate) size: u32,
    pub(crate) unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Assign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unit {
    Points,
    /// `d`: steps of the trait's die.
    Die,
    /// `wd`: steps of the Wild Die.
    WildDie,
}

impl Expression {
    pub(crate) fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.terms.iter().flatten()
    }

    /// The scope and the terms: what the expression acts on.
    pub(crate) fn subject(&self) -> String {
        let mut out = String::from(self.scope.map_or("", Scope::sign));
        for (index, term) in self.terms.iter().enumerate() {
            out.extend((index > 0 || self.scope == Some(Scope::OneUse)).then_some(' '));
            out += &term.iter().map(Atom::to_string).collect::<Vec<_>>().join("|");
        }
        out
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.subject())?;
        let Some(Amount { operator, size, unit }) = self.amount else { return Ok(()) };
        let gap = if operator == Operator::Assign { " " } else { "" };
        write!(out, " {}{gap}{size}{}", operator.sign(), unit.suffix())
    }
}

impl Atom {
    pub(crate) fn is_number(&self) -> bool {
        self.role == AtomRole::Keyword
            && self.word.starts_with(|letter: char| letter.is_ascii_digit())
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, word } = self;
        match role {
            AtomRole::Keyword => write!(out, "{word}"),
            AtomRole::Linked => write!(out, "{word}>"),
            AtomRole::Effect => write!(out, "#{word}"),
            AtomRole::Edge => write!(out, "${word}"),
        }
    }
}

impl Scope {
    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Incoming => "@",
            Self::OneUse => ">",
        }
    }
}

impl Operator {
    pub(crate) const SIGNS: [char; 3] = ['+', '-', '='];

    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Assign => "=",
        }
    }
}

impl Unit {
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::Points => "",
            Self::Die => "d",
            Self::WildDie => "wd",
        }
    }
}
