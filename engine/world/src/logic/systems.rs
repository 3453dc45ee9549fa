//! A game's own rules: the systems that see the whole room, and the behaviours of its components.

use std::sync::Arc;

use dh_content::ObjectId;
use dh_content::wiring::Argument;

use super::behaviour::Kind;
use super::{Behaviour, Logic, MOST_WAITING, kinds};
use crate::{Handle, PawnState, PeerId, Played, Refusal, Scene, TICK};

/// Game code that runs on the server, and sees all of its room.
///
/// What it does is play: every session sees it, and it is never pending, saved or undone. It is
/// made anew for each map and for each Play Here, and lives through a Build.
pub trait System: Send + 'static {
    /// One [`TICK`] passed while somebody was playing. It runs after the map's logic and before physics.
    fn tick(&mut self, context: &mut SystemContext);

    /// An input was called, of a component that has no [`Behaviour`]. Every system hears it, also
    /// while everybody edits.
    fn call(&mut self, _context: &mut SystemContext, _call: Call) {}
}

/// A call of an input, by a wire or by `logic.call`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// Whose input it is.
    pub object: Handle,
    /// The `$type` of the component that declares it.
    pub component: &'a str,
    /// Its name, without the component's.
    pub input: &'a str,
    /// Of the type that the input declares.
    pub value: Option<Argument>,
}

/// What a [`System`] may see and do.
pub struct SystemContext<'a> {
    scene: &'a mut Scene,
    logic: &'a mut Logic,
    players: &'a [(PeerId, PawnState)],
}

impl SystemContext<'_> {
    /// The map, as edits and play have left it.
    pub fn scene(&self) -> &Scene {
        self.scene
    }

    /// The [logic clock](crate::Replica::logic_time).
    pub fn seconds(&self) -> f64 {
        self.logic.ticks as f64 * f64::from(TICK)
    }

    /// The bodies of those who are playing. One who edits is not among them.
    pub fn players(&self) -> &[(PeerId, PawnState)] {
        self.players
    }

    /// Says what play has made of an object, until it is said again or the object is disabled. The
    /// object's behaviours are laid over it.
    pub fn show(&mut self, object: Handle, played: Played) {
        self.logic.wake(self.scene, object);
        if let Some(entity) = self.logic.entities.get_mut(self.scene.id(object)) {
            entity.base = played;
            entity.show(self.scene, object);
        }
    }

    /// Runs the wires of one of an object's outputs.
    pub fn fire(&mut self, object: Handle, output: &str) -> Result<(), Refusal> {
        let id = self.scene.id(object).clone();
        self.logic.fire(self.scene, &id, output)
    }
}

/// All that a game adds to a server's tick.
#[derive(Clone, Default)]
#[must_use]
pub struct Rules {
    behaviours: Vec<Kind>,
    systems: Vec<Arc<dyn Fn() -> Box<dyn System> + Send + Sync>>,
}

impl Rules {
    /// The engine's own rules, and no more.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a component its behaviour, in place of any that it has.
    pub fn behaviour<B: Behaviour>(mut self) -> Self {
        self.behaviours.push(Kind::of::<B>());
        self
    }

    /// Adds a system, which runs after those added before it. `make` is called whenever a level starts.
    pub fn system<S: System>(mut self, make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        self.systems.push(Arc::new(move || Box::new(make())));
        self
    }

    /// The logic and the systems of a level that starts.
    pub(crate) fn start(&self) -> (Logic, Systems) {
        let mut all = kinds::standard();
        for kind in &self.behaviours {
            all.retain(|other| other.component != kind.component);
            all.push(*kind);
        }
        let systems = Systems {
            running: self.systems.iter().map(|make| make()).collect(),
            players: Vec::new(),
        };
        let mut logic = Logic::of(all);
        logic.calls = (!self.systems.is_empty()).then(Vec::new);
        (logic, systems)
    }
}

/// A call that waits for the systems to hear it.
pub(super) struct Unheard {
    object: ObjectId,
    component: String,
    input: String,
    value: Option<Argument>,
}

impl Logic {
    /// Keeps a call that no behaviour answers for the systems, if there are any.
    pub(super) fn pass_on(
        &mut self,
        object: &ObjectId,
        (component, input): (&str, &str),
        value: Option<Argument>,
    ) {
        // A system that fires its own input twice would double the list in each tick.
        if let Some(calls) = self.calls.as_mut().filter(|it| it.len() < MOST_WAITING) {
            calls.push(Unheard {
                object: object.clone(),
                component: component.to_owned(),
                input: input.to_owned(),
                value,
            });
        }
    }
}

/// The systems of one level.
pub(crate) struct Systems {
    running: Vec<Box<dyn System>>,
    players: Vec<(PeerId, PawnState)>,
}

impl Systems {
    pub(crate) fn see_players(&mut self, players: impl Iterator<Item = (PeerId, PawnState)>) {
        self.players.clear();
        self.players.extend(players);
    }

    /// Hands over the calls that have waited. Those that they set off wait for the next tick.
    pub(crate) fn hear_calls(&mut self, scene: &mut Scene, logic: &mut Logic) {
        for unheard in logic.calls.as_mut().map(std::mem::take).unwrap_or_default() {
            let is_active = |it: &Handle| scene.get(*it).is_some_and(|it| it.active());
            let Some(object) = scene.handle(&unheard.object).filter(is_active) else {
                continue;
            };
            let call = Call {
                object,
                component: &unheard.component,
                input: &unheard.input,
                value: unheard.value,
            };
            self.each(scene, logic, |system, context| system.call(context, call));
        }
    }

    pub(crate) fn tick(&mut self, scene: &mut Scene, logic: &mut Logic) {
        self.each(scene, logic, |system, context| system.tick(context));
    }

    fn each(
        &mut self,
        scene: &mut Scene,
        logic: &mut Logic,
        mut run: impl FnMut(&mut dyn System, &mut SystemContext),
    ) {
        let mut context = SystemContext {
            scene,
            logic,
            players: &self.players,
        };
        for system in &mut self.running {
            run(&mut **system, &mut context);
        }
    }
}
