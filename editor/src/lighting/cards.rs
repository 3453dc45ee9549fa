//! The Inspector's cards of a light, a light probe volume and a bake zone, and of the map's settings for them.

use std::sync::Arc;

use dh_content::wiring::Argument;
use dh_content::{
    BakeZone, Described, Description, GiVolume, Light, LightDefaults, LightProbeVolume, Lightmap,
    ZoneSet,
};
use dh_engine::Game;
use dh_world::logic::LogicRequest;
use dh_world::{Handle, Request};
use halcyon::{Chip, Label, Style, Ui, icons};

use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::inspector::components::Extension;
use crate::inspector::rows::Sheet;
use crate::selection::Selection;

pub(super) const ALL: &[Extension] = &[LIGHT, VOLUME, ZONE, LIGHTMAP, GI_VOLUME, LIGHTS];

/// The sections of the map's settings that a bake obeys.
pub(crate) const SECTIONS: [Extension; 3] = [LIGHTMAP, GI_VOLUME, LIGHTS];

const LIGHTMAP: Extension = Extension {
    kind: Lightmap::KIND,
    icon: Some(icons::CHECKERBOARD),
    switch: Some("enabled"),
    ..Extension::PLAIN
};

const GI_VOLUME: Extension = Extension {
    kind: GiVolume::KIND,
    title: Some("Light Probes"),
    icon: Some(icons::DOTS_NINE),
    ..Extension::PLAIN
};

const LIGHTS: Extension = Extension {
    kind: LightDefaults::KIND,
    title: Some("Light Defaults"),
    icon: Some(icons::LIGHTBULB),
    ..Extension::PLAIN
};

const LIGHT: Extension = Extension {
    kind: Light::KIND,
    map_defaults: &[("falloff", LightDefaults::KIND)],
    ..Extension::PLAIN
};

const VOLUME: Extension = Extension {
    kind: LightProbeVolume::KIND,
    body: Some(volume),
    map_defaults: &[("probeSpacing", GiVolume::KIND)],
    ..Extension::PLAIN
};

const ZONE: Extension = Extension {
    kind: BakeZone::KIND,
    body: Some(zone),
    map_defaults: &[("texelDensity", Lightmap::KIND)],
    ..Extension::PLAIN
};

pub(super) const REVEAL: Action = Action {
    help: "Shows the map's Lightmap card in the Inspector, where these are changed.",
    run: |editor, _| {
        editor.selection = Selection::root();
        editor.inspector.focus_card(Lightmap::KIND);
    },
    ..Action::PLAIN
};

pub(super) const SHOW_PROBES: Action = Action {
    verb: "editor.showProbes",
    label: "Show Probes",
    help: "Keeps the selected volumes' probes on screen once they are deselected, or no longer does.",
    checked: Some(are_pinned),
    obstacle: |editor, game| {
        let is_idle = selected(editor, game).next().is_none();
        is_idle.then_some(Obstacle::Refused("Select a light probe volume"))
    },
    run: |editor, game| {
        let (were_pinned, volumes) = (are_pinned(editor, game), selected(editor, game));
        let volumes: Vec<Handle> = volumes.collect();
        let pinned = &mut editor.viewport.dots_mut().pinned;
        pinned.retain(|it| !volumes.contains(it));
        pinned.extend(volumes.into_iter().filter(|_| !were_pinned));
    },
    ..Action::PLAIN
};

/// A button says what pressing it does.
const HIDE_PROBES: Action = Action {
    label: "Hide Probes",
    ..SHOW_PROBES
};

fn selected(editor: &Editor, game: &Game) -> impl Iterator<Item = Handle> {
    let is_volume = |it: &dh_content::Component| *it.kind == *LightProbeVolume::KIND;
    (editor.selection.members().iter().copied()).filter(move |member| {
        (game.scene().get(*member)).is_some_and(|it| it.components().iter().any(is_volume))
    })
}

fn are_pinned(editor: &Editor, game: &Game) -> bool {
    let (pinned, mut volumes) = (
        &editor.viewport.dots().pinned,
        selected(editor, game).peekable(),
    );
    volumes.peek().is_some() && volumes.all(|it| pinned.contains(&it))
}

fn volume(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    sheet.fields(ui, description);
    let scene = sheet.scene;
    let grids = || (sheet.owners().iter()).filter_map(|it| scene.probe_grid(scene.get((*it)?)?));
    let count = grids()
        .map(|grid| grid.count())
        .fold(0, u64::saturating_add);
    let lone = grids().next().filter(|_| sheet.owners().len() == 1);
    let tooltip = "What the box, its spacing and Inset come to.";
    sheet.fact(ui, "Probes", tooltip, |ui, _, _| {
        ui.label(format_args!("{count}"));
        if let Some([x, y, z]) = lone.map(|grid| grid.counts.to_array()) {
            ui.add(Label::new(format_args!("{x} × {y} × {z}")).dim());
        }
    });
    match are_pinned(sheet.editor, sheet.game) {
        true => sheet.foot(ui, &[&HIDE_PROBES]),
        false => sheet.foot(ui, &[&SHOW_PROBES]),
    }
}

/// The names of a lone zone's sets.
struct Sets(Vec<Arc<str>>);

fn zone(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    // First, since the list of sets can run past the foot of the panel.
    showing(ui, sheet);
    sheet.fields(ui, description);
}

fn showing(ui: &mut Ui, sheet: &mut Sheet) {
    let &[Some(only)] = sheet.owners() else {
        return;
    };
    let Some(object) = sheet.scene.get(only) else {
        return;
    };
    let sets = sheet.derived(|_| {
        let sets = object
            .component::<BakeZone>()
            .into_iter()
            .flat_map(|it| it.sets);
        let name = |(index, set): (usize, ZoneSet)| match set.name.is_empty() {
            true => index.to_string().into(),
            false => set.name,
        };
        Sets(sets.enumerate().map(name).collect())
    });
    if sets.0.len() < 2 {
        return;
    }
    let shown = object.played().set.unwrap_or(0) as usize;
    let tooltip =
        "The set that the world is in. Picking one is play, as by a wire, and is never saved.";
    sheet.fact(ui, "Showing", tooltip, |ui, sheet, _| {
        ui.container(Style::row().grow(1.0).gap(4.0).wrap(), |ui| {
            for (index, name) in sets.0.iter().enumerate() {
                let chip = Chip::new(&**name).selected(index == shown);
                let chip = chip.enabled(sheet.read_only().is_none());
                if ui.keyed(index).add(chip).clicked() {
                    let call = LogicRequest::Call {
                        object: object.id().clone(),
                        input: "bakeZone.choose".to_owned(),
                        value: Some(Argument::Number(index as f32)),
                    };
                    sheet.editor.lighting.call.set(Some(Request::Logic(call)));
                    ui.request_frame();
                }
            }
        });
    });
}
