//! Divides a smooth surface into regions that each face one way.
//!
//! Each triangle takes the nearest of six directions, which leaves no slivers between regions as
//! growing from seeds does. The islands that bumps make are then given to their surroundings.

use glam::Vec3;

use super::sheet::Sheet;

/// The cosine of 50°. A surface that leans no more from its mean is left whole.
const LEVEL: f32 = 0.64;

/// The cosine of 72°. No triangle leans more from its chart, so no texel is 3.4 times as long as wide.
const STEEPEST: f32 = 0.3;

/// A region with less than this share of its neighbour's area is an island.
const ISLAND: f32 = 0.1;

/// Connected triangles, and the direction that they are seen from.
pub(super) struct Region {
    pub(super) triangles: Vec<u32>,
    pub(super) normal: Vec3,
}

/// `owners` is scratch space, with a place for each of the sheet's triangles.
pub(super) fn regions(sheet: &mut Sheet, triangles: Vec<u32>, owners: &mut [u32]) -> Vec<Region> {
    let (sum, area) = totals(sheet, &triangles);
    let normal = sum.normalize_or_zero();
    if lean(sheet, &triangles, normal) >= LEVEL {
        return vec![Region { triangles, normal }];
    }
    let mean = (sum.length() > area * 0.6).then_some(normal);
    let axes = axes(sheet, &triangles, mean);
    let facing = |sheet: &Sheet, triangle: u32| {
        let around = std::iter::once(triangle).chain(sheet.neighbours(triangle));
        let area = around.map(|it| sheet.area(it)).find(|&it| it != Vec3::ZERO);
        let shares = Vec3::from(axes.map(|axis| axis.dot(area.unwrap_or_default())));
        // Unequal weights, so that rounding does not decide for a bevel of exactly 45°.
        let axis = (shares.abs() * Vec3::new(1.02, 1.01, 1.0)).max_position();
        axis as u8 * 2 + u8::from(shares[axis] < 0.0)
    };
    let sets = sheet.divide(&triangles, facing).into_iter();
    let region = |triangles: Vec<u32>| {
        let side = facing(sheet, triangles[0]);
        let normal = axes[usize::from(side / 2)] * [1.0, -1.0][usize::from(side % 2)];
        Region { triangles, normal }
    };
    let mut regions: Vec<Region> = sets.map(region).collect();
    absorb_islands(sheet, &mut regions, owners);
    regions.retain(|region| !region.triangles.is_empty());
    for Region { triangles, normal } in &mut regions {
        let mean = totals(sheet, triangles).0.normalize_or_zero();
        if lean(sheet, triangles, mean) >= lean(sheet, triangles, *normal).min(LEVEL) {
            *normal = mean;
        }
    }
    regions
}

/// The sum of the triangles' areas as vectors, and as numbers.
fn totals(sheet: &Sheet, triangles: &[u32]) -> (Vec3, f32) {
    let areas = triangles.iter().map(|&it| sheet.area(it).as_dvec3());
    let (sum, area) = areas.fold((glam::DVec3::ZERO, 0.0), |(sum, area), it| {
        (sum + it, area + it.length())
    });
    (sum.as_vec3(), area as f32)
}

/// The cosine of the most that a triangle leans from a direction.
fn lean(sheet: &Sheet, triangles: &[u32], normal: Vec3) -> f32 {
    let areas = triangles.iter().map(|&it| sheet.area(it));
    let cosines = areas.filter(|&it| it != Vec3::ZERO);
    cosines.fold(1.0, |least, it| least.min(it.dot(normal) / it.length()))
}

/// Three axes that follow the surface's largest faces, however it is turned.
fn axes(sheet: &Sheet, triangles: &[u32], mean: Option<Vec3>) -> [Vec3; 3] {
    let largest = |measure: &dyn Fn(Vec3) -> Vec3| {
        let measures = triangles.iter().map(|&it| measure(sheet.area(it)));
        measures.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    };
    let first = mean.or_else(|| largest(&|area| area)?.try_normalize());
    let first = first.unwrap_or(Vec3::Y);
    let second = largest(&|area| area.cross(first)).and_then(Vec3::try_normalize);
    // A sheet folded flat has only rounding to offer for a second axis.
    let second = second.filter(|it| it.dot(first).abs() < 1e-3);
    let second = second.unwrap_or(first.any_orthonormal_vector());
    [first, second, first.cross(second)]
}

/// Gives each island, smallest first, to its largest neighbour that sees all of it well enough.
fn absorb_islands(sheet: &Sheet, regions: &mut [Region], owners: &mut [u32]) {
    let mut areas = Vec::with_capacity(regions.len());
    for (index, region) in (0..).zip(&*regions) {
        areas.push(totals(sheet, &region.triangles).1);
        for &triangle in &region.triangles {
            owners[triangle as usize] = index;
        }
    }
    let mut order: Vec<usize> = (0..regions.len()).collect();
    order.sort_by(|&a, &b| areas[a].total_cmp(&areas[b]));
    let largest = order.last().map_or(0.0, |&it| areas[it]);
    let mut hosts: Vec<u32> = Vec::new();
    // An island among other islands finds its host only after they have.
    for &island in std::iter::repeat_n(&order, 3).flatten() {
        if areas[island] > largest * ISLAND || regions[island].triangles.is_empty() {
            continue;
        }
        let triangles = std::mem::take(&mut regions[island].triangles);
        let around = triangles.iter().flat_map(|&it| sheet.neighbours(it));
        let is_host =
            |&it: &u32| it as usize != island && areas[island] <= areas[it as usize] * ISLAND;
        hosts.clear();
        hosts.extend(around.map(|it| owners[it as usize]).filter(is_host));
        hosts.sort_by(|&a, &b| areas[b as usize].total_cmp(&areas[a as usize]));
        // There are only six directions, however many hosts there are.
        let mut tried = Vec::new();
        let found = hosts.iter().copied().find(|&host| {
            let normal = regions[host as usize].normal;
            let is_new = !tried.contains(&normal);
            tried.extend(is_new.then_some(normal));
            is_new && lean(sheet, &triangles, normal) >= STEEPEST
        });
        match found {
            Some(host) => {
                triangles.iter().for_each(|&it| owners[it as usize] = host);
                areas[host as usize] += areas[island];
                regions[host as usize].triangles.extend(triangles);
            }
            None => regions[island].triangles = triangles,
        }
    }
}
