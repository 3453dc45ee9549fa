//! The rim and the caption that say that the level is playing.

use dh_engine::Game;
use halcyon::{Color, Justify, Label, Plate, Role, Sense, Style, Ui};

use super::{EJECT, PLAY, STEP};

const CAPTION_HEIGHT: f32 = 22.0;
const CAPTION_DROP: f32 = 8.0;
/// A narrower picture has room for the state alone.
const HINTS_FROM: f32 = 520.0;

pub(crate) fn show(ui: &mut Ui, game: &Game) {
    let play = game.play();
    if !play.playing {
        return;
    }
    let (view, theme) = (game.view.rect(), ui.theme());
    let (accent, card) = (theme.accent, theme.card);
    let state = match (play.paused, game.is_possessing()) {
        (true, _) => "Play paused",
        (false, true) => "Playing",
        (false, false) => "Playing, ejected",
    };
    let pointer = match (game.is_possessing(), game.holds_pointer()) {
        (true, true) => "Esc frees the pointer  ·  ",
        (true, false) => "Click to steer  ·  ",
        (false, _) => "",
    };
    let (next, key) = match (play.paused, game.is_possessing()) {
        (true, _) => ("Step", STEP.hint(&game.preferences)),
        (false, true) => ("Eject", EJECT.hint(&game.preferences)),
        (false, false) => ("Possess", EJECT.hint(&game.preferences)),
    };
    let stop = PLAY.hint(&game.preferences);
    ui.container(Style::column().at(view).clip(), |ui| {
        for inset in [0.0, 1.0] {
            let rim = Plate::new(Color::TRANSPARENT).border(accent);
            let style = Style::new().at(view.inset(inset));
            (ui.keyed(inset as u8).node(Role::Group, style, Sense::NONE)).plate(rim);
        }
        let mut below = view;
        below.cut_top(CAPTION_DROP);
        let strip = Style::row().at(below.cut_top(CAPTION_HEIGHT));
        ui.container(strip.justify(Justify::Center), |ui| {
            let caption = Style::row().height(CAPTION_HEIGHT).gap(10.0);
            let plate = Plate::new(card).border(accent).radius(CAPTION_HEIGHT / 2.0);
            ui.panel(caption.padding((12.0, 0.0)), plate, |ui| {
                ui.add(Label::new(state).bold().color(accent));
                if view.width() >= HINTS_FROM {
                    let hints = format_args!("{pointer}{next}{key}  ·  Stop{stop}");
                    ui.add(Label::new(hints).dim());
                }
            });
        });
    });
}
