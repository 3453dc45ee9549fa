//! Texture lock: whether textures go with a brush that is moved, or stay in the world.

use dh_content::brush::{self, Brush, TextureLock};
use dh_engine::{Game, Preference, preferences};
use dh_geometry::solid::{self, Axis, TOLERANCE};
use dh_world::{Edit, Handle};
use glam::DAffine3;
use halcyon::{Chord, Key};

use crate::actions::{Action, view::flip};

preferences! {
    pub(super) const PREFERENCES;
    /// Whether textures go with a brush that is moved, turned, scaled or mirrored. Otherwise they stay in the world.
    pub(crate) LOCK: bool = Preference::switch("client.editor.textureLock", true);
}

pub(crate) const SWITCH: Action = Action {
    verb: "editor.textureLock",
    label: "Texture Lock",
    help: "Switches between textures that go with their brush, and textures that stay in the world.",
    shortcuts: &[Chord::new(Key::U).shift()],
    checked: Some(|_, game| game.preferences.on(&LOCK)),
    run: |_, game| flip(game, &LOCK),
    ..Action::PLAIN
};

/// What [`brush::transform`] is to be given.
pub(crate) fn of(game: &Game) -> TextureLock {
    match game.preferences.on(&LOCK) {
        true => TextureLock::On,
        false => TextureLock::Off,
    }
}

/// The edits that mirror a box or a brush about the plane where a coordinate is `at`.
pub(crate) fn mirroring(
    game: &Game,
    handle: Handle,
    axis: Axis,
    at: f64,
) -> Result<Vec<Edit>, String> {
    let scene = game.scene();
    let edits = match of(game) {
        TextureLock::On => scene.mirroring(handle, axis, at),
        TextureLock::Off => {
            let before = scene.brush(handle).map_err(|why| why.to_string())?;
            let after = brush::transform(&before, &solid::mirror(axis, at), TextureLock::Off);
            scene.reshaping(handle, &after.map_err(|why| why.to_string())?)
        }
    };
    edits.map_err(|why| why.to_string())
}

/// What an edit of vertices, edges or faces has made of a brush. With the lock on, a face that it
/// moved whole takes its texture along. No texture is stretched.
pub(crate) fn carried(game: &Game, before: &Brush, mut after: Brush) -> Brush {
    if of(game) == TextureLock::Off {
        return after;
    }
    for face in 0..after.faces().len() {
        let normal = after.faces()[face].plane.normal();
        let old = before.face_toward(normal);
        let offset = after.face_center(face) - before.face_center(old);
        let is_kept = |corner| (after.polygon(face)).any(|it| it.distance(corner) < TOLERANCE);
        let is_whole = before.polygon(old).len() == after.polygon(face).len()
            && before.polygon(old).all(|corner| is_kept(corner + offset));
        if is_whole && offset.length() > TOLERANCE {
            let alignment = &mut after.data_mut(face).alignment;
            *alignment = alignment.locked(normal, &DAffine3::from_translation(offset));
        }
    }
    after
}
