//! The user's translations of vocabulary, from the file given with `--map`.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Diagnostic, Node, Span};

/// A table of the map, other than `[fields]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MapTable {
    /// The groups that records are filed under.
    Categories,
    /// Whatever a modifier acts on: skills, attributes and combat values.
    Skills,
    /// Book codes.
    Books,
    /// Free labels.
    Tags,
    /// Where or to whom a record is open: biomes and cultures.
    Availability,
    /// Identifiers. A key may name a kind first, as in `skill.10`.
    Ids,
    /// The names by which records refer to others.
    Names,
    /// Values for fields that the source lacks. A key is a field, or one of [`DEFAULTS`].
    Defaults,
}

impl MapTable {
    /// Every table, in the order of a starter map.
    pub const ALL: [Self; 8] = [
        Self::Categories,
        Self::Skills,
        Self::Books,
        Self::Tags,
        Self::Availability,
        Self::Ids,
        Self::Names,
        Self::Defaults,
    ];

    /// The table of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.name() == name)
    }

    /// Its name in the file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Categories => "categories",
            Self::Skills => "skills",
            Self::Books => "books",
            Self::Tags => "tags",
            Self::Availability => "availability",
            Self::Ids => "ids",
            Self::Names => "names",
            Self::Defaults => "defaults",
        }
    }
}

/// The keys of `[defaults]` that serve every format, and whether each may hold a list.
pub const DEFAULTS: [(&str, bool); 8] = [
    ("advantage", false),
    ("availability", true),
    ("book", false),
    ("category", false),
    ("disadvantage", false),
    ("locale", false),
    ("page", false),
    ("skills", true),
];

/// One value in the map.
#[derive(Clone, Debug)]
pub struct Word {
    /// The value. It is never empty: an empty value is a decision that is still to be made.
    pub text: String,
    /// Where it stands in the map's text.
    pub span: Span,
}

/// Tables of words and what each becomes.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The user's own element, attribute or column name for each field of the format: the
    /// `[fields]` table, as in `level = "Rank"`. An empty name says that nothing holds the field.
    pub fields: BTreeMap<String, String>,
    /// The other tables. Only a default has more than one word.
    pub tables: BTreeMap<MapTable, BTreeMap<String, Vec<Word>>>,
    /// The `[records]` tables, which say where a file's records are. Each is named after its kind,
    /// if it states one, and holds some of `at`, `key` and `label`.
    pub records: Vec<Node>,
    /// The `[[table]]` entries. If there are any, only those tables are read.
    pub choices: Vec<TableChoice>,
    /// The name and the text of the file, for pointing at a mistake.
    pub source: Option<Arc<(String, String)>>,
}

/// What the user says of one table in a workbook. What they leave out is worked out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableChoice {
    /// The name of its sheet. Without one, this is about every sheet.
    pub sheet: Option<String>,
    /// Its cells, as `A5:F20`, or `A5:F` to the end of the sheet.
    pub range: Option<String>,
    /// The number of the row that has its headings, or 0 if none has.
    pub header: Option<u32>,
    /// The numbers of the rows that are left out.
    pub skip: Vec<u32>,
    /// The numbers of the rows that are records, whatever they look like.
    pub keep: Vec<u32>,
    /// The kind of its records.
    pub kind: Option<String>,
    /// Whether what is hidden or struck out is read too.
    pub hidden: bool,
    /// The names in its rows that are to be read as others, so that such a row adds a record beside its namesake.
    pub rename: BTreeMap<String, String>,
    /// Its own `[fields]`, which override the map's.
    pub fields: BTreeMap<String, String>,
}

impl Map {
    /// What `table` gives for `key`.
    pub fn words(&self, table: MapTable, key: &str) -> &[Word] {
        self.tables.get(&table).and_then(|table| table.get(key)).map_or(&[], Vec::as_slice)
    }

    /// What `key` becomes, if `table` says.
    pub fn word(&self, table: MapTable, key: &str) -> Option<&Word> {
        self.words(table, key).first()
    }

    /// Every key of `table` with what it becomes.
    pub fn pairs(&self, table: MapTable) -> impl Iterator<Item = (&str, &Word)> {
        let entries = self.tables.get(&table).into_iter().flatten();
        entries.filter_map(|(key, words)| Some((key.as_str(), words.first()?)))
    }

    /// Makes `key` become `text`, unless it becomes something already.
    pub fn decide(&mut self, table: MapTable, key: &str, text: &str) {
        let words = self.tables.entry(table).or_default().entry(key.to_owned());
        words.or_insert_with(|| vec![Word { text: text.to_owned(), span: Span::default() }]);
    }

    /// `problem`, pointing at `span` in the map's file.
    pub fn locate(&self, problem: Diagnostic, span: Span) -> Diagnostic {
        let Some((file, text)) = self.source.as_deref() else { return problem };
        let before = &text[..text.floor_char_boundary(span.range().start)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let mut problem = problem.at(span).in_file(file);
        problem.locate(text, before.matches('\n').count() + 1, line_start);
        problem
    }
}
