//! The engine's own components and sections of settings.

mod box_shape;
mod button;
mod camera_lens;
mod collider;
mod gates;
mod light;
mod lighting;
mod map_start;
mod mover;
mod physics_prop;
mod pressure_plate;
mod reflection_probe;
mod spawn_point;
mod timer;
mod visibility;

pub use box_shape::BoxShape;
pub use button::Button;
pub use camera_lens::CameraLens;
pub use collider::{Collider, ColliderShape, ColliderShapeKind, ColliderState};
pub use gates::{AndGate, NotGate, OrGate};
pub use light::{Light, LightFalloff, LightKind, LightMode};
pub use lighting::{Exposure, Fog, Lightmap, LightmapOrigin, Sky};
pub use map_start::MapStart;
pub use mover::{Mover, MoverMotion};
pub use physics_prop::PhysicsProp;
pub use pressure_plate::PressurePlate;
pub use reflection_probe::{FaceSize, ReflectionProbe, Reflections};
pub use spawn_point::SpawnPoint;
pub use timer::Timer;
pub use visibility::Visibility;

use crate::{Category, Described, Registry};

pub(crate) fn register(registry: &mut Registry) {
    registry.add(BoxShape::description());
    registry.add(Light::description());
    registry.add(SpawnPoint::description());
    registry.add(CameraLens::description());
    registry.add(ReflectionProbe::description());
    registry.add(Collider::description());
    registry.add(PhysicsProp::description());
    registry.add(Visibility::description());
    registry.add(Button::description());
    registry.add(Mover::description());
    registry.add(PressurePlate::description());
    registry.add(Timer::description());
    registry.add(AndGate::description());
    registry.add(OrGate::description());
    registry.add(NotGate::description());
    registry.add(MapStart::description());
    registry.add(crate::wiring::Wiring::description());
    registry.add_as(Category::Settings, Sky::description());
    registry.add_as(Category::Settings, Fog::description());
    registry.add_as(Category::Settings, Exposure::description());
    registry.add_as(Category::Settings, Reflections::description());
    registry.add_as(Category::Settings, Lightmap::description());
}
