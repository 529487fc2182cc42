//! Uses everything that version 0.1.0 of the `loreport` crate made public, as a program may have.
//!
//! The compiler is the judge: this module stops building if an item, field, variant, signature,
//! lifetime or trait goes or changes. Add to it after each release, and never edit a line to make
//! it build.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use loreport::history::History;
use loreport::layer::{ApplyOptions, MakeOptions};
use loreport::{
    Change, CheckOptions, Colour, ConvertOptions, Counts, Data, Diff, DiffFormat, DiffOptions,
    Error, Finding, Findings, FormatInfo, MergeOptions, OnConflict, Op, Outcome, PatchOptions,
    Proof, ReadOptions, Record, Result, Severity,
};

/// Builds only if each of the types has the bounds.
macro_rules! implement {
    ($($type:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn has_bounds<T: $($bounds)+>() {}
            $(has_bounds::<$type>();)+
        };
    };
}

/// The traits that the compiler derives from a type's private fields.
trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

implement!(ReadOptions, CheckOptions, ConvertOptions, DiffOptions => Clone + Debug + Default + Auto);
implement!(MergeOptions, PatchOptions, ApplyOptions, MakeOptions => Clone + Debug + Default + Auto);
implement!(Outcome, Findings => Clone + Debug + Default + Auto);
implement!(Colour, DiffFormat, OnConflict, Counts => Copy + Debug + Default + Eq + Auto);
implement!(Op, Severity => Copy + Debug + Eq + Hash + Auto);
implement!(Severity => Ord);
implement!(FormatInfo, Record<'_>, Change<'_>, Finding<'_> => Copy + Debug + Auto);
implement!(Error, Proof, Finding<'_> => Clone + Debug + Display + Auto);
implement!(Error => std::error::Error + 'static);
implement!(Data, Diff, History => Debug + Send + Sync + Unpin + 'static);

/// Callers pass `&str`, `PathBuf` and the like, so nothing more than `AsRef<Path>` may be asked.
fn _functions<P: AsRef<Path>>(path: fn() -> P, paths: &[P]) {
    let _: Result<Data> = loreport::read(path(), &ReadOptions::default());
    let _: Result<Findings> = loreport::check(paths, &CheckOptions::default());
    let _: Result<Diff> = loreport::diff(path(), "", &DiffOptions::default());
    let _: Result<Vec<Result<Proof>>> = loreport::verify(paths, &ReadOptions::default());
    let _: Result<History> = loreport::history::log(path(), Some(""), &ReadOptions::default());
    let _: [std::result::Result<Outcome, Error>; _] = [
        loreport::convert(path(), "", &ConvertOptions::default()),
        loreport::patch(path(), "", PathBuf::new(), &PatchOptions::default()),
        loreport::merge(path(), "", PathBuf::new(), String::new(), &MergeOptions::default()),
        loreport::save_report(path(), String::new(), &[PathBuf::new()][..]),
        loreport::layer::apply(path(), paths, "", &ApplyOptions::default()),
        loreport::layer::make(path(), "", PathBuf::new(), &MakeOptions::default()),
        loreport::git::setup(path()),
    ];
}

fn _git_drivers(path: &Path, mode: &str) {
    let _: Result<Outcome> =
        loreport::git::diff_driver([path; 2], [path; 2], [mode; 2], Colour::On);
    let _: Result<Outcome> = loreport::git::merge_driver(path, path, path, path);
}

fn _options(read: ReadOptions, check: CheckOptions, diff: DiffOptions, merge: MergeOptions) {
    let _: (Option<String>, Option<PathBuf>) = (read.from, read.map);
    let _: (ReadOptions, Option<PathBuf>) = (check.read, check.base);
    let _: (ReadOptions, [Vec<PathBuf>; _]) = (diff.read, [diff.layers, diff.languages]);
    let _: (ReadOptions, OnConflict) = (merge.read, merge.on_conflict);
}

fn _more_options(patch: PatchOptions, apply: ApplyOptions, make: MakeOptions) {
    let _: (ReadOptions, [bool; _]) = (patch.read, [patch.reverse, apply.force, make.force]);
}

fn _convert_options(options: ConvertOptions) {
    let ConvertOptions { update, fresh, strict, no_residue, allow_errors, dry_run, force, .. } =
        options;
    let _: [bool; _] = [update, fresh, strict, no_residue, allow_errors, dry_run, force];
    let _: [Option<String>; _] = [options.to, options.kind];
    let _: [Option<PathBuf>; _] = [options.onto, options.report, options.write_map];
    let _: (ReadOptions, Colour) = (options.read, options.colour);
}

fn _outcome(Outcome { output, changed, notes, needs_attention, .. }: Outcome) {
    let _: (Vec<u8>, Vec<PathBuf>, Vec<String>, bool) = (output, changed, notes, needs_attention);
}

fn _data<P: AsRef<Path>>(data: &mut Data, text: &str, output: P) {
    let _: Result<()> = data.set(text, &[text][..], text);
    let data: &Data = data;
    let _: [&str; _] = [data.format(), data.dialect()];
    let _: Vec<&str> = data.notes().collect();
    let _: Vec<Record<'_>> = data.records().collect();
    let _: Result<Outcome> = data.write(output, &ConvertOptions::default());
    let _: Result<String> = data.show(Some(text), Colour::Off);
}

// The text that a view returns outlives the view, which is what the next three return types hold.

fn _record<'a>(record: Record<'a>, path: &[&str]) -> ([&'a str; 3], Option<&'a str>) {
    ([record.kind(), record.key(), record.label()], record.get(path))
}

fn _finding(finding: Finding<'_>) -> ([&str; 2], [Option<&str>; 3]) {
    let _: (Severity, Option<usize>) = (finding.severity(), finding.line());
    ([finding.code(), finding.message()], [finding.help(), finding.file(), finding.record()])
}

fn _change(change: Change<'_>) -> (Op, [&str; 3], [Option<&str>; 2], Vec<&str>) {
    let names = [change.kind(), change.key(), change.label()];
    (change.op(), names, [change.dataset(), change.breaking()], change.fields().collect())
}

fn _diff(diff: &Diff) {
    let _: [bool; _] = [diff.data_differs(), diff.presentation_differs()];
    let _: Vec<Change<'_>> = diff.changes().collect();
    let _: Vec<Finding<'_>> = diff.unreadable().chain(diff.breakage()).collect();
    let _: Result<String> = diff.render(DiffFormat::Text, Colour::Off);
    let Counts { added, removed, changed, .. } = diff.counts();
    let _: [usize; _] = [added, removed, changed];
}

fn _reports(findings: &Findings, error: &Error, proof: &Proof, history: &History) {
    let _: Vec<Finding<'_>> = findings.iter().chain(findings.unreadable()).collect();
    let _: Vec<Finding<'_>> = error.findings().collect();
    let _: [bool; _] = [findings.has_errors(), error.is_verdict(), proof.holds()];
    let _: [String; _] = [findings.to_text(Colour::Off), findings.to_json()];
    let _: [String; _] = [error.to_text(Colour::Off), history.to_text(Colour::Off)];
}

fn _formats() {
    for format in loreport::formats() {
        let format: FormatInfo = format;
        let _: [&'static str; _] = [format.name(), format.title()];
        let _: Vec<(&'static str, &'static str)> = format.dialects().collect();
    }
}

#[test]
fn enums_keep_their_variants_numbers_and_defaults() {
    use DiffFormat::{Html, Json, Markdown, Text};
    use OnConflict::{Markers, Ours, Stop, Theirs};
    use Severity::{Error, Note, Warning};

    assert_eq!([Colour::Off, Colour::On].map(|colour| colour as u8), [0, 1]);
    assert_eq!([Text, Json, Markdown, Html].map(|format| format as u8), [0, 1, 2, 3]);
    assert_eq!([Stop, Ours, Theirs, Markers].map(|choice| choice as u8), [0, 1, 2, 3]);
    assert_eq!([Op::Added, Op::Removed, Op::Changed].map(|op| op as u8), [0, 1, 2]);
    assert!(Note < Warning && Warning < Error);
    assert_eq!(serde_json::to_string(&Warning).unwrap(), r#""warning""#);
    assert_eq!((Colour::Off, Text, Stop), Default::default());
}
