//! A picture to inspect: pan, zoom, fit and 1:1, over a chequerboard.

use std::ops::RangeInclusive;

use crate::{
    Align, Button, Chord, Cursor, Key, Label, Node, Painter, Picture, PointerButton, Rect,
    Response, Role, Sense, Style, TextureId, Ui, Vec2, Widget,
};

const ZOOM_PER_KEY: f32 = 1.5;
const PAN_PER_KEY: f32 = 40.0;
/// So much of the picture stays in the area, however it is pushed.
const KEPT_IN_SIGHT: f32 = 32.0;
/// The least side of a square of the chequerboard. At twice this, each splits in four.
const SQUARE: f32 = 8.0;

/// A picture that opens fitted, with a bar that gives its size and magnification.
///
/// Dragging or the arrow keys pan. The wheel or a pinch zooms about the pointer, and `+` and `-`
/// about the middle. `F` or a double click fits it again, and `1` shows a texel to a pixel.
#[must_use = "show it with `ui.add`"]
pub struct ImageViewer<'a> {
    source: Source<'a>,
    size: Vec2,
    label: &'a str,
    style: Style,
    range: RangeInclusive<f32>,
    step: f32,
    square: f32,
    pan_limit: Option<f32>,
}

enum Source<'a> {
    Picture(&'a Picture),
    Texture(TextureId),
}

/// What an [`ImageViewer`] shows.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ImageViewerResponse {
    /// The area that the picture moves in.
    pub response: Response,
    /// Logical pixels to a texel.
    pub zoom: f32,
    /// Where the whole picture lies in the window, for drawing over it.
    pub image_rect: Rect,
    /// The point of the picture under the pointer, in texels from its top left.
    pub texel: Option<Vec2>,
}

/// A magnification, and how far the picture's middle is from the area's.
#[derive(Clone, Copy, PartialEq)]
struct View {
    zoom: f32,
    offset: Vec2,
}

impl View {
    const ACTUAL: Self = Self {
        zoom: 1.0,
        offset: Vec2::ZERO,
    };

    fn fitted(size: Vec2, area: Rect) -> Self {
        let zoom = (area.size().max(Vec2::ONE) / size).min_element();
        Self {
            zoom,
            ..Self::ACTUAL
        }
    }

    fn rect(self, size: Vec2, area: Rect) -> Rect {
        Rect::from_center_size(area.center() + self.offset, size * self.zoom)
    }
}

impl<'a> ImageViewer<'a> {
    /// A viewer of the application's own pixels, with its name for screen readers and tests.
    pub fn new(label: &'a str, picture: &'a Picture) -> Self {
        Self {
            source: Source::Picture(picture),
            ..Self::of_texture(label, TextureId::NONE, picture.size())
        }
    }

    /// A viewer of a texture of `size` texels.
    pub fn of_texture(label: &'a str, texture: TextureId, size: Vec2) -> Self {
        Self {
            source: Source::Texture(texture),
            size: if size.is_finite() {
                size.max(Vec2::ONE)
            } else {
                Vec2::ONE
            },
            label,
            style: Style::column().grow(1.0).align_self(Align::Stretch),
            range: 0.25..=64.0,
            step: 0.12,
            square: SQUARE,
            pan_limit: None,
        }
    }

    /// Sizes and places it, bar included. Start from [`Style::column`].
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Limits the zoom, in multiples of the fitted size: 0.25 to 64. 1:1 is always in reach.
    pub fn zoom_range(mut self, range: RangeInclusive<f32>) -> Self {
        self.range = range;
        self
    }

    /// Sets the fraction by which a notch of the wheel magnifies: 0.12.
    pub fn zoom_step(mut self, step: f32) -> Self {
        self.step = step;
        self
    }

    /// Sets the side of a square of the chequerboard behind the fitted picture: 8.
    pub fn checker(mut self, side: f32) -> Self {
        self.square = side.max(1.0);
        self
    }

    /// Limits a pan to this many heights of the area, past what it takes to see the picture's edges.
    pub fn pan_limit(mut self, heights: f32) -> Self {
        self.pan_limit = Some(heights.max(0.0));
        self
    }

    /// The view after this frame's input. `None` is fitted, and stays so as the area changes.
    fn navigate(&self, node: &mut Node, mut chosen: Option<View>) -> Option<View> {
        let response = node.response();
        let area = response.rect;
        let (mut pan, mut factor, mut about) = (Vec2::ZERO, 1.0, Vec2::ZERO);
        for button in [PointerButton::Primary, PointerButton::Middle] {
            if response.button(button).dragged() {
                pan = response.button(button).drag_delta();
                node.set_cursor(Cursor::Grabbing);
            }
        }
        pan += response.pan();
        if response.wheel().y != 0.0 || response.zoom() != 1.0 {
            factor = (1.0 + self.step).powf(response.wheel().y) * response.zoom();
            about = node.input().pointer().unwrap_or(area.center()) - area.center();
        }
        let has_keys = response.has_focus() || response.hovered();
        if response.double_clicked() || (has_keys && node.shortcut(Key::F)) {
            chosen = None;
        }
        if response.has_focus() {
            for (key, way) in [
                (Key::Left, Vec2::X),
                (Key::Right, Vec2::NEG_X),
                (Key::Up, Vec2::Y),
                (Key::Down, Vec2::NEG_Y),
            ] {
                pan += way * PAN_PER_KEY * f32::from(node.shortcut(key));
            }
            let shifted = |key| Chord::from(key).shift();
            let closer = [
                Key::Plus.into(),
                Key::Equals.into(),
                shifted(Key::Plus),
                shifted(Key::Equals),
            ];
            if closer.into_iter().any(|chord| node.shortcut(chord)) {
                factor *= ZOOM_PER_KEY;
            }
            if node.shortcut(Key::Minus) {
                factor /= ZOOM_PER_KEY;
            }
            if node.shortcut(Key::Digit1) {
                chosen = Some(View::ACTUAL);
            }
        }
        if (pan, factor) == (Vec2::ZERO, 1.0) {
            return chosen.map(|view| self.in_sight(view, area));
        }

        let fitted = View::fitted(self.size, area);
        let view = chosen.unwrap_or(fitted);
        let least = (fitted.zoom * self.range.start()).clamp(1e-4, 1.0);
        let most = (fitted.zoom * self.range.end()).max(1.0);
        let zoom = (view.zoom * factor).max(least).min(most);
        let offset = about + (view.offset - about) * (zoom / view.zoom) + pan;
        Some(self.in_sight(View { zoom, offset }, area))
    }

    fn in_sight(&self, view: View, area: Rect) -> View {
        let size = self.size * view.zoom;
        let kept = size.min(area.size()).min(Vec2::splat(KEPT_IN_SIGHT));
        let mut reach = (size + area.size()) / 2.0 - kept;
        if let Some(heights) = self.pan_limit {
            let overhang = (size - area.size()).max(Vec2::ZERO) / 2.0;
            reach = reach.min(overhang + heights * area.height());
        }
        let offset = view.offset.max(-reach).min(reach);
        View { offset, ..view }
    }

    fn show_area(&self, ui: &mut Ui, chosen: &mut Option<View>) -> ImageViewerResponse {
        let texture = match self.source {
            Source::Picture(picture) => ui.texture(picture),
            Source::Texture(texture) => texture,
        };
        let sense = Sense::DRAG | Sense::WHEEL | Sense::FOCUS;
        let mut node = ui.node(Role::Image, Style::new().grow(1.0).clip(), sense);
        *chosen = self.navigate(&mut node, *chosen);
        let response = node.response();
        let view = chosen.unwrap_or(View::fitted(self.size, response.rect));
        node.set_label(self.label);
        node.set_value(format_args!("{:.0}%", view.zoom * 100.0));
        node.paint(
            (
                texture,
                self.size,
                *chosen,
                self.square,
                response.focus_visible(),
            ),
            paint,
        );

        let image_rect = view.rect(self.size, response.rect);
        let pointer = node.input().pointer();
        let pointer = pointer.filter(|&point| response.hovered() && image_rect.contains(point));
        ImageViewerResponse {
            response,
            zoom: view.zoom,
            image_rect,
            texel: pointer.map(|point| (point - image_rect.min) / view.zoom),
        }
    }

    fn show_bar(&self, ui: &mut Ui, chosen: &mut Option<View>, shown: ImageViewerResponse) {
        ui.add(Label::new(format_args!("{} × {}", self.size.x, self.size.y)).dim());
        ui.label(format_args!("{:.0}%", shown.zoom * 100.0));
        if let Some(Vec2 { x, y }) = shown.texel {
            ui.add(Label::new(format_args!("at {}, {}", x as u32, y as u32)).dim());
        }
        ui.spacer();
        if ui
            .add(Button::new("Fit").selected(chosen.is_none()))
            .clicked()
        {
            *chosen = None;
        }
        let is_actual = chosen.is_some_and(|view| view.zoom == 1.0);
        if ui.add(Button::new("1:1").selected(is_actual)).clicked() {
            *chosen = Some(View::ACTUAL);
        }
    }
}

impl Widget for ImageViewer<'_> {
    type Response = ImageViewerResponse;

    fn show(self, ui: &mut Ui) -> ImageViewerResponse {
        let mut node = ui.node(Role::Group, self.style, Sense::NONE);
        node.with_state(|node, (size, chosen): &mut (Vec2, Option<View>)| {
            // Pictures of one size keep the view, so that they can be compared in turn.
            if std::mem::replace(size, self.size) != self.size {
                *chosen = None;
            }
            let shown = self.show_area(node, chosen);
            let (height, ground) = (node.theme().bar_height, node.theme().card);
            let bar = Style::row().height(height).padding((8.0, 0.0)).gap(8.0);
            node.panel(bar.clip(), ground, |ui| self.show_bar(ui, chosen, shown));
            shown
        })
    }
}

fn paint(painter: &mut Painter, look: &(TextureId, Vec2, Option<View>, f32, bool)) {
    let &(texture, size, chosen, square, has_ring) = look;
    let (area, theme) = (painter.rect(), painter.theme());
    let fitted = View::fitted(size, area);
    let view = chosen.unwrap_or(fitted);
    let rect = view.rect(size, area);
    let octave = (view.zoom / fitted.zoom).log2().rem_euclid(1.0);
    painter.fill(area, 0.0, theme.well);
    painter.fill(rect, 0.0, theme.card);
    painter.checker(rect, square * octave.exp2(), theme.control_hover);
    painter.pixelated_image(rect, texture);
    if has_ring {
        painter.focus_ring(area, 0.0);
    }
}
