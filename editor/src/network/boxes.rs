//! The boxes that ask where to listen, show the invites, and ask for one.

use std::path::{Path, PathBuf};

use dh_engine::{Game, Notice};
use dh_world::net::Invite;
use halcyon::{Button, Label, Modal, Style, TextField, Ui};

use crate::dialog::{buttons, is_escaped};
use crate::editor::Editor;
use crate::open_map::OpenMap;

const WIDTH: f32 = 460.0;

pub(super) struct HostBox {
    address: String,
    advertised: String,
    objection: Option<String>,
    is_shown: bool,
}

impl Default for HostBox {
    fn default() -> Self {
        Self {
            address: std::net::Ipv4Addr::LOCALHOST.to_string(),
            advertised: String::new(),
            objection: None,
            is_shown: false,
        }
    }
}

impl HostBox {
    /// Whether it has been shut.
    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, game: &mut Game) -> bool {
        if game.listener().is_some() {
            return invites(ui, editor, game);
        }
        let is_new = !std::mem::replace(&mut self.is_shown, true);
        let answer = form(
            ui,
            "Host",
            "Start Hosting",
            self.objection.as_deref(),
            |ui| {
                let hint = "127.0.0.1 lets in this machine alone. For others, give its address on \
                        your network, with :PORT if you need a fixed one.";
                let submitted = field(ui, "Listen on", &mut self.address, hint, is_new);
                let hint = "Only if others reach this machine by another name, as behind a router.";
                submitted | field(ui, "Name in the invites", &mut self.advertised, hint, false)
            },
        );
        if answer == Some(true) {
            self.objection = super::host(editor, game, &self.address, &self.advertised).err();
            ui.request_frame();
        }
        answer == Some(false)
    }
}

/// Whether it has been shut.
fn invites(ui: &mut Ui, editor: &mut Editor, game: &mut Game) -> bool {
    let Some(listener) = game.listener() else {
        return true;
    };
    let mut copied = None;
    let mut row = |ui: &mut Ui, role: &'static str, what: &str, invite: &Invite| {
        ui.row(|ui| {
            ui.add(Label::new(what));
            ui.spacer();
            let label = format!("Copy {role} Invite");
            if ui.add(Button::new(label.as_str())).clicked() {
                ui.copy(invite.to_string());
                copied = Some(role);
            }
        });
    };
    let modal = Modal::new("Hosting").width(WIDTH).show(ui, |ui| {
        let invites = listener.invites();
        let address = &invites.admin.address;
        ui.add(Label::new(format_args!("This room is open at {address}.")).wrap());
        row(
            ui,
            "Admin",
            "An admin edits, saves and builds.",
            &invites.admin,
        );
        row(
            ui,
            "Guest",
            "A guest plays, and changes nothing.",
            &invites.guest,
        );
        let warning = "Anybody who has an invite can join, until you stop hosting. A kick replaces the invite that the person came by.";
        ui.add(Label::new(warning).dim().wrap());
        buttons(ui, |ui| {
            let is_done = ui.add(Button::new("Done").primary()).clicked();
            (is_done, ui.button(super::STOP.label).clicked())
        })
    });
    if let Some(role) = copied {
        game.notify(Notice::Success, format!("{role} invite copied"));
    }
    let (is_done, stops) = modal.inner;
    if stops {
        super::STOP.invoke(editor, game);
    }
    is_done || stops || modal.accepted || modal.dismissed
}

pub(super) struct JoinBox {
    invite: String,
    sources: String,
    pub(super) objection: Option<String>,
    is_shown: bool,
}

impl JoinBox {
    /// It offers the open map's own pallet for the sources, and no more of this machine's.
    pub(super) fn new(map: &OpenMap) -> Self {
        let own = map.source.pallet.as_ref().filter(|_| map.has_source());
        let sources = map.sources.as_ref().or(own).map(PathBuf::as_path);
        Self {
            invite: String::new(),
            sources: sources.and_then(Path::to_str).unwrap_or("").to_owned(),
            objection: None,
            is_shown: false,
        }
    }

    /// Whether it has been shut. It stays under the trip's card, to say why if that fails.
    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor, game: &mut Game) -> bool {
        let is_new = !std::mem::replace(&mut self.is_shown, true);
        let answer = form(ui, "Join", "Join Room", self.objection.as_deref(), |ui| {
            let hint = "Paste what the host copied, or what dh serve printed.";
            let submitted = field(ui, "Invite", &mut self.invite, hint, is_new);
            let hint = "A pallet, or a folder of pallets. If the room's map is in it, this machine \
                        can save and build for the room.";
            submitted | field(ui, "Sources", &mut self.sources, hint, false)
        });
        if answer == Some(true) {
            let sources = Some(self.sources.trim()).filter(|it| !it.is_empty());
            self.objection = super::join(editor, game, &self.invite, sources.map(Into::into)).err();
            self.is_shown = false;
            ui.request_frame();
        }
        answer == Some(false)
    }
}

/// Once it is answered: whether to go on. `fields` says whether Enter was pressed in one.
fn form(
    ui: &mut Ui,
    title: &str,
    act: &str,
    objection: Option<&str>,
    fields: impl FnOnce(&mut Ui) -> bool,
) -> Option<bool> {
    let modal = Modal::new(title).width(WIDTH).show(ui, |ui| {
        if is_escaped(ui) {
            return Some(false);
        }
        let submitted = fields(ui);
        if let Some(objection) = objection {
            let ink = ui.theme().danger;
            ui.add(Label::new(objection).color(ink).wrap());
        }
        buttons(ui, |ui| {
            let goes_on = ui.add(Button::new(act).primary()).clicked() || submitted;
            (ui.button("Cancel").clicked() || goes_on).then_some(goes_on)
        })
    });
    (modal.inner.or(modal.accepted.then_some(true))).or(modal.dismissed.then_some(false))
}

fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, takes_caret: bool) -> bool {
    ui.container(Style::column().gap(4.0), |ui| {
        ui.add(Label::new(label));
        let field = TextField::bound(text).label(label).select_all_on_focus();
        let submitted = ui
            .add(field.keep_focus().focus(takes_caret))
            .submitted()
            .is_some();
        ui.add(Label::new(hint).dim().wrap());
        submitted
    })
}
