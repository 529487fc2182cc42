//! Gives a workbook of version 1 or 2, which holds a copy of its data, the stamps that it lacks.

use foldhash::HashSet;
use loreport_ir::translation::Phrase;
use loreport_ir::{Dataset, Format, Result, Str};

use crate::{Baseline, Book, Export, Import, Roster, Since, Stamps};

impl Book {
    /// The stamps that this workbook would have, whose cells were made from `shown`. That is `data`
    /// as the release of the time read it, and `source` is what it was derived from.
    pub fn stamps_for(
        &self,
        format: &dyn Format,
        [shown, data]: [&Dataset; 2],
        source: Option<&Dataset>,
    ) -> Stamps {
        let lists = self.nested_lists();
        let mut stamps = Stamps { id: shown.fingerprint(), ..Stamps::new(format, data, &lists) };
        if shown != data {
            stamps.rows.show_as(format, shown);
        }
        stamps.start_with_lists(
            source.map_or(Baseline::Data(data), Baseline::Source),
            format,
            data,
            &lists,
        );
        stamps
    }

    /// The rows in which this workbook differed from its `stamps` when it held `later`. A sidecar
    /// of version 1 has that data, and `exported` is the workbook's own copy.
    pub fn changes_up_to(
        &self,
        format: &'static dyn Format,
        stamps: &Stamps,
        [exported, later]: [&Dataset; 2],
    ) -> Result<Roster> {
        let export = match format.tabular().translations().filter(|_| self.is_for_translator()) {
            Some(translations) => {
                let mut phrases = translations.phrases(later, &[])?;
                let present: HashSet<_> =
                    phrases.iter().map(|phrase| phrase.address.clone()).collect();
                let cleared = translations
                    .phrases(exported, &[])?
                    .into_iter()
                    .filter(|phrase| !present.contains(&phrase.address));
                phrases
                    .extend(cleared.map(|phrase| Phrase { translation: Str::default(), ..phrase }));
                Export::for_translator_in_one(&phrases, format.schema(later).model())
            }
            None => Export::for_workbook(format, later, &|_| Vec::new(), Some(&stamps.rows))?,
        };
        let (sheets, stamps) =
            (export.sheets(), Stamps { contents: export.contents.clone(), ..stamps.clone() });
        let import = Import {
            exported_sheets: Some(&sheets),
            since: Since::Rows(&stamps.rows),
            stamps: Some(&stamps),
            earlier: &exported.records,
            ..Import::onto(format, later)
        };
        Ok(import.run(&export.as_book())?.changes)
    }
}
