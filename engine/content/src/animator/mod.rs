//! The animator component: a state machine over a model's clips, whose items name each other.

mod problems;

use std::sync::Arc;

use glam::Vec2;

pub use self::problems::{Place, Problem};
use crate::wiring::{ArgumentKind, Wiring};

/// The input `play.STATE` cuts to a state.
pub const PLAY: &str = "play";
/// The input `fade.STATE` cross-fades to a state, in the seconds that it is passed.
pub const FADE: &str = "fade";
/// The input `set.PARAMETER` gives a number or a switch its value, or pulls a trigger.
pub const SET: &str = "set";
/// The output `onEntered.STATE` fires as a state begins to fade in.
pub const ON_ENTERED: &str = "onEntered";
/// The output `onEnded.STATE` fires each time that a state's clip reaches its end.
pub const ON_ENDED: &str = "onEnded";

crate::component! {
    /// Plays the clips of its object's model: a single one, or those of a state machine.
    "dh.animator" => pub struct Animator {
        /// The clip that plays while there are no states. Left empty, it is the model's first.
        clip: Arc<str> = "".into(),
        /// Whether that clip starts again at its end.
        #[label("Loop")]
        loops: bool = true,
        /// Multiplies the speed of every clip.
        #[range(0.0..=100.0)]
        speed: f32 = 1.0,
        /// The state that it starts in. Left empty, it is the first.
        default_state: Arc<str> = "".into(),
        /// The values that logic sets, and that conditions test.
        parameters: Vec<Parameter> = Vec::new(),
        /// What it can be doing.
        states: Vec<State> = Vec::new(),
        /// The ways between states. Those from Any State are tried first, and then the rest, in order.
        transitions: Vec<Transition> = Vec::new(),
        /// Where the graph shows Entry.
        entry_position: Vec2 = Vec2::new(-220.0, 0.0),
        /// Where the graph shows Any State.
        any_position: Vec2 = Vec2::new(-220.0, 100.0),
    }
    inputs { restart, setSpeed: number }
    outputs { onEntered, onEnded }
}

crate::component! {
    /// One thing that an animator can be doing.
    "state" => pub struct State {
        /// What transitions and wires call it.
        name: Arc<str> = "".into(),
        /// One of the model's clips. With none, the model stands as it is posed.
        clip: Arc<str> = "".into(),
        /// Multiplies the clip's speed. Below zero it plays backwards.
        #[range(-100.0..=100.0)]
        speed: f32 = 1.0,
        /// Whether the clip starts again at its end. Otherwise it holds its last pose.
        #[label("Loop")]
        loops: bool = true,
        /// Where the graph shows it.
        position: Vec2 = Vec2::ZERO,
    }
}

crate::component! {
    /// A way from one state to another. It is taken when its exit time has come and all its conditions hold.
    "transition" => pub struct Transition {
        /// The state that it leaves. Left empty, it is Any State.
        from: Arc<str> = "".into(),
        /// The state that it enters.
        to: Arc<str> = "".into(),
        /// How many passes of the clip go by first: 1 is its end. In a loop, up to 1 comes round in each pass.
        #[range(0.0..)]
        exit_time: Option<f32> = None,
        /// Seconds of cross-fade.
        #[range(0.0..)]
        #[unit("s")]
        duration: f32 = 0.25,
        /// Whether the new state can be left before the fade is over. Any State never waits.
        interruptible: bool = false,
        /// Whether one from Any State is also taken while already in its state.
        to_self: bool = false,
        /// What must hold.
        conditions: Vec<Condition> = Vec::new(),
    }
}

crate::choice! {
    /// What a parameter holds.
    pub enum ParameterKind {
        /// Any number.
        Number = "number",
        /// On or off.
        Switch = "switch",
        /// On from when it is pulled until a transition uses it.
        Trigger = "trigger",
    }
}

crate::component! {
    /// A value that logic sets, and that conditions test.
    "parameter" => pub struct Parameter {
        /// What conditions and wires call it.
        name: Arc<str> = "".into(),
        /// What it holds.
        kind: ParameterKind = ParameterKind::Number,
        /// What a number starts as.
        #[when("kind" = "number")]
        value: f32 = 0.0,
        /// Whether a switch starts on.
        #[when("kind" = "switch")]
        on: bool = false,
    }
}

crate::choice! {
    /// How a condition tests its parameter.
    pub enum Test {
        /// A switch is on, or a trigger has been pulled.
        On = "on",
        /// A switch is off.
        Off = "off",
        /// A number is more than the value.
        Greater = "greater",
        /// A number is less than the value.
        Less = "less",
        /// A number is the value.
        Equal = "equal",
        /// A number is not the value.
        Unequal = "unequal",
    }
}

crate::component! {
    /// A test of one parameter.
    "condition" => pub struct Condition {
        /// Its name.
        parameter: Arc<str> = "".into(),
        /// On and off are for a switch, on for a trigger, and the rest for a number.
        test: Test = Test::On,
        /// What a number is compared with.
        value: f32 = 0.0,
    }
}

/// The two kinds of item that have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// A [`State`].
    State,
    /// A [`Parameter`].
    Parameter,
}

impl Named {
    /// `state` or `parameter`.
    pub fn word(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Parameter => "parameter",
        }
    }

    /// Rewrites the signals of one object's wiring that name an item of the animator on `owner`.
    /// `is_own` says that the wiring is that object's too.
    pub fn rename_in(self, wiring: &mut Wiring, (owner, is_own): (&str, bool), names: [&str; 2]) {
        let [old, new] = names;
        let rewrite = |spelled: &mut Arc<str>, signals: &[&str]| match spelled.split_once('.') {
            Some((signal, name)) if name == old && signals.contains(&signal) => {
                *spelled = format!("{signal}.{new}").into();
            }
            _ => {}
        };
        let inputs: &[&str] = match self {
            Self::State => &[PLAY, FADE],
            Self::Parameter => &[SET],
        };
        for connection in &mut wiring.connections {
            if is_own && self == Self::State {
                rewrite(&mut connection.output, &[ON_ENTERED, ON_ENDED]);
            }
            let calls = connection.actions.iter_mut();
            let calls = calls.filter(|it| it.target.as_deref() == Some(owner));
            (calls.filter_map(|it| it.input.as_mut())).for_each(|input| rewrite(input, inputs));
        }
    }
}

impl Animator {
    /// The place of the state with this name.
    pub fn state(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|it| &*it.name == name)
    }

    /// The place of the parameter with this name.
    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|it| &*it.name == name)
    }

    /// The place of a state or a parameter.
    pub fn find(&self, kind: Named, name: &str) -> Option<usize> {
        match kind {
            Named::State => self.state(name),
            Named::Parameter => self.parameter(name),
        }
    }

    /// The place of the state that it starts in, if it has any.
    pub fn first_state(&self) -> Option<usize> {
        (!self.states.is_empty()).then(|| self.state(&self.default_state).unwrap_or(0))
    }

    /// Renames a state or a parameter, here and wherever the animator itself names it.
    pub fn rename(&mut self, kind: Named, old: &str, new: &str) -> Result<(), String> {
        let word = kind.word();
        let place = self.find(kind, old);
        let place = place.ok_or_else(|| format!("it has no {word} \"{old}\""))?;
        if new.trim().is_empty() {
            return Err(format!("a {word} needs a name"));
        }
        if new != old && self.find(kind, new).is_some() {
            return Err(format!("it has a {word} \"{new}\" already"));
        }
        let transitions = self.transitions.iter_mut();
        let (own, uses): (_, Vec<_>) = match kind {
            Named::State => {
                let ends = transitions.flat_map(|it| [&mut it.from, &mut it.to]);
                let uses = ends.chain([&mut self.default_state]);
                (&mut self.states[place].name, uses.collect())
            }
            Named::Parameter => {
                let conditions = transitions.flat_map(|it| &mut it.conditions);
                let uses = conditions.map(|it| &mut it.parameter);
                (&mut self.parameters[place].name, uses.collect())
            }
        };
        *own = new.into();
        // An empty name means Any State, or the first.
        let uses = uses
            .into_iter()
            .filter(|it| !old.is_empty() && &***it == old);
        uses.for_each(|name| *name = own.clone());
        Ok(())
    }
}

impl Parameter {
    /// What it starts as. A switch or a trigger that is on is 1.
    pub fn first(&self) -> f32 {
        match self.kind {
            ParameterKind::Number => self.value,
            ParameterKind::Switch => self.on.into(),
            ParameterKind::Trigger => 0.0,
        }
    }
}

impl ParameterKind {
    /// The tests that make sense of it.
    pub fn tests(self) -> &'static [Test] {
        match self {
            Self::Number => &[Test::Greater, Test::Less, Test::Equal, Test::Unequal],
            Self::Switch => &[Test::On, Test::Off],
            Self::Trigger => &[Test::On],
        }
    }

    /// What its input takes.
    pub fn takes(self) -> Option<ArgumentKind> {
        match self {
            Self::Number => Some(ArgumentKind::Number),
            Self::Switch => Some(ArgumentKind::Boolean),
            Self::Trigger => None,
        }
    }
}

impl Condition {
    /// Whether it holds of a parameter with this value.
    pub fn holds(&self, value: f32) -> bool {
        match self.test {
            Test::On => value != 0.0,
            Test::Off => value == 0.0,
            Test::Greater => value > self.value,
            Test::Less => value < self.value,
            Test::Equal => value == self.value,
            Test::Unequal => value != self.value,
        }
    }
}
