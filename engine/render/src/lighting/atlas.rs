//! Shares a square out in smaller squares whose sides are powers of two.

use glam::UVec2;

/// The least side of a plot.
pub(super) const CELL: u32 = 32;

/// A square of the atlas: a run of cells in Z order.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    first: usize,
    pub(super) side: u32,
}

impl Plot {
    pub(super) fn corner(self) -> UVec2 {
        let even_bits = |code: usize| (0..15).fold(0, |sum, bit| sum | (code >> bit & 1 << bit));
        UVec2::new(
            even_bits(self.first) as u32,
            even_bits(self.first >> 1) as u32,
        ) * CELL
    }
}

pub(super) struct Atlas {
    taken: Vec<bool>,
}

impl Atlas {
    pub(super) fn new(side: u32) -> Self {
        let taken = vec![false; cells(side)];
        Self { taken }
    }

    /// In an empty atlas, plots taken from the largest down fit for as long as their area does.
    pub(super) fn take(&mut self, side: u32) -> Option<Plot> {
        let mut runs = self.taken.chunks_exact_mut(cells(side)).enumerate();
        let (index, run) = runs.find(|(_, run)| !run.contains(&true))?;
        run.fill(true);
        let first = index * run.len();
        Some(Plot { first, side })
    }

    pub(super) fn give_back(&mut self, plot: Plot) {
        self.taken[plot.first..][..cells(plot.side)].fill(false);
    }
}

fn cells(side: u32) -> usize {
    (side / CELL).pow(2) as usize
}
