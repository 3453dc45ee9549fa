//! Connects a window to the system's screen reader.

use std::sync::mpsc::{Receiver, Sender, channel};

use accesskit::{ActionRequest, TreeUpdate};
use accesskit_winit::{Adapter, WindowEvent as Message};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::{Ui, Waker};

pub(super) struct Reader {
    adapter: Adapter,
    messages: Receiver<Message>,
}

/// Carries the system's calls, which may come on any thread, to the next frame.
#[derive(Clone)]
struct Mailbox {
    sender: Sender<Message>,
    waker: Waker,
}

impl Reader {
    /// Shows the window, which must have been made hidden: AccessKit has to be there first.
    pub(super) fn attach(event_loop: &ActiveEventLoop, window: &Window, waker: Waker) -> Self {
        let (sender, messages) = channel();
        let mailbox = Mailbox { sender, waker };
        let (activation, action) = (mailbox.clone(), mailbox.clone());
        let adapter =
            Adapter::with_direct_handlers(event_loop, window, activation, action, mailbox);
        window.set_visible(true);
        Self { adapter, messages }
    }

    /// Follows the window's place and focus.
    pub(super) fn observe(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
    }

    /// After a frame: queues what the reader has asked for, and tells it what changed.
    pub(super) fn exchange(&mut self, ui: &mut Ui) {
        for message in self.messages.try_iter() {
            match message {
                Message::InitialTreeRequested => {
                    ui.set_accessibility_active(true);
                    // Widgets offer their numbers only while a reader listens.
                    ui.waker().wake();
                }
                Message::AccessibilityDeactivated => ui.set_accessibility_active(false),
                Message::ActionRequested(request) => ui.accessibility_action(&request),
            }
        }
        if let Some(update) = ui.accessibility_update() {
            self.adapter.update_if_active(|| update);
        }
    }
}

impl Mailbox {
    fn post(&self, message: Message) {
        // Sending fails only once the window has closed.
        if self.sender.send(message).is_ok() {
            self.waker.wake();
        }
    }
}

impl accesskit::ActivationHandler for Mailbox {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.post(Message::InitialTreeRequested);
        None
    }
}

impl accesskit::ActionHandler for Mailbox {
    fn do_action(&mut self, request: ActionRequest) {
        self.post(Message::ActionRequested(request));
    }
}

impl accesskit::DeactivationHandler for Mailbox {
    fn deactivate_accessibility(&mut self) {
        self.post(Message::AccessibilityDeactivated);
    }
}
