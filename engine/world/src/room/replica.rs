//! One session's copy of the world, which changes only when the server says so.

use std::sync::{Arc, Mutex, OnceLock};

use dh_content::{Barcode, Library};
use dh_geometry::Pose;
use rustc_hash::FxHashSet;

use super::bodies::Bodies;
use super::clock::Clock;
use super::supply::{Supplier, Supply};
use super::{Answer, Authority, Link, LocalLink, Request, Server, Ticket, Update};
use crate::pawn::Pawn;
use crate::scene::Handles;
use crate::{Handle, Need, PawnState, Refusal, Scene};

/// One session's copy of the world. Everything that a frame shows is read from it, and everything that
/// a frame wants is sent through it.
pub struct Replica {
    pub(super) scene: Scene,
    pub(super) link: Box<dyn Link>,
    pub(super) supply: Supply,
    pub(super) room: super::together::Room,
    pub(super) outgoing: super::together::Outgoing,
    pub(super) sent: Ticket,
    /// The newest request that is still to be answered.
    pub(super) awaited: Option<Ticket>,
    pub(super) answers: Vec<Answer>,
    pub(super) authority: Authority,
    pub(super) editing: bool,
    clock: Clock,
    /// The pawn before and after the last tick.
    pawn: OnceLock<[PawnState; 2]>,
    pub(super) bodies: Bodies,
    pub(super) play: super::PlayState,
    pub(super) remote: Option<super::play::Remote>,
    pub(super) previewed: FxHashSet<Handle>,
    /// The answer that the previews of a finished drag are waiting for.
    previews_end: Option<Ticket>,
    pub(super) logic: super::logic::Heard,
    pub(super) water: super::water::Seen,
    solvers: crate::rigs::Solvers,
    pub(super) switches: u64,
    pub(super) bake_warning: Option<String>,
}

impl Replica {
    /// Opens a map on a server of this session's own.
    pub fn local(barcode: Barcode, library: Arc<Library>) -> Result<Self, Refusal> {
        let server = Server::new(Scene::new(barcode, library)?);
        let (link, scene) = LocalLink::host(Arc::new(Mutex::new(server)));
        Ok(Self::new(scene, link))
    }

    /// Follows a server, from the scene that it held when the link joined.
    pub fn new(scene: Scene, link: impl Link + 'static) -> Self {
        let mut replica = Self {
            play: Default::default(),
            remote: (!link.is_local()).then(Default::default),
            scene,
            link: Box::new(link),
            supply: Supply::default(),
            room: Default::default(),
            outgoing: Default::default(),
            sent: Ticket::default(),
            awaited: None,
            answers: Vec::new(),
            authority: Authority::default(),
            editing: false,
            clock: Clock::default(),
            pawn: OnceLock::new(),
            bodies: Bodies::default(),
            previewed: FxHashSet::default(),
            previews_end: None,
            water: Default::default(),
            solvers: Default::default(),
            switches: 0,
            bake_warning: None,
            logic: Default::default(),
        };
        replica.warn_of_bakes();
        replica.update(0.0);
        replica
    }

    /// Queues a request. Nothing changes before the next [`Self::update`].
    ///
    /// An edit that names an asset which the room lacks waits for the [supplier](Self::supply_from),
    /// and so do the requests after it.
    pub fn send(&mut self, request: Request) -> Ticket {
        let Some(request) = self.send_in_room(request) else {
            return self.sent;
        };
        if matches!(request, Request::Input(input) if self.predicts(input)) {
            return self.sent;
        }
        if matches!(request, Request::Input(_) | Request::Follow { .. }) {
            self.sent.0 += 1;
            self.link.send(self.sent, request);
            return self.sent;
        }
        self.hold(self.supply.needs(&request, &self.scene), Some(request))
    }

    /// Says who compiles the assets that the room lacks.
    pub fn supply_from(&mut self, supplier: Supplier) {
        self.supply.supplier = Some(supplier);
    }

    /// Has assets compiled from their files as they are now, and brought into the room.
    pub fn fetch(&mut self, needs: Vec<Need>) -> Ticket {
        self.hold(needs, None)
    }

    fn hold(&mut self, needs: Vec<Need>, request: Option<Request>) -> Ticket {
        self.sent.0 += 1;
        self.awaited = self.room.kicked().is_none().then_some(self.sent);
        self.supply.hold(self.sent, needs, request);
        self.supply.release(&mut *self.link);
        self.sent
    }

    /// Delivers the requests, lets time pass, and takes in what the server said. Call it between frames;
    /// zero seconds settles requests and simulates nothing.
    pub fn update(&mut self, seconds: f32) {
        self.stream(seconds);
        self.supply.release(&mut *self.link);
        self.logic.move_on();
        self.link.advance(seconds);
        let ticks = self.clock.advance(seconds);
        self.age_playback(seconds);
        self.water.let_time_pass(seconds, self.play.paused);
        while let Some(update) = self.link.receive() {
            if let Some(update) = self.follow_play(update)
                && let Err(refusal) = self.follow(update)
            {
                log::error!("this session's world is out of step with the server's: {refusal}");
            }
        }
        self.run_ahead(ticks);
        (self.bodies).stand_others(&mut self.scene, self.clock.phase(), &self.room);
        self.watch_the_water();
        self.show_animations();
        self.solvers.solve(&mut self.scene, seconds);
    }

    /// Whether any bone on a spring has yet to come to rest. Frames must keep coming until all have.
    pub fn springs_are_swinging(&self) -> bool {
        self.solvers.is_swinging()
    }

    /// The answers that have come since the last call, in the order of their requests.
    pub fn take_answers(&mut self) -> Vec<Answer> {
        std::mem::take(&mut self.answers)
    }

    /// Whether a request is still to be answered.
    pub fn is_waiting(&self) -> bool {
        self.awaited.is_some()
    }

    /// The newest request that is still to be answered.
    pub fn awaited(&self) -> Option<Ticket> {
        self.awaited
    }

    /// The world.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How many times the room has gone to another map. No [`Handle`] outlasts that.
    pub fn switches(&self) -> u64 {
        self.switches
    }

    /// What this session may do.
    pub fn authority(&self) -> Authority {
        self.authority
    }

    /// Whether the server has put this session in the editor.
    pub fn editing(&self) -> bool {
        self.editing
    }

    /// This session's pawn, smoothed between ticks. Before its first tick, it is where it will start.
    pub fn pawn(&self) -> PawnState {
        if let Some(predicted) =
            (self.remote.as_ref()).and_then(|it| it.predicted(self.clock.phase()))
        {
            return predicted;
        }
        let waiting = || [Pawn::start(&self.scene).state(); 2];
        let [from, to] = self.pawn.get_or_init(waiting);
        from.towards(to, self.clock.phase())
    }

    /// Stands this session's own body in the scene, for [pictures](Scene::depicted) alone. With no
    /// opacity it is not there, and its moves change nothing in the scene.
    pub fn show_own_body(&mut self, opacity: f32) {
        let state = match opacity > 0.0 {
            true => self.pawn(),
            false => PawnState::default(),
        };
        self.bodies
            .stand_own(&mut self.scene, state, opacity, &self.room);
    }

    /// Stands that body for a picture through its own eye: behind the lens, and with no head.
    pub fn show_own_body_from_within(&mut self) {
        let state = self.pawn();
        (self.bodies).stand_own_from_within(&mut self.scene, state, &self.room);
    }

    /// Says where this session's picture is taken from. A body that surrounds it is not drawn.
    pub fn look_from(&mut self, eye: glam::Vec3) {
        (self.bodies).look_from(eye, &mut self.scene, self.clock.phase(), &self.room);
    }

    /// Whether another player's body, or anything that is shown late, is on its way.
    pub fn others_are_moving(&self) -> bool {
        self.bodies.any_moving() || self.remote.as_ref().is_some_and(|it| it.is_playing_back())
    }

    /// Shows an object at a pose in this session alone, for the length of a drag. Whatever reads the
    /// scene sees it; pending and Save do not.
    pub fn preview(&mut self, handle: Handle, pose: Pose) {
        if self.previews_end.is_some() {
            self.clear_previews();
        }
        let shown = self.scene.get(handle).map(|each| each.properties().pose);
        if shown.is_some_and(|shown| shown != pose) && pose.matrix().is_finite() {
            self.previewed.insert(handle);
            self.outgoing.carry(handle);
            self.scene.set_preview(handle, Some(pose));
            self.water.waters.follow(&self.scene);
        }
    }

    /// Shows a box or a brush that was just previewed with its textures left behind in the world.
    pub fn preview_still_textures(&mut self, handle: Handle) {
        self.scene.preview_still_textures(handle);
    }

    /// Ends every preview. Send the drag's edits first: the previews then stand until those are
    /// answered, so that no frame shows the old pose.
    pub fn end_preview(&mut self) {
        self.let_go();
        self.previews_end = self.awaited;
        if self.previews_end.is_none() {
            self.clear_previews();
        }
    }

    pub(super) fn clear_previews(&mut self) {
        self.let_go();
        self.previews_end = None;
        for handle in self.previewed.drain() {
            self.scene.set_preview(handle, None);
        }
        self.water.waters.follow(&self.scene);
    }

    /// Forgets all that was about the last map.
    pub(super) fn begin_map(&mut self) {
        self.pawn = OnceLock::new();
        self.bodies.forget();
        self.switches += 1;
        self.room_switched();
    }

    fn follow(&mut self, update: Update) -> Result<(), Refusal> {
        let build = Arc::as_ptr(self.scene.library());
        let switches = self.switches;
        match update {
            Update::Edited(edits) => {
                for edit in edits.iter() {
                    self.scene.perform(edit)?;
                }
            }
            Update::Saved(changes) => {
                self.scene.mark_saved(&changes);
                self.room_saved(changes);
            }
            Update::Room(update) => self.follow_room(update),
            Update::Overlaid(edits) => self.scene.set_overlay(&edits),
            Update::Supplied(pallets) => self.scene.supply(&pallets),
            Update::Discarded => self.scene.discard()?,
            Update::Revised(library) => self.scene.revise(library)?,
            Update::Renamed(renamed) => self.scene.rename(&renamed)?,
            Update::Swapped(prepared) => self.scene.swap(&prepared, Handles::Held)?,
            Update::Switched(prepared) => {
                self.clear_previews();
                self.scene.switch(&prepared)?;
                self.begin_map();
            }
            Update::Arrived(snapshot) => self.arrive(&snapshot)?,
            Update::Editing(editing) => {
                self.editing = editing;
                self.outgoing.forget_editor();
            }
            Update::Logic(update) => self.logic.follow(update),
            Update::Authority(authority) => self.authority = authority,
            Update::Pawn { from, to } => self.pawn = [from, to].into(),
            Update::Joined(me) => {
                self.bodies.me = Some(me);
                self.room_joined(me);
                self.scene.clear_played();
            }
            Update::Body { peer, from, to } => self.bodies.moved(&mut self.scene, peer, [from, to]),
            Update::Play(_) => {}
            Update::Water(news) => self.water.hear(news),
            Update::Left(peer) => self.bodies.left(&mut self.scene, peer),
            Update::Played(news) => news.lay_over(&mut self.scene),
            Update::Answer(answer) => {
                self.room_answered(&answer);
                self.awaited.take_if(|awaited| *awaited <= answer.ticket);
                if self.previews_end.is_some_and(|end| end <= answer.ticket) {
                    self.clear_previews();
                }
                self.answers.extend(self.supply.explain(answer));
            }
        }
        if (build, switches) != (Arc::as_ptr(self.scene.library()), self.switches) {
            self.warn_of_bakes();
        }
        Ok(())
    }
}
