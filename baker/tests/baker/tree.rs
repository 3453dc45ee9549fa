//! The trees and the processor's rays, against brute force.

use dh_baker::tree::{Binary, Child, Rays, Wide};
use dh_baker::{BakeError, Control};
use fastrand::Rng;
use glam::{Quat, Vec3};

type Triangle = [Vec3; 3];

fn point(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Small triangles, with a long thin one in every ten.
fn scatter(rng: &mut Rng, count: usize) -> Vec<Triangle> {
    let triangle = |index| {
        let (at, length) = (point(rng) * 10.0, if index % 10 == 0 { 15.0 } else { 1.0 });
        [at, at + point(rng), at + point(rng) * length]
    };
    (0..count).map(triangle).collect()
}

fn build(triangles: &[Triangle]) -> Binary {
    Binary::build(triangles, &Control::default()).unwrap()
}

fn both_paths(triangles: &[Triangle], special: fn(u32) -> bool) -> [Rays; 2] {
    let binary = build(triangles);
    let rays = || Rays::new(&binary, triangles, special);
    [rays(), rays().portable()]
}

/// The distance, the two weights and the side, in double precision.
fn meet(triangle: &Triangle, origin: Vec3, direction: Vec3) -> Option<(Vec3, bool)> {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    let (offset, direction) = (origin.as_dvec3() - a, direction.as_dvec3());
    let normal = (b - a).cross(c - a);
    let facing = -direction.dot(normal);
    let u = (c - a).dot(offset.cross(direction)) / facing;
    let v = (a - b).dot(offset.cross(direction)) / facing;
    let found = glam::dvec3(offset.dot(normal) / facing, u, v);
    (found.min_element() > 0.0 && u + v < 1.0).then(|| (found.as_vec3(), facing < 0.0))
}

fn depth(wide: &Wide, node: u32) -> u32 {
    let children = wide.nodes[node as usize].children.iter();
    let depths = children.map(|(_, child)| match child {
        Child::Node(index) => depth(wide, *index),
        Child::Leaf(_) => 0,
    });
    1 + depths.max().unwrap_or(0)
}

#[test]
fn rays_find_what_brute_force_finds() {
    let (mut rng, mut hits) = (Rng::with_seed(1), 0);
    for count in [0, 1, 2, 5, 40, 3000] {
        let triangles = scatter(&mut rng, count);
        let paths = both_paths(&triangles, |triangle| triangle % 3 == 0);
        let accept = |triangle: u32, u: f32, _| {
            assert_eq!(triangle % 3, 0);
            u < 0.3
        };
        for index in 0..600 {
            let origin = point(&mut rng) * 10.0;
            let direction = match index % 4 {
                0 => Vec3::AXES[index % 3] * if rng.bool() { 1.0 } else { -1.0 },
                _ => point(&mut rng),
            };
            let max = if rng.bool() { f32::INFINITY } else { 5.0 };
            let expected = (0_u32..)
                .zip(&triangles)
                .filter_map(|(index, each)| Some((index, meet(each, origin, direction)?)))
                .filter(|(index, (at, _))| at.x < max && (index % 3 != 0 || at.y < 0.3))
                .min_by(|a, b| a.1.0.x.total_cmp(&b.1.0.x));
            let [found, portable] =
                [0, 1].map(|n| paths[n].nearest(origin, direction, max, accept));
            assert_eq!(found, portable);
            assert_eq!(found.map(|hit| hit.triangle), expected.map(|hit| hit.0));
            for rays in &paths {
                assert_eq!(
                    rays.blocked(origin, direction, max, accept),
                    found.is_some()
                );
            }
            if let (Some(hit), Some((_, (at, back)))) = (found, expected) {
                assert!(Vec3::new(hit.distance, hit.u, hit.v).abs_diff_eq(at, 2e-3));
                assert_eq!(hit.back, back);
                hits += 1;
            }
        }
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn no_ray_leaves_a_sealed_room_by_an_edge_or_a_corner() {
    let mut rng = Rng::with_seed(2);
    let turned = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
    for (turn, center) in [(Quat::IDENTITY, 0.0), (turned, 0.0), (turned, 3000.0)] {
        let mut triangles = Vec::new();
        for (axis, side, cell) in (0..6 * 36).map(|n| (n % 3, n / 3 % 2, n / 6)) {
            let corner = |across: usize, along: usize| {
                let mut steps = [side * 6, cell % 6 + across, cell / 6 + along];
                steps.rotate_right(axis);
                turn * (Vec3::from(steps.map(|step| step as f32)) - 3.0) + center
            };
            triangles.push([corner(0, 0), corner(1, 0), corner(1, 1)]);
            triangles.push([corner(0, 0), corner(1, 1), corner(0, 1)]);
        }
        for rays in both_paths(&triangles, |_| false) {
            for index in 0..30_000 {
                let corners = triangles[rng.usize(..triangles.len())];
                let share = if rng.bool() { rng.f32() } else { 0.0 };
                let target = corners[index % 3].lerp(corners[(index + 1) % 3], share);
                let origin = point(&mut rng) * (index % 2) as f32 + center;
                let direction = (target - origin).normalize();
                assert!(rays.blocked(origin, direction, 10.0, |_, _, _| true));
            }
        }
    }
}

#[test]
fn the_tree_is_the_same_on_any_number_of_threads_and_holds_every_triangle() {
    let triangles = scatter(&mut Rng::with_seed(3), 40_000);
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        (pool.unwrap()).install(|| Wide::collapse(&build(&triangles), 3, 1.0, 0.3))
    });
    assert!(one == five);
    let mut held = Vec::new();
    for node in &one.nodes {
        assert!((2..=8).contains(&node.children.len()));
        for (_, child) in &node.children {
            if let Child::Leaf(range) = child {
                assert!((1..=3).contains(&range.len()));
                held.extend(range.clone().map(|index| one.order[index as usize]));
            }
        }
    }
    assert!((40_001..=52_000).contains(&held.len()), "{}", held.len());
    held.sort_unstable();
    held.dedup();
    assert_eq!(held.len(), triangles.len());
}

#[test]
fn no_input_makes_the_tree_too_deep() {
    let unit = [Vec3::X, Vec3::Y, Vec3::Z];
    let nested = (-400..400).map(|power| unit.map(|corner| corner * 1.1_f32.powi(power)));
    let extreme = [f32::MAX, f32::MIN, f32::NAN, f32::INFINITY, 0.0, 1e-44, 1.0];
    let extreme = extreme.map(|scale| unit.map(|corner| corner * scale));
    for triangles in [nested.collect(), vec![unit; 5000], extreme.repeat(50)] {
        let binary = build(&triangles);
        for node_cost in [0.0, 1.0] {
            assert!(depth(&Wide::collapse(&binary, 1, node_cost, 1.0), 0) <= Wide::MOST_DEPTH);
        }
        let rays = Rays::new(&binary, &triangles, |_| false);
        assert!(rays.blocked(Vec3::splat(0.3), Vec3::ONE, 1.0, |_, _, _| true));
        assert!(!rays.blocked(Vec3::NAN, Vec3::ONE, 1.0, |_, _, _| true));
        assert!(!rays.blocked(Vec3::ONE, Vec3::ZERO, 1.0, |_, _, _| true));
    }
}

#[test]
fn a_canceled_build_makes_nothing() {
    let control = Control::default();
    control.cancel();
    let built = Binary::build(&scatter(&mut Rng::with_seed(4), 100), &control);
    assert_eq!(built.err(), Some(BakeError::Canceled));
}
