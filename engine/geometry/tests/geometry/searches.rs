//! Searches for the least score, against brute force.

use dh_geometry::{Aabb, BoxTree, Mesh, TriangleTree, Vertex};
use glam::Vec3;

use crate::point;

fn gap(bounds: &Aabb, from: Vec3) -> f32 {
    from.distance(from.clamp(bounds.min, bounds.max))
}

#[test]
fn a_search_finds_the_nearest_corner_and_looks_at_few_others() {
    let mut chance = fastrand::Rng::with_seed(5);
    let mut mesh = Mesh::default();
    for _ in 0..10_000 {
        let centre = point(&mut chance, 50.0);
        mesh.vertices.extend([(); 3].map(|()| Vertex {
            position: centre + point(&mut chance, 0.5),
            ..Vertex::default()
        }));
    }
    mesh.indices = (0..30_000).collect();
    let tree = TriangleTree::new(&mesh);
    for _ in 0..20 {
        let from = point(&mut chance, 60.0);
        let (mut best, mut visits) = (f32::INFINITY, 0);
        let visit = |corner: Vec3| {
            visits += 1;
            best = best.min(corner.distance(from));
            best
        };
        tree.search(f32::INFINITY, |bounds| gap(bounds, from), visit);
        let distances = mesh
            .vertices
            .iter()
            .map(|each| each.position.distance(from));
        assert_eq!(best, distances.fold(f32::INFINITY, f32::min));
        assert!(visits < 300, "{visits} of 30,000");
    }
}

#[test]
fn a_search_visits_exactly_the_boxes_under_its_limit() {
    let mut chance = fastrand::Rng::with_seed(6);
    let boxes: Vec<Aabb> = (0..500)
        .map(|_| Aabb::from_center_size(point(&mut chance, 20.0), Vec3::ONE))
        .collect();
    let tree: BoxTree = (0..).zip(boxes.iter().copied()).collect();
    let least = |bounds: &Aabb| gap(bounds, Vec3::ZERO);
    let mut found = Vec::new();
    tree.search(10.0, least, |key| {
        found.push(key as usize);
        10.0
    });
    found.sort_unstable();
    let near: Vec<usize> = (0..500).filter(|key| least(&boxes[*key]) < 10.0).collect();
    assert!(!near.is_empty());
    assert_eq!(found, near);
    BoxTree::new().search(10.0, least, |_| panic!("an empty tree has no box"));
}
