//! Keeps the parts of the output that the input has no way to bring, and so cannot mean to remove.

use std::borrow::Cow;

use foldhash::HashSet;
use loreport_ir::{DOCUMENT, Dataset, Record, Result, Syntax};
use loreport_report::notes::{Converting, Note};

use crate::native::Basis;
use crate::stored::upgrade;
use crate::write::{Incoming, Manner};
use crate::{Input, native};

/// `incoming`'s data with the files that it lacks, and with whatever its own files cannot express,
/// as `current` has them. `None` if there are none.
pub(super) fn with_kept_parts(
    incoming: &Incoming<'_>,
    current: &Input,
) -> Result<Option<(Dataset, Vec<Note>)>> {
    let (format, is_update) = (incoming.format, matches!(incoming.manner, Manner::Update(_)));
    let (mut dataset, mut notes) = (Cow::Borrowed(&incoming.dataset), Vec::new());

    let present: HashSet<_> = incoming.dataset.of_kind(DOCUMENT).map(Record::key).collect();
    let keys = current.dataset.of_kind(DOCUMENT).map(Record::key);
    let lacking: Vec<_> =
        keys.filter(|key| !present.is_empty() && !present.contains(key)).collect();
    if !lacking.is_empty()
        && let Some(collapsed) = format.file_set().collapse(&current.dataset, &lacking)
    {
        let kept = collapsed.of_kind(DOCUMENT).filter(|record| lacking.contains(&record.key()));
        // Reading the files back spreads the kept ones over the records, and must lose nothing else.
        native::require_same_data(format, &dataset, &format.write(&dataset)?)?;
        dataset.to_mut().records.extend(kept.cloned());
        dataset = Cow::Owned(format.read(&format.write(&dataset)?, &format.hints_for(&dataset))?);
        notes.extend(lacking.iter().map(|&key| Converting::KeptFile(key.to_owned()).into()));
    }
    if let Some((reconciled, kept)) = format.reconcile(&dataset, &current.dataset, is_update) {
        dataset = Cow::Owned(reconciled);
        notes.extend((!is_update).then(|| Converting::Kept(kept).into()));
    }
    if has_tags(&current.dataset)
        && !knows_tags(incoming.source)
        && let Some(tagged) = upgrade::with_tags(format, &dataset, current.basis())?
    {
        dataset = Cow::Owned(tagged);
    }
    Ok(if let Cow::Owned(dataset) = dataset { Some((dataset, notes)) } else { None })
}

fn has_tags(dataset: &Dataset) -> bool {
    dataset.records.iter().any(|record| record.fields.has_tags())
}

/// Whether a value of `input` that has no YAML tag is meant to have none.
fn knows_tags(input: &Input) -> bool {
    match input.basis() {
        Basis::Layout(layout) if layout.has_yaml() => true,
        Basis::Files(files) if files.iter().any(|file| file.parsed.syntax == Syntax::Yaml) => true,
        _ => has_tags(&input.dataset),
    }
}
