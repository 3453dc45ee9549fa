//! Reads the system's gamepads, on a thread that sleeps until one of them moves.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::{PadControl, PadEvent, PadInbox};

impl PadInbox {
    pub(crate) fn listen_to_devices(&self) {
        let inbox = self.clone();
        std::thread::spawn(move || match Gilrs::new() {
            Ok(mut devices) => loop {
                let event = devices.next_event_blocking(None);
                if let Some(event) = event.and_then(|event| translate(event.event)) {
                    inbox.send(event);
                }
            },
            Err(error) => log::warn!("gamepads cannot be read: {error}"),
        });
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    use EventType::{AxisChanged, ButtonChanged};
    let (control, value) = match event {
        AxisChanged(Axis::LeftStickX, value, _) => (PadControl::LeftX, value),
        AxisChanged(Axis::LeftStickY, value, _) => (PadControl::LeftY, value),
        AxisChanged(Axis::RightStickX, value, _) => (PadControl::RightX, value),
        AxisChanged(Axis::RightStickY, value, _) => (PadControl::RightY, value),
        ButtonChanged(Button::LeftTrigger2, value, _) => (PadControl::LeftTrigger, value),
        ButtonChanged(Button::RightTrigger2, value, _) => (PadControl::RightTrigger, value),
        ButtonChanged(Button::LeftTrigger, value, _) => (PadControl::LeftBumper, value),
        ButtonChanged(Button::RightTrigger, value, _) => (PadControl::RightBumper, value),
        ButtonChanged(Button::RightThumb, value, _) => (PadControl::RightStick, value),
        ButtonChanged(Button::LeftThumb, value, _) => (PadControl::LeftStick, value),
        ButtonChanged(Button::South, value, _) => (PadControl::South, value),
        ButtonChanged(Button::East, value, _) => (PadControl::East, value),
        ButtonChanged(Button::West, value, _) => (PadControl::West, value),
        ButtonChanged(Button::Start, value, _) => (PadControl::Start, value),
        ButtonChanged(Button::DPadUp, value, _) => (PadControl::Up, value),
        ButtonChanged(Button::DPadDown, value, _) => (PadControl::Down, value),
        EventType::Disconnected => return Some(PadEvent::Unplugged),
        _ => return None,
    };
    Some(PadEvent::Moved(control, value))
}
