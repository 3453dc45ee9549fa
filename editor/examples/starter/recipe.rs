//! Turns a pattern into a material and its pictures.

use std::io::Cursor;

use glam::{Vec2, Vec3, vec2, vec3};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, ImageResult, Rgba, RgbaImage};

use crate::texel::{Texel, bytes};

/// A texel, and how it takes the light.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) texel: Texel,
    pub(crate) roughness: f32,
    pub(crate) alpha: f32,
}

pub(crate) fn solid(texel: Texel, roughness: f32) -> Point {
    Point {
        texel,
        roughness,
        alpha: 1.0,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Relief {
    None,
    Normals,
    /// Normals, and heights for parallax.
    Heights,
}

pub(crate) struct Recipe {
    name: &'static str,
    kind: &'static str,
    /// The side of the square that one repeat covers.
    metres: f32,
    pattern: fn(Vec2) -> Point,
    pixels: u32,
    relief: Relief,
    /// Further members of the material.
    members: &'static [&'static str],
}

impl Recipe {
    pub(crate) const fn new(
        name: &'static str,
        kind: &'static str,
        metres: f32,
        pattern: fn(Vec2) -> Point,
    ) -> Self {
        Self {
            name,
            kind,
            metres,
            pattern,
            pixels: 512,
            relief: Relief::Normals,
            members: &[],
        }
    }

    pub(crate) const fn deep(self) -> Self {
        Self {
            relief: Relief::Heights,
            ..self
        }
    }

    pub(crate) const fn flat(self) -> Self {
        Self {
            relief: Relief::None,
            ..self
        }
    }

    pub(crate) const fn small(self) -> Self {
        Self {
            pixels: 256,
            ..self
        }
    }

    pub(crate) const fn with(self, members: &'static [&'static str]) -> Self {
        Self { members, ..self }
    }

    /// Each file's path in the pallet, and its bytes.
    pub(crate) fn files(&self) -> ImageResult<Vec<(String, Vec<u8>)>> {
        let side = self.pixels;
        let center = |index: u32| vec2((index % side) as f32, (index / side) as f32) + 0.5;
        let points: Vec<_> = (0..side * side)
            .map(|index| (self.pattern)(center(index) / side as f32))
            .collect();
        let at = |x: u32, y: u32| points[(y % side * side + x % side) as usize];
        let halved = |value: &dyn Fn(Point) -> Vec3| {
            draw(side / 2, |x, y| {
                let corners = [0, 1, 2, 3].map(|it| value(at(x * 2 + it % 2, y * 2 + it / 2)));
                (corners.iter().sum::<Vec3>() / 4.0, 1.0)
            })
        };
        let repeats = (1e4 / self.metres).round() / 1e4;
        let mut members = vec![
            r#""$type": "dh.material""#.to_owned(),
            format!(r#""kind": "{}""#, self.kind),
            format!(r#""uvScale": [{repeats}, {repeats}]"#),
        ];
        members.extend(self.members.iter().map(ToString::to_string));

        let mut pictures = vec![(
            "baseColor",
            "",
            draw(side, |x, y| (at(x, y).texel.color, at(x, y).alpha)),
        )];
        if self.relief == Relief::None {
            members.push(format!(r#""roughness": {}"#, points[0].roughness));
        } else {
            let normals = draw(side, |x, y| {
                let across = at(x + 1, y).texel.height - at(x + side - 1, y).texel.height;
                let down = at(x, y + 1).texel.height - at(x, y + side - 1).texel.height;
                let normal = vec3(-across, down, 2.0 * self.metres / side as f32).normalize();
                (normal * 0.5 + 0.5, 1.0)
            });
            pictures.push(("normal", "-normal", normals));
            pictures.push((
                "metallicRoughness",
                "-roughness",
                halved(&|it| vec3(1.0, it.roughness, 1.0)),
            ));
        }
        if self.relief == Relief::Heights {
            let heights = || points.iter().map(|it| it.texel.height);
            let low = heights().fold(f32::MAX, f32::min);
            let depth = heights().fold(f32::MIN, f32::max) - low;
            pictures.push((
                "height",
                "-height",
                halved(&|it| Vec3::splat((it.texel.height - low) / depth)),
            ));
            let scale = depth / self.metres;
            members.push(format!(r#""parallax": {{ "heightScale": {scale:.3} }}"#));
        }

        let (mut files, mut textures) = (Vec::new(), String::new());
        for (channel, suffix, picture) in pictures {
            let (extension, bytes) = self.encode(picture)?;
            let path = format!("textures/starter/{}{suffix}.{extension}", self.name);
            textures += &format!("    \"{channel}\": \"{path}\",\n");
            files.push((path, bytes));
        }
        members.push(format!("\"textures\": {{\n{textures}  }}"));
        let source = format!("{{\n  {},\n}}\n", members.join(",\n  "));
        files.push((
            format!("materials/starter/{}.dh-mat", self.name),
            source.into(),
        ));
        Ok(files)
    }

    /// A PNG for hard lines and for alpha, and a JPEG otherwise.
    fn encode(&self, picture: RgbaImage) -> ImageResult<(&'static str, Vec<u8>)> {
        let mut file = Vec::new();
        if self.relief == Relief::None || picture.pixels().any(|it| it[3] < u8::MAX) {
            picture.write_to(&mut Cursor::new(&mut file), ImageFormat::Png)?;
            return Ok(("png", file));
        }
        let opaque = DynamicImage::from(picture).into_rgb8();
        opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut file, 88))?;
        Ok(("jpg", file))
    }
}

fn draw(side: u32, at: impl Fn(u32, u32) -> (Vec3, f32)) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let (color, alpha) = at(x, y);
        let [red, green, blue] = bytes(color);
        Rgba([red, green, blue, (alpha * 255.0).round() as u8])
    })
}
