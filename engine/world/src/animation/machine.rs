//! The server's side of an animator: it takes signals, and follows transitions.

use std::sync::Arc;

use dh_content::animator::{self, Animator, Parameter, ParameterKind, Transition};
use dh_content::wiring::Argument;

use super::{Animation, Stint};
use crate::logic::{Behaviour, Context};
use crate::{Object, Played};

/// The most states that are blended. Past that, the faintest is dropped.
const MOST_STINTS: usize = 8;
/// What rounding leaves of a whole pass.
const SLACK: f64 = 1e-5;

pub(crate) struct Machine {
    animator: Animator,
    animation: Arc<Animation>,
    /// What a wire has set, on top of the component's own.
    speed: f32,
    /// How far the current state had come when the transitions were last tried.
    passes: f64,
    /// Whether it is to begin in its default state, as soon as it knows the time.
    restarts: bool,
    /// Whether its component or its model may have changed.
    is_stale: bool,
    is_busy: bool,
}

impl Behaviour for Machine {
    type Component = Animator;
    const IS_EAGER: bool = true;

    fn new(animator: Animator) -> Self {
        let parameters = animator.parameters.iter().map(Parameter::first).collect();
        let stints = Vec::new();
        Self {
            animator,
            animation: Arc::new(Animation { stints, parameters }),
            speed: 1.0,
            passes: 0.0,
            restarts: true,
            is_stale: false,
            is_busy: true,
        }
    }

    /// It goes on from where it is, unless that is gone or it has a new default state.
    fn edited(&mut self, animator: Animator) {
        let old = std::mem::replace(&mut self.animator, animator);
        let (new, animation) = (&self.animator, Arc::make_mut(&mut self.animation));
        let names = [&old, new].map(|it| it.parameters.iter().map(|it| &it.name).collect());
        let [old_names, new_names]: [Vec<_>; 2] = names;
        let value = |(index, parameter): (usize, &Parameter)| {
            let was = counterpart(&new_names, index, &old_names).filter(|&was| {
                let was = &old.parameters[was];
                (was.kind, was.first()) == (parameter.kind, parameter.first())
            });
            was.map_or(parameter.first(), |was| animation.parameters[was])
        };
        animation.parameters = new.parameters.iter().enumerate().map(value).collect();

        let names = [&old, new].map(|it| it.states.iter().map(|it| &it.name).collect());
        let [old_names, new_names]: [Vec<_>; 2] = names;
        let now_at = |was: Option<usize>| counterpart(&old_names, was?, &new_names);
        self.restarts |= now_at(old.first_state()) != new.first_state()
            || (new.states.is_empty() && !(old.states.is_empty() && old.clip == new.clip));
        for stint in &mut animation.stints {
            if let Some(place) = now_at(old.state(&stint.state)) {
                stint.state = new_names[place].clone();
            }
            let is_kept = old.transitions.len() == new.transitions.len();
            stint.transition = stint.transition.filter(|_| is_kept);
        }
        let is_lost = |it: &Stint| !new.states.is_empty() && new.state(&it.state).is_none();
        self.restarts |= animation.current().is_some_and(is_lost);
    }

    fn object_changed(&mut self) {
        (self.is_stale, self.is_busy) = (true, true);
    }

    fn start(&mut self, context: &mut Context) {
        self.catch_up(context);
    }

    /// Transitions wait for the next tick, so that one list of calls can set several parameters.
    fn call(&mut self, input: &str, value: Option<Argument>, context: &mut Context) {
        let number = match value {
            Some(Argument::Number(number)) => Some(number),
            Some(Argument::Boolean(on)) => Some(on.into()),
            _ => None,
        };
        if input == "restart" {
            *self = Self::new(std::mem::take(&mut self.animator));
        }
        self.catch_up(context);
        match input.split_once('.') {
            Some((animator::SET, name)) => {
                if let Some(place) = self.animator.parameter(name) {
                    Arc::make_mut(&mut self.animation).parameters[place] = number.unwrap_or(1.0);
                }
            }
            Some((_, name)) => {
                if let Some(place) = self.animator.state(name) {
                    self.enter(Some(place), number.unwrap_or(0.0), None, context);
                }
            }
            None if input == "setSpeed" => {
                self.speed = number.unwrap_or(1.0).clamp(0.0, 100.0);
                self.retune(context);
            }
            None => {}
        }
        self.is_busy = true;
    }

    fn is_busy(&self) -> bool {
        self.is_busy
    }

    fn tick(&mut self, context: &mut Context) {
        self.catch_up(context);
        let now = context.seconds;
        let is_whole = |it: &Stint| it.faded(now + SLACK) == 1.0;
        if let Some(hidden @ 1..) = self.animation.stints.iter().rposition(is_whole) {
            Arc::make_mut(&mut self.animation).stints.drain(..hidden);
        }
        let Some(current) = self.animation.current() else {
            return;
        };
        let passes = current.passes(now) + SLACK;
        let span = [std::mem::replace(&mut self.passes, passes), passes];
        if current.length.is_some() && crosses(span, 1.0, current.loops) {
            fire(context, animator::ON_ENDED, &current.state);
        }
        if let Some((index, target)) = self.choose(current, span) {
            return self.take(index, target, context);
        }
        let awaits = |it: &Transition| {
            self.leaves(it, current) && it.exit_time.is_some_and(|exit| passes < exit.into())
        };
        self.is_busy = self.animation.is_moving(now)
            || (current.rate > 0.0 && self.animator.transitions.iter().any(awaits));
    }

    fn show(&self, _: &Object, played: &mut Played) {
        played.animation = Some(self.animation.clone());
    }
}

impl Machine {
    fn catch_up(&mut self, context: &mut Context) {
        if std::mem::take(&mut self.restarts) {
            self.enter(self.animator.first_state(), 0.0, None, context);
        }
        if std::mem::take(&mut self.is_stale) {
            self.retune(context);
        }
    }

    fn leaves(&self, way: &Transition, current: &Stint) -> bool {
        match way.from.is_empty() {
            true => way.to_self || way.to != current.state,
            false => way.from == current.state,
        }
    }

    /// The places of the transition that is to be taken now, and of the state that it enters.
    fn choose(&self, current: &Stint, span: [f64; 2]) -> Option<(usize, usize)> {
        let Self { animator, .. } = self;
        let began = (current.transition).and_then(|it| animator.transitions.get(it as usize));
        let is_held = self.animation.stints.len() > 1 && began.is_some_and(|it| !it.interruptible);
        let is_due = |way: &Transition| match way.exit_time.map(f64::from) {
            Some(exit) if current.repeats() && exit <= 1.0 => crosses(span, exit, true),
            Some(exit) => span[1] >= exit,
            None => !way.conditions.is_empty(),
        };
        let holds = |way: &Transition| {
            way.conditions.iter().all(|condition| {
                animator.parameter(&condition.parameter).is_some_and(|at| {
                    (animator.parameters[at].kind.tests()).contains(&condition.test)
                        && condition.holds(self.animation.parameters[at])
                })
            })
        };
        let ways = animator.transitions.iter().enumerate();
        let from_any = ways.clone().filter(|(_, way)| way.from.is_empty());
        let own = ways.filter(|(_, way)| !way.from.is_empty() && !is_held);
        (from_any.chain(own))
            .filter(|(_, way)| self.leaves(way, current) && is_due(way) && holds(way))
            .find_map(|(index, way)| Some((index, animator.state(&way.to)?)))
    }

    fn take(&mut self, transition: usize, target: usize, context: &mut Context) {
        let way = &self.animator.transitions[transition];
        let tested =
            (way.conditions.iter()).filter_map(|it| self.animator.parameter(&it.parameter));
        for used in tested.filter(|&it| self.animator.parameters[it].kind == ParameterKind::Trigger)
        {
            Arc::make_mut(&mut self.animation).parameters[used] = 0.0;
        }
        self.enter(Some(target), way.duration, Some(transition as u32), context);
    }

    fn enter(&mut self, state: Option<usize>, fade: f32, by: Option<u32>, context: &mut Context) {
        let (now, name) = (
            context.seconds,
            state.map(|it| &self.animator.states[it].name),
        );
        let begun = Stint {
            state: name.cloned().unwrap_or_default(),
            transition: by,
            entered: now,
            fade: fade.max(0.0),
            since: now,
            ..Stint::default()
        };
        let stint = self.tuned(&begun, context);
        fire(context, animator::ON_ENTERED, &stint.state);
        let stints = &mut Arc::make_mut(&mut self.animation).stints;
        if fade <= 0.0 {
            stints.clear();
        } else if stints.len() >= MOST_STINTS {
            let faded = |&index: &usize| stints[index].faded(now).to_bits();
            let faintest = (1..stints.len()).min_by_key(faded).unwrap_or(0);
            stints.remove(faintest);
        }
        stints.push(stint);
        (self.passes, self.is_busy) = (0.0, true);
    }

    /// Has what is playing take up its states' fields and the model's clips, with no jump in time.
    fn retune(&mut self, context: &Context) {
        for index in 0..self.animation.stints.len() {
            let old = &self.animation.stints[index];
            let mut new = self.tuned(old, context);
            if new == *old {
                continue;
            }
            let now = context.seconds;
            let is_same_pass = (new.length, new.loops) == (old.length, old.loops);
            new.since = now;
            new.covered = match new.length {
                _ if new.clip != old.clip => 0.0,
                Some(length) if !is_same_pass => f64::from(old.progress(now) * length),
                _ => old.covered(now),
            };
            if index + 1 == self.animation.stints.len() && !(is_same_pass && new.clip == old.clip) {
                self.passes = new.passes(now) + SLACK;
            }
            Arc::make_mut(&mut self.animation).stints[index] = new;
        }
    }

    /// A stint with what its state says now. One whose state is gone fades out as it was.
    fn tuned(&self, stint: &Stint, context: &Context) -> Stint {
        let animator = &self.animator;
        let (scene, handle) = (context.scene, context.handle);
        let (clip, speed, loops) = match animator.state(&stint.state) {
            Some(place) => {
                let state = &animator.states[place];
                (state.clip.clone(), state.speed, state.loops)
            }
            None if !animator.states.is_empty() => return stint.clone(),
            None => {
                let first = scene
                    .playable(handle)
                    .first()
                    .filter(|_| animator.clip.is_empty());
                let clip = first.map_or(&animator.clip, |it| &it.name);
                (clip.clone(), 1.0, animator.loops)
            }
        };
        let length = scene.find_clip(handle, &clip).map(|(_, it)| it.duration);
        Stint {
            clip,
            rate: speed.abs() * animator.speed * self.speed,
            is_backwards: speed < 0.0,
            loops,
            length: length.filter(|&seconds| seconds > 0.0),
            ..stint.clone()
        }
    }
}

fn fire(context: &mut Context, output: &'static str, state: &Arc<str>) {
    if !state.is_empty() {
        context.fire_about(output, state);
    }
    context.fire(output);
}

/// Whether a count of passes went by `mark`, or in a loop by the same point of any pass.
fn crosses([before, after]: [f64; 2], mark: f64, loops: bool) -> bool {
    match loops {
        true => (after - mark).floor() > (before - mark).floor(),
        false => before < mark && after >= mark,
    }
}

/// The place in `others` of the name at `index`. If it is not there, it is taken to have been
/// renamed when a name that `names` lacks stands in its place.
fn counterpart(names: &[&Arc<str>], index: usize, others: &[&Arc<str>]) -> Option<usize> {
    let is_renamed = || names.len() == others.len() && !names.contains(&others[index]);
    let same = others.iter().position(|it| *it == names[index]);
    same.or_else(|| is_renamed().then_some(index))
}
