//! Host and Join: opening this session's room to others, and going to somebody else's.

mod boxes;
mod trip;

use std::path::PathBuf;

use dh_compiler::MapSource;
use dh_engine::{Arguments, Game, Notice, Outcome, Verb, reply};
use dh_world::net::{Connection, Invite, ListenOptions, Store};
use halcyon::Ui;

use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::maps::{self, Destination};
use crate::questions::Question;
use boxes::{HostBox, JoinBox};
pub(crate) use trip::Trip;
use trip::Underway;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[&HOST, &JOIN, &STOP, &LEAVE],
    verbs: &[
        Verb {
            name: "room.host",
            usage: "[ADDR]",
            help: "Opens this room to others, on loopback unless told otherwise, and prints its invites.",
            run: |editor, game, arguments| {
                let address = optional(arguments)?;
                if game.listener().is_none() || address.is_some() {
                    host(editor, game, address.as_deref().unwrap_or("0"), "")?;
                }
                let invites = game.listener().ok_or(NOT_HOSTING)?.invites();
                let (admin, guest) = (invites.admin.to_string(), invites.guest.to_string());
                reply(&serde_json::json!({ "admin": admin, "guest": guest }))
            },
        },
        Verb {
            name: "room.join",
            usage: "INVITE [WORKSPACE]",
            help: "Goes to the room of an invite. It asks first about unsaved edits.",
            run: |editor, game, arguments| {
                let invite = arguments.word()?.to_owned();
                join(
                    editor,
                    game,
                    &invite,
                    optional(arguments)?.map(PathBuf::from),
                )
            },
        },
        Verb {
            name: "room.connection",
            usage: "",
            help: "Prints whether this session is alone, hosting, joined, rejoining or out of its room.",
            run: |_, game, _| {
                reply(&match game.remote().map(|link| link.connection()) {
                    Some(Connection::Rejoining(_)) => "rejoining",
                    Some(Connection::Ended(_)) => "out",
                    Some(_) => "joined",
                    None if game.listener().is_some() => "hosting",
                    None => "alone",
                })
            },
        },
    ],
    frame: &[(Phase::Dialogs, frame)],
    is_busy: |editor| editor.network.is_busy(),
    ..Feature::EMPTY
};

pub(crate) const ROWS: &[&Action] = &[&HOST, &STOP, &JOIN, &LEAVE];

const NOT_HOSTING: &str = "This session is not hosting";
const ELSEWHERE: &str = "This session is in somebody else's room";

const HOST: Action = Action {
    verb: "editor.host",
    label: "Host…",
    help: "Opens this room to others, and shows the invites.",
    obstacle: |_, game| game.remote().map(|_| Obstacle::Refused(ELSEWHERE)),
    run: |editor, _| editor.network.host_box = Some(HostBox::default()),
    ..Action::PLAIN
};

const STOP: Action = Action {
    verb: "room.stopHosting",
    label: "Stop Hosting",
    help: "Closes this room to others. Their edits stay, and the invites stop working.",
    obstacle: |_, game| (game.listener().is_none()).then_some(Obstacle::Refused(NOT_HOSTING)),
    run: |_, game| {
        if let Err(cause) = game.listen(None) {
            game.notify(Notice::Refusal, cause.to_string());
        }
    },
    ..Action::PLAIN
};

const JOIN: Action = Action {
    verb: "editor.join",
    label: "Join…",
    help: "Asks for an invite, and goes to its room.",
    obstacle: maps::is_occupied,
    run: |editor, _| editor.network.join_box = Some(JoinBox::new(&editor.map)),
    ..Action::PLAIN
};

const LEAVE: Action = Action {
    verb: "room.leave",
    label: "Leave Room",
    help: "Goes back to the map that was open before. The room keeps its unsaved edits.",
    obstacle: |editor, game| match game.remote() {
        Some(_) => maps::is_occupied(editor, game),
        None => Some(Obstacle::Refused("This session has joined no room")),
    },
    run: |editor, game| maps::go_or_say_why(editor, game, Destination::Room(Trip::Home)),
    ..Action::PLAIN
};

#[derive(Default)]
pub(crate) struct Network {
    host_box: Option<HostBox>,
    join_box: Option<JoinBox>,
    /// It starts on the next frame.
    wanted: Option<Trip>,
    underway: Option<Underway>,
    /// The source of the map that the game is about to switch to.
    arriving: Option<MapSource>,
    /// The map that was open before the first room was joined.
    home: Option<MapSource>,
    /// How many replaced invites the host has been told of.
    renewals: u32,
}

impl Network {
    /// Goes, now that no work is unsaved or the user has given it up.
    pub(crate) fn set_out(&mut self, trip: Trip) {
        self.wanted = Some(trip);
    }

    /// Hears that the session is on another map, and gives its source if a trip led there.
    pub(crate) fn switched(&mut self) -> Option<MapSource> {
        self.arriving.take()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.underway.is_some()
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.host_box.is_some() || self.join_box.is_some()
    }
}

fn optional(arguments: &mut Arguments) -> Result<Option<String>, String> {
    let word = (!arguments.is_empty()).then(|| arguments.word().map(str::to_owned));
    word.transpose()
}

fn store(workspace: &dh_compiler::Workspace) -> Store {
    Store::in_folder(workspace.cache().join("rooms"))
}

fn host(editor: &Editor, game: &mut Game, address: &str, advertised: &str) -> Result<(), String> {
    if game.listener().is_some() {
        return Err("this session is hosting already; room.stopHosting first".to_owned());
    }
    let mut options = ListenOptions::default();
    options.address = ListenOptions::parse_address(address)?;
    options.advertised = Some(advertised.trim().to_owned()).filter(|it| !it.is_empty());
    options.store = store(&editor.map.workspace);
    let address = options.address;
    (game.listen(Some(options))).map_err(|cause| format!("cannot listen on {address}: {cause}"))
}

fn join(editor: &mut Editor, game: &mut Game, invite: &str, sources: Option<PathBuf>) -> Outcome {
    let invite: Invite = invite.parse()?;
    if (game.listener()).is_some_and(|own| own.invites().admin.certificate == invite.certificate) {
        return Err("that invite is to this session's own room".to_owned());
    }
    if let Some(folder) = sources.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(format!("{}: it is no folder", folder.display()));
    }
    maps::go(editor, game, Destination::Room(Trip::Join(invite, sources)))
}

/// Sees a trip through, and shows the box that is up.
pub(crate) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let network = &mut editor.network;
    let renewals = game.listener().map_or(0, |it| it.renewals());
    if std::mem::replace(&mut network.renewals, renewals) < renewals {
        let words = "The invite that they came by no longer works. File ▸ Host… has the new one";
        game.notify(Notice::Info, words);
    }
    if let Some(trip) = network.wanted.take() {
        let home = network.home.clone();
        network.underway = Some(Underway::start(ui, trip, &editor.map, home));
    }
    if let Some(underway) = &network.underway {
        let Some(outcome) = underway.show(ui) else {
            return;
        };
        network.underway = None;
        match (outcome, &mut network.join_box) {
            (Ok(Some(arrival)), _) => {
                if game.remote().is_none() {
                    network.home = Some(editor.map.source.clone());
                }
                if game.remote().is_some() && arrival.replica.remote().is_none() {
                    game.notify(Notice::Info, "You have left the room");
                }
                editor.map.whereabouts.set(&arrival.source);
                editor.map.sources = arrival.sources;
                (network.arriving, network.join_box) = (Some(arrival.source), None);
                game.move_to(arrival.replica);
            }
            (Ok(None), _) => {}
            (Err(why), Some(join_box)) => join_box.objection = Some(why),
            (Err(why), None) => game.notify(Notice::Refusal, why),
        }
        return ui.request_frame();
    }

    let (mut host_box, mut join_box) = (network.host_box.take(), network.join_box.take());
    if (host_box.is_some() || join_box.is_some()) && !Question::HostOrJoin.is_hidden(editor) {
        let is_shut = match host_box.is_some() {
            true => host_box.take_if(|it| it.show(ui, editor, game)).is_some(),
            false => join_box.take_if(|it| it.show(ui, editor, game)).is_some(),
        };
        if is_shut {
            ui.request_frame();
        }
    }
    (editor.network.host_box, editor.network.join_box) = (host_box, join_box);
}
