//! The system's pointer: its picture, locking it, and wrapping it at the window's edges.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{BVec2, Vec2};
use winit::dpi::{LogicalPosition, PhysicalPosition, PhysicalSize};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, CursorIcon, Window};

use crate::{Cursor, Event, PointerMode, Ui};

/// The pointer wraps this close to an edge, since it cannot pass the edge of a maximised window.
const MARGIN: f32 = 2.0;
/// A warp that has not shown after this long, while the pointer went on moving, was ignored.
const WARP_PATIENCE: Duration = Duration::from_millis(500);

/// What the pointer asks of a window. The system may refuse to place it or to grab it.
pub(super) trait System {
    fn scale(&self) -> f64;
    fn size(&self) -> PhysicalSize<u32>;
    fn show_pointer(&self, shown: bool);
    fn place_pointer(&self, pixel: PhysicalPosition<i32>) -> bool;
    fn grab_pointer(&self, mode: CursorGrabMode) -> bool;
}

impl System for Window {
    fn scale(&self) -> f64 {
        self.scale_factor()
    }

    fn size(&self) -> PhysicalSize<u32> {
        self.inner_size()
    }

    fn show_pointer(&self, shown: bool) {
        self.set_cursor_visible(shown);
    }

    fn place_pointer(&self, pixel: PhysicalPosition<i32>) -> bool {
        self.set_cursor_position(pixel).is_ok()
    }

    fn grab_pointer(&self, mode: CursorGrabMode) -> bool {
        self.set_cursor_grab(mode).is_ok()
    }
}

/// A warp that was asked for. Moves from before it may still be on their way.
struct Warp {
    to: Vec2,
    asked: Instant,
    overtaken: bool,
}

/// The pointer is hidden and held, and the mouse's own motion stands in for it.
struct Hold {
    /// Where the pointer comes back.
    home: Vec2,
    grab: Option<CursorGrabMode>,
    saw_raw_motion: bool,
    /// The last raw motion, until the pointer has moved by it.
    unanswered: Option<Vec2>,
}

pub(super) struct Pointer<S = Window> {
    window: Arc<S>,
    cursor: Cursor,
    mode: PointerMode,
    focused: bool,
    /// Where the interface was last told that the pointer is.
    position: Option<Vec2>,
    can_warp: bool,
    warp: Option<Warp>,
    /// The axes along which this gesture has wrapped.
    wrapped: BVec2,
    hold: Option<Hold>,
}

pub(super) fn logical(position: PhysicalPosition<f64>, window: &impl System) -> Vec2 {
    <[f32; 2]>::from(position.to_logical::<f32>(window.scale())).into()
}

impl Pointer {
    pub(super) fn new(window: Arc<Window>) -> Self {
        let handle = window.window_handle().map(|handle| handle.as_raw());
        // Wayland would refuse at the edge, which is too late to lock the pointer instead.
        let can_warp = !matches!(handle, Ok(RawWindowHandle::Wayland(_)));
        Self::over(window, can_warp)
    }

    pub(super) fn set_cursor(&mut self, cursor: Cursor) {
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            self.window.set_cursor(icon(cursor));
        }
    }
}

impl<S: System> Pointer<S> {
    fn over(window: Arc<S>, can_warp: bool) -> Self {
        Self {
            window,
            cursor: Cursor::default(),
            mode: PointerMode::Free,
            focused: true,
            position: None,
            can_warp,
            warp: None,
            wrapped: BVec2::FALSE,
            hold: None,
        }
    }

    pub(super) fn set_focused(&mut self, focused: bool, ui: &mut Ui) {
        self.focused = focused;
        self.set_mode(self.mode, ui);
    }

    pub(super) fn set_mode(&mut self, mode: PointerMode, ui: &mut Ui) {
        self.mode = if self.focused {
            mode
        } else {
            PointerMode::Free
        };
        if self.mode != PointerMode::Wrapped {
            self.wrapped = BVec2::FALSE;
        }
        match self.mode {
            PointerMode::Locked => self.take_hold(),
            PointerMode::Wrapped if !self.can_warp => self.take_hold(),
            PointerMode::Wrapped => {
                self.let_go(ui);
                self.wrap();
            }
            PointerMode::Free => self.let_go(ui),
        }
    }

    /// Gives up on warping where the system accepts a warp and then does nothing.
    pub(super) fn notice_ignored_warp(&mut self, now: Instant) {
        let ignored = |warp: &mut Warp| warp.overtaken && now - warp.asked > WARP_PATIENCE;
        if self.warp.take_if(ignored).is_some() {
            self.can_warp = false;
        }
    }

    pub(super) fn left(&mut self, ui: &mut Ui) {
        if self.mode == PointerMode::Free {
            ui.send(Event::PointerLeft);
        }
    }

    pub(super) fn moved(&mut self, position: PhysicalPosition<f64>, ui: &mut Ui) {
        let position = logical(position, &*self.window);
        if let Some(hold) = &mut self.hold {
            hold.unanswered = None;
            // A remote desktop or a script places the pointer and reports no raw motion.
            if !hold.saw_raw_motion {
                let travel = position - std::mem::replace(&mut hold.home, position);
                if self.position.is_some() {
                    self.held_motion(travel * self.window.scale() as f32, ui);
                }
                self.position.get_or_insert(position);
            }
            return;
        }
        let last = self.position.replace(position).unwrap_or(position);
        if let Some(start) = self.start_after_jump(last, position) {
            ui.send(Event::PointerWarped(start));
        }
        ui.send(Event::PointerMoved(position));
        if self.mode == PointerMode::Wrapped {
            self.wrap();
        }
    }

    pub(super) fn raw_motion(&mut self, delta: Vec2, ui: &mut Ui) {
        if let Some(hold) = &mut self.hold {
            hold.saw_raw_motion = true;
            // X11 can only confine, and reports each raw motion twice while it does.
            let repeated = hold.unanswered.take() == Some(delta);
            if !(repeated && hold.grab == Some(CursorGrabMode::Confined)) {
                hold.unanswered = Some(delta);
                self.held_motion(delta, ui);
            }
        } else if self.mode == PointerMode::Wrapped {
            ui.send(Event::RawMotion(delta));
        }
    }

    fn held_motion(&mut self, delta: Vec2, ui: &mut Ui) {
        ui.send(Event::RawMotion(delta));
        if self.mode == PointerMode::Wrapped
            && let Some(position) = &mut self.position
        {
            // The gesture expects a pointer that moves, so it gets one that exists only here.
            *position += delta / self.window.scale() as f32;
            ui.send(Event::PointerMoved(*position));
        }
    }

    /// If the pointer jumped between `last` and `position`, where its true travel began.
    fn start_after_jump(&mut self, last: Vec2, position: Vec2) -> Option<Vec2> {
        if let Some(warp) = &mut self.warp {
            warp.overtaken = position.distance(last) < position.distance(warp.to);
            return self
                .warp
                .take_if(|warp| !warp.overtaken)
                .map(|warp| warp.to);
        }
        if !self.wrapped.any() {
            return None;
        }
        // A tablet or a script puts the pointer back on the side that it was wrapped from.
        let span = self.span();
        let laps = Vec2::select(self.wrapped, ((position - last) / span).round(), Vec2::ZERO);
        (laps != Vec2::ZERO).then(|| last + laps * span)
    }

    /// The size of the area that the pointer wraps within.
    fn span(&self) -> Vec2 {
        let size = self.window.size();
        let corner = PhysicalPosition::new(size.width.into(), size.height.into());
        (logical(corner, &*self.window) - 2.0 * MARGIN).max(Vec2::ONE)
    }

    fn wrap(&mut self) {
        let Some(position) = self.position.filter(|_| self.warp.is_none()) else {
            return;
        };
        let span = self.span();
        let laps = ((position - MARGIN) / span).floor();
        if laps != Vec2::ZERO {
            self.wrapped |= laps.cmpne(Vec2::ZERO);
            self.can_warp = self.warp_to(position - laps * span);
        }
    }

    fn warp_to(&mut self, to: Vec2) -> bool {
        let pixel: PhysicalPosition<i32> =
            LogicalPosition::new(to.x, to.y).to_physical(self.window.scale());
        let accepted = self.window.place_pointer(pixel);
        self.warp = accepted.then(|| Warp {
            to: logical(pixel.cast(), &*self.window),
            asked: Instant::now(),
            overtaken: false,
        });
        accepted
    }

    fn take_hold(&mut self) {
        if self.hold.is_none() {
            self.window.show_pointer(false);
            self.warp = None;
            self.hold = Some(Hold {
                home: self.position.unwrap_or_else(|| self.span() / 2.0),
                grab: None,
                saw_raw_motion: false,
                unanswered: None,
            });
        }
        // A grab fails while the window is not yet on screen, so each frame tries again.
        if let Some(hold) = self.hold.as_mut().filter(|hold| hold.grab.is_none()) {
            let mut modes = [CursorGrabMode::Locked, CursorGrabMode::Confined].into_iter();
            hold.grab = modes.find(|&mode| self.window.grab_pointer(mode));
        }
    }

    fn let_go(&mut self, ui: &mut Ui) {
        let Some(hold) = self.hold.take() else {
            return;
        };
        if hold.saw_raw_motion && self.focused {
            // A pointer that was only confined has wandered. If this fails, it stays where it is.
            let home = LogicalPosition::new(hold.home.x, hold.home.y);
            self.window
                .place_pointer(home.to_physical(self.window.scale()));
        }
        if !self.window.grab_pointer(CursorGrabMode::None) {
            log::warn!("cannot release the pointer");
        }
        self.window.show_pointer(true);
        self.position = Some(hold.home);
        ui.send(Event::PointerWarped(hold.home));
    }
}

fn icon(cursor: Cursor) -> CursorIcon {
    match cursor {
        Cursor::Arrow => CursorIcon::Default,
        Cursor::Hand => CursorIcon::Pointer,
        Cursor::Text => CursorIcon::Text,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::Grab => CursorIcon::Grab,
        Cursor::Grabbing => CursorIcon::Grabbing,
        Cursor::Move => CursorIcon::Move,
        Cursor::NotAllowed => CursorIcon::NotAllowed,
        Cursor::ResizeHorizontal => CursorIcon::EwResize,
        Cursor::ResizeVertical => CursorIcon::NsResize,
        Cursor::ResizeFalling => CursorIcon::NwseResize,
        Cursor::ResizeRising => CursorIcon::NeswResize,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    /// A system that locks the pointer but never moves it.
    struct Stubborn {
        /// Whether it says that it has.
        pretends: bool,
        shown: Mutex<bool>,
        grab: Mutex<CursorGrabMode>,
    }

    impl System for Stubborn {
        fn scale(&self) -> f64 {
            1.0
        }

        fn size(&self) -> PhysicalSize<u32> {
            PhysicalSize::new(200, 100)
        }

        fn show_pointer(&self, shown: bool) {
            *self.shown.lock().unwrap() = shown;
        }

        fn place_pointer(&self, _: PhysicalPosition<i32>) -> bool {
            self.pretends
        }

        fn grab_pointer(&self, mode: CursorGrabMode) -> bool {
            *self.grab.lock().unwrap() = mode;
            true
        }
    }

    #[test]
    fn where_a_warp_is_refused_or_ignored_a_drag_goes_on_locked_and_the_pointer_comes_back() {
        for pretends in [false, true] {
            let system = Stubborn {
                pretends,
                shown: Mutex::new(true),
                grab: Mutex::new(CursorGrabMode::None),
            };
            let mut pointer = Pointer::over(Arc::new(system), true);
            let mut harness = crate::Harness::new(Vec2::new(200.0, 100.0), (), |_, _| {});
            let state = |it: &Pointer<Stubborn>| {
                (
                    *it.window.shown.lock().unwrap(),
                    *it.window.grab.lock().unwrap(),
                )
            };

            let ui = &mut harness.ui;
            pointer.moved(PhysicalPosition::new(150.0, 50.0), ui);
            pointer.set_mode(PointerMode::Wrapped, ui);
            assert_eq!(state(&pointer), (true, CursorGrabMode::None));
            pointer.moved(PhysicalPosition::new(199.0, 50.0), ui);
            pointer.moved(PhysicalPosition::new(199.0, 51.0), ui);
            pointer.notice_ignored_warp(Instant::now() + 2 * WARP_PATIENCE);
            pointer.set_mode(PointerMode::Wrapped, ui);
            assert_eq!(state(&pointer), (false, CursorGrabMode::Locked));

            pointer.raw_motion(Vec2::new(500.0, 0.0), ui);
            harness.frame();
            assert_eq!(harness.ui.input().pointer(), Some(Vec2::new(699.0, 51.0)));

            pointer.set_mode(PointerMode::Free, &mut harness.ui);
            harness.frame();
            assert_eq!(state(&pointer), (true, CursorGrabMode::None));
            assert_eq!(harness.ui.input().pointer(), Some(Vec2::new(199.0, 51.0)));
        }
    }
}
