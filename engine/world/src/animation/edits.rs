//! An object's animator in the scene: what is wrong with it, and the edits that restate it.

use dh_content::animator::{Animator, Named, Place, Problem};
use dh_content::wiring::Wiring;
use dh_content::{Clip, Described, FieldType, Property};

use crate::{Edit, Handle, Object, Refusal, Scene};

impl Scene {
    /// The clips that an animator on this object can play.
    pub fn playable(&self, handle: Handle) -> &[Clip] {
        let rig = self.get(handle).and_then(|_| self.rig(handle));
        rig.map_or(&[], |rig| &rig.clips)
    }

    /// The one of them with this name, and its place.
    pub fn find_clip(&self, handle: Handle, name: &str) -> Option<(usize, &Clip)> {
        let mut clips = self.playable(handle).iter().enumerate();
        clips.find(|(_, clip)| &*clip.name == name)
    }

    /// What would be wrong with this animator on an object.
    pub fn animator_problems(&self, handle: Handle, animator: &Animator) -> Vec<Problem> {
        let mut problems = animator.problems();
        problems.extend(animator.clip_problems(self.playable(handle)));
        problems.sort_by_key(|it| it.place);
        if problems.is_empty() && self.playable(handle).is_empty() {
            problems.push(Problem {
                place: Place::Whole,
                message: "it has no clips to play; an animator belongs on an animated model".into(),
            });
        }
        problems
    }

    /// The edits that take an object's animator from `old` to `new`: one for each field that differs.
    pub fn restate_animator(&self, handle: Handle, [old, new]: [&Animator; 2]) -> Vec<Edit> {
        let (old, new) = (old.to_fields(), new.to_fields());
        let fields = Animator::description().fields.into_iter();
        (fields.filter(|field| old.get(&field.key) != new.get(&field.key)))
            .map(|field| Edit::Set {
                object: self.id(handle).clone(),
                value: Some(new.get(&field.key).cloned().unwrap_or(field.default)),
                property: Property::Field(Animator::KIND.into(), field.key),
            })
            .collect()
    }

    /// The edits that rename a state or a parameter, and rewrite each transition and wire that names it.
    pub fn rename_in_animator(
        &self,
        handle: Handle,
        kind: Named,
        [old, new]: [&str; 2],
    ) -> Result<Vec<Edit>, Refusal> {
        let id = self.id(handle);
        let animator = self.get(handle).and_then(Object::component::<Animator>);
        let before = animator.ok_or_else(|| Refusal::invalid(id, "it has no animator"))?;
        let mut animator = before.clone();
        (animator.rename(kind, old, new)).map_err(|why| Refusal::invalid(id, why))?;
        let mut edits = self.restate_animator(handle, [&before, &animator]);
        for (each, object) in self.objects() {
            let Some(before) = object.component::<Wiring>() else {
                continue;
            };
            let mut wiring = before.clone();
            kind.rename_in(&mut wiring, (id, each == handle), [old, new]);
            if wiring != before {
                edits.push(Edit::Set {
                    object: object.id().clone(),
                    property: Property::Field(Wiring::KIND.into(), "connections".into()),
                    value: Some(wiring.connections.to_value()),
                });
            }
        }
        Ok(edits)
    }
}
