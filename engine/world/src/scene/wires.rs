//! An object's wiring: what is wrong with it, and the edit that restates it.

use dh_content::wiring::{Holder, Problem, ProblemKind, Wiring, validate};
use dh_content::{Component, Described, FieldType, Fields, Property, Value};

use super::{Handle, Scene};
use crate::{Edit, Refusal};

impl Scene {
    /// What a build would say if an object had this wiring.
    pub fn wiring_problems(&self, handle: Handle, wiring: &Wiring) -> Vec<Problem> {
        let holder = |id: &str| match self.handle(id).and_then(|handle| self.get(handle)) {
            Some(object) => Holder::With(object.components()),
            None => Holder::Missing,
        };
        validate(self.id(handle), wiring, self.library.registry(), holder)
    }

    /// The edit that restates an object's whole list of connections. It is refused if it would bring a
    /// problem that the object does not have already.
    pub fn wire(&self, handle: Handle, wiring: &Wiring) -> Result<Edit, Refusal> {
        let id = self.id(handle);
        let object = self.get(handle).ok_or_else(|| Refusal::missing(id))?;
        let old = self.wiring_problems(handle, &object.component().unwrap_or_default());
        let is_new = |problem: &Problem| old.iter().all(|it| it.message != problem.message);
        if let Some(problem) = self
            .wiring_problems(handle, wiring)
            .into_iter()
            .find(is_new)
        {
            return Err(Refusal::invalid(id, problem.message));
        }
        // A list that a parent map or a model gives is emptied by stating an empty one.
        let inherited = object.inherited().map_or(&[][..], |it| &it.components);
        let modelled = object.modelled();
        let is_given = (inherited.iter().chain(modelled)).any(|it| &*it.kind == Wiring::KIND);
        let fields = Fields::from_iter([("connections", wiring.connections.to_value())]);
        Ok(Edit::Set {
            object: id.clone(),
            property: Property::Component(Wiring::KIND.into()),
            value: (is_given || !wiring.connections.is_empty()).then_some(Value::Object(fields)),
        })
    }

    /// Refuses the wiring that would fail a build. The rest must pass, or an undo could not bring
    /// back a call whose target has changed since.
    pub(super) fn check_wiring(&self, component: &Component) -> Result<(), String> {
        if &*component.kind != Wiring::KIND {
            return Ok(());
        }
        let (wiring, registry) = (Wiring::read(component), self.library.registry());
        let problems = validate("", &wiring, registry, |_| Holder::Unknown);
        let malformed = (problems.into_iter()).find(|it| it.kind == ProblemKind::Malformed);
        malformed.map_or(Ok(()), |problem| Err(problem.message))
    }
}
