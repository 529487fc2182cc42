//! The fields that a column may hold: those that the format declares, and those that the target's
//! records show.

use loreport_ir::columns::{CellType, Column, HOLE, IdStyle};
use loreport_ir::headings::{Clue, Sureness, Values};
use loreport_ir::map::Table;
use loreport_ir::wording::fold;
use loreport_ir::{Diagnostic, Number, Schema, wording};
use uuid::Uuid;

use super::Target;
use crate::cell;
use crate::columns::{Address, Columns, Role, address_of};

/// With fewer records than this, a field that all of them have may still be optional.
const ENOUGH_RECORDS: usize = 10;

/// The fields of one kind of record.
pub(super) struct Fields<'a> {
    pub(super) target: Target<'a>,
    pub(super) columns: Columns<'a>,
    pub(super) all: Vec<Field>,
    /// Whether any name may be a field, since neither the format nor a record says otherwise.
    pub(super) is_open: bool,
}

pub(super) struct Field {
    /// Its heading in loreport's own sheets.
    pub(super) heading: String,
    pub(super) address: Address,
    pub(super) clue: Option<Clue>,
    pub(super) vocabulary: Vec<String>,
    pub(super) is_required: bool,
}

impl<'a> Fields<'a> {
    pub(super) fn new(target: Target<'a>, schema: &'a dyn Schema, kind: &'a str) -> Self {
        let Target { format, model, .. } = target;
        let columns = Columns::new(format, model, schema, kind, model.of_kind(kind));
        let learned =
            loreport_shape::Field::learn(model.of_kind(kind).map(|record| &record.fields));
        let is_declared = format.tabular().kinds(model.dialect).contains(&kind);
        let is_open = !is_declared && learned.count() == 0;
        let mut fields = Self { target, columns, all: Vec::new(), is_open };

        for position in 0..fields.columns.declared.len() {
            let column = &fields.columns.declared[position];
            let vocabulary = column.vocabulary.clone();
            if let Some(address) = address_of(column, &fields.usual_key(column)) {
                fields.entry(address).vocabulary.extend(vocabulary);
            }
        }
        for child in learned.children().iter().filter(|child| !child.name().starts_with('#')) {
            // A field that is spread over several columns has none of its own.
            let is_spread = |field: &Field| field.address[0].name == child.name();
            let address = top_level(child.name());
            if fields.position(&address).is_none() && fields.all.iter().any(is_spread) {
                continue;
            }
            let is_id = fields.columns.id().is_some_and(|(id, _)| id == child.name());
            let field = fields.entry(address);
            field.is_required =
                !is_id && child.is_always_present() && learned.count() >= ENOUGH_RECORDS;
            field.vocabulary.extend(child.vocabulary().into_iter().map(str::to_owned));
        }
        for clue in format.migration().clues(model.dialect, kind) {
            let address = fields.exact(clue.field).unwrap_or_else(|| top_level(clue.field));
            let field = fields.entry(address);
            field.is_required |= clue.is_required;
            field.clue.get_or_insert(clue);
        }
        fields
    }

    /// What fills the hole of a column whose heading leaves it out. `Name` is in the map's language.
    fn usual_key(&self, column: &Column) -> String {
        let locale = self.target.map.word(Table::Defaults, "locale");
        let key = locale.and_then(|locale| (column.key)(&locale.text));
        key.unwrap_or_else(|| column.usual_key.to_owned())
    }

    pub(super) fn position(&self, address: &Address) -> Option<usize> {
        self.all.iter().position(|field| field.address == *address)
    }

    pub(super) fn at(&self, address: &Address) -> Option<&Field> {
        Some(&self.all[self.position(address)?])
    }

    fn entry(&mut self, address: Address) -> &mut Field {
        let position = self.position(&address).unwrap_or_else(|| {
            let heading = self.heading(&address);
            let vocabulary = Vec::new();
            self.all.push(Field { heading, address, clue: None, vocabulary, is_required: false });
            self.all.len() - 1
        });
        &mut self.all[position]
    }

    /// The key of a field in a map. That needs no quotes to tell it from a slip.
    pub(super) fn heading(&self, address: &Address) -> String {
        self.columns.heading(address).trim_matches('"').to_owned()
    }

    /// Whether `headings` include, to the letter, every one that loreport's own table would have.
    pub(super) fn are_all_headed<'h>(&self, headings: impl Iterator<Item = &'h str>) -> bool {
        let Target { format, model, .. } = self.target;
        let headings: Vec<_> = headings.collect();
        let is_headed = |column: &Column| {
            let (before, after) = column.heading.split_once(HOLE).unwrap_or((column.heading, ""));
            headings.iter().any(|heading| heading.starts_with(before) && heading.ends_with(after))
        };
        format.tabular().kinds(model.dialect).contains(&self.columns.kind)
            && self.columns.declared.iter().filter(|column| column.is_always_shown).all(is_headed)
    }

    /// The field that `heading` is the own name of.
    pub(super) fn exact(&self, heading: &str) -> Option<Address> {
        let Some(Role::Field(address)) = self.columns.known_role(heading) else {
            let field = self.all.iter().find(|field| fold(&field.heading) == fold(heading))?;
            return Some(field.address.clone());
        };
        let is_alias = |column: &&Column| {
            column.heading.contains(HOLE) && column.aliases.iter().any(|a| fold(a) == fold(heading))
        };
        match self.columns.declared.iter().find(is_alias) {
            Some(column) => address_of(column, &self.usual_key(column)),
            None => Some(address),
        }
    }

    /// The field that `key` means in the map's `table`: `source` and `book` are both Chummer's.
    pub(super) fn named(&self, key: &str, table: &str) -> Result<Address, Diagnostic> {
        let by_clue = self.all.iter().filter_map(|field| {
            let (sureness, rank) = field.clue.as_ref()?.judge(key)?;
            (sureness == Sureness::Likely).then_some((rank, &field.address))
        });
        match (self.exact(key), by_clue.min()) {
            (Some(address), _) => Ok(address),
            (None, Some((_, address))) if !self.is_open || key == "book" => Ok(address.clone()),
            _ if self.is_open => Ok(top_level(key)),
            _ => {
                let known = self.all.iter().map(|field| field.heading.as_str());
                let kind = self.columns.kind;
                let message = format!("the map's [{table}] has `{key}`, which is no {kind} field");
                let problem = Diagnostic::error("unknown-field", message)
                    .help(format!("use {}", wording::series(known.clone(), "or")));
                Err(problem.suggest(key, known))
            }
        }
    }

    /// Whether `text` reads as a value of the field at `address`.
    pub(super) fn reads(&self, address: &Address, text: &str) -> bool {
        cell::read(text, self.columns.cell_type(address), self.columns.model()).is_ok()
    }

    /// Whether `text` could be meant for the field at `address`, if need be through the map.
    pub(super) fn accepts(&self, address: &Address, text: &str) -> bool {
        let clue = self.at(address).and_then(|field| field.clue.as_ref());
        let respelled = clue.and_then(|clue| (clue.respell)(text));
        let text = respelled.as_deref().unwrap_or(text);
        let id = self.columns.id().filter(|(name, _)| address[0].name == *name);
        match (id.map(|(_, style)| style), clue.map(|clue| clue.values)) {
            (Some(IdStyle::Guid), _) => Uuid::try_parse(text).is_ok(),
            (Some(IdStyle::NextInteger), _) => Number::parse(text).is_some(),
            (Some(_), _) => {
                let is_name = text.starts_with(char::is_uppercase) || text.contains(' ');
                !is_name && text.contains(char::is_alphabetic) && self.reads(address, text)
            }
            (_, Some(Values::Numbers)) => text.contains(|letter: char| letter.is_ascii_digit()),
            (_, Some(Values::Notation(recognises))) => recognises(text),
            (_, Some(Values::Names | Values::Prose)) => text.contains(char::is_alphabetic),
            _ => clue.is_some_and(|clue| clue.table.is_some()) || self.reads(address, text),
        }
    }

    /// The field's own spelling of `word`, if that is one of the words that it chooses from.
    pub(super) fn own_word<'w>(&self, field: &'w Field, word: &'w str) -> Option<&'w str> {
        let folded = fold(word);
        let mut words = field.vocabulary.iter().map(String::as_str);
        let listed = words.clone().find(|own| *own == word);
        let listed = listed.or_else(|| words.find(|own| !folded.is_empty() && fold(own) == folded));
        let is_spelled = || self.is_spelled(field) && self.reads(&field.address, word);
        listed.or_else(|| is_spelled().then_some(word))
    }

    /// Whether the format reads the field's cells itself, and so knows all of its words.
    pub(super) fn is_spelled(&self, field: &Field) -> bool {
        matches!(self.columns.cell_type(&field.address), CellType::Spelled(_))
    }

    /// Whether one cell of the field may list several words.
    pub(super) fn is_list(&self, field: &Field) -> bool {
        matches!(self.columns.cell_type(&field.address), CellType::List | CellType::Spelled(_))
    }

    /// Whether people spread the field over numbered columns, as `Skill 1` and `Skill 2`.
    pub(super) fn may_be_spread(&self, field: &Field) -> bool {
        matches!(field.values(), Values::Prose | Values::Notation(_))
            || (self.is_list(field)
                && field.table().is_some_and(|table| table != Table::Categories))
    }
}

impl Field {
    /// The table of the map that translates this field's words.
    pub(super) fn table(&self) -> Option<Table> {
        self.clue.as_ref()?.table
    }

    /// The field's own spelling of `text`, if that is another.
    pub(super) fn respell(&self, text: &str) -> Option<String> {
        (self.clue.as_ref()?.respell)(text)
    }

    pub(super) fn values(&self) -> Values {
        self.clue.as_ref().map_or(Values::Any, |clue| clue.values)
    }
}

pub(super) fn top_level(name: &str) -> Address {
    vec![crate::columns::Step { name: name.into(), nth: 0 }]
}
