//! What follows a new name or id, and what does not.

use super::{WEBBED, amend, assert_replaced, game};
use crate::support::{Scratch, corpus};

#[test]
fn a_name_and_an_id_follow_everywhere_and_come_back() {
    let scratch = game();
    scratch.ok(&["rename", "data", "Webbed", "Fins & Webs", "--dry-run"]).says("Otter");
    assert_replaced(&scratch, "Webbed", "Webbed");
    scratch.ok(&["rename", "data", "Webbed", "Fins & Webs"]).says("de-de_data.xml");
    assert_replaced(&scratch, "Webbed", "Fins &amp; Webs");
    scratch.ok(&["rename", "data/qualities.xml", "Fins & Webs", "Webbed"]);
    assert_replaced(&scratch, "Webbed", "Webbed");
    let id = WEBBED.replace("01", "77");
    scratch.ok(&["rename", "data", WEBBED, &id]);
    assert_replaced(&scratch, WEBBED, &id);
}

#[test]
fn a_taken_or_a_shared_name_is_refused() {
    let scratch = game();
    scratch.run(&["rename", "data", "Webbed", "diver"]).exits(2).says("taken-name");
    scratch.run(&["rename", "data", "Webed", "Fins"]).exits(2).says("did you mean `Webbed`");
    assert_replaced(&scratch, "Webbed", "Webbed");
    scratch.ok(&["rename", "data", "Otter", "Webbed"]);
    scratch.run(&["rename", "data", "Webbed", "Fins"]).exits(2).says("ambiguous");
    scratch.ok(&["rename", "data", "Webbed", "Otter", "--kind", "mentor"]);
    assert_replaced(&scratch, "Webbed", "Webbed");
}

#[test]
fn what_may_mean_another_record_is_listed_and_stays() {
    let scratch = game();
    scratch.write("data/lifestyles.xml", amend("<quality><name>Webbed</name></quality>"));
    scratch
        .ok(&["rename", "data/qualities.xml", "Webbed", "Fins"])
        .says("stay as they are")
        .says("quality \"Diver\"");
    assert!(scratch.read("data/qualities.xml").contains("<quality>Webbed<"));
    assert!(scratch.read("data/mentors.xml").contains(">Fins<"));
}

#[test]
fn a_rename_in_a_workbook_does_the_same() {
    for source in ["data/qualities.xml", "data"] {
        let scratch = game();
        scratch.ok(&["convert", source, "book.xlsx"]);
        scratch.edit_workbook("book.xlsx", |book| {
            book.sheet("qualities").set("Webbed", "name", "Fins")
        });
        for _ in 0..2 {
            scratch.ok(&["layer", "make", "data", "book.xlsx", "-o", "Rules"]);
            scratch.ok(&["layer", "apply", "data", "Rules", "-o", "layered"]);
            assert!(
                !scratch.read("layered/mentors.xml").contains("Webbed")
                    && !scratch.read("layered/qualities.xml").contains("Webbed")
            );
        }
        for _ in 0..2 {
            let run = scratch.ok(&["convert", "book.xlsx", source]);
            assert!(!run.stderr.contains("warning"), "{}", run.stderr);
            assert_replaced(&scratch, "Webbed", "Fins");
        }
    }
}

#[test]
fn another_version_of_a_file_renames_nothing_beside_it() {
    let scratch = game();
    scratch.write("qualities.xml", scratch.read("data/qualities.xml").replace("Webbed", "Fins"));
    scratch.ok(&["convert", "qualities.xml", "data/qualities.xml"]);
    assert!(scratch.read("data/mentors.xml").contains("Webbed"));
}

#[test]
fn a_layers_own_record_is_renamed_in_all_its_files() {
    let scratch = Scratch::new();
    let files = [
        ("Rules/custom_qualities.xml", "<quality><name>Gills</name><karma>1</karma></quality>"),
        (
            "Rules/more/amend_qualities.xml",
            "<quality xpathfilter=\"name = 'Gills'\"><karma>2</karma></quality>\n<quality><name>Diver</name><required><oneof><quality>Gills</quality></oneof></required></quality>",
        ),
    ];
    scratch.write("Rules/manifest.xml", "<manifest/>");
    files.iter().for_each(|(path, rules)| scratch.write(path, amend(rules)));
    scratch.ok(&["rename", "Rules", "Gills", "Lungs"]);
    files.iter().for_each(|(path, rules)| {
        assert_eq!(scratch.read(path), amend(&rules.replace("Gills", "Lungs")))
    });
}

#[test]
fn effects_and_prerequisites_follow() {
    let scratch = Scratch::new();
    scratch.write("effects.txt", "Low Light [Notice -2]\nTorch [Ignore #LowLight,  Pace +1]\n");
    scratch.ok(&["rename", "effects.txt", "Low Light", "Deep Dusk"]);
    assert_eq!(
        scratch.read("effects.txt"),
        "Deep Dusk [Notice -2]\nTorch [Ignore #DeepDusk,  Pace +1]\n"
    );
    scratch.run(&["rename", "effects.txt", "Torch", "DeepDusk"]).exits(2).says("taken-name");
    let table = "Name,Level,Rate,Prerequisites\nEmber,1,2,\nAsh,1,2,\"Ember,1\"\n";
    scratch.write("powers.csv", table);
    scratch.ok(&["rename", "powers.csv", "Ember", "Spark", "--from", "uniforge"]);
    assert_eq!(scratch.read("powers.csv"), table.replace("Ember", "Spark"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_renames_bring_no_finding_and_come_back() {
    // A large sample takes many minutes without `--release`.
    let count = std::env::var("LOREPORT_RENAMES").map_or(4, |count| count.parse().unwrap());
    let scratch = Scratch::new();
    scratch.copy(&corpus("releases/5.226.0"), "game");
    let (data, original) = (scratch.path("game/data"), scratch.snapshot("game"));
    let findings = || {
        let found = loreport::check(&[&data], &Default::default()).unwrap();
        let mut found: Vec<_> = found
            .iter()
            .map(|it| (it.file().map(str::to_owned), it.line(), it.code().to_owned()))
            .collect();
        found.sort();
        found
    };
    let (known, workspace) =
        (findings(), loreport::Workspace::open(&data, &Default::default()).unwrap());
    let named: Vec<_> = workspace
        .records()
        .filter(|(.., record)| record.get(&["name"]) == Some(record.label()))
        .collect();
    let sample = (0..named.len()).map(|step| &named[step * 7919 % named.len()]);
    let sample =
        sample.filter(|(.., record)| workspace.find(record.label(), Some(record.kind())).is_ok());
    let first = named
        .iter()
        .filter(|(.., record)| (record.kind(), record.label()) == ("quality", "Magician"));
    for (.., record) in first.chain(sample).take(count) {
        let (old, new) = (record.label(), format!("Renamed {}", record.label()));
        let mut options = loreport::RenameOptions::default();
        options.kind = Some(record.kind().to_owned());
        loreport::rename(&data, old, &new, &options).unwrap();
        let fresh: Vec<_> =
            findings().into_iter().filter(|finding| !known.contains(finding)).collect();
        assert!(fresh.is_empty(), "{old}: {fresh:?}");
        loreport::rename(&data, &new, old, &options).unwrap();
        assert!(scratch.snapshot("game") == original, "{old}");
    }
}
