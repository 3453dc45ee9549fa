//! What git says of the map's source, asked off the frame thread and shown on the bar.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use dh_engine::Game;
use halcyon::{Label, Role, Sense, Style, Ui, icons};

use crate::open_map::OpenMap;

#[derive(Default)]
pub(crate) struct Git {
    state: Option<State>,
    file: Option<PathBuf>,
    answer: Option<Receiver<Option<State>>>,
    /// Something has happened since git was last started.
    outdated: bool,
    focused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Clean,
    Modified,
    Staged,
    Untracked,
    Conflicted,
    Ignored,
    /// Whatever git says, since Save would be refused.
    ReadOnly,
}

impl Git {
    pub(crate) fn is_busy(&self) -> bool {
        self.answer.is_some()
    }

    pub(crate) fn refresh(&mut self) {
        self.outdated = true;
    }

    pub(crate) fn update(&mut self, ui: &Ui, game: &Game, map: &OpenMap) {
        if game.is_scripted() {
            return;
        }
        if self.file != map.source.file {
            *self = Self::default();
            (self.file, self.outdated) = (map.source.file.clone(), true);
        }
        let was_focused = std::mem::replace(&mut self.focused, ui.input().window_focused());
        self.outdated |= self.focused && !was_focused;
        match self.answer.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(answer) => (self.state, self.answer) = (answer.ok().flatten(), None),
            None => {}
        }
        if std::mem::take(&mut self.outdated)
            && let Some(file) = self.file.clone()
        {
            let ((sender, receiver), waker) = (mpsc::channel(), ui.waker());
            self.answer = Some(receiver);
            std::thread::spawn(move || {
                if sender.send(ask(&file)).is_ok() {
                    waker.wake();
                }
            });
        }
    }

    /// Of a file that can be written, it shows nothing outside a repository or without git.
    pub(crate) fn show(&self, ui: &mut Ui, style: Style, has_words: bool) {
        let Some(state) = self.state else { return };
        let theme = ui.theme();
        let (word, ink, meaning) = match state {
            State::Clean => (
                "clean",
                theme.faint,
                "The map's file is as it was last committed.",
            ),
            State::Modified => (
                "modified",
                theme.dim,
                "The map's file has changes that are not staged.",
            ),
            State::Staged => (
                "staged",
                theme.accent,
                "The map's file is staged for the next commit.",
            ),
            State::Untracked => (
                "untracked",
                theme.dim,
                "The map's file has not been added to git.",
            ),
            State::Conflicted => (
                "conflicted",
                theme.danger,
                "A merge left conflicts in the map's file.",
            ),
            State::Ignored => (
                "ignored",
                theme.faint,
                "Git is set to ignore the map's file.",
            ),
            State::ReadOnly => (
                "read-only",
                theme.warning,
                "The map's file cannot be saved. If your team locks its files, take the lock first.",
            ),
        };
        let response = {
            let mut node = ui.node(Role::Label, style, Sense::BLOCK);
            node.set_label("Git");
            node.set_value(word);
            let icon = match state {
                State::ReadOnly => icons::LOCK,
                _ => icons::GIT_BRANCH,
            };
            node.icon_with(icon, 13.0, ink);
            if has_words {
                node.add(Label::new(word).color(ink).style(Style::new()));
            }
            node.response()
        };
        response.tooltip(ui, meaning);
    }
}

fn ask(file: &Path) -> Option<State> {
    let file = std::fs::canonicalize(file).ok()?;
    if file.metadata().ok()?.permissions().readonly() {
        return Some(State::ReadOnly);
    }
    let mut git = Command::new("git");
    // Without these, a status may rewrite the index, start a monitor, or read the name as a pattern.
    git.args(["--no-optional-locks", "--literal-pathspecs"])
        .args([
            "-c",
            "core.fsmonitor=false",
            "status",
            "--porcelain=v1",
            "-z",
        ])
        .args(["--untracked-files=all", "--ignored", "--"])
        .arg(file.file_name()?)
        .current_dir(file.parent()?)
        .stdin(Stdio::null());
    // A hook that starts the editor passes on the repository that it runs in.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    let output = git.output().ok().filter(|it| it.status.success())?;
    Some(match output.stdout[..] {
        [] => State::Clean,
        [b'?', ..] => State::Untracked,
        [b'!', ..] => State::Ignored,
        [b'U', ..] | [_, b'U', ..] | [b'A', b'A', ..] | [b'D', b'D', ..] => State::Conflicted,
        [_, b' ', ..] => State::Staged,
        _ => State::Modified,
    })
}
