//! Quake maps: each spelling, what entities become, and broken files.

use std::fs;
use std::sync::Arc;

use dh_content::brush::{self, Brush, TextureLock};
use dh_content::{
    BrushShape, Collider, ColliderState, Entity, Light, LightKind, Map, Record, RecordKind,
    SpawnPoint, Visibility,
};
use glam::{DVec2, DVec3, Vec3, dvec2, dvec3};
use image::ImageFormat;

use crate::fixture::{Project, assert_says, demo, picture};

const STONE: &str = "stone 0 0 0 1 1";

/// The faces of a block from the origin to (64, 32, 96), which look along -X, -Y, -Z, +Z, +Y and +X.
const SIDES: [&str; 6] = [
    "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )",
    "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
    "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
    "( 0 0 96 ) ( 0 1 96 ) ( 1 0 96 )",
    "( 0 32 0 ) ( 1 32 0 ) ( 0 32 1 )",
    "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )",
];

/// Eight lines.
fn block(wearing: &str) -> String {
    format!(
        "{{\n{}}}\n",
        SIDES.map(|side| format!("{side} {wearing}\n")).concat()
    )
}

/// `keys` are `key=value` between semicolons.
fn entity(class: &str, keys: &str, shapes: &str) -> String {
    let keys = keys.split(';').filter_map(|pair| pair.split_once('='));
    let keys: String = keys
        .map(|(key, value)| format!("\"{key}\" \"{value}\"\n"))
        .collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{shapes}}}\n")
}

fn world(shapes: &str) -> String {
    entity("worldspawn", "", shapes)
}

/// The text of the new map and the warnings, or the refusal.
fn import(project: &Project, bytes: impl AsRef<[u8]>) -> Result<(String, String), String> {
    project.write("old maps/e1.MAP", bytes);
    let done = dh_compiler::import(
        &project.path("old maps/e1.MAP"),
        &project.path("demo"),
        None,
    );
    let (map, warnings) = done.map_err(|why| why.to_string())?;
    Ok((fs::read_to_string(map).unwrap(), warnings.to_string()))
}

/// The map, as a build that has nothing to warn of gives it, and the import's warnings.
fn built(project: &Project, text: &str) -> (Arc<Map>, String) {
    let (_, said) = import(project, text).unwrap();
    let built = project.build().unwrap();
    assert!(built.warnings.is_empty(), "{}", built.warnings);
    (built.library.map(&demo("maps/e1.dh-map")).unwrap(), said)
}

fn record<'a>(map: &'a Map, id: &str) -> &'a Record {
    (map.records.iter().find(|it| &*it.id == id)).unwrap_or_else(|| panic!("no {id}"))
}

fn solids(map: &Map) -> Vec<Brush> {
    let placed = map.records.iter().filter_map(|it| {
        let own = it.properties.component::<BrushShape>()?.solid().unwrap();
        brush::transform(&own, &it.properties.pose.precise_matrix(), TextureLock::On).ok()
    });
    placed.collect()
}

/// The texels at one of Quake's points.
fn texels(solid: &Brush, face: usize, point: DVec3) -> DVec2 {
    let face = &solid.faces()[face];
    let projection = face.data.alignment.projection(face.plane.normal());
    projection.uv(dvec3(point.x, point.z, -point.y) / 32.0) * 32.0
}

#[test]
fn every_spelling_gives_the_same_solid() {
    let matrices = block("( ( 0.015625 0 0 ) ( 0 0.015625 0 ) ) base_wall/stone 0 0 0");
    let shapes = [
        block(STONE),
        block("stone [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1"),
        block("e1u1/stone 0 0 0 1 1 0 0 0"),
        block("e1u1/stone [1 0 0 0] [0 -1 0 0] 0 1 1 134217728 1 300"),
        block("\"old stone\" 0 0 0 .5 5e-1 // A remark.").replace("( ", "("),
        format!("{{\nbrushDef\n{matrices}}}\n"),
    ];
    let (map, _) = built(&Project::new(), &world(&shapes.concat()));
    let found = solids(&map);
    assert_eq!(found.len(), shapes.len());
    for solid in found {
        assert_eq!(
            solid.bounds(),
            [dvec3(0.0, 0.0, -1.0), dvec3(2.0, 3.0, 0.0)]
        );
        assert_eq!((solid.volume(), solid.faces().len()), (6.0, 6));
    }
}

#[test]
fn textures_lie_where_a_quake_compiler_puts_them() {
    let mut chance = fastrand::Rng::with_seed(1);
    let mut pick = |from: &[f64]| from[chance.usize(..from.len())];
    let (mut shapes, mut wanted) = (String::new(), Vec::new());
    let corners = [DVec3::ZERO, dvec3(64.0, 32.0, 96.0)];
    for round in 0..40 {
        let shift = dvec2(pick(&[0.0, 16.0, -7.5]), pick(&[0.0, 3.0, 112.0]));
        let scale = dvec2(pick(&[1.0, -1.0, 0.5]), pick(&[1.0, -2.0, 0.25]));
        let degrees = pick(&[0.0, 90.0, 30.0, -135.0]);
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let slanted = [dvec3(1.0, 0.5, 0.25), dvec3(-0.5, 0.25, -2.0)];
        let turned =
            |[across, up]: [DVec3; 2]| [across * cosine + up * sine, across * sine - up * cosine];
        let [x, y, z] = DVec3::AXES;
        let mut axes = [[y, z], [x, z], [x, y], [x, y], [x, z], [y, z]].map(turned);
        let mut lay = format!("{} {}", shift.x, shift.y);
        if round % 2 == 1 {
            axes = [slanted; 6];
            lay = format!("[ 1 0.5 0.25 {} ] [ -0.5 0.25 -2 {} ]", shift.x, shift.y);
        }
        shapes += &block(&format!("stone {lay} {degrees} {} {}", scale.x, scale.y));
        wanted.push((axes, scale, shift));
    }
    let (map, _) = built(&Project::new(), &world(&shapes));
    assert_eq!(solids(&map).len(), 40);
    for (solid, (axes, scale, shift)) in solids(&map).iter().zip(wanted) {
        for (face, axes) in axes.into_iter().enumerate() {
            for point in corners {
                let theirs = DVec2::from(axes.map(|axis| axis.dot(point))) / scale + shift;
                let ours = texels(solid, face, point);
                assert!(ours.abs_diff_eq(theirs, 1e-5), "{ours} is not {theirs}");
            }
        }
    }
}

#[test]
fn a_picture_near_the_map_is_worn_at_its_own_size() {
    let project = Project::new();
    project.write(
        "textures/base/Oak.png",
        picture(ImageFormat::Png, [16, 8], |_, _| [99; 4]),
    );
    let matrices = block("( ( 0.5 0 0.25 ) ( 0 0.125 0 ) ) base/Oak 0 0 0");
    let (map, said) = built(&project, &world(&format!("{{\nbrushDef\n{matrices}}}\n")));
    assert_eq!(said, "");
    assert_eq!(
        texels(&solids(&map)[0], 5, dvec3(64.0, 2.0, 3.0)),
        dvec2(20.0, -3.0)
    );
    let material = fs::read_to_string(project.path("demo/materials/e1/base-oak.dh-mat")).unwrap();
    assert_says(
        &material,
        &["\"uvScale\": [2, 4]", "materials/e1/base-oak.png"],
    );
}

#[test]
fn any_name_of_a_texture_gets_a_slot_and_a_file_of_its_own() {
    let names = [
        "{grate",
        "*water",
        "water",
        "+0button",
        "a.b",
        "../up",
        "c:d",
        "wall(old)",
        ";x",
        "{+é",
        "...",
        "__TB_empty",
        "a\\b",
        "a/b",
    ];
    let shapes = names.map(|name| block(&format!("{name} 0 0 0 1 1")));
    let (map, said) = built(
        &Project::new(),
        &world(&(shapes.concat() + &block("WATER 0 0 0 1 1"))),
    );
    assert_says(&said, &["no picture", "12 more"]);
    assert_eq!(map.settings.slots().len(), names.len());
    for (solid, name) in solids(&map).iter().zip(names) {
        let slot = solid.faces()[0].data.material.clone().unwrap();
        assert_eq!(*slot, name.to_lowercase());
        assert!(
            map.settings
                .slot(&slot)
                .unwrap()
                .path()
                .starts_with("materials/e1/")
        );
    }
}

#[test]
fn marks_line_ends_and_encodings_change_nothing() {
    let text = format!(
        "// Game: Quake\n{}",
        entity("worldspawn", "message=Café;wad=c:\\wads\\", &block(STONE))
    );
    let (plain, _) = import(&Project::new(), &text).unwrap();
    assert_says(&plain, &["Café", r#""c:\\wads\\""#]);
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|it| it as u8).chain([0x1a, 0]).collect(),
        text.replace('\n', "\r").into_bytes(),
    ] {
        assert_eq!(import(&Project::new(), bytes).unwrap().0, plain);
    }
}

#[test]
fn a_broken_brush_is_reported_by_line_and_the_rest_arrives() {
    let sound = block(STONE);
    for (broken, words) in [
        (
            sound.replacen(&format!("{} {STONE}\n", SIDES[3]), "", 1),
            "side open",
        ),
        (sound.replace(" 96", " -96"), "no volume"),
        (sound.replace(" 96", " 600000"), "within 16384 m"),
        (sound.replacen(" 96", " nan", 1), "on line 7 `nan`"),
        (sound.replacen("stone 0", "\"stone 0", 1), "a number"),
        (sound.replacen(" )", "", 1), "`(` stands where ) should be"),
        (sound.replace('}', ""), "`{` stands where ( should be"),
        (sound.replace("{\n", ""), "no opening {"),
        ("{\n}\n".into(), "side open"),
    ] {
        let text = world(&(broken + &sound)) + &entity("light", "", "");
        let (map, said) = import(&Project::new(), text).unwrap();
        assert_says(
            said.lines().next().unwrap(),
            &["e1.MAP(3)", "skipped", words],
        );
        assert_eq!(map.matches("\"faces\"").count(), 1, "{words}");
        assert_says(&map, &["dh.light"]);
    }
}

#[test]
fn a_file_cut_short_anywhere_gives_what_it_holds_or_a_refusal() {
    let text = world(&(block("{grate 0 0 0 1 1") + &block(STONE))) + &entity("light", "é=\\\"", "");
    for length in (0..text.len())
        .step_by(23)
        .chain(text.len() - 12..text.len())
    {
        let project = Project::new();
        match import(&project, &text.as_bytes()[..length]) {
            Ok((map, _)) => {
                let whole = text.as_bytes()[..length]
                    .windows(3)
                    .filter(|it| it == b"1\n}");
                assert_eq!(map.matches("\"faces\"").count(), whole.count());
            }
            Err(why) => assert!(
                why.contains("e1.MAP(") && !project.path("demo/maps").exists(),
                "{why}"
            ),
        }
    }
}

#[test]
fn patches_are_counted_and_what_is_no_map_or_too_much_is_refused() {
    let patch = "{\npatchDef2\n{\nbase/arch\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) )\n)\n}\n}\n";
    let (map, said) = import(
        &Project::new(),
        world(&[patch, &block(STONE), patch].concat()),
    )
    .unwrap();
    assert_says(&said, &["e1.MAP(3)", "2 patches are left out"]);
    assert_eq!(map.matches("\"faces\"").count(), 1);

    let many: String = (0..4097)
        .map(|it| block(&format!("t{it} 0 0 0 1 1")))
        .collect();
    for (text, words) in [
        ("".into(), ["e1.MAP(1)", "no Quake map"]),
        ("{\n  \"objects\": []\n}".into(), ["e1.MAP(2)", "in quotes"]),
        ("\n\nLinker map".into(), ["e1.MAP(3)", "`Linker`"]),
        (
            "{}\n".repeat(250_001),
            ["e1.MAP(250001)", "more than 250000"],
        ),
        (world(&many), ["e1.MAP(32771)", "4096 textures"]),
    ] {
        let project = Project::new();
        assert_says(&import(&project, text).unwrap_err(), &words);
        assert!(!project.path("demo/materials").exists());
    }
}

#[test]
fn layers_become_folders_lights_and_starts_become_ours_and_the_rest_keep_their_keys() {
    let text = [
        entity("worldspawn", "_sunlight=200;_sun_mangle=0 -90 0", ""),
        entity(
            "func_group",
            "_tb_type=_tb_layer;_tb_name=Crypt;_tb_id=1",
            "",
        ),
        entity(
            "func_group",
            "_tb_name=Tomb;_tb_id=2;_tb_layer=1",
            &block(STONE),
        ),
        entity("info_player_deathmatch", "origin=0 0 0", ""),
        entity(
            "light",
            "origin=32 64 96;light=200;_color=255 0 0;_tb_group=2",
            "",
        ),
        entity("light", "origin=0 0 64;target=spot;angle=60", ""),
        entity(
            "monster_ogre",
            "origin=32 0 64;targetname=spot;say=\\\"Hi\\\" there",
            "",
        ),
        entity("info_player_start", "origin=64 -32 24;angle=180", ""),
        entity("func_group", "_tb_id=8;_tb_group=9", ""),
        entity("func_group", "_tb_id=9;_tb_group=8", ""),
    ];
    let (map, said) = built(&Project::new(), &text.concat());
    assert_says(&said, &["inside itself"]);
    let of = |id: &str| &record(&map, id).properties;
    let ahead = |id: &str| of(id).pose.matrix().transform_vector3(Vec3::NEG_Z);
    assert_eq!(
        (record(&map, "entity1").kind, of("entity1").name.as_deref()),
        (RecordKind::Folder, Some("Crypt"))
    );
    for (id, parent) in [
        ("entity2", "entity1"),
        ("entity2-brush0", "entity2"),
        ("entity4", "entity2"),
    ] {
        assert_eq!(of(id).parent.as_deref(), Some(parent));
    }
    let lamp: Light = of("entity4").component().unwrap();
    assert_eq!(
        (of("entity4").pose.position, lamp.color.0),
        (Vec3::new(1.0, 3.0, -2.0), Vec3::X)
    );
    let spot: Light = of("entity5").component().unwrap();
    assert_eq!((spot.light, spot.outer_angle), (LightKind::Spot, 30.0));
    assert!(
        ahead("entity5").abs_diff_eq(Vec3::X, 1e-5) && ahead("sun").abs_diff_eq(Vec3::NEG_Y, 1e-5)
    );

    let first = map
        .records
        .iter()
        .find(|it| it.properties.component::<SpawnPoint>().is_some());
    assert_eq!(&*first.unwrap().id, "entity7");
    assert_eq!(of("entity7").pose.position, Vec3::new(2.0, 0.0, 1.0));
    assert!(ahead("entity7").abs_diff_eq(Vec3::NEG_X, 1e-5));
    let ogre: Entity = of("entity6").component().unwrap();
    let keys: Vec<_> = ogre.keys.iter().map(|it| [&*it.key, &*it.value]).collect();
    assert_eq!(&*ogre.classname, "monster_ogre");
    assert_eq!(keys, [["targetname", "spot"], ["say", "\"Hi\" there"]]);
}

#[test]
fn tool_textures_and_classes_say_what_is_seen_and_what_blocks() {
    use ColliderState::{Off, Solid, Trigger};
    let wearing = |name: &str| block(&format!("{name} 0 0 0 1 1"));
    let flat = block(STONE).replace(" 96", " 8");
    let cases = [
        (
            "func_wall",
            block(STONE).replacen("stone", "skip", 5),
            true,
            Solid,
        ),
        ("func_wall", wearing("common/playerclip"), false, Solid),
        ("func_wall", wearing("SKY4"), false, Solid),
        ("func_wall", wearing("hint"), false, Off),
        ("func_wall", wearing("common/lightgrid"), false, Off),
        ("func_wall", wearing("common/botclip"), false, Off),
        (
            "func_wall",
            block("e1u1/clip 0 0 0 1 1 131072 128 0"),
            false,
            Off,
        ),
        (
            "func_wall",
            block("e1u1/clip 0 0 0 1 1 196608 128 0"),
            false,
            Solid,
        ),
        (
            "func_wall",
            block(STONE).replacen("stone", "common/nodrawnonsolid", 5),
            true,
            Off,
        ),
        ("func_wall", wearing("*lava1"), true, Off),
        (
            "func_wall",
            block("e1u1/grey 0 0 0 1 1 65536 0 0"),
            false,
            Solid,
        ),
        ("trigger_once", block(STONE), false, Trigger),
        ("func_detail_illusionary", block(STONE), true, Off),
        ("func_door", block(STONE), true, Off),
        ("func_door", flat, true, Solid),
    ];
    let text: String = cases.iter().map(|it| entity(it.0, "", &it.1)).collect();
    let (map, _) = built(&Project::new(), &text);
    for (index, (_, _, is_seen, state)) in cases.into_iter().enumerate() {
        let stated = &record(&map, &format!("entity{index}-brush0")).properties;
        let seen = stated.component::<Visibility>().unwrap_or_default().enabled;
        let collider = stated.component::<Collider>().unwrap_or_default();
        assert_eq!((seen, collider.state), (is_seen, state), "{index}");
    }
}

#[test]
fn brushes_keep_trenchbrooms_numbers_past_what_is_left_out() {
    let patch = "{\npatchDef2\n{\nbase/arch\n( 3 3 0 0 0 )\n(\n)\n}\n}\n";
    let (sound, far) = (block(STONE), block(STONE).replace("( 64 ", "( 9999999 "));
    let shapes = [patch, &sound, &block("stone oops"), &far, &sound];
    let (map, said) = built(&Project::new(), &world(&shapes.concat()));
    let ids: Vec<&str> = map.records.iter().map(|it| &*it.id).collect();
    assert_eq!(ids, ["entity0", "entity0-brush1", "entity0-brush4"]);
    assert_says(&said, &["within 16384 m"]);
}

#[test]
fn a_layer_that_is_omitted_from_export_arrives_disabled() {
    let (omit, sound) = ("_tb_layer_omit_from_export=1", block(STONE));
    for (world, layer) in [("", omit), (omit, "")] {
        let text = [
            entity("worldspawn", world, &sound),
            entity("light", "", ""),
            entity("light", "_tb_group=2", ""),
            entity(
                "func_group",
                "_tb_type=_tb_group;_tb_id=2;_tb_layer=1",
                &sound,
            ),
            entity(
                "func_group",
                &format!("_tb_type=_tb_layer;_tb_id=1;{layer}"),
                &sound,
            ),
        ];
        let (map, _) = built(&Project::new(), &text.concat());
        assert_eq!(map.records.len(), 8);
        for record in &map.records {
            let own = if &*record.id < "entity2" {
                world
            } else {
                layer
            };
            assert_eq!(record.properties.enabled, own.is_empty(), "{}", record.id);
        }
    }
}
