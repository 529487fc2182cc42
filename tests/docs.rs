//! Runs the `console` blocks of the README and the docs, and checks the references against the code.

use crate::support::{Scratch, files_under, fixture};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<String> {
    [vec![format!("{ROOT}/README.md")], files_under(&format!("{ROOT}/docs"), ".md")].concat()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// Each command of a page, with the lines expected of it.
fn commands(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => commands.push((command, Vec::new())),
            None => commands.last_mut().unwrap().1.push(line.trim_end()),
        }
    }
    commands
}

/// The words of a command line, which may be quoted.
fn words(command: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), command.trim());
    while let Some(first) = rest.chars().next() {
        let (word, after) = match first {
            '"' | '\'' => rest[1..].split_once(first).unwrap(),
            _ => rest.split_once(' ').unwrap_or((rest, "")),
        };
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// A line `...` stands for any number of lines.
fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skip| matches(rest, &actual[skip..])),
        Some((line, rest)) => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

#[test]
fn commands_in_the_docs_print_what_the_docs_say() {
    let (mut count, mut failures) = (0, Vec::new());
    for path in pages() {
        let (scratch, page) = (Scratch::new(), read(&path));
        scratch.copy(&fixture(""), "fixtures");
        let mut folder = ".".to_owned();
        for (command, expected) in commands(&page) {
            let inside = |path: &str| format!("{folder}/{path}");
            match words(command)[..] {
                ["cp", from, to] | ["cp", "-r", from, to] if scratch.path(&inside(to)).is_dir() => {
                    let name = from.rsplit('/').next().unwrap();
                    scratch.copy(&inside(from), &inside(&format!("{to}/{name}")));
                }
                ["cp", from, to] | ["cp", "-r", from, to] => {
                    scratch.copy(&inside(from), &inside(to))
                }
                ["mkdir", .., path] => {
                    std::fs::create_dir_all(scratch.path(&inside(path))).unwrap()
                }
                ["cd", path] => folder = inside(path),
                ["loreport", ref arguments @ ..] | ["cargo", "run", "--", ref arguments @ ..] => {
                    let mut program = scratch.command(env!("CARGO_BIN_EXE_loreport"));
                    program.args(arguments).current_dir(scratch.path(&folder));
                    let run = crate::support::Run::of(&mut program);
                    let output = (run.stdout + &run.stderr).replace(std::path::MAIN_SEPARATOR, "/");
                    if !matches(&expected, &output.lines().map(str::trim_end).collect::<Vec<_>>()) {
                        failures.push(format!("{path}: $ {command}\n{output}"));
                    }
                    count += 1;
                }
                _ => panic!("{path}: cannot run {command}"),
            }
        }
    }
    assert!(count > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_diagnostic_code_is_documented() {
    let docs: String = pages().iter().map(|path| read(path)).collect();
    let mut codes = std::collections::BTreeSet::new();
    for source in files_under(&format!("{ROOT}/crates"), ".rs").iter().map(|path| read(path)) {
        for call in source.split("Diagnostic::").skip(1) {
            let (constructor, arguments) = call.split_once('(').unwrap_or_default();
            let first = arguments.trim_start().trim_start_matches("severity,").trim_start();
            if let ("error" | "warning" | "note" | "new", Some(rest)) =
                (constructor, first.strip_prefix('"'))
            {
                codes.insert(rest.split('"').next().unwrap().to_owned());
            }
        }
    }
    assert!(codes.contains("malformed-xml"));
    codes.retain(|code| !docs.contains(&format!("`{code}`")));
    assert!(codes.is_empty(), "undocumented: {codes:?}");
}

#[test]
fn every_flag_is_in_the_command_reference() {
    let (scratch, reference) = (Scratch::new(), read(&format!("{ROOT}/docs/commands.md")));
    let script = scratch.ok(&["completions", "bash"]).stdout;
    let lists = script.lines().filter_map(|line| line.trim().strip_prefix("opts=\""));
    let flags: Vec<_> = lists
        .flat_map(|list| list.split([' ', '"']))
        .filter(|word| word.starts_with("--"))
        .collect();
    assert!(flags.contains(&"--dry-run"));
    let missing: Vec<_> = flags.iter().filter(|flag| !reference.contains(**flag)).collect();
    assert!(missing.is_empty(), "undocumented: {missing:?}");
}

#[test]
fn links_between_pages_lead_somewhere() {
    for path in pages() {
        let page = read(&path);
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains(':')) {
            assert!(
                std::path::Path::new(&path).with_file_name(target).exists(),
                "{path}: {target}"
            );
        }
    }
}
