//! The instruction sets that the hot loops are compiled for, and the choice among them.

use std::sync::OnceLock;

use crate::{Error, spec};

/// The environment variable that forces an instruction set.
const VARIABLE: &str = "AWALE_SIMD";

/// An instruction set for the network and the batched environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simd {
    /// x86-64 with all that [`Simd::Avx2`] needs, and AVX-512 F, BW, DQ and VL.
    Avx512,
    /// x86-64 with AVX2, FMA, BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// 64-bit Arm.
    Neon,
    /// Whatever the compiler's target always has.
    Portable,
    /// [`Simd::Avx512`] with its 8-bit dot products, VNNI.
    Avx512Vnni,
    /// [`Simd::Avx2`] with the same dot products on 256 bits, AVX-VNNI.
    AvxVnni,
}

impl Simd {
    /// From the fastest to the slowest.
    const NAMED: [(&str, Self); 6] = [
        ("avx512vnni", Self::Avx512Vnni),
        ("avxvnni", Self::AvxVnni),
        ("avx512", Self::Avx512),
        ("avx2", Self::Avx2),
        ("neon", Self::Neon),
        ("portable", Self::Portable),
    ];

    /// `avx512vnni`, `avxvnni`, `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        spec::name_of(self, &Self::NAMED)
    }

    /// Those that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::NAMED.into_iter().map(|(_, simd)| simd).filter(|simd| simd.is_available())
    }

    /// The one that `AWALE_SIMD` names if it is set, or else the fastest available.
    pub fn from_environment() -> Result<Self, Error> {
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(Self::fastest());
        };
        let kind = format!("value of {VARIABLE}");
        Dispatch::new(spec::choice(&kind, &name.to_string_lossy(), &Self::NAMED)?)
            .map(Dispatch::simd)
    }

    /// The one that is used unless another is asked for: a bad `AWALE_SIMD` is ignored.
    pub fn in_use() -> Self {
        static IN_USE: OnceLock<Simd> = OnceLock::new();
        *IN_USE.get_or_init(|| Self::from_environment().unwrap_or_else(|_| Self::fastest()))
    }

    fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni => {
                Self::Avx512.is_available() && is_x86_feature_detected!("avx512vnni")
            }
            #[cfg(target_arch = "x86_64")]
            Self::AvxVnni => Self::Avx2.is_available() && is_x86_feature_detected!("avxvnni"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                Self::Avx2.is_available()
                    && is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512dq")
                    && is_x86_feature_detected!("avx512vl")
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("fma")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("lzcnt")
                    && is_x86_feature_detected!("popcnt")
            }
            Self::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
            other => other == Self::Portable,
        }
    }
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch(Simd);

impl Dispatch {
    /// `simd`, if this processor can run it.
    pub fn new(simd: Simd) -> Result<Self, Error> {
        simd.is_available().then_some(Self(simd)).ok_or_else(|| {
            let available = Simd::available().map(Simd::name).collect::<Vec<_>>().join(", ");
            let name = simd.name();
            Error::BadSetting(format!("this processor cannot run {name}; it has {available}"))
        })
    }

    /// The one of [`Simd::in_use`].
    pub fn in_use() -> Self {
        Self(Simd::in_use())
    }

    /// The instruction set.
    #[inline]
    pub fn simd(self) -> Simd {
        self.0
    }

    /// Runs `work` compiled for this instruction set. That reaches only what is inlined, so mark the
    /// closure and its hot callees `#[inline(always)]`.
    #[inline]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY: both constructors give only a set whose features the processor reported.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512Vnni | Simd::Avx512 => unsafe { with_avx512(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Simd::AvxVnni | Simd::Avx2 => unsafe { with_avx2(work) },
            _ => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Without this, the tests that hold each instruction set to the plain twin could pass on none.
#[cfg(target_arch = "aarch64")]
#[test]
fn arm_has_neon() {
    assert_eq!(Simd::fastest(), Simd::Neon);
}
