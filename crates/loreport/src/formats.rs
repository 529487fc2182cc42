//! The one table of formats.

use loreport_engine::Formats;
use loreport_ir::About;

/// In the order in which they are asked to recognise a file: the least guessing first.
pub(crate) static FORMATS: Formats = Formats(&[
    &loreport_chummer::Chummer,
    &loreport_optolith::Optolith,
    &loreport_poi::Poi,
    &loreport_effects::Effects,
    &loreport_uniforge::UniForge,
    &loreport_records::Records,
]);

/// A format that loreport reads and writes.
#[derive(Clone, Copy, Debug)]
pub struct FormatInfo(&'static About);

impl FormatInfo {
    /// The name used on the command line and in stored files.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// What it is, in a few words.
    pub fn title(&self) -> &'static str {
        self.0.title
    }

    /// The name of each dialect and what it is, the default first.
    pub fn dialects(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.dialects.iter().copied()
    }
}

/// Every format.
pub fn formats() -> impl Iterator<Item = FormatInfo> {
    FORMATS.iter().map(|format| FormatInfo(format.about()))
}
