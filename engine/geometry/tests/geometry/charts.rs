//! The chart cutter, on the shapes that trouble one.

use std::f32::consts::{PI, TAU};

use dh_geometry::{Mesh, Pose, Vertex};
use glam::{Vec2, Vec3};

/// A smooth surface over the unit square, with vertices of its own for each quad that `keep` wants.
fn patch(
    [columns, rows]: [u32; 2],
    at: impl Fn(f32, f32) -> Vec3,
    keep: impl Fn(u32, u32) -> bool,
) -> Mesh {
    let mut mesh = Mesh::default();
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    for (column, row) in cells.filter(|&(column, row)| keep(column, row)) {
        let first = mesh.vertices.len() as u32;
        for [right, up] in [[0, 0], [1, 0], [1, 1], [0, 1]] {
            let (u, v) = (
                (column + right) as f32 / columns as f32,
                (row + up) as f32 / rows as f32,
            );
            let (position, step) = (at(u, v), 1e-3);
            let normal = (at(u + step, v) - position).cross(at(u, v + step) - position);
            mesh.vertices.push(Vertex {
                position,
                normal: normal.normalize_or(Vec3::Y),
                uv: Vec2::new(right as f32, up as f32),
                ..Vertex::default()
            });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|it| first + it));
    }
    mesh
}

fn whole(cells: [u32; 2], at: impl Fn(f32, f32) -> Vec3) -> Mesh {
    patch(cells, at, |_, _| true)
}

fn around(angle: f32, radius: f32, height: f32) -> Vec3 {
    Vec3::new(angle.sin() * radius, height, angle.cos() * radius)
}

fn ball(cells: u32, bumps: f32) -> Mesh {
    whole([cells * 2, cells], |u, v| {
        let outward = around(u * TAU, (v * PI).sin(), -(v * PI).cos());
        let waves = (outward * 17.0).map(f32::sin).element_product();
        outward * 4.0 * (1.0 + waves * bumps)
    })
}

fn flat(mesh: &Mesh, triangle: usize) -> (usize, [Vec2; 3]) {
    let corners = [0, 1, 2].map(|it| mesh.charts.corners[mesh.indices[triangle * 3 + it] as usize]);
    assert!(corners.iter().all(|it| it.chart == corners[0].chart));
    let chart = mesh.charts.pieces[corners[0].chart as usize];
    let size = Vec2::new(chart.across.length(), chart.along.length());
    (corners[0].chart as usize, corners.map(|it| it.uv() * size))
}

/// Whether two clockwise triangles share more than a millimetre.
fn overlap(one: [Vec2; 3], other: [Vec2; 3]) -> bool {
    let parts = |own: [Vec2; 3], other: [Vec2; 3]| {
        (0..3).any(|side| {
            let edge = (own[(side + 1) % 3] - own[side]).normalize();
            other.iter().all(|it| edge.perp_dot(it - own[side]) > -1e-3)
        })
    };
    !parts(one, other) && !parts(other, one)
}

/// Cuts a mesh and holds it to what is true of any. Gives the count of charts, and their fill.
fn check(mut mesh: Mesh) -> (usize, f32) {
    mesh.second_uvs = mesh
        .vertices
        .iter()
        .map(|it| it.position.truncate())
        .collect();
    let before = mesh.clone();
    mesh.cut_charts();
    for (&was, &now) in before.indices.iter().zip(&mesh.indices) {
        assert_eq!(before.vertices[was as usize], mesh.vertices[now as usize]);
        assert_eq!(
            before.second_uvs[was as usize],
            mesh.second_uvs[now as usize]
        );
    }
    assert_eq!(mesh.charts.corners.len(), mesh.vertices.len());
    let mut charts = vec![Vec::new(); mesh.charts.pieces.len()];
    let mut covered = 0.0;
    for (triangle, [a, b, c]) in mesh.triangles().enumerate() {
        let (chart, corners) = flat(&mesh, triangle);
        let area = (b - a).cross(c - a).length() / 2.0;
        let seen = (corners[2] - corners[0]).perp_dot(corners[1] - corners[0]) / 2.0;
        let slack = (a.distance(b) + a.distance(c)) * 5e-4;
        assert!(
            (area * 0.29 - slack..=area + slack).contains(&seen),
            "{seen} of {area}"
        );
        if seen > slack {
            assert!(
                !charts[chart].iter().any(|&it| overlap(it, corners)),
                "in chart {chart}"
            );
            charts[chart].push(corners);
        }
        covered += seen;
    }
    let rectangles = mesh
        .charts
        .pieces
        .iter()
        .map(|it| it.across.cross(it.along).length());
    (charts.len(), covered / rectangles.sum::<f32>())
}

fn turned(mut mesh: Mesh, chance: &mut fastrand::Rng) -> Mesh {
    let (position, rotation) = (crate::point(chance, 20.0), crate::point(chance, 180.0));
    let matrix = Pose {
        position,
        rotation,
        ..Pose::IDENTITY
    }
    .matrix();
    for vertex in &mut mesh.vertices {
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = matrix.transform_vector3(vertex.normal);
    }
    mesh
}

#[test]
fn shapes_get_few_charts_that_fill_their_rectangles_however_they_are_turned() {
    let floor = |u: f32, v: f32| Vec3::new(u * 12.0, v * 12.0, 0.0);
    let ramp = |turns: f32| {
        whole([96, 2], move |u, v| {
            around(u * TAU * turns, 4.0 - v * 3.0, u * 6.0)
        })
    };
    let hills = |u: f32, v: f32| floor(u, v) + Vec3::Z * (u * 40.0).sin() * (v * 31.0).sin() * 0.4;
    let folded = |u: f32, v: f32| Vec3::new((u * 3.0 * TAU).sin() * 3.0, v * 4.0, u * 4.0);
    let shapes = [
        ("box", Mesh::unit_box(), 6..=6, 0.99),
        ("floor", whole([5, 7], floor), 1..=1, 0.99),
        (
            "strip",
            whole([20, 1], |u, v| floor(u, u + v * 0.02)),
            1..=1,
            0.95,
        ),
        (
            "corner",
            patch([12, 12], floor, |x, y| x.min(y) == 0),
            2..=3,
            0.9,
        ),
        (
            "frame",
            patch([12, 12], floor, |x, y| x % 11 == 0 || y % 11 == 0),
            4..=8,
            0.8,
        ),
        (
            "ring",
            whole([48, 1], |u, v| around(u * TAU, 6.0 - v * 0.5, 0.0)),
            4..=16,
            0.4,
        ),
        (
            "pipe",
            whole([32, 1], |u, v| around(u * TAU, 1.0, v * 5.0)),
            4..=4,
            0.99,
        ),
        ("ball", ball(16, 0.0), 6..=6, 0.75),
        ("rock", ball(40, 0.04), 6..=16, 0.55),
        ("hills", whole([40, 40], hills), 1..=1, 0.95),
        ("one turn", ramp(1.0), 2..=4, 0.6),
        ("spiral", ramp(3.0), 4..=12, 0.55),
        ("folded", whole([90, 2], folded), 7..=14, 0.95),
    ];
    let mut chance = fastrand::Rng::with_seed(1);
    for (name, mesh, counts, least_fill) in shapes {
        for mesh in [turned(mesh.clone(), &mut chance), mesh] {
            let (count, fill) = check(mesh);
            assert!(
                counts.contains(&count) && fill >= least_fill,
                "{name}: {count}, {fill}"
            );
        }
    }
}

#[test]
fn a_hard_edge_parts_charts_and_a_soft_one_does_not() {
    let mut roof = whole([2, 1], |u, v| Vec3::new(u, v, (u - 0.5).abs() * 0.3));
    assert_eq!(check(roof.clone()).0, 1);
    roof.compute_normals();
    assert_eq!(check(roof).0, 2);
}

#[test]
fn crumpled_sheets_and_heaps_of_triangles_never_overlap() {
    for seed in 0..60 {
        let mut chance = fastrand::Rng::with_seed(seed);
        let reach = chance.f32() * 1.5;
        let shifts: Vec<Vec3> = (0..144).map(|_| crate::point(&mut chance, reach)).collect();
        let mut mesh = whole([10, 10], |u, v| {
            let [x, y] = [u, v].map(|it| (it * 10.0).round());
            Vec3::new(x, y, 0.0) + shifts[(y * 12.0 + x) as usize]
        });
        // Some of these have no area, some are twins, and some crowd an edge.
        for _ in 0..seed * 3 {
            mesh.indices.push(chance.u32(..16));
        }
        check(turned(mesh, &mut chance));
    }
}

#[test]
fn a_mesh_with_no_area_still_has_a_chart_for_its_vertices() {
    assert_eq!(check(Mesh::default()).0, 0);
    assert_eq!(check(whole([3, 3], |u, v| Vec3::X * (u + v))).0, 1);
    assert_eq!(check(whole([1, 1], |_, _| Vec3::ONE)).0, 1);
}

#[test]
fn charts_do_not_depend_on_shared_vertices_and_outlast_other_changes() {
    let places = |mesh: &Mesh| -> Vec<_> {
        (0..mesh.triangle_count())
            .map(|it| flat(mesh, it))
            .collect()
    };
    let mut apart = ball(8, 0.02);
    apart.vertices.iter_mut().for_each(|it| it.uv = Vec2::ZERO);
    let mut shared = apart.clone();
    shared.compute_tangents();
    assert!(shared.vertices.len() < apart.vertices.len());
    apart.cut_charts();
    shared.cut_charts();
    assert_eq!(places(&apart), places(&shared));

    shared.compute_normals();
    assert_eq!(places(&apart), places(&shared));
    let mut both = Mesh::unit_box();
    both.append(&shared);
    let moved = places(&apart)
        .into_iter()
        .map(|(chart, corners)| (chart + 6, corners));
    assert_eq!(places(&both)[12..], moved.collect::<Vec<_>>());
    both.append(&ball(2, 0.0));
    assert_eq!(both.charts, Default::default());
}
