//! A mesh as its bones and its blendshapes bend it.

use std::sync::{Arc, OnceLock};

use dh_content::{Blendshapes, Deformer, ModelMesh, Playing, PosedPart};
use dh_geometry::Aabb;
use glam::Affine3A;

use super::{Handle, Object, Scene, Shape};

/// A mesh bent away from its rest. A new pose is a new one of these.
pub struct Deformed {
    /// The mesh at rest.
    pub source: Arc<ModelMesh>,
    /// For each bone, from the mesh as it was bound to its part's frame.
    pub palette: Vec<Affine3A>,
    /// Each blendshape's weight.
    pub weights: Vec<f32>,
    /// A box around it in its part's frame. It is not tight.
    pub bounds: Aabb,
    mesh: OnceLock<Arc<ModelMesh>>,
}

impl Deformed {
    /// What bends it.
    pub fn deformer(&self) -> &Deformer {
        (self.source.deformer.as_deref()).expect("only a mesh with a deformer is bent")
    }

    /// Its triangles, worked out on first use. The renderer never asks.
    fn mesh(&self) -> &Arc<ModelMesh> {
        self.mesh.get_or_init(|| {
            let mut mesh = self.source.mesh.clone();
            (self.deformer()).bend(&mut mesh, &self.palette, &self.weights);
            Arc::new(ModelMesh::new(mesh, self.source.surfaces.clone()))
        })
    }
}

impl Object {
    /// How its mesh is bent, unless that is at rest.
    pub fn deformed(&self) -> Option<&Arc<Deformed>> {
        self.posed.as_ref()?.deformed.as_ref()
    }

    /// Its mesh as it stands, where [`Self::shape`] has it at rest. A bent one costs its vertices once a pose.
    pub fn posed_mesh(&self) -> Option<&Arc<ModelMesh>> {
        let Shape::Mesh(rest) = self.shape()? else {
            return None;
        };
        Some(self.deformed().map_or(rest, |it| it.mesh()))
    }

    /// What can bend its mesh.
    pub fn deformer(&self) -> Option<&Deformer> {
        let node = self.node.as_ref()?;
        node.model.deformer(node.index)
    }
}

impl Scene {
    /// Bends the mesh of a transient that was just placed. Its bounds are `hull`, in its own frame,
    /// whatever the pose. The same again disturbs no reader.
    pub(crate) fn bend_transient(&mut self, handle: Handle, palette: &[Affine3A], hull: Aabb) {
        let object = self.slot_mut(handle);
        let (Some(Shape::Mesh(source)), true) = (object.shape(), object.is_transient()) else {
            return;
        };
        let bounds = Some(hull.transformed(&object.world()));
        let is_same = |it: &Arc<Deformed>| it.palette == palette && Arc::ptr_eq(&it.source, source);
        if object.deformed().is_some_and(is_same) && object.standing.bounds == bounds {
            return;
        }
        if !object.deformed().is_some_and(is_same) {
            let deformed = source.deformer.as_ref().map(|deformer| Deformed {
                source: source.clone(),
                palette: palette.to_vec(),
                weights: Vec::new(),
                bounds: deformer.bounds(palette, &[]),
                mesh: OnceLock::new(),
            });
            let deformed = deformed.filter(|it| it.bounds.size().is_finite());
            object.posed.get_or_insert_default().deformed = deformed.map(Arc::new);
        }
        object.standing.bounds = bounds;
        self.journal.push(handle);
        self.versions.any += 1;
        self.versions.previews += 1;
    }
}

/// A part's mesh under a pose: none if that is its rest, and the one that it has if that still holds.
pub(super) fn bent(
    object: &Object,
    posed: &[PosedPart],
    clips: impl FnOnce() -> Vec<Playing>,
) -> Option<Arc<Deformed>> {
    let (node, Some(Shape::Mesh(source))) = (object.node.as_ref()?, object.shape()) else {
        return None;
    };
    let (rig, deformer) = (node.model.rig.as_ref()?, source.deformer.as_ref()?);
    let authored = deformer.shapes.iter().map(|it| it.weight);
    let mut weights: Vec<f32> = authored.clone().collect();
    for stated in object
        .component::<Blendshapes>()
        .unwrap_or_default()
        .weights
    {
        if let Some(shape) = deformer.shapes.iter().position(|it| it.name == stated.name) {
            weights[shape] = stated.weight;
        }
    }
    if !weights.is_empty() {
        rig.weigh(&clips(), node.index, &mut weights);
    }
    let palette = match rig.skin(node.index) {
        Some(skin) => skin.palette(|part| posed[part].place),
        None => deformer.rest_palette.clone(),
    };
    let is_alike = |(now, rest): (&Affine3A, &Affine3A)| now.abs_diff_eq(*rest, 1e-5);
    if authored.eq(weights.iter().copied())
        && palette.iter().zip(&deformer.rest_palette).all(is_alike)
    {
        return None;
    }
    if let Some(known) = object.deformed()
        && (&known.palette, &known.weights) == (&palette, &weights)
    {
        return Some(known.clone());
    }
    let bounds = deformer.bounds(&palette, &weights);
    bounds.size().is_finite().then(|| {
        Arc::new(Deformed {
            source: source.clone(),
            palette,
            weights,
            bounds,
            mesh: OnceLock::new(),
        })
    })
}
