//! The baseline, and what Save, Discard and a Build do to it.

use dh_content::{Place, Property, Sky};
use dh_world::{Edit, Scene};
use glam::Vec3;

use crate::fixtures::*;

#[test]
fn pending_is_how_far_an_object_is_from_its_file() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.delete lamp");
    run(&mut scene, "scene.transform crate 7 1 7 0 45 0");
    run(&mut scene, "scene.transform crate 1 0.5 2");
    assert_eq!(pending(&scene), ["crate", "lamp"]);
    let handle = scene.find("crate").unwrap();
    assert!(scene.is_pending(handle, &Property::Rotation));
    assert!(!scene.is_pending(handle, &Property::Position));
    run(&mut scene, "scene.transform crate 1 0.5 2 0 0 0");
    let (record, follows) = (folder("brief", None), Place::First);
    scene.apply(&Edit::Insert { record, follows }).unwrap();
    run(&mut scene, "scene.delete brief");
    assert_eq!(pending(&scene), ["lamp"]);
}

#[test]
fn an_edit_made_during_a_save_stays_pending() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.transform crate 3 3 3");
    run(&mut scene, "scene.rename pillar Post");
    let changes = scene.changes_to_save();
    run(&mut scene, "scene.transform crate 1 0.5 2");
    scene.mark_saved(&changes);
    assert_eq!(pending(&scene), ["crate"]);
    scene.discard().unwrap();
    assert_eq!(object(&scene, "crate").pivot(), Vec3::splat(3.0));
    assert_eq!(object(&scene, "pillar").name(), "Post");
}

#[test]
fn a_record_moved_in_the_order_is_pending_until_it_is_moved_back() {
    let mut scene = scene(yard());
    let record = scene.record(scene.find("lamp").unwrap()).unwrap();
    let object = record.id.clone();
    let follows = Place::First;
    let edits = vec![Edit::Delete { object }, Edit::Insert { record, follows }];
    let moved = scene.apply_all(edits).unwrap();
    assert_eq!(pending(&scene), ["lamp"]);
    scene.apply_all(moved.inverse).unwrap();
    assert_eq!(scene.pending_count(), 0);
}

#[test]
fn a_build_brings_the_files_changes_under_the_unsaved_ones() {
    let mut scene = scene(yard());
    let handles = ["crate", "wall"].map(|id| scene.find(id));
    run(&mut scene, "scene.rename crate Kiste");
    run(&mut scene, "scene.transform wall 0 1 0");
    run(&mut scene, "scene.rename lamp Kept");
    run(&mut scene, "map.set lighting.sky.intensity 3");
    let mut edited = yard();
    edited[1].properties.pose.position = Vec3::splat(8.0);
    edited.remove(3);
    edited.remove(2);
    edited.insert(0, folder("outside", None));
    scene.revise(library(edited)).unwrap();
    assert_eq!(["Kiste", "wall"].map(|id| scene.find(id)), handles);
    assert_eq!(object(&scene, "Kiste").pivot(), Vec3::splat(8.0));
    assert_eq!(scene.settings().section::<Sky>().intensity, 3.0);
    assert_eq!(pending(&scene), ["crate", "world/district/wall", "lamp"]);
    assert!(scene.find("pillar").is_err() && scene.find("outside").is_ok());
}

#[test]
fn an_override_follows_its_renamed_part_and_outlives_a_missing_one() {
    let mut scene = scene(vec![instance("world")]);
    run(&mut scene, "scene.transform wall 0 1 0");
    run(&mut scene, "scene.transform tower 0 2 0");
    let saved = records(&scene);
    let mut exported = town();
    exported.parts[1].path = "district/rampart".into();
    exported.parts.remove(2);
    let check = |scene: &Scene| {
        assert_eq!(object(scene, "world/district/rampart").pivot().y, 1.0);
        let strays = scene.stray_overrides(scene.find("world").unwrap());
        assert_eq!(strays, &saved[0].overrides[1..]);
        assert_eq!(records(scene), saved);
    };

    let mut unsaved = scene.clone();
    let without_edits = build(map(vec![instance("world")]), exported.clone());
    unsaved.revise(without_edits).unwrap();
    check(&unsaved);
    assert_eq!(pending(&unsaved), ["world", "world/district/rampart"]);

    scene.mark_saved(&scene.changes_to_save());
    scene.revise(build(map(saved.clone()), exported)).unwrap();
    check(&scene);
    assert_eq!(scene.pending_count(), 0);
    scene.revise(library(saved.clone())).unwrap();
    assert_eq!(object(&scene, "tower").pivot().y, 2.0);
}

#[test]
fn a_build_that_cannot_be_opened_leaves_the_scene_alone() {
    let mut scene = scene(yard());
    run(&mut scene, "scene.rename crate Kiste");
    let empty = std::sync::Arc::new(dh_content::Library::new(Vec::new()));
    assert!(scene.revise(empty).is_err());
    assert_eq!(pending(&scene), ["crate"]);
}
