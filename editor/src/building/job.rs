//! A Build, as a job off the frame thread, and what is said when it ends.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Instant;

use dh_compiler::{Built, MapSource, Progress, Workspace};
use dh_content::{Diagnostic, Diagnostics};
use dh_engine::{Game, Notice};
use dh_world::Request;
use halcyon::Waker;

/// What shows a build's progress and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Watcher {
    Box,
    Toast,
}

pub(super) struct BuildJob {
    pub progress: Progress,
    pub watcher: Watcher,
    pub started: Instant,
    /// The source was saved after it began, so its result would take that Save back.
    pub overtaken: bool,
    receiver: Receiver<Result<Built, Diagnostics>>,
    result: Option<Result<Built, Diagnostics>>,
}

/// What the box says once the build has ended.
pub(super) struct Report {
    pub headline: String,
    pub lines: Vec<String>,
    pub failed: bool,
}

impl BuildJob {
    pub(super) fn start(
        workspace: &Workspace,
        source: &MapSource,
        watcher: Watcher,
        waker: Waker,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        let progress = Progress::new();
        let (workspace, source, shared) = (workspace.clone(), source.clone(), progress.clone());
        std::thread::spawn(move || {
            // Nobody is listening once the editor has gone, and that is fine.
            sender.send(workspace.build(&source, &shared)).ok();
            waker.wake();
        });
        Self {
            progress,
            watcher,
            started: Instant::now(),
            overtaken: false,
            receiver,
            result: None,
        }
    }

    pub(super) fn is_finished(&mut self) -> bool {
        self.result = match self.receiver.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Diagnostic::error(
                "build",
                "the compiler stopped unexpectedly",
            )
            .into())),
        };
        self.result.is_some()
    }

    /// Swaps a good build in. Returns whether it was one, and what its box should say.
    pub(super) fn finish(self, game: &mut Game) -> (bool, Option<Report>) {
        let result = self.result.expect("`is_finished` said so");
        let report = match result {
            _ if self.progress.is_canceled() => return (false, None),
            Err(diagnostics) => Report {
                headline: "The build failed. What you saved is still in the map's source."
                    .to_owned(),
                lines: diagnostics.iter().map(Diagnostic::to_string).collect(),
                failed: true,
            },
            Ok(built) => {
                game.send(Request::Revise(Arc::new(built.library)));
                let seconds = self.started.elapsed().as_secs_f32();
                let warnings = match built.warnings.len() {
                    0 => String::new(),
                    1 => ", with 1 warning".to_owned(),
                    count => format!(", with {count} warnings"),
                };
                Report {
                    headline: format!("built in {seconds:.1}s{warnings}"),
                    lines: built.warnings.iter().map(Diagnostic::to_string).collect(),
                    failed: false,
                }
            }
        };
        match (self.watcher, report.failed) {
            (Watcher::Toast, true) => game.notify(Notice::Refusal, report.lines.join("\n")),
            (Watcher::Box, true) => game.refuse_quietly(report.lines.join("\n")),
            (watcher, false) => {
                report.lines.iter().for_each(|line| log::warn!("{line}"));
                if watcher == Watcher::Toast {
                    game.notify(Notice::Success, report.headline.as_str());
                }
            }
        }
        (
            !report.failed,
            (self.watcher == Watcher::Box).then_some(report),
        )
    }
}
