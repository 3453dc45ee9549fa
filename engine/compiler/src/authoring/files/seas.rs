//! Writes a new sea state, and reads one as its file has it.

use dh_content::source::read_sea;
use dh_content::{Barcode, Described, Diagnostics, SeaState};

use super::{AssetFiles, Delivery, check_place, free_name, read};

impl AssetFiles {
    /// Writes a sea state into a folder, as `stem` or the first free name after it.
    pub fn new_sea(
        &self,
        pallet: &str,
        folder: &str,
        stem: &str,
        state: &SeaState,
    ) -> Result<Barcode, Diagnostics> {
        let home = self.writable(pallet)?;
        check_place(&home, folder)?;
        let path = free_name(&home, folder, stem, &format!(".{}", SeaState::EXTENSION));
        let mut delivery = Delivery::default();
        delivery.add(&home.file(&path), state.to_text().as_bytes())?;
        delivery.keep();
        Ok(Barcode::new(pallet, &path))
    }

    /// A sea state, or what is wrong with its file. There is none if its pallet has no source here.
    pub fn sea(&self, sea: &Barcode) -> Option<Result<SeaState, Diagnostics>> {
        let source = read(&self.folder(sea.pallet()).ok()?, sea.path());
        Some(source.map_err(Diagnostics::from).and_then(|(_, source)| {
            let mut problems = Diagnostics::default();
            let fields = read_sea(&source, &mut problems).ok_or(problems)?;
            Ok(SeaState::from_fields(&fields))
        }))
    }
}
