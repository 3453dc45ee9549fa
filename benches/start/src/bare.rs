//! The peer: the least that shows a window cleared by wgpu.

use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::{Outcome, SIZE};

pub(crate) fn run() -> Outcome<()> {
    Ok(EventLoop::new()?.run_app(&mut Bare(None))?)
}

struct Bare(Option<Opened>);

struct Opened {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Opened {
    fn new(event_loop: &ActiveEventLoop) -> Outcome<Self> {
        let [width, height] = SIZE.map(u32::from);
        let attributes = Window::default_attributes().with_title("bare");
        let attributes = attributes.with_inner_size(PhysicalSize::new(width, height));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(descriptor.with_env());
        let surface = instance.create_surface(window.clone())?;
        // The choice that Halcyon makes, so that both get one adapter.
        let preference = wgpu::PowerPreference::from_env();
        let options = wgpu::RequestAdapterOptions {
            power_preference: preference.unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        eprintln!("The adapter is {}", adapter.get_info().name);
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let configuration = surface.get_default_config(&adapter, width, height);
        surface.configure(&device, &configuration.ok_or("the adapter cannot present")?);
        window.request_redraw();
        Ok(Self {
            surface,
            device,
            queue,
        })
    }

    fn clear(&self) {
        let (wgpu::CurrentSurfaceTexture::Success(picture)
        | wgpu::CurrentSurfaceTexture::Suboptimal(picture)) = self.surface.get_current_texture()
        else {
            return;
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &picture.texture.create_view(&Default::default()),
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
        self.queue.present(picture);
    }
}

impl ApplicationHandler for Bare {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(Opened::new(event_loop).expect("a window with a GPU"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &self.0) {
            (WindowEvent::RedrawRequested, Some(opened)) => opened.clear(),
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}
