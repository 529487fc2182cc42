//! Saves a report, which is text for a person or a program and holds no dataset.

use std::path::Path;

use loreport_ir::{Diagnostic, Disk, Result};

use crate::files::{Carrier, extension, may_be_data, names_other_content};
use crate::read::{Unclaimed, open_if};
use crate::write::same_file;
use crate::{Context, Destination, Plan, ReadOptions};

impl Destination<'_> {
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
