//! Turns the sums of a page's sites into its stored texels.

use dh_content::bake::{Page, pack_light};
use glam::Vec3;

use super::denoise::{Texel, denoise};
use super::sheet::{BAND, Sheet};
use super::walls::{BURIED, WALLED};
use crate::BakeError;
use crate::burial::PLAINLY;
use crate::gathering::Gatherer;
use crate::progress::Span;
use crate::trace::{Sums, luminance};

/// Texels by which a chart's light is spread into the room around it.
const DILATION: isize = 2;

/// A page in one set.
pub(crate) struct Finished {
    pub page: Page,
    /// For each texel, whether it is walled and whether it is buried.
    pub marks: Vec<u8>,
}

impl Sheet {
    pub(crate) fn finish(
        &self,
        sums: &[Sums],
        denoised: bool,
        gatherer: &Gatherer,
        span: Span,
    ) -> Result<Finished, BakeError> {
        let (control, count, band_size) = (gatherer.control, self.spots.len(), BAND * self.side);
        let mut texels: Vec<Texel> = bytemuck::zeroed_vec(count);
        let mut marks = vec![0; count];
        let bands = texels
            .chunks_mut(band_size)
            .zip(marks.chunks_mut(band_size));
        control.each_within(span.part(0.0, 0.2), bands.enumerate(), |(band, out)| {
            for site in self.band(band).take_while(|_| !control.is_canceled()) {
                let (texel, sums) = (self.order[site] as usize, &sums[site]);
                let spot = &self.spots[texel];
                let mut mark = if self.is_walled(texel) { WALLED } else { 0 };
                // Away from walls nothing that is seen blends with it, so doubt costs no rays.
                if sums.buried() > PLAINLY
                    || (mark == WALLED && self.is_buried(texel, sums, &gatherer.tracer))
                {
                    mark |= BURIED;
                }
                out.0[texel % band_size] = Texel::new(sums, spot.normal(), self.links[texel]);
                out.1[texel % band_size] = mark;
            }
        })?;
        if denoised {
            denoise(self, &mut texels, control, span.part(0.2, 0.8))?;
        }

        let mut page = Page {
            irradiance: vec![0; count],
            direction: bytemuck::zeroed_vec(count),
        };
        let offsets = dilation_offsets();
        let irradiance = page.irradiance.chunks_mut(band_size);
        let bands = irradiance.zip(page.direction.chunks_mut(band_size));
        control.each_within(span.part(0.8, 1.0), bands.enumerate(), |(band, out)| {
            let near = band.saturating_sub(1)..(band + 2).min(self.bands.len() - 1);
            if self.bands[near.start] == self.bands[near.end] {
                return;
            }
            for (texel, out) in (band * band_size..).zip(out.0.iter_mut().zip(out.1)) {
                if let Some(source) = self.nearest_sited(texel, &offsets) {
                    let glow = self.settle(source, &texels, &marks);
                    *out.0 = pack_light(glow.light);
                    let direction = glow.flow / luminance(glow.light).max(1e-20);
                    *out.1 = pack_direction(direction, self.spots[source].normal());
                }
            }
        })?;
        Ok(Finished { page, marks })
    }

    fn nearest_sited(&self, texel: usize, offsets: &[(isize, isize)]) -> Option<usize> {
        if self.spots[texel].is_sited() {
            return Some(texel);
        }
        let (x, y) = (texel % self.side, texel / self.side);
        offsets.iter().find_map(|&(across, down)| {
            let (x, y) = (x.wrapping_add_signed(across), y.wrapping_add_signed(down));
            let near = (x < self.side && y < self.side).then(|| y * self.side + x)?;
            self.spots[near].is_sited().then_some(near)
        })
    }
}

/// The steps within the dilation's reach, the shortest first.
fn dilation_offsets() -> Vec<(isize, isize)> {
    let steps = || -DILATION..=DILATION;
    let mut offsets: Vec<_> = steps().flat_map(|y| steps().map(move |x| (x, y))).collect();
    offsets.sort_by_key(|(x, y)| x * x + y * y);
    offsets.split_off(1)
}

fn pack_direction(direction: Vec3, normal: Vec3) -> [i8; 4] {
    let direction = direction.clamp_length_max(1.0);
    let bytes = (direction.extend(direction.dot(normal)) * 127.0).round();
    bytes.to_array().map(|it| it as i8)
}
