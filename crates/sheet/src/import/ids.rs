//! Gives new records their ids, the same on every run, and catches an id that was copied.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::columns::IdStyle;
use loreport_ir::{Diagnostic, Node, Record, SECTION_FIELD, Str, Value, fingerprint};
use uuid::Uuid;

use crate::columns::Columns;
use crate::import::group::RowResult;
use crate::place::CellPlace;

/// Changing this would give a row that was imported before another id.
const NAMESPACE: Uuid = Uuid::from_u128(0x6c6f_7265_706f_4274_8073_6865_6574_0001);

/// Gives an id to each new record among `outcomes` that has none. Those of `base` are taken.
pub(super) fn assign(base: &[&Record], columns: &Columns<'_>, outcomes: &mut [RowResult<'_>]) {
    let Some((field, style)) = columns.id() else { return };
    let lacks_id = |outcome: &RowResult<'_>| {
        outcome.was.is_none() && !outcome.is_verbatim && outcome.fields.child(field).is_none()
    };
    let example = base.iter().find_map(|record| record.fields.child(field));
    if !outcomes.iter().any(lacks_id) || (!base.is_empty() && example.is_none()) {
        return;
    }
    let known = base
        .iter()
        .map(|record| &record.fields)
        .chain(outcomes.iter().map(|outcome| &outcome.fields));
    let taken: HashSet<Str> =
        known.filter_map(|fields| fields.text_of(field).map(Str::from)).collect();
    let highest = taken.iter().filter_map(|id| id.parse().ok()).max().unwrap_or(0);
    let mut mint = Mint { style, taken, highest, attempts: HashMap::new() };
    for outcome in outcomes.iter_mut().filter(|outcome| lacks_id(outcome)) {
        let Some(mut id) = mint.next(&Record::new(outcome.fields.clone(), columns.schema)) else {
            continue;
        };
        if example.is_some_and(|example| example.as_text().is_some()) {
            id = id.scalar().unwrap_or_default().into();
        }
        let fields = outcome.fields.children_mut();
        let position = fields.iter().take_while(|field| field.is_attribute()).count();
        fields.insert(position, Node::new(field, id));
    }
}

/// An error for each new record that lacks an id, where all of `base` have one and none can be made.
pub(super) fn missing(
    base: &[&Record],
    columns: &Columns<'_>,
    outcomes: &[RowResult<'_>],
) -> Vec<Diagnostic> {
    if !columns.format.about().is_fallback
        || base.is_empty()
        || base.iter().any(|record| {
            let id = record.identity.id.as_str();
            id.is_empty() || record.fields.text_of(loreport_ir::pack::FILE_FIELD) == Some(id)
        })
    {
        return Vec::new();
    }
    let new = outcomes
        .iter()
        .filter(|outcome| outcome.was.is_none())
        .map(|outcome| Record::new(outcome.fields.clone(), columns.schema));
    let problem = Diagnostic::error("missing-id", "this row has no id, and every other has one")
        .help("type one that no other row has");
    new.filter(|record| record.identity.id.is_empty())
        .map(|record| problem.clone().on(&record, &record.fields))
        .collect()
}

/// The id that `record` would get as a new row of a table in which `taken` are in use.
pub fn new_id(style: IdStyle, record: &Record, taken: &[&str]) -> Option<Value> {
    let highest = taken.iter().filter_map(|id| id.parse().ok()).max().unwrap_or(0);
    let taken = taken.iter().copied().map(Str::from).collect();
    Mint { style, taken, highest, attempts: HashMap::new() }.next(record)
}

struct Mint {
    style: IdStyle,
    taken: HashSet<Str>,
    highest: i64,
    /// How many ids have been tried for each seed.
    attempts: HashMap<String, usize>,
}

impl Mint {
    fn next(&mut self, record: &Record) -> Option<Value> {
        let seed = match (self.style, record.identity.name.as_str()) {
            (IdStyle::NextInteger, _) => {
                self.highest = self.highest.checked_add(1)?;
                return Some(self.highest.into());
            }
            (IdStyle::OnWriting, _) => return None,
            (IdStyle::Derived(derive), _) => derive(&record.fields)?,
            (IdStyle::Guid | IdStyle::Token(_), "") => fingerprint([&record.fields]),
            (IdStyle::Guid | IdStyle::Token(_), name) => format!("{} {name}", record.kind()),
        };
        let attempt = self.attempts.entry(seed.clone()).or_default();
        loop {
            *attempt += 1;
            let mut id = if *attempt == 1 { seed.clone() } else { format!("{seed}_{attempt}") };
            let hash = |text: &str| Uuid::new_v5(&NAMESPACE, text.as_bytes());
            match self.style {
                IdStyle::Guid => id = hash(&id).to_string(),
                IdStyle::Token(length) => {
                    let parts =
                        (0..).map(|part| hash(&format!("{id} {part}")).simple().to_string());
                    id = parts.flat_map(String::into_bytes).map(char::from).take(length).collect();
                }
                _ => {}
            }
            if self.taken.insert(id.as_str().into()) {
                return Some(id.as_str().into());
            }
        }
    }
}

/// An error for each row that has newly taken the id of another record of its kind.
pub(super) fn duplicates(
    base: &[&Record],
    columns: &Columns<'_>,
    outcomes: &[RowResult<'_>],
) -> Vec<Diagnostic> {
    let Some((field, _)) = columns.id() else { return Vec::new() };
    let key = |fields: &Node| {
        let id = fields.text_of(field).map(str::trim).filter(|id| !id.is_empty())?;
        Some((fields.text_of(SECTION_FIELD).map(Str::from), Str::from(id)))
    };
    let (settled, new): (Vec<_>, Vec<_>) = (outcomes.iter()).partition(|outcome| {
        outcome.was.is_some_and(|was| key(&base[was].fields) == key(&outcome.fields))
    });
    let mut owners: HashMap<_, _> = settled
        .iter()
        .filter_map(|outcome| Some((key(&outcome.fields)?, &outcome.fields)))
        .collect();
    let errors = new.iter().filter_map(|outcome| {
        let owner = *owners.entry(key(&outcome.fields)?).or_insert(&outcome.fields);
        if std::ptr::eq(owner, &outcome.fields) {
            return None;
        }
        let id = outcome.fields.child(field)?;
        let (text, row) = (id.text(), CellPlace::of(owner.span)?.row + 1);
        let problem = Diagnostic::error("duplicate-id", format!("row {row} has the id {text} too"))
            .help("clear the id of the copied row, and it gets a new one");
        Some(problem.on(&Record::new(outcome.fields.clone(), columns.schema), id))
    });
    errors.collect()
}
