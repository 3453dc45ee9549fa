//! The server's end of one connection: the greeting, the limits, and the way to the [`Server`].

use std::sync::Arc;
use std::time::Duration;

use super::channel::MAGIC;
use super::{Channel, Identity, Lane, PROTOCOL, Parting, Secret, Store, limits, lock};
use crate::{PeerId, Request, Server, Ticket, Update};

const BURST: f64 = limits::MESSAGES_A_SECOND * limits::BURST_SECONDS;
/// How long a session that was put out has to take its last updates.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// The server's end of one connection. Times are from any fixed moment. After a [`Parting`], or when
/// the connection is lost, call [`Self::leave`].
pub struct Visitor {
    identity: Arc<Identity>,
    channel: Channel<Update>,
    /// Who it is in the room, and what it calls itself from one connection to the next.
    seat: Option<(PeerId, Secret)>,
    /// Whether it is an admin, as the identity last heard.
    role: Option<bool>,
    /// How many more messages it may send, and as of when.
    allowance: (f64, Duration),
    /// When it came, or last took anything, or had nothing to take.
    attentive: Duration,
    dismissed: Option<Duration>,
}

impl Visitor {
    /// A connection that has just been made.
    pub fn new(identity: Arc<Identity>, store: Store, now: Duration) -> Self {
        let mut channel = Channel::new(store);
        channel.longest = limits::GREETING_BYTES;
        Self {
            identity,
            channel,
            seat: None,
            role: None,
            allowance: (BURST, now),
            attentive: now,
            dismissed: None,
        }
    }

    /// Who it is in the room, once it has been let in.
    pub fn peer(&self) -> Option<PeerId> {
        Some(self.seat?.0)
    }

    pub(super) fn session(&self) -> Option<Secret> {
        Some(self.seat?.1)
    }

    /// Takes in a lane's next bytes, and hands the server the requests that they complete.
    pub fn receive(
        &mut self,
        lane: Lane,
        bytes: &[u8],
        server: &mut Server,
        now: Duration,
    ) -> Result<(), Parting> {
        self.channel.receive(lane, bytes);
        if self.seat.is_none() {
            if self.channel.unread(Lane::Freight) > 0 {
                return Err(Parting::for_good("a transfer came before the greeting"));
            }
            let greeting = self.channel.next_frame(Lane::Messages);
            if let Some(greeting) = greeting.map_err(Parting::for_good)? {
                self.greet(&greeting, server).map_err(Parting::for_good)?;
            }
        }
        while let Some(peer) = self.peer() {
            let is_admin = server.is_admin(peer) == Some(true);
            self.channel.takes_freight = is_admin;
            self.channel.longest = match is_admin {
                true => limits::MESSAGE_BYTES,
                false => limits::GUEST_MESSAGE_BYTES,
            };
            let next = self.channel.next_message::<(Ticket, Request)>();
            self.charge(is_admin, now)?;
            match next.map_err(Parting::for_good)? {
                Some((ticket, request)) => server.handle(peer, ticket, request),
                None => break,
            }
        }
        match self.channel.unread(Lane::Freight) > limits::MESSAGE_BYTES {
            true => Err(Parting::for_good("a step of a transfer came out of turn")),
            false => Ok(()),
        }
    }

    /// Takes what the server has for it, and sees whether it keeps up. Call it at least once a tick.
    pub fn collect(&mut self, server: &mut Server, now: Duration) -> Result<(), Parting> {
        let Some(peer) = self.peer() else {
            return match now.saturating_sub(self.attentive) > limits::GREETING {
                true => Err(Parting::for_now("no greeting came in time")),
                false => Ok(()),
            };
        };
        self.review(server);
        if self.channel.backlog() == 0 {
            self.attentive = now;
        }
        while let Some(update) = server.next_update(peer) {
            self.channel.send(update);
        }
        if server.is_admin(peer).is_none() && now >= *self.dismissed.get_or_insert(now) + LAST_WORDS
        {
            return Err(Parting::for_good(
                "an admin put this session out of the room",
            ));
        }
        let is_stalled = now.saturating_sub(self.attentive) > limits::STALL;
        match is_stalled || self.channel.backlog() > limits::BACKLOG {
            true => Err(Parting::for_now("this session stopped reading")),
            false => Ok(()),
        }
    }

    /// Whether [`Self::transmit`] may have something for a lane.
    pub(crate) fn has_more(&self, lane: Lane) -> bool {
        self.channel.has_more(lane)
    }

    /// The next bytes for a lane, which may be none. Call it only when the lane has room.
    pub fn transmit(&mut self, lane: Lane, now: Duration) -> Result<Vec<u8>, Parting> {
        let backlog = self.channel.backlog();
        let bytes = self.channel.transmit(lane).map_err(Parting::for_good)?;
        if self.channel.backlog() < backlog || (lane == Lane::Freight && !bytes.is_empty()) {
            self.attentive = now;
        }
        Ok(bytes)
    }

    /// Takes it out of the room.
    pub fn leave(mut self, server: &mut Server) {
        self.review(server);
        if let Some((peer, session)) = self.seat {
            lock(&self.identity.admission).leave(session);
            server.leave(peer);
        }
    }

    /// Makes a kick or a change of role hold at the door too.
    pub(super) fn review(&mut self, server: &Server) {
        if let Some((peer, session)) = self.seat
            && let role = server.is_admin(peer)
            && std::mem::replace(&mut self.role, role) != role
        {
            lock(&self.identity.admission).restate(session, role);
        }
    }

    fn greet(&mut self, greeting: &[u8], server: &mut Server) -> Result<(), String> {
        let malformed = "the greeting is not that of a DigitalHeaven session";
        let rest = greeting.strip_prefix(MAGIC);
        let (version, rest) = rest.and_then(<[u8]>::split_first_chunk).ok_or(malformed)?;
        let version = u32::from_le_bytes(*version);
        if version != PROTOCOL {
            return Err(format!(
                "the server speaks protocol version {PROTOCOL} and this program version {version}; \
                 use the same dh on both"
            ));
        }
        let (secret, session) = postcard::from_bytes(rest).map_err(|_| malformed)?;
        self.role = lock(&self.identity.admission).enter(secret, session);
        let admin = (self.role)
            .ok_or("the invite's secret is wrong, or was replaced; ask for a new invite")?;
        (self.channel).send(Update::Arrived(Arc::new(server.scene().snapshot())));
        self.seat = Some((server.join(admin), session));
        Ok(())
    }

    fn charge(&mut self, is_admin: bool, now: Duration) -> Result<(), Parting> {
        let (frames, bytes) = std::mem::take(&mut self.channel.heard);
        let weight = usize::from(!is_admin) * (bytes / limits::GUEST_BYTES_A_MESSAGE);
        let (left, then) = self.allowance;
        let earned = now.saturating_sub(then).as_secs_f64() * limits::MESSAGES_A_SECOND;
        self.allowance = ((left + earned).min(BURST) - (frames + weight) as f64, now);
        match self.allowance.0 < 0.0 {
            true => Err(Parting::for_good(format_args!(
                "this session sent more than {} messages a second",
                limits::MESSAGES_A_SECOND
            ))),
            false => Ok(()),
        }
    }
}
