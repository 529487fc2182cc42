//! The facts about a format that need no code.

use crate::{Diagnostic, Result};

/// The fixed facts about a format.
#[derive(Debug)]
pub struct About {
    /// The name used on the command line and in stored files.
    pub name: &'static str,
    /// What it is, in a few words.
    pub title: &'static str,
    /// The name of each dialect and what it is. The first is the default.
    pub dialects: &'static [(&'static str, &'static str)],
    /// The extensions of its files, in lower case.
    pub extensions: &'static [&'static str],
    /// The one of those that names a zip archive, which stands for a folder of its files.
    pub archive_extension: Option<&'static str>,
    /// Whether it takes the files that no game's format claims. A search of a folder leaves those
    /// alone, unless it is to compare everything.
    pub is_fallback: bool,
}

impl About {
    /// The dialect of this name, or an error that lists those there are.
    pub fn dialect(&self, name: &str) -> Result<&'static str> {
        let mut names = self.dialects.iter().map(|(name, _)| *name);
        let all = crate::wording::series(names.clone(), "or");
        names.find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let message = format!("{} has no dialect `{name}`", self.name);
            Diagnostic::error("unknown-dialect", message).help(format!("use {all}")).into()
        })
    }
}
