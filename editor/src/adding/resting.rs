//! How a new object meets the surface that was right-clicked: on it, and not half inside it.

use dh_content::{BoxShape, Described, Light, Record};
use glam::Vec3;

/// How far from the surface a lamp hangs, in metres. One that lay in it would not light it.
const LAMP_CLEARANCE: f32 = 0.5;
/// A surface whose normal rises less than this is a wall.
const WALL: f32 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub normal: Vec3,
    /// The way that the click went.
    pub sight: Vec3,
}

impl Surface {
    /// Moves a record that stands at a point of the surface clear of it.
    pub(super) fn bear(self, record: &mut Record) {
        let properties = &mut record.properties;
        let of_kind = |kind: &str| (properties.components.iter()).find(|it| &*it.kind == kind);
        let size = of_kind(BoxShape::KIND).map(|shape| BoxShape::read(shape).size);
        let is_lamp = of_kind(Light::KIND).is_some();
        let pose = &mut properties.pose;
        let clearance = match size {
            Some(size) => {
                if size.z < size.x {
                    pose.rotation.y = self.heading();
                }
                (pose.quat().inverse() * self.normal).abs().dot(size / 2.0)
            }
            None if is_lamp => LAMP_CLEARANCE,
            None => return,
        };
        pose.position = super::rounded(pose.position + self.normal * clearance, 0.0);
    }

    /// The turn that lays a slab flat on a wall, or stands it on a floor facing the camera, square to the world.
    fn heading(self) -> f32 {
        let (way, step) = match self.normal.y.abs() < WALL {
            true => (self.normal, 1.0),
            false => (-self.sight, 90.0),
        };
        (way.x.atan2(way.z).to_degrees() / step).round() * step + 0.0
    }
}
