//! The one material row: a disc to drag it by, its barcode, what it inherits, and Open.

use dh_content::Barcode;
use dh_engine::Game;
use halcyon::{
    Align, Button, Cursor, IconButton, Label, Property, Response, Role, Sense, Style, Text, Ui,
    icons,
};

use crate::assets::carried::{self, Carried};
use crate::assets::{Kind, Wish, thumbnails};
use crate::barcode_label::BarcodeLabel;
use crate::editing::lacks_authority;
use crate::editor::Editor;

const DISC_SIZE: f32 = 20.0;
/// In a narrower row Open is a mark, which leaves its room to the name.
const ROOMY: f32 = 330.0;
/// The height of a row with a line for its base.
pub(super) const TWO_LINES: f32 = 34.0;

/// A whole row that takes no drop.
pub(crate) fn row(
    ui: &mut Ui,
    context: (&Editor, &Game),
    caption: impl Text,
    material: &Barcode,
) -> Response {
    around(ui, context.0, Some(material), |ui, row| {
        Property::new(caption).show(ui, |ui, name| {
            disc(ui, context, Some(material));
            words(ui, context, material);
            open(ui, context.0, (row, name), material);
        });
    })
}

/// Makes a row one press, which opens its material. `content` gets the row's response.
pub(super) fn around(
    ui: &mut Ui,
    editor: &Editor,
    material: Option<&Barcode>,
    content: impl FnOnce(&mut Ui, &Response),
) -> Response {
    let sense = material.map_or(Sense::NONE, |_| Sense::CLICK);
    let mut node = ui.node(Role::Group, Style::column(), sense);
    let row = node.response();
    content(&mut node, &row);
    if let Some(material) = material {
        opens(&mut node, editor, &row, material);
    }
    row
}

/// The material that is let go on a row. The row is lit for any but the one that it `wears`.
pub(crate) fn dropped(
    ui: &mut Ui,
    game: &Game,
    row: &Response,
    wears: Option<&Barcode>,
) -> Option<Barcode> {
    let takes = |held: &Carried| {
        held.is(Kind::Material) && Some(&held.0) != wears && lacks_authority(game).is_none()
    };
    row.drop_zone(ui, takes).map(|Carried(material)| material)
}

/// A material's picture, which is its handle. With no material it is an empty ring.
pub(crate) fn disc(ui: &mut Ui, context: (&Editor, &Game), material: Option<&Barcode>) {
    let Some(material) = material else {
        let style = Style::new().width(DISC_SIZE).height(DISC_SIZE);
        return (ui.node(Role::Image, style, Sense::NONE)).paint((), |painter, ()| {
            let ring = painter.rect().expand(-1.0);
            painter.border(ring, ring.width() / 2.0, 1.0, painter.theme().faint);
        });
    };
    let disc = thumbnails::picture(ui, context, material, DISC_SIZE, Sense::DRAG);
    opens(ui, context.0, &disc, material);
    carried::lift(ui, context.0, &disc, material);
}

/// The barcode, and under it that of the material's base, which opens the base.
pub(super) fn words(ui: &mut Ui, (editor, game): (&Editor, &Game), material: &Barcode) {
    let stated = game.scene().assets().stated(material).ok();
    let text = |key| stated.as_ref()?.get(key)?.as_str();
    let lines = Style::column().grow(1.0).min_width(0.0).align(Align::Start);
    ui.container(lines, |ui| {
        let line = Style::row().align_self(Align::Stretch);
        let name = BarcodeLabel::of_asset(material, game.scene().assets());
        ui.container(line, |ui| ui.add(name));
        let Some(base) = text("inherits").filter(|it| !it.is_empty()) else {
            return;
        };
        let (pallet, path) = base.split_once(':').unwrap_or((material.pallet(), base));
        // A base inside a model keeps its file's name, since its own is only a number.
        let folder_end = path[..path.rfind('#').unwrap_or(path.len())].rfind('/');
        let name = path[folder_end.map_or(0, |it| it + 1)..].trim_end_matches(".dh-mat");
        let mut node = ui.node(Role::Button, line.gap(3.0), Sense::CLICK);
        node.set_label(format_args!("Inherits {pallet}:{name}"));
        let (link, theme) = (node.response(), node.theme());
        let (faint, ink) = (
            theme.faint,
            if link.hovered() {
                theme.accent
            } else {
                theme.dim
            },
        );
        node.icon_with(icons::ARROW_ELBOW_DOWN_RIGHT, 11.0, faint);
        node.add(BarcodeLabel::parts(format_args!("{pallet}:"), name).inks(faint, ink));
        link.tooltip(&mut node, format_args!("Inherits {base}"));
        if link.hovered() {
            node.set_cursor(Cursor::Hand);
        }
        if link.clicked()
            && let Ok(base) = Barcode::parse(base, material.pallet())
        {
            editor.assets.wish(Wish::Inspect(base));
        }
    });
}

/// What stands in for the words where there is no material.
pub(super) fn absence(ui: &mut Ui, words: &str) {
    ui.add(Label::new(words).dim().style(Style::new().grow(1.0)));
}

/// Whether a material's row has a second line.
pub(super) fn has_base(game: &Game, material: &Barcode) -> bool {
    (game.scene().assets().stated(material)).is_ok_and(|it| it.get("inherits").is_some())
}

/// The Open button. The row's caption, `name`, opens the material too.
pub(super) fn open(
    ui: &mut Ui,
    editor: &Editor,
    (row, name): (&Response, &Response),
    material: &Barcode,
) {
    let button = match is_roomy(row) {
        true => ui.add(Button::new("Open")),
        false => ui.add(IconButton::new(icons::ARROW_SQUARE_OUT, "Open").size(DISC_SIZE)),
    };
    opens(ui, editor, &button, material);
    opens(ui, editor, name, material);
}

pub(super) fn is_roomy(row: &Response) -> bool {
    row.rect.width() >= ROOMY
}

pub(super) fn opens(ui: &mut Ui, editor: &Editor, widget: &Response, material: &Barcode) {
    if widget.hovered() && !ui.is_dragging() {
        ui.set_cursor(Cursor::Hand);
    }
    if widget.clicked() {
        editor.assets.wish(Wish::Inspect(material.clone()));
    }
}
