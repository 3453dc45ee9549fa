//! Materials as the tracer needs them: what they bounce, give off and let through.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use dh_content::{
    AlphaMode, Assets, Barcode, Color, Material, ObjectId, RenderFace, Shader, TextureMapping, Wrap,
};
use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{Report, is_among};

/// The most texels along a picture. Bounce needs only its broad colours, and a cutout its outline.
const COLOR_SIDE: u32 = 128;
const CUTOUT_SIDE: u32 = 1024;

const TWO_SIDED: u32 = 1;

/// A picture, and how it lies. It is `Picture` in `surfaces.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Picture {
    row_u: Vec3,
    first: u32,
    row_v: Vec3,
    /// Twelve bits each of width and height, and then two of each wrap. Zero is plain white.
    shape: u32,
}

/// `Look` in `surfaces.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Look {
    pub(super) albedo: Vec3,
    flags: u32,
    pub(super) emission: Vec3,
    /// The picture's alpha below which there is a hole. At zero there is none.
    pub(super) cutoff: f32,
    pub(super) base: Picture,
    pub(super) glow: Picture,
}

impl Look {
    pub(super) fn is_two_sided(&self) -> bool {
        self.flags & TWO_SIDED != 0
    }
}

/// A material that stops light.
#[derive(Clone, Copy)]
pub(super) struct Worn {
    pub(super) look: u32,
    /// Whether it shows only the back of its triangles.
    pub(super) reversed: bool,
}

#[derive(Default)]
pub(super) struct Looks {
    pub(super) all: Vec<Look>,
    /// Every picture, in sRGB.
    pub(super) texels: Vec<u32>,
    known: FxHashMap<Option<Barcode>, Option<Worn>>,
    /// The first texel and the size of each picture that was read.
    pictures: FxHashMap<(Barcode, u32), (u32, u32)>,
    /// Each glowing object has looks of its own, so that it can be darkened alone.
    glowing: Vec<(u32, ObjectId, Vec3)>,
}

impl Looks {
    /// Nothing for what casts no shadow: blended, unlit and water surfaces.
    pub(super) fn wear(
        &mut self,
        object: &ObjectId,
        barcode: Option<&Barcode>,
        assets: &Assets,
        report: &mut Report,
    ) -> Option<Worn> {
        let key = barcode.cloned();
        if !self.known.contains_key(&key) {
            let loaded = barcode.and_then(|barcode| {
                let material = assets.textured(barcode);
                (material.inspect_err(|_| report.unresolved.push(barcode.clone()))).ok()
            });
            let worn = self.read(&loaded.unwrap_or_else(Material::plain), assets, report);
            self.known.insert(key.clone(), worn);
        }
        let mut worn = self.known[&key]?;
        let look = self.all[worn.look as usize];
        if look.emission != Vec3::ZERO {
            worn.look = self.all.len() as u32;
            self.all.push(look);
            (self.glowing).push((worn.look, object.clone(), look.emission));
        }
        Some(worn)
    }

    fn read(&mut self, material: &Material, assets: &Assets, report: &mut Report) -> Option<Worn> {
        let is_cutout = material.alpha_mode == AlphaMode::Cutout;
        let is_all_hole = is_cutout && material.opacity < material.alpha_cutoff;
        if material.shader != Shader::Lit || material.alpha_mode == AlphaMode::Blend || is_all_hole
        {
            return None;
        }
        let [base, .., glow] = material.texture_mappings();
        let textures = &material.textures;
        let side = if is_cutout { CUTOUT_SIDE } else { COLOR_SIDE };
        let mut picture = |barcode: &Option<Barcode>, side, mapping| match barcode {
            Some(barcode) => self.picture(barcode, side, mapping, assets, report),
            None => Picture::default(),
        };
        let look = Look {
            albedo: material.tint.linear().clamp(Vec3::ZERO, Vec3::ONE),
            flags: u32::from(material.render_face == RenderFace::Both) * TWO_SIDED,
            emission: (material.emissive.linear() * material.emissive_intensity)
                .clamp(Vec3::ZERO, Vec3::splat(super::lights::BRIGHTEST)),
            cutoff: f32::from(is_cutout) * material.alpha_cutoff / material.opacity.max(1e-6),
            base: picture(&textures.base_color, side, &base),
            glow: picture(&textures.emissive, COLOR_SIDE, &glow),
        };
        self.all.push(look);
        Some(Worn {
            look: self.all.len() as u32 - 1,
            reversed: material.render_face == RenderFace::Back,
        })
    }

    fn picture(
        &mut self,
        barcode: &Barcode,
        side: u32,
        mapping: &TextureMapping,
        assets: &Assets,
        report: &mut Report,
    ) -> Picture {
        let entry = self.pictures.entry((barcode.clone(), side));
        let &mut (first, size) = entry.or_insert_with(|| {
            let first = self.texels.len() as u32;
            let Ok(texture) = assets.texture(barcode) else {
                report.unresolved.push(barcode.clone());
                self.texels.push(0xffb8_b8b8);
                return (first, 1 | 1 << 12);
            };
            let last = texture.levels.len() as u32 - 1;
            let longest = texture.width.max(texture.height);
            let level = (0..last).find(|level| longest >> level <= side);
            let level = level.unwrap_or(last);
            let (texels, (width, height)) = (texture.texels(level), texture.level_size(level));
            let (across, down) = (width.min(side), height.min(side));
            let texels: &[[u8; 4]] = texels.as_chunks().0;
            self.texels.extend((0..across * down).map(|index| {
                let x = index % across * width / across;
                let y = index / across * height / down;
                u32::from_le_bytes(texels[(y * width + x) as usize])
            }));
            (first, across | down << 12)
        });
        let [wrap_u, wrap_v] = [mapping.wrap_u, mapping.wrap_v].map(|wrap| match wrap {
            Wrap::Repeat => 0,
            Wrap::Clamp => 1,
            Wrap::Mirror => 2,
        });
        let [row_u, row_v] = mapping.rows();
        Picture {
            row_u,
            first,
            row_v,
            shape: size | wrap_u << 24 | wrap_v << 26,
        }
    }

    pub(super) fn switch_off(&mut self, off: &[ObjectId]) {
        for (look, object, emission) in &self.glowing {
            self.all[*look as usize].emission = *emission * f32::from(!is_among(object, off));
        }
    }

    /// The linear colour and the alpha of the nearest texel.
    #[inline]
    pub(super) fn texel(&self, picture: &Picture, uv: Vec2) -> Vec4 {
        if picture.shape == 0 {
            return Vec4::ONE;
        }
        let place = |row: Vec3, size: u32, wrap: u32| {
            let at = row.dot(uv.extend(1.0));
            let share = match wrap & 3 {
                0 => at - at.floor(),
                1 => at,
                _ => 1.0 - (at - 2.0 * (at * 0.5).floor() - 1.0).abs(),
            };
            ((share * size as f32) as u32).min(size - 1)
        };
        let (width, height) = (picture.shape & 0xfff, picture.shape >> 12 & 0xfff);
        let x = place(picture.row_u, width, picture.shape >> 24);
        let y = place(picture.row_v, height, picture.shape >> 26);
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| Color(Vec3::splat(byte as f32 / 255.0)).linear().x)
        });
        let [color @ .., alpha] =
            self.texels[(picture.first + y * width + x) as usize].to_le_bytes();
        Vec3::from(color.map(|byte| LINEAR[usize::from(byte)])).extend(f32::from(alpha) / 255.0)
    }
}
