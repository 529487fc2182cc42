//! Turns a plan's writes to the members of an archive into one write of the archive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Result};

use crate::Context;
use crate::files::{Archive, MemberChanges, Writes, open_archive, rewrite, split_at_archive};

/// `writes` with those to the members of each archive replaced by one write of the archive, in the
/// place of the first. An archive in which nothing changes is not written.
pub(super) fn pack(context: Context<'_>, writes: Writes) -> Result<Writes> {
    let mut changes: BTreeMap<PathBuf, MemberChanges> = BTreeMap::new();
    for step in &writes.0 {
        let Some((archive, inside)) = split_at_archive(context, &step.path) else { continue };
        if !inside.as_os_str().is_empty() {
            changes.entry(archive.to_owned()).or_default().insert(inside, step.content.clone());
        } else if step.content.is_some() && open_archive(context, archive).is_some() {
            let problem = Diagnostic::error("wrong-extension", "this is an archive of other files");
            return Err(problem.help("name another output").in_file(archive.display()).into());
        }
    }
    let archives: Vec<_> = changes.keys().cloned().collect();
    let mut packed = Writes::default();
    for step in writes.0 {
        match archives.iter().find(|archive| step.path.starts_with(archive)) {
            None => packed.0.push(step),
            Some(path) => {
                if let Some(changes) = changes.remove(path) {
                    packed.append(repack(context, path, changes)?);
                }
            }
        }
    }
    Ok(packed)
}

fn repack(context: Context<'_>, path: &Path, mut changes: MemberChanges) -> Result<Writes> {
    // What is there and is no sound archive has been given up already, as with `--force`.
    let old = open_archive(context, path).and_then(Result::ok);
    if let Some(old) = &old {
        context.record(path, old.checksum.clone());
        context.will_replace(path);
        changes.retain(|member, content| old.read(member).ok() != *content);
    }
    let mut writes = Writes::default();
    if changes.is_empty() {
        return Ok(writes);
    }
    let in_file = |error: loreport_ir::Error| error.in_file(path.display());
    let Some(bytes) = rewrite(old.as_deref(), changes.clone()).map_err(in_file)? else {
        writes.remove(path);
        return Ok(writes);
    };
    let new = Archive::open(bytes.clone()).map_err(in_file)?;
    if changes.iter().any(|(member, content)| new.read(member).ok() != *content) {
        let message = "the new archive would not read back as the files given";
        return Err(in_file(Diagnostic::error("read-back", message).into()));
    }
    writes.write(path, bytes);
    Ok(writes)
}
