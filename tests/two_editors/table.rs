//! A table of things, and the edits that two people make to it.
//!
//! Every value is a number that is written once, for one thing. So a result shows who wrote each of
//! its values, and whether it stands where it was put.

use std::collections::BTreeSet;

use proptest::prelude::*;

const NAMES: [&str; 12] = [
    "Adder", "Bittern", "Crake", "Dipper", "Egret", "Ferret", "Grebe", "Heron", "Ibis", "Jackdaw",
    "Kestrel", "Linnet",
];

/// Values lie from here up, and nothing else in a file does.
const FIRST_VALUE: u32 = 7_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Row {
    /// Which thing this is, whatever its id and name have become.
    thing: u32,
    pub(super) id: u32,
    pub(super) name: &'static str,
    /// The last may be absent.
    pub(super) values: [Option<u32>; 3],
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub(super) rows: Vec<Row>,
    /// Whose copy this is. It sets the values and the new things of two editors apart.
    editor: u32,
    written: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    Set(usize, usize),
    Rename(usize),
    SwapNames(usize, usize),
    /// Removes a row, and gives its name to another.
    TakeName(usize, usize),
    SwapIds(usize, usize),
    /// Removes a row, and closes the gap in the ids.
    RemoveAndRenumber(usize),
    Remove(usize),
    /// Adds a row with the next free id, which may be that of a removed one.
    Add,
    Move(usize, usize),
}

pub(super) fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let (row, pair) = (|| 0..60_usize, || (0..60_usize, 0..60_usize));
    let edit = prop_oneof![
        6 => (row(), 0..3_usize).prop_map(|(row, field)| Edit::Set(row, field)),
        1 => row().prop_map(Edit::Rename),
        1 => pair().prop_map(|(one, other)| Edit::SwapNames(one, other)),
        1 => pair().prop_map(|(one, other)| Edit::TakeName(one, other)),
        1 => pair().prop_map(|(one, other)| Edit::SwapIds(one, other)),
        1 => row().prop_map(Edit::RemoveAndRenumber),
        1 => row().prop_map(Edit::Remove),
        1 => Just(Edit::Add),
        1 => pair().prop_map(|(from, to)| Edit::Move(from, to)),
    ];
    prop::collection::vec(edit, 1..3)
}

/// The thing that `value` was written for.
pub(super) fn owner(value: u32) -> u32 {
    value % 100
}

/// The values in `text`.
pub(super) fn values_in(text: &str) -> BTreeSet<u32> {
    let numbers =
        text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| digits.len() == 7);
    numbers
        .filter_map(|digits| digits.parse().ok())
        .filter(|number| *number >= FIRST_VALUE)
        .collect()
}

impl Table {
    pub(super) fn new() -> Self {
        let mut table = Self { rows: Vec::new(), editor: 0, written: 0 };
        (0..6).for_each(|_| table.edit(Edit::Add));
        table
    }

    /// The copy of `editor`, counted from 1, after `edits`.
    pub(super) fn edited(&self, editor: u32, edits: &[Edit]) -> Self {
        let mut copy = Self { editor, written: 0, ..self.clone() };
        edits.iter().for_each(|edit| copy.edit(*edit));
        copy
    }

    pub(super) fn values(&self) -> BTreeSet<u32> {
        self.rows.iter().flat_map(|row| row.values).flatten().collect()
    }

    /// What this copy has made of `row`.
    pub(super) fn version_of(&self, row: &Row) -> Option<&Row> {
        self.rows.iter().find(|own| own.thing == row.thing)
    }

    fn value_for(&mut self, thing: u32) -> u32 {
        self.written += 1;
        FIRST_VALUE + 100_000 * self.editor + 100 * self.written + thing
    }

    fn free_name(&self) -> &'static str {
        let mut names =
            NAMES.into_iter().cycle().skip(3 * self.editor as usize + self.written as usize);
        names.find(|name| self.rows.iter().all(|row| row.name != *name)).unwrap()
    }

    fn edit(&mut self, edit: Edit) {
        let count = self.rows.len();
        match edit {
            Edit::Set(row, field) => {
                self.rows[row % count].values[field] =
                    Some(self.value_for(self.rows[row % count].thing));
            }
            Edit::Rename(row) => self.rows[row % count].name = self.free_name(),
            Edit::SwapNames(one, other) => {
                (self.rows[one % count].name, self.rows[other % count].name) =
                    (self.rows[other % count].name, self.rows[one % count].name);
            }
            Edit::TakeName(removed, taker) => {
                let name = self.rows.remove(removed % count).name;
                self.rows[taker % (count - 1)].name = name;
            }
            Edit::SwapIds(one, other) => {
                (self.rows[one % count].id, self.rows[other % count].id) =
                    (self.rows[other % count].id, self.rows[one % count].id);
            }
            Edit::RemoveAndRenumber(row) => {
                let freed = self.rows.remove(row % count).id;
                self.rows.iter_mut().filter(|row| row.id > freed).for_each(|row| row.id -= 1);
            }
            Edit::Remove(row) => drop(self.rows.remove(row % count)),
            Edit::Add => {
                let thing = 30 * self.editor + self.written;
                let id = self.rows.iter().map(|row| row.id).max().unwrap_or(0) + 1;
                // A new thing under both the id and the name of a removed one would be that one, edited.
                let name = if self.editor == 0 {
                    NAMES[count]
                } else {
                    NAMES[4 + 2 * self.editor as usize + self.written as usize % 2]
                };
                let name = if self.rows.iter().any(|row| row.name == name) {
                    self.free_name()
                } else {
                    name
                };
                let values = [Some(self.value_for(thing)), Some(self.value_for(thing)), None];
                self.rows.push(Row { thing, id, name, values });
            }
            Edit::Move(from, to) => {
                let row = self.rows.remove(from % count);
                self.rows.insert(to % count, row);
            }
        }
    }
}
