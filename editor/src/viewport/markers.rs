//! Marks for the objects that draw nothing, such as lights, so that they can be seen and clicked.

use std::collections::BTreeSet;

use dh_engine::{Game, Preference, preferences};
use dh_world::{Cursor, Delta, Handle, Object, Scene};
use glam::Vec2;
use halcyon::{Color, Style, Ui};

use super::outline::HOVER_COLOR;
use crate::kinds::by_component;
use crate::selection::Selection;

preferences! {
    pub(super) const PREFERENCES;
    /// How far away a light, a camera or a spawn point is still marked, in metres.
    SHOW_WITHIN: f32 = Preference::number("client.editor.gizmos.showWithin", 60.0, 5.0, 500.0);
}

/// Nearer than this, the eye stands in the marker, as it does in the spawn point on entering.
const TOO_NEAR: f32 = 0.5;
const RADIUS: f32 = 10.0;

/// The objects that wear a marker, kept up to date from the scene's journal.
#[derive(Default)]
pub(crate) struct Markers {
    marked: BTreeSet<Handle>,
    cursor: Cursor,
}

impl Markers {
    pub(super) fn follow(&mut self, scene: &Scene) {
        let is_marked = |object: &Object| {
            object.shape().is_none() && object.active() && by_component(object, scene).is_some()
        };
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                let marked = scene.objects().filter(|(_, object)| is_marked(object));
                self.marked = marked.map(|(handle, _)| handle).collect();
            }
            Delta::Some(handles) => {
                for handle in handles {
                    if scene.get(*handle).is_some_and(is_marked) {
                        self.marked.insert(*handle);
                    } else {
                        self.marked.remove(handle);
                    }
                }
            }
        }
    }

    /// The markers that an eye is near enough to, each with its distance.
    pub(super) fn near<'a>(
        &'a self,
        game: &'a Game,
        eye: glam::Vec3,
    ) -> impl Iterator<Item = (Handle, &'a Object, f32)> {
        let reach = TOO_NEAR..game.preferences.number(&SHOW_WITHIN);
        self.marked.iter().filter_map(move |handle| {
            let object = game.scene().get(*handle)?;
            let distance = object.pivot().distance(eye);
            reach
                .contains(&distance)
                .then_some((*handle, object, distance))
        })
    }

    pub(super) fn draw(
        &self,
        ui: &mut Ui,
        game: &Game,
        selection: &Selection,
        hovered: Option<Handle>,
    ) {
        let reach = game.preferences.number(&SHOW_WITHIN);
        ui.canvas(Style::new().at(game.view.rect()), |painter| {
            let theme = painter.theme();
            for (handle, object, distance) in self.near(game, game.view.camera.eye) {
                let (Some(at), Some(kind)) = (
                    game.view.project(object.pivot()),
                    by_component(object, game.scene()),
                ) else {
                    continue;
                };
                let fade = ((reach - distance) / (reach / 4.0)).min(1.0);
                let ring = if selection.contains(handle) {
                    Some(Color::WHITE)
                } else {
                    (hovered == Some(handle)).then(|| game.preferences.color(&HOVER_COLOR))
                };
                if let Some(ring) = ring {
                    painter.circle(at, RADIUS + 3.5, Color::BLACK);
                    painter.circle(at, RADIUS + 2.0, ring);
                }
                let opacity = if ring.is_some() { 1.0 } else { 0.8 * fade };
                painter.circle(at, RADIUS, theme.panel.with_alpha(opacity));
                let ink = kind.color.unwrap_or(theme.bright);
                painter.icon(kind.icon, at, 13.0, ink.with_alpha(fade));
                if ring.is_some() {
                    let beside = at + Vec2::new(RADIUS + 9.0, 0.0);
                    for (offset, ink) in [(Vec2::ONE, Color::BLACK), (Vec2::ZERO, theme.bright)] {
                        painter.label(
                            object.name(),
                            theme.strong,
                            beside + offset,
                            Vec2::new(0.0, 0.5),
                            ink,
                        );
                    }
                }
            }
        });
    }
}
