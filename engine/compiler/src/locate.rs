//! From what a person calls a map to where it is.

use std::path::Path;

use dh_content::{AssetKind, Barcode, Diagnostic, Diagnostics};

use crate::folder::{self, Folder};
use crate::plan::Source;
use crate::{MapSource, Workspace, compiled};

impl Workspace {
    /// Finds a map by the path of its `.dh-map`, by a barcode such as `core:maps/flat-map`, or in a
    /// compiled pallet, as `FILE.pallet` or `FILE.pallet:maps/yard`.
    pub fn locate(&self, map: &str) -> Result<MapSource, Diagnostics> {
        self.locate_beside(map, None)
    }

    /// Like [`Self::locate`], from within a map: a barcode is first looked for beside that map's
    /// pallet, and in that pallet the path is enough.
    pub fn locate_beside(
        &self,
        map: &str,
        open: Option<&MapSource>,
    ) -> Result<MapSource, Diagnostics> {
        if let Some((file, path)) = compiled::split(map) {
            return compiled::locate(file, path);
        }
        let refuse = |message: String| Diagnostics::from(Diagnostic::error(map, message));
        let file = Path::new(map);
        let own = open.map_or("", |open| open.barcode.pallet());
        let barcode = Barcode::parse(map, own).ok().filter(|_| !file.exists());
        let (source, path) = match barcode {
            Some(barcode) => {
                let (id, workspace) = (barcode.pallet(), self.default_workspace.display());
                let missing = || refuse(format!("no pallet in {workspace} has the id \"{id}\""));
                let source = self.find_pallet(id, open)?.ok_or_else(missing)?;
                (source, barcode.as_document().path().to_owned())
            }
            None => {
                let (folder, path) = Folder::holding(file)?;
                (Source::open(folder)?, path)
            }
        };
        if let Folder::Compiled(file) = &source.folder {
            return compiled::locate(file, Some(&path));
        }
        match folder::kind_of(&path) {
            Some(AssetKind::Map) if source.folder.contains(&path) => {}
            Some(AssetKind::Map) => return Err(refuse("its pallet has no such map".into())),
            _ => {
                return Err(refuse(
                    "it is not a map: name a .dh-map, .dh-obj or .dh-avatar file".into(),
                ));
            }
        }
        let root = source.folder.root();
        Ok(MapSource {
            barcode: Barcode::new(source.id(), &path),
            file: root.map(|_| source.folder.file(&path)),
            pallet: root.map(Path::to_owned),
        })
    }

    /// The source of a room's map in a folder of pallets, or in one pallet's folder. Where there is
    /// none, it has no file. The barcode may be a stranger's, and leads nowhere else.
    pub fn source_in(&self, folder: Option<&Path>, barcode: &Barcode) -> MapSource {
        let found = || {
            let (folder, id, path) = (
                folder::absolute(folder?).ok()?,
                barcode.pallet(),
                barcode.path(),
            );
            let own = Source::open(Folder::Disk(folder.clone())).ok();
            let source = (own.filter(|source| source.id() == id))
                .or_else(|| Source::find(Some(&folder), id).ok()?)?;
            let is_map = Barcode::parse(barcode.as_str(), id).is_ok_and(|clean| clean == *barcode)
                && folder::kind_of(path) == Some(AssetKind::Map)
                && source.folder.contains(path);
            let root = source.folder.root().filter(|_| is_map)?;
            Some((source.folder.file(path), root.to_owned()))
        };
        let (file, pallet) = found().unzip();
        MapSource {
            barcode: barcode.clone(),
            file,
            pallet,
        }
    }

    fn find_pallet(
        &self,
        id: &str,
        open: Option<&MapSource>,
    ) -> Result<Option<Source>, Diagnostics> {
        if let Some(open) = open.filter(|open| open.pallet.is_some()) {
            if open.barcode.pallet() == id {
                return Source::open(open.folder()).map(Some);
            }
            let found = Source::find(open.folder().workspace(), id)?;
            if let Some(source) = found.filter(|source| source.folder != Folder::BuiltIn) {
                return Ok(Some(source));
            }
        }
        let workspace = folder::absolute(&self.default_workspace).ok();
        Source::find(workspace.as_deref(), id)
    }
}
