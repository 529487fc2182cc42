//! A patron's skills and powers as modifiers, and back.

use loreport_ir::Node;
use loreport_ir::entry::{Entry, Ledger, Modifier, NOT_RESCALED, Text};
use loreport_ir::map::MapTable;
use loreport_ir::wording::fold;

use super::dialects::levels;
use super::ids::Ids;
use crate::dialect::Generation;
use crate::terms::{Entity, Power, Referent, Subject};
use crate::vocabulary::{ATTRIBUTES, COMBAT_VALUES, SKILLS, name_in};

/// How many skills a patron has.
pub(super) const SKILL_COUNT: usize = 3;

/// The shared name of each of [`COMBAT_VALUES`].
const COMBAT_SUBJECTS: [&str; 6] = ["Attack", "Parry", "Ranged", "Dodge", "Damage", "Armor"];

const FAVOURED: &str = "skills";
const POWER: &str = "powers";

pub(super) fn read(patron: &Node, generation: Generation, ids: &mut Ids<'_, '_>) -> Vec<Modifier> {
    let mut name = |reference: &Entity| {
        let table: &[_] = match reference.target {
            Referent::Skill => &SKILLS,
            Referent::Attribute => &ATTRIBUTES,
            _ => return None,
        };
        name_in(table, ids.number(reference.target, &reference.id)?)
    };
    let skills = patron.child("skills").map_or(&[][..], Node::children).iter().filter_map(|item| {
        let subject = Text::new(name(&Entity::parse(item, &[Referent::Skill], generation)?)?, item);
        let remark = Some("a patron's skill is written as a bonus");
        Some(Modifier { subject, form: FAVOURED, remark, ..Modifier::default() })
    });
    let mut modifiers: Vec<_> = skills.collect();
    let powers = patron.child("powers").into_iter().flat_map(levels).flatten();
    modifiers.extend(powers.filter_map(|item| {
        let Power { subject, amount, .. } = Power::parse(item, generation)?;
        let subject = match &subject {
            Subject::Entry(reference) => name(reference)?,
            Subject::Combat(value) => {
                COMBAT_SUBJECTS[COMBAT_VALUES.iter().position(|known| known == value)?]
            }
        };
        let remark = Some("a power that has to be learnt is written as a standing bonus");
        Some(Modifier {
            subject: Text::new(subject, item),
            amount,
            form: POWER,
            remark,
            ..Modifier::default()
        })
    }));
    modifiers
}

/// The skill that `word` names, by its name or its number.
pub(super) fn skill(word: &str) -> Option<Entity> {
    let number = number_in(&SKILLS, word)
        .or_else(|| word.parse().ok().filter(|id| name_in(&SKILLS, *id).is_some()));
    Some(Entity { target: Referent::Skill, id: number?.into() })
}

fn number_in(table: &[&str], word: &str) -> Option<i64> {
    let folded = fold(word);
    (1..).zip(table).find(|(_, name)| fold(name) == folded).map(|(number, _)| number)
}

/// What `word` names, and the level of the powers that raise it.
fn subject(word: &str) -> Option<(Subject, usize)> {
    let combat = number_in(&COMBAT_SUBJECTS, word).or_else(|| number_in(&COMBAT_VALUES, word));
    let combat = combat
        .and_then(|number| name_in(&COMBAT_VALUES, number))
        .map(|name| Subject::Combat(name.into()));
    let attribute = || {
        let id = number_in(&ATTRIBUTES, word)?.into();
        Some((Subject::Entry(Entity { target: Referent::Attribute, id }), 2))
    };
    combat
        .map(|subject| (subject, 1))
        .or_else(attribute)
        .or_else(|| Some((Subject::Entry(skill(word)?), 0)))
}

/// The patron's skills, and its powers if it `may_have_powers` and has some of every level.
pub(super) fn write(
    entry: &Entry,
    may_have_powers: bool,
    ledger: &mut Ledger<'_>,
) -> (Vec<Entity>, Option<[Vec<Power>; 3]>) {
    let mut skills = Vec::new();
    let mut candidates: [Vec<(&Modifier, Power)>; 3] = Default::default();
    for modifier in &entry.modifiers {
        let (word, place) = (&modifier.subject.value, modifier.subject.place);
        let Some((subject, level)) = subject(word) else {
            let advice =
                "a skill, attribute or combat value of The Dark Eye, such as Stealth or Dodge";
            ledger.reject(MapTable::Skills, word, advice);
            ledger.excuse(place, "The Dark Eye has nothing of this name");
            continue;
        };
        if modifier.amount.is_some_and(|amount| amount < 1) {
            ledger.excuse(place, "a patron gives no penalties");
            continue;
        }
        let has_room = |skill| {
            modifier.form == FAVOURED || (skills.len() < SKILL_COUNT && !skills.contains(skill))
        };
        if let Subject::Entry(skill) = &subject
            && level == 0
            && modifier.form != POWER
            && has_room(skill)
        {
            skills.push(skill.clone());
            carry(
                modifier,
                "it has become one of the patron's skills, which have no amount",
                ledger,
            );
            if modifier.form == FAVOURED || modifier.amount.is_none_or(|amount| amount == 1) {
                continue;
            }
        }
        ledger.excuse(place, "a patron has three skills, and powers only with one of each level");
        candidates[level]
            .push((modifier, Power { subject, amount: modifier.amount, option: None }));
    }
    // A patron's own powers come back even if those that no other game has were a whole level.
    let has_own = entry.modifiers.iter().any(|modifier| modifier.form == POWER);
    let has_powers =
        has_own || (may_have_powers && candidates.iter().all(|level| !level.is_empty()));
    let powers = has_powers.then(|| {
        candidates.map(|level| {
            level.iter().for_each(|(modifier, _)| carry(modifier, NOT_RESCALED, ledger));
            level.into_iter().map(|(_, power)| power).collect()
        })
    });
    (skills, powers)
}

fn carry(modifier: &Modifier, how: &str, ledger: &mut Ledger<'_>) {
    ledger.carry(modifier, how);
    if !modifier.is_fixed() {
        ledger.carry(modifier, "a patron has no choices or conditions, so it always applies");
    }
}
