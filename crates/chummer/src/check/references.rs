//! Names that must be defined somewhere: categories, books, skills, powers and qualities.

use loreport_ir::wording::closest;
use loreport_ir::{Diagnostic, Node, Record, Severity, Span, Str};

use super::Rules;
use super::catalogue::{Catalogue, Definition, Names};
use crate::{MENTOR, SR4};

impl Rules<'_> {
    pub(super) fn categories(&mut self) {
        // A layer may use the categories of the file that it is applied to.
        let Some(document) = self.dataset.document().filter(|_| self.layer.is_none()) else {
            return;
        };
        let sections = || document.fields.all("categories");
        let declared: foldhash::HashSet<_> =
            sections().flat_map(Node::elements).map(Node::text).collect();
        let Some(main_kind) = self.dataset.items().next().map(Record::kind) else { return };
        if sections().next().is_none() && (main_kind != MENTOR || self.dataset.dialect != SR4) {
            return;
        }
        for record in self.dataset.of_kind(main_kind) {
            let category = record.fields.child("category");
            let Some(category) = category.filter(|it| !declared.contains(it.text())) else {
                continue;
            };
            let near = closest(category.text(), declared.iter().copied());
            // Other tables park records in an undeclared category to keep them off the lists.
            let severity = match (main_kind, near) {
                (MENTOR, _) => Severity::Error,
                (_, Some(_)) => Severity::Warning,
                (_, None) => continue,
            };
            let message = format!("the category `{}` is not declared", category.text());
            let finding = Diagnostic::new(severity, "undeclared-category", message);
            let finding = finding.help("add it to `<categories>`").suggest(category.text(), near);
            self.report(record, category, finding);
        }
    }

    pub(super) fn book(&mut self, record: &Record) {
        if let Some(source) = record.fields.child("source") {
            self.mention(record, source, Names::Books, source.text());
        }
    }

    /// Gathers the names that `effect` mentions.
    pub(super) fn references(&mut self, record: &Record, effect: &Node) {
        let named = match effect.name.as_str() {
            "specificskill" | "skilllevel" | "weaponskillaccuracy" => Some(Names::Skills),
            "skillgroup" | "skillgrouplevel" => Some(Names::SkillGroups),
            "skillcategory" => Some(Names::SkillCategories),
            "spellcategory" => Some(Names::SpellCategories),
            "specificpower" => Some(Names::Powers),
            _ => None,
        };
        if let Some((names, name)) = named.zip(effect.child("name")) {
            self.mention(record, name, names, name.text());
        }
        for quality in effect.all("addquality") {
            self.mention(record, quality, Names::Qualities, quality.text());
        }
        for selector in [effect].into_iter().chain(effect.elements()) {
            // A knowledge skill may have any name.
            if selector.name.starts_with("select") && selector.child("@knowledgeskills").is_none() {
                selector.children().iter().for_each(|it| self.comma_list(record, it));
            }
        }
    }

    fn comma_list(&mut self, record: &Record, attribute: &Node) {
        let names = match attribute.name.as_str() {
            "@limittoskill" | "@excludeskill" => Names::Skills,
            "@skillgroup" | "@excludeskillgroup" => Names::SkillGroups,
            "@skillcategory" | "@excludecategory" => Names::SkillCategories,
            "@limittopowers" => Names::Powers,
            _ => return,
        };
        for name in attribute.text().split(',') {
            self.mention(record, attribute, names, name.trim());
        }
    }

    fn mention(&mut self, record: &Record, node: &Node, names: Names, name: &str) {
        let span = if node.span.is_known() { node.span } else { record.fields.span };
        self.mentions.push(Mention {
            names,
            name: name.into(),
            record: record.label().into(),
            span,
        });
    }
}

/// A name that another file must define, and where it stands.
pub(super) struct Mention {
    names: Names,
    name: Str,
    record: Str,
    span: Span,
}

impl Mention {
    /// The finding, if the file is at hand and lacks the name.
    pub(super) fn resolve(&self, catalogue: &Catalogue<'_>) -> Option<Diagnostic> {
        let (names, name) = (self.names, self.name.as_str());
        let known = catalogue.names(names).filter(|_| !name.is_empty())?;
        // An exotic skill is named with its weapon: `Exotic Melee Weapon (Whip)`.
        let stem = name.split_once(" (").filter(|_| names == Names::Skills).map(|(stem, _)| stem);
        if known.contains(name) || stem.is_some_and(|stem| known.contains(stem)) {
            return None;
        }
        let Definition { table, noun, code, .. } = names.definition();
        let message = format!("{table}.xml has no {noun} `{name}`");
        let is_group = || catalogue.names(Names::SkillGroups).is_some_and(|it| it.contains(name));
        let known = known.iter().map(Str::as_str);
        let finding = match names {
            Names::Books => {
                let message = message + ", so Chummer leaves the record out of its lists";
                Diagnostic::error(code, message).suggest(name, known)
            }
            Names::Skills if is_group() => {
                let message =
                    format!("`{name}` is a skill group, not a skill, so nothing gets this");
                Diagnostic::warning(code, message)
                    .help("use `skillgroup`, or name one of the group's skills")
            }
            _ => Diagnostic::warning(code, message).suggest(name, known),
        };
        Some(Diagnostic { record: Some(self.record.to_string()), ..finding.at(self.span) })
    }
}
