//! Takes a map from its text to a scene, through edits, and back to a text.

use std::sync::{Arc, LazyLock};

use dh_content::source::SourceText;
use dh_content::{
    Asset, Barcode, Category, Library, Map, PalletWriter, Record, Registry, SaveError, Settings,
    splice_map,
};
use dh_world::{Scene, line};

static STANDARD: LazyLock<Registry> = LazyLock::new(Registry::standard);

/// Runs console lines on the scene of `source`, which may inherit `parent` as `base`, and saves it.
///
/// # Panics
/// If Save refuses, or the saved text gives another scene than the edited one.
pub fn edit_and_save(parent: Option<Map>, source: &SourceText, script: &str, registry: &Registry) {
    let open = |source: &SourceText| {
        let map = crate::read(source, registry).map_err(|problems| problems.to_string())?;
        scene(parent.clone(), map, registry)
    };
    let Ok(mut live) = open(source) else {
        return;
    };
    let splice = |scene: &Scene| -> Result<String, SaveError> {
        splice_map(source.text(), "demo", registry, &scene.changes_to_save())
    };
    assert_eq!(splice(&live).as_deref(), Ok(source.text()));
    for text in script.lines() {
        let _ = live.apply_all(line::parse(text, &live).unwrap_or_default());
    }
    let saved = splice(&live).unwrap();
    let again = open(&SourceText::new("saved", &saved));
    let again = again.unwrap_or_else(|cause| panic!("{cause}\n{saved}"));
    assert_eq!(contents(&again), contents(&live), "{saved}");
}

fn contents(scene: &Scene) -> (&Settings, Vec<Record>) {
    let mut handles: Vec<_> = scene.objects().map(|(handle, _)| handle).collect();
    handles.sort_by_key(|&handle| scene.order_key(handle));
    let records = handles.into_iter().filter_map(|it| scene.record(it));
    (scene.settings(), records.collect())
}

fn scene(parent: Option<Map>, map: Map, registry: &Registry) -> Result<Scene, String> {
    let mut writer = PalletWriter::new("demo", Vec::new());
    let components = registry.all(Category::Component);
    for description in components.filter(|it| STANDARD.get(&it.kind).is_none()) {
        writer.declare(description.clone());
    }
    writer.add("town.glb", Asset::Model(crate::model()));
    writer.add("wall.dh-mat", Asset::Material(Default::default()));
    writer.add(crate::MAP, Asset::Map(map));
    if let Some(parent) = parent {
        writer.add("base.dh-map", Asset::Map(parent));
    }
    let library = Arc::new(Library::new(vec![writer.into_pallet()]));
    Scene::new(Barcode::new("demo", crate::MAP), library).map_err(|refusal| refusal.to_string())
}
