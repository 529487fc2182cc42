//! The sheet of a translator's workbook that holds all of the language file but its translations.
//!
//! With it the workbook gives the file back by itself, though it has each translation only once.

use loreport_ir::translation::{PhraseEdit, Translations};
use loreport_ir::{Dataset, Diagnostic, Format, Model, Result};

use crate::export::sheet_name;
use crate::grid::Grid;
use crate::stamping::Comment;
use crate::table::Heading;
use crate::{Book, Export, Table, identified, meanings, notation};

const HEADING: &str = "#outline";
/// Stands where a translation goes.
const GAP: &str = "(translated)";

impl Export {
    /// Adds the outline of `language`, with the `comments` of its file.
    pub fn add_outline(
        &mut self,
        translations: &dyn Translations,
        language: &Dataset,
        comments: &[Comment],
    ) -> Result<()> {
        let outline = replace(translations, language, |text| !text.trim().is_empty(), GAP)?;
        let rows = outline
            .records
            .iter()
            .map(|record| vec![(0, notation::entries([&record.fields], "", Model::Typed))]);
        let heading = Heading {
            text: HEADING.to_owned(),
            meaning: meanings::OUTLINE,
            is_bulky: true,
            is_quiet: true,
            ..Heading::default()
        };
        let mut taken = self.tables.iter().map(|table| table.name.to_lowercase()).collect();
        let mut table = Table {
            name: sheet_name("outline", &mut taken),
            kind: HEADING.to_owned(),
            headings: vec![heading],
            rows: rows.collect(),
        };
        table.add_comments(comments.iter().map(|comment| (comment.record, comment.text.as_str())));
        self.tables.push(table);
        Ok(())
    }
}

pub(crate) fn is_in(grid: &Grid) -> bool {
    grid.rows.first().is_some_and(|row| row.texts().any(|(_, text)| text == HEADING))
}

/// The outline in `book`, as data like `empty`.
pub(crate) fn read(book: &Book, format: &dyn Format, empty: &Dataset) -> Result<Dataset> {
    let cells = book.grids.iter().filter(|grid| is_in(grid)).flat_map(|grid| grid.column(HEADING));
    let records: Option<Vec<_>> =
        cells.map(|text| notation::parse_entries(&text, Model::Typed).ok()?.pop()).collect();
    let problem =
        Diagnostic::error("damaged-workbook", "the sheet `outline` is missing or damaged")
            .help("convert the workbook onto its language file, which does not need that sheet");
    Ok(identified(format, empty, &records.filter(|records| !records.is_empty()).ok_or(problem)?))
}

/// `language` without the translations that no row has brought.
pub(crate) fn without_gaps(translations: &dyn Translations, language: &Dataset) -> Result<Dataset> {
    replace(translations, language, |text| text == GAP, "")
}

fn replace(
    translations: &dyn Translations,
    language: &Dataset,
    is_wanted: impl Fn(&str) -> bool,
    text: &str,
) -> Result<Dataset> {
    let phrases = translations
        .phrases(language, &[])?
        .into_iter()
        .filter(|phrase| is_wanted(&phrase.translation));
    let edits: Vec<_> = phrases
        .map(|phrase| PhraseEdit { address: phrase.address, text: text.into(), span: phrase.span })
        .collect();
    translations.translate(language, &edits)
}
