//! One asset, encoded and compressed apart from the others.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use dh_geometry::Mesh;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stored::Stored;
use super::table::{Digest, Row, damaged};
use crate::{
    Described, Fields, Map, Material, Model, ModelMesh, Part, Surface, Texture, TextureFormat,
    limits,
};

/// Something that a pallet holds.
#[derive(Clone, Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "an asset lives only until it is encoded"
)]
#[non_exhaustive]
pub enum Asset {
    /// A map.
    Map(Map),
    /// What a material states.
    Material(Fields),
    /// A model.
    Model(Model),
    /// A texture.
    Texture(Texture),
    /// The keys and components of a map that nothing describes.
    Undescribed(Vec<crate::Value>),
    /// The bytes of a [`Sidecar`](crate::bake::Sidecar), as its file has them.
    Bake(Vec<u8>),
    /// What a sea state states.
    Sea(Fields),
    /// The bytes of a voxel container, as its file has them.
    Voxels(Vec<u8>),
}

impl From<Material> for Asset {
    /// A material that states whatever differs from the defaults.
    fn from(material: Material) -> Self {
        Self::Material(material.to_fields())
    }
}

/// Which [`Asset`] an entry holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AssetKind {
    /// A map.
    Map,
    /// A material.
    Material,
    /// A model.
    Model,
    /// A texture.
    Texture,
    /// The keys and components of a map that nothing describes.
    Undescribed,
    /// A map's [`Sidecar`](crate::bake::Sidecar).
    Bake,
    /// A sea state.
    Sea,
    /// A voxel container.
    Voxels,
}

/// An asset as a pallet stores it. Entries can be made on any thread, in any order.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) row: Row,
    pub(super) stored: Arc<Stored>,
}

impl Entry {
    /// Encodes and compresses an asset.
    pub fn encode(path: &str, asset: &Asset) -> Self {
        let (kind, plain) = match asset {
            Asset::Map(map) => (AssetKind::Map, head(map)),
            Asset::Material(fields) => (AssetKind::Material, head(fields)),
            Asset::Model(model) => (AssetKind::Model, encode_model(model)),
            Asset::Texture(texture) => (AssetKind::Texture, encode_texture(texture)),
            Asset::Undescribed(rows) => (AssetKind::Undescribed, head(rows)),
            Asset::Bake(bytes) => (AssetKind::Bake, bytes.clone()),
            Asset::Sea(fields) => (AssetKind::Sea, head(fields)),
            Asset::Voxels(bytes) => (AssetKind::Voxels, bytes.clone()),
        };
        let mut bytes = match kind {
            AssetKind::Voxels => plain.clone(),
            _ => lz4_flex::block::compress(&plain),
        };
        bytes.shrink_to_fit();
        let stored_length = bytes.len() as u64;
        let stored = Stored::new(bytes);
        let row = Row {
            path: path.into(),
            kind,
            input: None,
            hash: stored.hash().expect("bytes in memory have a hash"),
            stored_length,
            plain_length: plain.len() as u64,
        };
        Self { row, stored }
    }

    /// A voxel container, if its header is sound. It is copied to a temporary file, which no later
    /// change to the source can reach, and is stored as it is so that any chunk can be read alone.
    pub fn of_voxels(path: &str, mut bytes: impl Read) -> Result<Self, String> {
        let copied =
            tempfile::tempfile().and_then(|mut file| Ok((io::copy(&mut bytes, &mut file)?, file)));
        let (length, file) = copied.map_err(|cause| format!("it cannot be copied: {cause}"))?;
        let stored = Stored::open_in(Arc::new(Mutex::new(file)), 0..length);
        crate::voxels::Container::open(stored.clone())?;
        let row = Row {
            path: path.into(),
            kind: AssetKind::Voxels,
            input: None,
            hash: stored.hash().ok_or("its copy cannot be read")?,
            stored_length: length,
            plain_length: length,
        };
        Ok(Self { row, stored })
    }

    /// Notes the hash of what it was made from, by which [`Pallet::reuse`](crate::Pallet::reuse) finds it.
    #[must_use]
    pub fn made_from(mut self, input: Digest) -> Self {
        self.row.input = Some(input);
        self
    }

    /// The same asset under another path. It can no longer be found by its input.
    #[must_use]
    pub fn renamed(mut self, path: &str) -> Self {
        (self.row.path, self.row.input) = (path.into(), None);
        self
    }

    /// A hash that is equal when the content is.
    pub fn fingerprint(&self) -> Digest {
        self.row.hash
    }

    /// Its path in the pallet.
    pub fn path(&self) -> &str {
        &self.row.path
    }
}

/// Decodes stored bytes that have passed their checksum.
pub(super) fn decode(row: &Row, stored: &[u8]) -> Result<Asset, String> {
    // LZ4 expands no byte to more than 255.
    if row.plain_length > limits::ENTRY_BYTES.min(row.stored_length.saturating_mul(255)) {
        return Err(damaged("an entry is too large"));
    }
    let plain = match row.kind {
        AssetKind::Voxels => stored.to_vec(),
        _ => lz4_flex::block::decompress(stored, row.plain_length as usize).map_err(damaged)?,
    };
    let mut rest = Remainder(&plain);
    Ok(match row.kind {
        AssetKind::Map => Asset::Map(rest.head()?),
        AssetKind::Material => Asset::Material(rest.head()?),
        AssetKind::Model => Asset::Model(decode_model(rest)?),
        AssetKind::Texture => Asset::Texture(decode_texture(rest)?),
        AssetKind::Undescribed => Asset::Undescribed(rest.head()?),
        AssetKind::Bake => Asset::Bake(plain),
        AssetKind::Sea => Asset::Sea(rest.head()?),
        AssetKind::Voxels => Asset::Voxels(plain),
    })
}

#[derive(Serialize, Deserialize)]
struct MeshHead {
    vertices: usize,
    indices: usize,
    surfaces: Vec<Surface>,
    deformer: Option<Arc<crate::Deformer>>,
}

fn encode_model(model: &Model) -> Vec<u8> {
    let heads = model.meshes.iter().map(|shared| MeshHead {
        vertices: shared.mesh.vertices.len(),
        indices: shared.mesh.indices.len(),
        surfaces: shared.surfaces.clone(),
        deformer: shared.deformer.clone(),
    });
    let mut plain = head(&(&model.parts, heads.collect::<Vec<_>>()));
    plain.extend(head(&model.rig));
    for shared in &model.meshes {
        plain.extend_from_slice(bytemuck::cast_slice(&shared.mesh.vertices));
        plain.extend_from_slice(bytemuck::cast_slice(&shared.mesh.indices));
    }
    for (index, shared) in model.meshes.iter().enumerate() {
        if !shared.mesh.second_uvs.is_empty() {
            plain.extend(head(&index));
            plain.extend_from_slice(bytemuck::cast_slice(&shared.mesh.second_uvs));
        }
    }
    for (index, shared) in model.meshes.iter().enumerate() {
        let charts = &shared.mesh.charts;
        if !charts.corners.is_empty() {
            plain.extend(head(&(model.meshes.len() + index, charts.pieces.len())));
            plain.extend_from_slice(bytemuck::cast_slice(&charts.pieces));
            plain.extend_from_slice(bytemuck::cast_slice(&charts.corners));
        }
    }
    plain
}

fn decode_model(mut rest: Remainder) -> Result<Model, String> {
    let (parts, heads): (Vec<Part>, Vec<MeshHead>) = rest.head()?;
    let rig: Option<Arc<crate::Rig>> = rest.head()?;
    let mut meshes = Vec::with_capacity(heads.len());
    for head in heads {
        let mesh = Mesh {
            vertices: rest.array(head.vertices)?,
            indices: rest.array(head.indices)?,
            ..Mesh::default()
        };
        let inside = |surface: &Surface| {
            let range = surface.indices.start as usize..surface.indices.end as usize;
            mesh.indices.get(range).is_some()
        };
        let highest = mesh.indices.iter().max();
        if highest.is_some_and(|&index| index as usize >= head.vertices)
            || !head.surfaces.iter().all(inside)
            || !head.deformer.iter().all(|it| it.is_sound(head.vertices))
        {
            return Err(damaged("a mesh refers past its end"));
        }
        let mut mesh = ModelMesh::new(mesh, head.surfaces);
        mesh.deformer = head.deformer;
        meshes.push(mesh);
    }
    // What only some meshes have follows, each under its mesh's index: second UVs, and then charts,
    // for which the indices count on from the last mesh's.
    while !rest.0.is_empty() {
        let (tag, count) = (rest.head::<usize>()?, meshes.len());
        let owner = meshes.get_mut(tag.checked_sub(count).unwrap_or(tag));
        let mesh = &mut owner.ok_or_else(|| damaged("UVs belong to no mesh"))?.mesh;
        if tag < count {
            mesh.second_uvs = rest.array(mesh.vertices.len())?;
            continue;
        }
        let pieces: usize = rest.head()?;
        mesh.charts.pieces = rest.array(pieces)?;
        mesh.charts.corners = rest.array(mesh.vertices.len())?;
        if (mesh.charts.corners.iter()).any(|corner| corner.chart as usize >= pieces) {
            return Err(damaged("a vertex lies in no chart"));
        }
    }
    let meshes: Vec<_> = meshes.into_iter().map(Arc::new).collect();
    let sound = parts.iter().enumerate().all(|(index, part)| {
        part.parent.is_none_or(|parent| (parent as usize) < index)
            && part.mesh.is_none_or(|mesh| (mesh as usize) < meshes.len())
    });
    if !sound {
        return Err(damaged("a part refers to nothing"));
    }
    let model = Model {
        parts,
        meshes,
        rig,
        prefab: None,
    };
    if !model.rig.iter().all(|rig| rig.is_sound(&model)) {
        return Err(damaged("a rig refers to nothing"));
    }
    Ok(model)
}

fn encode_texture(texture: &Texture) -> Vec<u8> {
    let count = texture.levels.len() as u32;
    let mut plain = head(&(texture.width, texture.height, texture.format, count));
    for level in &texture.levels {
        plain.extend_from_slice(level);
    }
    plain
}

fn decode_texture(mut rest: Remainder) -> Result<Texture, String> {
    let (width, height, format, count): (u32, u32, TextureFormat, u32) = rest.head()?;
    if width.min(height) == 0 || !(1..=width.max(height).ilog2() + 1).contains(&count) {
        return Err(damaged("a texture has an impossible size"));
    }
    let levels = Vec::new();
    let mut texture = Texture {
        width,
        height,
        format,
        levels,
    };
    for level in 0..count {
        let length = format.level_bytes(texture.level_size(level));
        texture.levels.push(rest.array(length)?);
    }
    Ok(texture)
}

fn head(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("assets hold only types that postcard writes")
}

/// The bytes of an entry that are not yet decoded.
struct Remainder<'a>(&'a [u8]);

impl Remainder<'_> {
    fn head<Head: DeserializeOwned>(&mut self) -> Result<Head, String> {
        let (head, rest) = postcard::take_from_bytes(self.0).map_err(damaged)?;
        self.0 = rest;
        Ok(head)
    }

    fn array<Element: Pod>(&mut self, count: usize) -> Result<Vec<Element>, String> {
        let bytes = self
            .0
            .split_off(..count.saturating_mul(size_of::<Element>()));
        let bytes = bytes.ok_or_else(|| damaged("an entry is cut short"))?;
        Ok(bytemuck::pod_collect_to_vec(bytes))
    }
}
