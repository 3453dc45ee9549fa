//! The editor's root: it owns each feature's state, and runs the phases of a frame.

use dh_engine::{Arguments, Game, Module, Outcome, Outlined};
use dh_world::Answer;
use halcyon::{RenderContext, Ui};

use crate::actions::Action;
use crate::assets::files;
use crate::building::Building;
use crate::features::{self, Phase};
use crate::git::Git;
use crate::hierarchy::Hierarchy;
use crate::history::History;
use crate::inspector::Inspector;
use crate::open_map::OpenMap;
use crate::panels::{self, Layout};
use crate::questions::Question;
use crate::recovery::Recovery;
use crate::saving::Saving;
use crate::selection::Selection;
use crate::viewport::Viewport;
use crate::viewport::toolbox::Toolbox;
use crate::viewport::tools::{self, Tools};
use crate::water::following;
use crate::{actions, bar, transient, verbs};

/// Everything that lasts from frame to frame. None of it is the truth about the map.
pub(crate) struct Editor {
    pub selection: Selection,
    pub history: History,
    pub editing: crate::editing::Editing,
    pub map: OpenMap,
    pub saving: Saving,
    pub exits: crate::exits::Exits,
    pub exported: Option<crate::diagnostics::Exported>,
    pub git: Git,
    pub recovery: Recovery,
    pub tabs: crate::tabs::Tabs,
    pub building: Building,
    pub lighting: crate::lighting::Lighting,
    pub maps: crate::maps::Maps,
    pub network: crate::network::Network,
    pub assets: crate::assets::Assets,
    pub viewport: Viewport,
    pub tools: Tools,
    pub faces: crate::faces::Faces,
    pub hierarchy: Hierarchy,
    pub inspector: Inspector,
    pub animator: crate::animator::Desk,
    pub spawns: crate::spawns::Spawns,
    pub terrains: crate::terrain::Terrains,
    pub carve: following::Following,
    pub bar: bar::Bar,
    pub colleagues: crate::room::Colleagues,
    /// An action that waits for a field to commit what was typed into it.
    pub after_typing: Option<&'static Action>,
    /// Where Add puts an object, while its rows are shown in the view's menu.
    pub add_at: Option<glam::Vec3>,
    pub layout: Option<Layout>,
    pub options: crate::options::OptionsWindow,
    pub palette: Option<crate::palette::Palette>,
    pub toolbox: Toolbox,
    pub reflections: crate::reflections::Baking,
    pub playing: crate::playing::Playing,
    pub panels: crate::extension::Panels,
    /// The name of a window to open and bring to the front on the next frame.
    pub to_raise: Option<&'static str>,
    /// A window that is to get one more of its family as a tab beside it.
    pub to_multiply: Option<String>,
    open: bool,
    /// Whether a player was selected when the last frame ended. One can go with no edit to say so.
    holds_a_player: bool,
    /// Whether a field had the caret when the last frame ended.
    pub typing: bool,
}

impl Editor {
    pub(crate) fn new(game: &Game, map: OpenMap, recovery: Recovery) -> Self {
        Self {
            selection: Selection::default(),
            history: History::default(),
            editing: Default::default(),
            map,
            saving: Saving::default(),
            exits: Default::default(),
            exported: None,
            git: Git::default(),
            recovery,
            tabs: Default::default(),
            building: Building::default(),
            lighting: Default::default(),
            maps: Default::default(),
            network: Default::default(),
            assets: Default::default(),
            viewport: Viewport::new(game),
            tools: Tools::default(),
            faces: Default::default(),
            hierarchy: Hierarchy::default(),
            inspector: Inspector::default(),
            animator: Default::default(),
            spawns: Default::default(),
            terrains: Default::default(),
            carve: Default::default(),
            bar: bar::Bar::default(),
            colleagues: Default::default(),
            after_typing: None,
            add_at: None,
            layout: None,
            options: Default::default(),
            palette: None,
            toolbox: Toolbox::default(),
            playing: Default::default(),
            panels: Default::default(),
            reflections: Default::default(),
            to_raise: None,
            to_multiply: None,
            open: false,
            holds_a_player: false,
            typing: false,
        }
    }

    /// The editor of another tab, whose session is in the game.
    pub(crate) fn beside(&self, game: &Game, source: dh_compiler::MapSource) -> Self {
        Self {
            open: true,
            ..Self::new(game, self.map.switched_to(source), self.recovery.another())
        }
    }

    /// Sees Saves and Builds through, which go on in a hidden tab too.
    pub(crate) fn keep_up(&mut self, ui: &mut Ui, game: &mut Game, is_in_front: bool) {
        // A Save that has waited for an act takes the carve of that act too.
        following::follow(ui, self, game);
        crate::saving::errand::follow(self, game);
        files::update(ui, self, game);
        if !self.assets.files.is_writing() && self.saving.update(game, &self.map) {
            self.building.saved(game, &self.map);
            self.git.refresh();
            self.saving.written.push(self.map.source.barcode.clone());
        }
        if is_in_front {
            crate::reflections::frame(ui, self, game);
        }
        self.building.update(ui, game, &mut self.map);
        self.saving.follow(game, &self.map);
        let is_coming = self.building.is_waiting_for_a_frame() || self.assets.files.is_awaiting();
        self.history.expect_build(is_coming, game.scene());
    }

    /// Whether the editor was on the screen when this frame began.
    pub(crate) fn is_open(&self) -> bool {
        self.open
    }

    /// Whether a drag or a scrub is showing poses that the server has not been told of.
    pub(crate) fn is_carrying(&self) -> bool {
        self.viewport.manipulator.is_held()
            || self.inspector.is_scrubbing()
            || self.animator.is_scrubbing
    }

    fn follow_session(&mut self, game: &mut Game) {
        let open = game.is_editing() && !self.exits.resume.holds_back();
        match (std::mem::replace(&mut self.open, open), open) {
            (false, true) => self.viewport.enter(game),
            (true, false) => {
                self.viewport.manipulator.cancel(game);
                Inspector::cancel(self, game);
                self.after_typing = None;
                (self.options.open, self.palette) = (false, None);
                self.maps.put_boxes_away();
                game.view.outlined = Outlined::default();
                game.view.grid = None;
            }
            _ => {}
        }
    }

    fn screen(&mut self, ui: &mut Ui, game: &mut Game) {
        let shown = (self.selection.clone(), game.scene().version());
        let after_typing = self.after_typing.take().inspect(|_| ui.clear_focus());
        let mut area = ui.window_rect();
        area.cut_top(ui.theme().bar_height);
        panels::slide_bar(ui, self, game);
        panels::show(ui, area, self, game);
        crate::assets::drops::ghost(ui, self, game);
        Inspector::end_frame(ui, self, game);
        self.viewport.manipulator.cancel_if_unseen(ui, game);
        if let Some(action) = after_typing {
            action.invoke(self, game);
        }
        self.options.listen(ui, game);
        transient::follow_escape(ui, self);
        actions::shortcuts(ui, self, game);
        crate::palette::show(ui, self, game);
        crate::viewport::grid::update(game, self.viewport.clean || game.is_possessing());
        let row = self.hierarchy.trade_hover(ui, self.viewport.hovered);
        self.viewport.outline(ui, game, &self.selection, row);
        self.history.note_selection(&self.selection, game);
        // Panels that were described before the change would show it a frame late.
        if shown != (self.selection.clone(), game.scene().version()) || self.to_raise.is_some() {
            ui.request_frame();
        }
    }
}

impl Module for Editor {
    fn answered(&mut self, game: &mut Game, answer: &Answer) {
        self.editing.answered(answer, game.scene());
        self.inspector.answered(answer, game.scene());
        self.history.answered(answer, &mut self.selection, game);
        files::answered(self, game, answer);
    }

    fn switched(&mut self, game: &mut Game) {
        (self.assets.files).switched(game, self.building.goes_to_a_copy);
        let source = self.building.switched(game, &self.map);
        let source = self.network.switched().unwrap_or(source);
        let arrived = Self::new(game, self.map.switched_to(source), Recovery::new(None));
        let left = std::mem::replace(self, arrived);
        self.maps = left.maps.switched();
        self.network = left.network;
        self.lighting = left.lighting.switched(game);
        let navigation = &mut self.viewport.navigation;
        navigation.carry_on_from(left.viewport.navigation, game);
        (self.layout, self.building, self.recovery) = (left.layout, left.building, left.recovery);
        (self.toolbox, self.tabs) = (left.toolbox, left.tabs);
        (self.assets, self.exits) = (left.assets, left.exits);
        tools::part(left.tools, self, game);
    }

    fn frame(&mut self, ui: &mut Ui, game: &mut Game) {
        crate::exits::begin_frame(ui, self, game);
        crate::tabs::begin_frame(ui, self, game);
        self.follow_session(game);
        if self.holds_a_player {
            self.selection = self.selection.surviving(game.scene());
        }
        features::run(Phase::Begin, ui, self, game);
        features::run(Phase::Tool, ui, self, game);
        self.keep_up(ui, game, true);
        self.git.update(ui, game, &self.map);
        if self.open {
            self.viewport.wires.follow(ui, game);
            self.screen(ui, game);
        } else {
            self.viewport.draw_in_play(ui, game);
            panels::slide_bar(ui, self, game);
            bar::unsaved_badge(ui, game);
            transient::show_in_play(ui, self, game);
            self.options.listen(ui, game);
        }
        features::run(Phase::Dialogs, ui, self, game);
        features::run(Phase::Assets, ui, self, game);
        if !Question::Clash.is_hidden(self)
            && let Some(action) = self.saving.dialog(ui, game, &self.map)
        {
            action.invoke(self, game);
        }
        let doing = (&self.saving, self.tools.is_scrubbing());
        self.recovery.frame(ui, game, &self.map, doing);
        crate::tabs::end_frame(ui, self, game);
        crate::exits::end_frame(ui, self, game);
        if !Question::Recovery.is_hidden(self) {
            self.recovery.ask(ui, game);
        }
        if !Question::Diagnostics.is_hidden(self) {
            crate::diagnostics::show(ui, self, game);
        }
        if self.saving.is_busy() || self.building.is_waiting_for_a_frame() {
            ui.request_frame();
        }
        for phase in [Phase::Finish, Phase::Commit, Phase::Amend, Phase::End] {
            features::run(phase, ui, self, game);
        }
        if transient::are_stirring(self) {
            ui.request_frame();
        }
        self.typing = ui.is_typing();
        self.holds_a_player = self.selection.holds_a_transient(game.scene());
    }

    fn render(&mut self, context: &mut RenderContext, game: &Game) {
        self.assets.render(context, game);
    }

    fn device_lost(&mut self) {
        self.assets.device_lost();
        self.tabs.device_lost();
    }

    fn awaits_render(&self) -> bool {
        self.assets.awaits_render()
    }

    fn run(&mut self, game: &mut Game, arguments: &mut Arguments) -> Outcome {
        let outcome = verbs::run(self, game, arguments);
        self.building.unwatch();
        self.history.note_selection(&self.selection, game);
        outcome
    }

    fn place_ahead(&self, game: &Game) -> Option<glam::Vec3> {
        Some(crate::adding::place(self, game))
    }

    fn is_busy(&self) -> bool {
        self.saving.is_busy()
            || self.recovery.is_busy()
            || self.exits.is_busy(self.is_asking())
            || self.git.is_busy()
            || (self.open && self.after_typing.is_some())
            || features::are_busy(self)
    }

    fn is_asking(&self) -> bool {
        Question::is_any_up(self)
    }

    fn hides_a_room(&self) -> bool {
        self.tabs.hides_a_room()
    }

    fn keeps_f2(&self) -> bool {
        self.open && (self.assets.browser.renames_on_f2 || transient::has_a_floating_question(self))
    }

    fn may_quit(&mut self, game: &mut Game) -> bool {
        crate::exits::may_quit(self, game)
    }

    fn ending(&mut self, game: &mut Game) {
        crate::exits::end(self, game);
    }
}
