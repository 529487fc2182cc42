//! Which data file a file is, and which layer files Chummer loads for it.

use loreport_ir::wording::closest;
use loreport_ir::{Diagnostic, Node};

use crate::file_name::{FileName, Layer};

/// The stems of Chummer5a's data files.
const TABLES: &str = "actions armor bioware books complexforms contacts critterpowers critters \
    cyberware drugcomponents echoes gear improvements licenses lifemodules lifestyles martialarts \
    mentors metamagic metatypes options packs paragons powers priorities programs qualities \
    qualitylevels ranges references settings sheets skills spells spiritpowers streams strings \
    tips traditions vehicles vessels weapons";

const NEVER_LAYERED: &str = "improvements";

/// A file name that Chummer loads as a layer.
#[derive(Clone, Debug)]
pub struct LayerName {
    pub(super) layer: Layer,
    /// In lower case, as Windows sees it.
    name: String,
}

impl LayerName {
    /// `None` for a name that does not start and end as a layer's must.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let layer = FileName::parse(&name)?.layer?;
        let is_exact = name[layer.prefix().len()..].starts_with('_') && name.ends_with(".xml");
        is_exact.then_some(Self { layer, name })
    }

    /// The names of the two files that are made for `table`: the `custom_` and the `amend_` one.
    pub fn made_for(table: &str) -> [String; 2] {
        [Layer::Custom, Layer::Amend].map(|layer| format!("{}_{table}.xml", layer.prefix()))
    }

    /// The sort key that puts layer files in the order in which Chummer applies them.
    pub fn turn(&self) -> impl Ord + use<> {
        self.layer
    }

    /// Whether Chummer applies it to the data file with this stem.
    pub fn applies_to(&self, table: &str) -> bool {
        table != NEVER_LAYERED && self.name.ends_with(&format!("_{table}.xml"))
    }

    /// The stem of the data file of Chummer's own that it applies to.
    pub fn table(&self) -> Option<&'static str> {
        TABLES.split(' ').find(|table| self.applies_to(table))
    }
}

/// Whether Chummer has a data file with this stem.
pub fn is_table(stem: &str) -> bool {
    TABLES.split(' ').any(|table| table == stem)
}

/// Which data file a copy called `stem` is, such as `old-mentors` or `v2`, given its content.
pub fn table_of(stem: &str, root: &Node) -> String {
    let stem = stem.to_lowercase();
    let known = |word: &str| {
        TABLES
            .split(' ')
            .find(|table| word.strip_prefix(table).is_some_and(|rest| matches!(rest, "" | "s")))
    };
    let by_content = || {
        let sections = root.elements().map(|section| section.name.as_str());
        let mut tables = sections.filter_map(known);
        match (tables.next()?, tables.next()) {
            ("mentors", _) if holds_paragons(root) => Some("paragons"),
            (table, other) => other.is_none_or(|other| other == table).then_some(table),
        }
    };
    let by_name = stem.split(|letter: char| !letter.is_alphabetic()).find_map(known);
    by_name.or_else(by_content).unwrap_or(&stem).to_owned()
}

fn holds_paragons(root: &Node) -> bool {
    root.all("categories").flat_map(Node::elements).any(|category| category.text() == "Resonance")
}

/// Explains why Chummer never loads the file called `name`, if the name looks meant as a layer.
/// The advice has no name that `is_taken`.
pub fn never_loaded(name: &str, is_taken: &dyn Fn(&str) -> bool) -> Option<Diagnostic> {
    let lower = name.to_lowercase();
    let stem = lower.split('.').next().unwrap_or_default();
    let mut words =
        stem.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let prefixes = Layer::ALL.map(Layer::prefix);
    let prefix = (prefixes.into_iter().find(|prefix| stem.starts_with(prefix)))
        .or_else(|| closest(words.clone().next()?, prefixes));
    let table = words.by_ref().rev().find_map(|word| {
        closest(word.strip_prefix(prefix.unwrap_or_default()).unwrap_or(word), TABLES.split(' '))
    });
    let is_xml = lower.ends_with(".xml");
    // A read-me or a backup is not meant to be loaded, but `amend_gear.xml.txt` is: Notepad adds
    // `.txt`.
    let is_misnamed = lower.ends_with(".txt") || !lower.contains('.');
    let is_meant = is_xml || (prefix.is_some() && table.is_some() && is_misnamed);
    let parsed = LayerName::parse(name);
    if !is_meant || parsed.as_ref().is_some_and(|parsed| parsed.table().is_some()) {
        return None;
    }
    let cause = match parsed {
        _ if !is_xml => "its name does not end in .xml",
        _ if table == Some(NEVER_LAYERED) => "improvements.xml takes no layers",
        Some(_) => "its name does not end in that of a data file",
        None => "its name does not start with override_, custom_ or amend_",
    };
    let problem =
        Diagnostic::error("never-loaded", format!("Chummer never loads this file: {cause}"));
    Some(match (prefix, table) {
        (_, Some(NEVER_LAYERED)) => problem,
        (Some(prefix), Some(table)) if is_taken(&format!("{prefix}_{table}.xml")) => {
            let names = (2..).map(|number| format!("{prefix}_{number}_{table}.xml"));
            let free = names.take(1000).find(|name| !is_taken(name)).unwrap_or_default();
            problem.help(format!(
                "if it is a backup, move it out of the folder; to load it too, rename it to {free}"
            ))
        }
        (Some(prefix), Some(table)) => problem.help(format!("rename it to {prefix}_{table}.xml")),
        _ => problem.help(format!("use a name such as custom_{}.xml", table.unwrap_or("mentors"))),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_never_loaded_gets_the_one_that_was_meant() {
        let help =
            |name| never_loaded(name, &|_| false).map(|problem| problem.help.unwrap_or_default());
        for name in [
            "ammend_mentors.xml",
            "amend_mentor.xml",
            "amendmentors.xml",
            "amend_mentors",
            "amend_mentors.xml.txt",
        ] {
            assert_eq!(help(name).unwrap(), "rename it to amend_mentors.xml", "{name}");
        }
        assert!(help("amend_improvements.xml").is_some());
        for name in ["AMEND_house_mentors.xml", "readme.txt", "amend_mentors.xml.bak"] {
            assert_eq!(help(name), None, "{name}");
        }
    }
}
