//! The effects of bonuses and choices that other games have too.
//!
//! An effect is read only if all of it is understood. One with a `max` or an `applytorating`
//! means something else than its number says, and is left to be reported as dropped.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::Node;
use loreport_ir::entry::{Choice, Entry, Ledger, Modifier, NOT_RESCALED, Text};
use loreport_ir::wording::fold;

use super::words::{self, ATTRIBUTES, PLAIN_EFFECTS};
use crate::SR4;

const SKILL: &str = "specificskill";
const SKILL_GROUP: &str = "skillgroup";
const ATTRIBUTE: &str = "specificattribute";
const ONE_SKILL_OF: &str = "selectskill";
const LISTED_SKILLS: &str = "@limittoskill";

/// The groups of choices after the two that `choices` can hold are `selectskill` effects.
const SECOND_SET: usize = 2;

/// The modifiers of a mentor: those of its bonus, and then those of its choices.
pub(super) fn read(mentor: &Node) -> Vec<Modifier> {
    fn effects(holder: &Node) -> impl Iterator<Item = &Node> {
        holder.child("bonus").into_iter().flat_map(Node::elements)
    }
    let mut modifiers = Vec::new();
    let mut groups = SECOND_SET + 1..;
    for effect in effects(mentor) {
        match effect.name.as_str() {
            ONE_SKILL_OF => modifiers.extend(
                groups.next().and_then(|group| options(effect, group)).into_iter().flatten(),
            ),
            _ => modifiers.extend(modifier(effect)),
        }
    }
    for (choice, node) in choices(mentor) {
        let choice_of = |modifier| Modifier { choice: Some(choice.clone()), ..modifier };
        modifiers.extend(effects(node).filter_map(modifier).map(choice_of));
    }
    modifiers
}

/// Each choice of a mentor that has a name, with its field.
pub(super) fn choices(mentor: &Node) -> impl Iterator<Item = (Choice, &Node)> {
    let nodes = mentor.child("choices").into_iter().flat_map(|choices| choices.all("choice"));
    nodes.filter_map(|node| {
        let group = if node.text_of("@set") == Some("2") { SECOND_SET } else { 1 };
        Some((Choice { group, label: Text::of(node.child("name")?)? }, node))
    })
}

fn holds_only(effect: &Node, names: &[&str]) -> bool {
    let children = effect.children();
    children.len() <= names.len() && children.iter().all(|child| names.contains(&&*child.name))
}

fn modifier(effect: &Node) -> Option<Modifier> {
    let name = || effect.text_of("name").map(str::trim).filter(|name| !name.is_empty());
    let (subject, amount, form) = match effect.name.as_str() {
        form @ (SKILL | SKILL_GROUP) if holds_only(effect, &["name", "bonus", "condition"]) => {
            (name()?, effect.text_of("bonus")?, if form == SKILL { SKILL } else { SKILL_GROUP })
        }
        ATTRIBUTE if holds_only(effect, &["name", "val"]) => (
            ATTRIBUTES.iter().find(|pair| Some(pair.0) == name())?.1,
            effect.text_of("val")?,
            ATTRIBUTE,
        ),
        other => (PLAIN_EFFECTS.iter().find(|pair| pair.0 == other)?.1, effect.as_text()?, ""),
    };
    Some(Modifier {
        subject: Text::new(subject, effect),
        amount: Some(amount.trim().parse().ok()?),
        condition: effect.child("condition").and_then(Text::of).map(|text| text.value),
        remark: (form == SKILL_GROUP).then_some("a skill group is written as one skill"),
        form,
        ..Modifier::default()
    })
}

/// A bonus to one of several listed skills, as a choice.
fn options(effect: &Node, group: usize) -> Option<impl Iterator<Item = Modifier>> {
    if !holds_only(effect, &[LISTED_SKILLS, "val"]) {
        return None;
    }
    let skills = effect.text_of(LISTED_SKILLS)?;
    let amount = effect.text_of("val")?.trim().parse().ok()?;
    Some(skills.split(',').map(str::trim).filter(|skill| !skill.is_empty()).map(move |skill| {
        Modifier {
            subject: Text::new(skill, effect),
            amount: Some(amount),
            choice: Some(Choice { group, label: Text::new(skill, effect) }),
            ..Modifier::default()
        }
    }))
}

/// The `bonus` and the `choices` of a mentor.
pub(super) fn write(
    entry: &Entry,
    dialect: &str,
    ledger: &mut Ledger<'_>,
) -> (Option<Node>, Option<Node>) {
    let mut selections: HashMap<usize, Vec<&Modifier>> = HashMap::new();
    for modifier in &entry.modifiers {
        let group =
            modifier.choice.iter().map(|choice| choice.group).filter(|&group| group > SECOND_SET);
        group.for_each(|group| selections.entry(group).or_default().push(modifier));
    }
    // One `selectskill` has one amount, so options that have come to differ need real choices.
    selections.retain(|_, options| options.iter().all(|option| option.amount == options[0].amount));

    let mut bonus = Vec::new();
    let mut choices: Vec<(&Choice, Vec<Node>)> = Vec::new();
    let mut positions = HashMap::new();
    for option in &entry.options {
        positions.entry((option.group, &option.label.value)).or_insert(choices.len());
        choices.push((option, Vec::new()));
    }
    for modifier in &entry.modifiers {
        match modifier.choice.as_ref().map(|choice| (choice, selections.get(&choice.group))) {
            None => bonus.push(effect(modifier, entry.label(), dialect, ledger)),
            Some((_, Some(options))) if std::ptr::eq(options[0], modifier) => {
                bonus.push(selection(options))
            }
            Some((_, Some(_))) => {}
            Some((choice, None)) => {
                let at =
                    *positions.entry((choice.group, &choice.label.value)).or_insert_with(|| {
                        choices.push((choice, Vec::new()));
                        choices.len() - 1
                    });
                choices[at].1.push(effect(modifier, entry.label(), dialect, ledger));
            }
        }
    }
    let unless_empty = |name, items: Vec<Node>| (!items.is_empty()).then(|| Node::map(name, items));
    let choices = choices.into_iter().map(|(choice, effects)| {
        let set = (choice.group > 1).then(|| Node::leaf("@set", "2"));
        let name = Node::leaf("name", choice.label.value.as_str());
        Node::map("choice", set.into_iter().chain([name]).chain(unless_empty("bonus", effects)))
    });
    (unless_empty("bonus", bonus), unless_empty("choices", choices.collect()))
}

fn selection(options: &[&Modifier]) -> Node {
    let skills: Vec<_> = options.iter().map(|option| option.subject.value.as_str()).collect();
    let amount = Node::leaf("val", options[0].amount.unwrap_or_default().to_string());
    Node::map(ONE_SKILL_OF, [Node::leaf(LISTED_SKILLS, skills.join(",")), amount])
}

fn effect(modifier: &Modifier, record: &str, dialect: &str, ledger: &mut Ledger<'_>) -> Node {
    let subject = modifier.subject.value.as_str();
    let amount = ledger.amount(modifier, record, "bonus").to_string();
    let folded = fold(subject);
    let named = |table: &[(&'static str, &str)]| {
        if modifier.condition.is_some() || modifier.form == SKILL_GROUP {
            return None;
        }
        table.iter().find(|(_, name)| fold(name) == folded).map(|(code, _)| *code)
    };
    ledger.carry(modifier, NOT_RESCALED);
    if let Some(name) = named(&PLAIN_EFFECTS).filter(|kind| words::knows_effect(dialect, kind)) {
        return Node::leaf(name, amount);
    }
    if let Some(code) = named(&ATTRIBUTES) {
        ledger.carry(modifier, "it has become a bonus to Shadowrun's attribute of this name");
        return Node::map(ATTRIBUTE, [Node::leaf("name", code), Node::leaf("val", amount)]);
    }
    if let Some(doubt) = words::doubt_skill(subject, dialect, ledger) {
        ledger.carry(modifier, doubt);
    }
    if modifier.condition.is_some() && dialect == SR4 {
        ledger.carry(modifier, super::dialects::UNCONDITIONAL);
    }
    let condition = if dialect == SR4 { None } else { modifier.condition.as_deref() };
    let fields = [
        Some(Node::leaf("name", words::skill(subject).unwrap_or(subject))),
        Some(Node::leaf("bonus", amount)),
        condition.map(|condition| Node::leaf("condition", condition)),
    ];
    Node::map(
        if modifier.form == SKILL_GROUP { SKILL_GROUP } else { SKILL },
        fields.into_iter().flatten(),
    )
}

/// What a mentor's own bonus does, in words, as far as it is understood.
pub(super) fn in_words(mentor: &Node) -> String {
    let fixed = read(mentor).into_iter().filter(Modifier::is_fixed);
    let parts = fixed.map(|modifier| {
        format!("{:+} {}", modifier.amount.unwrap_or_default(), modifier.subject.value)
    });
    parts.collect::<Vec<_>>().join(", ")
}
