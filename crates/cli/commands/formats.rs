//! `loreport formats`.

use crate::Finished;
use crate::shared_args::Output;
use crate::terminal::{Status, Terminal};

const CARRIERS: &str = "\
Carriers, which hold data of any format and are picked by the output's extension
  .lore.json   the IR file: JSON with the data and its layout
  .xlsx        a workbook, with a sheet for each kind of record; it keeps the layout too
  .csv, .tsv   a table of one kind of record
  .ods         a LibreOffice workbook; for reading only
";

/// List the formats, their dialects and the carriers
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut text = String::new();
        for format in loreport::formats() {
            text += &format!("{}: {}\n", format.name(), format.title());
            text.extend(format.dialects().map(|(name, what)| format!("  {name:<12} {what}\n")));
            text.push('\n');
        }
        terminal.deliver(&loreport::Session::on_disk(), text + CARRIERS, self.output.path())?;
        Ok(Status::Clean)
    }
}
