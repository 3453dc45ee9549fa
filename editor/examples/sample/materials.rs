//! The table of materials. Each is written as a `.dh-mat`, and into the models that wear it.

use crate::textures::{self, Texture};

pub(crate) struct Material {
    pub(crate) name: &'static str,
    pub(crate) texture: &'static Texture,
    /// The side of the square that one repeat of the texture covers.
    metres: f32,
    /// In sRGB.
    pub(crate) tint: [f64; 3],
    pub(crate) roughness: f64,
    pub(crate) metallic: f64,
    /// How brightly it gives off its tint.
    pub(crate) glow: f64,
}

pub(crate) const PAVING: Material = plain("paving", &textures::PAVING, 0.8);
pub(crate) const PLASTER: Material =
    plain("plaster", &textures::PLASTER, 0.95).tint([0.96, 0.89, 0.77]);
pub(crate) const OCHRE: Material =
    plain("plaster-ochre", &textures::PLASTER, 0.95).tint([0.88, 0.64, 0.38]);
pub(crate) const BLOCKS: Material = plain("limestone-blocks", &textures::BLOCKS, 0.9);
pub(crate) const LIMESTONE: Material = plain("limestone", &textures::LIMESTONE, 0.8);
pub(crate) const ROOF_TILE: Material = plain("roof-tile", &textures::ROOF, 0.85);
pub(crate) const TERRACOTTA: Material = plain("terracotta-tile", &textures::TERRACOTTA, 0.55);
pub(crate) const GLAZED_TILE: Material = plain("glazed-tile", &textures::GLAZED, 0.2);
pub(crate) const CLAY: Material = plain("clay", &textures::LIMESTONE, 0.8).tint([0.86, 0.55, 0.4]);
pub(crate) const BLUE_GLAZE: Material =
    plain("blue-glaze", &textures::PLASTER, 0.25).tint([0.14, 0.36, 0.72]);
pub(crate) const OAK: Material = plain("oak", &textures::OAK, 0.7);
pub(crate) const DARK_OAK: Material =
    plain("oak-dark", &textures::OAK, 0.7).tint([0.62, 0.55, 0.52]);
pub(crate) const PAINT: Material = plain("paint-teal", &textures::PAINT, 0.55);
const CRATE: Material = plain("crate", &textures::CRATE, 0.75);
const SMALL_CRATE: Material = Material {
    metres: 0.7,
    ..plain("crate-small", &textures::CRATE, 0.75)
};
pub(crate) const BRASS: Material = metal("brass", 0.35).tint([0.93, 0.76, 0.42]);
pub(crate) const IRON: Material = metal("iron", 0.6).tint([0.24, 0.23, 0.23]);
pub(crate) const GLASS: Material =
    plain("window-glass", &textures::PLASTER, 0.08).tint([0.1, 0.14, 0.17]);
pub(crate) const LAMP_GLASS: Material = Material {
    glow: 4.0,
    ..plain("lamp-glass", &textures::HAMMERED, 0.3).tint([1.0, 0.76, 0.42])
};
pub(crate) const WATER: Material = plain("water", &textures::RIPPLES, 0.06);
pub(crate) const SPRAY: Material =
    plain("spray", &textures::HAMMERED, 0.15).tint([0.78, 0.9, 0.95]);
pub(crate) const EARTH: Material = plain("earth", &textures::EARTH, 1.0);
pub(crate) const FRUIT: Material =
    plain("fruit", &textures::HAMMERED, 0.45).tint([1.0, 0.55, 0.08]);
pub(crate) const LEAVES: Material = plain("leaves", &textures::LEAVES, 0.7);
pub(crate) const BLOSSOM: Material = plain("blossom", &textures::BLOSSOM, 0.9);
pub(crate) const NEEDLES: Material = plain("needles", &textures::NEEDLES, 1.0);

pub(crate) const ALL: &[Material] = &[
    PAVING,
    PLASTER,
    OCHRE,
    BLOCKS,
    LIMESTONE,
    ROOF_TILE,
    TERRACOTTA,
    GLAZED_TILE,
    CLAY,
    BLUE_GLAZE,
    OAK,
    DARK_OAK,
    PAINT,
    CRATE,
    SMALL_CRATE,
    BRASS,
    IRON,
    GLASS,
    LAMP_GLASS,
    WATER,
    SPRAY,
    EARTH,
    FRUIT,
    LEAVES,
    BLOSSOM,
    NEEDLES,
];

const fn plain(name: &'static str, texture: &'static Texture, roughness: f64) -> Material {
    Material {
        name,
        texture,
        metres: texture.metres,
        tint: [1.0; 3],
        roughness,
        metallic: 0.0,
        glow: 0.0,
    }
}

const fn metal(name: &'static str, roughness: f64) -> Material {
    Material {
        metallic: 1.0,
        ..plain(name, &textures::HAMMERED, roughness)
    }
}

impl Material {
    const fn tint(self, tint: [f64; 3]) -> Self {
        Self { tint, ..self }
    }

    /// Repeats to the metre. Meshes and boxes have UVs in metres, so any material fits any of them.
    pub(crate) fn uv_scale(&self) -> f64 {
        (10_000.0 / f64::from(self.metres)).round() / 10_000.0
    }

    /// The text of its `.dh-mat`.
    pub(crate) fn source(&self) -> String {
        let [red, green, blue] = self.tint;
        let tint = format!("[{red}, {green}, {blue}]");
        let mut lines = vec![
            r#""$type": "dh.material","#.to_owned(),
            format!(r#""tint": {tint},"#),
            format!(r#""roughness": {},"#, self.roughness),
            format!(r#""metallic": {},"#, self.metallic),
            format!(r#""uvScale": [{0}, {0}],"#, self.uv_scale()),
        ];
        if self.glow > 0.0 {
            lines.push(format!(r#""emissive": {tint},"#));
            lines.push(format!(r#""emissiveIntensity": {},"#, self.glow));
        }
        if self.texture.is_cutout() {
            lines.push(r#""alphaMode": "cutout","#.to_owned());
            lines.push(r#""renderFace": "both","#.to_owned());
        }
        lines.push(r#""textures": {"#.to_owned());
        lines.push(format!(
            r#"  "baseColor": "{}","#,
            self.texture.color_path()
        ));
        lines.extend(
            self.texture
                .normal_path()
                .map(|path| format!(r#"  "normal": "{path}","#)),
        );
        lines.push("},".to_owned());
        format!("{{\n  {}\n}}\n", lines.join("\n  "))
    }
}
