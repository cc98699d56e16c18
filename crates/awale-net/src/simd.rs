use std::sync::OnceLock;

use awale_env::spec;

use crate::Error;

/// The environment variable that forces an instruction set.
const VARIABLE: &str = "AWALE_SIMD";

/// An instruction set for inference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// x86-64 with AVX-512F.
    Avx512,
    /// x86-64 with AVX2 and FMA.
    Avx2,
    /// 64-bit Arm.
    Neon,
    /// Whatever the compiler's target always has.
    Portable,
}

impl Simd {
    /// From the fastest to the slowest.
    const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    /// Those that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|simd| simd.is_available())
    }

    /// The one that `AWALE_SIMD` names if it is set, or else the fastest available.
    pub fn from_environment() -> Result<Self, Error> {
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(Self::fastest());
        };
        let kind = format!("value of {VARIABLE}");
        let named = spec::choice(&kind, &name.to_string_lossy(), &Self::ALL.map(|s| (s.name(), s)));
        named.map_err(|unknown| Error::Simd(unknown.to_string()))?.require()
    }

    /// The one that [`Network::new`](crate::Network::new) uses: a bad `AWALE_SIMD` is ignored.
    pub fn in_use() -> Self {
        static IN_USE: OnceLock<Simd> = OnceLock::new();
        *IN_USE.get_or_init(|| Self::from_environment().unwrap_or_else(|_| Self::fastest()))
    }

    fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    pub(crate) fn require(self) -> Result<Self, Error> {
        self.is_available().then_some(self).ok_or_else(|| {
            let available = Self::available().map(Self::name).collect::<Vec<_>>().join(", ");
            Error::Simd(format!("this processor cannot run {}; it has {available}", self.name()))
        })
    }

    fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Self::Avx2.is_available() && is_x86_feature_detected!("avx512f"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("fma")
                    && is_x86_feature_detected!("popcnt")
            }
            Self::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
            other => other == Self::Portable,
        }
    }
}
