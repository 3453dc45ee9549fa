//! The peer: the least that clears a window, or a texture of its size, with wgpu.

use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::{Outcome, SIZE};

/// The arguments with which the benchmark starts itself as the peer.
pub(crate) const WINDOW: &str = "--bare-window";
pub(crate) const OFFSCREEN: &str = "--bare-offscreen";

pub(crate) fn window() -> Outcome<()> {
    Ok(EventLoop::new()?.run_app(&mut Bare(None))?)
}

pub(crate) fn offscreen() -> Outcome<()> {
    let gpu = Gpu::open(&adapter(&instance(), None)?)?;
    let [width, height] = SIZE.map(u32::from);
    gpu.clear(&gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }));
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    println!("drawn");
    std::io::read_to_string(std::io::stdin())?;
    Ok(())
}

pub(crate) fn adapter_name() -> Outcome<String> {
    Ok(adapter(&instance(), None)?.get_info().name)
}

fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env())
}

/// The choice that Halcyon makes, so that both subjects get one adapter.
fn adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Outcome<wgpu::Adapter> {
    let preference = wgpu::PowerPreference::from_env();
    let options = wgpu::RequestAdapterOptions {
        power_preference: preference.unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    Ok(pollster::block_on(instance.request_adapter(&options))?)
}

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    fn open(adapter: &wgpu::Adapter) -> Outcome<Self> {
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { device, queue })
    }

    fn clear(&self, texture: &wgpu::Texture) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLUE),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        self.queue.submit([encoder.finish()]);
    }
}

struct Bare(Option<(wgpu::Surface<'static>, Gpu)>);

fn open_window(event_loop: &ActiveEventLoop) -> Outcome<(wgpu::Surface<'static>, Gpu)> {
    let [width, height] = SIZE.map(u32::from);
    let attributes = Window::default_attributes().with_title("bare");
    let attributes = attributes.with_inner_size(PhysicalSize::new(width, height));
    let window = Arc::new(event_loop.create_window(attributes)?);
    let instance = instance();
    let surface = instance.create_surface(window.clone())?;
    let adapter = adapter(&instance, Some(&surface))?;
    let gpu = Gpu::open(&adapter)?;
    let configuration = surface.get_default_config(&adapter, width, height);
    surface.configure(
        &gpu.device,
        &configuration.ok_or("the adapter cannot present")?,
    );
    window.request_redraw();
    Ok((surface, gpu))
}

impl ApplicationHandler for Bare {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(open_window(event_loop).expect("a window with a GPU"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        match (event, &self.0) {
            (WindowEvent::RedrawRequested, Some((surface, gpu))) => {
                if let Success(picture) | Suboptimal(picture) = surface.get_current_texture() {
                    gpu.clear(&picture.texture);
                    gpu.queue.present(picture);
                }
            }
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}
