//! A receiver's triangles, in the world and on their page.

use std::ops::Range;

use dh_content::bake::{ChartRect, Layout, Level, Receiver};
use dh_geometry::Mesh;
use glam::{Affine3A, Mat3A, Vec2, Vec3};

/// A receiver that has texels.
pub(crate) struct Surface<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) rects: &'a [ChartRect],
    world: Affine3A,
    normals: Mat3A,
    /// -1 if it is mirrored, which turns its winding round.
    handedness: f32,
}

/// One triangle that has an area.
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub uvs: [Vec2; 3],
    /// The unit vector out of its front.
    pub face: Vec3,
    pub area: f32,
    pub rect: ChartRect,
}

impl<'a> Surface<'a> {
    /// The receivers that a layout has a plot for.
    pub(crate) fn all(level: &'a Level, layout: &'a Layout) -> Vec<Self> {
        let mut plots = layout.plots.iter().peekable();
        let plotted = |receiver: &'a Receiver| {
            let plot = plots.next_if(|plot| plot.id == receiver.id)?;
            Some(Self {
                mesh: &receiver.mesh.mesh,
                rects: layout.rects_of(plot),
                world: receiver.world,
                normals: receiver.world.matrix3.inverse().transpose(),
                handedness: receiver.world.matrix3.determinant().signum(),
            })
        };
        level.receivers.iter().filter_map(plotted).collect()
    }

    pub(super) fn vertices_of(&self, triangle: usize) -> [usize; 3] {
        [0, 1, 2].map(|corner| self.mesh.indices[triangle * 3 + corner] as usize)
    }

    /// A triangle's rectangle, and its corners' places in that.
    pub(super) fn charted(&self, triangle: usize) -> Option<(ChartRect, [Vec2; 3])> {
        let corners = (self.vertices_of(triangle)).map(|it| self.mesh.charts.corners[it]);
        let rect = self.rects.get(corners[0].chart as usize)?;
        Some((*rect, corners.map(|it| it.uv())))
    }

    pub(super) fn triangle(&self, index: usize) -> Option<Triangle> {
        let (rect, uvs) = self.charted(index)?;
        let vertices = self.vertices_of(index).map(|it| &self.mesh.vertices[it]);
        let corners = vertices.map(|it| self.world.transform_point3(it.position));
        let cross = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let face = cross.try_normalize()? * self.handedness;
        Some(Triangle {
            corners,
            normals: vertices.map(|it| (self.normals * it.normal).normalize_or(face)),
            uvs,
            face,
            area: cross.length() / 2.0,
            rect,
        })
    }
}

/// Cuts the surfaces' triangles into runs that are each a small piece of work.
pub(super) fn runs(
    surfaces: &[Surface],
    wanted: impl Fn(&Surface) -> bool,
) -> Vec<(usize, Range<usize>)> {
    const RUN: usize = 4096;
    let mut runs = Vec::new();
    for (index, surface) in surfaces.iter().enumerate().filter(|it| wanted(it.1)) {
        let count = surface.mesh.triangle_count();
        let starts = (0..count).step_by(RUN);
        runs.extend(starts.map(|start| (index, start..count.min(start + RUN))));
    }
    runs
}

/// The blend of three corners' values.
pub(super) fn blend(corners: [Vec3; 3], weights: Vec3) -> Vec3 {
    // From the first corner, so that a face in an axis plane stays exactly in it.
    corners[0] + (corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z
}
