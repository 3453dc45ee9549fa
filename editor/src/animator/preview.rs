//! Playing and scrubbing one clip in this editor alone, whatever the animator is doing.

use std::sync::Arc;

use dh_engine::{Arguments, Game, Outcome, Verb};
use dh_world::ClipPreview;
use halcyon::{Dropdown, Edges, IconButton, Slider, Style, Ui, icons};

use super::details::heading;
use super::panel::Panel;
use crate::editor::Editor;
use crate::verbs::Run;

pub(super) const VERB: Verb<Run> = Verb {
    name: "animator.preview",
    usage: "[OBJ] [CLIP] [SECONDS]",
    help: "Holds a model at a moment of a clip, in this editor alone. With no words, lets it go.",
    run,
};

pub(super) struct Preview {
    pub shown: ClipPreview,
    /// Seconds of the clip in a second. At zero it is held.
    rate: f32,
    /// The last frame that showed its rows, if they began it. It ends when they go away.
    seen: Option<u64>,
}

fn run(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let mut shown = None;
    if !arguments.is_empty() {
        let (object, name) = (arguments.object(game.scene())?, arguments.word()?);
        let found = game.scene().find_clip(object, name);
        let (_, clip) = found.ok_or_else(|| format!("its model has no clip \"{name}\""))?;
        let seconds = (!arguments.is_empty()).then(|| arguments.number());
        shown = Some(ClipPreview {
            object,
            clip: name.into(),
            seconds: seconds
                .transpose()?
                .unwrap_or(0.0)
                .clamp(0.0, clip.duration),
        });
    }
    game.preview_clip(shown.clone());
    let (rate, seen) = (0.0, None);
    editor.animator.preview = shown.map(|shown| Preview { shown, rate, seen });
    Ok(None)
}

/// Lets a preview's time pass, or ends it.
pub(super) fn follow(ui: &mut Ui, slot: &mut Option<Preview>, game: &mut Game) {
    let may_show = game.is_editing() && !game.play().playing;
    *slot = slot.take().and_then(|mut preview| {
        let is_seen = preview
            .seen
            .is_none_or(|frame| frame + 1 >= ui.frame_number());
        let shown = &mut preview.shown;
        let (_, clip) = game.scene().find_clip(shown.object, &shown.clip)?;
        if preview.rate != 0.0 && clip.duration > 0.0 {
            let later = shown.seconds + preview.rate * game.frame_seconds();
            shown.seconds = later.rem_euclid(clip.duration);
            ui.request_frame();
        }
        (may_show && is_seen).then_some(preview)
    });
    let version = game.scene().version();
    game.preview_clip(slot.as_ref().map(|it| it.shown.clone()));
    let is_leaving = slot
        .as_ref()
        .and_then(|it| it.seen)
        .is_some_and(|it| it < ui.frame_number());
    if is_leaving || game.scene().version() != version {
        ui.request_frame();
    }
}

/// The transport of a state's clip at its speed, or with `None` of any clip.
pub(super) fn rows(ui: &mut Ui, panel: &mut Panel, of_state: Option<(&Arc<str>, f32)>) {
    let (object, scene, desk) = (panel.chart.object, panel.game.scene(), &mut *panel.desk);
    let clips = scene.playable(object);
    let browsed = clips.get(desk.browsed).or(clips.first());
    let Some((name, speed)) = of_state.or(browsed.map(|it| (&it.name, 1.0))) else {
        return;
    };
    let Some((place, clip)) = scene.find_clip(object, name) else {
        return;
    };
    heading(ui, "Preview");
    if of_state.is_none() {
        let picker = Dropdown::new("Previewed Clip", clips.len(), Some(place));
        let picker = picker.style(Style::row().grow(1.0));
        let chosen = ui.property("Clip", |ui| picker.show(ui, |it| &*clips[it].name));
        desk.browsed = chosen.committed().unwrap_or(place);
    }
    // One that these rows began goes on with whatever clip they come to show.
    let own = desk.preview.as_ref().filter(|it| it.shown.object == object);
    let own = own.filter(|it| it.seen.is_some());
    let mut now = own.map(|it| (it.shown.seconds.min(clip.duration), it.rate != 0.0));
    let (seconds, is_playing) = now.unwrap_or_default();
    let line = Style::row()
        .gap(4.0)
        .padding(Edges::new(6.0, 2.0, 0.0, 2.0));
    let stops = ui.enabled(!panel.game.play().playing, |ui| {
        ui.container(line, |ui| {
            let (icon, label) = match is_playing {
                true => (icons::PAUSE, "Pause Preview"),
                false => (icons::PLAY, "Play Preview"),
            };
            if ui.icon_button(icon, label).clicked() {
                now = Some((seconds, !is_playing));
            }
            let stop = IconButton::new(icons::STOP, "Stop Preview");
            let stops = ui.add(stop.enabled(desk.preview.is_some())).clicked();
            let slider = Slider::new(
                "Preview Time",
                seconds,
                0.0..=clip.duration.max(0.01).into(),
            );
            let slider = ui.add(slider.decimals(2).style(Style::row().grow(1.0)));
            now = slider.changed().map(|it| (it as f32, false)).or(now);
            stops
        })
    });
    if stops {
        desk.preview = None;
    } else if let Some((seconds, is_playing)) = now {
        let (clip, speed) = (name.clone(), if speed == 0.0 { 1.0 } else { speed });
        desk.preview = Some(Preview {
            shown: ClipPreview {
                object,
                clip,
                seconds,
            },
            rate: if is_playing { speed } else { 0.0 },
            seen: Some(ui.frame_number()),
        });
    }
}
