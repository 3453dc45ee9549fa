//! A buffer on the device whose stretches are lent out, given back and lent again.

use std::ops::Range;

use bytemuck::Pod;
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use crate::gpu::{Gpu, GrowingBuffer};

/// The lengths that a stretch may have, between one power of two and the next. With so few, what a
/// changing mesh gives back soon fits it again.
const LENGTHS_PER_OCTAVE: usize = 8;

pub(crate) struct Shelf<T> {
    pub(super) buffer: GrowingBuffer,
    /// The end of all that was ever lent, and where that was at the last upload.
    end: usize,
    uploaded: usize,
    /// The starts of the stretches that were given back, by length.
    free: FxHashMap<usize, Vec<u32>>,
    /// The items that are yet to be sent, and for each run of them its start in the buffer.
    waiting: Vec<T>,
    runs: Vec<(usize, Range<usize>)>,
    capacity: usize,
    /// Every stretch starts at a multiple of this.
    unit: usize,
}

impl<T: Pod> Shelf<T> {
    pub(super) fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages, unit: usize) -> Self {
        let limit = gpu.device.limits().max_buffer_size.min(u32::MAX.into());
        Self {
            buffer: GrowingBuffer::new(gpu, label, usage | BufferUsages::COPY_SRC),
            end: 0,
            uploaded: 0,
            free: FxHashMap::default(),
            waiting: Vec::new(),
            runs: Vec::new(),
            capacity: limit as usize / size_of::<T>(),
            unit,
        }
    }

    /// Returns where the items lie, or nothing if the device cannot hold them.
    pub(super) fn add(&mut self, items: impl ExactSizeIterator<Item = T>) -> Option<Range<u32>> {
        let (count, length) = (items.len(), self.rounded(items.len()));
        let start = match self.free.get_mut(&length).and_then(Vec::pop) {
            Some(start) => start as usize,
            None if self.end + length > self.capacity => return None,
            None => {
                self.end += length;
                self.end - length
            }
        };
        let first = self.waiting.len();
        self.waiting.extend(items);
        // Padded, so that neighbours go in one write.
        self.waiting.resize(first + length, T::zeroed());
        match self.runs.last_mut() {
            Some((at, run)) if *at + run.len() == start => run.end += length,
            _ => self.runs.push((start, first..first + length)),
        }
        Some(start as u32..(start + count) as u32)
    }

    pub(super) fn give_back(&mut self, items: Range<u32>) {
        if !items.is_empty() {
            let length = self.rounded(items.len());
            self.free.entry(length).or_default().push(items.start);
        }
    }

    /// What is lent or free.
    pub(super) fn bytes(&self) -> u64 {
        (self.end * size_of::<T>()) as u64
    }

    pub(super) fn upload(&mut self, gpu: &Gpu) {
        if let Some(old) = self.buffer.reserve(gpu, self.end * size_of::<T>()) {
            // Submitted now: writes go before the frame's commands, and the copy would undo them.
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let kept = (self.uploaded * size_of::<T>()) as u64;
            encoder.copy_buffer_to_buffer(&old, 0, &self.buffer.buffer, 0, kept);
            gpu.queue.submit([encoder.finish()]);
        }
        let waiting = std::mem::take(&mut self.waiting);
        for (start, run) in self.runs.drain(..) {
            gpu.write(&self.buffer.buffer, start * size_of::<T>(), &waiting[run]);
        }
        self.uploaded = self.end;
    }

    fn rounded(&self, count: usize) -> usize {
        let units = count.div_ceil(self.unit);
        let step = (units.next_power_of_two() / (2 * LENGTHS_PER_OCTAVE)).max(1);
        units.next_multiple_of(step) * self.unit
    }
}
