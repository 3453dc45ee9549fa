//! Parts a run of pieces in two, by the surface area heuristic over bins.

use glam::{Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::pieces::Piece;

/// The pieces in one parallel job. It is fixed, so that their order never depends on the threads.
const BATCH: usize = 16_384;

pub(super) fn half_area(size: Vec3) -> f32 {
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Reorders two or more pieces and returns how many go to the first child: never none, or all.
pub(super) fn part(pieces: &mut [Piece]) -> usize {
    let parted = match pieces.len() {
        ..=2 => return 1,
        3..=8 => part_by::<4>(pieces),
        9..=48 => part_by::<8>(pieces),
        49..=512 => part_by::<16>(pieces),
        _ => part_by::<32>(pieces),
    };
    parted.unwrap_or(pieces.len() / 2)
}

/// As [`part`], into equal halves along the longest axis.
pub(super) fn halve(pieces: &mut [Piece]) -> usize {
    let (axis, middle) = (
        centers(pieces).size().xyz().max_position(),
        pieces.len() / 2,
    );
    let key = |piece: &Piece| piece.doubled_center()[axis];
    pieces.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    middle
}

/// A box in vector registers. The fourth lane means nothing.
#[derive(Clone, Copy)]
struct Span {
    min: Vec4,
    max: Vec4,
}

impl Span {
    const EMPTY: Self = Self {
        min: Vec4::INFINITY,
        max: Vec4::NEG_INFINITY,
    };

    fn with(self, min: Vec4, max: Vec4) -> Self {
        Self {
            min: self.min.min(min),
            max: self.max.max(max),
        }
    }

    fn size(self) -> Vec4 {
        self.max - self.min
    }
}

/// Folds the pieces, in parallel when there are many. `merge` must be exact in any order.
fn fold<T: Send>(
    pieces: &[Piece],
    batch: impl Fn(&[Piece]) -> T + Sync + Send,
    merge: impl Fn(T, T) -> T + Sync + Send,
) -> T {
    if pieces.len() <= 2 * BATCH {
        return batch(pieces);
    }
    let batches = pieces.par_chunks(BATCH).map(batch);
    batches.reduce_with(merge).expect("there are batches")
}

fn centers(pieces: &[Piece]) -> Span {
    let batch = |pieces: &[Piece]| {
        let centers = pieces.iter().map(Piece::doubled_center);
        centers.fold(Span::EMPTY, |span, center| span.with(center, center))
    };
    fold(pieces, batch, |a, b| a.with(b.min, b.max))
}

/// The pieces whose centres lie in each of `N` slices of one axis.
#[derive(Clone, Copy)]
struct Bins<const N: usize> {
    spans: [Span; N],
    counts: [u32; N],
}

impl<const N: usize> Bins<N> {
    const EMPTY: Self = Self {
        spans: [Span::EMPTY; N],
        counts: [0; N],
    };

    fn add(&mut self, bin: usize, min: Vec4, max: Vec4, count: u32) {
        self.spans[bin] = self.spans[bin].with(min, max);
        self.counts[bin] += count;
    }

    /// The cost of all that is on one side, as each of the bins joins it. NaN while it is empty.
    fn sweep(&self, bins: impl Iterator<Item = usize>) -> [f32; N] {
        let (mut span, mut count, mut costs) = (Span::EMPTY, 0, [f32::NAN; N]);
        for bin in bins {
            span = span.with(self.spans[bin].min, self.spans[bin].max);
            count += self.counts[bin];
            costs[bin] = half_area(span.size().xyz()) * count as f32;
        }
        costs
    }
}

fn part_by<const N: usize>(pieces: &mut [Piece]) -> Option<usize> {
    let centers = centers(pieces);
    let scale = (N as f32 - 0.02) / centers.size();
    let scale = Vec4::select(scale.cmplt(Vec4::INFINITY), scale, Vec4::ZERO);
    let bins_of = |piece: &Piece| {
        // Adding 1.5 × 2²³ leaves the nearest whole number in a float's low bits.
        let place = (piece.doubled_center() - centers.min) * scale - 0.49 + 12_582_912.0;
        place.to_array().map(|lane| lane.to_bits() as usize % N)
    };
    let batch = |pieces: &[Piece]| {
        let mut axes = [Bins::<N>::EMPTY; 3];
        for piece in pieces {
            for (bins, bin) in axes.iter_mut().zip(bins_of(piece)) {
                bins.add(bin, piece.min, piece.max, 1);
            }
        }
        axes
    };
    let axes = fold(pieces, batch, |mut axes, others| {
        for (bins, other) in axes.iter_mut().zip(&others) {
            for (bin, span) in other.spans.iter().enumerate() {
                bins.add(bin, span.min, span.max, other.counts[bin]);
            }
        }
        axes
    });

    let (mut least, mut best) = (f32::INFINITY, None);
    for (axis, bins) in axes.iter().enumerate() {
        let (below, above) = (bins.sweep(0..N - 1), bins.sweep((1..N).rev()));
        for bin in 1..N {
            let cost = below[bin - 1] + above[bin];
            if cost < least {
                (least, best) = (cost, Some((axis, bin)));
            }
        }
    }
    let (axis, bin) = best?;
    Some(partition(pieces, |piece| bins_of(piece)[axis] < bin))
}

/// Moves the pieces that pass to the front, and counts them.
fn partition(pieces: &mut [Piece], passes: impl Fn(&Piece) -> bool + Sync) -> usize {
    let batch = |pieces: &mut [Piece]| {
        let mut passed = 0;
        for index in 0..pieces.len() {
            // Swapping every piece is faster than a branch that cannot be predicted.
            let step = usize::from(passes(&pieces[index]));
            pieces.swap(passed, index);
            passed += step;
        }
        passed
    };
    if pieces.len() <= 2 * BATCH {
        return batch(pieces);
    }
    let counts: Vec<usize> = pieces.par_chunks_mut(BATCH).map(batch).collect();
    let passed = counts.iter().sum();
    let passes_at = |index: &usize| index % BATCH < counts[index / BATCH];
    let early = (0..passed).filter(|index| !passes_at(index));
    let late = (passed..pieces.len()).filter(passes_at);
    early.zip(late).for_each(|(a, b)| pieces.swap(a, b));
    passed
}
