//! What a card works out about the selection for itself, and rows about only some of its members.

use std::any::{Any, TypeId};
use std::rc::Rc;

use dh_world::Object;

use super::{Owner, Sheet};
use crate::selection::Selection;

impl Sheet<'_> {
    /// What the owners were taken from. It still has the members that have been deleted.
    pub(crate) fn selection(&self) -> &Selection {
        &self.rows.shown
    }

    /// The one value of its type, which is worked out again only after an edit, and not for a preview.
    pub(crate) fn derived<T: Any>(&mut self, derive: impl FnOnce(&Self) -> T) -> Rc<T> {
        let known = self.rows.derived.get(&TypeId::of::<T>());
        if let Some(known) = known.and_then(|it| it.clone().downcast().ok()) {
            return known;
        }
        let value = Rc::new(derive(self));
        self.rows.derived.insert(TypeId::of::<T>(), value.clone());
        value
    }

    /// It walks the selection, so it belongs inside [`Self::derived`].
    pub(crate) fn owners_that(&self, accept: impl Fn(&Object) -> bool) -> Rc<[Owner]> {
        let accepts = |owner: &Owner| owner.and_then(|it| self.scene.get(it)).is_some_and(&accept);
        self.owners().iter().copied().filter(accepts).collect()
    }

    /// Describes rows about other owners. Summaries are kept by property, so a property must
    /// always be shown for the same ones.
    pub(crate) fn among(&mut self, owners: &Rc<[Owner]>, rows: impl FnOnce(&mut Self)) {
        let all = std::mem::replace(&mut self.rows.owners, owners.clone());
        rows(self);
        self.rows.owners = all;
    }
}
