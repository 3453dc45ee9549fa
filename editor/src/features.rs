//! The table of the editor's features. Each says, in its own folder, what it brings.

use dh_engine::{Declaration, Verb};

use crate::actions::{self, Action};
use crate::inspector::components::Extension;
use crate::panels::{self, Window};
use crate::verbs::{self, Run};
use crate::window_family::Family;
use crate::{adding, bar, building, hierarchy, history, inspector, viewport};

/// What one part of the editor adds to the tables that they all share.
pub(crate) struct Feature {
    pub preferences: &'static [&'static [Declaration]],
    pub actions: &'static [&'static Action],
    /// The console verbs that take arguments or answer a question. Every action is a verb already.
    pub verbs: &'static [Verb<Run>],
    pub windows: &'static [Window],
    /// Those of its windows of which there can be many.
    pub families: &'static [Family],
    /// What it changes about the Inspector's cards of components.
    pub cards: &'static [Extension],
    /// Its rows and submenus in the Add menu. List the rows among `actions` too.
    pub adds: &'static [&'static Action],
}

impl Feature {
    pub(crate) const EMPTY: Self = Self {
        preferences: &[],
        actions: &[],
        verbs: &[],
        windows: &[],
        families: &[],
        cards: &[],
        adds: &[],
    };
}

static ALL: &[Feature] = &[
    actions::file::FEATURE,
    actions::edit::FEATURE,
    actions::view::FEATURE,
    adding::FEATURE,
    adding::logic::FEATURE,
    adding::volumes::FEATURE,
    crate::assets::browser::FEATURE,
    crate::assets::files::FEATURE,
    crate::assets::drops::FEATURE,
    bar::FEATURE,
    crate::body::FEATURE,
    crate::playing::FEATURE,
    building::FEATURE,
    crate::console::FEATURE,
    crate::lighting::FEATURE,
    crate::maps::FEATURE,
    crate::network::FEATURE,
    crate::assets::thumbnails::FEATURE,
    crate::assets::preview::FEATURE,
    crate::assets::pictures::FEATURE,
    viewport::FEATURE,
    viewport::manipulators::FEATURE,
    viewport::hiding::FEATURE,
    viewport::picking::FEATURE,
    viewport::navigation::views::FEATURE,
    viewport::navigation::bookmarks::RECALLING,
    viewport::navigation::bookmarks::STORING,
    viewport::navigation::gamepad::FEATURE,
    viewport::debug_views::FEATURE,
    viewport::grid::FEATURE,
    viewport::markers::FEATURE,
    viewport::pane::FEATURE,
    viewport::toolbox::FEATURE,
    hierarchy::FEATURE,
    crate::editing::FEATURE,
    history::FEATURE,
    inspector::FEATURE,
    inspector::components::FEATURE,
    panels::FEATURE,
    crate::options::FEATURE,
    crate::palette::FEATURE,
    crate::reflections::FEATURE,
    crate::room::FEATURE,
    crate::shortcuts::FEATURE,
    verbs::FEATURE,
    crate::wiring::FEATURE,
];

pub(crate) fn preferences() -> impl Iterator<Item = &'static [Declaration]> {
    ALL.iter().flat_map(|feature| feature.preferences).copied()
}

pub(crate) fn actions() -> impl Iterator<Item = &'static Action> {
    ALL.iter().flat_map(|feature| feature.actions).copied()
}

pub(crate) fn adds() -> impl Iterator<Item = &'static Action> {
    ALL.iter().flat_map(|feature| feature.adds).copied()
}

pub(crate) fn verbs() -> impl Iterator<Item = &'static Verb<Run>> {
    ALL.iter().flat_map(|feature| feature.verbs)
}

pub(crate) fn cards() -> impl Iterator<Item = &'static Extension> {
    ALL.iter().flat_map(|feature| feature.cards)
}

pub(crate) fn families() -> impl Iterator<Item = &'static Family> {
    ALL.iter().flat_map(|feature| feature.families)
}

pub(crate) fn windows() -> impl Iterator<Item = &'static Window> {
    ALL.iter().flat_map(|feature| feature.windows)
}
