//! How a surface looks.

mod decal;
pub(crate) mod lineage;
mod mapping;
mod surface_kind;
mod water;

use std::sync::Arc;

use glam::Vec2;

pub use self::decal::{Decal, DecalBlend};
pub use self::mapping::{MaterialMappings, TextureMapping, UvSet, Wrap};
pub use self::surface_kind::SurfaceKind;
pub use self::water::{Water, WaterPreset};
use crate::{Barcode, Color, Described, FieldType, Fields, PictureUse, Value};

crate::choice! {
    /// How a surface is shaded.
    #[non_exhaustive]
    pub enum Shader {
        /// By the lights, metallic-roughness.
        Lit = "lit",
        /// In its own colour.
        Unlit = "unlit",
        /// As a body of water.
        Water = "water",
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

crate::component! {
    /// A material's pictures.
    "dh.material.textures" => pub struct MaterialTextures {
        /// Colour in sRGB, and alpha.
        #[takes(Texture)]
        base_color: Option<Barcode> = None,
        /// A tangent-space normal map, with green up.
        #[takes(Texture)]
        normal: Option<Barcode> = None,
        /// Roughness in green and metalness in blue.
        #[label("Metal, Rough")]
        #[takes(Texture)]
        metallic_roughness: Option<Barcode> = None,
        /// Ambient occlusion in red.
        #[takes(Texture)]
        occlusion: Option<Barcode> = None,
        /// Emitted colour in sRGB.
        #[takes(Texture)]
        emissive: Option<Barcode> = None,
        /// How high each point stands, in red, for parallax.
        #[takes(Texture)]
        height: Option<Barcode> = None,
    }
}

crate::component! {
    /// Shifts the textures by the height texture, so that a flat surface seems to have depth.
    "dh.material.parallax" => pub struct Parallax {
        /// How far black lies below white, as a share of one repeat of the texture.
        #[range(0.0..=0.5)]
        height_scale: f32 = 0.03,
        /// The height that lies in the surface itself. What is lower sinks in.
        #[range(0.0..=1.0)]
        #[label("Reference")]
        reference_plane: f32 = 1.0,
        /// How dark the shadows are that the relief casts on itself.
        #[range(0.0..=1.0)]
        self_shadow: f32 = 0.0,
    }
}

crate::component! {
    /// How a surface looks. Each factor multiplies its texture.
    "dh.material" => pub struct Material {
        /// What people call it, if not by its file's name. It is not inherited.
        name: Option<Arc<str>> = None,
        /// The material that gives it every value which it does not state.
        #[takes(Material)]
        inherits: Option<Barcode> = None,
        /// Whether it is shaded by the lights, in its own colour, or as water.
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
        #[label("Intensity")]
        emissive_intensity: f32 = 1.0,
        /// How strongly the normal map bends the surface.
        normal_scale: f32 = 1.0,
        /// How much of the occlusion texture shows.
        #[range(0.0..=1.0)]
        #[label("AO Strength")]
        occlusion_strength: f32 = 1.0,
        /// Its pictures.
        textures: MaterialTextures = MaterialTextures::default(),
        /// Texture repeats to one unit of UV.
        #[label("Scale")]
        uv_scale: Vec2 = Vec2::ONE,
        /// Added to the UVs after scale and rotation.
        #[label("Offset")]
        uv_offset: Vec2 = Vec2::ZERO,
        /// Degrees that the UVs turn about their origin.
        #[label("Rotation")]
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
        /// What it is made of, which sets how well feet and props grip it.
        kind: SurfaceKind = SurfaceKind::Default,
        /// A multiplier on the grip of its kind.
        #[range(0.0..=4.0)]
        friction: f32 = 1.0,
        /// The depth that its height texture gives it.
        parallax: Parallax = Parallax::default(),
        /// Shuffles the repeats of its textures, so that a large surface shows no pattern.
        stochastic: bool = false,
        /// Up to four pictures laid over it, the last on top.
        decals: Vec<Decal> = Vec::new(),
        /// Its numbers as water. Stating any makes it water, unless it names another shader.
        water: Water = Water::default(),
    }
}

impl Material {
    /// The most decals that one material has.
    pub const MOST_DECALS: usize = 4;

    /// The grey that a surface with no material wears.
    pub fn plain() -> Self {
        Self {
            tint: Color::new(0.72, 0.72, 0.72),
            ..Self::default()
        }
    }

    /// What a surface is shaded with, given all that a material and its bases state.
    pub fn resolve(folded: &Fields) -> Self {
        let mut material = Self::from_fields(folded);
        let stated = folded.get("water").and_then(Value::as_object);
        if stated.is_some() && folded.get("shader").is_none() {
            material.shader = Shader::Water;
        }
        let mut water = material.water.preset.numbers().to_fields();
        water.overlay(stated.unwrap_or(&Fields::new()));
        material.water = Water::from_fields(&water);
        material
    }

    /// Gives the value of `inherits` its extension, which people may leave off.
    pub fn complete_base(base: &mut Value, pallet: &str) {
        if let Value::Text(text) = base
            && let Ok(barcode) = Barcode::parse(text, pallet)
            && barcode.extension().is_none()
            && !barcode.path().contains('#')
        {
            *base = barcode.with_extension("dh-mat").into();
        }
    }

    /// The value that a field has in it, at a path such as `roughness` or `water.scatter`.
    pub fn value_at(&self, description: &crate::Description, path: &str) -> Option<Value> {
        let stated = self.to_value();
        let stated = stated.as_object().and_then(|fields| fields.at(path));
        Some(description.field(path)?.or_default(stated))
    }

    /// Every picture that it names, with the use that it makes of it.
    pub fn pictures(&self) -> impl Iterator<Item = (&Barcode, PictureUse)> {
        let textures = &self.textures;
        let channels = [
            (&textures.base_color, PictureUse::of_base_color(self)),
            (&textures.normal, PictureUse::Normal),
            (&textures.metallic_roughness, PictureUse::Data),
            (&textures.occlusion, PictureUse::Data),
            (&textures.emissive, PictureUse::Color),
            (&textures.height, PictureUse::Data),
        ];
        let decals = self
            .decals
            .iter()
            .map(|it| (&it.texture, PictureUse::Blended));
        (channels.into_iter().chain(decals))
            .filter_map(|(barcode, purpose)| Some((barcode.as_ref()?, purpose)))
    }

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
