//! The boxes that the map's file raises: a build's progress and report, and the questions.

use dh_engine::Game;
use halcyon::{Button, Label, Modal, ScrollArea, Style, Ui};

use super::build::{BuildJob, Report, Watcher};
use super::{Files, Question};
use crate::actions::{Action, file};

const WIDTH: f32 = 420.0;

/// Shows whichever box is up, and returns the action that an answer asks for.
pub(crate) fn dialogs(ui: &mut Ui, files: &mut Files, game: &Game) -> Option<&'static Action> {
    let pallet = game.scene().barcode().pallet();
    if let Some(question) = files.question {
        let answer = ask(ui, question, game.scene().pending_count())?;
        files.question = None;
        ui.request_frame();
        match (question, answer) {
            (Question::Discard, Answer::Discard) => return Some(&file::DISCARD_UNASKED),
            (Question::Quit, Answer::Discard) => ui.quit(),
            (_, Answer::Save) => (files.save_wanted, files.quit_after_save) = (true, true),
            (_, Answer::Cancel) => {}
        }
    } else if let Some(job) = files.job.as_ref().filter(|job| job.watcher == Watcher::Box) {
        progress(ui, job, pallet);
    } else if let Some(report) = &files.report {
        let rebuild = show_report(ui, report, pallet)?;
        files.report = None;
        ui.request_frame();
        return rebuild.then_some(&file::BUILD);
    }
    None
}

#[derive(Clone, Copy)]
enum Answer {
    Save,
    Discard,
    Cancel,
}

fn ask(ui: &mut Ui, question: Question, edits: usize) -> Option<Answer> {
    let (title, act) = match question {
        Question::Discard => ("Discard changes?", "Going back to the saved map"),
        Question::Quit => ("Save before quitting?", "Quitting"),
    };
    let modal = Modal::new(title).width(340.0).show(ui, |ui| {
        let plural = if edits == 1 { "" } else { "s" };
        ui.add(
            Label::new(format_args!(
                "{act} will drop {edits} unsaved edit{plural}."
            ))
            .wrap(),
        );
        buttons(ui, |ui| {
            let save =
                question == Question::Quit && ui.add(Button::new("Save").primary()).clicked();
            let discard = ui.button("Discard").clicked();
            let cancel = ui.button("Cancel").clicked();
            let answers = [
                (save, Answer::Save),
                (discard, Answer::Discard),
                (cancel, Answer::Cancel),
            ];
            answers
                .into_iter()
                .find_map(|(picked, answer)| picked.then_some(answer))
        })
    });
    modal.inner.or(modal.dismissed.then_some(Answer::Cancel))
}

fn progress(ui: &mut Ui, job: &BuildJob, pallet: &str) {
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
fn show_report(ui: &mut Ui, report: &Report, pallet: &str) -> Option<bool> {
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

fn buttons<R>(ui: &mut Ui, describe: impl FnOnce(&mut Ui) -> R) -> R {
    ui.row(|ui| {
        ui.spacer();
        describe(ui)
    })
}
