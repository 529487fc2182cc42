//! Finds the places that were given another id, and carries that into events, patrols and thoughts.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Disk, Matching, Node, Record, Renames, Renaming, Value};

use crate::events::json_files;
use crate::file_name::LANG;
use crate::paths::{self};
use crate::{ID, NAMES, POI, Poi};

impl Renaming for Poi {
    /// A place that is deleted while another is added must not pass for a renamed one, so a rename
    /// keeps the place's display names, or all else about it.
    fn renames(&self, old: &Dataset, new: &Dataset) -> Renames {
        let [old, new] = [old, new].map(|dataset| dataset.items().collect::<Vec<_>>());
        let mut matching = Matching::new(&old, &new);
        matching.pass(|place| Some(&place.fields), |place| Some(&place.fields));
        // A map may swap two ids. That differs from swapping the names only where all else differs too.
        let distinct = unique_among_unpaired(&old, &matching.right_of, properties);
        let all_but_id =
            |place| distinct.contains(&properties(place)?).then(|| without(place, &[ID]));
        matching.pass(|&place| all_but_id(place), |&place| all_but_id(place));
        matching.pass(|place| Some(place.key()), |place| Some(place.key()));
        for evidence in [display_names, properties] {
            let is_unique_in_old = unique_among_unpaired(&old, &matching.right_of, evidence);
            let is_unique_in_new = unique_among_unpaired(&new, &matching.left_of, evidence);
            matching.pass(
                |&place| evidence(place).filter(|found| is_unique_in_old.contains(found)),
                |&place| evidence(place).filter(|found| is_unique_in_new.contains(found)),
            );
        }
        let pairs = old.iter().zip(matching.right_of);
        let ids = pairs.filter_map(|(place, partner)| Some((place.key(), new[partner?].key())));
        ids.filter(|(old, new)| old != new).map(|(old, new)| (old.into(), new.into())).collect()
    }

    fn referring_files(&self, path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
        let Some(resources) = paths::game_resources(path, disk) else { return Vec::new() };
        json_files(&resources.join(LANG), disk)
    }

    fn rename_references(&self, node: &mut Node, renames: &Renames) {
        if let Value::Text(text) = &mut node.value {
            *text = with_renamed_markers(text, renames).into();
        }
        if node.children().is_empty() {
            return;
        }
        let is_constraint = node.name == POI;
        for child in node.children_mut() {
            if is_constraint && child.name == "name" {
                rename_ids(child, renames);
            } else {
                self.rename_references(child, renames);
            }
        }
    }
}

type Fields<'a> = Vec<&'a Node>;

fn without<'a>(place: &'a Record, names: &[&str]) -> Fields<'a> {
    place.fields.children().iter().filter(|field| !names.contains(&&*field.name)).collect()
}

fn display_names(place: &Record) -> Option<Fields<'_>> {
    place.fields.child(NAMES).map(|names| vec![names])
}

fn properties(place: &Record) -> Option<Fields<'_>> {
    Some(without(place, &[ID, NAMES])).filter(|fields| !fields.is_empty())
}

/// The evidence that exactly one of the places without a partner has.
fn unique_among_unpaired<'a>(
    places: &[&'a Record],
    partners: &[Option<usize>],
    evidence: fn(&Record) -> Option<Fields<'_>>,
) -> HashSet<Fields<'a>> {
    let mut counts: HashMap<Fields<'a>, usize> = HashMap::default();
    for (place, _) in places.iter().zip(partners).filter(|(_, partner)| partner.is_none()) {
        if let Some(found) = evidence(place) {
            *counts.entry(found).or_default() += 1;
        }
    }
    counts.into_iter().filter(|(_, count)| *count == 1).map(|(found, _)| found).collect()
}

/// Renames the id in `node`, or each one in its list.
fn rename_ids(node: &mut Node, renames: &Renames) {
    match &mut node.value {
        Value::Text(id) => *id = renames.get(id).unwrap_or(id).clone(),
        Value::List(ids) => ids.edit().iter_mut().for_each(|id| rename_ids(id, renames)),
        _ => {}
    }
}

/// `text` with the ids renamed in each `{POI/name/a,b}`. The game ignores the case of `name`.
fn with_renamed_markers(text: &str, renames: &Renames) -> String {
    const START: &str = "{POI/";
    let rename = |id| renames.get(id).map_or(id, |new| new.as_str());
    let mut pieces = text.split(START);
    let mut renamed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        renamed.push_str(START);
        match piece.split_once('/') {
            Some((by, rest)) if by.eq_ignore_ascii_case("name") => {
                let (ids, after) = rest.split_at(rest.find(['/', '}']).unwrap_or(0));
                let ids: Vec<_> = ids.split(',').map(rename).collect();
                renamed.extend([by, "/", &ids.join(","), after]);
            }
            _ => renamed.push_str(piece),
        }
    }
    renamed
}
