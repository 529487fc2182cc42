//! `Ember Call,1&&Ash Sight,2` as typed fields, and back. Text that does not parse stays text.
//!
//! ```json
//! { "all": [{ "name": "Ember Call", "level": "1" }, { "name": "Ash Sight", "level": "2" }] }
//! ```

use std::fmt;

use loreport_ir::{Node, Str, wording};

use crate::field::Field;

pub(crate) const ALL: &str = "all";
pub(crate) const ANY: &str = "any";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Requirements {
    /// Whether one requirement is enough, where there are several.
    pub(crate) is_choice: bool,
    pub(crate) requirements: Vec<Requirement>,
}

/// Another metaphysic, at this level or higher.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Requirement {
    pub(crate) name: Str,
    pub(crate) level: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    MixedOperators,
    /// This is not a name, a comma and a level.
    Malformed(String),
}

impl Requirements {
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let is_choice = text.contains(operator(true));
        if is_choice && text.contains(operator(false)) {
            return Err(Fault::MixedOperators);
        }
        let requirements = text.split(operator(is_choice)).map(|part| {
            Requirement::parse(part).ok_or_else(|| Fault::Malformed(part.trim().to_owned()))
        });
        Ok(Self { is_choice, requirements: requirements.collect::<Result<_, _>>()? })
    }

    /// What `node` holds, if it has exactly the fields of prerequisites.
    pub(crate) fn of(node: &Node) -> Option<Self> {
        Self::parse(&spell(node)?).ok().filter(|parsed| parsed.to_node() == *node)
    }

    pub(crate) fn to_node(&self) -> Node {
        let requirements = self.requirements.iter().map(|Requirement { name, level }| {
            let fields = [Node::leaf("name", name.clone()), Node::leaf("level", level.to_string())];
            Node::map(if self.is_choice { ANY } else { ALL }, fields)
        });
        Node::map(Field::Prerequisites.name(), requirements)
    }

    pub(crate) fn explain(&self) -> String {
        let joiner = if self.is_choice { "or" } else { "and" };
        let each =
            self.requirements.iter().map(|need| format!("{} at level {}", need.name, need.level));
        format!("needs {}", wording::series(each, joiner))
    }
}

impl fmt::Display for Requirements {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.requirements.iter().map(|need| format!("{},{}", need.name, need.level));
        out.write_str(&each.collect::<Vec<_>>().join(operator(self.is_choice)))
    }
}

impl Requirement {
    /// A name may hold commas, so the last one counts.
    fn parse(text: &str) -> Option<Self> {
        let (name, level) = text.rsplit_once(',').filter(|(name, _)| !name.trim().is_empty())?;
        Some(Self { name: name.trim().into(), level: level.trim().parse().ok()? })
    }
}

fn operator(is_choice: bool) -> &'static str {
    if is_choice { "||" } else { "&&" }
}

/// The notation that a `prerequisites` field spells, or `None` if that would leave something out.
pub(crate) fn spell(node: &Node) -> Option<String> {
    let Some(first) = node.children().first() else { return node.as_text().map(str::to_owned) };
    let each = node.children().iter().map(|item| {
        let (name, level) = (item.child("name")?.as_text()?, item.child("level")?.as_text()?);
        let is_plain = item.name == first.name && item.children().len() == 2;
        is_plain.then(|| format!("{name},{level}"))
    });
    let is_choice = [ALL, ANY].iter().position(|name| first.name == name)? == 1;
    Some(each.collect::<Option<Vec<_>>>()?.join(operator(is_choice)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn spaces_and_commas_in_names_do_no_harm() {
        let parsed = Requirements::parse(" Ash, Greater , 02 || Ember,1").unwrap();
        assert_eq!(parsed.to_string(), "Ash, Greater,2||Ember,1");
        assert_eq!(parsed.explain(), "needs Ash, Greater at level 2 or Ember at level 1");
    }

    #[test]
    fn faults_are_named() {
        assert_eq!(Requirements::parse("A,1&&B,1||C,1"), Err(Fault::MixedOperators));
        assert_eq!(Requirements::parse("A,1&& B"), Err(Fault::Malformed("B".into())));
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::with_cases(1000)
        })]

        #[test]
        fn what_parses_reads_back(text in r"([aé][ ,&|b]{0,2}, ?[0-9]{1,2} ?(&&|\|\|)){0,2}c,1") {
            let Ok(parsed) = Requirements::parse(&text) else { return Ok(()) };
            prop_assert_eq!(&Requirements::parse(&parsed.to_string()).unwrap(), &parsed);
            prop_assert_eq!(Requirements::of(&parsed.to_node()), Some(parsed));
        }
    }
}
