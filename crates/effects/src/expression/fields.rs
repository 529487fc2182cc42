//! An expression as the fields of a record, and back.
//!
//! ```json
//! { "scope": "@", "term": [{ "either": ["Fire", "Cold"] }, "Damage"], "amount": "-4" }
//! { "term": [{ "linked": "Smarts" }], "amount": "=3", "unit": "d" }
//! ```

use loreport_ir::{Diagnostic, Node, Result, Value};

use super::{Atom, AtomRole, Expression, Operator, Spanned, Unit, parse};

pub(crate) const EXPRESSION: &str = "expression";
pub(crate) const TERM: &str = "term";
pub(crate) const EITHER: &str = "either";
const SCOPE: &str = "scope";
const AMOUNT: &str = "amount";
const UNIT: &str = "unit";

const ROLES: [(AtomRole, &str); 3] =
    [(AtomRole::Linked, "linked"), (AtomRole::Effect, "effect"), (AtomRole::Edge, "edge")];

impl Expression {
    pub(crate) fn to_node(&self) -> Node {
        let scope = self.scope.map(|scope| Node::leaf(SCOPE, scope.sign()));
        let terms = self.terms.iter().map(|term| match term.as_slice() {
            [only] => atom_node(TERM, only),
            several => Node::map(TERM, several.iter().map(|atom| atom_node(EITHER, atom))),
        });
        let amount = self.amount.map(|amount| format!("{}{}", amount.operator.sign(), amount.size));
        let unit = self.amount.map(|amount| amount.unit).filter(|unit| *unit != Unit::Points);
        let amount = amount.map(|amount| Node::leaf(AMOUNT, amount));
        let unit = unit.map(|unit| Node::leaf(UNIT, unit.suffix()));
        Node::map(EXPRESSION, scope.into_iter().chain(terms).chain(amount).chain(unit))
    }

    /// The expression that `node` is, if it has exactly the fields of one.
    pub(crate) fn of(node: &Node) -> Option<Self> {
        let node = Some(node).filter(|node| node.name == EXPRESSION)?;
        let Spanned { expression, .. } = parse(&spell(node)?).ok()?.pop()?;
        (expression.to_node() == *node).then_some(expression)
    }
}

/// The `expression` fields of `parent` in brackets, or nothing if it has none. A field may also
/// hold plain notation, as a person would type it.
pub(crate) fn print_brackets(parent: &Node) -> Result<String> {
    let mut printed = Vec::new();
    for node in parent.all(EXPRESSION).filter(|node| node.as_text() != Some("")) {
        let invalid = |message: String| Diagnostic::error("bad-expression", message).at(node.span);
        let text = spell(node).ok_or_else(|| {
            invalid("this expression has a field that is unknown, repeated or not text".into())
                .help("an expression has `scope`, `term`, `amount` and `unit`")
        })?;
        let parsed = parse(&text).map_err(|fault| {
            invalid(format!("`{}` is no expression: expected {}", text.trim(), fault.expected))
                .help("write it like `Parry -2`, `Shooting = 3d` or `@Halve Fire Damage`")
        })?;
        printed.extend(parsed.iter().map(|located| located.expression.to_string()));
    }
    Ok(if printed.is_empty() { String::new() } else { format!("[{}]", printed.join(", ")) })
}

fn atom_node(name: &str, Atom { role, word }: &Atom) -> Node {
    match ROLES.iter().find(|(known, _)| known == role) {
        Some((_, field)) => Node::map(name, [Node::leaf(*field, word.clone())]),
        None => Node::leaf(name, word.clone()),
    }
}

/// The notation that the fields spell, or `None` if it would leave one of them out.
fn spell(node: &Node) -> Option<String> {
    if let Some(text) = node.as_text() {
        return Some(text.to_owned());
    }
    let terms: Vec<_> = node.all(TERM).map(spell_term).collect::<Option<_>>()?;
    let parts = [SCOPE, AMOUNT, UNIT].map(|name| node.child(name).and_then(Node::as_text));
    if terms.len() + parts.iter().flatten().count() != node.children().len() {
        return None;
    }
    let [scope, amount, unit] = parts.map(Option::unwrap_or_default);
    let is_unsigned = !(amount.is_empty() || amount.starts_with(Operator::SIGNS));
    let sign = if is_unsigned { "+" } else { "" };
    Some(format!("{scope}{} {sign}{amount}{unit}", terms.join(" ")))
}

fn spell_term(term: &Node) -> Option<String> {
    match (&term.value, term.children()) {
        (Value::Text(word), _) => Some(word.to_string()),
        (_, [only]) if only.name != EITHER => {
            let (role, _) = ROLES.into_iter().find(|(_, field)| only.name == field)?;
            Some(Atom { role, word: only.as_text()?.into() }.to_string())
        }
        (_, alternatives) => {
            let spell = |part: &Node| (part.name == EITHER).then(|| spell_term(part))?;
            Some(alternatives.iter().map(spell).collect::<Option<Vec<_>>>()?.join("|"))
        }
    }
}
