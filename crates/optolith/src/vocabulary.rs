//! The game's fixed numbers and words. A table's first name has the number 1.

/// The skills, numbered alike in v1 and v2.
#[rustfmt::skip]
pub(crate) const SKILLS: [&str; 59] = [
    "Flying", "Gaukelei", "Climbing", "Body Control", "Feat of Strength", "Riding", "Swimming",
    "Self-Control", "Singing", "Perception", "Dancing", "Pickpocket", "Stealth", "Carousing",
    "Persuasion", "Seduction", "Intimidation", "Etiquette", "Streetwise", "Empathy", "Fast-Talk",
    "Disguise", "Willpower", "Tracking", "Ropes", "Fishing", "Orienting", "Plant Lore",
    "Animal Lore", "Survival", "Gambling", "Geography", "History", "Religions", "Warfare",
    "Magical Lore", "Mechanics", "Math", "Law", "Myths and Legends", "Sphere Lore", "Astronomy",
    "Alchemy", "Sailing", "Driving", "Commerce", "Treat Poison", "Treat Disease", "Treat Soul",
    "Treat Wounds", "Woodworking", "Prepare Food", "Leatherworking", "Artistic Ability",
    "Metalworking", "Music", "Pick Locks", "Earthencraft", "Clothworking",
];

/// The attributes, numbered alike in v1 and v2.
#[rustfmt::skip]
pub(crate) const ATTRIBUTES: [&str; 8] = [
    "Courage", "Sagacity", "Intuition", "Charisma", "Dexterity", "Agility", "Constitution",
    "Strength",
];

/// The categories of the game's own v1 data. Whether v2 kept their numbers is not known.
pub(crate) const CATEGORIES: [&str; 4] =
    ["animal spirits", "elemental beings", "ancestor spirits", "demonic beings"];

/// The cultures that the game's own v1 patrons use, each with its number there.
#[rustfmt::skip]
pub(crate) const V1_CULTURES: [(i64, &str); 6] = [
    (4, "Fjarninger"), (9, "Mohas"), (10, "Nivesen"), (30, "Ferkina"), (31, "Gjalsker"),
    (32, "Trollzacker"),
];

/// What a combat power can raise.
pub(crate) const COMBAT_VALUES: [&str; 6] =
    ["Attack", "Parry", "RangedCombat", "Dodge", "DamagePoints", "Protection"];

pub(crate) const IMPROVEMENT_COSTS: [&str; 4] = ["A", "B", "C", "D"];

/// The keys of `powers`, where that is a mapping.
pub(crate) const LEVELS: [&str; 3] = ["level1", "level2", "level3"];

/// The name that `table` has for `number`.
pub(crate) fn name_in(table: &[&'static str], number: i64) -> Option<&'static str> {
    table.get(usize::try_from(number).ok()?.checked_sub(1)?).copied()
}
