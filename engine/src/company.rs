//! This player among the others in a room: the name, the news, and the verbs that manage it.

use std::sync::{Arc, LazyLock};

use dh_content::{Changes, ObjectId};
use dh_world::Request;
use dh_world::together::{Member, Room, RoomEvent, RoomRequest, SaveOrder, Viewpoint};
use halcyon::Ui;

use crate::console::queries::Run;
use crate::{Arguments, Game, Notice, Outcome, Preference, Verb, preferences, reply};

preferences! {
    pub(crate) const PREFERENCES;
    /// What the others in a room call you. Empty uses your login.
    NAME: str = Preference::text("client.name", "");
}

/// Seconds between the frames that keep a lock, and send a camera's last move.
const STREAMING_FRAME: f64 = 0.05;

pub(crate) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "room.who",
        usage: "",
        help: "Prints who is in the room, with their roles and selections, and who holds the source.",
        run: who,
    },
    Verb {
        name: "room.role",
        usage: "NAME admin|guest",
        help: "Gives somebody world authority, or takes it away.",
        run: |game, arguments| {
            let peer = game.member(arguments.word()?)?.peer;
            let admin = match arguments.word()? {
                "admin" => true,
                "guest" => false,
                other => return Err(format!("`{other}` is no role; say admin or guest")),
            };
            game.send(Request::Room(RoomRequest::Role { peer, admin }));
            Ok(None)
        },
    },
    Verb {
        name: "room.kick",
        usage: "NAME",
        help: "Puts somebody out of the room, and replaces the invite that they came by. Their edits stay.",
        run: |game, arguments| {
            let peer = game.member(arguments.word()?)?.peer;
            game.send(Request::Room(RoomRequest::Kick(peer)));
            Ok(None)
        },
    },
    Verb {
        name: "world.cheats",
        usage: "[0|1]",
        help: "Prints or sets whether guests may teleport, and enter the editor to look.",
        run: |game, arguments| {
            if arguments.is_empty() {
                return reply(&u8::from(game.authority().cheats));
            }
            let on = match arguments.word()? {
                "1" | "true" => true,
                "0" | "false" => false,
                other => return Err(format!("world.cheats takes 0 or 1, not `{other}`")),
            };
            game.send(Request::Room(RoomRequest::Cheats(on)));
            Ok(None)
        },
    },
];

fn who(game: &mut Game, _: &mut Arguments) -> Outcome {
    let room = game.room();
    let rows = room.members().map(|member| {
        let is = |other: Option<&Member>| other.is_some_and(|it| it.peer == member.peer);
        serde_json::json!({
            "name": member.name,
            "role": if member.admin { "admin" } else { "guest" },
            "you": is(room.me()),
            "host": member.host,
            "holder": is(room.holder()),
            "editing": member.editing,
            "selection": member.selection,
        })
    });
    reply(&rows.collect::<Vec<_>>())
}

impl Game {
    /// Who is here, who holds the source, and what is in whose hand.
    pub fn room(&self) -> &Room {
        self.replica.room()
    }

    /// The one in the room who has this name, in any case.
    pub fn member(&self, name: &str) -> Result<&Member, String> {
        let is_meant = |it: &&Member| it.name.to_lowercase() == name.to_lowercase();
        let found = self.room().members().find(is_meant);
        found.ok_or_else(|| format!("nobody here is called `{name}`; room.who lists them"))
    }

    /// How many times the room has gone to another map.
    pub fn switches(&self) -> u64 {
        self.replica.switches()
    }

    /// Says, in each frame of the editor, whether this machine has the map's source.
    pub fn declare_source(&mut self, found: bool) {
        self.replica.declare_source(found);
    }

    /// Shows the others this editor's camera and selection.
    pub fn show_presence(&mut self, selection: Arc<[ObjectId]>) {
        let (eye, rotation) = (self.view.camera.eye, self.view.camera.rotation);
        (self.replica).show_presence(Viewpoint { eye, rotation }, selection);
    }

    /// Brackets a scrub's edits, which the server takes back if this session cannot finish it.
    pub fn set_scrubbing(&mut self, is_scrubbing: bool) {
        self.replica.set_scrubbing(is_scrubbing);
    }

    /// The Saves that this session is to write as the holder, each with the serial for its report.
    pub fn take_save_orders(&mut self) -> Vec<(u64, SaveOrder)> {
        self.replica.take_save_orders()
    }

    /// What other machines have written since the last call, oldest first.
    pub fn take_colleagues_saves(&mut self) -> Vec<Arc<Changes>> {
        self.replica.take_colleagues_saves()
    }

    /// Call it before the replica's update, which sends the name.
    pub(crate) fn follow_name(&mut self) {
        static LOGIN: LazyLock<String> = LazyLock::new(|| {
            let variable = if cfg!(windows) { "USERNAME" } else { "USER" };
            std::env::var(variable).unwrap_or_default()
        });
        self.replica.set_name(match self.preferences.text(&NAME) {
            "" => &LOGIN,
            chosen => chosen,
        });
    }

    pub(crate) fn hear_room(&mut self) {
        for event in self.replica.take_room_events() {
            match event {
                RoomEvent::SaveEnded(Ok(message)) | RoomEvent::Built(message) => {
                    self.notify(Notice::Success, message);
                }
                RoomEvent::SaveEnded(Err(message)) | RoomEvent::Kicked(message) => {
                    self.notify(Notice::Refusal, message);
                }
                RoomEvent::Overwritten(message) => self.notify(Notice::Info, message),
                _ => {}
            }
        }
    }

    pub(crate) fn keep_streaming(&self, ui: &mut Ui) {
        if self.replica.is_streaming() {
            ui.request_frame_after(STREAMING_FRAME);
        }
    }
}
