//! One object's running components and its wires.

use std::sync::Arc;

use dh_content::Component;
use dh_content::wiring::{Argument, Connection, Wiring};
use glam::Vec3;

use super::behaviour::{Context, Kind, Output, Running};
use crate::{Handle, Object, Played, Scene, Touch};

/// Something that happens to an object.
#[derive(Clone, Copy)]
pub(super) enum Event<'a> {
    Start,
    Tick,
    Touch(Touch),
    Call {
        component: &'a str,
        input: &'a str,
        value: Option<Argument>,
        user: Option<Vec3>,
    },
}

#[derive(Default)]
pub(super) struct Entity {
    /// What the rest was made from.
    components: Vec<Component>,
    behaviours: Vec<Box<dyn Running>>,
    pub(super) wires: Vec<Arc<Connection>>,
    /// What a system has made of it, under what its behaviours do.
    pub(super) base: Played,
    /// Whether it is listed for ticks.
    pub(super) is_awake: bool,
}

impl Entity {
    /// Takes in the object's components, and says whether they had changed.
    pub(super) fn read(&mut self, object: &Object, kinds: &[Kind]) -> bool {
        self.behaviours.iter_mut().for_each(|it| it.notice_change());
        if self.components == object.components() {
            return false;
        }
        let mut old = std::mem::take(&mut self.behaviours);
        for component in object.components() {
            let kept = old.iter().position(|it| *it.component() == *component.kind);
            if let Some(mut behaviour) = kept.map(|index| old.swap_remove(index)) {
                if !self.components.contains(component) {
                    behaviour.reread(component);
                }
                self.behaviours.push(behaviour);
            } else if let Some(kind) = kinds.iter().find(|it| *it.component == *component.kind) {
                self.behaviours.push((kind.make)(component));
            }
        }
        let wiring = object.component::<Wiring>().unwrap_or_default();
        self.wires = wiring.connections.into_iter().map(Arc::new).collect();
        self.components = object.components().to_vec();
        true
    }

    /// Adds to `outputs` what its components fire in answer.
    pub(super) fn answer(
        &mut self,
        (scene, handle, object): (&Scene, Handle, &Object),
        (event, seconds): (Event, f64),
        outputs: &mut Vec<Output>,
    ) {
        for behaviour in &mut self.behaviours {
            let mut context = Context {
                object,
                scene,
                handle,
                seconds,
                user: None,
                component: behaviour.component(),
                outputs,
            };
            behaviour.answer(event, &mut context);
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.behaviours.iter().any(|it| it.wants_ticks())
    }

    /// Marks it as awake if it is busy, and says whether it has yet to be listed.
    pub(super) fn rouse(&mut self) -> bool {
        self.is_busy() && !std::mem::replace(&mut self.is_awake, true)
    }

    /// Writes its state into the scene's played layer. A prop's motion stays the solver's.
    pub(super) fn show(&self, scene: &mut Scene, handle: Handle) {
        let Some(object) = scene.get(handle) else {
            return;
        };
        let mut played = self.base.clone();
        for behaviour in &self.behaviours {
            behaviour.lay_on(object, &mut played);
        }
        if object.is_prop() {
            played.motion = object.played().motion;
        }
        scene.set_played(handle, played);
    }
}
