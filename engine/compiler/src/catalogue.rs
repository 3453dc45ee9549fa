//! Every map that a workspace holds.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dh_content::{Barcode, DocumentKind, Pallet, PalletHeader};

use crate::authoring::FLAT_MAP;
use crate::folder::{self, CORE, Folder, MANIFEST};
use crate::plan::Source;
use crate::{MapSource, Workspace, compiled};

/// A map that can be opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listed {
    /// The map, and where its source is.
    pub source: MapSource,
    /// When its pallet was last built, unless no build has it. A built-in map always has one.
    pub built: Option<SystemTime>,
}

impl MapSource {
    /// What [`Workspace::locate`] finds this very map by, from any folder.
    pub fn address(&self) -> String {
        match (&self.file, &self.pallet) {
            (Some(file), _) => file.display().to_string(),
            (None, Some(pallet)) => format!("{}:{}", pallet.display(), self.barcode.path()),
            (None, None) => self.barcode.to_string(),
        }
    }
}

impl Workspace {
    /// The maps of core, of the default workspace and of `places`, by barcode. A place is a pallet,
    /// compiled or not, or a folder of them. What cannot be read is passed over.
    ///
    /// It walks the folders, so call it off the frame thread.
    pub fn catalogue(&self, places: &[PathBuf]) -> Vec<Listed> {
        let places = places.iter().chain([&self.default_workspace]);
        let mut paths: Vec<PathBuf> = places
            .filter_map(|place| folder::absolute(place).ok())
            .flat_map(|place| {
                let inside = fs::read_dir(&place).into_iter().flatten().flatten();
                inside.map(|entry| entry.path()).chain([place])
            })
            .collect();
        paths.sort_unstable();
        paths.dedup();
        let mut maps = Vec::new();
        for path in paths {
            if path.join(MANIFEST).is_file() {
                maps.extend(self.list_sources(Folder::Disk(path)).unwrap_or_default());
            } else if compiled::is_compiled(&path) {
                maps.extend(list_compiled(&path).unwrap_or_default());
            }
        }
        if maps.iter().all(|map| map.source.barcode.pallet() != CORE) {
            maps.extend(self.list_sources(Folder::BuiltIn).unwrap_or_default());
        }
        maps.sort_by(|a, b| a.source.barcode.as_str().cmp(b.source.barcode.as_str()));
        maps
    }

    /// The built-in map that [`Template::Flat`](crate::Template::Flat) copies.
    pub fn flat_map(&self) -> Listed {
        Listed {
            source: MapSource {
                barcode: Barcode::new(CORE, FLAT_MAP),
                file: None,
                pallet: None,
            },
            built: modified(&self.cached(&Folder::BuiltIn)).or(Some(SystemTime::UNIX_EPOCH)),
        }
    }

    fn list_sources(&self, folder: Folder) -> Option<Vec<Listed>> {
        let cached = self.cached(&folder);
        let (header, written) = (PalletHeader::read(&cached).ok(), modified(&cached));
        let source = Source::open(folder).ok()?;
        let root = source.folder.root();
        let mut paths = source.folder.list().ok()?;
        paths.retain(|path| is_level(path));
        let listed = paths.iter().map(|path| {
            let mut sources = header.iter().flat_map(|header| &header.sources);
            Listed {
                source: MapSource {
                    barcode: Barcode::new(source.id(), path),
                    file: root.map(|_| source.folder.file(path)),
                    pallet: root.map(Path::to_owned),
                },
                built: match root {
                    Some(_) => written.filter(|_| sources.any(|it| it.path == *path)),
                    None => written.or(Some(SystemTime::UNIX_EPOCH)),
                },
            }
        });
        Some(listed.collect())
    }
}

fn list_compiled(file: &Path) -> Option<Vec<Listed>> {
    let (pallet, built) = (Pallet::open_lazily(file).ok()?, modified(file));
    let maps = pallet.entries().filter(|(path, _)| is_level(path));
    let listed = maps.map(|(path, _)| Listed {
        source: MapSource {
            barcode: Barcode::new(pallet.id(), path),
            file: None,
            pallet: Some(file.to_owned()),
        },
        built,
    });
    Some(listed.collect())
}

fn is_level(path: &str) -> bool {
    DocumentKind::of_path(path) == Some(DocumentKind::Map)
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|about| about.modified()).ok()
}
