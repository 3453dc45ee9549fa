//! A free-standing window: a title bar to drag, a close box, and by choice grips and a fold box.

mod chrome;

use std::hash::Hash;

use chrome::grip_id;
pub(crate) use chrome::{ChromeBox, floating_plate, resize_grips};

use crate::dock::{point, size};
use crate::{
    Edges, Id, Key, Label, Layer, Plate, Rect, Response, Role, Sense, Style, Ui, Vec2, vec2,
};

const TITLE_HEIGHT: f32 = 26.0;
const BODY_PADDING: f32 = 10.0;
const LEAST_SIZE: Vec2 = vec2(160.0, 80.0);

/// A window that floats over the interface and does not dock.
///
/// It opens in the middle of its room, unfolded, every time. A size that the user gives it is kept
/// for as long as the [`Ui`] lives.
///
/// ```
/// # use halcyon::{Ui, WindowFrame, vec2};
/// # fn frame(ui: &mut Ui, open: &mut bool, snap: &mut bool) {
/// let window = WindowFrame::new("options", "Options").size(vec2(360.0, 240.0));
/// window.resizable().collapsible().show(ui, open, |ui| {
///     ui.checkbox(snap, "Snap to the grid");
/// });
/// # }
/// ```
#[must_use]
pub struct WindowFrame<'a> {
    id: Id,
    title: &'a str,
    size: Option<Vec2>,
    min_size: Vec2,
    room: Option<Rect>,
    resizable: bool,
    collapsible: bool,
    closes_on_escape: bool,
    offset: Vec2,
    padding: f32,
    rises: bool,
}

/// What outlasts a closing.
#[derive(Default)]
struct ChosenSize(Option<Vec2>);

/// What does not.
#[derive(Default)]
struct Stance {
    /// The top left corner, once the window has left the middle.
    position: Option<Vec2>,
    folded: bool,
    /// The window's rectangle as last laid out, and when the present drag began.
    shown: Rect,
    grabbed: Rect,
    /// Its place among the windows. A greater one lies on top.
    order: u32,
}

/// Which of the windows that Escape closes lies on top.
#[derive(Default)]
struct Pile {
    frame: u64,
    last_order: u32,
    top: u32,
    next_top: u32,
}

impl<'a> WindowFrame<'a> {
    /// A window as large as its content. `id` names it wherever it is shown, whatever its title.
    pub fn new(id: impl Hash, title: &'a str) -> Self {
        Self {
            id: Id::new("window frame").with(id),
            title,
            size: None,
            min_size: LEAST_SIZE,
            room: None,
            resizable: false,
            collapsible: false,
            closes_on_escape: true,
            offset: Vec2::ZERO,
            padding: BODY_PADDING,
            rises: false,
        }
    }

    /// Its size, title bar included, until the user gives it another.
    pub fn size(self, size: Vec2) -> Self {
        Self {
            size: Some(size),
            ..self
        }
    }

    /// The size at which resizing stops.
    pub fn min_size(self, min_size: Vec2) -> Self {
        Self {
            min_size: min_size.max(Vec2::splat(TITLE_HEIGHT)),
            ..self
        }
    }

    /// The rectangle that it opens in the middle of and cannot leave, such as all that lies under
    /// a menu bar. Without one, that is the whole window.
    pub fn within(self, room: Rect) -> Self {
        Self {
            room: Some(room),
            ..self
        }
    }

    /// Opens it this far from the middle, as far as its room allows. It needs a [`Self::size`].
    pub fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Lets the content run to its edges, with no padding and no gaps.
    pub fn flush(self) -> Self {
        Self {
            padding: 0.0,
            ..self
        }
    }

    /// Puts it on top of the other windows, in a frame where this is true.
    pub fn raise(self, rises: bool) -> Self {
        Self { rises, ..self }
    }

    /// Lets its edges and corners be dragged.
    pub fn resizable(self) -> Self {
        Self {
            resizable: true,
            ..self
        }
    }

    /// Gives it a box that folds it to its title bar.
    pub fn collapsible(self) -> Self {
        Self {
            collapsible: true,
            ..self
        }
    }

    /// Keeps it open on Escape, which otherwise closes the topmost window.
    pub fn ignore_escape(self) -> Self {
        Self {
            closes_on_escape: false,
            ..self
        }
    }

    /// Shows the window while `open`, which its close box clears.
    /// Returns what `content` did, unless the window is closed or folded.
    pub fn show<R>(
        self,
        ui: &mut Ui,
        open: &mut bool,
        content: impl FnOnce(&mut Ui) -> R,
    ) -> Option<R> {
        if !*open {
            return None;
        }
        let room = self.room.unwrap_or(ui.window_rect());
        let ui = ui.identified(self.id.with("room"));
        let mut layer = ui.layer_node(
            Layer::Floating,
            Role::Group,
            Style::column().at(room),
            Sense::NONE,
        );
        layer.with_state(|layer, stance: &mut Stance| {
            self.follow_drag(layer, room, stance);
            let result = self.frame(layer, room, stance, open, content);
            layer.set_order(stance.order);
            if self.resizable && !stance.folded {
                resize_grips(layer, self.id, stance.shown, |_, _, grip| {
                    stance.notice_grab(grip)
                });
            }
            if self.is_top(layer, stance) && layer.shortcut(Key::Escape) {
                *open = false;
            }
            result
        })
    }

    fn style(&self, ui: &Ui, room: Rect, stance: &Stance) -> Style {
        let chosen = ui.recall::<ChosenSize>(self.id).and_then(|chosen| chosen.0);
        let style = Style::column().clip();
        let Some(wanted) = chosen.or(self.size) else {
            let style = style
                .min_width(self.min_size.x)
                .max_width(room.width())
                .max_height(room.height());
            return match stance.position {
                None => style.pin(Vec2::splat(0.5), Vec2::ZERO),
                Some(position) => {
                    let rect =
                        kept_within(Rect::from_min_size(position, stance.shown.size()), room);
                    let style = if stance.folded {
                        style.width(rect.width())
                    } else {
                        style
                    };
                    style.pin(Vec2::ZERO, rect.min - room.min)
                }
            };
        };
        let mut size = wanted.max(self.min_size);
        let position = stance
            .position
            .unwrap_or(room.center() - size / 2.0 + self.offset);
        if stance.folded {
            size.y = TITLE_HEIGHT;
        }
        style.at(kept_within(Rect::from_min_size(position, size), room))
    }

    fn frame<R>(
        &self,
        ui: &mut Ui,
        room: Rect,
        stance: &mut Stance,
        open: &mut bool,
        content: impl FnOnce(&mut Ui) -> R,
    ) -> Option<R> {
        let style = self.style(ui, room, stance);
        let mut window = ui
            .identified(self.id)
            .node(Role::Window, style, Sense::BLOCK);
        window.set_label(self.title);
        let plate = floating_plate(window.theme()).radius(window.theme().card_radius);
        window.plate(plate);
        let response = window.response();
        stance.shown = response.rect;
        let is_pressed = response.contains_pointer() && window.input().any_button_pressed();
        if stance.order == 0 || self.rises || is_pressed {
            let pile = window.memory::<Pile>(Id::new("window frames"));
            pile.last_order += 1;
            stance.order = pile.last_order;
        }

        let folded = stance.folded;
        self.title_bar(&mut window, stance, open);
        let gap = if self.padding > 0.0 {
            window.theme().gap
        } else {
            0.0
        };
        let body = Style::column().padding(self.padding).gap(gap).clip();
        let is_sized = self.size.is_some() || window.recall::<ChosenSize>(self.id).is_some();
        let body = if is_sized { body.grow(1.0) } else { body };
        (!folded).then(|| window.container(body, content))
    }

    fn title_bar(&self, ui: &mut Ui, stance: &mut Stance, open: &mut bool) {
        let style = Style::row()
            .height(TITLE_HEIGHT)
            .padding(Edges::new(BODY_PADDING, 0.0, 4.0, 0.0))
            .gap(4.0);
        let mut bar = ui
            .identified(self.id.with("title"))
            .node(Role::TitleBar, style, Sense::DRAG);
        bar.set_label(self.title);
        let theme = bar.theme();
        let (top, bottom) = (
            theme.card_radius,
            if stance.folded {
                theme.card_radius
            } else {
                0.0
            },
        );
        let plate = Plate::new(theme.heading)
            .border(theme.line)
            .radius([top, top, bottom, bottom]);
        bar.plate(plate);
        stance.notice_grab(bar.response());

        bar.add(Label::new(self.title).bold());
        bar.spacer();
        if self.collapsible {
            let fold = if stance.folded {
                ChromeBox::Unfold(self.title)
            } else {
                ChromeBox::Fold(self.title)
            };
            if bar.keyed("fold").add(fold).clicked() {
                stance.position = Some(stance.shown.min);
                stance.folded = !stance.folded;
            }
        }
        if bar
            .keyed("close")
            .add(ChromeBox::Close(self.title))
            .clicked()
        {
            *open = false;
        }
    }

    /// Moves or sizes the window before it is placed, so that it keeps up with the pointer.
    fn follow_drag(&self, ui: &mut Ui, room: Rect, stance: &mut Stance) {
        if let Some(travel) = ui.drag_of(self.id.with("title")) {
            stance.position = Some(kept_within(stance.grabbed.translate(travel), room).min);
        }
        for (index, edges) in halcyon_dock::Edges::ALL.into_iter().enumerate() {
            if let Some(travel) = ui.drag_of(grip_id(self.id, index)) {
                let grabbed = halcyon_dock::Rect::from(stance.grabbed);
                let floor = size(self.min_size);
                let rect = Rect::from(grabbed.resized(edges, point(travel), floor, room.into()));
                stance.position = Some(rect.min);
                ui.memory::<ChosenSize>(self.id).0 = Some(rect.size());
            }
        }
    }

    /// Whether Escape is this window's: it lay on top of all those that Escape closes.
    fn is_top(&self, ui: &mut Ui, stance: &Stance) -> bool {
        let frame = ui.frame_number();
        let pile = ui.memory::<Pile>(Id::new("window frames"));
        if pile.frame != frame {
            (pile.frame, pile.top, pile.next_top) = (frame, pile.next_top, 0);
        }
        if self.closes_on_escape {
            pile.next_top = pile.next_top.max(stance.order);
        }
        self.closes_on_escape && pile.top == stance.order
    }
}

impl Stance {
    fn notice_grab(&mut self, response: Response) {
        if response.pressed() {
            self.grabbed = self.shown;
        }
    }
}

fn kept_within(rect: Rect, room: Rect) -> Rect {
    Rect::from(halcyon_dock::Rect::from(rect).kept_within(room.into(), size(Vec2::ZERO)))
}
