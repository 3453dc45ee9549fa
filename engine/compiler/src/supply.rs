//! Compiles single assets for a running session, with no Build.

use dh_content::{Asset, Barcode, Diagnostic, Diagnostics, Pallet, PalletWriter, PictureUse};

use crate::folder::{self, Folder};
use crate::plan::Source;
use crate::texture::{self, Usage};
use crate::{MapSource, Workspace, sky};

impl Workspace {
    /// Compiles an asset of the workspace that `map` lies in, from its file as it is now, with all
    /// that it refers to. `purpose` says what a picture is wanted for. The pallets hold only that.
    pub fn supply(
        &self,
        map: &MapSource,
        barcode: &Barcode,
        purpose: PictureUse,
    ) -> Result<Vec<Pallet>, Diagnostics> {
        let folder = self.folder_of(map, barcode)?;
        let inside_model = barcode.path().rsplit_once('#');
        let path = (inside_model.filter(|(file, _)| folder.contains(file)))
            .map_or(barcode.path(), |(file, _)| file);
        let is_compiled = matches!(folder, Folder::Compiled(_));
        if !is_compiled && !folder.contains(path) {
            let missing = "its pallet has no such asset";
            return Err(Diagnostic::error(barcode.as_str(), missing).into());
        }
        if is_compiled || folder::kind_of(path).is_some() {
            return Ok(self.build_only(folder, path)?.library.pallets().to_vec());
        }
        let usage = match purpose {
            PictureUse::Normal => Usage::Normal,
            PictureUse::Data => Usage::Data,
            PictureUse::Sky => sky::usage(path),
            _ => Usage::Color,
        };
        let texture = (folder.read(path))
            .and_then(|bytes| texture::compile(&bytes, usage))
            .map_err(|cause| Diagnostic::error(folder.file(path), cause))?;
        let mut writer = PalletWriter::new(barcode.pallet(), Vec::new());
        writer.add(path, Asset::Texture(texture));
        Ok(vec![writer.into_pallet()])
    }

    /// Where a barcode's pallet is: the map's own, or one in the map's workspace.
    fn folder_of(&self, map: &MapSource, barcode: &Barcode) -> Result<Folder, Diagnostics> {
        let own = map.folder();
        if barcode.pallet() == map.barcode.pallet() {
            return Ok(own);
        }
        let workspace = own.workspace().unwrap_or(&self.default_workspace);
        let source = Source::find(Some(workspace), barcode.pallet())?;
        let missing = || Diagnostic::error(barcode.as_str(), "no pallet here has that id");
        Ok(source.ok_or_else(missing)?.folder)
    }
}
