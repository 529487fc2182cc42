//! Decides which groups of nested values stay in one cell, where the others get a column a value.

use loreport_ir::Str;
use loreport_shape::{Class, Field, Form};

/// The most columns that one group may bring. A real pack of 20 sorts of item has about 300.
const MAX_COLUMNS: usize = 1000;

/// With more names than this, of which few recur, a group's names are data and no fields.
const MANY_NAMES: usize = 24;

/// The paths of the groups in records of this `shape` that would make poor columns.
pub(crate) fn whole(shape: &Field, is_xml: bool) -> Vec<Vec<Str>> {
    let mut found = Vec::new();
    shape.children().iter().for_each(|field| _ = columns(field, &[], is_xml, &mut found));
    found
}

/// How many columns `field` gets. The groups at or under it that stay whole are added to `found`.
fn columns(field: &Field, above: &[Str], is_xml: bool, found: &mut Vec<Vec<Str>>) -> usize {
    let named = || field.children().iter().filter(|child| !child.name().is_empty());
    if named().all(|child| child.name().starts_with(['@', '#'])) && (is_xml || named().count() == 0)
    {
        return 1;
    }
    let (path, earlier) = ([above, &[field.name().into()]].concat(), found.len());
    let count: usize = named().map(|child| columns(child, &path, is_xml, found)).sum();
    let lone = named().filter(|child| child.count() == 1).count();
    let are_names_data = named().any(|child| Class::is_id(child.name()))
        || (lone > MANY_NAMES && lone * 4 > named().count() * 3 && field.count() > MANY_NAMES / 4);
    let is_list = is_xml && (field.form() == Form::List || named().any(Field::repeats));
    if count <= MAX_COLUMNS && !are_names_data && !is_list {
        return count;
    }
    found.truncate(earlier);
    found.push(path);
    1
}
