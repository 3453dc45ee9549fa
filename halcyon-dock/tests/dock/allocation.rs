//! Solving and dragging stay off the heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use halcyon_dock::{Grab, Point};

use crate::desk::Desk;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract, which is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System.alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn dragging_and_solving_again_allocate_nothing() {
    for grab in [Grab::Divider(0), Grab::Tab("a"), Grab::Move("e")] {
        let mut desk = Desk::new("h[0.3:a+b,0.7:v[0.5:c,0.5:d]];500,100,200,200:e");
        let mut gesture = desk.hold(grab, Point::new(10.0, 10.0), &[]);
        let before = ALLOCATIONS.get();
        assert!(before > 0, "the counter counts");
        for step in 0..200 {
            let point = Point::new(step as f32 * 5.0, step as f32);
            gesture.drag(&mut desk.layout, &desk.solution, point);
            desk.solve();
            std::hint::black_box(gesture.torn(&desk.layout, &desk.solution));
        }
        assert_eq!(ALLOCATIONS.get(), before, "{grab:?}");
    }
}
