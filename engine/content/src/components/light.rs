//! The light component.

use glam::{Vec3, Vec4};

use crate::Color;

crate::choice! {
    /// The shape of a light's emission.
    pub enum LightKind {
        /// Every way from a point.
        Point = "point",
        /// A cone along -Z.
        Spot = "spot",
        /// Parallel rays along -Z, like the sun's.
        Directional = "directional",
    }
}

crate::choice! {
    /// How a lamp weakens with distance.
    pub enum LightFalloff {
        /// By the square of the distance.
        Physical = "physical",
        /// By the share of its range, like a lamp in Unity's built-in pipeline.
        Unity = "unity",
    }
}

crate::choice! {
    /// When a light is computed.
    pub enum LightMode {
        /// Every frame.
        Realtime = "realtime",
        /// In the bake.
        Baked = "baked",
        /// Every frame, with its bounce in the bake.
        Mixed = "mixed",
    }
}

crate::component! {
    /// A lamp or a sun. It points along its object's -Z.
    "dh.light" => pub struct Light {
        /// A point shines every way, a spot in a cone, and a directional light like the sun.
        #[label("Kind")]
        light: LightKind = LightKind::Point,
        /// The light's colour.
        color: Color = Color::WHITE,
        /// Irradiance on a surface that faces it: at one metre, or anywhere for a directional light.
        #[range(0.0..)]
        intensity: f32 = 10.0,
        /// Metres at which a point or spot has faded to nothing.
        #[range(0.0..)]
        #[unit("m")]
        #[when("light" = "point" | "spot")]
        range: f32 = 20.0,
        /// Physical weakens by the square of the distance. Unity has its whole intensity at the lamp, and spreads it over the range. Without one, the map's.
        #[when("light" = "point" | "spot")]
        falloff: Option<LightFalloff> = None,
        /// Degrees from a spot's axis within which it is at full strength.
        #[range(0.0..=90.0)]
        #[label("Inner")]
        #[unit("°")]
        #[when("light" = "spot")]
        inner_angle: f32 = 25.0,
        /// Degrees from a spot's axis at which it has faded to nothing.
        #[range(0.0..=90.0)]
        #[label("Outer")]
        #[unit("°")]
        #[when("light" = "spot")]
        outer_angle: f32 = 35.0,
        /// Whether it is computed every frame or belongs in the bake.
        mode: LightMode = LightMode::Realtime,
        /// Metres from a lamp's middle to its rim. A larger one bakes softer shadows.
        #[range(0.0..)]
        #[unit("m")]
        #[when("light" = "point" | "spot")]
        radius: f32 = 0.05,
        /// Degrees across a directional light's disc. A wider one bakes softer shadows.
        #[range(0.0..=90.0)]
        #[label("Disc")]
        #[unit("°")]
        #[when("light" = "directional")]
        angular_size: f32 = 0.53,
    }
    inputs { turnOn, turnOff, toggle, setOn: boolean, setIntensity: number, setColor: color }
    marker { "lightbulb" }
}

crate::component! {
    /// What a light takes where it states nothing.
    "lighting.lights" => pub struct LightDefaults {
        /// How a point or a spot weakens with distance.
        falloff: LightFalloff = LightFalloff::Physical,
    }
}

impl Light {
    /// For one that points along `direction`, its strength in another is this vector's dot product
    /// with that one and 1, clamped to between 0 and 1, and squared.
    pub fn cone(&self, direction: Vec3) -> Vec4 {
        let outer = self.outer_angle.to_radians().cos();
        let steepness = 1.0 / (self.inner_angle.to_radians().cos() - outer).max(1e-4);
        match self.light {
            LightKind::Spot => direction.extend(-outer) * steepness,
            _ => Vec4::W,
        }
    }
}
