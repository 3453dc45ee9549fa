//! The Lighting window: what the map's lightmap is, what the next bake obeys, and the three verbs.

use std::fmt::Display;

use dh_baker::Pace;
use dh_content::Lightmap;
use dh_engine::{Game, Preference};
use dh_world::{Scene, Shape};
use halcyon::dock::Spot;
use halcyon::{
    Button, Chip, Color, Icon, Label, Modal, Property, ScrollArea, Style, Text, Toggle, Ui, icons,
    vec2,
};

use super::actions::{BAKE, CLEAR, VIEW};
use super::settings;
use crate::actions::Action;
use crate::dialog::buttons;
use crate::editor::Editor;
use crate::panels;
use crate::questions::Question;

pub(crate) const NAME: &str = "lighting";

pub(super) const WINDOW: panels::Window = panels::Window {
    name: NAME,
    title: "Lighting",
    floor: vec2(320.0, 134.0),
    open: Some(&settings::WINDOW_OPEN),
    show: |ui, _, editor, game| show(ui, editor, game),
};

pub(super) const PLACE: panels::Place = (NAME, || Spot::float(372.0, 446.0));

/// What the loaded map's lightmap is.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Standing {
    Bound,
    Unbound,
    Uncharted,
}

#[derive(Default)]
pub(super) struct Window {
    /// Whether the scene's models lack charts, and the structure version that this was true of.
    lacks_charts: Option<(u64, bool)>,
}

impl Window {
    pub(super) fn standing(&mut self, scene: &Scene) -> Standing {
        if scene.lightmap().is_some() {
            return Standing::Bound;
        }
        let version = scene.structure_version();
        let known = self.lacks_charts.filter(|known| known.0 == version);
        let (_, lacks) =
            *(self.lacks_charts).insert(known.unwrap_or_else(|| (version, lacks_charts(scene))));
        match lacks {
            true => Standing::Uncharted,
            false => Standing::Unbound,
        }
    }
}

fn lacks_charts(scene: &Scene) -> bool {
    scene.objects().any(|(_, object)| match object.shape() {
        Some(Shape::Mesh(model)) if !object.is_transient() && model.deformer.is_none() => {
            model.mesh.charts.corners.is_empty() && model.mesh.triangles().next().is_some()
        }
        _ => false,
    })
}

fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let style = Style::column().grow(1.0).min_height(0.0).padding(10.0);
    let mut pressed = None;
    ScrollArea::new().style(style.gap(6.0)).show(ui, |ui| {
        if editor.map.is_prefab() {
            return quiet(ui, "Light is baked for a map, and not for a prefab.");
        }
        let scene = game.scene();
        standing(ui, editor.lighting.window.standing(scene), scene);
        ui.separator();
        pressed = authored(ui, scene.settings().section());
        ui.separator();
        pressed = pressed.or(verbs(ui, editor, game));
        switches(ui, game);
        if editor.lighting.unshipped.is_some() && editor.building.is_stale() {
            let note = "Preview only — build the pallet to ship this bake";
            ui.add(Label::new(note).color(ui.theme().warning).wrap());
        }
    });
    if let Some(action) = pressed {
        action.invoke(editor, game);
        ui.request_frame();
    }
}

fn standing(ui: &mut Ui, standing: Standing, scene: &Scene) {
    let theme = ui.theme();
    let (icon, ink, words): (Icon, Color, _) = match standing {
        Standing::Bound => (icons::CHECK_CIRCLE, theme.accent, "Atlas bound"),
        Standing::Unbound => (icons::CIRCLE_DASHED, theme.dim, "No atlas bound"),
        Standing::Uncharted => (
            icons::WARNING,
            theme.warning,
            "No lightmap UVs — build the map first",
        ),
    };
    let (size, bright) = (theme.icon_size, theme.bright);
    ui.row(|ui| {
        ui.icon_with(icon, size, ink);
        ui.add(Label::new(words).bold().color(bright));
    });
    // Both lines are always there, so that nothing below them moves as a bake lands.
    match scene.lightmap() {
        Some(bound) => {
            let (side, pages) = (bound.layout.side, bound.layout.pages.len() as u64);
            let lights = bound.lights.len() as u64 + u64::from(bound.holds_daylight_sun);
            let (pages, lights) = (counted(pages, "page"), counted(lights, "light"));
            quiet(
                ui,
                format_args!("{side} × {side} texels · {pages} · {lights} baked"),
            );
        }
        None => quiet(ui, "Every light is drawn in real time"),
    }
    match scene.probes() {
        Some(bound) => {
            let probes = counted(
                bound.volumes.iter().map(|it| it.grid.count()).sum(),
                "probe",
            );
            let volumes = counted(bound.volumes.len() as u64, "volume");
            quiet(ui, format_args!("{probes} in {volumes}"));
        }
        None => quiet(ui, "No probes bound"),
    }
}

fn quiet(ui: &mut Ui, text: impl Text) {
    ui.add(Label::new(text).dim());
}

fn counted(count: u64, noun: &str) -> impl Display {
    std::fmt::from_fn(move |out| write!(out, "{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

fn authored(ui: &mut Ui, settings: Lightmap) -> Option<&'static Action> {
    let rows: [(&str, &dyn Display); 6] = [
        ("bakeSun", &settings.bake_sun),
        ("bakeAmbient", &settings.bake_ambient),
        ("samples", &settings.samples),
        ("texelDensity", &settings.texel_density),
        ("bounces", &settings.bounces),
        ("denoise", &settings.denoise),
    ];
    ui.container(Style::column(), |ui| {
        for (key, value) in rows {
            Property::new(key).show(ui.keyed(key), |ui, _| ui.label(format_args!("{value}")));
        }
    });
    ui.row(|ui| {
        let origin = Label::new("The map authors these, under lighting.lightmap.");
        ui.add(origin.dim().wrap().style(Style::new().grow(1.0)));
        let edit = ui.button("Edit…").tooltip(ui, super::cards::REVEAL.help);
        edit.clicked().then_some(&super::cards::REVEAL)
    })
}

fn verbs(ui: &mut Ui, editor: &Editor, game: &Game) -> Option<&'static Action> {
    let lighting = &editor.lighting;
    let mut pressed = None;
    ui.container(Style::row().gap(4.0), |ui| {
        for (action, meanwhile) in [
            (&BAKE, lighting.is_baking().then_some("Baking…")),
            (&CLEAR, None),
            (&VIEW, lighting.viewers.is_opening().then_some("Decoding…")),
        ] {
            let obstacle = action.hindrance(editor, game);
            let mut button = Button::new(meanwhile.unwrap_or(action.label)).wide();
            if action.verb == BAKE.verb {
                button = button.primary();
            }
            let button = ui
                .keyed(action.verb)
                .add(button.enabled(obstacle.is_none()));
            let help = obstacle.map_or(action.help, |obstacle| obstacle.reason());
            if button.tooltip(ui, help).clicked() {
                pressed = Some(action);
            }
        }
    });
    pressed
}

fn switches(ui: &mut Ui, game: &mut Game) {
    let preferences = &mut game.preferences;
    let before = preferences.revision();
    ui.container(Style::row().gap(14.0).wrap(), |ui| {
        for (label, preference) in [
            ("Lightmap", &settings::LIGHTMAP),
            ("Probes", &settings::PROBES),
        ] {
            let mut on = preferences.on(preference);
            let toggle = ui.keyed(label).add(Toggle::new(&mut on, label));
            if toggle.tooltip(ui, help(preference)).changed() {
                preferences.set(preference, on);
            }
        }
        let mut is_full = settings::pace(preferences) == Pace::Full;
        let toggle = ui.add(Toggle::new(&mut is_full, "Full speed"));
        let help = "Off, a bake leaves room for other programs. The result is the same.";
        if toggle.tooltip(ui, help).changed() {
            settings::switch_pace(preferences);
        }
    });
    let on = preferences.on(&settings::ALL_DOTS);
    let chip = Chip::new("Show Probes").icon(icons::DOTS_NINE).selected(on);
    let chip = ui.row(|ui| ui.add(chip));
    if chip.tooltip(ui, help(&settings::ALL_DOTS)).clicked() {
        preferences.set(&settings::ALL_DOTS, !on);
    }
    if preferences.revision() != before {
        ui.request_frame();
    }
}

fn help(preference: &Preference<bool>) -> &'static str {
    preference.declaration().doc()
}

/// Asks before an imported lightmap is deleted.
pub(super) fn question(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(parts) = (editor.lighting.clearing).filter(|_| !Question::ClearBake.is_hidden(editor))
    else {
        return;
    };
    let modal = Modal::new("Clear the imported lightmap?").show(ui, |ui| {
        let text =
            "It was imported, so it cannot be made again without the file that it came from.";
        ui.add(Label::new(text).wrap());
        buttons(ui, |ui| {
            let clears = ui.button("Clear Bake").clicked();
            (ui.add(Button::new("Keep").primary()).clicked() || clears).then_some(clears)
        })
    });
    let Some(clears) = (modal.inner).or((modal.dismissed || modal.accepted).then_some(false))
    else {
        return;
    };
    editor.lighting.clearing = None;
    if clears {
        super::clear(parts, editor, game);
    }
    ui.request_frame();
}
