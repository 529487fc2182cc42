//! Random sequences of export, copy, rename, move, edit and import, judged by a plain model.
//!
//! Every value that is typed is unique, so each value in the file shows who put it there.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::{exported, mentor};
use crate::support::laws::{seeded, share};
use crate::support::memory::Memory;
use crate::support::workbook::Workbook;

const FILE: &str = "mentors.xml";
const FIELDS: [&str; 3] = ["advantage", "disadvantage", "page"];

/// Each record's fields by its name.
type Records = BTreeMap<String, BTreeMap<&'static str, String>>;

#[derive(Clone, Copy, Debug)]
enum Edit {
    Set { record: usize, field: usize },
    Add,
    Remove { record: usize },
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Export,
    KeepCopy,
    /// Gives a workbook a new name, perhaps in another folder. Its sidecar stays behind.
    Rename(usize),
    /// Renames the workbook, and exports another under the name that it had.
    SetAside,
    /// Gives the file back a value that it has had.
    Revert(usize),
    /// Edits the copy, and saves it over the workbook.
    SaveCopyOverWorkbook(Edit),
    EditWorkbook(usize, Edit),
    EditFile(Edit),
    Import(usize),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let edit = || {
        prop_oneof![
            4 => (0..6_usize, 0..FIELDS.len()).prop_map(|(record, field)| Edit::Set { record, field }),
            1 => Just(Edit::Add),
            1 => (0..6_usize).prop_map(|record| Edit::Remove { record }),
        ]
    };
    let which = || prop_oneof![4 => Just(0), 1 => Just(1)];
    let action = prop_oneof![
        1 => Just(Action::Export),
        1 => Just(Action::KeepCopy),
        2 => which().prop_map(Action::Rename),
        1 => Just(Action::SetAside),
        3 => (0..6_usize).prop_map(Action::Revert),
        2 => edit().prop_map(Action::SaveCopyOverWorkbook),
        6 => (which(), edit()).prop_map(|(which, edit)| Action::EditWorkbook(which, edit)),
        3 => edit().prop_map(Action::EditFile),
        6 => which().prop_map(Action::Import),
    ];
    prop::collection::vec(action, 4..20)
}

/// A cell, or with no field a whole record.
type Place = (String, Option<&'static str>);

/// One workbook, and what its user did to it.
#[derive(Clone)]
struct Book {
    cells: Workbook,
    names: Vec<String>,

    /// The edits that no import has saved yet. A removed record has no value.
    unsaved: BTreeMap<Place, Option<String>>,
}

struct Model {
    memory: Memory,
    books: [Book; 2],
    paths: [String; 2],
    /// The name, the field and the value of what imports have overwritten.
    overwritten: Vec<(String, &'static str, String)>,
    first_export: Book,
    tokens: usize,
    /// Two copies that delete the same row cannot be told from one, so none does.
    deleted_rows: BTreeSet<String>,
    /// Whether the file has been changed by anything but imports of one and the same workbook.
    has_diverged: bool,
}

#[derive(Debug, Default)]
struct Tally {
    merges: usize,
    conflicts: usize,
    second_copies: usize,
}

impl Model {
    fn new(memory: Memory) -> Self {
        let first_export = fresh_book(&memory, "m.xlsx");
        let books = [first_export.clone(), first_export.clone()];
        Self {
            memory,
            books,
            paths: ["m.xlsx", "copy.xlsx"].map(str::to_owned),
            overwritten: Vec::new(),
            first_export,
            tokens: 100,
            deleted_rows: BTreeSet::new(),
            has_diverged: false,
        }
    }

    fn act(&mut self, action: Action, tally: &mut Tally) {
        match action {
            Action::Export => self.export(),
            // A copy that has a part of an import looks just like a cell that was changed back.
            Action::KeepCopy if !self.books[0].unsaved.is_empty() => {}
            Action::KeepCopy => {
                self.books[1] = self.books[0].clone();
                self.rename(1);
            }
            Action::Rename(which) => self.rename(which),
            Action::SetAside => {
                self.books[1] = self.books[0].clone();
                self.rename(1);
                self.memory.0.remove(&self.paths[0]);
                self.memory.convert(FILE, &self.paths[0]);
                self.books[0] = fresh_book(&self.memory, &self.paths[0]);
            }
            Action::Revert(choice) => self.revert(choice),
            Action::SaveCopyOverWorkbook(edit) => {
                if self.edit_workbook(1, edit) {
                    // The copy leaves its own place, where the first export is put back.
                    self.books[0] =
                        std::mem::replace(&mut self.books[1], self.first_export.clone());
                    self.rename(1);
                    self.has_diverged = true;
                }
            }
            Action::EditWorkbook(which, edit) => drop(self.edit_workbook(which, edit)),
            Action::EditFile(edit) => self.edit_file(edit),
            Action::Import(which) => self.import(which, tally),
        }
    }

    fn token(&mut self) -> usize {
        self.tokens += 1;
        self.tokens
    }

    fn rename(&mut self, which: usize) {
        let number = self.token();
        self.memory.0.remove(&self.paths[which]);
        self.paths[which] = format!("{}m ({number}).xlsx", ["", "sent/", "kept/"][number % 3]);
    }

    fn revert(&mut self, choice: usize) {
        let Some((name, field, value)) = self.overwritten.iter().rev().nth(choice % 3) else {
            return;
        };
        let mut data = self.memory.session().read(FILE, &Default::default()).unwrap();
        if data.set(name, &[field], value).is_ok() {
            self.memory.run(|session| session.write(&data, FILE, &Default::default())).unwrap();
            self.has_diverged = true;
        }
    }

    fn export(&mut self) {
        self.memory.write(&self.paths[0], self.books[0].cells.to_bytes());
        if self.memory.try_convert(FILE, &self.paths[0], |_| {}).is_ok() {
            self.require_in_file(0);
            self.books[0] = fresh_book(&self.memory, &self.paths[0]);
        }
    }

    /// Returns whether there was such an edit to make.
    fn edit_workbook(&mut self, which: usize, edit: Edit) -> bool {
        let token = self.token().to_string();
        let book = &mut self.books[which];
        let (place, value) = match edit {
            Edit::Set { record, field } => {
                let (name, field) = (book.names[record % book.names.len()].clone(), FIELDS[field]);
                book.cells.set(&name, field, &token);
                ((name, Some(field)), Some(token))
            }
            Edit::Add => {
                let name = new_name(self.tokens);
                let cells = FIELDS.map(|field| (field, token.as_str()));
                book.cells.add_row(&[&[("name", &*name), ("source", "SR5")], &cells[..]].concat());
                book.names.push(name.clone());
                ((name, None), Some(token))
            }
            Edit::Remove { record } => {
                let index = record % book.names.len();
                if book.names.len() < 4 || !self.deleted_rows.insert(book.names[index].clone()) {
                    return false;
                }
                let name = book.names.remove(index);
                book.cells.delete_row(&name);
                book.unsaved.retain(|(edited, _), _| *edited != name);
                ((name, None), None)
            }
        };

        book.unsaved.insert(place, value);
        true
    }

    fn edit_file(&mut self, edit: Edit) {
        let token = self.token();
        let mut data = self.memory.session().read(FILE, &Default::default()).unwrap();
        let names: Vec<_> = records(&self.memory).into_keys().collect();
        match edit {
            Edit::Set { record, field } => {
                let name = &names[record % names.len()];
                data.set(name, &[FIELDS[field]], &token.to_string()).unwrap();
            }
            Edit::Remove { record } if names.len() > 3 => {
                data.remove_record(&names[record % names.len()]).unwrap();
            }
            Edit::Add | Edit::Remove { .. } => {
                let text = token.to_string();
                let added = mentor(token, &new_name(token), &text, &text) + "</mentors>";
                self.has_diverged = true;
                return self.memory.replace(FILE, "</mentors>", &added);
            }
        }
        self.memory.run(|session| session.write(&data, FILE, &Default::default())).unwrap();
        self.has_diverged = true;
    }

    fn import(&mut self, which: usize, tally: &mut Tally) {
        self.has_diverged |= which == 1;
        self.memory.write(&self.paths[which], self.books[which].cells.to_bytes());
        let before = records(&self.memory);
        if let Err(error) = self.memory.try_convert(&self.paths[which], FILE, |_| {}) {
            let message = error.to_string();
            // Deleting the row of the last import, and editing another, is a second copy's look.
            let takes_back = self.books[which].unsaved.values().any(Option::is_none);
            assert!(self.has_diverged || takes_back, "a false stop: {message}");
            tally.conflicts += usize::from(message.contains("[conflict]"));
            tally.second_copies += usize::from(message.contains("second copy"));
            return;
        }
        tally.merges += usize::from(self.has_diverged);
        let (after, book) = (records(&self.memory), &self.books[which]);
        for (name, fields) in before {
            for (field, value) in fields {
                let now = after.get(&name).map(|fields| &fields[field]);
                let place = (name.clone(), now.and(Some(field)));
                let is_meant = book.unsaved.contains_key(&place);
                self.overwritten.extend(
                    now.filter(|now| **now != value).map(|_| (name.clone(), field, value.clone())),
                );
                assert!(now == Some(&value) || is_meant, "{name} lost its {field}, {value}");
            }
        }
        self.require_in_file(which);
        self.books[which].unsaved.clear();
    }

    /// Asserts that the file has each of a workbook's unsaved edits.
    fn require_in_file(&self, which: usize) {
        let file = records(&self.memory);
        for ((name, field), value) in &self.books[which].unsaved {
            match field {
                Some(field) => {
                    assert_eq!(file.get(name).map(|fields| &fields[field]), value.as_ref())
                }
                None => assert_eq!(file.contains_key(name), value.is_some(), "{name}"),
            }
        }
    }
}

/// A name that is nothing like any other.
fn new_name(token: usize) -> String {
    char::from(b'A' + (token % 26) as u8).to_string().repeat(6)
}

fn fresh_book(memory: &Memory, path: &str) -> Book {
    Book {
        cells: Workbook::read(&memory.bytes(path)),
        names: records(memory).into_keys().collect(),
        unsaved: BTreeMap::new(),
    }
}

/// The file's records, by a reader that is not loreport's.
fn records(memory: &Memory) -> Records {
    let text = memory.read(FILE);
    let document = roxmltree::Document::parse(&text).unwrap();
    let mut records = Records::new();
    for mentor in document.descendants().filter(|node| node.has_tag_name("mentor")) {
        let text_of = |tag: &str| {
            let field = mentor.children().find(|child| child.has_tag_name(tag));
            field.and_then(|field| field.text()).unwrap().to_owned()
        };
        let fields = FIELDS.map(|field| (field, text_of(field))).into();
        assert!(records.insert(text_of("name"), fields).is_none(), "a mentor is there twice");
    }
    records
}

#[test]
fn no_sequence_of_edits_and_imports_loses_work() {
    let (start, tally) = (exported(), std::cell::RefCell::new(Tally::default()));
    let result = TestRunner::new(seeded(1000)).run(&actions(), |actions| {
        let mut model = Model::new(start.clone());
        for action in actions {
            model.act(action, &mut tally.borrow_mut());
        }
        Ok(())
    });
    result.unwrap();
    // Stopping every time would lose nothing too, and so would sequences that never diverge.
    let tally = tally.into_inner();
    assert!(tally.merges > share(1000) as usize, "{tally:?}");
    assert!(tally.conflicts.min(tally.second_copies) > share(30) as usize, "{tally:?}");
}
