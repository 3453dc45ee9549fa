//! A running bake: its thread, the picture as it refines, and its progress card.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::JoinHandle;

use dh_baker::{BakeError, Control, Pace, Phase};
use dh_content::bake::BakedLightmap;
use dh_content::{Digest, Library, Lightmap};
use dh_engine::{Game, Notice};
use dh_world::Scene;
use halcyon::{Align, Button, Justify, Layer, ProgressCard, Style, Ui, Waker};

use super::estimate::Estimate;
use super::order::{Order, Parts, Written};
use super::settings;

const CARD_WIDTH: f32 = 420.0;
/// How often the card and the picture are brought up to date, in seconds.
const REFRESH: f64 = 0.1;

/// Dropping it cancels the bake, and waits for its device to be let go.
pub(super) struct Job {
    pub control: Control,
    pub parts: Parts,
    /// How many pictures of the unfinished bake the world has worn.
    pub previews: u32,
    estimate: Estimate<(Phase, Pace)>,
    is_writing: Arc<AtomicBool>,
    result: Receiver<Result<Written, BakeError>>,
    thread: Option<JoinHandle<()>>,
    /// The scene's build and edit version when the bake took its level.
    taken_from: (Arc<Library>, u64),
    /// The picture that the world wears, and the bake that this took the place of.
    worn: Option<(Arc<BakedLightmap>, Option<Arc<BakedLightmap>>)>,
}

impl Job {
    pub(super) fn start(order: Order, parts: Parts, game: &Game, waker: Waker) -> Self {
        let (control, is_writing) = (Control::default(), Arc::<AtomicBool>::default());
        settings::steer(&control, &game.preferences);
        let (sender, result) = mpsc::channel();
        let shared = (control.clone(), is_writing.clone());
        let thread = std::thread::spawn(move || {
            let (control, is_writing) = shared;
            let result = order.bake(&control).and_then(|baked| {
                is_writing.store(true, Relaxed);
                let unwritten =
                    |cause: dh_content::Diagnostic| BakeError::Refused(cause.to_string());
                order.write(baked).map_err(unwritten)
            });
            sender.send(result).ok();
            waker.wake();
        });
        Self {
            control,
            parts,
            previews: 0,
            estimate: Estimate::new(),
            is_writing,
            result,
            thread: Some(thread),
            taken_from: (game.scene().library().clone(), game.scene().edit_version()),
            worn: None,
        }
    }

    /// Gives the result once there is one, with the world back in the bake that it had before.
    pub(super) fn update(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
    ) -> Option<Result<Written, BakeError>> {
        let pace = self.control.pace();
        settings::steer(&self.control, &game.preferences);
        if self.control.pace() != pace {
            let pace = settings::words_for(self.control.pace());
            log::info!(target: "dh::bake", "bake pace switched to {pace}");
        }
        let progress = self.control.progress();
        let stretch = (progress.phase, self.control.pace());
        self.estimate.follow(stretch, ui.time(), progress.fraction);
        let result = match self.result.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(BakeError::Device("it stopped unexpectedly".to_owned())))
            }
        };
        if result.is_some() || self.control.is_canceled() {
            self.take_off(game);
        } else if game.scene().settings().section::<Lightmap>().enabled
            && let Some(preview) = self.control.take_preview()
        {
            self.take_off(game);
            let (preview, previous) = (Arc::new(preview), game.scene().lightmap().cloned());
            game.bind_lightmap(Some(preview.clone()));
            (self.worn, self.previews) = (Some((preview, previous)), self.previews + 1);
        }
        ui.request_frame_after(REFRESH);
        result
    }

    /// A Build that has landed meanwhile brought a bake of its own, which stays.
    fn take_off(&mut self, game: &mut Game) {
        if let Some((preview, previous)) = self.worn.take()
            && (game.scene().lightmap()).is_none_or(|bound| Arc::ptr_eq(bound, &preview))
        {
            game.bind_lightmap(previous);
        }
    }

    /// Whether a bake of that geometry is one of the scene as it is now.
    pub(super) fn fits(&self, geometry: Digest, scene: &Scene) -> bool {
        let (library, version) = &self.taken_from;
        let is_untouched =
            Arc::ptr_eq(library, scene.library()) && *version == scene.edit_version();
        is_untouched || scene.level().geometry() == geometry
    }

    pub(super) fn cancel(&self, game: &mut Game) {
        if !self.control.is_canceled() {
            self.control.cancel();
            game.notify(Notice::Info, "canceling the bake");
        }
    }

    /// It blocks nothing, so that the level can be flown through while its light comes in.
    pub(super) fn card(&self, ui: &mut Ui, game: &mut Game) {
        let area = match game.view.is_shown() && game.view.rect().width() > CARD_WIDTH {
            true => game.view.rect(),
            false => ui.window_rect(),
        };
        // Toasts rise from the foot of the same area.
        let place = Style::column().at(area).padding(12.0);
        let place = place.align(Align::Center).justify(Justify::Start);
        let style = Style::column().width(CARD_WIDTH.min(area.width() - 24.0));
        let (mut switches, mut cancels) = (false, false);
        ui.layer(Layer::Toast, place, |ui| {
            let title = format_args!("Baking {}", game.scene().barcode().name());
            let last = match self.is_writing.load(Relaxed) {
                true => Some("writing"),
                false => self.control.is_canceled().then_some("canceling…"),
            };
            if let Some(stage) = last {
                let card = ProgressCard::new(title, stage).cancellable(false);
                card.style(style).show(ui);
                return;
            }
            let (pace, progress) = (self.control.pace(), self.control.progress());
            let stage = format_args!(
                "{} · {progress}{}",
                settings::words_for(pace),
                self.estimate
            );
            let card = ProgressCard::new(title, stage).fraction(progress.fraction);
            cancels = card.style(style).show_with_buttons(ui, |ui| {
                let (label, help) = match pace {
                    Pace::Gentle => ("Gentle", "Press for full speed"),
                    Pace::Full => ("Full speed", "Press to leave room for other programs"),
                };
                switches = ui.add(Button::new(label)).tooltip(ui, help).clicked();
            });
        });
        if switches {
            settings::switch_pace(&mut game.preferences);
        } else if cancels {
            self.cancel(game);
        }
        if switches || cancels {
            ui.request_frame();
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.control.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}
