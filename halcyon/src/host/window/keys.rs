//! Translates winit's keyboard events.

use winit::event::KeyEvent;
use winit::keyboard::{self, KeyCode, KeyLocation, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::{Key, Modifiers};

/// On macOS, Command does what Ctrl does elsewhere.
const COMMAND_IS_CTRL: bool = cfg!(target_os = "macos");

/// The key by its meaning in the user's layout. Where that is not Latin, by its place.
pub(super) fn key(event: &KeyEvent) -> Option<Key> {
    // Num Lock counts as a modifier, and without it the keypad's 1 would be End.
    let meaning = match event.location {
        KeyLocation::Numpad => event.logical_key.clone(),
        _ => event.key_without_modifiers(),
    };
    let by_meaning = match meaning {
        keyboard::Key::Named(name) => return named(name),
        keyboard::Key::Character(text) => keypad_digit(event).or(Key::from_name(&text)),
        _ => None,
    };
    by_meaning.or(match event.physical_key {
        PhysicalKey::Code(code) => placed(code),
        PhysicalKey::Unidentified(_) => None,
    })
}

/// The text that a key press types, unless it is a shortcut.
pub(super) fn typed(event: &KeyEvent, modifiers: Modifiers) -> Option<&str> {
    // Windows reports AltGr as Ctrl with Alt, and macOS types with Option.
    let shortcut = match (modifiers.ctrl(), modifiers.alt()) {
        (true, true) => !cfg!(windows),
        (false, true) => !cfg!(target_os = "macos"),
        (ctrl, false) => ctrl || modifiers.contains(Modifiers::SUPER),
    };
    let text = event.text.as_deref()?;
    (event.state.is_pressed() && !shortcut && !text.contains(char::is_control)).then_some(text)
}

pub(super) fn modifiers(state: ModifiersState) -> Modifiers {
    let command = COMMAND_IS_CTRL && state.super_key();
    Modifiers::NONE
        .with(Modifiers::CTRL, state.control_key() || command)
        .with(Modifiers::SHIFT, state.shift_key())
        .with(Modifiers::ALT, state.alt_key())
        .with(Modifiers::SUPER, state.super_key() && !command)
}

macro_rules! translate {
    ($value:ident: $source:ident, same [$($same:ident)*], $($from:ident => $to:ident)*) => {
        match $value {
            $($source::$same => Some(Key::$same),)*
            $($source::$from => Some(Key::$to),)*
            _ => None,
        }
    };
}

fn named(name: NamedKey) -> Option<Key> {
    if COMMAND_IS_CTRL && name == NamedKey::Super {
        return Some(Key::Ctrl);
    }
    translate! {
        name: NamedKey,
        same [
            F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
            Escape Enter Tab Space Backspace Delete Insert Home End PageUp PageDown Shift Alt Super
        ],
        ArrowLeft => Left  ArrowRight => Right  ArrowUp => Up  ArrowDown => Down  Control => Ctrl
    }
}

fn keypad_digit(event: &KeyEvent) -> Option<Key> {
    let PhysicalKey::Code(code) = event.physical_key else {
        return None;
    };
    translate! {
        code: KeyCode,
        same [Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9],
    }
}

fn placed(code: KeyCode) -> Option<Key> {
    translate! {
        code: KeyCode,
        same [
            Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
            Minus Comma Period Slash Backslash Semicolon Quote Backquote
        ],
        KeyA => A  KeyB => B  KeyC => C  KeyD => D  KeyE => E  KeyF => F  KeyG => G
        KeyH => H  KeyI => I  KeyJ => J  KeyK => K  KeyL => L  KeyM => M  KeyN => N
        KeyO => O  KeyP => P  KeyQ => Q  KeyR => R  KeyS => S  KeyT => T  KeyU => U
        KeyV => V  KeyW => W  KeyX => X  KeyY => Y  KeyZ => Z
        Equal => Equals  BracketLeft => LeftBracket  BracketRight => RightBracket
    }
}
