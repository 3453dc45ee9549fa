//! The table of the editor's features. Each says, in its own folder, what it brings.

use std::cell::Cell;

use dh_engine::{Declaration, Game, Verb};
use halcyon::Ui;

use crate::actions::{self, Action};
use crate::editor::Editor;
use crate::inspector::components::Extension;
use crate::panels::{self, Place, Window};
use crate::transient::Transient;
use crate::verbs::{self, Run};
use crate::viewport::tools::Mode;
use crate::window_family::Family;
use crate::{adding, bar, building, hierarchy, history, inspector, viewport};

/// What one part of the editor adds to the tables that they all share.
pub(crate) struct Feature {
    pub preferences: &'static [&'static [Declaration]],
    pub actions: &'static [&'static Action],
    /// The console verbs that take arguments or answer a question. Every action is a verb already.
    pub verbs: &'static [Verb<Run>],
    pub windows: &'static [Window],
    /// Where those of its windows open that the default layout lacks.
    pub places: &'static [Place],
    /// Those of its windows of which there can be many.
    pub families: &'static [Family],
    /// Those of its windows that no stored layout names.
    pub transients: &'static [Transient],
    /// What it changes about the Inspector's cards of components.
    pub cards: &'static [Extension],
    /// Its rows and submenus in the Add menu. List the rows among `actions` too.
    pub adds: &'static [&'static Action],
    /// Its modal tools. Each gets a toolbox button and a row of the Tools menu, and its action is listed.
    pub modes: &'static [&'static Mode],
    /// Its other rows and submenus in the Tools menu. List the rows among `actions` too.
    pub tool_rows: &'static [&'static Action],
    /// Its rows among the View menu's windows, unless `bar::MENUS` has them. List them among `actions` too.
    pub view_rows: &'static [&'static Action],
    /// What it does in every frame, whether the editor is open or shut.
    pub frame: &'static [(Phase, Step)],
    /// Whether it has work under way that a script must wait for.
    pub is_busy: fn(&Editor) -> bool,
}

pub(crate) type Step = fn(&mut Ui, &mut Editor, &mut Game);

/// The parts of a frame, in order. Within one, the features go in the order of their list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Catching up with the session.
    Begin,
    /// The tool's turn, before Save, Build and the panels.
    Tool,
    /// Boxes over the panels.
    Dialogs,
    /// What the panels and those boxes have asked of the assets.
    Assets,
    /// What waits for every panel and box to have been described.
    Finish,
    /// Ending gestures, so that the frame's acts are whole.
    Commit,
    /// Edits that follow from those acts.
    Amend,
    /// Telling the view, the room and the window how the frame has left things.
    End,
}

impl Feature {
    pub(crate) const EMPTY: Self = Self {
        preferences: &[],
        actions: &[],
        verbs: &[],
        windows: &[],
        places: &[],
        families: &[],
        transients: &[],
        cards: &[],
        adds: &[],
        modes: &[],
        tool_rows: &[],
        view_rows: &[],
        frame: &[],
        is_busy: |_| false,
    };
}

static ALL: &[Feature] = &[
    actions::file::FEATURE,
    actions::edit::FEATURE,
    actions::view::FEATURE,
    adding::FEATURE,
    adding::logic::FEATURE,
    adding::volumes::FEATURE,
    crate::animator::FEATURE,
    crate::assets::browser::FEATURE,
    crate::assets::files::FEATURE,
    crate::assets::drops::FEATURE,
    bar::FEATURE,
    crate::body::FEATURE,
    crate::playing::FEATURE,
    building::FEATURE,
    crate::cameras::FEATURE,
    crate::console::FEATURE,
    crate::diagnostics::FEATURE,
    crate::exits::resume::FEATURE,
    crate::lighting::FEATURE,
    crate::maps::FEATURE,
    crate::network::FEATURE,
    crate::assets::thumbnails::FEATURE,
    crate::assets::preview::FEATURE,
    crate::assets::pictures::FEATURE,
    crate::assets::FEATURE,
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
    viewport::tools::FEATURE,
    crate::faces::FEATURE,
    crate::brushes::FEATURE,
    crate::arranging::PLACEMENT,
    crate::arranging::ALIGNMENT,
    crate::water::FEATURE,
    crate::water::SHOWING,
    hierarchy::FEATURE,
    crate::editing::FEATURE,
    crate::prefabs::FEATURE,
    history::FEATURE,
    inspector::FEATURE,
    inspector::components::FEATURE,
    panels::FEATURE,
    crate::options::FEATURE,
    crate::palette::FEATURE,
    crate::reflections::FEATURE,
    crate::rigs::FEATURE,
    crate::room::FEATURE,
    crate::shortcuts::FEATURE,
    crate::tabs::FEATURE,
    crate::spawns::FEATURE,
    crate::terrain::FEATURE,
    verbs::FEATURE,
    crate::wiring::FEATURE,
];

thread_local! {
    /// What games have added. An editor never leaves its thread.
    static ADDED: Cell<&'static [&'static Feature]> = const { Cell::new(&[]) };
}

fn all() -> impl Iterator<Item = &'static Feature> {
    ALL.iter().chain(ADDED.get().iter().copied())
}

/// Lists a game's feature after all the others.
pub(crate) fn add(feature: Feature) {
    let mut added = ADDED.get().to_vec();
    added.push(Box::leak(Box::new(feature)));
    ADDED.set(added.leak());
}

pub(crate) fn run(phase: Phase, ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let steps = all().flat_map(|feature| feature.frame);
    for (_, step) in steps.filter(|(when, _)| *when == phase) {
        step(ui, editor, game);
    }
}

pub(crate) fn are_busy(editor: &Editor) -> bool {
    all().any(|feature| (feature.is_busy)(editor))
}

pub(crate) fn preferences() -> impl Iterator<Item = &'static [Declaration]> {
    all().flat_map(|feature| feature.preferences).copied()
}

pub(crate) fn actions() -> impl Iterator<Item = &'static Action> {
    let plain = all().flat_map(|feature| feature.actions).copied();
    plain.chain(modes().map(|mode| &mode.action))
}

pub(crate) fn modes() -> impl Iterator<Item = &'static Mode> {
    all().flat_map(|feature| feature.modes).copied()
}

/// A group for each feature that has any.
pub(crate) fn tool_rows() -> impl Iterator<Item = &'static [&'static Action]> {
    let groups = all().map(|feature| feature.tool_rows);
    groups.filter(|group| !group.is_empty())
}

pub(crate) fn view_rows() -> impl Iterator<Item = &'static Action> {
    all().flat_map(|feature| feature.view_rows).copied()
}

pub(crate) fn adds() -> impl Iterator<Item = &'static Action> {
    all().flat_map(|feature| feature.adds).copied()
}

pub(crate) fn verbs() -> impl Iterator<Item = &'static Verb<Run>> {
    all().flat_map(|feature| feature.verbs)
}

pub(crate) fn cards() -> impl Iterator<Item = &'static Extension> {
    all().flat_map(|feature| feature.cards)
}

pub(crate) fn families() -> impl Iterator<Item = &'static Family> {
    all().flat_map(|feature| feature.families)
}

pub(crate) fn transients() -> impl Iterator<Item = &'static Transient> {
    all().flat_map(|feature| feature.transients)
}

pub(crate) fn places() -> impl Iterator<Item = &'static Place> {
    all().flat_map(|feature| feature.places)
}

pub(crate) fn windows() -> impl Iterator<Item = &'static Window> {
    all().flat_map(|feature| feature.windows)
}
