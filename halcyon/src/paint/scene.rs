//! The paint pass: repaints the elements that changed, and keeps the paint list up to date.
//!
//! Each element owns a span of the list with a little room to spare. While nothing moves, a new
//! drawing that fits is written over the old, so a frame costs only what changed in it.

use super::painter::{intersect_clips, to_clip};
use super::{Batch, PaintList, Painter, Pixels, Primitive, Studio, TextureId};
use crate::tree::{Element, Ink, Tree};
use crate::{Rect, Sense, Vec2};

/// How far outside its rectangle, in logical pixels, a clipped element's drawing is looked for.
const OVERHANG: f32 = 16.0;
/// So that a drawing can gain a highlight or some digits without allocating.
const SPARE_PRIMITIVES: usize = 8;

/// How an element and its children are faded and displaced.
pub(crate) struct Effect {
    pub(crate) shift: Vec2,
    pub(crate) opacity: f32,
    /// Its opacity times that of all its ancestors.
    seen: f32,
}

impl Effect {
    pub(crate) const NONE: Self = Self {
        shift: Vec2::ZERO,
        opacity: 1.0,
        seen: 1.0,
    };
}

#[derive(Default)]
pub(crate) struct Scene {
    pub(crate) list: PaintList,
    /// The uv rectangles that were set after layout.
    uvs: Vec<(TextureId, Rect)>,
    /// Whether a picture arrived or changed in this frame.
    new_pixels: bool,
}

impl Scene {
    /// Brings the list up to date, and says whether it changed.
    pub(crate) fn update(&mut self, tree: &mut Tree, studio: &mut Studio) -> bool {
        let mut rebuild = tree.moved;
        let mut changed = rebuild | std::mem::take(&mut self.new_pixels);
        for index in tree.repaints.drain(..) {
            let element = &mut tree.elements[index];
            // One that is out of sight stays unpainted until layout brings it back.
            if !rebuild && is_shown(element) {
                repaint(element, studio);
                rebuild = !self.patch(element, studio.scale);
                changed = true;
            }
        }
        if rebuild {
            self.rebuild(tree, studio);
        }
        let PaintList {
            pictures, batches, ..
        } = &mut self.list;
        pictures.retain(|pixels| {
            pixels.has_owner() || batches.iter().any(|batch| batch.texture == pixels.texture)
        });
        self.list.revision += u64::from(changed);
        changed
    }

    pub(crate) fn keep_pixels(&mut self, pixels: &Pixels) {
        let pictures = &mut self.list.pictures;
        match pictures.binary_search_by_key(&pixels.texture, |known| known.texture) {
            Ok(index) if pictures[index].revision == pixels.revision => return,
            Ok(index) => pictures[index] = pixels.clone(),
            Err(index) => pictures.insert(index, pixels.clone()),
        }
        self.new_pixels = true;
    }

    pub(crate) fn image_bounds(&self, texture: TextureId) -> Option<Rect> {
        let batches = self
            .list
            .batches
            .iter()
            .filter(|batch| batch.texture == texture);
        let mut primitives = batches.flat_map(|batch| &self.list.primitives[span(batch)]);
        primitives
            .find(|image| image.texture == texture)
            .map(|image| image.bounds)
    }

    /// Says whether the list changed.
    pub(crate) fn set_image_uv(&mut self, texture: TextureId, uv: Rect) -> bool {
        if self.uvs.contains(&(texture, uv)) {
            return false;
        }
        self.uvs.retain(|&(other, _)| other != texture);
        self.uvs.push((texture, uv));
        self.apply_uvs();
        self.list.revision += 1;
        true
    }

    fn apply_uvs(&mut self) {
        for &(texture, uv) in &self.uvs {
            for batch in self
                .list
                .batches
                .iter()
                .filter(|batch| batch.texture == texture)
            {
                let primitives = self.list.primitives[span(batch)].iter_mut();
                for image in primitives.filter(|image| image.texture == texture) {
                    image.shape = bytemuck::cast(uv);
                }
            }
        }
    }

    fn patch(&mut self, element: &Element, scale: f32) -> bool {
        let span = &mut self.list.primitives[element.span.clone()];
        let has_image = |primitive: &Primitive| primitive.texture != TextureId::NONE;
        if element.primitives.len() > span.len() || element.primitives.iter().any(has_image) {
            return false;
        }
        let (used, spare) = span.split_at_mut(element.primitives.len());
        for (place, primitive) in used.iter_mut().zip(in_window(element, scale)) {
            *place = primitive;
        }
        spare.fill(Primitive::EMPTY);
        true
    }

    fn rebuild(&mut self, tree: &mut Tree, studio: &mut Studio) {
        let PaintList {
            primitives,
            batches,
            ..
        } = &mut self.list;
        primitives.clear();
        batches.clear();
        let mut batch = Batch {
            range: 0..0,
            texture: TextureId::NONE,
        };
        for &index in &tree.order {
            let parent = tree.elements[index].parent;
            let inherited = parent.map_or(1.0, |parent| tree.elements[parent].effect.seen);
            let element = &mut tree.elements[index];
            element.effect.seen = inherited * element.effect.opacity;
            let start = primitives.len();
            if is_shown(element) {
                if element.unpainted {
                    repaint(element, studio);
                }
                primitives.extend(in_window(element, studio.scale));
                for (position, primitive) in (start as u32..).zip(&element.primitives) {
                    let texture = primitive.texture;
                    if texture != TextureId::NONE && texture != batch.texture {
                        if batch.texture != TextureId::NONE {
                            batch.range.end = position;
                            batches.push(batch.clone());
                            batch.range.start = position;
                        }
                        batch.texture = texture;
                    }
                }
                primitives.resize(start + room_for(element), Primitive::EMPTY);
            }
            element.span = start..primitives.len();
        }
        batch.range.end = primitives.len() as u32;
        batches.extend(Some(batch).filter(|batch| !batch.range.is_empty()));
        self.apply_uvs();
    }
}

fn span(batch: &Batch) -> std::ops::Range<usize> {
    batch.range.start as usize..batch.range.end as usize
}

fn is_shown(element: &Element) -> bool {
    !element
        .rect
        .expand(OVERHANG)
        .intersect(element.clip)
        .is_empty()
}

/// Room for a highlight, and for as much as it lately drew, so that a changing number soon fits.
fn room_for(element: &Element) -> usize {
    let count = element.primitives.len();
    let highlight = usize::from(element.sense.contains(Sense::CLICK));
    (count + highlight).max(element.span.len().min(count * 2 + 4))
}

fn repaint(element: &mut Element, studio: &mut Studio) {
    element.unpainted = false;
    match (element.ink, &element.look) {
        (Ink::Look, Some(look)) => {
            let rect = Rect::from_min_size(Vec2::ZERO, element.pixels.size() / studio.scale);
            let texts = &mut element.texts[..element.text_count];
            let out = &mut element.primitives;
            let capacity = out.capacity();
            look.paint(&mut Painter::new(
                studio,
                out,
                texts,
                rect,
                element.style.padding,
            ));
            if out.capacity() > capacity {
                out.reserve_exact(SPARE_PRIMITIVES);
            }
        }
        (Ink::Drawn, _) => {}
        _ => element.primitives.clear(),
    }
}

#[inline]
fn in_window(element: &Element, scale: f32) -> impl Iterator<Item = Primitive> {
    let (origin, opacity) = (element.pixels.min, element.effect.seen);
    let clip = to_clip(element.clip.scale(scale).snapped());
    let shift = to_clip(Rect::from_min_max(origin, origin));
    element.primitives.iter().map(move |primitive| Primitive {
        bounds: primitive.bounds.translate(origin),
        color: primitive.color.map(|channel| channel * opacity),
        clip: if primitive.clip == Primitive::EMPTY.clip {
            clip
        } else {
            let own = std::array::from_fn(|edge| primitive.clip[edge].saturating_add(shift[edge]));
            intersect_clips(clip, own)
        },
        ..*primitive
    })
}
