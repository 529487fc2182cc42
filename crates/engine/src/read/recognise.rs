//! Works out which format a sheet is in, where it does not say.

use crate::read::Aim;
use loreport_import::{Goal, Recipe, TableMatch};
use loreport_ir::{Dataset, Diagnostic, Format, Result, wording};
use loreport_sheet::Fit;

use crate::Choice;
use crate::files::has_own_tables;
use crate::read::{Exported, Sheet};

impl Sheet {
    /// The format that the sheet is in, and an empty dataset of its dialect.
    pub(crate) fn recognise(&self) -> Result<(&'static dyn Format, Dataset)> {
        if let Some(Exported { format, empty, .. }) = &self.exported {
            return Ok((*format, empty.clone()));
        }
        if !self.parts.is_empty() {
            let message = "this workbook holds a whole folder of datasets";
            let help = "convert it to a folder first";
            let problem = Diagnostic::error("not-a-dataset", message).help(help);
            return Err(problem.in_file(self.path.display()).into());
        }
        if let Some((_, format)) = self.best_for_map() {
            return Ok((format, Dataset::empty(format.about(), None)));
        }
        let mut fits = self.fits();
        fits.retain(|(fit, ..)| self.stated.is_some() || fit.is_convincing);
        let most = fits.iter().map(|(fit, ..)| fit.known).max();
        fits.retain(|(fit, ..)| Some(fit.known) == most);
        // Among the dialects of one format, the first is the default.
        fits.dedup_by_key(|(.., dataset)| dataset.format);
        if let [(_, format, dataset)] = &fits[..] {
            return Ok((*format, dataset.clone()));
        }
        let in_file = |error: loreport_ir::Error| error.in_file(self.path.display());
        self.book.require_split_rows().map_err(in_file)?;
        let names = wording::series(fits.iter().map(|(.., dataset)| dataset.format), "and");
        let message = if fits.is_empty() {
            "the headings of this table are not those of any format that loreport knows".into()
        } else {
            format!("the headings of this table fit {names} equally well")
        };
        Err(in_file(self.formats.unrecognised(message)))
    }

    /// Whether the sheet can be read as data like `dataset`: nothing says otherwise, and it fits
    /// nothing else better.
    pub(crate) fn suits(&self, format: &'static dyn Format, dataset: &Dataset) -> bool {
        self.suits_target(self.target(format, dataset))
    }

    /// As [`suits`](Self::suits), for all that is known of the `target`.
    pub(crate) fn suits_target(&self, target: Goal<'_>) -> bool {
        let Goal { format, model: dataset, .. } = target;
        if format.about().is_fallback && self.is_plain() && dataset.items().next().is_none() {
            return true;
        }
        match self.stated {
            Some(stated) if stated.format.about().name != dataset.format => return false,
            Some(Choice { dialect: Some(dialect), .. }) => return dialect == dataset.dialect,
            _ => {}
        }
        let fits = self.fits().into_iter().filter(|(fit, ..)| fit.is_convincing);
        if self.book.is_own() && self.map.fields.is_empty() {
            let own = self.book.fit(format, dataset);
            return own.known > 0 && fits.into_iter().all(|(rival, ..)| rival.filled <= own.filled);
        }
        let Ok(Recipe { tables, .. }) = self.propose(target) else { return false };
        let mapped = self.best_for_map().map(|(columns, _)| columns);
        let mut rivals = fits.map(|(fit, ..)| fit.filled).chain(mapped);
        let mut columns = tables.iter().flat_map(|table| &table.columns);
        columns.any(|column| column.field().is_some())
            && rivals.all(|rival| rival <= columns_read(&tables))
    }

    /// Records of `format` like those of `model`, with what this sheet came with.
    pub(crate) fn target<'a>(
        &'a self,
        format: &'static dyn Format,
        model: &'a Dataset,
    ) -> Goal<'a> {
        Goal { author: self.author(), ..Goal::new(format, model, &self.map) }
    }

    /// How the sheet is best read as `target`.
    pub(crate) fn propose(&self, target: Goal<'_>) -> Result<Recipe> {
        Recipe::propose(&self.book, target).map_err(|error| error.in_file(self.path.display()))
    }

    /// What to import for each of the game's files that some table of the sheet is for. `aim` has the rest.
    pub fn aims(&self, format: &'static dyn Format, aim: &Aim) -> Result<Vec<Aim>> {
        let (model, glossary) =
            (Dataset::empty(format.about(), None), format.migration().glossary(&aim.languages));
        let recipe = self.propose(Goal {
            takes_all_files: true,
            glossary: Some(&glossary),
            ..self.target(format, &model)
        })?;
        let aims = recipe.by_file().into_iter().map(|(file, recipe)| Aim {
            file: Some(file),
            recipe: Some(recipe),
            ..aim.clone()
        });
        Ok(aims.collect())
    }

    /// The format that has all the fields which the map names and reads the most columns, with
    /// their number. A tie goes to a format whose own files are tables with any headings.
    fn best_for_map(&self) -> Option<(usize, &'static dyn Format)> {
        if self.map.fields.is_empty() || self.stated.is_some() {
            return None;
        }
        let scores = self.scores().into_iter().rev();
        scores.max_by_key(|(columns, format)| (*columns, has_own_tables(*format)))
    }

    /// The format that the author's own headings point to, if they leave no doubt.
    pub(crate) fn likeliest_format(&self) -> Option<&'static dyn Format> {
        // Any two formats share a name and a category.
        const ENOUGH: usize = 3;

        let mut scores = self.scores();
        scores.sort_by_key(|(columns, _)| *columns);
        let (most, format) = scores.pop()?;
        (most >= ENOUGH && scores.iter().all(|(columns, _)| *columns < most)).then_some(format)
    }

    /// Each game's format that reads some of the columns, with their number.
    fn scores(&self) -> Vec<(usize, &'static dyn Format)> {
        let games = self.formats.iter().filter(|format| !format.about().is_fallback);
        let scores = games.filter_map(|format| {
            let recipe = self.propose(self.target(format, &Dataset::empty(format.about(), None)));
            Some((columns_read(&recipe.ok()?.tables), format))
        });
        scores.filter(|(columns, _)| *columns > 0).collect()
    }

    /// How well the headings fit each dialect that the sheet could be in.
    fn fits(&self) -> Vec<(Fit, &'static dyn Format, Dataset)> {
        let stated_dialect = self.stated.and_then(|stated| stated.dialect);
        let dialects = self.formats.candidates(self.stated).flat_map(|format| {
            let names = format.about().dialects.iter().map(|(name, _)| *name);
            let names =
                names.filter(move |name| stated_dialect.is_none_or(|stated| stated == *name));
            names.map(move |name| (format, Dataset::empty(format.about(), Some(name))))
        });
        dialects.map(|(format, empty)| (self.book.fit(format, &empty), format, empty)).collect()
    }
}

/// How many columns of the best of `tables` hold something and are read as a field.
fn columns_read(tables: &[TableMatch]) -> usize {
    tables.iter().map(|table| table.matched().count()).max().unwrap_or(0)
}
