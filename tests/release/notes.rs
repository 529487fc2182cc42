//! Groups, moves, summaries and selections, on small releases in memory.

use loreport::{DiffFormat, MemoryFiles, Report, ReportOptions, Session};

/// A Chummer file of `kind`s, each given as its name and its other fields.
fn table<'a>(kind: &str, records: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let records = records.into_iter().map(|(name, fields)| {
        format!("<{kind}><id>{kind}-{name}</id><name>{name}</name>{fields}</{kind}>\n")
    });
    format!("<chummer><{kind}s>\n{}</{kind}s></chummer>", records.collect::<String>())
}

/// Compares the folders `/home/ann/old` and `/home/ann/new`, under which `files` are.
fn report(files: &[(&str, String)], choose: impl FnOnce(&mut ReportOptions)) -> Report {
    let mut memory = MemoryFiles::new();
    for (path, text) in files {
        memory.insert(format!("/home/ann/{path}"), text.as_str());
    }
    let diff = Session::new(&memory).diff("/home/ann/old", "/home/ann/new", &Default::default());
    let mut options = ReportOptions::default();
    choose(&mut options);
    diff.unwrap().report(&options).unwrap()
}

fn written(files: &[(&str, String)], format: DiffFormat) -> String {
    report(files, |options| options.format = format).text
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// Two versions of the weapons Axe, Bow, Club and Dart, with these fields.
fn weapons(old: [&str; 4], new: [&str; 4]) -> [(&'static str, String); 2] {
    let file =
        |fields: [&str; 4]| table("weapon", ["Axe", "Bow", "Club", "Dart"].into_iter().zip(fields));
    [("old/weapons.xml", file(old)), ("new/weapons.xml", file(new))]
}

#[test]
fn one_change_to_many_records_is_said_once_and_the_rest_stays() {
    let (old, new) = ("<type>Melee</type>", "<type>Close</type><hide>yes</hide>");
    let files = weapons([old; 4], [new, new, &format!("{new}<cost>75</cost>"), old]);
    let notes = written(&files, DiffFormat::Markdown);
    let group =
        "- In **3 weapons**:\n    - *type*: Melee → Close\n    - *hide* added: yes\n    <details>";
    assert_has(&notes, &[group, "- **Axe**", "- **Bow**", "*cost* added: 75"]);
    let page = written(&files, DiffFormat::Html);
    assert_has(&page, &["<b>3 weapons</b>", "<b>Axe</b>", "<ins>75</ins>"]);
    assert_eq!([notes, page].map(|text| text.matches("Melee").count()), [1, 1]);
    assert_eq!(written(&files, DiffFormat::Json).matches("Melee").count(), 3);
}

#[test]
fn typography_is_gathered_and_a_changed_number_is_not() {
    let [old, new] = [["Ann’s", "–2", "red  fox", "1 2"], ["Ann's", "-2", "Red fox", "12"]]
        .map(|texts| texts.map(|text| format!("<notes>{text}</notes>")));
    let files = weapons(old.each_ref().map(String::as_str), new.each_ref().map(String::as_str));
    let notes = written(&files, DiffFormat::Markdown);
    let (folded, rest) = notes.split_once("</details>").unwrap();
    assert_has(folded, &["**3 weapons**: only quotes", "<span title=\"U+2013\">–</span>2 → -2"]);
    assert_has(rest, &["**Dart**", "1 2 → 12"]);
    let page = written(&files, DiffFormat::Html);
    assert_has(&page, &["<del title=\"U+2013\">–</del>"]);
    assert!(!page.contains("U+2013>") && !page.contains("U+2013&"));
}

#[test]
fn a_record_in_another_file_has_moved_and_its_translation_has_not() {
    let (axe, dearer) = ("<ap>1</ap><cost>5</cost>", "<ap>1</ap><cost>6</cost>");
    let files = [
        ("old/a.xml", table("weapon", [("Axe", axe), ("Bow", axe), ("Net", "")])),
        ("new/a.xml", table("weapon", [("Net", "")])),
        ("old/b.xml", table("weapon", [("Club", "")])),
        (
            "new/b.xml",
            table(
                "weapon",
                [("Club", ""), ("Axe", dearer), ("Bow", "<translate>Bogen</translate>")],
            ),
        ),
    ];
    let notes = written(&files, DiffFormat::Markdown);
    assert_has(&notes, &["1 added, 1 removed, 0 changed, 1 moved", "came from **a.xml**", "5 → 6"]);
    assert_eq!(notes.matches("was removed").count(), 1);
    assert_has(&written(&files, DiffFormat::Json), &[r#""added": 2, "removed": 2"#]);
}

#[test]
fn a_dataset_in_another_folder_has_moved() {
    let file = |cost| table("weapon", [("Axe", cost), ("Bow", "")]);
    let files = [("old/w.xml", file("<cost>5</cost>")), ("new/data/w.xml", file("<cost>6</cost>"))];
    let text = written(&files, DiffFormat::Text);
    assert_has(
        &text,
        &["moved dataset data/w.xml (was w.xml): 0 added, 0 removed, 1 changed", "5 -> 6"],
    );
    assert!(!written(&files, DiffFormat::Markdown).contains("Breaking"));
}

#[test]
fn what_is_published_has_contents_and_no_absolute_path() {
    let mut files = weapons([""; 4], ["<hide/>", "", "", ""]).to_vec();
    files.push(("new/gear.xml", table("gear", [("Rope", "")])));
    files.push(("new/broken.xml", "<chummer><gears>".to_owned()));
    for (format, summary) in
        [(DiffFormat::Html, false), (DiffFormat::Html, true), (DiffFormat::Markdown, false)]
    {
        let text =
            report(&files, |options| (options.format, options.summary) = (format, summary)).text;
        assert!(text.contains("new/broken.xml:1") && !text.contains("ann/"), "{text}");
    }
    let page = written(&files, DiffFormat::Html);
    assert_has(&page, &["href=\"#file-2\">weapons.xml<", "id=\"file-2\">\n<h2><code>weapons.xml<"]);
}

#[test]
fn a_summary_fits_a_page_however_much_changed() {
    let mut files = Vec::new();
    for number in 0..45 {
        let names = ["Gone", "New", "Moved", "A", "B", "C"].map(|name| format!("{name}{number}"));
        let [gone, new, moved, kept @ ..] = names.each_ref().map(String::as_str);
        let file = |first: (&str, &str), fields| {
            table("gear", [first].into_iter().chain(kept.map(|name| (name, fields))))
        };
        files.extend([
            (format!("old/{number}.xml"), file((gone, "<a>1</a><b>2</b>"), "")),
            (format!("new/{number}.xml"), file((new, ""), "<hide/>")),
            (format!("old/x{number}.xml"), table("gear", [(moved, "")])),
            (format!("new/x/x{number}.xml"), table("gear", [(moved, "")])),
            (format!("new/bad{number}.xml"), "<chummer>".to_owned()),
        ]);
    }
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.clone())).collect();
    for format in [DiffFormat::Text, DiffFormat::Markdown] {
        let text =
            report(&files, |options| (options.format, options.summary) = (format, true)).text;
        assert_has(
            &text,
            &["15 others", "\"Gone0\"", "\"New0\"", "hide added", "was x0.xml", "27 more"],
        );
        assert!(text.lines().count() <= 200);
    }
}

#[test]
fn only_and_skip_choose_kinds_and_fields() {
    let version = |side: usize| {
        let [cost, page] = ["cost", "page"].map(|field| format!("<{field}>{side}</{field}>"));
        let gear = [("Rope", cost.as_str()), ("Lamp", "<a>1</a><b>2</b>")];
        [
            table("weapon", [("Axe", &*(cost.clone() + &page))]),
            table("gear", gear.into_iter().take(side)),
        ]
    };
    let ([old_weapons, old_gear], [new_weapons, new_gear]) = (version(1), version(2));
    let files = [
        ("old/w.xml", old_weapons),
        ("old/g.xml", old_gear),
        ("new/w.xml", new_weapons),
        ("new/g.xml", new_gear),
    ];
    let choose = |only: &str, skip: &str| {
        let [only, skip] =
            [only, skip].map(|words| words.split_whitespace().map(str::to_owned).collect());
        report(&files, |options| (options.only, options.skip) = (only, skip))
    };
    let shown = |only, skip| {
        let text = choose(only, skip).text;
        ["Axe", "Rope", "Lamp", "cost", "page"]
            .map(|word| if text.contains(word) { word } else { "-" })
            .join(" ")
    };
    assert_eq!(shown("weapons", ""), "Axe - - cost page");
    assert_eq!(shown("cost", ""), "Axe Rope - cost -");
    assert_eq!(shown("gear.cost page", ""), "Axe Rope - cost page");
    assert_eq!(shown("", "cost"), "Axe - Lamp - page");
    assert_eq!(shown("gear", "added"), "- Rope - cost -");
    let nothing = choose("cots", "");
    assert!(!nothing.data_differs && nothing.unmatched == ["cots"]);
    assert_has(&nothing.text, &["changes to 3 records are left out"]);
}

#[test]
fn a_breaking_change_that_something_refers_to_says_so_and_comes_first() {
    let qualities = |names: &[&str]| {
        table("quality", names.iter().map(|name| (*name, ""))).replace("qualitys", "qualities")
    };
    let mentors = table(
        "mentor",
        [("Heron", "<required><oneof><quality>Webbed</quality></oneof></required>")],
    );
    let files = [
        ("old/qualities.xml", qualities(&["Shy", "Tall", "Webbed"])),
        ("new/qualities.xml", qualities(&["Tall"])),
        ("old/mentors.xml", mentors.clone()),
        ("new/mentors.xml", mentors),
    ];
    let notes = written(&files, DiffFormat::Markdown);
    assert_has(&notes, &["still used by mentor \"Heron\" in mentors.xml"]);
    assert_eq!(notes.matches("still used").count(), 1);
    assert!(notes.find("Webbed") < notes.find("Shy"), "{notes}");
}
