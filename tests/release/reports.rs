//! What the text and Markdown reports say, and what every format shares.

use super::releases;

const OLD: &str = "v1/data/mentors.xml";
const NEW: &str = "v2/data/mentors.xml";

#[test]
fn release_notes_give_counts_then_breakage_then_the_changes() {
    let notes = releases().run(&["diff", OLD, NEW, "--format", "markdown"]).exits(1).stdout;
    let landmarks = [
        "**1 added, 1 removed, 2 changed.**",
        "## Breaking changes\n\n- **Leech** (mentor) was removed\n- **Lantern Moth**",
        "## Added\n\n- **Kingfisher** (mentor)\n",
        "## Changed\n\n- **Heron** (mentor)\n",
        "Logic (<del>3</del><ins>4</ins>) test.",
        "  - *page*: 12 → 14\n",
        "## Removed\n\n- **Leech** (mentor)\n",
    ];
    let places = landmarks
        .map(|landmark| notes.find(landmark).unwrap_or_else(|| panic!("{landmark}:\n{notes}")));
    assert!(places.is_sorted(), "{notes}");
}

#[test]
fn users_text_stays_text_in_every_format() {
    let scratch = releases();
    let names = "v2/clangen/resources/lang/en/points_of_interest.en.json";
    scratch.replace(names, "the mill race", r"<b>[x](y)</b> *\u001b[31m\u202e\n# z");
    let report = |format| scratch.run(&["diff", "v1", "v2", "--format", format]).exits(1).stdout;
    for format in ["text", "json", "markdown", "html"] {
        assert!(!report(format).contains('\u{1B}'), "{format}");
    }
    assert!(report("text").contains(r"<b>[x](y)</b> *<U+001B>[31m<U+202E>\n# z"));
    let escaped = r"**&lt;b>\[x\](y)&lt;/b> \*&lt;U+001B>\[31m&lt;U+202E>\\n\# z**";
    assert!(report("markdown").contains(escaped), "{}", report("markdown"));
    assert!(!report("html").contains("<b>["));
}

#[test]
fn the_outputs_extension_picks_the_format_unless_one_is_named() {
    let scratch = releases();
    for (out, start) in [("a.md", "# Changes"), ("a.HTML", "<!doctype"), ("a.txt", "removed")] {
        scratch.run(&["diff", OLD, NEW, "-o", out]).exits(1);
        assert!(scratch.read(out).starts_with(start), "{out}");
    }
    scratch.run(&["diff", OLD, NEW, "-o", "b.html", "--format", "text"]).exits(1);
    assert!(scratch.read("b.html").starts_with("removed"));
}

#[test]
fn what_breaks_in_layers_and_translations_is_in_every_format() {
    let scratch = releases();
    let moth = "<mentors><mentor><name>Moth</name><page>9</page></mentor></mentors>";
    scratch.write("house/amend_mentors.xml", format!("<chummer>{moth}</chummer>"));
    let leech = "<mentors><mentor><name>Leech</name><translate>Egel</translate></mentor></mentors>";
    let language = format!("<chummer><chummer file=\"mentors.xml\">{leech}</chummer></chummer>");
    scratch.write("de-de_data.xml", language);
    for (versions, format) in [
        ([OLD, NEW], "text"),
        (["v1", "v2"], "json"),
        ([OLD, NEW], "markdown"),
        (["v1", "v2"], "html"),
    ] {
        let flags = ["--format", format, "--layers", "house", "--lang", "de-de_data.xml"];
        let run = scratch.run(&[&["diff"], &versions[..], &flags].concat()).exits(1);
        for file in ["amend_mentors.xml", "de-de_data.xml"] {
            assert!(run.stdout.contains(file), "{format} lacks {file}:\n{}", run.stdout);
        }
    }
}
