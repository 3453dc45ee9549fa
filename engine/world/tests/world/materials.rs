//! Edits of materials, and the assets that a session is supplied with.

use std::sync::{Arc, Mutex, mpsc};

use dh_content::{
    Asset, Barcode, Fields, Library, Material, PalletWriter, PictureUse, Shader, Texture,
    TextureFormat, Value,
};
use dh_world::{Need, Replica, Request, Scene, line};

use crate::fixtures::*;

const PLASTER: &str = "material.set materials/plaster";
const BRICK: &str = "material.set materials/brick";

fn material(scene: &Scene, name: &str) -> Material {
    let barcode = scene.material_named(&format!("materials/{name}")).unwrap();
    scene.assets().material(&barcode).unwrap()
}

/// The yard, built again with plaster that states one number.
fn rebuilt(key: &str, number: f32) -> Arc<Library> {
    let mut stated = Fields::new();
    stated.set(key, Some(Value::from(number)));
    let mut writer = PalletWriter::new("demo", Vec::new());
    writer.add(barcode().path(), Asset::Map(map(vec![floor()])));
    writer.add("materials/plaster.dh-mat", Asset::Material(stated));
    Arc::new(Library::new(vec![writer.into_pallet()]))
}

#[test]
fn each_verb_changes_its_field_and_is_undone_and_redone() {
    let mut replica = replica(yard());
    let look = |replica: &Replica| {
        let it = material(replica.scene(), "plaster");
        (it.roughness, it.parallax.self_shadow, it.decals.len())
    };
    for (text, wanted) in [
        (
            "material.set materials/plaster roughness 0.25",
            (0.25, 0.0, 0),
        ),
        (
            "material.set demo:materials/plaster.dh-mat parallax.selfShadow 1",
            (0.25, 1.0, 0),
        ),
        (
            r#"material.decals materials/plaster [{}, { "size": [2, 1] }]"#,
            (0.25, 1.0, 2),
        ),
        ("material.unset materials/plaster roughness", (1.0, 1.0, 2)),
        ("material.reset materials/plaster", (1.0, 0.0, 0)),
    ] {
        let before = look(&replica);
        let applied = say(&mut replica, text).unwrap();
        assert_eq!(look(&replica), wanted, "{text}");
        for edit in applied.edits.iter().chain(&applied.inverse) {
            let read = line::parse(&edit.to_string(), replica.scene());
            assert_eq!(read, Ok(vec![edit.clone()]));
        }
        let undone = ask(&mut replica, Request::undo(&applied)).unwrap();
        assert_eq!(look(&replica), before, "{text}");
        ask(&mut replica, Request::undo(&undone)).unwrap();
        assert_eq!(look(&replica), wanted, "{text}");
    }
    assert_eq!(replica.scene().assets().tuned().len(), 0);
}

#[test]
fn an_edit_of_a_base_reaches_what_its_child_does_not_state() {
    let mut scene = scene(yard());
    run(
        &mut scene,
        &format!("{BRICK} inherits materials/plaster.dh-mat"),
    );
    run(&mut scene, &format!("{BRICK} water.scatter 0.5"));
    for setting in [
        "roughness 0.3",
        "name Plaster",
        "water.scatter 0.1",
        "water.preset ocean",
    ] {
        run(&mut scene, &format!("{PLASTER} {setting}"));
    }
    let brick = material(&scene, "brick");
    assert_eq!(
        (brick.roughness, brick.name, brick.shader),
        (0.3, None, Shader::Water)
    );
    assert_eq!((brick.water.scatter, brick.water.density), (0.5, 1025.0));
}

#[test]
fn a_base_is_named_with_no_extension_as_any_material_is() {
    let mut scene = scene(yard());
    run(&mut scene, &format!("{PLASTER} roughness 0.3"));
    run(&mut scene, &format!("{BRICK} inherits materials/plaster"));
    assert_eq!(material(&scene, "brick").roughness, 0.3);
}

#[test]
fn what_a_material_cannot_take_is_refused_in_words_and_changes_nothing() {
    let mut scene = scene(yard());
    run(
        &mut scene,
        &format!("{BRICK} inherits materials/plaster.dh-mat"),
    );
    let version = scene.assets().version();
    for (setting, words) in [
        ("inherits materials/brick.dh-mat", "in a circle"),
        ("inherits materials/plaster.dh-mat", "in a circle"),
        ("inherits models/town.glb", "not a material"),
        ("inherits materials/none.dh-mat", "no such asset"),
        ("textures.normal materials/brick.dh-mat", "not a picture"),
        ("textures.normal maps/yard", "no such asset"),
        (r#"textures { "height": "none.png" }"#, "no such asset"),
        (
            r#"decals [{ "texture": "models/town.glb" }]"#,
            "not a picture",
        ),
        ("decals [{}, {}, {}, {}, {}]", "at most 4"),
        (r#"decals [{ "opacity": 2 }]"#, "opacity"),
        ("roughness 2", "roughness"),
        ("roughness wet", "number"),
        ("kind lava", "ice"),
        ("roughnes 1", "roughness"),
    ] {
        let edits = line::parse(&format!("{PLASTER} {setting}"), &scene);
        let applied = edits.and_then(|edits| scene.apply_all(edits).map_err(|it| it.to_string()));
        let refusal = applied.unwrap_err();
        assert!(refusal.contains(words), "{setting}: {refusal}");
        assert_eq!(scene.assets().version(), version, "{setting}");
    }
}

#[test]
fn tuning_is_laid_over_a_build_and_goes_with_discard() {
    let mut replica = replica(vec![floor()]);
    let look = |replica: &Replica| {
        let it = material(replica.scene(), "plaster");
        (
            it.roughness,
            it.metallic,
            replica.scene().assets().tuned().len(),
        )
    };
    say(&mut replica, &format!("{PLASTER} roughness 0.25")).unwrap();
    ask(&mut replica, Request::Revise(rebuilt("metallic", 0.5))).unwrap();
    assert_eq!(look(&replica), (0.25, 0.5, 1));
    ask(&mut replica, Request::Discard).unwrap();
    assert_eq!(look(&replica), (1.0, 0.5, 0));

    say(&mut replica, &format!("{PLASTER} roughness 0.25")).unwrap();
    ask(&mut replica, Request::Revise(rebuilt("roughness", 0.25))).unwrap();
    assert_eq!(look(&replica), (0.25, 0.0, 0));
}

#[test]
fn requests_wait_in_order_behind_one_whose_asset_is_being_compiled() {
    let mut replica = replica(yard());
    let (release, gate) = mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    replica.supply_from(Arc::new(move |need: &Need| {
        gate.lock().unwrap().recv().ok();
        let asset = match (need.barcode.path(), need.purpose) {
            ("slate.dh-mat", _) => Asset::from(Material::default()),
            ("bumps.png", PictureUse::Normal) => Asset::Texture(Texture {
                width: 1,
                height: 1,
                format: TextureFormat::Rgba8,
                levels: vec![vec![255; 4]],
            }),
            (path, _) => return Err(format!("{path} is not on the disk")),
        };
        let mut writer = PalletWriter::new(need.barcode.pallet(), Vec::new());
        writer.add(need.barcode.path(), asset);
        Ok(vec![writer.into_pallet()])
    }));
    let tickets = [
        "material.bind wall other:slate",
        "scene.rename crate First",
        "material.set other:slate textures.normal demo:bumps.png",
        "material.bind wall gone",
        "scene.rename crate Last",
    ]
    .map(|text| replica.send(Request::edit(line::parse(text, replica.scene()).unwrap())));
    replica.update(0.0);
    assert!(replica.is_waiting() && replica.take_answers().is_empty());

    drop(release);
    while replica.is_waiting() {
        replica.update(0.0);
        std::thread::yield_now();
    }
    let answers = replica.take_answers();
    assert!(answers.iter().map(|it| it.ticket).eq(tickets));
    let refusals = answers
        .iter()
        .map(|it| it.result.as_ref().err().map(ToString::to_string));
    let gone = Some("gone.dh-mat is not on the disk".to_owned());
    assert_eq!(refusals.collect::<Vec<_>>(), [None, None, None, gone, None]);

    let (scene, slate) = (replica.scene(), Barcode::new("other", "slate.dh-mat"));
    assert_eq!(
        scene.settings().get("materials.wall"),
        Some(slate.clone().into())
    );
    let normal = scene.assets().material(&slate).unwrap().textures.normal;
    assert_eq!(normal, Some(Barcode::new("demo", "bumps.png")));
    assert_eq!(scene.find("Last"), scene.find("crate"));
}
