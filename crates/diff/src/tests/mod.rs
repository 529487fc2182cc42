//! Hard cases for matching, patching and merging, as one-line datasets.
//!
//! Records are separated by `;` and fields by spaces. A field is `name=text` or `name(fields)`,
//! and `_` in text is a space.

mod nothing_invented;

use loreport_ir::{Dataset, FieldPath, Identity, Model, Node, Record, Schema, Traits};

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

    fn describe(&self, _: &FieldPath<'_>, field: &Node) -> Option<String> {
        let words: Vec<_> = field.children().iter().map(Node::text).collect();
        (field.name == "term").then(|| words.join(" "))
    }

    fn serial_id<'a>(&self, entry: &'a Node) -> Option<&'a str> {
        let names = [entry.name.as_str(), entry.text_of("#id").unwrap_or_default()];
        names.into_iter().find(|name| name.starts_with("id-"))
    }

    fn identify(&self, fields: &Node) -> Identity {
        let Identity { id, name } = Identity::conventional(fields);
        Identity::new(fields.text_of("#id").unwrap_or(&id), name)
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
        let paths =
            change.fields.iter().map(|field| format!(", {} {}", field.op().as_str(), field.path));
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
fn records_that_start_alike_are_told_apart_by_what_lies_deeper() {
    let [x, y, z] = ["x", "y", "z"].map(|deep| format!("name=A a=1 b=1 list(c={deep})"));
    let (old, shuffled) =
        (format!("{x}; {y}; id=1 list(c=x)"), format!("id=1 list(c=x); {y}; {x}"));
    check_diff(&old, &shuffled, &[]);
    check_diff(&old, &format!("id=1 list(c=y); {y}; {x}"), &["changed 1, changed list > c"]);
    check_diff(&old, &format!("id=1 list(c=x); {y}; {z}; {x}"), &["added A"]);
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
    let messages: Vec<_> =
        merged.conflicts.iter().map(|conflict| conflict.message(["we", "they"])).collect();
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

/// The sides conflict, and the diff that leads to theirs is no clean patch of ours.
#[track_caller]
fn check_clash(sides: [&str; 3], message: &str) {
    let [base, ours, theirs] = sides.map(dataset);
    let merged = merge([&base, &ours, &theirs], &Plain, Side::Ours);
    let messages: Vec<_> =
        merged.conflicts.iter().map(|conflict| conflict.message(["we", "they"])).collect();
    assert_eq!(messages, [message]);
    assert_eq!(merged.dataset, ours);
    let patched = patch(&ours, &diff(&base, &theirs, &Plain).changes, &Plain);
    assert!(patched.is_err(), "{patched:?}");
}

/// Both the merge and the patch give `expected`, and the patch does nothing a second time.
#[track_caller]
fn check_combined(sides: [&str; 3], expected: &str) {
    check_merge(sides, expected, &[]);
    let [base, ours, theirs] = sides.map(dataset);
    let changes = diff(&base, &theirs, &Plain).changes;
    for start in [&ours, &dataset(expected)] {
        assert_eq!(patch(start, &changes, &Plain).unwrap().dataset, dataset(expected));
    }
}

#[test]
fn an_item_in_plain_words_is_one_value() {
    check_clash(
        ["id=1 list(term(of=A n=2))", "id=1 list(term(of=A n=4))", "id=1 list(term(of=A n=2 u=d))"],
        r#"item "1", list > term: we changed it to A 4, and they changed it to A 2 d"#,
    );
}

#[test]
fn two_values_for_one_subject_conflict() {
    check_clash(
        ["id=1 list(a=1)", "id=1 list(a=1 armor=1)", "id=1 list(a=1 armor=2)"],
        r#"item "1", list > armor: we added it as "1", and they added it as "2""#,
    );
    check_clash(
        ["id=1 list()", "id=1 list(m(of=Ice n=1))", "id=1 list(m(of=Ice n=2))"],
        r#"item "1", list > m: we added one version, and they added one version"#,
    );
    check_merge(
        ["id=1 list()", "id=1 list(q=Shy)", "id=1 list(q=Bold)"],
        "id=1 list(q=Shy q=Bold)",
        &[],
    );
    check_merge(
        ["id=1 list()", "id=1 list(m(of=Ice n=1))", "id=1 list(m(of=Fog n=1))"],
        "id=1 list(m(of=Ice n=1) m(of=Fog n=1))",
        &[],
    );
}

#[test]
fn an_edit_follows_only_a_clear_rename() {
    check_clash(
        ["name=Ember a=1 b=2", "name=Ember a=1 b=2 c=lamps", "name=Frost a=1 b=2"],
        r#"item "Ember": we edited "Ember", and they replaced "Ember" with "Frost""#,
    );
    check_clash(
        ["id=1 list(m(of=Ice n=1))", "id=1 list(m(of=Ice n=2))", "id=1 list(m(of=Fog n=1))"],
        r#"item "1", list > m: we edited "Ice", and they replaced "Ice" with "Fog""#,
    );
    let text = "text=sings_in_the_reeds_at_dusk";
    let [base, ours, theirs, both] = [("Crake", 1), ("Crake", 2), ("Rail", 1), ("Rail", 2)]
        .map(|(name, page)| format!("name={name} {text} book=FEN page={page}"));
    check_combined([&base, &ours, &theirs], &both);
    check_combined(
        ["name=Embr a=1 b=2", "name=Embr a=1 b=3", "name=Ember a=1 b=2"],
        "name=Ember a=1 b=3",
    );
}

#[test]
fn two_renames_of_one_record_conflict() {
    check_merge(
        ["name=Crake page=14", "name=Rail page=14", "name=Coot page=14"],
        "name=Coot page=14",
        &[r#"item "Rail": we replaced "Crake" with "Rail", and they replaced "Crake" with "Coot""#],
    );
    check_merge(["id=1 page=14", "id=2 page=5", "id=3 page=6"], "id=2 page=5; id=3 page=6", &[]);
}

#[test]
fn an_item_without_a_name_is_found_by_its_content() {
    let list = |items: &str| format!("id=1 list({items})");
    let [base, ours, theirs, both] = [
        "m(of=Ice n=1 u=a)",
        "m(of=Fog n=1 u=a) m(of=Ice n=1 u=b)",
        "m(of=Ice n=2 u=a)",
        "m(of=Fog n=1 u=a) m(of=Ice n=2 u=b)",
    ]
    .map(list);
    let changes = diff(&dataset(&base), &dataset(&theirs), &Plain).changes;
    assert_eq!(patch(&dataset(&ours), &changes, &Plain).unwrap().dataset, dataset(&both));
    let [twins, edited] = ["m(of=Ice n=1) m(of=Ice n=1)", "m(of=Ice n=2) m(of=Ice n=1)"].map(list);
    check_combined([&twins, &twins, &edited], &edited);
}

#[test]
fn a_patch_without_landmarks_does_not_guess() {
    let [old, new] = ["id=1 list(m(of=Ice n=1))", "id=1 list(m(of=Ice n=2))"].map(dataset);
    let mut changes = diff(&old, &new, &Plain).changes;
    let field = &mut changes[0].fields[0];
    field.from.iter_mut().chain(&mut field.to).for_each(|step| step.landmark = None);
    assert_eq!(patch(&old, &changes, &Plain).unwrap().dataset, new);
    let fork = dataset("id=1 list(m(of=Fog n=1) m(of=Ice n=1))");
    assert!(patch(&fork, &changes, &Plain).unwrap_err().to_string().contains("several items"));
}

#[test]
fn additions_under_one_serial_id_are_both_kept() {
    let base = "#id=id-01 name=A";
    let with = |records: &str| format!("{base}; {records}");
    let check = |ours, theirs, expected| {
        check_merge([base, &with(ours), &with(theirs)], &with(expected), &[]);
    };
    check("#id=id-02 name=B", "#id=id-02 name=C", "#id=id-02 name=B; #id=id-03 name=C");
    let two = "#id=id-02 name=B; #id=id-03 name=C";
    check(two, "#id=id-02 name=C", two);
    check(
        "#id=id-02 name=B",
        "#id=id-02 name=C link=list.id-02",
        "#id=id-03 name=B; #id=id-02 name=C link=list.id-02",
    );
    check_merge(
        ["id=1 kit()", "id=1 kit(id-01(name=B))", "id=1 kit(id-01(name=C))"],
        "id=1 kit(id-01(name=B) id-02(name=C))",
        &[],
    );
    let [ours, theirs] = ["B", "C"].map(|name| with(&format!("#id=id-02 name={name} l=a.id-02")));
    let conflict = r#"item "B": we added it as "B", and they added it as "C""#;
    check_merge([base, &ours, &theirs], &theirs, &[conflict]);
}

#[test]
fn a_name_that_repeats_is_a_list_whatever_the_schema_says() {
    let kit = |names: &str| {
        let items: Vec<_> = names.chars().map(|name| format!("use(name={name})")).collect();
        format!("id=1 kit({})", items.join(" "))
    };
    check_merge([&kit("A"), &kit("AB"), &kit("AC")], &kit("ABC"), &[]);
    check_clash(
        ["id=1 use(name=Ice n=1)", "id=1 use(name=Fog n=1)", "id=1 use(name=Ice n=2)"],
        r#"item "1", use: we replaced "Ice" with "Fog", and they edited "Ice""#,
    );
}

#[test]
fn an_item_that_is_never_repeated_takes_one_value() {
    check_clash(
        ["id=1 list()", "id=1 list(armor=Rating)", "id=1 list(armor=2)"],
        r#"item "1", list > armor: we added it as "Rating", and they added it as "2""#,
    );
    let others: String = (2..12).map(|id| format!("; id={id} list(tab=Any)")).collect();
    let sides = ["", "tab=Magic", "tab=Matrix"].map(|item| format!("id=1 list({item}){others}"));
    let conflict = r#"item "1", list > tab: we added it as "Magic", and they added it as "Matrix""#;
    check_merge(sides.each_ref().map(String::as_str), &sides[2], &[conflict]);
}
