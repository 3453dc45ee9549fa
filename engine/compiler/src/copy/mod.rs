//! Writes a map as it stands into a new pallet of its own.

mod text;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use dh_content::bake::Sidecar;
use dh_content::{Barcode, Changes, Diagnostic, Library, Map, Value};

use crate::folder::{self, CORE, MANIFEST};
use crate::plan::{Source, plan};
use crate::{MapSource, Workspace};

/// A map as a session has it.
#[derive(Debug)]
pub struct Original<'a> {
    /// Where it comes from.
    pub source: &'a MapSource,
    /// The build that it stands on.
    pub library: &'a Library,
    /// What Save would write into its source.
    pub unsaved: Changes,
    /// All that it states, which stands in for a source that cannot be had.
    pub world: Map,
}

impl Workspace {
    /// Writes a map as `maps/NAME.dh-map` of a new pallet `id`, which depends on the original's
    /// pallets and refers to their assets where they are. It goes beside the original's pallet, or
    /// for a core map into the default workspace. It arrives whole, and replaces nothing.
    ///
    /// With the copy comes the fault of a source that is there and could not be used.
    pub fn save_copy(
        &self,
        original: Original,
        id: &str,
        name: &str,
    ) -> Result<(MapSource, Option<String>), String> {
        let (origin, library) = (original.source, original.library);
        let name = name.strip_suffix(".dh-map").unwrap_or(name);
        check_name("A pallet's id", id)?;
        check_name("A map's name", name)?;
        let beside = origin.pallet.as_deref().and_then(Path::parent);
        let workspace = beside.filter(|_| origin.barcode.pallet() != CORE);
        let workspace = folder::absolute(workspace.unwrap_or(&self.default_workspace))
            .map_err(|error| error.to_string())?;
        let root = workspace.join(id);
        let is_free = matches!(Source::find(Some(&workspace), id), Ok(None));
        if !is_free || library.pallet(id).is_some() || root.symlink_metadata().is_ok() {
            return Err(format!(
                "The workspace has a pallet \"{id}\" already; choose another id"
            ));
        }

        let ((text, terrains), passed_over) = text::of(original, id)?;
        let terrains = terrains.named_in(&text);
        let barcode = Barcode::new(id, &format!("maps/{name}.dh-map"));
        let mut files = vec![
            (
                MANIFEST.to_owned(),
                manifest(id, origin, library).into_bytes(),
            ),
            (barcode.path().to_owned(), text.into_bytes()),
        ];
        if !terrains.is_empty() {
            files.push((
                Sidecar::Terrain.of(&barcode).path().to_owned(),
                terrains.to_bytes()?,
            ));
        }
        let bakes = Sidecar::ALL
            .into_iter()
            .filter(|it| *it != Sidecar::Terrain);
        files.extend(bakes.filter_map(|sidecar| {
            let bytes = bake_of(origin, library, &sidecar.of(&origin.barcode))?;
            Some((sidecar.of(&barcode).path().to_owned(), bytes))
        }));
        deliver(&workspace, &root, &files)
            .map_err(|error| Diagnostic::error(&root, error).to_string())?;
        let copy = MapSource {
            file: Some(root.join("maps").join(format!("{name}.dh-map"))),
            pallet: Some(root),
            barcode,
        };
        Ok((copy, passed_over))
    }
}

/// A sidecar as it is beside the source, or as the build has it where there is no source.
fn bake_of(origin: &MapSource, library: &Library, entry: &Barcode) -> Option<Vec<u8>> {
    match origin.folder().contains(origin.barcode.path()) {
        true => origin.folder().read(entry.path()).ok(),
        false => library.sidecar(entry).ok(),
    }
}

/// A name has to do as a file's on every system, and as part of a barcode.
fn check_name(what: &str, name: &str) -> Result<(), String> {
    const RESERVED: &str = r#":/\#<>"|?*"#;
    if name.is_empty() {
        Err(format!("{what} cannot be empty"))
    } else if name.contains(|letter: char| letter.is_control() || RESERVED.contains(letter)) {
        Err(format!("{what} cannot hold any of {RESERVED}"))
    } else if name.trim_matches(['.', ' ']) != name {
        Err(format!("{what} cannot start or end with a dot or a space"))
    } else {
        Ok(())
    }
}

/// A source that is newer than its build may need pallets that the build did not.
fn manifest(id: &str, origin: &MapSource, library: &Library) -> String {
    let sources = plan(origin.folder()).unwrap_or_default();
    let built = library.pallets().iter().map(|pallet| pallet.id());
    let others = BTreeSet::from_iter(built.chain(sources.iter().map(Source::id))).into_iter();
    let quoted = |id: &str| Value::from(id).to_string();
    let dependencies: Vec<_> = others.filter(|id| *id != CORE).map(quoted).collect();
    let (id, dependencies) = (quoted(id), dependencies.join(", "));
    format!("{{ \"id\": {id}, \"dependencies\": [{dependencies}] }}\n")
}

/// The pallet is made out of sight and then renamed, so that half of one is never found.
fn deliver(workspace: &Path, root: &Path, files: &[(String, Vec<u8>)]) -> std::io::Result<()> {
    fs::create_dir_all(workspace)?;
    let aside = tempfile::tempdir_in(workspace)?;
    let whole = aside.path().join("pallet");
    for (path, bytes) in files {
        folder::write_file(&whole.join(path), bytes)
            .map_err(|problem| std::io::Error::other(problem.message))?;
    }
    fs::rename(whole, root)
}
