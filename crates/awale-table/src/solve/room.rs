//! Whether a solve fits on the disk and in memory.

use std::path::Path;

use awale_system::Memory;
use memmap2::MmapMut;

use super::retrograde::Retrograde;
use crate::Error;
use crate::format::{Header, MAX_SEEDS};
use crate::index::boards;

/// Refuses a solve into `draft`, which may be partly written, that could not finish.
pub(super) fn check(draft: &Path, header: Header) -> Result<(), Error> {
    let folder = draft.parent().filter(|folder| !folder.as_os_str().is_empty());
    let disk = fs4::available_space(folder.unwrap_or(Path::new(".")));
    let written = draft.metadata().map_or(0, |metadata| metadata.len());
    let disk = disk.map_err(Error::io("write", draft))?.saturating_add(written);
    let refuse = |problem| Error::TooLarge { seeds: header.seeds, problem };
    check_against(header, disk, Memory::of_this_process().free).map_err(refuse)?;

    // A limit on this process alone shows only when memory is asked for.
    let needed = memory_needed(header);
    MmapMut::map_anon(usize::try_from(needed).unwrap_or(usize::MAX)).map(drop).map_err(|_| {
        let needed = size(needed);
        refuse(format!(
            "it needs {needed} of memory, which is over this process's limit; try fewer"
        ))
    })
}

fn check_against(header: Header, disk: u64, memory: u64) -> Result<(), String> {
    let fits = |header: Header| {
        header.seeds <= MAX_SEEDS && header.file_len() <= disk && memory_needed(header) <= memory
    };
    if fits(header) {
        return Ok(());
    }
    let most = (0..header.seeds).rfind(|&seeds| fits(Header { seeds, ..header }));
    Err(format!(
        "its {} boards need {} on the disk, where {} is free, and {} of memory, of which {} is \
         free; {}",
        (0..=header.seeds).map(boards).sum::<u64>(),
        size(header.file_len()),
        size(disk),
        size(memory_needed(header)),
        size(memory),
        most.map_or("make some room".to_owned(), |most| format!("{most} seeds would fit")),
    ))
}

/// The last layer is solved with all the others mapped.
fn memory_needed(header: Header) -> u64 {
    header.file_len() - 2 * boards(header.seeds) + Retrograde::memory(header.seeds)
}

fn size(bytes: u64) -> String {
    const UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];
    let power = bytes.max(1000).ilog10() / 3;
    format!("{:.1} {}", bytes as f64 / 1000f64.powi(power as i32), UNITS[power as usize - 1])
}

#[cfg(test)]
mod tests {
    use awale_env::Rules;

    use super::*;

    #[test]
    fn either_lack_is_refused_with_the_numbers() {
        let header = Header { rules: Rules::AWARI, seeds: 20 };
        let (little, plenty) = (400_000_000, 600_000_000);
        assert_eq!(check_against(header, plenty, plenty), Ok(()));
        assert_eq!(
            check_against(header, little, plenty).unwrap_err(),
            "its 225792840 boards need 451.6 MB on the disk, where 400.0 MB is free, and 578.6 MB \
             of memory, of which 600.0 MB is free; 19 seeds would fit"
        );
        assert!(
            check_against(header, plenty, little).unwrap_err().contains("400.0 MB is free; 19")
        );
    }
}
