//! Which custom-data folders need which others, by their manifests.

use std::path::PathBuf;

use loreport_engine::Context;
use loreport_engine::native::NativeFile;
use loreport_ir::Node;

use crate::manifest::{guid_digits, manifest_in};

/// For each of some folders, the positions of those among them that it needs.
pub(crate) struct Dependencies(Vec<Vec<usize>>);

impl Dependencies {
    pub(crate) fn among(context: Context<'_>, folders: &[PathBuf]) -> Self {
        // A manifest that cannot be read has its own finding.
        let manifest = |folder: &PathBuf| {
            Some(NativeFile::read(context, &manifest_in(context, folder)?, 0).ok()?.parsed.root)
        };
        let manifests: Vec<Node> =
            folders.iter().map(|folder| manifest(folder).unwrap_or_default()).collect();
        let guid = |holder: &Node| guid_digits(holder.child("guid")?);
        let guids: Vec<_> = manifests.iter().map(guid).collect();
        let needs = |manifest: &Node| {
            let wanted = manifest.all("dependencies").flat_map(Node::elements).filter_map(guid);
            wanted
                .filter_map(|wanted| guids.iter().position(|own| own.as_ref() == Some(&wanted)))
                .collect()
        };
        Self(manifests.iter().map(needs).collect())
    }

    /// All that `folder` needs, each after what it needs in turn, and then `folder` itself.
    pub(crate) fn up_to(&self, folder: usize) -> Vec<usize> {
        let mut order = Vec::new();
        self.visit(folder, &mut vec![false; self.0.len()], &mut order);
        order
    }

    fn visit(&self, folder: usize, is_seen: &mut [bool], order: &mut Vec<usize>) {
        if !std::mem::replace(&mut is_seen[folder], true) {
            self.0[folder].iter().for_each(|&needed| self.visit(needed, is_seen, order));
            order.push(folder);
        }
    }
}
