//! What a game built on the engine adds to its client: rules, a HUD, and a turn in each frame.

use std::cell::RefCell;

use dh_world::Replica;
use dh_world::logic::Rules;
use halcyon::Ui;

use crate::{Client, Game};

type Hud = Box<dyn FnMut(&mut Ui, &Game)>;
type EachFrame = Box<dyn FnMut(&mut Ui, &mut Game)>;

#[derive(Default)]
pub(crate) struct Gameplay {
    rules: Option<Rules>,
    huds: RefCell<Vec<Hud>>,
    each_frame: Vec<EachFrame>,
}

impl Client {
    /// The same game under these rules, which hold in every room that it runs itself. In a room
    /// that it joins, the host's hold.
    pub fn with_rules(mut self, rules: Rules) -> Self {
        let game = self.game();
        game.replica.set_rules(&rules);
        game.gameplay.rules = Some(rules);
        self
    }

    /// The same game with a HUD, which is described in the picture's rectangle whenever the view is
    /// the player's: in play, and in the editor's Play Here.
    pub fn with_hud(mut self, hud: impl FnMut(&mut Ui, &Game) + 'static) -> Self {
        self.game().gameplay.huds.get_mut().push(Box::new(hud));
        self
    }

    /// The same game, which calls `frame` in each frame, in play and in the editor alike.
    pub fn with_frame(mut self, frame: impl FnMut(&mut Ui, &mut Game) + 'static) -> Self {
        self.game().gameplay.each_frame.push(Box::new(frame));
        self
    }
}

impl Game {
    /// Puts a room that this game is about to enter under its rules.
    pub(crate) fn rule(&self, replica: &mut Replica) {
        if let Some(rules) = &self.gameplay.rules {
            replica.set_rules(rules);
        }
    }

    pub(crate) fn show_huds(&self, ui: &mut Ui) {
        // A HUD that finishes a picture of its own is not described inside itself.
        if let Ok(mut huds) = self.gameplay.huds.try_borrow_mut() {
            for (index, hud) in huds.iter_mut().enumerate() {
                ui.scope(index, |ui| hud(ui, self));
            }
        }
    }

    pub(crate) fn run_gameplay(&mut self, ui: &mut Ui) {
        let mut all = std::mem::take(&mut self.gameplay.each_frame);
        for (index, frame) in all.iter_mut().enumerate() {
            ui.scope(index, |ui| frame(ui, self));
        }
        self.gameplay.each_frame = all;
    }
}
