//! Finds the pallets that one pallet needs, in the order in which they must be built.

use std::fs;
use std::path::Path;

use dh_content::source::{self, Manifest, SourceText};
use dh_content::{Barcode, Diagnostic, Diagnostics, Digest};

use crate::folder::{CORE, Folder, MANIFEST};

/// The built-in core leaves these materials to the pallets that use them, and so is quick to build.
const STARTER: &str = "materials/starter/";

/// A pallet's folder, and what its manifest says.
pub(crate) struct Source {
    pub(crate) folder: Folder,
    pub(crate) manifest: Manifest,
    pub(crate) manifest_hash: Digest,
    pub(crate) warnings: Diagnostics,
    /// What the build passes over, with the hashes: broken maps, and the built-in starter set.
    pub(crate) left_out: Vec<(String, Digest)>,
}

impl Source {
    pub(crate) fn open(folder: Folder) -> Result<Self, Diagnostics> {
        if let Folder::Compiled(file) = &folder {
            return Self::compiled(file);
        }
        let file = folder.file(MANIFEST);
        let bytes = folder
            .read(MANIFEST)
            .map_err(|cause| Diagnostic::error(&file, cause))?;
        let mut warnings = Diagnostics::new();
        let manifest_hash = blake3::hash(&bytes).into();
        match source::read_manifest(&SourceText::from_bytes(&file, bytes)?, &mut warnings) {
            Some(manifest) if !warnings.has_errors() => Ok(Self {
                left_out: starter_set(&folder),
                folder,
                manifest,
                manifest_hash,
                warnings,
            }),
            _ => Err(warnings),
        }
    }

    /// The pallet with this id among a workspace's folders, or else among its compiled pallets.
    /// Core is built in, unless one of the folders claims its id.
    pub(crate) fn find(workspace: Option<&Path>, id: &str) -> Result<Option<Self>, Diagnostics> {
        let entries = workspace
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let mut roots: Vec<_> = entries.map(|entry| entry.path()).collect();
        roots.retain(|root| root.join(MANIFEST).is_file());
        roots.sort_unstable();

        let mut found = Vec::new();
        for root in roots {
            let named_so = root.file_name().is_some_and(|name| name == id);
            match Self::open(Folder::Disk(root)) {
                Ok(source) if source.id() == id && named_so => return Ok(Some(source)),
                Ok(source) if source.id() == id => found.push(source),
                Err(problems) if named_so => return Err(problems),
                // Another pallet's troubles are not this build's.
                _ => {}
            }
        }
        if let [first, second, ..] = &found[..] {
            let other = first.folder.file(MANIFEST);
            let message = format!("{} has the id \"{id}\" too; change one", other.display());
            return Err(Diagnostic::error(second.folder.file(MANIFEST), message).into());
        }
        match found.pop() {
            None if id == CORE => Self::open(Folder::BuiltIn).map(Some),
            None => workspace.map_or(Ok(None), |folder| Self::find_compiled(folder, id)),
            source => Ok(source),
        }
    }

    /// Whether it is a material of core's starter set.
    pub(crate) fn is_starter(barcode: &Barcode) -> bool {
        barcode.pallet() == CORE && barcode.path().starts_with(STARTER)
    }

    pub(crate) fn id(&self) -> &str {
        &self.manifest.id
    }

    /// The ids of the other pallets that its files may refer to.
    pub(crate) fn needs(&self) -> impl Iterator<Item = &str> {
        let declared = self.manifest.dependencies.iter().map(|id| &**id);
        (self.id() != CORE)
            .then_some(CORE)
            .into_iter()
            .chain(declared)
    }
}

fn starter_set(folder: &Folder) -> Vec<(String, Digest)> {
    let paths = (*folder == Folder::BuiltIn).then(|| folder.list().unwrap_or_default());
    let paths = paths
        .into_iter()
        .flatten()
        .filter(|path| path.starts_with(STARTER));
    paths
        .filter_map(|path| folder.hash(&path).map(|hash| (path, hash)))
        .collect()
}

/// The pallet last, and before it all that it needs, each after its own needs.
pub(crate) fn plan(folder: Folder) -> Result<Vec<Source>, Diagnostics> {
    let workspace = folder.workspace().map(Path::to_owned);
    let mut order = Vec::new();
    visit(
        Source::open(folder)?,
        workspace.as_deref(),
        &mut Vec::new(),
        &mut order,
    )?;
    Ok(order)
}

fn visit(
    source: Source,
    workspace: Option<&Path>,
    chain: &mut Vec<String>,
    order: &mut Vec<Source>,
) -> Result<(), Diagnostics> {
    let refuse = |message: String| Diagnostic::error(source.folder.file(MANIFEST), message);
    chain.push(source.id().into());
    for id in source.needs() {
        if chain.iter().any(|link| link == id) {
            let circle = chain.join(" → ");
            return Err(refuse(format!("pallets depend on each other: {circle} → {id}")).into());
        }
        if order.iter().all(|planned| planned.id() != id) {
            let needed = Source::find(workspace, id)?.ok_or_else(|| {
                refuse(format!(
                    "it depends on \"{id}\", and no pallet beside it has that id"
                ))
            })?;
            visit(needed, workspace, chain, order)?;
        }
    }
    chain.pop();
    order.push(source);
    Ok(())
}
