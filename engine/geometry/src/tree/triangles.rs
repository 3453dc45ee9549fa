//! Finds the nearest triangle of a mesh along a ray.

use glam::Vec3;
use wide::f32x4;

use super::node::{Child, Node, Probe, WIDTH};
use super::search::search;
use super::split::{Item, divide};
use crate::{Aabb, Mesh, Ray};

/// Where a ray met a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriangleHit {
    /// How far along the ray, in lengths of its direction.
    pub distance: f32,
    /// The triangle's index in the mesh.
    pub triangle: u32,
}

/// A hierarchy over one mesh's triangles.
///
/// It is watertight: a ray through an edge or a corner that triangles share meets one of them.
/// Triangles with no area, or with a corner that is not finite, are left out.
#[derive(Clone, Debug, Default)]
pub struct TriangleTree {
    nodes: Vec<Node>,
    packets: Vec<Packet>,
}

impl TriangleTree {
    /// Builds the hierarchy, with its own copy of the positions.
    pub fn new(mesh: &Mesh) -> Self {
        let mut items: Vec<Item> = (0..)
            .zip(mesh.triangles())
            .filter_map(|(id, corners)| padded_bounds(corners).map(|bounds| Item { bounds, id }))
            .collect();
        let mut tree = Self::default();
        if !items.is_empty() {
            tree.grow(mesh, &mut items, 0);
        }
        tree.nodes.shrink_to_fit();
        tree.packets.shrink_to_fit();
        tree
    }

    /// The nearest triangle, from either side, no farther than `max`.
    pub fn hit(&self, ray: &Ray, max: f32) -> Option<TriangleHit> {
        if self.nodes.is_empty() {
            return None;
        }
        let probe = Probe::new(ray)?;
        let shear = Shear::new(ray);
        let mut nearest = None;
        let mut visit = |packet: usize, _, reach| match self.packets[packet].hit(&shear, reach) {
            Some(hit) => nearest.insert(hit).distance,
            None => reach,
        };
        probe.walk(&self.nodes, (Child::node(0), 0.0), max, &mut visit);
        nearest
    }

    /// As [`BoxTree::search`](super::BoxTree::search), over the triangles' corners. A corner may be
    /// visited more than once.
    pub fn search(
        &self,
        limit: f32,
        least: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(Vec3) -> f32,
    ) {
        let mut visit = |packet: usize| {
            let corners = self.packets[packet].corners.iter().flat_map(|corner| {
                (0..WIDTH).map(|lane| Vec3::from(corner.map(|axis| axis.as_array()[lane])))
            });
            corners.map(&mut visit).fold(f32::INFINITY, f32::min)
        };
        search(&self.nodes, Child::node(0), limit, &least, &mut visit);
    }

    /// Whether `test` accepts the index of any triangle, looking only in the boxes that `enters` accepts.
    pub fn any(&self, enters: impl Fn(&Aabb) -> bool, test: impl Fn(u32) -> bool) -> bool {
        !self.nodes.is_empty() && self.any_under(Child::node(0), &enters, &test)
    }

    fn any_under(
        &self,
        child: Child,
        enters: &impl Fn(&Aabb) -> bool,
        test: &impl Fn(u32) -> bool,
    ) -> bool {
        if child.is_leaf() {
            return self.packets[child.index()].triangles.into_iter().any(test);
        }
        let node = &self.nodes[child.index()];
        node.used_lanes().any(|lane| {
            enters(&node.lane_bounds(lane)) && self.any_under(node.children[lane], enters, test)
        })
    }

    fn grow(&mut self, mesh: &Mesh, items: &mut [Item], depth: u32) -> Child {
        let index = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        for (lane, group) in divide(items, WIDTH, depth).into_iter().enumerate() {
            let items = &mut items[group.range];
            let child = if items.len() > WIDTH {
                self.grow(mesh, items, depth + 1)
            } else {
                self.packets.push(Packet::new(mesh, items));
                Child::leaf(self.packets.len() - 1)
            };
            self.nodes[index].set(lane, child, &group.bounds);
        }
        Child::node(index)
    }
}

/// The triangle's box, grown by the rounding that its test can suffer; none if it cannot be hit.
fn padded_bounds(corners: [Vec3; 3]) -> Option<Aabb> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let area = (b - a).cross(c - a).length_squared();
    let bounds = Aabb::from_points(corners);
    let margin = bounds.size().max_element() * 4.0 * f32::EPSILON;
    (area > 0.0 && area.is_finite() && margin.is_finite())
        .then(|| Aabb::new(bounds.min - margin, bounds.max + margin))
}

/// The frame in which the ray runs from the origin along the third axis, as in Woop, Benthin and
/// Wald's watertight test. A corner lands on the same point whichever triangle it belongs to.
struct Shear {
    axes: [usize; 3],
    origin: [f32x4; 3],
    slopes: [f32x4; 2],
    step: f32,
}

impl Shear {
    #[inline]
    fn new(ray: &Ray) -> Self {
        let z = ray.direction.abs().max_position();
        let (x, y) = ((z + 1) % 3, (z + 2) % 3);
        let (origin, direction) = (ray.origin.to_array(), ray.direction.to_array());
        Self {
            axes: [x, y, z],
            origin: [origin[x], origin[y], origin[z]].map(f32x4::splat),
            slopes: [direction[x] / direction[z], direction[y] / direction[z]].map(f32x4::splat),
            step: direction[z],
        }
    }

    #[inline(always)]
    fn apply(&self, corner: &[f32x4; 3]) -> [f32x4; 3] {
        let z = corner[self.axes[2]] - self.origin[2];
        let x = corner[self.axes[0]] - self.origin[0] - self.slopes[0] * z;
        let y = corner[self.axes[1]] - self.origin[1] - self.slopes[1] * z;
        [x, y, z]
    }
}

/// Up to four triangles side by side. The last one fills any spare lanes.
#[derive(Clone, Copy, Debug)]
struct Packet {
    corners: [[f32x4; 3]; 3],
    triangles: [u32; WIDTH],
}

impl Packet {
    fn new(mesh: &Mesh, items: &[Item]) -> Self {
        let triangles = std::array::from_fn(|lane| items[lane.min(items.len() - 1)].id);
        let lanes = triangles.map(|id| mesh.triangle(id as usize));
        let corners = [0, 1, 2].map(|corner| {
            [0, 1, 2].map(|axis| f32x4::from_array(lanes.map(|lane| lane[corner][axis])))
        });
        Self { corners, triangles }
    }

    #[inline]
    fn hit(&self, shear: &Shear, mut reach: f32) -> Option<TriangleHit> {
        let a = shear.apply(&self.corners[0]);
        let b = shear.apply(&self.corners[1]);
        let c = shear.apply(&self.corners[2]);
        let edge = |p: &[f32x4; 3], q: &[f32x4; 3]| p[0] * q[1] - p[1] * q[0];
        let (u, v, w) = (edge(&b, &c), edge(&c, &a), edge(&a, &b));
        let zero = f32x4::splat(0.0);
        let inside =
            u.fast_min(v).fast_min(w).simd_ge(zero) | u.fast_max(v).fast_max(w).simd_le(zero);

        let mut candidates = inside.to_bitmask();
        let mut nearest = None;
        while candidates != 0 {
            let lane = candidates.trailing_zeros() as usize % WIDTH;
            candidates &= candidates - 1;
            let pick = |corner: &[f32x4; 3]| corner.map(|axis| f64::from(axis.as_array()[lane]));
            if let Some(depth) = exact_depth(pick(&a), pick(&b), pick(&c)) {
                let distance = depth / shear.step;
                if (0.0..=reach).contains(&distance) {
                    reach = distance;
                    let triangle = self.triangles[lane];
                    nearest = Some(TriangleHit { distance, triangle });
                }
            }
        }
        nearest
    }
}

/// In single precision an edge's sign is right or wrongly zero. In double precision it is exact,
/// which keeps a sliver from claiming rays that only pass along its line.
#[inline]
fn exact_depth(a: [f64; 3], b: [f64; 3], c: [f64; 3]) -> Option<f32> {
    let edge = |p: [f64; 3], q: [f64; 3]| p[0] * q[1] - p[1] * q[0];
    let (u, v, w) = (edge(b, c), edge(c, a), edge(a, b));
    let outside = (u < 0.0 || v < 0.0 || w < 0.0) && (u > 0.0 || v > 0.0 || w > 0.0);
    let sum = u + v + w;
    (!outside && sum != 0.0).then(|| ((u * a[2] + v * b[2] + w * c[2]) / sum) as f32)
}
