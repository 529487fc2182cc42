//! `check --fix`: makes the corrections that findings are certain of, as an editor's edits.

use loreport_ir::Disk;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use loreport_ir::{Dataset, Diagnostic, Fix, Node, Record, Result, Span};

use crate::read::{Input, open};
use crate::{Context, ReadOptions};

/// The fixes for the node at each place.
type Fixes<'a> = HashMap<Span, Vec<&'a Fix>>;

/// Each dataset that has one of `findings` with a fix, as it was read and as it is to be.
pub fn fixed(
    context: Context<'_>,
    findings: &[Diagnostic],
    options: &ReadOptions,
) -> Result<Vec<(Input, Dataset)>> {
    let mut by_file: BTreeMap<&Path, Vec<(Span, &Fix)>> = BTreeMap::new();
    for finding in findings {
        if let Some((file, fix)) = finding.file.as_ref().zip(finding.fix.as_deref()) {
            by_file.entry(Path::new(file)).or_default().push((finding.span, fix));
        }
    }
    let (mut results, mut done) = (Vec::new(), BTreeSet::<PathBuf>::new());
    for &path in by_file.keys() {
        if done.contains(path) || !context.is_file(path) {
            continue;
        }
        // A file may bring its companions, and be numbered otherwise than when it was checked.
        let (input, mut fixes) = (open(context, path, options)?, Fixes::default());
        for (file, number) in input.files().iter().zip(0..) {
            done.insert(file.path.clone());
            for (span, fix) in by_file.get(file.path.as_path()).into_iter().flatten() {
                fixes.entry(Span { file: number, ..*span }).or_default().push(fix);
            }
        }
        let schema = input.schema();
        let record = |record: &Record| match with_fixes(&record.fields, &fixes, &mut |_, _| ()) {
            Some(fields) => Record::new(fields, schema.as_ref()),
            None => record.clone(),
        };
        let dataset =
            input.dataset.with_records(input.dataset.records.iter().map(record).collect());
        if dataset != input.dataset {
            results.push((input, dataset));
        }
    }
    Ok(results)
}

/// Takes from `findings` the fixes that cannot be made in `input`, so that none is promised.
pub(super) fn drop_impossible(input: &Input, findings: &mut [Diagnostic]) {
    for finding in findings.iter_mut().filter(|finding| finding.fix.is_some()) {
        let file = input.files().get(finding.span.file as usize).map(|file| &file.parsed);
        let text = file
            .filter(|file| file.syntax == loreport_ir::Syntax::Yaml)
            .and_then(|file| file.text().get(finding.span.range()));
        // An anchor's aliases would change with it, and a tag says that the type is meant.
        let is_marked = |text: &str| {
            text.split_whitespace().any(|word| word.len() > 1 && word.starts_with(['&', '!']))
        };
        finding.fix.take_if(|_| text.is_some_and(is_marked));
    }
    let mut fixes = Fixes::default();
    for finding in findings.iter().filter(|_| !input.files().is_empty()) {
        if let Some(fix) = finding.fix.as_deref() {
            fixes.entry(finding.span).or_default().push(fix);
        }
    }
    let mut made: HashMap<Span, Vec<Fix>> = HashMap::default();
    for record in input.dataset.records.iter().filter(|_| !fixes.is_empty()) {
        with_fixes(&record.fields, &fixes, &mut |span, fix| {
            made.entry(span).or_default().push(fix.clone())
        });
    }
    for finding in findings {
        finding.fix.take_if(|fix| !made.get(&finding.span).is_some_and(|made| made.contains(fix)));
    }
}

/// `node` with the fixes for what is under it, if there are any. Each that is made is `noted`.
fn with_fixes(node: &Node, fixes: &Fixes<'_>, noted: &mut dyn FnMut(Span, &Fix)) -> Option<Node> {
    let mut result: Option<Node> = None;
    for (index, child) in node.children().iter().enumerate() {
        let mut new = with_fixes(child, fixes, noted);
        for fix in fixes.get(&child.span).into_iter().flatten() {
            let siblings = result.as_ref().unwrap_or(node).children();
            if let Some(fixed) = fix.applied(new.as_ref().unwrap_or(child), siblings) {
                noted(child.span, fix);
                new = Some(fixed);
            }
        }
        if let Some(new) = new {
            result.get_or_insert_with(|| node.clone()).children_mut()[index] = new;
        }
    }
    result
}
