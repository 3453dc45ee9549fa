//! Find References: what names an asset, in the files and in the unsaved edits.

use dh_compiler::Referrers;
use dh_content::{Barcode, Changes, Diagnostic, ObjectId, Record, Registry};
use dh_engine::{Game, Notice, Outcome, reply};
use dh_world::{Edit, Scene};
use glam::vec2;
use halcyon::{Label, List, Row, Style, Ui};
use serde::Serialize;

use crate::assets::{Kind, Wish};
use crate::building::Task;
use crate::dialog::counted;
use crate::editor::Editor;
use crate::open_map::OpenMap;
use crate::transient::{Ticket, Transient};

pub(super) const WINDOW: Transient = Transient {
    name: "references",
    floor: vec2(260.0, 114.0),
    is_question: false,
    ticket: |editor, index| {
        let window = editor.assets.files.references.as_ref();
        Some(&window.filter(|_| index == 0)?.ticket)
    },
    show: |ui, _, editor, game| show(ui, editor, game),
    close: |_, editor| editor.assets.files.references = None,
};

/// One place where an asset is named.
#[derive(Serialize)]
pub(super) struct Mention {
    file: Barcode,
    /// An unsaved edit has none, and neither has a model that is not text.
    line: Option<u32>,
    pub named: Barcode,
    unsaved: bool,
    /// The record that names it, in an unsaved edit of the map.
    object: Option<ObjectId>,
    /// The field that names it, in an unsaved edit.
    #[serde(skip)]
    pub path: String,
}

/// A reading of the workspace's files on another thread. It starts when it is first polled.
pub(super) struct Search {
    asset: Barcode,
    task: Option<Task<Referrers>>,
}

impl Search {
    fn new(asset: Barcode) -> Self {
        Self { asset, task: None }
    }

    fn poll(&mut self, ui: &Ui, map: &OpenMap) -> Option<Referrers> {
        let task = self.task.get_or_insert_with(|| {
            let (files, asset) = (map.workspace.files(&map.source), self.asset.clone());
            Task::start(ui.waker(), move || files.references(&asset))
        });
        Some(task.poll()?.unwrap_or_else(|stopped| {
            let mut referrers = Referrers::default();
            referrers
                .problems
                .push(Diagnostic::error(self.asset.as_str(), stopped));
            referrers
        }))
    }
}

pub(super) struct Window {
    ticket: Ticket,
    search: Search,
    /// The heading, and each mention with its row's text. There is nothing before a search ends.
    found: Option<(String, Vec<(Mention, String)>)>,
    problems: String,
}

impl Window {
    pub(super) fn is_searching(&self) -> bool {
        self.found.is_none()
    }

    fn take(&mut self, referrers: Referrers, scene: &Scene) {
        self.problems = match &referrers.problems[..] {
            [] => String::new(),
            [only] => format!("Not searched whole: {only}"),
            [first, more @ ..] => format!("Not searched whole: {first} (and {} more)", more.len()),
        };
        let asset = &self.search.asset;
        let row = |mention: Mention| {
            let mut text = mention.file.to_string();
            text.extend(mention.line.map(|line| format!("({line})")));
            if mention.unsaved {
                let object = mention.object.as_ref().and_then(|id| scene.handle(id));
                let subject = object.map_or(&*mention.path, |it| scene.name(it));
                text += &format!(" · {subject}, unsaved");
            }
            if mention.named != *asset {
                text += &format!(" · {}", mention.named.path());
            }
            (mention, text)
        };
        let mentions = mentions(referrers, scene, asset);
        let heading = match mentions.len() {
            0 => format!("Nothing names {asset}"),
            count => format!("{} to {asset}", counted(count, "reference")),
        };
        self.found = Some((heading, mentions.into_iter().map(row).collect()));
    }
}

/// Opens the window that lists what names an asset, or anything in a folder.
pub(crate) fn find_references(editor: &mut Editor, asset: &Barcode) {
    let window = &mut editor.assets.files.references;
    let earlier = window.take().map(|it| it.ticket).inspect(Ticket::raise);
    *window = Some(Window {
        ticket: earlier.unwrap_or_else(|| Ticket::new("References", vec2(460.0, 240.0))),
        search: Search::new(asset.clone()),
        found: None,
        problems: String::new(),
    });
}

/// `asset.references`. A script waits for the answer, and a window's console gets it when it comes.
pub(super) fn print_references(editor: &mut Editor, game: &mut Game, asset: Barcode) -> Outcome {
    if game.is_stepped() {
        let files = editor.map.workspace.files(&editor.map.source);
        return answer(files.references(&asset), game, &asset);
    }
    editor.assets.files.queries.push(Search::new(asset));
    Ok(None)
}

fn answer(referrers: Referrers, game: &mut Game, asset: &Barcode) -> Outcome {
    if !referrers.problems.is_empty() {
        let message = format!("not searched whole: {}", referrers.problems);
        game.notify(Notice::Warning, message);
    }
    reply(&mentions(referrers, game.scene(), asset))
}

/// Answers the searches that have ended, the console's and the window's.
pub(super) fn follow(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    editor.assets.files.queries.retain_mut(|search| {
        let Some(referrers) = search.poll(ui, &editor.map) else {
            return true;
        };
        if let Ok(Some(json)) = answer(referrers, game, &search.asset) {
            game.console.add_answer(&json);
        }
        ui.request_frame();
        false
    });
    let Some(window) = &mut editor.assets.files.references else {
        return;
    };
    if window.is_searching()
        && let Some(referrers) = window.search.poll(ui, &editor.map)
    {
        window.take(referrers, game.scene());
        ui.request_frame();
    }
}

fn show(ui: &mut Ui, editor: &mut Editor, game: &Game) {
    let Some(window) = &editor.assets.files.references else {
        return;
    };
    let mut picked = None;
    ui.container(Style::column().grow(1.0).padding(8.0), |ui| {
        let Some((heading, rows)) = &window.found else {
            ui.add(Label::new("Searching…"));
            return;
        };
        ui.add(Label::new(&**heading).wrap());
        if !window.problems.is_empty() {
            ui.add(Label::new(&*window.problems).wrap());
        }
        List::new("references", rows.len()).show(ui, |ui, index| {
            let (mention, text) = &rows[index];
            let row = Row::new(&**text).icon(Kind::of(&mention.file).icon());
            if ui.add(row).clicked() {
                picked = Some((mention.file.clone(), mention.object.clone()));
            }
        });
    });
    if let Some((file, object)) = picked {
        ui.request_frame();
        if let Some(handle) = object.and_then(|id| game.scene().handle(&id)) {
            editor.selection = [handle].into_iter().collect();
            return;
        }
        editor.assets.wish(Wish::Reveal(file.clone()));
        if Kind::of(&file) == Kind::Material {
            editor.assets.wish(Wish::Inspect(file));
        }
    }
}

/// What the files name, and then what the unsaved edits do.
fn mentions(referrers: Referrers, scene: &Scene, asset: &Barcode) -> Vec<Mention> {
    let saved = referrers.found.into_iter().map(|it| Mention {
        file: it.file,
        line: it.line,
        named: it.named,
        unsaved: false,
        object: None,
        path: String::new(),
    });
    let unsaved = unsaved_references(scene).into_iter();
    (saved.chain(unsaved.filter(|it| it.named.is_within(asset)))).collect()
}

/// The assets that unsaved edits name, and their files do not name there.
pub(super) fn unsaved_references(scene: &Scene) -> Vec<Mention> {
    let unsaved = |file: &Barcode, object, path, named| Mention {
        file: file.clone(),
        line: None,
        named,
        unsaved: true,
        object,
        path,
    };
    let named = named_by(&scene.changes_to_save(), scene.library().registry()).into_iter();
    let mut all: Vec<Mention> = named
        .map(|(object, path, named)| unsaved(scene.barcode(), object, path, named))
        .collect();
    for mut edit in scene.retuning() {
        let Edit::Material { material, .. } = edit.clone() else {
            continue;
        };
        edit.visit_assets(scene.library(), &mut |path, named| {
            if !path.is_empty() {
                all.push(unsaved(&material, None, path.into(), named.clone()));
            }
        });
    }
    all
}

/// The assets that changes to a map newly name, each after its record and its field.
pub(crate) fn named_by(
    changes: &Changes,
    registry: &Registry,
) -> Vec<(Option<ObjectId>, String, Barcode)> {
    let of_record = |record: &Option<Record>| {
        let mut named = Vec::new();
        if let Some(mut record) = record.clone() {
            let id = record.id.clone();
            registry.visit_record(&mut record, &mut |path, barcode| {
                named.push((Some(id.clone()), path.to_owned(), barcode.clone()));
            });
        }
        named
    };
    let mut named = Vec::new();
    for change in &changes.records {
        let before = of_record(&change.before);
        named.extend((of_record(&change.after).into_iter()).filter(|it| !before.contains(it)));
    }
    for change in &changes.settings {
        let mut value = change.after.clone().unwrap_or_default();
        registry.visit_setting(&change.path, &mut value, &mut |path, barcode| {
            named.push((None, path.to_owned(), barcode.clone()));
        });
    }
    named
}
