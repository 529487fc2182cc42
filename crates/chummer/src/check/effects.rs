//! The effects that a bonus can hold, and the children that each of them reads.

use std::sync::LazyLock;

use foldhash::HashSet;
use loreport_ir::wording::{closest, series};
use loreport_ir::{Diagnostic, Node, Record, Severity};

use super::Rules;
use crate::{CHUMMER2, MENTOR, SR4, SR5, sr4};

static NAMES: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("effect_names.txt").split_whitespace().collect());

/// The names that an effect's amount goes by. Using the wrong one is the commonest slip.
const AMOUNTS: [&str; 3] = ["val", "bonus", "value"];

const SELECTSKILL_ATTRIBUTES: [&str; 9] = [
    "@limittoskill",
    "@excludeskill",
    "@skillgroup",
    "@skillcategory",
    "@excludecategory",
    "@minimumrating",
    "@maximumrating",
    "@knowledgeskills",
    "@limittoattribute",
];

/// The names of the effects that Chummer5a knows, in alphabetical order.
pub(crate) fn names() -> Vec<&'static str> {
    let mut names = Vec::from_iter(NAMES.iter().copied());
    names.sort_unstable();
    names
}

/// Whether Chummer5a knows an effect of this name, which it matches in any case.
pub(crate) fn is_known(name: &str) -> bool {
    NAMES.contains(name) || NAMES.contains(name.to_lowercase().as_str())
}

/// The children that an effect reads, for the effects where that is certain.
fn children_read(effect: &str) -> Option<&'static [&'static str]> {
    Some(match effect {
        "specificskill" => &[
            "name",
            "bonus",
            "applytorating",
            "max",
            "condition",
            "misceffect",
            "disablespecializationeffects",
        ],
        "skillcategory" | "skillgroup" | "skillattribute" | "skilllinkedattribute" => {
            &["name", "bonus", "exclude", "applytorating", "condition"]
        }
        "selectskill" => &[
            "val",
            "max",
            "applytorating",
            "disablespecializationeffects",
            "disableupgrades",
            "skillcategories",
            "condition",
        ],
        "specificpower" => &[
            "name",
            "val",
            "pointsperlevel",
            "bonusoverride",
            "selectskill",
            "selectattribute",
            "selecttext",
        ],
        "specificattribute" => &["name", "val", "min", "max", "aug", "affectbase"],
        "spellcategory" | "spellcategorydicepool" => &["name", "val", "condition"],
        "spelldicepool" => &["id", "name", "val"],
        "spellcategorydamage" | "spellcategorydrain" => &["category", "val", "condition"],
        "spelldescriptordamage" | "spelldescriptordrain" => &["descriptor", "val", "condition"],
        "skilllevel" => &["name", "val", "selectskill"],
        "skillgrouplevel" => &["name", "val", "selectskillgroup"],
        "actiondicepool" => &["name", "val"],
        "weaponskillaccuracy" => &["name", "value", "selectskill"],
        "weaponaccuracy" | "weaponrangemodifier" => &["name", "value"],
        "limitmodifier" => &["limit", "value", "condition"],
        "addqualities" => &["addquality"],
        "selectpowers" => &["selectpower"],
        "skillcategorykarmacost" | "activeskillkarmacost" | "knowledgeskillkarmacost" => {
            &["name", "val", "min", "max", "condition"]
        }
        _ => return None,
    })
}

impl Rules<'_> {
    pub(super) fn effect(&mut self, record: &Record, effect: &Node) {
        if effect
            .text_of("@amendoperation")
            .is_some_and(|operation| operation.eq_ignore_ascii_case("remove"))
        {
            return;
        }
        if !is_known(&effect.name) {
            return self.unknown_effect(record, effect);
        }
        let read = match self.dataset.dialect {
            CHUMMER2 => None,
            SR4 if record.kind() == MENTOR => sr4::children(&effect.name),
            _ => children_read(&effect.name),
        };
        if let Some(read) = read {
            self.ignored_children(record, effect, read);
        }
        if effect.name == "selectskill" {
            self.misspelt_attributes(record, effect);
        }
    }

    fn unknown_effect(&mut self, record: &Record, effect: &Node) {
        let name = &effect.name;
        // The list is Chummer5a's. The older programs have effects of their own.
        let (severity, consequence) = match self.dataset.dialect {
            SR5 if effect.as_text() == Some("") => (Severity::Warning, ", and is skipped"),
            SR5 => (Severity::Error, ", which makes the whole bonus fail"),
            _ if advice(name).is_some() => (Severity::Warning, ""),
            _ => return,
        };
        let is_kept = !self.found.is_full("unknown-bonus", severity);
        let advice = if is_kept { advice(name) } else { None };
        let message = format!("`{name}` is not an effect that Chummer knows{consequence}");
        let finding = Diagnostic::new(severity, "unknown-bonus", message);
        self.report(record, effect, Diagnostic { help: advice, ..finding });
    }

    fn ignored_children(&mut self, record: &Record, effect: &Node, read: &[&str]) {
        let is_kept = |child: &&Node| child.child("@amendoperation").is_none();
        for child in effect.elements().filter(|child| !read.contains(&&*child.name)).filter(is_kept)
        {
            let (name, parent) = (&child.name, &effect.name);
            let amount =
                read.iter().find(|known| AMOUNTS.contains(known) && AMOUNTS.contains(&&**name));
            let known = series(read.iter().map(|name| format!("`{name}`")), "and");
            let message = format!("`{parent}` does not read `{name}`, so Chummer ignores it");
            let finding = Diagnostic::warning("ignored-bonus-child", message);
            let finding = match amount {
                Some(amount) => finding.help(format!("this effect calls its amount `{amount}`")),
                None => {
                    finding.help(format!("it reads {known}")).suggest(name, read.iter().copied())
                }
            };
            self.report(record, child, finding);
        }
        if self.layer.is_none() && read.len() > 1 {
            self.repeats_among(record, effect, read);
        }
    }

    fn misspelt_attributes(&mut self, record: &Record, effect: &Node) {
        let is_unknown = |attribute: &&Node| {
            attribute.is_attribute() && !SELECTSKILL_ATTRIBUTES.contains(&&*attribute.name)
        };
        for attribute in effect.children().iter().filter(is_unknown) {
            let name = &attribute.name[1..];
            let near = closest(name, SELECTSKILL_ATTRIBUTES.map(|known| &known[1..]));
            if let Some(near) = near.filter(|near| near.len().abs_diff(name.len()) <= 1) {
                let message =
                    format!("`selectskill` does not read `{name}`, so Chummer ignores it");
                let finding = Diagnostic::warning("ignored-bonus-child", message);
                self.report(record, attribute, finding.suggest(name, [near]));
            }
        }
    }
}

/// Suggests the known effect that an unknown one was probably meant to be.
fn advice(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let list = loreport_ir::wording::plural(&name);
    if NAMES.contains(list.as_str()) {
        return Some(format!("it belongs inside `{list}`"));
    }
    if let Some(near) = closest(&name, NAMES.iter().copied()) {
        return Some(format!("did you mean `{near}`?"));
    }
    // Catches an effect and its child written as one word, as in `livingpersonafirewall`.
    let stem =
        NAMES.iter().filter(|known| name.starts_with(**known)).max_by_key(|known| known.len())?;
    let child = &name[stem.len()..];
    (stem.len() > child.len()).then(|| format!("did you mean `{child}` inside `{stem}`?"))
}
