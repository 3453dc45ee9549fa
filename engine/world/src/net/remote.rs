//! The link to a server elsewhere. It joins again by itself when the connection is lost.

use std::collections::VecDeque;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::Notify;

use super::fleeting::Queue;
use super::quic::{self, Bells, End, Pump};
use super::{Channel, Invite, Lane, Parting, Progress, Secret, Store, Traffic, Wake, limits, lock};
use crate::together::RoomUpdate;
use crate::{Answer, Link, Refusal, Request, Scene, Ticket, Update};

const BETWEEN_TRIES: Duration = Duration::from_millis(300);
/// A try at joining again is given up sooner than the first, since QUIC repeats itself ever slower.
const RETRY_PATIENCE: Duration = Duration::from_secs(3);

/// How a [`RemoteLink`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Connection {
    /// It is in the room.
    Open,
    /// Pallets are coming, and the world waits for them.
    Receiving(Progress),
    /// It was lost for this reason, and is being made again.
    Rejoining(Arc<str>),
    /// It is over, for this reason.
    Ended(Arc<str>),
}

/// A link to a server over QUIC. A request that it cannot get answered is refused, never repeated.
pub struct RemoteLink {
    line: Arc<Line>,
    thread: Option<JoinHandle<()>>,
}

struct Line {
    invite: Invite,
    store: Store,
    state: Mutex<State>,
    changed: Condvar,
    bells: Bells,
    hung_up: Notify,
    traffic: Traffic,
}

#[derive(Default)]
struct State {
    channel: Option<Channel<(Ticket, Request)>>,
    /// Whether the server has let it in, over the present connection.
    is_seated: bool,
    /// Why the last connection ended, and whether for good.
    lost: Option<(Arc<str>, bool)>,
    inbox: Queue<Update>,
    unanswered: VecDeque<Ticket>,
    is_editing: bool,
    wake: Option<Wake>,
}

impl RemoteLink {
    /// Joins a room, and gives the scene to start the replica from. It blocks until then, and calls
    /// `go_on` many times a second with how far the pallets are; `false` gives up.
    pub fn join(
        invite: &Invite,
        store: Store,
        mut go_on: impl FnMut(Progress) -> bool,
    ) -> Result<(Self, Scene), String> {
        let refuse = |why: &dyn std::fmt::Display| format!("cannot join {}: {why}", invite.address);
        let line = Arc::new(Line {
            invite: invite.clone(),
            store,
            state: Mutex::default(),
            changed: Condvar::new(),
            bells: Bells::default(),
            hung_up: Notify::new(),
            traffic: Traffic::default(),
        });
        let runtime = quic::runtime().map_err(|cause| refuse(&cause))?;
        let calling = line.clone().keep_calling();
        let thread = std::thread::Builder::new().name("link".to_owned());
        let thread = thread.spawn(move || runtime.block_on(calling));
        let thread = Some(thread.map_err(|cause| refuse(&cause))?);
        let link = Self { line, thread };
        let first = loop {
            let is_waiting = |state: &mut State| !state.is_seated && state.lost.is_none();
            let (state, pause) = (lock(&link.line.state), Duration::from_millis(50));
            let waited = link
                .line
                .changed
                .wait_timeout_while(state, pause, is_waiting);
            let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if let Some((reason, _)) = &state.lost {
                return Err(refuse(reason));
            } else if state.is_seated {
                break state.inbox.pop();
            }
            let progress = state.channel.as_ref().and_then(Channel::progress);
            drop(state);
            if !go_on(progress.unwrap_or_default()) {
                return Err(refuse(&"canceled"));
            }
        };
        let Some(Update::Arrived(snapshot)) = first else {
            return Err(refuse(&"the server sent no map"));
        };
        let scene = Scene::from_snapshot(&snapshot).map_err(|cause| refuse(&cause))?;
        Ok((link, scene))
    }

    /// `HOST:PORT`.
    pub fn address(&self) -> &str {
        &self.line.invite.address
    }

    /// How it stands.
    pub fn connection(&self) -> Connection {
        let state = lock(&self.line.state);
        let progress = state.channel.as_ref().and_then(Channel::progress);
        match (progress, &state.lost) {
            (Some(progress), _) => Connection::Receiving(progress),
            (_, Some((reason, true))) => Connection::Ended(reason.clone()),
            (_, Some((reason, false))) => Connection::Rejoining(reason.clone()),
            (None, None) => Connection::Open,
        }
    }

    /// What has passed over it.
    pub fn traffic(&self) -> &Traffic {
        &self.line.traffic
    }
}

impl Link for RemoteLink {
    fn send(&mut self, ticket: Ticket, request: Request) {
        let state = &mut *lock(&self.line.state);
        let is_answered = request.is_answered();
        if let Some(channel) = state.channel.as_mut().filter(|_| state.is_seated) {
            state.unanswered.extend(is_answered.then_some(ticket));
            channel.send((ticket, request));
            self.line.bells.ring(|lane| lane == Lane::Messages);
        } else if is_answered {
            let reason = state.lost.as_ref().map_or("", |(reason, _)| reason);
            state.refuse(ticket, Refusal::Offline(reason.to_owned()));
        }
    }

    fn receive(&mut self) -> Option<Update> {
        lock(&self.line.state).inbox.pop()
    }

    fn advance(&mut self, _seconds: f32) {}

    fn wake_with(&mut self, wake: Wake) {
        wake();
        lock(&self.line.state).wake = Some(wake);
    }

    fn remote(&self) -> Option<&RemoteLink> {
        Some(self)
    }
}

impl Drop for RemoteLink {
    fn drop(&mut self) {
        self.line.hung_up.notify_one();
        self.thread.take().map(JoinHandle::join);
    }
}

impl State {
    fn refuse(&mut self, ticket: Ticket, refusal: Refusal) {
        let result = Err(refusal);
        self.inbox.push(Update::Answer(Answer { ticket, result }));
    }

    fn take_in(&mut self, update: Update) {
        match &update {
            // The new world holds all that the session has not yet read of the old.
            Update::Arrived(_) => {
                (self.inbox).retain(|it| matches!(it, Update::Answer(_) | Update::Editing(_)));
            }
            // It is the last of what every newcomer is told.
            Update::Authority(_) if !self.is_seated => (self.is_seated, self.lost) = (true, None),
            Update::Room(RoomUpdate::Kicked(reason)) => {
                self.lost = Some((reason.as_str().into(), true))
            }
            Update::Editing(editing) => self.is_editing = *editing,
            Update::Answer(answer) => self.unanswered.retain(|ticket| *ticket != answer.ticket),
            _ => {}
        }
        let is_barred = matches!(&update, Update::Authority(it) if it.may_enter_editor().is_err());
        self.inbox.push(update);
        if is_barred && std::mem::take(&mut self.is_editing) {
            self.inbox.push(Update::Editing(false));
        }
    }
}

impl Line {
    async fn keep_calling(self: Arc<Self>) {
        let session = Secret::random();
        loop {
            let Some(mut parting) = self.call(&session).await else {
                return;
            };
            {
                let mut state = lock(&self.state);
                if let Some((reason, true)) = &state.lost {
                    parting = Parting::for_good(reason);
                }
                (state.channel, state.is_seated) = (None, false);
                if parting.is_final || state.lost.is_none() {
                    state.lost = Some((parting.reason.into(), parting.is_final));
                }
                while let Some(ticket) = state.unanswered.pop_front() {
                    state.refuse(ticket, Refusal::Unanswered);
                }
                self.announce(&state);
            }
            let pause = tokio::time::timeout(BETWEEN_TRIES, self.hung_up.notified());
            if parting.is_final || pause.await.is_ok() {
                return;
            }
        }
    }

    /// One connection, from start to end. There is no parting when this end hung up.
    async fn call(&self, session: &Secret) -> Option<Parting> {
        let (endpoint, connection) = tokio::select! {
            () = self.hung_up.notified() => return None,
            connected = self.connect() => match connected {
                Ok(connected) => connected,
                Err(parting) => return Some(parting),
            },
        };
        {
            let mut state = lock(&self.state);
            let mut channel = Channel::calling(&self.invite.secret, session, self.store.clone());
            if state.is_editing {
                channel.send((Ticket::default(), Request::Editing(true)));
            }
            state.channel = Some(channel);
        }
        let pump = Pump {
            connection: &connection,
            end: self,
            bells: &self.bells,
            traffic: &self.traffic,
        };
        let parting = tokio::select! {
            () = self.hung_up.notified() => None,
            parting = pump.run(true) => Some(parting),
        };
        let said = parting.clone().unwrap_or(Parting::for_good("it left"));
        connection.close(said.code(), said.reason.as_bytes());
        // Long enough for those words to be sent.
        let sent = tokio::time::timeout(Duration::from_millis(20), endpoint.wait_idle());
        sent.await.ok();
        parting
    }

    async fn connect(&self) -> Result<(quinn::Endpoint, quinn::Connection), Parting> {
        let found = self.invite.address.to_socket_addrs();
        let address = found
            .map_err(Parting::for_now)?
            .min_by_key(SocketAddr::is_ipv6);
        let address = address.ok_or_else(|| Parting::for_now("the name has no address"))?;
        let here = match address {
            _ if address.ip().is_loopback() => address.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let endpoint = quinn::Endpoint::client((here, 0).into()).map_err(Parting::for_now)?;
        let config = quic::client_config(self.invite.certificate);
        let connecting = endpoint.connect_with(config, address, quic::SERVER_NAME);
        let patience = match lock(&self.state).lost {
            Some(_) => RETRY_PATIENCE,
            None => limits::SILENCE,
        };
        let connected = tokio::time::timeout(patience, connecting.map_err(Parting::for_good)?);
        let connected = (connected.await).unwrap_or(Err(quinn::ConnectionError::TimedOut));
        Ok((endpoint, connected?))
    }

    fn announce(&self, state: &State) {
        self.changed.notify_all();
        state.wake.iter().for_each(|wake| wake());
    }
}

impl End for Line {
    fn receive(&self, lane: Lane, bytes: &[u8]) -> Result<(), Parting> {
        let state = &mut *lock(&self.state);
        let Some(mut channel) = state.channel.take() else {
            return Ok(());
        };
        channel.receive(lane, bytes);
        while let Some(update) = channel.next_update().map_err(Parting::for_good)? {
            state.take_in(update);
        }
        for (ticket, _) in channel.take_declined() {
            let result = Err(Refusal::NoAuthority);
            state.take_in(Update::Answer(Answer { ticket, result }));
        }
        self.bells.ring(|lane| channel.has_more(lane));
        state.channel = Some(channel);
        self.announce(state);
        Ok(())
    }

    fn transmit(&self, lane: Lane) -> Result<Vec<u8>, Parting> {
        let Some(channel) = &mut lock(&self.state).channel else {
            return Ok(Vec::new());
        };
        let bytes = channel.transmit(lane).map_err(Parting::for_now)?;
        if lane == Lane::Messages {
            (self.bells).ring(|other| other == Lane::Freight && channel.has_more(other));
        }
        Ok(bytes)
    }

    fn is_full(&self) -> bool {
        let state = lock(&self.state);
        state.is_seated && state.inbox.len() > limits::BACKLOG
    }
}
