//! How a texture lies on a surface.

use glam::{Vec2, Vec3};

crate::choice! {
    /// What a texture shows past its edge.
    pub enum Wrap {
        /// Itself again.
        Repeat = "repeat",
        /// Its last pixels, drawn out.
        Clamp = "clamp",
        /// Itself again, every other time reversed.
        Mirror = "mirror",
    }
}

crate::choice! {
    /// Which of a mesh's texture coordinates a texture follows.
    #[non_exhaustive]
    pub enum UvSet {
        /// Those of the base colour.
        First = "first",
        /// The others, or the first where there are no others.
        Second = "second",
    }
}

crate::component! {
    /// How one texture lies on a surface.
    "dh.material.mapping" => pub struct TextureMapping {
        /// Which of the mesh's UVs it follows.
        #[label("UV Set")]
        uv_set: UvSet = UvSet::First,
        /// Repeats to one unit of UV.
        #[label("Scale")]
        uv_scale: Vec2 = Vec2::ONE,
        /// Added after scale and rotation.
        #[label("Offset")]
        uv_offset: Vec2 = Vec2::ZERO,
        /// Degrees about the origin.
        #[label("Rotation")]
        uv_rotation: f32 = 0.0,
        /// Past the left and right edges.
        wrap_u: Wrap = Wrap::Repeat,
        /// Past the top and bottom edges.
        wrap_v: Wrap = Wrap::Repeat,
    }
}

crate::component! {
    /// The textures that do not lie as the base colour does.
    "dh.material.mappings" => pub struct MaterialMappings {
        /// The normal map's.
        normal: Option<TextureMapping> = None,
        /// The roughness and metalness texture's.
        #[label("Metal, Rough")]
        metallic_roughness: Option<TextureMapping> = None,
        /// The occlusion texture's.
        occlusion: Option<TextureMapping> = None,
        /// The emissive texture's.
        emissive: Option<TextureMapping> = None,
    }
}

impl TextureMapping {
    /// The two rows that take a mesh's `(u, v, 1)` to the texture's coordinates.
    pub fn rows(&self) -> [Vec3; 2] {
        let (sine, cosine) = self.uv_rotation.to_radians().sin_cos();
        [
            (Vec2::new(cosine, sine) * self.uv_scale).extend(self.uv_offset.x),
            (Vec2::new(-sine, cosine) * self.uv_scale).extend(self.uv_offset.y),
        ]
    }
}
