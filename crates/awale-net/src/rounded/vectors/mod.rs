//! The few operations that are written for each instruction set.

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod plain;
#[cfg(target_arch = "x86_64")]
mod x86;

use awale_env::Dispatch;
use bytemuck::Pod;

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
use awale_env::Simd;

/// Operations on lines of 64 bytes. A value of the type proves that the processor can run them.
/// `plain.rs` says exactly what each does.
pub(super) trait Vectors: Copy {
    /// A line, in as many registers as it takes.
    type Line: Pod;
    /// What a run of products is gathered in.
    type Products: Pod;

    /// Adds 32 pairs of `i16`.
    fn add_words(self, a: Self::Line, b: Self::Line) -> Self::Line;

    /// 64 `i16` as bytes, in order: shifted right by `FRACTION`, and clamped to 0..=127.
    fn to_activations<const FRACTION: i32>(self, words: [Self::Line; 2]) -> Self::Line;

    /// Starts a run of products that are to be added to 16 `i32` sums.
    fn begin_run(self, sums: Self::Line) -> Self::Products;

    /// Adds, for each of the 16 sums, the four bytes of `inputs` times its own four `i8` weights.
    fn add_products(self, run: Self::Products, inputs: i32, weights: Self::Line) -> Self::Products;

    /// The `sums` that the run began with, plus its products.
    fn end_run(self, sums: Self::Line, run: Self::Products) -> Self::Line;

    /// 16 `i32` as floats, times `scales`, and then plus `biases`.
    fn rescale(self, sums: Self::Line, scales: Self::Line, biases: Self::Line) -> Self::Line;

    /// 16 floats as the nearest activations, 0 to 127. Ties go to the even one, and NaN to 127.
    fn round(self, sizes: Self::Line) -> [u8; 16];
}

/// Work that is written once, for any instruction set. All of it must be inlined.
pub(super) trait Job {
    /// The registers have room for the sums of `ROWS` positions, each `LINES` lines wide.
    fn run<V: Vectors, const ROWS: usize, const LINES: usize>(self, vectors: V);
}

pub(super) fn run(dispatch: Dispatch, job: impl Job) {
    match dispatch.simd() {
        // SAFETY: a `Dispatch` names only a set whose features the processor reported.
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512Vnni => unsafe { x86::with_avx512_vnni(job) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Simd::AvxVnni => unsafe { x86::with_avx_vnni(job) },
        // SAFETY: as above, and AVX-512 includes AVX2.
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 | Simd::Avx2 => unsafe { x86::with_avx2(job) },
        #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
        Simd::Neon => job.run::<_, 2, 1>(neon::Neon),
        _ => job.run::<_, 1, 1>(plain::Plain),
    }
}
