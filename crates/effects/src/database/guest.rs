//! Entries of one database that are to join another. Every list counts its ids from 1, so an id
//! alone does not say that two entries are the same.

use foldhash::HashMap;
use loreport_ir::{Dataset, Node, Record, SECTION_FIELD};

use super::ids::ID_FIELD;
use super::list_address;
use crate::label;
use crate::schema::Fields;

/// `guest` with the ids of the same entries in `host`, no ids for the others, and no attributes
/// on its root, which say what program wrote a file.
pub(crate) fn admit(guest: &Dataset, host: &Dataset) -> Dataset {
    let mut partners: Vec<Option<&Record>> = vec![None; guest.records.len()];
    let mut is_taken = vec![false; host.records.len()];
    let id_and_name: Key = |it| (&it.identity.id, &it.identity.name, Vec::new());
    let id_and_content: Key = |it| (&it.identity.id, "", content(it));
    let name: Key = |it| ("", &it.identity.name, Vec::new());
    for key in [id_and_name, name, id_and_content] {
        let mut free: HashMap<_, Vec<usize>> = HashMap::default();
        for (index, record) in host.records.iter().enumerate().rev().filter(|it| !is_taken[it.0]) {
            free.entry((list(record), key(record))).or_default().push(index);
        }
        for (record, partner) in guest.records.iter().zip(&mut partners).filter(|it| it.1.is_none())
        {
            if let Some(index) = free.get_mut(&(list(record), key(record))).and_then(Vec::pop) {
                (*partner, is_taken[index]) = (Some(&host.records[index]), true);
            }
        }
    }
    let records = guest.records.iter().zip(partners).map(|(record, partner)| {
        let mut fields = record.fields.clone();
        let id = partner.and_then(|it| it.fields.child(ID_FIELD));
        match (fields.children_mut().iter_mut().find(|it| it.name == ID_FIELD), id) {
            (Some(own), Some(id)) => own.value = id.value.clone(),
            _ if record.is_document() => fields.children_mut().retain(|it| !it.is_attribute()),
            _ => drop(fields.remove(ID_FIELD)),
        }
        Record::new(fields, &Fields)
    });
    guest.with_records(records.collect())
}

/// What two records of one list must share to be the same entry.
type Key = for<'a> fn(&'a Record) -> (&'a str, &'a str, Vec<&'a Node>);

fn list(record: &Record) -> (&str, &str) {
    let section = record.fields.text_of(SECTION_FIELD).unwrap_or(super::EFFECTS);
    (record.kind(), list_address(section))
}

/// All but the name.
fn content(record: &Record) -> Vec<&Node> {
    record.fields.children().iter().filter(|field| field.name != label::NAME).collect()
}
