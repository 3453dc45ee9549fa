//! A game's way to other machines: hosting, joining, and the sign that the connection is not whole.

use std::io;
use std::sync::Arc;

use dh_world::Replica;
use dh_world::net::{Connection, ListenOptions, Listener, RemoteLink};
use halcyon::{Align, Justify, Label, Layer, Role, Sense, Style, Ui};

use crate::{Arrival, Game};

impl Game {
    /// The link, if the room is on another machine.
    pub fn remote(&self) -> Option<&RemoteLink> {
        self.replica.remote()
    }

    /// The listener, while this game's own room is open to others.
    pub fn listener(&self) -> Option<&Listener> {
        self.replica.listener()
    }

    /// Whether it hosts or has joined, so that its time is that of other machines.
    pub fn is_networked(&self) -> bool {
        self.remote().is_some() || self.listener().is_some()
    }

    /// Opens this game's own room to others, or with `None` closes it.
    pub fn listen(&mut self, options: Option<ListenOptions>) -> io::Result<()> {
        self.replica.listen(options)
    }

    /// Leaves this room for the replica's, before the next frame. It is heard as a switch of map.
    pub fn move_to(&mut self, mut replica: Replica) {
        self.rule(&mut replica);
        self.arrival = Arrival::AtStart;
        self.next_room = Some(Box::new(replica));
    }

    /// Has the network wake the window, and says so while the connection is not whole.
    pub(crate) fn follow_network(&mut self, ui: &mut Ui) {
        if !std::mem::replace(&mut self.is_wakeable, true) {
            let waker = ui.waker();
            self.replica.wake_with(Arc::new(move || waker.wake()));
        }
        let Some(link) = self.remote() else {
            return;
        };
        let (address, theme) = (link.address(), ui.theme());
        let (text, ink) = match link.connection() {
            // A few entries come and go faster than they can be read.
            Connection::Receiving(progress) if progress.total > 1 << 20 => {
                (format!("Receiving pallets: {progress}"), theme.accent)
            }
            Connection::Rejoining(why) => (format!("Rejoining {address}: {why}"), theme.warning),
            Connection::Ended(why) => (format!("Out of the room: {why}"), theme.danger),
            _ => return,
        };
        let (plate, mut area) = match self.view.is_shown() {
            true => (theme.card, self.view.rect()),
            false => (theme.card, ui.window_rect()),
        };
        area.cut_top(8.0);
        let place = Style::row().justify(Justify::Center).align(Align::Start);
        let mut layer = ui.layer_node(Layer::Toast, Role::Group, place.at(area), Sense::NONE);
        let style = Style::row().padding(8.0);
        let mut sign = layer.node(Role::Group, style, Sense::NONE);
        sign.plate(plate.into());
        sign.add(Label::new(&text).color(ink));
    }
}
