//! The two hierarchies.

use std::collections::{BTreeMap, BTreeSet};

use dh_geometry::{Aabb, BoxTree, Mesh, Ray, TriangleTree, Vertex};
use glam::Vec3;

use crate::point;

fn mesh_of(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Mesh {
    let vertex = |position| Vertex {
        position,
        ..Vertex::default()
    };
    let vertices: Vec<Vertex> = triangles.into_iter().flatten().map(vertex).collect();
    let indices = (0..vertices.len() as u32).collect();
    Mesh {
        vertices,
        indices,
        ..Mesh::default()
    }
}

/// Möller and Trumbore's test, in double precision.
fn reference_hit(ray: &Ray, corners: [Vec3; 3]) -> Option<f32> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let (from, direction) = (ray.origin.as_dvec3() - a, ray.direction.as_dvec3());
    let (p, q) = (direction.cross(c - a), from.cross(b - a));
    let scale = (b - a).dot(p).recip();
    let (u, v, t) = (
        from.dot(p) * scale,
        direction.dot(q) * scale,
        (c - a).dot(q) * scale,
    );
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0).then_some(t as f32)
}

#[test]
fn the_nearest_triangle_is_the_one_brute_force_finds() {
    let mut chance = fastrand::Rng::with_seed(2);
    let mut hits = 0;
    for count in [0, 1, 4, 5, 17, 1500] {
        let mesh = mesh_of((0..count).map(|_| {
            let center = point(&mut chance, 5.0);
            [(); 3].map(|()| center + point(&mut chance, 1.0))
        }));
        let tree = TriangleTree::new(&mesh);
        for _ in 0..500 {
            let ray = Ray::new(point(&mut chance, 6.0), point(&mut chance, 2.0));
            let max = [f32::INFINITY, 1.5][chance.usize(..2)];
            let want = (0..)
                .zip(mesh.triangles())
                .filter_map(|(id, corners)| Some((id, reference_hit(&ray, corners)?)))
                .filter(|&(_, distance)| distance <= max)
                .min_by(|a, b| a.1.total_cmp(&b.1));
            let got = tree.hit(&ray, max);
            assert_eq!(got.map(|hit| hit.triangle), want.map(|hit| hit.0));
            if let (Some(got), Some(want)) = (got, want) {
                assert!((got.distance - want.1).abs() < 1e-3);
                hits += 1;
            }
        }
    }
    assert!(hits > 100);
}

#[test]
fn no_ray_slips_through_an_edge_or_a_corner() {
    let mut chance = fastrand::Rng::with_seed(3);
    for (offset, roughness) in [(0.0, 0.0), (0.0, 0.05), (900.3, 0.0), (900.3, 0.05)] {
        let heights: Vec<f32> = (0..21 * 21).map(|_| chance.f32() * roughness).collect();
        let at = |x: usize, z: usize| {
            Vec3::new(x as f32 * 0.7, heights[x * 21 + z], z as f32 * 0.3) + offset
        };
        let cells = (0..400).map(|cell| (cell / 20, cell % 20));
        let tree = TriangleTree::new(&mesh_of(cells.flat_map(|(x, z)| {
            let (first, last) = (at(x, z), at(x + 1, z + 1));
            [[first, at(x + 1, z), last], [first, last, at(x, z + 1)]]
        })));
        for _ in 0..4000 {
            let (x, z) = (chance.usize(1..19), chance.usize(1..19));
            let end = at(x + chance.usize(..2), z + chance.usize(..2));
            let target = at(x, z).lerp(end, chance.f32());
            let slanted = point(&mut chance, 0.5) + Vec3::Y;
            for direction in [Vec3::Y, -Vec3::Y, slanted, -slanted] {
                let ray = Ray::new(target - direction * 3.0, direction);
                let hit = tree.hit(&ray, f32::INFINITY);
                assert!(
                    hit.is_some_and(|hit| (hit.distance - 3.0).abs() < 1e-2),
                    "{ray:?}"
                );
            }
        }
    }
}

#[test]
fn broken_triangles_and_rays_are_harmless() {
    let real = [Vec3::ZERO, Vec3::X, Vec3::Z];
    let broken = [
        [Vec3::Y; 3],
        [Vec3::Y, Vec3::Y + Vec3::X, Vec3::Y - Vec3::X],
        [Vec3::Y, Vec3::NAN, Vec3::X],
        [Vec3::Y, Vec3::INFINITY, Vec3::X],
    ];
    let tree = TriangleTree::new(&mesh_of(broken.into_iter().chain([real; 300])));
    let hit = |direction| tree.hit(&Ray::new(Vec3::Y * 2.0, direction), f32::INFINITY);
    assert_eq!(hit(-Vec3::Y).map(|hit| hit.distance), Some(2.0));
    assert_eq!([Vec3::ZERO, Vec3::NAN].map(hit), [None, None]);
}

#[test]
fn a_changing_box_tree_agrees_with_a_list() {
    let mut chance = fastrand::Rng::with_seed(4);
    let any_box = |chance: &mut fastrand::Rng| {
        Aabb::from_center_size(point(chance, 8.0).round(), point(chance, 4.0).round())
    };
    let mut list: BTreeMap<u32, Aabb> = (0..150).map(|key| (key, any_box(&mut chance))).collect();
    let mut tree: BoxTree = list.clone().into_iter().collect();
    for step in 0..6000 {
        let key = chance.u32(..300);
        // The middle third only removes, until the tree is nearly bare.
        if (2000..4000).contains(&step) || chance.u8(..4) == 0 {
            tree.remove(key);
            list.remove(&key);
        } else {
            list.insert(key, any_box(&mut chance));
            [BoxTree::insert, BoxTree::update][step % 2](&mut tree, key, list[&key]);
        }
        assert_eq!(tree.len(), list.len());

        // Whole numbers make many rays graze a face or an edge.
        let ray = Ray::new(
            point(&mut chance, 9.0).round(),
            point(&mut chance, 1.2).round(),
        );
        if ray.direction == Vec3::ZERO {
            continue;
        }
        let want: BTreeMap<u32, f32> = list
            .iter()
            .filter_map(|(key, bounds)| Some((*key, bounds.hit(&ray)?)))
            .collect();
        let mut all = BTreeSet::new();
        tree.cast(&ray, |key, entry| {
            assert!(all.insert(key) && entry <= want[&key]);
            f32::INFINITY
        });
        assert!(all.iter().eq(want.keys()));

        let mut nearest = f32::INFINITY;
        tree.cast(&ray, |key, _| {
            nearest = nearest.min(want[&key]);
            nearest
        });
        assert_eq!(nearest, want.into_values().fold(f32::INFINITY, f32::min));

        let (region, mut found) = (any_box(&mut chance), BTreeSet::new());
        tree.overlapping(&region, |key| assert!(found.insert(key)));
        assert!(
            found
                .iter()
                .eq(list.keys().filter(|key| list[key].intersects(&region)))
        );
    }
}

#[test]
fn a_row_inserted_in_order_is_searched_without_visiting_it_all() {
    let mut tree = BoxTree::new();
    for key in 0..30_000 {
        tree.insert(
            key,
            Aabb::from_center_size(Vec3::X * key as f32 * 2.0, Vec3::ONE),
        );
    }
    let mut visited = Vec::new();
    tree.cast(&Ray::new(Vec3::X * 70_000.0, -Vec3::X), |key, entry| {
        visited.push(key);
        entry
    });
    assert_eq!(visited, [29_999]);
}
