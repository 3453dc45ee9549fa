//! The parts of a placed model, and their overrides.

use dh_content::{Light, Override, Properties};
use glam::{Affine3A, Vec3};

use crate::fixtures::*;

const WALL: &str = "world/district/wall";

#[test]
fn an_override_offsets_along_the_instance_and_turns_about_the_node() {
    let mut scene = scene(vec![instance("world")]);
    run(&mut scene, "scene.transform world 0 0 100 0 90 0");
    assert_near(object(&scene, WALL).pivot(), [0.0, 0.0, 90.0], 1e-5);
    run(&mut scene, "scene.transform wall 1 0 0 0 0 90 4 1 1");
    let bounds = object(&scene, WALL).bounds().unwrap();
    assert_near(bounds.center(), [0.0, 0.0, 89.0], 1e-4);
    assert_near(bounds.size(), [1.0, 4.0, 1.0], 1e-4);
    let whole = object(&scene, "world").bounds().unwrap();
    assert_near(whole.min, [-0.5, -2.0, 79.5], 1e-4);
    assert_near(whole.max, [0.5, 2.0, 89.5], 1e-4);
}

#[test]
fn a_part_of_a_scaled_instance_follows_the_pointer_one_to_one() {
    let mut scene = scene(vec![instance("world")]);
    run(&mut scene, "scene.transform world 0 0 0 0 90 0 -2 3 4");
    run(&mut scene, "scene.transform wall 0.1 0.7 0.3");
    let (wall, start) = (scene.find(WALL).unwrap(), object(&scene, WALL).pivot());
    let Vec3 { x, y, z } = scene.translated(wall, Vec3::X);
    assert_eq!((x, y), (0.1, 0.7));
    run(&mut scene, &format!("scene.transform wall {x} {y} {z}"));
    assert_near(object(&scene, WALL).pivot() - start, [1.0, 0.0, 0.0], 1e-5);
}

#[test]
fn the_pose_for_a_world_transform_puts_the_object_there() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.transform world 3 2 1 10 20 30 2 2 2");
    for id in ["crate", WALL] {
        run(
            &mut scene,
            &format!("scene.transform {id} 0.1 2 3 15 400 -30 1 -2 3"),
        );
        let (handle, before) = (scene.find(id).unwrap(), object(&scene, id).clone());
        assert_eq!(
            scene.pose_for(handle, before.world()),
            before.properties().pose
        );
        let wanted = Affine3A::from_rotation_x(0.7) * before.world();
        let pose = scene.pose_for(handle, wanted);
        assert_eq!(pose.scale, before.properties().pose.scale);
        let edits = dh_world::Edit::pose(before.id(), before.properties().pose, pose);
        scene.apply_all(edits.collect()).unwrap();
        assert!(object(&scene, id).world().abs_diff_eq(wanted, 1e-3));
    }
}

#[test]
fn an_override_states_only_what_changed_and_goes_when_the_part_is_put_back() {
    let mut scene = scene(yard());
    let world = scene.find("world").unwrap();
    let applied = run(&mut scene, "scene.set lantern dh.light intensity 40");
    let light: Light = object(&scene, "lantern").component().unwrap();
    assert_eq!((light.intensity, light.range), (40.0, 7.0));
    let [entry] = &scene.record(world).unwrap().overrides[..] else {
        panic!("one part has one override");
    };
    assert_eq!((&*entry.id, &*entry.path), ("l", "lantern"));
    assert_eq!(entry.properties.components[0].fields.len(), 1);
    let mut unset = scene.clone();
    run(&mut unset, "scene.unset lantern dh.light intensity");
    scene.apply_all(applied.inverse).unwrap();
    assert_eq!((records(&scene), records(&unset)), (yard(), yard()));
}

#[test]
fn parts_follow_their_instance_off_and_out() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.disable world");
    assert!(!object(&scene, WALL).active() && object(&scene, WALL).properties().enabled);
    run(&mut scene, "scene.rename wall North");
    let wall = scene.find("North").unwrap();
    let deleted = run(&mut scene, "scene.delete world");
    assert!(scene.get(wall).is_none());
    assert_eq!(pending(&scene), ["world"]);
    scene.apply_all(deleted.inverse).unwrap();
    assert_eq!(scene.find("North"), Ok(wall));
}

#[test]
fn a_part_moved_and_then_deleted_owes_the_file_its_removal_alone() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.transform wall 0 5 0");
    let deleted = run(&mut scene, "scene.delete wall");
    let changes = scene.changes_to_save();
    let removal = Override {
        id: "w".into(),
        path: "district/wall".into(),
        properties: Properties {
            removed: true,
            ..Properties::default()
        },
    };
    assert_eq!(
        changes.records[0].after.as_ref().unwrap().overrides,
        [removal]
    );
    scene.mark_saved(&changes);
    assert_eq!(scene.pending_count(), 0);
    scene.apply_all(deleted.inverse).unwrap();
    assert_eq!(pending(&scene), [WALL]);
    assert_near(object(&scene, WALL).pivot(), [10.0, 5.0, 0.0], 1e-6);
}

#[test]
fn a_record_may_have_the_id_that_a_part_would() {
    let scene = scene(vec![instance("world"), folder("world/lantern", None)]);
    assert_eq!(scene.objects().count(), 6);
    assert!(object(&scene, "world/lantern").instance().is_none());
}

#[test]
fn scales_whose_product_overflows_leave_a_part_at_finite_numbers() {
    let mut world = instance("world");
    world.properties.pose.rotation.y = 30.0;
    world.properties.pose.scale = [1e33, 1e33, 1.0].into();
    let mut scene = scene(vec![world]);
    run(&mut scene, "scene.transform wall 1e8 0 0 0 0 45 -1e8 1e8 1");
    let wall = object(&scene, WALL);
    assert!(wall.world().is_finite() && wall.rest().is_finite());
    run(&mut scene, "scene.transform wall 0 0 0 0 0 0 1 1 1");
    run(&mut scene, "scene.transform world 0 0 0 0 0 0 1 1 1");
    assert_near(object(&scene, WALL).pivot(), [10.0, 0.0, 0.0], 1e-5);
}
