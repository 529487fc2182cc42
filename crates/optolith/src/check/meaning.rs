//! What upstream's schemas accept in one entry, although it cannot be what was meant.

use foldhash::HashSet;
use loreport_ir::{Diagnostic, Node, Value};

use super::CheckedRecord;
use crate::dialect::Generation;
use crate::names::TRANSLATIONS;
use crate::terms::{Entity, Power, Referent, Subject};
use crate::vocabulary::SKILLS;
use crate::words::{Openness, reference_words};

impl CheckedRecord<'_> {
    pub(super) fn check_meaning(&mut self) {
        let fields = &self.record.fields;
        if let Some(skills) = fields.child("skills") {
            self.repeats(skills, |skill| {
                let message = format!("`skills` has {skill} twice");
                Diagnostic::warning("repeated-skill", message).help("choose three different skills")
            });
        }
        // In tsondb such a repeat is an error, and has been reported as one.
        if self.generation != Generation::Tsondb {
            self.check_lists();
        }
        self.check_skill_numbers();
        self.check_openness();
        self.check_names();
    }

    /// Reports each item of `list` that an earlier one equals. `problem` gets it in plain words.
    pub(super) fn repeats(&mut self, list: &Node, problem: impl Fn(&str) -> Diagnostic) {
        let Value::List(items) = &list.value else { return };
        let is_set = matches!(list.name.as_str(), "set" | "list");
        let targets = Referent::of_field(if is_set { "culture" } else { &list.name });
        let mut seen = HashSet::default();
        for item in items.iter().filter(|item| !seen.insert(with_sorted_keys(item))) {
            let reference = Entity::parse(item, targets, self.generation);
            let words =
                reference.map_or("this item".to_owned(), |reference| reference_words(&reference));
            self.report(item, problem(&words));
        }
    }

    fn check_lists(&mut self) {
        const LISTS: [&[&str]; 6] = [
            &["culture", "set"],
            &["culture", "list"],
            &["limitedToCultures"],
            &["common_advantages"],
            &["common_disadvantages"],
            &["common_spellworks"],
        ];
        for list in LISTS.iter().filter_map(|path| self.record.fields.find(path)) {
            self.repeats(list, |item| {
                Diagnostic::warning("repeated-item", format!("`{}` has {item} twice", list.name))
            });
        }
    }

    fn check_skill_numbers(&mut self) {
        let (fields, generation) = (&self.record.fields, self.generation);
        let own = fields.all("skills").flat_map(Node::children);
        let own = own.map(|item| (item, Entity::parse(item, &[Referent::Skill], generation)));
        let powers = fields.all("powers").flat_map(Node::children).flat_map(Node::children);
        let raised = powers.map(|power| match Power::parse(power, generation) {
            Some(Power { subject: Subject::Entry(reference), .. }) => (power, Some(reference)),
            _ => (power, None),
        });
        for (node, reference) in own.chain(raised) {
            let number = reference
                .filter(|reference| reference.target == Referent::Skill)
                .and_then(|reference| reference.number());
            if let Some(number) = number.filter(|&number| number > SKILLS.len() as i64) {
                let problem =
                    Diagnostic::warning("unknown-skill", format!("there is no skill {number}"));
                self.report(node, problem.help(format!("the game's are 1 to {}", SKILLS.len())));
            }
        }
    }

    fn check_openness(&mut self) {
        if let Some((node, Openness::Nobody)) = Openness::of(&self.record.fields) {
            let (message, help) = match self.generation {
                Generation::V1 => ("a patron that is limited to no culture", "remove the list"),
                _ => ("an `Intersection` with no cultures", "use `Difference`"),
            };
            let problem =
                Diagnostic::warning("empty-intersection", format!("{message} is open to nobody"));
            self.report(node, problem.help(format!("list cultures; or {help} to open it to all")));
        }
    }

    fn check_names(&mut self) {
        let locales = self.record.fields.all(TRANSLATIONS).flat_map(Node::children);
        let names = locales.filter_map(|locale| locale.child("name"));
        for name in names.filter(|name| !name.text().is_empty() && name.text().trim().is_empty()) {
            self.report(name, Diagnostic::warning("missing-name", "the name is only white space"));
        }
    }
}

/// `node`'s value in a form that does not depend on the order of keys.
fn with_sorted_keys(node: &Node) -> Value {
    let Value::Map(keys) = &node.value else { return node.value.clone() };
    let mut keys: Vec<_> = keys.iter().map(|key| key.with_value(with_sorted_keys(key))).collect();
    keys.sort_by(|a, b| a.name.cmp(&b.name));
    Value::Map(keys.into())
}
