//! Law 7: a value that the input did not set out to change survives, or the command stops.

mod disk;
mod layers;
mod model;
mod outputs;
mod workbooks;

use crate::support::memory::Memory;

/// One mentor on one line. Its id follows from `number`.
fn mentor(number: usize, name: &str, advantage: &str, page: &str) -> String {
    format!(
        "<mentor><id>0000abcd-0000-4000-8000-{number:012}</id><name>{name}</name>\
         <advantage>{advantage}</advantage><disadvantage>Bane {number}</disadvantage>\
         <source>SR5</source><page>{page}</page></mentor>\n"
    )
}

fn file_of(mentors: impl IntoIterator<Item = String>) -> String {
    format!("<chummer>\n<mentors>\n{}</mentors>\n</chummer>\n", String::from_iter(mentors))
}

/// Four mentors, on pages 11 to 14.
fn mentors() -> String {
    let names = (1..).zip(["Heron", "Otter", "Moth", "Leech"]);
    file_of(names.map(|(n, name)| mentor(n, name, &format!("Boon {n}"), &format!("1{n}"))))
}

/// The cells of a new mentor's row.
fn new_row(name: &str) -> [(&str, &str); 5] {
    [("name", name), ("advantage", name), ("disadvantage", name), ("source", "SR5"), ("page", "7")]
}

/// `mentors.xml`, and `m.xlsx` exported from it.
fn exported() -> Memory {
    let mut memory = Memory::with(&[("mentors.xml", &mentors())]);
    memory.convert("mentors.xml", "m.xlsx");
    memory
}
