//! What each edition of Shadowrun calls its books, skills and effects.

use crate::tables::GAME;
use loreport_ir::entry::{Ledger, Place};
use loreport_ir::map::MapTable;
use loreport_ir::wording::fold;

use crate::SR4;
use crate::books::SR4_BOOKS;

/// The effects in the schema of the original Chummer.
const SR4_EFFECTS: &str = "adapsin addattribute adeptlinguistics adeptpowerpoints armor \
    armorencumbrancepenalty basicbiowareessmultiplier basiclifestylecost biowareessmultiplier \
    blackmarketdiscount complexformlimit composure concealability conditionmonitor \
    cyberwareessmultiplier damageresistance drainresist enabletab fadingresist flypercent flyspeed \
    freenegativequalities freepositivequalities freespiritpowerpoints genetechcostmultiplier infirm \
    initiation initiative initiativepass initiativepassadd judgeintentions lifestylecost \
    liftandcarry livingpersona matrixinitiative matrixinitiativepass matrixinitiativepassadd memory \
    movementpercent notoriety nuyenamt nuyenmaxbp quickeningmetamagic reach restricteditemcount \
    selectattribute selectmentorspirit selectparagon selectrestricted selectside selectskill \
    selectskillgroup selectspell selectsprite selecttext selectweapon sensitivesystem \
    skillarticulation skillattribute skillcategory skillgroup skillsoftaccess skillwire smartlink \
    softweave specificattribute specificskill spellcategory spelllimit submersion \
    swapskillattribute swimpercent throwrange throwstr transgenicsgenetechcost unarmedap unarmeddv \
    unarmeddvphysical uncouth uneducated weaponcategorydv";

/// Each attribute's code and name.
pub(super) const ATTRIBUTES: [(&str, &str); 11] = [
    ("BOD", "Body"),
    ("AGI", "Agility"),
    ("REA", "Reaction"),
    ("STR", "Strength"),
    ("CHA", "Charisma"),
    ("INT", "Intuition"),
    ("LOG", "Logic"),
    ("WIL", "Willpower"),
    ("EDG", "Edge"),
    ("MAG", "Magic"),
    ("RES", "Resonance"),
];

/// The effects that are a bare number, and what each acts on.
pub(super) const PLAIN_EFFECTS: [(&str, &str); 7] = [
    ("armor", "Armor"),
    ("composure", "Composure"),
    ("damageresistance", "Soak"),
    ("dodge", "Dodge"),
    ("initiative", "Initiative"),
    ("judgeintentions", "Judge Intentions"),
    ("memory", "Memory"),
];

/// `SR4` or `SR5`, which is also the code of the edition's core book.
pub(super) fn edition(dialect: &str) -> &'static str {
    if dialect == SR4 { "SR4" } else { "SR5" }
}

pub(super) fn knows_effect(dialect: &str, name: &str) -> bool {
    match dialect {
        SR4 => SR4_EFFECTS.split(' ').any(|known| known == name),
        _ => crate::check::effects::is_known(name),
    }
}

/// The skill that `word` names, in SR5's own spelling.
pub(super) fn skill(word: &str) -> Option<&'static str> {
    let folded = fold(word);
    let is_it = |skill: &&str| {
        skill
            .bytes()
            .filter(u8::is_ascii_alphabetic)
            .map(|byte| byte.to_ascii_lowercase())
            .eq(folded.bytes())
    };
    GAME.skills.iter().copied().find(is_it)
}

/// What to say of a skill that SR5 lacks, unless the user chose it. No list of SR4's is known.
pub(super) fn doubt_skill(
    word: &str,
    dialect: &str,
    ledger: &mut Ledger<'_>,
) -> Option<&'static str> {
    if dialect == SR4 || skill(word).is_some() || ledger.is_decided(MapTable::Skills, word) {
        return None;
    }
    ledger.ask(
        MapTable::Skills,
        word,
        "a Shadowrun skill or attribute, such as Sneaking or Agility",
    );
    Some("SR5 has no such skill, so it has no effect until it is mapped")
}

/// Remarks on a book code that the edition lacks, unless the user chose it.
pub(super) fn doubt_book(code: &str, place: Place, dialect: &str, ledger: &mut Ledger<'_>) {
    if ask_about_book(code, dialect, ledger) {
        let reason = format!(
            "{} has no book `{code}`, so Chummer hides the record unless a custom file adds the book",
            edition(dialect)
        );
        ledger.caveat(place, reason);
    }
}

/// Lists `code` in the starter map if the edition has no such book, and says whether it did.
pub(super) fn ask_about_book(code: &str, dialect: &str, ledger: &mut Ledger<'_>) -> bool {
    let is_known = if dialect == SR4 {
        SR4_BOOKS.split(' ').any(|known| known == code)
    } else {
        GAME.book_codes.contains(&code)
    };
    let is_chosen = ledger.is_decided(MapTable::Books, code)
        || ledger.map.word(MapTable::Defaults, "book").is_some_and(|book| book.text == code);
    let is_open = !is_chosen && !is_known;
    if is_open {
        let advice = format!("a code from books.xml, such as {}", edition(dialect));
        ledger.ask(MapTable::Books, code, &advice);
    }
    is_open
}
