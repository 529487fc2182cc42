//! Filters select what xmllint selects.

use std::collections::BTreeSet;

use super::install;
use crate::support::{Run, Scratch, corpus, files_under};

/// Has an amend mark what `filter` selects at `path`, and asserts that xmllint selects the same
/// elements in `base`. Returns how many there are.
fn compare(scratch: &Scratch, base: &str, path: &[&str], filter: &str) -> usize {
    let (tag, above) = path.split_last().unwrap();
    let escaped = filter.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let marker =
        format!("<{tag} xpathfilter=\"{escaped}\"><marked amendoperation='addnode'/></{tag}>");
    let amend = above.iter().rev().fold(marker, |inner, tag| format!("<{tag}>{inner}</{tag}>"));
    let (_, table) = base.rsplit_once('/').unwrap();
    let layer = format!("amend_{table}");
    scratch.write(&layer, amend);
    scratch.ok(&["layer", "apply", base, &layer, "-o", "marked.xml", "--force"]);

    // Chummer drops comments and blank text before it layers a file.
    let count = |file: &str, path: String| -> usize {
        let query = ["--noblanks", "--xpath", &format!("count({path})"), file];
        Run::of(scratch.command("xmllint").args(query)).exits(0).stdout.trim().parse().unwrap()
    };
    let text = scratch.read("marked.xml");
    let marked = roxmltree::Document::parse(&text).unwrap();
    let is_at_path = |node: &roxmltree::Node<'_, '_>| {
        let names = node
            .ancestors()
            .filter(|ancestor| ancestor.is_element())
            .map(|ancestor| ancestor.tag_name().name());
        names.eq(path.iter().rev().copied())
    };
    let ours = marked
        .descendants()
        .filter(|marked_node| marked_node.is_element())
        .filter(is_at_path)
        .zip(1..);
    let ours = ours.filter(|(node, _)| node.children().any(|child| child.has_tag_name("marked")));
    let all = format!("/{}", path.join("/"));
    let ours: Vec<_> = ours.map(|(_, position)| format!(" | ({all})[{position}]")).collect();
    let theirs = format!("{all}[{filter}]");
    let counts = [count(base, theirs.clone()), count(base, theirs + &ours.concat())];
    assert_eq!(counts, [ours.len(); 2], "{filter}");
    ours.len()
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn every_filter_in_the_corpus() {
    let scratch = Scratch::new();
    let mut filters = BTreeSet::new();
    for file in files_under(&corpus("chummer"), ".xml") {
        let Some((_, table)) = file.rsplit_once("amend_") else { continue };
        let text = scratch.read(&file);
        let Ok(document) = roxmltree::Document::parse(&text) else { continue };
        for node in document.descendants() {
            let Some(filter) = node.attribute("xpathfilter") else { continue };
            let names = node
                .ancestors()
                .filter(|ancestor| ancestor.is_element())
                .map(|ancestor| ancestor.tag_name().name());
            filters.insert((
                table.to_owned(),
                names.map(str::to_owned).collect::<Vec<_>>(),
                filter.to_owned(),
            ));
        }
    }
    let matching = filters.iter().filter(|(table, names, filter)| {
        let path: Vec<_> = names.iter().rev().map(String::as_str).collect();
        compare(&scratch, &corpus(&format!("chummer/sr5/data/{table}")), &path, filter) > 0
    });
    assert!(2 * matching.count() > filters.len(), "most filters should select something");
}

const LANGUAGE: &str = r#"2
last() - 1
position() mod 2 = 1 and page > 12
page > 12][2
name = 'Moth' or name = "Otter" and page = 0
bonus/specificskill/name != 'Perception'
not(bonus/specificskill/name = 'Perception')
choices/choice/@set != 1
choices/choice[@*][2]/bonus/*/val = 1
.//val = .//bonus[not(*)]
.//val != .//val
.//val < ../mentor/choices//val
.//val >= .//specificskill/bonus
18 <= page
bonus = true()
required < true()
(page > 15) = 'yes'
'2' > '10' or page = 12.0
-page = --3 * -5
page div 0 > 1 and page mod -4 = 3
string(page div 8) = '1.5' or string(0 * -page) != '0'
concat(1 div 0, -1 div 0, 0 div 0, page) = 'Infinity-InfinityNaN21'
round(-page div 2) = -7 or floor(page div 2) != ceiling(page div 2) and page > 21
number(name) != number(name) and number(' 12 ') = page
sum(.//val) = 3 and count(*) = 8
count(.//name | name | ../mentor[1]/name) = 3
(.//name | page)[last() - 1] = 'First Aid'
(.//bonus)[2] = 2
.//bonus[2] or name/text() = 'Leech'
preceding-sibling::mentor[1]/name = 'Otter'
following-sibling::*[2]/page = 21
name(page/preceding::*[2]) = 'val'
page/following::name[1] = 'Moth'
descendant::val/ancestor::*[3]/@set
local-name(.//quality/ancestor-or-self::*[2]) = 'allof'
name(.//@*) = 'set' and self::mentor
count(/chummer/mentors/mentor) = position() and count(/) = 1
page = //mentor[name = 'Leech']/page
count(name/node()) = 1 and not(comment()) and page < 13
starts-with(name, 'B') or contains(disadvantage, '–1')
substring(name, 1.5, 2.6) = 'tte' or substring(name, 0, 3) = 'He'
substring(name, 5) = 'Oak' or substring(name, 0 div 0, 9) != ''
substring-before(name, ' ') = 'Bog' or substring-after(name, 'e') = 'ech'
name[string-length() = 4] or string-length(disadvantage) = 77
normalize-space(concat('  ', name, '  x ')) = 'Bog Oak x'
translate(name, 'eehH', 'Ei') = 'LEEc'
boolean(required) != false()
choices/choice[1][. = 'Magician: +2 dice for Manipulation spellsManipulation2']"#;

#[test]
#[ignore = "needs xmllint"]
fn the_rest_of_the_language() {
    let scratch = install();
    for filter in LANGUAGE.lines() {
        let path = ["chummer", "mentors", "mentor"];
        let selected = compare(&scratch, "data/mentors.xml", &path, filter);
        assert!((1..5).contains(&selected), "{filter} should tell the five mentors apart");
    }
}
