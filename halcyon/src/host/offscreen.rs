//! The host without a window: the caller supplies the input and the clock, and may take pictures.

use std::collections::VecDeque;

use glam::UVec2;
use image::RgbaImage;

use super::{App, Gpu, HostError, RenderContext, is_paste};
use crate::backend::srgb_texture;
use crate::{Backend, Chord, Event, Id, Modifiers, Output, Ui};

/// Runs an [`App`] as a window would. The GPU is not opened until something is drawn.
pub struct Offscreen {
    ui: Ui,
    size: UVec2,
    scale: f32,
    time: f64,
    /// Whether a frame has run at the present size and scale.
    laid_out: bool,
    events: VecDeque<(Option<Id>, Event)>,
    output: Output,
    modifiers: Modifiers,
    clipboard: Option<String>,
    gpu: Option<Gpu>,
    backend: Option<Backend>,
    target: Option<wgpu::Texture>,
}

impl Offscreen {
    /// A host of `size` physical pixels, with `scale` of them to a logical pixel.
    pub fn new(size: impl Into<UVec2>, scale: f32) -> Self {
        crate::text::parse_icons_ahead();
        let mut ui = Ui::new();
        ui.set_supports_system_windows(true);
        Self {
            ui,
            size: size.into(),
            scale,
            time: 0.0,
            laid_out: false,
            events: VecDeque::new(),
            output: Output::default(),
            modifiers: Modifiers::NONE,
            clipboard: None,
            gpu: None,
            backend: None,
            target: None,
        }
    }

    /// Draws with a device that is already open.
    #[must_use]
    pub fn with_gpu(self, gpu: Gpu) -> Self {
        Self {
            gpu: Some(gpu),
            backend: None,
            target: None,
            ..self
        }
    }

    /// The interface, for finding widgets.
    pub fn ui(&self) -> &Ui {
        &self.ui
    }

    /// The interface, for setting its theme or its waker.
    pub fn ui_mut(&mut self) -> &mut Ui {
        &mut self.ui
    }

    /// The size in physical pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Physical pixels per logical pixel.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The clock, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Changes the size and scale of the frames that follow.
    pub fn resize(&mut self, size: impl Into<UVec2>, scale: f32) {
        self.size = size.into();
        self.scale = scale;
        self.laid_out = false;
    }

    /// The device, opened now if it was not yet.
    pub fn gpu(&mut self) -> Result<&Gpu, HostError> {
        let gpu = self.gpu.take().map_or_else(Gpu::open, Ok)?;
        Ok(self.gpu.insert(gpu))
    }

    /// Queues input. Ctrl+V pastes from a clipboard of this host's own.
    pub fn send(&mut self, event: Event) {
        self.events.push_back((None, event));
    }

    /// Queues input for one of [`Ui::system_windows`].
    pub fn send_to(&mut self, window: Id, event: Event) {
        self.events.push_back((Some(window), event));
    }

    /// Moves the clock on by `seconds` and runs the app until it has taken all queued input.
    pub fn frame(&mut self, app: &mut (impl App + ?Sized), seconds: f64) -> &Output {
        self.time += seconds;
        self.laid_out = true;
        self.output = Output::default();
        while let Some((window, event)) = self.events.pop_front() {
            let pastes = self.follow_keys(&event);
            // A copy that is still queued must reach the clipboard first.
            while pastes && self.ui.has_pending_input() {
                self.step(app);
            }
            self.deliver(window, event);
            if pastes && let Some(text) = self.clipboard.clone() {
                self.deliver(window, Event::Paste(text));
            }
        }
        self.step(app);
        while self.ui.has_pending_input() {
            self.step(app);
        }
        &self.output
    }

    /// Draws the last frame and waits for the GPU to finish it.
    pub fn draw(&mut self, app: &mut (impl App + ?Sized)) -> Result<(), HostError> {
        self.on_a_sound_device(app, |host, app| wait(&host.submit(app)?.0))
    }

    /// Draws the last frame and reads it back as sRGB.
    pub fn capture(&mut self, app: &mut (impl App + ?Sized)) -> Result<RgbaImage, HostError> {
        self.on_a_sound_device(app, |host, app| {
            let (gpu, target) = host.submit(app)?;
            read_back(&gpu, &target)
        })
    }

    /// As [`Offscreen::capture`], for one of [`Ui::system_windows`].
    pub fn capture_window(
        &mut self,
        app: &mut (impl App + ?Sized),
        window: Id,
    ) -> Result<RgbaImage, HostError> {
        self.on_a_sound_device(app, |host, app| host.draw_window(app, window))
    }

    /// Runs `work`, and once more on a new device if this one turns out to be lost.
    fn on_a_sound_device<A: App + ?Sized, T>(
        &mut self,
        app: &mut A,
        work: impl Fn(&mut Self, &mut A) -> Result<T, HostError>,
    ) -> Result<T, HostError> {
        for _ in 0..2 {
            let gpu = self.gpu()?.clone();
            if !gpu.is_lost()
                && let Some(result) = gpu.unless_lost(|| work(self, app))
            {
                return result;
            }
            (self.gpu, self.backend, self.target) = (None, None, None);
            app.device_lost();
        }
        Err(HostError::Device("it was lost twice in a row".to_owned()))
    }

    fn draw_window(
        &mut self,
        app: &mut (impl App + ?Sized),
        window: Id,
    ) -> Result<RgbaImage, HostError> {
        let (gpu, main_target) = self.submit(app)?;
        let main_backend = self
            .backend
            .as_ref()
            .expect("the main window was just drawn");
        let window = self
            .ui
            .system_window(window)
            .ok_or(HostError::NoSuchWindow)?;
        let size = drawable(&gpu, window.ui().paint_list().size.as_uvec2())?;
        let target = srgb_texture(&gpu.device, size, main_target.usage());
        let mut backend = Backend::new(&gpu.device, &gpu.queue, target.format());
        backend.prepare_window(window, &self.ui, main_backend);
        backend.draw_alone(window.ui(), &target.create_view(&Default::default()));
        read_back(&gpu, &target)
    }

    fn deliver(&mut self, window: Option<Id>, event: Event) {
        match window.map(|id| self.ui.system_window_mut(id)) {
            None => self.ui.send(event),
            Some(Some(window)) => window.ui_mut().send(event),
            Some(None) => {}
        }
    }

    /// Keeps track of the modifiers, and says whether `event` is a paste.
    fn follow_keys(&mut self, event: &Event) -> bool {
        let modifiers = self.modifiers;
        match *event {
            Event::Modifiers(modifiers) => self.modifiers = modifiers,
            Event::WindowFocus(false) => self.modifiers = Modifiers::NONE,
            Event::Key { key, pressed, .. } => {
                return pressed && is_paste(Chord { modifiers, key });
            }
            _ => {}
        }
        false
    }

    /// Runs one frame, and adds what it asks to what the earlier ones asked.
    fn step(&mut self, app: &mut (impl App + ?Sized)) {
        let size = self.size.as_vec2();
        let output = self
            .ui
            .frame(size, self.scale, self.time, |ui| app.frame(ui));
        if output.copied.is_some() {
            self.clipboard.clone_from(&output.copied);
        }
        let earlier = std::mem::replace(&mut self.output, output.clone());
        self.output.changed |= earlier.changed;
        self.output.quit |= earlier.quit;
        self.output.title = self.output.title.take().or(earlier.title);
        self.output.copied = self.output.copied.take().or(earlier.copied);
        if self.output.wants_paste {
            (self.ui).give_paste(self.clipboard.clone().unwrap_or_default());
        }
    }

    fn submit(&mut self, app: &mut (impl App + ?Sized)) -> Result<(Gpu, wgpu::Texture), HostError> {
        let gpu = self.gpu()?.clone();
        let [width, height] = drawable(&gpu, self.size)?;
        if !self.laid_out {
            self.frame(app, 0.0);
        }
        self.target
            .take_if(|target| (target.width(), target.height()) != (width, height));
        let target = self.target.get_or_insert_with(|| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
            srgb_texture(&gpu.device, [width, height], usage)
        });
        let backend = self
            .backend
            .get_or_insert_with(|| Backend::new(&gpu.device, &gpu.queue, target.format()));
        app.render(&mut RenderContext {
            gpu: &gpu,
            backend,
            ui: &mut self.ui,
        });
        backend.prepare(&self.ui);
        backend.draw_alone(&self.ui, &target.create_view(&Default::default()));
        Ok((gpu, target.clone()))
    }
}

fn drawable(gpu: &Gpu, size: UVec2) -> Result<[u32; 2], HostError> {
    let [width, height] = size.to_array();
    let limit = gpu.device.limits().max_texture_dimension_2d;
    if size.min_element() == 0 || size.max_element() > limit {
        return Err(HostError::Size {
            width,
            height,
            limit,
        });
    }
    Ok([width, height])
}

fn wait(gpu: &Gpu) -> Result<(), HostError> {
    let status = gpu.device.poll(wgpu::PollType::wait_indefinitely());
    status
        .map(drop)
        .map_err(|error| HostError::Device(error.to_string()))
}

fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<RgbaImage, HostError> {
    let row = texture.width() * 4;
    let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("halcyon capture"),
        size: u64::from(padded_row) * u64::from(texture.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo {
        buffer: &buffer,
        layout: wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(padded_row),
            ..Default::default()
        },
    };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);
    // A failure to map is reported by `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    wait(gpu)?;
    let mapped = buffer
        .get_mapped_range(..)
        .map_err(|error| HostError::Device(error.to_string()))?;

    let mut image = RgbaImage::new(texture.width(), texture.height());
    let rows = image.chunks_exact_mut(row as usize);
    for (row, padded) in rows.zip(mapped.chunks_exact(padded_row as usize)) {
        row.copy_from_slice(&padded[..row.len()]);
    }
    Ok(image)
}
