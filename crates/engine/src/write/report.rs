//! Saves a report, which is text for a person or a program and holds no dataset.

use std::path::Path;

use loreport_ir::{Diagnostic, Disk, Result};
use loreport_sheet::{Book, Table};
use loreport_syntax::Source;

use crate::files::{Carrier, extension, may_be_data, names_other_content};
use crate::read::{Unclaimed, open_if};
use crate::write::same_file;
use crate::{Context, Destination, Plan, ReadOptions};

impl Destination<'_> {
    /// The plan that saves `rows` under `headings` as the workbook or table at `output`. It takes the place
    /// only of an earlier one with the same headings.
    pub fn save_table(
        context: Context<'_>,
        output: &Path,
        headings: &[(&str, bool)],
        rows: Vec<Vec<String>>,
    ) -> Result<Plan> {
        let table = Table::plain("changes", headings, rows.into_iter());
        let bytes = match Carrier::of(output) {
            Some(Carrier::Xlsx) => loreport_sheet::write_report_xlsx(&table)?,
            Some(Carrier::Csv) => loreport_sheet::write_delimited(&table, ','),
            Some(Carrier::Tsv) => loreport_sheet::write_delimited(&table, '\t'),
            _ => {
                return Err(Diagnostic::error("wrong-extension", "this report is a table")
                    .help("end the name with .xlsx, .csv or .tsv")
                    .in_file(output.display())
                    .into());
            }
        };
        let is_earlier_report = |bytes: Vec<u8>| {
            let book = if loreport_sheet::is_workbook(&bytes) {
                Book::from_workbook(&bytes).map(|(book, _)| book)
            } else {
                Source::decode(bytes).and_then(|source| Book::from_text("", source))
            };
            book.is_ok_and(|book| book.is_only(&table))
        };
        let plan = Self::save(context, output, bytes)?;
        if context.has_content(output) && !is_earlier_report(context.peek(output)?) {
            return Err(same_file(
                output,
                "this report would overwrite a sheet that is no such report",
            ));
        }
        Ok(plan)
    }
    /// The plan that saves `text` at `output`. A name that promises a page is refused unless the
    /// text `may_be_page`.
    pub fn save_report(
        context: Context<'_>,
        output: &Path,
        text: String,
        may_be_page: bool,
    ) -> Result<Plan> {
        let plan = Self::save(context, output, text.into_bytes())?;
        let extension = extension(output);
        let fits = match extension.as_str() {
            "json" => Carrier::of(output).is_none(),
            "txt" | "md" | "markdown" => true,
            "html" | "htm" => may_be_page,
            "xls" | "xlsm" | "xlsb" => false,
            _ => {
                !(names_other_content(&extension)
                    || may_be_data(context.formats, output)
                    || context.is_archive(output))
            }
        };
        if !fits {
            let problem = Diagnostic::error(
                "wrong-extension",
                format!("this report is not written as a .{extension} file"),
            );
            return Err(problem.help("end the name with .txt").in_file(output.display()).into());
        }
        let open = |context: Context<'_>| {
            open_if(Unclaimed::Refuse, context, output, &ReadOptions::default())
        };
        match (extension == "json" && context.is_file(output)).then(|| context.aside(open)) {
            Some(Ok(data)) => Err(same_file(
                output,
                &format!("this report would overwrite {} data", data.dataset.format),
            )),
            _ => Ok(plan),
        }
    }
}
