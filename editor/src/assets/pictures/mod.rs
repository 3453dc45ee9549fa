//! The picture windows: one for each texture that was opened, which follows its file.

pub(crate) mod viewer;

use dh_compiler::{MapSource, Workspace};
use dh_content::{Barcode, Digest, Renaming};
use dh_engine::{Game, Preference, preferences};
use glam::{Vec2, vec2};
use halcyon::{Align, Justify, Label, Picture, Style, Ui, icons};
use image::DynamicImage;

use super::thumbnails::Thumbnails;
use crate::building::Task;
use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::open_map::OpenMap;
use crate::transient::{Ticket, Transient};

preferences! {
    const PREFERENCES;
    /// The height of the picture that a picture window opens with, in pixels.
    SIZE: f32 = Preference::number("client.editor.texturePreviewSize", 256.0, 16.0, 512.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES, viewer::PREFERENCES],
    transients: &[Transient {
        name: "picture",
        floor: FLOOR,
        is_question: false,
        ticket: |editor, index| Some(&editor.assets.pictures.0.get(index)?.ticket),
        show: |ui, index, editor, game| editor.assets.pictures.0[index].show(ui, game),
        close: |index, editor| drop(editor.assets.pictures.0.remove(index)),
    }],
    frame: &[(Phase::Begin, follow)],
    ..Feature::EMPTY
};

pub(crate) const FLOOR: Vec2 = vec2(280.0, 154.0);
/// What a window's bar takes of its height.
const BAR: f32 = 30.0;

/// A larger picture is shown reduced, which holds a window to 64 MiB.
const LONGEST_SIDE: u32 = 4096;

#[derive(Default)]
pub(crate) struct Pictures(Vec<Window>);

struct Window {
    barcode: Barcode,
    ticket: Ticket,
    shown: Option<Result<Decoded, String>>,
    /// It gives nothing if the file is as it was.
    loading: Option<Task<Option<Result<Decoded, String>>>>,
    /// The version of the files that was last read, and the session's texture then.
    loaded_for: Option<(u64, Option<Digest>)>,
    /// Whether the picture came in this frame. The bar reads its zoom from the next one's layout.
    is_fresh: bool,
}

struct Decoded {
    picture: Picture,
    size: Vec2,
    file_hash: Option<Digest>,
}

impl Pictures {
    /// Opens a window for a texture, or raises the one that it has.
    pub(super) fn open(&mut self, barcode: &Barcode, game: &Game) {
        let edge = game.preferences.number(&SIZE);
        let size = vec2(edge * 1.25, edge + Ticket::HEADER + BAR).max(FLOOR);
        match self.0.iter_mut().find(|it| it.barcode == *barcode) {
            Some(window) => window.ticket.raise(),
            None => self.0.push(Window {
                barcode: barcode.clone(),
                ticket: Ticket::new(barcode.as_str(), size),
                shown: None,
                loading: None,
                loaded_for: None,
                is_fresh: false,
            }),
        }
    }

    pub(super) fn rename(&mut self, renaming: &Renaming) {
        for window in &mut self.0 {
            if let Some(new) = renaming.of(&window.barcode) {
                window.ticket.title = new.to_string();
                (window.barcode, window.loading, window.loaded_for) = (new, None, None);
            }
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        let waits = |it: &Window| it.loading.is_some() || it.is_fresh || it.loaded_for.is_none();
        self.0.iter().any(waits)
    }
}

fn follow(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    if editor.is_open() {
        for window in &mut editor.assets.pictures.0 {
            window.follow(ui, game, &editor.map, &editor.assets.thumbnails);
        }
    }
}

impl Window {
    fn show(&self, ui: &mut Ui, game: &Game) {
        let name = self.barcode.as_str();
        match &self.shown {
            Some(Ok(it)) => viewer::show(ui, &game.preferences, name, (&it.picture, it.size)),
            Some(Err(problem)) => notice(ui, Some(problem)),
            None => notice(ui, None),
        }
    }

    fn follow(&mut self, ui: &mut Ui, game: &Game, map: &OpenMap, shared: &Thumbnails) {
        self.is_fresh = false;
        if let Some(arrived) = self.loading.as_ref().and_then(Task::poll) {
            let stopped = |cause| Some(Err(format!("{}: {cause}", self.barcode)));
            self.is_fresh = true;
            ui.request_frame();
            let news = arrived.unwrap_or_else(stopped);
            (self.loading, self.shown) = (None, news.or(self.shown.take()));
        }
        let in_session = game.scene().assets().fingerprint(&self.barcode);
        let wanted = Some((shared.files_version(), in_session));
        if self.loading.is_none() && self.loaded_for != wanted {
            self.loaded_for = wanted;
            let known = (self.shown.as_ref()).and_then(|it| it.as_ref().ok()?.file_hash);
            let (workspace, origin) = (map.workspace.clone(), map.source.clone());
            let barcode = self.barcode.clone();
            self.loading = Some(Task::start(ui.waker(), move || {
                let hash = workspace.source_hash(&origin, &barcode);
                let is_new = hash.is_none() || hash != known;
                is_new.then(|| decode(&workspace, &origin, &barcode, hash))
            }));
        }
    }
}

fn decode(
    workspace: &Workspace,
    origin: &MapSource,
    barcode: &Barcode,
    file_hash: Option<Digest>,
) -> Result<Decoded, String> {
    let decoded = workspace.picture(origin, barcode);
    let mut image = decoded.map_err(|problem| problem.to_string())?.image;
    let size = vec2(image.width() as f32, image.height() as f32);
    if image.width().max(image.height()) > LONGEST_SIDE {
        image = (DynamicImage::from(image).thumbnail(LONGEST_SIDE, LONGEST_SIDE)).into_rgba8();
    }
    let picture = Picture::new(image.dimensions().into(), image.into_raw());
    Ok(Decoded {
        picture: picture.map_err(|cause| format!("{barcode}: {cause}"))?,
        size,
        file_hash,
    })
}

/// In the place of a picture: what is wrong with it, or else that it is on its way.
pub(crate) fn notice(ui: &mut Ui, problem: Option<&str>) {
    let style = Style::column().grow(1.0).justify(Justify::Center);
    ui.container(style.padding(12.0).gap(6.0), |ui| {
        if problem.is_some() {
            let (centred, ink) = (Style::row().justify(Justify::Center), ui.theme().warning);
            ui.container(centred, |ui| ui.icon_with(icons::WARNING, 24.0, ink));
        }
        let words = Label::new(problem.unwrap_or("Loading…"));
        ui.add(words.dim().wrap().align(Align::Center));
    });
}
