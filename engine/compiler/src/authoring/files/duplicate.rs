//! Copies an asset beside itself.

use dh_content::bake::Sidecar;
use dh_content::{Barcode, Diagnostic, Diagnostics};

use super::{AssetFiles, Delivery, check_place, free_name};
use crate::folder::source_kind;

impl AssetFiles {
    /// Copies an asset to the first free name after its own. A map takes its terrain and bakes along.
    pub fn duplicate(&self, asset: &Barcode) -> Result<Barcode, Diagnostics> {
        let (home, path) = (self.writable(asset.pallet())?, asset.path());
        let folder = path.rsplit_once('/').map_or("", |it| it.0);
        check_place(&home, folder)?;
        let is_asset = source_kind(path).is_some() && home.file(path).is_file();
        let Some(extension) = asset.extension().filter(|_| is_asset) else {
            return Err(Diagnostic::error(home.file(path), "no asset has that name").into());
        };
        let free = free_name(&home, folder, asset.name(), &format!(".{extension}"));
        let copy = Barcode::new(asset.pallet(), &free);
        let sidecars = Sidecar::ALL
            .into_iter()
            .map(|it| (it.of(asset), it.of(&copy)));
        let sidecars = sidecars.filter(|(from, _)| home.contains(from.path()));
        let mut delivery = Delivery::default();
        for (from, to) in sidecars.chain([(asset.clone(), copy.clone())]) {
            let unread = |cause| Diagnostic::error(home.file(from.path()), cause);
            let bytes = home.read(from.path()).map_err(unread)?;
            delivery.add(&home.file(to.path()), &bytes)?;
        }
        delivery.keep();
        Ok(copy)
    }
}
