//! A parent map and the open one as files, in a pallet that declares a component with groups.

use std::path::PathBuf;
use std::sync::Arc;

use dh_content::source::{SourceText, read_manifest, read_map, read_text};
use dh_content::{
    Asset, Changes, Diagnostics, Library, Material, Pallet, PalletWriter, Registry, SaveError,
    save_map,
};
use dh_world::Scene;

use crate::fixtures::{barcode, town};

const MANIFEST: &str = r#"{"id": "demo", "components": {"demo.crane": {"fields": {
    "removed": {"type": "bool"},
    "motor": {"type": "group", "fields": {
        "a": {"type": "number", "default": 5},
        "b": {"type": "number", "max": 100},
        "gear": {"type": "group", "fields": {"ratio": {"type": "number"}, "skin": {"type": "asset"}}},
    }},
}}}}"#;

pub(crate) struct Sources(tempfile::TempDir);

impl Sources {
    pub(crate) fn new(base: &str, yard: &str) -> Self {
        let sources = Self(tempfile::tempdir().unwrap());
        sources.write("base", base);
        sources.write("yard", yard);
        sources
    }

    /// A map with these records, which inherits nothing.
    pub(crate) fn alone(records: &str) -> Self {
        Self::new("{}", &format!(r#"{{"objects": [{records}]}}"#))
    }

    /// A parent and its child, with these records.
    pub(crate) fn child(inherited: &str, own: &str) -> Self {
        Self::new(
            &format!(r#"{{"objects": [{inherited}]}}"#),
            &format!(r#"{{"inherits": "maps/base", "objects": [{own}]}}"#),
        )
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(format!("{name}.dh-map"))
    }

    pub(crate) fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::write(self.file(name), text).unwrap();
    }

    pub(crate) fn build(&self) -> Arc<Library> {
        let (mut registry, mut problems) = (Registry::standard(), Diagnostics::new());
        let mut writer = PalletWriter::new("demo", Vec::new());
        let manifest = read_manifest(&SourceText::new("pallet.dh", MANIFEST), &mut problems);
        for declaration in manifest.unwrap().components {
            registry.add(declaration.description.clone());
            writer.declare(declaration.description);
        }
        for name in ["base", "yard"] {
            let text = read_text(&self.file(name)).unwrap();
            let read = read_map(&text, "demo", &registry, &mut problems);
            let (map, _) = read.unwrap_or_else(|| panic!("{problems}\n{}", text.text()));
            writer.add(&format!("maps/{name}.dh-map"), Asset::Map(map));
        }
        writer.add("models/town.glb", Asset::Model(town()));
        for path in ["materials/plaster.dh-mat", "materials/brick.dh-mat"] {
            writer.add(path, Asset::from(Material::default()));
        }
        let pallet = Pallet::from_bytes(writer.finish()).unwrap();
        Arc::new(Library::new(vec![pallet]))
    }

    pub(crate) fn open(&self) -> Scene {
        Scene::new(barcode(), self.build()).unwrap()
    }

    pub(crate) fn save_only(&self, scene: &mut Scene, changes: &Changes) -> Result<(), SaveError> {
        save_map(
            &self.file("yard"),
            "demo",
            scene.library().registry(),
            changes,
        )?;
        scene.mark_saved(changes);
        Ok(())
    }

    /// Saves everything, and returns the file without its blank space.
    #[track_caller]
    pub(crate) fn save(&self, scene: &mut Scene) -> String {
        let changes = scene.changes_to_save();
        self.save_only(scene, &changes).unwrap();
        self.text("yard").split_whitespace().collect()
    }
}
