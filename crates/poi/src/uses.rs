//! Where the game's events, patrols and thoughts name a place.

use std::path::Path;

use loreport_ir::{Checker, Node, Use, wording};

use crate::events::{self, EventFile};
use crate::{POI, paths};

const MARKER_START: &str = "{POI/";

/// Each id that an event names in its constraint or in a marker, with the place where it does.
pub(crate) fn find(checker: &dyn Checker) -> Vec<(String, Use)> {
    let Some(resources) = paths::game_resources(checker.path(), checker.disk()) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for EventFile { path, noun, .. } in events::files(&resources, checker.disk()) {
        let Ok(document) = checker.open(&path) else { continue };
        let mut search = Search { file: &path, noun, steps: Vec::new(), found: &mut found };
        search.visit(&document.root, None);
    }
    found
}

struct Search<'a> {
    file: &'a Path,
    /// What the file's records are called.
    noun: &'static str,
    /// The keys that lead to the visited node.
    steps: Vec<&'a str>,
    found: &'a mut Vec<(String, Use)>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, node: &'a Node, event: Option<&'a str>) {
        let event = event.or_else(|| events::own_id(node).map(Node::text));
        let depth = self.steps.len();
        if !node.name.is_empty() {
            self.steps.push(&node.name);
        }
        let text = node.as_text().unwrap_or_default();
        let ids =
            if self.steps.ends_with(&[POI, "name"]) { vec![text] } else { ids_in_markers(text) };
        for id in ids.into_iter().filter(|id| !id.is_empty()) {
            let place = Use {
                file: self.file.display().to_string(),
                holder: wording::title(self.noun, event.unwrap_or(self.noun)),
                field: self.steps.join(" > "),
                span: node.span,
                is_dangling: false,
            };
            self.found.push((id.to_owned(), place));
        }
        for child in node.children() {
            self.visit(child, event);
        }
        self.steps.truncate(depth);
    }
}

/// The ids in each `{POI/name/a,b}` of `text`.
fn ids_in_markers(text: &str) -> Vec<&str> {
    let markers = text.split(MARKER_START).skip(1).filter_map(|rest| {
        let mut parts = rest.split_once('}')?.0.split('/');
        if parts.next()?.eq_ignore_ascii_case("name") { parts.next() } else { None }
    });
    markers.flat_map(|ids| ids.split(',')).collect()
}
