//! The View menu's rows that choose a debug view, and the chip that names the one on show.

use dh_engine::Game;
use dh_render::DebugView;
use halcyon::{Align, Button, Color, Role, Sense, Style, Ui, icons};

use crate::actions::Action;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    actions: ROWS,
    ..Feature::EMPTY
};

pub(crate) const MENU: Action = Action {
    label: "Debug View",
    rows: ROWS,
    ..Action::PLAIN
};

/// A macro, because an action's functions can capture nothing.
macro_rules! row {
    ($view:ident, $name:literal, $help:literal) => {
        row!($view as stringify!($view), $name, $help)
    };
    ($view:ident as $label:expr, $name:literal, $help:literal) => {
        &Action {
            verb: concat!("editor.debugView.", $name),
            label: $label,
            help: $help,
            checked: Some(|_, game| game.preferences.debug_view() == DebugView::$view),
            run: |_, game| game.preferences.set_debug_view(DebugView::$view),
            ..Action::PLAIN
        }
    };
}

const ROWS: &[&Action] = &[
    row!(Off, "off", "Shows the lit world."),
    row!(Albedo, "albedo", "Shows base colours, unlit."),
    row!(Normals, "normals", "Shows normals as colours."),
    row!(Roughness, "roughness", "Shows roughness as grey."),
    row!(Metallic, "metallic", "Shows metal as white."),
    row!(Occlusion, "occlusion", "Shows ambient occlusion."),
    row!(Wireframe, "wireframe", "Shows the triangles' edges."),
    row!(Overdraw, "overdraw", "Counts the surfaces at a pixel."),
    row!(Lights, "lights", "Counts the lamps in a cluster."),
    row!(Lightmap, "lightmap", "Shows the baked light alone."),
    row!(
        LightmapTexels as "Lightmap Texels",
        "lightmapTexels",
        "Shows each texel: green at the density, blue under it, red over it."
    ),
];

/// The choice outlasts the session, so the picture says why it is not lit, and offers the way back.
pub(super) fn chip(ui: &mut Ui, game: &mut Game) {
    let view = game.preferences.debug_view();
    let row = ROWS
        .iter()
        .find(|row| row.verb.rsplit('.').next() == Some(view.name()));
    let Some(row) = row.filter(|_| view != DebugView::Off) else {
        return;
    };
    let style = Style::column().at(game.view.rect()).padding(8.0).gap(4.0);
    ui.keyed("debug view")
        .container(style.align(Align::Center), |ui| {
            let chip = ui.add(Button::new(format_args!("{} view", row.label)).icon(icons::X));
            let tip = format_args!("{} Click for the lit world.", row.help);
            if chip.tooltip(ui, tip).clicked() {
                game.preferences.set_debug_view(DebugView::Off);
            }
            if matches!(view, DebugView::Overdraw | DebugView::Lights) {
                legend(ui);
            }
        });
}

/// The colour of each doubling of a count.
fn legend(ui: &mut Ui) {
    let small = ui.theme().small;
    ui.container(
        Style::row().gap(0.0).hug().align_self(Align::Center),
        |ui| {
            for (step, [red, green, blue]) in DebugView::HEAT.into_iter().enumerate() {
                let style = Style::new().width(24.0).height(16.0);
                let mut node = ui.node(Role::Label, style, Sense::NONE);
                node.text(format_args!("{}", 1 << step), small);
                node.paint(Color::linear(red, green, blue, 1.0), |painter, &color| {
                    let is_dark = color.contrast(Color::WHITE) > color.contrast(Color::BLACK);
                    let ink = if is_dark { Color::WHITE } else { Color::BLACK };
                    painter.fill(painter.rect(), 0.0, color);
                    painter.text(0, painter.rect(), Align::Center, ink);
                });
            }
        },
    );
}
