//! A bake of reflections: each cube is captured by the game view and shown, then one file is written.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use dh_content::bake::{BakedCube, BakedReflections, Sidecar};
use dh_content::{Diagnostic, ObjectId};
use dh_engine::{Game, Notice};
use halcyon::Ui;

use crate::building::Task;
use crate::dialog::counting;
use crate::editor::Editor;

#[derive(Default)]
pub(crate) struct Baking(Option<Job>);

struct Job {
    file: PathBuf,
    waiting: VecDeque<ObjectId>,
    /// Kept here as well as shown, since a build that arrives meanwhile brings the old ones back.
    taken: Vec<Arc<BakedCube>>,
    writing: Option<Task<Result<(), Diagnostic>>>,
}

impl Baking {
    pub(crate) fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// How many probes are finished, and of how many.
    pub(super) fn progress(&self, game: &Game) -> Option<(usize, usize)> {
        let job = self.0.as_ref()?;
        let left = job.waiting.len() + usize::from(game.view.cube.is_wanted());
        Some((job.taken.len(), job.taken.len() + left))
    }
}

fn sidecar(editor: &Editor) -> Option<PathBuf> {
    Some(Sidecar::Reflections.beside(editor.map.source.file.as_ref()?))
}

pub(super) fn start(editor: &mut Editor, game: &mut Game, probes: Vec<ObjectId>) {
    if let Err(why) = game.scene().check_cubes_fit() {
        return game.notify(Notice::Refusal, why);
    }
    let source = editor.map.source.file.as_ref();
    if let Some(Err(problem)) = source.map(|it| Sidecar::Reflections.spare_newer(it)) {
        return game.notify(Notice::Refusal, problem.to_string());
    }
    editor.reflections.0 = sidecar(editor).map(|file| Job {
        file,
        waiting: probes.into(),
        taken: Vec::new(),
        writing: None,
    });
}

pub(super) fn stop(editor: &mut Editor, game: &mut Game) {
    if let Some(job) = &mut editor.reflections.0 {
        job.waiting.clear();
        game.view.cube.ask(None);
    }
}

pub(super) fn clear(editor: &mut Editor, game: &mut Game) {
    let Some(file) = sidecar(editor) else { return };
    let name = file.display();
    let (notice, message) = match std::fs::remove_file(&file) {
        Ok(()) => {
            editor.building.saved(game, &editor.map);
            let message = format!("cleared the reflections, and deleted {name}");
            (Notice::Success, message)
        }
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            return game.notify(Notice::Refusal, format!("cannot delete {name}: {cause}"));
        }
        Err(_) if game.scene().reflections().is_some() => {
            (Notice::Success, "cleared the reflections".into())
        }
        Err(_) => (Notice::Info, "this map has no baked reflections".into()),
    };
    game.bind_reflections(None);
    game.notify(notice, message);
}

/// Takes a bake one frame further.
pub(crate) fn frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(job) = &mut editor.reflections.0 else {
        // A bake that went with its map has left its last cube asked for.
        if game.view.cube.is_wanted() {
            game.view.cube.ask(None);
        }
        return;
    };
    let Some(writing) = &job.writing else {
        if !job.capture(ui, game) {
            editor.reflections.0 = None;
        }
        return ui.request_frame();
    };
    let Some(written) = writing.poll() else {
        return;
    };
    let probes = counting(job.taken.len(), "reflection probe");
    let file = job.file.display();
    match written {
        Ok(Ok(())) => {
            job.show(game);
            let message = format!("baked {probes} into {file}");
            game.notify(Notice::Success, message);
            editor.building.saved(game, &editor.map);
        }
        Ok(Err(problem)) => game.notify(Notice::Refusal, problem.to_string()),
        Err(stopped) => game.notify(Notice::Refusal, format!("cannot write {file}: {stopped}")),
    }
    editor.reflections.0 = None;
    ui.request_frame();
}

impl Job {
    /// Collects a cube and asks for the next, or begins to write. It says whether anything is left to do.
    fn capture(&mut self, ui: &Ui, game: &mut Game) -> bool {
        match game.view.cube.take() {
            Some(Ok(cube)) => {
                self.taken.push(Arc::new(cube));
                self.show(game);
            }
            Some(Err(why)) => {
                self.waiting.clear();
                game.notify(Notice::Refusal, format!("cannot bake reflections: {why}"));
            }
            None => {}
        }
        if game.view.cube.is_wanted() {
            return true;
        }
        let scene = game.scene();
        let mut waiting = std::iter::from_fn(|| self.waiting.pop_front());
        if let Some(next) = waiting.find_map(|id| scene.cube_place(scene.handle(&id)?)) {
            game.view.cube.ask(Some(next));
            return true;
        }
        if self.taken.is_empty() {
            return false;
        }
        let (mut all, file) = (self.with_the_rest(game), self.file.clone());
        let is_in_map = |id: &ObjectId| scene.handle(id).and_then(|it| scene.get(it)).is_some();
        all.cubes.retain(|cube| is_in_map(&cube.place.id));
        let write = move || dh_content::write_atomically(&file, &all.to_bytes());
        self.writing = Some(Task::start(ui.waker(), write));
        true
    }

    fn with_the_rest(&self, game: &Game) -> BakedReflections {
        let bound = game.scene().reflections();
        let mut all = bound.map(|it| (**it).clone()).unwrap_or_default();
        for cube in &self.taken {
            all.insert(cube.clone());
        }
        all
    }

    fn show(&self, game: &mut Game) {
        let all = self.with_the_rest(game);
        game.bind_reflections(Some(Arc::new(all)));
    }
}
