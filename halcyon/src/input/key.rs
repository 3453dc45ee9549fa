//! Keys, modifiers, and the chords that they make.

use std::fmt;
use std::ops::BitOr;
use std::str::FromStr;

macro_rules! keys {
    ($($key:ident $name:literal,)*) => {
        /// A key of the keyboard. Left and right modifiers are one key, as are the two Enters.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The ", stringify!($key), " key.")] $key,)*
        }

        impl Key {
            const NAMED: &[(Key, &str, &str)] = &[$((Key::$key, $name, stringify!($key)),)*];
        }
    };
}

keys! {
    A "A", B "B", C "C", D "D", E "E", F "F",
    G "G", H "H", I "I", J "J", K "K", L "L",
    M "M", N "N", O "O", P "P", Q "Q", R "R",
    S "S", T "T", U "U", V "V", W "W", X "X",
    Y "Y", Z "Z", Digit0 "0", Digit1 "1", Digit2 "2", Digit3 "3",
    Digit4 "4", Digit5 "5", Digit6 "6", Digit7 "7", Digit8 "8", Digit9 "9",
    F1 "F1", F2 "F2", F3 "F3", F4 "F4", F5 "F5", F6 "F6",
    F7 "F7", F8 "F8", F9 "F9", F10 "F10", F11 "F11", F12 "F12",
    Escape "Escape", Enter "Enter", Tab "Tab", Space "Space", Backspace "Backspace", Delete "Delete",
    Insert "Insert", Home "Home", End "End", PageUp "PageUp", PageDown "PageDown", Left "Left",
    Right "Right", Up "Up", Down "Down", Shift "Shift", Ctrl "Ctrl", Alt "Alt",
    Super "Super", Minus "-", Equals "=", Plus "+", Comma ",", Period ".",
    Slash "/", Backslash "\\", Semicolon ";", Quote "'", Backquote "`", LeftBracket "[",
    RightBracket "]", Numpad0 "Num0", Numpad1 "Num1", Numpad2 "Num2", Numpad3 "Num3",
    Numpad4 "Num4", Numpad5 "Num5", Numpad6 "Num6", Numpad7 "Num7", Numpad8 "Num8",
    Numpad9 "Num9",
}

impl Key {
    /// The name that a menu shows.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    /// The key with this name, in any case: `a`, `7`, `f2`, `pageUp`, `comma` or `,`.
    pub fn from_name(name: &str) -> Option<Self> {
        const ALIASES: &[(Key, &str, &str)] = &[
            (Key::Escape, "Esc", "Esc"),
            (Key::Enter, "Return", "Return"),
            (Key::Delete, "Del", "Del"),
            (Key::Ctrl, "Control", "Control"),
            (Key::Super, "Cmd", "Meta"),
            (Key::Backquote, "Grave", "Backtick"),
        ];
        let mut known = Self::NAMED.iter().chain(ALIASES);
        known
            .find(|(_, one, other)| {
                name.eq_ignore_ascii_case(one) || name.eq_ignore_ascii_case(other)
            })
            .map(|&(key, ..)| key)
    }

    /// The modifier that this key is, if it is one.
    pub fn modifier(self) -> Option<Modifiers> {
        let found = Modifiers::KEYS.iter().find(|(_, key)| *key == self);
        found.map(|&(modifier, _)| modifier)
    }
}

/// A set of held modifier keys. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(u8);

impl Modifiers {
    /// No modifier.
    pub const NONE: Self = Self(0);
    /// Ctrl.
    pub const CTRL: Self = Self(1);
    /// Shift.
    pub const SHIFT: Self = Self(2);
    /// Alt, or Option.
    pub const ALT: Self = Self(4);
    /// The Windows or Command key.
    pub const SUPER: Self = Self(8);

    const KEYS: [(Self, Key); 4] = [
        (Self::CTRL, Key::Ctrl),
        (Self::SHIFT, Key::Shift),
        (Self::ALT, Key::Alt),
        (Self::SUPER, Key::Super),
    ];

    /// Whether all of `other` are held.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// This set with `other` held or released.
    pub const fn with(self, other: Self, held: bool) -> Self {
        Self(if held {
            self.0 | other.0
        } else {
            self.0 & !other.0
        })
    }

    /// Whether Ctrl is held.
    pub const fn ctrl(self) -> bool {
        self.contains(Self::CTRL)
    }

    /// Whether Shift is held.
    pub const fn shift(self) -> bool {
        self.contains(Self::SHIFT)
    }

    /// Whether Alt is held.
    pub const fn alt(self) -> bool {
        self.contains(Self::ALT)
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other, true)
    }
}

/// A key with exactly these modifiers. It parses from `ctrl+shift+z` and prints as `Ctrl+Shift+Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chord {
    /// What is held.
    pub modifiers: Modifiers,
    /// What is pressed.
    pub key: Key,
}

impl Chord {
    /// The key alone.
    pub const fn new(key: Key) -> Self {
        Self {
            modifiers: Modifiers::NONE,
            key,
        }
    }

    /// The key with Ctrl.
    pub const fn ctrl(key: Key) -> Self {
        Self {
            modifiers: Modifiers::CTRL,
            key,
        }
    }

    /// This chord with Shift as well.
    pub const fn shift(mut self) -> Self {
        self.modifiers = self.modifiers.with(Modifiers::SHIFT, true);
        self
    }

    /// This chord with Alt as well.
    pub const fn alt(mut self) -> Self {
        self.modifiers = self.modifiers.with(Modifiers::ALT, true);
        self
    }
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        Self::new(key)
    }
}

/// Text that spells no chord.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChordError {
    /// The last word names no key.
    #[error("'{0}' is not a key; write a chord like ctrl+shift+z")]
    UnknownKey(String),
    /// A word before the last names no modifier.
    #[error("'{0}' is not a modifier; use ctrl, shift, alt or super")]
    UnknownModifier(String),
}

impl FromStr for Chord {
    type Err = ChordError;

    fn from_str(text: &str) -> Result<Self, ChordError> {
        let mut modifiers = Modifiers::NONE;
        let mut rest = text.trim();
        while let Some((word, after)) = rest.split_once('+')
            && rest != "+"
        {
            let modifier = Key::from_name(word.trim()).and_then(Key::modifier);
            let modifier = modifier.ok_or_else(|| ChordError::UnknownModifier(word.to_owned()))?;
            modifiers = modifiers | modifier;
            rest = after.trim();
        }
        let key = Key::from_name(rest).ok_or_else(|| ChordError::UnknownKey(rest.to_owned()))?;
        Ok(Self { modifiers, key })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (modifier, key) in Modifiers::KEYS {
            if self.modifiers.contains(modifier) {
                write!(formatter, "{}+", key.name())?;
            }
        }
        formatter.write_str(self.key.name())
    }
}
