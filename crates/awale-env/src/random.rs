//! Seeded random streams, the source of all chance in the toolkit.

use rand::SeedableRng;

/// A generator whose output is the same on every platform.
pub type Stream = rand::rngs::Xoshiro256PlusPlus;

/// The stream of `seed` that `path` names, such as a purpose and a game number.
///
/// Work that takes its own stream gives the same result in any order and on any thread.
pub fn stream(seed: u64, path: &[u64]) -> Stream {
    let key = path.iter().fold(scramble(seed), |key, &step| scramble(key ^ step));
    Stream::seed_from_u64(key)
}

/// One step of SplitMix64: a bijection that sends neighbouring numbers far apart.
fn scramble(mut x: u64) -> u64 {
    x = x.wrapping_add(0x9E37_79B9_7F4A_7C15);
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}
