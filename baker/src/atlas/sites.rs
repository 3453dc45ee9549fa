//! Turns texels into the sites that the tracer gathers light at.

use std::ops::Range;

use glam::Vec3;

use super::sheet::{DOWN, LEFT, RIGHT, Sheet, UP, Way};
use crate::gathering::{Sites, scatter};
use crate::trace::Site;

impl Sites for Sheet {
    fn count(&self) -> usize {
        self.order.len()
    }

    fn write(&self, range: Range<usize>, sites: &mut [Site]) {
        for (site, &texel) in sites.iter_mut().zip(&self.order[range]) {
            *site = self.site(texel as usize);
        }
    }
}

impl Sheet {
    /// A site's samples spread over its texel, but only as far as its links are known to be open.
    fn site(&self, texel: usize) -> Site {
        let spot = &self.spots[texel];
        let face = spot.face().normalize();
        let (across, across_sag) = self.spread(texel, face, [LEFT, RIGHT]);
        let (mut along, mut along_sag) = self.spread(texel, face, [UP, DOWN]);
        if across != Vec3::ZERO && !self.is_in_the_open(texel) {
            (along, along_sag) = (Vec3::ZERO, 0.0);
        }
        Site {
            position: spot.position + face * (across_sag + along_sag),
            seed: scatter(self.page as u64 * self.spots.len() as u64 + texel as u64),
            normal: spot.normal().normalize(),
            face,
            across,
            along,
        }
    }

    /// Half of the way to the neighbours on two sides, and how far the surface rises by then.
    fn spread(&self, texel: usize, face: Vec3, ways: [Way; 2]) -> (Vec3, f32) {
        if !ways.iter().all(|&way| self.is_open(texel, way)) {
            return (Vec3::ZERO, 0.0);
        }
        let here = self.spots[texel].position;
        let [back, on] = ways.map(|way| self.spots[self.step(texel, way)].position - here);
        // Sites on a slanting or curved edge are out of line, and have no room to spread.
        if (back + on).length_squared() > 0.01 * on.length_squared() {
            return (Vec3::ZERO, 0.0);
        }
        let half = (on - back) / 4.0;
        let sag = back.dot(face).max(on.dot(face)).max(0.0) / 2.0;
        (half - face * half.dot(face), sag)
    }
}
