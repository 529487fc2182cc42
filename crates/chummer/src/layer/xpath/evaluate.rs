//! Evaluates expressions on a [`Tree`], within an allowance of work.

use std::borrow::Cow;

use foldhash::HashSet;
use loreport_ir::{Diagnostic, Result, TEXT};

use super::tokens::{BLANKS, leading_number};
use super::{Axis, Expr, LocationStep, Operator, PathStart, Test};
use crate::layer::tree::{DOCUMENT, Id, Tree};

/// Handling this much text counts as one unit of work, as visiting one node does.
const BYTES_PER_UNIT: usize = 16;

pub(super) enum XPathValue<'a> {
    /// In document order.
    Nodes(Vec<Id>),
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
}

/// The node being tested, and where it stands among those tested with it.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub(super) node: Id,
    pub(super) position: usize,
    pub(super) size: usize,
}

pub(super) struct Evaluator<'a> {
    pub(super) tree: &'a Tree,
    allowance: &'a mut usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(tree: &'a Tree, allowance: &'a mut usize) -> Self {
        Self { tree, allowance }
    }

    /// The work that one filter may do. Nested paths take exponential time, so there is a limit:
    /// enough to compare each of 2,000 records with every other, or to read a large file 50 times.
    pub(super) fn allowance(tree: &Tree) -> usize {
        1_000_000 + (2_000 * tree.size()).min(100_000_000) + 50 * tree.size()
    }

    /// Those of `nodes` that pass each predicate in turn.
    pub(super) fn filter(&mut self, mut nodes: Vec<Id>, predicates: &'a [Expr]) -> Result<Vec<Id>> {
        for predicate in predicates {
            let size = nodes.len();
            let mut passed = Vec::new();
            for (node, position) in nodes.into_iter().zip(1..) {
                let passes = match self.value(predicate, Focus { node, position, size })? {
                    XPathValue::Number(wanted) => wanted == position as f64,
                    other => other.truth(),
                };
                passed.extend(passes.then_some(node));
            }
            nodes = passed;
        }
        Ok(nodes)
    }

    pub(super) fn value(&mut self, expression: &'a Expr, at: Focus) -> Result<XPathValue<'a>> {
        self.spend(1)?;
        Ok(match expression {
            Expr::Literal(text) => XPathValue::Text(text.as_str().into()),
            Expr::Number(number) => XPathValue::Number(*number),
            Expr::Negative(inner) => {
                let inner = self.value(inner, at)?;
                XPathValue::Number(-self.number(inner)?)
            }
            Expr::Chain(first, rest) => {
                let first = self.value(first, at)?;
                let mut rest = rest.iter();
                rest.try_fold(first, |left, (sign, right)| self.operate(left, *sign, right, at))?
            }
            Expr::Union(members) => {
                let mut nodes = Vec::new();
                for member in members {
                    nodes.extend(self.value(member, at)?.into_nodes());
                }
                XPathValue::Nodes(self.in_document_order(nodes))
            }
            Expr::Call(function, arguments) => self.call(*function, arguments, at)?,
            Expr::Path(start, steps) => {
                let start = match start {
                    PathStart::Context => vec![at.node],
                    PathStart::Document => vec![DOCUMENT],
                    PathStart::Nodes(nodes, predicates) => {
                        let nodes = self.value(nodes, at)?.into_nodes();
                        self.filter(nodes, predicates)?
                    }
                };
                XPathValue::Nodes(
                    steps.iter().try_fold(start, |nodes, step| self.step(&nodes, step))?,
                )
            }
        })
    }

    pub(super) fn text(&mut self, value: XPathValue<'a>) -> Result<Cow<'a, str>> {
        let text = match value {
            XPathValue::Nodes(nodes) => match nodes.first() {
                Some(&first) => {
                    self.spend(self.tree.subtree(first).count())?;
                    self.tree.string(first)
                }
                None => "".into(),
            },
            XPathValue::Bool(truth) => truth.to_string().into(),
            // Adding zero turns -0 into 0.
            XPathValue::Number(number) => {
                (number + 0.0).to_string().replace("inf", "Infinity").into()
            }
            XPathValue::Text(text) => text,
        };
        self.spend(text.len() / BYTES_PER_UNIT)?;
        Ok(text)
    }

    pub(super) fn number(&mut self, value: XPathValue<'a>) -> Result<f64> {
        Ok(match value {
            XPathValue::Number(number) => number,
            XPathValue::Bool(truth) => f64::from(truth),
            other => to_number(&self.text(other)?),
        })
    }

    /// Each node's string value, or the one value as text.
    pub(super) fn texts(&mut self, value: XPathValue<'a>) -> Result<Vec<Cow<'a, str>>> {
        match value {
            XPathValue::Nodes(all) => {
                all.iter().map(|&node| self.text(XPathValue::Nodes(vec![node]))).collect()
            }
            other => Ok(vec![self.text(other)?]),
        }
    }

    /// Each node's number, or the one value as a number.
    pub(super) fn numbers(&mut self, value: XPathValue<'a>) -> Result<Vec<f64>> {
        match value {
            XPathValue::Nodes(_) => {
                Ok(self.texts(value)?.iter().map(|text| to_number(text)).collect())
            }
            other => Ok(vec![self.number(other)?]),
        }
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        *self.allowance = self.allowance.checked_sub(work).ok_or_else(|| {
            Diagnostic::error("too-costly", "this filter takes more work than loreport allows")
                .help("avoid paths such as `//*` inside one another's brackets")
        })?;
        Ok(())
    }

    fn operate(
        &mut self,
        left: XPathValue<'a>,
        operator: Operator,
        right: &'a Expr,
        at: Focus,
    ) -> Result<XPathValue<'a>> {
        let arithmetic: fn(f64, f64) -> f64 = match operator {
            Operator::Or => {
                return Ok(XPathValue::Bool(left.truth() || self.value(right, at)?.truth()));
            }
            Operator::And => {
                return Ok(XPathValue::Bool(left.truth() && self.value(right, at)?.truth()));
            }
            Operator::Plus => |a, b| a + b,
            Operator::Minus => |a, b| a - b,
            Operator::Times => |a, b| a * b,
            Operator::Divide => |a, b| a / b,
            Operator::Modulo => |a, b| a % b,
            _ => {
                let right = self.value(right, at)?;
                return self.compare(left, operator, right).map(XPathValue::Bool);
            }
        };
        let right = self.value(right, at)?;
        Ok(XPathValue::Number(arithmetic(self.number(left)?, self.number(right)?)))
    }

    /// A comparison with a set of nodes holds if it holds for any of them, so `!=` is not the
    /// negation of `=`.
    fn compare(
        &mut self,
        left: XPathValue<'a>,
        operator: Operator,
        right: XPathValue<'a>,
    ) -> Result<bool> {
        let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
        let (left, right) = match (&left, &right) {
            (XPathValue::Bool(_), other) | (other, XPathValue::Bool(_))
                if is_equality || matches!(other, XPathValue::Nodes(_)) =>
            {
                (XPathValue::Bool(left.truth()), XPathValue::Bool(right.truth()))
            }
            (
                XPathValue::Nodes(_) | XPathValue::Text(_),
                XPathValue::Nodes(_) | XPathValue::Text(_),
            ) if is_equality => {
                let (left, right) = (self.texts(left)?, self.texts(right)?);
                return Ok(any_pair(&left, operator == Operator::Equal, &right));
            }
            _ => (left, right),
        };
        let (left, right) = (self.numbers(left)?, self.numbers(right)?);
        // `<` and `>` compare two sets as numbers, so only their least and greatest members matter.
        let extreme =
            |all: &[f64], pick: fn(f64, f64) -> f64| all.iter().copied().fold(f64::NAN, pick);
        let mut pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        Ok(match operator {
            Operator::Less => extreme(&left, f64::min) < extreme(&right, f64::max),
            Operator::AtMost => extreme(&left, f64::min) <= extreme(&right, f64::max),
            Operator::Greater => extreme(&left, f64::max) > extreme(&right, f64::min),
            Operator::AtLeast => extreme(&left, f64::max) >= extreme(&right, f64::min),
            _ => pairs.any(|(a, b)| (a == b) == (operator == Operator::Equal)),
        })
    }

    fn step(&mut self, from: &[Id], step: &'a LocationStep) -> Result<Vec<Id>> {
        let mut reached = Vec::new();
        let mut seen = HashSet::default();
        for &node in from {
            let mut nodes = self.along(step.axis, node);
            self.spend(1 + nodes.len())?;
            nodes.retain(|&node| self.fits(step, node));
            let passed = self.filter(nodes, &step.predicates)?;
            reached.extend(passed.into_iter().filter(|&node| from.len() == 1 || seen.insert(node)));
        }
        let is_ordered = from.len() == 1 && matches!(step.axis, Axis::Child | Axis::Attribute);
        Ok(if is_ordered { reached } else { self.in_document_order(reached) })
    }

    /// The nodes on an axis, nearest first.
    fn along(&self, axis: Axis, node: Id) -> Vec<Id> {
        let tree = self.tree;
        let is_content = |&node: &Id| !tree.is_attribute(node);
        match axis {
            Axis::Itself => vec![node],
            Axis::Child => tree.content(node).collect(),
            Axis::Attribute => {
                let is_namespace = |id| tree.name(id).split(':').next() == Some("@xmlns");
                let attributes = tree.children(node).take_while(|child| !is_content(child));
                attributes.filter(|&attribute| !is_namespace(attribute)).collect()
            }
            Axis::Parent => tree.parent(node).into_iter().collect(),
            Axis::Ancestor => tree.lineage(node).skip(1).collect(),
            Axis::AncestorOrSelf => tree.lineage(node).collect(),
            Axis::Descendant => tree.subtree(node).skip(1).collect(),
            Axis::DescendantOrSelf => tree.subtree(node).collect(),
            Axis::FollowingSibling | Axis::PrecedingSibling if !is_content(&node) => Vec::new(),
            Axis::FollowingSibling => tree.after(node).collect(),
            Axis::PrecedingSibling => tree.before(node).filter(is_content).collect(),
            Axis::Following => {
                let later =
                    tree.lineage(node).flat_map(|ancestor| tree.after(ancestor)).filter(is_content);
                later.flat_map(|sibling| tree.subtree(sibling)).collect()
            }
            Axis::Preceding => {
                let earlier = tree
                    .lineage(node)
                    .flat_map(|ancestor| tree.before(ancestor))
                    .filter(is_content);
                earlier
                    .flat_map(|sibling| Vec::from_iter(tree.subtree(sibling)).into_iter().rev())
                    .collect()
            }
        }
    }

    fn fits(&self, step: &LocationStep, node: Id) -> bool {
        let name = self.tree.name(node);
        match (&step.test, step.axis) {
            (Test::Name(wanted), Axis::Attribute) => name[1..] == *wanted,
            (Test::Name(wanted), _) => name == wanted,
            (Test::AnyName, Axis::Attribute) | (Test::AnyNode, _) => true,
            (Test::AnyName, _) => self.tree.is_element(node),
            (Test::Text, _) => name == TEXT,
            (Test::Nothing, _) => false,
        }
    }

    fn in_document_order(&self, mut nodes: Vec<Id>) -> Vec<Id> {
        nodes.sort_by_cached_key(|&node| {
            let mut address: Vec<_> = self.tree.lineage(node).collect();
            address.reverse();
            address
        });
        nodes.dedup();
        nodes
    }
}

impl XPathValue<'_> {
    pub(super) fn truth(&self) -> bool {
        match self {
            Self::Nodes(nodes) => !nodes.is_empty(),
            Self::Bool(truth) => *truth,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
        }
    }

    /// The parser rejects any expression that would use another value as a set of nodes.
    pub(super) fn into_nodes(self) -> Vec<Id> {
        if let Self::Nodes(nodes) = self { nodes } else { Vec::new() }
    }
}

/// Whether some text on the left is equal to, or else differs from, some text on the right.
fn any_pair(left: &[Cow<'_, str>], equal: bool, right: &[Cow<'_, str>]) -> bool {
    match right {
        [] => false,
        [only] => left.iter().any(|text| (text == only) == equal),
        _ if equal => {
            let right: HashSet<_> = right.iter().collect();
            left.iter().any(|text| right.contains(text))
        }
        [first, ..] => !left.is_empty() && left.iter().chain(right).any(|text| text != first),
    }
}

fn to_number(text: &str) -> f64 {
    let text = text.trim_matches(BLANKS);
    let (sign, digits) = text.strip_prefix('-').map_or((1.0, text), |digits| (-1.0, digits));
    match leading_number(digits) {
        Some((number, length)) if length == digits.len() => sign * number,
        _ => f64::NAN,
    }
}
