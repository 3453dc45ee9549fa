//! The small picture of an asset, which every row, tile and field draws alike.

mod atlas;
mod job;
mod map_job;
mod service;
mod store;

use std::cell::RefCell;
use std::rc::Rc;

use dh_compiler::MapSource;
use dh_content::{Assets, Barcode};
use dh_engine::{Game, Preference, Verb, preferences, reply};
use dh_render::Studio;
use glam::Vec2;
use halcyon::{
    Color, Node, Painter, Rect, RenderContext, Response, Role, Sense, Style, TextureId, Ui, icons,
};

use self::atlas::PAGE;
use self::service::{Service, Sight};
use super::Kind;
use crate::editor::Editor;
use crate::features::Feature;
use crate::open_map::OpenMap;

preferences! {
    const PREFERENCES;
    /// The pixels across a material's or a model's thumbnail, before the interface's scale. A larger tile gets more.
    SIZE: f32 = Preference::number("client.editor.materialThumbnailSize", 64.0, 16.0, 512.0);
    /// How many thumbnails one frame may render. Those from the disk are not counted.
    PER_FRAME: f32 = Preference::number("client.editor.thumbnailsPerFrame", 2.0, 1.0, 32.0);
    /// The mebibytes of thumbnails that are kept in memory.
    MEMORY: f32 = Preference::number("client.editor.thumbnailMemory", 32.0, 1.0, 1024.0);
    /// The mebibytes of thumbnails that are kept on disk.
    DISK: f32 = Preference::number("client.editor.thumbnailDisk", 256.0, 1.0, 16384.0);
    /// Whether a picture is rendered of each map that has none of its own.
    RENDERS_MAPS: bool = Preference::switch("client.editor.renderThumbnails", true);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    verbs: &[Verb {
        name: "editor.thumbnails",
        usage: "",
        help: "Prints how many thumbnails were rendered, compiled, decoded and read, and their bytes.",
        run: |editor, _, _| reply(&editor.assets.thumbnails.0.borrow().report()),
    }],
    ..Feature::EMPTY
};

/// The sizes that thumbnails are made at. Each has pages of its own, so there are few.
const LADDER: [u32; 10] = [16, 24, 32, 48, 64, 96, 128, 170, 256, PAGE];
/// A map is slow to draw, so it has one size, which fills the largest tile at 200%.
const MAP_SIDE: u32 = 256;

/// The one source of thumbnails. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Thumbnails(Rc<RefCell<Service>>);

#[derive(Clone, Copy, PartialEq)]
enum Face {
    /// A page, and the texels in it.
    Picture(TextureId, Rect),
    Broken,
    Nothing,
}

/// A square of `side` pixels that shows an asset, or its kind's badge while there is no picture.
#[track_caller]
pub(crate) fn picture(
    ui: &mut Ui,
    (editor, game): (&Editor, &Game),
    barcode: &Barcode,
    side: f32,
    sense: Sense,
) -> Response {
    let (kind, scale) = (Kind::of(barcode), ui.scale());
    let shown = (side * scale).round() as u32;
    let rung = LADDER.into_iter().find(|it| *it >= shown).unwrap_or(PAGE);
    let least = ((game.preferences.number(&SIZE) * scale) as u32).min(PAGE);
    let pixels = match kind {
        Kind::Material | Kind::Model | Kind::Object | Kind::Avatar => {
            Some(if shown <= least { least } else { rung })
        }
        Kind::Texture => Some(rung),
        Kind::Map => Some(MAP_SIDE),
        Kind::Sea | Kind::Voxels | Kind::Other => None,
    };
    let mut node = ui.node(Role::Image, Style::new().width(side).height(side), sense);
    let face = pixels.map_or(Face::Nothing, |pixels| {
        let thumbnails = &editor.assets.thumbnails;
        thumbnails.face(&mut node, (barcode, pixels), None, game.scene().assets())
    });
    node.set_label(barcode.name());
    node.set_value(match face {
        Face::Picture(..) => "thumbnail",
        Face::Broken => "damaged",
        Face::Nothing => "",
    });
    node.paint((face, kind), paint);
    node.response()
}

impl Thumbnails {
    /// Paints a map of any workspace over a node, and says whether it has a picture.
    pub(crate) fn paint_map(&self, node: &mut Node, game: &Game, map: Option<&MapSource>) -> bool {
        let assets = game.scene().assets();
        let face = map.map_or(Face::Nothing, |it| {
            self.face(node, (&it.barcode, MAP_SIDE), map, assets)
        });
        node.paint(face, |painter, &face| {
            let (theme, rect) = (painter.theme(), painter.rect());
            painter.fill(rect, theme.radius, theme.well);
            paint(painter, &(face, Kind::Map));
        });
        matches!(face, Face::Picture(..))
    }

    /// Has each thumbnail compared with its files when it is next in sight.
    pub(crate) fn files_changed(&self) {
        self.0.borrow_mut().files += 1;
    }

    /// How often [`Self::files_changed`] was called.
    pub(crate) fn files_version(&self) -> u64 {
        self.0.borrow().files
    }

    /// Logs what is wrong with a file, once however many pictures find it.
    pub(super) fn say(&self, problem: &str) {
        self.0.borrow_mut().say(problem.to_owned());
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.0.borrow().is_busy()
    }

    pub(super) fn awaits_render(&self) -> bool {
        self.0.borrow().awaits_render()
    }

    /// Returns whether there is news for the next frame to show.
    pub(super) fn end_frame(&self, ui: &Ui, game: &Game, map: &OpenMap) -> bool {
        self.0.borrow_mut().end_frame(ui, game, map)
    }

    pub(super) fn render(&self, context: &RenderContext, game: &Game, studio: &mut Option<Studio>) {
        let budget = game.preferences.number(&PER_FRAME) as usize;
        self.0.borrow_mut().render(context, studio, budget);
    }

    pub(super) fn device_lost(&self) {
        self.0.borrow_mut().device_lost();
    }

    fn face(
        &self,
        ui: &mut Ui,
        subject: (&Barcode, u32),
        origin: Option<&MapSource>,
        assets: &Assets,
    ) -> Face {
        match self.0.borrow_mut().ask(subject, origin, assets) {
            Sight::Picture(page, texels) => Face::Picture(ui.texture(page), texels),
            Sight::Broken => Face::Broken,
            Sight::Nothing => Face::Nothing,
        }
    }
}

fn paint(painter: &mut Painter, &(face, kind): &(Face, Kind)) {
    let (rect, theme) = (painter.rect(), painter.theme());
    let radius = theme.radius.min(rect.width() / 6.0);
    let mark = (rect.width() * 0.6).clamp(rect.width().min(14.0), 48.0);
    match face {
        Face::Picture(page, texels) => {
            let size = texels.size() * rect.width() / texels.size().max_element();
            let fitted = Rect::from_center_size(rect.center(), size.max(Vec2::ONE));
            if kind == Kind::Texture {
                // The squares have no rounding, so they keep clear of the corners.
                let under = fitted.expand(-(radius * 0.3).ceil());
                painter.fill(under, 0.0, theme.card);
                painter.checker(under, (rect.width() / 8.0).clamp(4.0, 8.0), theme.faint);
            }
            // A picture that is shown smaller than it is would blend with its neighbours.
            let shrink = texels.size().max_element() / (rect.width() * painter.scale());
            let rim = if shrink > 1.01 { shrink * 0.5 } else { 0.0 };
            let rim = rim.min(texels.size().min_element() * 0.25);
            let uv = texels.expand(-rim).scale(1.0 / PAGE as f32);
            painter.image(fitted, page, uv, radius, Color::WHITE);
        }
        Face::Broken => {
            painter.fill(rect, radius, theme.well);
            painter.icon(icons::WARNING, rect.center(), mark, theme.warning);
        }
        Face::Nothing if kind == Kind::Material => {
            let disc = rect.expand(-rect.width() * 0.03);
            painter.fill(disc, disc.width() / 2.0, theme.control);
        }
        Face::Nothing => painter.icon(kind.icon(), rect.center(), mark, theme.dim),
    }
}
