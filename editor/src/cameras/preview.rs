//! The section at the foot of the Camera card that shows what the camera sees.

use dh_engine::{Preference, Verb, preferences, reply};
use glam::{UVec2, vec2};
use halcyon::{Align, Image, Style, Ui};

use crate::inspector::rows::{Fold, Sheet};
use crate::verbs::Run;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the Camera card's preview is unfolded.
    OPEN: bool = Preference::switch("client.editor.cameraPreviewOpen", true);
    /// How many pixels wide a camera's preview is drawn.
    WIDTH: f32 = Preference::number("client.editor.cameraPreviewWidth", 320.0, 32.0, 2048.0);
}

/// A taller picture is made narrower, and not drawn at this many times its width.
const TALLEST: f32 = 2.0;

pub(super) const REPORT: Verb<Run> = Verb {
    name: "editor.cameraPreview",
    usage: "",
    help: "Prints the size of the camera preview's image, or null if it holds none, and how often it was drawn.",
    run: |_, game, _| {
        let inset = &game.view.inset;
        let size = inset.size().map(|it| it.to_array());
        reply(&serde_json::json!({ "size": size, "draws": inset.pictures_drawn() }))
    },
};

pub(super) fn section(ui: &mut Ui, sheet: &mut Sheet) {
    let (editor, game) = (sheet.editor, sheet.game);
    let body = |ui: &mut Ui, sheet: &mut Sheet| {
        let is_selected = *sheet.selection() == editor.selection;
        let Some((_, object, lens)) = super::selected(editor, game).filter(|_| is_selected) else {
            return sheet.note(ui, "Select this camera alone to see through it.");
        };
        let ratio = lens.ratio(game.view.size());
        let shape = vec2((ratio * TALLEST).min(1.0), ratio.recip().min(TALLEST));
        let pixels = (shape * game.preferences.number(&WIDTH)).round().as_uvec2();
        let Some(texture) = game.view.inset.ask(object, pixels.max(UVec2::ONE)) else {
            return;
        };
        let size = (shape * sheet.row_width()).round();
        let style = Style::new().width(size.x).height(size.y);
        let image = Image::new(texture).label("Camera preview").radius(3.0);
        let around = Style::column().align(Align::Center).padding((0.0, 2.0));
        ui.container(around, |ui| ui.add(image.style(style)));
    };
    sheet.folding_part(
        ui,
        ("dh.camera/preview", "Preview"),
        Fold::Follows(&OPEN),
        |_, _| {},
        body,
    );
}
