//! One record, or one part of a placed model, as it stands in the world.

use std::sync::Arc;

use dh_content::terrain::Ground;
use dh_content::{
    Barcode, Component, Described, Model, ModelMesh, ObjectId, Part, Properties, Record, RecordKind,
};
use dh_geometry::Aabb;
use glam::{Affine3A, Vec3};

use super::collider::Colliding;
use super::filing::Filed;
use super::inheritance::Inherited;
use super::instances::Placement;
use super::played::Layer;
use super::transient::Presence;

/// A dense number for an object. It stays with the id for the life of the scene, across deletes,
/// undo and revisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub(super) u32);

impl Handle {
    /// The number, which is below [`Scene::capacity`](super::Scene::capacity).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What sort of thing an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObjectKind {
    /// A record that only files others.
    Folder,
    /// A record that is what its components make it.
    Object,
    /// A box.
    BoxBrush,
    /// A convex solid.
    Brush,
    /// A placed model.
    Instance,
    /// A node of a placed model.
    Part,
    /// Another player's body, which is no part of the map.
    Player,
}

impl ObjectKind {
    /// Its word in files and queries.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Folder => "folder",
            Self::Object => "object",
            Self::BoxBrush => "boxBrush",
            Self::Brush => "brush",
            Self::Instance => "instance",
            Self::Part => "part",
            Self::Player => "player",
        }
    }
}

/// An object's geometry, in its own frame.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A box about the origin.
    Box {
        /// Its full extents.
        size: Vec3,
        /// The material that its slot is bound to.
        material: Option<Barcode>,
    },
    /// Triangles.
    Mesh(Arc<ModelMesh>),
    /// A heightfield. Its surfaces are its material layers.
    Terrain(Arc<Ground>),
    /// Cells. It has no surfaces, since its colours are its own.
    Voxels(Arc<dh_content::voxels::Volume>),
}

impl Shape {
    /// The box that holds it, in its own frame.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Box { size, .. } => Aabb::from_center_size(Vec3::ZERO, size.abs()),
            Self::Mesh(mesh) => mesh.bounds,
            Self::Terrain(ground) => ground.field.bounds(),
            Self::Voxels(volume) => volume.bounds,
        }
    }
}

/// One record, or one part of a placed model, as it stands in the world.
#[derive(Clone)]
pub struct Object {
    pub(super) id: ObjectId,
    /// Whether the map holds it. A removed part is held, but is not live.
    pub(super) held: bool,
    /// Whether it is a spawn or a part of one.
    pub(super) spawned: bool,
    /// What the map says of it now. A part uses the properties alone. An instance's overrides are
    /// here only when they match no part; the others are with their parts.
    pub(super) stated: Arc<Record>,
    /// What the file says of it. An instance has all its overrides here.
    pub(super) saved: Option<Arc<Record>>,
    pub(super) inherited: Option<Box<Inherited>>,
    pub(super) preview: Option<Box<Properties>>,
    pub(super) node: Option<Node>,
    pub(super) placement: Option<Box<Placement>>,
    /// A transient has one while it is in the world.
    pub(super) presence: Option<Presence>,
    pub(super) layer: Option<Box<Layer>>,
    pub(super) posed: Option<Box<super::skeleton::Posed>>,
    pub(super) filed: Filed,
    pub(super) standing: Standing,
}

/// The node of a model that a part stands for.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) instance: Handle,
    pub(super) model: Arc<Model>,
    pub(super) index: usize,
    /// The part's components, where they name other parts and so differ from instance to instance.
    pub(super) scoped: Option<Arc<[Component]>>,
}

impl Node {
    pub(super) fn part(&self) -> &Part {
        &self.model.parts[self.index]
    }
}

/// What follows from an object's properties.
#[derive(Clone, Default)]
pub(super) struct Standing {
    pub(super) world: Affine3A,
    pub(super) shape: Option<Shape>,
    pub(super) worn: Option<super::Worn>,
    pub(super) bounds: Option<Aabb>,
    /// Where they are not just those stated: a model gives some, or some are removed.
    pub(super) components: Option<Box<[Component]>>,
    pub(super) active: bool,
    pub(super) visible: bool,
    pub(super) is_region: bool,
    pub(super) wet: Option<super::Wet>,
    pub(super) colliding: Colliding,
    pub(super) stamp: u64,
}

impl Object {
    /// A slot for an id that is not in the map.
    pub(super) fn vacant(id: ObjectId, blank: Arc<Record>) -> Self {
        Self {
            id,
            held: false,
            spawned: false,
            stated: blank,
            saved: None,
            inherited: None,
            preview: None,
            node: None,
            placement: None,
            presence: None,
            layer: None,
            posed: None,
            filed: Filed::default(),
            standing: Standing::default(),
        }
    }

    /// Its id. A part's is its path: `world/district/wall`.
    pub fn id(&self) -> &ObjectId {
        &self.id
    }

    /// What sort of thing it is.
    pub fn kind(&self) -> ObjectKind {
        if let Some(presence) = self.presence {
            return presence.kind;
        }
        match self.stated.kind {
            _ if self.node.is_some() => ObjectKind::Part,
            RecordKind::Folder => ObjectKind::Folder,
            RecordKind::BoxBrush => ObjectKind::BoxBrush,
            RecordKind::Brush => ObjectKind::Brush,
            RecordKind::Instance => ObjectKind::Instance,
            RecordKind::Object => ObjectKind::Object,
        }
    }

    /// The name that the map states, else its node's, else its id.
    pub fn name(&self) -> &str {
        self.given_name().map_or(self.id.as_str(), |name| name)
    }

    pub(super) fn given_name(&self) -> Option<&Arc<str>> {
        let of_node = || Some(&self.part()?.name).filter(|name| !name.is_empty());
        self.stated.properties.name.as_ref().or_else(of_node)
    }

    /// What the file would hold for it, with the previewed pose during a drag. For a part, these are
    /// its override.
    pub fn properties(&self) -> &Properties {
        self.preview.as_deref().unwrap_or(&self.stated.properties)
    }

    /// The same as [`Self::properties`], without any preview.
    pub fn committed(&self) -> &Properties {
        &self.stated.properties
    }

    /// The model, object or map that an instance places.
    pub fn source(&self) -> Option<&Barcode> {
        self.stated.source.as_ref()
    }

    /// What it is filed under.
    pub fn parent(&self) -> Option<Handle> {
        self.filed.parent
    }

    /// The instance that a part belongs to.
    pub fn instance(&self) -> Option<Handle> {
        Some(self.node.as_ref()?.instance)
    }

    /// The model's own description of a part.
    pub fn part(&self) -> Option<&Part> {
        Some(self.node.as_ref()?.part())
    }

    /// An instance's parts in the model's order, removed ones too.
    pub fn parts(&self) -> &[Handle] {
        self.placement
            .as_ref()
            .map_or(&[], |placement| &placement.parts)
    }

    /// From its own frame to the world, where play and its rig's pose have taken it.
    pub fn world(&self) -> Affine3A {
        self.standing.world
    }

    /// The point in the world that it turns and scales about.
    pub fn pivot(&self) -> Vec3 {
        self.standing.world.translation.into()
    }

    /// The world box around its shape, or around all of an instance's parts, or else around its collider.
    pub fn bounds(&self) -> Option<Aabb> {
        let own = self.standing.bounds.unwrap_or(Aabb::EMPTY);
        let whole = match &self.placement {
            Some(placement) => own.union(&placement.bounds()),
            None => own,
        };
        ((!whole.is_empty()).then_some(whole)).or_else(|| self.collider_bounds())
    }

    /// Whether it is enabled, and for a part, whether its instance is too.
    pub fn active(&self) -> bool {
        self.standing.active
    }

    /// Whether it is active, its renderer is on, and play has not hidden it.
    pub fn visible(&self) -> bool {
        self.standing.visible && !self.is_hidden_by_play()
    }

    /// Whether it carries a lock of its own. A pick asks [`Scene::is_locked`](super::Scene::is_locked).
    pub fn locked(&self) -> bool {
        self.stated.properties.locked
    }

    /// Its geometry, in the frame that [`Self::world`] leads out of.
    pub fn shape(&self) -> Option<&Shape> {
        self.standing.shape.as_ref()
    }

    /// Its shape, if that is a terrain.
    pub fn ground(&self) -> Option<&Arc<Ground>> {
        match self.shape()? {
            Shape::Terrain(ground) => Some(ground),
            _ => None,
        }
    }

    /// Its components. A part has its model's, under its override's. Removed ones are left out.
    pub fn components(&self) -> &[Component] {
        let own = &self.stated.properties.components;
        self.standing.components.as_deref().unwrap_or(own)
    }

    /// One of its components, read with its defaults.
    pub fn component<T: Described>(&self) -> Option<T> {
        read(self.components())
    }

    pub(super) fn is_live(&self) -> bool {
        self.held && !self.stated.properties.removed
    }
}

pub(super) fn read<T: Described>(components: &[Component]) -> Option<T> {
    let found = components.iter().find(|each| &*each.kind == T::KIND);
    found.map(T::read)
}
