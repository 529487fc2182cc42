//! Diagnostics as text with a source snippet, as workflow annotations, and as JSON.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Diagnostic, Location, Severity};

use crate::paint::Paint;
use crate::visible::{is_control, printable, printable_json};

/// Nobody reads more snippets than this, and each takes longer to draw than to find.
const SNIPPETS: usize = 200;

/// Each diagnostic with its source, and past the first few hundred each on one line.
pub fn findings_text(diagnostics: &[Diagnostic], paint: Paint) -> String {
    let renderer = if paint == Paint::Colour { Renderer::styled() } else { Renderer::plain() };
    let (first, rest) = diagnostics.split_at(diagnostics.len().min(SNIPPETS));
    let mut texts: Vec<_> = first.iter().map(|finding| render(finding, &renderer) + "\n").collect();
    if !rest.is_empty() {
        texts.push(rest.iter().map(brief).collect());
    }
    let counted = diagnostics.iter().filter(|finding| finding.more > 0);
    texts.extend(counted.map(|Diagnostic { code, more, file, .. }| {
        let place = file.as_ref().map(|file| format!("{}: ", printable(file))).unwrap_or_default();
        format!("{place}{more} more [{code}] are counted and not listed\n")
    }));
    texts.join("\n")
}

/// A line for each code with the number of its findings, the commonest first.
pub fn findings_by_code(diagnostics: &[Diagnostic]) -> String {
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    diagnostics
        .iter()
        .for_each(|finding| *counts.entry(finding.code).or_default() += finding.count());
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let width = counts.first().map_or(0, |(_, most)| most.to_string().len());
    counts.iter().map(|(code, count)| format!("  {count:>width$} {code}\n")).collect()
}

fn brief(diagnostic: &Diagnostic) -> String {
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "note",
    };
    let record = diagnostic.record.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
    printable(&format!("{severity}: {diagnostic}{record}")).into_owned() + "\n"
}

/// The message, led by the record's name unless it has that already.
fn title(Diagnostic { record, message, .. }: &Diagnostic) -> String {
    match record {
        Some(record) if !message.contains(&format!("\"{record}\"")) => {
            format!("{record}: {message}")
        }
        _ => message.clone(),
    }
}

fn render(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let Diagnostic { file, cell, .. } = diagnostic;
    let title = level.primary_title(printable(&title(diagnostic)).into_owned()).id(diagnostic.code);
    let mut group = Group::with_title(title);
    let place = [file, cell].into_iter().flatten().map(|part| printable(part)).collect::<Vec<_>>();
    let place = place.join(", ");
    match &diagnostic.location {
        Some(location) => group = group.element(snippet(location, place)),
        None if !place.is_empty() => group = group.element(Origin::path(place)),
        None => {}
    }
    if let Some(advice) = diagnostic.advice() {
        group = group.element(Level::HELP.message(printable(&advice).into_owned()));
    }
    let text = renderer.render(&[group]);
    diagnostic.location.as_ref().map_or(text.clone(), |location| true_column(&text, location))
}

fn snippet(location: &Location, path: String) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    // Each stand-in has the length in bytes of what it replaces, so the marked range holds.
    let harmless = |letter: char| match letter {
        '\t' => letter.to_string(),
        _ if is_control(letter) => "?".repeat(letter.len_utf8()),
        _ => letter.to_string(),
    };
    Snippet::source(location.excerpt.chars().map(harmless).collect::<String>())
        .line_start(location.line)
        .path(path)
        .annotation(AnnotationKind::Primary.span(location.marked.clone()))
}

/// The renderer counts the column from the start of the excerpt, which a long line cuts short.
fn true_column(text: &str, location: &Location) -> String {
    let Location { line, column, excerpt, marked } = location;
    let counted = excerpt[..marked.start].chars().count() + 1;
    text.replacen(&format!(":{line}:{counted}\n"), &format!(":{line}:{column}\n"), 1)
}

/// Findings as commands that make GitHub Actions annotate the files of a pull request.
pub fn findings_github(diagnostics: &[Diagnostic]) -> String {
    let text = |text: &str| printable(text).replace('%', "%25");
    let property = |value: &str| text(value).replace(':', "%3A").replace(',', "%2C");
    let command = |finding: &Diagnostic| {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "notice",
        };
        let mut properties = Vec::new();
        if let Some(file) = &finding.file {
            // GitHub knows a file by its path from the repository's top, exactly as git writes it.
            let file = file.replace('\\', "/");
            properties.push(format!("file={}", property(file.trim_start_matches("./"))));
        }
        if let Some(Location { line, column, .. }) = &finding.location {
            properties.push(format!("line={line},col={column}"));
        }
        properties.push(format!("title={}", finding.code));
        let cell = finding.cell.as_ref().map(|cell| format!("{cell}: ")).unwrap_or_default();
        let help = finding.advice().map(|help| format!("; {help}")).unwrap_or_default();
        let message = text(&format!("{cell}{}{help}", title(finding)));
        format!("::{level} {}::{message}\n", properties.join(","))
    };
    diagnostics.iter().map(command).collect()
}

/// The stored form of findings.
pub fn findings_json(diagnostics: &[Diagnostic]) -> String {
    #[derive(serde::Serialize)]
    struct Findings<'a> {
        loreport: u64,
        findings: Vec<Finding<'a>>,
    }

    #[derive(serde::Serialize)]
    struct Finding<'a> {
        code: &'a str,
        severity: Severity,
        file: Option<&'a str>,
        line: Option<usize>,
        column: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cell: Option<&'a str>,
        record: Option<&'a str>,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        more: Option<std::num::NonZero<usize>>,
    }

    let findings = diagnostics.iter().map(|finding| Finding {
        code: finding.code,
        severity: finding.severity,
        file: finding.file.as_deref(),
        line: finding.location.as_ref().map(|location| location.line),
        column: finding.location.as_ref().map(|location| location.column),
        cell: finding.cell.as_deref(),
        record: finding.record.as_deref(),
        message: [Some(finding.message.clone()), finding.advice()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("; "),
        more: finding.more.try_into().ok(),
    });
    let findings = Findings { loreport: STORED_VERSION, findings: findings.collect() };
    let json = serde_json::to_string_pretty(&findings).expect("these types always serialise");
    printable_json(json) + "\n"
}
