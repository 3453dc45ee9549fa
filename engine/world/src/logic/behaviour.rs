//! What a logic component does, and how that is registered by its type.

use std::sync::Arc;

use dh_content::wiring::Argument;
use dh_content::{Component, Described};
use glam::Vec3;

use super::entity::Event;
use crate::{Handle, Object, Played, Scene, Touch};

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

    /// Something about its object may have changed, such as its model after a Build.
    fn object_changed(&mut self) {}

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
    /// The map that its object is in.
    pub scene: &'a Scene,
    /// Its object's place in that.
    pub handle: Handle,
    /// The [logic clock](crate::Replica::logic_time).
    pub seconds: f64,
    /// The eye of the player whose Use key made this call.
    pub user: Option<Vec3>,
    pub(super) component: &'static str,
    pub(super) outputs: &'a mut Vec<Output>,
}

/// An output that is to fire: its component, its name, and what it is about.
pub(super) type Output = (&'static str, &'static str, Option<Arc<str>>);

impl Context<'_> {
    /// Fires one of its component's outputs, once it has answered.
    pub fn fire(&mut self, output: &'static str) {
        self.outputs.push((self.component, output, None));
    }

    /// The same, for an output that has a subject.
    pub(crate) fn fire_about(&mut self, output: &'static str, subject: &Arc<str>) {
        (self.outputs).push((self.component, output, Some(subject.clone())));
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
    fn notice_change(&mut self);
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

    fn notice_change(&mut self) {
        self.object_changed();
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
