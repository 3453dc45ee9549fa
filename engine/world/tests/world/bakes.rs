//! What a bake reads of a scene, which bake is bound, and the logic of zones and volumes.

use std::sync::{Arc, Mutex};

use dh_content::bake::{
    BakedLightmap, BakedProbes, BakedVolume, Layout, Level, Page, Sidecar, pack_light,
};
use dh_content::source::{SourceText, read_map};
use dh_content::{Asset, Diagnostics, Library, Map, Material, PalletWriter, Registry, Sky};
use dh_geometry::Pose;
use dh_world::logic::LogicRequest;
use dh_world::net::{ListenOptions, Listener, RemoteLink, Store};
use dh_world::{LocalLink, PlayRequest, Prepared, Replica, Request, Scene, Server, TICK};
use glam::{Vec3, vec3};

use crate::fixtures::*;

const HALL: &str = r#"{ "$type": "dh.map",
  "materials": { "wall": "materials/plaster.dh-mat" },
  "lighting": { "lightmap": { "enabled": true, "texelDensity": 1 } },
  "objects": [
    { "$type": "boxBrush", "id": "floor", "position": [0, -0.5, 0], "size": [8, 1, 8], "material": "wall" },
    { "$type": "boxBrush", "id": "loose", "position": [3, 0.5, 3], "static": false },
    { "$type": "boxBrush", "id": "door", "position": [-3, 1, 0], "components": [{ "$type": "dh.mover" }] },
    { "$type": "boxBrush", "id": "knob", "parent": "door", "position": [-3, 2, 0] },
    { "$type": "instance", "id": "world", "source": "models/town.glb", "lightmapScale": 2,
      "children": [{ "path": "district/wall", "lightmapScale": 0.25 }] },
    { "$type": "object", "id": "lamp", "components": [{ "$type": "dh.light", "mode": "mixed" }] },
    { "$type": "object", "id": "zone", "scale": [10, 4, 10], "components": [
      { "$type": "dh.bakeZone", "sets": [{ "name": "day" }, { "name": "night", "off": ["lamp"] }, {}] }] },
    { "$type": "object", "id": "room", "position": [0, 1, 0], "scale": [4, 2, 4], "components": [
      { "$type": "dh.lightProbeVolume" }] },
    { "$type": "boxBrush", "id": "switch", "position": [0, 1, -3], "components": [
      { "$type": "dh.button" },
      { "$type": "dh.wiring", "connections": [{ "output": "onPressed", "actions": [
        { "target": "zone", "input": "bakeZone.night" },
        { "target": "room", "input": "setIntensity", "value": 3 },
        { "target": "room", "input": "setTint", "value": [1, 0, 0] }] }] }] },
  ] }"#;

fn read(text: &str) -> (Option<Map>, Vec<String>) {
    let (source, mut problems) = (SourceText::new("hall.dh-map", text), Diagnostics::new());
    let map = read_map(&source, "demo", &Registry::standard(), &mut problems);
    let messages = (&problems).into_iter().map(|it| it.message.clone());
    (map.map(|it| it.0), messages.collect())
}

fn built(text: &str, sidecars: &[(Sidecar, Vec<u8>)]) -> Arc<Library> {
    let (map, problems) = read(text);
    assert_eq!(problems, [""; 0]);
    let mut writer = PalletWriter::new("demo", Vec::new());
    writer.add(barcode().path(), Asset::Map(map.unwrap()));
    writer.add("models/town.glb", Asset::Model(town()));
    for path in ["materials/plaster.dh-mat", "materials/brick.dh-mat"] {
        writer.add(path, Asset::from(Material::default()));
    }
    for (sidecar, bytes) in sidecars {
        writer.add(sidecar.of(&barcode()).path(), Asset::Bake(bytes.clone()));
    }
    Arc::new(Library::new(vec![writer.into_pallet()]))
}

fn hall() -> Scene {
    Scene::new(barcode(), built(HALL, &[])).unwrap()
}

/// Every texel holds `light`, times one more than the number of its set.
fn lightmap(level: &Level, light: f32) -> BakedLightmap {
    let layout = Layout::pack(level).unwrap();
    let texels = layout.side.pow(2) as usize;
    let page = |set: usize| Page {
        irradiance: vec![pack_light(Vec3::splat(light * (set + 1) as f32)); texels],
        direction: vec![[0; 4]; texels],
    };
    let sets = |zone: &Option<_>| (0..zone.as_ref().map_or(1, |_| 3)).map(page).collect();
    BakedLightmap {
        geometry: level.geometry(),
        pages: layout.pages.iter().map(sets).collect(),
        layout,
        lights: Vec::new(),
        holds_daylight_sun: true,
        holds_sky: true,
    }
}

fn baked(light: f32) -> [(Sidecar, Vec<u8>); 2] {
    let level = hall().level();
    let (id, grid) = level.volumes[0].clone();
    let set =
        |set: u8| vec![[pack_light(Vec3::splat(light * f32::from(set))); 6]; grid.count() as usize];
    let probes = BakedProbes {
        geometry: level.geometry(),
        volumes: vec![BakedVolume {
            id,
            grid,
            zone: Some("zone".into()),
            sets: (1..=3).map(set).collect(),
        }],
        lights: Vec::new(),
        holds_daylight_sun: true,
        holds_sky: true,
    };
    [
        (Sidecar::Lightmap, lightmap(&level, light).to_bytes()),
        (Sidecar::Probes, probes.to_bytes()),
    ]
}

fn editing(library: Arc<Library>) -> Replica {
    let mut room = Replica::local(barcode(), library).unwrap();
    ask(&mut room, Request::Editing(true)).unwrap();
    room
}

fn swap(room: &mut Replica, library: Arc<Library>) {
    let prepared = Prepared::revision(room.scene().roster(), library).unwrap();
    ask(room, Request::Swap(Arc::new(prepared))).unwrap();
}

fn call(room: &mut Replica, id: &str, input: &str) {
    let (object, input, value) = (id.into(), input.into(), None);
    ask(
        room,
        Request::Logic(LogicRequest::Call {
            object,
            input,
            value,
        }),
    )
    .unwrap();
}

fn on_floor(room: &Replica) -> Option<f32> {
    let light = room.scene().sample_lightmap(Vec3::ZERO, Vec3::Y);
    light.ok().map(|it| it.x)
}

#[test]
fn a_level_holds_what_stays_still_with_its_scales_and_its_bound_materials() {
    let mut scene = hall();
    run(
        &mut scene,
        "material.bind plaster demo:materials/brick.dh-mat",
    );
    let level = scene.level();
    let scales = (level.receivers.iter()).map(|it| (it.id.as_str(), it.lightmap_scale));
    assert_eq!(
        Vec::from_iter(scales),
        [
            ("floor", 1.0),
            ("world/district/wall", 0.5),
            ("world/district/tower", 2.0)
        ]
    );
    let worn = |index: usize| level.receivers[index].material_of(0).unwrap().name();
    assert_eq!([worn(0), worn(1)], ["plaster", "brick"]);
    assert_eq!(level.receivers[1].world, object(&scene, "wall").world());
    let names = level.zones[0]
        .sets
        .iter()
        .map(|set| (&*set.name, set.off.len()));
    assert_eq!(Vec::from_iter(names), [("day", 0), ("night", 1), ("2", 0)]);

    assert_eq!(level.volumes[0].1.count(), 4);
    run(&mut scene, "scene.spacing room 1");
    run(&mut scene, "scene.inset room false");
    assert_eq!(scene.level().volumes[0].1.count(), 75);
    run(&mut scene, "scene.put world static false");
    run(&mut scene, "scene.put room static false");
    assert_eq!(
        (scene.level().receivers.len(), scene.level().volumes.len()),
        (1, 0)
    );
}

#[test]
fn a_daylight_sky_brings_its_sun_until_the_map_has_a_directional_light() {
    let mut scene = hall();
    let lamps = scene.level().lamps;
    assert_eq!(
        Vec::from_iter(lamps.iter().map(|it| it.direct)),
        [false, true]
    );
    let sun = &lamps[1];
    assert_near(
        sun.light.color.linear() * sun.light.intensity,
        Sky::SUNLIGHT.into(),
        1e-4,
    );
    assert_eq!((&sun.id, sun.direction), (&None, -Sky::toward_sun()));
    for (line, count) in [
        ("map.set lighting.sky.color [1,1,1]", 1),
        ("map.set lighting.lightmap.bakeSun false", 1),
        (r#"scene.set world/lantern dh.light light "directional""#, 1),
        ("scene.disable lamp", 1),
        (r#"scene.set world/lantern dh.light mode "baked""#, 3),
    ] {
        run(&mut scene, line);
        assert_eq!(scene.level().lamps.len(), count, "{line}");
        scene.discard().unwrap();
    }
}

#[test]
fn neither_a_drag_nor_play_changes_the_level() {
    let mut room = editing(built(HALL, &[]));
    let before = room.scene().level().geometry();
    let pose = Pose {
        position: Vec3::Y,
        ..Pose::IDENTITY
    };
    for id in ["world", "floor", "zone"] {
        room.preview(room.scene().find(id).unwrap(), pose);
    }
    call(&mut room, "door", "open");
    room.update(10.0 * TICK);
    assert_eq!(room.scene().level().geometry(), before);
    say(&mut room, "scene.transform world 0 1 0").unwrap();
    assert_ne!(room.scene().level().geometry(), before);
}

#[test]
fn a_region_is_never_turned_and_a_zones_sets_are_told_apart() {
    let mut room = editing(built(HALL, &[]));
    let region = object(room.scene(), "room").region().unwrap();
    assert_eq!(
        (region.min, region.max),
        (vec3(-2.0, 0.0, -2.0), Vec3::splat(2.0))
    );
    assert_eq!(object(room.scene(), "floor").region(), None);
    say(&mut room, "scene.put lamp rotation [0,30,0]").unwrap();
    for (line, words) in [
        ("scene.put room rotation [0,30,0]", "rotation must be 0"),
        ("scene.put lamp dh.bakeZone {}", "rotation must be 0"),
        (
            r#"scene.set zone dh.bakeZone sets [{"name":"a"},{"name":"a"}]"#,
            "two sets",
        ),
        (
            r#"scene.set zone dh.bakeZone sets [{"name":"next"}]"#,
            "cannot be called",
        ),
        ("scene.put floor lightmapScale -1", "from 0 to 64"),
    ] {
        let refusal = say(&mut room, line).unwrap_err().to_string();
        assert!(refusal.contains(words), "{line}: {refusal}");
    }
    for (old, new, builds, words) in [
        (
            r#""id": "room","#,
            r#""id": "room", "rotation": [0, 5, 0],"#,
            false,
            "rotation must be 0",
        ),
        (
            r#""day""#,
            r#""night""#,
            false,
            "two sets are called \"night\"",
        ),
        (
            r#"["lamp"]"#,
            r#"["lump", "world/lantern"]"#,
            true,
            "switches off \"lump\"",
        ),
        (
            "bakeZone.night",
            "bakeZone.dusk",
            true,
            "bakeZone.day, bakeZone.night",
        ),
    ] {
        let (map, problems) = read(&HALL.replace(old, new));
        assert!(
            map.is_some() == builds && problems[0].contains(words),
            "{problems:?}"
        );
    }
}

#[test]
fn a_missing_stale_or_damaged_bake_is_a_warning_and_an_unlit_map() {
    let mut cut = baked(1.0);
    cut[0].1.pop();
    let moved = HALL.replace("[0, -0.5, 0]", "[1, -0.5, 0]");
    for (text, sidecars, words) in [
        (HALL, &[][..], "it has no .dh-lightmap"),
        (
            &moved,
            &baked(1.0),
            "other geometry, and its .dh-lightprobes was",
        ),
        (HALL, &cut, "fails its checksum"),
    ] {
        let scene = Scene::new(barcode(), built(text, sidecars)).unwrap();
        let warning = scene.bake_warning().unwrap();
        assert!(
            scene.lightmap().is_none() && warning.contains(words),
            "{warning}"
        );
    }
}

#[test]
fn edits_keep_a_bake_bound_until_it_is_switched_off() {
    let mut room = editing(built(&HALL.replace("true", "false"), &baked(1.0)));
    assert_eq!((on_floor(&room), room.scene().bake_warning()), (None, None));
    let version = room.scene().bake_version();
    say(&mut room, "map.set lighting.lightmap.enabled true").unwrap();
    say(&mut room, "scene.transform floor 1 -0.5 0").unwrap();
    assert_eq!(
        (on_floor(&room), room.scene().bake_version()),
        (Some(1.0), version + 1)
    );
    let refusal = |point, normal| room.scene().sample_lightmap(point, normal).unwrap_err();
    assert_eq!(
        refusal(vec3(3.0, 1.0, 3.0), Vec3::Y),
        "\"loose\" has no texels in the lightmap"
    );
    assert!(refusal(Vec3::ZERO, Vec3::X).starts_with("no surface"));
    assert!(refusal(Vec3::Y, Vec3::Y).starts_with("no surface"));
    swap(
        &mut room,
        built(&HALL.replace("true", "false"), &baked(1.0)),
    );
    assert_eq!(
        (on_floor(&room), room.scene().bake_version()),
        (Some(1.0), version + 1)
    );
}

#[test]
fn a_sessions_own_bake_stands_until_a_build_brings_one() {
    let mut room = editing(built(HALL, &baked(1.0)));
    let state = |room: &Replica| (on_floor(room), room.scene().shows_own_bake());
    let own = Arc::new(lightmap(&room.scene().level(), 2.0));
    room.bind_lightmap(Some(own.clone()));
    swap(&mut room, built(HALL, &baked(1.0)));
    assert_eq!(state(&room), (Some(2.0), true));
    swap(&mut room, built(HALL, &baked(2.0)));
    assert_eq!(state(&room), (Some(2.0), false));
    room.bind_lightmap(Some(own));
    assert_eq!(state(&room), (Some(2.0), false));

    room.bind_lightmap(None);
    swap(&mut room, built(HALL, &baked(2.0)));
    assert_eq!(state(&room), (None, false));
    swap(&mut room, built(HALL, &baked(4.0)));
    assert_eq!(state(&room), (Some(4.0), false));

    // A bake of unsaved edits does not fit the build, and stays for as long as they are unsaved.
    say(&mut room, "scene.transform floor 1 -0.5 0").unwrap();
    let unsaved = Arc::new(lightmap(&room.scene().level(), 8.0));
    room.bind_lightmap(Some(unsaved.clone()));
    let sidecar = [(Sidecar::Lightmap, unsaved.to_bytes())];
    swap(&mut room, built(HALL, &sidecar));
    assert_eq!(state(&room), (Some(8.0), true));
    swap(
        &mut room,
        built(&HALL.replace("[0, -0.5, 0]", "[1, -0.5, 0]"), &sidecar),
    );
    assert_eq!(state(&room), (Some(8.0), false));
}

#[test]
fn a_button_chooses_a_set_for_latecomers_too_until_play_stops() {
    let scene = Scene::new(barcode(), built(HALL, &baked(1.0))).unwrap();
    let server = Arc::new(Mutex::new(Server::new(scene)));
    let (link, scene) = LocalLink::host(server.clone());
    let mut room = Replica::new(scene, link);
    ask(&mut room, Request::Editing(true)).unwrap();
    let light = |room: &Replica| {
        (
            on_floor(room),
            room.scene().sample_probes(Vec3::Y, Vec3::Y).ok(),
        )
    };
    let (feet, yaw, pitch) = (Vec3::Y, 0.0, 0.0);
    ask(
        &mut room,
        Request::Play(PlayRequest::Start { feet, yaw, pitch }),
    )
    .unwrap();
    call(&mut room, "switch", "press");
    assert_eq!(light(&room), (Some(2.0), Some(Vec3::X * 6.0)));
    assert!(room.scene().pending().is_empty());

    let (link, scene) = LocalLink::join(server, false);
    assert_eq!(light(&Replica::new(scene, link)), light(&room));

    call(&mut room, "room", "toggle");
    call(&mut room, "zone", "next");
    assert_eq!(light(&room), (Some(3.0), None));
    call(&mut room, "zone", "next");
    assert_eq!(on_floor(&room), Some(1.0));
    for (number, shown) in [(2.0, 3.0), (7.0, 3.0), (1.0, 2.0)] {
        let (object, input) = ("zone".into(), "choose".into());
        let value = Some(dh_content::wiring::Argument::Number(number));
        ask(
            &mut room,
            Request::Logic(LogicRequest::Call {
                object,
                input,
                value,
            }),
        )
        .unwrap();
        assert_eq!(on_floor(&room), Some(shown));
    }
    ask(&mut room, Request::Play(PlayRequest::Stop)).unwrap();
    assert_eq!(light(&room), (Some(1.0), Some(Vec3::ONE)));
}

#[test]
fn a_joined_machine_gets_the_bake_with_the_pallet() {
    let mut scene = Scene::new(barcode(), built(HALL, &baked(2.0))).unwrap();
    run(&mut scene, "scene.put floor lightmapScale 0.5");
    let server = Arc::new(Mutex::new(Server::new(scene)));
    let listener = Listener::start(server, ListenOptions::default()).unwrap();
    let invite = &listener.invites().guest;
    let (link, scene) = RemoteLink::join(invite, Store::default(), |_| true).unwrap();
    let guest = Replica::new(scene, link);
    assert_eq!(on_floor(&guest), Some(2.0));
    assert_eq!(guest.scene().level().receivers[0].lightmap_scale, 0.5);
}
