//! The reflection probe component, and the map's defaults for it.

use glam::Vec3;

use crate::{FieldKind, FieldType, NumberRange, Value};

/// Texels along one face of a probe's cube: one of [`FaceSize::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FaceSize(u32);

impl FaceSize {
    /// The sizes that a probe may have.
    pub const ALL: [u32; 4] = [64, 128, 256, 512];

    /// The size with that many texels, if a probe may have it.
    pub fn new(texels: u32) -> Option<Self> {
        Self::ALL.contains(&texels).then_some(Self(texels))
    }

    /// How many texels.
    pub fn texels(self) -> u32 {
        self.0
    }
}

impl FieldType for FaceSize {
    fn kind(_: NumberRange) -> FieldKind {
        FieldKind::OneOf(Self::ALL.into())
    }

    fn from_value(value: &Value) -> Option<Self> {
        Self::new(value.as_f64()? as u32)
    }

    fn to_value(&self) -> Value {
        self.0.into()
    }
}

crate::component! {
    /// A picture of the surroundings, which shiny surfaces inside its box reflect in place of the sky. The box is its object's scale, in metres.
    "dh.reflectionProbe" => pub struct ReflectionProbe {
        /// Where the picture is taken from, in metres from the middle of the box.
        #[label("Capture")]
        #[unit("m")]
        capture_point: Vec3 = Vec3::ZERO,
        /// Whether the picture lies on the box's walls, so that reflections line up with the room. Otherwise it is infinitely far away.
        box_projection: bool = true,
        /// Texels along each of the six faces. Without one, the map's.
        resolution: Option<FaceSize> = None,
        /// Where boxes overlap, the greater comes first. Among equals, the smaller box does.
        #[range(0.0..=1000.0)]
        importance: u32 = 1,
        /// Metres inside the box over which it eases in. Without one, the map's.
        #[range(0.0..)]
        #[label("Blend")]
        #[unit("m")]
        blend_distance: Option<f32> = None,
    }
    marker { "sphere", Region }
}

crate::component! {
    /// What a reflection probe takes where it states nothing.
    "lighting.reflections" => pub struct Reflections {
        /// Texels along each of a probe's six faces.
        resolution: FaceSize = FaceSize(128),
        /// Metres inside a probe's box over which it eases in.
        #[range(0.0..)]
        #[label("Blend")]
        #[unit("m")]
        blend_distance: f32 = 0.5,
    }
}
