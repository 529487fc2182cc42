//! The columns of one kind of record: which field a heading means, and which heading a field gets.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use foldhash::HashMap;
use loreport_ir::columns::{CellType, Column, HOLE, IdStyle};
use loreport_ir::{Dataset, Diagnostic, Format, Model, Node, Record, Schema, Str, wording};
use loreport_shape::{Class, Field};

use crate::dotted;
use crate::notation::quoting;

/// Holds, in the general notation, the fields of a record that has too many for columns.
pub(crate) const MORE: &str = "#more";
/// Lists a record's fields in order, where the columns alone would not give the record back.
pub(crate) const ORDER: &str = "#order";
/// Lists the errors that a record had when it was exported, which no edit is to be blamed for.
pub(crate) const KNOWN_ERRORS: &str = "#known errors";
/// The field that names an item's parent while the item is a row.
pub(crate) const PARENT: &str = "#parent";
/// Shows the comments that stand with a record in its file.
pub(crate) const COMMENTS: &str = "#comments";
/// Starts the heading that says what a table holds.
pub(crate) const MARK: &str = "#table ";
/// Starts the heading of a column of the user's own remarks.
pub(crate) const REMARK: &str = "//";
/// Ends the heading of a column that holds more of a value too long for one cell.
pub(crate) const CONTINUED: &str = " (continued)";

/// Whether `heading` is that of the stamps. In a table, it goes on to say how many rows there were.
pub(crate) fn is_stamp_heading(heading: &str) -> bool {
    heading.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(STAMP))
}

/// One child: its name, and how many siblings of that name come before it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NthChild {
    pub(crate) name: Str,
    pub(crate) nth: usize,
}

/// The way from a record to a field.
pub(crate) type Address = Vec<NthChild>;

/// What a heading means.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ColumnRole {
    Field(Address),
    More,
    Order,
    KnownErrors,
    Stamp,
    Comments,
    Mark,
    Remark,
}

pub(crate) struct Columns<'a> {
    pub(crate) format: &'a dyn Format,
    pub(crate) kind: &'a str,
    pub(crate) schema: &'a dyn Schema,
    pub(crate) declared: Vec<Column>,
    /// The names of the fields that the records have.
    present: BTreeSet<Str>,
    /// The same names, by their [simplified](simplify) forms.
    simplified: HashMap<String, Str>,
    /// See [`Schema::whole_groups`].
    whole_groups: Option<&'a [Vec<Str>]>,
    records: Vec<&'a Record>,
    shape: OnceLock<Field>,
    learned_id: OnceLock<Option<(Str, IdStyle)>>,
    /// The heading of the parent's column, if the records are nested in others.
    parent_heading: Option<String>,
}

impl<'a> Columns<'a> {
    /// The columns for `records`, which are those of one kind in `dataset`.
    pub(crate) fn new(
        format: &'a dyn Format,
        dataset: &Dataset,
        schema: &'a dyn Schema,
        kind: &'a str,
        records: impl IntoIterator<Item = &'a Record>,
    ) -> Self {
        let (records, whole_groups): (Vec<_>, _) =
            (records.into_iter().collect(), schema.whole_groups(kind));
        let mut present = BTreeSet::new();
        for Record { fields, .. } in &records {
            let flat = whole_groups.map(|whole| dotted::spread(fields, whole, schema.model()));
            // A table may have one column for a whole group.
            let own = fields
                .children()
                .iter()
                .filter(|field| flat.is_none() || !field.name.contains('.'));
            for Node { name, .. } in own.chain(flat.iter().flat_map(Node::children)) {
                if !present.contains(name) {
                    present.insert(name.clone());
                }
            }
        }
        let simplified = present.iter().map(|name| (simplify(name), name.clone())).collect();
        Self {
            format,
            kind,
            schema,
            declared: format.tabular().columns(dataset, kind),
            present,
            simplified,
            whole_groups,
            records,
            shape: OnceLock::new(),
            learned_id: OnceLock::new(),
            parent_heading: None,
        }
    }

    /// These columns for the rows of a nested list, whose parents stand under this heading.
    pub(crate) fn under_parent(mut self, heading: String) -> Self {
        // What a format declares for the records of a kind need not hold inside other records.
        self.declared.retain(|column| column.path.len() == 1);
        self.declared.push(Column::field(PARENT, CellType::Text));
        // The rows of a nested list keep each group in one cell.
        let fields = self.records.iter().flat_map(|record| record.fields.children());
        let present: BTreeSet<_> = fields.map(|field| field.name.clone()).collect();
        let simplified = present.iter().map(|name| (simplify(name), name.clone())).collect();
        Self { parent_heading: Some(heading), whole_groups: None, present, simplified, ..self }
    }

    /// Declares the columns again, for other data of the same dialect.
    pub(crate) fn declare_from(&mut self, dataset: &Dataset) {
        self.declared = Self::new(self.format, dataset, self.schema, self.kind, []).declared;
    }

    /// The names of the records' fields, in their usual order.
    pub(crate) fn learned_order(&self) -> impl Iterator<Item = &str> {
        let learn = || {
            let flat: Vec<_> =
                self.records.iter().map(|record| self.flatten(&record.fields)).collect();
            Field::learn(&flat)
        };
        self.shape.get_or_init(learn).children().iter().map(Field::name)
    }

    pub(crate) fn model(&self) -> Model {
        self.schema.model()
    }

    pub(crate) fn flatten(&self, fields: &Node) -> Node {
        if let Some(whole) = self.whole_groups {
            return dotted::spread(fields, whole, self.model());
        }
        let tabular = self.format.tabular();
        let flat =
            tabular.flatten(fields).filter(|flat| tabular.unflatten(flat).as_ref() == Some(fields));
        flat.unwrap_or_else(|| fields.clone())
    }

    /// Whether nested values have columns of their own.
    pub(crate) fn are_dotted(&self) -> bool {
        self.whole_groups.is_some()
    }

    /// The way to the field at `address` in a record itself, where the address has a dotted name.
    pub(crate) fn steps(&self, address: &[NthChild]) -> Address {
        match address {
            [NthChild { name, nth }] if self.are_dotted() => {
                let mut steps: Address =
                    dotted::split(name).into_iter().map(|name| NthChild { name, nth: 0 }).collect();
                steps.iter_mut().last().into_iter().for_each(|last| last.nth = *nth);
                steps
            }
            _ => address.to_vec(),
        }
    }

    pub(crate) fn unflatten(&self, row: Node) -> Node {
        if self.are_dotted() {
            return dotted::gather(row, self.model());
        }
        self.format.tabular().unflatten(&row).unwrap_or(row)
    }

    /// The name of the id field, and how a new id is made. Where the format does not say, the records do.
    pub(crate) fn id(&self) -> Option<(&str, IdStyle)> {
        let declared = self.declared.iter().find_map(|column| Some((column.path[0], column.id?)));
        declared.or_else(|| {
            self.learned_id
                .get_or_init(|| self.learn_id())
                .as_ref()
                .map(|(field, style)| (field.as_str(), *style))
        })
    }

    fn learn_id(&self) -> Option<(Str, IdStyle)> {
        let first = self
            .records
            .first()
            .filter(|first| !first.identity.id.is_empty() && self.parent_heading.is_none())?;
        let field =
            &first.fields.children().iter().find(|field| field.text() == first.identity.id)?.name;
        let all = |is_id: fn(&str) -> bool| {
            self.records.iter().all(|record| {
                record.fields.text_of(field).is_some_and(|id| id == record.identity.id && is_id(id))
            })
        };
        if all(|id| id.parse::<u32>().is_ok()) {
            Some((field.clone(), IdStyle::NextInteger))
        } else if all(|id| uuid::Uuid::try_parse(id).is_ok()) {
            Some((field.clone(), IdStyle::Guid))
        } else {
            let ids = || self.records.iter().map(|record| &record.identity.id);
            let length = first.identity.id.len();
            let are_tokens = all(|id| id.bytes().all(|byte| byte.is_ascii_alphanumeric()))
                && ids().all(|id| id.len() == length)
                && 2 * ids().filter(|id| Class::is_id(id)).count() > self.records.len();
            are_tokens.then(|| (field.clone(), IdStyle::Token(length)))
        }
    }

    /// The position among the declared columns of the one for `address`.
    pub(crate) fn position(&self, address: &[NthChild]) -> Option<usize> {
        let mut columns = self.declared.iter();
        columns
            .position(|column| column.path.len() == address.len() && leads_through(column, address))
    }

    pub(crate) fn cell_type(&self, address: &[NthChild]) -> &CellType {
        self.position(address).map_or(&CellType::Any, |index| &self.declared[index].cell_type)
    }

    /// The heading for `address`. A name that would be taken for another is put in quotes.
    pub(crate) fn heading(&self, address: &[NthChild]) -> String {
        if let Some(heading) = &self.parent_heading
            && address[0].name == PARENT
        {
            return heading.clone();
        }
        let column = self.position(address).map(|index| &self.declared[index]);
        let mut steps = column.into_iter().flat_map(|column| column.path.iter().zip(address));
        let hole = steps.find(|(pattern, _)| pattern.ends_with(HOLE));
        let number = match address[0].nth {
            0 => String::new(),
            nth => format!(" {}", nth + 1),
        };
        let plain = match (column, hole) {
            (Some(column), Some((&HOLE, step))) => return column.heading.replace(HOLE, &step.name),
            (Some(column), Some((_, step))) => {
                return column.heading.replace(HOLE, &(step.nth + 1).to_string());
            }
            (Some(column), None) => format!("{}{number}", column.heading),
            (None, _) => format!("{}{number}", address[0].name),
        };
        let is_clear = !plain.trim().is_empty()
            && !quoting::is_fragile(&plain)
            && !plain.ends_with(CONTINUED)
            && self.role(&plain).is_ok_and(|role| role == ColumnRole::Field(address.to_vec()));
        if is_clear { plain } else { quoting::quote(&address[0].name) + &number }
    }

    /// What `heading` means. One that is not known is a new field, unless it looks like a slip.
    pub(crate) fn role(&self, heading: &str) -> Result<ColumnRole, Diagnostic> {
        if let Some(role) = self.known_role(heading) {
            return Ok(role);
        }
        let heading = heading.trim();
        let (name, nth) = split_number(heading);
        let hole = heading.matches(|letter: char| letter.is_ascii_digit()).collect::<String>();
        let declared = self.declared.iter().map(|column| {
            column.heading.replace(HOLE, if hole.is_empty() { column.usual_key } else { &hole })
        });
        let declared: Vec<_> = declared.collect();
        let known = declared.iter().map(String::as_str).chain(self.present.iter().map(Str::as_str));
        let problem = |message: String| Diagnostic::error("unknown-heading", message);
        let is_xml_name = self.steps(&[NthChild { name: name.into(), nth }]).iter().all(
            |NthChild { name, .. }| {
                name.strip_prefix(['@', '#']).unwrap_or(name).char_indices().all(|(at, letter)| {
                    letter.is_alphabetic()
                        || letter == '_'
                        || (at > 0 && "0123456789.:-".contains(letter))
                })
            },
        );
        if let Some(near) = wording::closest(heading, known) {
            let help = format!(
                "did you mean `{near}`? For a new field of this name, put the heading in double \
                 quotes"
            );
            Err(problem(format!("there is no column `{heading}`")).help(help))
        } else if self.model() == Model::Markup && !is_xml_name {
            let help = format!(
                "use one word for a new field, or start the heading with {REMARK} to keep the \
                 column out of the file"
            );
            Err(problem(format!("`{heading}` cannot be the name of a field")).help(help))
        } else {
            Ok(top_level(name, nth))
        }
    }

    /// What `heading` means, if it is one of ours, a declared column or a field of the records.
    pub(crate) fn known_role(&self, heading: &str) -> Option<ColumnRole> {
        let heading = heading.trim();
        let own = [
            (MORE, ColumnRole::More),
            (ORDER, ColumnRole::Order),
            (KNOWN_ERRORS, ColumnRole::KnownErrors),
            (COMMENTS, ColumnRole::Comments),
        ];
        if let Some((_, role)) =
            own.into_iter().find(|column_role| column_role.0.eq_ignore_ascii_case(heading))
        {
            return Some(role);
        } else if is_stamp_heading(heading) {
            return Some(ColumnRole::Stamp);
        } else if heading.starts_with(MARK) {
            return Some(ColumnRole::Mark);
        } else if heading.starts_with(REMARK) {
            return Some(ColumnRole::Remark);
        } else if self.parent_heading.as_deref() == Some(heading) {
            return Some(top_level(PARENT, 0));
        }
        let (name, nth) = split_number(heading);
        if let Some((name, "")) = quoting::unquote(name) {
            return Some(top_level(&name, nth));
        }
        let declared =
            |heading| self.declared.iter().find_map(|column| declared_address(column, heading));
        let repeated = || declared(name).filter(|address| address.len() == 1);
        let present = || self.present.get(name).or_else(|| self.simplified.get(&simplify(name)));
        (declared(heading).map(ColumnRole::Field))
            .or_else(|| repeated().map(|address| top_level(&address[0].name, nth)))
            .or_else(|| present().map(|name| top_level(name, nth)))
    }
}

/// Whether the path of `column` starts with `address`.
pub(crate) fn leads_through(column: &Column, address: &[NthChild]) -> bool {
    let matches = |(pattern, step): (&&str, &NthChild)| match pattern.strip_suffix(HOLE) {
        Some("") => step.nth == 0 && (column.key)(&step.name).is_some_and(|key| key == step.name),
        Some(name) => step.name.as_str() == name,
        None => step.name.as_str() == *pattern && (step.nth == 0 || column.path.len() == 1),
    };
    address.len() <= column.path.len() && column.path.iter().zip(address).all(matches)
}

/// The address of `column` with its hole filled.
pub(crate) fn address_of(column: &Column, hole: &str) -> Option<Address> {
    let step = |pattern: &&str| {
        Some(match pattern.strip_suffix(HOLE) {
            Some("") => NthChild { name: (column.key)(hole)?.into(), nth: 0 },
            Some(name) => NthChild { name: name.into(), nth: ordinal(hole)? },
            None => NthChild { name: (*pattern).into(), nth: 0 },
        })
    };
    column.path.iter().map(step).collect()
}

fn declared_address(column: &Column, heading: &str) -> Option<Address> {
    let mut patterns = std::iter::once(&column.heading).chain(column.aliases);
    patterns.find_map(|pattern| match pattern.split_once(HOLE) {
        None if has_same_letters(pattern, heading) => address_of(column, column.usual_key),
        None => None,
        Some((before, after)) => {
            let mut letters = heading.chars();
            let next = |letter: &char| is_significant(*letter);
            let same = |wanted: char, found: char| wanted.eq_ignore_ascii_case(&found);
            let fits = significant(before)
                .all(|wanted| letters.find(next).is_some_and(|c| same(wanted, c)))
                && (significant(after).rev())
                    .all(|wanted| letters.rfind(next).is_some_and(|c| same(wanted, c)));
            let hole = letters.as_str().trim_matches(|letter: char| !letter.is_alphanumeric());
            if fits { address_of(column, hole) } else { None }
        }
    })
}

fn top_level(name: &str, nth: usize) -> ColumnRole {
    ColumnRole::Field(vec![NthChild { name: name.into(), nth }])
}

/// `advantage 2` is the second field of that name.
fn split_number(heading: &str) -> (&str, usize) {
    let split = heading.rsplit_once(' ').and_then(|(name, number)| Some((name, ordinal(number)?)));
    split.filter(|(_, nth)| *nth > 0).unwrap_or((heading, 0))
}

fn ordinal(number: &str) -> Option<usize> {
    usize::from(number.parse::<u16>().ok()?).checked_sub(1)
}

/// `text` without what people vary freely: case, spaces and punctuation.
pub(crate) fn simplify(text: &str) -> String {
    significant(text).collect()
}

/// Whether two texts are the same once [simplified](simplify). Their first letters mostly settle it.
fn has_same_letters(one: &str, other: &str) -> bool {
    match (one.as_bytes().first(), other.as_bytes().first()) {
        (Some(a), Some(b))
            if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !a.eq_ignore_ascii_case(b) =>
        {
            false
        }
        _ => one == other || significant(one).eq(significant(other)),
    }
}

fn significant(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|letter| is_significant(*letter)).flat_map(char::to_lowercase)
}

fn is_significant(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '@' | '#')
}

/// The heading of the column of stamps.
pub(crate) const STAMP: &str = "#stamp";
