//! How the pawn grips what it stands on.

use std::sync::Arc;

use dh_content::{Barcode, ModelMesh, Surface};
use dh_geometry::Mesh;
use dh_world::{PawnInput, Replica, Request, TICK};
use glam::{Affine3A, Vec2, Vec3};

use crate::fixtures::*;

fn hold(replica: &mut Replica, walk: Vec2, seconds: f32) -> Vec3 {
    replica.send(Request::Input(PawnInput {
        walk,
        ..PawnInput::default()
    }));
    for _ in 0..(seconds / TICK).round() as u32 {
        replica.update(TICK);
    }
    replica.pawn().feet
}

/// Walks up to speed, lets go, and holds the slide to v² / 2a, less half a tick's way.
#[track_caller]
fn assert_grips(replica: &mut Replica, grip: f32) {
    let released = hold(replica, Vec2::Y, 1.2);
    let slide = hold(replica, Vec2::ZERO, 1.2).distance(released);
    let wanted = 4.5 * 4.5 / (2.0 * 60.0 * grip) - 4.5 * TICK / 2.0;
    assert!((slide - wanted).abs() < 0.1, "slid {slide}, not {wanted}");
}

#[test]
fn it_slides_on_a_box_by_the_kind_and_friction_that_it_has_now() {
    let mut replica = replica(vec![
        floor(),
        holding("start", [0.0, 0.0, 19.0], "dh.spawnPoint"),
    ]);
    assert_grips(&mut replica, 1.0);
    for (line, grip) in [
        ("material.set materials/plaster kind ice", 0.08),
        ("material.set materials/plaster friction 2", 0.16),
        ("material.bind wall materials/brick", 1.0),
    ] {
        say(&mut replica, line).unwrap();
        assert_grips(&mut replica, grip);
    }
}

#[test]
fn it_can_push_itself_off_a_surface_with_no_friction() {
    let mut replica = replica(vec![floor(), holding("start", [0.0; 3], "dh.spawnPoint")]);
    say(&mut replica, "material.set materials/plaster friction 0").unwrap();
    assert!(hold(&mut replica, Vec2::Y, 1.5).z < -1.0);
}

#[test]
fn on_a_model_it_grips_the_triangle_underfoot() {
    let (cube, mut mesh, mut surfaces) = (Mesh::unit_box(), Mesh::default(), Vec::new());
    for (x, name) in [(-5.0, "plaster"), (5.0, "brick")] {
        let (base, first) = (mesh.vertices.len() as u32, mesh.indices.len() as u32);
        mesh.indices.extend(cube.indices.iter().map(|it| it + base));
        for mut vertex in cube.vertices.iter().copied() {
            vertex.position =
                vertex.position * Vec3::new(10.0, 1.0, 40.0) + Vec3::new(x, -0.5, 0.0);
            mesh.vertices.push(vertex);
        }
        surfaces.push(Surface {
            indices: first..first + 36,
            material: Barcode::new("demo", &format!("materials/{name}.dh-mat")),
        });
    }
    let mut rink = model(vec![part("r", "rink", None, Affine3A::IDENTITY)], cube);
    rink.meshes = vec![Arc::new(ModelMesh::new(mesh, surfaces))];
    for (x, grip) in [(-5.0, 1.0), (5.0, 0.08)] {
        let records = vec![
            instance("world"),
            holding("start", [x, 0.0, 10.0], "dh.spawnPoint"),
        ];
        let mut replica = Replica::local(barcode(), build(map(records), rink.clone())).unwrap();
        say(&mut replica, "material.set materials/brick kind ice").unwrap();
        assert_grips(&mut replica, grip);
    }
}
