//! The engine's own components and sections of settings.

mod bake_zone;
mod blendshapes;
mod box_shape;
mod brush_shape;
mod button;
mod camera_lens;
mod collider;
mod entity;
mod gates;
mod light;
mod light_probe_volume;
mod lighting;
mod map_start;
mod mover;
mod physics_prop;
mod pressure_plate;
mod reflection_probe;
mod rigs;
mod spawn_point;
mod terrain;
mod timer;
mod visibility;
mod voxel_volume;
mod water_body;
mod water_zone;

pub use bake_zone::{BakeZone, ZoneSet};
pub use blendshapes::{Blendshapes, ShapeWeight};
pub use box_shape::BoxShape;
pub use brush_shape::{BrushFace, BrushShape};
pub use button::Button;
pub use camera_lens::{CameraLens, CameraRole};
pub use collider::{Collider, ColliderShape, ColliderShapeKind, ColliderState};
pub use entity::{Entity, EntityKey};
pub use gates::{AndGate, NotGate, OrGate};
pub use light::{Light, LightDefaults, LightFalloff, LightKind, LightMode};
pub use light_probe_volume::LightProbeVolume;
pub use lighting::{Exposure, Fog, GiVolume, Lightmap, LightmapOrigin, Sky};
pub use map_start::MapStart;
pub use mover::{Mover, MoverMotion};
pub use physics_prop::PhysicsProp;
pub use pressure_plate::PressurePlate;
pub use reflection_probe::{FaceSize, ReflectionProbe, Reflections};
pub use rigs::{
    ArmatureLink, HumanBone, Skeleton, SpringBone, SpringChain, SpringCollider, SpringShape,
    StatedBone,
};
pub use spawn_point::SpawnPoint;
pub use terrain::{Terrain, TerrainCarve, TerrainLayer, TerrainMaterial};
pub use timer::Timer;
pub use visibility::{OwnMaterial, Visibility};
pub use voxel_volume::{VoxelLighting, VoxelVolume};
pub use water_body::{WaterBody, WaterKind, WaterPoint};
pub use water_zone::{SeaState, WaterZone};

use crate::{Category, Described, Registry};

pub(crate) fn register(registry: &mut Registry) {
    registry.add(BoxShape::description());
    registry.add(BrushShape::description());
    registry.add(Terrain::description());
    registry.add(VoxelVolume::description());
    registry.add(Light::description());
    registry.add(LightProbeVolume::description());
    registry.add(BakeZone::description());
    registry.add(WaterZone::description());
    registry.add(WaterBody::description());
    registry.add(SpawnPoint::description());
    registry.add(CameraLens::description());
    registry.add(ReflectionProbe::description());
    registry.add(Collider::description());
    registry.add(PhysicsProp::description());
    registry.add(Visibility::description());
    registry.add(Blendshapes::description());
    registry.add(Skeleton::description());
    registry.add(ArmatureLink::description());
    registry.add(SpringBone::description());
    registry.add(SpringCollider::description());
    registry.add(Button::description());
    registry.add(Mover::description());
    registry.add(crate::animator::Animator::description());
    registry.add(PressurePlate::description());
    registry.add(Timer::description());
    registry.add(AndGate::description());
    registry.add(OrGate::description());
    registry.add(NotGate::description());
    registry.add(MapStart::description());
    registry.add(Entity::description());
    registry.add(crate::wiring::Wiring::description());
    registry.add_as(Category::Settings, Sky::description());
    registry.add_as(Category::Settings, Fog::description());
    registry.add_as(Category::Settings, Exposure::description());
    registry.add_as(Category::Settings, Reflections::description());
    registry.add_as(Category::Settings, Lightmap::description());
    registry.add_as(Category::Settings, GiVolume::description());
    registry.add_as(Category::Settings, LightDefaults::description());
}
