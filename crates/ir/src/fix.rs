//! The corrections that leave no doubt, and so can be made without asking.

use crate::{Node, Number, Str, Value};

/// JavaScript rounds a longer number, which may be why it is in quotes.
const MAX_DIGITS: usize = 15;

/// What to change in the node that a finding points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// The value, an item between its commas, or the field's name, is to be spelt otherwise.
    Respell {
        /// What it is.
        from: Str,
        /// What it is to be.
        to: Str,
    },
    /// This text is to be the number or the truth value that it spells.
    Unquote(Str),
}

impl Fix {
    /// The fix for `word`, if one of `known` and no other is the same but for capitals and the spaces
    /// around it. Any other likeness is a guess.
    pub fn of_spelling<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let wanted = word.trim().to_lowercase();
        let mut same =
            known.into_iter().filter(|other| *other != word && other.to_lowercase() == wanted);
        let to = same.next()?;
        same.all(|other| other == to).then(|| Self::Respell { from: word.into(), to: to.into() })
    }

    /// `node` as it is to be. `None` if it is not what the fix is for, or one of its `siblings` has
    /// the name that it would get.
    pub fn applied(&self, node: &Node, siblings: &[Node]) -> Option<Node> {
        let (from, to) = match self {
            Self::Unquote(text) => {
                let value = match text.as_str() {
                    "true" | "false" => Value::Bool(text == "true"),
                    // `007` and `1.10` may well be codes.
                    _ => Value::Number(
                        Number::parse(text)
                            .filter(|number| number.as_str() == text && text.len() <= MAX_DIGITS)?,
                    ),
                };
                return node.as_text().map(|_| node.with_value(value));
            }
            Self::Respell { from, to } => (from.as_str(), to.as_str()),
        };
        let (mut fixed, text) = (node.clone(), node.text());
        if text == from {
            fixed.set_text(to);
        } else if node.name == from && siblings.iter().all(|sibling| sibling.name != to) {
            fixed.name = to.into();
        } else if text.split(',').any(|item| item.trim() == from) {
            let respelt = |item: &str| {
                if item.trim() == from { item.replacen(from, to, 1) } else { item.to_owned() }
            };
            fixed.set_text(&text.split(',').map(respelt).collect::<Vec<_>>().join(","));
        } else {
            return None;
        }
        Some(fixed)
    }
}
