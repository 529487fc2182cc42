//! Ids and names: what Chummer finds a record by.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Diagnostic, Node, Record, SECTION_FIELD, Severity};
use uuid::Uuid;

use super::{LineOf, Rules};
use crate::file_name::Layer;
use crate::references::is_effect_list;
use crate::{MENTOR, SR4};

/// Fields whose `id`s refer to other records. Chummer's own id check skips the same ones.
const REFERRING: [&str; 10] = [
    "bonus",
    "required",
    "forbidden",
    "usegear",
    "subsystems",
    "underbarrels",
    "gears",
    "mods",
    "accessories",
    "weaponmounts",
];

/// The section within which ids must differ. All of a file's mentors end up in one list.
fn scope(record: &Record) -> (&str, &str) {
    let section = if record.kind() == MENTOR { None } else { record.fields.text_of(SECTION_FIELD) };
    (record.kind(), section.unwrap_or_default())
}

fn guid(id: &Node) -> Option<Uuid> {
    Uuid::try_parse(id.text().trim()).ok()
}

fn not_a_guid(id: &Node) -> Diagnostic {
    Diagnostic::error("invalid-id", format!("the id `{}` is not a GUID", id.text()))
}

/// Advises a GUID, which is always the same for one `seed`.
fn with_new_id(finding: Diagnostic, seed: &str) -> Diagnostic {
    let example = Uuid::new_v5(&Uuid::NAMESPACE_OID, seed.as_bytes());
    finding.help(format!("give it a GUID of its own, such as {example}"))
}

impl Rules<'_> {
    pub(super) fn ids(&mut self, line: LineOf<'_>) {
        // Some tables have no ids, or ids that are plain words. The majority shows which.
        let mut lead: HashMap<&str, isize> = HashMap::new();
        for record in self.dataset.items() {
            let has_guid = record.fields.child("id").and_then(guid).is_some();
            *lead.entry(record.kind()).or_default() += if has_guid { 1 } else { -1 };
        }
        let mut holders = HashMap::new();
        for record in self.dataset.items() {
            let is_mentor = record.kind() == MENTOR && self.dataset.dialect != SR4;
            if is_mentor || lead[record.kind()] >= 0 {
                self.require_id(record, is_mentor);
                self.unique_ids(record, &record.fields, &mut holders, line);
            }
        }
    }

    fn require_id(&mut self, record: &Record, is_mentor: bool) {
        let id = record.fields.child("id");
        let finding = match id {
            // An override finds its target by name if it has no id.
            None if self.layer == Some(Layer::Override) && !is_mentor => return,
            None => Diagnostic::error("missing-id", "there is no `id`"),
            Some(id) if id.text().trim().is_empty() => Diagnostic::error(
                "missing-id",
                "the `id` is empty, so Chummer picks a wrong record",
            ),
            Some(id) if guid(id).is_none() => not_a_guid(id),
            Some(_) => return,
        };
        self.report(record, id.unwrap_or(&record.fields), with_new_id(finding, &record.title()));
    }

    fn unique_ids<'r>(
        &mut self,
        record: &'r Record,
        node: &'r Node,
        holders: &mut HashMap<((&'r str, &'r str), Uuid), &'r Node>,
        line: LineOf<'_>,
    ) {
        // Chummer reads a nested record's id as it does any other.
        if let Some(id) =
            node.child("id").filter(|id| guid(id).is_none() && !id.text().trim().is_empty())
            && !std::ptr::eq(node, &record.fields)
        {
            self.report(
                record,
                id,
                with_new_id(not_a_guid(id), &format!("{} {}", node.name, id.text())),
            );
        }
        if let Some((id, guid)) = node.child("id").and_then(|id| Some((id, guid(id)?))) {
            match holders.entry((scope(record), guid)) {
                Entry::Vacant(free) => drop(free.insert(node)),
                Entry::Occupied(first) => {
                    let message = format!("{} has the same id", other(first.get(), line));
                    let finding = Diagnostic::error("duplicate-id", message);
                    self.report(record, id, finding.help("a copied record needs a new GUID"));
                }
            }
        }
        let may_hold_records = |child: &&Node| {
            !child.children().is_empty()
                && !REFERRING.contains(&&*child.name)
                && !is_effect_list(&child.name)
        };
        for child in node.children().iter().filter(may_hold_records) {
            self.unique_ids(record, child, holders, line);
        }
    }

    /// Many tables repeat names on purpose, so only mentors and tables without ids are checked.
    pub(super) fn names(&mut self, line: LineOf<'_>) {
        let mut holders = HashMap::new();
        for record in self.dataset.items() {
            let is_key = record.fields.child("id").is_none();
            let name = record.fields.child("name").filter(|name| !name.text().is_empty());
            let Some(name) = name else { continue };
            if !is_key && record.kind() != MENTOR {
                continue;
            }
            let first = *holders.entry((scope(record), name.text())).or_insert(&record.fields);
            if !std::ptr::eq(first, &record.fields) {
                let is_sr4 = self.dataset.dialect == SR4;
                let severity = if is_sr4 { Severity::Error } else { Severity::Warning };
                let message = format!("{} has the same name", other(first, line));
                let finding = Diagnostic::new(severity, "duplicate-name", message);
                self.report(record, name, finding.help("a lookup by name only finds the first"));
            }
        }
    }
}

/// `` `Heron` on line 12 ``.
fn other(node: &Node, line: LineOf<'_>) -> String {
    let name =
        node.text_of("name").map_or(format!("another {}", node.name), |name| format!("`{name}`"));
    line(node).map_or(name.clone(), |line| format!("{name} on line {line}"))
}
