//! Brushes: convex solids whose faces wear materials, and their passage to and from a file.

mod alignment;
mod mesh;
mod stating;

use std::sync::Arc;

use dh_geometry::solid::{Convex, Invalid};
use glam::{DAffine3, DVec3};

pub use self::alignment::{Alignment, Projection};
pub use self::mesh::mesh_of;
pub use self::stating::pivot_of;

/// A solid to edit. Its alignments are in the same frame as its planes.
pub type Brush = Convex<Finish>;

/// What a face wears, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finish {
    /// A slot of the map's material table.
    pub material: Option<Arc<str>>,
    /// How the material lies on it.
    pub alignment: Alignment,
}

impl Finish {
    /// A slot, upright and in step with every other face that wears it so.
    pub fn of(material: Option<Arc<str>>) -> Self {
        let alignment = Alignment::default();
        Self {
            material,
            alignment,
        }
    }
}

/// What textures do when their brush is transformed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureLock {
    /// They go with the faces.
    On,
    /// They stay in space, and the faces slide through them.
    Off,
}

/// A brush under a transform.
pub fn transform(brush: &Brush, by: &DAffine3, lock: TextureLock) -> Result<Brush, Invalid> {
    if *by == DAffine3::IDENTITY {
        return Ok(brush.clone());
    }
    let carried = brush.map(|face| Finish {
        material: face.data.material.clone(),
        alignment: match lock {
            TextureLock::On => face.data.alignment.locked(face.plane.normal(), by),
            TextureLock::Off => face.data.alignment,
        },
    });
    carried.transform(by)
}

/// A box about the origin as a brush that looks the same, when its object has this `scale`. Its
/// faces look along +X, -X, +Y, -Y, +Z and -Z.
pub fn of_box(size: DVec3, scale: DVec3, material: Option<Arc<str>>) -> Result<Brush, Invalid> {
    let half = size.abs() / 2.0;
    Ok(Convex::cuboid(-half, half, ())?.map(|face| {
        // A box's texture starts at the lower left corner of each face, and its scale does not stretch it.
        let axes = Alignment::upright_axes(face.plane.normal());
        let [stretch, reach] =
            [scale.abs(), half].map(|it| glam::DVec2::from(axes.map(|axis| axis.abs().dot(it))));
        Finish {
            material: material.clone(),
            alignment: Alignment {
                shift: reach * stretch * glam::dvec2(1.0, -1.0),
                scale: stretch.recip(),
                ..Alignment::default()
            },
        }
    }))
}
