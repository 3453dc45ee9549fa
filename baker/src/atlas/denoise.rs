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

/// Each round's stride, and the standard deviations at which a difference is an edge and nothing is
/// exchanged. A wide round treats neighbours unalike, which leaves streaks for the last to smooth.
const ROUNDS: [(usize, f32); 5] = [(1, 5.0), (2, 5.0), (4, 5.0), (8, 5.0), (1, 15.0)];

/// The correlation that the passes before have left between two texels a stride apart.
const OVERLAP: f32 = 0.25;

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
    fn weight(&self, other: &Self, edge: f32) -> f32 {
        let difference = luminance((self.light - other.light).abs());
        let explained = edge * edge * (self.variance + other.variance) + 1e-30;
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
    for pass in 0..2 * ROUNDS.len() {
        let ((stride, edge), way) = (ROUNDS[pass / 2], [RIGHT, DOWN][pass % 2]);
        let step = (stride * sheet.step(0, way), way);
        let overlap = if pass < 2 { 0.0 } else { OVERLAP };
        let narrows = ROUNDS.get(pass / 2 + 1).is_some_and(|next| next.0 == 1);
        let bands = filtered.chunks_mut(BAND * sheet.side).enumerate();
        let span = span.share(pass, 2 * ROUNDS.len());
        control.each_within(span, bands, |(band, filtered)| {
            if !sheet.band(band).is_empty() {
                for (index, out) in (band * BAND * sheet.side..).zip(filtered) {
                    *out = exchange(texels, index, step, edge, overlap);
                    if narrows {
                        out.links |= sheet.links[index] & way;
                    }
                }
            }
        })?;
        std::mem::swap(texels, &mut filtered);
    }
    Ok(())
}

fn exchange(
    texels: &[Texel],
    index: usize,
    (apart, way): (usize, Way),
    edge: f32,
    overlap: f32,
) -> Texel {
    let here = &texels[index];
    let before = texels
        .get(index.wrapping_sub(apart))
        .filter(|it| it.links & way != 0);
    let after = (here.links & way != 0).then(|| &texels[index + apart]);
    let mut out = *here;
    let (mut kept, mut squares) = (1.0, 0.0);
    for other in [before, after].into_iter().flatten() {
        let weight = here.weight(other, edge);
        out.light += (other.light - here.light) * weight;
        out.flow += (other.flow - here.flow) * weight;
        // A few samples tell little of a variance, so that is pooled as the light is.
        out.variance += (other.variance - here.variance) * weight;
        squares += weight * weight;
        kept -= weight;
    }
    out.variance *= squares + kept * kept + 2.0 * overlap * kept * (1.0 - kept);
    // The next stride is two of these.
    out.links &= !way | after.map_or(0, |it| it.links);
    out
}
