//! The View menu's rows that choose a debug view.

use dh_render::DebugView;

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
        &Action {
            verb: concat!("editor.debugView.", $name),
            label: stringify!($view),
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
];
