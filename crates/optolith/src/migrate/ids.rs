//! Between the numbers of the YAML dialects and the UUIDs of tsondb.
//!
//! The map's `[ids]` pairs them, as in `"skill.10" = "<uuid>"`, and one map serves both ways.
//! A UUID that it lacks gets a stand-in, which is reported as filled. A number that it lacks stops
//! the conversion, since the game would take any stand-in for one of its own.

use foldhash::{HashMap, HashSet};
use loreport_ir::Value;
use loreport_ir::entry::Ledger;
use loreport_ir::map::MapTable;
use uuid::Uuid;

use crate::dialect::Generation;
use crate::file_name::is_uuid;
use crate::terms::{Entity, Referent};

/// In tsondb a patron's cultures are tribes, which have UUIDs of their own.
pub(super) const TRIBE: &str = "tribe";

pub(super) struct Ids<'i, 'l> {
    pub(super) ledger: &'i mut Ledger<'l>,
    /// The label of the record that stand-ins are reported under.
    pub(super) record: String,
    /// For `kind.id`, the same entity's id of the other sort.
    pairs: HashMap<String, String>,
    stand_ins: HashSet<String>,
    /// The keys of the entries that are being converted, whose numbers are theirs to choose.
    own: HashSet<String>,
    /// For each kind, the last number that was tried as a stand-in.
    last_numbers: HashMap<String, i64>,
}

impl<'i, 'l> Ids<'i, 'l> {
    pub(super) fn new(ledger: &'i mut Ledger<'l>) -> Self {
        let mut pairs = HashMap::default();
        for (key, word) in ledger.map.pairs(MapTable::Ids) {
            let Some((kind, id)) = key.split_once('.') else { continue };
            let is_number = |text: &str| text.parse::<u32>().is_ok();
            if is_uuid(id) && is_number(&word.text) || is_number(id) && is_uuid(&word.text) {
                pairs.insert(key.to_owned(), word.text.clone());
                pairs.insert(format!("{kind}.{}", word.text), id.to_owned());
            } else if !is_number(&word.text) && (is_uuid(id) || is_number(id)) {
                ledger.mistake(word, "an id is a whole number or a UUID");
            }
        }
        let (stand_ins, own, last_numbers) = Default::default();
        Self { ledger, record: String::new(), pairs, stand_ins, own, last_numbers }
    }

    /// `reference` as `to` spells it. `field` is where it stands.
    pub(super) fn spell(&mut self, reference: &Entity, field: &str, to: Generation) -> Value {
        self.convert(reference, field, to).spell(to)
    }

    /// `reference` with the sort of id that `to` has.
    pub(super) fn convert(&mut self, reference: &Entity, field: &str, to: Generation) -> Entity {
        let kind = if field == "culture" { TRIBE } else { reference.target.key() };
        Entity { target: reference.target, id: self.id(kind, &reference.id, field, to) }
    }

    /// The number of the `target` that `id` names, if it is one or the map has one.
    pub(super) fn number(&mut self, target: Referent, id: &Value) -> Option<i64> {
        let kind = if target == Referent::Culture { TRIBE } else { target.key() };
        let text = id.scalar()?;
        let key = format!("{kind}.{text}");
        let number = text.parse::<i64>().ok().or_else(|| self.pairs.get(&key)?.parse().ok());
        match number {
            None => self.ledger.ask(MapTable::Ids, &key, "the number that v2 has for each UUID"),
            Some(number) if is_uuid(text) => {
                self.ledger.way_back.decide(MapTable::Ids, &key, &number.to_string())
            }
            Some(_) => {}
        }
        number
    }

    /// `id`, of an entity of `kind`, as a number or a UUID, whichever `to` has.
    pub(super) fn id(&mut self, kind: &str, id: &Value, field: &str, to: Generation) -> Value {
        let (text, wants_uuid) = (id.scalar().unwrap_or_default(), to == Generation::Tsondb);
        if is_uuid(text) == wants_uuid {
            return id.clone();
        }
        let key = format!("{kind}.{text}");
        let other =
            self.pairs.get(&key).cloned().unwrap_or_else(|| self.stand_in(kind, text, wants_uuid));
        if self.stand_ins.contains(&key) {
            let sort = if wants_uuid {
                "the UUID that tsondb has for each number"
            } else {
                "the number that v2 has for each UUID"
            };
            self.ledger.ask(MapTable::Ids, &key, sort);
            let reason = if wants_uuid {
                "the map has no id for it, so this is a stand-in that the game does not know"
            } else {
                "the map has no number for it, so it got the next free one"
            };
            if field == "id" {
                self.ledger.undecided.remove(&(MapTable::Ids, key.clone()));
                self.own.insert(key.clone());
            } else if !wants_uuid && !self.own.contains(&key) {
                self.ledger.undecided.insert((MapTable::Ids, key.clone()));
            }
            self.ledger.fill(&self.record, field, &format!("{other} for {key}"), reason);
        }
        self.ledger.way_back.decide(MapTable::Ids, &key, &other);
        other.parse::<i64>().map_or_else(|_| other.as_str().into(), Value::from)
    }

    fn stand_in(&mut self, kind: &str, id: &str, wants_uuid: bool) -> String {
        let key = format!("{kind}.{id}");
        let other = if wants_uuid {
            stand_in_uuid(&key)
        } else {
            let last = self.last_numbers.entry(kind.to_owned()).or_default();
            *last += 1;
            while self.pairs.contains_key(&format!("{kind}.{last}")) {
                *last += 1;
            }
            last.to_string()
        };
        self.pairs.insert(key.clone(), other.clone());
        self.stand_ins.insert(key);
        other
    }
}

/// A UUID that follows from `key`, so that reruns agree.
pub(super) fn stand_in_uuid(key: &str) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("optolith {key}").as_bytes()).to_string()
}
