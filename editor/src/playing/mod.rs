//! Playing inside the game view: start and stop, eject, pause and step.

pub(crate) mod sign;

use dh_engine::{Game, Notice, Verb, reply};
use dh_world::{PlayRequest, PlayState, Request};
use halcyon::{Chord, Icon, IconButton, Key, Ui, icons};

use crate::actions::{Action, Obstacle, WhileTyping};
use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::viewport::GAME_VIEW;

pub(crate) const FEATURE: Feature = Feature {
    actions: ROWS,
    verbs: &[Verb {
        name: "editor.playState",
        usage: "",
        help: "Prints whether the level plays inside the editor, and who has the view and the pointer.",
        run: |_, game, _| {
            reply(&Standing {
                playing: game.play().playing,
                paused: game.play().paused,
                restores: game.play().restores,
                possessing: game.is_possessing(),
                pointer: game.holds_pointer(),
            })
        },
    }],
    frame: &[(Phase::Begin, |_, editor, game| editor.playing.follow(game))],
    ..Feature::EMPTY
};

#[derive(serde::Serialize)]
struct Standing {
    playing: bool,
    paused: bool,
    restores: bool,
    possessing: bool,
    pointer: bool,
}

/// The only actions whose shortcuts work while the body has the keys.
pub(crate) const ROWS: &[&Action] = &[&PLAY, &PAUSE, &STEP, &EJECT];

pub(crate) const PLAY: Action = Action {
    verb: "editor.play",
    needs_map: true,
    label: "Play Here",
    help: "Plays from the camera inside the game view, or stops and puts back what play moved.",
    shortcuts: &[Chord::new(Key::F5)],
    while_typing: WhileTyping::Commits,
    checked: Some(|_, game| game.play().playing),
    obstacle: |_, game| {
        let reason = "The editor is shut; open it with `editor` first";
        (!game.is_editing()).then_some(Obstacle::Refused(reason))
    },
    run: |editor, game| {
        if game.play().playing {
            game.send(Request::Play(PlayRequest::Stop));
        } else {
            game.play_from_camera();
            editor.to_raise = Some(GAME_VIEW);
        }
    },
    ..Action::PLAIN
};

pub(crate) const PAUSE: Action = Action {
    verb: "editor.pausePlay",
    label: "Pause Play",
    help: "Holds the playing level still, or lets it go on. You must be alone in the room.",
    shortcuts: &[Chord::new(Key::F6)],
    while_typing: WhileTyping::Commits,
    checked: Some(|_, game| game.play().paused),
    obstacle: unless_playing,
    run: |_, game| {
        game.send(Request::Play(PlayRequest::Pause(!game.play().paused)));
    },
    ..Action::PLAIN
};

pub(crate) const STEP: Action = Action {
    verb: "editor.step",
    label: "Step One Tick",
    help: "Pauses the playing level and runs one tick of it. You must be alone in the room.",
    shortcuts: &[Chord::new(Key::F7)],
    while_typing: WhileTyping::Commits,
    obstacle: unless_playing,
    run: |_, game| {
        game.send(Request::Play(PlayRequest::Step));
    },
    ..Action::PLAIN
};

pub(crate) const EJECT: Action = Action {
    verb: "editor.eject",
    label: "Eject",
    help: "Leaves your body to fly and edit while the level plays, or possesses it again.",
    shortcuts: &[Chord::new(Key::F8)],
    while_typing: WhileTyping::Commits,
    checked: Some(|_, game| game.play().playing && !game.is_possessing()),
    obstacle: unless_playing,
    run: |editor, game| {
        if game.is_possessing() {
            editor.viewport.detach(game);
        } else {
            editor.to_raise = Some(GAME_VIEW);
        }
        game.possess(!game.is_possessing());
    },
    ..Action::PLAIN
};

fn unless_playing(_: &Editor, game: &Game) -> Option<Obstacle> {
    let reason = "The level is not playing; choose Play Here first";
    (!game.play().playing).then_some(Obstacle::Refused(reason))
}

/// How play stood on the last frame.
#[derive(Default)]
pub(crate) struct Playing(PlayState);

impl Playing {
    /// Says so when play has ended in a way that was not asked for.
    pub(crate) fn follow(&mut self, game: &mut Game) {
        let now = game.play();
        let before = std::mem::replace(&mut self.0, now);
        if before.playing && !now.playing && !before.restores {
            let words = "Only your body was put back: the level is restored when you play alone";
            game.notify(Notice::Info, words);
        } else if before.restores && now.playing && !now.restores {
            let words = "Somebody joined, so play cannot be paused or put back while they are here";
            game.notify(Notice::Info, words);
        }
    }
}

/// The toolbox's button that starts and stops.
pub(crate) fn play_button(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let (icon, label) = match game.play().playing {
        true => (icons::STOP, "Stop"),
        false => (icons::PLAY, PLAY.label),
    };
    labelled_button(ui, editor, game, (icon, label), &PLAY);
}

/// A toolbox button that is lit and dead as its action's row is.
pub(crate) fn button(ui: &mut Ui, editor: &mut Editor, game: &mut Game, icon: Icon, of: &Action) {
    labelled_button(ui, editor, game, (icon, of.label), of);
}

fn labelled_button(
    ui: &mut Ui,
    editor: &mut Editor,
    game: &mut Game,
    (icon, label): (Icon, &str),
    action: &Action,
) {
    let mut button = (IconButton::new(icon, label).raised())
        .selected(action.checked.is_some_and(|checked| checked(editor, game)))
        .enabled(action.hindrance(editor, game).is_none());
    if let Some(chord) = action.chord(&game.preferences) {
        button = button.shortcut(chord);
    }
    if ui.add(button).clicked() {
        action.invoke(editor, game);
        ui.request_frame();
    }
}
