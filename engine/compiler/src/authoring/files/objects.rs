//! Writes a new object, saves changes into one, and takes those back.

use std::collections::BTreeSet;

use dh_content::{
    Barcode, Changes, Diagnostic, Diagnostics, DocumentKind, Registry, SaveError, Saved, save_map,
};

use super::{AssetFiles, Delivery, check_place, free_name, read};

const EMPTY: &str = "{\n  \"$type\": \"dh.object\",\n  \"version\": 1,\n  \"materials\": {},\n  \"objects\": [],\n}\n";

impl AssetFiles {
    /// Writes an object of the records and slots in `changes`, as `stem` or the first free name after it.
    pub fn new_object(
        &self,
        folder: &Barcode,
        stem: &str,
        changes: &Changes,
        registry: &Registry,
    ) -> Result<Barcode, SaveError> {
        let home = self.writable(folder.pallet())?;
        check_place(&home, folder.path())?;
        let ending = format!(".{}", DocumentKind::Object.extension());
        let object = Barcode::new(
            folder.pallet(),
            &free_name(&home, folder.path(), stem, &ending),
        );
        let mut delivery = Delivery::default();
        delivery.add(&home.file(object.path()), EMPTY.as_bytes())?;
        self.save_object(&object, changes, registry)?;
        delivery.keep();
        Ok(object)
    }

    /// Splices changes into the file of an object or a map, as Save does.
    pub fn save_object(
        &self,
        object: &Barcode,
        changes: &Changes,
        registry: &Registry,
    ) -> Result<Saved, SaveError> {
        let file = self.writable(object.pallet())?.file(object.path());
        let mut named = BTreeSet::new();
        let note = &mut |_: &str, it: &mut Barcode| named.extend([it.pallet().to_owned()]);
        for mut record in changes.records.iter().filter_map(|it| it.after.clone()) {
            registry.visit_record(&mut record, note);
        }
        for change in &changes.settings {
            if let Some(mut value) = change.after.clone() {
                registry.visit_setting(&change.path, &mut value, note);
            }
        }
        let write = || save_map(&file, object.pallet(), registry, changes);
        let (saved, _) =
            self.depending(object.pallet(), named.iter().map(String::as_str), write)??;
        Ok(saved)
    }

    /// Makes a file hold `new`, provided that it holds exactly `old`.
    pub fn exchange(&self, file: &Barcode, old: &str, new: &str) -> Result<(), Diagnostics> {
        let (bytes, source) = read(&self.writable(file.pallet())?, file.path())?;
        if source.text() != old {
            let message = "it has been changed since, and is left as it is";
            return Err(Diagnostic::error(source.file(), message).into());
        }
        let mut delivery = Delivery::default();
        delivery.rewrite(source.file(), &bytes, new)?;
        delivery.keep();
        Ok(())
    }
}
