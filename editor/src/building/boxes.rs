//! The box that shows a build's progress, and then its report.

use halcyon::{Button, Label, Modal, ScrollArea, Style, Ui};

use super::job::{BuildJob, Report};
use crate::dialog::buttons;

const WIDTH: f32 = 420.0;

pub(super) fn progress(ui: &mut Ui, job: &BuildJob, pallet: &str) {
    let progress = &job.progress;
    let modal = Modal::new(format_args!("Building {pallet}"))
        .width(WIDTH)
        .show(ui, |ui| {
            if progress.is_canceled() {
                ui.label("canceling…");
            } else {
                ui.label(format_args!(
                    "{} {}",
                    progress.stage(),
                    progress.file().as_deref().unwrap_or("")
                ));
            }
            ui.progress(progress.fraction());
            ui.row(|ui| {
                let (percent, seconds) = (
                    progress.fraction() * 100.0,
                    job.started.elapsed().as_secs_f32(),
                );
                ui.add(Label::new(format_args!("{percent:.0}% · {seconds:.1}s")).dim());
                ui.spacer();
                ui.button("Cancel").clicked()
            })
        });
    if modal.inner || modal.dismissed {
        progress.cancel();
    }
    ui.request_frame_after(0.1);
}

/// Once it is answered: whether to build again.
pub(super) fn report(ui: &mut Ui, report: &Report, pallet: &str) -> Option<bool> {
    let modal = Modal::new(format_args!("Build {pallet}"))
        .width(WIDTH)
        .show(ui, |ui| {
            ui.add(Label::new(&report.headline).wrap());
            if !report.lines.is_empty() {
                let ink = if report.failed {
                    ui.theme().danger
                } else {
                    ui.theme().warning
                };
                ScrollArea::new()
                    .style(Style::column().max_height(240.0).gap(6.0))
                    .show(ui, |ui| {
                        for line in &report.lines {
                            ui.add(Label::new(line).color(ink).wrap());
                        }
                    });
            }
            buttons(ui, |ui| {
                let rebuild = report.failed && ui.button("Rebuild").clicked();
                let close = ui.add(Button::new("Close").primary()).clicked();
                (rebuild || close).then_some(rebuild)
            })
        });
    modal.inner.or(modal.dismissed.then_some(false))
}
