//! Finds the widget that a finger meant, which may be a small one that it just missed.

use crate::tree::{Element, Index, Tree};
use crate::{Id, Rect, Sense, Vec2};

/// What a finger came down on.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// Where the pointer goes: the contact, or the nearest point of the widget that it just missed.
    pub(super) point: Vec2,
    /// The nearest widget, from that one outwards, that takes the wheel.
    pub(super) view: Option<Id>,
    /// Whether that is the widget under the finger, and not one around it.
    pub(super) is_on_view: bool,
    pub(super) grip: Grip,
}

/// Who gets a finger's travel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grip {
    /// The widget under it.
    Widget,
    /// The view around it, to scroll by.
    View,
    /// A row that can be dragged gets sideways travel, and leaves the rest to its list.
    Row,
}

/// `target` is the side of the smallest square that a finger is expected to hit.
pub(super) fn aim(tree: &Tree, contact: Vec2, target: f32) -> Aim {
    let point = near_miss(tree, contact, target).unwrap_or(contact);
    let hit = tree.hit(point);
    let mut around = hit.into_iter().flat_map(|index| tree.ancestry(index));
    let view = around.find(|element| element.sense.contains(Sense::WHEEL));
    let dragged = hit
        .map(|index| &tree.elements[index])
        .filter(|element| element.sense.contains(Sense::DRAG));
    let grip = match (view, dragged) {
        (Some(_), None) => Grip::View,
        (Some(_), Some(element)) if element.role.is_item() => Grip::Row,
        _ => Grip::Widget,
    };
    Aim {
        point,
        view: view.map(|element| element.id),
        is_on_view: hit.is_some_and(|index| tree.elements[index].sense.contains(Sense::WHEEL)),
        grip,
    }
}

fn near_miss(tree: &Tree, contact: Vec2, target: f32) -> Option<Vec2> {
    let under = tree.hit(contact);
    let reachable = tree.hits.iter().filter_map(|hit| {
        let element = &tree.elements[hit.index];
        let point = nearest_point(hit.rect, contact);
        let is_meant = takes_clicks(element)
            && Some(hit.index) != under
            && square(hit.rect, hit.rect.size().max(Vec2::splat(target))).contains(contact)
            && under.is_none_or(|under| gives_way(tree, under, hit.index, contact, target))
            && tree.hit(point) == Some(hit.index);
        is_meant.then_some(point)
    });
    reachable.min_by(|a, b| a.distance(contact).total_cmp(&b.distance(contact)))
}

/// Whether the widget `under` the contact lets `other` have it.
///
/// A control keeps all of itself from its neighbours. A row gives way to the buttons inside it, and
/// a widget with room to spare gives way at its rim, but both keep a target's square in the middle.
fn gives_way(tree: &Tree, under: Index, other: Index, contact: Vec2, target: f32) -> bool {
    let element = &tree.elements[under];
    if element.rank > tree.elements[other].rank {
        return false;
    }
    if !element.sense.contains(Sense::CLICK) {
        return true;
    }
    let is_roomy = element.visible.size().min_element() > target;
    let is_around = tree.ancestry(other).any(|outer| outer.id == element.id);
    (is_roomy || is_around) && !square(element.visible, Vec2::splat(target)).contains(contact)
}

fn takes_clicks(element: &Element) -> bool {
    element.enabled && element.sense.contains(Sense::CLICK)
}

/// A rectangle of this size with the same centre.
fn square(rect: Rect, size: Vec2) -> Rect {
    Rect::from_min_size(rect.center() - size / 2.0, size)
}

fn nearest_point(rect: Rect, to: Vec2) -> Vec2 {
    let inset = (rect.size() / 2.0).min(Vec2::ONE);
    to.max(rect.min + inset).min(rect.max - inset)
}
