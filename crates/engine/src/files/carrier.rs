//! The files that can hold a dataset of any format.

use std::path::Path;

use loreport_ir::Format;

/// A kind of file that holds a dataset of any format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    /// The IR file.
    Ir,
    /// An Excel workbook.
    Xlsx,
    /// A table with commas.
    Csv,
    /// A table with tabs.
    Tsv,
    /// A LibreOffice workbook, for reading only.
    Ods,
}

impl Carrier {
    const ALL: [(Self, &str, &str); 5] = [
        (Self::Ir, "ir", ".lore.json"),
        (Self::Xlsx, "xlsx", ".xlsx"),
        (Self::Csv, "csv", ".csv"),
        (Self::Tsv, "tsv", ".tsv"),
        (Self::Ods, "ods", ".ods"),
    ];

    /// The carrier that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        Self::ALL.iter().find(|(.., ending)| name.ends_with(ending)).map(|(carrier, ..)| *carrier)
    }

    /// The carrier that data of `format` goes into at `path`, if that is not a file of its own.
    pub(crate) fn for_output(format: &dyn Format, path: &Path) -> Option<Self> {
        Self::of(path).filter(|carrier| !carrier.is_native_to(format))
    }

    /// The carrier that `--to` asks for.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let found = Self::ALL.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(carrier, ..)| *carrier)
    }

    /// Whether files with this ending are the format's own.
    fn is_native_to(self, format: &dyn Format) -> bool {
        let mut endings = Self::ALL.iter().filter(|(carrier, ..)| *carrier == self);
        endings.any(|(.., ending)| format.about().extensions.contains(&&ending[1..]))
    }
}

/// Whether the format's own files can be tables, so that a table need not be a carrier for it.
pub(crate) fn has_own_tables(format: &dyn Format) -> bool {
    Carrier::Csv.is_native_to(format)
}

/// Whether the name is that of a file which loreport makes for editing, or keeps beside the data.
pub(crate) fn is_our_own(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    Carrier::of(path).is_some()
        || [".loreport", ".residue.json"].iter().any(|ending| name.ends_with(ending))
}

/// Whether an extension is that of a document, a picture or an archive, which no dataset is written
/// as. One that names nothing, such as `.bak`, says nothing against any content.
pub fn names_other_content(extension: &str) -> bool {
    const OTHERS: &str = "7z db doc docx gif gz htm html ini jpeg jpg markdown md odt pdf png rar \
                          rtf sql sqlite svg tar toml xhtml zip";
    OTHERS.split(' ').any(|other| other == extension)
}
