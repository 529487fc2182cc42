//! Merges and patches of whole files that must neither invent a value nor raise a false conflict.

use loreport::{Colour, DiffFormat, MemoryFiles, Session};

/// The merged text and the notes, or else the error.
fn merge(name: &str, sides: [&str; 3]) -> Result<(String, String), String> {
    let mut files = MemoryFiles::new();
    let paths = ["base", "ours", "theirs"].map(|side| format!("{side}/{name}"));
    for (path, text) in paths.iter().zip(sides) {
        files.insert(path, text);
    }
    let [base, ours, theirs] = &paths;
    let plan = Session::new(&files).merge(base, ours, theirs, "-", &Default::default());
    let plan = plan.map_err(|error| error.to_string())?;
    Ok((String::from_utf8(plan.output().to_vec()).unwrap(), crate::support::said(&plan.notes())))
}

/// `fork` with the stored patch that leads from `old` to `new`, or else the error.
fn patch(name: &str, [old, fork, new]: [&str; 3]) -> Result<String, String> {
    let mut files = MemoryFiles::new();
    let paths = ["old", "fork", "new"].map(|side| format!("{side}/{name}"));
    for (path, text) in paths.iter().zip([old, fork, new]) {
        files.insert(path, text);
    }
    let diff = Session::new(&files).diff(&paths[0], &paths[2], &Default::default()).unwrap();
    files.insert("fix.json", diff.render(DiffFormat::Json, Colour::Off).unwrap());
    let plan = Session::new(&files).patch(&paths[1], "fix.json", "-", &Default::default());
    Ok(String::from_utf8(plan.map_err(|error| error.to_string())?.output().to_vec()).unwrap())
}

#[track_caller]
fn check_merge(name: &str, sides: [&str; 3], expected: &str) {
    assert_eq!(merge(name, sides).unwrap().0, expected);
}

#[track_caller]
fn check_both(name: &str, sides: [&str; 3], expected: &str) {
    check_merge(name, sides, expected);
    assert_eq!(patch(name, sides).unwrap(), expected);
}

#[track_caller]
fn check_conflict(name: &str, sides: [&str; 3], words: &str) {
    let error = merge(name, sides).unwrap_err();
    assert!(error.contains("merge-conflict") && error.contains(words), "{error}");
    assert!(patch(name, sides).unwrap_err().contains("patch-conflict"));
}

fn each<const N: usize>(texts: &[String; N]) -> [&str; N] {
    texts.each_ref().map(String::as_str)
}

fn otter(fields: &str) -> String {
    format!(
        "<chummer>\n  <mentors>\n    <mentor>\n      <id>1</id>\n      <name>Otter</name>\n\
         {fields}    </mentor>\n  </mentors>\n</chummer>\n"
    )
}

#[test]
fn an_expression_is_one_value() {
    let sides = ["Fog [Notice -2]\n", "Fog [Shooting -2]\n", "Fog [Notice -4]\n"];
    check_conflict("a.txt", sides, "ours changed it to Shooting -2");
    check_conflict("a.txt", ["Mud [Pace -2]\n", "Mud [Pace -1]\n", "Mud [Pace -2d]\n"], "Pace -2d");
}

#[test]
fn two_amounts_for_one_bonus_conflict() {
    let sides = ["", "<armor>1</armor>", "<armor>2</armor>"]
        .map(|added| otter(&format!("<bonus><dodge>1</dodge>{added}</bonus>")));
    check_conflict("mentors.xml", each(&sides), "bonus > armor");
}

#[test]
fn a_note_does_not_land_on_the_row_that_replaced_its_own() {
    let sides = ["Ember Call,1,2,", "Frost Bite,1,2,", "Ember Call,1,2,Lights lamps"]
        .map(|row| format!("Metaphysic,Level,Cost,Notes\n{row}\nAsh Sight,2,4,\n"));
    let [base, ours, theirs] = each(&sides);
    check_conflict("a.csv", [base, ours, theirs], "Frost Bite");
    check_conflict("a.csv", [base, theirs, ours], "Frost Bite");
}

#[test]
fn an_unnamed_item_is_found_by_its_content() {
    let limit = |of, value| {
        format!("<limitmodifier><limit>{of}</limit><value>{value}</value></limitmodifier>")
    };
    let [social, physical, raised] = [limit("Social", 1), limit("Physical", 1), limit("Social", 2)];
    let versions = [social.clone(), physical.clone() + &social, raised.clone(), physical + &raised];
    let versions = versions.map(|items| otter(&format!("<bonus>{items}</bonus>")));
    let [base, ours, theirs, both] = each(&versions);
    check_both("mentors.xml", [base, ours, theirs], both);
}

#[test]
fn entries_added_under_one_id_are_both_kept() {
    let database = |labels: &[&str]| {
        let entries = labels.iter().zip(1..).map(|(label, id)| {
            format!("<id-0000{id}><label type=\"string\">{label} [Pace -1]</label></id-0000{id}>")
        });
        format!("<root version=\"4.4\"><effects>{}</effects></root>", entries.collect::<String>())
    };
    let sides = [&["Mired"][..], &["Mired", "Soaked"], &["Mired", "Dazzled"]].map(database);
    let (merged, notes) = merge("db.xml", each(&sides)).unwrap();
    assert_eq!(merged, database(&["Mired", "Soaked", "Dazzled"]));
    assert!(notes.contains("\"Dazzled\" is now id-00003"), "{notes}");
}

#[test]
fn stray_text_stays_behind_its_record_when_both_sides_add_above_it() {
    let strings = |keys: &str| {
        let string = |key: char| match key {
            '!' => "!".to_owned(),
            key => format!("\n<string>\n  <key>{key}</key>\n  <text>{key}</text>\n</string>"),
        };
        format!(
            "<chummer><strings>{}\n</strings></chummer>",
            keys.chars().map(string).collect::<String>()
        )
    };
    for versions in [["ab!c", "Xab!c", "aYZb!c", "XaYZb!c"], ["ab!c", "Xab!c", "aYb!c", "XaYb!c"]] {
        let versions = versions.map(strings);
        let [base, ours, theirs, both] = each(&versions);
        check_merge("en-us.xml", [base, ours, theirs], both);
    }
}

#[test]
fn a_heading_stays_when_the_first_line_under_it_goes() {
    for heading in ["# loreport: effects", "# Weather"] {
        let versions = [
            &["Fog", "Rain", "Ash"][..],
            &["Ash", "Fog", "Rain"],
            &["Rain", "Ash"],
            &["Ash", "Rain"],
        ];
        let versions = versions.map(|names| {
            let lines: String = names.iter().map(|name| format!("{name} [{name} -1]\n")).collect();
            format!("{heading}\n\n{lines}")
        });
        let [base, ours, theirs, both] = each(&versions);
        check_merge("a.txt", [base, ours, theirs], both);
    }
}

#[test]
fn a_comment_stays_inside_its_element() {
    let pairs = [
        ("", "      <bonus>\n        <!--<a>2</a>-->\n        <!-- b -->\n      </bonus>\n"),
        ("      <bonus />\n", "      <bonus><!-- none yet --></bonus>\n"),
        (
            "      <bonus>\n      </bonus>\n",
            "      <bonus>\n        <!-- soon -->\n      </bonus>\n",
        ),
        ("      <source>FEN</source>\n", "      <source>FEN<!-- or BOG --></source>\n"),
    ];
    for (before, after) in pairs {
        let versions = [(before, 1), (before, 2), (after, 1), (after, 2)]
            .map(|(field, page)| otter(&format!("{field}      <page>{page}</page>\n")));
        let [base, ours, theirs, both] = each(&versions);
        check_merge("mentors.xml", [base, ours, theirs], both);
        check_merge("mentors.xml", [base, both, theirs], both);
    }
}
