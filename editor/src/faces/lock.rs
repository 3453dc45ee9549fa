//! Texture lock: whether textures go with a brush that is moved, or stay in the world.

use dh_content::brush::{Brush, TextureLock};
use dh_engine::{Game, Preference, preferences};
use dh_geometry::solid::TOLERANCE;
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

/// What [`dh_content::brush::transform`] is to be given.
pub(crate) fn of(game: &Game) -> TextureLock {
    match game.preferences.on(&LOCK) {
        true => TextureLock::On,
        false => TextureLock::Off,
    }
}

/// What an edit of vertices or edges has made of a brush. With the lock on, a face that it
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
