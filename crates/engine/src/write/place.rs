//! Gives rendered files their paths.

use std::path::Path;

use foldhash::HashSet;
use loreport_ir::{Diagnostic, Disk, Format, Remedy, Result, wording};

use crate::files::{
    Carrier, extension, ignoring_case, is_standard_stream, names_other_content, without_dots,
};
use crate::native::{NativeFile, documents, pair};
use crate::write::{FileWrite, Writes};
use crate::{Context, Destination};

/// The writes that put `files` at `output`, in place of the dataset `existing`.
pub(super) fn place(
    context: Context<'_>,
    format: &dyn Format,
    files: &[NativeFile],
    output: &Path,
    existing: &[NativeFile],
) -> Result<Writes> {
    if is_standard_stream(output) {
        let [file] = files else {
            let count = wording::count(files.len(), "file");
            let message = format!("the result is {count}, and standard output can take only one");
            return Err(Diagnostic::error("several-files", message).help("name an output").into());
        };
        return Ok(Writes::file(output, bytes_of(file, output)?));
    }
    let (old, new) = (documents(existing), documents(files));
    let paths = format.file_set().place(&new, output, &old, &context)?;
    if paths.iter().map(|path| ignoring_case(path)).collect::<HashSet<_>>().len() < paths.len() {
        let message = "two files of the dataset would have the same name";
        return Err(Diagnostic::error("several-files", message).in_file(output.display()).into());
    }
    let mut removals = Writes::default();
    let kept: HashSet<_> = paths.iter().map(|path| without_dots(path)).collect();
    for file in existing {
        context.will_replace(&file.path);
        if !kept.contains(&without_dots(&file.path)) {
            removals.remove(&file.path);
        }
    }
    // Only where a file goes can another be the same one under a new name.
    let predecessors =
        if removals.0.is_empty() { vec![None; files.len()] } else { pair(format, &old, &new) };
    let mut writes = Writes::default();
    for ((file, path), predecessor) in files.iter().zip(paths).zip(predecessors) {
        let predecessor = match predecessor {
            Some(index) if !context.is_file(&path) => Some(existing[index].path.clone()),
            _ => None,
        };
        let content = Some(bytes_of(file, &path)?);
        writes.0.push(FileWrite { path, content, predecessor, expected: None });
    }
    writes.append(removals);
    Ok(writes)
}

fn bytes_of(file: &NativeFile, path: &Path) -> Result<Vec<u8>> {
    file.parsed.source.bytes().map_err(|error| error.in_file(path.display()))
}

impl Destination<'_> {
    /// Refuses to put one syntax in a file named for another, which nothing would open.
    pub(super) fn require_fitting_name(
        &self,
        format: &dyn Format,
        carrier: Option<Carrier>,
        path: &Path,
    ) -> Result<()> {
        let extension = extension(path);
        let refusal =
            |message: String| Diagnostic::error("wrong-extension", message).in_file(path.display());
        if carrier == Some(Carrier::Ods) || matches!(extension.as_str(), "xls" | "xlsm" | "xlsb") {
            let xlsx = path.with_extension("xlsx");
            let help =
                format!("write \"{}\", which every spreadsheet program opens", xlsx.display());
            return Err(refusal("loreport writes workbooks only as .xlsx".to_owned())
                .help(help)
                .into());
        }
        let uses = |format: &dyn Format| {
            format.about().extensions.contains(&extension.as_str())
                || format.about().archive_extension == Some(&extension)
        };
        let other =
            self.context.formats.iter().find(|other| uses(*other) && !other.about().is_fallback);
        // A format that reads such files says itself whether it writes them.
        // Some programs keep JSON Lines in a `.db`.
        let is_other_content = names_other_content(&extension)
            && extension != crate::files::extension(self.input)
            && !(format.about().is_fallback && extension == "db");
        let is_foreign = is_other_content || (other.is_some() && !uses(format));
        if carrier.is_some()
            || !is_foreign
            || (self.context.is_folder(path) && !self.context.is_archive(path))
        {
            return Ok(());
        }
        let (name, usual) = (format.about().name, format.about().extensions[0]);
        let mut problem =
            refusal(format!("{name} data is written to .{usual} files, not to .{extension} files"));
        let command = |output: &Path| {
            format!("convert \"{}\" \"{}\"", self.input.display(), output.display())
        };
        if extension == "json" {
            let effect = "gives JSON that converts back".to_owned();
            problem =
                problem.remedy(Remedy::Command(command(&path.with_extension("lore.json")), effect));
        }
        if let Some(other) = other.filter(|_| !names_other_content(&extension)) {
            let command = format!("{} --to {}", command(path), other.about().name);
            problem =
                problem.remedy(Remedy::Command(command, "gives another game's format".to_owned()));
        }
        Err(problem.into())
    }
}
