//! Checks that the tests of every syntax share.

use loreport_ir::{Node, Syntax};

use crate::{Encoding, Layout, Parsed, Source, Style, write};

#[track_caller]
pub(crate) fn parse(syntax: Syntax, text: &str) -> Parsed {
    Parsed::new(syntax, Source::new(text.to_owned(), Encoding::default()), 0).unwrap()
}

/// Writing the data of `data` onto `template` gives `expected`.
#[track_caller]
pub(crate) fn check_splice(syntax: Syntax, template: &str, data: &str, expected: &str) {
    let written = splice(&parse(syntax, template), &parse(syntax, data).root);
    assert_eq!(written.text(), expected);
}

/// `text` is refused at this line and column, with a message that holds `cause`.
#[track_caller]
pub(crate) fn check_refusal(syntax: Syntax, text: &str, place: (usize, usize), cause: &str) {
    let error = Parsed::new(syntax, Source::new(text.to_owned(), Encoding::default()), 0);
    let problem = error.expect_err(text).diagnostics.remove(0);
    assert!(problem.message.contains(cause), "{text:?} gave {problem}");
    assert_eq!(problem.location.map(|found| (found.line, found.column)), Some(place), "{text:?}");
}

/// Laws 1 and 2: `text` comes back from its layout, and `other`'s data can be written fresh, onto
/// the text and onto the layout. [`write`] itself compares what it wrote with the data.
#[track_caller]
pub(crate) fn check_laws(syntax: Syntax, text: &str, other: &str) {
    let (file, other) = (parse(syntax, text), parse(syntax, other).root);
    let (layout, lines) =
        Layout::of(&file, &file.root, file.style(Style::default()), &|name| name == "b");
    let comments: Vec<_> = lines.into_iter().map(|line| line.text).collect();
    assert_eq!(splice(&layout.template(&file.root, &comments).unwrap(), &file.root).text(), text);
    assert_eq!(write(syntax, &other, None, &Style::default()).unwrap().root, other);
    assert_eq!(splice(&file, &other).root, other);
    assert_eq!(splice(&layout.template(&other, &[]).unwrap(), &other).root, other);
}

#[track_caller]
fn splice(template: &Parsed, data: &Node) -> Parsed {
    let style = template.style(Style::default());
    write(template.syntax, data, Some(template), &style)
        .unwrap_or_else(|error| panic!("{error}\n{}", template.splice(data, &style)))
}

/// A fixed seed, so that a property test fails on every run or on none. All the cases run if
/// `LOREPORT_THOROUGH` is set, as it is in CI, and otherwise the first tenth.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: if std::env::var_os("LOREPORT_THOROUGH").is_some() { cases } else { cases / 10 },
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
