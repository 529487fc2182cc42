//! The files that can hold a dataset of any format.

use std::path::Path;

/// A kind of file that holds a dataset of any format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Carrier {
    /// The IR file.
    Ir,
}

impl Carrier {
    const ALL: [(Self, &str, &str); 1] = [(Self::Ir, "ir", ".lore.json")];

    /// The carrier that a file's name asks for.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        Self::ALL.iter().find(|(.., ending)| name.ends_with(ending)).map(|(carrier, ..)| *carrier)
    }

    /// The carrier that `--to` asks for.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let found = Self::ALL.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(carrier, ..)| *carrier)
    }
}
