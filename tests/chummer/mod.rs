//! Chummer files through every command.

mod check;
mod convert;
pub(crate) mod corpus;
mod diff;
mod laws;
mod seeded;
mod tables;

use crate::support::{Scratch, fixture};

/// A scratch folder with the first fixture release as `mentors.xml`.
pub(crate) fn with_mentors() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/v1/mentors.xml"), "mentors.xml");
    scratch
}

/// `text` with its mentors in reverse order and indented with tabs.
pub(crate) fn shuffled(text: &str) -> String {
    let (start, end) = (text.find("    <mentor>").unwrap(), text.rfind("  </mentors>").unwrap());
    let mentors: Vec<_> = text[start..end].split_inclusive("</mentor>\n").collect();
    let text = format!(
        "{}{}{}",
        &text[..start],
        mentors.into_iter().rev().collect::<String>(),
        &text[end..]
    );
    let retab = |line: &str| {
        let words = line.trim_start_matches(' ');
        "\t".repeat((line.len() - words.len()) / 2) + words
    };
    text.split_inclusive('\n').map(retab).collect()
}
