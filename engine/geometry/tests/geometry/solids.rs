//! Convex solids: closed after every operation, true in volume, and exact on the grid.

use dh_geometry::solid::{
    Axis, Convex, Invalid, MOST_FACES, Plane, Primitive, mirror, quarter_turns,
};
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, DVec4, dvec3};

type Solid = Convex<usize>;

const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

/// Each face carries its first index.
fn numbered(solid: &Solid) -> Solid {
    let mut numbers = 0..;
    solid.map(|_| numbers.next().unwrap())
}

fn cuboid(min: [f64; 3], max: [f64; 3]) -> Solid {
    numbered(&Solid::cuboid(min.into(), max.into(), 0).unwrap())
}

fn shape(primitive: Primitive, size: [f64; 3], axis: Axis) -> Vec<Solid> {
    (primitive.fill([DVec3::ZERO, size.into()], axis, false, 0)).unwrap()
}

fn grid_point(chance: &mut Rng, steps: i32, grid: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| f64::from(chance.i32(-steps..=steps)))) * grid
}

fn free_turn(chance: &mut Rng) -> DAffine3 {
    let axis = crate::point(chance, 1.0).as_dvec3().normalize();
    DAffine3::from_quat(DQuat::from_axis_angle(axis, chance.f64() * 6.0))
}

fn on_grid(chance: &mut Rng, grid: f64) -> Solid {
    loop {
        let count = chance.usize(4..10);
        let points: Vec<DVec3> = (0..count).map(|_| grid_point(chance, 6, grid)).collect();
        match Solid::hull(&points, 0) {
            Ok(solid) => return numbered(&solid),
            Err(why) => assert_eq!(why, Invalid::Empty, "{points:?}"),
        }
    }
}

fn any(chance: &mut Rng) -> Solid {
    let solid = match chance.u8(..4) {
        0 => shape(Primitive::Box, [1.0, 2.0, 0.5], Axis::Y).remove(0),
        1 => shape(Primitive::Cone { sides: 9 }, [2.0; 3], Axis::Y).remove(0),
        _ => on_grid(chance, 0.25),
    };
    match chance.bool() {
        true => numbered(&solid.transform(&free_turn(chance)).unwrap()),
        false => numbered(&solid),
    }
}

fn reread(solid: &Solid) -> Solid {
    let sides = solid.faces().iter().map(|face| {
        let written = face.plane.equation().to_array().map(|it| it.to_string());
        let equation = DVec4::from(written.map(|it| it.parse().unwrap()));
        (Plane::from_equation(equation).unwrap(), face.data)
    });
    Solid::from_planes(sides).unwrap()
}

#[track_caller]
fn assert_sound(solid: &Solid) {
    let mut edges = Vec::new();
    for (index, face) in solid.faces().iter().enumerate() {
        let next = face.corners.iter().cycle().skip(1);
        edges.extend(face.corners.iter().zip(next));
        assert!(solid.face_area(index) > -1e-9);
        assert!((solid.polygon(index)).all(|corner| face.plane.height(corner).abs() < 1e-5));
        assert!((solid.vertices().iter()).all(|it| face.plane.height(*it) < 1e-5));
    }
    for (from, to) in &edges {
        assert_eq!(edges.iter().filter(|it| **it == (*to, *from)).count(), 1);
    }
    let (vertices, faces) = (solid.vertices().len(), solid.faces().len());
    assert_eq!(vertices + faces, solid.edges().count() + 2);
    assert!(solid.volume() > 0.0);
    assert_eq!(&reread(solid), solid);
}

#[track_caller]
fn assert_on_grid(solid: &Solid, steps_to_the_metre: f64) {
    for vertex in solid.vertices() {
        let round = (*vertex * steps_to_the_metre).round() / steps_to_the_metre;
        assert_eq!(*vertex, round);
    }
}

fn volume(solids: &[Solid]) -> f64 {
    solids.iter().map(Solid::volume).sum()
}

#[test]
fn every_operation_leaves_closed_convex_solids() {
    let (mut chance, mut made) = (Rng::with_seed(1), [0; 12]);
    for _ in 0..150 {
        let mut solid = any(&mut chance);
        for _ in 0..8 {
            let face = chance.usize(..solid.faces().len());
            let vertex = chance.usize(..solid.vertices().len());
            let (offset, other) = (grid_point(&mut chance, 2, 0.25), any(&mut chance));
            let one = |solid: Solid| vec![solid];
            let operation = chance.usize(..made.len());
            let outcome = match operation {
                0 => solid.push(face, offset.x).map(one),
                1 => solid.extrude(face, 0.25).map(one),
                2 => solid.move_vertices(&[vertex], offset).map(one),
                3 => (solid.move_vertices(&solid.edges().next().unwrap(), offset)).map(one),
                4 => solid
                    .move_vertices(&solid.faces()[face].corners, offset)
                    .map(one),
                5 => solid.snap(0.25).map(one),
                6 => solid.subtract(&other),
                7 => solid.intersect(&other).map(Vec::from_iter),
                8 => Solid::merge(&[solid.clone(), other]).map(one),
                9 => solid.hollow(0.125),
                10 => solid.clip(other.faces()[0].plane).map(Vec::from_iter),
                _ => solid.transform(&free_turn(&mut chance)).map(one),
            };
            assert_ne!(
                outcome.as_ref().err(),
                Some(&Invalid::Degenerate),
                "{operation} by {offset} of {:?}",
                solid.vertices()
            );
            for result in outcome.into_iter().flatten() {
                assert_sound(&result);
                made[operation] += 1;
                solid = result;
            }
        }
    }
    assert!(made.iter().all(|count| *count > 20), "{made:?}");
}

#[test]
fn what_is_left_and_what_is_taken_sum_to_the_whole() {
    let (mut chance, mut met) = (Rng::with_seed(2), 0);
    for _ in 0..300 {
        let (a, b) = (any(&mut chance), any(&mut chance));
        let (pieces, common) = (a.subtract(&b).unwrap(), a.intersect(&b).unwrap());
        met += usize::from(common.is_some());
        let sum = volume(&pieces) + volume(common.as_slice());
        assert!((sum - a.volume()).abs() < 1e-6, "{sum} of {}", a.volume());
        assert!(pieces.len() <= b.faces().len());
        assert!((pieces.iter()).all(|piece| piece.intersect(&b) == Ok(None)));
    }
    assert!(met > 150);
}

#[test]
fn a_doorway_leaves_two_posts_and_a_lintel_lined_with_the_cutters_faces() {
    let wall = cuboid([-3.0, 0.0, 0.0], [3.0, 3.0, 0.5]);
    let cutter = cuboid([-0.5, 0.0, -1.0], [0.5, 2.0, 1.0]).map(|_| 9);
    let pieces = wall.subtract(&cutter).unwrap();
    let volumes: Vec<f64> = pieces.iter().map(Solid::volume).collect();
    assert_eq!(volumes, [3.75, 3.75, 0.5]);
    let facing = |piece: &Solid, way| piece.faces()[piece.face_toward(way)].data;
    assert_eq!(facing(&pieces[2], DVec3::NEG_Y), 9);
    assert_eq!(facing(&pieces[2], DVec3::Z), 4);
    assert_eq!(Solid::merge(&pieces).unwrap().volume(), 9.0);
    assert_eq!(wall.hollow(0.125).unwrap().len(), 6);
    assert_eq!(wall.hollow(0.25), Err(Invalid::NoRoom));
}

#[test]
fn four_quarter_turns_or_two_mirrors_give_the_same_numbers() {
    let mut chance = Rng::with_seed(3);
    for round in 0..120 {
        let (solid, pivot) = match round % 3 {
            0 => (any(&mut chance), DVec3::ZERO),
            1 => (on_grid(&mut chance, 0.1), grid_point(&mut chance, 900, 0.1)),
            _ => (
                on_grid(&mut chance, 0.25),
                grid_point(&mut chance, 900, 0.25),
            ),
        };
        let axis = AXES[chance.usize(..3)];
        for (transform, times) in [
            (quarter_turns(axis, 1, pivot), 4),
            (mirror(axis, pivot.x), 2),
        ] {
            let again = |solid: Solid, _| solid.transform(&transform).unwrap();
            assert_eq!((0..times).fold(solid.clone(), again), solid);
        }
    }
    let turn = quarter_turns(Axis::Y, 1, DVec3::ZERO);
    assert_eq!(turn.transform_point3(DVec3::X), DVec3::NEG_Z);
}

#[test]
fn a_pushed_face_of_an_angled_brush_stays_on_the_grid() {
    for size in [[1.0, 1.0, 2.0], [1.0, 3.0, 4.0], [2.0, 1.0, 1.0]] {
        let wedge = shape(Primitive::Wedge, size, Axis::Z).remove(0);
        for face in 0..5 {
            let mut solid = wedge.clone();
            for _ in 0..20 {
                solid = solid.push(face, solid.snap_push(face, 0.6, 0.25)).unwrap();
                assert_on_grid(&solid, 4.0);
            }
            assert!(solid.volume() > 2.0 * wedge.volume());
        }
    }
}

#[test]
fn a_hundred_free_turns_each_saved_and_reopened_keep_every_face() {
    let mut chance = Rng::with_seed(4);
    for _ in 0..8 {
        let first = any(&mut chance);
        let (mut solid, mut all) = (first.clone(), DAffine3::IDENTITY);
        for _ in 0..100 {
            let turn = free_turn(&mut chance);
            (solid, all) = (reread(&solid.transform(&turn).unwrap()), turn * all);
        }
        assert_eq!(solid.faces().len(), first.faces().len());
        assert_eq!(solid.vertices().len(), first.vertices().len());
        let mut corners = first.vertices().iter();
        assert!(corners.all(|it| solid.vertex_at(all.transform_point3(*it)).is_some()));
    }
}

#[test]
fn snapping_a_turned_brush_gives_a_solid_on_the_grid_or_a_refusal() {
    let (mut chance, mut refused) = (Rng::with_seed(5), 0);
    for round in 0..200 {
        let turned = any(&mut chance).transform(&free_turn(&mut chance)).unwrap();
        let steps = [10.0, 4.0, 1.0, 0.25][round % 4];
        match turned.snap(1.0 / steps) {
            Ok(snapped) => {
                assert_sound(&snapped);
                assert_on_grid(&snapped, steps);
            }
            Err(why) => {
                assert_eq!(why, Invalid::Empty);
                refused += 1;
            }
        }
    }
    assert!((1..100).contains(&refused));
}

#[test]
fn hundreds_of_vertex_moves_far_from_the_origin_never_leave_the_grid() {
    let (mut chance, mut moves) = (Rng::with_seed(6), 0);
    for steps in [10.0, 32.0] {
        let mut solid = cuboid([900.0, 0.0, -700.0], [904.0, 4.0, -696.0]);
        for _ in 0..400 {
            let vertex = chance.usize(..solid.vertices().len());
            let offset = grid_point(&mut chance, 3, 1.0 / steps);
            if let Ok(moved) = solid.move_vertices(&[vertex], offset) {
                assert_on_grid(&moved, steps);
                (solid, moves) = (moved, moves + 1);
            }
        }
    }
    assert!(moves > 600, "{moves}");
}

#[test]
fn a_bent_face_splits_and_joins_again() {
    let cube = cuboid([0.0; 3], [1.0; 3]);
    let corner = cube.vertex_at(DVec3::ONE).unwrap();
    let bent = cube.move_vertices(&[corner], DVec3::Y * 0.5).unwrap();
    let carried: Vec<usize> = bent.faces().iter().map(|face| face.data).collect();
    assert_eq!(carried, [0, 1, 2, 2, 3, 4, 5]);
    let raised = bent.vertex_at(dvec3(1.0, 1.5, 1.0)).unwrap();
    assert_eq!(
        bent.move_vertices(&[raised], DVec3::Y * -0.5),
        Ok(cube.clone())
    );

    let welded = cube.move_vertices(&[corner], DVec3::NEG_Y).unwrap();
    assert_eq!(welded.vertices().len(), 7);
    assert_eq!(
        cube.remove_vertices(&[corner]).unwrap().volume(),
        welded.volume()
    );
    let roofed = cube.add_vertex(dvec3(0.5, 2.0, 0.5)).unwrap();
    assert_eq!(roofed.faces().len(), 9);
}

#[test]
fn an_impossible_edit_is_refused_by_its_reason() {
    let cube = cuboid([0.0; 3], [1.0; 3]);
    let corner = cube.vertex_at(DVec3::ONE).unwrap();
    let inward = cube.move_vertices(&[corner], DVec3::splat(-0.5));
    assert_eq!(inward, Err(Invalid::SwallowsVertex));
    let top = &cube.faces()[2].corners;
    assert_eq!(cube.move_vertices(top, DVec3::NEG_Y), Err(Invalid::Empty));
    assert_eq!(
        cube.move_vertices(top, DVec3::Y * -2.0),
        Err(Invalid::InsideOut)
    );
    assert_eq!(cube.push(0, -1.0), Err(Invalid::Empty));
    assert_eq!(cube.push(0, 20_000.0), Err(Invalid::TooFar));
    assert_eq!(cube.push(0, f64::NAN), Err(Invalid::NoPlane));
    assert_eq!(cube.push(6, 1.0), Err(Invalid::OutOfRange));
    let bevel = Plane::through(DVec3::splat(0.9), DVec3::ONE).unwrap();
    let bevelled = cube.clip(bevel).unwrap().unwrap();
    assert_eq!(bevelled.push(6, 1.0), Err(Invalid::LosesFace));
    let five = cube.faces()[..5].iter().map(|face| (face.plane, 0));
    assert_eq!(Solid::from_planes(five), Err(Invalid::Open));
    let mut chance = Rng::with_seed(7);
    let ball = (0..MOST_FACES).map(|_| crate::point(&mut chance, 1.0).as_dvec3().normalize());
    assert_eq!(
        Solid::hull(&Vec::from_iter(ball), 0),
        Err(Invalid::TooManyFaces)
    );
}

#[test]
fn each_primitive_fills_its_box_along_each_axis() {
    let arch = Primitive::Arch {
        segments: 7,
        thickness: 0.25,
    };
    for (primitive, solids, faces, share) in [
        (Primitive::Box, 1, 6, 1.0..1.01),
        (Primitive::Wedge, 1, 5, 0.49..0.51),
        (Primitive::Cylinder { sides: 8 }, 1, 10, 0.82..0.84),
        (Primitive::Cylinder { sides: 128 }, 1, 130, 0.78..0.79),
        (Primitive::Cone { sides: 32 }, 1, 33, 0.26..0.27),
        (Primitive::Stairs { steps: 4 }, 4, 6, 0.62..0.63),
        (arch, 7, 6, 0.1..0.3),
    ] {
        for axis in AXES {
            let made = shape(primitive, [2.0, 3.0, 4.0], axis);
            made.iter().for_each(assert_sound);
            assert_eq!((made.len(), made[0].faces().len()), (solids, faces));
            assert!(share.contains(&(volume(&made) / 24.0)), "{primitive:?}");
            let bounds = Solid::merge(&made).unwrap().bounds();
            assert_eq!(bounds, [DVec3::ZERO, dvec3(2.0, 3.0, 4.0)]);
        }
    }
}
