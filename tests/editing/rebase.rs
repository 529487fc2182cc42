//! House rules across releases.

use super::{WEBBED, amend, game};
use crate::support::{Scratch, corpus};

/// `data`, and `new`, in which Webbed is called Fins.
fn releases() -> Scratch {
    let scratch = game();
    scratch.copy("data", "new");
    scratch.ok(&["rename", "new", "Webbed", "Fins"]);
    scratch
}

#[test]
fn keys_filters_and_references_follow_and_nothing_else_changes() {
    let scratch = releases();
    let rules = amend(
        "<!-- mine -->\n<quality><name>Webbed</name>  <page>9</page></quality>\n\
         <quality xpathfilter=\"name='Webbed' or name = 'Diver'\"><hide/></quality>\n\
         <quality><name>Diver</name><required><oneof><quality xpathfilter=\"text() = 'Webbed'\" amendoperation=\"remove\"/></oneof></required>\
         <forbidden amendoperation=\"addnode\"><oneof><quality>Webbed</quality></oneof></forbidden></quality>",
    );
    scratch.write("Rules/amend_qualities.xml", &rules);
    scratch.ok(&["layer", "rebase", "data", "new", "Rules", "--dry-run"]).says("would repair");
    assert_eq!(scratch.read("Rules/amend_qualities.xml"), rules);
    for said in ["repaired", "up to date"] {
        scratch.ok(&["layer", "rebase", "data", "new", "Rules"]).says(said);
        assert_eq!(scratch.read("Rules/amend_qualities.xml"), rules.replace("Webbed", "Fins"));
    }
}

#[test]
fn an_overridden_change_comes_first_with_its_three_values() {
    let scratch = releases();
    scratch.replace("new/qualities.xml", "<karma>4<", "<karma>40<");
    scratch.replace("new/qualities.xml", "<karma>6<", "<karma>7<");
    let rules = format!(
        "<quality><name>Diver</name><page>8</page></quality>\n<quality><id>{WEBBED}</id><karma>5</karma></quality>"
    );
    scratch.write("Rules/amend_qualities.xml", amend(&rules));
    let diff = scratch.run(&["diff", "data", "new", "--layers", "Rules"]).exits(1).stdout;
    assert!(
        diff.starts_with("warning[overridden-change]")
            && diff.matches("overridden-change").count() == 1,
        "{diff}"
    );
    scratch
        .run(&["layer", "rebase", "data", "new", "Rules"])
        .exits(1)
        .says("old 4, new 40, yours 5")
        .says("amend_qualities.xml:4");
}

#[test]
fn a_rule_is_keyed_by_id_if_the_layer_has_the_new_name_and_a_stale_filter_is_listed() {
    let scratch = releases();
    scratch.write(
        "Rules/custom_qualities.xml",
        amend("<quality><id>7</id><name>Fins</name><karma>1</karma></quality>"),
    );
    let rules = "<quality><name>Webbed</name><karma>9</karma></quality>\n<quality xpathfilter=\"not(contains(name, 'Webbed'))\"><hide/></quality>";
    scratch.write("Rules/amend_qualities.xml", amend(rules));
    scratch.run(&["layer", "rebase", "data", "new", "Rules"]).exits(1).says("filter-has-old-name");
    assert!(scratch.read("Rules/amend_qualities.xml").contains(WEBBED));
}

#[test]
fn a_rule_whose_record_is_gone_needs_a_person() {
    let scratch = releases();
    scratch.write("new/qualities.xml", amend(""));
    scratch.write(
        "Rules/amend_qualities.xml",
        amend("<quality><name>Diver</name><page>8</page></quality>"),
    );
    scratch.run(&["layer", "rebase", "data", "new", "Rules"]).exits(1).says("amend-no-target");
}

#[test]
fn a_made_file_is_still_ours_after_a_repair() {
    let scratch = releases();
    scratch.write(
        "mine/mentors.xml",
        scratch.read("data/mentors.xml").replace(
            "<source>",
            "<required><oneof><quality>Webbed</quality></oneof></required><source>",
        ),
    );
    scratch.ok(&["layer", "make", "data", "mine", "-o", "Rules"]);
    scratch.ok(&["layer", "rebase", "data", "new", "Rules"]).says("repaired");
    scratch.ok(&["rename", "new", "Otter", "Mink", "--layer", "Rules"]);
    let rules = scratch.read("Rules/amend_mentors.xml");
    assert!(rules.contains("Mink") && rules.contains("Fins"), "{rules}");
}

#[test]
fn what_was_broken_already_is_called_so() {
    let scratch = releases();
    scratch.write("Rules/amend_qualities.xml", "<chummer><qualities>");
    scratch
        .run(&["diff", "data", "new", "--layers", "Rules"])
        .says("note[malformed-xml]: this was broken already");
}

#[test]
fn advice_never_names_a_file_that_exists() {
    let scratch = game();
    ["Rules/amend_qualities.xml", "Rules/amend_qualities_old.xml"]
        .iter()
        .for_each(|path| scratch.write(path, "<chummer/>"));
    scratch.run(&["check", "Rules", "--base", "data"]).says("rename it to amend_2_qualities.xml");
}

#[test]
fn a_folder_is_checked_after_those_that_it_needs() {
    let scratch = game();
    let guid = |number: u8| format!("<guid>10000000-0000-4000-8000-00000000000{number}</guid>");
    scratch.write("customdata/Z/manifest.xml", format!("<manifest>{}</manifest>", guid(1)));
    scratch.write(
        "customdata/Z/amend_qualities.xml",
        amend(&format!("<quality><id>{WEBBED}</id><name>Fins</name></quality>")),
    );
    scratch.write(
        "customdata/A/amend_qualities.xml",
        amend("<quality><name>Fins</name><page>8</page></quality>"),
    );
    let is_missed = |needs: &str| {
        scratch.write(
            "customdata/A/manifest.xml",
            format!("<manifest>{}<dependencies>{needs}</dependencies></manifest>", guid(2)),
        );
        scratch.run(&["check", "customdata", "--base", "data"]).stdout.contains("amend-no-target")
    };
    assert!(
        is_missed("") && !is_missed(&format!("<dependency><name>Z</name>{}</dependency>", guid(1)))
    );
}

#[test]
#[ignore = "needs the corpus"]
fn a_layer_on_every_renamed_record_works_after_one_rebase() {
    let (scratch, [old, new]) = (
        Scratch::new(),
        ["5.225.0", "5.226.0"].map(|release| corpus(&format!("releases/{release}/data"))),
    );
    let (diff, mut rules) = (loreport::diff(&old, &new, &Default::default()).unwrap(), 0);
    for change in diff.changes() {
        let Some(name) =
            change.values().find(|value| value.path == "name").and_then(|value| value.old)
        else {
            continue;
        };
        let (kind, file) = (change.kind(), change.dataset().unwrap());
        let text = std::fs::read_to_string(format!("{old}/{file}")).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        let is_it = |node: &roxmltree::Node<'_, '_>| {
            node.has_tag_name(kind)
                && node
                    .children()
                    .any(|field| field.has_tag_name("name") && field.text() == name.text())
        };
        let section = document
            .root_element()
            .children()
            .find(|section| section.children().any(|node| is_it(&node)))
            .unwrap()
            .tag_name()
            .name();
        let name = name.to_string().replace('&', "&amp;");
        let rule = format!(
            "<chummer><{section}><{kind}><name>{name}</name><notes>House rule</notes></{kind}></{section}></chummer>"
        );
        rules += 1;
        scratch.write(&format!("Rules/amend_{rules}_{file}"), rule);
    }
    let misses = || {
        scratch.run(&["check", "Rules", "--base", &new]).stdout.matches("[amend-no-target]").count()
    };
    assert!(misses() > 0);
    scratch.ok(&["layer", "rebase", &old, &new, "Rules"]);
    assert_eq!(misses(), 0, "of {rules}");
}

#[test]
fn a_record_that_the_release_has_added_too_needs_a_person() {
    let scratch = Scratch::new();
    let table = |names: &[(u8, &str)]| {
        let record = |(id, name): &(u8, &str)| {
            format!(
                "<mentor><id>00000000-0000-4000-8000-00000000000{id}</id><name>{name}</name></mentor>"
            )
        };
        format!(
            "<chummer><mentors>{}</mentors></chummer>",
            String::from_iter(names.iter().map(record))
        )
    };
    scratch.write("old/mentors.xml", table(&[(1, "Heron")]));
    scratch.write("new/mentors.xml", table(&[(1, "Heron"), (2, "Eel")]));
    scratch.write("Rules/custom_mentors.xml", table(&[(3, "Eel"), (4, "Pike")]));
    scratch.run(&["layer", "rebase", "old", "new", "Rules"]).exits(1).says("new-namesake");
    scratch.ok(&["layer", "rebase", "new", "new", "Rules"]);
}
