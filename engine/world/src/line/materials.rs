//! The verbs that change materials, and the map's settings, of which its slots are some.

use dh_content::{Described, Material, Value};

use super::Verb;
use super::arguments::{Parsed, exactly, field, json};
use crate::{Edit, Scene};

pub(super) const MAP_SET: Verb = Verb {
    name: "map.set",
    usage: "PATH JSON",
    help: "Sets one of the map's own settings, such as lighting.sky.intensity.",
    parse: |words, scene| {
        let [path, value] = exactly(words, "map.set")?;
        let mut value = json(value)?.stated();
        if let (Some(value), Some((section, key))) = (&mut value, path.rsplit_once('.')) {
            let (library, pallet) = (scene.library(), scene.barcode().pallet());
            library.resolve_assets(&field(section, key), value, pallet)?;
        }
        setting(path, value)
    },
    value_at: Some(2),
};

pub(super) const MAP_UNSET: Verb = Verb {
    name: "map.unset",
    usage: "PATH",
    help: "Returns one of the map's own settings to its default or inherited value.",
    parse: |words, _| {
        let [path] = exactly(words, "map.unset")?;
        setting(path, None)
    },
    value_at: None,
};

pub(super) const BIND: Verb = Verb {
    name: "material.bind",
    usage: "SLOT BARCODE",
    help: "Binds one of the map's material slots to a material.",
    parse: |words, scene| {
        let [slot, material] = exactly(words, "material.bind")?;
        let material = scene.material_named(material)?;
        setting(&format!("materials.{slot}"), Some(material.into()))
    },
    value_at: None,
};

pub(super) const SET: Verb = Verb {
    name: "material.set",
    usage: "BARCODE FIELD JSON",
    help: "Sets one field of a material, such as roughness or textures.normal; null resets it.",
    parse: |words, scene| {
        let [material, path, value] = exactly(words, "material.set")?;
        tune(material, path, json(value)?.stated(), scene)
    },
    value_at: Some(3),
};

pub(super) const UNSET: Verb = Verb {
    name: "material.unset",
    usage: "BARCODE FIELD",
    help: "Leaves one field of a material to what it inherits, or to its default.",
    parse: |words, scene| {
        let [material, path] = exactly(words, "material.unset")?;
        tune(material, path, None, scene)
    },
    value_at: None,
};

pub(super) const DECALS: Verb = Verb {
    name: "material.decals",
    usage: "BARCODE JSON",
    help: "States a material's whole list of decals.",
    parse: |words, scene| {
        let [material, list] = exactly(words, "material.decals")?;
        tune(material, "decals", json(list)?.stated(), scene)
    },
    value_at: Some(2),
};

pub(super) const RESET: Verb = Verb {
    name: "material.reset",
    usage: "BARCODE",
    help: "Puts a material back as its file has it.",
    parse: |words, scene| {
        let [material] = exactly(words, "material.reset")?;
        let edits = scene.resetting(&scene.material_named(material)?);
        edits.map_err(|refusal| refusal.to_string())
    },
    value_at: None,
};

/// A path that it names is in the material's own pallet, as it would be in its file.
fn tune(material: &str, path: &str, mut value: Option<Value>, scene: &Scene) -> Parsed {
    let material = scene.material_named(material)?;
    if let Some(value) = &mut value {
        if path == "inherits" {
            Material::complete_base(value, material.pallet());
        }
        let property = field(Material::KIND, path);
        (scene.library()).resolve_assets(&property, value, material.pallet())?;
    }
    Ok(vec![Edit::Material {
        material,
        path: path.into(),
        value,
    }])
}

fn setting(path: &str, value: Option<Value>) -> Parsed {
    let path = path.into();
    Ok(vec![Edit::Setting { path, value }])
}
