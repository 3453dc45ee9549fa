//! Brushes in a scene: their verbs, their meshes, their textures, and what Save writes of them.

use std::sync::Arc;

use dh_content::brush::{self, Alignment, Brush, TextureLock};
use dh_content::source::{SourceText, read_map};
use dh_content::{Barcode, Diagnostics, Map, ModelMesh, Property, Registry, splice_map};
use dh_geometry::Ray;
use dh_geometry::solid::{Axis, quarter_turns};
use dh_world::{Edit, ObjectKind, Scene, Shape, line};
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, dvec2, dvec3};

use crate::fixtures::{barcode, build, ids, object, records, run, town};
use crate::sources::Sources;

const YARD: &str = r#"{
  "$type": "dh.map",
  "materials": { "wall": "materials/plaster.dh-mat", "trim": "materials/brick.dh-mat" },
  "objects": [
    // The north wall.
    { "$type": "boxBrush", "id": "wall", "position": [0.3, 1.5, 0], "size": [6, 3, 0.5], "material": "wall", "components": [
      { "$type": "dh.timer" },
    ] },
    { "$type": "boxBrush", "id": "cutter", "position": [0, 1, 0], "rotation": [0, 30, 0], "size": [1, 2, 3] },
    { "$type": "brush", "id": "ramp", "position": [10, 0, 0], "material": "wall", "faces": [
      { "plane": [1, 0, 0, 1] },
      { "plane": [-1, 0, 0, 1], "rotation": 30, "shift": [0.25, 0] },
      { "plane": [0, -1, 0, 0] },
      { "plane": [0, 0, 1, 2] },
      { "plane": [0, 2, -1, 2], "material": "trim" },
    ] },
  ],
}
"#;

fn read(text: &str) -> (Map, Diagnostics) {
    let (source, mut problems) = (SourceText::new("yard.dh-map", text), Diagnostics::new());
    let read = read_map(&source, "demo", &Registry::standard(), &mut problems);
    (read.unwrap_or_else(|| panic!("{problems}")).0, problems)
}

fn open(text: &str) -> Scene {
    Scene::new(barcode(), build(read(text).0, town())).unwrap()
}

fn save(scene: &Scene, text: &str) -> String {
    splice_map(
        text,
        "demo",
        &Registry::standard(),
        &scene.changes_to_save(),
    )
    .unwrap()
}

fn solid(scene: &Scene, id: &str) -> Brush {
    scene.brush(scene.find(id).unwrap()).unwrap()
}

fn reshape(scene: &mut Scene, id: &str, brush: &Brush) {
    let edits = scene.reshaping(scene.find(id).unwrap(), brush).unwrap();
    scene.apply_all(edits).unwrap();
}

fn mesh(scene: &Scene, id: &str) -> Arc<ModelMesh> {
    match object(scene, id).shape() {
        Some(Shape::Mesh(mesh)) => mesh.clone(),
        other => panic!("{other:?}"),
    }
}

fn refusal(scene: &mut Scene, text: &str) -> String {
    let apply = |edits| scene.clone().apply_all(edits).map_err(|it| it.to_string());
    line::parse(text, scene).and_then(apply).unwrap_err()
}

fn uv(brush: &Brush, toward: DVec3, point: DVec3) -> DVec2 {
    let face = &brush.faces()[brush.face_toward(toward)];
    face.data
        .alignment
        .projection(face.plane.normal())
        .uv(point)
}

#[test]
fn a_pushed_face_is_one_changed_number() {
    let mut scene = open(YARD);
    run(&mut scene, "brush.push ramp 0 0 1 0.1");
    assert_eq!(
        save(&scene, YARD),
        YARD.replace("[0, 0, 1, 2]", "[0, 0, 1, 2.1]")
    );
    run(&mut scene, "brush.push ramp 0 0 1 -0.1");
    assert_eq!(scene.pending_count(), 0);
}

#[test]
fn a_box_stays_a_box_until_it_cannot_and_undo_brings_it_back() {
    let mut scene = open(YARD);
    for text in [
        "brush.push wall 1 0 0 1",
        "brush.clip wall 0 2 0 0 1 0",
        "brush.mirror wall x 0",
    ] {
        run(&mut scene, text);
    }
    let expected = r#"[-0.8, 1, 0], "size": [7, 2, 0.5]"#;
    assert_eq!(
        save(&scene, YARD),
        YARD.replace(r#"[0.3, 1.5, 0], "size": [6, 3, 0.5]"#, expected)
    );

    let mut scene = open(YARD);
    let applied = run(&mut scene, "brush.clip wall 2.3 3 0 1 1 0");
    assert_eq!(object(&scene, "wall").kind(), ObjectKind::Brush);
    let saved = save(&scene, YARD);
    assert!(
        saved.contains("// The north wall.\n    { \"$type\": \"brush\", \"id\": \"wall\""),
        "{saved}"
    );
    assert!(
        saved.contains("\n      { \"plane\": [0, 0, 1, 0.25] },\n"),
        "{saved}"
    );
    assert_eq!(records(&open(&saved)), records(&scene));
    assert_eq!(object(&scene, "wall").components().len(), 2);
    // A box's texture starts at the lower left corner of each face.
    let wall = solid(&scene, "wall");
    assert!(uv(&wall, DVec3::Z, dvec3(-2.7, 1.0, 0.25)).abs_diff_eq(dvec2(0.0, -1.0), 1e-9));
    assert!(uv(&wall, DVec3::NEG_Z, dvec3(3.3, 0.0, -0.25)).abs_diff_eq(DVec2::ZERO, 1e-9));

    scene.mark_saved(&scene.changes_to_save());
    scene.apply_all(applied.inverse).unwrap();
    assert_eq!(object(&scene, "wall").kind(), ObjectKind::BoxBrush);
    assert_eq!(save(&scene, &saved), YARD);
}

#[test]
fn a_box_that_became_a_brush_is_never_saved_as_both() {
    let brush = || "dh.brush".into();
    for (property, kind) in [
        (Property::Component(brush()), ObjectKind::Brush),
        (Property::Field(brush(), "faces".into()), ObjectKind::Brush),
        (Property::Component("dh.box".into()), ObjectKind::Brush),
        (Property::Name, ObjectKind::BoxBrush),
    ] {
        let mut scene = open(YARD);
        run(&mut scene, "brush.clip wall 2.3 3 0 1 1 0");
        run(&mut scene, "scene.rename wall Cut");
        let wall = scene.handle("wall").unwrap();
        let changes = scene.changes_to_save_of(wall, &property).unwrap();
        let partly = splice_map(YARD, "demo", &Registry::standard(), &changes).unwrap();
        let reopened = open(&partly);
        assert_eq!(object(&reopened, "wall").kind(), kind, "{partly}");
        assert_eq!(object(&reopened, "wall").components().len(), 2, "{partly}");

        scene.mark_saved(&changes);
        assert_eq!(records(&open(&save(&scene, &partly))), records(&scene));
    }
}

#[test]
fn a_box_that_is_given_a_brush_and_later_loses_its_box_reopens_as_a_brush() {
    let mut scene = open(YARD);
    run(&mut scene, "scene.put wall dh.brush {}");
    let both = save(&scene, YARD);
    scene.mark_saved(&scene.changes_to_save());
    run(&mut scene, "scene.remove wall dh.box");
    let reopened = open(&save(&scene, &both));
    assert_eq!(object(&reopened, "wall").kind(), ObjectKind::Brush);
    assert_eq!(records(&reopened), records(&scene));
}

#[test]
fn reverting_either_shape_of_a_traded_brush_brings_the_saved_one_back() {
    const CRATE: &str = r#"{"$type": "boxBrush", "id": "crate", "size": [2, 2, 2]}"#;
    let sources = [|| Sources::alone(CRATE), || Sources::child(CRATE, "")];
    for (sources, is_saved_as_a_brush) in
        sources.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        for kind in ["dh.box", "dh.brush"] {
            let sources = sources();
            let mut scene = sources.open();
            let applied = run(&mut scene, "brush.clip crate 0.5 0.5 0 1 1 0");
            if is_saved_as_a_brush {
                sources.save(&mut scene);
                scene.apply_all(applied.inverse).unwrap();
            }
            let (handle, shape) = (
                scene.handle("crate").unwrap(),
                Property::Component(kind.into()),
            );
            // Half of the trade is refused, or leaves a shape.
            let mut halved = scene.clone();
            halved
                .apply(&scene.discarding(handle, &shape).unwrap())
                .ok();
            assert!(object(&halved, "crate").shape().is_some(), "{kind}");

            let before = records(&scene);
            let edits = scene.discarding_whole(handle, &shape).unwrap();
            let applied = scene.apply_all(edits).unwrap();
            assert_eq!(records(&scene), records(&sources.open()), "{kind}");
            assert_eq!(scene.pending_count(), 0);
            scene.apply_all(applied.inverse).unwrap();
            assert_eq!(records(&scene), before, "{kind}");
        }
    }
}

#[test]
fn any_run_of_changes_to_the_two_shapes_reopens_as_it_was_saved() {
    const CRATE: &str = r#"{"$type": "boxBrush", "id": "crate", "size": [2, 2, 2]}"#;
    const LINES: [&str; 6] = [
        "brush.clip crate 0.5 0.5 0 1 1 0",
        "scene.put crate dh.box {}",
        "scene.put crate dh.brush {}",
        "scene.remove crate dh.box",
        "scene.remove crate dh.brush",
        "scene.delete crate",
    ];
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let sources = match seed % 2 {
            0 => Sources::alone(CRATE),
            _ => Sources::child(CRATE, ""),
        };
        let (mut scene, mut undos, mut trail) = (sources.open(), Vec::new(), Vec::new());
        for _ in 0..12 {
            let (choice, kind) = (
                random.usize(..12),
                ["dh.box", "dh.brush"][random.usize(..2)],
            );
            trail.push((choice, kind));
            let edits = match choice {
                0..6 => line::parse(LINES[choice], &scene).ok(),
                6 => scene.find("crate").ok().and_then(|it| {
                    scene
                        .discarding_whole(it, &Property::Component(kind.into()))
                        .ok()
                }),
                7..10 => {
                    undos
                        .pop()
                        .into_iter()
                        .for_each(|it| drop(scene.apply_all(it)));
                    None
                }
                _ => {
                    let text = sources.save(&mut scene);
                    assert_eq!(
                        records(&sources.open()),
                        records(&scene),
                        "{seed} {trail:?} {text}"
                    );
                    None
                }
            };
            undos.extend(
                edits
                    .and_then(|it| scene.apply_all(it).ok())
                    .map(|it| it.inverse),
            );
        }
    }
}

#[test]
fn every_verb_saves_reopens_and_is_undone_whole() {
    let doorway = 1.0 / 30_f64.to_radians().cos();
    for (text, change) in [
        ("brush.subtract wall cutter", Some(-doorway)),
        ("brush.intersect wall cutter", Some(doorway - 15.0)),
        ("brush.merge wall cutter ramp", None),
        ("brush.hollow wall 0.1", Some(-5.8 * 2.8 * 0.3)),
        ("brush.hollow ramp 0.1", None),
        ("brush.mirror ramp z", Some(0.0)),
        ("brush.clip cutter 0 1 0 1 2 3 both", Some(0.0)),
        ("brush.snap cutter 0.25", None),
    ] {
        let mut scene = open(YARD);
        let volume = |scene: &Scene| -> f64 {
            (scene
                .objects()
                .map(|(it, _)| scene.brush(it).unwrap().volume()))
            .sum()
        };
        let (before, applied) = (volume(&scene), run(&mut scene, text));
        let reopened = open(&save(&scene, YARD));
        assert_eq!(records(&reopened), records(&scene), "{text}");
        let found = volume(&reopened) - before;
        assert!(
            change.map_or(found != 0.0, |it| (it - found).abs() < 1e-5),
            "{text}: {found}"
        );
        let mut replayed = open(YARD);
        for edit in &applied.edits {
            run(&mut replayed, &Edit::to_string(edit));
        }
        assert_eq!(records(&replayed), records(&scene), "{text}");
        scene.apply_all(applied.inverse).unwrap();
        assert_eq!(scene.pending_count(), 0, "{text}");
        assert_eq!(ids(&scene, scene.roots()), ["wall", "cutter", "ramp"]);
    }
}

#[test]
fn two_mirrors_or_four_quarter_turns_leave_nothing_to_save() {
    for (id, axis) in [
        ("ramp", Axis::X),
        ("ramp", Axis::Y),
        ("ramp", Axis::Z),
        ("cutter", Axis::X),
    ] {
        let mut scene = open(YARD);
        let text = format!("brush.mirror {id} {axis:?}");
        assert!(!run(&mut scene, &text).edits.is_empty());
        run(&mut scene, &text);
        assert_eq!(save(&scene, YARD), YARD, "{text}");
        let turn = quarter_turns(axis, 1, dvec3(10.0, 0.0, 0.0));
        for _ in 0..4 {
            let turned = brush::transform(&solid(&scene, "ramp"), &turn, TextureLock::On);
            reshape(&mut scene, "ramp", &turned.unwrap());
        }
        assert_eq!(save(&scene, YARD), YARD, "{axis:?}");
    }
}

#[test]
fn a_brush_turned_saved_and_reopened_a_hundred_times_is_the_same_solid() {
    let (mut text, mut chance) = (YARD.to_owned(), fastrand::Rng::with_seed(1));
    for _ in 0..100 {
        let mut scene = open(&text);
        let axis = dvec3(chance.f64(), chance.f64(), chance.f64()).normalize();
        let turn = DAffine3::from_quat(DQuat::from_axis_angle(axis, chance.f64() * 6.0));
        let turned = brush::transform(&solid(&scene, "ramp"), &turn, TextureLock::On);
        reshape(&mut scene, "ramp", &turned.unwrap());
        text = save(&scene, &text);
    }
    let ramp = solid(&open(&text), "ramp");
    assert_eq!((ramp.faces().len(), ramp.vertices().len()), (5, 6));
    assert!(
        (ramp.volume() - 8.0).abs() < 1e-6 && !text.contains("null"),
        "{text}"
    );
}

#[test]
fn a_hit_knows_its_face_and_slot_and_the_mesh_outlasts_moves_and_bindings() {
    let mut scene = open(YARD);
    let first = mesh(&scene, "ramp");
    for text in [
        "scene.transform ramp 20 0 0",
        "scene.rename ramp slope",
        "material.bind trim materials/plaster",
    ] {
        run(&mut scene, text);
    }
    assert!(Arc::ptr_eq(&first, &mesh(&scene, "ramp")));
    assert_eq!(
        (first.surfaces.len(), first.mesh.charts.pieces.len()),
        (2, 5)
    );
    let hit = scene
        .pick(&Ray::new(Vec3::new(20.0, 9.0, 0.0), Vec3::NEG_Y))
        .unwrap();
    assert_eq!((hit.face, hit.distance), (Some(4), 8.0));
    assert_eq!(
        scene
            .slot_of(object(&scene, "ramp"), hit.surface)
            .as_deref(),
        Some("trim")
    );
    let plaster = Barcode::new("demo", "materials/plaster.dh-mat");
    assert_eq!(scene.material_at(&hit), Some(&plaster));
    assert_eq!(
        scene.level().receivers[2].materials,
        [Some(plaster.clone()), Some(plaster)]
    );
    assert!(scene.collides_by_hull(hit.object));
    let on_box = scene
        .pick(&Ray::new(Vec3::new(2.0, 1.0, -9.0), Vec3::Z))
        .unwrap();
    assert_eq!(
        on_box.face,
        Some(solid(&scene, "wall").face_toward(DVec3::NEG_Z))
    );
}

#[test]
fn a_new_brush_is_textured_as_the_unit_box_is_and_tiles_with_its_neighbour() {
    let mut scene = open(YARD);
    for x in [20.3, 21.3] {
        let record = dh_world::fresh_record("dh.brush", Vec3::new(x, 0.0, 0.0), &scene).unwrap();
        let follows = scene.last_place();
        scene.apply(&Edit::Insert { record, follows }).unwrap();
    }
    let seam = dvec3(20.8, 0.5, 0.5);
    let [left, right] = ["brush", "brush2"].map(|id| uv(&solid(&scene, id), DVec3::Z, seam));
    assert_eq!((left, right), (dvec2(20.8, -0.5), dvec2(20.8, -0.5)));
    assert_eq!(save(&scene, YARD).matches("shift").count(), 1);
    for vertex in &mesh(&scene, "brush").mesh.vertices {
        let cube = dh_geometry::Mesh::unit_box().vertices;
        let twin = cube.iter().find(|it| it.normal == vertex.normal).unwrap();
        assert_eq!(vertex.tangent, twin.tangent);
    }
}

#[test]
fn textures_lock_fit_and_wrap_round_an_edge() {
    let ramp = solid(&open(YARD), "ramp");
    let turn = DQuat::from_rotation_x(0.7);
    let by = DAffine3::from_scale_rotation_translation(dvec3(-2.0, 1.0, 3.0), turn, DVec3::ONE);
    let [on, off] =
        [TextureLock::On, TextureLock::Off].map(|it| brush::transform(&ramp, &by, it).unwrap());
    let on_face = |brush: &Brush, face: usize, alignment: Alignment, point| {
        alignment
            .projection(brush.faces()[face].plane.normal())
            .uv(point)
    };
    for (index, face) in ramp.faces().iter().enumerate() {
        let (old, new) = (face.data.alignment, on.faces()[index].data.alignment);
        assert_eq!(off.faces()[index].data, face.data);
        let fitted = old.fitted(face.plane.normal(), ramp.polygon(index), dvec2(2.0, 1.0));
        let (mut min, mut max) = (DVec2::MAX, DVec2::MIN);
        for corner in ramp.polygon(index) {
            let moved = on_face(&on, index, new, by.transform_point3(corner));
            assert!(moved.abs_diff_eq(on_face(&ramp, index, old, corner), 1e-7));
            let place = on_face(&ramp, index, fitted, corner);
            (min, max) = (min.min(place), max.max(place));
        }
        assert!(min.abs_diff_eq(DVec2::ZERO, 1e-7) && max.abs_diff_eq(dvec2(2.0, 1.0), 1e-7));
    }
    let (side, slope) = (&ramp.faces()[1], &ramp.faces()[4]);
    let wrapped = side.data.alignment.wrapped(&side.plane, &slope.plane);
    for shared in [dvec3(9.0, 0.0, -2.0), dvec3(9.0, 2.0, 2.0)] {
        let there = on_face(&ramp, 1, side.data.alignment, shared);
        assert!(on_face(&ramp, 4, wrapped, shared).abs_diff_eq(there, 1e-7));
    }
    let [u, v] = wrapped.projection(slope.plane.normal()).gradients;
    assert!(u.cross(v).abs_diff_eq(-slope.plane.normal(), 1e-7));
}

#[test]
fn a_broken_brush_is_reported_and_kept_and_no_edit_can_state_one() {
    let broken = YARD.replace("      { \"plane\": [0, -1, 0, 0] },\n", "");
    let said = read(&broken).1.to_string();
    assert!(
        said.starts_with("yard.dh-map(10,") && said.contains("side open"),
        "{said}"
    );
    let mut scene = open(&broken);
    assert!(object(&scene, "ramp").shape().is_none());
    let deleted = run(&mut scene, "scene.delete ramp");
    scene.apply_all(deleted.inverse).unwrap();
    run(&mut scene, "scene.transform ramp 11 0 0");
    assert_eq!(
        save(&scene, &broken),
        broken.replace("[10, 0, 0]", "[11, 0, 0]")
    );

    for (text, words) in [
        (
            r#"scene.set ramp dh.brush faces [{"plane":[1,0,0,1]}]"#,
            "side open",
        ),
        (r#"scene.put wall dh.brush {"faces":[{}]}"#, "face 1"),
        (
            r#"scene.insert wall {"$type":"brush","id":"a","faces":[{"plane":[1,0,0,1]}]}"#,
            "side open",
        ),
        ("scene.remove ramp dh.brush", "cannot lose"),
        ("brush.push ramp 0 -1 0 -5", "no volume"),
        ("brush.hollow wall 1", "no room"),
        ("brush.intersect wall ramp", "nothing in common"),
        ("brush.snap wall 100", "no volume"),
        ("brush.clip wall 0 -1 0 0 1 0", "nothing would be left"),
        ("brush.subtract wall wall", "own cutter"),
    ] {
        let said = refusal(&mut open(YARD), text);
        assert!(said.contains(words), "{text}: {said}");
    }
}

#[test]
fn a_piece_of_a_piece_takes_the_next_number_of_the_stem() {
    let mut scene = open(YARD);
    run(&mut scene, "brush.clip wall 0 0 0 1 0 0 both");
    run(&mut scene, "brush.clip wall-2 2 0 0 1 0 0 both");
    assert!(scene.is_name_taken("wall-3") && !scene.is_name_taken("wall-2-2"));
}
