//! A field's path: its key, after those of the groups that hold it, joined by dots (`motor.power`).
//!
//! A group is nothing but its members, so an empty one is not stated. A list is one value.

use std::sync::Arc;

use crate::{Fields, Value};

impl Fields {
    /// The value at a path.
    pub fn at(&self, path: &str) -> Option<&Value> {
        match path.split_once('.') {
            Some((group, rest)) => self.get(group)?.as_object()?.at(rest),
            None => self.get(path),
        }
    }

    /// States or clears the value at a path, and returns what it held. A group comes with its
    /// first member and goes with its last.
    pub fn set_at(&mut self, path: &str, value: Option<Value>) -> Option<Value> {
        let Some((group, rest)) = path.split_once('.') else {
            return self.set(path, value);
        };
        let mut members = match self.get_mut(group) {
            Some(Value::Object(members)) => std::mem::take(members),
            _ => Self::new(),
        };
        let old = members.set_at(rest, value);
        self.set(
            group,
            (!members.is_empty()).then_some(Value::Object(members)),
        );
        old
    }

    /// The path of every value that is not a group.
    pub fn paths(&self) -> Vec<Arc<str>> {
        Self::new().differing_paths(self)
    }

    /// The paths at which the two differ, down to the members of groups. Those that `other` lacks
    /// come last, so that taking them in order never empties a group that it has.
    pub(crate) fn differing_paths(&self, other: &Self) -> Vec<Arc<str>> {
        let mut found = Vec::new();
        for key in self.differences(other) {
            match [self, other].map(|side| side.get(key)).map(members) {
                [Some(ours), Some(theirs)] => {
                    let inner = ours.differing_paths(theirs).into_iter();
                    found.extend(inner.map(|path| format!("{key}.{path}").into()));
                }
                _ => found.push(key.clone()),
            }
        }
        found.sort_by_key(|path| other.at(path).is_none());
        found
    }

    /// Takes each value that `over` states, and keeps the rest, in groups too.
    pub fn overlay(&mut self, over: &Self) {
        for (key, value) in over.iter() {
            match (self.get_mut(key), value) {
                (Some(Value::Object(under)), Value::Object(members)) => under.overlay(members),
                _ => drop(self.set(key, Some(value.clone()))),
            }
        }
    }

    /// Drops what states nothing: nulls, and groups with no member.
    pub(crate) fn prune(&mut self) {
        self.0.retain_mut(|(_, value)| value.prune());
    }
}

impl Value {
    /// What this states as a field's value: nothing if it is null or a group of nothing.
    pub fn stated(mut self) -> Option<Self> {
        self.prune().then_some(self)
    }

    fn prune(&mut self) -> bool {
        match self {
            Self::Null => false,
            Self::Object(members) => {
                members.prune();
                !members.is_empty()
            }
            _ => true,
        }
    }
}

/// The members of what may be a group. One that is not stated has none.
fn members(value: Option<&Value>) -> Option<&Fields> {
    static NONE: Fields = Fields::new();
    value.map_or(Some(&NONE), Value::as_object)
}
