//! How each entry of a palette is drawn, and the few materials that all volumes share.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::forms::{self, Form, Part};
use super::{Block, colors};
use crate::{AlphaMode, Barcode, Material, Shader};

/// A kind of surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Finish {
    /// Stone, wood or paint.
    Matt,
    /// Polished metal.
    Metal,
    /// Glass or water.
    Clear,
}

impl Finish {
    /// Each, at the index of its discriminant.
    pub const ALL: [Self; 3] = [Self::Matt, Self::Metal, Self::Clear];

    /// The name of its [`material`], which no pallet holds.
    pub fn barcode(self, is_lit: bool) -> Barcode {
        let name = ["matt", "metal", "clear"][self as usize];
        let suffix = if is_lit { "" } else { "-unlit" };
        Barcode::new("core", &format!("#voxels/{name}{suffix}"))
    }
}

/// The material of a [`Finish`]. Its colours are its vertices'.
pub fn material(barcode: &Barcode) -> Option<Material> {
    let name = barcode.as_str().strip_prefix("core:#voxels/")?;
    let lit = name.strip_suffix("-unlit");
    let (roughness, metallic, alpha_mode) = match lit.unwrap_or(name) {
        "metal" => (0.35, 1.0, AlphaMode::Opaque),
        "clear" => (0.15, 0.0, AlphaMode::Blend),
        _ => (0.9, 0.0, AlphaMode::Opaque),
    };
    Some(Material {
        name: Some(format!("voxels-{name}").into()),
        shader: lit.map_or(Shader::Lit, |_| Shader::Unlit),
        roughness,
        metallic,
        alpha_mode,
        ..Material::default()
    })
}

/// Why a block is drawn as a stand-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// Nothing names a colour for it, so it is a magenta checker.
    NoColor,
    /// Its shape is not known, so it is a cube in its colour.
    NoShape,
}

/// How a block is drawn, and whether it is in the way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Look {
    /// sRGB and opacity.
    pub color: [u8; 4],
    /// Why it is a stand-in, if it is.
    pub problem: Option<Problem>,
    pub(super) top: [u8; 4],
    pub(super) finish: Finish,
    /// In sixteenths of its colour.
    pub(super) glow: u8,
    /// Whether each cell is a little lighter or darker than the next.
    pub(super) is_mottled: bool,
    /// With none it is a cube.
    pub(super) parts: Option<Vec<Part>>,
    pub(super) is_solid: bool,
    pub(super) is_placement: bool,
}

impl Look {
    fn of(block: &Block) -> Self {
        let mut look = Self {
            color: [255, 0, 255, 255],
            problem: None,
            top: [255, 0, 255, 255],
            finish: Finish::Matt,
            glow: 0,
            is_mottled: false,
            parts: None,
            is_solid: true,
            is_placement: false,
        };
        if let Some(paint) = block.paint {
            (look.color, look.top) = (paint.color, paint.color);
            (look.finish, look.glow) = (paint.finish, paint.glow);
            return look;
        }
        let name = name_of(block);
        let Some((paint, top)) = colors::of(name, &block.state) else {
            look.problem = Some(Problem::NoColor);
            return look;
        };
        (look.color, look.top) = (paint.color, top);
        (look.finish, look.glow) = (paint.finish, paint.glow);
        look.is_mottled = paint.finish != Finish::Clear;
        look.is_placement = forms::is_placement(name, &block.state);
        match forms::of(name, &block.state) {
            Form::Cube => {}
            Form::Fluid => look.is_solid = false,
            Form::Unknown => look.problem = Some(Problem::NoShape),
            Form::Solid(parts) => look.parts = Some(parts),
            Form::Passable(parts) => (look.parts, look.is_solid) = (Some(parts), false),
        }
        look
    }
}

/// The table knows Minecraft's blocks, by their ids with or without the namespace.
fn name_of(block: &Block) -> &str {
    block.id.strip_prefix("minecraft:").unwrap_or(&block.id)
}

/// By what a cell holds: air, the palette's, and then water.
pub(super) struct Looks {
    all: Vec<Look>,
    /// The cube that fills such a cell, or 0. Those that look alike have the same, and so merge.
    cubes: Vec<u16>,
}

impl Looks {
    pub(super) fn of(palette: &[Block]) -> Self {
        let [air, water] = ["air", "water"].map(|id| Block {
            id: id.into(),
            ..Block::default()
        });
        let blocks = || std::iter::once(&air).chain(palette).chain([&water]);
        let all: Vec<Look> = blocks().map(Look::of).collect();
        let mut first = FxHashMap::default();
        let mut kin = |index: usize| *first.entry(&all[index]).or_insert(index as u16);
        let water = kin(all.len() - 1);
        let cubes = blocks()
            .enumerate()
            .map(|(index, block)| match all[index].parts {
                None => kin(index),
                Some(_) if forms::is_soaked(name_of(block), &block.state) => water,
                Some(_) => 0,
            });
        let cubes = cubes.collect();
        Self { all, cubes }
    }

    /// What the palette lacks is air.
    pub(super) fn get(&self, block: u16) -> &Look {
        self.all.get(usize::from(block)).unwrap_or(&self.all[0])
    }

    pub(super) fn cube(&self, block: u16) -> u16 {
        self.cubes.get(usize::from(block)).map_or(0, |&cube| cube)
    }

    /// Whether a cube hides what is behind it.
    pub(super) fn is_opaque(&self, cube: u16) -> bool {
        cube != 0 && self.get(cube).finish != Finish::Clear
    }
}
