//! Explains why an amend did not do what its author meant.
//!
//! One mistake gets one finding, on the element that is to blame, however many edits it spoils.

use std::collections::BTreeSet;

use loreport_ir::wording::{closest, count, shorten};
use loreport_ir::{Diagnostic, Severity};

use super::controls::{ADD, FILTER, Operation, place};
use super::trace::{AmendStep, RECORDS};
use super::tree::{Id, Tree};

/// A suggestion reads every record, so a file in which everything misses gets only so many.
const MAX_SUGGESTIONS: usize = 100;

/// Words the findings on one file.
#[derive(Default)]
pub(super) struct Explainer {
    suggestions: usize,
}

impl Explainer {
    /// The finding on the last element of `path`, whose targets were sought under `parents`.
    pub(super) fn explain(
        &mut self,
        path: &[AmendStep<'_>],
        tree: &Tree,
        parents: &[Id],
    ) -> Option<Diagnostic> {
        let level @ AmendStep { element, filter, trace } = path.last()?;
        let is_meant_to_add = Operation::of(element).is_some() || element.child(ADD).is_some();
        let problem = if trace.has_missed && trace.targets > 0 {
            lost_key(level)
        } else if trace.has_missed || (trace.was_added && !filter.is_empty() && !is_meant_to_add) {
            self.suggest(no_target(level, tree, parents), level, tree, parents)
        } else if trace.is_idle {
            let message = "the pattern finds nothing to change, so nothing happens";
            Diagnostic::warning("pattern-matches-nothing", message)
                .help("a pattern must match exactly, capitals and spaces included")
        } else if trace.has_wiped_section {
            let message = format!("this `<{}>` is empty, so it wipes the section", element.name);
            Diagnostic::error("amend-wipes-section", message)
                .help("delete it, or say amendoperation=\"replace\" if that is meant")
        } else if trace.is_sweeping {
            no_key(level)
        } else {
            return None;
        };
        Some(on_last(path, problem))
    }

    fn suggest(
        &mut self,
        problem: Diagnostic,
        at: &AmendStep<'_>,
        tree: &Tree,
        under: &[Id],
    ) -> Diagnostic {
        self.suggestions += 1;
        if self.suggestions > MAX_SUGGESTIONS {
            return problem;
        }
        let Some((field, value)) = at.filter.key() else { return problem };
        let siblings = under.iter().flat_map(|&parent| tree.named(parent, &at.element.name));
        let fields = siblings.flat_map(|sibling| tree.named(sibling, field));
        let known: Vec<_> = fields.map(|field| tree.string(field)).collect();
        problem.suggest(value, known.iter().map(AsRef::as_ref).filter(|other| *other != value))
    }
}

/// For the last element of `path`, which added a field that it would have replaced had there been
/// one: the finding to make if an earlier release had one.
pub(super) fn addition(path: &[AmendStep<'_>], tree: &Tree, parents: &[Id]) -> Option<Diagnostic> {
    let level = path.last().filter(|level| level.trace.was_added && level.filter.is_empty())?;
    Operation::of(level.element).is_none().then(|| on_last(path, no_target(level, tree, parents)))
}

fn on_last(path: &[AmendStep<'_>], problem: Diagnostic) -> Diagnostic {
    let record = path.get(RECORDS).and_then(label).map(str::to_owned);
    let span = path.last().map(|last| place(last.element, FILTER)).unwrap_or_default();
    Diagnostic { record, ..problem.at(span) }
}

/// Suggests where an element called `tag` belongs, given that `parent` has no such child.
pub(super) fn home_of(tree: &Tree, parent: Id, tag: &str) -> Option<String> {
    let holder = tree.elements(parent).find(|&child| tree.named(child, tag).next().is_some());
    let inside = holder.map(|holder| format!("put it inside `<{}>`", tree.name(holder)));
    inside.or_else(|| {
        let tags: BTreeSet<_> = tree.elements(parent).map(|child| tree.name(child)).collect();
        closest(tag, tags.into_iter().filter(|other| *other != tag))
            .map(|meant| format!("did you mean `<{meant}>`?"))
    })
}

/// What the author calls the record that is being amended.
fn label<'a>(record: &'a AmendStep<'_>) -> Option<&'a str> {
    match record.filter.key() {
        Some(("name", name)) => Some(name),
        key => record.element.text_of("name").or(key.map(|(_, value)| value)),
    }
}

fn consequence(AmendStep { element, filter, trace }: &AmendStep<'_>) -> (Severity, String) {
    // Clearing a field that is absent already does no harm.
    let only_clears =
        filter.is_empty() && element.elements().next().is_none() && element.text().is_empty();
    if trace.added_empty_element {
        (Severity::Error, format!("Chummer adds an empty `<{}/>` instead", element.name))
    } else if trace.was_added {
        (Severity::Warning, "Chummer adds this one instead".to_owned())
    } else {
        (if only_clears { Severity::Note } else { Severity::Warning }, "nothing happens".to_owned())
    }
}

fn no_target(level: &AmendStep<'_>, tree: &Tree, parents: &[Id]) -> Diagnostic {
    let AmendStep { element, filter, .. } = level;
    let tag = &element.name;
    let (severity, result) = consequence(level);
    if let Some(text) = element.text_of(FILTER)
        && !filter.is_empty()
    {
        let message = format!("no {tag} matches `{}`, so {result}", shorten(text));
        let help = if text.contains(['\'', '"']) {
            "text must match exactly, capitals and spaces included"
        } else {
            "text needs quotes, as in name = 'Heron'"
        };
        return Diagnostic::new(severity, "filter-matches-nothing", message)
            .about([text])
            .help(help);
    }
    // An empty one may be what this very amend left behind.
    let mut namesakes = parents.iter().flat_map(|&parent| tree.named(parent, tag));
    let has_tag = namesakes.any(|namesake| tree.content(namesake).next().is_some());
    let home =
        if has_tag { None } else { parents.first().and_then(|&parent| home_of(tree, parent, tag)) };
    let (cause, help) = match filter.key() {
        Some((field, value)) if home.is_none() => {
            let otherwise = match Operation::of(element) {
                Some(Operation::Remove) => "if it is gone already, delete this".to_owned(),
                _ => format!("to add a new {tag}, say amendoperation=\"addnode\""),
            };
            (
                format!("no {tag} has the {field} \"{value}\""),
                format!("correct the {field}; {otherwise}"),
            )
        }
        _ => (
            format!("there is no `<{tag}>` here"),
            home.unwrap_or_else(|| "correct the tag or delete this".to_owned()),
        ),
    };
    Diagnostic::new(severity, "amend-no-target", format!("{cause}, so {result}"))
        .about(filter.key().map(|(_, value)| value.to_string()))
        .help(help)
}

fn lost_key(level: &AmendStep<'_>) -> Diagnostic {
    let tag = &level.element.name;
    let (severity, result) = consequence(level);
    let mut message =
        format!("the amend changes what this {tag} is found by, so later edits miss it");
    message.extend(level.trace.added_empty_element.then(|| format!(", and {result}")));
    Diagnostic::new(severity, "amend-loses-key", message)
        .help(format!("move the change of that field to the end of `<{tag}>`"))
}

fn no_key(AmendStep { element, trace, .. }: &AmendStep<'_>) -> Diagnostic {
    let (tag, all) = (&element.name, count(trace.targets, &element.name));
    let is_removal = Operation::of(element) == Some(Operation::Remove);
    let verb = if is_removal { "removes" } else { "changes" };
    let message = format!("this `<{tag}>` has no key, so it {verb} every {tag} ({all})");
    let help = if element.child("name").is_some() {
        "a name with nothing beside it is a new name; pick the target with an id or an xpathfilter"
    } else {
        "give an id, a name or an xpathfilter; xpathfilter=\"\" says that all are meant"
    };
    Diagnostic::warning("amend-no-key", message).help(help)
}
