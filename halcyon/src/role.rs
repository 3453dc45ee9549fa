//! What a widget is, and what it answers to.

use std::ops::BitOr;

/// What a widget is, to a screen reader and to a test. It serialises as its [`Role::name`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Only arranges other widgets. It is listed if it has a label.
    #[default]
    Group,
    /// Text.
    Label,
    /// A picture or icon.
    Image,
    /// Free drawing.
    Canvas,
    /// Does something when pressed.
    Button,
    /// On or off.
    CheckBox,
    /// On or off, with effect at once.
    Switch,
    /// A choice of one among several.
    RadioGroup,
    /// One of the choices.
    RadioButton,
    /// A choice from a list that drops down.
    ComboBox,
    /// A field of text or of a number.
    TextInput,
    /// A value along a track.
    Slider,
    /// How much is done.
    ProgressBar,
    /// A rule between things.
    Separator,
    /// A divider that can be dragged.
    Splitter,
    /// A strip of menus.
    MenuBar,
    /// An open menu.
    Menu,
    /// A row of a menu, or a word on the bar that opens one.
    MenuItem,
    /// Rows.
    List,
    /// A row of a list or tree.
    ListItem,
    /// A view of something larger.
    ScrollArea,
    /// The handle of such a view.
    ScrollBar,
    /// A title, which may fold what is under it.
    Heading,
    /// A strip of tabs.
    TabList,
    /// One tab.
    Tab,
    /// A docked panel.
    Pane,
    /// A floating window.
    Window,
    /// The strip by which a window is moved.
    TitleBar,
    /// A question that blocks the rest.
    Dialog,
    /// A description beside a widget.
    Tooltip,
    /// A passing notice.
    Status,
    /// An application's own role, by its name in camel case.
    Custom(&'static str),
}

impl Role {
    /// The name in camel case, such as `textInput`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Group => "group",
            Self::Label => "label",
            Self::Image => "image",
            Self::Canvas => "canvas",
            Self::Button => "button",
            Self::CheckBox => "checkBox",
            Self::Switch => "switch",
            Self::RadioGroup => "radioGroup",
            Self::RadioButton => "radioButton",
            Self::ComboBox => "comboBox",
            Self::TextInput => "textInput",
            Self::Slider => "slider",
            Self::ProgressBar => "progressBar",
            Self::Separator => "separator",
            Self::Splitter => "splitter",
            Self::MenuBar => "menuBar",
            Self::Menu => "menu",
            Self::MenuItem => "menuItem",
            Self::List => "list",
            Self::ListItem => "listItem",
            Self::ScrollArea => "scrollArea",
            Self::ScrollBar => "scrollBar",
            Self::Heading => "heading",
            Self::TabList => "tabList",
            Self::Tab => "tab",
            Self::Pane => "pane",
            Self::Window => "window",
            Self::TitleBar => "titleBar",
            Self::Dialog => "dialog",
            Self::Tooltip => "tooltip",
            Self::Status => "status",
            Self::Custom(name) => name,
        }
    }

    /// Whether it is one of the many rows or tiles of a collection.
    pub(crate) fn is_item(self) -> bool {
        matches!(
            self,
            Self::ListItem | Self::Custom("treeItem" | "gridCell" | "row")
        )
    }
}

impl serde::Serialize for Role {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The input that a widget answers to. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sense(u8);

impl Sense {
    /// The pointer passes through to whatever is behind.
    pub const NONE: Self = Self(0);
    /// The pointer stops here.
    pub const BLOCK: Self = Self(1);
    /// Presses and clicks, however far the pointer moves between press and release.
    pub const CLICK: Self = Self(2 | Self::BLOCK.0);
    /// Drags, and the clicks that never became one.
    pub const DRAG: Self = Self(4 | Self::CLICK.0);
    /// The wheel, here and over descendants that do not take it.
    pub const WHEEL: Self = Self(8 | Self::BLOCK.0);
    /// Keyboard focus, by a press or by Tab. With `CLICK`, Enter and Space then click.
    pub const FOCUS: Self = Self(16);
    /// Focus with a caret: while focused it owns the keys, and shortcuts stand down.
    pub const CARET: Self = Self(32 | Self::FOCUS.0);
    /// While focused, Tab is left for it to take. Shift+Tab still moves the focus.
    pub const TAB: Self = Self(64 | Self::FOCUS.0);

    /// Whether it answers to all of `other`.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Sense {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
