//! How much memory this process may use.

use rastrum_math::MemoryBudget;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// What a thread takes that no budget is told of: its stack, its tiles and its share of the allocator.
const THREAD_BYTES: u64 = 8 << 20;

/// A budget of three quarters of the memory that is still free for this process, by the machine, its control group and
/// its resource limits. `most` lowers that.
pub fn available_memory(most: Option<u64>) -> MemoryBudget {
    let mut system = System::new().ok();
    let process = system.as_mut().zip(sysinfo::get_current_pid().ok()).and_then(|(system, pid)| {
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        system.process(pid)
    });
    let [resident, mapped] = [Process::memory, Process::virtual_memory].map(|bytes| process.map_or(0, bytes));
    let bounds = [
        system.map(|system| system.available_memory()).filter(|&bytes| bytes > 0),
        group_limit().map(|limit| limit.saturating_sub(resident)),
        address_limit().map(|limit| limit.saturating_sub(mapped)),
    ];
    let threads = 2 * rayon::current_num_threads() as u64;
    let free = bounds
        .into_iter()
        .flatten()
        .min()
        .map(|bytes| bytes.saturating_sub(threads * THREAD_BYTES).max(bytes / 2) / 4 * 3);
    free.into_iter().chain(most).min().map_or_else(MemoryBudget::default, MemoryBudget::new)
}

/// The least limit of this process's control groups and those above them, in either version of Linux's.
fn group_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => Some(("/sys/fs/cgroup", group, "memory.max")),
        [_, "memory", group] => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
        _ => None,
    });
    let files = limits.flat_map(|(root, group, name)| {
        std::path::Path::new(group).ancestors().map(move |group| format!("{root}{}/{name}", group.display()))
    });
    files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

/// The bytes of address space that this process may map, if they are limited.
#[cfg(target_os = "linux")]
pub fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

/// The bytes of address space that this process may map, if they are limited.
#[cfg(not(target_os = "linux"))]
pub fn address_limit() -> Option<u64> {
    None
}
