//! Converts a folder of datasets to one workbook, and back.
//!
//! On the way back each dataset takes the ordinary import of a workbook, with its own stamps.
//! All go to one destination, so that all files are written or none.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use loreport_ir::map::Map;
use loreport_ir::{Diagnostic, Disk, Flag, Result, all_or_errors};
use loreport_report::notes::{Converting, Risk, Written};
use loreport_sheet::FolderPart;
use rayon::prelude::*;

use crate::check::{Neighbours, catalog};
use crate::convert::Request;
use crate::convert::folder::sheets::Stamping;
use crate::files::{may_be_data, name_in, packs};
use crate::native::StoredLayout;
use crate::read::{ColumnMatching, Opened, Sheet, has_edits, open_any};
use crate::write::sheets::View;
use crate::write::{Delivery, Writes, sheets};
use crate::{Destination, Input, Plan};

impl Request<'_> {
    /// Plans one workbook of all the datasets under the input, which is a folder.
    pub(super) fn export_folder(self, destination: Destination<'_>) -> Result<Plan> {
        let Self { context, output, options, .. } = self;
        self.require_plain_options(&[
            (options.update, Flag::Update),
            (options.fresh, Flag::Fresh),
        ])?;
        let datasets = self.datasets_under(self.input)?;
        self.require_replaceable(&destination, &datasets)?;

        let neighbours =
            Neighbours::among(&Vec::from_iter(datasets.iter().map(|(_, input)| input)));
        let part = |(file, input): &(String, Input)| {
            let layout = || StoredLayout::of(input.format, &input.dataset, input.files()).map(Some);
            let choices = catalog::choices(context, input, &neighbours);
            let stamping = Stamping {
                identity: &|wanted| destination.new_identity(wanted),
                ..Stamping::of(&input.dataset)
            };
            let (export, hidden) =
                sheets::WorkbookParts { view: View::Records(&choices), layout: &layout, stamping }
                    .export(input.format, &input.dataset)?;
            Ok(FolderPart { file: file.clone(), export, hidden })
        };
        let parts = all_or_errors(datasets.par_iter().map(part).collect::<Vec<_>>())?;
        let first = &datasets[0].1;
        let bytes = loreport_sheet::write_folder_xlsx(
            parts,
            first.format.tabular().examples(first.dataset.dialect),
        )?;
        let back = Sheet::workbook(context.formats, output, &bytes, None, Map::default())?;
        let pairs = back.parts.par_iter().zip(&datasets);
        all_or_errors(
            pairs
                .map(|(part, (_, input))| sheets::read_back(part, &input.dataset))
                .collect::<Vec<_>>(),
        )?;

        let mut delivery = Delivery::of(Writes::file(output, bytes));

        delivery.notes.extend(datasets.iter().flat_map(|(_, input)| input.notes.iter().cloned()));
        let records = datasets.iter().map(|(_, input)| input.dataset.items().count()).sum();
        delivery.summary =
            Some((output.to_owned(), Written::Datasets { datasets: datasets.len(), records }));
        destination.plan_of([delivery])
    }

    /// The game's own datasets under `folder`, each after its path from there. There is at least one.
    pub(super) fn datasets_under(self, folder: &Path) -> Result<Vec<(String, Input)>> {
        let inputs = crate::read::datasets_under(self.context, folder, &self.options.read)?;
        Ok(inputs.into_iter().map(|input| (name_in(folder, &input.path), input)).collect())
    }

    /// Refuses, unless forced, to overwrite anything but a folder's workbook whose edits are saved.
    fn require_replaceable(
        self,
        destination: &Destination<'_>,
        datasets: &[(String, Input)],
    ) -> Result<()> {
        let Self { context, input, output, .. } = self;
        if !context.has_content(output) {
            return Ok(());
        }
        let parts = match open_any(context, output, &self.options.read.for_other_file(None)) {
            Ok(Opened::Sheet(sheet)) if !sheet.parts.is_empty() => sheet.parts.clone(),
            _ => {
                return destination.permit(
                    output,
                    Risk::UnsavedEdits { input: input.to_owned(), output: output.to_owned() },
                );
            }
        };
        let by_file: HashMap<_, _> =
            datasets.iter().map(|(file, input)| (file, &input.dataset)).collect();
        let require_imported = |part: &Arc<Sheet>| {
            let (format, empty) = part.recognise()?;
            let newer = part.path_in_folder.as_ref().and_then(|file| by_file.get(file));
            destination.require_imported(part, format, newer.copied().unwrap_or(&empty), false)
        };
        parts.par_iter().map(require_imported).collect::<Vec<_>>().into_iter().collect()
    }

    /// Plans the import of a folder's workbook, whose datasets are `parts`.
    pub(super) fn import_folder(
        self,
        mut destination: Destination<'_>,
        parts: &[Arc<Sheet>],
    ) -> Result<Plan> {
        let Self { context, output, options, .. } = self;
        self.require_plain_options(&[(options.to.is_some(), Flag::To)])?;
        let is_named_as_file = !context.is_folder(output) && may_be_data(context.formats, output);
        if context.is_stream(output) || context.is_file(output) || is_named_as_file {
            let problem =
                Diagnostic::error("several-files", "this workbook holds a whole folder of files");
            return Err(problem
                .help("name a folder as the output")
                .in_file(self.input.display())
                .into());
        }
        let path_of =
            |part: &Sheet| output.join(part.path_in_folder.as_deref().unwrap_or_default());
        let exists = |part: &Sheet| {
            let path = path_of(part);
            context.is_file(&path)
                || context.is_folder(&path)
                || !packs::members(context, &path).is_empty()
        };
        let is_in_use = parts.iter().any(|part| exists(part));
        let (wanted, removed): (Vec<_>, Vec<_>) =
            parts.iter().partition(|part| !is_in_use || exists(part) || has_edits(part));
        for part in removed {
            destination.note(Converting::StaysRemoved(path_of(part)));
        }
        let deliver = |part: &Arc<Sheet>| {
            let (path, mut matching) = (path_of(part), ColumnMatching::default());
            let request = Request { output: &path, ..self };
            let source = request.read_rows(&destination, part, &mut matching)?;
            request.deliver(&destination, source, &mut matching)
        };
        let deliveries = all_or_errors(wanted.into_par_iter().map(deliver).collect::<Vec<_>>())?;
        destination.plan_of(deliveries)
    }

    /// Refuses the options that are for one dataset, and `more` such options if they are set.
    pub(super) fn require_plain_options(self, more: &[(bool, Flag)]) -> Result<()> {
        let options = self.options;
        let for_one = [
            (self.to.is_some(), Flag::To),
            (options.onto.is_some(), Flag::Onto),
            (options.kind.is_some(), Flag::Kind),
            (options.base.is_some(), Flag::Base),
            (options.report.is_some(), Flag::Report),
            (options.write_map.is_some(), Flag::WriteMap),
        ];
        let Some((_, flag)) = for_one.iter().chain(more).find(|(is_set, _)| *is_set) else {
            return Ok(());
        };
        let problem = Diagnostic::error("not-a-dataset", "this is a whole folder of datasets")
            .in_file(self.input.display());
        Err(problem
            .remedy(flag.which(format!(
                "works on one dataset: leave out --{}, or convert one file",
                flag.name()
            )))
            .into())
    }
}
