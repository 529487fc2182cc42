//! Makes a layer file say a record's new name and id wherever it says the old: in keys, filters and references.

use std::sync::LazyLock;

use loreport_ir::{Diagnostic, NameList, Node, Rename, TEXT, Value};
use regex::{Captures, Regex};

use super::controls::FILTER;
use super::names::LayerName;
use crate::file_name::Layer;
use crate::references;

/// A comparison in a filter, such as `name = 'Heron'` or `text()="Heron"`.
static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(text\(\)|[\w./]+)(\s*!?=\s*)(?:'([^']*)'|"([^"]*)")"#)
        .expect("the pattern is valid")
});

/// The renames in one table.
pub struct Follower<'a> {
    /// The stem of the data file.
    pub table: &'a str,
    /// Its renamed records.
    pub renames: &'a [Rename],
    /// Whether a list of the game's has a name, so that a reference may mean that.
    pub has: &'a dyn Fn(&NameList, &str) -> bool,
}

impl Follower<'_> {
    /// Changes `root`, which is the tree of the layer file with this name.
    pub fn follow(&self, layer: &LayerName, root: &mut Node) {
        let is_keyed = layer.applies_to(self.table) && layer.layer != Layer::Custom;
        for section in elements_mut(root) {
            for record in elements_mut(section) {
                *record = self.followed(&mut Vec::new(), &record.clone(), is_keyed);
                // Beside a filter, a name is a new one.
                if is_keyed
                    && !layer.adds(record)
                    && (record.child(FILTER).is_none() || layer.layer != Layer::Amend)
                {
                    self.give_id(record);
                    rename_keys(record, self.renames);
                }
            }
        }
    }

    /// A warning for each filter in `root` that still has an old name after it has [followed](Self::follow).
    pub fn stale_filters(&self, layer: &LayerName, root: &Node) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        root.walk(&mut |node| {
            let is_quoted = |old: &str| {
                ['\'', '"']
                    .iter()
                    .any(|quote| node.text().contains(&format!("{quote}{old}{quote}")))
            };
            let renames = self.renames.iter().filter(|rename| {
                node.name == FILTER && layer.applies_to(self.table) && !rename.is_succeeded
            });
            for (old, new) in renames.flat_map(Rename::changes).filter(|(old, _)| is_quoted(old)) {
                let message =
                    format!("this filter has \"{old}\", and that record is now called \"{new}\"");
                let problem = Diagnostic::warning("filter-has-old-name", message).about([old, new]);
                found.push(problem.help("change it if that record is meant").at(node.span));
            }
        });
        found
    }

    /// The id of the one record of `kind` that has given up `name`, if its names do not tell it from others.
    fn id_for(&self, kind: &str, name: &str) -> Option<&str> {
        let mut renames =
            self.renames.iter().filter(|rename| rename.kind == kind && rename.old.name == name);
        let only = renames
            .next()
            .filter(|rename| rename.is_shared && !rename.is_succeeded && !rename.old.id.is_empty());
        only.filter(|rename| rename.new.name != name && renames.next().is_none())
            .map(|rename| rename.old.id.as_str())
    }

    /// Keys `record` by an id, if its name will no longer do.
    fn give_id(&self, record: &mut Node) {
        let name = record.text_of("name").filter(|_| record.child("id").is_none());
        if let Some(id) = name.and_then(|name| self.id_for(&record.name, name)) {
            let position =
                record.children().iter().take_while(|child| child.is_attribute()).count();
            record.children_mut().insert(position, Node::leaf("id", id));
        }
    }

    /// `node` with its references and filters changed. `nodes` lead from the record to its parent.
    fn followed<'n>(&self, nodes: &mut Vec<&'n Node>, node: &'n Node, is_keyed: bool) -> Node {
        let value = if node.name == FILTER {
            self.in_filter(nodes, node.text(), is_keyed).as_str().into()
        } else if let Some(text) = node.as_text() {
            let nodes: Vec<_> =
                nodes.iter().copied().chain((node.name != TEXT).then_some(node)).collect();
            let path: Vec<_> = nodes.iter().map(|node| node.name.as_str()).collect();
            self.in_reference(&path, &nodes, text).as_deref().unwrap_or(text).into()
        } else {
            nodes.push(node);
            let children =
                node.children().iter().map(|child| self.followed(nodes, child, is_keyed)).collect();
            nodes.pop();
            Value::Map(children)
        };
        node.with_value(value)
    }

    fn in_reference(&self, path: &[&str], nodes: &[&Node], text: &str) -> Option<String> {
        let reference = references::named(path, nodes)?;
        let renamed = |name: &str| {
            let is_target = |rename: &&Rename| {
                reference.targets.iter().any(|target| {
                    target.list == rename.kind
                        && target.table.strip_suffix(".xml") == Some(self.table)
                })
            };
            let new = self.renames.iter().filter(is_target).find_map(|rename| rename.of(name))?;
            (!reference.targets.iter().any(|target| (self.has)(target, name))).then_some(new)
        };
        reference.respell(text, renamed)
    }

    fn in_filter(&self, nodes: &[&Node], filter: &str, is_keyed: bool) -> String {
        let comparison = |found: &Captures<'_>| {
            let steps = found[1].split('/').filter(|step| !["", ".", "text()"].contains(step));
            let path: Vec<_> = nodes.iter().map(|node| node.name.as_str()).chain(steps).collect();
            let (quote, old) =
                found.get(3).map_or_else(|| ('"', &found[4]), |old| ('\'', old.as_str()));
            if let ([kind, "name"], true) = (&path[..], is_keyed)
                && let Some(id) = self.id_for(kind, old)
            {
                let id = self.renames.iter().find_map(|rename| rename.of(id)).unwrap_or(id);
                return format!("id{}{quote}{id}{quote}", &found[2]);
            }
            let new = match path[..] {
                [kind, "id" | "name"] if is_keyed => {
                    let mut own = self.renames.iter().filter(|rename| rename.kind == kind);
                    own.find_map(|rename| rename.of(old)).map(str::to_owned)
                }
                _ => self.in_reference(&path, &[], old),
            };
            // XPath has no escapes, so a text needs the quote that it lacks.
            let quoted = new.and_then(|new| {
                let quote = [quote, '\'', '"'].into_iter().find(|quote| !new.contains(*quote))?;
                Some(format!("{}{}{quote}{new}{quote}", &found[1], &found[2]))
            });
            quoted.unwrap_or_else(|| found[0].to_owned())
        };
        COMPARISON.replace_all(filter, comparison).into_owned()
    }
}

fn elements_mut(node: &mut Node) -> impl Iterator<Item = &mut Node> {
    let has_elements = node.elements().next().is_some();
    has_elements
        .then(|| node.children_mut())
        .into_iter()
        .flatten()
        .filter(|child| child.is_element())
}

/// Changes the id and the name of `entry` if they are those of a renamed record.
pub(crate) fn rename_keys(entry: &mut Node, renames: &[Rename]) {
    let [id, name] = ["id", "name"].map(|key| entry.text_of(key).unwrap_or_default());
    let is_meant = |rename: &&Rename| {
        let has_ids = !id.is_empty() && !rename.old.id.is_empty();
        rename.kind == entry.name
            && if has_ids {
                rename.old.id.eq_ignore_ascii_case(id)
            } else {
                name == rename.old.name && !rename.is_shared
            }
    };
    let Some(Rename { old, new, .. }) = renames.iter().find(is_meant) else { return };
    for (key, old, new) in [("id", &old.id, &new.id), ("name", &old.name, &new.name)] {
        let is_old = |field: &&mut Node| {
            field.text() == *old || (key == "id" && field.text().eq_ignore_ascii_case(old))
        };
        if let Some(field) =
            entry.child_mut(key).filter(is_old).filter(|_| old != new && !new.is_empty())
        {
            field.set_text(new);
        }
    }
}
