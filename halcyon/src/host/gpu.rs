//! Opens a graphics device, and notices when it is lost.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::Features;

use super::HostError;

/// Features that an application's own rendering may want. Each is enabled where the adapter has it.
const OPTIONAL_FEATURES: Features = Features::TEXTURE_COMPRESSION_BC
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::MULTI_DRAW_INDIRECT_COUNT)
    .union(Features::DEPTH_CLIP_CONTROL)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::RG11B10UFLOAT_RENDERABLE)
    .union(Features::POLYGON_MODE_LINE);

/// A device with its adapter's own limits. Clones share the device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The instance that the adapter came from.
    pub instance: wgpu::Instance,
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    lost: Arc<AtomicBool>,
}

impl Gpu {
    /// Opens the fastest adapter, or a software one if there is no other.
    ///
    /// `WGPU_BACKEND` and `WGPU_POWER_PREF` steer the choice, as they do for any wgpu program.
    pub fn open() -> Result<Self, HostError> {
        Self::open_for(instance(), None)
    }

    /// The adapter's name, kind and driver.
    pub fn info(&self) -> wgpu::AdapterInfo {
        self.adapter.get_info()
    }

    /// Whether the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.info().device_type == wgpu::DeviceType::Cpu
    }

    /// Whether the device was lost or destroyed. Halcyon's hosts then open another by themselves.
    pub fn is_lost(&self) -> bool {
        self.is_lost_after(wgpu::PollType::Poll)
    }

    /// Runs work that uses the device. There is no result if the device was lost under it.
    ///
    /// wgpu has calls that answer a loss with a panic, which must not take unsaved work with it.
    pub(super) fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(result) => (!self.lost.load(Ordering::Relaxed)).then_some(result),
            Err(_) if self.is_lost_after(wgpu::PollType::wait_indefinitely()) => None,
            Err(panic) => resume_unwind(panic),
        }
    }

    /// A destroyed device reports its loss only when polled, and polling a broken one panics.
    fn is_lost_after(&self, poll: wgpu::PollType) -> bool {
        if !self.lost.load(Ordering::Relaxed) {
            catch_unwind(AssertUnwindSafe(|| self.device.poll(poll))).ok();
        }
        self.lost.load(Ordering::Relaxed)
    }

    pub(super) fn open_for(
        instance: wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, HostError> {
        let preference = wgpu::PowerPreference::from_env();
        let options = wgpu::RequestAdapterOptions {
            power_preference: preference.unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| HostError::NoAdapter(error.to_string()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & OPTIONAL_FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| HostError::Device(error.to_string()))?;
        Ok(Self {
            lost: watch_for_loss(&device),
            instance,
            adapter,
            device,
            queue,
        })
    }
}

fn watch_for_loss(device: &wgpu::Device) -> Arc<AtomicBool> {
    let lost = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&lost);
    device.set_device_lost_callback(move |reason, message| {
        if reason != wgpu::DeviceLostReason::Destroyed {
            log::warn!("the graphics device was lost: {message}");
        }
        flag.store(true, Ordering::Relaxed);
    });
    let flag = Arc::clone(&lost);
    // All that is made on a lost device is invalid, through no fault of the caller's.
    device.on_uncaptured_error(Arc::new(move |error| {
        assert!(flag.load(Ordering::Relaxed), "wgpu error: {error}");
    }));
    lost
}

pub(super) fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Checking indirect draws adds a compute pass to each render pass that has any. Direct3D needs
    // that pass to give shaders their first vertex and instance.
    (descriptor.flags).set(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL, cfg!(windows));
    wgpu::Instance::new(descriptor.with_env())
}
