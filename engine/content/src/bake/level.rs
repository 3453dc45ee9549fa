//! A map as a bake sees it.

use std::sync::Arc;

use dh_geometry::Aabb;
use glam::{Affine3A, Vec3};

use super::ProbeGrid;
use crate::{Barcode, Light, Lightmap, ModelMesh, ObjectId, Sky};

/// All that a bake reads of a map, apart from its assets.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Level {
    /// The static geometry, in authored order.
    pub receivers: Vec<Receiver>,
    /// The lights that belong in the bake.
    pub lamps: Vec<Lamp>,
    /// The dome around it.
    pub sky: Sky,
    /// The bake zones, in authored order.
    pub zones: Vec<Zone>,
    /// The light probe volumes.
    pub volumes: Vec<(ObjectId, ProbeGrid)>,
    /// Its `lighting.lightmap`.
    pub settings: Lightmap,
}

/// One static object, which blocks, bounces and receives light.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Receiver {
    /// Its object.
    pub id: ObjectId,
    /// Its triangles and charts.
    pub mesh: Arc<ModelMesh>,
    /// Whether it is a box, whose texture coordinates are metres in the world.
    pub is_box: bool,
    /// From the mesh's frame to the world. A box's size is part of it.
    pub world: Affine3A,
    /// What each of the mesh's surfaces wears. None is grey.
    pub materials: Vec<Option<Barcode>>,
    /// A multiplier on its texel density. At zero it blocks and bounces, but has no texels.
    pub lightmap_scale: f32,
}

impl Receiver {
    /// A mesh in its own materials.
    pub fn of_mesh(id: ObjectId, mesh: Arc<ModelMesh>, world: Affine3A) -> Self {
        let worn = mesh.surfaces.iter().map(|it| Some(it.material.clone()));
        Self {
            id,
            materials: worn.collect(),
            mesh,
            is_box: false,
            world,
            lightmap_scale: 1.0,
        }
    }

    /// A box of this size about the origin of `world`.
    pub fn of_box(id: ObjectId, size: Vec3, world: Affine3A, material: Option<Barcode>) -> Self {
        static CUBE: std::sync::LazyLock<Arc<ModelMesh>> = std::sync::LazyLock::new(|| {
            Arc::new(ModelMesh::new(dh_geometry::Mesh::unit_box(), Vec::new()))
        });
        Self {
            id,
            mesh: CUBE.clone(),
            is_box: true,
            world: world * Affine3A::from_scale(size),
            materials: vec![material],
            lightmap_scale: 1.0,
        }
    }

    /// What one of its triangles wears.
    pub fn material_of(&self, triangle: usize) -> Option<&Barcode> {
        self.materials.get(self.mesh.surface_of(triangle))?.as_ref()
    }
}

/// A light in the bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lamp {
    /// Its object. The sun that a daylight sky supplies has none.
    pub id: Option<ObjectId>,
    /// Its component.
    pub light: Light,
    /// Where it is.
    pub position: Vec3,
    /// The way that it points, as a unit vector.
    pub direction: Vec3,
    /// Whether its direct light is baked. If not, the renderer draws that, and only its bounce is baked.
    pub direct: bool,
}

impl Lamp {
    /// The sun that a daylight sky gives a map with no directional light. Other skies have none.
    pub fn of_sky(sky: &Sky) -> Option<Self> {
        let strength = Sky::SUNLIGHT.max_element();
        (sky.color.is_none() && sky.texture.is_none()).then(|| Self {
            id: None,
            light: Light {
                light: crate::LightKind::Directional,
                color: crate::Color::from_linear(Sky::SUNLIGHT / strength),
                intensity: strength * sky.intensity,
                mode: crate::LightMode::Baked,
                ..Light::default()
            },
            position: Vec3::ZERO,
            direction: -Sky::toward_sun(),
            direct: true,
        })
    }

    /// A light that is baked whole, standing at the origin of `world`.
    pub fn new(id: Option<ObjectId>, light: Light, world: Affine3A) -> Self {
        let direction = world.transform_vector3(Vec3::NEG_Z);
        Self {
            id,
            light,
            position: world.translation.into(),
            direction: direction.normalize_or(Vec3::NEG_Z),
            direct: true,
        }
    }
}

/// A region with a density of its own, which is baked once for each of its sets.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Its object.
    pub id: ObjectId,
    /// Its object's name.
    pub name: Arc<str>,
    /// A chart or a probe volume belongs to the smallest zone that holds its middle.
    pub bounds: Aabb,
    /// Texels to the metre.
    pub texel_density: f32,
    /// At least one. The first is what the map starts in, and what other zones are baked with.
    pub sets: Vec<LightSet>,
}

/// One state of a zone's light.
#[derive(Clone, Debug, PartialEq)]
pub struct LightSet {
    /// What logic and the log call it.
    pub name: Arc<str>,
    /// The lights, and the glowing objects, that are dark in it.
    pub off: Vec<ObjectId>,
}
