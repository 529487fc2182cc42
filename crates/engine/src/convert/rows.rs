//! Turns any input into data. The rows of a sheet are applied to what the output holds now.
//!
//! What we exported is stamped, so only its edits are made, and they never undo newer work.
//! The rows of any other sheet are applied to the output's records directly.

use std::sync::Arc;

use loreport_ir::{Dataset, Result};
use loreport_report::notes::{Note, Risk};
use loreport_sheet::{Import, Roster, Since};

use super::{InPlace, Request, Sourced};
use crate::check::Cells;
use crate::convert::reading::ReadAs;
use crate::native::Basis;
use crate::read::{ColumnMatching, Opened, Sheet, read_sheet};
use crate::write::{RowTarget, Rows};
use crate::{Destination, Input};

impl Request<'_> {
    pub(super) fn read(
        self,
        destination: &Destination<'_>,
        opened: Opened,
        matching: &mut ColumnMatching,
    ) -> Result<Sourced> {
        let source = match opened {
            Opened::Data(input) => self.as_it_is(destination, input)?,
            Opened::Sheet(sheet) => self.read_rows(destination, &sheet, matching)?,
        };
        if self.imports_records(&source.input) {
            self.read_records(destination, source, matching)
        } else {
            Ok(source)
        }
    }

    pub(super) fn as_it_is(self, destination: &Destination<'_>, input: Input) -> Result<Sourced> {
        let layout = if let Basis::Layout(layout) = input.basis() { Some(layout) } else { None };
        let mut start = self.start(destination, Some(input.format), layout, false)?;
        if let Some(onto) = start
            .onto
            .take_if(|onto| self.to.is_none() && onto.dataset.format != input.dataset.format)
        {
            start.onto = Some(destination.read_other(
                &onto.path,
                Some(input.format),
                start.slot.encoding,
            )?);
        }
        let Some(rows) = self.rows_of_ir_file(destination, &input, &start)? else {
            return Ok(Sourced { input, rows: None, records: None, start });
        };
        let dataset =
            if rows.is_applied { rows.cells.imported.dataset.clone() } else { input.dataset };
        Ok(Sourced { input: Input { dataset, ..input }, rows: Some(rows), records: None, start })
    }

    /// The records of a stamped IR file as rows. They are applied only if there is newer work to keep,
    /// since the file itself also has the order of its records and fields.
    fn rows_of_ir_file(
        self,
        destination: &Destination<'_>,
        input: &Input,
        start: &InPlace,
    ) -> Result<Option<Rows>> {
        let is_to_own_files = destination.carrier(input.format, self.output).is_none()
            && self.format_for(input.format).about().name == input.dataset.format;
        if !is_to_own_files || self.context.is_stream(self.output) {
            return Ok(None);
        }
        let Some(sheet) = input.as_rows(self.context.formats) else { return Ok(None) };
        let exported = sheet.exported.as_ref().expect("the rows of an IR file are stamped");
        if let Some(target) =
            self.target(destination, start, &exported.empty).filter(|_| start.onto.is_none())
            && let Some(rows) = destination.rows_in(&sheet, exported, target, self.output)?
        {
            return Ok(Some(Rows {
                is_applied: rows.cells.imported.has_newer_work
                    || !rows.cells.imported.conflicts.is_empty()
                    || self.options.update,
                ..rows
            }));
        }
        let mut imported = sheet.since_export(&input.dataset, &Roster::default())?;
        imported.unedited = Some(input.dataset.clone());
        let cells = Cells { sheet, imported };
        Ok(Some(Rows {
            record: destination.first_record(&cells, self.output)?,
            cells,
            is_applied: false,
            notes: Vec::new(),
        }))
    }

    /// The data that the rows of a stamped carrier go into, if there is any like `model`.
    fn target<'s>(
        &'s self,
        destination: &Destination<'_>,
        start: &'s InPlace,
        model: &Dataset,
    ) -> Option<RowTarget<'s>> {
        let data = self.applicable(destination, start).filter(|data| {
            (data.dataset.format, data.dataset.dialect) == (model.format, model.dialect)
        })?;
        Some(RowTarget {
            data,
            imported_to: Some(self.onto.unwrap_or(self.output)),
            is_update: self.options.update,
            is_at_risk: start.onto.is_none(),
        })
    }

    pub(super) fn read_rows(
        self,
        destination: &Destination<'_>,
        sheet: &Arc<Sheet>,
        matching: &mut ColumnMatching,
    ) -> Result<Sourced> {
        if sheet.native.is_some() {
            return self.as_it_is(destination, read_sheet(sheet)?);
        }
        let start = self.start_for(destination, sheet)?;
        let current = self.applicable(destination, &start);
        let (format, rows) = match &sheet.exported {
            Some(exported) => (
                exported.format,
                destination.rows_of_workbook(
                    (sheet, exported),
                    self.target(destination, &start, &exported.empty),
                    self.output,
                )?,
            ),
            None => {
                let reading = self.reading(sheet, current)?;
                // A carrier gives back the file that it was made from, so nothing is imported on the way to one.
                let is_carried = self.to.is_none()
                    && !reading.is_applied
                    && destination.carrier(reading.format, self.output).is_some();
                if let Some(input) = sheet.as_own_file(reading.format).filter(|_| is_carried) {
                    return self.as_it_is(destination, input);
                }
                if !sheet.is_own() {
                    matching.aim = self.aim(reading.format);
                }
                (
                    reading.format,
                    self.rows_of_table(destination, sheet, (reading, &start), matching)?,
                )
            }
        };
        let mut input = rows.input(format);
        input.notes.splice(
            sheet.notes.len()..sheet.notes.len(),
            matching.notes.iter().cloned().map(Note::from),
        );
        Ok(Sourced { input, rows: Some(rows), records: None, start })
    }

    pub(super) fn start_for(self, destination: &Destination<'_>, sheet: &Sheet) -> Result<InPlace> {
        let format = sheet.recognise().ok().map(|(format, _)| format);
        self.start(destination, format, sheet.layout(), sheet.exported.is_some())
    }

    /// The data that rows may be applied to. They cannot be if they are still to be translated.
    pub(super) fn applicable<'s>(
        self,
        destination: &Destination<'_>,
        start: &'s InPlace,
    ) -> Option<&'s Input> {
        let is_wanted = |dataset: &Dataset| {
            self.to.is_none_or(|to| {
                to.format.about().name == dataset.format
                    && to.dialect.is_none_or(|dialect| dialect == dataset.dialect)
            })
        };
        let is_made_anew = |data: &Input| {
            start.onto.is_none() && destination.is_sheet(self.format_for(data.format), self.output)
        };
        start.data().filter(|data| is_wanted(&data.dataset) && !is_made_anew(data))
    }

    fn rows_of_table(
        self,
        destination: &Destination<'_>,
        sheet: &Arc<Sheet>,
        (reading, start): (ReadAs, &InPlace),
        matching: &mut ColumnMatching,
    ) -> Result<Rows> {
        let ReadAs { format, is_applied, base, model, kind, .. } = reading;
        let how = Import {
            kind: kind.as_deref(),
            keep_missing: self.options.update,
            ..Import::onto(format, &base)
        };
        let target = self
            .target(destination, start, &base)
            .filter(|_| is_applied && sheet.export_id().is_some());
        let stamped = target.map(|target| {
            destination.stamped_rows(
                sheet,
                Import { since: Since::Stamps, ..how },
                (target, self.output),
                (&model, &mut *matching),
            )
        });
        if let Some(rows) = stamped.transpose()?.flatten() {
            return Ok(rows);
        }
        let cells = Cells::matched(self.context, sheet, how, &model, matching)?;
        let kinds = &cells.imported.kinds;
        if let Some(record) = base.items().next()
            && !base.records.iter().any(|record| kinds.contains(&record.fields.name))
            && !self.options.update
        {
            let incoming = kinds.iter().map(ToString::to_string).collect();
            destination.permit(
                self.output,
                Risk::OtherKinds { holds: record.kind().to_owned(), incoming },
            )?;
        }
        Ok(Rows {
            record: destination.first_record(&cells, self.output)?,
            cells,
            is_applied,
            notes: Vec::new(),
        })
    }
}
