//! XPath 1.0's catalog of functions.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use loreport_ir::Result;
use loreport_ir::wording::{closest, count};

use super::Expr;
use super::evaluate::{Evaluator, Focus, XPathValue};
use super::tokens::BLANKS;
use crate::layer::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Boolean,
    Ceiling,
    Concat,
    Contains,
    Count,
    False,
    Floor,
    Last,
    LocalName,
    Name,
    NormalizeSpace,
    Not,
    Number,
    Position,
    Round,
    StartsWith,
    String,
    StringLength,
    Substring,
    SubstringAfter,
    SubstringBefore,
    Sum,
    Translate,
    True,
}

/// Each function, with how many arguments it takes.
const LIBRARY: [(&str, Function, RangeInclusive<usize>); 24] = [
    ("boolean", Function::Boolean, 1..=1),
    ("ceiling", Function::Ceiling, 1..=1),
    ("concat", Function::Concat, 2..=usize::MAX),
    ("contains", Function::Contains, 2..=2),
    ("count", Function::Count, 1..=1),
    ("false", Function::False, 0..=0),
    ("floor", Function::Floor, 1..=1),
    ("last", Function::Last, 0..=0),
    ("local-name", Function::LocalName, 0..=1),
    ("name", Function::Name, 0..=1),
    ("normalize-space", Function::NormalizeSpace, 0..=1),
    ("not", Function::Not, 1..=1),
    ("number", Function::Number, 0..=1),
    ("position", Function::Position, 0..=0),
    ("round", Function::Round, 1..=1),
    ("starts-with", Function::StartsWith, 2..=2),
    ("string", Function::String, 0..=1),
    ("string-length", Function::StringLength, 0..=1),
    ("substring", Function::Substring, 2..=3),
    ("substring-after", Function::SubstringAfter, 2..=2),
    ("substring-before", Function::SubstringBefore, 2..=2),
    ("sum", Function::Sum, 1..=1),
    ("translate", Function::Translate, 3..=3),
    ("true", Function::True, 0..=0),
];

impl Function {
    pub(super) fn named(name: &str, arguments: usize) -> std::result::Result<Self, Fault> {
        match LIBRARY.iter().find(|(known, ..)| *known == name) {
            Some((_, function, arity)) if arity.contains(&arguments) => Ok(*function),
            Some(_) => Err(Fault::Invalid(format!(
                "`{name}` cannot take {}",
                count(arguments, "argument")
            ))),
            None if matches!(name, "id" | "lang" | "namespace-uri") => {
                Err(Fault::Unsupported(format!("the function `{name}`")))
            }
            None => {
                let near = closest(name, LIBRARY.iter().map(|(known, ..)| *known));
                let hint = near.map(|near| format!(", but it has `{near}`")).unwrap_or_default();
                Err(Fault::Invalid(format!("XPath 1.0 has no function `{name}`{hint}")))
            }
        }
    }

    pub(super) fn takes_nodes(self) -> bool {
        matches!(self, Self::Count | Self::Sum | Self::Name | Self::LocalName)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn call(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        at: Focus,
    ) -> Result<XPathValue<'a>> {
        let values = arguments.iter().map(|argument| self.value(argument, at));
        let mut values = values.collect::<Result<Vec<_>>>()?.into_iter();
        // An argument that is left out stands for the node being tested.
        let mut next = || values.next().unwrap_or_else(|| XPathValue::Nodes(vec![at.node]));
        let owned = |text: &str| XPathValue::Text(text.to_owned().into());
        Ok(match function {
            Function::True => XPathValue::Bool(true),
            Function::False => XPathValue::Bool(false),
            Function::Boolean => XPathValue::Bool(next().truth()),
            Function::Not => XPathValue::Bool(!next().truth()),
            Function::Position => XPathValue::Number(at.position as f64),
            Function::Last => XPathValue::Number(at.size as f64),
            Function::Count => XPathValue::Number(next().into_nodes().len() as f64),
            Function::Sum => XPathValue::Number(self.numbers(next())?.iter().sum()),
            Function::Number => XPathValue::Number(self.number(next())?),
            Function::Floor => XPathValue::Number(self.number(next())?.floor()),
            Function::Ceiling => XPathValue::Number(self.number(next())?.ceil()),
            Function::Round => XPathValue::Number(round(self.number(next())?)),
            Function::Name | Function::LocalName => {
                let name = next().into_nodes().first().map_or("", |&node| self.tree.name(node));
                let name = if name.starts_with('#') { "" } else { name.trim_start_matches('@') };
                match name.split_once(':') {
                    Some((_, local)) if function == Function::LocalName => {
                        XPathValue::Text(local.into())
                    }
                    _ => XPathValue::Text(name.into()),
                }
            }
            Function::String => XPathValue::Text(self.text(next())?),
            Function::StringLength => XPathValue::Number(self.text(next())?.chars().count() as f64),
            Function::Concat => {
                let parts = arguments.iter().map(|_| self.text(next()));
                XPathValue::Text(parts.collect::<Result<String>>()?.into())
            }
            Function::Contains => {
                XPathValue::Bool(self.text(next())?.contains(&*self.text(next())?))
            }
            Function::StartsWith => {
                XPathValue::Bool(self.text(next())?.starts_with(&*self.text(next())?))
            }
            Function::SubstringBefore | Function::SubstringAfter => {
                let (text, mark) = (self.text(next())?, self.text(next())?);
                let (before, after) = text.split_once(&*mark).unwrap_or_default();
                owned(if function == Function::SubstringBefore { before } else { after })
            }
            Function::Substring => {
                let (text, start) = (self.text(next())?, round(self.number(next())?));
                let has_length = arguments.len() == 3;
                let end = if has_length { start + round(self.number(next())?) } else { f64::MAX };
                let inside = text
                    .chars()
                    .zip(1..)
                    .filter(|numbered| (start..end).contains(&numbered.1.into()));
                XPathValue::Text(inside.map(|(letter, _): (char, u32)| letter).collect())
            }
            Function::NormalizeSpace => {
                let text = self.text(next())?;
                let words: Vec<_> = text.split(BLANKS).filter(|word| !word.is_empty()).collect();
                XPathValue::Text(words.join(" ").into())
            }
            Function::Translate => {
                let text = self.text(next())?;
                XPathValue::Text(translate(&text, &self.text(next())?, &self.text(next())?).into())
            }
        })
    }
}

/// A half goes up, even below zero.
fn round(number: f64) -> f64 {
    if number - number.floor() == 0.5 { number.ceil() } else { number.round() }
}

fn translate(text: &str, from: &str, to: &str) -> String {
    let mut replacements = to.chars();
    let mut table = HashMap::default();
    for letter in from.chars() {
        table.entry(letter).or_insert(replacements.next());
    }
    text.chars().filter_map(|letter| table.get(&letter).copied().unwrap_or(Some(letter))).collect()
}
