//! The window's swap chain, kept in step with its size and rebuilt when it is lost.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::host::{Gpu, HostError, gpu};

pub(super) struct Surface {
    /// `None` from its loss until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Surface {
    /// Makes the window's surface, and without `gpu` opens a device that can draw to it.
    pub(super) fn open(
        window: &Arc<Window>,
        vsync: bool,
        gpu: Option<&Gpu>,
    ) -> Result<(Self, Gpu), HostError> {
        let instance = gpu.map_or_else(gpu::instance, |gpu| gpu.instance.clone());
        // With no driver at all, this is the first call that fails.
        let surface = instance
            .create_surface(Arc::clone(window))
            .map_err(|error| HostError::NoAdapter(error.to_string()))?;
        let gpu = match gpu {
            Some(gpu) => gpu.clone(),
            None => Gpu::open_for(instance, Some(&surface))?,
        };
        let mut configuration = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| HostError::NoAdapter("it cannot draw to a window".to_owned()))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let srgb = formats
            .into_iter()
            .find(wgpu::TextureFormat::has_srgb_suffix);
        configuration.format = srgb.unwrap_or(configuration.format);
        configuration.present_mode = if vsync {
            wgpu::PresentMode::AutoVsync
        } else {
            wgpu::PresentMode::AutoNoVsync
        };
        // Each queued frame is a frame of lag between the hand and the picture.
        configuration.desired_maximum_frame_latency = 1;
        let surface = Self {
            surface: Some(surface),
            configuration,
            configured: false,
        };
        Ok((surface, gpu))
    }

    /// Gives the window up, since it can have only one surface at a time.
    pub(super) fn release(&mut self) {
        self.surface = None;
        self.configured = false;
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// The next picture to draw on, or `None` if there is none to be had just now.
    pub(super) fn acquire(
        &mut self,
        window: &Arc<Window>,
        gpu: &Gpu,
        size: glam::UVec2,
    ) -> Option<wgpu::SurfaceTexture> {
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => (gpu.instance.create_surface(Arc::clone(window)))
                .inspect_err(|error| log::debug!("the window has no surface yet: {error}"))
                .ok()?,
        };
        let surface = self.surface.insert(surface);
        let configuration = &mut self.configuration;
        if !self.configured || [configuration.width, configuration.height] != size.to_array() {
            [configuration.width, configuration.height] = size.to_array();
            surface.configure(&gpu.device, configuration);
        }
        let current = surface.get_current_texture();
        self.configured = matches!(
            current,
            CurrentSurfaceTexture::Success(_)
                | CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
        );
        match current {
            CurrentSurfaceTexture::Success(texture)
            | CurrentSurfaceTexture::Suboptimal(texture) => Some(texture),
            CurrentSurfaceTexture::Lost => {
                self.surface = None;
                None
            }
            _ => None,
        }
    }
}
