//! What one control edits: a property, or a place inside one, such as an axis or a list's element.

use dh_content::{AssetKind, FieldKind, Fields, Property, Value};

use super::summary::{DISAGREEMENT, emptying, stating, value_of};
use super::{Sheet, Summary};

static NOTHING: Value = Value::Null;

/// A property, or a place inside one, across the selection.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub label: &'a str,
    /// The active member's value.
    pub value: &'a Value,
    pub(super) property: &'a Property,
    pub(super) shared: &'a Value,
    pub(super) ghost: Option<&'a str>,
    /// The kinds of asset that it takes. With none, it takes all.
    pub(super) takes: &'a [AssetKind],
    /// Whether it is a material's, and nothing states it.
    pub(super) unstated: bool,
    /// What a reset would leave in it, if it is a material's.
    pub(super) under: &'a Value,
    outer: Option<(&'a Field<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Element(usize),
    Member(&'a str),
}

impl<'a> Field<'a> {
    pub(super) fn new(label: &'a str, property: &'a Property, summary: &'a Summary) -> Self {
        Self {
            label,
            value: &summary.value,
            property,
            shared: &summary.shared,
            ghost: summary.ghost.as_deref(),
            takes: &[],
            unstated: summary.unstated,
            under: &summary.under,
            outer: None,
        }
    }

    /// Whether the members disagree about it.
    pub(crate) fn is_mixed(&self) -> bool {
        self.value != self.shared
    }

    /// An axis of this vector, or an element of this list.
    pub(crate) fn element(&'a self, index: usize, label: &'a str) -> Self {
        self.inner(Step::Element(index), label, |it| it.as_list()?.get(index))
    }

    /// A member of this group, which is inside a list.
    pub(super) fn member(&'a self, key: &'a str, label: &'a str) -> Self {
        self.inner(Step::Member(key), label, |it| it.as_object()?.get(key))
    }

    pub(super) fn is_element(&self) -> bool {
        matches!(self.outer, Some((_, Step::Element(_))))
    }

    fn inner(
        &'a self,
        step: Step<'a>,
        label: &'a str,
        enter: impl Fn(&'a Value) -> Option<&'a Value>,
    ) -> Self {
        Self {
            label,
            value: enter(self.value).unwrap_or(&NOTHING),
            property: self.property,
            shared: enter(self.shared).unwrap_or(&DISAGREEMENT),
            ghost: None,
            takes: self.takes,
            unstated: self.unstated,
            under: enter(self.under).unwrap_or(&NOTHING),
            outer: Some((self, step)),
        }
    }

    /// This place in one member's value, if that has it.
    pub(super) fn find<'v>(&self, whole: &'v mut Value) -> Option<&'v mut Value> {
        let Some((outer, step)) = self.outer else {
            return Some(whole);
        };
        let around = outer.find(whole)?;
        if *around == Value::Null {
            around.clone_from(outer.value);
        }
        match (around, step) {
            (Value::List(elements), Step::Element(index)) => elements.get_mut(index),
            (Value::Object(members), Step::Member(key)) => members.get_mut(key),
            _ => None,
        }
    }
}

impl Sheet<'_> {
    /// Sets the field on every owner, and leaves what is around it as each has it. Null empties it.
    pub(crate) fn set(&mut self, field: &Field, value: impl Into<Value>) {
        let value = value.into();
        self.change(field, |place| place.clone_from(&value));
    }

    /// Changes the group that the field is a member of, on every owner.
    pub(crate) fn change_group(&mut self, field: &Field, change: impl Fn(&mut Fields)) {
        if let Some((group, Step::Member(_))) = field.outer {
            self.change(group, |value| {
                if let Value::Object(members) = value {
                    change(members);
                }
            });
        }
    }

    /// Changes the field on every owner, from the value that each has.
    pub(super) fn change(&mut self, field: &Field, change: impl Fn(&mut Value)) {
        let (scene, property) = (self.source(), field.property);
        let described = match property {
            Property::Field(kind, path) => {
                (scene.library().registry().get(kind)).and_then(|it| it.field(path))
            }
            _ => None,
        };
        for &owner in &*self.rows.owners {
            let before = value_of(scene, owner, property);
            let mut after = before.clone();
            field.find(&mut after).map(&change);
            if after != before {
                if let Some(described) = described {
                    drop_defaults(&described.kind, &mut after);
                }
                let after = Some(after).filter(|it| *it != Value::Null);
                let after = after.or_else(|| emptying(scene, owner, property));
                (self.asked.edits).extend(stating(scene, owner, property, after));
            }
        }
    }
}

/// A list is written whole, and its groups are shown with defaults that the file need not state.
fn drop_defaults(kind: &FieldKind, value: &mut Value) {
    match (kind, value) {
        (FieldKind::List(kind), Value::List(elements)) => {
            elements.iter_mut().for_each(|it| drop_defaults(kind, it));
        }
        (FieldKind::Group(fields), Value::Object(members)) => {
            for field in fields {
                match members.get_mut(&field.key) {
                    Some(member) if *member != Value::Null && *member != field.or_default(None) => {
                        drop_defaults(&field.kind, member);
                    }
                    _ => drop(members.set(&field.key, None)),
                }
            }
        }
        _ => {}
    }
}
