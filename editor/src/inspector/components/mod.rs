//! A card for each component that the selection shares, generated from its description.

mod adding;
mod collider;
mod kept;
mod prop;
mod voxels;

use std::rc::Rc;
use std::sync::Arc;

use dh_content::wiring::Wiring;
use dh_content::{
    Blendshapes, BoxShape, BrushShape, Collider, Component, Described, Description, Property,
    Terrain, Visibility,
};
use dh_world::{Object, ObjectKind, Scene};
use halcyon::{Icon, MenuItem, Response, Ui, icons};

use super::rows::{Card, Field, Owner, PREFERENCES, Sheet, notes};
use crate::actions::Action;
use crate::dialog::counting;
use crate::features::{self, Feature};
use crate::kinds::is_shape;
use crate::spawns;
pub(crate) use kept::Kept;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&collider::SWITCH],
    cards: &[collider::CARD, prop::CARD, voxels::CARD],
    ..Feature::EMPTY
};

/// A field's control. It gets the response of the row's label.
pub(crate) type Control = fn(&mut Ui, &mut Sheet, &Field, &Response);

/// What a feature changes about the card of one kind of component.
pub(crate) struct Extension {
    pub kind: &'static str,
    /// In place of the one that is spelled from its kind.
    pub title: Option<&'static str>,
    /// In place of its marker's.
    pub icon: Option<Icon>,
    /// The switch on its heading. By default the object's own, if the component has a marker and
    /// is no box.
    pub switch: Option<&'static str>,
    /// In place of the generated rows, which [`Sheet::fields`] still gives.
    pub body: Option<fn(&mut Ui, &mut Sheet, &Description)>,
    /// In place of the usual controls of the fields at these paths.
    pub controls: &'static [(&'static str, Control)],
    pub foot: &'static [&'static Action],
    /// Fields that, unstated, take the field with the same key in a section of the map's settings.
    pub map_defaults: &'static [(&'static str, &'static str)],
}

impl Extension {
    pub(crate) const PLAIN: Self = Self {
        kind: "",
        title: None,
        icon: None,
        switch: None,
        body: None,
        controls: &[],
        foot: &[],
        map_defaults: &[],
    };
}

pub(crate) fn extension(kind: &str) -> Option<&'static Extension> {
    features::cards().find(|extension| extension.kind == kind)
}

/// The section of settings that a field takes its value from while it is unstated.
pub(crate) fn defaulting_section(kind: &str, path: &str) -> Option<&'static str> {
    let mut defaults = extension(kind)?.map_defaults.iter();
    Some(defaults.find(|(field, _)| *field == path)?.1)
}

/// One of an object's component cards.
#[derive(Clone, Copy)]
pub(crate) struct CardOf<'a> {
    pub kind: &'a str,
    pub title: &'a str,
    pub icon: Icon,
}

/// Geometry is drawn and solid without saying so.
pub(super) const IMPLIED: [&str; 2] = [Visibility::KIND, Collider::KIND];

/// An object's component cards, in the order shown.
pub(crate) fn cards_of<'a>(
    object: &'a Object,
    scene: &'a Scene,
) -> impl Iterator<Item = CardOf<'a>> {
    let stated = move || object.components().iter().map(|it| &*it.kind);
    let is_geometry = object.shape().is_some() && !object.is_transient() && !object.is_spawn();
    // A body of water is never solid, and its own card says what it wears.
    let implies = is_geometry && object.wet() != Some(dh_world::Wet::Body);
    let implied =
        (IMPLIED.into_iter()).filter(move |kind| implies || stated().any(|it| it == *kind));
    let leads = |kind: &str| is_shape(kind) || [Terrain::KIND, voxels::CARD.kind].contains(&kind);
    let shapes = stated().filter(move |kind| leads(kind));
    // The Mesh Renderer card has a row for each blendshape.
    let has_rows = move |kind: &str| kind == Blendshapes::KIND && !object.blendshapes().is_empty();
    let others = stated().filter(move |it| !leads(it) && !IMPLIED.contains(it) && !has_rows(it));
    let own = object.is_spawn().then(|| spawns::card::chip(object));
    (own.into_iter()).chain((shapes.chain(implied).chain(others)).map(|kind| card_of(kind, scene)))
}

fn card_of<'a>(kind: &'a str, scene: &'a Scene) -> CardOf<'a> {
    let Some(description) = scene.library().registry().get(kind) else {
        let (title, icon) = (kind, icons::QUESTION);
        return CardOf { kind, title, icon };
    };
    let marked = || Icon::named(&description.marker.as_ref()?.icon);
    let icon = extension(kind).and_then(|it| it.icon).or_else(marked);
    CardOf {
        kind,
        title: (extension(kind).and_then(|it| it.title)).unwrap_or(&description.label),
        icon: icon.unwrap_or(icons::PUZZLE_PIECE),
    }
}

/// The components that a selection has, and those that it could be given.
pub(crate) struct Offer {
    shared: Vec<Arc<str>>,
    /// How many kinds only some members have.
    unshared: usize,
    addable: Vec<Arc<str>>,
    /// Those of a lone object that nothing describes.
    kept: Vec<Component>,
}

impl Offer {
    fn of(owners: &[Owner], scene: &Scene, kept: &mut Kept) -> Self {
        let objects = || owners.iter().rev().filter_map(|&owner| scene.get(owner?));
        let mut counts: Vec<(&str, usize)> = Vec::new();
        for card in objects().flat_map(|object| cards_of(object, scene)) {
            match counts.iter_mut().find(|(kind, _)| *kind == card.kind) {
                Some((_, count)) => *count += 1,
                None => counts.push((card.kind, 1)),
            }
        }
        let everywhere = counts.iter().filter(|(_, count)| *count == owners.len());
        let shared: Vec<Arc<str>> = everywhere.map(|&(kind, _)| kind.into()).collect();
        Self {
            unshared: counts.len() - shared.len(),
            addable: match objects().any(adding::takes_components) {
                true => adding::kinds(scene, &shared),
                false => Vec::new(),
            },
            shared,
            kept: match objects().next() {
                Some(only) if owners.len() == 1 => kept.of(scene, only),
                _ => Vec::new(),
            },
        }
    }
}

/// Describes the selection's component cards, and Add Component under them.
pub(crate) fn show(ui: &mut Ui, sheet: &mut Sheet) {
    let offer = match &sheet.rows.offer {
        Some(offer) => offer.clone(),
        None => {
            let mut kept = std::mem::take(&mut sheet.rows.kept);
            let offer = Offer::of(sheet.owners(), sheet.scene, &mut kept);
            sheet.rows.kept = kept;
            Rc::new(offer)
        }
    };
    sheet.rows.offer = Some(offer.clone());
    for kind in offer.shared.iter().filter(|it| ***it != *Wiring::KIND) {
        card(ui, sheet, kind);
    }
    crate::wiring::card::show(ui, sheet);
    for component in offer
        .kept
        .iter()
        .filter(|it| !offer.shared.contains(&it.kind))
    {
        kept::card(ui, sheet, component);
    }
    unshared_note(ui, offer.unshared, "component");
    adding::button(ui, sheet, &offer.addable);
}

/// Says how many of something only a part of the selection has.
pub(super) fn unshared_note(ui: &mut Ui, count: usize, noun: &str) {
    if count > 0 {
        let (what, verb) = (counting(count, noun), if count == 1 { "is" } else { "are" });
        notes::note(ui, format_args!("{what} {verb} not on all of them."));
    }
}

/// The card of one component, or with no object selected of one section of the map's settings.
pub(crate) fn card(ui: &mut Ui, sheet: &mut Sheet, kind: &Arc<str>) {
    if **kind == *spawns::card::KEY {
        return spawns::card::show(ui, sheet);
    }
    let scene = sheet.scene;
    let CardOf {
        mut title, icon, ..
    } = card_of(kind, scene);
    if **kind == *Visibility::KIND && super::mesh_renderer::node(sheet).is_some() {
        title = "Mesh Renderer";
    }
    let whole = [Property::Component(kind.clone())];
    let Some(description) = scene.library().registry().get(kind) else {
        return kept::card(ui, sheet, &Component::new(kind.clone()));
    };
    let extension = extension(kind).unwrap_or(&Extension::PLAIN);
    let names_its_object = description.marker.is_some() && !is_shape(kind);
    let switch = match extension.switch {
        Some(path) => Some(Property::Field(kind.clone(), sheet.word(path))),
        None => names_its_object.then_some(Property::Enabled),
    };
    let has_rows = description.fields.len() > extension.switch.iter().len();
    let card = Card {
        switch: switch.as_ref(),
        folds: has_rows || extension.body.is_some() || !extension.foot.is_empty(),
        ..Card::new(kind, title, icon, &whole)
    };
    sheet.card(ui, card, |ui, sheet| {
        match extension.body {
            Some(body) => body(ui, sheet, description),
            None => sheet.fields(ui, description),
        }
        sheet.foot(ui, extension.foot);
    });
}

impl Sheet<'_> {
    /// The row of a card's menu that takes its component away.
    pub(super) fn remove_item(&mut self, ui: &mut Ui, kind: &str) {
        let scene = self.scene;
        let Some(active) = self.owners().last().and_then(|&owner| scene.get(owner?)) else {
            return;
        };
        if kind == Collider::KIND && active.shape().is_some() {
            return collider::revert_item(ui, self);
        }
        let is_its_shape = |object: &Object| {
            matches!(
                (object.kind(), kind),
                (ObjectKind::BoxBrush, BoxShape::KIND) | (ObjectKind::Brush, BrushShape::KIND)
            )
        };
        let dead = if is_its_shape(active) && active.is_brush() {
            Some("A brush keeps its faces")
        } else if is_its_shape(active) {
            Some("A box brush keeps its box")
        } else if !active.components().iter().any(|it| &*it.kind == kind) {
            Some("Everything with a shape has one")
        } else {
            None
        };
        if ui
            .add(MenuItem::new("Remove Component").dead(self.read_only().or(dead)))
            .clicked()
        {
            let objects = self.owners().iter().filter_map(|&owner| scene.get(owner?));
            let objects = objects.filter(|object| !is_its_shape(object));
            let edits: Vec<_> = objects.filter_map(|it| it.removing(kind).ok()).collect();
            self.edit(edits);
        }
    }
}
