//! A field of 10,000 rocks, each with a mesh of 100 triangles of its own.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use dh_content::{
    Asset, Barcode, Color, Library, Map, Material, Model, ModelMesh, Pallet, PalletWriter, Part,
    Record, RecordKind, Surface,
};
use dh_geometry::{Mesh, Vertex};
use dh_world::Scene;
use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::Outcome;

/// Rocks along each side of the field.
const SIDE: u32 = 100;
/// Metres along each side of the field, which has a corner at the origin.
pub(crate) const EXTENT: f32 = 200.0;
const MATERIALS: u32 = 16;

/// The field, with more records beside it.
pub(crate) fn field(mut records: Vec<Record>) -> Outcome<Scene> {
    let barcode = |path: &str| Barcode::new("bench", path);
    let mut random = Rng::with_seed(1);
    let mut writer = PalletWriter::new("bench", Vec::new());
    for index in 0..MATERIALS {
        let material = Material {
            tint: Color::from_linear(within_cube(&mut random) * 0.4 + 0.2),
            ..Material::default()
        };
        writer.add(&format!("stone{index}"), Asset::from(material));
    }
    let mut model = Model::default();
    for index in 0..SIDE * SIDE {
        let cell = Vec3::new((index % SIDE) as f32, 0.0, (index / SIDE) as f32);
        let position = (cell + within_cube(&mut random)) * EXTENT / SIDE as f32;
        let [yaw, pitch, roll] = (within_cube(&mut random) * TAU).to_array();
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        let name: Arc<str> = format!("rock{index}").into();
        model.parts.push(Part {
            id: name.clone(),
            name: name.clone(),
            path: name,
            parent: None,
            transform: Affine3A::from_rotation_translation(rotation, position),
            mesh: Some(index),
            components: Vec::new(),
        });
        let mesh = rock(&mut random);
        let surface = Surface {
            indices: 0..mesh.indices.len() as u32,
            material: barcode(&format!("stone{}", index % MATERIALS)),
        };
        model
            .meshes
            .push(Arc::new(ModelMesh::new(mesh, vec![surface])));
    }
    writer.add("rocks", Asset::Model(model));

    let mut instance = Record::new("rocks", RecordKind::Instance);
    instance.source = Some(barcode("rocks"));
    records.push(instance);
    let map = Map {
        records,
        ..Map::default()
    };
    writer.add("field.dh-map", Asset::Map(map));
    let library = Library::new(vec![Pallet::from_bytes(writer.finish())?]);
    Ok(Scene::new(barcode("field.dh-map"), Arc::new(library))?)
}

/// A point with each coordinate from 0 to 1.
pub(crate) fn within_cube(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32())
}

/// A closed, lumpy ball: five rings of ten corners between two poles.
fn rock(random: &mut Rng) -> Mesh {
    const AROUND: u32 = 10;
    const RINGS: u32 = 5;
    let size = within_cube(random) * 0.7 + 0.4;
    let on_rings = (0..RINGS * AROUND).map(|corner| {
        let down = (corner / AROUND + 1) as f32 / (RINGS + 1) as f32 * PI;
        let round = (corner % AROUND) as f32 / AROUND as f32 * TAU;
        Vec3::new(
            down.sin() * round.cos(),
            down.cos(),
            down.sin() * round.sin(),
        )
    });
    let mut mesh = Mesh::default();
    for direction in on_rings.chain([Vec3::Y, Vec3::NEG_Y]) {
        mesh.vertices.push(Vertex {
            position: direction * size * (0.8 + 0.3 * random.f32()),
            ..Vertex::default()
        });
    }
    let (top, bottom) = (RINGS * AROUND, RINGS * AROUND + 1);
    for here in 0..AROUND {
        let next = (here + 1) % AROUND;
        let last = (RINGS - 1) * AROUND;
        mesh.indices
            .extend([top, next, here, bottom, last + here, last + next]);
        for ring in (0..last).step_by(AROUND as usize) {
            let (here, next) = (ring + here, ring + next);
            mesh.indices.extend([here, next, here + AROUND]);
            mesh.indices.extend([next, next + AROUND, here + AROUND]);
        }
    }
    mesh.compute_normals();
    mesh
}
