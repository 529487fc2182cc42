//! The operations over any files. None of them writes.

use std::fmt;
use std::path::{Path, PathBuf};

use loreport_engine as engine;
use loreport_engine::check::{Checked, translations};
use loreport_engine::compare::{self, Version};
use loreport_engine::{Context, Reads};

use crate::error::public;
use crate::formats::FORMATS;
use crate::layer::{ApplyOptions, MakeOptions, RebaseOptions};
use crate::{
    CheckOptions, ConvertOptions, Data, Diff, DiffOptions, Error, Files, Findings, MergeOptions,
    PatchOptions, Plan, Proof, ReadOptions, Result, TableMatch,
};

/// loreport's operations on one set of [`Files`]. Those that would write return a [`Plan`].
pub struct Session<'a> {
    files: &'a dyn Files,
    /// What the operations that only look have read, which a report on them must not replace.
    reads: Reads,
    /// Whether `diff` takes `REVISION:PATH` for a path in the current git repository.
    #[cfg(feature = "git")]
    pub(crate) has_revisions: bool,
}

impl<'a> Session<'a> {
    /// A session that reads `files`.
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            reads: Reads::default(),
            #[cfg(feature = "git")]
            has_revisions: false,
        }
    }

    /// A session that reads the disk, and the revisions of the current git repository.
    #[cfg(feature = "disk")]
    pub fn on_disk() -> Self {
        Self {
            files: &crate::Disk,
            reads: Reads::default(),
            #[cfg(feature = "git")]
            has_revisions: true,
        }
    }

    /// Reads a native file, a dataset's folder or a carrier.
    pub fn read(&self, path: impl AsRef<Path>, options: &ReadOptions) -> Result<Data> {
        public(|| engine::read::open(self.context(), &self.as_stored(path), options).map(Data::new))
    }

    /// The records of `data` for a person to read: all of them, or those that `name` picks, each with
    /// the places that use it in the data and in the files around it. A name picks by id or by whole
    /// name, and failing that by any part of the name.
    pub fn show(&self, data: &Data, name: Option<&str>, colour: crate::Colour) -> Result<String> {
        public(|| engine::show::show(self.context(), &data.input, name, colour))
    }

    /// The records of a dataset, or of all those under a folder, as programs read them. A `name` picks
    /// some, as in [`show`](Self::show).
    pub fn records(
        &self,
        path: impl AsRef<Path>,
        name: Option<&str>,
        options: &ReadOptions,
    ) -> Result<crate::common::Records> {
        let inputs =
            public(|| engine::read::open_all(self.context(), &self.as_stored(path), options))?;
        let all: Vec<_> =
            inputs.iter().flat_map(|input| input.dataset.records.iter().cloned()).collect();
        let picked = public(|| name.map(|name| engine::show::pick(&all, name)).transpose())?;
        Ok(crate::common::Records::of(inputs.iter(), |record| {
            picked.as_ref().is_none_or(|picked| picked.contains(&record))
        }))
    }

    /// Finds what the game would reject or silently ignore in files, or in all the datasets under
    /// folders. A file that cannot be read does not hide the rest.
    pub fn check(&self, paths: &[impl AsRef<Path>], options: &CheckOptions) -> Result<Findings> {
        let paths = self.all_as_stored(paths);
        let (context, paths) = (self.context(), &as_paths(&paths));
        public(|| {
            let Some(base) = &options.base else {
                let mut checked = engine::check::check(context, paths, &options.read)?;
                checked.findings.extend(translations::gaps_beside(context, paths, &options.read));
                return Ok(checked);
            };
            let (mut checked, mut layers) = (Checked::default(), Vec::new());
            for &path in paths {
                let languages = translations::languages_at(context, path, &options.read);
                if languages.is_empty() {
                    layers.push(path);
                }
                for language in &languages {
                    checked.findings.extend(engine::check::check_input(context, language));
                    checked.findings.extend(translations::gaps(context, language, base)?);
                }
                checked.datasets += languages.len().max(1);
            }
            if !layers.is_empty() {
                checked.findings.extend(loreport_layer::check(context, &layers, base)?);
            }
            Ok(checked)
        })
        .map(|checked| Findings(checked).without(&options.skip))
    }

    /// Proves that each dataset in `paths`, or under them, comes back whole from each carrier.
    /// There is one result for each dataset.
    pub fn verify(
        &self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
    ) -> Result<Vec<Result<Proof>>> {
        let paths = self.all_as_stored(paths);
        let results =
            public(|| engine::verify::verify(self.context(), &as_paths(&paths), options))?;
        Ok(results.into_iter().map(|result| result.map_err(Error::new)).collect())
    }

    /// Compares two versions record by record.
    ///
    /// Each is a file, a carrier, a dataset's folder or a folder of datasets. In folders, a file
    /// that cannot be read is no error: see [`Diff::unreadable`]. On disk, `old` may be a git range
    /// such as `main...topic`, and `new` is then the path to compare in it.
    pub fn diff(
        &self,
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        options: &DiffOptions,
    ) -> Result<Diff> {
        let (old, new) = (&self.as_stored(old), &self.as_stored(new));
        #[cfg(feature = "git")]
        if let Some(diff) = self.diff_of_range(old, Some(new), options)? {
            return Ok(diff);
        }
        let names = [old, new].map(|path| path.display().to_string());
        public(|| {
            self.with_version(old, |old| {
                self.with_version(new, |new| self.compare([old, new], names, options))
            })
        })
    }

    /// As [`diff`](Self::diff), where `old` is among the files of an `earlier` session. Reports call the versions by `names`.
    pub fn diff_from(
        &self,
        earlier: &Session<'_>,
        [old, new]: [&Path; 2],
        names: [String; 2],
    ) -> Result<Diff> {
        let [old, new] = [(earlier, old), (self, new)].map(|(session, path)| Version {
            context: session.context(),
            path: path.to_owned(),
            revision: None,
        });
        let found = public(|| compare::compare([&old, &new], &ReadOptions::default()))?;
        Ok(Diff { versions: names, found, breakage: Vec::new() })
    }

    /// Compares the versions that `git diff` would for `A..B` or `A...B`: the whole repository, or
    /// what follows a colon, as in `main...topic:data`.
    #[cfg(feature = "git")]
    pub fn diff_range(&self, range: impl AsRef<Path>, options: &DiffOptions) -> Result<Diff> {
        self.diff_of_range(range.as_ref(), None, options)?.ok_or_else(|| {
            let problem =
                loreport_ir::Diagnostic::error("unknown-revision", "this is no range of revisions")
                    .help("name two versions, or a range such as main...topic");
            crate::Error::new(problem.in_file(range.as_ref().display()))
        })
    }

    #[cfg(feature = "git")]
    fn diff_of_range(
        &self,
        range: &Path,
        path: Option<&Path>,
        options: &DiffOptions,
    ) -> Result<Option<Diff>> {
        public(|| {
            let ends = self.has_revisions.then(|| crate::git::InRevision::of_range(range, path));
            let Some(ends) = ends.transpose()?.flatten() else { return Ok(None) };
            let reads = [Reads::default(), Reads::default()];
            let versions = [0, 1].map(|side| ends[side].version(self.context(), &reads[side]));
            let names = ends.each_ref().map(|end| end.revision.clone());
            self.compare(versions.each_ref(), names, options).map(Some)
        })
    }

    fn compare(
        &self,
        versions: [&Version<'_>; 2],
        names: [String; 2],
        DiffOptions { read, layers, languages }: &DiffOptions,
    ) -> loreport_ir::Result<Diff> {
        let found = compare::compare(versions, read)?;
        let breakage = loreport_layer::breakage(self.context(), &found.pairs, layers, languages)?;
        Ok(Diff { versions: names, found, breakage })
    }

    /// Saves `text` at `path`. It refuses to replace a file that [`read`](Self::read),
    /// [`check`](Self::check), [`verify`](Self::verify) or [`diff`](Self::diff) has read, or any
    /// game's data, and a name that promises another kind of file.
    pub fn save_report(&self, path: impl AsRef<Path>, text: String) -> Result<Plan> {
        let path = &self.as_stored(path);
        public(|| engine::Destination::save_report(self.context(), path, text, true)).map(Plan)
    }

    /// As [`save_report`](Self::save_report), for a table. `path` ends with `.xlsx`, `.csv` or `.tsv`.
    pub fn save_table(&self, path: impl AsRef<Path>, table: crate::ChangeTable) -> Result<Plan> {
        let path = &self.as_stored(path);
        public(|| {
            engine::Destination::save_table(
                self.context(),
                path,
                &loreport_report::VALUE_HEADINGS,
                table.rows,
            )
        })
        .map(Plan)
    }

    /// As [`save_report`](Self::save_report), for text that is no HTML page.
    pub fn save_text(&self, path: impl AsRef<Path>, text: String) -> Result<Plan> {
        public(|| {
            engine::Destination::save_report(self.context(), &self.as_stored(path), text, false)
        })
        .map(Plan)
    }

    /// The git history of the dataset at `path`: see [`history::log`](crate::history::log).
    #[cfg(feature = "git")]
    pub fn log(
        &self,
        path: impl AsRef<Path>,
        name: Option<&str>,
        options: &ReadOptions,
    ) -> Result<crate::history::History> {
        let (context, path) = (self.context(), path.as_ref());
        let companions = FORMATS.iter().flat_map(|format| format.file_set().gather(path, &context));
        for file in companions.chain([path.to_owned()]).chain(options.map.clone()) {
            context.count_as_input(&file);
        }
        crate::history::log(path, name, options)
    }

    /// Converts `input` to `output`, whose extension picks a carrier or else keeps the format.
    ///
    /// If `output` exists and holds the same format, it gets the input's data in its own layout.
    pub fn convert(
        &self,
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &ConvertOptions,
    ) -> Result<Plan> {
        let (input, output) = (&self.as_stored(input), &self.as_stored(output));
        self.plan(|context| engine::convert::convert(context, input, output, options))
    }

    /// How [`convert`](Self::convert) would match the columns of the sheet at `input` to fields:
    /// one match for each of its sheets that holds records. A map's `[fields]` overrules them.
    ///
    /// There is none for an input that is no table, or is a workbook that loreport exported.
    pub fn match_columns(
        &self,
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &ConvertOptions,
    ) -> Result<Vec<TableMatch>> {
        Ok(self.match_sheet(input, output, options)?.0)
    }

    /// As [`match_columns`](Self::match_columns), with the cells that the matches are about.
    pub fn match_sheet(
        &self,
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &ConvertOptions,
    ) -> Result<(Vec<TableMatch>, Vec<crate::map::SheetCells>)> {
        let reads = Reads::default();
        let context = Context { reads: &reads, ..self.context() };
        let (input, output) = (&self.as_stored(input), &self.as_stored(output));
        let (tables, sheet) =
            public(|| engine::convert::match_columns(context, input, output, options))?;
        Ok((tables, sheet.iter().flat_map(|sheet| sheet.grids()).map(Into::into).collect()))
    }

    /// Writes `data` to `output`, as [`convert`](Self::convert) would.
    pub fn write(
        &self,
        data: &Data,
        output: impl AsRef<Path>,
        options: &ConvertOptions,
    ) -> Result<Plan> {
        self.plan(|context| data.plan(context, &self.as_stored(output), options))
    }

    /// Applies the JSON diff at `patch` to `file`. The result goes to `output`, which may be `file`
    /// itself. A value that is not what the patch expects is a conflict.
    pub fn patch(
        &self,
        file: impl AsRef<Path>,
        patch: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &PatchOptions,
    ) -> Result<Plan> {
        let (file, patch, output) =
            (&self.as_stored(file), &self.as_stored(patch), &self.as_stored(output));
        self.plan(|context| engine::patch::patch(context, file, patch, output, options))
    }

    /// Makes in `ours` the changes that lead from `base` to `theirs`. The result goes to `output`.
    pub fn merge(
        &self,
        base: impl AsRef<Path>,
        ours: impl AsRef<Path>,
        theirs: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &MergeOptions,
    ) -> Result<Plan> {
        let versions = [self.as_stored(base), self.as_stored(ours), self.as_stored(theirs)];
        let versions = versions.each_ref().map(PathBuf::as_path);
        self.plan(|context| {
            engine::merge::merge(context, versions, &self.as_stored(output), options)
        })
    }

    /// Writes to `folder` the Chummer layer that turns `base` into `edited`, having applied it to
    /// make sure that it does. Either may be a data file or a data folder, and `edited` may be a
    /// carrier.
    ///
    /// A manifest that is there already is kept, and so are the files for other data files.
    pub fn make_layer(
        &self,
        base: impl AsRef<Path>,
        edited: impl AsRef<Path>,
        folder: impl AsRef<Path>,
        options: &MakeOptions,
    ) -> Result<Plan> {
        let (base, edited, folder) =
            (&self.as_stored(base), &self.as_stored(edited), &self.as_stored(folder));
        self.plan(|context| loreport_layer::make(context, base, edited, folder, options))
    }

    /// Applies Chummer's custom-data `folders`, in order, to a data file or a data folder. What
    /// Chummer would load goes to `output`, in the layout of `base`.
    ///
    /// Where Chummer would show an error and carry on, so does this, and the plan
    /// [needs attention](Plan::needs_attention).
    pub fn apply_layers(
        &self,
        base: impl AsRef<Path>,
        folders: &[impl AsRef<Path>],
        output: impl AsRef<Path>,
        options: &ApplyOptions,
    ) -> Result<Plan> {
        let folders = self.all_as_stored(folders);
        let (base, folders, output) =
            (&self.as_stored(base), &as_paths(&folders), &self.as_stored(output));
        self.plan(|context| loreport_layer::apply(context, base, folders, output, options))
    }

    /// Repairs Chummer's custom-data `folders`, which were written for the data at `old`, so that they
    /// follow what `new` has renamed. What is left for a person is in the plan's findings, and makes
    /// it [need attention](Plan::needs_attention).
    pub fn rebase_layers(
        &self,
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        folders: &[impl AsRef<Path>],
        options: &RebaseOptions,
    ) -> Result<Plan> {
        let (old, new, folders) =
            (self.as_stored(old), self.as_stored(new), self.all_as_stored(folders));
        self.plan(|context| {
            loreport_layer::rebase(context, [&old, &new], &as_paths(&folders), options)
        })
    }

    /// Deletes the rule that starts on `line` of the layer file at `path`, as a finding of a rebase names it.
    pub fn delete_rule(&self, path: impl AsRef<Path>, line: usize) -> Result<Plan> {
        self.plan(|context| loreport_layer::delete_rule(context, &self.as_stored(path), line))
    }

    pub(crate) fn context(&self) -> Context<'_> {
        self.reads.close_archives();
        Context { files: self.files, own_files: self.files, formats: FORMATS, reads: &self.reads }
    }

    /// A path that the user named, in the letter case that its file has.
    fn as_stored(&self, path: impl AsRef<Path>) -> PathBuf {
        engine::files::in_stored_case(self.files, path.as_ref())
    }

    fn all_as_stored(&self, paths: &[impl AsRef<Path>]) -> Vec<PathBuf> {
        paths.iter().map(|path| self.as_stored(path)).collect()
    }

    /// Runs an operation that writes. Its plan answers only to what it has read itself.
    pub(crate) fn plan(
        &self,
        operation: impl FnOnce(Context<'_>) -> loreport_ir::Result<engine::Plan>,
    ) -> Result<Plan> {
        let reads = Reads::default();
        public(|| operation(Context { reads: &reads, ..self.context() })).map(Plan)
    }

    /// Runs `job` on the file or folder that `name` means.
    fn with_version<T>(
        &self,
        name: &Path,
        job: impl FnOnce(&Version<'_>) -> loreport_ir::Result<T>,
    ) -> loreport_ir::Result<T> {
        #[cfg(feature = "git")]
        if self.has_revisions
            && let Some(found) = crate::git::InRevision::named(name)?
        {
            return job(&found.version(self.context(), &Reads::default()));
        }
        job(&Version { context: self.context(), path: name.to_owned(), revision: None })
    }
}

impl fmt::Debug for Session<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Session").finish_non_exhaustive()
    }
}

fn as_paths(paths: &[impl AsRef<Path>]) -> Vec<&Path> {
    paths.iter().map(AsRef::as_ref).collect()
}
