//! What chooses a material's pipelines, and sorts its draws.

use dh_content::{AlphaMode, Material, RenderFace, Shader};
use glam::Vec3;

use super::numbers::emission;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alpha {
    Opaque,
    Cutout,
    Blend,
}

/// The sides of a triangle that are drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Faces {
    Front,
    Back,
    Both,
}

impl Faces {
    pub(crate) fn culled(self) -> Option<wgpu::Face> {
        match self {
            Self::Front => Some(wgpu::Face::Back),
            Self::Back => Some(wgpu::Face::Front),
            Self::Both => None,
        }
    }
}

/// The textures that a shader reads. Each step includes those before it, which bounds the variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Maps {
    None,
    Color,
    /// Normal and metallic-roughness.
    Detail,
    /// Occlusion and emission.
    All,
    /// Each by coordinates of its own.
    Apart,
}

/// The parts of a shader that few materials use, and the rest are compiled without. No number turns
/// one on, so that dragging a number never compiles a pipeline.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Effects {
    stochastic: bool,
    parallax: bool,
    decals: u8,
    /// For a terrain, a bit for each layer that is stochastic.
    pub(crate) shuffled_layers: Option<u8>,
    /// Whether its vertices are a voxel volume's.
    pub(crate) voxels: bool,
}

impl Effects {
    pub(super) fn new(material: &Material, has_height: bool) -> Self {
        Self {
            stochastic: material.stochastic,
            parallax: has_height,
            decals: material.decals.len().min(Material::MOST_DECALS) as u8,
            ..Self::default()
        }
    }

    pub(super) fn of_terrain(stochastic: [bool; 4]) -> Self {
        let bits = (0..4).map(|layer| u8::from(stochastic[layer]) << layer);
        Self {
            shuffled_layers: Some(bits.sum()),
            ..Self::default()
        }
    }

    /// Those that move a cutout's holes as the camera sees them.
    pub(crate) fn on_holes(self) -> Self {
        Self {
            parallax: self.parallax,
            ..self.on_shadows()
        }
    }

    /// Those that move a cutout's holes as a light sees them.
    pub(crate) fn on_shadows(self) -> Self {
        Self {
            stochastic: self.stochastic,
            ..Self::default()
        }
    }

    /// The overrides of `material.wgsl`.
    pub(crate) fn constants(self) -> [(&'static str, f64); 3] {
        [
            ("STOCHASTIC", self.stochastic.into()),
            ("PARALLAX", self.parallax.into()),
            ("DECALS", self.decals.into()),
        ]
    }
}

/// What chooses a material's pipelines. In this order, draws that can share a call are neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Traits {
    pub(crate) alpha: Alpha,
    pub(crate) blocks_sun: bool,
    pub(crate) blocks_lamps: bool,
    pub(crate) faces: Faces,
    pub(crate) effects: Effects,
    pub(crate) maps: Maps,
    /// It is listed with the blended surfaces, and left to the water's pass.
    pub(crate) is_water: bool,
}

impl Traits {
    pub(super) fn new(material: &Material, maps: Maps, effects: Effects) -> Self {
        // An unlit surface is a painted sky more often than not, and what glows all over is a bulb.
        let lit = material.shader != Shader::Unlit;
        let glows = emission(material) != Vec3::ZERO && material.textures.emissive.is_none();
        let is_water = material.shader == Shader::Water;
        Self {
            alpha: match material.alpha_mode {
                _ if is_water => Alpha::Blend,
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Cutout => Alpha::Cutout,
                AlphaMode::Blend => Alpha::Blend,
            },
            blocks_sun: lit,
            blocks_lamps: lit && !glows,
            faces: match material.render_face {
                RenderFace::Front => Faces::Front,
                RenderFace::Back => Faces::Back,
                RenderFace::Both => Faces::Both,
            },
            effects,
            maps,
            is_water,
        }
    }
}
