use sysinfo::{CGroupLimits, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// The memory that a process can count on, in bytes: the machine's, or less in a container or a
/// cluster's job. Either figure is `u64::MAX` where the system does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// In all.
    pub total: u64,
    /// What no process holds now.
    pub free: u64,
}

impl Memory {
    /// Asks the system.
    pub fn of_this_process() -> Self {
        let mut system = System::new();
        system.refresh_memory();
        let own = sysinfo::get_current_pid().ok().and_then(|pid| {
            let nothing = ProcessRefreshKind::nothing().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
            system.process(pid).and_then(Process::cgroup_limits)
        });
        // Some containers show their own group as the root, and still name it by the host's path.
        let groups: Vec<CGroupLimits> = own.into_iter().chain(system.cgroup_limits()).collect();
        Self::within(system.total_memory(), system.available_memory(), &groups)
    }

    fn within(total: u64, free: u64, groups: &[CGroupLimits]) -> Self {
        // The system gives 0 for what it does not know.
        let known = |bytes: u64| if bytes > 0 { bytes } else { u64::MAX };
        let machine = Self { total: known(total), free: known(free) };
        groups.iter().fold(machine, |memory, group| Self {
            total: memory.total.min(known(group.total_memory)),
            // A group's cache of files gives way, so only what its processes hold counts.
            free: memory.free.min(known(group.total_memory).saturating_sub(group.rss)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts() {
        let group = |total_memory, rss| CGroupLimits { total_memory, rss, ..Default::default() };
        let (own, root) = (group(40, 10), group(100, 75));
        assert_eq!(Memory::within(100, 50, &[own, root]), Memory { total: 40, free: 25 });
        assert_eq!(Memory::within(0, 0, &[]), Memory { total: u64::MAX, free: u64::MAX });
    }
}
