//! Hard cases for matching, patching and merging, as one-line datasets.
//!
//! Records are separated by `;` and fields by spaces. A field is `name=text` or `name(fields)`,
//! and `_` in text is a space.

use loreport_ir::{Dataset, FieldPath, Model, Node, Record, Schema, Traits};

use crate::{Side, diff, merge, patch};

struct Plain;

impl Schema for Plain {
    fn model(&self) -> Model {
        Model::Markup
    }

    fn traits(&self, path: &FieldPath<'_>) -> Traits {
        let in_list = path.len() > 1 && path[path.len() - 2] == "list";
        Traits { repeats: in_list, keyed: path.last() != Some(&"list"), wrapper: false }
    }
}

fn fields(tokens: &mut std::str::SplitWhitespace<'_>) -> Vec<Node> {
    let mut nodes = Vec::new();
    while let Some(token) = tokens.next().filter(|token| *token != ")") {
        nodes.push(match token.split_once('=') {
            Some((name, text)) => Node::leaf(name, text.replace('_', " ")),
            None => Node::element(token, fields(tokens)),
        });
    }
    nodes
}

fn dataset(text: &str) -> Dataset {
    let spaced = text.replace('(', " ").replace(')', " ) ");
    let records = spaced.split(';').filter(|record| !record.trim().is_empty());
    let record = |text: &str| Node::map("item", fields(&mut text.split_whitespace()));
    let records = records.map(|text| Record::new(record(text), &Plain)).collect();
    Dataset { format: "test", dialect: "test", records }
}

/// Also checks that the diff applies in both directions, and a second time to no effect.
#[track_caller]
fn check_diff(old: &str, new: &str, expected: &[&str]) {
    let (old, new) = (dataset(old), dataset(new));
    let mut changes = diff(&old, &new, &Plain).changes;
    let lines = changes.iter().map(|change| {
        let paths = change.fields.iter().map(|it| format!(", {} {}", it.op().as_str(), it.path));
        format!("{} {}{}", change.op().as_str(), change.label(), paths.collect::<String>())
    });
    assert_eq!(lines.collect::<Vec<_>>(), expected);
    let patched = patch(&old, &changes, &Plain).unwrap().dataset;
    assert!(diff(&patched, &new, &Plain).is_empty(), "{patched:?}");
    changes.iter_mut().for_each(crate::Change::reverse);
    let undone = patch(&new, &changes, &Plain).unwrap().dataset;
    assert!(diff(&undone, &old, &Plain).is_empty(), "{undone:?}");
}

#[test]
fn records_match_by_id_then_name_then_likeness() {
    check_diff("id=1 name=Ant", "id=1 name=Elk", &["changed Elk, changed name"]);
    check_diff("id= name=Ant", "id=7 name=Ant", &["changed Ant, changed id"]);
    check_diff(
        "name=Ant text=digs_deep_tunnels_all_day page=3",
        "name=Emmet text=digs_deep_tunnels_all_day page=3",
        &["changed Emmet, changed name"],
    );
    check_diff("name=Ant text=digs", "name=Owl text=hoots", &["removed Ant", "added Owl"]);
}

#[test]
fn repeated_names_pair_by_content() {
    check_diff(
        "name=Oak text=tall_and_old page=1; name=Oak text=bears_acorns page=2",
        "name=Oak text=bears_acorns page=3",
        &["removed Oak", "changed Oak, changed page"],
    );
}

#[test]
fn a_recycled_id_is_distrusted() {
    check_diff(
        "id=1 name=Ant text=digs_deep; id=2 name=Owl text=hoots_at_night",
        "id=1 name=Owl text=hoots_at_night",
        &["removed Ant", "changed Owl, changed id"],
    );
}

#[test]
fn swapped_names_keep_their_ids() {
    check_diff(
        "id=1 name=Ant text=digs_deep; id=2 name=Owl text=hoots_at_night",
        "id=1 name=Owl text=digs_deep; id=2 name=Ant text=hoots_at_night",
        &["changed Owl, changed name", "changed Ant, changed name"],
    );
}

#[test]
fn order_is_data_only_in_lists() {
    check_diff("id=1 a=1 b=2; id=2", "id=2; id=1 b=2 a=1", &[]);
    check_diff("id=1 a=x a= n=c n=c n=b", "id=1 n=c a=x n=c n=b a=", &[]);
    check_diff("id=1 list(a=1 b=2)", "id=1 list(b=2 a=1)", &["changed 1, changed list > b"]);
}

#[test]
fn twins_in_a_list_are_counted() {
    check_diff("id=1 list(a=1)", "id=1 list(a=1 a=1)", &["changed 1, added list > a"]);
    check_diff(
        "id=1 list(x=1 a=1 b=1 a=1 y=1)",
        "id=1 list(x=2 b=1 a=1 y=2)",
        &["changed 1, removed list > a, changed list > x, changed list > y"],
    );
}

#[test]
fn an_element_that_gains_an_attribute_keeps_its_text() {
    check_diff("id=1 a=x", "id=1 a(@k=v #text=x)", &["changed 1, added a > @k"]);
}

#[test]
fn a_patch_follows_drift_and_names_a_conflict() {
    let old = dataset("id=1 list(c(name=A v=1) c(name=B v=1))");
    let new = dataset("id=1 list(c(name=A v=1) c(name=B v=2))");
    let changes = diff(&old, &new, &Plain).changes;
    let fork = dataset("id=9; id=1 list(c(name=B v=1) c(name=Z v=1))");
    let patched = patch(&fork, &changes, &Plain).unwrap();
    assert_eq!(patched.dataset, dataset("id=9; id=1 list(c(name=B v=2) c(name=Z v=1))"));
    assert_eq!(patch(&patched.dataset, &changes, &Plain).unwrap().already_applied, 1);
    let error = patch(&dataset("id=1 list(c(name=B v=5))"), &changes, &Plain).unwrap_err();
    let expected = r#"item "1": list > c "B" > v: expected "1", found "5""#;
    assert_eq!(error.diagnostics[0].message, expected);
}

#[track_caller]
fn check_merge(sides: [&str; 3], expected: &str, conflicts: &[&str]) {
    let [base, ours, theirs] = sides.map(dataset);
    let merged = merge([&base, &ours, &theirs], &Plain, Side::Theirs);
    assert_eq!(merged.dataset, dataset(expected));
    let messages: Vec<_> = merged.conflicts.iter().map(|it| it.message(["we", "they"])).collect();
    assert_eq!(messages, conflicts);
}

#[test]
fn independent_edits_merge() {
    check_merge(["id=1", "id=1; id=2", "id=1; id=3"], "id=1; id=2; id=3", &[]);
    check_merge(["id=1 a=1 b=1", "id=1 a=2 b=1", "id=1 a=1 b=2"], "id=1 a=2 b=2", &[]);
    check_merge(["id=1; id=2", "id=2; id=1", "id=1; id=2; id=3"], "id=2; id=1; id=3", &[]);
    check_merge(
        ["id=1 list(a=1 b=1)", "id=1 list(a=1 b=1 c=1)", "id=1 list(b=1 a=1)"],
        "id=1 list(b=1 c=1 a=1)",
        &[],
    );
}

#[test]
fn colliding_edits_conflict() {
    check_merge(
        ["id=1 a=1", "id=1 a=2", "id=1 a=3"],
        "id=1 a=3",
        &[r#"item "1", a: we changed it to "2", and they changed it to "3""#],
    );
    check_merge(
        ["id=1 a=1", "", "id=1 a=3"],
        "id=1 a=3",
        &[r#"item "1": we removed it, and they edited it"#],
    );
    check_merge(
        ["", "id=1 a=2", "id=1 a=3"],
        "id=1 a=3",
        &[r#"item "1": we added one version, and they added one version"#],
    );
}
