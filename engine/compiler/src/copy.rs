//! Writes a map as it stands into a new pallet of its own.

use std::fs;
use std::path::Path;

use dh_content::{
    Barcode, Changes, Diagnostic, Library, Map, RecordChange, SettingChange, Value, splice_map,
};

use crate::folder::{self, CORE, MANIFEST};
use crate::plan::Source;
use crate::{MapSource, Workspace};

const EMPTY_MAP: &str = "{\n  \"$type\": \"dh.map\",\n  \"version\": 1,\n  \"objects\": []\n}\n";

impl Workspace {
    /// Writes `map` as `maps/NAME.dh-map` of a new pallet `id`, which depends on the pallets of
    /// `library` and refers to their assets where they are. It goes beside the pallet of `origin`,
    /// or for a core map into the default workspace. It arrives whole, and replaces nothing.
    pub fn save_copy(
        &self,
        origin: &MapSource,
        (map, library): (Map, &Library),
        id: &str,
        name: &str,
    ) -> Result<MapSource, String> {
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

        let text = splice_map(EMPTY_MAP, id, library.registry(), &as_changes(map))
            .map_err(|error| error.to_string())?;
        let barcode = Barcode::new(id, &format!("maps/{name}.dh-map"));
        let files = [(MANIFEST, manifest(id, library)), (barcode.path(), text)];
        deliver(&workspace, &root, &files)
            .map_err(|error| Diagnostic::error(&root, error).to_string())?;
        Ok(MapSource {
            file: Some(root.join("maps").join(format!("{name}.dh-map"))),
            pallet: Some(root),
            barcode,
        })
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

/// All that the map states, as additions to an empty one.
fn as_changes(map: Map) -> Changes {
    let settings = map.settings.paths().map(|path| SettingChange {
        before: None,
        after: map.settings.get(&path),
        path: path.into(),
    });
    let records = map.records.into_iter().map(|record| RecordChange {
        before: None,
        after: Some(record),
        follows: None,
    });
    Changes {
        settings: settings.collect(),
        records: records.collect(),
        ..Changes::default()
    }
}

fn manifest(id: &str, library: &Library) -> String {
    let others = library.pallets().iter().map(|pallet| pallet.id());
    let quoted = |id: &str| Value::from(id).to_string();
    let dependencies: Vec<_> = others.filter(|id| *id != CORE).map(quoted).collect();
    let (id, dependencies) = (quoted(id), dependencies.join(", "));
    format!("{{ \"id\": {id}, \"dependencies\": [{dependencies}] }}\n")
}

/// The pallet is made out of sight and then renamed, so that half of one is never found.
fn deliver(workspace: &Path, root: &Path, files: &[(&str, String)]) -> std::io::Result<()> {
    fs::create_dir_all(workspace)?;
    let aside = tempfile::tempdir_in(workspace)?;
    let whole = aside.path().join("pallet");
    for (path, text) in files {
        folder::write_file(&whole.join(path), text.as_bytes())
            .map_err(|problem| std::io::Error::other(problem.message))?;
    }
    fs::rename(whole, root)
}
