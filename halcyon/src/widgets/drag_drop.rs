//! Carries a value from one widget to another. Its Rust type says where it may land.

use std::any::Any;

use crate::{
    Align, Cursor, Edges, Event, Icon, Id, Key, Layer, Painter, Plate, PointerButton, Rect,
    Response, Role, Sense, Side, Style, Text, TouchPhase, Ui, icons, vec2,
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
        advance(ui);
        if !self.contains_pointer() || !self.enabled() || is_answered(ui) {
            return None;
        }
        let accepted = accepts(ui.dragged::<T>()?);
        answer(ui, accepted);
        if ui.input().button_released(PointerButton::Primary) {
            let payload = ui.memory::<Carried>(id()).payload.take()?;
            return Some(*payload.downcast().ok().filter(|_| accepted)?);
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
}

impl Ui {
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
        show_ghost(ui, &carried);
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
        .beside(
            Rect::from_center_size(pointer + vec2(14.0, 0.0), vec2(0.0, 28.0)),
            Side::Below,
        );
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

/// Outlines a node as the place where a payload would land, or would not.
pub(super) fn paint_target(painter: &mut Painter, accepted: bool) {
    let theme = painter.theme();
    let ink = if accepted { theme.accent } else { theme.danger };
    painter.fill(painter.rect(), theme.radius, ink.with_alpha(0.04));
    painter.border(painter.rect(), theme.radius, 1.0, ink);
}
