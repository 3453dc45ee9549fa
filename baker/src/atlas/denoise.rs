//! Filters the noise out of a page.
//!
//! Pairs of texels exchange light, by less the more they differ beyond what their variance explains.
//! What one gives the other gets, so no energy is made or lost. Pairs are ever further apart, along
//! rows and columns in turn, and need every link between them open.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::sheet::{BAND, DOWN, RIGHT, Sheet, Way};
use crate::progress::Span;
use crate::trace::{Sums, luminance};
use crate::{BakeError, Control};

const STRIDES: [usize; 4] = [1, 2, 4, 8];

/// The standard deviations at which a difference is an edge, and nothing is exchanged.
const EDGE: f32 = 5.0;

/// A texel's light.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Texel {
    pub light: Vec3,
    variance: f32,
    /// Its direction times its luminance, which blends as light does.
    pub flow: Vec3,
    normal: [i8; 3],
    /// Whether the way is open for the length of the present stride.
    links: Way,
}

impl Texel {
    pub(super) fn new(sums: &Sums, normal: Vec3, links: Way) -> Self {
        let light = sums.irradiance();
        Self {
            light,
            variance: sums.variance(),
            flow: sums.direction() * luminance(light),
            normal: (normal * 127.0).to_array().map(|it| it as i8),
            links,
        }
    }

    /// The share of their difference that two texels exchange.
    fn weight(&self, other: &Self) -> f32 {
        let difference = luminance((self.light - other.light).abs());
        let explained = EDGE * EDGE * (self.variance + other.variance) + 1e-30;
        let likeness = (1.0 - difference * difference / explained).max(0.0);
        let turn =
            |axis: usize| (i32::from(self.normal[axis]) - i32::from(other.normal[axis])).pow(2);
        // Nothing passes between normals that are 30° apart.
        let facing = (1.0 - (turn(0) + turn(1) + turn(2)) as f32 / 4300.0).max(0.0);
        0.25 * likeness * likeness * facing
    }
}

pub(super) fn denoise(
    sheet: &Sheet,
    texels: &mut Vec<Texel>,
    control: &Control,
    span: Span,
) -> Result<(), BakeError> {
    let mut filtered: Vec<Texel> = bytemuck::zeroed_vec(texels.len());
    let passes = STRIDES.iter().flat_map(|&it| [(it, RIGHT), (it, DOWN)]);
    for (pass, (stride, way)) in passes.enumerate() {
        let apart = stride * sheet.step(0, way);
        let bands = filtered.chunks_mut(BAND * sheet.side).enumerate();
        let span = span.share(pass, 2 * STRIDES.len());
        control.each_within(span, bands, |(band, filtered)| {
            if !sheet.band(band).is_empty() {
                for (index, out) in (band * BAND * sheet.side..).zip(filtered) {
                    *out = exchange(texels, index, apart, way);
                }
            }
        })?;
        std::mem::swap(texels, &mut filtered);
    }
    Ok(())
}

fn exchange(texels: &[Texel], index: usize, apart: usize, way: Way) -> Texel {
    let here = &texels[index];
    let before = texels
        .get(index.wrapping_sub(apart))
        .filter(|it| it.links & way != 0);
    let after = (here.links & way != 0).then(|| &texels[index + apart]);
    let mut out = *here;
    let (mut kept, mut variance) = (1.0, 0.0);
    for other in [before, after].into_iter().flatten() {
        let weight = here.weight(other);
        out.light += (other.light - here.light) * weight;
        out.flow += (other.flow - here.flow) * weight;
        variance += weight * weight * other.variance;
        kept -= weight;
    }
    out.variance = variance + kept * kept * here.variance;
    // The next stride is two of these.
    out.links &= !way | after.map_or(0, |it| it.links);
    out
}
