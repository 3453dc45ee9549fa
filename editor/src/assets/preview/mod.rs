//! A material on a body that can be turned: in the Inspector's drawer, and in windows.

mod bodies;
mod contents;
mod drawer;
mod sitter;
mod turntable;
mod view;

use std::cell::RefCell;

use dh_content::{Barcode, Renaming};
use dh_engine::{Game, Preference, Verb, preferences, reply};
use dh_render::Studio;
use glam::{Vec2, vec2};
use halcyon::{Id, RenderContext, Style, TextureId, Ui};
use rustc_hash::FxHashMap;

pub(crate) use self::contents::{Contents, PORTRAIT_RIG, compile, portrait};
pub(crate) use self::drawer::drawer;
pub(super) use self::turntable::{PAN_LIMIT, ZOOM_STEP};
use self::view::View;
use super::{Kind, Wish};
use crate::barcode_label::AssetName;
use crate::editor::Editor;
use crate::features::Feature;
use crate::inspector::material_row;
use crate::transient::{Ticket, Transient};

preferences! {
    const PREFERENCES;
    /// The side of the picture that a preview window opens with, in pixels.
    SIZE: f32 = Preference::number("client.editor.materialPreviewSize", 512.0, 64.0, 2048.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[
        PREFERENCES,
        view::PREFERENCES,
        turntable::PREFERENCES,
        drawer::PREFERENCES,
    ],
    transients: &[Transient {
        name: "preview",
        floor: vec2(280.0, 154.0),
        is_question: false,
        ticket: |editor, index| Some(&editor.assets.previews.windows.get(index)?.0),
        show: show_window,
        close: |index, editor| {
            let previews = &mut editor.assets.previews;
            let (_, view) = previews.windows.remove(index);
            previews.closed.push(view.texture);
        },
    }],
    verbs: &[
        Verb {
            name: "editor.preview",
            usage: "ASSET",
            help: "Opens a material in a preview window, or a texture in a picture window.",
            run: |editor, game, arguments| {
                let own = editor.map.source.barcode.pallet();
                let barcode = Barcode::parse(arguments.word()?, own)?;
                editor.assets.wish(match Kind::of(&barcode) {
                    _ if !game.is_editing() => return Err("the editor is not open".to_owned()),
                    Kind::Material => Wish::Preview(barcode),
                    Kind::Texture => Wish::View(barcode),
                    _ => return Err(format!("{barcode} is neither a material nor a texture")),
                });
                Ok(None)
            },
        },
        Verb {
            name: "editor.previews",
            usage: "",
            help: "Prints each preview in sight: its material, body and camera, and how often it was drawn.",
            run: |editor, game, _| {
                let views = editor.assets.previews.views().filter(|it| it.is_shown);
                let reports = views.map(|view| view.report(&game.preferences));
                reply(&reports.collect::<Vec<_>>())
            },
        },
    ],
    ..Feature::EMPTY
};

/// What a window has above its picture: the material's row and the pickers.
const HEADING: f32 = 66.0;

#[derive(Default)]
pub(crate) struct Previews {
    /// By the pane that shows each.
    drawers: RefCell<FxHashMap<Id, View>>,
    windows: Vec<(Ticket, View)>,
    /// The textures of the windows that were closed, which the backend still holds.
    closed: Vec<TextureId>,
}

impl Previews {
    /// Opens a window for a material, or raises the one that it has.
    pub(super) fn open(&mut self, barcode: &Barcode, game: &Game) {
        let windows = &mut self.windows;
        match (windows.iter_mut()).find(|(_, view)| view.sitter.barcode == *barcode) {
            Some((ticket, _)) => ticket.raise(),
            None => {
                let name = AssetName::of(barcode, game.scene().assets());
                let size = Vec2::splat(game.preferences.number(&SIZE));
                let size = size + Vec2::Y * (Ticket::HEADER + HEADING);
                windows.push((Ticket::new(name.as_str(), size), View::new(barcode)));
            }
        }
    }

    pub(super) fn rename(&mut self, renaming: &Renaming) {
        for (ticket, view) in &mut self.windows {
            if let Some(new) = renaming.of(&view.sitter.barcode) {
                ticket.title = new.name().to_owned();
                view.seat(&new);
            }
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.views().for_each(|view| view.is_shown = false);
    }

    pub(super) fn is_busy(&self) -> bool {
        let (drawers, windows) = (self.drawers.borrow(), self.windows.iter());
        let mut views = drawers.values().chain(windows.map(|(_, view)| view));
        views.any(|view| view.is_shown && view.sitter.is_busy())
    }

    /// One that is out of sight is not drawn, and holds no images.
    pub(super) fn render(
        &mut self,
        context: &mut RenderContext,
        game: &Game,
        studio: &mut Option<Studio>,
    ) {
        for texture in self.closed.drain(..) {
            context.backend.remove_texture(texture);
        }
        for view in self.views() {
            if view.is_shown {
                view.render(context, studio, &game.preferences);
            } else if view.release() {
                context.backend.remove_texture(view.texture);
            }
        }
    }

    pub(super) fn device_lost(&mut self) {
        for view in self.views() {
            view.release();
        }
    }

    fn views(&mut self) -> impl Iterator<Item = &mut View> {
        let windows = self.windows.iter_mut().map(|(_, view)| view);
        self.drawers.get_mut().values_mut().chain(windows)
    }
}

fn show_window(ui: &mut Ui, index: usize, editor: &mut Editor, game: &mut Game) {
    let mut windows = std::mem::take(&mut editor.assets.previews.windows);
    let view = &mut windows[index].1;
    view.sitter.follow(ui, (editor, game), None);
    let heading = Style::column().min_height(HEADING).gap(6.0);
    ui.container(heading.padding(8.0), |ui| {
        material_row::row(ui, (editor, game), "Material", &view.sitter.barcode);
        view.pickers(ui, &mut game.preferences, f32::INFINITY);
    });
    view.picture(ui, &game.preferences);
    editor.assets.previews.windows = windows;
}
