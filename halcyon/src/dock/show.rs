//! One frame of a dock: follow the drag, solve, describe the panes, then act on what was pressed.

use halcyon_dock::{Axis, Destination, Gesture, Grab, Torn, WindowSize};

use super::pane::{PaneView, Request};
use super::state::Drag;
use super::{Dock, DockHost, Tab, point, size};
use crate::{
    Chord, Cursor, Event, Key, Layer, Plate, PointerButton, Rect, Role, Sense, Style, Ui, vec2,
};

/// How far beyond its gap, on each side, a divider answers the pointer.
const DIVIDER_REACH: f32 = 2.0;
/// How far an arrow key moves a divider. With Shift, it moves by one pixel.
const DIVIDER_STEP: f32 = 16.0;

/// What happened to a dock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DockResponse {
    /// The layout has changed and come to rest, so [`Dock::spelling`] wants storing: a gesture
    /// ended, or a window opened, closed or came to the front. Never set in mid-drag, nor by
    /// [`Dock::load`].
    pub changed: bool,
}

impl Dock {
    /// Shows the windows in `area`, which is in window coordinates.
    pub fn show(&mut self, ui: &mut Ui, area: Rect, host: &mut dyn DockHost) -> DockResponse {
        self.follow_drag(ui);
        self.recall_forbidden(ui, host);
        self.carry_state(ui);
        self.solve(ui, area, host);
        let mut request = self.describe(ui, host);
        self.show_popped_out(ui, host, &mut request);
        if let Some(request) = request {
            self.act(ui, request, host);
            ui.request_frame();
        }
        if let Some(drag) = &self.drag {
            let torn = drag.gesture.torn(&self.layout, &self.solution);
            ui.set_cursor(if torn.is_some() {
                Cursor::Grabbing
            } else {
                drag.cursor
            });
        }
        DockResponse {
            changed: self.drag.is_none() && std::mem::take(&mut self.changed),
        }
    }

    /// Shows that a drop would take `rect`, as for a dragged tab, for something else that snaps.
    pub fn show_indicator(&self, ui: &mut Ui, rect: Rect) {
        self.indicator(ui, rect, false);
    }

    fn indicator(&self, ui: &mut Ui, rect: Rect, floats: bool) {
        let role = Role::Custom("dropIndicator");
        let mut node = ui.layer_node(Layer::Popup, role, Style::new().at(rect), Sense::NONE);
        // A window that would float takes no room from any other, so it is only outlined.
        let alpha = if floats { 0.0 } else { self.indicator_alpha };
        node.set_label(if floats { "Float here" } else { "Dock here" });
        node.paint(alpha, |painter, &alpha| {
            let (rect, accent) = (painter.rect(), painter.theme().accent);
            // Blended in linear light, the plain accent would hide the dark pane under it.
            let wash = painter.theme().panel.mix(accent, 0.25);
            painter.fill(rect, 0.0, wash.with_alpha(alpha));
            painter.border(rect, 0.0, 1.0, accent);
        });
    }

    fn follow_drag(&mut self, ui: &mut Ui) {
        let Some(mut drag) = self.drag.take() else {
            return;
        };
        let released = ui.input().button_released(PointerButton::Primary);
        // Losing the window's focus releases every button, which must not count as a drop. Nor does
        // a release that came while the dock was not shown.
        let mut events = ui.input().events().iter();
        let lost = events.any(|(event, _)| *event == Event::WindowFocus(false))
            || !(released || ui.input().button_down(PointerButton::Primary));
        if lost || ui.take_key(Key::Escape) {
            drag.gesture.cancel(&mut self.layout);
            ui.cancel_gesture();
            return;
        }
        if let Some(pointer) = ui.input().pointer() {
            drag.gesture
                .drag(&mut self.layout, &self.solution, point(pointer));
        }
        if released {
            self.changed |= drag.gesture.end(&mut self.layout, &self.solution);
        } else {
            self.drag = Some(drag);
        }
    }

    fn solve(&mut self, ui: &mut Ui, area: Rect, host: &dyn DockHost) {
        if !area.is_empty() {
            for window in self.uncentered.drain(..) {
                let mut floats = self.layout.floats().iter();
                if let Some(float) =
                    floats.find(|float| float.tabs().windows() == [window.as_str()])
                {
                    let rect = halcyon_dock::Rect::from(area).centered(float.rect().size());
                    self.layout.set_float_rect(&window, rect);
                }
            }
        }
        self.metrics.scale = ui.scale();
        let mut index = 0;
        self.solution
            .solve(&self.layout, area.into(), &self.metrics, |window| {
                let title_width = self.titles.refresh(ui, host, index, window);
                index += 1;
                WindowSize {
                    floor: size(host.floor(window)),
                    tab_width: host.tab_width(window, title_width),
                }
            });

        self.bodies
            .resize_with(self.solution.panes().len(), Default::default);
        let mut bodies = self.bodies.iter_mut().zip(self.solution.panes());
        self.layout.for_each_pane(|tabs| {
            let ((window, rect), pane) = bodies.next().expect("each pane was solved");
            let shown = if pane.is_folded() { "" } else { tabs.front() };
            shown.clone_into(window);
            *rect = Rect::from(pane.body);
        });
    }

    fn describe(&self, ui: &mut Ui, host: &mut dyn DockHost) -> Option<Request> {
        let area = Rect::from(self.solution.area());
        let mut root =
            ui.identified(self.id)
                .node(Role::Group, Style::column().at(area), Sense::NONE);
        let seam = root.theme().divider;
        root.plate(Plate::new(seam));

        let drag = self.drag.as_ref();
        let torn = drag.and_then(|drag| drag.gesture.torn(&self.layout, &self.solution));
        let mut request = None;
        let mut panes = self.solution.panes().iter();
        let mut first_title = 0;
        self.layout.for_each_pane(|tabs| {
            let pane = panes.next().expect("each pane was solved");
            let torn = torn.map(|torn| torn.window);
            let view = PaneView {
                dock: self,
                pane,
                tabs,
                first_title,
                torn,
            };
            if !pane.is_popped_out() {
                view.show(&mut root, host, &mut request);
            }
            first_title += tabs.windows().len();
        });
        self.dividers(&mut root, &mut request);
        if let Some(torn) = torn {
            self.ghost(&mut root, host, torn);
        }
        request
    }

    fn dividers(&self, ui: &mut Ui, request: &mut Option<Request>) {
        for (index, divider) in self.solution.dividers().iter().enumerate() {
            let (reach, cursor) = match divider.axis {
                Axis::Horizontal => (vec2(DIVIDER_REACH, 0.0), Cursor::ResizeHorizontal),
                Axis::Vertical => (vec2(0.0, DIVIDER_REACH), Cursor::ResizeVertical),
            };
            let gap = Rect::from(divider.rect);
            let style = Style::new().at(Rect::from_min_max(gap.min - reach, gap.max + reach));
            let mut node = ui
                .keyed(index)
                .node(Role::Splitter, style, Sense::DRAG | Sense::FOCUS);
            node.set_label("Divider");
            let across = usize::from(divider.axis == Axis::Vertical);
            let area = Rect::from(self.solution.area());
            let share = (gap.center() - area.min)[across] / area.size()[across].max(1.0);
            node.set_value(format_args!("{}%", (share * 100.0).round() as i32));
            let response = node.response();
            if response.focus_visible()
                && let Some(travel) = key_travel(&mut node, divider.axis)
            {
                *request = Some(Request::Nudge(index, gap.min[across] + travel));
            }
            let lit = response.hovered() || response.held();
            if lit {
                node.set_cursor(cursor);
            }
            if response.pressed() {
                *request = Some(Request::Divider(index, cursor));
            }
            node.paint(
                (lit || response.focus_visible(), reach),
                |painter, &(lit, reach)| {
                    if lit {
                        let gap = painter.rect().inset((reach.x, reach.y));
                        painter.fill(gap, 0.0, painter.theme().accent);
                    }
                },
            );
        }
    }

    fn ghost(&self, ui: &mut Ui, host: &mut dyn DockHost, torn: Torn<'_>) {
        if let Some(offer) = torn.offer {
            let floats = matches!(offer.destination, Destination::Float(_));
            self.indicator(ui, offer.indicator.into(), floats);
        }

        let rect = Rect::from(torn.ghost);
        let style = Style::column().at(rect);
        let mut plate = ui.layer_node(Layer::Popup, Role::Group, style, Sense::NONE);
        let color = plate.theme().panel;
        plate.plate(Plate::new(color).shadow(10.0));
        let mut node = plate.node(
            Role::Custom("dragGhost"),
            Style::new().at(rect),
            Sense::NONE,
        );
        let title = self.title_of(torn.window);
        node.set_label(title);
        let tab = Tab {
            window: torn.window,
            title,
            front: true,
            hovered: false,
            torn: false,
        };
        host.paint_tab(&mut node, tab);
    }

    fn title_of(&self, window: &str) -> &str {
        let (mut first, mut index) = (0, 0);
        self.layout.for_each_pane(|tabs| {
            index = tabs
                .position(window)
                .map_or(index, |position| first + position);
            first += tabs.windows().len();
        });
        self.titles.text(index)
    }

    fn act(&mut self, ui: &mut Ui, request: Request, host: &mut dyn DockHost) {
        let (grab, cursor) = match &request {
            Request::Focus(window) => {
                let raised = self.layout.focus(window);
                return self.note(raised);
            }
            Request::Fold(window) => return self.layout.fold(window, true),
            Request::Unfold(window) => return self.focus(window),
            Request::Close(window) => {
                if self.rules.can_close(window) && host.close_requested(window) {
                    self.close(window);
                }
                return;
            }
            Request::PopOutTab(window) => return self.pop_out(window),
            Request::PopOutFloat(window) => return self.pop_out_float(window),
            Request::BringBack(window) => return self.bring_back(window),
            &Request::Nudge(index, position) => {
                let before = self.layout.clone();
                self.solution
                    .move_divider(&mut self.layout, index, position);
                return self.note(self.layout != before);
            }
            Request::Tab(window) => (Grab::Tab(window), Cursor::Arrow),
            Request::Move(window) => (Grab::Move(window), Cursor::Arrow),
            &Request::Resize(ref window, edges, cursor) => (Grab::Resize(window, edges), cursor),
            &Request::Divider(index, cursor) => (Grab::Divider(index), cursor),
        };
        let Some(pointer) = ui.input().pointer() else {
            return;
        };
        let Some(gesture) = Gesture::begin(&mut self.layout, &self.solution, grab, point(pointer))
        else {
            return;
        };
        if ui.input().button_down(PointerButton::Primary) {
            self.drag = Some(Drag { gesture, cursor });
        } else {
            self.changed |= gesture.end(&mut self.layout, &self.solution);
        }
    }
}

/// How far this frame's keys move the divider that has the focus.
fn key_travel(ui: &mut Ui, axis: Axis) -> Option<f32> {
    let (back, forth) = match axis {
        Axis::Horizontal => (Chord::new(Key::Left), Chord::new(Key::Right)),
        Axis::Vertical => (Chord::new(Key::Up), Chord::new(Key::Down)),
    };
    let far = ui.window_rect().size().max_element();
    let moves = [
        (back, -DIVIDER_STEP),
        (forth, DIVIDER_STEP),
        (back.shift(), -1.0),
        (forth.shift(), 1.0),
        (Chord::new(Key::Home), -far),
        (Chord::new(Key::End), far),
    ];
    let pressed = moves.into_iter().find(|&(chord, _)| ui.shortcut(chord));
    pressed.map(|(_, travel)| travel)
}
