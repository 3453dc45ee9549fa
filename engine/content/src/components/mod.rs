//! The engine's own components and sections of settings.

mod box_shape;
mod camera_lens;
mod collider;
mod light;
mod lighting;
mod physics_prop;
mod spawn_point;
mod visibility;

pub use box_shape::BoxShape;
pub use camera_lens::CameraLens;
pub use collider::{Collider, ColliderShape, ColliderShapeKind, ColliderState};
pub use light::{Light, LightFalloff, LightKind, LightMode};
pub use lighting::{Exposure, Fog, Lightmap, Sky};
pub use physics_prop::PhysicsProp;
pub use spawn_point::SpawnPoint;
pub use visibility::Visibility;

use crate::{Category, Described, Registry};

pub(crate) fn register(registry: &mut Registry) {
    registry.add(BoxShape::description());
    registry.add(Light::description());
    registry.add(SpawnPoint::description());
    registry.add(CameraLens::description());
    registry.add(Collider::description());
    registry.add(PhysicsProp::description());
    registry.add(Visibility::description());
    registry.add_as(Category::Settings, Sky::description());
    registry.add_as(Category::Settings, Fog::description());
    registry.add_as(Category::Settings, Exposure::description());
    registry.add_as(Category::Settings, Lightmap::description());
}
