//! Moves the texels along each seam until a bilinear read gives the same light from both sides.

use dh_content::bake::{Layout, pack_light, unpack_light};
use glam::{Vec2, Vec3};

use super::finish::Finished;
use super::seams::{Meeting, meetings};
use super::triangle::Surface;
use super::walls::{BURIED, WALLED};
use crate::gathering::Gatherer;
use crate::progress::Span;
use crate::{BakeError, Control};

/// Two grids that are out of step agree exactly only on a straight ramp, so more rounds would blur.
const ROUNDS: usize = 12;

/// The share of its last move that a texel repeats. Where three charts meet, each seam undoes some of
/// the others' work, and plain steps would not get there in these rounds.
const MOMENTUM: f32 = 0.45;

/// The share of a mismatch that each side makes up in a round.
const STEP: f32 = 0.8;

const PIECE: usize = 8192;

/// `pages` has each page in each of its sets.
pub(crate) fn stitch(
    surfaces: &[Surface],
    layout: &Layout,
    pages: &mut [Vec<Finished>],
    gatherer: &Gatherer,
) -> Result<(), BakeError> {
    let control = gatherer.control;
    let meetings = meetings(surfaces, gatherer, Span::WHOLE.part(0.0, 0.6))?;
    let sets = pages.iter().map(Vec::len).max().unwrap_or(0);
    for set in 0..sets {
        let mut seams = Seams::new(pages.len(), layout.side as usize);
        for meeting in meetings.iter().flatten() {
            control.check()?;
            // What lies outside a zone was baked with its first set alone.
            let [a, b] = meeting.pages.map(usize::from);
            if set == 0 || (layout.pages[a] == layout.pages[b] && set < pages[a].len()) {
                seams.add(meeting, [&pages[a][set], &pages[b][set]]);
            }
        }
        seams.relax(control, Span::WHOLE.part(0.6, 1.0).share(set, sets))?;
        for texel in &seams.texels {
            let page = &mut pages[usize::from(texel.page)][set].page;
            page.irradiance[texel.index as usize] = pack_light(texel.light);
        }
    }
    Ok(())
}

/// A texel that a seam reads.
struct Texel {
    light: Vec3,
    last_move: Vec3,
    /// Beside a wall it may only grow darker, or stitching would open the leak again.
    most: Vec3,
    index: u32,
    page: u16,
    /// The last of its taps.
    last: u32,
}

/// A texel's part in one side's read of a meeting.
struct Tap {
    texel: u32,
    /// Negative on the second side.
    weight: f32,
    meeting: u32,
    /// The same texel's tap before this one. The first names itself.
    earlier: u32,
}

struct Seams {
    side: usize,
    /// For each page's texels, one more than the index in `texels`, or zero.
    slots: Vec<Vec<u32>>,
    texels: Vec<Texel>,
    taps: Vec<Tap>,
    /// Each meeting's taps, and its weight.
    meetings: Vec<(std::ops::Range<u32>, f32)>,
}

impl Seams {
    fn new(pages: usize, side: usize) -> Self {
        Self {
            side,
            slots: (0..pages).map(|_| vec![0; side * side]).collect(),
            texels: Vec::new(),
            taps: Vec::new(),
            meetings: Vec::new(),
        }
    }

    /// The texels that a bilinear read blends, and their weights.
    fn read(&self, place: Vec2) -> impl Iterator<Item = (usize, f32)> + Clone + use<> {
        let corner = (place - 0.5).floor();
        let Vec2 { x, y } = place - 0.5 - corner;
        let first = corner.y as usize * self.side + corner.x as usize;
        let texels = [0, 1, self.side, self.side + 1].map(|it| first + it);
        let weights = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
        texels.into_iter().zip(weights).filter(|it| it.1 > 2e-3)
    }

    fn add(&mut self, meeting: &Meeting, pages: [&Finished; 2]) {
        let reads = meeting.places.map(|it| self.read(it));
        let is_hidden = |side: usize| {
            reads[side]
                .clone()
                .all(|it| pages[side].marks[it.0] & BURIED != 0)
        };
        if is_hidden(0) || is_hidden(1) {
            return;
        }
        let first = self.taps.len() as u32;
        for (side, read) in reads.into_iter().enumerate() {
            let scale = [1.0, -1.0][side] / read.clone().map(|it| it.1).sum::<f32>();
            for (index, weight) in read {
                let (page, tap) = (meeting.pages[side], self.taps.len() as u32);
                let slot = &mut self.slots[usize::from(page)][index];
                if *slot == 0 {
                    let light = unpack_light(pages[side].page.irradiance[index]);
                    let is_walled = pages[side].marks[index] & WALLED != 0;
                    self.texels.push(Texel {
                        light,
                        last_move: Vec3::ZERO,
                        most: if is_walled { light } else { Vec3::MAX },
                        index: index as u32,
                        page,
                        last: tap,
                    });
                    *slot = self.texels.len() as u32;
                }
                self.taps.push(Tap {
                    texel: *slot - 1,
                    weight: weight * scale,
                    meeting: self.meetings.len() as u32,
                    earlier: std::mem::replace(&mut self.texels[*slot as usize - 1].last, tap),
                });
            }
        }
        (self.meetings).push((first..self.taps.len() as u32, meeting.weight));
    }

    /// In each round, every texel moves against the mean mismatch that it has a part in.
    fn relax(&mut self, control: &Control, span: Span) -> Result<(), BakeError> {
        let mut mismatches = vec![Vec3::ZERO; self.meetings.len()];
        for round in 0..ROUNDS {
            let pieces = self
                .meetings
                .chunks(PIECE)
                .zip(mismatches.chunks_mut(PIECE));
            control.each(pieces, |(meetings, mismatches)| {
                for ((taps, _), mismatch) in meetings.iter().zip(mismatches) {
                    let taps = self.taps[taps.start as usize..taps.end as usize].iter();
                    *mismatch = taps
                        .map(|it| self.texels[it.texel as usize].light * it.weight)
                        .sum();
                }
            })?;
            control.each(self.texels.chunks_mut(PIECE), |texels| {
                for texel in texels {
                    let (mut pull, mut total, mut next) = (Vec3::ZERO, 0.0, texel.last);
                    loop {
                        let tap = &self.taps[next as usize];
                        let weight = tap.weight * self.meetings[tap.meeting as usize].1;
                        pull += mismatches[tap.meeting as usize] * weight;
                        total += weight.abs();
                        if std::mem::replace(&mut next, tap.earlier) == tap.earlier {
                            break;
                        }
                    }
                    // A texel that a seam barely reads is barely moved.
                    let step = texel.last_move * MOMENTUM - pull * (STEP / f32::max(total, 0.5));
                    let moved = (texel.light + step).clamp(Vec3::ZERO, texel.most);
                    (texel.last_move, texel.light) = (moved - texel.light, moved);
                }
            })?;
            control.advance(span.share(round, ROUNDS).at(1.0));
        }
        Ok(())
    }
}
