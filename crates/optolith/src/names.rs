//! An entry's names, which are under `translations.<locale>.name` in every dialect.

use loreport_ir::Node;

pub(crate) const TRANSLATIONS: &str = "translations";

/// Each locale of `entry` with its name, where that is not blank.
pub(crate) fn names(entry: &Node) -> impl Iterator<Item = (&str, &str)> {
    let locales = entry.child(TRANSLATIONS).map_or(&[][..], Node::children).iter();
    let names = locales.filter_map(|it| Some((it.name.as_str(), it.text_of("name")?)));
    names.filter(|(_, name)| !name.trim().is_empty())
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
