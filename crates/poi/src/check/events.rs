//! Walks the events and patrols under a game's root, for what they ask of the dict.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use loreport_ir::limits::MAX_DEPTH;
use loreport_ir::{Checker, Dataset, Diagnostic, Disk, Node, Span, Str, Value};

use super::constraint::{self, Places, Request};
use super::markers::Setting;
use super::{byte_order_mark, effective};
use crate::paths::{self, LANG};
use crate::{ID, POI};

/// Links that lead in a circle would otherwise multiply the folders without end.
const MAX_FOLDERS: usize = 10_000;

pub(super) fn check(dataset: &Dataset, checker: &dyn Checker, found: &mut Vec<Diagnostic>) {
    let disk = checker.disk();
    if !disk.is_folder(checker.path()) {
        return;
    }
    let places = Places::of(dataset);
    for language in disk.list(&paths::resources(checker.path(), disk).join(LANG)) {
        for folder in ["events", "patrols"] {
            // A translation repeats every id, so each language's are counted apart.
            let mut scan = Scan { checker, places: &places, ids: HashMap::default(), found };
            for path in json_files(&language.join(folder), disk) {
                // The search of the root meets this file too, and reports it if it is malformed.
                let Ok(document) = checker.open(&path) else { continue };
                scan.found.extend(byte_order_mark(document.root.span, checker));
                let context =
                    Context { path: &path, event: None, constraint: &[], is_history: false };
                scan.visit(&document.root, context);
            }
        }
    }
}

fn json_files(folder: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut pending = std::collections::VecDeque::from([(folder.to_owned(), 0)]);
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = pending.pop_front() else { break };
        for path in disk.list(&folder) {
            if disk.is_folder(&path) && depth < MAX_DEPTH {
                pending.push_back((path, depth + 1));
            } else if paths::json_stem(&path).is_some() {
                files.push(path);
            }
        }
    }
    files
}

/// What holds for a node because of what it is inside.
#[derive(Clone, Copy)]
struct Context<'a> {
    path: &'a Path,
    /// The id of the event or patrol.
    event: Option<&'a str>,
    constraint: &'a [Request],
    is_history: bool,
}

struct Scan<'a> {
    checker: &'a dyn Checker,
    places: &'a Places<'a>,
    /// Where each id was first used.
    ids: HashMap<Str, (PathBuf, Span)>,
    found: &'a mut Vec<Diagnostic>,
}

impl Scan<'_> {
    fn visit(&mut self, node: &Node, outer: Context<'_>) {
        let mut context =
            Context { is_history: outer.is_history || node.name.starts_with("history"), ..outer };
        let mut problems = Vec::new();
        let own;
        if let Value::Map(_) = node.value {
            // An event that mentions another one inside it does not define that one.
            if let Some(id) = own_id(node).filter(|_| outer.event.is_none()) {
                context.event = Some(id.text());
                problems.extend(self.repeat(id, outer.path));
            }
            if let Some(poi) = effective(node, POI) {
                own = constraint::read(poi, self.places, &mut problems);
                context.constraint = if own.is_empty() { outer.constraint } else { &own };
            }
        } else if let Some(text) = node.as_text() {
            let Context { constraint, is_history, .. } = context;
            let setting = Setting { places: self.places, constraint, is_history };
            problems.extend(setting.check(text).into_iter().map(|it| it.at(node.span)));
        }
        let record = || context.event.map(str::to_owned);
        self.found.extend(problems.into_iter().map(|it| Diagnostic { record: record(), ..it }));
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

fn own_id(object: &Node) -> Option<&Node> {
    let id = ["event_id", "patrol_id", ID].iter().find_map(|key| effective(object, key));
    id.filter(|id| id.as_text().is_some_and(|text| !text.is_empty()))
}

/// Ids and the paths of pictures can have `POI` in them too.
fn may_hold_prose(key: &str) -> bool {
    key != POI && !key.split('_').any(|word| matches!(word, "id" | "art"))
}
