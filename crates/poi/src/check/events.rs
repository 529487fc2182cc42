//! Walks the events, patrols and thoughts under a game's root, for what they ask of the dict.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use loreport_ir::{Checker, Dataset, Diagnostic, FindingList, Node, Span, Str, Value};

use super::constraint::{self, KnownPlaces, Wanted};
use super::markers::Setting;
use super::{effective, unloadable};
use crate::events::{self, EventFile, THOUGHT, own_id};
use crate::{POI, paths};

pub(super) fn check(dataset: &Dataset, checker: &dyn Checker, found: &mut FindingList) {
    let disk = checker.disk();
    if !disk.is_folder(checker.path()) {
        return;
    }
    let places = KnownPlaces::of(dataset);
    let files = events::files(&paths::resources(checker.path(), disk), disk);
    // A translation repeats every id, so each language's are counted apart.
    for group in files.chunk_by(|one, next| one.group == next.group) {
        let mut scan = Scan { checker, places: &places, ids: HashMap::default(), found };
        for EventFile { path, noun, .. } in group {
            // The search of the root meets this file too, and reports it if it is malformed.
            let Ok(document) = checker.open(path) else { continue };
            scan.found.extend(unloadable(document.root.span, checker));
            // Each sort of cat has its own file of thoughts, and those share ids.
            if *noun == THOUGHT {
                scan.ids.clear();
            }
            let context = Enclosing { path, event: None, constraint: &[], is_history: false };
            scan.visit(&document.root, context);
        }
    }
}

/// What holds for a node because of what it is inside.
#[derive(Clone, Copy)]
struct Enclosing<'a> {
    path: &'a Path,
    /// The id of the event or patrol.
    event: Option<&'a str>,
    constraint: &'a [Wanted],
    is_history: bool,
}

struct Scan<'a> {
    checker: &'a dyn Checker,
    places: &'a KnownPlaces<'a>,
    /// Where each id was first used.
    ids: HashMap<Str, (PathBuf, Span)>,
    found: &'a mut FindingList,
}

impl Scan<'_> {
    fn visit(&mut self, node: &Node, outer: Enclosing<'_>) {
        let mut context = Enclosing {
            is_history: outer.is_history || node.name.split('_').any(|word| word == "history"),
            ..outer
        };
        let mut problems = Vec::new();
        let own;
        if let Value::Map(_) = node.value {
            // An event that mentions another one inside it does not define that one.
            if outer.event.is_none()
                && let Some(id) = own_id(node)
            {
                context.event = Some(id.text());
                problems.extend(self.repeat(id, outer.path));
            }
            if let Some(poi) = effective(node, POI) {
                own = constraint::read(poi, self.places, &mut problems);
                context.constraint = if own.is_empty() { outer.constraint } else { &own };
            }
        } else if let Some(text) = node.as_text() {
            let Enclosing { constraint, is_history, .. } = context;
            let setting = Setting { places: self.places, constraint, is_history };
            problems.extend(setting.check(text).into_iter().map(|problem| problem.at(node.span)));
        }
        let record = || context.event.map(str::to_owned);
        self.found
            .extend(problems.into_iter().map(|problem| Diagnostic { record: record(), ..problem }));
        for child in node.children().iter().filter(|child| may_hold_prose(&child.name)) {
            self.visit(child, context);
        }
    }

    fn repeat(&mut self, id: &Node, path: &Path) -> Option<Diagnostic> {
        let first = self.ids.entry(id.text().into()).or_insert_with(|| (path.to_owned(), id.span));
        let (file, span) = Some(first).filter(|(_, span)| *span != id.span)?;
        let line = self.checker.line(*span)?;
        let file = if file == path { String::new() } else { format!(" of {}", file.display()) };
        let message = format!("the id `{}` is already used on line {line}{file}", id.text());
        let problem = Diagnostic::warning("duplicate-event-id", message);
        Some(problem.help("give each event and patrol an id of its own").at(id.span))
    }
}

/// Ids and the paths of pictures can have `POI` in them too.
fn may_hold_prose(key: &str) -> bool {
    key != POI && !key.split('_').any(|word| matches!(word, "id" | "art"))
}
