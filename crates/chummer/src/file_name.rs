//! What the name of a Chummer file says: which table it belongs to, and how it is layered.

use std::fmt;

use loreport_ir::{Dataset, FILE_NAME_FIELD, Node};

/// The attributes that steer an amend file and are no part of the data that it adds.
pub(crate) const AMEND_CONTROLS: [&str; 4] =
    ["@amendoperation", "@xpathfilter", "@addifnotfound", "@regexpattern"];

/// How a file is combined with the game's own data, in the order in which Chummer applies them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Override,
    Custom,
    Amend,
}

impl Layer {
    pub(crate) const ALL: [Self; 3] = [Self::Override, Self::Custom, Self::Amend];

    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Override => "override",
            Self::Custom => "custom",
            Self::Amend => "amend",
        }
    }

    /// Tells which kind of layer a dataset is, by its file name or else by its amend attributes.
    pub(crate) fn of(dataset: &Dataset) -> Option<Self> {
        fn has_controls(node: &Node) -> bool {
            node.children().iter().any(|child| {
                if child.is_attribute() {
                    AMEND_CONTROLS.contains(&&*child.name)
                } else {
                    has_controls(child)
                }
            })
        }
        match FileName::of(dataset) {
            Some(name) => name.layer,
            // Amend attributes appear in the first records, so a large file need not be searched
            // whole.
            None => (dataset.records.iter().take(200).chain(dataset.document()))
                .any(|record| has_controls(&record.fields))
                .then_some(Self::Amend),
        }
    }
}

/// The parts of a file name that Chummer reads: `custom` and `mentors` in `custom_fen_mentors.xml`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileName {
    pub(crate) layer: Option<Layer>,
    /// The stem of the data file that it is or applies to, such as `mentors`.
    pub(crate) table: String,
}

impl FileName {
    /// `None` for a name such as `copy.xml`, which says nothing that the content does not.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let stem = name.strip_suffix(".xml").unwrap_or(&name);
        let layered = stem.rsplit_once('_').and_then(|(_, table)| {
            let layer = Layer::ALL.into_iter().find(|layer| stem.starts_with(layer.prefix()))?;
            Some(Self { layer: Some(layer), table: table.to_owned() })
        });
        let is_ambiguous_inside = matches!(stem, "mentors" | "paragons");
        layered
            .or_else(|| is_ambiguous_inside.then(|| Self { layer: None, table: stem.to_owned() }))
    }

    pub(crate) fn of(dataset: &Dataset) -> Option<Self> {
        Self::parse(dataset.document()?.fields.text_of(FILE_NAME_FIELD)?)
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layer {
            Some(layer) => write!(out, "{}_{}.xml", layer.prefix(), self.table),
            None => write!(out, "{}.xml", self.table),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FileName;

    #[test]
    fn only_the_meaning_of_a_name_is_kept() {
        let meaning = |name| FileName::parse(name).map(|parsed| parsed.to_string());
        assert_eq!(meaning("Amend_house_Mentors.XML").unwrap(), "amend_mentors.xml");
        assert_eq!(meaning("paragons.xml").unwrap(), "paragons.xml");
        assert_eq!(meaning("my_mentors.xml"), None);
    }
}
