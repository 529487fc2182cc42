//! Workbooks that LibreOffice has saved again.

use super::carrying::AWKWARD;
use super::{DATASETS, edit_with_openpyxl, mentors, own_files};
use crate::support::{Run, Scratch, corpus, fixture};

/// Saves `books` into the folder named `extension`, as files of that type.
pub(crate) fn resave(scratch: &Scratch, books: &[String], extension: &str) {
    let profile = format!("-env:UserInstallation=file://{}", scratch.path("profile").display());
    let options = [&profile, "--headless", "--convert-to", extension, "--outdir", extension];
    Run::of(scratch.command("soffice").args(options).args(books)).exits(0);
}

#[test]
#[ignore = "needs LibreOffice"]
fn every_format_gives_the_same_bytes_after_a_resave() {
    let scratch = Scratch::new();
    let long = format!("<page>{}.</page>", ("fen  🦆 ".repeat(100) + "\n").repeat(40));
    scratch.write("awkward.xml", AWKWARD.replace("<page>12.0</page>", &long));
    let datasets = DATASETS.map(|(path, name)| (fixture(path), name));
    let datasets = [&datasets[..], &[("awkward.xml".to_owned(), "awkward.xml")]].concat();
    let books: Vec<_> = (0..datasets.len()).map(|number| format!("{number}.xlsx")).collect();
    for ((path, _), book) in datasets.iter().zip(&books) {
        scratch.ok(&["convert", path, book]);
    }
    for extension in ["xlsx", "ods"] {
        resave(&scratch, &books, extension);
        for (number, (path, name)) in datasets.iter().enumerate() {
            let back = format!("{extension}/{number}/{name}");
            let run = scratch.ok(&["convert", &format!("{extension}/{number}.{extension}"), &back]);
            assert!(scratch.snapshot(&back) == own_files(&scratch, path), "{path} as {extension}");
            assert!(!run.stderr.contains("not read"), "{run:?}");
        }
    }
}

#[test]
#[ignore = "needs LibreOffice and openpyxl"]
fn a_formula_counts_by_its_value_and_a_date_is_named() {
    let scratch = mentors();
    let original = scratch.read("mentors.xml");
    let general = "it = cell('Heron', 'page'); it.number_format = 'General'";
    edit_with_openpyxl(
        &scratch,
        &format!("{general}; it.value = '=8*2'; sheet['AX9000'] = 'stray'"),
    );
    scratch.copy("book.xlsx", "formula.xlsx");
    edit_with_openpyxl(
        &scratch,
        &format!("{general}; it.value = datetime.date(2026, 1, 2); sheet['C3'] = '=1/0'"),
    );
    for extension in ["xlsx", "ods"] {
        resave(&scratch, &["formula.xlsx".to_owned(), "book.xlsx".to_owned()], extension);
        let run = scratch.ok(&["convert", &format!("{extension}/formula.{extension}"), "-"]);
        assert_eq!(run.says("AX9000").stdout, original.replace(">14<", ">16<"));
        let run = scratch.run(&["convert", &format!("{extension}/book.{extension}"), "-"]);
        run.exits(2).says("mentors!R2").says("a date").says("mentors!C3").says("#DIV/0!");
    }
}

#[test]
#[ignore = "needs the corpus and LibreOffice"]
fn every_table_of_both_releases_survives_a_resave() {
    let scratch = Scratch::new();
    let releases = ["5.225.0", "5.226.0"]
        .map(|release| (corpus(&format!("releases/{release}/data")), format!("{release}.xlsx")));
    for (data, book) in &releases {
        scratch.ok(&["convert", data, book]);
    }
    resave(&scratch, &releases.clone().map(|(_, book)| book), "xlsx");
    for (data, book) in &releases {
        let back = format!("back/{book}.d");
        scratch.ok(&["convert", &format!("xlsx/{book}"), &back]);
        let mut tables = scratch.snapshot(data);
        tables.retain(|(name, _)| name.ends_with(".xml"));
        assert!(tables.len() >= 30 && scratch.snapshot(&back) == tables, "{data}");
    }
}
