//! The bar's list of who is here, and the sentence that says why the editor is read-only.

use dh_engine::{Game, Notice};
use dh_world::Request;
use dh_world::together::{Member, RoomRequest};
use glam::Vec2;
use halcyon::{Align, Color, Label, MenuItem, Plate, Role, Sense, Style, TextStyle, Ui, icons};

use super::color_of;
use crate::editing::{NO_AUTHORITY, lacks_authority};
use crate::editor::Editor;

/// How many colleagues have a disc of their own. The rest are counted.
const MOST_DISCS: usize = 4;
const DISC: f32 = 18.0;

/// A disc for each colleague, which opens the list. Alone, there is nothing.
pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let count = game.room().others().count();
    if count == 0 {
        return;
    }
    let style = Style::row().gap(3.0).padding((6.0, 0.0));
    let response = {
        let mut node = ui.node(Role::Button, style.align_self(Align::Stretch), Sense::CLICK);
        let (response, hover) = (node.response(), node.theme().hover);
        node.plate(Plate::new(match response.hovered() {
            true => hover,
            false => Color::TRANSPARENT,
        }));
        node.set_label("Who is here");
        for member in game.room().others().take(MOST_DISCS) {
            node.scope(member.peer, |ui| disc(ui, member));
        }
        if count > MOST_DISCS {
            let more = format_args!("+{}", count - MOST_DISCS);
            node.add(Label::new(more).dim().style(Style::new()));
        }
        response
    };
    if response.menu(ui, |ui| rows(ui, editor, game)).is_none() {
        response.tooltip(ui, format_args!("{} in the room", count + 1));
    }
}

fn disc(ui: &mut Ui, member: &Member) {
    let initial = member.name.chars().flat_map(char::to_uppercase).next();
    let color = color_of(member).with_alpha(if member.editing { 1.0 } else { 0.45 });
    ui.canvas(Style::new().width(DISC).height(DISC), |painter| {
        let (center, theme) = (painter.rect().center(), painter.theme());
        painter.circle(center, DISC / 2.0, color);
        let font = TextStyle::new(11.0, theme.small.face);
        let letter = format_args!("{}", initial.unwrap_or('?'));
        painter.label(letter, font, center, Vec2::splat(0.5), Color::BLACK);
    });
}

fn rows(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let (room, mut asked, mut failure) = (game.room(), None, None);
    let not_admin = lacks_authority(game).map(|_| "Managing the room requires world authority");
    for member in room.members() {
        let is = |other: Option<&Member>| other.is_some_and(|it| it.peer == member.peer);
        let (peer, is_me) = (member.peer, is(room.me()));
        let notes = [
            (is_me, "you"),
            (member.host, "host"),
            (member.admin && !member.host, "admin"),
            (!member.admin, "guest"),
            (is(room.holder()), "holds the source"),
            (!member.editing, "playing"),
        ];
        let words = std::fmt::from_fn(|out| {
            out.write_str(&member.name)?;
            (notes.iter().filter(|it| it.0)).try_for_each(|(_, note)| write!(out, " · {note}"))
        });
        let words = format_args!("{words}");
        MenuItem::new(words).submenu(ui.keyed(peer), |ui| {
            let no_view = match () {
                _ if is_me => Some("This is your own view"),
                _ => member
                    .view
                    .is_none()
                    .then_some("They are not in the editor"),
            };
            if ui
                .add(MenuItem::new("Go to Their View").dead(no_view))
                .clicked()
            {
                failure = super::visit(editor, member).err();
            }
            ui.separator();
            let fixed = not_admin.or(member.host.then_some("The room runs on their machine"));
            let fixed = fixed.or(is_me.then_some("This is you"));
            let admin = !member.admin;
            let role = MenuItem::new("Admin").checked(member.admin);
            if ui.add(role.dead(fixed)).clicked() {
                asked = Some(RoomRequest::Role { peer, admin });
            }
            if ui.add(MenuItem::new("Kick").dead(fixed)).clicked() {
                asked = Some(RoomRequest::Kick(peer));
            }
        });
    }
    ui.separator();
    let cheats = game.authority().cheats;
    let row = MenuItem::new("Guests May Look (Cheats)").checked(cheats);
    if ui.add(row.dead(not_admin)).clicked() {
        asked = Some(RoomRequest::Cheats(!cheats));
    }
    if let Some(request) = asked {
        game.send(Request::Room(request));
    }
    if let Some(failure) = failure {
        game.notify(Notice::Refusal, failure);
    }
}

/// The gate's own sentence. A narrow bar keeps the padlock, and says it in a tooltip.
pub(crate) fn read_only(ui: &mut Ui, style: Style, has_words: bool) {
    let response = {
        let mut node = ui.node(Role::Group, style, Sense::CLICK);
        let ink = node.theme().warning;
        node.set_label("Read-only");
        node.icon_with(icons::LOCK, 13.0, ink);
        if has_words {
            node.add(Label::new(NO_AUTHORITY).color(ink).style(Style::new()));
        }
        node.response()
    };
    response.tooltip(ui, NO_AUTHORITY);
}
