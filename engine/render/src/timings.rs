//! How long the device spends on each pass: timestamps, read back a few frames late and never waited for.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::{BufferUsages, QUERY_SIZE};

use crate::gpu::Gpu;

/// The most passes of one frame that are timed. A frame that draws every shadow has about 800.
const PASS_LIMIT: usize = 1024;
/// The frames whose timestamps may be on their way back. With all under way, a frame goes untimed.
const SHEETS: usize = 6;

/// The device's time on the passes of one name, in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTime {
    /// Such as `shadows` or `surfaces`.
    pub name: &'static str,
    /// Time in which two passes overlap counts for the earlier, so the times add up.
    pub time: Duration,
}

/// One frame's timestamps: a start and an end for each name.
pub(crate) struct Sheet {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    names: Vec<&'static str>,
    is_aside: bool,
    /// Set once the device has answered, to whether `readable` is mapped.
    arrived: Arc<OnceLock<bool>>,
}

impl Sheet {
    fn new(gpu: &Gpu) -> Self {
        let count = PASS_LIMIT as u32 * 2;
        let size = (count * QUERY_SIZE) as usize;
        let resolved = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count,
            }),
            resolved: gpu.buffer("resolved timestamps", size, resolved),
            readable: gpu.buffer("readable timestamps", size, BufferUsages::MAP_READ),
            names: Vec::new(),
            is_aside: false,
            arrived: Arc::default(),
        }
    }

    /// The queries of the next pass, and the index of its start. Its end follows that.
    pub(crate) fn enter(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let start = self.names.len() as u32 * 2;
        (self.names.len() < PASS_LIMIT).then(|| {
            self.names.push(name);
            (&self.queries, start)
        })
    }

    fn add_up(&self, stamps: &[u8], nanoseconds_per_tick: f32, times: &mut Vec<PassTime>) {
        times.clear();
        let mut counted_to = 0;
        let pairs = stamps.chunks_exact(2 * QUERY_SIZE as usize);
        for (&name, pair) in self.names.iter().zip(pairs) {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            let ticks = end.saturating_sub(start.max(counted_to));
            counted_to = counted_to.max(end);
            let nanoseconds = ticks as f64 * f64::from(nanoseconds_per_tick);
            let time = Duration::from_nanos(nanoseconds as u64);
            match times.iter_mut().find(|pass| pass.name == name) {
                Some(pass) => pass.time += time,
                None => times.push(PassTime { name, time }),
            }
        }
    }
}

pub(crate) struct Timings {
    free: Vec<Sheet>,
    /// Oldest first.
    under_way: Vec<Sheet>,
    latest: Vec<PassTime>,
    /// Whether the frame being drawn is a second view.
    pub(crate) is_aside: bool,
    /// The passes of a second view, until the frame after it arrives.
    aside: Vec<PassTime>,
}

impl Timings {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let features = gpu.device.features();
        let supported = features.contains(wgpu::Features::TIMESTAMP_QUERY);
        let count = if supported { SHEETS } else { 0 };
        Self {
            free: (0..count).map(|_| Sheet::new(gpu)).collect(),
            under_way: Vec::new(),
            latest: Vec::new(),
            is_aside: false,
            aside: Vec::new(),
        }
    }

    /// A sheet for the next frame.
    pub(crate) fn begin(&mut self, gpu: &Gpu) -> Option<Sheet> {
        self.collect(gpu);
        let mut sheet = self.free.pop()?;
        sheet.is_aside = self.is_aside;
        Some(sheet)
    }

    /// Sends for the timestamps, as the frame's last command.
    pub(crate) fn end(&mut self, encoder: &mut wgpu::CommandEncoder, sheet: Sheet) {
        let count = sheet.names.len() as u32 * 2;
        let size = u64::from(count * QUERY_SIZE);
        encoder.resolve_query_set(&sheet.queries, 0..count, &sheet.resolved, 0);
        encoder.copy_buffer_to_buffer(&sheet.resolved, 0, &sheet.readable, 0, size);
        let arrived = Arc::clone(&sheet.arrived);
        encoder.map_buffer_on_submit(&sheet.readable, wgpu::MapMode::Read, .., move |result| {
            arrived.get_or_init(|| result.is_ok());
        });
        self.under_way.push(sheet);
    }

    /// Takes in what has arrived, and returns the times of the newest such frame.
    pub(crate) fn collect(&mut self, gpu: &Gpu) -> &[PassTime] {
        if !self.under_way.is_empty() {
            // A device that cannot be polled is lost, which its owner hears of by itself.
            gpu.device.poll(wgpu::PollType::Poll).ok();
        }
        while let Some(&mapped) = self.under_way.first().and_then(|sheet| sheet.arrived.get()) {
            let mut sheet = self.under_way.remove(0);
            if mapped && let Ok(stamps) = sheet.readable.get_mapped_range(..) {
                let period = gpu.queue.get_timestamp_period();
                if sheet.is_aside {
                    sheet.add_up(&stamps, period, &mut self.aside);
                } else {
                    sheet.add_up(&stamps, period, &mut self.latest);
                    let time = self.aside.drain(..).map(|it| it.time).reduce(|a, b| a + b);
                    let name = "camPreview";
                    self.latest.extend(time.map(|time| PassTime { name, time }));
                }
                drop(stamps);
                sheet.readable.unmap();
            }
            sheet.names.clear();
            sheet.arrived = Arc::default();
            self.free.push(sheet);
        }
        &self.latest
    }
}
