//! Counts the live heap, samples it with the GPU's and the resident memory, and judges whether it stays flat.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::desk::Desk;
use crate::fault::Checked;

const MIB: f64 = (1 << 20) as f64;
/// More is refused, which aborts the run before it takes the machine along.
const LARGEST_HEAP: usize = 3 << 30;
/// What the heap may gain from the second quarter of a run to the last, in MiB.
const ALLOWED_GROWTH: f64 = 32.0;
/// What a bake's pages may take, in MiB. With their previews, that stays under [`LARGEST_HEAP`].
const LARGEST_BAKE: u32 = 768;

static LIVE: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call goes to the system allocator, or fails with a null pointer.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(layout.size(), 0, || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(layout.size(), 0, || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(size, layout.size(), || unsafe {
            System.realloc(pointer, layout, size)
        })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Ordering::Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn counted(gained: usize, freed: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if LIVE.load(Ordering::Relaxed).saturating_add(gained) > LARGEST_HEAP {
        return std::ptr::null_mut();
    }
    let pointer = allocate();
    if !pointer.is_null() {
        LIVE.fetch_add(gained.wrapping_sub(freed), Ordering::Relaxed);
    }
    pointer
}

/// Tells the editor how little room there is. Any step may have changed or reset the preference.
pub(crate) fn limit_bakes(desk: &mut Desk) -> Checked {
    let preferences = &mut desk.game().preferences;
    let limit = preferences.find("client.editor.bakeMemoryMb")?;
    preferences.put(&limit, LARGEST_BAKE.into());
    Ok(())
}

/// The process's memory, in MiB.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    heap: f64,
    /// In wgpu's buffers and textures. Only Vulkan and Direct3D tell it.
    gpu: Option<f64>,
    /// Only Linux tells it.
    resident: Option<f64>,
}

impl Sample {
    pub(crate) fn now(desk: &mut Desk) -> Self {
        // Asking for the GPU would open it.
        let gpu = (desk.tally.pictures > 0).then(|| desk.host.gpu().ok());
        let report = (gpu.flatten()).and_then(|it| it.device.generate_allocator_report());
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
        Self {
            heap: LIVE.load(Ordering::Relaxed) as f64 / MIB,
            gpu: report.map(|it| it.total_allocated_bytes as f64 / MIB),
            resident: kibibytes.map(|it| it / 1024.0),
        }
    }

    /// A passing peak, such as a build's, does not move a median.
    fn median(samples: &[Self]) -> Option<Self> {
        let middle = |figure: fn(&Self) -> Option<f64>| {
            let mut all: Vec<f64> = samples.iter().filter_map(figure).collect();
            all.sort_by(f64::total_cmp);
            all.get(all.len() / 2).copied()
        };
        Some(Self {
            heap: middle(|it| Some(it.heap))?,
            gpu: middle(|it| it.gpu),
            resident: middle(|it| it.resident),
        })
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "heap {:.1} MiB", self.heap)?;
        (self.gpu).map_or(Ok(()), |it| write!(out, ", GPU {it:.1} MiB"))?;
        (self.resident).map_or(Ok(()), |it| write!(out, ", resident {it:.1} MiB"))
    }
}

/// The medians of a run's second quarter and its last. The first is left to the caches to fill.
pub(crate) struct Growth([Sample; 2]);

impl Growth {
    pub(crate) fn of(samples: &[Sample]) -> Option<Self> {
        let quarter = samples.len() / 4;
        let second = Sample::median(&samples[quarter..2 * quarter])?;
        Some(Self([second, Sample::median(&samples[3 * quarter..])?]))
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.0[1].heap - self.0[0].heap <= ALLOWED_GROWTH
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [second, last] = self.0;
        writeln!(out, "second quarter: {second}\nlast quarter: {last}")?;
        let gain = |from: Option<f64>, to: Option<f64>| Some(to? - from?);
        let growth = Sample {
            heap: last.heap - second.heap,
            gpu: gain(second.gpu, last.gpu),
            resident: gain(second.resident, last.resident),
        };
        write!(out, "growth: {growth}")
    }
}
