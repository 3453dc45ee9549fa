//! What one session tells the room of itself: its name, its claim, its camera and its drag.

use std::sync::Arc;

use dh_content::{Changes, ObjectId};

use super::{MOST_SHOWN, Room, RoomEvent, RoomRequest, SaveOrder, Viewpoint};
use crate::{Answer, Handle, PeerId, Refusal, Replica, Request, TICK, Ticket};

/// Seconds between the poses of a hand that rests. They keep its lock, and make up for a lost one.
const HEARTBEAT: f32 = 0.25;
/// The fewest seconds between two poses. A frame that comes a little early still sends one.
const POSE_GAP: f32 = 0.75 * TICK;
/// The same for the camera and the selection.
const PRESENCE_GAP: f32 = 0.03;

#[derive(Default)]
pub(in crate::room) struct Outgoing {
    name: Stated<String>,
    source: Stated<bool>,
    view: Stated<Viewpoint>,
    selection: Stated<Arc<[ObjectId]>>,
    presence_wait: f32,
    /// The first objects of the drag in hand.
    hand: Vec<Handle>,
    hand_moved: bool,
    /// Seconds since the drag's last pose was sent, if one was.
    since_pose: Option<f32>,
    sequence: u64,
    is_scrubbing: bool,
}

/// A fact about this session, and whether the server has it.
struct Stated<T> {
    value: Option<T>,
    is_sent: bool,
}

impl<T> Default for Stated<T> {
    fn default() -> Self {
        let (value, is_sent) = (None, false);
        Self { value, is_sent }
    }
}

impl<T: Clone + PartialEq> Stated<T> {
    fn set(&mut self, value: T) {
        self.is_sent &= self.value.as_ref() == Some(&value);
        self.value = Some(value);
    }

    fn is_due(&self) -> bool {
        self.value.is_some() && !self.is_sent
    }

    fn take_due(&mut self) -> Option<T> {
        let was_sent = std::mem::replace(&mut self.is_sent, true);
        self.value.as_ref().filter(|_| !was_sent).cloned()
    }
}

impl Outgoing {
    /// The server drops these when the session leaves the editor, and on another map.
    pub(in crate::room) fn forget_editor(&mut self) {
        (self.source, self.view, self.selection) = Default::default();
    }

    /// Hears that an object is previewed at a new pose.
    pub(in crate::room) fn carry(&mut self, handle: Handle) {
        self.hand_moved = true;
        if self.hand.len() < MOST_SHOWN && !self.hand.contains(&handle) {
            self.hand.push(handle);
        }
    }
}

impl Replica {
    /// Who is here, who holds the source, and what is in whose hand.
    pub fn room(&self) -> &Room {
        &self.room
    }

    /// Says what this session is called.
    pub fn set_name(&mut self, name: &str) {
        if self.outgoing.name.value.as_deref() != Some(name) {
            self.outgoing.name.set(name.to_owned());
        }
    }

    /// Says whether this machine has the map's source. Say it in each frame of the editor: it is
    /// sent when it is news.
    pub fn declare_source(&mut self, found: bool) {
        self.outgoing.source.set(found);
        if let Some(found) = self.outgoing.source.take_due() {
            let map = self.scene.barcode().clone();
            self.send(Request::Room(RoomRequest::Source { map, found }));
        }
    }

    /// Says where this editor looks from, and what it has selected. Nothing is sent while alone.
    pub fn show_presence(&mut self, view: Viewpoint, selection: Arc<[ObjectId]>) {
        self.outgoing.view.set(view);
        self.outgoing.selection.set(selection);
    }

    /// Whether time has to pass for the others to be told something, or for a lock to be kept.
    pub fn is_streaming(&self) -> bool {
        let outgoing = &self.outgoing;
        let is_due = outgoing.view.is_due() || outgoing.selection.is_due();
        (is_due || !outgoing.hand.is_empty()) && !self.room.is_alone()
    }

    /// What the person at this session has yet to hear.
    pub fn take_room_events(&mut self) -> Vec<RoomEvent> {
        std::mem::take(&mut self.room.events)
    }

    /// The Saves that this session is to write, each with the serial for its report.
    pub fn take_save_orders(&mut self) -> Vec<(u64, SaveOrder)> {
        std::mem::take(&mut self.room.orders)
    }

    /// What other machines have written since the last call, oldest first.
    pub fn take_colleagues_saves(&mut self) -> Vec<Arc<Changes>> {
        std::mem::take(&mut self.room.colleagues_saves)
    }

    /// Says that a scrub begins, before its first edit, or that it has ended, after its last.
    pub fn set_scrubbing(&mut self, is_scrubbing: bool) {
        let on = is_scrubbing && !self.room.is_alone();
        if std::mem::replace(&mut self.outgoing.is_scrubbing, on) || on {
            self.send(Request::Room(RoomRequest::Scrub(on)));
        }
    }

    /// Ends the drag for the others, and gives up its locks. Send its edits first.
    pub fn let_go(&mut self) {
        self.outgoing.hand.clear();
        if self.outgoing.since_pose.take().is_some() {
            self.outgoing.sequence += 1;
            let sequence = self.outgoing.sequence;
            self.send(Request::Room(RoomRequest::Release { sequence }));
        }
    }

    /// Takes a request that is not sent in the usual way, and gives back any other.
    pub(in crate::room) fn send_in_room(&mut self, request: Request) -> Option<Request> {
        let ticket = Ticket(self.sent.0 + 1);
        match (&request, &self.room.kicked) {
            (Request::Room(told), None) if !told.is_answered() => {
                // It keeps its place behind the edits that wait for their assets.
                self.supply.hold(ticket, Vec::new(), Some(request));
                self.supply.release(&mut *self.link);
            }
            (Request::Room(told), Some(_)) if !told.is_answered() => {}
            (Request::Edit { .. } | Request::Editing(_) | Request::Room(_), Some(reason)) => {
                let result = Err(Refusal::Kicked(reason.clone()));
                self.answers.push(Answer { ticket, result });
            }
            (_, Some(_)) => {}
            (other, None) => {
                match other {
                    Request::Room(RoomRequest::Save(_)) => self.room.asked.push(ticket),
                    Request::Saved(_) => self.room.announced.push(ticket),
                    _ => {}
                }
                return Some(request);
            }
        }
        self.sent = ticket;
        None
    }

    /// Hears that the baseline has moved, by anybody's write.
    pub(in crate::room) fn room_saved(&mut self, changes: Arc<Changes>) {
        self.room.colleagues_saves.push(changes);
    }

    pub(in crate::room) fn room_answered(&mut self, answer: &Answer) {
        let room = &mut self.room;
        (room.asked).retain(|it| *it != answer.ticket || answer.result.is_ok());
        let own = room.announced.extract_if(.., |it| *it == answer.ticket);
        if own.count() > 0 && answer.result.is_ok() {
            // A request's effect comes just before its answer.
            room.colleagues_saves.pop();
        }
    }

    pub(in crate::room) fn room_joined(&mut self, me: PeerId) {
        self.forget_room();
        self.room.me = Some(me);
        // What was saved before this session came may be missing from its copy of the source too.
        self.room.colleagues_saves.clone_from(&self.scene.saves);
        self.outgoing.forget_editor();
        self.outgoing.name.is_sent = false;
    }

    /// Sends what is due.
    pub(in crate::room) fn stream(&mut self, seconds: f32) {
        if self.room.kicked.is_some() {
            return;
        }
        if let Some(name) = self.outgoing.name.take_due() {
            self.send(Request::Room(RoomRequest::Hello { name }));
        }
        if self.room.is_alone() {
            return;
        }
        self.outgoing.presence_wait -= seconds;
        if self.outgoing.presence_wait <= 0.0 {
            let view = self.outgoing.view.take_due().map(RoomRequest::Look);
            let selection = self.outgoing.selection.take_due().map(RoomRequest::Select);
            self.outgoing.presence_wait = 0.0;
            for request in view.into_iter().chain(selection) {
                self.outgoing.presence_wait = PRESENCE_GAP;
                self.send(Request::Room(request));
            }
        }
        self.stream_drag(seconds);
    }

    fn stream_drag(&mut self, seconds: f32) {
        let outgoing = &mut self.outgoing;
        outgoing.since_pose = outgoing.since_pose.map(|since| since + seconds);
        let gap = if outgoing.hand_moved {
            POSE_GAP
        } else {
            HEARTBEAT
        };
        if outgoing.hand.is_empty() || outgoing.since_pose.is_some_and(|since| since < gap) {
            return;
        }
        (outgoing.since_pose, outgoing.hand_moved) = (Some(0.0), false);
        outgoing.sequence += 1;
        let objects = outgoing.hand.iter().filter_map(|it| self.scene.get(*it));
        let drag = RoomRequest::Drag {
            sequence: outgoing.sequence,
            poses: (objects.map(|it| (it.id().clone(), it.properties().pose))).collect(),
        };
        self.send(Request::Room(drag));
    }
}
