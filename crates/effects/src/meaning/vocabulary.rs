//! The words and forms that the Fantasy Grounds wiki documents. Whether case matters to the game
//! is not stated, so it does not here.

use crate::expression::Scope;

pub(crate) const ATTRIBUTES: [&str; 5] = ["Agility", "Smarts", "Spirit", "Strength", "Vigor"];

/// The skills of the core rules, in the present edition and the one before.
pub(crate) const SKILLS: &str = "Academics Athletics Battle Boating Climbing Common Driving \
    Electronics Faith Fighting Focus Gambling Guts Hacking Healing Intimidation Investigation \
    Knowledge Language Lockpicking Notice Occult Performance Persuasion Piloting Psionics Repair \
    Research Riding Science Shooting Spellcasting Stealth Streetwise Survival Swimming Taunt \
    Thievery Throwing Tracking Weird";

pub(crate) const ATTACK_TYPES: [&str; 5] = ["Melee", "Ranged", "Thrown", "Bomb", "Arcane"];
const DAMAGE_TYPES: [&str; 3] = ["Wounds", "Fatigue", "Encumbrance"];

pub(crate) const IGNORE: &str = "Ignore";

/// The references that name a quantity or a family, and so need no entry of their own.
pub(crate) const MOVEMENT: &str = "Movement";
pub(crate) const ILLUMINATION: &str = "Illumination";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Multiplier {
    Halve,
    Double,
    Normal,
    Invulnerability,
    Immunity,
}

const MULTIPLIERS: [(&str, Multiplier); 5] = [
    ("Halve", Multiplier::Halve),
    ("Double", Multiplier::Double),
    ("Normal", Multiplier::Normal),
    ("Invulnerability", Multiplier::Invulnerability),
    ("Immunity", Multiplier::Immunity),
];

/// A keyword that takes an amount.
#[derive(Debug)]
pub(crate) struct AmountKeyword {
    pub(crate) keyword: &'static str,
    /// What it acts on, in English. `{}` stands for the words before the keyword, and a form
    /// without it takes none.
    pub(crate) subject: &'static str,
    /// The amounts that it takes with no scope, as the wiki writes them. With one it takes `MOD`.
    pub(crate) amounts: &'static [&'static str],
    pub(crate) scopes: &'static [Scope],
}

const MOD: &[&str] = &["MOD"];
const MOD_OR_ASSIGN: &[&str] = &["MOD", "ASSIGN"];
const STEPS: &[&str] = &["MODd"];
const ANY_SCOPE: &[Scope] = &[Scope::Incoming, Scope::OneUse];

const fn form(
    keyword: &'static str,
    subject: &'static str,
    amounts: &'static [&'static str],
    scopes: &'static [Scope],
) -> AmountKeyword {
    AmountKeyword { keyword, subject, amounts, scopes }
}

/// A keyword stands before any other that it ends with.
pub(crate) static FORMS: [AmountKeyword; 26] = [
    form("Trait", "every trait roll", MOD, ANY_SCOPE),
    form("Attack", "every attack roll", MOD, ANY_SCOPE),
    form("Defense", "the number that {}attacks need to hit the bearer", MOD, &[]),
    form("Parry", "Parry", MOD_OR_ASSIGN, &[]),
    form("Cover", "the number that ranged attacks need to hit the bearer", MOD, &[]),
    form("Toughness", "Toughness against {}damage", MOD_OR_ASSIGN, &[]),
    form("Damage", "{}damage rolls", MOD, ANY_SCOPE),
    form("Heavy Armor", "Armor against {}damage, counted as Heavy Armor", MOD, &[]),
    form("Armor", "Armor against {}damage", MOD_OR_ASSIGN, &[]),
    form("AP", "the Armor Piercing of {}attacks", MOD, ANY_SCOPE),
    form("Pace", "Pace", MOD_OR_ASSIGN, &[]),
    form("Run", "run", STEPS, &[]),
    form("Threshold", "the {}threshold", MOD_OR_ASSIGN, &[]),
    form("Shaken", "rolls to recover from being Shaken", MOD, &[]),
    form("Soak", "Soak rolls", MOD, &[]),
    form("Incapacitation", "Incapacitation rolls", MOD, &[]),
    form("Evasion", "Evasion rolls", MOD, &[]),
    form("Fear", "Fear rolls", MOD, &[]),
    form("Fatigue", "Fatigue rolls", MOD, &[]),
    form("Natural Healing", "Natural Healing rolls", MOD, &[]),
    form("Bleeding Out", "Bleeding Out rolls", MOD, &[]),
    form("Knockout", "Knockout rolls", MOD, &[]),
    form("Benny", "the number of Bennies at the start of a session", MOD_OR_ASSIGN, &[]),
    form("ActionCard", "the action cards dealt each round", MOD, &[]),
    form("Load Strength", "load-carrying Strength", STEPS, &[]),
    form("Ganging Up", "the attackers' Ganging Up bonus", &[], &[Scope::Incoming]),
];

const DICE: &[&str] = &["MOD", "MODd", "MODwd", "ASSIGNd", "ASSIGNwd"];
const ANYTHING: &[&str] = &["MOD", "MODd", "MODwd", "ASSIGN", "ASSIGNd", "ASSIGNwd"];

// The forms that have a name in place of a keyword.
pub(crate) static TRAIT: AmountKeyword = form("", "{}rolls", DICE, ANY_SCOPE);
pub(crate) static ATTACK_TYPE: AmountKeyword = form("", "{}attack rolls", MOD, ANY_SCOPE);
pub(crate) static LINKED: AmountKeyword =
    form("", "{}rolls and those of its linked skills", MOD, &[]);
/// The text cannot tell a setting's own skill from a weapon's keyword or an extension's.
pub(crate) static CUSTOM: AmountKeyword =
    form("", "rolls with the {}trait or keyword", ANYTHING, ANY_SCOPE);

pub(crate) fn is_among<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> bool {
    known.into_iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub(crate) fn multiplier(word: &str) -> Option<Multiplier> {
    MULTIPLIERS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(word))
        .map(|(_, meaning)| *meaning)
}

/// Whether `word` makes an expression act without an amount.
pub(crate) fn is_verb(word: &str) -> bool {
    word.eq_ignore_ascii_case(IGNORE) || multiplier(word).is_some()
}

pub(crate) fn traits() -> impl Iterator<Item = &'static str> {
    ATTRIBUTES.into_iter().chain(SKILLS.split(' '))
}

/// Every word that is known, with those of a phrase one by one.
pub(crate) fn words() -> impl Iterator<Item = &'static str> {
    let keywords = FORMS.iter().flat_map(|form| form.keyword.split(' '));
    let verbs = MULTIPLIERS.iter().map(|(word, _)| *word).chain([IGNORE]);
    keywords.chain(verbs).chain(traits()).chain(ATTACK_TYPES).chain(DAMAGE_TYPES)
}

pub(crate) fn is_known(word: &str) -> bool {
    is_among(word, words())
}
