//! The records that have another name or id now, and what follows from that in one file.

use std::path::{Path, PathBuf};

use loreport_diff::Pairing;
use loreport_ir::{Dataset, Format, Record, Rename, Renaming, Result, Str, Use};
use loreport_shape::{Catalog, Followed};
use loreport_syntax::Source;

use crate::check::catalog;
use crate::check::catalog::name_in_catalog;
use crate::files::Context;
use crate::native::NativeFile;
use crate::read::Input;
use crate::write::Edits;

/// What `renames` in the file called `name` make of the datasets of `catalog`, which has that file as `dataset`.
pub fn follow(
    catalog: &Catalog,
    name: &str,
    (format, dataset): (&dyn Format, &Dataset),
    renames: &[Rename],
) -> Followed {
    let mut followed = catalog.follow(name, renames);
    let Some(renaming) = format.renaming() else { return followed };
    let position = followed.datasets.iter().position(|(file, _)| file == name);
    let mut own =
        position.map_or_else(|| dataset.clone(), |position| followed.datasets.remove(position).1);
    let (schema, mut has_changed) = (format.schema(dataset), position.is_some());
    let (unsure, sure): (Vec<_>, Vec<_>) =
        renames.iter().cloned().partition(|rename| rename.is_shared || rename.is_succeeded);
    for record in &mut own.records {
        let renamed = |renames: &[Rename]| {
            let mut fields = record.fields.clone();
            renaming.rename_in_record(&mut fields, renames);
            let field = fields
                .children()
                .iter()
                .zip(record.fields.children())
                .find(|(new, old)| new != old)?
                .1;
            let (file, holder) = (name.to_owned(), record.title());
            let place = Use {
                file,
                holder,
                field: field.name.to_string(),
                span: field.span,
                is_dangling: false,
            };
            Some((fields, place))
        };
        followed.unsure.extend(renamed(&unsure).map(|(_, place)| place));
        if let Some((fields, place)) = renamed(&sure) {
            (*record, has_changed) = (Record::new(fields, schema.as_ref()), true);
            followed.changed.push(place);
        }
    }
    followed.datasets.extend(has_changed.then(|| (name.to_owned(), own)));
    followed
}

/// The records of one dataset that are sure to have another name or id now.
pub struct Renamed {
    pub(super) format: &'static dyn Format,
    pub(super) path: PathBuf,
    /// The data before and after.
    pub(super) versions: [Dataset; 2],
    pub(super) renames: Vec<Rename>,
    /// Whether references in the dataset itself have followed.
    pub(super) has_followed: bool,
    /// Those that have not. Afterwards they could not be told from the others, if a name was taken over.
    pub(super) unsure: Vec<Use>,
}

impl Renamed {
    /// `None` if nothing is renamed from `old` to `new`. A record is the one of its key, or of the old key that
    /// is `known` for it. Where none are, it is the one that `pairing` is sure of. In a version that `is_edit`
    /// names follow, and in any other only ids.
    pub fn between(
        format: &'static dyn Format,
        path: &Path,
        [old, new]: [&Dataset; 2],
        (known, is_edit): (Option<&[(Str, Str)]>, bool),
        pairing: impl FnOnce() -> Pairing,
    ) -> Option<Self> {
        let ids = |dataset: &Dataset| {
            dataset.items().map(|record| record.identity.id.clone()).collect::<Vec<_>>()
        };
        let pairs: Vec<_> = match known {
            Some(keys) => by_key([old, new], keys),
            None if is_edit || (format.renaming().is_some() && ids(old) != ids(new)) => {
                pairing().sure_pairs().collect()
            }
            None => return None,
        };
        let mut renames =
            Rename::between([old, new], pairs.into_iter(), format.schema(new).as_ref());
        if known.is_none() && !is_edit {
            renames.iter_mut().for_each(|rename| rename.new.name = rename.old.name.clone());
        }
        renames.retain(|rename| rename.changes().next().is_some());
        let versions = [old.clone(), new.clone()];
        (!renames.is_empty()).then(|| Self {
            format,
            path: path.to_owned(),
            versions,
            renames,
            has_followed: false,
            unsure: Vec::new(),
        })
    }

    /// The renames.
    pub fn renames(&self) -> &[Rename] {
        &self.renames
    }

    /// What follows in the dataset and in those around it, some of which are `edited`.
    pub(super) fn follow(&self, context: Context<'_>, edited: &[&Edits]) -> Followed {
        let [old, new] = &self.versions;
        let input = Input::unsaved(&self.path, self.format, new.clone());
        let mut catalog = context.aside(|context| catalog::revised(context, &input, old));
        for edits in edited
            .iter()
            .filter(|edits| edits.path != self.path && edits.after.format == new.format)
        {
            catalog.revise(&edits.path.display().to_string(), edits.after.clone());
        }
        follow(&catalog, &name_in_catalog(&input), (self.format, new), &self.renames)
    }

    /// The new data, if its own references change.
    pub(super) fn follow_itself(&mut self, context: Context<'_>) -> Option<Dataset> {
        let Followed { datasets, unsure, .. } = self.follow(context, &[]);
        self.unsure = unsure;
        let (_, dataset) = datasets.into_iter().find(|(name, _)| Path::new(name) == self.path)?;
        (self.versions[1], self.has_followed) = (dataset.clone(), true);
        Some(dataset)
    }

    /// The new bytes of the file at `path`, which is no dataset beside the renamed one, if it names a renamed record.
    pub(super) fn in_file(
        &self,
        context: Context<'_>,
        renaming: &dyn Renaming,
        path: &Path,
    ) -> Result<Option<Vec<u8>>> {
        // A malformed file stops the rename only if it may be concerned. Any other letter may be escaped.
        let is_unconcerned = |source: Source| {
            let mut names = self.renames.iter().flat_map(Rename::changes).map(|(old, _)| old);
            let text = source.text.to_lowercase();
            !names.any(|old| {
                old.to_lowercase()
                    .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
                    .all(|part| text.contains(part))
            })
        };
        if context.peek(path).and_then(Source::decode).is_ok_and(is_unconcerned) {
            return Ok(None);
        }
        let NativeFile { parsed, .. } = NativeFile::read(context, path, 0)?;
        let mut wanted = parsed.root.clone();
        renaming.rename_in_file(&mut wanted, path, &self.path, &self.renames);
        if wanted == parsed.root {
            return Ok(None);
        }
        let style = parsed.style(self.format.house_style(self.versions[0].dialect).into());
        let written = loreport_syntax::write(parsed.syntax, &wanted, Some(&parsed), &style);
        written
            .and_then(|written| written.source.bytes())
            .map(Some)
            .map_err(|error| error.in_file(path.display()))
    }
}

/// The positions of each record in both versions, given the `keys` that have changed.
fn by_key([old, new]: [&Dataset; 2], keys: &[(Str, Str)]) -> Vec<(usize, usize)> {
    let mut positions = foldhash::HashMap::default();
    for (position, (record, key)) in new.records.iter().zip(new.keys()).enumerate() {
        positions.insert((record.kind(), key), position);
    }
    let keys: foldhash::HashMap<_, _> = keys.iter().cloned().collect();
    let pair = |(was, (record, key)): (usize, (&Record, Str))| {
        let renamed = keys.get(&key).and_then(|key| positions.get(&(record.kind(), key.clone())));
        Some((was, *renamed.or_else(|| positions.get(&(record.kind(), key)))?))
    };
    old.records.iter().zip(old.keys()).enumerate().filter_map(pair).collect()
}
