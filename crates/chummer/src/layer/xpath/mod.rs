//! XPath 1.0 predicates, as an `xpathfilter` holds them.
//!
//! All of the language is here but namespaces and the functions `id` and `lang`. Those are refused
//! when a filter is parsed, so a filter never gives a wrong match.

mod evaluate;
mod functions;
mod parse;
mod tokens;

#[cfg(test)]
mod tests;

use loreport_ir::{Result, Str};

use self::evaluate::Evaluator;
use self::functions::Function;
use super::Fault;
use super::tree::{Id, Tree};

/// The predicates of one step. With none, everything passes.
#[derive(Debug, Default)]
pub(super) struct Filter(Vec<Expr>);

impl Filter {
    /// Parses what Chummer would put between the brackets.
    pub(super) fn parse(text: &str) -> std::result::Result<Self, Fault> {
        if text.is_empty() { Ok(Self::default()) } else { parse::predicates(text).map(Self) }
    }

    /// A filter that matches an element if it has each of these fields with the given value.
    pub(super) fn keys(keys: &[(Str, Str)]) -> Self {
        let test = |(field, value): &(Str, Str)| {
            let step = LocationStep::new(Axis::Child, Test::Name(field.clone()));
            let field = Box::new(Expr::Path(PathStart::Context, vec![step]));
            Expr::Chain(field, vec![(Operator::Equal, Expr::Literal(value.clone()))])
        };
        Self(keys.iter().map(test).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A field and a value that every match must have, which allows a search by index.
    pub(super) fn key(&self) -> Option<(&str, &str)> {
        self.0.first().filter(|first| !first.counts_siblings())?.key()
    }

    /// The children of each of `parents` that are called `tag` and pass.
    pub(super) fn select(&self, tree: &mut Tree, parents: &[Id], tag: &str) -> Result<Vec<Id>> {
        let mut allowance = Evaluator::allowance(tree);
        let mut selected = Vec::new();
        for &parent in parents {
            let mut children = match self.key() {
                Some((field, value)) => tree.candidates(parent, field, value),
                None => tree.children(parent).collect(),
            };
            children.retain(|&child| tree.name(child) == tag);
            selected.extend(Evaluator::new(tree, &mut allowance).filter(children, &self.0)?);
        }
        Ok(selected)
    }
}

#[derive(Debug)]
enum Expr {
    Literal(Str),
    Number(f64),
    Negative(Box<Expr>),
    /// Operators applied from left to right. A list, so that a long chain is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Union(Vec<Expr>),
    Call(Function, Vec<Expr>),
    Path(PathStart, Vec<LocationStep>),
}

#[derive(Debug)]
enum PathStart {
    Context,
    Document,
    /// A set of nodes and the predicates on it.
    Nodes(Box<Expr>, Vec<Expr>),
}

#[derive(Debug)]
struct LocationStep {
    axis: Axis,
    test: Test,
    predicates: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Axis {
    Ancestor,
    AncestorOrSelf,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    Following,
    FollowingSibling,
    Parent,
    Preceding,
    PrecedingSibling,
    Itself,
}

#[derive(Debug)]
enum Test {
    Name(Str),
    AnyName,
    Text,
    AnyNode,
    /// Comments and processing instructions, which are gone before Chummer layers a file.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Plus,
    Minus,
    Times,
    Divide,
    Modulo,
}

impl LocationStep {
    fn new(axis: Axis, test: Test) -> Self {
        Self { axis, test, predicates: Vec::new() }
    }
}

impl Expr {
    fn is_node_set(&self) -> bool {
        matches!(self, Self::Path(..) | Self::Union(_))
    }

    /// Whether the value depends on which siblings are tested too.
    fn counts_siblings(&self) -> bool {
        match self {
            Self::Call(Function::Position | Function::Last, _) => true,
            Self::Call(_, arguments) => arguments.iter().any(Self::counts_siblings),
            Self::Negative(inner) => inner.counts_siblings(),
            Self::Chain(first, rest) => {
                first.counts_siblings() || rest.iter().any(|(_, next)| next.counts_siblings())
            }
            Self::Literal(_) | Self::Number(_) | Self::Union(_) | Self::Path(..) => false,
        }
    }

    fn key(&self) -> Option<(&str, &str)> {
        let Self::Chain(first, rest) = self else { return None };
        match (&**first, &rest[..]) {
            (Self::Path(PathStart::Context, steps), [(Operator::Equal, Self::Literal(value))]) => {
                match &steps[..] {
                    [LocationStep { axis: Axis::Child, test: Test::Name(name), .. }] => {
                        Some((name, value))
                    }
                    _ => None,
                }
            }
            _ if rest.iter().all(|(operator, _)| *operator == Operator::And) => {
                first.key().or_else(|| rest.iter().find_map(|(_, next)| next.key()))
            }
            _ => None,
        }
    }
}
