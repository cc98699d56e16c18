//! Times a solve, opening its table and probing it.
//!
//! `cargo run --release -p awale-table --example benchmark -- SEEDS [RULES]`

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;

use awale_env::random::stream;
use awale_env::{BOARD_LEN, Position, Rules, Side};
use awale_table::{Census, Table, solve};
use rand::seq::SliceRandom;

const PROBES: usize = 1 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let seeds = args.next().ok_or("usage: benchmark SEEDS [RULES]")?.parse()?;
    let rules: Rules = args.next().as_deref().unwrap_or("awale").parse()?;
    // The temporary folder can be in memory, which would hide the cost of writing.
    let folder = tempfile::tempdir_in(".")?;
    let path = folder.path().join("benchmark.table");

    let start = Instant::now();
    let table = solve(rules, seeds, &path, |_| ControlFlow::Continue(()))?;
    let (seconds, threads) = (start.elapsed().as_secs_f64(), rayon::current_num_threads());
    println!("{seeds} seeds under {rules}: {seconds:.1} s on {threads} threads");
    println!("file: {:.1} MB", table.file_len() as f64 / 1e6);
    if let Some(kilobytes) = peak_memory() {
        println!("peak memory: {:.1} MB", kilobytes * 1024.0 / 1e6);
    }
    let census = table.census();
    let sum = |count: fn(&Census) -> u64| census.iter().map(count).sum::<u64>() as f64;
    println!("exact boards: {:.1}%", 100.0 * sum(Census::exact) / sum(|c| c.boards));
    println!("decided positions: {:.1}%", 100.0 * sum(|c| c.decided) / sum(|c| c.positions));
    drop(table);

    let start = Instant::now();
    let table = Table::open(&path)?;
    println!("open and check: {:.0} ms", start.elapsed().as_secs_f64() * 1e3);

    let boards = random_boards(seeds);
    let probe = |at: usize| table.bounds(boards[at % PROBES]).map_or(0, |b| b.lower as usize & 1);
    println!("probe: {:.0} ns", chained(probe));
    let memory = vec![1u8; table.file_len() as usize];
    let read = |at: usize| memory[(boards[at % PROBES].key() >> 16) as usize % memory.len()].into();
    println!("random read of as much memory: {:.0} ns", chained(read));
    Ok(())
}

/// The nanoseconds of one call, when each must wait for the one before.
fn chained(call: impl Fn(usize) -> usize) -> f64 {
    let start = Instant::now();
    black_box((0..PROBES).fold(0, |last, step| call(2 * step + last + step / (PROBES / 2))));
    start.elapsed().as_secs_f64() * 1e9 / PROBES as f64
}

/// Boards drawn evenly from those with `seeds` seeds, by shuffling the seeds among eleven walls.
fn random_boards(seeds: u8) -> Vec<Position> {
    let mut rng = stream(0, &[]);
    let mut is_seed = [vec![true; seeds.into()], vec![false; 11]].concat();
    let mut draw = || {
        is_seed.shuffle(&mut rng);
        let mut board = [0; BOARD_LEN];
        for (pit, seeds) in board.iter_mut().zip(is_seed.split(|&is_seed| !is_seed)) {
            *pit = seeds.len() as u8;
        }
        Position::from_board(board, Side::South).expect("a table's seeds fit in a game")
    };
    (0..PROBES).map(|_| draw()).collect()
}

/// The most kilobytes that this process has held, mapped files included. Only Linux tells.
fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
