//! Finds the values that a new release has changed, and that a rule keeps from arriving.

use loreport_ir::wording::shorten;
use loreport_ir::{Dataset, Diagnostic, Node, Record};

/// A warning for each value that differs from `old` to `new`, and is something else again in `layered`.
/// One that a rule has set points at that rule.
pub(crate) fn masked(old: &Dataset, new: &Dataset, layered: &Dataset) -> Vec<Diagnostic> {
    let with_rules = loreport_diff::align_records(&new.records, &layered.records).new_of;
    let mut found = Vec::new();
    for (was, now) in loreport_diff::align_records(&old.records, &new.records).sure_pairs() {
        let Some(ruled) = with_rules[now] else { continue };
        let records = [&old.records[was], &new.records[now], &layered.records[ruled]];
        compare(
            records[1],
            &mut Vec::new(),
            records.map(|record| Some(&record.fields)),
            &mut found,
        );
    }
    found
}

fn compare<'n>(
    record: &Record,
    path: &mut Vec<&'n str>,
    versions: [Option<&'n Node>; 3],
    found: &mut Vec<Diagnostic>,
) {
    let [old, new, ruled] = versions;
    if old == new || new == ruled {
        return;
    } else if !versions.iter().all(|node| node.is_some_and(|node| node.elements().next().is_some()))
    {
        return found.push(warning(record, path, versions.map(Vec::from_iter)));
    }
    let mut names: Vec<&str> = Vec::new();
    for child in [new, old].into_iter().flatten().flat_map(Node::children) {
        names.extend((!names.contains(&child.name.as_str())).then_some(child.name.as_str()));
    }
    for name in names {
        path.push(name);
        let lists = versions
            .map(|node| node.into_iter().flat_map(|node| node.all(name)).collect::<Vec<_>>());
        let [old, new, ruled] = &lists;
        if lists.iter().all(|list| list.len() <= 1) {
            compare(record, path, lists.map(|list| list.first().copied()), found);
        } else if new.iter().any(|item| !old.contains(item) && !ruled.contains(item))
            || old.iter().any(|item| !new.contains(item) && ruled.contains(item))
        {
            found.push(warning(record, path, lists));
        }
        path.pop();
    }
}

fn warning(record: &Record, path: &[&str], versions: [Vec<&Node>; 3]) -> Diagnostic {
    let values = versions.each_ref().map(|nodes| {
        let texts: Vec<_> =
            nodes.iter().map(|node| loreport_report::one_line(&node.value)).collect();
        if texts.is_empty() { "none".to_owned() } else { texts.join("; ") }
    });
    let ([old, new, ruled], field) =
        (values.each_ref().map(|value| shorten(value)), path.join(" > "));
    let message = format!(
        "the game has changed `{field}`, which a rule overrides: old {old}, new {new}, yours {ruled}"
    );
    let problem = Diagnostic::warning("overridden-change", message)
        .help("adjust the rule, or delete it to take the new value");
    let span = versions[2].first().map(|node| node.span).unwrap_or_default();
    Diagnostic {
        record: Some(record.label().to_owned()),
        field: Some(field.into()),
        ..problem.about(values.clone()).at(span)
    }
}
