//! The named tree that a model is saved as.

use std::rc::Rc;

use glam::{Vec3, vec3};

use crate::mesh::Mesh;
use crate::weather::weathered;

pub(crate) struct Node {
    pub(crate) name: String,
    /// In the model's frame, whatever the parent.
    pub(crate) origin: Vec3,
    /// Degrees about Y. Only nodes without children turn.
    pub(crate) yaw: f32,
    pub(crate) mesh: Option<Rc<Mesh>>,
    pub(crate) children: Vec<Node>,
}

impl Node {
    /// One use of a mesh that was built around its own origin.
    pub(crate) fn placed(name: &str, mesh: impl Into<Rc<Mesh>>, origin: Vec3, yaw: f32) -> Self {
        Self {
            name: name.to_owned(),
            origin,
            yaw,
            mesh: Some(mesh.into()),
            children: Vec::new(),
        }
    }

    /// Uses of one mesh, named `name_01`, `name_02` and so on.
    pub(crate) fn repeated(
        name: &str,
        mesh: Mesh,
        places: impl IntoIterator<Item = (Vec3, f32)>,
    ) -> Vec<Self> {
        let mesh = Rc::new(mesh);
        let place = |(number, (origin, yaw))| {
            Self::placed(&format!("{name}_{number:02}"), mesh.clone(), origin, yaw)
        };
        (1..).zip(places).map(place).collect()
    }

    /// A mesh that was built where it stands. It is weathered, and its origin is under its middle.
    pub(crate) fn built(name: &str, mesh: Mesh) -> Self {
        let (min, max) = mesh.bounds();
        let origin = foot(min, max);
        Self::placed(name, weathered(mesh).moved(-origin), origin, 0.0)
    }

    pub(crate) fn group(name: &str, children: Vec<Node>) -> Self {
        let (min, max) = children
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), child| {
                (min.min(child.origin), max.max(child.origin))
            });
        Self {
            name: name.to_owned(),
            origin: foot(min, max),
            yaw: 0.0,
            mesh: None,
            children,
        }
    }

    pub(crate) fn triangles(&self) -> usize {
        let own = self.mesh.as_ref().map_or(0, |mesh| mesh.triangles());
        own + self.children.iter().map(Node::triangles).sum::<usize>()
    }
}

/// The middle of a box's underside, to the nearest 5 cm.
fn foot(min: Vec3, max: Vec3) -> Vec3 {
    let middle = min.midpoint(max);
    (vec3(middle.x, min.y, middle.z) * 20.0).round() / 20.0
}
