//! Findings and notes as the page shows them.

use loreport_ir::{Diagnostic, Severity};
use serde::Serialize;

use crate::address::Address;

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    code: &'static str,
    severity: Severity,
    message: String,
    help: Option<String>,
    /// The file, with the line or the cell.
    place: Option<String>,
    /// The name of the record concerned.
    label: Option<String>,
    /// That record's position in the open dataset, and the field in it.
    pub(crate) record: Option<usize>,
    pub(crate) address: Address,
}

impl From<&Diagnostic> for Finding {
    fn from(diagnostic: &Diagnostic) -> Self {
        let line = diagnostic.location.as_ref().map(|location| format!("line {}", location.line));
        let parts = [diagnostic.file.clone(), diagnostic.cell.clone().or(line)];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        Self {
            code: diagnostic.code,
            severity: diagnostic.severity,
            message: without_commands(&diagnostic.message).unwrap_or(diagnostic.message.clone()),
            help: diagnostic.help.as_deref().and_then(without_commands),
            place: (!parts.is_empty()).then(|| parts.join(", ")),
            label: diagnostic.record.clone(),
            record: None,
            address: Vec::new(),
        }
    }
}

/// `text` without the clauses that name a flag or a command, for which the page has buttons.
/// `None` if that is all of it.
pub(crate) fn without_commands(text: &str) -> Option<String> {
    let is_flag = |word: &str| {
        let name = word.trim_start_matches(['`', '(']).strip_prefix("--");
        name.is_some_and(|name| name.starts_with(|letter: char| letter.is_ascii_lowercase()))
    };
    let is_plain = |clause: &&str| {
        !clause.split_whitespace().any(is_flag)
            && !clause.contains("`loreport ")
            && !clause.contains(": loreport ")
    };
    let plain_part = |clause: &str| {
        let choices: Vec<_> = clause.split(", or ").take_while(is_plain).collect();
        (!choices.is_empty()).then(|| choices.join(", or "))
    };
    let clauses: Vec<_> = text.split("; ").filter_map(plain_part).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}

#[cfg(test)]
mod tests {
    use super::without_commands;

    #[test]
    fn only_advice_for_the_command_line_is_left_out() {
        for (text, expected) in [
            ("correct the cells, or write anyway with --allow-errors", Some("correct the cells")),
            ("there are 2 errors; `loreport check` lists them", Some("there are 2 errors")),
            ("if it is chummer, say so with --from", None),
            (
                "a comment cannot hold `--`; use 1, or 2",
                Some("a comment cannot hold `--`; use 1, or 2"),
            ),
        ] {
            assert_eq!(without_commands(text).as_deref(), expected);
        }
    }
}
