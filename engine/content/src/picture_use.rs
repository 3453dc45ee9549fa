//! The uses of a picture. Each has a texture of its own, named for it: `brick.png#normal`.

use std::fmt::{self, Display, Formatter};

use crate::{AlphaMode, Barcode, Digest, Material, Texture};

/// What a picture's numbers mean, which decides how they are averaged and compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PictureUse {
    /// sRGB colour whose alpha hides nothing.
    Color,
    /// sRGB colour that is blended by its alpha.
    Blended,
    /// sRGB colour that is cut away where its alpha is under this many hundredths.
    Cutout(u8),
    /// Unit vectors.
    Normal,
    /// Linear numbers.
    Data,
    /// A sky's light.
    Sky,
}

impl PictureUse {
    /// The use that a material's field or a map's setting makes of the picture that it names.
    pub fn of_field(path: &str) -> Self {
        match path {
            "textures.normal" => Self::Normal,
            "textures.metallicRoughness" | "textures.occlusion" | "textures.height" => Self::Data,
            "lighting.sky.texture" => Self::Sky,
            _ if path.starts_with("decals") => Self::Blended,
            _ => Self::Color,
        }
    }

    /// The use that a material makes of its base colour.
    pub fn of_base_color(material: &Material) -> Self {
        let cutoff = material.alpha_cutoff / material.opacity.max(1e-3);
        match material.alpha_mode {
            AlphaMode::Opaque => Self::Color,
            AlphaMode::Blend => Self::Blended,
            AlphaMode::Cutout => Self::Cutout((cutoff.min(1.0) * 100.0).round() as u8),
        }
    }

    /// Whether the picture is kept in sRGB.
    pub fn is_color(self) -> bool {
        !matches!(self, Self::Normal | Self::Data)
    }

    /// The name of the texture that is made of a picture for this use.
    pub fn texture_of(self, picture: &Barcode) -> Barcode {
        Barcode::new(picture.pallet(), &format!("{}#{self}", picture.path()))
    }

    /// The picture's path and the use, if this is the path of a texture that was made for one.
    pub fn split(texture: &str) -> Option<(&str, Self)> {
        let (picture, name) = texture.rsplit_once('#')?;
        let purpose = match name {
            "color" => Self::Color,
            "blended" => Self::Blended,
            "normal" => Self::Normal,
            "data" => Self::Data,
            "sky" => Self::Sky,
            _ => Self::Cutout(name.strip_prefix("cutout-")?.parse().ok()?),
        };
        Some((picture, purpose))
    }
}

impl Display for PictureUse {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Color => out.write_str("color"),
            Self::Blended => out.write_str("blended"),
            Self::Cutout(cutoff) => write!(out, "cutout-{cutoff}"),
            Self::Normal => out.write_str("normal"),
            Self::Data => out.write_str("data"),
            Self::Sky => out.write_str("sky"),
        }
    }
}

/// The texture for a use, or else the picture's own name, which stands for any that is made of it.
pub(crate) fn texture_for(
    picture: &Barcode,
    purpose: PictureUse,
    fingerprint: impl Fn(&Barcode) -> Option<Digest>,
) -> Barcode {
    let texture = purpose.texture_of(picture);
    match fingerprint(&texture) {
        Some(_) => texture,
        None => picture.clone(),
    }
}

/// Puts textures in the place of a material's pictures. A placeholder goes where it is seen.
pub(crate) fn textured(
    mut material: Material,
    fingerprint: impl Fn(&Barcode) -> Option<Digest>,
) -> Material {
    let base = PictureUse::of_base_color(&material);
    let textures = &mut material.textures;
    let channels = [
        (&mut textures.base_color, base),
        (&mut textures.normal, PictureUse::Normal),
        (&mut textures.metallic_roughness, PictureUse::Data),
        (&mut textures.occlusion, PictureUse::Data),
        (&mut textures.emissive, PictureUse::Color),
        (&mut textures.height, PictureUse::Data),
    ];
    let decals = (material.decals.iter_mut()).map(|it| (&mut it.texture, PictureUse::Blended));
    let mut marked = None;
    for (channel, purpose) in channels.into_iter().chain(decals) {
        *channel = (channel.as_ref()).map(|it| texture_for(it, purpose, &fingerprint));
        let is_marked = |it: &mut Barcode| fingerprint(it).is_some_and(Texture::is_placeholder);
        marked = channel.take_if(is_marked).or(marked);
    }
    if marked.is_some() {
        material.textures.base_color = marked;
    }
    material
}
