//! One entry in another generation's spelling.
//!
//! Upstream's schemas reject unknown keys, so whatever is not understood here is left out, and
//! converting back reports it.

use foldhash::HashSet;
use loreport_ir::entry::put;
use loreport_ir::{FILE_NAME_FIELD, Node, Value};

use super::cultures;
use super::cultures::{Cultures, without_forbidden_repeats};
use super::ids::Ids;
use crate::dialect::Generation;
use crate::dialect::Generation::{Early, Flat, Tsondb, Tuple, V1, V2, Wrapped};
use crate::entry_files::FILE_ID_FIELD;
use crate::file_name;
use crate::kind::PATRON;
use crate::names::{TRANSLATIONS, main_name, names};
use crate::schema::ENTRY_ORDER;
use crate::terms::{Entity, Power, Referent, Subject, spell_word, word_in};
use crate::vocabulary::LEVELS;

pub(super) const PRIMARY_CULTURES: &str = "primary_patron_cultures";

pub(super) fn respell(entry: &Node, [from, to]: [Generation; 2], ids: &mut Ids<'_, '_>) -> Node {
    main_name(entry).unwrap_or(&entry.name).clone_into(&mut ids.record);
    let mut fields = Node::map(entry.name.clone(), []);
    let cultures = if entry.name == PATRON { Cultures::read(entry, from) } else { None };
    let cultures = cultures.map(|own| {
        cultures::spell(own.is_exclusion, own.listed.iter().map(|pair| &pair.0), to, ids)
    });
    if entry.find(&[cultures::CULTURE, "operation"]).is_none()
        && from == Tsondb
        && cultures.is_some()
    {
        let reason = "tsondb may leave it out, and what that means is not known";
        ids.ledger.fill(&ids.record, "culture > operation", "", reason);
    }
    let others =
        entry.children().iter().filter_map(|field| respell_field(entry, field, [from, to], ids));
    for field in others.chain(cultures.into_iter().flatten()) {
        put(&mut fields, field, &ENTRY_ORDER);
    }
    fields
}

/// What `field` of `entry` is in `to`, if `to` has such a field. The cultures are not handled here.
pub(super) fn respell_field(
    entry: &Node,
    field: &Node,
    [from, to]: [Generation; 2],
    ids: &mut Ids<'_, '_>,
) -> Option<Node> {
    let name = field.name.as_str();
    let targets = Referent::of_field(name);
    let mut reference =
        |node: &Node| Some(ids.spell(&Entity::parse(node, targets, from)?, name, to));
    let mut list = |name: &str| {
        let items = field.children().iter().filter_map(&mut reference).collect();
        Node::list(
            name,
            if name == "skills" { items } else { without_forbidden_repeats(items, to) },
        )
    };
    match (name, to) {
        ("id", Tsondb) => {
            let uuid = ids.id(&entry.name, &field.value, FILE_NAME_FIELD, to);
            Some(Node::leaf(FILE_NAME_FIELD, format!("{}.json", uuid.scalar()?)))
        }
        (FILE_NAME_FIELD, _) if from == Tsondb => Some(Node::new(
            "id",
            ids.id(&entry.name, &file_name::uuid(field.text())?.into(), "id", to),
        )),
        (FILE_NAME_FIELD | FILE_ID_FIELD, V1 | Tsondb) => None,
        ("id" | FILE_NAME_FIELD | FILE_ID_FIELD, _) => Some(field.clone()),
        ("category" | "category_id", _) => {
            Some(Node::new(if to == Flat { "category_id" } else { "category" }, reference(field)?))
        }
        ("skills", _) => Some(list(name)),
        (PRIMARY_CULTURES | "primaryPatronCultures", V1 | Tsondb) if entry.name == PATRON => None,
        (PRIMARY_CULTURES | "primaryPatronCultures", _) => {
            Some(list(if to == V1 { "primaryPatronCultures" } else { PRIMARY_CULTURES }))
        }
        (TRANSLATIONS, _) => translations(names(entry)),
        (_, V1) => None,
        ("powers", _) => Some(powers(
            levels(field)
                .map(|level| level.iter().filter_map(|power| Power::parse(power, from)).collect()),
            to,
            ids,
        )),
        ("ae_cost", _) => Some(field.clone()),
        ("improvement_cost", _) => {
            let cost = field.as_text().or_else(|| word_in(field, from))?;
            Some(Node::new(name, if to == Tsondb { spell_word(cost, to) } else { cost.into() }))
        }
        (_, Flat | Wrapped | Early) => None,
        (
            "common_advantages" | "common_disadvantages" | "common_spellworks",
            Tuple | V2 | Tsondb,
        ) => Some(list(name)).filter(|items| to != Tsondb || !items.children().is_empty()),
        _ => None,
    }
}

/// The items of each of the three levels of `powers`, whether that is a mapping or a list.
pub(super) fn levels(powers: &Node) -> [&[Node]; 3] {
    std::array::from_fn(|index| {
        let is_list = matches!(powers.value, Value::List(_));
        let level =
            if is_list { powers.children().get(index) } else { powers.child(LEVELS[index]) };
        level.map_or(&[][..], Node::children)
    })
}

pub(super) fn powers(levels: [Vec<Power>; 3], to: Generation, ids: &mut Ids<'_, '_>) -> Node {
    let mut spell = |mut power: Power| {
        match &mut power.subject {
            Subject::Entry(reference) => *reference = ids.convert(reference, "powers", to),
            Subject::Combat(_) if power.amount.is_none() && to != Tsondb => {
                ids.ledger.fill(
                    &ids.record,
                    "powers > level2 > value",
                    "1",
                    "only tsondb may leave it out",
                );
                power.amount = Some(1);
            }
            Subject::Combat(_) => {}
        }
        power.spell(to)
    };
    let levels = LEVELS.into_iter().zip(levels).map(|(name, level)| {
        Node::list(name, without_forbidden_repeats(level.into_iter().map(&mut spell).collect(), to))
    });
    match to {
        V2 | Tsondb => Node::map("powers", levels),
        _ => Node::list("powers", levels.map(|level| level.value)),
    }
}

/// `translations`, with one name for each locale that upstream's pattern allows.
pub(super) fn translations<'a>(names: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Node> {
    let mut seen = HashSet::default();
    let names = names.filter_map(|(locale, name)| {
        let locale = full_locale(locale).filter(|full| seen.insert(full.clone()))?;
        Some(Node::map(locale, [Node::leaf("name", name)]))
    });
    Some(Node::map(TRANSLATIONS, names)).filter(|translations| !translations.children().is_empty())
}

/// `de-DE` for `de`. Upstream wants a region, and takes only two letters for each part.
pub(super) fn full_locale(locale: &str) -> Option<String> {
    const REGIONS: [(&str, &str); 10] = [
        ("cs", "CZ"),
        ("da", "DK"),
        ("el", "GR"),
        ("en", "US"),
        ("ja", "JP"),
        ("ko", "KR"),
        ("pt", "BR"),
        ("sv", "SE"),
        ("uk", "UA"),
        ("zh", "CN"),
    ];
    let (language, region) = locale.split_once(['-', '_']).unwrap_or_else(|| {
        (locale, REGIONS.iter().find(|pair| pair.0 == locale).map_or(locale, |pair| pair.1))
    });
    let is_part =
        |part: &str| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_part(language) && is_part(region))
        .then(|| format!("{}-{}", language.to_lowercase(), region.to_uppercase()))
}
