//! Further windows of the operating system, which a frame declares as it would a widget.

mod hosted;

use std::hash::Hash;
use std::mem::swap;

pub use hosted::HostedWindow;

use super::Ui;
use crate::{Event, Id, Modifiers, Vec2, vec2};

/// A further window of the operating system. It is open for as long as every frame shows it.
///
/// It has its own size, scale, pointer, focus and popups. It shares the main window's theme,
/// fonts, textures and [`Ui::memory`], and hands it the shortcuts that it does not take itself.
///
/// ```
/// # use halcyon::{SystemWindow, Ui};
/// # fn frame(ui: &mut Ui, open: &mut bool) {
/// if *open {
///     let window = SystemWindow::new("log", "Log").show(ui, |ui| ui.label("All is well"));
///     *open = window.is_some_and(|window| !window.close_requested);
/// }
/// # }
/// ```
#[must_use]
pub struct SystemWindow<'a> {
    id: Id,
    title: &'a str,
    size: Vec2,
    min_size: Vec2,
    position: Option<Vec2>,
    raise: bool,
}

/// How a [`SystemWindow`] stands in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SystemWindowResponse<R> {
    /// What the content returned.
    pub inner: R,
    /// The user asked to close it. It stays until it is no longer shown.
    pub close_requested: bool,
    /// The size of its inside in logical pixels, which may be zero while it is minimised.
    pub size: Vec2,
    /// Its corner in the desktop's pixels, if that is known.
    pub position: Option<Vec2>,
}

/// What a [`Ui`] keeps about further windows.
#[derive(Default)]
pub(super) struct Windows {
    supported: bool,
    /// The further window that this interface is itself in.
    own: Option<Id>,
    pub(super) open: Vec<HostedWindow>,
    /// Key presses that no further window took, for the main window's next frame.
    relayed: Vec<(Event, Modifiers)>,
    relayed_from_field: bool,
}

impl<'a> SystemWindow<'a> {
    /// A window of 480×360. `id` names it from frame to frame, whatever its title.
    pub fn new(id: impl Hash, title: &'a str) -> Self {
        Self {
            id: Id::new("system window").with(id),
            title,
            size: vec2(480.0, 360.0),
            min_size: Vec2::ONE,
            position: None,
            raise: false,
        }
    }

    /// The logical size at which it opens.
    pub fn size(self, size: Vec2) -> Self {
        Self { size, ..self }
    }

    /// The least logical size that the user can make it.
    pub fn min_size(self, min_size: Vec2) -> Self {
        Self { min_size, ..self }
    }

    /// Where it opens: an earlier [`SystemWindowResponse::position`]. The desktop chooses if there
    /// is none, or if no monitor is there.
    pub fn position(self, position: Option<Vec2>) -> Self {
        Self { position, ..self }
    }

    /// Whether to bring it to the front and give it the keyboard, in this frame.
    pub fn raise(self, raise: bool) -> Self {
        Self { raise, ..self }
    }

    /// Runs a frame of the window, in which `content` describes it.
    ///
    /// Returns `None`, and describes nothing, unless [`Ui::supports_system_windows`].
    pub fn show<R>(
        self,
        ui: &mut Ui,
        content: impl FnOnce(&mut Ui) -> R,
    ) -> Option<SystemWindowResponse<R>> {
        if !ui.windows.supported {
            return None;
        }
        let mut window = match ui.windows.open.iter().position(|open| open.id == self.id) {
            Some(index) => ui.windows.open.remove(index),
            None => HostedWindow::new(&self, ui),
        };
        window.follow(&self);
        let inner = ui.run_further(&mut window, content);
        let response = inner.map(|inner| SystemWindowResponse {
            inner,
            close_requested: std::mem::take(&mut window.close_requested),
            size: window.ui.window.size(),
            position: window.position,
        });
        ui.windows.open.push(window);
        response
    }
}

impl Ui {
    /// Whether a [`SystemWindow`] can be shown here: the host opens them, and this is not one.
    pub fn supports_system_windows(&self) -> bool {
        self.windows.supported
    }

    /// A host says whether it opens a window for each of [`Ui::system_windows`].
    pub fn set_supports_system_windows(&mut self, supported: bool) {
        self.windows.supported = supported;
    }

    /// The further windows that the last frame showed.
    pub fn system_windows(&self) -> &[HostedWindow] {
        &self.windows.open
    }

    /// One of [`Ui::system_windows`].
    pub fn system_window(&self, id: Id) -> Option<&HostedWindow> {
        self.windows.open.iter().find(|window| window.id == id)
    }

    /// One of [`Ui::system_windows`], to tell it what the user did.
    pub fn system_window_mut(&mut self, id: Id) -> Option<&mut HostedWindow> {
        self.windows.open.iter_mut().find(|window| window.id == id)
    }

    /// The further window that this interface describes. The main window has none.
    pub(crate) fn further_window(&self) -> Option<Id> {
        self.windows.own
    }

    /// Keeps the state of the node `id` and of all within it, for whichever window shows it later
    /// in this frame.
    pub(crate) fn carry_state(&mut self, id: Id) {
        let mut carried = std::mem::take(&mut self.tree.carried);
        let further = self.windows.open.iter_mut().map(|open| &mut open.ui.tree);
        for tree in further.chain([&mut self.tree]) {
            let mut pending = Vec::from_iter(tree.index_of(id));
            while let Some(index) = pending.pop() {
                let element = &mut tree.elements[index];
                carried.extend(element.state.take().map(|state| (element.id, state)));
                pending.extend(&element.children);
            }
        }
        self.tree.carried = carried;
    }

    pub(super) fn take_relayed_keys(&mut self) {
        for (event, modifiers) in self.windows.relayed.drain(..) {
            self.input.relay(event, modifiers);
            self.keyboard.typing |= self.windows.relayed_from_field;
            self.output.next_frame = Some(std::time::Duration::ZERO);
        }
    }

    pub(super) fn close_unshown_windows(&mut self) {
        let (frame, count) = (self.tree.frame, self.windows.open.len());
        self.windows.open.retain(|open| open.ui.tree.frame == frame);
        self.output.changed |= self.windows.open.len() != count;
        if self.windows.own.is_none() {
            self.tree.carried.clear();
        }
    }

    fn run_further<R>(
        &mut self,
        window: &mut HostedWindow,
        content: impl FnOnce(&mut Ui) -> R,
    ) -> Option<R> {
        let further = &mut *window.ui;
        if further.theme() != self.theme() {
            further.set_theme(self.theme().clone());
        }
        further.set_zoom(self.zoom());
        // What is in the shared memory counts frames.
        further.tree.frame = further.tree.frame.max(self.tree.frame.saturating_sub(1));
        let mut inner = None;
        self.exchange_shared(further);
        further.frame(window.size, window.scale, self.time, |ui| {
            inner = Some(ui.scope(window.id, content));
        });
        self.exchange_shared(further);

        if let Some(delay) = further.output.next_frame {
            self.request_frame_after(delay.as_secs_f64());
        }
        self.output.quit |= further.output.quit;
        self.output.wants_paste |= further.output.wants_paste;
        self.output.copied = further.output.copied.take().or(self.output.copied.take());
        self.relay_keys(further);
        inner
    }

    /// Lends the things that all windows share, or takes them back.
    fn exchange_shared(&mut self, further: &mut Ui) {
        swap(&mut self.studio.paste, &mut further.studio.paste);
        swap(&mut self.studio.fonts, &mut further.studio.fonts);
        swap(&mut self.memory, &mut further.memory);
        swap(&mut self.tree.carried, &mut further.tree.carried);
    }

    fn relay_keys(&mut self, further: &Ui) {
        if further.keyboard.trap.is_some() {
            return;
        }
        let typing = further.keyboard.typing;
        for (event, modifiers) in further.input.events() {
            if matches!(event, Event::Key { pressed: true, .. }) && (!typing || modifiers.ctrl()) {
                self.windows.relayed.push((event.clone(), *modifiers));
                self.windows.relayed_from_field = typing;
                // The key is for the application, and not for a widget that was left focused here.
                self.clear_focus();
            }
        }
    }
}
