//! What passes between the caller's value and an edit, from getting the caret to giving it up.

use std::ops::Deref;

use super::editing::{Editing, Exit};
use crate::{Rect, Response, TextStyle, Ui};

pub(super) enum Value<'a> {
    Shown(&'a str),
    Bound(&'a mut String),
}

impl Value<'_> {
    pub(super) fn text(&self) -> &str {
        match self {
            Self::Shown(value) => value,
            Self::Bound(value) => value,
        }
    }
}

#[derive(Default)]
pub(super) struct Exchange {
    pub(super) editing: Box<Editing>,
    /// What Escape puts back, from the user's first change on.
    original: Option<String>,
    /// The caller's value in the last frame, while the exchange is open.
    last_value: Option<String>,
}

impl Exchange {
    pub(super) fn new(editing: Box<Editing>) -> Self {
        Self {
            editing,
            original: None,
            last_value: None,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.last_value.is_some()
    }

    /// Runs one frame, which opens the exchange if need be, and may close it.
    pub(super) fn run(
        &mut self,
        ui: &mut Ui,
        value: &mut Value,
        place: (Rect, TextStyle),
        response: &mut TextFieldResponse,
        stays_after_enter: bool,
    ) {
        let editing = &mut self.editing;
        let last_value = (self.last_value).get_or_insert_with(|| editing.text().to_owned());
        if last_value != value.text() {
            // A value that differs from the user's text may only be lagging behind it. It is news
            // from outside if it had caught up before.
            if last_value == editing.text() {
                editing.adopt(value.text());
            }
            value.text().clone_into(last_value);
        }

        let revision = editing.revision();
        response.exit = editing.take_input(ui, response, place, |_, _| ());
        response.edited = editing.revision() != revision;
        if response.edited && self.original.is_none() {
            self.original = Some(last_value.clone());
            response.began = true;
        }
        response.touched = self.original.is_some();
        if let (Some(Exit::Escape), Some(original)) = (response.exit, &self.original) {
            editing.replace_all(original);
            editing.buffer.move_to(0, false);
            response.edited = true;
        }
        if response.edited || response.exit.is_some() {
            response.text = editing.text().to_owned();
        }
        if response.edited {
            response.response.mark_changed();
            if let Value::Bound(value) = value {
                value.clone_from(&response.text);
                last_value.clone_from(&response.text);
            }
        }

        let Some(exit) = response.exit else {
            return;
        };
        self.original = None;
        if exit == Exit::Enter && stays_after_enter {
            last_value.clone_from(&response.text);
            return;
        }
        self.last_value = None;
        if exit != Exit::Left {
            ui.clear_focus();
        }
    }
}

/// What the user did to a field or an area in this frame. It derefs to the plain [`Response`].
#[derive(Clone, Debug)]
pub struct TextFieldResponse {
    response: Response,
    text: String,
    began: bool,
    edited: bool,
    touched: bool,
    exit: Option<Exit>,
}

impl TextFieldResponse {
    pub(super) fn new(response: Response) -> Self {
        Self {
            response,
            text: String::new(),
            began: false,
            edited: false,
            touched: false,
            exit: None,
        }
    }

    /// Whether the user made a first change. One commit or one cancel will follow.
    pub fn began(&self) -> bool {
        self.began
    }

    /// The text, whenever the user changes it, and the earlier text when Escape puts it back.
    pub fn changed(&self) -> Option<&str> {
        self.edited.then_some(&self.text)
    }

    /// The text, when the user has changed it and then presses Enter or leaves the field.
    pub fn committed(&self) -> Option<&str> {
        let finished = matches!(self.exit, Some(Exit::Enter | Exit::Left));
        (finished && self.touched).then_some(&self.text)
    }

    /// The text, when the user presses Enter (Ctrl+Enter in an area), changed or not.
    pub fn submitted(&self) -> Option<&str> {
        (self.exit == Some(Exit::Enter)).then_some(&self.text)
    }

    /// Whether the user pressed Escape.
    pub fn cancelled(&self) -> bool {
        self.exit == Some(Exit::Escape)
    }

    /// Whether editing ended in any way: by Enter, by Escape or by leaving.
    pub fn ended(&self) -> bool {
        self.exit.is_some()
    }
}

impl Deref for TextFieldResponse {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}
