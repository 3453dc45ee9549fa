//! The materials that the loaded pallets offer, and the colour of each material.

#![allow(dead_code)]

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use dh_content::{Asset, AssetKind, Barcode, Library, PictureUse, Texture};
use glam::{Vec2, Vec3};
use halcyon::{Color, Role, Sense, Style, Ui};
use rustc_hash::FxHashMap;

use crate::building::task::Task;

const DISC_SIZE: f32 = 16.0;

/// It is listed again only when a build brings another library.
#[derive(Default)]
pub(super) struct Catalog {
    library: Weak<Library>,
    /// Those that a map's file can name, sorted.
    pub materials: Vec<Barcode>,
    colors: RefCell<Colors>,
    averaging: Option<Task<Known>>,
}

type Known = FxHashMap<Barcode, Option<Color>>;

#[derive(Default)]
struct Colors {
    /// `None` until it has been worked out, and for a material that cannot be read.
    known: Known,
    wanted: Vec<Barcode>,
}

impl Catalog {
    pub(super) fn follow(&mut self, library: &Arc<Library>) {
        if self.library.as_ptr() == Arc::as_ptr(library) {
            return;
        }
        *self = Self {
            library: Arc::downgrade(library),
            materials: files(library, AssetKind::Material),
            ..Self::default()
        };
    }

    pub(super) fn is_busy(&self) -> bool {
        self.averaging.is_some()
    }

    /// Works out the colours that discs have asked for. That reads pictures, so it has a thread.
    pub(super) fn fetch(&mut self, ui: &mut Ui, library: &Arc<Library>) {
        let colors = self.colors.get_mut();
        if let Some(found) = self.averaging.as_ref().and_then(Task::poll) {
            colors.known.extend(found.unwrap_or_default());
            self.averaging = None;
            ui.request_frame();
        }
        if self.averaging.is_none() && !colors.wanted.is_empty() {
            let (wanted, library) = (std::mem::take(&mut colors.wanted), library.clone());
            self.averaging = Some(Task::start(ui.waker(), move || {
                let with_color = |it: &Barcode| (it.clone(), color_of(&library, it));
                wanted.iter().map(with_color).collect()
            }));
        }
    }

    /// A disc of a material's overall colour. With no material it is an empty ring.
    pub(super) fn disc(&self, ui: &mut Ui, material: Option<&Barcode>) {
        let colors = &mut *self.colors.borrow_mut();
        let color = material.and_then(|material| {
            *colors.known.entry(material.clone()).or_insert_with(|| {
                colors.wanted.push(material.clone());
                None
            })
        });
        let style = Style::new().size(Vec2::splat(DISC_SIZE));
        let mut node = ui.node(Role::Image, style, Sense::NONE);
        node.paint(color, |painter, color| {
            let (rect, radius) = (painter.rect(), DISC_SIZE / 2.0);
            if let Some(color) = *color {
                painter.fill(rect, radius, color);
            }
            painter.border(rect, radius, 1.0, painter.theme().faint);
        });
    }
}

/// What lies inside a model has no path that a map could state.
fn files(library: &Library, kind: AssetKind) -> Vec<Barcode> {
    let mut files = Vec::new();
    for pallet in library.pallets() {
        let offered = |&(path, its): &(&str, AssetKind)| {
            let outer = path
                .rsplit_once('#')
                .and_then(|(outer, _)| pallet.kind(outer));
            its == kind && outer.is_none()
        };
        let entries = pallet.entries();
        let entries =
            entries.map(|(path, its)| (PictureUse::split(path).map_or(path, |it| it.0), its));
        let entries = entries.filter(offered);
        files.extend(entries.map(|(path, _)| Barcode::new(pallet.id(), path)));
    }
    files.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    files.dedup();
    files
}

fn color_of(library: &Library, material: &Barcode) -> Option<Color> {
    let material = library.material(material).ok()?;
    // Decoded past the library, which would keep the whole picture.
    let picture = (material.textures.base_color.as_ref())
        .and_then(|it| library.pallet(it.pallet())?.decode(it.path()).ok());
    let average = match picture {
        Some(Asset::Texture(texture)) => average_of(&texture),
        _ => None,
    };
    let linear = material.tint.linear() * average.unwrap_or(Vec3::ONE);
    Some(Color::linear(linear.x, linear.y, linear.z, 1.0))
}

/// The last mipmap is one texel.
fn average_of(texture: &Texture) -> Option<Vec3> {
    let texels = texture.texels(texture.levels.len() as u32 - 1);
    Some(texture.format.linear(*texels.first_chunk()?))
}
