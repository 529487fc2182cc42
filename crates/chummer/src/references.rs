//! The fields that name records in other files, wherever in a table they stand.
//!
//! Conditions, effects and lists of included items are the same in every table, so they are known
//! by the end of their path. What is not declared here is learned from the data.

use loreport_ir::{FieldPath, NameList, Node, Reference};

const BOOK: NameList = NameList {
    code: "unknown-book",
    failure: Some("Chummer leaves the record out of its lists"),
    ..NameList::new("books.xml", "book", "book code")
};
/// The book of something that is not picked from a list, where the code is only shown.
const CITED_BOOK: NameList = NameList { failure: None, ..BOOK };
const SKILL_GROUP: NameList =
    NameList { code: "unknown-skill", ..NameList::new("skills.xml", "skillgroups", "skill group") };
const SKILL: NameList = NameList {
    code: "unknown-skill",
    takes_detail: true,
    lookalike: Some((&SKILL_GROUP, "use `skillgroup`, or name one of the group's skills")),
    ..NameList::new("skills.xml", "skill", "skill")
};
const SKILL_CATEGORY: NameList = NameList {
    code: "unknown-skill",
    ..NameList::new("skills.xml", "categories", "skill category")
};
const SPELL_CATEGORY: NameList = NameList {
    code: "unknown-spell-category",
    ..NameList::new("spells.xml", "categories", "spell category")
};
const POWER: NameList =
    NameList { code: "unknown-power", ..NameList::new("powers.xml", "power", "power") };
const CRITTER_POWER: NameList =
    NameList { code: "unknown-power", ..NameList::new("critterpowers.xml", "power", "power") };
/// Chummer prints a spirit's power as it is written, and looks up what that starts with.
const SPIRIT_POWER: NameList = NameList { takes_detail: true, ..CRITTER_POWER };
const QUALITY: NameList =
    NameList { code: "unknown-quality", ..NameList::new("qualities.xml", "quality", "quality") };
const LIFESTYLE_QUALITY: NameList = NameList { table: "lifestyles.xml", ..QUALITY };

const ACCESSORY: NameList = NameList::new("weapons.xml", "accessory", "accessory");
const ARMOR_MOD: NameList = NameList::new("armor.xml", "mod", "mod");
const ART: NameList = NameList::new("metamagic.xml", "art", "art");
const BIOWARE: NameList = NameList::new("bioware.xml", "bioware", "bioware");
const COMPLEX_FORM: NameList = NameList::new("complexforms.xml", "complexform", "complex form");
const CRITTER: NameList = NameList::new("critters.xml", "metatype", "critter");
const CRITTER_VARIANT: NameList = NameList::new("critters.xml", "metavariant", "metavariant");
const CYBERWARE: NameList = NameList::new("cyberware.xml", "cyberware", "cyberware");
const ECHO: NameList = NameList::new("echoes.xml", "echo", "echo");
const GEAR: NameList = NameList::new("gear.xml", "gear", "gear");
const MARTIAL_ART: NameList = NameList::new("martialarts.xml", "martialart", "martial art");
const METAMAGIC: NameList = NameList::new("metamagic.xml", "metamagic", "metamagic");
const METATYPE: NameList = NameList::new("metatypes.xml", "metatype", "metatype");
const METAVARIANT: NameList = NameList::new("metatypes.xml", "metavariant", "metavariant");
const PROGRAM: NameList = NameList::new("programs.xml", "program", "program");
const SPELL: NameList = NameList::new("spells.xml", "spell", "spell");
const TECHNIQUE: NameList = NameList::new("martialarts.xml", "technique", "technique");
const TRADITION: NameList = NameList::new("traditions.xml", "tradition", "tradition");
const VEHICLE_MOD: NameList = NameList::new("vehicles.xml", "mod", "mod");
const WEAPON: NameList = NameList::new("weapons.xml", "weapon", "weapon");

/// The declaration that a field is no reference, whatever its values suggest.
pub(crate) const NOTHING: Reference = Reference { targets: &[], is_comma_list: false };

/// What the field at `path` names. `nodes` lead from the record to it, where there is a record.
pub(crate) fn declared(path: &FieldPath<'_>, nodes: &[&Node]) -> Option<Reference> {
    let reference = named(path, nodes)?;
    let is_edit = |node: &&Node| {
        let operation = early_child(node, "@amendoperation").map_or("", Node::text);
        ["remove", "regexreplace"].iter().any(|edit| operation.eq_ignore_ascii_case(edit))
    };
    Some(if nodes.iter().any(is_edit) { NOTHING } else { reference })
}

/// As [`declared`], also for what an amend takes away and so need not exist.
pub(crate) fn named(path: &FieldPath<'_>, nodes: &[&Node]) -> Option<Reference> {
    let parent = nodes.iter().nth_back(1);
    let parent_has = |name| parent.is_some_and(|parent| early_child(parent, name).is_some());
    let one = |targets| Reference { targets, is_comma_list: false };
    let reference = match *path {
        [_, "source"] if parent_has("ignoresourcedisabled") => NOTHING,
        [_, "source"] => one(&[BOOK]),
        [.., "metavariant" | "naturalweapon", "source"] => one(&[CITED_BOOK]),
        // A knowledge skill may have any name.
        [.., "skill", "name"] if parent_has("type") => NOTHING,
        _ if parent_has("@knowledgeskills") => NOTHING,
        [.., selector, attribute]
            if selector.starts_with("select") && attribute.starts_with('@') =>
        {
            Reference { targets: in_selector(attribute)?, is_comma_list: true }
        }
        _ => one(in_condition(path).or_else(|| in_effect(path)).or_else(|| included(path))?),
    };
    Some(reference)
}

/// Finds a child among the first few hundred, which is all of them in any real record. This runs for
/// every value, so a search of a huge element would be quadratic.
fn early_child<'a>(parent: &'a Node, name: &str) -> Option<&'a Node> {
    parent.children().iter().take(256).find(|child| child.name == name)
}

/// The attributes that narrow down what the player may select.
fn in_selector(attribute: &str) -> Option<&'static [NameList]> {
    Some(match attribute {
        "@limittoskill" | "@excludeskill" => &[SKILL],
        "@skillgroup" | "@excludeskillgroup" => &[SKILL_GROUP],
        "@skillcategory" | "@excludecategory" => &[SKILL_CATEGORY],
        "@limittopowers" => &[POWER],
        _ => return None,
    })
}

/// The tests under `required` and `forbidden`.
fn in_condition(path: &FieldPath<'_>) -> Option<&'static [NameList]> {
    let is_group = |name| matches!(name, "oneof" | "allof" | "group" | "grouponeof");
    let test = match *path {
        [.., group, test] if is_group(group) => test,
        [.., group, "skill", "name"] if is_group(group) => return Some(&[SKILL]),
        [.., group, "spellcategory", "name"] if is_group(group) => return Some(&[SPELL_CATEGORY]),
        _ => return None,
    };
    Some(match test {
        "quality" => &[QUALITY, LIFESTYLE_QUALITY],
        "characterquality" => &[QUALITY],
        "lifestylequality" => &[LIFESTYLE_QUALITY],
        "accessory" => &[ACCESSORY],
        "armormod" => &[ARMOR_MOD],
        "art" | "metamagicart" => &[ART, METAMAGIC],
        "bioware" => &[BIOWARE],
        "critterpower" => &[CRITTER_POWER],
        "cyberware" => &[CYBERWARE],
        "echo" => &[ECHO],
        "gear" => &[GEAR],
        "martialart" => &[MARTIAL_ART],
        "martialtechnique" => &[TECHNIQUE],
        "metamagic" => &[METAMAGIC, ECHO],
        "metatype" => &[METATYPE, CRITTER],
        "metavariant" => &[METAVARIANT, CRITTER_VARIANT],
        "power" => &[POWER],
        "program" => &[PROGRAM],
        "spell" => &[SPELL],
        "tradition" => &[TRADITION],
        "weapon" => &[WEAPON],
        _ => return None,
    })
}

/// The effects in a bonus.
fn in_effect(path: &FieldPath<'_>) -> Option<&'static [NameList]> {
    // An effect has at most two levels, and its amount may be called `bonus` too.
    let list = path.iter().rev().skip(1).take(3).position(|name| is_effect_list(name))?;
    Some(match path[path.len() - 1 - list..] {
        ["specificskill" | "skilllevel" | "weaponskillaccuracy", "name"] | ["skilldisable"] => {
            &[SKILL]
        }
        ["skillgroup" | "skillgrouplevel", "name"] | ["skillgroupdisable"] => &[SKILL_GROUP],
        [effect, "name"] if effect.starts_with("skillcategory") => &[SKILL_CATEGORY],
        ["spellcategory", "name"] => &[SPELL_CATEGORY],
        ["specificpower", "name"] => &[POWER],
        ["addqualities", "addquality"]
        | ["selectquality", "quality"]
        | ["selectquality", "discountqualities", "quality"]
        | ["disablequality" | "freequality"] => &[QUALITY],
        ["critterpowers", "power"]
        | ["optionalpowers", "optionalpower"]
        | ["critterpowerlevels", "power", "name"] => &[CRITTER_POWER],
        ["addspell"] | ["spelldicepool", "id" | "name"] => &[SPELL],
        ["addart"] => &[ART],
        ["addcomplexform"] => &[COMPLEX_FORM],
        ["addecho"] => &[ECHO],
        ["addgear", "name"] => &[GEAR],
        ["addmetamagic"] => &[METAMAGIC],
        ["addweapon", "name"] => &[WEAPON],
        ["martialart"] => &[MARTIAL_ART],
        _ => return None,
    })
}

/// What a creature or a piece of equipment comes with.
fn included(path: &FieldPath<'_>) -> Option<&'static [NameList]> {
    Some(match *path {
        [.., "qualities", "positive" | "negative", "quality"] => &[QUALITY],
        [.., "spirit", "powers" | "optionalpowers", "power"] => &[SPIRIT_POWER],
        [.., "metatype" | "metavariant", "powers" | "optionalpowers", "power"] => &[CRITTER_POWER],
        [.., "metatype" | "metavariant" | "spirit", "skills", "skill"] => &[SKILL],
        [.., "metatype" | "metavariant", "skills", "group"] => &[SKILL_GROUP],
        [.., "metatype" | "metavariant", "complexforms", "complexform"] => &[COMPLEX_FORM],
        [.., "accessories", "accessory", "name"] => &[ACCESSORY],
        [.., "addweapon" | "underbarrel"] | [.., "weapons", "weapon", "name"] => &[WEAPON],
        [.., "gears", "gear" | "usegear"] | [.., "gears", "gear" | "usegear", "name" | "id"] => {
            &[GEAR]
        }
        ["vehicle", .., "mods", "mod" | "name"] | ["vehicle", .., "mods", "mod", "name"] => {
            &[VEHICLE_MOD]
        }
        ["armor", "mods", "name"] => &[ARMOR_MOD],
        ["martialart", "techniques", "technique", "name"] => &[TECHNIQUE],
        [_, "useskill"]
        | [.., "weapondetails", "useskill"]
        | [.., "weapondetails", _, "useskill"] => &[SKILL],
        _ => return None,
    })
}

/// Fields that hold a list of effects, when they hold elements at all.
const EFFECT_LISTS: [&str; 9] = [
    "bonus",
    "bonusoverride",
    "bonusm",
    "bonusa",
    "firstlevelbonus",
    "wirelessbonus",
    "pairbonus",
    "wirelesspairbonus",
    "flechettebonus",
];

pub(crate) fn is_effect_list(name: &str) -> bool {
    EFFECT_LISTS.contains(&name)
}
