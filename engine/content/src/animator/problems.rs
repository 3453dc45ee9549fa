//! What is wrong with an animator. Nothing here is refused or dropped: it is kept, and does nothing.

use rustc_hash::FxHashMap;

use super::{Animator, Transition};
use crate::Clip;

/// The item of an animator that has a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// Its own fields.
    Whole,
    /// The state at this place in its list.
    State(usize),
    /// The transition.
    Transition(usize),
    /// The parameter.
    Parameter(usize),
}

/// Something wrong with an animator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Where.
    pub place: Place,
    /// What, in words that stand alone.
    pub message: String,
}

type Places<'a> = FxHashMap<&'a str, usize>;

impl Animator {
    /// What it names and its model's `clips` do not have.
    pub fn clip_problems(&self, clips: &[Clip]) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut say = |place, message| problems.push(Problem { place, message });
        let is_lost = |clip: &str| !clip.is_empty() && clips.iter().all(|it| &*it.name != clip);
        if self.states.is_empty() && is_lost(&self.clip) {
            let why = format!("the model has no clip \"{}\"", self.clip);
            say(Place::Whole, why);
        }
        for (index, state) in self.states.iter().enumerate() {
            if is_lost(&state.clip) {
                let (name, clip) = (&state.name, &state.clip);
                let why = format!("the model has no clip \"{clip}\" for the state \"{name}\"");
                say(Place::State(index), why);
            }
        }
        problems
    }

    /// What is wrong with it, whatever its model.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut say = |place, message| problems.push(Problem { place, message });
        let names = self.states.iter().map(|it| &*it.name);
        let states = places(names, "state", |at, why| say(Place::State(at), why));
        let names = self.parameters.iter().map(|it| &*it.name);
        let parameters = places(names, "parameter", |at, why| say(Place::Parameter(at), why));

        let default = &*self.default_state;
        if !default.is_empty() && !states.contains_key(default) {
            let why = format!("the default state \"{default}\" is gone, so it starts in the first");
            say(Place::Whole, why);
        }
        for (index, transition) in self.transitions.iter().enumerate() {
            if let Err(why) = self.check(transition, &states, &parameters) {
                let from = Some(&*transition.from).filter(|it| !it.is_empty());
                let (from, to) = (from.unwrap_or("Any State"), &transition.to);
                let why = format!("the transition from {from} to {to} is never taken: {why}");
                say(Place::Transition(index), why);
            }
        }
        problems
    }

    fn check(&self, way: &Transition, states: &Places, parameters: &Places) -> Result<(), String> {
        let from = Some(&way.from).filter(|it| !it.is_empty());
        let mut ends = from.into_iter().chain([&way.to]);
        if let Some(lost) = ends.find(|it| !states.contains_key(&***it)) {
            return Err(format!("there is no state \"{lost}\""));
        }
        for condition in &way.conditions {
            let name = &*condition.parameter;
            let place = parameters.get(name);
            let place = place.ok_or_else(|| format!("there is no parameter \"{name}\""))?;
            let tests = self.parameters[*place].kind.tests();
            if !tests.contains(&condition.test) {
                return Err(format!("its test does not suit the kind of \"{name}\""));
            }
        }
        if way.conditions.is_empty() && way.exit_time.is_none() {
            return Err("it needs a condition or an exit time".into());
        }
        Ok(())
    }
}

/// Where each name first comes.
fn places<'a>(
    names: impl Iterator<Item = &'a str>,
    word: &str,
    mut say: impl FnMut(usize, String),
) -> Places<'a> {
    let mut places = Places::default();
    for (index, name) in names.enumerate() {
        if name.is_empty() {
            say(index, format!("a {word} has no name"));
        } else if *places.entry(name).or_insert(index) != index {
            say(index, format!("a second {word} is called \"{name}\""));
        }
    }
    places
}
