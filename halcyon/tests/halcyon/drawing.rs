//! Pictures drawn by the wgpu backend on a real adapter.

use std::sync::LazyLock;

use halcyon::text::TextStyle;
use halcyon::{
    App, Backend, Color, Gpu, HostError, Offscreen, Painter, Rect, RenderContext, Style, TextureId,
    Ui, vec2, wgpu,
};
use image::RgbaImage;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

const RED: Color = Color::hex(0xff0000);

pub(crate) fn host(width: u32, height: u32, scale: f32) -> Offscreen {
    Offscreen::new([width, height], scale).with_gpu(GPU.clone())
}

pub(crate) fn on_black(ui: &mut Ui, paint: impl FnOnce(&mut Painter)) {
    let window = ui.window_rect();
    ui.canvas(Style::new().at(window), |painter| {
        painter.fill(window, 0.0, Color::BLACK);
        paint(painter);
    });
}

pub(crate) fn picture(scale: f32, paint: impl Fn(&mut Painter)) -> RgbaImage {
    let mut app = |ui: &mut Ui| on_black(ui, &paint);
    host(150, 100, scale).capture(&mut app).unwrap()
}

fn pixel_texture(gpu: &Gpu, rgba: [u8; 4]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let order = Default::default();
    wgpu::util::DeviceExt::create_texture_with_data(
        &gpu.device,
        &gpu.queue,
        &descriptor,
        order,
        &rgba,
    )
    .create_view(&Default::default())
}

#[test]
fn colours_survive_and_blend_in_linear_light() {
    let picture = picture(1.0, |painter| {
        painter.fill(Rect::new(0.0, 0.0, 10.0, 10.0), 0.0, Color::hex(0x5fd0b4));
        painter.fill(
            Rect::new(10.0, 0.0, 10.0, 10.0),
            0.0,
            Color::WHITE.with_alpha(0.5),
        );
    });
    assert_eq!(picture[(9, 9)].0, [0x5f, 0xd0, 0xb4, 255]);
    assert!(picture[(10, 0)][0].abs_diff(188) <= 1);
    assert_eq!(picture[(9, 10)].0, [0, 0, 0, 255]);
}

#[test]
fn hairlines_are_one_solid_colour_at_fractional_scales() {
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let picture = picture(scale, |painter| {
            painter.border(Rect::new(3.0, 3.0, 31.0, 21.0), 0.0, 1.0, Color::WHITE);
        });
        assert!(picture.pixels().any(|pixel| pixel[0] == 255));
        assert!(picture.pixels().all(|pixel| matches!(pixel[0], 0 | 255)));
    }
}

#[test]
fn shapes_cover_their_area_and_stop_at_the_clip() {
    let area = |paint: &dyn Fn(&mut Painter)| -> f32 {
        let picture = picture(1.0, paint);
        let light = picture
            .pixels()
            .map(|pixel| Color::srgb(pixel[0], 0, 0).red);
        light.sum()
    };
    let close = |area: f32, expected: f32| {
        assert!(
            (area / expected - 1.0).abs() < 0.02,
            "{area} for {expected}"
        );
    };
    let center = vec2(50.0, 50.0);
    let pi = std::f32::consts::PI;
    close(
        area(&|painter| painter.circle(center, 20.0, RED)),
        pi * 400.0,
    );
    close(
        area(&|painter| painter.line(vec2(10.0, 10.0), vec2(70.0, 90.0), 4.0, RED)),
        400.0 + pi * 4.0,
    );
    let kite = [(50.0, 10.0), (90.0, 50.0), (50.0, 90.0), (30.0, 50.0)].map(|(x, y)| vec2(x, y));
    close(
        area(&|painter| painter.polygon(&kite, RED.with_alpha(0.5))),
        1200.0,
    );
    let quarter = Rect::new(0.0, 0.0, 50.0, 50.0);
    close(
        area(&|painter| painter.clipped(quarter, |painter| painter.circle(center, 20.0, RED))),
        pi * 100.0,
    );
}

#[test]
fn light_text_on_dark_weighs_what_dark_text_on_light_does() {
    let weight = |ink: Color, paper: Color| -> f32 {
        let picture = picture(1.0, |painter| {
            painter.fill(Rect::new(0.0, 0.0, 150.0, 100.0), 0.0, paper);
            let (corner, style) = (vec2(0.0, 0.0), TextStyle::default());
            painter.label("Courtyard lamps 2400", style, corner, corner, ink);
        });
        let paper = paper.to_srgb()[1];
        let strokes = picture.pixels().map(|pixel| pixel[1].abs_diff(paper));
        strokes.map(f32::from).sum()
    };
    let (light, dark) = (Color::hex(0xd8dbe2), Color::hex(0x17191e));
    let ratio = weight(light, dark) / weight(dark, light);
    assert!((ratio - 1.0).abs() < 0.05, "{ratio}");
}

#[test]
fn retained_text_is_drawn_the_same_after_the_atlas_evicts() {
    let mut host = host(150, 100, 1.0);
    let mut draw = |flood: bool| {
        let mut app = |ui: &mut Ui| {
            ui.label("Still here");
            ui.canvas(Style::new().size(vec2(10.0, 10.0)), |painter| {
                let style = TextStyle::new(900.0, Default::default());
                for letter in ["M", "W", "Q", "O", "G", "@", "%", "&", "D", "N", "H", "U"] {
                    if flood {
                        painter.label(letter, style, vec2(0.0, 0.0), vec2(0.0, 0.0), RED);
                    }
                }
            });
        };
        host.frame(&mut app, 0.1);
        let picture = host.capture(&mut app).unwrap();
        (picture, host.ui().fonts().atlas().generation())
    };
    let (before, first) = draw(false);
    assert!(before == draw(true).0, "the atlas grew under the label");
    let (after, second) = draw(false);
    assert!(second > first && before == after);
}

#[test]
fn any_number_of_pictures_draw_and_a_missing_one_draws_nothing() {
    struct Wall(Vec<TextureId>);
    impl App for Wall {
        fn frame(&mut self, ui: &mut Ui) {
            on_black(ui, |painter| {
                for (x, &texture) in self.0.iter().enumerate() {
                    let rect = Rect::new(x as f32, 0.0, 1.0, 4.0);
                    painter.image(rect, texture, Rect::UNIT, 0.0, Color::WHITE);
                }
            });
        }

        fn render(&mut self, context: &mut RenderContext) {
            for (shade, &texture) in (0..200).zip(&self.0) {
                let view = pixel_texture(context.gpu, [shade, 255, 0, 255]);
                context.backend.set_texture(texture, &view);
            }
        }
    }
    let mut wall = Wall((0..201).map(|_| TextureId::unique()).collect());
    let picture = host(201, 4, 1.0).capture(&mut wall).unwrap();
    for shade in 0..200 {
        assert_eq!(picture[(shade.into(), 2)].0, [shade, 255, 0, 255]);
    }
    assert_eq!(picture[(200, 2)].0, [0, 0, 0, 255]);
}

#[test]
fn a_further_window_shows_the_main_windows_textures_and_glyphs_at_its_own_scale() {
    struct Viewer(TextureId, Option<Rect>);
    impl App for Viewer {
        fn frame(&mut self, ui: &mut Ui) {
            let window = halcyon::SystemWindow::new(0, "Viewer").size(vec2(60.0, 40.0));
            window.show(ui, |ui| {
                ui.add(halcyon::Image::new(self.0).style(Style::new().size(vec2(8.0, 8.0))));
                ui.label("MMMM");
            });
        }

        fn render(&mut self, context: &mut RenderContext) {
            self.1 = context.ui.image_bounds(self.0);
            let view = pixel_texture(context.gpu, [0, 255, 0, 255]);
            context.backend.set_texture(self.0, &view);
        }
    }
    let (mut host, mut viewer) = (host(10, 10, 1.0), Viewer(TextureId::unique(), None));
    host.frame(&mut viewer, 0.0);
    let id = host.ui().system_windows()[0].id();
    host.ui_mut()
        .system_window_mut(id)
        .unwrap()
        .resize(vec2(120.0, 80.0), 2.0);
    host.send_to(id, halcyon::Event::PointerMoved(vec2(3.0, 4.0)));
    host.frame(&mut viewer, 0.0);
    assert_eq!(
        host.ui().system_windows()[0].ui().input().pointer(),
        Some(vec2(3.0, 4.0))
    );
    assert_eq!(host.ui().input().pointer(), None);

    let picture = host.capture_window(&mut viewer, id).unwrap();
    assert_eq!(picture.dimensions(), (120, 80));
    assert_eq!(viewer.1, Some(Rect::new(0.0, 0.0, 16.0, 16.0)));
    assert_eq!(picture[(15, 15)].0, [0, 255, 0, 255]);
    assert!(picture.pixels().filter(|pixel| pixel[0] > 150).count() > 100);
    let missing = host.capture_window(&mut viewer, halcyon::Id::new("other"));
    assert!(matches!(missing, Err(HostError::NoSuchWindow)));
}

/// Draws a second interface in a pass of its own, with depth and four samples, and shows that.
#[test]
fn the_backend_draws_in_an_applications_own_pass() {
    struct Embedding(TextureId);
    impl App for Embedding {
        fn frame(&mut self, ui: &mut Ui) {
            ui.add(halcyon::Image::new(self.0).style(Style::new().size(vec2(8.0, 8.0))));
        }

        fn render(&mut self, context: &mut RenderContext) {
            let (device, queue) = (&context.gpu.device, &context.gpu.queue);
            let attachment = |format, sample_count| {
                let descriptor = wgpu::TextureDescriptor {
                    label: None,
                    size: wgpu::Extent3d::default(),
                    mip_level_count: 1,
                    sample_count,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                        | wgpu::TextureUsages::TEXTURE_BINDING,
                    view_formats: &[],
                    texture_binding_view_dimension: None,
                };
                device
                    .create_texture(&descriptor)
                    .create_view(&Default::default())
            };
            let (color, depth) = (
                wgpu::TextureFormat::Rgba8Unorm,
                wgpu::TextureFormat::Depth32Float,
            );
            let mut target = halcyon::Target::from(color);
            (target.samples, target.depth) = (4, Some(depth));
            let mut inner = Ui::new();
            inner.frame(vec2(1.0, 1.0), 1.0, 0.0, |ui| {
                on_black(ui, |painter| {
                    painter.fill(Rect::UNIT, 0.0, Color::hex(0x808080))
                });
            });
            let mut backend = Backend::new(device, queue, target);
            backend.prepare(&inner);

            let resolved = attachment(color, 1);
            let mut encoder = device.create_command_encoder(&Default::default());
            backend.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &attachment(color, 4),
                    depth_slice: None,
                    resolve_target: Some(&resolved),
                    ops: Default::default(),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &attachment(depth, 4),
                    depth_ops: Some(Default::default()),
                    stencil_ops: None,
                }),
                ..Default::default()
            }));
            queue.submit([encoder.finish()]);
            context.backend.set_texture(self.0, &resolved);
        }
    }
    let picture = host(8, 8, 1.0).capture(&mut Embedding(TextureId::unique()));
    // The plain target was given the byte 0x80, which is read back as half of full light.
    assert!(picture.unwrap()[(4, 4)][0].abs_diff(188) <= 1);
}

#[test]
fn an_empty_or_enormous_picture_is_refused_and_the_host_goes_on() {
    let mut app = |ui: &mut Ui| _ = ui.button("Build");
    let mut host = host(0, 0, 1.0);
    host.frame(&mut app, 0.1);
    for size in [[0, 0], [1_000_000, 10]] {
        host.resize(size, 1.0);
        assert!(matches!(
            host.capture(&mut app),
            Err(HostError::Size { .. })
        ));
    }
    host.resize([33, 20], 1.5);
    assert_eq!(host.capture(&mut app).unwrap().dimensions(), (33, 20));
}

#[test]
fn text_is_as_sharp_wherever_it_stands_at_fractional_scales() {
    for scale in [1.25, 1.5] {
        let strokes = |corner| {
            let picture = picture(scale, |painter| {
                let style = TextStyle::default();
                painter.label("HELT lamp 24", style, corner, vec2(0.0, 0.0), Color::WHITE);
            });
            let inked = picture.pixels().map(|pixel| pixel[1]);
            inked.filter(|&light| light > 0).collect::<Vec<_>>()
        };
        let aligned = strokes(vec2(4.0, 4.0));
        assert!(aligned.contains(&255));
        for corner in [vec2(5.0, 5.0), vec2(6.3, 7.0), vec2(7.0, 10.5)] {
            assert_eq!(strokes(corner), aligned, "{corner} at {scale}");
        }
        // Text that was laid out at 100% and stretched would be that of another size.
        let twin = picture(1.0, |painter| {
            let style = TextStyle::new(12.0 * scale, Default::default());
            painter.label(
                "HELT lamp 24",
                style,
                vec2(5.0, 5.0),
                vec2(0.0, 0.0),
                Color::WHITE,
            );
        });
        let inked = twin
            .pixels()
            .map(|pixel| pixel[1])
            .filter(|&light| light > 0);
        assert!(inked.eq(aligned));
    }
}

#[test]
fn a_device_that_is_lost_between_frames_or_within_one_is_replaced() {
    struct Survivor {
        texture: TextureId,
        is_set: bool,
        breaks: bool,
    }
    impl App for Survivor {
        fn frame(&mut self, ui: &mut Ui) {
            let content = |ui: &mut Ui| {
                ui.add(halcyon::Image::new(self.texture).style(Style::new().size(vec2(8.0, 8.0))));
                ui.label("MMMM");
            };
            content(ui);
            let window = halcyon::SystemWindow::new(0, "Viewer").size(vec2(60.0, 40.0));
            window.show(ui, content);
        }

        fn render(&mut self, context: &mut RenderContext) {
            if std::mem::take(&mut self.breaks) {
                context.gpu.device.destroy();
                self.is_set = false;
            }
            if !std::mem::replace(&mut self.is_set, true) {
                let view = pixel_texture(context.gpu, [0, 255, 0, 255]);
                context.backend.set_texture(self.texture, &view);
            }
        }

        fn device_lost(&mut self) {
            self.is_set = false;
        }
    }
    let mut app = Survivor {
        texture: TextureId::unique(),
        is_set: false,
        breaks: false,
    };
    // A device of its own, since the other tests share theirs.
    let mut host = Offscreen::new([60, 40], 1.0);
    let before = host.capture(&mut app).unwrap();
    let id = host.ui().system_windows()[0].id();
    let further = host.capture_window(&mut app, id).unwrap();
    assert_eq!(before[(4, 4)].0, [0, 255, 0, 255]);

    host.gpu().unwrap().device.destroy();
    assert!(host.capture(&mut app).unwrap() == before);
    app.breaks = true;
    assert!(host.capture_window(&mut app, id).unwrap() == further);
}
