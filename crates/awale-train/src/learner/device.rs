//! The burn device that a config names.

use burn::tensor::Device;

use crate::Error;
use crate::config::DeviceKind;

pub(super) fn open(kind: DeviceKind) -> Result<Device, Error> {
    match kind {
        DeviceKind::Cpu => Ok(Device::flex()),
        #[cfg(feature = "wgpu")]
        DeviceKind::Wgpu => {
            use burn::tensor::DeviceKind::{DefaultDevice, DiscreteGpu, IntegratedGpu, VirtualGpu};
            // burn's own choice falls back on a software rasteriser, so it counts only if it was told.
            let is_told = std::env::var_os("CUBECL_WGPU_DEFAULT_DEVICE").is_some();
            let kinds = if is_told {
                vec![DefaultDevice]
            } else {
                vec![DiscreteGpu(0), IntegratedGpu(0), VirtualGpu(0)]
            };
            let found = kinds.into_iter().find_map(|kind| probe(|| Device::wgpu(kind)));
            found.ok_or_else(|| absent("wgpu", "the GPU's driver"))
        }
        #[cfg(not(feature = "wgpu"))]
        DeviceKind::Wgpu => Err(not_built_in("wgpu")),
        #[cfg(feature = "cuda")]
        DeviceKind::Cuda => probe(|| Device::cuda(0))
            .ok_or_else(|| absent("cuda", "NVIDIA's driver and the CUDA toolkit (CUDA_PATH)")),
        #[cfg(not(feature = "cuda"))]
        DeviceKind::Cuda => Err(not_built_in("cuda")),
    }
}

#[cfg(not(all(feature = "wgpu", feature = "cuda")))]
fn not_built_in(name: &str) -> Error {
    Error::Config(format!(
        "learner.device is `{name}`, which this build lacks: build with `--features {name}`, or \
         set learner.device=cpu"
    ))
}

/// Tries a little arithmetic on the device. burn reports a missing driver or GPU by panicking, here
/// or on its own thread.
#[cfg(any(feature = "wgpu", feature = "cuda"))]
fn probe(open: impl FnOnce() -> Device + std::panic::UnwindSafe) -> Option<Device> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| ()));
    let opened = std::panic::catch_unwind(|| {
        let device = open();
        // A sum needs only CUDA's driver, but the losses also need its toolkit's functions.
        let two = burn::tensor::Tensor::<1>::zeros([2], &device).tanh().exp().sum();
        two.try_into_scalar::<f32>().is_ok_and(|two| (two - 2.0).abs() < 1e-3).then_some(device)
    });
    std::panic::set_hook(hook);
    opened.ok().flatten()
}

#[cfg(any(feature = "wgpu", feature = "cuda"))]
fn absent(name: &str, needs: &str) -> Error {
    Error::Config(format!(
        "learner.device is `{name}`, and this machine has no such device that works: check \
         {needs}, or set learner.device=cpu"
    ))
}
