//! Writes new sources: a pallet, and an imported model with its map.

mod delivery;
mod files;
mod import;
mod lightmap;
mod origin;
mod quake;
mod voxels;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use dh_content::bake::Sidecar;
use dh_content::{Diagnostic, Diagnostics};

use self::delivery::Delivery;
pub use self::files::{AssetFiles, Imported, Referrer, Referrers, Written};
pub use self::import::{import, import_lit};
use crate::folder::{self, CORE, Folder, MANIFEST};
use crate::{MapSource, Workspace};
pub use lightmap::LightmapFiles;

pub(crate) const FLAT_MAP: &str = "maps/flat-map.dh-map";
const EMPTY_MAP: &str = "{\n  \"$type\": \"dh.map\",\n  \"version\": 1,\n  \"objects\": [],\n}\n";

/// What a new map starts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Template {
    /// A copy of core's flat map: a floor, a sun and a spawn point.
    Flat,
    /// No objects.
    Empty,
}

impl Template {
    fn text(self) -> Vec<u8> {
        match self {
            Self::Flat => (Folder::BuiltIn.read(FLAT_MAP)).expect("core has the flat map"),
            Self::Empty => EMPTY_MAP.into(),
        }
    }
}

impl Workspace {
    /// Writes `maps/NAME.dh-map` into a pallet, which is made if it is missing. No file is replaced.
    pub fn new_map(
        &self,
        pallet: &Path,
        name: &str,
        template: Template,
    ) -> Result<MapSource, Diagnostics> {
        let file = pallet.join("maps").join(format!("{name}.dh-map"));
        if name.is_empty() || name.contains(['/', '\\', ':']) {
            return Err(Diagnostic::error(file, "a map's name is one step of a path").into());
        }
        let mut delivery = Delivery::default();
        delivery.add(&file, &template.text())?;
        if !pallet.join(MANIFEST).exists() {
            add_manifest(&mut delivery, pallet)?;
        }
        let map = self.locate(&file.to_string_lossy())?;
        delivery.keep();
        Ok(map)
    }
}

/// Makes a pallet with one map, a lit floor, and gives the map's path. The folder is made if it is
/// missing, and no file in it is ever replaced.
pub fn new_pallet(folder: &Path) -> Result<PathBuf, Diagnostics> {
    if folder.join(MANIFEST).exists() {
        return Err(Diagnostic::error(folder, "it is a pallet already").into());
    }
    let map = folder.join("maps").join("main.dh-map");
    let mut delivery = Delivery::default();
    delivery.add(&map, &Template::Flat.text())?;
    add_manifest(&mut delivery, folder)?;
    delivery.keep();
    Ok(map)
}

/// Makes a folder a pallet, with an id taken from its name.
fn add_manifest(delivery: &mut Delivery, folder: &Path) -> Result<(), Diagnostic> {
    let whole = folder::absolute(folder).unwrap_or_else(|_| folder.into());
    let name = whole
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
    let id = match words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
    {
        id if id.is_empty() || id == CORE => "my-pallet".to_owned(),
        id => id,
    };
    let text = format!("{{ \"id\": \"{id}\", \"dependencies\": [] }}\n");
    delivery.add(&folder.join(MANIFEST), text.as_bytes())?;
    add_attributes(&folder.join(".gitattributes"))
}

/// Adds the lines that send maps to `dh merge` and mark their bakes as binary. It comes last, since a
/// delivery cannot take it back.
fn add_attributes(attributes: &Path) -> Result<(), Diagnostic> {
    let mut bytes = match std::fs::read(attributes) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        read => {
            read.map_err(|cause| Diagnostic::error(attributes, format!("cannot be read: {cause}")))?
        }
    };
    let text = String::from_utf8_lossy(&bytes);
    let binaries = Sidecar::ALL.map(|sidecar| format!("*.{} binary", sidecar.extension()));
    let merged = dh_content::DocumentKind::ALL.map(|it| format!("*.{} merge=dh", it.extension()));
    let mut lacking = Vec::from_iter(merged.into_iter().chain(binaries));
    lacking.retain(|wanted| text.lines().all(|line| line.trim() != wanted));
    if lacking.is_empty() {
        return Ok(());
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        bytes.extend(line_end.bytes());
    }
    bytes.extend((lacking.join(line_end) + line_end).bytes());
    folder::write_file(attributes, &bytes)
}

/// `stem`, `stem-2`, `stem-3` and so on without end: the names that a new file tries in turn.
fn numbered(stem: &str) -> impl Iterator<Item = String> + use<> {
    let stem = stem.to_owned();
    std::iter::once(stem.clone()).chain((2..).map(move |number| format!("{stem}-{number}")))
}
