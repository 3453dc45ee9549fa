//! Carries a value from one widget to another. Its Rust type says where it may land.

use std::any::Any;

use crate::{
    Align, Cursor, Edges, Event, Icon, Id, Key, Label, Layer, Painter, Plate, PointerButton, Rect,
    Response, Role, Sense, Side, Style, Text, TouchPhase, Ui, Vec2, icons, vec2,
};

const ICON_ROOM: f32 = 19.0;

/// What follows the pointer while a payload is dragged.
#[must_use]
pub struct Ghost<T> {
    text: T,
    icon: Option<Icon>,
}

impl<T: Text> Ghost<T> {
    /// A ghost with these words.
    pub fn new(text: T) -> Self {
        Self { text, icon: None }
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }
}

/// The one drag that an interface can have.
#[derive(Default)]
struct Carried {
    payload: Option<Box<dyn Any>>,
    text: String,
    icon: Option<Icon>,
    /// The last frames in which the drag was advanced, a target answered, and one refused.
    advanced: u64,
    answered: u64,
    refused: u64,
    /// The last frames in which the caller dressed the ghost, and in which a ghost was shown.
    dressed: Option<u64>,
    shown: u64,
}

fn id() -> Id {
    Id::new("halcyon.drag")
}

impl Response {
    /// Makes the widget a source of `payload`, which is made when its drag starts.
    ///
    /// The widget must sense drags. The drag goes on if the widget scrolls away; Escape ends it.
    ///
    /// ```
    /// # use halcyon::{Ghost, Row};
    /// # fn panel(ui: &mut halcyon::Ui) {
    /// struct Material(u32);
    /// let row = ui.add(Row::new("oak").draggable());
    /// row.drag_source(ui, Ghost::new("oak"), || Material(7));
    ///
    /// let slot = ui.button("Material");
    /// if let Some(Material(number)) = slot.drop_target(ui, |_| true) {
    ///     println!("now {number}");
    /// }
    /// # }
    /// ```
    pub fn drag_source<T: 'static>(
        &self,
        ui: &mut Ui,
        ghost: Ghost<impl Text>,
        payload: impl FnOnce() -> T,
    ) {
        if self.drag_started() {
            let frame = ui.frame_number();
            let carried = ui.memory::<Carried>(id());
            carried.payload = Some(Box::new(payload()));
            carried.text.clear();
            ghost.text.write(&mut carried.text);
            carried.icon = ghost.icon;
            // The ghost is first shown in the next frame, however many widgets ask in this one.
            carried.advanced = frame;
            ui.request_frame();
        }
        advance(ui);
    }

    /// Makes the widget a target for payloads of type `T`, and returns one that is dropped on it.
    ///
    /// While one is held over it, it is outlined as taking or refusing it, as `accepts` says.
    /// Other types pass it by. Of nested targets the first to ask, which is the inner, answers.
    pub fn drop_target<T: 'static>(
        &self,
        ui: &mut Ui,
        accepts: impl FnOnce(&T) -> bool,
    ) -> Option<T> {
        let accepted = accepts(self.held_over::<T>(ui)?);
        let dropped = self.drop_area(ui, accepted);
        if ui.input().button_released(PointerButton::Primary) {
            return dropped;
        }
        let style = Style::new().at(self.rect);
        let mut node = ui
            .identified(id().with("target"))
            .node(Role::Group, style, Sense::NONE);
        node.set_label(if accepted {
            "Drop here"
        } else {
            "Cannot drop here"
        });
        node.paint(accepted, |painter, &accepted| {
            paint_target(painter, accepted)
        });
        None
    }

    /// A target that is lit for as long as the hand holds a payload which it `accepts`, wherever
    /// the pointer is, and more brightly under it. It is never lit for one that it refuses.
    pub fn drop_zone<T: 'static>(
        &self,
        ui: &mut Ui,
        accepts: impl FnOnce(&T) -> bool,
    ) -> Option<T> {
        advance(ui);
        let accepted = accepts(ui.dragged::<T>()?) && self.enabled();
        if accepted && ui.input().button_down(PointerButton::Primary) {
            let is_under = self.held_over::<T>(ui).is_some();
            let ui = ui.identified(self.id.with("zone"));
            let mut node = ui.node(Role::Group, Style::new().at(self.rect), Sense::NONE);
            node.set_label(if is_under {
                "Drop here"
            } else {
                "Would take it"
            });
            node.paint(is_under, |painter, &is_under| {
                let (rect, theme) = (painter.rect().expand(-1.0), painter.theme());
                let (wash, line) = if is_under { (0.06, 1.0) } else { (0.015, 0.25) };
                painter.fill(rect, theme.radius, theme.accent.with_alpha(wash));
                painter.border(rect, theme.radius, 1.0, theme.accent.with_alpha(line));
            });
        }
        self.drop_area(ui, accepted)
    }

    /// The payload that is held over the widget or let go on it, unless another target has answered.
    pub fn held_over<'a, T: 'static>(&self, ui: &'a mut Ui) -> Option<&'a T> {
        advance(ui);
        let is_open = self.contains_pointer() && self.enabled() && !is_answered(ui);
        ui.dragged().filter(|_| is_open)
    }

    /// A target that draws nothing, for a widget that shows by itself what a drop would do. It takes
    /// or refuses what [`Self::held_over`] gave.
    pub fn drop_area<T: 'static>(&self, ui: &mut Ui, accepted: bool) -> Option<T> {
        self.held_over::<T>(ui)?;
        answer(ui, accepted);
        if !ui.input().button_released(PointerButton::Primary) {
            return None;
        }
        let payload = ui.memory::<Carried>(id()).payload.take()?;
        Some(*payload.downcast().ok().filter(|_| accepted)?)
    }
}

impl Ui {
    /// Gives the ghost a `picture` in place of its icon, and under its words the lines of a `hint`
    /// of what letting go would do. Call it in each frame of the drag, after the targets.
    pub fn dress_ghost(&mut self, hint: &str, picture: impl FnOnce(&mut Ui)) {
        let frame = self.frame_number();
        if self.is_dragging() {
            self.memory::<Carried>(id()).dressed = Some(frame);
        }
        advance(self);
        if !self.is_dragging() || !self.input().button_down(PointerButton::Primary) {
            return;
        }
        let mut carried = std::mem::take(self.memory::<Carried>(id()));
        if std::mem::replace(&mut carried.shown, frame) != frame {
            show_dressed_ghost(self, &carried, hint, picture);
        }
        *self.memory(id()) = carried;
    }

    /// The payload that is being dragged, if it is a `T`. It is still there as it is let go.
    pub fn dragged<T: 'static>(&self) -> Option<&T> {
        payload(self)?.downcast_ref()
    }

    /// Whether a payload of any type is being dragged.
    pub fn is_dragging(&self) -> bool {
        payload(self).is_some()
    }
}

fn payload(ui: &Ui) -> Option<&dyn Any> {
    let input = ui.input();
    let is_let_go = input.button_released(PointerButton::Primary);
    if !(is_let_go || input.button_down(PointerButton::Primary)) {
        return None;
    }
    let carried = ui.recall::<Carried>(id())?;
    let is_taken_away = input.events().iter().any(|(event, _)| match event {
        Event::Touch(touch) => touch.phase == TouchPhase::Cancelled,
        event => *event == Event::WindowFocus(false),
    });
    let is_stale =
        carried.advanced + 1 < ui.frame_number() || input.button_pressed(PointerButton::Primary);
    (carried.payload.as_deref()).filter(|_| !is_taken_away && !is_stale)
}

/// Whether a target has spoken for the payload in this frame.
pub(super) fn is_answered(ui: &Ui) -> bool {
    ui.recall::<Carried>(id())
        .is_some_and(|carried| carried.answered == ui.frame_number())
}

/// Says that the place under the pointer takes the payload, or refuses it.
pub(super) fn answer(ui: &mut Ui, accepted: bool) {
    let frame = ui.frame_number();
    let carried = ui.memory::<Carried>(id());
    carried.answered = frame;
    if !accepted {
        carried.refused = frame;
        ui.set_cursor(Cursor::NotAllowed);
    }
}

/// Ends the drag or shows its ghost. The first source or target of each frame does it for all.
pub(super) fn advance(ui: &mut Ui) {
    let frame = ui.frame_number();
    let carried = ui.recall::<Carried>(id());
    if carried.is_none_or(|carried| carried.payload.is_none() || carried.advanced == frame) {
        return;
    }
    let is_carried = ui.is_dragging();
    let is_escaped = is_carried && ui.take_key(Key::Escape);
    if is_escaped {
        ui.cancel_gesture();
    }
    let mut carried = std::mem::take(ui.memory::<Carried>(id()));
    carried.advanced = frame;
    if is_escaped || !is_carried {
        carried.payload = None;
    } else if ui.input().button_down(PointerButton::Primary) {
        ui.set_cursor(Cursor::Grabbing);
        if carried.dressed.is_none_or(|dressed| dressed + 1 < frame) {
            carried.shown = frame;
            show_ghost(ui, &carried);
        }
    }
    *ui.memory(id()) = carried;
}

fn show_ghost(ui: &mut Ui, carried: &Carried) {
    let Some(pointer) = ui.input().pointer() else {
        return;
    };
    let refused = carried.refused + 1 == ui.frame_number();
    let icon = refused.then_some(icons::PROHIBIT).or(carried.icon);
    let left = 8.0 + icon.map_or(0.0, |_| ICON_ROOM);
    let style = Style::new()
        .height(ui.theme().row_height)
        .max_width(260.0)
        .padding(Edges::new(left, 0.0, 8.0, 0.0))
        .beside(clear_of(pointer), Side::Below);
    let mut node = ui
        .identified(id())
        .layer_node(Layer::Tooltip, Role::Status, style, Sense::NONE);
    let font = node.theme().body;
    node.text(&carried.text, font);
    node.set_label("Dragging");
    node.set_value(&carried.text);
    node.paint((icon, refused), |painter, &(icon, refused)| {
        let (theme, room) = (painter.theme(), painter.content());
        painter.plate(painter.rect(), Plate::popup(theme).radius(theme.radius));
        if let Some(icon) = icon {
            let center = vec2(
                room.min.x - ICON_ROOM + theme.icon_size / 2.0,
                room.center().y,
            );
            let ink = if refused { theme.danger } else { theme.accent };
            painter.icon(icon, center, theme.icon_size, ink);
        }
        painter.text(0, room, Align::Start, theme.bright);
    });
}

fn clear_of(pointer: Vec2) -> Rect {
    Rect::from_center_size(pointer + vec2(14.0, 0.0), vec2(0.0, 28.0))
}

fn show_dressed_ghost(ui: &mut Ui, carried: &Carried, hint: &str, picture: impl FnOnce(&mut Ui)) {
    let Some(pointer) = ui.input().pointer() else {
        return;
    };
    let style = Style::row()
        .gap(8.0)
        .max_width(420.0)
        .padding(Edges::new(5.0, 5.0, 10.0, 5.0))
        .beside(clear_of(pointer), Side::Below);
    let refused = carried.refused == ui.frame_number();
    let ui = ui.identified(id());
    let mut node = ui.layer_node(Layer::Tooltip, Role::Status, style, Sense::NONE);
    node.set_label("Dragging");
    node.set_value(&carried.text);
    node.paint(refused, |painter, &refused| {
        let (theme, rect) = (painter.theme(), painter.rect());
        painter.plate(rect, Plate::popup(theme).radius(theme.radius));
        if refused {
            painter.border(rect, theme.radius, 1.0, theme.danger.with_alpha(0.5));
        }
    });
    picture(&mut node);
    node.container(Style::column().shrink().min_width(0.0), |ui| {
        ui.add(Label::new(&carried.text).color(ui.theme().bright));
        for line in hint.lines() {
            ui.add(Label::new(line).dim());
        }
    });
}

/// Outlines a node as the place where a payload would land, or would not.
pub(super) fn paint_target(painter: &mut Painter, accepted: bool) {
    let theme = painter.theme();
    let ink = if accepted { theme.accent } else { theme.danger };
    painter.fill(painter.rect(), theme.radius, ink.with_alpha(0.04));
    painter.border(painter.rect(), theme.radius, 1.0, ink);
}
