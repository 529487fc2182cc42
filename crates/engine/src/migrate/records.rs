//! Makes a dataset of the records that a mapping has made.

use loreport_ir::{Dataset, FILE_NAME_FIELD, Format, Node, Record};

/// A dataset like `like` with these records. A schema may depend on the records, hence two passes.
pub(super) fn identified(
    format: &dyn Format,
    like: &Dataset,
    records: impl Iterator<Item = Node>,
) -> Dataset {
    let schema = format.schema(like);
    let mut dataset =
        like.with_records(records.map(|fields| Record::new(fields, schema.as_ref())).collect());
    let schema = format.schema(&dataset);
    dataset.records.iter_mut().for_each(|record| record.identity = schema.identify(&record.fields));
    dataset
}

/// `dataset` with what writing it adds, such as its documents, if it can be written.
pub(super) fn as_written(format: &dyn Format, dataset: &Dataset) -> Option<Dataset> {
    let mut read = format.read(&format.write(dataset).ok()?, &format.hints_for(dataset)).ok()?;
    // The name of a file that is yet to be placed says nothing.
    for document in read.records.iter_mut().filter(|record| record.is_document()) {
        document.fields.remove(FILE_NAME_FIELD);
    }
    Some(read)
}
