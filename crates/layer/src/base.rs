//! The game's own data, which layers are applied to: one data file or a folder of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loreport_chummer::Chummer;
use loreport_chummer::layer::{LayerName, table_of};
use loreport_engine::files::{extension, folder_of, is_standard_stream};
use loreport_engine::native::{Basis, NativeFile};
use loreport_engine::read::open;
use loreport_engine::{Context, Input, ReadOptions};
use loreport_ir::{Diagnostic, Disk, Format, Node, Result};

use crate::manifest::MANIFEST;
use crate::sources::{Sources, name_of};

pub(crate) struct Base<'a> {
    /// Each data file by its stem. For a base of one file, these include the files beside it.
    pub(crate) tables: BTreeMap<String, PathBuf>,
    /// The table that the user named, if the base is one file.
    pub(crate) sole: Option<String>,
    pub(crate) sources: Sources<'a>,
}

impl<'a> Base<'a> {
    pub(crate) fn open(context: Context<'a>, path: &Path) -> Result<Self> {
        let sources = Sources::new(context);
        if context.is_folder(path) {
            let tables = tables_in(context, path);
            if tables.is_empty() {
                let problem = Diagnostic::error("not-a-base", "this folder holds no data files");
                let help = "name Chummer's `data` folder, or a file in it such as mentors.xml";
                return Err(problem.help(help).in_file(path.display()).into());
            }
            return Ok(Self { tables, sole: None, sources });
        }
        let input = open(context, path, &ReadOptions::default())?;
        let (table, _) = data_file(&input)?;
        let files = match input.as_native()? {
            Some(files) => files.into_owned(),
            None => input.render(&input.dataset, Basis::Fresh)?,
        };
        for file in files {
            sources.keep(NativeFile { path: path.to_owned(), ..file });
        }
        let mut tables = if is_standard_stream(path) {
            BTreeMap::new()
        } else {
            tables_in(context, folder_of(path))
        };
        tables.insert(table.clone(), path.to_owned());
        Ok(Self { tables, sole: Some(table), sources })
    }

    /// The tables that the user named, each with its file.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&str, &Path)> {
        let is_named = |table: &str| self.sole.as_deref().is_none_or(|sole| sole == table);
        let all = self.tables.iter().map(|(table, path)| (table.as_str(), path.as_path()));
        all.filter(move |(table, _)| is_named(table))
    }
}

/// The data files directly in `folder`, by their stems.
pub(crate) fn tables_in(context: Context<'_>, folder: &Path) -> BTreeMap<String, PathBuf> {
    let table = |path: PathBuf| {
        let name = name_of(&path).to_lowercase();
        let is_data =
            LayerName::parse(&name).is_none() && name != MANIFEST && context.is_file(&path);
        let stem = name.strip_suffix(".xml")?;
        is_data.then(|| (stem.to_owned(), path))
    };
    context.list(folder).into_iter().filter_map(table).collect()
}

/// Whether `input` is a data file that a layer can be made for.
pub fn takes_layers(input: &Input) -> bool {
    input.dataset.dialect != loreport_chummer::SR4 && data_file(input).is_ok()
}

/// Which table `input` is, and its root. It is an error if it is no whole data file of Chummer's.
pub(crate) fn data_file(input: &Input) -> Result<(String, Node)> {
    let refuse = |what: &str| {
        let message = format!("this is {what}, and layers work on a whole Chummer data file");
        let problem = Diagnostic::error("not-a-base", message);
        Err(problem.help("name a file such as mentors.xml").in_file(input.path.display()).into())
    };
    if input.dataset.format != Chummer.about().name {
        return refuse(&format!("{} data", input.dataset.format));
    }
    let written = Chummer.write(&input.dataset).map_err(|error| input.locate_all(error))?;
    let Some(document) =
        written.into_iter().next().filter(|document| document.root.name == "chummer")
    else {
        return refuse("not rooted in `<chummer>`");
    };
    if LayerName::parse(document.file_name()).is_some_and(|name| name.table().is_some()) {
        return refuse("a layer file");
    }
    // A carrier remembers whether it holds paragons, whatever it is called.
    let remembered = document.file_name() == "paragons.xml" && extension(&input.path) != "xml";
    let name = if remembered { document.file_name().to_owned() } else { name_of(input.own_name()) };
    let stem = name.split('.').next().unwrap_or_default();
    Ok((table_of(stem, &document.root), document.root))
}
