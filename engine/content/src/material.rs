//! How a surface looks.

use glam::Vec2;

use crate::{Barcode, Color};

crate::choice! {
    /// How a surface is shaded.
    #[non_exhaustive]
    pub enum Shader {
        /// By the lights, metallic-roughness.
        Lit = "lit",
        /// In its own colour.
        Unlit = "unlit",
    }
}

crate::choice! {
    /// What alpha does.
    pub enum AlphaMode {
        /// Nothing.
        Opaque = "opaque",
        /// Below the cutoff, it makes a hole.
        Cutout = "cutout",
        /// It lets what is behind show through.
        Blend = "blend",
    }
}

crate::choice! {
    /// Which sides of a triangle are drawn.
    pub enum RenderFace {
        /// The side that it faces.
        Front = "front",
        /// The other side.
        Back = "back",
        /// Both.
        Both = "both",
    }
}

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
        uv_set: UvSet = UvSet::First,
        /// Repeats to one unit of UV.
        uv_scale: Vec2 = Vec2::ONE,
        /// Added after scale and rotation.
        uv_offset: Vec2 = Vec2::ZERO,
        /// Degrees about the origin.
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
        metallic_roughness: Option<TextureMapping> = None,
        /// The occlusion texture's.
        occlusion: Option<TextureMapping> = None,
        /// The emissive texture's.
        emissive: Option<TextureMapping> = None,
    }
}

crate::component! {
    /// A material's pictures.
    "dh.material.textures" => pub struct MaterialTextures {
        /// Colour in sRGB, and alpha.
        base_color: Option<Barcode> = None,
        /// A tangent-space normal map, with green up.
        normal: Option<Barcode> = None,
        /// Roughness in green and metalness in blue.
        metallic_roughness: Option<Barcode> = None,
        /// Ambient occlusion in red.
        occlusion: Option<Barcode> = None,
        /// Emitted colour in sRGB.
        emissive: Option<Barcode> = None,
    }
}

crate::component! {
    /// How a surface looks. Each factor multiplies its texture.
    "dh.material" => pub struct Material {
        /// Whether lights reach it.
        shader: Shader = Shader::Lit,
        /// Its base colour.
        tint: Color = Color::WHITE,
        /// Its alpha.
        #[range(0.0..=1.0)]
        opacity: f32 = 1.0,
        /// From mirror to matt.
        #[range(0.0..=1.0)]
        roughness: f32 = 1.0,
        /// From dielectric to metal.
        #[range(0.0..=1.0)]
        metallic: f32 = 0.0,
        /// The colour that it gives off.
        emissive: Color = Color::BLACK,
        /// A multiplier on what it gives off.
        #[range(0.0..)]
        emissive_intensity: f32 = 1.0,
        /// How strongly the normal map bends the surface.
        normal_scale: f32 = 1.0,
        /// How much of the occlusion texture shows.
        #[range(0.0..=1.0)]
        occlusion_strength: f32 = 1.0,
        /// Its pictures.
        textures: MaterialTextures = MaterialTextures::default(),
        /// Texture repeats to one unit of UV.
        uv_scale: Vec2 = Vec2::ONE,
        /// Added to the UVs after scale and rotation.
        uv_offset: Vec2 = Vec2::ZERO,
        /// Degrees that the UVs turn about their origin.
        uv_rotation: f32 = 0.0,
        /// What its textures show past their left and right edges.
        wrap_u: Wrap = Wrap::Repeat,
        /// What its textures show past their top and bottom edges.
        wrap_v: Wrap = Wrap::Repeat,
        /// For single textures, in place of the material's own scale, offset, rotation and wraps.
        mappings: MaterialMappings = MaterialMappings::default(),
        /// Whether alpha is ignored, cuts holes or blends.
        alpha_mode: AlphaMode = AlphaMode::Opaque,
        /// The alpha below which a cutout is a hole.
        #[range(0.0..=1.0)]
        alpha_cutoff: f32 = 0.5,
        /// Which sides are drawn.
        render_face: RenderFace = RenderFace::Front,
    }
}

impl Material {
    /// How its base colour, normal, metallic-roughness, occlusion and emissive textures lie.
    pub fn texture_mappings(&self) -> [TextureMapping; 5] {
        let shared = TextureMapping {
            uv_set: UvSet::First,
            uv_scale: self.uv_scale,
            uv_offset: self.uv_offset,
            uv_rotation: self.uv_rotation,
            wrap_u: self.wrap_u,
            wrap_v: self.wrap_v,
        };
        let own = &self.mappings;
        [
            &None,
            &own.normal,
            &own.metallic_roughness,
            &own.occlusion,
            &own.emissive,
        ]
        .map(|own| own.as_ref().unwrap_or(&shared).clone())
    }
}
