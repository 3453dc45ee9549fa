//! Finds the most memory that a piece of work holds at once, on all threads.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

/// Off in timed runs, where the counting would tax whoever allocates most.
static WEIGHING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// The result of `work`, and the most bytes that it had asked for and not yet freed.
pub(crate) fn peak<Made>(work: impl FnOnce() -> Made) -> (Made, usize) {
    HELD.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    WEIGHING.store(true, Relaxed);
    let made = work();
    WEIGHING.store(false, Relaxed);
    (made, PEAK.load(Relaxed) as usize)
}

#[inline]
fn note(change: isize) {
    if WEIGHING.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

/// The system's allocator, weighed.
pub(crate) struct Weighing;

// SAFETY: every call goes straight to the system allocator, and noting never allocates.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Weighing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}
