//! The one table of console verbs, and the way from a line to whoever answers it.

use dh_world::{Request, line};

use super::Client;
use crate::console::{Origin, queries, unknown_verb, verbs};
use crate::delta::DeltaStore;
use crate::{Arguments, Game, Notice, Outcome, Severity, Verb};

type Run = fn(&mut Client, &mut Arguments) -> Outcome;

const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "editor",
        usage: "",
        help: "Asks to enter or leave the editor.",
        run: |client, _| client.toggle_editing().map(|()| None),
    },
    Verb {
        name: "teleport",
        usage: "x y z",
        help: "Asks to put your body's feet at a point.",
        run: |client, arguments| {
            client.game.send(Request::Teleport(arguments.vector()?));
            Ok(None)
        },
    },
    Verb {
        name: "overlay",
        usage: "",
        help: "Opens or shuts the developer overlay, in play.",
        run: |client, _| {
            if client.game.is_editing() {
                return Err("the overlay belongs to play; here, use `editor.console`".to_owned());
            }
            client.game.paused = false;
            client.overlay.toggle(&mut client.game);
            Ok(None)
        },
    },
    Verb {
        name: "scene.save",
        usage: "",
        help: "Keeps what is hidden, switched and deleted for your next visit. The map's source stays as it is.",
        run: |client, _| client.use_deltas(DeltaStore::save),
    },
    Verb {
        name: "scene.forget",
        usage: "",
        help: "Drops what scene.save kept for this map.",
        run: |client, _| client.use_deltas(DeltaStore::forget),
    },
];

/// The engine's verbs and a module's, sorted by name.
pub(super) fn table(module: &[Verb<()>]) -> Vec<Verb<()>> {
    let edits = line::VERBS.iter().map(|verb| Verb {
        name: verb.name,
        usage: verb.usage,
        help: verb.help,
        run: (),
    });
    let mut all: Vec<Verb<()>> = edits
        .chain(VERBS.iter().map(Verb::described))
        .chain(queries::VERBS.iter().map(Verb::described))
        .chain(verbs::VERBS.iter().map(Verb::described))
        .chain(crate::logic::VERBS.iter().map(Verb::described))
        .chain(crate::animator::VERBS.iter().map(Verb::described))
        .chain(crate::company::VERBS.iter().map(Verb::described))
        .chain(crate::water::VERBS.iter().map(Verb::described))
        .chain([verbs::HELP])
        .chain(module.iter().copied())
        .collect();
    all.sort_by_key(|verb| verb.name);
    all
}

impl Client {
    /// Runs a console line. What it asks of the server is applied before the next frame.
    pub fn run(&mut self, text: &str) -> Outcome {
        self.dispatch(&line::split(text)?, &[])
    }

    /// Runs a line's words. `host` lists the verbs that the caller answers itself.
    pub(crate) fn dispatch(&mut self, words: &[String], host: &[Verb<()>]) -> Outcome {
        let Some((name, words)) = words.split_first() else {
            return Ok(None);
        };
        if name == line::SPAWN.name {
            let module = self.module.as_ref().filter(|_| !self.game.is_in_body());
            let place = module.and_then(|module| module.place_ahead(&self.game));
            return crate::spawning::spawn(&mut self.game, words, place);
        }
        if name == line::RELOAD.name {
            return crate::spawning::reload(&mut self.game, words);
        }
        if let Some(verb) = line::verb(name) {
            let edits = (verb.parse)(words, self.game.scene())?;
            self.game.edit(edits);
            return Ok(None);
        }
        if let Some(verb) = VERBS.iter().find(|verb| verb.name == name) {
            return (verb.run)(self, &mut Arguments::new(verb.described(), words)?);
        }
        let mut of_game = queries::VERBS
            .iter()
            .chain(verbs::VERBS)
            .chain(crate::logic::VERBS)
            .chain(crate::animator::VERBS)
            .chain(crate::company::VERBS)
            .chain(crate::water::VERBS);
        if let Some(verb) = of_game.find(|verb| verb.name == name) {
            return (verb.run)(
                &mut self.game,
                &mut Arguments::new(verb.described(), words)?,
            );
        }
        if let Some(verb) = self.module_verbs.iter().find(|verb| verb.name == name) {
            let mut arguments = Arguments::new(*verb, words)?;
            self.make_module();
            let module = self.module.as_mut().expect("a plug brought these verbs");
            return module.run(&mut self.game, &mut arguments);
        }
        let mut known = [self.game.verbs(), host].concat();
        known.sort_by_key(|verb| verb.name);
        if name == verbs::HELP.name {
            return verbs::help(&known, &mut Arguments::new(verbs::HELP, words)?);
        }
        Err(unknown_verb(name, &known))
    }

    pub(super) fn run_queued(&mut self) {
        for (line, origin) in std::mem::take(&mut self.game.queued) {
            self.game.console.add_typed(&line);
            match self.run(&line) {
                Ok(Some(answer)) => self.game.console.add_answer(&answer),
                Ok(None) => {}
                Err(refusal) if origin == Origin::Prompt => {
                    self.game.console.add(Severity::Error, "", &refusal);
                }
                Err(refusal) => self.game.notify(Notice::Refusal, refusal),
            }
        }
    }

    fn use_deltas(&mut self, act: fn(&DeltaStore, &mut Game) -> Result<(), String>) -> Outcome {
        let deltas = self.deltas.as_ref().ok_or("this game has no delta store")?;
        act(deltas, &mut self.game).map(|()| None)
    }
}
