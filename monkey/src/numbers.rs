//! Looks for numbers that are none, in the camera, the poses and the interface.

use dh_engine::Game;
use halcyon::Ui;

use crate::fault::Checked;

pub(crate) fn check_world(game: &Game) -> Checked {
    let camera = game.view.camera;
    let is_sound = camera.eye.is_finite() && camera.rotation.is_finite();
    // A NaN is the one value that differs from itself.
    let projection = camera.projection;
    if !is_sound || projection != camera.projection {
        return Err(format!("NaN or infinity in the camera: {camera:?}").into());
    }
    for (_, object) in game.scene().objects() {
        let (world, bounds) = (object.world(), object.bounds());
        if !world.is_finite() || bounds.is_some_and(|it| it.min.is_nan() || it.max.is_nan()) {
            let (id, pose) = (object.id(), object.properties().pose);
            let fault = format!("NaN or infinity in the pose of {id}: {world} {bounds:?} {pose:?}");
            return Err(fault.into());
        }
    }
    Ok(())
}

/// The monkey types `nan`, so a `NaN` on the screen was printed by the editor.
pub(crate) fn check_interface(ui: &Ui) -> Checked {
    for widget in ui.widgets() {
        let is_placed = widget.rect.min.is_finite() && widget.rect.max.is_finite();
        if !is_placed || widget.label.contains("NaN") || widget.value.contains("NaN") {
            return Err(format!("NaN in a widget: {widget:?}").into());
        }
    }
    // A widget whose rectangle is NaN counts as hidden, but what it paints is here.
    for painted in &ui.paint_list().primitives {
        let has_nan = |numbers: &[f32]| numbers.iter().any(|number| number.is_nan());
        let is_adrift = painted.bounds.min.is_nan() || painted.bounds.max.is_nan();
        if is_adrift || has_nan(&painted.shape) || has_nan(&painted.color) {
            return Err(format!("NaN in the paint list: {painted:?}").into());
        }
    }
    match ui.id_clashes() {
        [] => Ok(()),
        [[one, other], ..] => Err(format!("the widgets at {one} and {other} share an id").into()),
    }
}
