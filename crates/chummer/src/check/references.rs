//! Names that must be defined somewhere: categories, books, skills, powers and qualities.

use loreport_ir::wording::closest;
use loreport_ir::{Diagnostic, Node, Record, Severity};

use super::Rules;
use super::catalogue::Names;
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
        let source = record.fields.child("source").filter(|source| !source.text().is_empty());
        let Some(source) = source else { return };
        if let Some(mut finding) = self.unknown(Names::Books, source.text()) {
            finding.severity = Severity::Error;
            finding.message += ", so Chummer leaves the record out of its lists";
            self.report(record, source, finding);
        }
    }

    /// Checks the names that `effect` mentions.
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
            self.resolve(record, name, names, name.text());
        }
        for quality in effect.all("addquality") {
            self.resolve(record, quality, Names::Qualities, quality.text());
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
            self.resolve(record, attribute, names, name.trim());
        }
    }

    fn resolve(&mut self, record: &Record, node: &Node, names: Names, name: &str) {
        let Some(mut finding) = self.unknown(names, name) else { return };
        let is_group =
            || self.catalogue.names(Names::SkillGroups).is_some_and(|it| it.contains(name));
        if names == Names::Skills && is_group() {
            finding.message =
                format!("`{name}` is a skill group, not a skill, so nothing gets this");
            finding = finding.help("use `skillgroup`, or name one of the group's skills");
        }
        self.report(record, node, finding);
    }

    fn unknown(&self, names: Names, name: &str) -> Option<Diagnostic> {
        let known = self.catalogue.names(names).filter(|_| !name.is_empty())?;
        // An exotic skill is named with its weapon: `Exotic Melee Weapon (Whip)`.
        let stem = name.split_once(" (").filter(|_| names == Names::Skills).map(|(stem, _)| stem);
        if known.contains(name) || stem.is_some_and(|stem| known.contains(stem)) {
            return None;
        }
        let definition = names.definition();
        let message = format!("{}.xml has no {} `{name}`", definition.table, definition.noun);
        Some(
            Diagnostic::warning(definition.code, message)
                .suggest(name, known.iter().map(|it| &**it)),
        )
    }
}
