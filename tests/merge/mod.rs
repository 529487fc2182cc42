//! Three-way merges.

mod comments;
mod git;
mod in_memory;

use crate::chummer::{shuffled, with_mentors};
use crate::support::{Run, Scratch, fixture};

type Edit<'a> = (&'a str, &'a str);

const END: &str = "  </mentors>";

fn base() -> String {
    with_mentors().read("mentors.xml")
}

fn edited(text: &str, edits: &[Edit<'_>]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

/// A new mentor, followed by the end of the section.
fn appended(id: u8, name: &str) -> String {
    format!("    <mentor>\n      <id>{id}</id>\n      <name>{name}</name>\n    </mentor>\n{END}")
}

fn merge(sides: [&str; 3], flags: &[&str]) -> (Run, Scratch) {
    let scratch = Scratch::new();
    let names = ["base.xml", "ours.xml", "theirs.xml"];
    names.iter().zip(sides).for_each(|(name, text)| scratch.write(name, text));
    (scratch.run(&[&["merge"], &names[..], &["-o", "out.xml"], flags].concat()), scratch)
}

#[track_caller]
fn check_texts(sides: [&str; 3], expected: &str) {
    let (run, scratch) = merge(sides, &[]);
    run.exits(0);
    assert_eq!(scratch.read("out.xml"), expected);
}

/// The merge is the base with both sides' edits, byte for byte.
#[track_caller]
fn check_clean(ours: &[Edit<'_>], theirs: &[Edit<'_>]) {
    let base = base();
    let expected = edited(&edited(&base, ours), theirs);
    check_texts([&base, &edited(&base, ours), &edited(&base, theirs)], &expected);
}

#[track_caller]
fn check_conflict(ours: &str, theirs: &str, message: &str) {
    let base = base();
    let (run, scratch) = merge([&base, ours, theirs], &[]);
    run.exits(1).says(message);
    assert!(!scratch.path("out.xml").exists());
    for (flag, winner) in [("--ours", "ours.xml"), ("--theirs", "theirs.xml")] {
        let (run, scratch) = merge([&base, ours, theirs], &[flag]);
        run.exits(0);
        scratch.ok(&["diff", winner, "out.xml"]);
    }
}

#[test]
fn both_sides_append() {
    check_clean(&[(END, &appended(1, "Newt"))], &[(END, &appended(2, "Vole"))]);
}

#[test]
fn different_fields_and_list_items_of_one_record() {
    check_clean(&[("<page>12", "<page>13")], &[("will not be hurried", "waits")]);
    check_clean(&[("<val>2", "<val>3")], &[("<val>1", "<val>4")]);
    let effect = |name| format!("  <{name}>1</{name}>\n      </bonus>\n      <choices>");
    let end = "</bonus>\n      <choices>";
    check_clean(&[(end, &effect("dodge"))], &[(end, &effect("armor"))]);
}

#[test]
fn one_side_shuffles_and_reindents() {
    let (base, edit) = (base(), [("<page>12", "<page>13")]);
    check_texts([&base, &shuffled(&base), &edited(&base, &edit)], &edited(&shuffled(&base), &edit));
    check_texts([&base, &edited(&base, &edit), &shuffled(&base)], &edited(&base, &edit));
    merge([&base, &base, &shuffled(&base)], &[]).0.says("another order");
}

#[test]
fn one_side_renames_even_without_ids() {
    check_clean(&[("<name>Heron", "<name>Egret")], &[("<page>12", "<page>13")]);
    let base = Scratch::new().read(&fixture("chummer/sr4/mentors.xml"));
    let edits = [("<name>Bittern", "<name>Boomer"), ("<page>40", "<page>44")];
    check_texts(
        [&base, &edited(&base, &edits[..1]), &edited(&base, &edits[1..])],
        &edited(&base, &edits),
    );
}

#[test]
fn both_make_the_same_change() {
    let both =
        edited(&base(), &[("<page>12", "<!-- moved --><page>13"), (END, &appended(1, "Newt"))]);
    check_texts([&base(), &both, &both], &both);
}

#[test]
fn both_sides_comments_are_kept() {
    check_clean(
        &[("<page>15</page>", "<page>15</page> <!-- ours -->")],
        &[
            ("<page>12</page>", "<page>12</page> <!-- theirs -->"),
            ("      <name>Otter", "      <!-- playful -->\n      <name>Otter"),
            ("of the night", "of the dusk"),
            (END, &format!("    <!-- new -->\n{}", appended(1, "Newt"))),
            ("</chummer>\n", "</chummer>\n<!-- the end -->\n"),
        ],
    );
    check_clean(&[("<page>12", "<page>13")], &[("    <!-- Spirits of the night -->\n", "")]);
}

#[test]
fn every_format_merges_with_its_comments() {
    let patron = "id: 1\ncategory: {id: 1}\nae_cost: 2\nskills:\n  - id: 10 # eyes\n  - id: 3\n";
    let dict = "{\"moon_a\": {\"category\": \"moonplace\", \"biome\": [\"any\"], \"tags\": []}}";
    let cases: [(_, _, &[Edit<'_>], &[Edit<'_>]); 4] = [
        (
            "1_A.yml",
            patron,
            &[("cost: 2", "cost: 4 # dear")],
            &[
                ("10 # eyes", "24 # nose"),
                ("id: 1\n", "id: 1\n# name: A\n"),
                ("skills:", "skills: # three"),
            ],
        ),
        ("places.json", dict, &[("[]", "[\"cave\"]")], &[("any", "beach")]),
        (
            "effects.txt",
            "A [Parry -1,  Pace -1]\nB [Soak +1]\n",
            &[("Parry -1", "Parry -2")],
            &[("Pace -1", "Pace -2"), ("B [", "# armour\nB [")],
        ),
        (
            "powers.csv",
            "Metaphysic,Level,Cost\nA,1,2\n",
            &[("A,1", "A,3")],
            &[(",2\n", ",6\nB,1,1\n")],
        ),
    ];
    for (name, base, ours, theirs) in cases {
        let scratch = Scratch::new();
        let paths = ["base", "ours", "theirs"].map(|side| format!("{side}/{name}"));
        for (path, edits) in paths.iter().zip([&[], ours, theirs]) {
            scratch.write(path, edited(base, edits));
        }
        let merged = scratch.ok(&["merge", &paths[0], &paths[1], &paths[2]]).stdout;
        assert_eq!(merged, edited(&edited(base, ours), theirs));
    }
}

#[test]
fn what_a_table_cannot_hold_is_neither_removed_nor_reported() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/sr4/mentors.xml"), "mentors.xml");
    scratch.ok(&["convert", "mentors.xml", "table.csv"]);
    scratch.ok(&["diff", "mentors.xml", "table.csv"]);
    scratch.ok(&["diff", "table.csv", "mentors.xml"]);
    scratch.replace("table.csv", ",41", ",42");
    let merged = scratch.ok(&["merge", "mentors.xml", "mentors.xml", "table.csv"]).stdout;
    assert_eq!(merged, scratch.read("mentors.xml").replace("<page>41", "<page>42"));
}

#[test]
fn a_merge_into_a_table_says_what_the_table_leaves_out() {
    let [old, new] = ["v1", "v2"].map(|version| fixture(&format!("chummer/{version}/mentors.xml")));
    let run = Scratch::new().ok(&["merge", &old, &old, &new, "-o", "merged.csv"]);
    run.says("a table holds one kind of record").says("1 added, 1 removed, 2 changed");
}

#[test]
fn collisions_are_conflicts() {
    let base = base();
    let page = |to| edited(&base, &[("<page>21", to)]);
    check_conflict(&page("<page>1"), &page("<page>2"), r#""Leech", page: ours changed it to "1""#);
    let leech = base.split_inclusive("</mentor>\n").find(|piece| piece.contains("Leech")).unwrap();
    check_conflict(
        &edited(&base, &[(leech, "")]),
        &page("<page>2"),
        "ours removed it, and theirs edited",
    );
    let add = |name| edited(&base, &[(END, &appended(1, name))]);
    check_conflict(&add("Newt"), &add("Vole"), "Newt");
}

#[test]
fn markers_surround_the_disputed_lines_alone() {
    let base = base();
    let theirs = edited(&base, &[("<page>12", "<page>2"), ("<page>15", "<page>16")]);
    let (run, scratch) =
        merge([&base, &edited(&base, &[("<page>12", "<page>1")]), &theirs], &["--markers"]);
    run.exits(1);
    let marked =
        "<<<<<<< ours\n      <page>1</page>\n=======\n      <page>2</page>\n>>>>>>> theirs\n";
    let expected = edited(&base, &[("      <page>12</page>\n", marked), ("<page>15", "<page>16")]);
    assert_eq!(scratch.read("out.xml"), expected);
}

#[test]
fn a_comment_with_the_same_words_elsewhere_is_another_comment() {
    let noted = |page: &str| (format!("{page}</page>"), format!("{page}</page> <!-- errata -->"));
    let [here, there] = ["12", "21"].map(noted);
    let (here, there) = ((&*here.0, &*here.1), (&*there.0, &*there.1));
    check_clean(&[here], &[there]);
    let base = base();
    let both = edited(&base, &[here, there]);
    check_texts([&base, &edited(&base, &[there]), &both], &both);
}

#[test]
fn both_sides_start_one_list() {
    let file = |choices: &[&str]| {
        let items = choices.iter().map(|name| format!("<choice><name>{name}</name></choice>"));
        let list = format!("<choices>{}</choices>", items.collect::<String>());
        let list = if choices.is_empty() { "" } else { &list };
        format!("<chummer><mentors><mentor><name>A</name>{list}</mentor></mentors></chummer>")
    };
    check_texts([&file(&[]), &file(&["x"]), &file(&["y"])], &file(&["x", "y"]));
}

#[test]
fn one_id_for_two_records_is_a_conflict() {
    let with = |records: &str| edited(&base(), &[(END, &format!("{records}{END}"))]);
    let record = |id, name| appended(id, name).replace(END, "");
    let base = with(&record(1, "Newt"));
    let ours = with(&(record(1, "Newt") + &record(2, "Vole")));
    let theirs = with(&record(2, "Newt").replace("</name>", "</name><page>3</page>"));
    merge([&base, &ours, &theirs], &[]).0.exits(1).says("theirs gave mentor \"Newt\" the id 2");
    for (flag, has_vole) in [("--ours", true), ("--theirs", false)] {
        let (run, scratch) = merge([&base, &ours, &theirs], &[flag]);
        run.exits(0);
        let merged = scratch.read("out.xml");
        assert_eq!(merged.matches("<id>2</id>").count(), 1);
        assert_eq!(merged.contains("Vole"), has_vole);
        assert!(merged.contains("<page>3</page>"));
    }
}

#[test]
fn each_half_of_the_markers_is_that_sides_merge() {
    let base = base();
    let leech = base.split_inclusive("</mentor>\n").find(|piece| piece.contains("Leech")).unwrap();
    let ours = edited(&base, &[(leech, "")]);
    let theirs = edited(&base, &[("<page>21</page>", "<page>2</page> <!-- why -->")]);
    let output = |flag| merge([&base, &ours, &theirs], &[flag]).1.read("out.xml");
    let (mut halves, mut side) = ([String::new(), String::new()], None);
    for line in output("--markers").split_inclusive('\n') {
        match line.trim_end() {
            "<<<<<<< ours" => side = Some(0),
            "=======" => side = Some(1),
            ">>>>>>> theirs" => side = None,
            _ => side.map_or(0..2, |index| index..index + 1).for_each(|half| halves[half] += line),
        }
    }
    assert_eq!(halves, [output("--ours"), output("--theirs")]);
}

#[test]
fn an_edit_follows_a_record_whose_id_went_to_a_newcomer() {
    let with = |records: &[String]| edited(&base(), &[(END, &(records.concat() + END))]);
    let record = |id, name, rest| appended(id, name).replace(END, "").replace("</name>", rest);
    let [text, hidden] =
        ["</name><advantage>Wet</advantage>", "</name><advantage>Wet</advantage><hide/>"];
    let theirs = |rest| with(&[record(2, "Newt", rest), record(1, "Vole", "</name>")]);
    let [base, ours] = [text, hidden].map(|rest| with(&[record(1, "Newt", rest)]));
    check_texts([&base, &ours, &theirs(text)], &theirs(hidden));
}
