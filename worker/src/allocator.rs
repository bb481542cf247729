//! Keeps the module's memory from growing by more than is missing.
//!
//! When a block does not fit, the standard allocator adds the block's whole size, however much is
//! free at the end. A wasm memory never shrinks, so a package of 32 MiB after one of 31 would cost
//! 63 for good. Small blocks have no such cost, so the room for a large one is made with those.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

const STEP_BYTES: usize = 1 << 20;
/// As many as fill a Worker.
const MOST_STEPS: usize = 128;
/// More than the allocator puts between two blocks.
const HEADER_BYTES: usize = 64;

struct Frugal;

#[global_allocator]
static ALLOCATOR: Frugal = Frugal;

// SAFETY: every call is passed on unchanged to `System`.
#[allow(unsafe_code, reason = "an allocator deals in raw pointers")]
unsafe impl GlobalAlloc for Frugal {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        make_room(layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if size > layout.size() {
            make_room(size);
        }
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn make_room(bytes: usize) {
    if bytes > STEP_BYTES {
        grow_in_steps(bytes);
    }
}

/// Takes steps until some lie side by side over `bytes`, and frees them all.
#[cold]
fn grow_in_steps(bytes: usize) {
    let mut steps = [const { Vec::<u8>::new() }; MOST_STEPS];
    let mut run = 0..0;
    for step in &mut steps {
        *step = black_box(Vec::with_capacity(STEP_BYTES));
        let start = step.as_ptr().addr();
        if start.abs_diff(run.end) > HEADER_BYTES {
            run.start = start;
        }
        run.end = start + STEP_BYTES;
        if run.len() >= bytes + HEADER_BYTES {
            return;
        }
    }
}
