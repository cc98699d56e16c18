//! The burn device that a config names.

use burn::tensor::Device;

use crate::Error;
use crate::config::DeviceKind;

pub(super) fn open(kind: DeviceKind) -> Result<Device, Error> {
    match kind {
        DeviceKind::Cpu => Ok(Device::flex()),
        #[cfg(feature = "wgpu")]
        DeviceKind::Wgpu => probe("wgpu", || Device::wgpu(Default::default())),
        #[cfg(not(feature = "wgpu"))]
        DeviceKind::Wgpu => Err(not_built_in("wgpu")),
        #[cfg(feature = "cuda")]
        DeviceKind::Cuda => probe("cuda", || Device::cuda(0)),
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

/// Tries a sum on the device. burn reports a missing GPU by panicking, here or on its own thread.
#[cfg(any(feature = "wgpu", feature = "cuda"))]
fn probe(name: &str, open: fn() -> Device) -> Result<Device, Error> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| ()));
    let opened = std::panic::catch_unwind(|| {
        let device = open();
        let sum = burn::tensor::Tensor::<1>::ones([2], &device).sum().try_into_scalar::<f32>();
        sum.is_ok_and(|sum| sum == 2.0).then_some(device)
    });
    std::panic::set_hook(hook);
    opened.ok().flatten().ok_or_else(|| {
        Error::Config(format!(
            "learner.device is `{name}`, and this machine has no such device that works: check \
             its driver, or set learner.device=cpu"
        ))
    })
}
