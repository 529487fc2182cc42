//! What an element of a layer file asks for: its key, its control attributes, and the mistakes in
//! those that show without any base.

use loreport_ir::wording::closest;
use loreport_ir::{Diagnostic, Node, Span, Str, Value};

use super::Fault;
use super::pattern::Pattern;
use super::xpath::Filter;
use crate::file_name::AMEND_CONTROLS;

pub(super) const OPERATION: &str = "@amendoperation";
pub(super) const FILTER: &str = "@xpathfilter";
pub(super) const ADD: &str = "@addifnotfound";
pub(super) const PATTERN: &str = "@regexpattern";
const IS_KEY: &str = "@isidnode";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    AddNode,
    Remove,
    Replace,
    Append,
    RegexReplace,
    Recurse,
    /// A word that Chummer does not know.
    Unknown,
}

const OPERATIONS: [(&str, Operation); 6] = [
    ("addnode", Operation::AddNode),
    ("remove", Operation::Remove),
    ("replace", Operation::Replace),
    ("append", Operation::Append),
    ("regexreplace", Operation::RegexReplace),
    ("recurse", Operation::Recurse),
];

impl Operation {
    /// The operation that `element` names, if it names one.
    pub(super) fn of(element: &Node) -> Option<Self> {
        let word = element.text_of(OPERATION).filter(|word| !word.is_empty())?;
        let known = OPERATIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word));
        Some(known.map_or(Self::Unknown, |(_, operation)| *operation))
    }

    /// Whether Chummer reads the children of `element` as amends, and not as data.
    pub(super) fn recurses(element: &Node) -> bool {
        matches!(Self::of(element), None | Some(Self::Recurse))
            && element.elements().next().is_some()
    }
}

/// The field that identifies a record: `id` if it has one, even an empty one, and else `name`.
pub(super) fn own_key(record: &Node) -> Option<(Str, Str)> {
    record.child("id").or_else(|| record.child("name")).map(key)
}

/// The fields that `isidnode` makes keys.
pub(super) fn marked_keys(record: &Node) -> impl Iterator<Item = (Str, Str)> {
    record.elements().filter(|field| field.text_of(IS_KEY) == Some("True")).map(key)
}

fn key(field: &Node) -> (Str, Str) {
    (field.name.clone(), string(field).replace("&amp;", "&").into())
}

/// All the text at and under an element.
pub(super) fn string(element: &Node) -> String {
    let mut text = String::new();
    element.walk(&mut |node| {
        if !node.is_attribute() {
            text.extend(node.as_text());
        }
    });
    text
}

/// The filter with which an element of an amend file finds its targets.
pub(super) fn filter(element: &Node) -> Result<Filter, Fault> {
    if let Some(text) = element.text_of(FILTER) {
        return Filter::parse(&text.replace("&amp;", "&").replace("&quot;", "\""));
    }
    // A name with nothing beside it is taken for a new name.
    let is_key = element.elements().any(|field| field.name != "name")
        || Operation::of(element) == Some(Operation::Remove);
    let own = if is_key { own_key(element) } else { None };
    let keys = own.into_iter().chain(marked_keys(element));
    Ok(Filter::keys(&keys.collect::<Vec<_>>()))
}

/// The pattern of a `regexreplace`, unless it is missing or blank.
pub(super) fn pattern(element: &Node) -> Option<Result<Pattern, Fault>> {
    element.text_of(PATTERN).filter(|text| !text.trim().is_empty()).map(Pattern::parse)
}

/// The span of an attribute of `element`, or of the element if it lacks that attribute.
pub(super) fn place(element: &Node, attribute: &str) -> Span {
    element.child(attribute).unwrap_or(element).span
}

fn is_control(node: &Node) -> bool {
    node.name == IS_KEY || AMEND_CONTROLS.contains(&&*node.name)
}

/// Whether there is a control attribute at any depth of `element`.
pub fn has_controls(element: &Node) -> bool {
    element.children().iter().any(|child| is_control(child) || has_controls(child))
}

/// `element` without its own control attributes.
pub(super) fn without_controls(element: &Node) -> Node {
    keeping(element, |child| (!is_control(child)).then(|| child.clone()))
}

/// `element` without control attributes at any depth.
pub(super) fn clean(element: &Node) -> Node {
    keeping(element, |child| (!is_control(child)).then(|| clean(child)))
}

/// `element` with its ordinary attributes and nothing inside.
pub(super) fn shell(element: &Node) -> Node {
    let attributes =
        element.children().iter().filter(|child| child.is_attribute() && !is_control(child));
    element.with_value(Value::markup(attributes.cloned().collect()))
}

/// `element` with each child replaced or left out.
pub(super) fn keeping(element: &Node, keep: impl FnMut(&Node) -> Option<Node>) -> Node {
    match element.children() {
        [] => element.clone(),
        all => element.with_value(Value::markup(all.iter().filter_map(keep).collect())),
    }
}

/// Finds the mistakes in an amend file that can be seen without the data file that it amends.
pub(crate) fn lint(root: &Node) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for section in root.elements() {
        lint_element(section, None, &mut found);
    }
    found
}

/// A finding for each operation in a file of another kind, whose records are copied as they are.
pub(super) fn outside_amends(root: &Node) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    root.walk(&mut |node| {
        // To add is what such a file does anyway.
        if Operation::of(node).is_some_and(|operation| operation != Operation::AddNode) {
            let message = "Chummer carries out `amendoperation` only in an amend_ file";
            let problem = Diagnostic::warning("ignored-control", message);
            found.push(problem.help("move this to one").at(place(node, OPERATION)));
        }
    });
    found
}

fn lint_element(element: &Node, record: Option<&str>, found: &mut Vec<Diagnostic>) {
    let record = record.or_else(|| element.text_of("name"));
    let own = mistakes(element).into_iter();
    found.extend(own.map(|finding| Diagnostic { record: record.map(str::to_owned), ..finding }));
    if Operation::recurses(element) {
        element.elements().for_each(|child| lint_element(child, record, found));
    }
}

fn mistakes(element: &Node) -> Vec<Diagnostic> {
    let operation = Operation::of(element);
    let mut found = Vec::new();
    if operation != Some(Operation::AddNode) && element.child(FILTER).is_some() {
        found.extend(
            filter(element).err().map(|fault| fault.in_filter().at(place(element, FILTER))),
        );
    }
    if operation == Some(Operation::RegexReplace) {
        found.extend(pattern_mistake(element));
    }
    if operation == Some(Operation::Unknown) {
        let word = element.text_of(OPERATION).unwrap_or_default();
        let message =
            format!("Chummer has no operation `{word}`, so it replaces the whole target instead");
        let problem = Diagnostic::error("unknown-operation", message)
            .help("use addnode, remove, replace, append, regexreplace or recurse")
            .suggest(word, OPERATIONS.map(|(known, _)| known));
        found.push(problem.at(place(element, OPERATION)));
    }
    found.extend(element.children().iter().filter_map(misspelt_control));
    if !Operation::recurses(element) && operation != Some(Operation::Unknown) {
        found.extend(buried_control(element));
    }
    found
}

fn pattern_mistake(element: &Node) -> Option<Diagnostic> {
    let problem = match pattern(element) {
        Some(parsed) => parsed.err()?.in_pattern(),
        None => {
            let message = "this `regexreplace` has no pattern, so it replaces the whole target";
            Diagnostic::warning("bad-pattern", message).help("add regexpattern=\"...\"")
        }
    };
    Some(problem.at(place(element, PATTERN)))
}

fn misspelt_control(attribute: &Node) -> Option<Diagnostic> {
    let (name, value) = (attribute.name.strip_prefix('@')?, attribute.text());
    let meant = if is_control(attribute) {
        let is_miscased = value != "True" && value.eq_ignore_ascii_case("true");
        (attribute.name == IS_KEY && is_miscased).then(|| format!("{name}=\"True\""))?
    } else {
        closest(name, AMEND_CONTROLS.iter().chain([&IS_KEY]).map(|control| &control[1..]))?
            .to_owned()
    };
    let message = format!("Chummer does not take `{name}=\"{value}\"` for an instruction");
    let problem = Diagnostic::error("ignored-control", message);
    Some(problem.help(format!("did you mean `{meant}`?")).at(attribute.span))
}

/// An instruction inside an element that is copied whole, where it is not carried out.
fn buried_control(element: &Node) -> Option<Diagnostic> {
    let mut first = None;
    for child in element.elements() {
        child.walk(&mut |node| {
            // What is to be added or replaced ends up in the copy anyway.
            let word = node.text_of(OPERATION).unwrap_or_default().to_lowercase();
            if matches!(&*word, "remove" | "regexreplace") {
                first.get_or_insert((word, place(node, OPERATION)));
            }
        });
    }
    if Operation::of(element) == Some(Operation::Remove) {
        return None;
    }
    let (word, span) = first?;
    let (tag, outer) = (&element.name, element.text_of(OPERATION)?);
    let message = format!("this `{word}` is not carried out: `{outer}` copies `<{tag}>` as it is");
    let help = format!("take amendoperation off `<{tag}>` to amend what is inside it");
    Some(Diagnostic::warning("ignored-control", message).help(help).at(span))
}
