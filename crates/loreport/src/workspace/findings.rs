//! What a check finds in a workspace's data as it is now.

use std::path::Path;

use loreport_engine::check::{check_input, new_findings};
use loreport_engine::files::Overlay;
use loreport_engine::{Context, Input};
use loreport_ir::Diagnostic;

use super::editor::Editor;
use super::{PlacedFinding, Workspace};
use crate::error::public;
use crate::{Result, Session};

impl Workspace {
    /// What a check finds in all datasets.
    pub fn findings(&self) -> Result<Vec<PlacedFinding>> {
        self.check(0..self.open.len(), |context, _, input| check_input(context, input))
    }

    /// What a check finds in the dataset at `path`.
    pub fn findings_in(&self, path: &Path) -> Result<Vec<PlacedFinding>> {
        self.check([public(|| self.file_at(path))?], |context, _, input| {
            check_input(context, input)
        })
    }

    /// The errors and warnings in the dataset at `path` that the version [compared with](Self::compare_with) lacks.
    pub fn new_findings(&self, path: &Path) -> Result<Vec<PlacedFinding>> {
        let earlier = Session::new(self.earlier.as_deref().unwrap_or(self.files.as_ref()));
        self.check([public(|| self.file_at(path))?], |context, file, input| {
            new_findings(
                [earlier.context(), context],
                input.format,
                self.baseline(file),
                &input.dataset,
                &input.path,
            )
        })
    }

    /// What `find` finds in each of the `chosen` datasets, among the files as they would be if they held the data.
    fn check(
        &self,
        chosen: impl IntoIterator<Item = usize>,
        find: impl Fn(Context<'_>, usize, &Input) -> Vec<Diagnostic>,
    ) -> Result<Vec<PlacedFinding>> {
        let (mut inputs, mut contents) = (Vec::new(), Vec::new());
        for open in &self.open {
            if !open.is_edited() && self.options.layer.is_none() {
                inputs.push(open.as_read.clone());
                continue;
            }
            let input = public(|| crate::data::rendered(&open.input))?;
            if let [only] = input.files() {
                contents.push((&open.input.path, public(|| only.parsed.source.bytes())?));
            }
            inputs.push(input);
        }
        let files = Overlay::new(
            self.files.as_ref(),
            contents.iter().map(|(path, bytes)| (path.as_path(), Some(&bytes[..]))),
        );
        let (session, mut found) = (Session::new(&files), Vec::new());
        for file in chosen {
            let (open, input) = (&self.open[file], &inputs[file]);
            // Files may hold the records in another order than the one that they were given in.
            let pairing =
                loreport_diff::align_records(&open.input.dataset.records, &input.dataset.records);
            let ids: Vec<_> = pairing.old_of.iter().map(|old| Some(open.ids[(*old)?])).collect();
            let editor = Editor { input, ..self.editor(file) };
            found.extend(
                find(session.context(), file, input)
                    .iter()
                    .map(|finding| editor.placed(finding, &ids)),
            );
        }
        Ok(found)
    }
}
