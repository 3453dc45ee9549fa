//! A view of content that is taller than it, and the bar that scrolls it.

use crate::{Align, Rect, Role, Sense, Style, Ui, Vec2, vec2};

const BAR_WIDTH: f32 = 8.0;
const SHORTEST_THUMB: f32 = 24.0;

/// A column that scrolls when its content is too tall. It remembers its place while it is hidden.
#[must_use = "show it with `show`"]
pub struct ScrollArea {
    style: Style,
}

impl ScrollArea {
    /// An area that takes the room there is.
    pub fn new() -> Self {
        Self {
            style: Style::column().grow(1.0).align_self(Align::Stretch),
        }
    }

    /// Sizes it and arranges its content. Give it a height, a greatest height, or room to grow.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Shows the area.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
        let mut node = ui.node(Role::ScrollArea, self.style.clip(), Sense::NONE);
        let response = node.response();
        let mut scroll = Scroll {
            offset: node
                .recall::<Scroll>(response.id)
                .map_or(0.0, |scroll| scroll.offset),
            view: response.rect.height().into(),
            length: node.extent().y.into(),
        };
        let result = content(&mut node);

        // Until it has been laid out once, the remembered place cannot be judged.
        if scroll.view > 0.0 {
            scroll.offset -= f64::from(response.scroll().y);
            if let Some(rect) = node.focus_to_reveal() {
                let top = scroll.offset + f64::from(rect.min.y - response.rect.min.y);
                scroll.reveal(top, rect.height().into());
            }
            scroll.clamp();
            scroll.show_bar(&mut node);
            *node.memory(response.id) = scroll;
        }
        if scroll.overflows() {
            node.set_sense(Sense::WHEEL);
        }
        node.set_scroll(vec2(0.0, scroll.offset as f32));
        result
    }
}

impl Default for ScrollArea {
    fn default() -> Self {
        Self::new()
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
    pub(super) fn reveal(&mut self, top: f64, height: f64) {
        self.offset = self.offset.max(top + height - self.view).min(top);
    }

    /// Shows the bar over the right edge of the open node, if there is anything to scroll to.
    pub(super) fn show_bar(&mut self, ui: &mut Ui) {
        if !self.overflows() {
            return;
        }
        let style = Style::new()
            .width(BAR_WIDTH)
            .pin(Vec2::X, Vec2::ZERO)
            .cover();
        let mut node = ui.node(Role::ScrollBar, style, Sense::DRAG);
        let response = node.response();
        let track = self.view as f32;
        let thumb = (track * (self.view / self.length) as f32)
            .max(SHORTEST_THUMB)
            .min(track / 1.1);
        let top_of = |scroll: &Self| (scroll.offset / scroll.end()) as f32 * (track - thumb);

        if let Some(pointer) = node
            .input()
            .pointer()
            .filter(|_| response.held() || response.pressed())
        {
            let along = pointer.y - response.rect.min.y;
            let grip = node.state::<f32>();
            let on_thumb = (0.0..=thumb).contains(&(along - top_of(self)));
            if response.pressed() {
                *grip = if on_thumb {
                    along - top_of(self)
                } else {
                    thumb / 2.0
                };
            }
            if response.dragged() || response.pressed() && !on_thumb {
                self.offset = f64::from((along - *grip) / (track - thumb)) * self.end();
                self.clamp();
            }
        }

        let look = (top_of(self), thumb, response.hovered() || response.held());
        node.paint(look, |painter, &(top, thumb, hot)| {
            let theme = painter.theme();
            let rect =
                Rect::new(0.0, top, BAR_WIDTH, thumb).inset((if hot { 1.0 } else { 2.0 }, 2.0));
            painter.fill(
                rect,
                BAR_WIDTH,
                if hot {
                    theme.faint
                } else {
                    theme.control_hover
                },
            );
        });
    }
}

impl Ui {
    /// Shows a column that takes the room there is and scrolls. [`ScrollArea`] has the options.
    #[track_caller]
    pub fn scroll<R>(&mut self, content: impl FnOnce(&mut Ui) -> R) -> R {
        ScrollArea::new().show(self, content)
    }
}
