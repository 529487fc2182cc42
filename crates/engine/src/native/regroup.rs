//! Makes sure that versions of a file are divided into records alike before they are compared.

use std::borrow::Cow;

use loreport_ir::{Dataset, Format};

/// Divides `versions` in one way, in place. The choices of an earlier one win.
pub(crate) fn regroup<'a>(
    format: &dyn Format,
    versions: impl IntoIterator<Item = &'a mut Dataset>,
) {
    let mut versions: Vec<_> = versions.into_iter().collect();
    versions.retain(|version| version.format == format.about().name);
    let borrowed: Vec<_> = versions.iter().map(|version| &**version).collect();
    let divided = format.grouping().and_then(|grouping| grouping.divide_alike(&borrowed));
    for (version, divided) in versions.into_iter().zip(divided.unwrap_or_default()) {
        *version = divided;
    }
}

/// As [`regroup`], for versions that cannot be changed in place.
pub(crate) fn regrouped<'a, const N: usize>(
    format: &dyn Format,
    versions: [&'a Dataset; N],
) -> [Cow<'a, Dataset>; N] {
    let divided = format.grouping().and_then(|grouping| grouping.divide_alike(&versions));
    let mut divided = divided.unwrap_or_default().into_iter();
    versions.map(|version| divided.next().map_or(Cow::Borrowed(version), Cow::Owned))
}
