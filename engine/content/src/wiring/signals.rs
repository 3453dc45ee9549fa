//! The signal table: what an object takes and fires, by its components.

use std::fmt::{self, Display, Formatter};

use super::{Argument, ArgumentKind};
use crate::animator::{self, Animator, ParameterKind};
use crate::schema::unknown;
use crate::{BakeZone, Collider, Component, Described, Description, FieldType, Registry};

/// An input or an output of one component. It prints in the shortest form that means it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signal<'a> {
    /// The component's `$type`.
    pub component: &'a str,
    /// Its name in that component.
    pub name: &'a str,
    /// The state or parameter that it is about, which follows its name: `play.Walk`.
    pub subject: Option<&'a str>,
    /// What an input takes.
    pub takes: Option<ArgumentKind>,
    /// What tells it from another of its object's by the same name.
    qualifier: Option<&'a str>,
}

/// The inputs or the outputs of one object. Reading them allocates nothing.
#[derive(Clone, Copy)]
pub struct Signals<'a> {
    registry: &'a Registry,
    components: &'a [Component],
    side: Side,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Input,
    Output,
}

/// What an object with these components can be asked to do.
pub fn inputs<'a>(components: &'a [Component], registry: &'a Registry) -> Signals<'a> {
    Signals {
        registry,
        components,
        side: Side::Input,
    }
}

/// What an object with these components can fire. A collider fires only as a trigger.
pub fn outputs<'a>(components: &'a [Component], registry: &'a Registry) -> Signals<'a> {
    Signals {
        side: Side::Output,
        ..inputs(components, registry)
    }
}

impl<'a> Signals<'a> {
    /// Each of them, in the order of the components.
    pub fn iter(self) -> impl Iterator<Item = Signal<'a>> {
        self.unqualified().map(move |signal| {
            if signal.qualifier.is_some() || signal.subject.is_some() {
                return signal;
            }
            let is_shared = |qualifier: Option<&str>| {
                self.unqualified().any(|other| {
                    other.component != signal.component
                        && (other.name, other.subject) == (signal.name, None)
                        && qualifier.is_none_or(|it| it == short(other.component))
                })
            };
            let mut forms = [None, Some(short(signal.component))].into_iter();
            let qualifier = forms.find(|form| !is_shared(*form));
            Signal {
                qualifier: qualifier.unwrap_or(Some(signal.component)),
                ..signal
            }
        })
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.unqualified().next().is_none()
    }

    /// The one that is spelled `open`, `mover.open` or `dh.mover.open`. Of several, the first.
    pub fn find(self, spelled: &str) -> Option<Signal<'a>> {
        self.iter().find(|signal| signal.is_spelled(spelled))
    }

    /// The one signal that `spelled` means on the object `id`, or why there is none.
    pub fn resolve(self, id: &str, spelled: &str) -> Result<Signal<'a>, String> {
        let mut found = self.iter().filter(|signal| signal.is_spelled(spelled));
        let word = self.side.word();
        match (found.next(), found.next()) {
            (Some(signal), None) => Ok(signal),
            (Some(first), Some(second)) => Err(format!(
                "\"{id}\" has more than one {word} \"{spelled}\"; write \"{first}\" or \"{second}\""
            )),
            _ if self.side == Side::Output && self.is_of_triggers(spelled) => Err(format!(
                "\"{id}\" is not a trigger, so it never fires \"{spelled}\"; set its collider's state to trigger"
            )),
            _ if self.is_empty() => Err(format!("\"{id}\" has no {word}s")),
            _ => {
                let names: Vec<_> = self.iter().map(|signal| signal.to_string()).collect();
                let names = names.join(", ");
                Err(format!(
                    "\"{id}\" has no {word} \"{spelled}\"; it has {names}"
                ))
            }
        }
    }

    fn is_of_triggers(self, spelled: &str) -> bool {
        let collider = self.registry.get(Collider::KIND).into_iter();
        let mut signals = collider.flat_map(|it| self.side.of(it));
        signals.any(|signal| signal.is_spelled(spelled))
    }

    fn unqualified(self) -> impl Iterator<Item = Signal<'a>> {
        let is_trigger =
            |it: &Component| it.get("state").and_then(|it| it.as_str()) == Some("trigger");
        (self.components.iter())
            .filter(move |it| !it.is_removal() && (&*it.kind != Collider::KIND || is_trigger(it)))
            .filter_map(move |it| Some((self.registry.get(&it.kind)?, it)))
            .flat_map(move |(description, it)| {
                let named = self.side.sets(it).chain(self.side.of_animator(it));
                self.side.of(description).chain(named)
            })
    }
}

impl Signal<'_> {
    /// Whether a wire that says `spelled` may mean it.
    pub fn is_spelled(&self, spelled: &str) -> bool {
        if let Some(subject) = self.subject {
            return spelled.split_once('.') == Some((self.name, subject));
        }
        match spelled.rsplit_once('.') {
            Some((qualifier, name)) => {
                name == self.name && [self.component, short(self.component)].contains(&qualifier)
            }
            None => spelled == self.name,
        }
    }

    /// What its component knows it by: a spelling of it, less any qualifier.
    pub fn bare<'s>(&self, spelled: &'s str) -> &'s str {
        let unqualified = spelled.rsplit_once('.').filter(|_| self.subject.is_none());
        unqualified.map_or(spelled, |(_, name)| name)
    }

    /// Whether a call may pass it `value`.
    pub fn accepts(&self, value: Option<Argument>) -> Result<(), String> {
        if self.takes == value.map(Argument::kind) {
            return Ok(());
        }
        let wanted = self.takes.map_or("no value", ArgumentKind::words);
        Err(match self.subject {
            Some(_) => format!("\"{self}\" takes {wanted}"),
            None => format!("\"{}\" takes {wanted}", self.name),
        })
    }
}

impl Display for Signal<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match (self.qualifier, self.subject) {
            (Some(qualifier), _) => write!(out, "{qualifier}.{}", self.name),
            (None, Some(subject)) => write!(out, "{}.{subject}", self.name),
            (None, None) => out.write_str(self.name),
        }
    }
}

impl Side {
    /// Whether any component at all has such a signal, and it takes `value`.
    pub(super) fn check_anywhere(
        self,
        spelled: &str,
        value: Option<Argument>,
        registry: &Registry,
    ) -> Result<(), String> {
        // Only the zone itself knows what its sets are called.
        let owner = spelled.rsplit_once('.').map(|(owner, _)| owner);
        let is_of_zone = [BakeZone::KIND, short(BakeZone::KIND)]
            .map(Some)
            .contains(&owner);
        if self == Self::Input && is_of_zone && value.is_none() {
            return Ok(());
        }
        // And only an animator its states and parameters.
        let name = spelled.split_once('.').map(|(name, _)| name);
        let takes = value.map(Argument::kind);
        let is_about_state = |it: &(&str, _)| (Some(it.0), it.1) == (name, takes);
        let sets = (self, name) == (Self::Input, Some(animator::SET));
        if self.about_states().iter().any(is_about_state)
            || (sets && takes != Some(ArgumentKind::Color))
        {
            return Ok(());
        }
        let all = || (registry.all(crate::Category::Component)).flat_map(|it| self.of(it));
        let outcomes = all().filter(|it| it.is_spelled(spelled));
        let best = outcomes.map(|it| it.accepts(value)).reduce(Result::or);
        best.unwrap_or_else(|| {
            let spell = |signal: Signal| match spelled.contains('.') {
                true => format!("{}.{}", short(signal.component), signal.name),
                false => signal.name.to_owned(),
            };
            let known: Vec<_> = all().map(spell).collect();
            Err(unknown(self.word(), spelled, known.iter().map(|it| &**it)))
        })
    }

    fn of(self, description: &Description) -> impl Iterator<Item = Signal<'_>> {
        let declared = match self {
            Self::Input => &description.inputs,
            Self::Output => &description.outputs,
        };
        declared.iter().map(|declared| {
            let (name, takes) = declared.split_once(':').unwrap_or((declared, ""));
            Signal {
                component: &description.kind,
                name,
                subject: None,
                takes: ArgumentKind::named(takes),
                qualifier: None,
            }
        })
    }

    /// Each named set of a bake zone is an input, which is always spelled with its qualifier.
    fn sets(self, component: &Component) -> impl Iterator<Item = Signal<'_>> {
        let is_wanted = self == Self::Input && &*component.kind == BakeZone::KIND;
        let sets = is_wanted
            .then(|| component.get("sets")?.as_list())
            .flatten();
        let names =
            (sets.into_iter().flatten()).filter_map(|set| set.as_object()?.get("name")?.as_str());
        names.filter(|name| !name.is_empty()).map(|name| Signal {
            component: BakeZone::KIND,
            name,
            subject: None,
            takes: None,
            qualifier: Some(short(BakeZone::KIND)),
        })
    }

    /// The signals that an animator has for each of its states, and what they take.
    fn about_states(self) -> &'static [(&'static str, Option<ArgumentKind>)] {
        match self {
            Self::Input => &[
                (animator::PLAY, None),
                (animator::FADE, Some(ArgumentKind::Number)),
            ],
            Self::Output => &[(animator::ON_ENTERED, None), (animator::ON_ENDED, None)],
        }
    }

    fn of_animator(self, component: &Component) -> impl Iterator<Item = Signal<'_>> {
        let items = move |key: &str, is_wanted: bool| {
            let is_wanted = is_wanted && &*component.kind == Animator::KIND;
            let list = is_wanted.then(|| component.get(key)?.as_list()).flatten();
            let items = list.into_iter().flatten().filter_map(|it| it.as_object());
            let named = items.filter_map(|it| Some((it.get("name")?.as_str()?, it)));
            named.filter(|(name, _)| !name.is_empty())
        };
        let signal = |name, subject, takes| Signal {
            component: Animator::KIND,
            name,
            subject: Some(subject),
            takes,
            qualifier: None,
        };
        let parameters = items("parameters", self == Self::Input).map(move |(name, fields)| {
            let kind = fields.get("kind").and_then(ParameterKind::from_value);
            let takes = kind.unwrap_or(ParameterKind::Number).takes();
            signal(animator::SET, name, takes)
        });
        parameters.chain(self.about_states().iter().flat_map(move |&(name, takes)| {
            items("states", true).map(move |(state, _)| signal(name, state, takes))
        }))
    }

    fn word(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
        }
    }
}

/// `mover` for `dh.mover`.
fn short(kind: &str) -> &str {
    kind.rsplit_once('.').map_or(kind, |(_, name)| name)
}
