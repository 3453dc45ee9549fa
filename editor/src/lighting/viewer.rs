//! View Lightmap: picture windows, each of which holds one bake and shows one page of it at a time.

use std::sync::Arc;

use dh_content::bake::{BakedLightmap, Page, Sidecar, unpack_light};
use dh_content::{BakeZone, Barcode, Library};
use dh_engine::Game;
use dh_world::Scene;
use glam::{Vec2, vec2};
use halcyon::{Dropdown, Picture, Style, Ui};

use super::dots::toned;
use super::{Lighting, settings};
use crate::assets::pictures;
use crate::building::Task;
use crate::transient::{Ticket, Transient};

/// A larger page is shown reduced, which holds a window to 64 MiB.
const LONGEST_SIDE: u32 = 4096;
const SIZE: Vec2 = vec2(400.0, 470.0);

pub(super) const WINDOWS: Transient = Transient {
    name: "lightmap",
    floor: pictures::FLOOR,
    is_question: false,
    ticket: |editor, index| Some(&editor.lighting.viewers.windows.get(index)?.ticket),
    show: |ui, index, editor, game| editor.lighting.viewers.windows[index].show(ui, game),
    close: |index, editor| drop(editor.lighting.viewers.windows.remove(index)),
};

/// Where a bake is to be had.
#[derive(Clone)]
pub(super) enum Atlas {
    Held(Arc<BakedLightmap>),
    /// This entry of a pallet, which is not on the world.
    Shipped(Arc<Library>, Barcode),
}

impl Atlas {
    /// The one that this session made, or else the world's, or else the pallet's.
    pub(super) fn at_hand(lighting: &Lighting, game: &Game) -> Option<Self> {
        let scene = game.scene();
        let made = lighting.unshipped.as_ref().and_then(Option::as_ref);
        let held = made.or(scene.lightmap()).cloned().map(Self::Held);
        held.or_else(|| {
            let (library, entry) = lighting.viewers.shipped.as_ref()?;
            Some(Self::Shipped(library.clone(), entry.clone()?))
        })
    }

    fn read(self) -> Result<Arc<BakedLightmap>, String> {
        match self {
            Self::Held(bake) => Ok(bake),
            Self::Shipped(library, entry) => library.lightmap(&entry).map_err(|it| it.to_string()),
        }
    }
}

#[derive(Default)]
pub(super) struct Viewers {
    windows: Vec<Viewer>,
    opened: usize,
    /// The loaded build, and its entry for the map's lightmap if it has one.
    shipped: Option<(Arc<Library>, Option<Barcode>)>,
}

/// A bake, and the picture of its first page.
type Decoded = (Arc<BakedLightmap>, Picture);

struct Viewer {
    ticket: Ticket,
    atlas: Atlas,
    /// Every page in every set, with its name. It is empty until the atlas has been read.
    sheets: Vec<((usize, usize), String)>,
    chosen: usize,
    shown: Option<Result<(Picture, Vec2), String>>,
    decoding: Option<Task<Result<Decoded, String>>>,
    /// The sheet and the exposure that were last asked for.
    decoded_for: Option<(usize, f32)>,
    /// Whether the picture came in this frame. The bar reads its zoom from the next one's layout.
    is_fresh: bool,
}

impl Viewers {
    pub(super) fn follow(&mut self, scene: &Scene) {
        let library = scene.library();
        if (self.shipped.as_ref()).is_none_or(|known| !Arc::ptr_eq(&known.0, library)) {
            let entry = Some(Sidecar::Lightmap.of(scene.barcode())).filter(|it| library.holds(it));
            self.shipped = Some((library.clone(), entry));
        }
    }

    /// What lasts when the session goes to another map, which may be of the same build.
    pub(super) fn switched(self) -> Self {
        Self {
            shipped: None,
            ..self
        }
    }

    /// Each has a window of its own, so that two bakes or two sets can stand side by side.
    pub(super) fn open(&mut self, atlas: Atlas, scene: &Scene) {
        self.opened += 1;
        let title = format!("Lightmap {} · {}", self.opened, scene.barcode().name());
        let mut ticket = Ticket::new(title, SIZE);
        ticket.hold_back(true);
        self.windows.push(Viewer {
            ticket,
            atlas,
            sheets: Vec::new(),
            chosen: 0,
            shown: None,
            decoding: None,
            decoded_for: None,
            is_fresh: false,
        });
    }

    /// Whether a window waits for its first picture.
    pub(super) fn is_opening(&self) -> bool {
        self.windows.iter().any(|it| it.shown.is_none())
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_opening() || (self.windows.iter()).any(|it| it.decoding.is_some() || it.is_fresh)
    }

    /// Swaps the windows with another tab's, and leaves each its build.
    pub(super) fn trade(&mut self, other: &mut Self) {
        std::mem::swap(self, other);
        std::mem::swap(&mut self.shipped, &mut other.shipped);
    }

    /// Takes the pictures that have arrived, and orders those that are wanted.
    pub(super) fn update(&mut self, ui: &mut Ui, game: &Game) {
        for window in &mut self.windows {
            window.receive(ui, game.scene());
            window.order(ui, game);
        }
    }
}

impl Viewer {
    fn show(&mut self, ui: &mut Ui, game: &Game) {
        if self.sheets.len() > 1 {
            let list = Dropdown::new("Page", self.sheets.len(), Some(self.chosen));
            let picked = ui.container(Style::row().padding(4.0), |ui| {
                let list = list.style(Style::row().grow(1.0));
                list.show(ui, |index| &self.sheets[index].1).changed()
            });
            self.chosen = picked.unwrap_or(self.chosen);
            self.order(ui, game);
        }
        match &self.shown {
            Some(Ok((picture, size))) => {
                pictures::viewer::show(ui, &game.preferences, "Atlas", (picture, *size));
            }
            Some(Err(problem)) => pictures::notice(ui, Some(problem)),
            None => pictures::notice(ui, None),
        }
    }

    fn order(&mut self, ui: &Ui, game: &Game) {
        let exposure = game.preferences.number(&settings::EXPOSURE);
        let wanted = Some((self.chosen, exposure));
        if self.decoding.is_none() && std::mem::replace(&mut self.decoded_for, wanted) != wanted {
            let (page, set) = self.sheets.get(self.chosen).map_or((0, 0), |it| it.0);
            let atlas = self.atlas.clone();
            self.decoding = Some(Task::start(ui.waker(), move || {
                let bake = atlas.read()?;
                let page = bake.pages.get(page).and_then(|sets| sets.get(set));
                let page = page.ok_or("This bake has no texels")?;
                let picture = photograph(page, bake.layout.side, exposure)?;
                Ok((bake, picture))
            }));
        }
    }

    fn receive(&mut self, ui: &mut Ui, scene: &Scene) {
        let arrived = self.decoding.as_ref().and_then(Task::poll);
        self.is_fresh = arrived.is_some();
        let Some(arrived) = arrived else {
            return;
        };
        let arrived = arrived.unwrap_or_else(|stopped| Err(stopped.to_string()));
        self.decoding = None;
        self.ticket.hold_back(false);
        self.shown = Some(arrived.map(|(bake, picture)| {
            if self.sheets.is_empty() {
                self.sheets = sheets(&bake, scene);
            }
            let size = Vec2::splat(bake.layout.side as f32);
            self.atlas = Atlas::Held(bake);
            (picture, size)
        }));
        ui.request_frame();
    }
}

/// `Page 2 · zone 'Room', set off`. A zone that has since lost its names is spelled in numbers.
fn sheets(bake: &BakedLightmap, scene: &Scene) -> Vec<((usize, usize), String)> {
    let mut all = Vec::new();
    for (page, (sets, zone)) in bake.pages.iter().zip(&bake.layout.pages).enumerate() {
        let object = (zone.as_ref()).and_then(|id| scene.get(scene.handle(id)?));
        let stated = object.and_then(|it| it.component::<BakeZone>());
        for set in 0..sets.len() {
            let mut name = format!("Page {}", page + 1);
            if let Some(id) = zone {
                name += &format!(" · zone '{}'", object.map_or(id.as_str(), |it| it.name()));
            }
            match (stated.as_ref()).and_then(|it| it.sets.get(set).filter(|it| !it.name.is_empty()))
            {
                Some(set) => name += &format!(", set {}", set.name),
                None if sets.len() > 1 => name += &format!(", set {set}"),
                None => {}
            }
            all.push(((page, set), name));
        }
    }
    all
}

fn photograph(page: &Page, side: u32, exposure: f32) -> Result<Picture, String> {
    let stride = side.div_ceil(LONGEST_SIDE).max(1) as usize;
    let rows = page.irradiance.chunks(side.max(1) as usize).step_by(stride);
    let texels = rows.flat_map(|row| row.iter().step_by(stride));
    let pixels = texels.flat_map(|texel| toned(unpack_light(*texel) * exposure).to_srgb());
    let side = side.div_ceil(stride as u32);
    Picture::new([side, side], pixels.collect::<Vec<u8>>()).map_err(|cause| cause.to_string())
}
