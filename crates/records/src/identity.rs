//! Chooses a section's key and label.

use foldhash::HashSet;
use loreport_ir::pack::FILE_FIELD;
use loreport_ir::{Node, Str, TEXT, VALUE};
use loreport_shape::{Class, Field, Form};

/// The field that holds the key of an object's entry.
pub(crate) const KEY_FIELD: &str = "#key";

/// What stands between the fields of a key that has several: `name + level`.
pub(crate) const KEY_JOINER: &str = " + ";

/// The fields that serve as a label where none is called one, if they are short and differ.
const CAPTIONS: [&str; 6] = ["caption", "display", "description", "desc", "summary", "text"];

/// A text of up to this many bytes reads as a name.
const SHORT: usize = 60;

/// The fields that may set apart two things with one id, as an item and the recipe for it.
const ID_SCOPES: [&str; 3] = ["type", "kind", "class"];

/// The fields that may set apart two things with one name.
const NAME_SCOPES: [&str; 4] = ["type", "kind", "class", "source"];

/// The key and the label of `records`, which have this `shape`.
pub(crate) fn learn(shape: &Field, records: &[&Node]) -> [Option<Str>; 2] {
    let own = || shape.key().filter(|field| !field.name().starts_with('#'));
    let key = match shape.child(KEY_FIELD).or_else(own) {
        Some(key) => Some(scoped(key, shape, records)),
        None => shape.child(FILE_FIELD).map(|field| field.name().into()),
    };
    let name = |field: &Field| Str::from(field.name());
    let label = match &key {
        // The key of an object's entry is mostly a word, and then reads better than a description.
        Some(_) if shape.child(KEY_FIELD).is_some_and(|key| !key.holds_ids()) => {
            shape.label().map(name)
        }
        Some(_) => shape.label().or_else(|| caption(shape)).map(name).or_else(|| nested(shape, 2)),
        None => shape.child(VALUE).or_else(|| shape.child(TEXT)).map(name),
    };
    [key, label]
}

/// The name of `key`, after that of a field which tells apart most records that share a key.
fn scoped(key: &Field, shape: &Field, records: &[&Node]) -> Str {
    let distinct = |scope: &str| {
        let keys = records.iter().map(|record| (record.text_of(scope), record.text_of(key.name())));
        keys.filter(|(_, key)| key.is_some()).collect::<HashSet<_>>().len()
    };
    let alone = distinct(key.name());
    // Ids that a program hands out are meant to be unique among all sorts of thing.
    if alone == key.count() || key.name() == KEY_FIELD || key.holds_ids() {
        return key.name().into();
    }
    let is_label = shape.label().is_some_and(|label| label.name() == key.name());
    let scopes = if is_label { &NAME_SCOPES[..] } else { &ID_SCOPES };
    let scope = shape.children().iter().find(|field| {
        scopes.iter().any(|name| field.is_called(name))
            && field.count() == shape.count()
            && field.form() == Form::Scalar
            && 2 * distinct(field.name()) >= key.count() + alone
    });
    scope.map_or(key.name().into(), |scope| [scope.name(), key.name()].join(KEY_JOINER).into())
}

fn caption(shape: &Field) -> Option<&Field> {
    let reads_as_name = |field: &&Field| {
        let short = field.values().into_iter().filter(|(value, _)| value.len() <= SHORT);
        field.class() == Class::Text && short.count() * 10 >= shape.count() * 7
    };
    let called = |name: &&str| shape.children().iter().find(|field| field.is_called(name));
    CAPTIONS.iter().filter_map(called).find(reads_as_name)
}

/// The dotted path of the commonest label in the groups of `field`, as in `translations.en.name`.
fn nested(field: &Field, depth: usize) -> Option<Str> {
    let mut groups: Vec<_> =
        field.children().iter().filter(|group| depth > 0 && group.presence() > 0.5).collect();
    groups.retain(|group| {
        group.form() == Form::Nested && !group.repeats() && !group.name().contains('.')
    });
    groups.sort_by_key(|group| (std::cmp::Reverse(group.count()), !group.name().starts_with("en")));
    groups.into_iter().find_map(|group| {
        let own = group.label().filter(|label| label.values().len() * 10 >= group.count() * 9);
        let below = own.map(|label| label.name().into()).or_else(|| nested(group, depth - 1))?;
        Some(format!("{}.{below}", group.name()).into())
    })
}
