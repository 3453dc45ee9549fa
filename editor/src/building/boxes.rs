//! The boxes that show a build's or a load's progress and its end, and that ask before work is lost.

use dh_compiler::MapSource;
use dh_content::{Diagnostics, Severity};
use dh_engine::{Game, Preference, preferences};
use halcyon::{
    Align, Button, Justify, Label, Layer, Modal, ProgressCard, Role, ScrollArea, Sense, Style, Ui,
};

use super::job::{BuildJob, Report};
use super::opening::Failure;
use crate::barcode_label::BarcodeLabel;
use crate::dialog::{buttons, counted};

preferences! {
    pub(crate) const PREFERENCES;
    /// How tall a build's errors or warnings make its box before they scroll.
    CEILING: f32 = Preference::number("client.ui.buildFailureMaxHeight", 240.0, 40.0, 2000.0);
}

const WIDTH: f32 = 440.0;

/// What to do about a build that arrived over unsaved work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Discard,
    Carry,
    KeepEditing,
}

/// Centres a card over the dimmed window, which takes no input meanwhile.
pub(crate) fn overlay<R>(ui: &mut Ui, card: impl FnOnce(&mut Ui, Style) -> R) -> R {
    let (window, scrim) = (ui.window_rect(), ui.theme().scrim);
    let centred = Style::column()
        .align(Align::Center)
        .justify(Justify::Center);
    let mut layer = ui.layer_node(Layer::Modal, Role::Group, centred.at(window), Sense::BLOCK);
    layer.plate(scrim.into());
    layer.trap_keys();
    card(&mut layer, Style::column().width(WIDTH.min(window.width())))
}

pub(super) fn progress(ui: &mut Ui, job: &BuildJob) {
    let progress = &job.progress;
    let pallet = job.order.source.barcode.pallet();
    let title = format_args!("Building {pallet}");
    let heading = |ui: &mut Ui| {
        let (vendor, name) = pallet.split_at(pallet.rfind('.').map_or(0, |dot| dot + 1));
        let size = ui.theme().body.size;
        ui.add(BarcodeLabel::parts(format_args!("Building {vendor}"), name).title(size));
    };
    overlay(ui, |ui, style| {
        if progress.is_canceled() {
            let card = ProgressCard::new(title, "canceling…").cancellable(false);
            card.style(style).show_with(ui, heading, |_| ());
            return;
        }
        let (file, seconds) = (progress.file(), job.started.elapsed().as_secs_f32());
        let stage = format_args!("{} {}", progress.stage(), file.as_deref().unwrap_or(""));
        let card = ProgressCard::new(title, stage).fraction(progress.fraction());
        let card = card.escape_cancels().style(style);
        if card.show_with(ui, heading, |ui| {
            ui.add(Label::new(format_args!("{seconds:.1}s")).dim());
        }) {
            progress.cancel();
            ui.request_frame();
        }
        ui.request_frame_after(0.1);
    });
}

/// Whether it was canceled.
pub(crate) fn loading(ui: &mut Ui, map: &str) -> bool {
    overlay(ui, |ui, style| {
        let title = format_args!("Opening {map}");
        let card = ProgressCard::new(title, "loading").escape_cancels();
        let heading = |ui: &mut Ui| {
            let name = map.rsplit([':', '/', '\\']).next().unwrap_or(map);
            let (name, size) = (
                name.split(".dh-").next().unwrap_or(name),
                ui.theme().body.size,
            );
            ui.add(BarcodeLabel::parts("Opening ", name).title(size));
        };
        card.style(style).show_with(ui, heading, |_| ())
    })
}

/// Once it is answered: whether to build the map.
pub(super) fn failure(ui: &mut Ui, game: &Game, failure: &Failure) -> Option<bool> {
    let modal = Modal::new("The map did not load")
        .width(WIDTH)
        .show(ui, |ui| {
            ui.add(Label::new(&failure.name).wrap());
            lines(ui, game, &failure.problems, failure.source.as_ref());
            buttons(ui, |ui| {
                let rebuild = Button::new("Rebuild").primary();
                let rebuild = failure.source.is_some() && ui.add(rebuild).clicked();
                (rebuild || ui.button("Close").clicked()).then_some(rebuild)
            })
        });
    let entered = modal.accepted.then_some(failure.source.is_some());
    modal.inner.or(entered).or(modal.dismissed.then_some(false))
}

/// Each problem in the ink of its severity. A file is named from its pallet's folder on.
fn lines(ui: &mut Ui, game: &Game, problems: &Diagnostics, source: Option<&MapSource>) {
    let workspace = source.and_then(|source| source.pallet.as_deref()?.parent());
    let list = Style::column().max_height(game.preferences.number(&CEILING));
    ScrollArea::new().style(list.gap(6.0)).show(ui, |ui| {
        for problem in problems.iter() {
            let mut shown = problem.clone();
            if let Some(file) = workspace.and_then(|it| problem.file.strip_prefix(it).ok()) {
                shown.file = file.into();
            }
            let ink = match problem.severity {
                Severity::Error => ui.theme().danger,
                _ => ui.theme().warning,
            };
            ui.add(Label::new(format_args!("{shown}")).color(ink).wrap());
        }
    });
}

/// Once it is answered: whether to build again.
pub(super) fn report(ui: &mut Ui, game: &Game, report: &mut Report) -> Option<bool> {
    let title = format!("Build {}", report.order.source.barcode.pallet());
    let modal = Modal::new(&title).width(WIDTH).show(ui, |ui| {
        ui.add(Label::new(&report.headline).wrap());
        if report.unfolded {
            lines(ui, game, &report.lines, Some(&report.order.source));
        }
        buttons(ui, |ui| {
            let fold = if report.unfolded {
                "Hide warnings"
            } else {
                "Show warnings"
            };
            if !report.failed && !report.lines.is_empty() && ui.button(fold).clicked() {
                report.unfolded = !report.unfolded;
                ui.request_frame();
            }
            let rebuild = report.failed && ui.button("Rebuild").clicked();
            let close = ui.add(Button::new("Close").primary()).clicked();
            (rebuild || close).then_some(rebuild)
        })
    });
    modal
        .inner
        .or((modal.dismissed || modal.accepted).then_some(false))
}

pub(super) fn question(ui: &mut Ui, changes: Option<&str>, edits: usize) -> Option<Answer> {
    let modal = Modal::new("The map was rebuilt")
        .width(WIDTH)
        .show(ui, |ui| {
            if let Some(changes) = changes {
                ui.add(Label::new(format_args!("The new build {changes}.")).wrap());
            }
            let edits = counted(edits, "unsaved edit");
            let text = format_args!(
                "You have {edits}. Where a kept edit and the build change the \
             same field, the edit stands."
            );
            ui.add(Label::new(text).wrap());
            buttons(ui, |ui| {
                let keep = Button::new("Keep editing").primary();
                let answers = [
                    (ui.add(keep).clicked(), Answer::KeepEditing),
                    (ui.button("Reload and keep edits").clicked(), Answer::Carry),
                    (ui.button("Reload and discard").clicked(), Answer::Discard),
                ];
                answers
                    .into_iter()
                    .find_map(|(picked, answer)| picked.then_some(answer))
            })
        });
    modal
        .inner
        .or(modal.dismissed.then_some(Answer::KeepEditing))
}
