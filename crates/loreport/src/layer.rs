//! Chummer's custom data: folders of `override_`, `custom_` and `amend_` files that change the
//! game's own data without touching it.
//!
//! [`apply`] shows what such folders do and [`make`] writes one. To learn why one fails, give
//! [`check`](crate::check()) a [`base`](crate::CheckOptions::base).

pub use loreport_layer::{ApplyOptions, MakeOptions, RebaseOptions};

#[cfg(feature = "disk")]
pub use self::commands::{apply, make, rebase};

#[cfg(feature = "disk")]
mod commands {
    use std::path::Path;

    use super::{ApplyOptions, MakeOptions, RebaseOptions};
    use crate::commands::commit_planned;
    use crate::{Outcome, Result};

    /// Writes to `output` what Chummer would load from `base` with `folders` enabled: see
    /// [`Session::apply_layers`](crate::Session::apply_layers).
    pub fn apply(
        base: impl AsRef<Path>,
        folders: &[impl AsRef<Path>],
        output: impl AsRef<Path>,
        options: &ApplyOptions,
    ) -> Result<Outcome> {
        let output = output.as_ref();
        let job = format!(
            "apply {:?}",
            (base.as_ref(), folders.iter().map(AsRef::as_ref).collect::<Vec<&Path>>())
        );
        commit_planned(output, options.dry_run, &job, |session| {
            session.apply_layers(base, folders, output, options)
        })
    }

    /// Repairs `folders` in place for the data at `new`: see [`Session::rebase_layers`](crate::Session::rebase_layers).
    pub fn rebase(
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        folders: &[impl AsRef<Path>],
        options: &RebaseOptions,
    ) -> Result<Outcome> {
        let paths: Vec<&Path> = folders.iter().map(AsRef::as_ref).collect();
        let job = format!("rebase {:?}", (old.as_ref(), new.as_ref(), &paths));
        let first = paths.first().copied().unwrap_or(new.as_ref());
        commit_planned(first, options.dry_run, &job, |session| {
            session.rebase_layers(&old, &new, folders, options)
        })
    }

    /// Writes to `folder` the layer that turns `base` into `edited`: see
    /// [`Session::make_layer`](crate::Session::make_layer).
    pub fn make(
        base: impl AsRef<Path>,
        edited: impl AsRef<Path>,
        folder: impl AsRef<Path>,
        options: &MakeOptions,
    ) -> Result<Outcome> {
        let folder = folder.as_ref();
        let job = format!(
            "make {:?}",
            (base.as_ref(), edited.as_ref(), options.update, options.on_conflict)
        );
        commit_planned(folder, options.dry_run, &job, |session| {
            session.make_layer(base, edited, folder, options)
        })
    }
}
