//! Floating windows in windows of the operating system: out, shown, and back.

use halcyon_dock::{Placement, Size};

use super::pane::{PaneView, Request};
use super::{Dock, DockHost, point, size};
use crate::{Id, Rect, Role, Sense, Style, SystemWindow, Ui, Vec2, vec2};

/// How long a system window must stand still before its place wants storing.
const REST_SECONDS: f64 = 0.5;

impl Dock {
    /// Whether `window` is in a window of the operating system.
    pub fn is_popped_out(&self, window: &str) -> bool {
        self.layout.placement(window).is_some()
    }

    /// Gives `window` a system window of its own. It only floats, if that is not to be had.
    pub fn pop_out(&mut self, window: &str) {
        self.open(window);
        let Some((index, tabs)) = self.layout.pane_of(window) else {
            return;
        };
        if self.layout.is_floating(window) && tabs.windows().len() == 1 {
            return self.pop_out_float(window);
        }
        let shown = self.solution.panes().get(index);
        let size = shown.map_or(Size::new(360.0, 300.0), |pane| pane.rect.size());
        let rect = self.solution.area().centered(size);
        let popped = self.layout.pop_out_tab(window, rect);
        self.note(popped);
    }

    /// Closes the system window that holds `window`. Its tabs float where they did before.
    pub fn bring_back(&mut self, window: &str) {
        let returned = self.layout.bring_back(window);
        if returned {
            self.layout.focus(window);
        }
        self.note(returned);
    }

    /// Pops out the floating window that holds `window`, with all its tabs.
    pub(super) fn pop_out_float(&mut self, window: &str) {
        let mut floats = self.layout.floats().iter();
        let float = floats.find(|float| float.tabs().position(window).is_some());
        if let Some(float) = float.filter(|float| float.placement().is_none()) {
            let placement = Placement {
                size: float.rect().size(),
                position: None,
            };
            let popped = self.layout.pop_out(window, placement);
            self.note(popped);
        }
    }

    /// Brings back what a stored layout has popped out and this host cannot or will not.
    pub(super) fn recall_forbidden(&mut self, ui: &Ui, host: &dyn DockHost) {
        let forbidden = |window: &&String| !may_pop_out(ui, host, window);
        while let Some(window) = (self.layout.floats().iter())
            .filter(|float| float.placement().is_some())
            .find_map(|float| float.tabs().windows().iter().find(forbidden).cloned())
        {
            self.layout.bring_back(&window);
        }
    }

    /// Lets each body that has changed system windows keep its widgets' state.
    pub(super) fn carry_state(&mut self, ui: &mut Ui) {
        let Self {
            id, layout, homes, ..
        } = self;
        let home_of = |window: &str| {
            let (_, tabs) = layout.pane_of(window)?;
            layout
                .placement(window)
                .map(|_| Id::new(&tabs.windows()[0]))
        };
        let mut carry = |window: &str| ui.carry_state(Id::new((*id, "body", window)));
        homes.retain(|(window, home)| {
            let stayed = home_of(window) == Some(*home);
            if !stayed {
                carry(window);
            }
            stayed
        });
        for window in layout.floats().iter().map(|float| float.tabs().front()) {
            if let Some(home) = home_of(window)
                && homes.iter().all(|(known, _)| known != window)
            {
                carry(window);
                homes.push((window.to_owned(), home));
            }
        }
    }

    pub(super) fn show_popped_out(
        &mut self,
        ui: &mut Ui,
        host: &mut dyn DockHost,
        request: &mut Option<Request>,
    ) {
        let mut first_title = 0;
        for index in 0..self.solution.panes().len() {
            if self.solution.panes()[index].is_popped_out() {
                self.show_system_window(ui, host, index, first_title, request);
            }
            first_title += self.solution.tabs(&self.solution.panes()[index]).len();
        }
        self.raised = None;
        if let Some(moved) = self.moved_at {
            let wait = moved + REST_SECONDS - ui.time();
            if wait > 0.0 {
                ui.request_frame_after(wait);
            } else {
                (self.moved_at, self.changed) = (None, true);
            }
        }
    }

    fn show_system_window(
        &mut self,
        ui: &mut Ui,
        host: &mut dyn DockHost,
        index: usize,
        first_title: usize,
        request: &mut Option<Request>,
    ) {
        let tabs = self.layout.pane(index).expect("each pane was solved");
        let stored = self
            .layout
            .placement(tabs.front())
            .expect("it is popped out");
        let front = tabs.position(tabs.front()).unwrap_or_default();
        // The title is lent out, since describing the pane needs the rest of the dock.
        let mut title = std::mem::take(&mut self.window_title);
        self.titles.text(first_title + front).clone_into(&mut title);
        let window = SystemWindow::new((self.id, &tabs.windows()[0]), &title)
            .size(vector(stored.size))
            .min_size(vector(self.solution.panes()[index].floor))
            .position(stored.position.map(|corner| vec2(corner.x, corner.y)))
            .raise(self.raised.as_deref() == Some(tabs.front()));
        let response = window.show(ui, |ui| {
            let area = ui.window_rect();
            self.solution
                .fit_popped_out(index, size(area.size()), ui.scale());
            self.bodies[index].1 = Rect::from(self.solution.panes()[index].body);
            let view = PaneView {
                dock: self,
                pane: &self.solution.panes()[index],
                tabs: self.layout.pane(index).expect("each pane was solved"),
                first_title,
                torn: None,
            };
            let mut root = ui.node(Role::Group, Style::column().at(area), Sense::NONE);
            view.show(&mut root, host, request);
        });
        self.window_title = title;

        let Some(response) = response else {
            return;
        };
        let window = &self.bodies[index].0;
        if response.close_requested {
            *request = Some(Request::BringBack(window.clone()));
        }
        let placement = Placement {
            size: size(response.size),
            position: response.position.map(point),
        };
        if response.size.min_element() > 0.0 && self.layout.pop_out(window, placement) {
            self.moved_at = Some(ui.time());
        }
    }
}

pub(super) fn may_pop_out(ui: &Ui, host: &dyn DockHost, window: &str) -> bool {
    ui.supports_system_windows() && host.can_pop_out(window)
}

fn vector(size: Size) -> Vec2 {
    vec2(size.width, size.height)
}
