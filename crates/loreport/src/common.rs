//! The common representation: records of any format as programs read them.

use loreport_engine::Input;
use loreport_ir::entry::{self, Ledger, Text};
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::map::Map;
use serde::Serialize;
use serde_json::value::RawValue;

/// What `loreport show --format json` prints.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Records {
    /// The version of this form.
    pub loreport: u64,
    /// The records, file by file and in their order there.
    pub records: Vec<Record>,
}

/// One record.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Record {
    /// The path of its dataset, with `/`.
    pub file: String,
    /// The dataset's format.
    pub format: &'static str,
    /// The dataset's dialect.
    pub dialect: &'static str,
    /// Its kind. What lies outside a file's records is of kind `document`.
    pub kind: String,
    /// Its id, or its name if it has none.
    pub key: String,
    /// Its name, or its id if it has none.
    pub label: String,
    /// All its fields, in its format's own words, as the IR file has them.
    #[cfg_attr(feature = "schemas", schemars(with = "serde_json::Map<String, serde_json::Value>"))]
    pub fields: Box<RawValue>,
    /// What it has in common with the records of other games, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Entry>,
}

/// What games share.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Entry {
    /// Its name in each language.
    pub names: Vec<Name>,
    /// The group that it is filed under.
    pub category: Option<String>,
    /// Free labels.
    pub tags: Vec<String>,
    /// What is written about it.
    pub texts: Texts,
    /// Where it is printed.
    pub source: Source,
    /// What it makes better or worse, as far as other games can say that.
    pub modifiers: Vec<Modifier>,
    /// What a character needs first.
    pub prerequisites: Option<Prerequisites>,
    /// What it costs.
    pub costs: Costs,
}

/// A name in one language.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Name {
    /// A tag such as `de-DE`, if the format has them.
    pub locale: Option<String>,
    /// The name.
    pub text: String,
}

/// The sentences about an entry.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Texts {
    /// What it is or does.
    pub description: Option<String>,
    /// What speaks against it.
    pub drawback: Option<String>,
}

/// A place in a book.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Source {
    /// The book's code.
    pub book: Option<String>,
    /// The page.
    pub page: Option<String>,
}

/// A bonus or a penalty.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Modifier {
    /// The skill, attribute or combat value, in English.
    pub subject: String,
    /// By how much, in the game's own units.
    pub amount: Option<i64>,
    /// The format's own word for this sort of modifier, such as `skillgroup`, or `d` for sizes of a die.
    pub form: Option<&'static str>,
    /// When it applies, if not always.
    pub condition: Option<String>,
    /// The option that grants it, if the player has to pick.
    pub choice: Option<String>,
}

/// What a character must have first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Prerequisites {
    /// Whether one of the needs is enough.
    pub any: bool,
    /// The needs.
    pub needs: Vec<Need>,
}

/// One thing that a character must have.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Need {
    /// Its name.
    pub name: String,
    /// The lowest level that will do.
    pub level: u32,
}

/// Prices, in the game's own units.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Costs {
    /// The price of having it.
    pub base: Option<i64>,
    /// The price of each further level.
    pub per_level: Option<i64>,
}

impl Records {
    /// The records of `inputs` that are wanted.
    pub(crate) fn of<'a>(
        inputs: impl Iterator<Item = &'a Input>,
        is_wanted: impl Fn(&loreport_ir::Record) -> bool,
    ) -> Self {
        let mut records = Vec::new();
        for input @ Input { dataset, .. } in inputs {
            let entries = input
                .format
                .migration()
                .to_entries(dataset, &mut Ledger::new(&Map::default(), None));
            let mut entries: foldhash::HashMap<_, _> =
                entries.into_iter().rev().map(|entry| (entry.record, entry)).collect();
            let schema = input.schema();
            records.extend(
                dataset.records.iter().enumerate().filter(|(_, record)| is_wanted(record)).map(
                    |(index, record)| Record {
                        file: crate::describe::with_slashes(&input.path),
                        format: dataset.format,
                        dialect: dataset.dialect,
                        kind: record.kind().to_owned(),
                        key: record.key().to_owned(),
                        label: record.label().to_owned(),
                        fields: RawValue::from_string(loreport_engine::show::fields_json(
                            record,
                            schema.as_ref(),
                        ))
                        .expect("the IR file's fields are JSON"),
                        entry: entries.remove(&index).map(Entry::from),
                    },
                ),
            );
        }
        Self { loreport: STORED_VERSION, records }
    }

    /// These records as JSON.
    pub fn to_json(&self) -> String {
        loreport_report::printable_json(
            serde_json::to_string_pretty(self).expect("records are plain data"),
        ) + "\n"
    }
}

impl From<entry::Entry> for Entry {
    fn from(entry: entry::Entry) -> Self {
        let text = |text: Option<Text>| text.map(|text| text.value);
        let modifier = |modifier: entry::Modifier| Modifier {
            subject: modifier.subject.value,
            amount: modifier.amount,
            form: Some(modifier.form).filter(|form| !form.is_empty()),
            condition: modifier.condition,
            choice: modifier.choice.map(|choice| choice.label.value),
        };
        let need = |entry::Need { name, level }| Need { name, level };
        Self {
            names: entry
                .names
                .into_iter()
                .map(|name| Name { locale: name.locale, text: name.text.value })
                .collect(),
            category: text(entry.category),
            tags: entry.tags.into_iter().map(|tag| tag.value).collect(),
            texts: Texts { description: text(entry.description), drawback: text(entry.drawback) },
            source: Source { book: text(entry.book), page: text(entry.page) },
            modifiers: entry.modifiers.into_iter().map(modifier).collect(),
            prerequisites: entry.prerequisites.map(|own| Prerequisites {
                any: own.value.is_any,
                needs: own.value.needs.into_iter().map(need).collect(),
            }),
            costs: Costs {
                base: entry.cost.map(|cost| cost.value),
                per_level: entry.level_cost.map(|cost| cost.value),
            },
        }
    }
}
