//! Find References: what names an asset, in the files and in the unsaved edits.

use dh_compiler::Referrers;
use dh_content::{Barcode, Changes, ObjectId, Record, Registry};
use dh_engine::Game;
use dh_world::{Edit, Scene};
use glam::vec2;
use halcyon::{Label, List, Row, Ui, WindowFrame};
use serde::Serialize;

use crate::assets::{Kind, Wish};
use crate::building::Task;
use crate::dialog::counted;
use crate::editor::Editor;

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

pub(super) struct Window {
    asset: Barcode,
    search: Option<Task<Referrers>>,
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
        let row = |mention: Mention| {
            let mut text = mention.file.to_string();
            text.extend(mention.line.map(|line| format!("({line})")));
            if mention.unsaved {
                let object = mention.object.as_ref().and_then(|id| scene.handle(id));
                let subject = object.map_or(&*mention.path, |it| scene.name(it));
                text += &format!(" · {subject}, unsaved");
            }
            if mention.named != self.asset {
                text += &format!(" · {}", mention.named.path());
            }
            (mention, text)
        };
        let mentions = mentions(referrers, scene, &self.asset);
        let heading = match mentions.len() {
            0 => format!("Nothing names {}", self.asset),
            count => format!("{} to {}", counted(count, "reference"), self.asset),
        };
        self.found = Some((heading, mentions.into_iter().map(row).collect()));
    }
}

/// Opens the window that lists what names an asset, or anything in a folder.
pub(crate) fn find_references(editor: &mut Editor, asset: &Barcode) {
    editor.assets.files.references = Some(Window {
        asset: asset.clone(),
        search: None,
        found: None,
        problems: String::new(),
    });
}

pub(crate) fn show_references(ui: &mut Ui, editor: &mut Editor, game: &Game) {
    let Some(window) = &mut editor.assets.files.references else {
        return;
    };
    if window.is_searching() {
        let search = window.search.get_or_insert_with(|| {
            let files = editor.map.workspace.files(&editor.map.source);
            let asset = window.asset.clone();
            Task::start(ui.waker(), move || files.references(&asset))
        });
        if let Some(result) = search.poll() {
            let stopped = result.as_ref().err().map(ToString::to_string);
            window.take(result.unwrap_or_default(), game.scene());
            window.problems.extend(stopped);
        }
    }
    if !game.is_editing() {
        return;
    }
    let mut room = ui.window_rect();
    room.cut_top(ui.theme().bar_height);
    let frame = WindowFrame::new("references", "References").within(room);
    let frame = frame.size(vec2(460.0, 240.0)).min_size(vec2(260.0, 140.0));
    let (mut open, mut picked) = (true, None);
    frame.resizable().show(ui, &mut open, |ui| {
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
    if !open {
        editor.assets.files.references = None;
        ui.request_frame();
    }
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
pub(super) fn mentions(referrers: Referrers, scene: &Scene, asset: &Barcode) -> Vec<Mention> {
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
