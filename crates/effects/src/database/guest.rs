//! Entries of one database that are to join another. Every list counts its ids from 1, so an id
//! alone does not say that two entries are the same.

use loreport_ir::{Dataset, Matching, Node, Record, SECTION_FIELD};

use super::ids::ID_FIELD;
use super::list_address;
use crate::label;
use crate::schema::Fields;

/// `guest` with the ids of the same entries in `host`, no ids for the others, and no attributes
/// on its root, which say what program wrote a file.
pub(crate) fn admit(guest: &Dataset, host: &Dataset) -> Dataset {
    let id_and_name: Key = |it| (&it.identity.id, &it.identity.name, Vec::new());
    let id_and_content: Key = |it| (&it.identity.id, "", content(it));
    let name: Key = |it| ("", &it.identity.name, Vec::new());
    let mut matching = Matching::new(&guest.records, &host.records);
    for key in [id_and_name, name, id_and_content] {
        let key = |record| Some((list(record), key(record)));
        matching.pass(key, key);
    }
    let records = guest.records.iter().zip(matching.right_of).map(|(record, partner)| {
        let mut fields = record.fields.clone();
        let id = partner.and_then(|at| host.records[at].fields.child(ID_FIELD));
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
