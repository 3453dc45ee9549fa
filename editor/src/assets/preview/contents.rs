//! What a material or a model is made of, and how it sits for a thumbnail.

use std::collections::BTreeSet;

use dh_compiler::{MapSource, Workspace};
use dh_content::{
    Assets, Barcode, Digest, FieldType, LoadError, Pallet, PictureUse, Severity, Shader, Texture,
};
use dh_geometry::{Aabb, Camera};
use dh_render::{Piece, Rig};
use glam::{Affine3A, Vec3};

use super::bodies::{Body, RESTING, SHORE, Stand};
use super::turntable::{Framing, Turntable};
use crate::assets::Kind;

/// The light of a preview with no preference changed.
pub(crate) const PORTRAIT_RIG: Rig = Rig::Lit {
    key: 2.4,
    fill: 0.7,
};

pub(crate) struct Contents {
    /// Equal when the folded materials, their textures and the geometry are.
    pub digest: Digest,
    /// Those that it wears, and their bases.
    pub materials: Vec<Barcode>,
    /// Whether a picture is damaged or missing, which the compiler has said.
    pub lacks_a_picture: bool,
    textures: Vec<Barcode>,
}

impl Contents {
    /// `worn` is the material itself, or a model's materials.
    pub(crate) fn of(
        assets: &Assets,
        barcode: &Barcode,
        worn: &[Barcode],
    ) -> Result<Self, LoadError> {
        let mut hasher = blake3::Hasher::new();
        if Kind::of(barcode) == Kind::Model {
            hasher.update(&assets.fingerprint(barcode).unwrap_or_default());
        }
        let (mut materials, mut textures) = (worn.to_vec(), Vec::new());
        for each in worn {
            let lineage = assets.lineage(each)?;
            let bases = lineage.iter().filter_map(|fields| fields.get("inherits"));
            materials.extend(bases.filter_map(Barcode::from_value));
            let material = assets.textured(each)?;
            hasher.update(format!("{material:?}").as_bytes());
            for (texture, _) in material.pictures() {
                hasher.update(&assets.fingerprint(texture).unwrap_or_default());
                textures.push(texture.clone());
            }
        }
        let is_lacking = |it| assets.fingerprint(it).is_none_or(Texture::is_placeholder);
        Ok(Self {
            lacks_a_picture: textures.iter().any(is_lacking),
            digest: hasher.finalize().into(),
            materials,
            textures,
        })
    }

    /// Of an object, with all that it inherits and places.
    pub(crate) fn of_object(assets: &Assets, barcode: &Barcode) -> Result<Self, LoadError> {
        let model = assets.model(barcode)?;
        let meshes = (0..model.parts.len()).filter_map(|part| model.mesh_of(part, assets));
        let worn = meshes
            .flat_map(|mesh| Vec::from_iter(mesh.surfaces.iter().map(|it| it.material.clone())));
        let worn = Vec::from_iter(BTreeSet::from_iter(worn));
        let mut contents = Self::of(assets, barcode, &worn)?;
        let mut hasher = blake3::Hasher::new();
        for source in model.prefab.iter().flat_map(|it| &it.sources) {
            hasher.update(&assets.fingerprint(source).unwrap_or_default());
        }
        contents.digest = hasher.update(&contents.digest).finalize().into();
        Ok(contents)
    }

    /// Has the textures decoded now, so that no frame has to.
    pub(crate) fn decode(&self, assets: &Assets) -> Result<(), String> {
        let decode = |texture| assets.texture(texture).map(drop);
        (self.textures.iter().try_for_each(decode)).map_err(|error| error.to_string())
    }
}

/// Compiles an asset from its files, or gives the first thing that is wrong with them.
pub(crate) fn compile(
    workspace: &Workspace,
    origin: &MapSource,
    barcode: &Barcode,
) -> Result<Vec<Pallet>, String> {
    let supplied = workspace.supply(origin, barcode, PictureUse::Color);
    supplied.map_err(|problems| {
        let first = problems.iter().find(|it| it.severity == Severity::Error);
        first.map_or_else(|| problems.to_string(), ToString::to_string)
    })
}

/// What a thumbnail shows, and from where: a ball, a tub from above, or a model from its corner.
pub(crate) fn portrait(assets: &Assets, barcode: &Barcode) -> Result<(Vec<Piece>, Camera), String> {
    let framing = |radius, elevation, margin| Framing {
        radius,
        elevation,
        fov: 35.0,
        margin,
    };
    let failed = |error: LoadError| error.to_string();
    if Kind::of(barcode).has_parts() {
        let camera = Turntable::turned(35.0).camera(framing(0.5, 25.0, 0.0), 1.0);
        return Ok((model_pieces(assets, barcode).map_err(failed)?, camera));
    }
    let (body, framing) = match assets.material(barcode).map_err(failed)?.shader {
        Shader::Water => (Body::Tub, framing(SHORE * 0.75, 80.0, 0.0)),
        _ => (Body::Sphere, framing(0.5, RESTING, 0.05)),
    };
    let stand = Stand {
        body,
        cube_yaw: 0.0,
        plane_tilt: 0.0,
    };
    let camera = Turntable::default().camera(framing, 1.0);
    Ok((stand.pieces(barcode), camera))
}

/// The model about the origin, scaled so that its box's diagonal is a metre.
fn model_pieces(assets: &Assets, barcode: &Barcode) -> Result<Vec<Piece>, LoadError> {
    let model = assets.model(barcode)?;
    let (mut pieces, mut bounds) = (Vec::new(), Aabb::EMPTY);
    for (index, part) in model.parts.iter().enumerate() {
        if let Some(mesh) = model.mesh_of(index, assets) {
            bounds = bounds.union(&mesh.bounds.transformed(&part.transform));
            let (mesh, transform) = (Some(mesh), part.transform);
            pieces.push(Piece { mesh, transform });
        }
    }
    let scale = Vec3::splat(bounds.size().length().max(1e-6).recip());
    let fitting = Affine3A::from_scale(scale) * Affine3A::from_translation(-bounds.center());
    for piece in &mut pieces {
        piece.transform = fitting * piece.transform;
    }
    Ok(pieces)
}
