//! Adds to the findings on each of a folder's datasets what only all of them show together.

use loreport_ir::{Diagnostic, Schema};
use loreport_shape::across::{Member, Names, repeated_keys};

use crate::Input;

/// Brings the findings on each input up to date with what the other inputs have.
pub(super) fn complete(checked: &mut [(&Input, &mut Vec<Diagnostic>)]) {
    // A workbook or an IR file beside the data is a copy of it.
    let mut own: Vec<_> =
        checked.iter_mut().filter(|(input, _)| !input.files().is_empty()).collect();
    if own.len() < 2 {
        return;
    }
    let inputs: Vec<&Input> = own.iter().map(|(input, _)| *input).collect();
    let schemas: Vec<Box<dyn Schema>> = inputs.iter().map(|input| input.schema()).collect();
    let members = inputs.iter().zip(&schemas).map(|(input, schema)| Member {
        path: &input.path,
        dataset: &input.dataset,
        schema: schema.as_ref(),
    });
    let members: Vec<_> = members.collect();
    let names = Names::of(&members);
    let mut added = vec![Vec::new(); own.len()];
    for (file, finding) in repeated_keys(&members).into_iter().chain(names.unknown(&members)) {
        added[file].push(finding);
    }
    for (file, ((input, findings), mut added)) in own.iter_mut().zip(added).enumerate() {
        let is_defined = |finding: &Diagnostic| {
            finding.arguments.first().is_some_and(|name| names.has_outside(name, file))
        };
        findings.retain(|finding| {
            !(input.format.about().is_fallback
                && finding.code == "unknown-name"
                && is_defined(finding))
        });
        let judged: foldhash::HashSet<_> = findings.iter().map(|finding| finding.span).collect();
        added.retain(|finding| !judged.contains(&finding.span));
        if !added.is_empty() {
            super::fixes::drop_impossible(input, &mut added);
            findings.extend(added.into_iter().map(|finding| input.locate(finding)));
            findings.sort_by_key(|finding| (finding.span.file, finding.span.start));
        }
    }
}
