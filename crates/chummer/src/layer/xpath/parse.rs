//! The grammar of XPath 1.0, by recursive descent.

use super::functions::Function;
use super::tokens::{Token, tokens};
use super::{Axis, Expr, LocationStep, Operator, PathStart, Test};
use crate::layer::Fault;

type ParseResult<T> = Result<T, Fault>;

/// Real filters nest a few levels. The limit bounds the stack, here and in the evaluator.
const MAX_NESTING: usize = 32;

/// The operators, from the loosest binding to the tightest.
const LEVELS: [&[(&str, Operator)]; 6] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[("=", Operator::Equal), ("!=", Operator::Unequal)],
    &[
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
    ],
    &[("+", Operator::Plus), ("-", Operator::Minus)],
    &[("*", Operator::Times), ("div", Operator::Divide), ("mod", Operator::Modulo)],
];

/// Chummer pastes the filter between brackets, so `a][b` is two predicates.
pub(super) fn predicates(text: &str) -> ParseResult<Vec<Expr>> {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, nesting: 0 };
    let mut predicates = vec![parser.expression()?];
    while parser.take("]") {
        if matches!(parser.peek(0), Token::Sign("/" | "//" | "|")) {
            return Err(Fault::Unsupported("a path that leaves the filter's brackets".into()));
        }
        if !parser.take("[") {
            return Err(Fault::Invalid("a `]` closes nothing".into()));
        }
        predicates.push(parser.expression()?);
    }
    match parser.peek(0) {
        Token::End => Ok(predicates),
        _ => parser.expected("an operator such as `=` or `and`"),
    }
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.next + ahead).copied().unwrap_or(Token::End)
    }

    fn take(&mut self, spelling: &str) -> bool {
        let found = match self.peek(0) {
            Token::Sign(sign) => sign == spelling,
            Token::Word(word) => word == spelling,
            _ => false,
        };
        self.next += usize::from(found);
        found
    }

    fn require(&mut self, sign: &str) -> ParseResult<()> {
        if self.take(sign) { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    fn expected<T>(&self, what: &str) -> ParseResult<T> {
        Err(Fault::Invalid(format!("expected {what}, found {}", self.peek(0))))
    }

    fn expression(&mut self) -> ParseResult<Expr> {
        if self.nesting == MAX_NESTING {
            return Err(Fault::Unsupported(format!("nesting deeper than {MAX_NESTING} levels")));
        }
        self.nesting += 1;
        let expression = self.chain(&LEVELS);
        self.nesting -= 1;
        expression
    }

    fn chain(&mut self, levels: &[&[(&str, Operator)]]) -> ParseResult<Expr> {
        let Some((operators, tighter)) = levels.split_first() else { return self.signed() };
        let first = self.chain(tighter)?;
        let mut rest = Vec::new();
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.take(sign)) {
            rest.push((*operator, self.chain(tighter)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    fn signed(&mut self) -> ParseResult<Expr> {
        let signs = std::iter::from_fn(|| self.take("-").then_some(())).count();
        let operand = self.union()?;
        Ok(match signs {
            0 => operand,
            _ if signs % 2 == 0 => Expr::Call(Function::Number, vec![operand]),
            _ => Expr::Negative(Box::new(operand)),
        })
    }

    fn union(&mut self) -> ParseResult<Expr> {
        let first = self.path()?;
        if self.peek(0) != Token::Sign("|") {
            return Ok(first);
        }
        let mut members = vec![node_set(first, "`|`")?];
        while self.take("|") {
            members.push(node_set(self.path()?, "`|`")?);
        }
        Ok(Expr::Union(members))
    }

    fn path(&mut self) -> ParseResult<Expr> {
        let mut steps = Vec::new();
        let start = if let Some(primary) = self.primary()? {
            if !matches!(self.peek(0), Token::Sign("[" | "/" | "//")) {
                return Ok(primary);
            }
            PathStart::Nodes(Box::new(node_set(primary, "a path")?), self.predicates()?)
        } else if matches!(self.peek(0), Token::Sign("/" | "//")) {
            let has_step =
                matches!(self.peek(1), Token::Word(_) | Token::Sign("*" | "@" | "." | ".."));
            if !has_step && self.take("/") {
                return Ok(Expr::Path(PathStart::Document, steps));
            }
            PathStart::Document
        } else {
            steps.push(self.step()?);
            PathStart::Context
        };
        loop {
            if self.take("//") {
                steps.push(LocationStep::new(Axis::DescendantOrSelf, Test::AnyNode));
            } else if !self.take("/") {
                return Ok(Expr::Path(start, steps));
            }
            steps.push(self.step()?);
        }
    }

    fn primary(&mut self) -> ParseResult<Option<Expr>> {
        let primary = match (self.peek(0), self.peek(1)) {
            (Token::Quoted(text), _) => Expr::Literal(text.into()),
            (Token::Number(number), _) => Expr::Number(number),
            (Token::Sign("("), _) => {
                self.next += 1;
                let inner = self.expression()?;
                return self.require(")").map(|()| Some(inner));
            }
            (Token::Word(name), Token::Sign("(")) if node_type(name).is_none() => {
                self.next += 2;
                return self.call(name).map(Some);
            }
            _ => return Ok(None),
        };
        self.next += 1;
        Ok(Some(primary))
    }

    fn call(&mut self, name: &str) -> ParseResult<Expr> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return self.expected("`,` or `)`");
            }
            arguments.push(self.expression()?);
        }
        let function = Function::named(name, arguments.len())?;
        if function.takes_nodes() && !arguments.iter().all(Expr::is_node_set) {
            return Err(Fault::Invalid(format!("`{name}` works on elements, not on a value")));
        }
        Ok(Expr::Call(function, arguments))
    }

    fn step(&mut self) -> ParseResult<LocationStep> {
        if self.take(".") {
            return Ok(LocationStep::new(Axis::Itself, Test::AnyNode));
        }
        if self.take("..") {
            return Ok(LocationStep::new(Axis::Parent, Test::AnyNode));
        }
        let axis = match (self.peek(0), self.peek(1)) {
            (Token::Word(name), Token::Sign("::")) => {
                self.next += 2;
                axis(name)?
            }
            _ if self.take("@") => Axis::Attribute,
            _ => Axis::Child,
        };
        Ok(LocationStep { axis, test: self.test()?, predicates: self.predicates()? })
    }

    fn test(&mut self) -> ParseResult<Test> {
        if self.take("*") {
            return Ok(Test::AnyName);
        }
        let Token::Word(name) = self.peek(0) else { return self.expected("a name or a value") };
        self.next += 1;
        let test = match node_type(name) {
            Some(test) if self.take("(") => test,
            _ => return Ok(Test::Name(name.into())),
        };
        if name == "processing-instruction" && matches!(self.peek(0), Token::Quoted(_)) {
            self.next += 1;
        }
        self.require(")").map(|()| test)
    }

    fn predicates(&mut self) -> ParseResult<Vec<Expr>> {
        let mut predicates = Vec::new();
        while self.take("[") {
            predicates.push(self.expression()?);
            self.require("]")?;
        }
        Ok(predicates)
    }
}

fn node_set(expression: Expr, user: &str) -> ParseResult<Expr> {
    if expression.is_node_set() {
        return Ok(expression);
    }
    Err(Fault::Invalid(format!("{user} works on elements, not on a value")))
}

fn node_type(name: &str) -> Option<Test> {
    match name {
        "text" => Some(Test::Text),
        "node" => Some(Test::AnyNode),
        "comment" | "processing-instruction" => Some(Test::Nothing),
        _ => None,
    }
}

fn axis(name: &str) -> ParseResult<Axis> {
    Ok(match name {
        "ancestor" => Axis::Ancestor,
        "ancestor-or-self" => Axis::AncestorOrSelf,
        "attribute" => Axis::Attribute,
        "child" => Axis::Child,
        "descendant" => Axis::Descendant,
        "descendant-or-self" => Axis::DescendantOrSelf,
        "following" => Axis::Following,
        "following-sibling" => Axis::FollowingSibling,
        "parent" => Axis::Parent,
        "preceding" => Axis::Preceding,
        "preceding-sibling" => Axis::PrecedingSibling,
        "self" => Axis::Itself,
        "namespace" => return Err(Fault::Unsupported("the namespace axis".into())),
        _ => return Err(Fault::Invalid(format!("XPath has no axis `{name}`"))),
    })
}
