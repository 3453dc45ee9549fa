//! Runs a map's logic components, and the wires between them.

mod behaviour;
mod entity;
mod kinds;
mod signalling;
mod systems;
mod using;

use std::collections::VecDeque;
use std::sync::Arc;

use dh_content::ObjectId;
use dh_content::animator::Animator;
use dh_content::wiring::{self, Argument};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use self::behaviour::{Behaviour, Context};
use self::behaviour::{Kind, Output};
use self::entity::{Entity, Event};
use self::signalling::MOST_WAITING;
use self::signalling::Run;
pub(crate) use self::systems::Systems;
pub use self::systems::{Call, Rules, System, SystemContext};
pub use self::using::REACH;
pub use crate::room::{LogicRequest, LogicUpdate};
use crate::{Cursor, Delta, Handle, Object, PawnState, Refusal, Scene, Touch};

/// A wired output that fired.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fired {
    /// Whose output it is.
    pub object: ObjectId,
    /// The output, as its connection spells it.
    pub output: Arc<str>,
}

impl Fired {
    /// Whether it ran the connection that has this `output`.
    pub fn is(&self, output: &str) -> bool {
        *self.output == *output
    }
}

/// The state of every logic component. After being set aside, it catches up with the scene by itself.
pub(crate) struct Logic {
    kinds: Vec<Kind>,
    cursor: Cursor,
    /// Made when an object is first signalled, so a lamp that nothing switches costs nothing.
    entities: FxHashMap<ObjectId, Entity>,
    /// The entities that want ticks.
    awake: Vec<ObjectId>,
    has_started: bool,
    animates: bool,
    ticks: u64,
    /// The lists that one event is running, innermost last.
    stack: Vec<Run>,
    /// The lists that are held up, each with the tick on which it goes on, soonest first.
    waiting: VecDeque<(u64, Run)>,
    /// How often each object has fired in this event.
    firings: FxHashMap<ObjectId, u32>,
    reported: FxHashSet<String>,
    fired: FxHashSet<Fired>,
    news: Vec<LogicUpdate>,
    /// The calls that wait for the systems. With no systems there is no list.
    calls: Option<Vec<systems::Unheard>>,
    /// Kept between calls, so that a steady tick allocates nothing.
    changed: Vec<Handle>,
    outputs: Vec<Output>,
}

impl Logic {
    fn of(kinds: Vec<Kind>) -> Self {
        Self {
            kinds,
            cursor: Cursor::default(),
            entities: FxHashMap::default(),
            awake: Vec::new(),
            has_started: false,
            animates: false,
            ticks: 0,
            stack: Vec::new(),
            waiting: VecDeque::new(),
            firings: FxHashMap::default(),
            reported: FxHashSet::default(),
            fired: FxHashSet::default(),
            news: Vec::new(),
            calls: None,
            changed: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// Whether the passing of time will change anything.
    pub(crate) fn is_running(&self) -> bool {
        let has_calls = self.calls.as_ref().is_some_and(|calls| !calls.is_empty());
        !self.awake.is_empty() || !self.waiting.is_empty() || has_calls
    }

    /// The ticks that it has run.
    pub(crate) fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether it has had an animator, so that sessions need to know the time.
    pub(crate) fn animates(&self) -> bool {
        self.animates
    }

    /// Hands over what the room has not been told, oldest first.
    pub(crate) fn take_news(&mut self, into: &mut Vec<LogicUpdate>) {
        into.append(&mut self.news);
        self.fired.clear();
    }

    /// Catches up with the scene's edits, and starts the map if it has not started.
    pub(crate) fn follow(&mut self, scene: &mut Scene) {
        let mut changed = std::mem::take(&mut self.changed);
        match scene.changes(&mut self.cursor) {
            Delta::Some(handles) => changed.extend_from_slice(handles),
            Delta::Everything => {
                self.entities.retain(|id, _| scene.handle(id).is_some());
                let matters = |&handle: &Handle| self.matters(scene, handle);
                changed.extend(scene.handles().filter(matters));
            }
        }
        for handle in changed.drain(..) {
            if self.matters(scene, handle) {
                self.refresh(scene, handle);
            }
        }
        self.changed = changed;
        if !std::mem::replace(&mut self.has_started, true) {
            let handles = self.entities.keys().filter_map(|id| scene.handle(id));
            let mut handles: Vec<_> = handles.collect();
            handles.sort_by_key(|&handle| scene.order_key(handle));
            for handle in handles {
                self.raise(scene, handle, Event::Start);
            }
        }
    }

    /// Runs one tick: the last tick's touches, the waits that are over, and what is under way.
    pub(crate) fn tick(&mut self, scene: &mut Scene, touches: &[Touch]) {
        self.follow(scene);
        self.ticks += 1;
        // What wakes in this tick first moves in the next.
        let awake = self.awake.len();
        for touch in touches {
            self.raise(scene, touch.object, Event::Touch(*touch));
        }
        self.resume(scene);
        for index in 0..awake {
            if let Some(handle) = scene.handle(&self.awake[index]) {
                self.raise(scene, handle, Event::Tick);
            }
        }
        self.awake.retain(|id| {
            self.entities.get_mut(id).is_some_and(|entity| {
                entity.is_awake = entity.is_busy();
                entity.is_awake
            })
        });
    }

    /// Calls an input, as a wire would.
    pub(crate) fn call(
        &mut self,
        scene: &mut Scene,
        id: &ObjectId,
        input: &str,
        value: Option<Argument>,
    ) -> Result<(), Refusal> {
        self.follow(scene);
        let (handle, object) = enabled(scene, id)?;
        let library = scene.library().clone();
        let components = object.components().to_vec();
        let signal = (wiring::inputs(&components, library.registry()).resolve(id, input))
            .and_then(|signal| signal.accepts(value).map(|()| signal))
            .map_err(|reason| Refusal::invalid("logic.call", reason))?;
        if self.kinds.iter().all(|it| it.component != signal.component) {
            self.pass_on(id, (signal.component, signal.bare(input)), value);
            return Ok(());
        }
        let event = Event::Call {
            component: signal.component,
            input: signal.bare(input),
            value,
            user: None,
        };
        self.raise(scene, handle, event);
        Ok(())
    }

    /// Runs the wires of an output, as if it had fired.
    pub(crate) fn fire(
        &mut self,
        scene: &mut Scene,
        id: &ObjectId,
        output: &str,
    ) -> Result<(), Refusal> {
        self.follow(scene);
        let (handle, object) = enabled(scene, id)?;
        let signal = wiring::outputs(object.components(), scene.library().registry())
            .resolve(id, output)
            .map_err(|reason| Refusal::invalid("logic.fire", reason))?;
        self.wake(scene, handle);
        self.begin(
            scene,
            handle,
            (signal.component, signal.name, signal.subject),
        );
        self.run(scene);
        Ok(())
    }

    /// A player pressed Use.
    pub(crate) fn use_from(&mut self, scene: &mut Scene, pawn: &PawnState) {
        self.follow(scene);
        let Some(handle) = scene.usable(pawn.eye, pawn.yaw, pawn.pitch) else {
            return;
        };
        for (component, input) in using::USES.map(|it| (it.component, it.input)) {
            if scene
                .get(handle)
                .is_some_and(|it| using::offers(it, component))
            {
                let event = Event::Call {
                    component,
                    input,
                    value: None,
                    user: Some(pawn.eye),
                };
                self.raise(scene, handle, event);
            }
        }
    }

    /// Whether an object has an entity, or needs one before anything signals it.
    fn matters(&self, scene: &Scene, handle: Handle) -> bool {
        let is_eager = |object: &Object| {
            let mut eager = self.kinds.iter().filter(|kind| kind.is_eager);
            eager.any(|kind| {
                object
                    .components()
                    .iter()
                    .any(|it| *it.kind == *kind.component)
            })
        };
        scene.get(handle).is_some_and(is_eager) || self.entities.contains_key(scene.id(handle))
    }

    /// Makes an object's entity agree with the object, and shows it.
    fn refresh(&mut self, scene: &mut Scene, handle: Handle) {
        let id = scene.id(handle).clone();
        let Some(object) = scene.get(handle).filter(|object| object.active()) else {
            self.entities.remove(&id);
            self.awake.retain(|each| *each != id);
            self.waiting.retain(|(_, run)| run.source != id);
            return Entity::default().show(scene, handle);
        };
        let entity = self.entities.entry(id.clone()).or_default();
        if entity.read(object, &self.kinds) {
            let stands = |run: &Run| run.source != id || entity.wires.contains(&run.wire);
            self.waiting.retain(|(_, run)| stands(run));
            self.animates |= object.carries::<Animator>();
        }
        if entity.rouse() {
            self.awake.push(id);
        }
        entity.show(scene, handle);
    }

    /// Gives an enabled object its entity, if it has none.
    fn wake(&mut self, scene: &Scene, handle: Handle) {
        if let Some(object) = scene.get(handle).filter(|object| object.active())
            && !self.entities.contains_key(object.id())
        {
            let entity = self.entities.entry(object.id().clone()).or_default();
            entity.read(object, &self.kinds);
        }
    }
}

fn enabled<'a>(scene: &'a Scene, id: &ObjectId) -> Result<(Handle, &'a Object), Refusal> {
    let found = scene.handle(id).and_then(|it| Some((it, scene.get(it)?)));
    match found.ok_or_else(|| Refusal::missing(id))? {
        (_, object) if !object.active() => Err(Refusal::invalid(id, "it is disabled")),
        found => Ok(found),
    }
}
