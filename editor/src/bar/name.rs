//! The map's name, and everything that says it has unsaved work.

use dh_engine::{Game, Preference, preferences};
use glam::Vec2;
use halcyon::{Align, Color, Cursor, HudPlate, Response, Role, Sense, Style, Ui};

use crate::barcode_label::BarcodeLabel;

preferences! {
    pub(crate) const PREFERENCES;
    /// The ink of the unsaved mark.
    PENDING: Color = Preference::color("client.editor.pendingColor", [253, 181, 57, 255]);
    /// The unsaved mark's size, as the size of type that an asterisk this big would have.
    MARK_SIZE: f32 = Preference::number("client.editor.pendingMarkSize", 32.0, 8.0, 64.0);
    /// The size of the map's name on the bar.
    NAME_SIZE: f32 = Preference::number("client.editor.barFontSize", 15.0, 8.0, 22.0);
    /// The ink of the pallet's id, in front of the map's name.
    PREFIX_INK: Color = Preference::color("client.editor.mapPrefixColor", [120, 120, 128, 255]);
    /// The ink of the map's name.
    NAME_INK: Color = Preference::color("client.editor.mapNameColor", [255, 255, 255, 255]);
    /// The colour that washes over the bar while there is unsaved work.
    GLOW: Color = Preference::color("client.editor.pendingGlowColor", [198, 116, 0, 255]);
    /// The wash's opacity at its middle.
    GLOW_ALPHA: f32 = Preference::number("client.editor.pendingGlowAlpha", 0.076, 0.0, 1.0);
    /// The wash's radius, as a share of the bar's width.
    GLOW_RADIUS: f32 = Preference::number("client.editor.pendingGlowRadius", 0.28, 0.0, 1.0);
    /// How the wash fades outward: 1 is a straight line, and less leaves the middle sooner.
    GLOW_FALLOFF: f32 = Preference::number("client.editor.pendingGlowFalloff", 0.55, 0.05, 8.0);
    /// Seconds that the wash takes to grow or shrink.
    GLOW_SECONDS: f32 = Preference::number("client.editor.pendingGlowSeconds", 0.3, 0.01, 10.0);
}

/// An asterisk fills about this much of its type size.
const ASTERISK_SHARE: f32 = 0.44;
/// The asterisk and the stale dot, side by side.
const MARKS_WIDTH: f32 = 34.0;

/// How far the wash has bloomed, and how much room the name must leave.
#[derive(Default)]
pub(crate) struct Bar {
    bloom: f32,
    growing: bool,
    /// The least widths of its two halves, as they were last laid out.
    pub(super) floors: (f32, f32),
}

impl Bar {
    pub(super) fn wash(&mut self, ui: &mut Ui, game: &Game) {
        let preferences = &game.preferences;
        let unsaved = game.scene().unsaved_count() > 0;
        // The frame that starts it may follow a long sleep, so it moves from the next one on.
        if std::mem::replace(&mut self.growing, unsaved) == unsaved {
            let step = game.frame_seconds() / preferences.number(&GLOW_SECONDS);
            self.bloom = (self.bloom + if unsaved { step } else { -step }).clamp(0.0, 1.0);
        }
        if self.bloom != f32::from(unsaved) {
            ui.request_frame();
        }
        let strip = ui.window_rect().cut_top(ui.theme().bar_height);
        let radius =
            strip.width() * preferences.number(&GLOW_RADIUS) * (1.0 - (1.0 - self.bloom).powi(3));
        let color = preferences
            .color(&GLOW)
            .with_alpha(preferences.number(&GLOW_ALPHA));
        ui.canvas(Style::new().at(strip), |painter| {
            if radius > 0.0 {
                painter.radial_gradient(
                    strip,
                    strip.center(),
                    radius,
                    preferences.number(&GLOW_FALLOFF),
                    color,
                );
            }
        });
    }
}

pub(super) fn show(ui: &mut Ui, game: &Game, stale: bool) -> Response {
    let (barcode, preferences) = (game.scene().barcode(), &game.preferences);
    // Room is kept for the marks, so that nothing shifts, and a wide bar balances it on the left.
    let is_wide = ui.window_rect().width() >= super::READOUTS_FROM;
    let balance = if is_wide { MARKS_WIDTH } else { 4.0 };
    let style = Style::row()
        .gap(0.0)
        .shrink()
        .align_self(Align::Stretch)
        .min_width(balance + MARKS_WIDTH);
    let style = style.padding(halcyon::Edges::new(balance, 0.0, 0.0, 0.0));
    let mut node = ui.node(Role::Label, style, Sense::CLICK);
    let response = node.response();
    node.set_label(barcode.as_str());
    if response.hovered() {
        node.set_cursor(Cursor::Hand);
    }
    let [prefix_ink, name_ink] = [&PREFIX_INK, &NAME_INK].map(|ink| preferences.color(ink));
    // The default is white, which a light bar would swallow.
    let is_lost = node.theme().bar.luminance() > 0.5 && name_ink == Color::WHITE;
    let name_ink = if is_lost {
        node.theme().bright
    } else {
        name_ink
    };
    let label = BarcodeLabel::new(barcode).title(preferences.number(&NAME_SIZE));
    node.add(label.inks(prefix_ink, name_ink));
    node.container(Style::row().width(MARKS_WIDTH).gap(0.0), |ui| {
        if game.scene().unsaved_count() > 0 {
            asterisk(ui, game);
        }
        if stale {
            stale_dot(ui, preferences.color(&PENDING));
        }
    });
    response
}

fn asterisk(ui: &mut Ui, game: &Game) {
    let look = (
        game.preferences.number(&MARK_SIZE) * ASTERISK_SHARE,
        game.preferences.color(&PENDING),
    );
    let mut node = ui.node(
        Role::Image,
        Style::new().size(Vec2::new(20.0, 16.0)),
        Sense::NONE,
    );
    node.set_label("Unsaved edits");
    node.paint(look, |painter, &(size, ink)| {
        for step in 0..3 {
            let arm =
                Vec2::from_angle(std::f32::consts::FRAC_PI_6 * (2 * step + 1) as f32) * size * 0.42;
            painter.line(
                painter.rect().center() - arm,
                painter.rect().center() + arm,
                size / 6.0,
                ink,
            );
        }
    });
}

fn stale_dot(ui: &mut Ui, ink: Color) {
    let response = {
        let mut node = ui.node(
            Role::Image,
            Style::new().size(Vec2::new(14.0, 16.0)),
            Sense::BLOCK,
        );
        node.set_label("Saved, not built");
        node.paint(ink, |painter, &ink| {
            painter.circle(painter.rect().center(), 3.0, ink)
        });
        node.response()
    };
    response.tooltip(
        ui,
        "The source is newer than its build. File ▸ Build brings the pallet up to date.",
    );
}

/// In play the bar is gone, so the unsaved mark takes a corner.
pub(crate) fn unsaved_badge(ui: &mut Ui, game: &Game) {
    if game.scene().unsaved_count() == 0 {
        return;
    }
    HudPlate::new("Unsaved badge").pin(Vec2::X).show(ui, |ui| {
        ui.row(|ui| {
            asterisk(ui, game);
            ui.label("unsaved edits");
        });
    });
}

pub(crate) fn window_title(ui: &mut Ui, game: &Game) {
    let mark = if game.scene().unsaved_count() > 0 {
        "*"
    } else {
        ""
    };
    let program = if game.is_editing() {
        "DH.Editor"
    } else {
        "DigitalHeaven"
    };
    ui.set_title(format_args!(
        "{}{mark} - {program}",
        game.scene().barcode().name()
    ));
}
