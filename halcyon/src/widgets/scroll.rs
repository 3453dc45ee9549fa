//! A view of content that is larger than it, and the bars that scroll it.

use crate::{Align, PointerButton, Rect, Response, Role, Sense, Style, Ui, Vec2, vec2};

const BAR_WIDTH: f32 = 8.0;
const SHORTEST_THUMB: f32 = 24.0;
/// How near an edge something is carried before the view scrolls, and the speed at the edge.
const EDGE_BAND: f32 = 24.0;
const EDGE_PIXELS_PER_SECOND: f64 = 480.0;

/// A column that scrolls when its content is too tall. It remembers its place while it is hidden.
#[must_use = "show it with `show`"]
pub struct ScrollArea {
    style: Style,
    horizontal: bool,
}

impl ScrollArea {
    /// An area that takes the room there is.
    pub fn new() -> Self {
        Self {
            style: Style::column().grow(1.0).align_self(Align::Stretch),
            horizontal: false,
        }
    }

    /// Sizes it and arranges its content. Give it a height, a greatest height, or room to grow.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Scrolls sideways as well, by its bar or by Shift and the wheel.
    ///
    /// Its children then take the width that they want, and are not stretched.
    pub fn horizontal(mut self) -> Self {
        self.horizontal = true;
        self
    }

    /// Shows the area.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
        let style = match self.horizontal {
            true => self.style.align(Align::Start),
            false => self.style,
        };
        let mut node = ui.node(Role::ScrollArea, style.clip(), Sense::NONE);
        let response = node.response();
        let mut scrolls: Scrolls = node.recall(response.id).copied().unwrap_or_default();
        let extent = node.extent();
        scrolls.x.length = if self.horizontal { extent.x } else { 0.0 }.into();
        scrolls.y.length = extent.y.into();
        let result = content(&mut node);

        // Until it has been laid out once, the remembered place cannot be judged.
        if !response.rect.is_empty() {
            if let Some(rect) = node.focus_to_reveal() {
                let corner = rect.min - response.rect.min;
                for (axis, scroll) in scrolls.axes() {
                    let start = scroll.offset + f64::from(corner[axis]);
                    scroll.reveal(start, rect.size()[axis].into());
                }
            }
            scrolls.steer(&mut node, &response, false);
            scrolls.show_bars(&mut node);
            *node.memory(response.id) = scrolls;
            if scrolls.x.overflows() || scrolls.y.overflows() {
                node.set_sense(Sense::WHEEL);
            }
        }
        node.set_scroll(vec2(scrolls.x.offset as f32, scrolls.y.offset as f32));
        result
    }
}

impl Default for ScrollArea {
    fn default() -> Self {
        Self::new()
    }
}

/// A place in content that is both wide and long.
#[derive(Clone, Copy, Default)]
pub(super) struct Scrolls {
    pub(super) x: Scroll,
    pub(super) y: Scroll,
    /// Where along each thumb the pointer holds it.
    grips: [Option<f32>; 2],
    time: f64,
}

impl Scrolls {
    fn axes(&mut self) -> [(usize, &mut Scroll); 2] {
        [(0, &mut self.x), (1, &mut self.y)]
    }

    /// Follows the wheel, a held thumb, and a payload that is carried near an edge.
    ///
    /// The bars lie over the content and so are described after it. A held thumb is followed here
    /// instead, so that the content of this frame is already in its new place.
    /// A drag that is the view's `own` scrolls it from beyond its edges too.
    pub(super) fn steer(&mut self, ui: &mut Ui, view: &Response, own: bool) {
        let seconds = (ui.time() - std::mem::replace(&mut self.time, ui.time())).clamp(0.0, 0.05);
        if view.rect.is_empty() {
            return;
        }
        let size = view.rect.size();
        (self.x.view, self.y.view) = (size.x.into(), size.y.into());
        let mut wheel = view.scroll();
        let sideways = ui.input().modifiers().shift() || !self.y.overflows();
        if sideways && self.x.overflows() && wheel.x == 0.0 {
            wheel = vec2(wheel.y, 0.0);
        }
        let pointer = ui.input().pointer().map(|point| point - view.rect.min);
        let is_down = ui.input().button_down(PointerButton::Primary);
        let carries = is_down && (own || view.contains_pointer()) && ui.is_dragging();
        let grips = self.grips;
        for (axis, scroll) in self.axes() {
            scroll.offset -= f64::from(wheel[axis]);
            if let Some(pointer) = pointer.filter(|_| is_down && scroll.overflows()) {
                if let Some(grip) = grips[axis].filter(|_| ui.input().pointer_delta() != Vec2::ZERO)
                {
                    scroll.follow_thumb(pointer[axis] - grip);
                }
                if carries && scroll.creep(pointer[axis], seconds) {
                    ui.request_frame();
                }
            }
            scroll.clamp();
        }
    }

    /// Shows a bar over the edge of the open node for each way that there is something to scroll to.
    pub(super) fn show_bars(&mut self, ui: &mut Ui) {
        self.grips = self
            .axes()
            .map(|(axis, scroll)| scroll.show_bar_along(ui, axis));
    }
}

/// A place in long content. An `f32` could not tell the pixels of ten million rows apart.
#[derive(Clone, Copy, Default)]
pub(super) struct Scroll {
    pub(super) offset: f64,
    pub(super) view: f64,
    pub(super) length: f64,
}

impl Scroll {
    pub(super) fn end(&self) -> f64 {
        (self.length - self.view).max(0.0)
    }

    /// By more than snapping the view to pixels can account for.
    fn overflows(&self) -> bool {
        self.view > 0.0 && self.end() > 1.0
    }

    pub(super) fn clamp(&mut self) {
        self.offset = self.offset.clamp(0.0, self.end());
    }

    /// Scrolls as little as brings a stretch of the content into view.
    pub(super) fn reveal(&mut self, start: f64, length: f64) {
        self.offset = self.offset.max(start + length - self.view).min(start);
    }

    /// Where the thumb starts, and its length.
    fn thumb(&self) -> (f32, f32) {
        let track = self.view as f32;
        let length = (track * (self.view / self.length) as f32)
            .max(SHORTEST_THUMB)
            .min(track / 1.1);
        ((self.offset / self.end()) as f32 * (track - length), length)
    }

    fn follow_thumb(&mut self, start: f32) {
        let travel = self.view as f32 - self.thumb().1;
        self.offset = f64::from(start / travel) * self.end();
        self.clamp();
    }

    /// Scrolls towards an edge that the pointer is near, and says whether there is further to go.
    fn creep(&mut self, along: f32, seconds: f64) -> bool {
        let view = self.view as f32;
        let band = EDGE_BAND.min(view / 4.0);
        let push = ((along - along.clamp(band, view - band)) / band).clamp(-4.0, 4.0);
        self.offset += f64::from(push) * EDGE_PIXELS_PER_SECOND * seconds;
        push < 0.0 && self.offset > 0.0 || push > 0.0 && self.offset < self.end()
    }

    /// Shows the bar over the right edge of the open node, if there is anything to scroll to.
    pub(super) fn show_bar(&mut self, ui: &mut Ui) {
        self.show_bar_along(ui, 1);
    }

    /// Returns where along the thumb the pointer holds it, if it does.
    fn show_bar_along(&mut self, ui: &mut Ui, axis: usize) -> Option<f32> {
        if !self.overflows() {
            return None;
        }
        let (style, label) = match axis {
            0 => (Style::new().height(BAR_WIDTH), "Horizontal scroll bar"),
            _ => (Style::new().width(BAR_WIDTH), "Vertical scroll bar"),
        };
        let style = style.pin(Vec2::ONE, Vec2::ZERO).cover();
        let mut node = ui.keyed(label).node(Role::ScrollBar, style, Sense::DRAG);
        node.set_label(label);
        let response = node.response();
        let pointer = node.input().pointer().unwrap_or(response.press_origin());
        let along = (pointer - response.rect.min)[axis];
        let (start, length) = self.thumb();
        let on_thumb = (0.0..=length).contains(&(along - start));
        if response.pressed() {
            *node.state::<f32>() = if on_thumb {
                along - start
            } else {
                length / 2.0
            };
        }
        let grip = *node.state::<f32>();
        if response.dragged() || response.pressed() && !on_thumb {
            self.follow_thumb(along - grip);
        }

        let look = (self.thumb(), axis, response.hovered() || response.held());
        node.paint(look, |painter, &((start, length), axis, hot)| {
            let theme = painter.theme();
            let (across, ink) = match hot {
                true => (1.0, theme.faint),
                false => (2.0, theme.control_hover),
            };
            let rect = match axis {
                0 => Rect::new(start, 0.0, length, BAR_WIDTH).inset((2.0, across)),
                _ => Rect::new(0.0, start, BAR_WIDTH, length).inset((across, 2.0)),
            };
            painter.fill(rect, BAR_WIDTH, ink);
        });
        response.held().then_some(grip)
    }
}

impl Ui {
    /// Shows a column that takes the room there is and scrolls. [`ScrollArea`] has the options.
    #[track_caller]
    pub fn scroll<R>(&mut self, content: impl FnOnce(&mut Ui) -> R) -> R {
        ScrollArea::new().show(self, content)
    }
}
