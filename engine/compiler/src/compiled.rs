//! Pallets that come with no source: a `.pallet` file that somebody sent.

use std::fs;
use std::path::{Path, PathBuf};

use dh_content::source::Manifest;
use dh_content::{AssetKind, Barcode, Diagnostic, Diagnostics, LoadError, Pallet, PalletHeader};

use crate::MapSource;
use crate::folder::{self, Folder};
use crate::plan::Source;

const EXTENSION: &str = "pallet";

impl Source {
    /// What a compiled pallet's header says in place of a manifest.
    pub(crate) fn compiled(file: &Path) -> Result<Self, Diagnostics> {
        let header = PalletHeader::read(file).map_err(|error| blame(file, error))?;
        let mut manifest = Manifest::default();
        (manifest.id, manifest.dependencies) = (header.id, header.dependencies);
        Ok(Self {
            folder: Folder::Compiled(file.into()),
            manifest,
            manifest_hash: Default::default(),
            warnings: Diagnostics::new(),
            left_out: Vec::new(),
        })
    }

    /// The compiled pallet with this id among a workspace's files. `ID.pallet` wins over others.
    pub(crate) fn find_compiled(workspace: &Path, id: &str) -> Result<Option<Self>, Diagnostics> {
        let entries = fs::read_dir(workspace).into_iter().flatten().flatten();
        let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        files.retain(|file| is_compiled(file));
        files.sort_unstable();
        let mut found = Vec::new();
        for file in &files {
            let named_so = file.file_stem().is_some_and(|name| name == id);
            match Self::compiled(file) {
                Ok(source) if source.id() == id && named_so => return Ok(Some(source)),
                Ok(source) if source.id() == id => found.push((file, source)),
                Err(problems) if named_so => return Err(problems),
                _ => {}
            }
        }
        if let [(first, _), (second, _), ..] = &found[..] {
            let message = format!("{} has the id \"{id}\" too; remove one", first.display());
            return Err(Diagnostic::error(second, message).into());
        }
        Ok(found.pop().map(|(_, source)| source))
    }
}

pub(crate) fn is_compiled(file: &Path) -> bool {
    let is_ours = |extension: &std::ffi::OsStr| extension.eq_ignore_ascii_case(EXTENSION);
    file.extension().is_some_and(is_ours) && file.is_file()
}

/// `FILE.pallet`, or `FILE.pallet:MAP`, as the file and the map's path in it.
pub(crate) fn split(name: &str) -> Option<(&Path, Option<&str>)> {
    let inner = name.rsplit_once(':');
    let inner = inner.map(|(file, map)| (Path::new(file), Some(map)));
    let mut readings = std::iter::once((Path::new(name), None)).chain(inner);
    readings.find(|(file, _)| is_compiled(file))
}

/// One of a compiled pallet's maps. Without a path, its only one, or else `maps/main`.
pub(crate) fn locate(file: &Path, path: Option<&str>) -> Result<MapSource, Diagnostics> {
    let refuse = |message: String| Diagnostics::from(Diagnostic::error(file, message));
    let pallet = Pallet::open(file).map_err(|error| blame(file, error))?;
    let maps = pallet.entries().filter(|(_, kind)| *kind == AssetKind::Map);
    // An object opens only by its name.
    let is_offered = |it: &&str| it.ends_with(".dh-map") || path == Some(*it);
    let maps: Vec<&str> = maps.map(|(path, _)| path).filter(is_offered).collect();
    let wanted = match (path, &maps[..]) {
        (_, []) => return Err(refuse("it holds no map".into())),
        (Some(path), _) => path,
        (None, [only]) => only,
        (None, _) => "maps/main",
    };
    let barcode = Barcode::parse(wanted, pallet.id()).map_err(refuse)?;
    let barcode = barcode.as_document();
    if !maps.contains(&barcode.path()) {
        let maps = maps.join(", ");
        return Err(refuse(match path {
            Some(path) => format!("it has no map {path}; its maps are {maps}"),
            None => format!("name one of its maps after a colon: {maps}"),
        }));
    }
    Ok(MapSource {
        barcode,
        file: None,
        pallet: Some(folder::absolute(file).map_err(|error| refuse(error.to_string()))?),
    })
}

/// Reads a pallet file, and checks every entry.
pub(crate) fn read(file: &Path, known: &[Pallet]) -> Result<Pallet, Diagnostic> {
    let pallet = Pallet::open_sharing(file, known);
    let sound = pallet.and_then(|pallet| pallet.verify().map(|()| pallet));
    sound.map_err(|error| blame(file, error))
}

pub(crate) fn blame(file: &Path, error: LoadError) -> Diagnostic {
    match error {
        LoadError::Unreadable { cause, .. } => Diagnostic::error(file, cause),
        error => Diagnostic::error(file, error),
    }
}
