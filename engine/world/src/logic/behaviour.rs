//! What a logic component does, and how that is registered by its type.

use dh_content::wiring::Argument;
use dh_content::{Component, Described};
use glam::Vec3;

use super::entity::Event;
use crate::{Object, Played, Touch};

/// The running state of one component on one object, and how it answers.
///
/// It is dropped when its object is disabled or deleted, or loses the component.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Behaviour: Send + 'static {
    /// The component that it runs.
    type Component: Described;

    /// Whether it is made as soon as its object is there. Otherwise it waits for a first signal,
    /// and misses the map's start.
    const IS_EAGER: bool = false;

    /// Its state when the map is loaded.
    fn new(component: Self::Component) -> Self;

    /// Its component's fields changed.
    fn edited(&mut self, component: Self::Component) {}

    /// The map started.
    fn start(&mut self, context: &mut Context) {}

    /// One of its inputs was called, with the type of value that the input declares.
    fn call(&mut self, input: &str, value: Option<Argument>, context: &mut Context) {}

    /// Something began or ended touching its object.
    fn touch(&mut self, touch: Touch, context: &mut Context) {}

    /// Whether it wants ticks.
    fn is_busy(&self) -> bool {
        false
    }

    /// One [`TICK`](crate::TICK) passed while it was busy.
    fn tick(&mut self, context: &mut Context) {}

    /// Says how its object looks in this state.
    fn show(&self, object: &Object, played: &mut Played) {}
}

/// What a [`Behaviour`] may see and do as it answers.
pub struct Context<'a> {
    /// Its object.
    pub object: &'a Object,
    /// The eye of the player whose Use key made this call.
    pub user: Option<Vec3>,
    pub(super) component: &'static str,
    pub(super) outputs: &'a mut Vec<(&'static str, &'static str)>,
}

impl Context<'_> {
    /// Fires one of its component's outputs, once it has answered.
    pub fn fire(&mut self, output: &'static str) {
        self.outputs.push((self.component, output));
    }
}

/// A registered [`Behaviour`].
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub(super) component: &'static str,
    pub(super) is_eager: bool,
    pub(super) make: fn(&Component) -> Box<dyn Running>,
}

impl Kind {
    pub(super) fn of<B: Behaviour>() -> Self {
        Self {
            component: B::Component::KIND,
            is_eager: B::IS_EAGER,
            make: |component| Box::new(B::new(B::Component::read(component))),
        }
    }
}

/// A [`Behaviour`] of any type.
pub(super) trait Running: Send {
    fn component(&self) -> &'static str;
    fn reread(&mut self, component: &Component);
    fn answer(&mut self, event: Event, context: &mut Context);
    fn wants_ticks(&self) -> bool;
    fn lay_on(&self, object: &Object, played: &mut Played);
}

impl<B: Behaviour> Running for B {
    fn component(&self) -> &'static str {
        B::Component::KIND
    }

    fn reread(&mut self, component: &Component) {
        self.edited(B::Component::read(component));
    }

    fn answer(&mut self, event: Event, context: &mut Context) {
        match event {
            Event::Start => self.start(context),
            Event::Touch(touch) => self.touch(touch, context),
            Event::Tick if self.is_busy() => self.tick(context),
            Event::Call {
                component,
                input,
                value,
                user,
            } if component == B::Component::KIND => {
                context.user = user;
                self.call(input, value, context);
            }
            Event::Tick | Event::Call { .. } => {}
        }
    }

    fn wants_ticks(&self) -> bool {
        self.is_busy()
    }

    fn lay_on(&self, object: &Object, played: &mut Played) {
        self.show(object, played);
    }
}
