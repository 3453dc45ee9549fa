//! Runs the lists of calls and waits that outputs set off, and stops those that never end.

use std::sync::Arc;

use dh_content::ObjectId;
use dh_content::wiring::{self, Action, Connection};

use super::entity::Event;
use super::{Fired, Logic, LogicUpdate};
use crate::{Handle, Scene, TICK};

/// The most times that one object fires in answer to one event, with no wait in between.
pub(crate) const MOST_FIRINGS: u32 = 1000;

/// The most lists that are held up by waits at once.
pub(crate) const MOST_WAITING: usize = 10_000;

/// The most objects that the report of a loop names.
const MOST_NAMED: usize = 8;

/// A connection's actions, under way.
pub(super) struct Run {
    pub(super) source: ObjectId,
    pub(super) wire: Arc<Connection>,
    next: usize,
}

/// The whole ticks nearest to a time, and at least one.
pub(super) fn ticks_in(seconds: f32) -> u64 {
    ((seconds / TICK).round() as u64).max(1)
}

impl Logic {
    /// Tells an object of an event, and runs all that follows up to the first waits.
    pub(super) fn raise(&mut self, scene: &mut Scene, handle: Handle, event: Event) {
        self.deliver(scene, handle, event);
        self.run(scene);
    }

    /// Goes on with the lists whose waits are over, oldest first.
    pub(super) fn resume(&mut self, scene: &mut Scene) {
        while (self.waiting.front()).is_some_and(|(due, _)| *due <= self.ticks) {
            self.stack
                .extend(self.waiting.pop_front().map(|(_, run)| run));
            self.run(scene);
        }
    }

    /// Stacks the connections of an output, so that the first runs first.
    pub(super) fn begin(
        &mut self,
        scene: &Scene,
        handle: Handle,
        output: (&str, &str, Option<&str>),
    ) {
        let id = scene.id(handle);
        let (Some(entity), Some(object)) = (self.entities.get(id), scene.get(handle)) else {
            return;
        };
        let signals = wiring::outputs(object.components(), scene.library().registry());
        let means_it = |wire: &&Arc<Connection>| {
            let signal = signals.find(&wire.output);
            signal.is_some_and(|it| (it.component, it.name, it.subject) == output)
        };
        let before = self.stack.len();
        for wire in entity.wires.iter().filter(means_it) {
            let fired = Fired {
                object: id.clone(),
                output: wire.output.clone(),
            };
            if self.fired.insert(fired.clone()) {
                self.news.push(LogicUpdate::Fired(fired));
            }
            self.stack.push(Run {
                source: id.clone(),
                wire: wire.clone(),
                next: 0,
            });
        }
        self.stack[before..].reverse();
        if self.stack.len() > before {
            *self.firings.entry(id.clone()).or_default() += 1;
        }
    }

    /// Empties the stack. What a call sets off runs before the call after it.
    pub(super) fn run(&mut self, scene: &mut Scene) {
        while let Some(mut run) = self.stack.pop() {
            if self.firings.get(&run.source) > Some(&MOST_FIRINGS) {
                let why = format!("it fired more than {MOST_FIRINGS} times with no wait");
                self.stop_loop(scene, &why);
                break;
            }
            let wire = run.wire.clone();
            let Some(action) = wire.actions.get(run.next) else {
                continue;
            };
            run.next += 1;
            match action.wait {
                None => {
                    self.stack.push(run);
                    self.perform(scene, action);
                }
                Some(_) if self.waiting.len() >= MOST_WAITING => {
                    for (_, run) in &self.waiting {
                        *self.firings.entry(run.source.clone()).or_default() += 1;
                    }
                    let why = format!("more than {MOST_WAITING} lists were waiting");
                    self.stop_loop(scene, &why);
                }
                Some(seconds) => {
                    let due = self.ticks.saturating_add(ticks_in(seconds));
                    let place = self.waiting.partition_point(|(other, _)| *other <= due);
                    self.waiting.insert(place, (due, run));
                }
            }
        }
        self.firings.clear();
    }

    /// Makes a call. One whose target is gone, disabled or without the input does nothing.
    fn perform(&mut self, scene: &mut Scene, action: &Action) -> Option<()> {
        let handle = scene.handle(action.target.as_ref()?)?;
        let spelled = action.input.as_deref()?;
        let components = scene.get(handle)?.components();
        let signal = wiring::inputs(components, scene.library().registry()).find(spelled)?;
        signal.accepts(action.value).ok()?;
        let Some(kind) = (self.kinds.iter()).find(|kind| kind.component == signal.component) else {
            let input = (signal.component, signal.bare(spelled));
            self.pass_on(scene.id(handle), input, action.value);
            return Some(());
        };
        let event = Event::Call {
            component: kind.component,
            input: signal.bare(spelled),
            value: action.value,
            user: None,
        };
        self.deliver(scene, handle, event);
        Some(())
    }

    fn deliver(&mut self, scene: &mut Scene, handle: Handle, event: Event) {
        self.wake(scene, handle);
        let id = scene.id(handle);
        let (Some(entity), Some(object)) = (self.entities.get_mut(id), scene.get(handle)) else {
            return;
        };
        let seconds = self.ticks as f64 * f64::from(TICK);
        entity.answer((scene, handle, object), (event, seconds), &mut self.outputs);
        if entity.rouse() {
            self.awake.push(id.clone());
        }
        entity.show(scene, handle);
        while let Some((component, output, subject)) = self.outputs.pop() {
            self.begin(scene, handle, (component, output, subject.as_deref()));
        }
    }

    /// Drops what the objects that fired over and over have under way, and names them, once.
    fn stop_loop(&mut self, scene: &Scene, why: &str) {
        self.stack.clear();
        self.firings.retain(|_, count| *count > 1);
        (self.waiting).retain(|(_, run)| !self.firings.contains_key(&run.source));
        let handles = self.firings.keys().filter_map(|id| scene.handle(id));
        let mut names: Vec<_> = handles.map(|handle| scene.name(handle)).collect();
        names.sort_unstable();
        let mut named = names[..names.len().min(MOST_NAMED)].join(", ");
        if names.len() > MOST_NAMED {
            named += &format!(" and {} more", names.len() - MOST_NAMED);
        }
        let message = format!("A logic loop through {named} was stopped: {why}");
        if self.reported.insert(message.clone()) {
            self.news.push(LogicUpdate::Loop(message));
        }
    }
}
