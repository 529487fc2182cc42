//! Follows a table that has a group in one cell, or in columns, whatever the data itself would suggest.

use foldhash::HashSet;
use loreport_ir::{Dataset, Record, Str};

use crate::sections::{SECTIONS_FIELD, Sections};

/// See [`Tabular::under_headings`](loreport_ir::columns::Tabular::under_headings).
pub(crate) fn under_headings(dataset: &Dataset, headings: &[&str]) -> Option<Dataset> {
    let position = dataset.records.iter().position(Record::is_document)?;
    let dots = |heading: &'_ str| {
        heading.match_indices('.').map(|(at, _)| heading[..at].to_owned()).collect::<Vec<_>>()
    };
    let spread: HashSet<_> = headings.iter().flat_map(|heading| dots(heading)).collect();
    let before = Sections::of(dataset);
    let mut sections = before.clone();
    for section in sections.iter_mut() {
        let Some(groups) = &mut section.whole_groups else { continue };
        groups.retain(|path| !spread.contains(&path.join(".")));
        for heading in headings.iter().filter(|heading| !spread.contains(**heading)) {
            let path: Vec<_> = heading.split('.').collect();
            let is_group = |record: &Record| {
                record
                    .fields
                    .find(&path)
                    .is_some_and(|node| node.elements().any(|child| !child.name.is_empty()))
            };
            if !groups.iter().any(|group| *group == path)
                && dataset.of_kind(&section.kind).any(is_group)
            {
                groups.push(path.into_iter().map(Str::from).collect());
            }
        }
    }
    let mut dataset = (sections != before).then(|| dataset.clone())?;
    *dataset.records[position].fields.child_mut(SECTIONS_FIELD)? = sections.to_node();
    Some(dataset)
}
