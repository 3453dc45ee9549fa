//! Springs and armature links, on a replica whose frames the test deals out.

use std::sync::Arc;

use dh_compiler::{Progress, Workspace};
use dh_world::{Replica, Request, line};
use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{Scratch, assert_near};

const AVATAR: &str = "core:avatars/figure.dh-avatar";
const MODEL: &str = "core:models/figure.glb";
const TIP: &str = "a/rig/hips/spine/chest/scarf1/scarf2/scarf3/scarf4";
const TIP_AT_REST: Vec3 = Vec3::new(0.0, 1.1, 0.215);
const ARM: &str = "hips/spine/chest/leftUpperArm";

struct World {
    replica: Replica,
    _scratch: Scratch,
}

fn map(objects: Value) -> Scratch {
    Scratch::with_map(&json!({ "$type": "dh.map", "objects": objects }).to_string())
}

fn instance(id: &str, source: &str, components: Value) -> Value {
    json!({ "$type": "instance", "id": id, "source": source, "components": components })
}

impl World {
    fn open(scratch: Scratch, file: &str) -> Self {
        let workspace = Workspace::new(scratch.path("cache"), scratch.path("workspace"));
        let source = workspace
            .locate(scratch.path(file).to_str().unwrap())
            .unwrap();
        let built = workspace.load(&source, &Progress::new()).unwrap();
        let replica = Replica::local(source.barcode, Arc::new(built.library)).unwrap();
        Self {
            replica,
            _scratch: scratch,
        }
    }

    fn of(objects: Value) -> Self {
        Self::open(map(objects), "port/maps/quay.dh-map")
    }

    fn run(&mut self, text: &str) {
        let words = line::split(text).unwrap();
        let edits = (line::verb(&words[0]).unwrap().parse)(&words[1..], self.replica.scene());
        self.replica.send(Request::Edit {
            edits: edits.unwrap(),
            expect: None,
        });
        self.replica.update(0.0);
    }

    fn at(&self, id: &str) -> Vec3 {
        let scene = self.replica.scene();
        scene.get(scene.find(id).unwrap()).unwrap().pivot()
    }

    /// The seconds that the springs take to come to rest, in frames of these lengths by turns.
    fn settle(&mut self, frames: &[f32]) -> f32 {
        let mut seconds = 0.0;
        for &frame in frames.iter().cycle() {
            self.replica.update(frame);
            seconds += frame;
            if !self.replica.springs_are_swinging() {
                break;
            }
        }
        let version = self.replica.scene().version();
        self.replica.update(0.1);
        assert_eq!(self.replica.scene().version(), version);
        seconds
    }
}

#[test]
fn a_scarf_trails_alike_at_every_frame_rate_and_comes_home() {
    let mut world = World::of(json!([instance("a", AVATAR, json!([]))]));
    assert!(world.settle(&[0.01]) < 0.02, "at rest it is not watched");
    let trails = [10, 30, 60, 500].map(|rate| {
        world.run("scene.transform a 0 0 0");
        world.settle(&[0.02]);
        let frames = rate / 2;
        for frame in 1..=frames {
            world.run(&format!(
                "scene.transform a {} 0 0",
                frame as f32 / rate as f32
            ));
            world.replica.update(1.0 / rate as f32);
        }
        let trail = world.at(TIP) - Vec3::X * 0.5 - TIP_AT_REST;
        assert!(world.settle(&[1.0 / rate as f32]) < 6.0);
        assert_near(world.at(TIP), TIP_AT_REST + Vec3::X * 0.5, 1e-5);
        trail
    });
    assert!(trails[0].x < -0.1, "{trails:?}");
    trails
        .iter()
        .for_each(|it| assert_near(*it, trails[0], 0.02));
    let scene = world.replica.scene();
    let skin = scene.get(scene.find("body").unwrap()).unwrap();
    assert!(skin.deformed().is_none() && scene.unsaved_count() == 1);

    world.run("scene.transform a 4000 0 0");
    assert_near(world.at(TIP), TIP_AT_REST + Vec3::X * 4000.0, 1e-3);
}

#[test]
fn gravity_hangs_a_chain_on_a_collider_and_uneven_frames_still_end() {
    let mut world = World::of(json!([instance("a", AVATAR, json!([]))]));
    // Face down, so that the scarf falls on the back.
    world.run("scene.transform a 0 0 0 -90 0 0");
    for (stiffness, damping) in [(10.0, 0.1), (0.5, 2.0), (0.5, 0.5)] {
        let chains = json!([{ "bone": "scarf1", "stiffness": stiffness, "damping": damping, "gravity": 20 }]);
        world.run(&format!("scene.set a/rig dh.springBone chains {chains}"));
        let seconds = world.settle(&[0.004, 0.25, 0.016, 0.05]);
        assert!(seconds < 10.0, "{stiffness} Hz took {seconds} s");
    }
    let tip = world.at(TIP);
    assert!((0.14..0.18).contains(&tip.y), "{tip}");
    world.run("scene.set a/rig dh.springCollider shapes []");
    world.settle(&[0.02]);
    assert!(world.at(TIP).y < -0.1);
    world.run("scene.remove a/rig dh.springBone");
    assert_near(world.at(TIP), Vec3::new(0.0, 0.215, -1.1), 1e-5);
}

#[test]
fn a_garment_follows_its_wearer_in_a_prefab_and_in_the_prefabs_own_scene() {
    let link = json!([{ "$type": "dh.armatureLink" }]);
    let mut coat = instance("coat", MODEL, link);
    coat["position"] = json!([3, 0, 0]);
    let prefab =
        json!({ "$type": "dh.avatar", "objects": [coat, instance("man", MODEL, json!([]))] });
    for (file, prefix) in [("port/maps/quay.dh-map", "a/"), ("port/man.dh-avatar", "")] {
        let scratch = map(json!([instance("a", "man.dh-avatar", json!([]))]));
        scratch.write("port/man.dh-avatar", prefab.to_string());
        let mut world = World::open(scratch, file);
        let hand = |who| format!("{prefix}{who}/{ARM}/leftLowerArm/leftHand");
        assert_near(world.at(&hand("coat")), world.at(&hand("man")), 1e-5);
        world.run(&format!("scene.transform {prefix}man/{ARM} 0 0 0 0 0 -90"));
        assert!(world.at(&hand("man")).x < -0.6);
        assert_near(world.at(&hand("coat")), world.at(&hand("man")), 1e-5);
        world.run(&format!("scene.remove {prefix}coat dh.armatureLink"));
        assert!(world.at(&hand("coat")).x > 2.0);
    }
}

#[test]
fn a_link_follows_springs_outlives_its_wearer_and_ignores_a_loop() {
    let wearing = |wearer| json!([{ "$type": "dh.armatureLink", "wearer": wearer }]);
    let mut world = World::of(json!([
        instance("coat", MODEL, wearing("a")),
        instance("a", AVATAR, json!([])),
    ]));
    let tip = TIP.replace("a/rig", "coat");
    world.run("scene.transform a 1 0 0");
    world.replica.update(0.05);
    assert!((world.at(TIP).x - 1.0).abs() > 0.02);
    assert_near(world.at(&tip), world.at(TIP), 1e-4);
    world.settle(&[0.02]);

    world.run(r#"scene.put a dh.armatureLink {"wearer": "coat"}"#);
    assert_near(world.at(&tip), TIP_AT_REST, 1e-5);
    world.run("scene.remove a dh.armatureLink");
    assert_near(world.at(&tip), TIP_AT_REST + Vec3::X, 1e-4);
    world.run("scene.delete a");
    assert_near(world.at(&tip), TIP_AT_REST, 1e-5);
}

#[test]
fn a_garment_with_other_names_follows_by_role_and_may_snap() {
    let scratch = crate::rigs::placing("arm.gltf");
    let model = std::fs::read_to_string(scratch.path("port/arm.gltf")).unwrap();
    scratch.write("port/arm.gltf", model.replace(r#""hand""#, r#""hand_l""#));
    let link = json!([{ "$type": "dh.armatureLink", "wearer": "a" }]);
    let objects = [
        instance("a", MODEL, json!([])),
        instance("glove", "arm.gltf", link),
    ];
    let yard = json!({ "$type": "dh.map", "objects": objects });
    scratch.write("port/maps/quay.dh-map", yard.to_string());
    let mut world = World::open(scratch, "port/maps/quay.dh-map");
    let (glove, hand) = (
        "glove/rig/hip/arm/hand_l",
        &format!("a/{ARM}/leftLowerArm/leftHand"),
    );
    let apart = world.at(glove) - world.at(hand);
    assert!(apart.length() > 0.1, "{apart}");
    world.run("scene.transform a 4 0 0");
    assert_near(world.at(glove) - world.at(hand), apart, 1e-4);
    world.run("scene.set glove dh.armatureLink snap true");
    assert_near(world.at(glove), world.at(hand), 1e-4);
}
