//! Gathers the components that a pallet's maps may use: its own, and its dependencies'.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use dh_content::{Diagnostic, Diagnostics, Pallet, PalletHeader, Registry};

use crate::folder::{Folder, MANIFEST};
use crate::plan::{Source, plan};

/// The descriptions that the pallet which is or holds `path` is read against. Only manifests are
/// read, so a broken map is no obstacle.
pub fn registry_of(path: &Path) -> Result<Registry, Diagnostics> {
    let mut registry = Registry::standard();
    for source in plan(Folder::holding(path)?.0)? {
        if let Folder::Compiled(file) = &source.folder {
            let header =
                PalletHeader::read(file).map_err(|cause| Diagnostic::error(file, cause))?;
            for description in header.descriptions {
                registry.add(description);
            }
        }
        for declaration in source.manifest.components {
            registry.add(declaration.description);
        }
    }
    Ok(registry)
}

/// The same for a build, which also refuses a name that two pallets declare.
pub(crate) fn gather(source: &Source, built: &[Pallet], problems: &mut Diagnostics) -> Registry {
    let file = source.folder.file(MANIFEST);
    let mut registry = Registry::standard();
    let mut owners = BTreeMap::new();
    let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(source.needs()));
    while let Some(id) = waiting.pop() {
        let pallet = built.iter().find(|pallet| pallet.id() == id);
        let Some(header) = pallet.filter(|_| seen.insert(id)).map(Pallet::header) else {
            continue;
        };
        waiting.extend(header.dependencies.iter().map(String::as_str));
        for description in &header.descriptions {
            let kind = &description.kind;
            if let Some(other) = owners.insert(kind, id) {
                let message =
                    format!("its dependencies \"{id}\" and \"{other}\" both declare \"{kind}\"");
                problems.push(Diagnostic::error(&file, message));
            }
            registry.add(description.clone());
        }
    }
    for declaration in &source.manifest.components {
        let kind = &declaration.description.kind;
        if let Some(owner) = owners.get(kind) {
            let message = format!("the pallet \"{owner}\" already declares \"{kind}\"");
            problems.push(Diagnostic::error(&file, message).at_line(declaration.line));
        }
        registry.add(declaration.description.clone());
    }
    registry
}
