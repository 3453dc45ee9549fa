//! An image viewer under a frosted plate, a canvas and a plot.

use std::f32::consts::TAU;

use halcyon::{
    Align, HudPlate, ImageViewer, Label, Painter, Picture, Plot, Series, Style, Ui, Vec2, icons,
    vec2,
};

const SAMPLES: usize = 100_000;

pub(super) struct Page {
    island: Picture,
    cpu: Vec<f32>,
    gpu: Vec<f32>,
}

impl Default for Page {
    fn default() -> Self {
        let wave = |index: usize, period: f32| (index as f32 * TAU / period).sin();
        let cpu = |index| match index {
            31_000 => 15.5,
            _ => 4.0 + wave(index, 23_000.0) + 0.3 * wave(index, 7.3) * wave(index, 4100.0),
        };
        let gpu = |index| match index {
            62_000..68_000 => f32::NAN,
            _ => 9.0 + 2.0 * wave(index, 51_000.0) + 0.5 * wave(index, 6100.0),
        };
        Self {
            island: Picture::from_fn([320, 200], island).expect("the size is in range"),
            cpu: (0..SAMPLES).map(cpu).collect(),
            gpu: (0..SAMPLES).map(gpu).collect(),
        }
    }
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let top = Style::row().grow(1.0).gap(8.0).align(Align::Stretch);
        ui.container(top, |ui| {
            ui.container(Style::column().grow(2.0), |ui| {
                ui.add(ImageViewer::new("Island", &self.island));
                HudPlate::new("Pending").pin(vec2(1.0, 0.2)).show(ui, |ui| {
                    ui.icon_with(icons::ASTERISK, 14.0, ui.theme().warning);
                    ui.label("unsaved edits");
                });
            });
            ui.canvas(Style::new().grow(1.0), draw_radar);
        });
        let series = [("CPU", &self.cpu), ("GPU", &self.gpu)]
            .map(|(name, values)| Series::new(name, values).spaced(0.0, 0.001));
        ui.add(Plot::new("Frame time in ms, 100,000 samples", &series));
        let hint = "Drag the picture and turn the wheel; F fits it. Point at the plot to read it.";
        ui.add(Label::new(hint).dim());
    }
}

/// A height map in bands of colour, whose sea fades to nothing.
fn island(x: u32, y: u32) -> [u8; 4] {
    let point = vec2(x as f32 - 160.0, y as f32 - 100.0) / vec2(150.0, 100.0);
    let ridges = (1..6).map(|octave| {
        let way = Vec2::from_angle(octave as f32 * 2.4) * 2f32.powi(octave);
        (point.dot(way) + (point.perp_dot(way)).sin()).sin() * 0.6f32.powi(octave)
    });
    let height = 0.8 - point.length() + 0.25 * ridges.sum::<f32>();
    let shade = (height.fract() * 60.0) as u8;
    match height {
        ..0.1 => [40, 130, 180, (255.0 + (height - 0.1) * 600.0) as u8],
        ..0.18 => [228, 208, 150, 255],
        ..0.45 => [70 + shade, 140 + shade, 80, 255],
        ..0.68 => [90 + shade, 85 + shade, 70 + shade, 255],
        _ => [240, 242, 245, 255],
    }
}

fn draw_radar(painter: &mut Painter) {
    let (rect, theme) = (painter.rect(), painter.theme());
    let (center, radius) = (rect.center(), rect.size().min_element() * 0.4);
    let spoke = |index: usize| Vec2::from_angle((index % 6) as f32 * TAU / 6.0 - TAU / 4.0);
    painter.fill(rect, theme.radius, theme.well);
    painter.radial_gradient(
        rect,
        center,
        radius * 1.2,
        2.0,
        theme.accent.with_alpha(0.2),
    );
    for ring in [0.33, 0.67, 1.0] {
        let corners: [_; 7] = std::array::from_fn(|index| center + spoke(index) * radius * ring);
        painter.polyline(&corners, 1.0, theme.faint);
    }
    let scores = [0.9, 0.75, 0.6, 0.8, 0.55, 0.7];
    let outline: [_; 7] =
        std::array::from_fn(|index| center + spoke(index) * radius * scores[index % 6]);
    painter.polygon(&outline[..6], theme.accent.with_alpha(0.15));
    painter.polyline(&outline, 3.0, theme.accent.with_alpha(0.7));
    painter.label(
        "Canvas",
        theme.strong,
        rect.min + 8.0,
        Vec2::ZERO,
        theme.ink,
    );
}
