//! The record of what stamped carriers have brought to their outputs.
//!
//! It is found by the identity of an export, in any sidecar near the carrier or the output, so a
//! carrier may be renamed, copied or moved.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use loreport_ir::{Disk, Result};
use loreport_report::notes::{Converting, Note, Risk};
use loreport_sheet::{LastImport, Typed};

use crate::files::{Writes, extension, folder_of, name_in};
use crate::read::{Exported, Sheet};
use crate::stored::pieces::RecordRun;
use crate::stored::sidecar::{Copied, ImportEntry, Sidecar};
use crate::stored::upgrade::upgraded;
use crate::stored::{pieces, sidecar};
use crate::write::import_record::{FoundImport, ImportRecord};
use crate::{Context, Destination, FileKind};

/// How many folders are searched for sidecars.
const MOST_FOLDERS: usize = 200;
/// How many entries of other exports a sidecar keeps, for the copies of a workbook that was replaced.
const MOST_OTHER_ENTRIES: usize = 64;

impl Destination<'_> {
    /// The sidecars around the input and the output.
    fn sidecars(&self) -> &[(PathBuf, Result<Sidecar>)] {
        self.sidecars.get_or_init(|| {
            let context = self.context;
            let places =
                [self.input, self.output].into_iter().filter(|path| !context.is_stream(path));
            let files = folders_around(context, &places.collect::<Vec<_>>())
                .into_iter()
                .flat_map(|folder| context.list(&folder));
            let read = |path: PathBuf| {
                let sidecar = context.peek(&path).and_then(|bytes| Sidecar::parse(&bytes, &path));
                (path, sidecar)
            };
            files
                .filter(|path| {
                    extension(path) == sidecar::EXTENSION
                        && context.files.kind(path) == Some(FileKind::File)
                })
                .map(|path| read(path.strip_prefix(".").map_or(path.clone(), Path::to_owned)))
                .collect()
        })
    }

    /// An identity for a new export, which is `wanted` unless an earlier one has been imported under that.
    pub(crate) fn new_identity(&self, wanted: &str) -> String {
        let entries = || {
            self.sidecars()
                .iter()
                .flat_map(|(_, sidecar)| sidecar)
                .flat_map(|sidecar| &sidecar.stamped)
        };
        let mut names =
            (1..).map(
                |number| if number == 1 { wanted.to_owned() } else { format!("{wanted}-{number}") },
            );
        names.find(|name| entries().all(|entry| entry.export != *name)).unwrap_or_default()
    }

    /// The imports from the export of `sheet`, the latest last. With an `output`, only those to that.
    pub(super) fn imports_of(
        &self,
        sheet: &Sheet,
        output: Option<&Path>,
    ) -> Result<Vec<FoundImport>> {
        let (context, mut found) = (self.context, Vec::new());
        let Some(export) = sheet.export_id() else { return Ok(found) };
        for (path, sidecar) in self.sidecars() {
            let sidecar = match sidecar {
                Err(error) if context.is_same_file(path, &Sidecar::path_for(&sheet.path)) => {
                    return Err(error.clone());
                }
                Err(_) => continue,
                Ok(sidecar) => sidecar,
            };
            let is_wanted = |to: &str| output.is_none_or(|output| names(context, path, to, output));
            // An earlier release kept a sidecar for each copy, and it speaks for no other while that is there.
            let owner = path.with_extension("");
            let is_its_own = sidecar.export == export
                && (!context.is_file(&owner) || context.is_same_file(&owner, &sheet.path));
            let mut entries = Vec::new();
            for old in sidecar.imports.iter().filter(|old| is_its_own && is_wanted(&old.to)) {
                entries.extend(upgraded_entry(sheet, old, path)?);
            }
            entries.extend(
                sidecar
                    .stamped
                    .iter()
                    .filter(|entry| entry.export == export && is_wanted(&entry.to))
                    .cloned(),
            );
            found.extend(
                entries.into_iter().map(|entry| FoundImport { sidecar: path.clone(), entry }),
            );
        }
        // An entry of an earlier release is older than any other.
        found.sort_by_key(|found| {
            self.sidecars()
                .iter()
                .flat_map(|(path, sidecar)| sidecar.iter().filter(|_| *path == found.sidecar))
                .any(|sidecar| !sidecar.stamped.is_empty())
        });
        Ok(found)
    }

    /// Whether `found` is of an import from the carrier at `path`.
    pub(super) fn is_from(&self, found: &FoundImport, path: &Path) -> bool {
        self.context.is_same_file(&folder_of(&found.sidecar).join(&found.entry.from), path)
    }

    /// The writes that put the deliveries' imports on record. All are from one carrier, which is
    /// refused if it seems to be a second copy that was saved over the first.
    pub(super) fn record_imports(&self, notes: &mut Vec<Note>) -> Result<Writes> {
        let (context, records): (_, Vec<_>) = (
            self.context,
            self.deliveries.iter().filter_map(|delivery| delivery.import.as_ref()).collect(),
        );
        let Some(first) = records.first() else { return Ok(Writes::default()) };
        let path = records
            .iter()
            .find_map(|record| record.sidecar.clone())
            .unwrap_or_else(|| Sidecar::path_for(&first.carrier));
        let (mut now, mut before, mut imported) =
            (Typed::default(), Typed::default(), Typed::default());
        for ImportRecord { export, rows, last, .. } in &records {
            now.extend(&Typed::of(export, rows));
            last.iter().for_each(|FoundImport { entry, .. }| {
                before.extend(&entry.before);
                imported.extend(&Typed::of(export, &entry.rows));
            });
        }
        let verdict = if records.iter().any(|record| record.takes_back) {
            now.judge(&before, &imported)
        } else {
            LastImport::Kept
        };
        if verdict == LastImport::Replaced {
            let sidecar = records
                .iter()
                .find_map(|record| Some(record.last.as_ref()?.sidecar.clone()))
                .unwrap_or_else(|| path.clone());
            self.permit(
                self.output,
                Risk::SecondCopy { workbook: first.carrier.clone(), sidecar },
            )?;
        }
        notes.extend((verdict != LastImport::Kept).then(|| Converting::ImportTakenBack.into()));
        let is_on_record = |record: &&ImportRecord| {
            record.last.as_ref().map_or(
                record.rows.is_empty() && !record.is_first_time_special,
                |last| {
                    last.entry.rows == record.rows
                        && names(context, &last.sidecar, &last.entry.to, &record.output)
                },
            )
        };
        if records.iter().all(is_on_record) {
            return Ok(Writes::default());
        }

        let mut sidecar = Sidecar::open(context, &path)?;
        for ImportRecord { carrier, export, output, rows, last, is_first_time_special, .. } in
            records.iter().copied()
        {
            let [from, to] = [carrier, output].map(|file| context.relative(folder_of(&path), file));
            sidecar.stamped.retain(|entry| {
                !(entry.export == *export
                    && entry.from == from
                    && names(context, &path, &entry.to, output))
            });
            let before = last.as_ref().map(|last| {
                if now == imported {
                    last.entry.before.clone()
                } else {
                    Typed::of(export, &last.entry.rows)
                }
            });
            let entry = ImportEntry {
                export: export.clone(),
                from,
                to,
                rows: rows.clone(),
                before: before.unwrap_or_default(),
            };
            sidecar.stamped.extend(
                (last.is_some() || !rows.is_empty() || *is_first_time_special).then_some(entry),
            );
        }
        let surplus = sidecar.stamped.len().saturating_sub(records.len() + MOST_OTHER_ENTRIES);
        sidecar.stamped.drain(..surplus);
        Ok(sidecar.writes(&path))
    }
}

/// Whether `name`, which stands in `sidecar`, means `path`. One that leads nowhere has been moved
/// away from its file, which then goes by its last part.
fn names(context: Context<'_>, sidecar: &Path, name: &str, path: &Path) -> bool {
    let named = folder_of(sidecar).join(name);
    context.is_same_file(&named, path)
        || (!context.is_file(&named)
            && !context.is_folder(&named)
            && named.file_name() == path.file_name())
}

/// The folders of `paths`, those on the way from one to the other, and the folders in all of them.
fn folders_around(context: Context<'_>, paths: &[&Path]) -> Vec<PathBuf> {
    let ends: Vec<_> = paths.iter().map(|path| context.files.resolve(folder_of(path))).collect();
    let mut folders: Vec<_> = paths.iter().map(|path| folder_of(path).to_owned()).collect();
    for end in &ends {
        let below_both = end
            .ancestors()
            .take_while(|folder| !ends.iter().all(|end| end.starts_with(folder)))
            .count();
        folders.extend(
            end.ancestors()
                .skip(1)
                .take(below_both)
                .filter(|folder| folder.parent().is_some() || folder.is_relative())
                .map(Path::to_owned),
        );
    }
    let is_searched = |path: &PathBuf| {
        context.files.kind(path) == Some(FileKind::Folder)
            && !context.files.is_link(path)
            && !name_in(folder_of(path), path).starts_with('.')
    };
    let inner: Vec<_> = folders
        .iter()
        .flat_map(|folder| context.list(folder))
        .filter(is_searched)
        .take(MOST_FOLDERS)
        .collect();
    let mut seen = HashSet::default();
    folders
        .into_iter()
        .chain(inner)
        .filter(|folder| seen.insert(context.files.resolve(folder)))
        .collect()
}

/// The entry for an `import` from `sheet` that an earlier release recorded in the sidecar at `path`.
fn upgraded_entry(sheet: &Sheet, import: &Copied, path: &Path) -> Result<Option<ImportEntry>> {
    let Some(exported @ Exported { format, stamps, copy: Some([shown, data]), .. }) =
        &sheet.exported
    else {
        return Ok(None);
    };
    let rows = |pieces: &[RecordRun]| {
        let later = pieces::join(*format, shown, pieces).ok_or_else(|| sidecar::damaged(path))?;
        sheet.book.changes_up_to(
            *format,
            stamps,
            [data, &upgraded(*format, later, exported.layout.as_ref())],
        )
    };
    let before = import.earlier.first().map(|pieces| rows(pieces)).transpose()?.unwrap_or_default();
    // The sidecar was named after the workbook, and for a folder's after its file too.
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let part = sheet
        .path_in_folder
        .as_ref()
        .map_or(String::new(), |file| format!(".{}", file.replace(['/', '\\'], "+")));
    let from = name.strip_suffix(&part).unwrap_or(&name).to_owned();
    Ok(Some(ImportEntry {
        export: stamps.id.clone(),
        from,
        to: import.to.clone(),
        rows: rows(&import.records)?,
        before: Typed::of(&stamps.id, &before),
    }))
}
