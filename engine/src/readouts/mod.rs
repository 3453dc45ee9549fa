//! The readouts in the picture's corners: what a frame costs, where the eye is, and which way is which.

mod meter;
mod tripod;

use std::fmt;
use std::time::Duration;

use dh_geometry::Camera;
use glam::{Vec2, Vec3};
use halcyon::{Align, Color, HudPlate, Role, Sense, Style, Ui};

use crate::{Game, Preference, preferences};
pub(crate) use meter::Meter;

preferences! {
    pub(crate) const PREFERENCES;
    /// Whether the picture shows its frame rate, and the time that the CPU and each GPU pass take.
    pub FRAME: bool = Preference::switch("client.debug.frameStats", false);
    /// Whether the picture shows where the eye is and which way it looks.
    pub POSITION: bool = Preference::switch("client.debug.position", false);
    /// Whether the picture shows which way the world's axes point.
    pub AXES: bool = Preference::switch("client.debug.axisGizmo", false);
}

pub(crate) const MARGIN: f32 = 8.0;
const FRAME_WIDTH: f32 = 168.0;
/// The height of picture that holds the frame's plate, with every pass, above the position's.
const STACKED_HEIGHT: f32 = 390.0;
const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

/// Describes those that are switched on, in a node that is the picture's rectangle.
pub(crate) fn show(ui: &mut Ui, game: &Game) {
    let mut aside = 0.0;
    if game.preferences.on(&FRAME) {
        plate("Frame", Vec2::ZERO, 0.0, FRAME_WIDTH).show(ui, |ui| frame(ui, game));
        if game.view.rect().height() < STACKED_HEIGHT {
            aside = FRAME_WIDTH + MARGIN;
        }
    }
    if game.preferences.on(&POSITION) {
        plate("Position", Vec2::Y, aside, 132.0).show(ui, |ui| position(ui, &game.view.camera));
    }
    if game.preferences.on(&AXES) {
        tripod::show(ui, game.view.camera.rotation);
    }
}

/// Its width is fixed, so that no change of a number moves anything.
fn plate(label: &str, corner: Vec2, aside: f32, width: f32) -> HudPlate<'_> {
    let style = Style::column().width(width).margin(MARGIN);
    placed_plate(label, style.pin(corner, Vec2::X * aside))
}

pub(crate) fn placed_plate(label: &str, style: Style) -> HudPlate<'_> {
    let style = style.padding((9.0, 6.0)).gap(0.0);
    HudPlate::new(label).blur(0.0).opacity(0.975).style(style)
}

fn frame(ui: &mut Ui, game: &Game) {
    let (ink, dim) = (ui.theme().ink, ui.theme().dim);
    let (reading, stats) = (&game.view.meter.reading, game.view.stats());
    let gpu = reading.passes.iter().map(|pass| pass.time);
    line(ui, "Rate", ink, figure(reading.rate, 0, " /s"));
    line(ui, "Draws", ink, stats.draw_calls);
    line(ui, "Triangles", ink, stats.triangles);
    line(ui, "Lights", ink, stats.lamps);
    line(ui, "CPU", ink, milliseconds(reading.cpu));
    line(ui, "GPU", ink, milliseconds(gpu.reduce(|a, b| a + b)));
    // Passes come and go, so they stand last, where they move no other row.
    for pass in &reading.passes {
        line(ui, pass.name, dim, milliseconds(Some(pass.time)));
    }
}

fn position(ui: &mut Ui, camera: &Camera) {
    let (axes, dim) = (ui.theme().axes, ui.theme().dim);
    for (axis, name) in AXIS_NAMES.into_iter().enumerate() {
        line(ui, name, axes[axis], figure(Some(camera.eye[axis]), 2, "m"));
    }
    // The right hand stays level, so it gives the yaw even when looking straight down.
    let (ahead, right) = (camera.rotation * Vec3::NEG_Z, camera.rotation * Vec3::X);
    let yaw = (-right.z).atan2(right.x);
    let pitch = ahead.y.atan2(ahead.x.hypot(ahead.z));
    line(ui, "Yaw", dim, figure(Some(yaw.to_degrees()), 1, "°"));
    line(ui, "Pitch", dim, figure(Some(pitch.to_degrees()), 1, "°"));
}

/// A name, and a value set from the right in digits of one width.
pub(crate) fn line(ui: &mut Ui, name: &str, color: Color, value: impl fmt::Display) {
    let ink = ui.theme().ink;
    inked_line(ui, name, (color, ink), value);
}

/// The same, with a colour for the value too.
pub(crate) fn inked_line(ui: &mut Ui, name: &str, inks: (Color, Color), value: impl fmt::Display) {
    let (small, mono) = (ui.theme().small, ui.theme().mono);
    let style = Style::new().height(15.0).align_self(Align::Stretch);
    let mut node = ui.node(Role::Label, style, Sense::NONE);
    node.text(name, small);
    node.text(format_args!("{value}"), mono);
    node.set_value(format_args!("{value}"));
    node.paint(inks, |painter, &(color, ink)| {
        painter.text(0, painter.rect(), Align::Start, color);
        painter.text(1, painter.rect(), Align::End, ink);
    });
}

fn milliseconds(time: Option<Duration>) -> impl fmt::Display {
    figure(time.map(|time| time.as_secs_f32() * 1000.0), 2, " ms")
}

/// A number with a fixed count of decimals, whose sign does not flicker around zero.
fn figure(value: Option<f32>, decimals: usize, unit: &str) -> impl fmt::Display {
    let least = 0.5 / 10_f32.powi(decimals as i32);
    fmt::from_fn(move |out| match value {
        Some(value) if value.abs() <= least => write!(out, "{:.decimals$}{unit}", 0.0),
        Some(value) => write!(out, "{value:.decimals$}{unit}"),
        None => write!(out, "–{unit}"),
    })
}
