//! An entry's names, which are under `translations.<locale>.name` in every dialect.

use loreport_ir::{Node, Value};

pub(crate) const TRANSLATIONS: &str = "translations";

/// Each locale of `entry` with its name, where that is not blank.
pub(crate) fn names(entry: &Node) -> impl Iterator<Item = (&str, &str)> {
    let locales = entry.child(TRANSLATIONS).map_or(&[][..], Node::children).iter();
    locales.filter_map(|locale| {
        let name = locale.child("name").filter(|name| name.value != Value::Null)?.text();
        (!name.trim().is_empty()).then_some((locale.name.as_str(), name))
    })
}

/// The name that `entry` goes by: English before German, as in upstream's file names. The order of
/// the locales plays no part, since it is not data.
pub(crate) fn main_name(entry: &Node) -> Option<&str> {
    let rank = |locale: &str| {
        let preferred = ["en-US", "en", "de-DE", "de"];
        preferred.iter().position(|start| locale.starts_with(start)).unwrap_or(preferred.len())
    };
    names(entry).min_by_key(|&(locale, _)| (rank(locale), locale)).map(|(_, name)| name)
}
