//! Bones' dots and names, the cards of rigs, and Set View Position.

use std::fs;

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::harness::{Scratch, Session, assert_near};

const YARD: &str = r#"{ "$type": "dh.map", "objects": [
  { "$type": "instance", "id": "a", "source": "core:avatars/figure.dh-avatar" },
] }"#;
const HERO: &str = r#"{ "$type": "dh.avatar", "objects": [
  { "$type": "instance", "id": "body", "source": "core:models/figure.glb", "components": [
    { "$type": "dh.skeleton", "viewPosition": [0, 1.5, 0] }, // the eye
  ] },
] }"#;
const ELBOW: &str = "a/rig/hips/spine/chest/leftUpperArm/leftLowerArm";
const ELBOW_AT: Vec3 = Vec3::new(-0.25, 1.12, 0.01);

fn facing(scratch: &Scratch) -> Session {
    let mut session = scratch.edit();
    session.run("camera.look 0 1 -2.2 0 1 0");
    session
}

fn dots(session: &mut Session) -> Vec<Value> {
    let report: Value = session.ask("editor.markers");
    let all = report["markers"].as_array().unwrap().iter();
    all.filter(|it| it["kind"] == "Bones").cloned().collect()
}

fn dot(session: &mut Session, id: &str) -> Value {
    dots(session).into_iter().find(|it| it["id"] == id).unwrap()
}

fn named(session: &mut Session) -> Vec<String> {
    let shown = dots(session)
        .into_iter()
        .filter(|it| !it["label"].is_null());
    let name = |it: Value| {
        it["id"]
            .as_str()
            .unwrap()
            .rsplit('/')
            .next()
            .unwrap()
            .to_owned()
    };
    let mut names: Vec<String> = shown.map(name).collect();
    names.sort();
    names
}

#[test]
fn a_dot_is_picked_in_pixels_once_its_rig_is_in_hand() {
    let scratch = Scratch::with_map(YARD);
    let mut session = facing(&scratch);
    let elbow = session.pixel(ELBOW_AT);
    assert!(dots(&mut session).is_empty());
    session.click(elbow);
    assert_eq!(session.selection(), ["a/rig/body"]);
    assert_eq!(dots(&mut session).len(), 21);

    session.run("editor.select a");
    session.point(elbow + Vec2::X * 9.0);
    assert!(named(&mut session).is_empty());
    let resting = dot(&mut session, ELBOW);
    session.point(elbow + Vec2::X * 7.0);
    let hovered = dot(&mut session, ELBOW);
    assert_eq!(named(&mut session), ["leftLowerArm"]);
    assert!(hovered["size"] == 1.5 && hovered["color"] != resting["color"]);

    session.run(
        "set client.editor.bonePickRadiusPx 20\nset client.editor.boneSelectColor [255,0,0,255]",
    );
    session.click(elbow + Vec2::X * 18.0);
    assert_eq!(session.selection(), [ELBOW]);
    assert_eq!(dot(&mut session, ELBOW)["color"], json!([1.0, 0.0, 0.0]));
    session.point(elbow + Vec2::X * 200.0);
    let chain = ["chest", "hips", "leftLowerArm", "leftUpperArm", "spine"];
    assert_eq!(named(&mut session), chain);
    session.run("set client.editor.selectedLabels false");
    assert!(named(&mut session).is_empty());
    session.run("set client.editor.boneLabelsAll true");
    assert_eq!(named(&mut session).len(), 21);
    session.run("set client.editor.gizmos.bones.label false");
    assert!(named(&mut session).is_empty());

    session.run("editor.select a\nui.click \"Show bones\"");
    assert!(!session.ask::<bool>("get client.editor.boneGizmos"));
    assert!(dots(&mut session).is_empty());
    session.click(elbow);
    assert_eq!(session.selection(), ["a/rig/body"]);
}

#[test]
fn rest_is_the_baseline_of_a_bone_even_after_a_save() {
    const WAY_BACK: &str = "Rotation rests at 0 0 0";
    let scratch = Scratch::with_map(YARD);
    let mut session = facing(&scratch);
    session.run(&format!("editor.select {ELBOW}"));
    assert!(session.shows("Rotation") && !session.shows(WAY_BACK));
    session.run(&format!(
        "scene.transform {ELBOW} 0 0.1 0 40 0 0\neditor.save"
    ));
    session.run(&format!("ui.click \"{WAY_BACK}\""));
    assert_eq!(session.field::<Vec3>(ELBOW, "rotation"), Vec3::ZERO);
    assert_eq!(session.position(ELBOW), Vec3::Y * 0.1);
    session.run("editor.select a\nui.click \"Reset Pose\"");
    assert_eq!(session.position(ELBOW), Vec3::ZERO);
    session.run("editor.undo");
    assert_eq!(session.position(ELBOW), Vec3::Y * 0.1);
}

#[test]
fn a_spawned_avatar_has_dots_and_its_pose_is_never_pending() {
    let scratch = Scratch::with_map(r#"{ "$type": "dh.map" }"#);
    let mut session = facing(&scratch);
    session.ask::<Value>("spawn core:avatars/figure.dh-avatar 0 0 0");
    session.run("editor.select body");
    let elbow = session.pixel(ELBOW_AT);
    session.click(elbow);
    assert!(session.selection()[0].ends_with("/leftLowerArm"));
    let [from, to] = [50.0, 110.0].map(|reach| session.along(ELBOW_AT, Vec3::Y, reach));
    session.drag(from, to);
    assert!(session.position("leftLowerArm").y > 0.05 && session.pending().is_empty());
}

#[test]
fn a_dot_rides_its_spring() {
    const TIP: &str = "a/rig/hips/spine/chest/scarf1/scarf2/scarf3/scarf4";
    let scratch = Scratch::with_map(YARD);
    let mut session = facing(&scratch);
    session.run("editor.select a\nscene.transform a 0.3 0 0\nwait 0.05");
    let posed: Value = session.ask(&format!("scene.posed {TIP}"));
    assert!(posed["position"][0].as_f64().unwrap() < 0.28, "{posed}");
    let at_rest = session.pixel(Vec3::new(0.3, 1.1, 0.215));
    let apart = |session: &mut Session| {
        let pixel: Vec2 = serde_json::from_value(dot(session, TIP)["dot"].take()).unwrap();
        pixel.distance(at_rest)
    };
    assert!(apart(&mut session) > 3.0);
    session.run("wait 6");
    assert!(apart(&mut session) < 0.1);
}

#[test]
fn the_names_of_common_tools_make_a_humanoid() {
    let styles = [
        [
            "mixamorig:Hips",
            "mixamorig:Spine1",
            "mixamorig:LeftUpLeg",
            "mixamorig:RightForeArm",
        ],
        ["pelvis", "spine_01", "thigh_l", "lowerarm_r"],
        [
            "J_Bip_C_Hips",
            "J_Bip_C_Spine",
            "J_Bip_L_UpperLeg",
            "J_Bip_R_LowerArm",
        ],
        [
            "Bip01 Pelvis",
            "DEF-spine.001",
            "Bip01 L Thigh",
            "DEF-forearm.R",
        ],
    ];
    let place = |index: usize| json!({ "$type": "instance", "id": format!("a{index}"), "source": format!("a{index}.gltf") });
    let map = json!({ "$type": "dh.map", "objects": [place(0), place(1), place(2), place(3)] });
    let scratch = crate::rigs::placing("arm.gltf");
    let text = fs::read_to_string(scratch.path("port/arm.gltf")).unwrap();
    for (index, names) in styles.iter().enumerate() {
        let mut model: Value = serde_json::from_str(&text).unwrap();
        (0..4).for_each(|it| model["nodes"][it + 1]["name"] = json!(names[it]));
        model["skins"][0]["joints"] = json!([3, 2, 1, 4]);
        scratch.write(&format!("port/a{index}.gltf"), model.to_string());
    }
    scratch.write("port/maps/quay.dh-map", map.to_string());
    let mut session = scratch.edit();
    for (index, names) in styles.iter().enumerate() {
        let found: Value = session.ask(&format!("rig.humanoid a{index}"));
        for (role, name) in ["hips", "spine", "leftUpperLeg", "rightLowerArm"]
            .iter()
            .zip(names)
        {
            let id = found["bones"][role].as_str().unwrap_or_default();
            assert!(id.ends_with(name), "{role} in {found}");
        }
        assert_eq!(found["missing"].as_array().unwrap().len(), 11);
    }
}

#[test]
fn the_rig_card_counts_its_bones_and_warns_of_those_that_are_missing() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit_with(&["--size", "1600x1400"]);
    session.run("editor.select a/rig");
    assert!(session.shows("17 of 21") && !session.shows("Set View Position"));
    session.run(r#"scene.set a/rig dh.skeleton bones [{"role": "head", "bone": "skull"}]"#);
    for label in ["16 of 21", "Missing bones: head", "No such bone: skull"] {
        assert!(session.shows(label), "{label}");
    }
    let done = scratch.script("editor\nprefab.viewPosition a/rig 0 1 0", &[]);
    assert!(
        done.status == 1 && done.said.contains("prefab's tab"),
        "{done:?}"
    );
}

#[test]
fn add_component_finds_a_card_by_the_title_that_it_wears() {
    let scratch = Scratch::with_map(&YARD.replace("avatars/figure.dh-avatar", "models/figure.glb"));
    let mut session = scratch.edit_with(&["--size", "1600x1400"]);
    session.run("editor.select a\nui.click \"Add Component\"\ninput.text rig\ninput.key enter");
    assert!(session.shows("17 of 21"));
}

#[test]
fn a_drag_of_the_view_position_is_one_step_and_save_splices_it() {
    let scratch = Scratch::with_map(YARD);
    scratch.write("port/hero.dh-avatar", HERO);
    let mut session = scratch.edit_with(&["--size", "1600x1400"]);
    session.run("prefab.open hero.dh-avatar\neditor.select body\ncamera.look 0 1.5 -3 0 1.5 0");
    let eye = |session: &mut Session| -> Vec3 {
        let components: Value = session.field("body", "components");
        serde_json::from_value(components[0]["viewPosition"].clone()).unwrap()
    };
    session.run("ui.click \"Set View Position\"");
    assert!(!dot(&mut session, "body")["label"].is_null());
    let [from, to] = [50.0, 110.0].map(|reach| session.along(Vec3::Y * 1.5, Vec3::Y, reach));
    session.drag(from, to);
    assert!(eye(&mut session).y > 1.55 && session.position("body") == Vec3::ZERO);
    session.run("editor.undo");
    assert_near(eye(&mut session), Vec3::Y * 1.5, 0.0);

    session.run("ui.click Done\nprefab.viewPosition body 0 1.7 -0.1");
    assert!(dots(&mut session).iter().all(|it| it["id"] != "body"));
    let switch = session.widget("Set View Position").centre();
    let mut beside = session.widgets().into_iter();
    let save = beside.find(|it| it.label == "Save" && it.centre().y == switch.y);
    session.click(save.unwrap().centre());
    let text = fs::read_to_string(scratch.path("port/hero.dh-avatar")).unwrap();
    assert_eq!(text, HERO.replace("[0, 1.5, 0]", "[0, 1.7, -0.1]"));
}

#[test]
fn look_from_eye_stands_the_camera_at_the_view_position_facing_as_the_rig_does() {
    let scratch = Scratch::with_map(YARD);
    let mut session = scratch.edit_with(&["--size", "1600x1400"]);
    for (pose, eye, ahead) in [
        ("3 0 0 0 90 0", Vec3::new(2.86, 1.65, 0.0), Vec3::NEG_X),
        (
            "0 0 0 0 0 0 -2 2 2",
            Vec3::new(0.0, 3.3, -0.28),
            Vec3::NEG_Z,
        ),
    ] {
        session.run(&format!("scene.transform a {pose}\neditor.select a/rig"));
        session.run("ui.click \"Look From Eye\"\nwait 1");
        let camera: Value = session.ask("camera.get");
        let [got, pivot]: [Vec3; 2] =
            ["eye", "pivot"].map(|it| serde_json::from_value(camera[it].clone()).unwrap());
        assert_near(got, eye, 1e-3);
        assert_near((pivot - got).normalize(), ahead, 1e-3);
    }
}
