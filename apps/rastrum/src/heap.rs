//! Tells glibc's allocator how much it may hold beyond what the program has asked for.

use rastrum_math::MemoryBudget;

enum Setting {
    Heaps,
    LeastMapped,
    MostKept,
}

/// It maps 64 MiB for each thread's heap, which would leave no address space for models.
pub fn share_under_an_address_limit() {
    if rastrum_capture::address_limit().is_some() {
        set(Setting::Heaps, 1);
    }
}

/// Each thread's heap may keep blocks for later. That saves a seventh of a batch of thumbnails, whose pages would be
/// cleared anew for each, but doubles a budget of 400 MiB.
pub fn keep_within(budget: &MemoryBudget) {
    if budget.total().is_some_and(|bytes| bytes < 256 * rayon::current_num_threads() as u64 * (1 << 20)) {
        set(Setting::LeastMapped, 1 << 20);
    } else {
        // The values that glibc itself reaches once it has freed a large block.
        set(Setting::LeastMapped, 32 << 20);
        set(Setting::MostKept, 64 << 20);
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the allocator has no other way to be told")]
fn set(setting: Setting, value: i32) {
    let name = match setting {
        Setting::Heaps => libc::M_ARENA_MAX,
        Setting::LeastMapped => libc::M_MMAP_THRESHOLD,
        Setting::MostKept => libc::M_TRIM_THRESHOLD,
    };
    // SAFETY: it only sets a number, under the allocator's own lock.
    unsafe { libc::mallopt(name, value) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn set(_: Setting, _: i32) {}
