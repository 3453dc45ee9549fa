//! Reads baked light on the processor, by the arithmetic of the renderer's shaders.

use glam::{UVec2, UVec3, Vec2, Vec3};

use super::{BakedLightmap, BakedVolume, ChartRect, Probe, unpack_light};

impl BakedLightmap {
    /// The irradiance at a point of a chart, between its four nearest texels. A set that the
    /// chart's page lacks reads as the first.
    pub fn sample(&self, rect: &ChartRect, uv: Vec2, set: u32) -> Vec3 {
        let page = in_set(&self.pages[usize::from(rect.page)], set);
        let place = rect.place(uv.clamp(Vec2::ZERO, Vec2::ONE)) - 0.5;
        let (first, share) = (place.as_uvec2(), place.fract());
        let last = (first + 1).min(UVec2::splat(self.layout.side - 1));
        let texel = |x: u32, y: u32| {
            unpack_light(page.irradiance[y as usize * self.layout.side as usize + x as usize])
        };
        let row = |y| texel(first.x, y).lerp(texel(last.x, y), share.x);
        row(first.y).lerp(row(last.y), share.y)
    }
}

impl BakedVolume {
    /// The irradiance on a surface with this unit normal, between the eight nearest probes. Past the
    /// outermost probes it stays as it is there. A set that the volume lacks reads as the first.
    pub fn sample(&self, position: Vec3, normal: Vec3, set: u32) -> Vec3 {
        let (probes, grid) = (in_set(&self.sets, set), &self.grid);
        let top = grid.counts - 1;
        let place = (position - grid.position(0)) / grid.step().max(Vec3::splat(1e-6));
        let place = place.clamp(Vec3::ZERO, top.as_vec3());
        let (first, share) = (place.as_uvec3(), place.fract());
        let corner = |bits: u32| {
            let offset = UVec3::new(bits, bits >> 1, bits >> 2) & 1;
            let weight = Vec3::select(offset.cmpeq(UVec3::ONE), share, 1.0 - share);
            let cell = (first + offset).min(top);
            let index = cell.x + grid.counts.x * (cell.y + grid.counts.y * cell.z);
            facing(&probes[index as usize], normal) * weight.element_product()
        };
        (0..8).map(corner).sum()
    }
}

/// An ambient cube's three sides that face the normal's way, weighted by its squares.
fn facing(probe: &Probe, normal: Vec3) -> Vec3 {
    let side = |axis: usize| unpack_light(probe[2 * axis + usize::from(normal[axis] < 0.0)]);
    (0..3).map(|axis| side(axis) * normal[axis].powi(2)).sum()
}

fn in_set<Light>(sets: &[Light], set: u32) -> &Light {
    sets.get(set as usize).unwrap_or(&sets[0])
}
