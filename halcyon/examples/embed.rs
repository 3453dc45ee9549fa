//! Halcyon inside a winit and wgpu loop of one's own, drawn over one's own triangle.
//!
//! All that Halcyon needs is the lines that name `ui`, `bridge` or `backend`.

use std::error::Error;
use std::sync::Arc;

use halcyon::{Backend, Label, Plate, ScalarCell, Style, Ui, Vec2, WinitBridge, wgpu, winit};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

/// The instance's number is the triangle's turn in degrees.
const TRIANGLE: &str = "
struct Corner { @builtin(position) position: vec4f, @location(0) color: vec4f }
@vertex fn place(@builtin(vertex_index) i: u32, @builtin(instance_index) turn: u32) -> Corner {
    let angle = radians(f32(i * 120 + turn));
    let color = vec3f(vec3u(i) == vec3u(0, 1, 2));
    return Corner(vec4f(0.7 * sin(angle), 0.7 * cos(angle), 0, 1), vec4f(color, 1));
}
@fragment fn paint(corner: Corner) -> @location(0) vec4f { return corner.color; }";

#[derive(Default)]
struct Scene {
    turn: f64,
    notes: String,
}

fn controls(ui: &mut Ui, scene: &mut Scene) {
    let style = Style::column().width(220.0).padding(10.0).gap(6.0);
    let plate = Plate::popup(ui.theme());
    ui.panel(style.pin(Vec2::ZERO, Vec2::splat(12.0)), plate, |ui| {
        ui.add(Label::new("Triangle").bold());
        let turn = ScalarCell::new(scene.turn).decimals(0).range(0.0..=360.0);
        let turn = ui.add(turn.caption("Turn", 60.0));
        scene.turn = turn.changed().unwrap_or(scene.turn);
        ui.text_area(&mut scene.notes);
        if ui.button("Quit").clicked() {
            ui.quit();
        }
    });
}

struct Game {
    scene: Scene,
    ui: Ui,
    bridge: WinitBridge,
    backend: Backend,
    triangle: wgpu::RenderPipeline,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    window: Arc<Window>,
}

impl Game {
    async fn open(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let attributes = Window::default_attributes().with_title("Halcyon, embedded");
        let window = Arc::new(event_loop.create_window(attributes)?);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(Arc::clone(&window))?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let configuration = (surface.get_default_config(&adapter, 1, 1))
            .ok_or("the adapter cannot draw to this window")?;
        surface.configure(&device, &configuration);
        Ok(Self {
            scene: Scene::default(),
            ui: Ui::new(),
            bridge: WinitBridge::new(Arc::clone(&window)),
            backend: Backend::new(&device, &queue, configuration.format),
            triangle: triangle_pipeline(&device, configuration.format),
            surface,
            configuration,
            device,
            queue,
            window,
        })
    }

    fn draw(&mut self) {
        let size: [u32; 2] = self.window.inner_size().into();
        let configuration = &mut self.configuration;
        if size != [configuration.width, configuration.height] && !size.contains(&0) {
            [configuration.width, configuration.height] = size;
            self.surface.configure(&self.device, configuration);
        }
        let (wgpu::CurrentSurfaceTexture::Success(picture)
        | wgpu::CurrentSurfaceTexture::Suboptimal(picture)) = self.surface.get_current_texture()
        else {
            return self.surface.configure(&self.device, configuration);
        };
        self.backend.prepare(&self.ui);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &picture.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        let turn = self.scene.turn as u32;
        pass.set_pipeline(&self.triangle);
        pass.draw(0..3, turn..turn + 1);
        self.backend.draw(&mut pass);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(picture);
    }
}

fn triangle_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(TRIANGLE.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("triangle"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The game, once there is a window for it.
struct Program(Option<Game>);

impl ApplicationHandler for Program {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match pollster::block_on(Game::open(event_loop)) {
            Ok(game) => self.0 = Some(game),
            Err(error) => {
                eprintln!("cannot start: {error}");
                std::process::exit(1);
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.0 else { return };
        game.bridge.window_event(&mut game.ui, &event);
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let describe = |ui: &mut Ui| controls(ui, &mut game.scene);
                if !game.bridge.frame(&mut game.ui, describe) {
                    event_loop.exit();
                }
                game.draw();
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let Some(game) = &mut self.0 else { return };
        game.bridge.device_event(&mut game.ui, &event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(game) = &mut self.0 else { return };
        event_loop.set_control_flow(game.bridge.schedule(&game.ui));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut Program(None))?)
}
