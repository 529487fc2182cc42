//! Parses what stands between `[` and `]`.
//!
//! ```text
//! effect     = expression { "," expression }
//! expression = [ "@" | ">" ] term { term } [ amount ]
//! term       = atom { "|" atom }
//! atom       = "#" word | "$" word | word [ ">" ]
//! amount     = ( "+" | "-" | "=" ) digits [ "d" | "wd" ]
//! ```

use std::ops::Range;

use super::{Amount, Atom, AtomRole, Expression, Operator, Scope, Unit};

/// An expression and where it stands, without the spaces around it.
#[derive(Clone, Debug)]
pub(crate) struct Spanned {
    pub(crate) range: Range<usize>,
    pub(crate) expression: Expression,
}

/// Where parsing stopped, and what would have let it go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) at: usize,
    pub(crate) expected: &'static str,
}

impl Fault {
    pub(crate) const KEYWORD: &'static str = "a keyword";
}

pub(crate) fn parse(text: &str) -> Result<Vec<Spanned>, Fault> {
    let mut parser = Parser { text, at: 0 };
    let mut expressions = vec![parser.expression()?];
    while parser.eat_after_spaces(",") {
        expressions.push(parser.expression()?);
    }
    parser.skip_spaces();
    if parser.rest().is_empty() { Ok(expressions) } else { Err(parser.fault("`,` or `]`")) }
}

/// Whether `letter` looks like `-` and is not. U+0096 is an en dash read in the wrong encoding.
pub(crate) fn is_false_minus(letter: char) -> bool {
    matches!(letter, '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{96}' | '\u{FE63}' | '\u{FF0D}')
}

fn is_word_letter(letter: char) -> bool {
    let is_syntax = "[],|@#$>+-=".contains(letter);
    !(is_syntax || letter.is_whitespace() || letter.is_control() || is_false_minus(letter))
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Result<Spanned, Fault> {
        self.skip_spaces();
        let start = self.at;
        let scope =
            [Scope::Incoming, Scope::OneUse].into_iter().find(|scope| self.eat(scope.sign()));
        let mut terms = vec![self.term()?];
        while self.has_another_term() {
            terms.push(self.term()?);
        }
        let amount = self.amount()?;
        Ok(Spanned { range: start..self.at, expression: Expression { scope, terms, amount } })
    }

    fn has_another_term(&self) -> bool {
        let after_gap = self.rest().strip_prefix(' ').map(|rest| rest.trim_start_matches(' '));
        after_gap
            .is_some_and(|rest| rest.starts_with(is_word_letter) || rest.starts_with(['#', '$']))
    }

    fn term(&mut self) -> Result<Vec<Atom>, Fault> {
        let mut alternatives = vec![self.atom()?];
        while self.eat_after_spaces("|") {
            alternatives.push(self.atom()?);
        }
        Ok(alternatives)
    }

    fn atom(&mut self) -> Result<Atom, Fault> {
        self.skip_spaces();
        let reference = [("#", AtomRole::Effect), ("$", AtomRole::Edge)];
        let reference = reference.into_iter().find(|(sign, _)| self.eat(sign));
        let word = self.word()?.into();
        let role = match reference {
            Some((_, role)) => role,
            None if self.eat(">") => AtomRole::Linked,
            None => AtomRole::Keyword,
        };
        Ok(Atom { role, word })
    }

    /// A hyphen before a letter is part of the word, and any other is a sign.
    fn word(&mut self) -> Result<&'a str, Fault> {
        let start = self.at;
        if self.take_while(is_word_letter).is_empty() {
            return Err(self.fault(Fault::KEYWORD));
        }
        while self
            .rest()
            .strip_prefix('-')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        {
            self.at += 1;
            self.take_while(is_word_letter);
        }
        Ok(&self.text[start..self.at])
    }

    fn amount(&mut self) -> Result<Option<Amount>, Fault> {
        let operators = [Operator::Add, Operator::Subtract, Operator::Assign];
        let Some(operator) =
            operators.into_iter().find(|operator| self.eat_after_spaces(operator.sign()))
        else {
            return Ok(None);
        };
        self.skip_spaces();
        let fault = self.fault("a whole number");
        let size = self.take_while(|letter| letter.is_ascii_digit()).parse().map_err(|_| fault)?;
        let unit = [Unit::WildDie, Unit::Die].into_iter().find(|unit| self.eat(unit.suffix()));
        Ok(Some(Amount { operator, size, unit: unit.unwrap_or(Unit::Points) }))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !accept(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn skip_spaces(&mut self) {
        self.take_while(|letter| letter == ' ');
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    /// Takes nothing, not even the spaces, unless `token` follows them.
    fn eat_after_spaces(&mut self, token: &str) -> bool {
        let after = self.rest().trim_start_matches(' ').strip_prefix(token);
        after.inspect(|after| self.at = self.text.len() - after.len()).is_some()
    }

    fn fault(&self, expected: &'static str) -> Fault {
        Fault { at: self.at, expected }
    }
}
