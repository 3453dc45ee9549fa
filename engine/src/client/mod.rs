//! The frame function, which the window and the offscreen host share.

mod dispatch;

use std::time::Instant;

use dh_world::{PlayRequest, Replica, Request};
use halcyon::{App, Key, RenderContext, Toast, Ui};

use crate::delta::DeltaStore;
use crate::module::{Make, Standby};
use crate::overlay::Overlay;
use crate::player::{self, Player};
use crate::session::Turn;
use crate::{
    Game, Module, Notice, Outlined, PadControl, Plug, Preferences, Verb, draft, pause, readouts,
};
use dispatch::table;

/// A frame that took longer than this counts as this long.
const LONGEST_FRAME: f64 = 0.25;

/// A running game.
pub struct Client {
    game: Game,
    player: Player,
    overlay: Overlay,
    unmade: Option<Make>,
    standby: Option<Standby>,
    module: Option<Box<dyn Module>>,
    module_verbs: Vec<Verb<()>>,
    pause_rows: Vec<pause::PauseRow>,
    clock: Option<f64>,
    deltas: Option<DeltaStore>,
    #[cfg(debug_assertions)]
    live: Option<crate::live::LiveSources>,
}

impl Client {
    /// A game in the replica's world, with no editor.
    pub fn new(replica: Replica, mut preferences: Preferences) -> Self {
        preferences.declare(player::PREFERENCES);
        preferences.declare(crate::body::PREFERENCES);
        preferences.declare(crate::outline::PREFERENCES);
        preferences.declare(crate::company::PREFERENCES);
        preferences.declare(crate::spawning::PREFERENCES);
        preferences.declare(draft::PREFERENCES);
        preferences.declare(crate::interface::PREFERENCES);
        preferences.declare(crate::touch::PREFERENCES);
        preferences.declare(crate::debug_view::PREFERENCES);
        preferences.declare(readouts::PREFERENCES);
        preferences.declare(crate::water::PREFERENCES);
        preferences.declare(crate::voxels::PREFERENCES);
        let mut game = Game::new(replica, preferences);
        game.verbs = table(&[]);
        Self {
            game,
            player: Player::default(),
            overlay: Overlay::default(),
            unmade: None,
            standby: None,
            module: None,
            module_verbs: Vec::new(),
            pause_rows: Vec::new(),
            clock: None,
            deltas: None,
            #[cfg(debug_assertions)]
            live: None,
        }
    }

    /// The same game, with a module that F2 opens.
    pub fn with_module(mut self, plug: Plug) -> Self {
        self.game.preferences.declare(&plug.preferences);
        self.game.verbs = table(&plug.verbs);
        self.module_verbs = plug.verbs;
        self.pause_rows = plug.pause_rows;
        self.unmade = Some(plug.make);
        self.standby = plug.standby;
        self
    }

    /// The same game, with a folder for what `scene.save` keeps. The map's delta is laid over it.
    /// `source_of` gives a map's source file, which tells apart maps that share a barcode.
    pub fn with_deltas(
        mut self,
        folder: std::path::PathBuf,
        source_of: impl Fn(&dh_content::Barcode) -> Option<std::path::PathBuf> + 'static,
    ) -> Self {
        let deltas = self
            .deltas
            .insert(DeltaStore::new(folder, Box::new(source_of)));
        deltas.restore(&mut self.game);
        self.game.advance(0.0);
        self
    }

    /// The same game, which reads the system's gamepads if it was built with the feature `gamepad`.
    pub fn with_gamepads(self) -> Self {
        #[cfg(feature = "gamepad")]
        self.game.pad_inbox.listen_to_devices();
        self
    }

    /// The same game, which in a debug build reloads the engine's shaders and themes as they are saved.
    #[cfg_attr(not(debug_assertions), allow(unused_mut))]
    pub fn with_live_sources(mut self) -> Self {
        #[cfg(debug_assertions)]
        {
            self.live = crate::live::LiveSources::find();
        }
        self
    }

    /// The game that it runs.
    pub fn game(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Whether a request or a module's job has yet to finish.
    pub(crate) fn is_busy(&self) -> bool {
        !self.game.is_settled()
            || self.game.room().awaits_save()
            || self.game.quit_wanted
            || !self.game.queued.is_empty()
            || self.module.as_ref().is_some_and(|module| module.is_busy())
    }

    pub(crate) fn is_networked(&self) -> bool {
        self.game.is_networked() || self.module.as_ref().is_some_and(|it| it.hides_a_room())
    }

    pub(crate) fn awaits_render(&self) -> bool {
        self.module.as_ref().is_some_and(|it| it.awaits_render())
    }

    fn has_module(&self) -> bool {
        self.module.is_some() || self.unmade.is_some()
    }

    fn make_module(&mut self) {
        if let Some(make) = self.unmade.take() {
            self.module = Some(make(&mut self.game));
        }
    }

    fn toggle_editing(&mut self) -> Result<(), String> {
        if !self.has_module() {
            return Err("this game has no editor".to_owned());
        }
        self.game.paused = false;
        self.game.send(Request::Editing(!self.game.is_editing()));
        Ok(())
    }

    fn advance(&mut self, now: f64) {
        let seconds = now - self.clock.replace(now).unwrap_or(now);
        let switches = self.game.replica.switches();
        let mut answers = self.game.advance(seconds.clamp(0.0, LONGEST_FRAME) as f32);
        if self.game.replica.switches() != switches {
            if let Some(deltas) = &self.deltas {
                deltas.restore(&mut self.game);
                answers.extend(self.game.advance(0.0));
            }
            self.arrive();
        }
        self.player.follow_spawn(&mut self.game);
        if self.player.come_back(&mut self.game) {
            answers.extend(self.game.advance(0.0));
        }
        if self.game.is_editing() {
            self.make_module();
        }
        self.player.follow_play(&mut self.game);
        if !self.game.is_in_body() {
            self.player.let_go(&mut self.game);
        }
        if let Some(module) = &mut self.module {
            for answer in &answers {
                module.answered(&mut self.game, answer);
            }
        }
    }

    /// Starts afresh on another map.
    fn arrive(&mut self) {
        let camera = self.game.view.camera;
        self.game.view.outlined = Outlined::default();
        self.player = Player::default();
        self.player.follow_spawn(&mut self.game);
        if self.game.is_editing() && self.game.arrival == crate::Arrival::InPlace {
            self.game.view.camera = camera;
        }
        if let Some(deltas) = &self.deltas {
            deltas.restore(&mut self.game);
        }
        if let Some(module) = &mut self.module {
            module.switched(&mut self.game);
        }
    }

    /// Takes up the session that the module has put in the game.
    fn follow_turn(&mut self) {
        let Some(turn) = self.game.turn.take() else {
            return;
        };
        self.player = Player::resuming(&self.game);
        if let Some(deltas) = self.deltas.as_ref().filter(|_| turn == Turn::Opened) {
            deltas.restore(&mut self.game);
        }
    }

    fn is_asking(&self) -> bool {
        self.module
            .as_ref()
            .is_some_and(|module| module.is_asking())
    }

    fn follow_devices(&mut self, ui: &mut Ui) {
        crate::touch::follow(ui, &self.game.preferences);
        let wants_pad = ui.input().window_focused() && !self.is_asking();
        let game = &mut self.game;
        game.pad = game.pad_inbox.take(wants_pad.then(|| ui.waker()));
        if game.pad.pressed(PadControl::Start) {
            if game.play().playing && !game.paused {
                game.send(Request::Play(PlayRequest::Pause(!game.play().paused)));
            } else {
                game.paused = !game.paused;
            }
        }
        (game.pause_cursor).follow(game.paused, &mut game.pad);
    }

    fn draw(&mut self, context: &mut RenderContext) {
        self.game.view.render(context, &self.game.replica);
        if let Some(module) = &mut self.module {
            module.render(context, &self.game);
        }
    }

    fn drop_renderers(&mut self) {
        if let Some(module) = &mut self.module {
            module.device_lost();
        }
        self.game.view.forget_device();
    }

    fn announce(&mut self, ui: &mut Ui) {
        let view = &self.game.view;
        // The foot of the picture may be the middle of a dialog.
        ui.set_toast_area(if view.is_shown() && !self.is_asking() {
            view.rect()
        } else {
            ui.window_rect()
        });
        for (notice, message) in self.game.notices.drain(..) {
            ui.toast(match notice {
                Notice::Info => Toast::info(message),
                Notice::Success => Toast::success(message),
                Notice::Warning => Toast::warning(message),
                Notice::Refusal => Toast::error(message),
            });
        }
    }
}

impl App for Client {
    fn frame(&mut self, ui: &mut Ui) {
        let began = Instant::now();
        self.game.view.begin_frame();
        #[cfg(debug_assertions)]
        if (self.live.as_mut()).is_some_and(|live| live.follow(ui, &mut self.game)) {
            self.drop_renderers();
        }
        self.run_queued();
        self.game.follow_water_switches();
        self.advance(ui.time());
        self.follow_devices(ui);
        self.game.console.collect();
        let lines_shown = self.game.console.version();
        crate::interface::follow(ui, &mut self.game);
        // Before the module is described, so that its question is shown on this frame.
        if std::mem::take(&mut self.game.quit_wanted) && self.close_requested() {
            ui.quit();
        }
        if self.game.is_editing() || self.game.paused || self.is_asking() {
            self.overlay.shut();
        } else {
            self.overlay.take_key(ui, &mut self.game);
        }
        let behind_console = self.overlay.is_open() || self.game.console.has_keyboard(ui);
        let is_kept = self.is_asking() || self.module.as_ref().is_some_and(|it| it.keeps_f2());
        if !is_kept && !behind_console && ui.take_key(Key::F2) && self.has_module() {
            // A field commits what was typed on this frame, which is the last that shows it.
            ui.clear_focus();
            // The one refusal is for a game with no module.
            self.toggle_editing().ok();
        }
        let free = !self.game.paused && !self.is_asking() && ui.input().window_focused();
        self.game.review_possession(ui, free);
        if self.game.is_possessing() {
            let steering = self.game.holds_pointer();
            if steering {
                ui.clear_focus();
            }
            self.player.steer(ui, &mut self.game, steering);
        } else if !self.game.is_editing() {
            let steering = free && (!self.overlay.is_open() || self.player.is_gripping());
            self.player.frame(ui, &mut self.game, steering);
            self.game.finish_picture(ui, !self.overlay.is_open());
        }
        if let Some(module) = &mut self.module {
            module.frame(ui, &mut self.game);
        } else if let Some(standby) = &mut self.standby {
            standby(ui, &mut self.game);
        }
        self.follow_turn();
        self.game.run_gameplay(ui);
        let has_editor = self.has_module();
        if !self.game.is_editing() {
            self.overlay.frame(ui, &mut self.game, has_editor);
        }
        // A question, such as the one that a new build raises, stands in the menu's place.
        if self.game.paused && !self.is_asking() {
            pause::menu(ui, &mut self.game, has_editor, &self.pause_rows);
        } else if !self.game.paused && ui.shortcut(Key::Escape) {
            self.game.pause();
            ui.request_frame();
        }
        self.player.attend(ui, &mut self.game);
        crate::outline::highlight(&mut self.game, self.player.aim.take(), ui.scale());
        self.game.fired.clear();
        if self.game.replica.is_logic_running() || self.game.replica.springs_are_swinging() {
            ui.request_frame();
        }
        self.game.follow_network(ui);
        self.announce(ui);
        self.game.keep_streaming(ui);
        self.game.console.listen(ui, lines_shown);
        let game = &mut self.game;
        let playing = game.is_in_body() && !game.paused;
        (game.view).pace(ui, &game.replica, &game.preferences, playing);
        if !self.game.is_settled() || self.game.quit_wanted || !self.game.queued.is_empty() {
            ui.request_frame();
        }
        crate::interface::follow_scale(ui, &self.game);
        if !ui.input().any_button_down() {
            self.game.preferences.flush();
        }
        self.game.view.meter.spent += began.elapsed();
    }

    fn render(&mut self, context: &mut RenderContext) {
        let began = Instant::now();
        self.game.adapter.get_or_insert_with(|| {
            let info = context.gpu.info();
            let (kind, backend) = (info.device_type, info.backend);
            let (name, driver, release) = (info.name, info.driver, info.driver_info);
            format!("{name} ({kind:?}, {backend}), {driver} {release}")
        });
        #[cfg(debug_assertions)]
        while let Err(mistake) =
            dh_render::live::try_drawing(&context.gpu.device, || self.draw(context))
        {
            self.game.notify(Notice::Warning, mistake);
            self.drop_renderers();
            context.ui.waker().wake();
        }
        #[cfg(not(debug_assertions))]
        self.draw(context);
        self.game.view.meter.spent += began.elapsed();
    }

    fn device_lost(&mut self) {
        self.game.adapter = None;
        self.drop_renderers();
    }

    fn close_requested(&mut self) -> bool {
        self.game.paused = false;
        self.module
            .as_mut()
            .is_none_or(|module| module.may_quit(&mut self.game))
    }
}

impl Drop for Client {
    /// Every end that runs any code comes by here, a panic too.
    fn drop(&mut self) {
        if let Some(module) = &mut self.module {
            module.ending(&mut self.game);
        }
    }
}
