//! A picture that a material lays over its own.

use glam::Vec2;

use crate::{Barcode, Color};

crate::choice! {
    /// How a decal's colour meets the surface's.
    #[non_exhaustive]
    pub enum DecalBlend {
        /// It covers it.
        Over = "over",
        /// It darkens it, like a stain.
        Multiply = "multiply",
        /// It lightens it.
        Add = "add",
    }
}

crate::component! {
    /// A picture laid over a material, in the surface's own UVs.
    "dh.material.decal" => pub struct Decal {
        /// Its colour in sRGB, and its shape in alpha. With none it is a plain rectangle.
        #[takes(Texture)]
        texture: Option<Barcode> = None,
        /// A colour that multiplies the texture.
        tint: Color = Color::WHITE,
        /// How much of it shows.
        #[range(0.0..=1.0)]
        opacity: f32 = 1.0,
        /// Whether it covers, darkens or lightens what is under it.
        blend: DecalBlend = DecalBlend::Over,
        /// Where its centre lies, in UVs.
        position: Vec2 = Vec2::splat(0.5),
        /// Its width and height, in UVs.
        #[range(0.001..)]
        size: Vec2 = Vec2::ONE,
        /// How far it turns about its centre.
        #[unit("°")]
        rotation: f32 = 0.0,
        /// Whether it comes again in every unit of UV.
        repeat: bool = false,
        /// From mirror to matt, where it covers the surface.
        #[range(0.0..=1.0)]
        roughness: f32 = 1.0,
        /// From dielectric to metal, where it covers the surface.
        #[range(0.0..=1.0)]
        metallic: f32 = 0.0,
        /// How strongly it glows in its own colour.
        #[range(0.0..)]
        #[label("Glow")]
        emissive_intensity: f32 = 0.0,
    }
}
