//! The barcode picker: the one control of every field that names an asset.

use dh_content::{AssetKind, Barcode, Value};
use halcyon::{
    Dropdown, Edges, Icon, IconButton, Id, Label, Response, Role, Sense, Style, TextField, Ui,
    icons,
};

use super::controls::{GUTTER, MIXED};
use super::{Field, Sheet, path_of};
use crate::assets::carried::{Carried, lift};
use crate::assets::{Kind, Wish, browser, listing, thumbnails};
use crate::barcode_label::BarcodeLabel;

const KINDS: [(AssetKind, Kind); 8] = [
    (AssetKind::Map, Kind::Map),
    (AssetKind::Map, Kind::Object),
    (AssetKind::Map, Kind::Avatar),
    (AssetKind::Material, Kind::Material),
    (AssetKind::Texture, Kind::Texture),
    (AssetKind::Model, Kind::Model),
    (AssetKind::Sea, Kind::Sea),
    (AssetKind::Voxels, Kind::Voxels),
];
const FACE_HEIGHT: f32 = 38.0;
const PICTURE_SIDE: f32 = 30.0;
const BUTTON_SIZE: f32 = 20.0;
/// With less room, a face stands under its label and its buttons.
const ROOM_FOR_FACE: f32 = 290.0;
const MISSING: &str = "Missing: no pallet here holds it";

#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    /// Whether the face has given way to a text box.
    typing: bool,
    /// Whether that box is yet to be given the keyboard.
    focusing: bool,
    /// Whether the list is open or may be next. Gathering it walks the workspace.
    listing: bool,
}

/// The barcode that was last shown, which is parsed only when it changes.
#[derive(Default)]
struct Parsed(Option<Barcode>);

/// One frame of one picker.
struct Picker<'a> {
    id: Id,
    label: &'a str,
    barcode: Option<&'a Barcode>,
    /// What an empty face says.
    placeholder: &'a str,
    kinds: &'a [Kind],
    is_missing: bool,
    can_clear: bool,
    /// Whether a click on the name opens the pick window, and not the list.
    name_browses: bool,
    state: State,
    answer: Option<Value>,
}

impl Sheet<'_> {
    /// The picker for a field.
    pub(crate) fn asset(&mut self, ui: &mut Ui, field: &Field, may_be_empty: bool) {
        let id = ui.id_for(("picker", field.label));
        let stated = field
            .value
            .as_str()
            .filter(|it| !it.is_empty() && !field.is_mixed());
        let Parsed(parsed) = ui.memory(id.with("parsed"));
        if parsed.as_ref().map(Barcode::as_str) != stated {
            *parsed = stated.and_then(|text| Barcode::parse(text, "").ok());
        }
        let barcode = parsed.clone();

        let is_base = self.material.is_some()
            && path_of(field.property).is_some_and(|it| &**it == "inherits");
        let picker = Picker {
            barcode: barcode.as_ref(),
            placeholder: if field.is_mixed() { MIXED } else { "None" },
            can_clear: may_be_empty && (barcode.is_some() || field.is_mixed()),
            name_browses: is_base,
            ..Picker::new(id, field.label)
        };
        if let Some(value) = self.pick(ui, picker, field.takes) {
            self.set(field, value);
        }
    }

    /// A picker for a barcode that is no property of anything, and what it is given.
    pub(crate) fn loose_asset(
        &mut self,
        ui: &mut Ui,
        (label, barcode): (&str, Option<&Barcode>),
        takes: &[AssetKind],
    ) -> Option<Barcode> {
        let picker = Picker {
            barcode,
            placeholder: "None",
            ..Picker::new(ui.id_for(("picker", label)), label)
        };
        let picked = self.pick(ui, picker, takes)?;
        Barcode::parse(picked.as_str()?, self.scene.barcode().pallet()).ok()
    }

    /// An empty picker at the foot of a list, and what it is given.
    pub(super) fn new_asset(
        &mut self,
        ui: &mut Ui,
        label: &str,
        takes: &[AssetKind],
    ) -> Option<Value> {
        let picker = Picker::new(ui.id_for(("picker", label)), label);
        self.pick(ui, picker, takes)
    }

    fn pick(&mut self, ui: &mut Ui, picker: Picker, takes: &[AssetKind]) -> Option<Value> {
        let (mut kinds, mut count) = ([Kind::Other; KINDS.len()], 0);
        for (_, kind) in KINDS
            .iter()
            .filter(|(it, _)| takes.is_empty() || takes.contains(it))
        {
            kinds[count] = *kind;
            count += 1;
        }
        let before: State = *ui.memory(picker.id);
        let mut picker = Picker {
            kinds: &kinds[..count],
            is_missing: picker
                .barcode
                .is_some_and(|it| listing::holds(self.editor, it) == Some(false)),
            state: before,
            answer: browser::picked(self.editor, picker.id).map(Value::from),
            ..picker
        };
        let is_tall = picker.barcode.is_some() || before.typing;
        let is_under = is_tall && self.split.controls < ROOM_FOR_FACE;
        let overhang = GUTTER - self.split.label;
        let around = Style::column().grow(1.0).gap(2.0).padding((0.0, 2.0));
        ui.container(around, |ui| {
            let mut face = |ui: &mut Ui, picker: &mut Picker| match before.typing {
                true => picker.text_box(ui, self, takes.is_empty()),
                false => picker.face(ui, self, takes.is_empty()),
            };
            let pressed = ui.container(Style::row(), |ui| {
                match is_under {
                    true => ui.spacer(),
                    false => ui.container(
                        Style::row()
                            .grow(1.0)
                            .padding(Edges::new(0.0, 0.0, 2.0, 0.0)),
                        |ui| face(ui, &mut picker),
                    ),
                }
                picker.buttons(ui)
            });
            if is_under {
                let line = Style::row().margin(Edges::new(overhang, 0.0, 0.0, 2.0));
                ui.container(line, |ui| face(ui, &mut picker));
            }
            match (pressed, picker.barcode) {
                (Some(Command::Clear), _) => picker.answer = Some(Value::Null),
                (Some(Command::Show), Some(it)) => {
                    self.editor.assets.wish(Wish::Reveal(it.clone()))
                }
                (Some(Command::Edit), _) => {
                    (picker.state.typing, picker.state.focusing) = (!before.typing, true)
                }
                (Some(Command::Browse), _) => picker.browse(self),
                _ => {}
            }
        });
        if picker.state != before {
            *ui.memory(picker.id) = picker.state;
            ui.request_frame();
        }
        picker.answer
    }
}

#[derive(Clone, Copy, Hash)]
enum Command {
    Clear,
    Show,
    Edit,
    Browse,
}

impl<'a> Picker<'a> {
    fn new(id: Id, label: &'a str) -> Self {
        Self {
            id,
            label,
            barcode: None,
            placeholder: label,
            kinds: &[],
            is_missing: false,
            can_clear: false,
            name_browses: false,
            state: State::default(),
            answer: None,
        }
    }

    fn browse(&self, sheet: &Sheet) {
        browser::pick(sheet.editor, self.id, self.kinds, self.barcode);
    }

    fn buttons(&self, ui: &mut Ui) -> Option<Command> {
        let mut pressed = None;
        let mut button =
            |command, icon: Icon, (before, after): (&str, &str), dead: Option<&str>| {
                let label = format_args!("{before} {}{after}", self.label);
                let button = IconButton::new(icon, label).size(BUTTON_SIZE);
                let button = ui.keyed(command).add(button.enabled(dead.is_none()));
                if let Some(why) = dead {
                    button.tooltip(ui, why);
                }
                pressed = pressed.or(button.clicked().then_some(command));
            };
        if self.can_clear {
            button(Command::Clear, icons::X, ("Clear", ""), None);
        }
        let nowhere = match self.barcode {
            None => Some("It names no one asset"),
            Some(_) => self.is_missing.then_some(MISSING),
        };
        button(
            Command::Show,
            icons::CROSSHAIR,
            ("Show", " in Browser"),
            nowhere,
        );
        match self.state.typing {
            true => button(Command::Edit, icons::CHECK, ("Done with", ""), None),
            false => button(Command::Edit, icons::PENCIL_SIMPLE, ("Edit", ""), None),
        }
        button(
            Command::Browse,
            icons::FOLDER_OPEN,
            ("Browse for", ""),
            None,
        );
        pressed
    }

    fn text_box(&mut self, ui: &mut Ui, sheet: &mut Sheet, takes_any: bool) {
        let shown = self.barcode.map_or("", Barcode::as_str);
        let is_new = std::mem::take(&mut self.state.focusing);
        let text = TextField::new(shown)
            .label(self.label)
            .placeholder(self.placeholder);
        let text = ui.add(
            text.select_all_on_focus()
                .focus(is_new)
                .style(Style::new().grow(1.0)),
        );
        let Some(text) = text
            .committed()
            .map(str::trim)
            .filter(|text| *text != shown)
        else {
            return;
        };
        if text.is_empty() {
            self.answer = self.can_clear.then_some(Value::Null);
            return;
        }
        match Barcode::parse(text, sheet.scene.barcode().pallet()) {
            Ok(barcode) if takes_any || self.kinds.contains(&Kind::of(&barcode)) => {
                self.answer = Some(barcode.into());
            }
            Ok(barcode) => {
                let kinds =
                    Vec::from_iter(self.kinds.iter().map(|it| it.with_article().to_lowercase()));
                sheet.warn(format!(
                    "{} takes {}, and {barcode} is not one",
                    self.label,
                    kinds.join(" or ")
                ));
            }
            Err(why) => sheet.warn(why),
        }
    }

    fn face(&mut self, ui: &mut Ui, sheet: &Sheet, takes_any: bool) {
        let sight = (sheet.editor, sheet.game);
        let offered = self
            .state
            .listing
            .then(|| listing::all_of(sheet.editor, self.kinds))
            .flatten();
        let offered = offered.as_deref().unwrap_or_default();
        // The list begins at the map's own pallet, and wraps round to the others.
        let own = sheet.scene.barcode().pallet();
        let first = offered
            .iter()
            .position(|it| it.pallet() == own)
            .unwrap_or(0);
        let at = |index: usize| &offered[(first + index) % offered.len()];
        let current = (0..offered.len()).find(|&index| Some(at(index)) == self.barcode);
        let height = self
            .barcode
            .map_or(ui.theme().control_height, |_| FACE_HEIGHT);
        let dropdown = Dropdown::new(self.label, offered.len(), current)
            .placeholder(self.barcode.map_or(self.placeholder, Barcode::as_str))
            .filter(true)
            .row_height(28.0)
            .style(Style::row().grow(1.0).height(height).gap(7.0));
        let row = |ui: &mut Ui, index: usize| {
            let barcode = at(index);
            thumbnails::picture(ui, sight, barcode, 22.0, Sense::NONE);
            ui.add(BarcodeLabel::new(barcode))
                .tooltip(ui, barcode.as_str());
        };
        let mut is_open = false;
        let face = dropdown.show_described(
            ui,
            |index| at(index).as_str(),
            row,
            |ui, open| {
                is_open = open;
                self.on_face(ui, sheet);
            },
        );
        self.state.listing = is_open || face.contains_pointer() || face.has_focus();
        let accepts = |Carried(it): &Carried| takes_any || self.kinds.contains(&Kind::of(it));
        let dropped = face
            .drop_target(ui, accepts)
            .map(|Carried(barcode)| barcode);
        if let Some(barcode) = dropped.or_else(|| Some(at(face.changed()?).clone())) {
            self.answer = Some(barcode.into());
        }
        self.copy_on(ui, &face);
    }

    fn on_face(&self, ui: &mut Ui, sheet: &Sheet) {
        if let Some(barcode) = self.barcode {
            let sense = Sense::CLICK | Sense::DRAG;
            let picture =
                thumbnails::picture(ui, (sheet.editor, sheet.game), barcode, PICTURE_SIDE, sense);
            lift(ui, sheet.editor, &picture, barcode);
            if picture.clicked() && !self.is_missing {
                sheet.editor.assets.wish(match Kind::of(barcode) {
                    Kind::Texture => Wish::View,
                    Kind::Material => Wish::Inspect,
                    Kind::Sea => Wish::Sea,
                    _ => Wish::Reveal,
                }(barcode.clone()));
            }
        }
        let sense = if self.name_browses {
            Sense::CLICK
        } else {
            Sense::NONE
        };
        let mut words = ui.node(Role::Group, Style::column().grow(1.0).gap(0.0), sense);
        let response = words.response();
        if self.name_browses && response.clicked() {
            self.browse(sheet);
        }
        let (faint, dim, danger) = (words.theme().faint, words.theme().dim, words.theme().danger);
        let Some(barcode) = self.barcode else {
            words.add(Label::new(self.placeholder).color(faint));
            return;
        };
        let name = BarcodeLabel::of_asset(barcode, sheet.game.scene().assets());
        words.add(if self.is_missing {
            name.inks(danger, danger)
        } else {
            name
        });
        let kind = Kind::of(barcode).label();
        let (what, joint, folder) = match barcode.path().rsplit_once('/') {
            _ if self.is_missing => (MISSING, "", ""),
            Some((folder, _)) if !folder.contains('#') => (kind, " · ", folder),
            _ => (kind, "", ""),
        };
        let line = format_args!("{what}{joint}{folder}");
        words.add(Label::new(line).size(11.0).color(dim).without_tooltip());
        response.tooltip(&mut words, barcode.as_str());
        self.copy_on(&mut words, &response);
    }

    fn copy_on(&self, ui: &mut Ui, widget: &Response) {
        if let Some(barcode) = self.barcode {
            widget.context_menu(ui, |ui| {
                if ui.menu_item("Copy Barcode").clicked() {
                    ui.copy(barcode.as_str());
                }
            });
        }
    }
}
