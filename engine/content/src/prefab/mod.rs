//! An object or a map as its instances see it: a [`Model`] whose parts are its records.

mod flatten;
mod nesting;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use self::flatten::flatten;
pub use self::nesting::Nesting;
use crate::terrain::Tiles;
use crate::{
    Assets, Barcode, Blendshapes, BoxShape, BrushShape, Described, Model, ModelMesh, ObjectId,
    Part, RecordKind, Visibility, brush,
};

/// What a [`Model`] that is made of records knows beyond its parts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prefab {
    /// One for each part.
    pub origins: Vec<Origin>,
    /// Its own file and every one that it inherits or places, the missing ones too.
    pub sources: BTreeSet<Barcode>,
}

/// What a part's file says of it that an imported node has no room for.
#[derive(Clone, Debug)]
pub struct Origin {
    /// Its id when the object is open by itself.
    pub address: ObjectId,
    /// The kind of its record. A node of a model has none.
    pub kind: Option<RecordKind>,
    /// What it places, if it is a nested instance.
    pub source: Option<Barcode>,
    /// Whether that is missing.
    pub is_placeholder: bool,
    /// The index of the nested instance that it is a part of, which comes before it.
    pub owner: Option<u32>,
    /// The indices of the parts that it is the owner of.
    pub members: Vec<u32>,
    /// The imported model that it is a node of, and its index there.
    pub node: Option<(Arc<Model>, u32)>,
    /// Whether it is switched on where no override says otherwise.
    pub enabled: bool,
    /// Whether it takes part in a bake.
    pub is_static: bool,
    /// A multiplier on its texel density.
    pub lightmap_scale: f32,
    /// Its terrain's heights and paint.
    pub tiles: Tiles,
    /// The material of each slot that its components name, unless the placing map has such a slot.
    pub materials: Vec<(Arc<str>, Barcode)>,
    /// Whether its components name objects. They do so by the parts' paths.
    pub names_parts: bool,
}

impl Origin {
    /// The material that its own file gives a slot.
    pub fn material(&self, slot: &str) -> Option<&Barcode> {
        let found = self.materials.iter().find(|(name, _)| **name == *slot);
        found.map(|(_, material)| material)
    }

    /// Puts a brush's mesh in those materials.
    pub fn dress(&self, mesh: &mut ModelMesh) {
        for surface in &mut mesh.surfaces {
            if let Some(worn) = surface.material.as_slot().and_then(|it| self.material(it)) {
                surface.material = worn.clone();
            }
        }
    }
}

impl Model {
    /// Where a part comes from, if the model is made of records.
    pub fn origin(&self, part: usize) -> Option<&Origin> {
        self.prefab.as_ref()?.origins.get(part)
    }

    /// The triangles that a part shows, for those who have no scene. A box's, a brush's and those
    /// that a prefab poses or dresses are made anew.
    pub fn mesh_of(&self, index: usize, assets: &Assets) -> Option<Arc<ModelMesh>> {
        let part = &self.parts[index];
        let mut line =
            std::iter::successors(Some(index), |&it| Some(self.origin(it)?.owner? as usize));
        let is_shown = |it: usize| {
            self.origin(it).is_none_or(|it| it.enabled)
                && or_default::<Visibility>(&self.parts[it]).enabled
        };
        if !line.all(is_shown) {
            return None;
        }
        if let Some(mesh) = part.mesh {
            let mesh = self.meshes.get(mesh as usize)?;
            return Some(self.restated(index, mesh, assets));
        }
        let find = |kind: &str| part.components.iter().find(|it| &*it.kind == kind);
        let solid = match find(BrushShape::KIND) {
            Some(shape) => BrushShape::read(shape).solid(),
            None => {
                let BoxShape { size, material } = BoxShape::read(find(BoxShape::KIND)?);
                brush::of_box(size.as_dvec3(), glam::DVec3::ONE, material.map(|it| it.0))
            }
        };
        let mut mesh = brush::mesh_of(&solid.ok()?);
        self.origin(index)?.dress(&mut mesh);
        Some(Arc::new(mesh))
    }

    /// An imported mesh in the pose and the materials that a prefab's overrides give it.
    fn restated(&self, index: usize, rest: &Arc<ModelMesh>, assets: &Assets) -> Arc<ModelMesh> {
        let part = &self.parts[index];
        let own = or_default::<Visibility>(part).materials;
        if self.prefab.is_none() || (own.is_empty() && rest.deformer.is_none()) {
            return rest.clone();
        }
        let (mut mesh, mut surfaces) = (rest.mesh.clone(), rest.surfaces.clone());
        for surface in &mut surfaces {
            let slot = assets.slot_of(&surface.material);
            if let Some(worn) = own
                .iter()
                .rfind(|it| it.slot == slot)
                .and_then(|it| it.material.clone())
            {
                surface.material = worn;
            }
        }
        if let Some(deformer) = &rest.deformer {
            let stated = or_default::<Blendshapes>(part).weights;
            let weights = Vec::from_iter(deformer.shapes.iter().map(|shape| {
                (stated.iter().rfind(|it| it.name == shape.name))
                    .map_or(shape.weight, |it| it.weight)
            }));
            let palette = match self.rig.as_ref().and_then(|rig| rig.skin(index)) {
                Some(skin) => skin.palette(|bone| self.parts[bone].transform),
                None => deformer.rest_palette.clone(),
            };
            deformer.bend(&mut mesh, &palette, &weights);
        }
        Arc::new(ModelMesh::new(mesh, surfaces))
    }
}

fn or_default<Type: Described + Default>(part: &Part) -> Type {
    let found = part.components.iter().find(|it| &*it.kind == Type::KIND);
    found.map(Type::read).unwrap_or_default()
}
