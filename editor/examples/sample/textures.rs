//! The table of textures, and their encoding as colour and normal pictures.

use glam::{Vec2, vec2, vec3};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageResult, Rgb, RgbImage, RgbaImage};

use crate::texel::{Texel, bytes};
use crate::{leaves, patterns};

pub(crate) struct Texture {
    name: &'static str,
    /// The side of the square that one repeat covers.
    pub(crate) metres: f32,
    source: Source,
}

enum Source {
    Tiling { pixels: u32, at: fn(Vec2) -> Texel },
    Cutout(fn() -> RgbaImage),
}

pub(crate) const PAVING: Texture = tiling("paving", 1024, 4.0, patterns::paving);
pub(crate) const PLASTER: Texture = tiling("plaster", 512, 2.4, patterns::plaster);
pub(crate) const BLOCKS: Texture = tiling("blocks", 512, 2.4, patterns::blocks);
pub(crate) const LIMESTONE: Texture = tiling("limestone", 512, 1.5, patterns::limestone);
pub(crate) const ROOF: Texture = tiling("roof", 512, 2.24, patterns::roof);
pub(crate) const TERRACOTTA: Texture = tiling("terracotta", 512, 1.8, patterns::terracotta);
pub(crate) const GLAZED: Texture = tiling("glazed", 256, 1.0 / 3.0, patterns::glazed);
pub(crate) const OAK: Texture = tiling("oak", 512, 1.2, patterns::oak);
pub(crate) const PAINT: Texture = tiling("paint", 256, 1.0, patterns::paint);
pub(crate) const CRATE: Texture = tiling("crate", 512, 1.0, patterns::crate_side);
pub(crate) const HAMMERED: Texture = tiling("hammered", 128, 0.3, patterns::hammered);
pub(crate) const RIPPLES: Texture = tiling("ripples", 256, 1.6, patterns::ripples);
pub(crate) const EARTH: Texture = tiling("earth", 256, 4.0, patterns::earth);
pub(crate) const LEAVES: Texture = cutout("leaves", leaves::green);
pub(crate) const BLOSSOM: Texture = cutout("blossom", leaves::blossom);
pub(crate) const NEEDLES: Texture = cutout("needles", leaves::needles);

pub(crate) const ALL: &[Texture] = &[
    PAVING, PLASTER, BLOCKS, LIMESTONE, ROOF, TERRACOTTA, GLAZED, OAK, PAINT, CRATE, HAMMERED,
    RIPPLES, EARTH, LEAVES, BLOSSOM, NEEDLES,
];

const fn tiling(name: &'static str, pixels: u32, metres: f32, at: fn(Vec2) -> Texel) -> Texture {
    let source = Source::Tiling { pixels, at };
    Texture {
        name,
        metres,
        source,
    }
}

const fn cutout(name: &'static str, draw: fn() -> RgbaImage) -> Texture {
    let source = Source::Cutout(draw);
    Texture {
        name,
        metres: 1.0,
        source,
    }
}

impl Texture {
    pub(crate) fn is_cutout(&self) -> bool {
        matches!(self.source, Source::Cutout(_))
    }

    /// The colour picture's path in the pallet.
    pub(crate) fn color_path(&self) -> String {
        let extension = if self.is_cutout() { "png" } else { "jpg" };
        format!("textures/{}.{extension}", self.name)
    }

    /// The normal picture's path in the pallet. A cutout has none.
    pub(crate) fn normal_path(&self) -> Option<String> {
        (!self.is_cutout()).then(|| format!("textures/{}-normal.jpg", self.name))
    }

    /// Each picture's path and bytes.
    pub(crate) fn files(&self) -> ImageResult<Vec<(String, Vec<u8>)>> {
        let pictures = match self.source {
            Source::Cutout(draw) => vec![png(&draw())?],
            Source::Tiling { pixels, at } => {
                let (color, normal) = self.draw(pixels, at);
                vec![jpeg(&color)?, jpeg(&normal)?]
            }
        };
        let paths = [self.color_path()].into_iter().chain(self.normal_path());
        Ok(paths.zip(pictures).collect())
    }

    fn draw(&self, pixels: u32, at: fn(Vec2) -> Texel) -> (RgbImage, RgbImage) {
        let center = |index: u32| vec2((index % pixels) as f32, (index / pixels) as f32) + 0.5;
        let texels: Vec<Texel> = (0..pixels * pixels)
            .map(|index| at(center(index) / pixels as f32))
            .collect();
        let texel = |x: u32, y: u32| texels[(y % pixels * pixels + x % pixels) as usize];
        let color = RgbImage::from_fn(pixels, pixels, |x, y| Rgb(bytes(texel(x, y).color)));
        let normal = RgbImage::from_fn(pixels, pixels, |x, y| {
            let across = texel(x + 1, y).height - texel(x + pixels - 1, y).height;
            let down = texel(x, y + 1).height - texel(x, y + pixels - 1).height;
            // As in glTF, green points up the picture.
            let normal = vec3(-across, down, 2.0 * self.metres / pixels as f32).normalize();
            Rgb(bytes(normal * 0.5 + 0.5))
        });
        (color, normal)
    }
}

fn jpeg(picture: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut file = Vec::new();
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut file, 86))?;
    Ok(file)
}

fn png(picture: &RgbaImage) -> ImageResult<Vec<u8>> {
    let mut file = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Sub);
    picture.write_with_encoder(encoder)?;
    Ok(file)
}
