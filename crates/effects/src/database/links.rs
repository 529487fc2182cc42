//! The links between entries. A link gives the path of its target, as `npc.id-00002`.

use loreport_ir::{Dataset, Record, Use};

use super::{CATEGORY, section_of};
use crate::ID_FIELD;

/// The path by which a link names `record`. A category is no step of it.
pub(crate) fn path_of(record: &Record) -> Option<String> {
    Some(format!("{}.{}", list_path(section_of(record)?), record.fields.text_of(ID_FIELD)?))
}

/// The path of the list at the address `section`.
pub(super) fn list_path(section: &str) -> String {
    let steps = section.split('/').map(super::lists::element_name);
    steps.filter(|step| *step != CATEGORY).collect::<Vec<_>>().join(".")
}

/// Each link in `dataset`, after the path that it gives. One into another module ends in `@name`.
pub(crate) fn all(dataset: &Dataset) -> Vec<(String, Use)> {
    let mut links = Vec::new();
    for record in &dataset.records {
        record.fields.walk(&mut |node| {
            if matches!(node.name.as_str(), "recordname" | "@recordname") && !node.text().is_empty()
            {
                let (holder, field) = (record.title(), node.name.to_string());
                let place =
                    Use { file: String::new(), holder, field, span: node.span, is_dangling: false };
                links.push((node.text().trim().to_owned(), place));
            }
        });
    }
    links
}
