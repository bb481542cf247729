//! An allocator that grows wasm memory only by the amount that is missing.
//!
//! When a block does not fit, the standard allocator grows memory by the block's whole size,
//! ignoring free space at the end. Wasm memory never shrinks, so a 32 MiB package after a 31 MiB
//! one would use 63 MiB permanently. To avoid that, this one first grows memory with small blocks
//! and frees them.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

const STEP_BYTES: usize = 1 << 20;
/// Enough steps to fill a Worker's 128 MB.
const MOST_STEPS: usize = 128;
/// An upper bound on the allocator's overhead between two blocks.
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

/// Allocates small blocks until a contiguous run of them covers `bytes`, then frees them all.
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
