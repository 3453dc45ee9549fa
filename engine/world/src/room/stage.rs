//! The floor under an object that is edited by itself. It is drawn, and nothing else knows of it.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use dh_content::{Barcode, ModelMesh, Surface};
use dh_geometry::{Aabb, Mesh, Pose, Vertex};
use glam::{Quat, Vec3};

use super::Replica;
use crate::ObjectKind;
use crate::scene::Presence;

/// In metres.
const LEAST_RADIUS: f32 = 4.0;
/// The floor lies this share of its radius lower, clear of the grid and of the object's underside.
const CLEARANCE: f32 = 0.001;
const CORNERS: u32 = 96;
/// Linear red, green, blue and alpha.
const PAINT: [u8; 4] = [34, 36, 41, 255];

impl Replica {
    /// Lays a round floor under all that the scene holds, and moves it after each edit.
    pub fn show_stage(&mut self) {
        let scene = &mut self.scene;
        let handle = match self.bodies.stage {
            Some((_, version)) if version == scene.edit_version() => return,
            Some((handle, _)) => handle,
            None => scene.reserve_transient("stage", "Stage"),
        };
        let boxes = scene.objects().filter_map(|(_, object)| object.bounds());
        let all = boxes.fold(Aabb::new(Vec3::ZERO, Vec3::ZERO), |all, it| all.union(&it));
        let reach = all.min.abs().max(all.max.abs()).length();
        // It grows by doublings, so that an edit seldom moves its rim.
        let radius = (1.5 * reach).max(LEAST_RADIUS).log2().ceil().exp2();
        let pose = Pose {
            position: Vec3::Y * (all.min.y - CLEARANCE * radius),
            rotation: Vec3::ZERO,
            scale: Vec3::splat(radius),
        };
        let presence = Presence {
            kind: ObjectKind::Object,
            private: true,
            opacity: 1.0,
        };
        scene.place_transient(handle, presence, pose, &DISC);
        self.bodies.stage = Some((handle, scene.edit_version()));
    }
}

static DISC: LazyLock<Arc<ModelMesh>> = LazyLock::new(|| {
    let rim = |corner| Quat::from_rotation_y(corner as f32 * TAU / CORNERS as f32) * Vec3::X;
    let mut mesh = Mesh::default();
    let points = (0..CORNERS).map(rim).chain([Vec3::ZERO]);
    mesh.vertices.extend(points.map(|position| Vertex {
        position,
        normal: Vec3::Y,
        color: PAINT,
        ..Vertex::default()
    }));
    (mesh.indices).extend((0..CORNERS).flat_map(|it| [CORNERS, it, (it + 1) % CORNERS]));
    let surface = Surface {
        indices: 0..3 * CORNERS,
        material: Barcode::new("", &crate::pawn::STAGE_FLOOR[1..]),
    };
    Arc::new(ModelMesh::new(mesh, [surface].into()))
});
