//! Parents and the authored order.

use dh_content::Place;
use dh_world::Edit;

use crate::fixtures::*;

#[test]
fn a_missing_parent_or_a_loop_files_a_record_at_the_top() {
    let mut scene = scene(vec![
        folder("child", Some("b")),
        folder("a", Some("b")),
        folder("b", Some("a")),
        folder("lost", Some("nowhere")),
        folder("own", Some("own")),
    ]);
    let start = ["a", "b", "b>child", "lost", "own"];
    assert_eq!(tree(&scene), start);
    let freed = run(&mut scene, "scene.unset b parent");
    assert_eq!(tree(&scene), ["b", "b>child", "b>a", "lost", "own"]);
    scene.apply_all(freed.inverse).unwrap();
    assert_eq!(tree(&scene), start);
}

#[test]
fn deleting_in_any_order_and_undoing_gives_the_same_tree() {
    let mut random = fastrand::Rng::with_seed(1);
    let parents = [
        None,
        Some("0"),
        Some("0"),
        Some("2"),
        Some("0"),
        None,
        Some("7"),
        Some("6"),
    ];
    let mut start: Vec<_> = (parents.iter().enumerate())
        .map(|(id, &parent)| folder(&id.to_string(), parent))
        .collect();
    start.extend([
        instance("world"),
        folder("hook", Some("world/district/wall")),
    ]);
    let mut scene = scene(start.clone());
    let rows = tree(&scene);
    for _ in 0..200 {
        let mut doomed: Vec<_> = scene.objects().map(|(_, each)| each.id().clone()).collect();
        random.shuffle(&mut doomed);
        doomed.truncate(random.usize(1..=doomed.len()));
        let deletes = doomed.into_iter().map(|object| Edit::Delete { object });
        let undo: Vec<_> = deletes.filter_map(|each| scene.apply(&each).ok()).collect();
        scene.apply_all(undo.into_iter().rev().collect()).unwrap();
        assert_eq!(
            (tree(&scene), records(&scene)),
            (rows.clone(), start.clone())
        );
        assert_eq!(scene.pending_count(), 0);
    }
}

#[test]
fn deleted_records_are_restored_to_their_places_in_any_order() {
    let mut scene = scene(yard());
    for id in ["floor", "crate", "pillar"] {
        run(&mut scene, &format!("scene.delete {id}"));
    }
    for id in ["floor", "pillar", "crate"] {
        let restore = scene.restoring(scene.handle(id).unwrap()).unwrap();
        scene.apply(&restore).unwrap();
    }
    assert_eq!((records(&scene), scene.pending_count()), (yard(), 0));
}

#[test]
fn thousands_of_records_fit_between_two_neighbours() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut scene = scene(yard());
    let deleted = run(&mut scene, "scene.delete pillar");
    let mut wanted: Vec<String> = ["floor", "crate", "lamp", "world"].map(Into::into).into();
    let mut at = 2;
    for count in 0..3000 {
        at = [at, at + 1, at + 1, random.usize(1..wanted.len())][count / 100 % 4].min(wanted.len());
        let id = format!("new{count}");
        let record = if count % 50 == 0 {
            instance(&id)
        } else {
            folder(&id, None)
        };
        let follows = Place::After(wanted[at - 1].as_str().into());
        scene.apply(&Edit::Insert { record, follows }).unwrap();
        wanted.insert(at, id);
    }
    assert_eq!(ids(&scene, scene.roots()), wanted);
    assert_eq!(tree(&scene).len(), scene.objects().count());
    scene.apply_all(deleted.inverse).unwrap();
    scene.discard().unwrap();
    assert_eq!((records(&scene), scene.pending_count()), (yard(), 0));
}

#[test]
fn a_very_deep_map_opens_and_is_walked() {
    let chain = (0..20_000).map(|id: i32| folder(&id.to_string(), Some(&(id - 1).to_string())));
    let scene = scene(chain.collect());
    assert_eq!(scene.subtree(scene.find("0").unwrap()).count(), 20_000);
}

#[test]
fn a_part_is_filed_as_its_model_has_it_unless_its_override_says_otherwise() {
    let mut scene = scene(vec![instance("w"), folder("props", None)]);
    run(&mut scene, "scene.put w/district/wall parent props");
    run(&mut scene, "scene.delete w/district");
    let rows = [
        "w",
        "w>w/district/tower",
        "w>w/lantern",
        "props",
        "props>w/district/wall",
    ];
    assert_eq!(tree(&scene), rows);
}
