//! Turns a node's shapes into primitives, snapped to physical pixels.

use super::{Corners, Plate, Primitive, PrimitiveKind, TextureId};
use crate::rect::snap;
use crate::tree::TextSlot;
use crate::{Color, Edges, Fonts, Rect, Shaped, Theme, Vec2, vec2};

/// What every painter shares.
#[derive(Default)]
pub(crate) struct Studio {
    pub(crate) fonts: Fonts,
    pub(crate) theme: Theme,
    pub(crate) scale: f32,
    pub(crate) string: String,
    pub(crate) shaped: Shaped,
    /// What the host answered to a request for the clipboard.
    pub(crate) paste: Option<String>,
}

/// Draws one node, in logical pixels. Place everything relative to [`Painter::rect`].
///
/// Rectangles, text and icons land on whole physical pixels. Lines, circles and polygons do not.
pub struct Painter<'a> {
    pub(super) fonts: &'a mut Fonts,
    pub(super) string: &'a mut String,
    pub(super) shaped: &'a mut Shaped,
    pub(super) texts: &'a mut [TextSlot],
    pub(super) pen: Pen<'a>,
    theme: &'a Theme,
    rect: Rect,
    padding: Edges,
}

/// Where primitives go, and the mapping to their physical pixels.
pub(super) struct Pen<'a> {
    out: &'a mut Vec<Primitive>,
    origin: Vec2,
    pub(super) scale: f32,
    clip: [i16; 4],
}

impl Pen<'_> {
    #[inline]
    pub(super) fn point(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * self.scale
    }

    #[inline]
    fn rect(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.point(rect.min), self.point(rect.max)).snapped()
    }

    #[inline]
    pub(super) fn push(&mut self, color: Color, primitive: Primitive) {
        if color.alpha > 0.0 && !primitive.bounds.is_empty() {
            self.out.push(Primitive {
                color: color.premultiplied(),
                clip: self.clip,
                ..primitive
            });
        }
    }

    #[inline]
    fn rounded(&self, bounds: Rect, corners: Corners) -> Primitive {
        let largest = bounds.size().min_element() / 2.0;
        let shape = corners
            .0
            .map(|radius| (radius * self.scale).min(largest).max(0.0));
        Primitive {
            bounds,
            shape,
            ..Primitive::EMPTY
        }
    }
}

impl<'a> Painter<'a> {
    pub(crate) fn new(
        studio: &'a mut Studio,
        out: &'a mut Vec<Primitive>,
        texts: &'a mut [TextSlot],
        rect: Rect,
        padding: Edges,
    ) -> Self {
        out.clear();
        Self {
            fonts: &mut studio.fonts,
            string: &mut studio.string,
            shaped: &mut studio.shaped,
            texts,
            pen: Pen {
                out,
                origin: rect.min,
                scale: studio.scale,
                clip: Primitive::EMPTY.clip,
            },
            theme: &studio.theme,
            rect,
            padding,
        }
    }

    /// The node's rectangle.
    #[inline]
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// The node's rectangle inside its padding.
    #[inline]
    pub fn content(&self) -> Rect {
        self.rect.inset(self.padding)
    }

    /// The theme. It does not borrow the painter.
    #[inline]
    pub fn theme(&self) -> &'a Theme {
        self.theme
    }

    /// Physical pixels per logical pixel.
    #[inline]
    pub fn scale(&self) -> f32 {
        self.pen.scale
    }

    /// About one logical pixel, but a whole number of physical ones: the width of a sharp rule.
    #[inline]
    pub fn hairline(&self) -> f32 {
        whole_width(self.pen.scale) / self.pen.scale
    }

    /// Fills a rectangle.
    #[inline]
    pub fn fill(&mut self, rect: Rect, corners: impl Into<Corners>, color: Color) {
        let primitive = self.pen.rounded(self.pen.rect(rect), corners.into());
        self.pen.push(color, primitive);
    }

    /// Draws a border inside a rectangle's edge.
    #[inline]
    pub fn border(&mut self, rect: Rect, corners: impl Into<Corners>, width: f32, color: Color) {
        let mut primitive = self.pen.rounded(self.pen.rect(rect), corners.into());
        primitive.extra[0] = whole_width(width * self.pen.scale);
        self.pen.push(color, primitive);
    }

    /// Draws the soft shadow of a rectangle, reaching `blur` past its edge.
    pub fn shadow(&mut self, rect: Rect, corners: impl Into<Corners>, blur: f32, color: Color) {
        let blur = whole_width(blur * self.pen.scale);
        let mut primitive = self.pen.rounded(self.pen.rect(rect), corners.into());
        primitive.kind = PrimitiveKind::Shadow;
        primitive.bounds = primitive.bounds.expand(blur);
        primitive.extra[0] = blur;
        self.pen.push(color, primitive);
    }

    /// Draws a plate: its shadow, its fill and its border.
    pub fn plate(&mut self, rect: Rect, plate: Plate) {
        if plate.shadow > 0.0 {
            let fallen = rect.translate(vec2(0.0, plate.shadow / 3.0));
            self.shadow(fallen, plate.corners, plate.shadow, self.theme.shadow);
        }
        self.fill(rect, plate.corners, plate.fill);
        self.border(rect, plate.corners, 1.0, plate.border);
    }

    /// Draws the ring that shows where the keyboard is.
    pub fn focus_ring(&mut self, rect: Rect, corners: impl Into<Corners>) {
        self.border(rect, corners, 1.0, self.theme.bright);
    }

    /// Fills a convex polygon, whose points may run either way round.
    pub fn polygon(&mut self, points: &[Vec2], color: Color) {
        let points = match points {
            [first, .., last] if first == last => &points[1..],
            _ => points,
        };
        let [first, rest @ ..] = points else { return };
        let turns = rest
            .windows(2)
            .map(|pair| (pair[0] - *first).perp_dot(pair[1] - *first));
        let area: f32 = turns.sum();
        if area == 0.0 || !area.is_finite() {
            return;
        }
        let dots = points.iter().map(|&point| Rect::from_min_max(point, point));
        let bounds = self
            .pen
            .rect(dots.fold(Rect::from_min_max(*first, *first), Rect::union));
        let bounds = bounds.expand(1.0);
        let last = points.len() - 1;
        for second in 1..last {
            let [a, b, c] = [0, second, second + 1].map(|corner| {
                let corner = if area > 0.0 { corner } else { last - corner };
                self.pen.point(points[corner]) - bounds.min
            });
            let triangle = Primitive {
                kind: PrimitiveKind::Triangle,
                bounds,
                shape: [a.x, a.y, b.x, b.y],
                extra: c.to_array(),
                flags: u16::from(second == 1) | u16::from(second + 1 == last) << 1,
                ..Primitive::EMPTY
            };
            self.pen.push(color, triangle);
        }
    }

    /// Fills `rect` with a glow that is `color` at `center` and nothing at `radius`.
    /// A `falloff` of 1 fades evenly; a greater one keeps the light nearer the centre.
    pub fn radial_gradient(
        &mut self,
        rect: Rect,
        center: Vec2,
        radius: f32,
        falloff: f32,
        color: Color,
    ) {
        if radius > 0.0 {
            let bounds = self.pen.rect(rect);
            let center = self.pen.point(center) - bounds.min;
            let gradient = Primitive {
                kind: PrimitiveKind::Radial,
                bounds,
                shape: [center.x, center.y, radius * self.pen.scale, falloff],
                ..Primitive::EMPTY
            };
            self.pen.push(color, gradient);
        }
    }

    /// Draws the `uv` part of a texture, multiplied by `tint`.
    pub fn image(&mut self, rect: Rect, texture: TextureId, uv: Rect, radius: f32, tint: Color) {
        let image = Primitive {
            kind: PrimitiveKind::Image,
            bounds: self.pen.rect(rect),
            shape: bytemuck::cast(uv),
            extra: [radius * self.pen.scale, 0.0],
            texture,
            ..Primitive::EMPTY
        };
        self.pen.push(tint, image);
    }

    /// Draws a whole texture with its texels as sharp squares, however far it is magnified.
    pub fn pixelated_image(&mut self, rect: Rect, texture: TextureId) {
        let image = Primitive {
            kind: PrimitiveKind::Image,
            bounds: self.pen.rect(rect),
            shape: bytemuck::cast(Rect::UNIT),
            flags: 1,
            texture,
            ..Primitive::EMPTY
        };
        self.pen.push(Color::WHITE, image);
    }

    /// Fills every other square of a chequerboard that starts at the top left of `rect`.
    pub fn checker(&mut self, rect: Rect, side: f32, color: Color) {
        let checker = Primitive {
            kind: PrimitiveKind::Checker,
            bounds: self.pen.rect(rect),
            shape: [0.0, 0.0, (side * self.pen.scale).max(1.0), 0.0],
            ..Primitive::EMPTY
        };
        self.pen.push(color, checker);
    }

    /// Blurs all that was drawn behind a rectangle. `amount` is the Gaussian's deviation.
    pub fn blur(&mut self, rect: Rect, corners: impl Into<Corners>, amount: f32) {
        if amount > 0.0 {
            let mut backdrop = self.pen.rounded(self.pen.rect(rect), corners.into());
            backdrop.kind = PrimitiveKind::Backdrop;
            backdrop.extra[0] = amount * self.pen.scale;
            backdrop.texture = TextureId::BACKDROP;
            self.pen.push(Color::WHITE, backdrop);
        }
    }

    /// Runs `draw` with everything outside `rect` cut away.
    pub fn clipped(&mut self, rect: Rect, draw: impl FnOnce(&mut Self)) {
        let outer = self.pen.clip;
        self.pen.clip = intersect_clips(outer, to_clip(self.pen.rect(rect)));
        draw(self);
        self.pen.clip = outer;
    }
}

#[inline]
fn whole_width(pixels: f32) -> f32 {
    snap(pixels - 0.25).max(1.0)
}

#[inline]
pub(super) fn to_clip(pixels: Rect) -> [i16; 4] {
    bytemuck::cast::<Rect, [f32; 4]>(pixels).map(|edge| edge as i16)
}

#[inline]
pub(super) fn intersect_clips(a: [i16; 4], b: [i16; 4]) -> [i16; 4] {
    let (left, top) = (a[0].max(b[0]), a[1].max(b[1]));
    [left, top, a[2].min(b[2]).max(left), a[3].min(b[3]).max(top)]
}
