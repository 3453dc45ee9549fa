//! Opens a graphics device.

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
            instance,
            adapter,
            device,
            queue,
        })
    }
}

pub(super) fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}
