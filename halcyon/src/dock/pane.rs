//! One pane, docked or floating: its strip of tabs and its front window's body.

use halcyon_dock::{Edges, Pane, Tabs};

use super::pop_out::may_pop_out;
use super::{Dock, DockHost, Tab};
use crate::widgets::window_frame::{ChromeBox, floating_plate, resize_grips};
use crate::{
    Cursor, Id, Justify, Layer, MenuItem, Plate, PointerButton, Rect, Role, Sense, Style, Ui,
};

/// The room that each of a floating window's boxes takes.
const BOX_ROOM: f32 = 22.0;

/// What the user asked for. It waits until the panes, which borrow the layout, are described.
pub(super) enum Request {
    Focus(String),
    Close(String),
    Fold(String),
    Unfold(String),
    Tab(String),
    Move(String),
    Resize(String, Edges, Cursor),
    Divider(usize, Cursor),
    /// Move this divider so that it starts here.
    Nudge(usize, f32),
    PopOutTab(String),
    PopOutFloat(String),
    BringBack(String),
}

pub(super) struct PaneView<'a> {
    pub(super) dock: &'a Dock,
    pub(super) pane: &'a Pane,
    pub(super) tabs: &'a Tabs,
    pub(super) first_title: usize,
    pub(super) torn: Option<&'a str>,
}

impl PaneView<'_> {
    pub(super) fn show(&self, ui: &mut Ui, host: &mut dyn DockHost, request: &mut Option<Request>) {
        if !self.is_movable() {
            self.strip(ui, host, request);
            self.body(ui, host);
            return;
        }
        let (front, rect) = (self.tabs.front(), Rect::from(self.pane.shown()));
        let style = Style::column().at(rect);
        let ui = ui.identified(self.id("float", front));
        let mut node = ui.layer_node(Layer::Floating, Role::Window, style, Sense::BLOCK);
        node.set_label(self.front_title());
        let plate = floating_plate(node.theme());
        node.plate(plate);
        if node.response().contains_pointer() && node.input().any_button_pressed() {
            *request = Some(Request::Focus(front.to_owned()));
        }
        self.strip(&mut node, host, request);
        if !self.pane.is_folded() {
            self.body(&mut node, host);
        }
        // The body may be opaque to its very edge, so the outline goes over it.
        node.node(Role::Group, Style::new().at(rect), Sense::NONE)
            .paint((), |painter, ()| {
                painter.border(painter.rect(), 0.0, 1.0, painter.theme().line);
            });
        if self.pane.is_folded() {
            return;
        }
        resize_grips(
            &mut node,
            self.id("float", front),
            rect,
            |edges, cursor, response| {
                if response.pressed() {
                    *request = Some(Request::Resize(front.to_owned(), edges, cursor));
                }
            },
        );
    }

    /// Ids come from a window and not from its pane, so that state and a held pointer follow it.
    fn id(&self, part: &str, window: &str) -> Id {
        Id::new((self.dock.id, part, window))
    }

    fn is_movable(&self) -> bool {
        self.pane.is_floating() && !self.pane.is_popped_out()
    }

    fn front_title(&self) -> &str {
        let position = self.tabs.position(self.tabs.front()).unwrap_or_default();
        self.dock.titles.text(self.first_title + position)
    }

    fn body(&self, ui: &mut Ui, host: &mut dyn DockHost) {
        let (window, rect) = (self.tabs.front(), Rect::from(self.pane.body));
        let style = Style::column().at(rect).clip();
        let mut node = ui
            .identified(self.id("body", window))
            .node(Role::Pane, style, Sense::BLOCK);
        node.set_label(self.front_title());
        let color = node.theme().panel;
        node.plate(Plate::new(color));
        host.body(&mut node, window, rect);
    }

    fn strip(&self, ui: &mut Ui, host: &mut dyn DockHost, request: &mut Option<Request>) {
        let (front, mut blank) = (self.tabs.front(), Rect::from(self.pane.strip));
        let sense = if self.is_movable() {
            Sense::DRAG
        } else {
            Sense::CLICK
        };
        let style = Style::row().at(blank).clip();
        let mut strip = ui
            .identified(self.id("strip", front))
            .node(Role::TabList, style, sense);
        host.paint_strip(&mut strip);
        if self.is_movable() && strip.response().pressed() {
            *request = Some(Request::Move(front.to_owned()));
        }

        for (position, &rect) in self.dock.solution.tabs(self.pane).iter().enumerate() {
            self.tab(&mut strip, host, position, rect.into(), request);
            blank.cut_left(rect.width);
        }
        if self.pane.is_floating() {
            self.boxes(&mut strip, host, &mut blank, request);
        }
        let style = Style::row()
            .at(blank)
            .justify(Justify::End)
            .padding((4.0, 0.0))
            .gap(2.0)
            .clip();
        let tools = strip.identified(self.id("tools", front));
        tools.container(style, |ui| host.strip_tools(ui, front));
        let response = strip.response();
        self.menu(&mut strip, host, (&response, front), request);
    }

    /// Adds a floating window's boxes, and cuts their room from `blank`.
    fn boxes(
        &self,
        ui: &mut Ui,
        host: &dyn DockHost,
        blank: &mut Rect,
        request: &mut Option<Request>,
    ) {
        let (front, title) = (self.tabs.front(), self.front_title());
        let mut windows = self.tabs.windows().iter();
        let may_leave = windows.all(|window| may_pop_out(ui, host, window));
        let may_fold = self.tabs.windows().iter().all(|it| host.can_fold(it));
        let mut add = |chrome: ChromeBox<'_>, ask: fn(String) -> Request| {
            let style = Style::row().at(blank.cut_right(BOX_ROOM));
            if ui.container(style, |ui| ui.add(chrome)).clicked() {
                *request = Some(ask(front.to_owned()));
            }
        };
        if self.pane.is_popped_out() {
            // The system's own close box is just above, and does something else.
            return add(ChromeBox::BringBack(title), Request::BringBack);
        }
        if self.dock.rules.can_close(front) {
            add(ChromeBox::Close(title), Request::Close);
        }
        if self.pane.is_folded() {
            add(ChromeBox::Unfold(title), Request::Unfold);
        } else if may_fold {
            add(ChromeBox::Fold(title), Request::Fold);
        }
        if may_leave {
            add(ChromeBox::PopOut(title), Request::PopOutFloat);
        }
    }

    fn tab(
        &self,
        ui: &mut Ui,
        host: &mut dyn DockHost,
        position: usize,
        rect: Rect,
        request: &mut Option<Request>,
    ) {
        let window = self.tabs.windows()[position].as_str();
        let title = self.dock.titles.text(self.first_title + position);
        let front = window == self.tabs.front();
        let ui = ui.identified(self.id("tab", window));
        let mut node = ui.node(Role::Tab, Style::new().at(rect), Sense::DRAG | Sense::FOCUS);
        node.set_label(title);
        node.set_value(if front { "selected" } else { "" });
        let response = node.response();
        let torn = self.torn == Some(window);
        host.paint_tab(
            &mut node,
            Tab {
                window,
                title,
                front,
                hovered: response.hovered(),
                torn,
            },
        );
        drop(node);

        if response.pressed() && !self.pane.is_popped_out() {
            *request = Some(Request::Tab(window.to_owned()));
        } else if (response.pressed() || response.clicked()) && !front {
            *request = Some(Request::Focus(window.to_owned()));
        }
        if response.button(PointerButton::Middle).clicked() {
            *request = Some(Request::Close(window.to_owned()));
        }
        self.menu(ui, host, (&response, window), request);
    }

    /// A window's menu, on its tab, and for the front one on the blank of the strip too.
    fn menu(
        &self,
        ui: &mut Ui,
        host: &mut dyn DockHost,
        (response, window): (&crate::Response, &str),
        request: &mut Option<Request>,
    ) {
        response.context_menu(ui, |ui| {
            host.tab_menu(ui, window);
            if self.pane.is_popped_out() && ui.menu_item("Bring Back").clicked() {
                *request = Some(Request::BringBack(window.to_owned()));
            }
            if may_pop_out(ui, host, window) && ui.menu_item("Pop Out").clicked() {
                *request = Some(Request::PopOutTab(window.to_owned()));
            }
            let row = MenuItem::new("Close").enabled(self.dock.rules.can_close(window));
            if ui.add(row).clicked() {
                *request = Some(Request::Close(window.to_owned()));
            }
        });
    }
}
