//! Heightfields: rays against brute force, levels of detail with no cracks, and dabs.

use std::collections::HashMap;

use dh_geometry::heightfield::{Dab, Grid, Heightfield, Node, Patch, Region, Sculpt};
use dh_geometry::{Ray, TriangleTree};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::point;

fn rough(side: u32, chance: &mut fastrand::Rng) -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(side, 100.0));
    for _ in 0..4 {
        let start = UVec2::new(chance.u32(..side), chance.u32(..side));
        let region = Region::new(start, start + 40).within(field.grid().whole());
        let height = chance.f32() * 40.0;
        field.write_heights(&Patch::from_fn(region, |_| chance.f32() * height - 2.0));
    }
    field
}

#[test]
fn a_ray_meets_what_it_meets_among_the_same_triangles() {
    let chance = &mut fastrand::Rng::with_seed(1);
    let field = rough(65, chance);
    let mesh = field.whole_mesh(65);
    assert_eq!(mesh.bounds(), field.bounds());
    assert_eq!(mesh.triangle_count(), field.triangle_count());
    let (tree, mut met) = (TriangleTree::new(&mesh), 0);
    for _ in 0..500 {
        let ray = Ray::new(point(chance, 60.0), point(chance, 1.0).normalize());
        let wanted = tree.hit(&ray, 90.0).map_or(-1.0, |it| it.distance);
        let found = field.hit(&ray, 90.0).map_or(-1.0, |it| it.0);
        assert!((wanted - found).abs() < 2e-3, "{ray:?}: {found}, {wanted}");
        met += usize::from(found > 0.0);
    }
    assert!(met > 50);
    // Straight down a vertex, an edge and the rim, where a ray could slip through.
    for sample in field.grid().whole().samples().step_by(8) {
        for shift in [0.0, 0.5] {
            let place = (field.grid().place(sample) + shift).min(Vec2::splat(50.0));
            let down = Ray::new(Vec3::new(place.x, 50.0, place.y), Vec3::NEG_Y);
            let (distance, normal) = field.hit(&down, f32::INFINITY).unwrap();
            assert!((50.0 - distance - field.height_at(place).unwrap()).abs() < 1e-3);
            assert!(normal.y > 0.0 && field.normal_at(place).unwrap().y > 0.0);
        }
    }
    assert_eq!(field.height_at(Vec2::new(50.1, 0.0)), None);
}

#[test]
fn the_nodes_for_any_eye_make_one_sheet_with_no_cracks() {
    let mut seams_seen = std::collections::HashSet::new();
    for seed in 0..12 {
        let chance = &mut fastrand::Rng::with_seed(seed);
        let field = rough(513, chance);
        let eye = point(chance, 50.0) * Vec3::new(1.0, 0.1, 1.0);
        let (mut edges, mut area) = (HashMap::new(), 0.0);
        for (node, seams) in field.select(eye, 0.05 + chance.f32() * 0.5) {
            seams_seen.insert(seams);
            let points: Vec<Vec3> = field.points(node).collect();
            for corners in seams.indices().as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|index| points[index as usize]);
                let upward = (b - a).cross(c - a).y / 2.0;
                assert!(upward > 0.0, "seed {seed}: a triangle is turned over");
                area += f64::from(upward);
                for ends in [[a, b], [b, c], [c, a]] {
                    let [from, to] = ends.map(|it| it.to_array().map(f32::to_bits));
                    if edges.remove(&[to, from]).is_none() {
                        edges.insert([from, to], ends);
                    }
                }
            }
        }
        assert!((area - 1e4).abs() < 0.1, "seed {seed}: {area} m²");
        for [from, to] in edges.into_values() {
            let is_rim = ((from + to) / 2.0).xz().abs().max_element() == 50.0;
            assert!(is_rim, "seed {seed}: a crack from {from} to {to}");
        }
    }
    assert!(seams_seen.len() >= 9, "{seams_seen:?}");
}

#[test]
fn a_sample_has_one_vertex_at_every_level() {
    let field = rough(65, &mut fastrand::Rng::with_seed(3));
    let [fine, coarse] = [0, 1].map(|level| {
        let place = UVec2::ZERO;
        field.mesh(Node { level, place }, Default::default())
    });
    for at in Region::new(UVec2::ZERO, UVec2::splat(17)).samples() {
        let index = (at.y * 33 + at.x) as usize;
        assert_eq!(coarse.vertices[index], fine.vertices[2 * index]);
        let share = field.grid().share(coarse.vertices[index].position.xz());
        assert!(coarse.charts.corners[index].uv().abs_diff_eq(share, 1e-4));
    }
}

#[test]
fn only_the_tiles_that_differ_are_changes() {
    let before = rough(4097, &mut fastrand::Rng::with_seed(4));
    let changes = |new: &Heightfield| {
        let mut found = Vec::new();
        new.changes(&before, 0, |node| found.push(node.place.to_array()));
        found.sort_unstable();
        found
    };
    let (mut after, at) = (before.clone(), UVec2::new(64, 70));
    let one = |height| Patch::filled(Region::new(at, at + 1), height);
    after.write_heights(&one(99.0));
    assert_eq!(changes(&after), [[1, 2], [2, 2]]);
    assert_eq!(after.bounds().max.y, 99.0);
    after.write_heights(&one(before.height(at)));
    assert!(changes(&after).is_empty() && after.bounds() == before.bounds());
    assert!(changes(&rough(4097, &mut fastrand::Rng::with_seed(4))).is_empty());
}

#[test]
fn dabs_fade_to_their_rim_and_smoothing_spares_a_slope() {
    let grid = Grid::new(65, 64.0);
    let dab = Dab {
        center: Vec2::new(-28.0, 0.0),
        radius: Vec2::splat(8.0),
        strength: 1.0,
        falloff: 0.5,
    };
    let mut slope = Patch::from_fn(grid.whole(), |at| at.x as f32 * 0.5);
    let (middle, raised) = (UVec2::new(4, 32), dab.sculpt(Sculpt::Raise, grid, &slope));
    let outward = [0, 4, 6, 8].map(|it| raised[middle + UVec2::X * it]);
    assert_eq!(outward, [1.0, 1.0, 0.5, 0.0]);
    assert_eq!(dab.sculpt(Sculpt::Lower, grid, &slope)[middle], -1.0);
    assert_eq!(dab.sculpt(Sculpt::Flatten(5.0), grid, &slope)[middle], 3.0);
    let smoothed = dab.sculpt(Sculpt::Smooth, grid, &slope);
    assert!(smoothed.values().iter().all(|it| it.abs() < 1e-5));
    slope[middle] += 25.0;
    assert_eq!(dab.sculpt(Sculpt::Smooth, grid, &slope)[middle], -24.0);

    let painted = dab.paint(2, grid, &Patch::filled(grid.whole(), [0.5, 0.5, 0.0, 0.0]));
    assert_eq!(painted[middle + UVec2::X * 6], [0.25, 0.25, 0.5, 0.0]);
}

#[test]
fn resampling_keeps_the_corners_and_a_slope() {
    for (across, along) in [(2, 2), (33, 33), (129, 65), (100, 7)] {
        let size = UVec2::new(across, along);
        let ramp =
            |at: UVec2, size: UVec2| (at.as_vec2() / (size - 1).as_vec2()).dot(Vec2::new(3.0, 1.0));
        let resampled =
            Patch::from_fn(Region::new(UVec2::ZERO, size), |at| ramp(at, size)).resampled(33);
        for at in resampled.region().samples() {
            assert!(
                (resampled[at] - ramp(at, UVec2::splat(33))).abs() < 3e-3,
                "{size} {at}"
            );
        }
    }
}
