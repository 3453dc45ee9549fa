//! Serves a room to the network, on a thread that is also its clock while no host's frames are.

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::{Notify, oneshot};
use tokio::time::MissedTickBehavior;

use super::fleeting::{THINNED_FROM, thin};
use super::quic::{self, Bells, End, Pump};
use super::{Identity, Invites, Lane, Parting, Store, Traffic, Visitor, Wake, limits, lock};
use crate::{PeerId, Server, TICK};

/// After this long with no frame of the host's, the listener runs the ticks.
const HOST_AWAY: Duration = Duration::from_millis(25);

/// Where and as whom to listen. By default it is a free loopback port, and a new identity.
#[derive(Clone)]
#[non_exhaustive]
pub struct ListenOptions {
    /// Port 0 is any that is free.
    pub address: SocketAddr,
    /// What the invites name in its place, as `HOST` or `HOST:PORT`.
    pub advertised: Option<String>,
    /// The certificate and the secrets.
    pub identity: Arc<Identity>,
    /// Where the pallets are kept that admins send.
    pub store: Store,
}

impl Default for ListenOptions {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            advertised: None,
            identity: Arc::new(Identity::generate()),
            store: Store::default(),
        }
    }
}

impl ListenOptions {
    /// Reads `HOST:PORT`, a `HOST` with any free port, or a `PORT` on loopback.
    pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
        let text = text.trim();
        if let Ok(port) = text.parse::<u16>() {
            return Ok((Ipv4Addr::LOCALHOST, port).into());
        }
        let found = (text.to_socket_addrs()).or_else(|_| (text, 0).to_socket_addrs());
        (found.ok().and_then(|mut found| found.next())).ok_or_else(|| {
            format!("`{text}` is no address; write it like 192.168.1.20 or 192.168.1.20:7777")
        })
    }

    fn named(&self, mut bound: SocketAddr) -> String {
        match &self.advertised {
            Some(host) if host.parse::<Ipv6Addr>().is_ok() => format!("[{host}]:{}", bound.port()),
            Some(whole) if whole.contains(':') && !whole.ends_with(']') => whole.clone(),
            Some(host) => format!("{host}:{}", bound.port()),
            None => {
                match bound {
                    _ if !bound.ip().is_unspecified() => {}
                    SocketAddr::V4(_) => bound.set_ip(Ipv4Addr::LOCALHOST.into()),
                    SocketAddr::V6(_) => bound.set_ip(Ipv6Addr::LOCALHOST.into()),
                }
                bound.to_string()
            }
        }
    }
}

/// A room that is open to the network. Dropping it tells the visitors to expect the server back; do
/// not hold the server's lock meanwhile.
pub struct Listener {
    hall: Arc<Hall>,
    address: SocketAddr,
    running: Option<(oneshot::Sender<Parting>, JoinHandle<()>)>,
}

/// What the thread shares with its owner. The server is locked before the rest.
struct Hall {
    server: Arc<Mutex<Server>>,
    options: ListenOptions,
    began: Instant,
    visits: Mutex<BTreeMap<usize, Visit>>,
    host: Mutex<Host>,
    /// Rung when the server may have new updates.
    stirred: Notify,
    traffic: Traffic,
}

struct Visit {
    visitor: Visitor,
    connection: quinn::Connection,
    bells: Arc<Bells>,
}

#[derive(Default)]
struct Host {
    seat: Option<(PeerId, Wake)>,
    /// How many updates waited for it after they were last thinned.
    thinned: usize,
    last_frame: Duration,
    /// When the server's time last moved.
    last_advance: Duration,
    /// The seconds that the listener has run since the host's last frame.
    stood_in: f32,
}

impl Listener {
    /// Starts to listen, and to run the server's ticks.
    pub fn start(server: Arc<Mutex<Server>>, options: ListenOptions) -> io::Result<Self> {
        let runtime = quic::runtime()?;
        let endpoint = {
            let _inside = runtime.enter();
            quinn::Endpoint::new(
                super::reset::endpoint_config(&options.identity),
                Some(quic::server_config(&options.identity)?),
                std::net::UdpSocket::bind(options.address)?,
                Arc::new(quinn::TokioRuntime),
            )?
        };
        let address = endpoint.local_addr()?;
        let hall = Arc::new(Hall {
            server,
            options,
            began: Instant::now(),
            visits: Mutex::default(),
            host: Mutex::default(),
            stirred: Notify::new(),
            traffic: Traffic::default(),
        });
        let (stop, stopped) = oneshot::channel();
        let serving = hall.clone().serve(endpoint, stopped);
        let thread = std::thread::Builder::new().name("listener".to_owned());
        let thread = thread.spawn(move || runtime.block_on(serving))?;
        Ok(Self {
            hall,
            address,
            running: Some((stop, thread)),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What lets others in. A kick replaces the invite that the session came by, and so does the
    /// loss of an admin's role. Do not hold the server's lock meanwhile.
    pub fn invites(&self) -> Invites {
        self.hall.review();
        let options = &self.hall.options;
        options.identity.invites(&options.named(self.address))
    }

    /// How many times that has happened. Do not hold the server's lock meanwhile.
    pub fn renewals(&self) -> u32 {
        self.hall.review();
        lock(&self.hall.options.identity.admission).renewals
    }

    /// Who it is, and whom it lets in by now.
    pub fn identity(&self) -> &Identity {
        &self.hall.options.identity
    }

    /// What has passed over all its connections.
    pub fn traffic(&self) -> &Traffic {
        &self.hall.traffic
    }

    /// Whether its thread still runs, which only a panic prevents.
    pub fn is_running(&self) -> bool {
        (self.running.as_ref()).is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Closes the room, and tells the visitors not to come back.
    pub fn close(mut self, reason: &str) {
        self.stop(Parting::for_good(reason));
    }

    /// Says whom to wake when the server has updates for a session in this process.
    pub(crate) fn attend(&self, host: PeerId, wake: Wake) {
        lock(&self.hall.host).seat = Some((host, wake));
    }

    /// Hears of a host's frame, and gives the part of its seconds that the server has not had yet.
    pub(crate) fn frame(&self, seconds: f32) -> f32 {
        self.hall.stirred.notify_one();
        if seconds <= 0.0 {
            return 0.0;
        }
        let (mut host, now) = (lock(&self.hall.host), self.hall.began.elapsed());
        (host.last_frame, host.last_advance) = (now, now);
        (seconds - std::mem::take(&mut host.stood_in)).max(0.0)
    }

    fn stop(&mut self, parting: Parting) {
        if let Some((stop, thread)) = self.running.take() {
            stop.send(parting).ok();
            thread.join().ok();
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stop(Parting::for_now("the server has stopped"));
    }
}

impl Hall {
    async fn serve(
        self: Arc<Self>,
        endpoint: quinn::Endpoint,
        mut stop: oneshot::Receiver<Parting>,
    ) {
        let mut ticks = tokio::time::interval(Duration::from_secs_f32(TICK));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let parting = loop {
            tokio::select! {
                parting = &mut stop => break parting.expect("a listener says why it stops"),
                Some(incoming) = endpoint.accept() => {
                    match endpoint.open_connections() < limits::CONNECTIONS {
                        true => drop(tokio::spawn(self.clone().visit(incoming))),
                        false => incoming.refuse(),
                    }
                }
                _ = ticks.tick() => self.tick(),
                () = self.stirred.notified() => {}
            }
            self.collect();
        };
        endpoint.close(parting.code(), parting.reason.as_bytes());
        {
            let mut server = lock(&self.server);
            let visits = std::mem::take(&mut *lock(&self.visits));
            (visits.into_values()).for_each(|visit| visit.visitor.leave(&mut server));
        }
        let said = tokio::time::timeout(Duration::from_millis(250), endpoint.wait_idle());
        said.await.ok();
    }

    fn tick(&self) {
        let mut server = lock(&self.server);
        let (mut host, now) = (lock(&self.host), self.began.elapsed());
        if now - host.last_frame > HOST_AWAY {
            let seconds = (now - std::mem::replace(&mut host.last_advance, now)).as_secs_f32();
            host.stood_in += seconds;
            server.advance(seconds);
        }
    }

    fn review(&self) {
        let server = lock(&self.server);
        for visit in lock(&self.visits).values_mut() {
            visit.visitor.review(&server);
        }
    }

    /// Hands the server's updates to those that they are for.
    fn collect(&self) {
        let (mut server, now) = (lock(&self.server), self.began.elapsed());
        let mut visits = lock(&self.visits);
        let mut dropped = Vec::new();
        for (&key, visit) in visits.iter_mut() {
            match visit.visitor.collect(&mut server, now) {
                Ok(()) => visit.bells.ring(|lane| visit.visitor.has_more(lane)),
                Err(parting) => dropped.push((key, parting)),
            }
        }
        for (key, parting) in dropped {
            if let Some(visit) = visits.remove(&key) {
                visit.end(&parting, &mut server);
            }
        }
        let Host { seat, thinned, .. } = &mut *lock(&self.host);
        if let Some((host, wake)) = seat
            && let Some(outbox) = server.outbox(*host).filter(|it| !it.is_empty())
        {
            // A minimised window takes nothing, however it is woken.
            *thinned = outbox.len().min(*thinned);
            if outbox.len() > *thinned * 2 + THINNED_FROM {
                thin(outbox, 0);
                *thinned = outbox.len();
            }
            wake();
        }
    }

    async fn visit(self: Arc<Self>, incoming: quinn::Incoming) {
        let Ok(Ok(connection)) =
            tokio::time::timeout(limits::GREETING, incoming.into_future()).await
        else {
            return;
        };
        let (key, bells) = (connection.stable_id(), Arc::<Bells>::default());
        let ListenOptions {
            identity, store, ..
        } = self.options.clone();
        let visit = Visit {
            visitor: Visitor::new(identity, store, self.began.elapsed()),
            connection: connection.clone(),
            bells: bells.clone(),
        };
        lock(&self.visits).insert(key, visit);
        let pump = Pump {
            connection: &connection,
            end: &Door(&self, key),
            bells: &bells,
            traffic: &self.traffic,
        };
        let parting = pump.run(false).await;
        let mut server = lock(&self.server);
        if let Some(visit) = lock(&self.visits).remove(&key) {
            visit.end(&parting, &mut server);
        }
        self.stirred.notify_one();
    }
}

impl Visit {
    fn end(self, parting: &Parting, server: &mut Server) {
        log::info!(
            "{} is gone: {}",
            self.connection.remote_address(),
            parting.reason
        );
        (self.connection).close(parting.code(), parting.reason.as_bytes());
        self.visitor.leave(server);
    }
}

/// One visit's way into the hall.
struct Door<'a>(&'a Hall, usize);

impl End for Door<'_> {
    fn receive(&self, lane: Lane, bytes: &[u8]) -> Result<(), Parting> {
        let Self(hall, key) = self;
        let mut server = lock(&hall.server);
        let mut visits = lock(&hall.visits);
        let Some(Visit { visitor, .. }) = visits.get_mut(key) else {
            return Ok(());
        };
        let is_new = visitor.session().is_none();
        visitor.receive(lane, bytes, &mut server, hall.began.elapsed())?;
        if let Some(session) = visitor.session().filter(|_| is_new) {
            // Its last connection may not have timed out yet.
            let is_former = |other: &usize, visit: &mut Visit| {
                other != key && visit.visitor.session() == Some(session)
            };
            for (_, former) in visits.extract_if(.., is_former) {
                former.end(&Parting::for_good("it has joined again"), &mut server);
            }
        }
        hall.stirred.notify_one();
        Ok(())
    }

    fn transmit(&self, lane: Lane) -> Result<Vec<u8>, Parting> {
        let Self(hall, key) = self;
        let mut visits = lock(&hall.visits);
        let Some(Visit { visitor, bells, .. }) = visits.get_mut(key) else {
            return Ok(Vec::new());
        };
        let bytes = visitor.transmit(lane, hall.began.elapsed())?;
        bells.ring(|other| {
            lane == Lane::Messages && other == Lane::Freight && visitor.has_more(other)
        });
        Ok(bytes)
    }
}
