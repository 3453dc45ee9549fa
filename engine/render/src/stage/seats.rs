//! Which objects wear each look, as lists on the device that are changed in place.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::looks::LookId;
use crate::gpu::{Gpu, GrowingBuffer};

/// A seat with no object in it, as `cull.wgsl` knows it.
const VACANT: u32 = u32::MAX;

/// An object keeps its seat while it is away, so that the order of drawing, which decides between
/// coplanar faces, never changes with other objects and comes back with an undo.
pub(crate) struct Seats {
    pub(crate) buffer: GrowingBuffer,
    /// By look.
    rows: Vec<Row>,
    seat_of: FxHashMap<(u32, u32), u32>,
    /// The looks whose rows differ from the device's.
    changed: Vec<LookId>,
    /// Where the device's buffer is free from.
    end: u32,
}

/// The seats of one look.
#[derive(Default)]
pub(super) struct Row {
    slots: Vec<u32>,
    /// Whose each seat is, here or away.
    owners: Vec<u32>,
    taken: u32,
    /// Its place in the device's buffer.
    pub(super) room: Range<u32>,
    unsent: Range<usize>,
    /// Whether any seat was taken when it was last sent.
    pub(super) is_worn: bool,
}

impl Row {
    pub(super) fn wearers(&self) -> impl Iterator<Item = usize> {
        let taken = self.slots.iter().filter(|&&slot| slot != VACANT);
        taken.map(|&slot| slot as usize)
    }
}

impl Seats {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: GrowingBuffer::new(gpu, "members", BufferUsages::STORAGE),
            rows: Vec::new(),
            seat_of: FxHashMap::default(),
            changed: Vec::new(),
            end: 0,
        }
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Seats an object that was away, or takes away one that was seated.
    pub(super) fn set(&mut self, slot: usize, look: LookId, present: bool) {
        if look >= self.rows.len() {
            self.rows.resize_with(look + 1, Row::default);
        }
        let row = &mut self.rows[look];
        let seat = self.seat_of.entry((slot as u32, look as u32));
        let seat = *seat.or_insert_with(|| {
            row.slots.push(VACANT);
            row.owners.push(slot as u32);
            row.slots.len() as u32 - 1
        }) as usize;
        (row.slots[seat], row.taken) = match present {
            true => (slot as u32, row.taken + 1),
            false => (VACANT, row.taken - 1),
        };
        row.unsent = if row.unsent.is_empty() {
            self.changed.push(look);
            seat..seat + 1
        } else {
            row.unsent.start.min(seat)..row.unsent.end.max(seat + 1)
        };
    }

    pub(super) fn is_unworn(&self, look: LookId) -> bool {
        self.rows.get(look).is_none_or(|row| row.taken == 0)
    }

    /// Whether just one object has ever worn a look, and it has no room for more.
    pub(super) fn has_one_owner(&self, look: LookId) -> bool {
        self.rows[look].owners.len() == 1 && self.rows[look].room.len() <= 1
    }

    /// Frees the seats of a look that is gone. A room for one waits for the next look with its id.
    pub(super) fn forget(&mut self, look: LookId) {
        let Some(row) = self.rows.get_mut(look) else {
            return;
        };
        if row.room.len() > 1 {
            row.room = 0..0;
        }
        row.slots.clear();
        for owner in row.owners.drain(..) {
            self.seat_of.remove(&(owner, look as u32));
        }
    }

    /// Sends the changes, and returns whether a row moved, or lost its last wearer or got its first.
    pub(super) fn upload(&mut self, gpu: &Gpu) -> bool {
        let mut rearranged = false;
        for &look in &self.changed {
            let row = &mut self.rows[look];
            let count = row.slots.len() as u32;
            if count as usize > row.room.len() {
                row.room = self.end..self.end + count + count / 4;
                row.unsent = 0..row.room.len();
                self.end = row.room.end;
                rearranged = true;
            }
            rearranged |= std::mem::replace(&mut row.is_worn, row.taken > 0) != row.is_worn;
        }
        let size = self.end as usize * size_of::<u32>();
        if self.buffer.reserve(gpu, size).is_some() {
            let mut all = vec![VACANT; self.end as usize];
            for row in &mut self.rows {
                all[row.room.start as usize..][..row.slots.len()].copy_from_slice(&row.slots);
                row.unsent = 0..0;
            }
            self.buffer.fill(gpu, &all);
            self.changed.clear();
        }
        for look in self.changed.drain(..) {
            let row = &mut self.rows[look];
            let (unsent, count) = (std::mem::take(&mut row.unsent), row.slots.len());
            let offset = (row.room.start as usize + unsent.start) * size_of::<u32>();
            // A row that has moved is sent with its spare seats.
            row.slots.resize(count.max(unsent.end), VACANT);
            gpu.write(&self.buffer.buffer, offset, &row.slots[unsent]);
            row.slots.truncate(count);
        }
        rearranged
    }
}
