//! The little that is known of any file: what identifies its records, and that order may matter.

use foldhash::HashSet;
use loreport_ir::pack::FILE_FIELD;
use loreport_ir::{
    Dataset, Diagnostic, FieldPath, Identity, Model, Node, Record, Schema, Str, Traits, VALUE,
    Value,
};

use crate::XML;
use crate::sections::{KEY_FIELD, Scope, Sections};

pub(crate) struct Fields {
    pub(crate) dialect: &'static str,
    pub(crate) sections: Sections,
}

impl Schema for Fields {
    fn model(&self) -> Model {
        if self.dialect == XML { Model::Markup } else { Model::Typed }
    }

    fn identify(&self, fields: &Node) -> Identity {
        let Some(section) = self.sections.of_kind(&fields.name) else {
            // A table that comes without its document is read before its key can be learned.
            return match fields.text_of(KEY_FIELD) {
                _ if fields.name == loreport_ir::DOCUMENT => {
                    Identity::new(fields.text_of(FILE_FIELD).unwrap_or_default(), "")
                }
                Some(key) => Identity::new(key, ""),
                None => Identity::conventional(fields),
            };
        };
        section.identify(fields)
    }

    fn traits(&self, _: &FieldPath<'_>) -> Traits {
        Traits::default()
    }

    fn records_are_ordered(&self) -> bool {
        self.sections.scope() != Scope::Pack
    }

    fn has_mixed_records(&self) -> bool {
        true
    }

    fn whole_groups(&self, kind: &str) -> Option<&[Vec<Str>]> {
        match self.sections.of_kind(kind) {
            Some(section) => section.whole_groups.as_deref(),
            None => (kind != loreport_ir::DOCUMENT).then_some(&[]),
        }
    }

    /// A text whose cell was cleared is empty text. Left without a value, it would become `{}`.
    fn complete(&self, fields: &Node, before: Option<&Node>) -> Option<Node> {
        let was_text = before?.child(VALUE)?.as_text().is_some();
        let is_blank = fields.children().iter().all(|field| field.name == KEY_FIELD);
        (was_text && is_blank).then(|| {
            let mut completed = fields.clone();
            completed.children_mut().push(Node::leaf(VALUE, ""));
            completed
        })
    }

    /// Nothing can refer to a record that has no key.
    fn breakage(&self, old: &Record, new: Option<&Record>) -> Option<String> {
        self.sections.of_kind(old.kind())?.key.as_ref()?;
        match new {
            None => Some("removed".to_owned()),
            Some(new) if old.identity.id.is_empty() || old.identity.id == new.identity.id => None,
            Some(_) => Some(format!("its key is no longer {}", old.identity.id)),
        }
    }
}

/// A warning for each key that one JSON or YAML object has twice.
pub(crate) fn repeated_keys(dataset: &Dataset) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if dataset.dialect == XML {
        return found;
    }
    let warning = |key: &str| {
        Diagnostic::warning("duplicate-key", format!("this object has the key `{key}` twice"))
            .help("most programs keep only the last; remove one, or rename it")
    };
    let mut keys = HashSet::default();
    for record in &dataset.records {
        if let Some(key) = record.fields.child(KEY_FIELD)
            && !keys.insert((record.kind(), key.text()))
        {
            found.push(warning(key.text()).on(record, key));
        }
        record.fields.walk(&mut |node| {
            let Value::Map(fields) = &node.value else { return };
            let mut names = HashSet::default();
            let repeats = fields.iter().filter(|field| !names.insert(&field.name));
            found.extend(repeats.map(|field| warning(&field.name).on(record, field)));
        });
    }
    found
}
