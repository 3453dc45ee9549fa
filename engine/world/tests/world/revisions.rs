//! Builds that are loaded on another thread, and swapped in as a difference.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::{Library, Property};
use dh_geometry::Mesh;
use dh_world::{Cursor, Delta, Edit, Handle, Prepared, Replica, Request, Scene};
use fastrand::Rng;

use crate::fixtures::*;
use crate::random::some_edits;

fn prepare(replica: &Replica, library: Arc<Library>) -> Request {
    let prepared = Prepared::revision(replica.scene().roster(), library);
    Request::Swap(Arc::new(prepared.unwrap()))
}

/// The ids that the journal lists for a swap.
fn swap(replica: &mut Replica, library: Arc<Library>) -> Vec<String> {
    let (request, mut cursor) = (prepare(replica, library), Cursor::default());
    replica.scene().changes(&mut cursor);
    ask(replica, request).unwrap();
    let Delta::Some(handles) = replica.scene().changes(&mut cursor) else {
        panic!("readers were told to start again");
    };
    let ids = handles.iter().map(|&each| replica.scene().id(each));
    ids.map(ToString::to_string).collect()
}

#[test]
fn readers_hear_only_of_what_the_build_changed() {
    let at = |x| vec![floor(), brush("box", [x; 3], [1.0; 3]), instance("town")];
    let mut replica = replica(at(0.0));
    let renamed = Edit::set("floor", Property::Name, "Kept");
    ask(&mut replica, Request::edit([renamed])).unwrap();
    let structure = replica.scene().structure_version();
    assert_eq!(swap(&mut replica, library(at(1.0))), ["box"]);
    assert_eq!(replica.scene().structure_version(), structure);
    assert_eq!(pending(replica.scene()), ["floor"]);

    let mut exported = town();
    let other = model(Vec::new(), Mesh::default()).meshes.remove(0);
    exported.meshes.push(other);
    assert!(swap(&mut replica, build(map(at(1.0)), exported)).is_empty());

    let gone = swap(&mut replica, library(vec![floor(), instance("town")]));
    assert_eq!(gone, ["box"]);
    assert_ne!(replica.scene().structure_version(), structure);
}

#[test]
fn readers_hear_of_the_fewest_records_that_explain_a_new_order() {
    let in_order = |ids: [&str; 4]| ids.map(|id| brush(id, [0.0; 3], [1.0; 3])).to_vec();
    let mut replica = replica(in_order(["a", "b", "c", "d"]));
    assert_eq!(
        swap(&mut replica, library(in_order(["d", "a", "b", "c"]))),
        ["d"]
    );
    assert_eq!(
        swap(&mut replica, library(in_order(["a", "b", "d", "c"]))),
        ["d"]
    );
}

fn picture(scene: &Scene) -> BTreeMap<Handle, String> {
    let objects = scene.objects().map(|(handle, it)| {
        let state = (it.world(), it.bounds(), it.visible(), it.solid());
        let told = (it.id(), it.parent(), it.properties(), state);
        (handle, format!("{told:?}"))
    });
    objects.collect()
}

#[test]
fn a_swap_is_a_revision_whatever_was_edited_or_saved_before_and_while_it_loaded() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let (mut replica, mut elsewhere) = (replica(yard()), replica(yard()));
        for _ in 0..4 {
            some_edits(&mut random, &mut elsewhere);
            some_edits(&mut random, &mut replica);
            if random.bool() {
                let saved = Request::Saved(replica.scene().changes_to_save());
                ask(&mut replica, saved).unwrap();
            }
            let built = library(records(elsewhere.scene()));
            let request = prepare(&replica, built.clone());
            some_edits(&mut random, &mut replica);

            let (mut revised, mut cursor) = (replica.scene().clone(), Cursor::default());
            let before = picture(&revised);
            replica.scene().changes(&mut cursor);
            let swapped = ask(&mut replica, request);
            assert_eq!(swapped.is_ok(), revised.revise(built).is_ok(), "{seed}");
            let (scene, after) = (replica.scene(), picture(replica.scene()));
            assert_eq!(after, picture(&revised), "seed {seed}");
            assert_eq!(pending(scene), pending(&revised), "seed {seed}");
            if let Delta::Some(heard) = scene.changes(&mut cursor) {
                for handle in before.keys().chain(after.keys()) {
                    let is_same = before.get(handle) == after.get(handle);
                    // An instance's box follows its parts, which are listed themselves.
                    let is_instance = scene.get(*handle).is_some_and(|it| it.source().is_some());
                    assert!(is_same || is_instance || heard.contains(handle), "{seed}");
                }
            }
        }
    }
}
