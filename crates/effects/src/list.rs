//! A text list as records, and back: each line is the label of one effect.

use loreport_ir::{Dataset, Diagnostic, Node, Record, Result, Value};

use crate::bracket::{Bracket, brackets};
use crate::{ABOUT, EFFECT, label};

/// A list may have many bare names, such as `Shaken`. Prose that quotes an effect has far fewer
/// than one effect in this many lines.
const LINES_PER_EFFECT: usize = 4;

pub(crate) fn recognises(root: &Node) -> bool {
    let has_effect = |line: &&Node| {
        let is_last = |bracket: &Bracket<'_>| bracket.range().end == line.text().len();
        brackets(line.text()).any(|bracket| {
            bracket.resembles_effect() || (is_last(&bracket) && has_amount(&bracket))
        })
    };
    let effects = root.children().iter().filter(has_effect).count();
    root.name == ABOUT.name || (effects > 0 && effects * LINES_PER_EFFECT >= root.children().len())
}

/// Whether there is a number with a sign or the like before it, unlike `[1]` or `[see page 2]`.
fn has_amount(bracket: &Bracket<'_>) -> bool {
    let before = bracket.inside.split_once(|letter: char| letter.is_ascii_digit());
    before.is_some_and(|(before, _)| {
        before.trim_end().ends_with(|letter: char| !letter.is_alphabetic())
    })
}

pub(crate) fn read(root: &Node) -> Vec<Record> {
    let fields = |line: &Node| Node::map(EFFECT, label::read(line)).at(line.span);
    root.children().iter().map(|line| crate::identity::record(fields(line))).collect()
}

pub(crate) fn write(dataset: &Dataset) -> Result<Node> {
    let lines = dataset.records.iter().map(|record| {
        let fields = record.fields.children();
        let stray = fields.iter().find(|field| !label::is_part(field));
        let (what, node) = match stray {
            _ if record.kind() != EFFECT => (record.title(), &record.fields),
            Some(field) => (format!("the field `{}` of {}", field.name, record.title()), field),

            None => return Ok(Node::leaf("", label::write(&record.fields)?).at(record.fields.span)),
        };
        let problem = Diagnostic::error("unwritable", format!("a text list cannot hold {what}"))
            .help("a list has effects with `name`, `expression` and `rest`; XML can hold more");
        Err(problem.on(record, node).into())
    });
    let root = Node::new("", Value::List(lines.collect::<Result<_>>()?));
    // A list of bare names looks like any other text, so it says what it is.
    Ok(if recognises(&root) { root } else { Node { name: ABOUT.name.into(), ..root } })
}
