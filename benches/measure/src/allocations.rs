//! Counts each thread's allocations.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

/// How many times this thread has allocated or reallocated, if [`Counting`] is the allocator.
pub fn allocations() -> u64 {
    COUNT.get()
}

/// Counts an allocation that does not go through Rust's allocator, such as a C library's.
#[inline]
pub fn count_allocation() {
    COUNT.set(COUNT.get() + 1);
}

/// Makes the allocator keep freed memory, as it does in a program that has run for a while.
///
/// Until it has seen a large block freed, glibc hands memory back to the kernel early. A subject
/// that allocates afresh in each run would then pay for page faults, which doubles egui's time.
pub fn settle_allocator() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
}

/// The system's allocator, counted. Name it as the `#[global_allocator]`.
pub struct Counting;

// SAFETY: every call goes straight to the system allocator, and counting never allocates.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count_allocation();
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}
