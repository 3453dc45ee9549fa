//! `dh serve`: a room with no window, which keeps its unsaved edits and its invites across a restart.

use std::error::Error;
use std::io::{self, BufRead};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use clap::Args;
use dh_compiler::{MapSource, Progress};
use dh_content::Diagnostic;
use dh_engine::Folders;
use dh_world::net::{Keep, ListenOptions, Listener};
use dh_world::{Scene, Server, line};
use serde_json::{Value, json};

use super::{Program, Status, pallets, print, session};

/// How often the room is looked at for edits to keep.
const BEAT: Duration = Duration::from_millis(100);

#[derive(Args)]
pub(super) struct Serve {
    /// A .dh-map file, a .pallet file or a barcode
    map: String,
    /// HOST, PORT or HOST:PORT [default: loopback, on the port of its last run or a free one]
    #[arg(long, value_name = "ADDR", value_parser = ListenOptions::parse_address)]
    listen: Option<SocketAddr>,
    /// The HOST or HOST:PORT that the invites name, if others reach this machine by another
    #[arg(long, value_name = "ADDR")]
    advertise: Option<String>,
    /// Makes a new certificate and new secrets, so that every earlier invite is refused
    #[arg(long)]
    new_invites: bool,
}

impl Serve {
    pub(super) fn run(self, program: Program) -> Status {
        let folders = program.folders()?;
        let workspace = session::workspace(&folders);
        let source = session::locate(&workspace, &self.map)?;
        let built = workspace.load(&source, &Progress::new())?;
        pallets::report(&built.warnings);
        let mut keep = keep_of(&folders, &source)?;
        let scene = keep.resume(Scene::new(source.barcode, Arc::new(built.library))?);
        if let Some(warning) = scene.bake_warning() {
            log::warn!("{}: {warning}", scene.barcode());
        }
        if scene.unsaved_count() > 0 {
            let (count, map) = (scene.unsaved_count(), scene.barcode());
            log::info!("{map} has unsaved edits from the last run: {count}");
        }
        let server = Arc::new(Mutex::new(Server::new(scene)));
        if let Some(rules) = &program.rules {
            lock(&server).set_rules(rules);
        }
        let stops = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register(signal, stops.clone())?;
        }
        let listener = self.listen(&server, &mut keep, &folders)?;
        print(invites(&listener))?;

        let (typed, lines) = mpsc::channel();
        std::thread::spawn(move || {
            io::stdin()
                .lock()
                .split(b'\n')
                .try_for_each(|it| typed.send(it))
        });
        let (mut keeper, mut number) = (Keeper::new(keep), 0);
        while !stops.load(Ordering::Relaxed) && listener.is_running() {
            match lines.recv_timeout(BEAT) {
                Ok(Ok(text)) => {
                    number += 1;
                    let text = String::from_utf8_lossy(&text);
                    let outcome = match text.trim_start_matches('\u{feff}').trim() {
                        "room.invites" => Ok(Some(invites(&listener))),
                        text => obey(text, &server, &stops).map(|it| it.map(|it| it.to_string())),
                    };
                    match outcome {
                        Ok(Some(answer)) => drop(print(answer)),
                        Ok(None) => {}
                        Err(why) => {
                            eprintln!("{}", Diagnostic::error("stdin", why).at_line(number))
                        }
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                // A server that has no console goes on.
                _ => std::thread::sleep(BEAT),
            }
            keeper.follow_invites(&listener);
            keeper.follow(&server);
        }
        if !listener.is_running() {
            return Err("the server stopped unexpectedly; its next run has the edits".into());
        }
        drop(listener);
        keeper.keep.keep_room(&lock(&server).scene().snapshot())?;
        Ok(ExitCode::SUCCESS)
    }

    fn listen(
        &self,
        server: &Arc<Mutex<Server>>,
        keep: &mut Keep,
        folders: &Folders,
    ) -> Result<Listener, Box<dyn Error>> {
        let mut options = ListenOptions::default();
        options.address = self.listen.unwrap_or(options.address);
        options.advertised = self.advertise.clone();
        options.store = session::store(folders);
        let mut at_last_port = None;
        if let Some((identity, port)) = keep.identity() {
            if !self.new_invites {
                options.identity = Arc::new(identity);
            }
            if options.address.port() == 0 {
                let mut last = options.clone();
                last.address.set_port(port);
                at_last_port = Listener::start(server.clone(), last)
                    .inspect_err(|cause| log::warn!("the invites are new: port {port}: {cause}"))
                    .ok();
            }
        }
        let listener =
            at_last_port.map_or_else(|| Listener::start(server.clone(), options.clone()), Ok);
        let listener =
            listener.map_err(|it| format!("cannot listen on {}: {it}", options.address))?;
        keep.keep_identity(&options.identity, listener.address().port())?;
        if options.address.ip().is_unspecified() && self.advertise.is_none() {
            log::warn!("the invites name loopback; say --advertise HOST for other machines");
        }
        Ok(listener)
    }
}

fn invites(listener: &Listener) -> String {
    let invites = listener.invites();
    let [admin, guest] = [invites.admin, invites.guest].map(|it| json!(it.to_string()));
    format!("{{\"admin\": {admin}, \"guest\": {guest}}}")
}

/// The first of the map's folders that no running server has.
fn keep_of(folders: &Folders, source: &MapSource) -> Result<Keep, String> {
    let name = blake3::hash(source.address().as_bytes()).to_hex();
    let servers = folders.recovery.with_file_name("servers");
    let mut open = (1_u32..).map(|number| Keep::open(servers.join(format!("{name:.32}-{number}"))));
    open.find_map(Result::transpose).expect("a number is free")
}

/// Keeps the room as it changes, in at most a tenth of the time.
struct Keeper {
    keep: Keep,
    version: Option<u64>,
    due: Instant,
    failure: Option<String>,
    renewals: u32,
}

impl Keeper {
    fn new(keep: Keep) -> Self {
        Self {
            keep,
            version: None,
            due: Instant::now(),
            failure: None,
            renewals: 0,
        }
    }

    fn follow_invites(&mut self, listener: &Listener) {
        let renewals = listener.renewals();
        let port = listener.address().port();
        let kept = self.keep.keep_identity(listener.identity(), port);
        if std::mem::replace(&mut self.renewals, renewals) != renewals {
            log::info!("an invite was replaced; room.invites prints the new one");
            if let Err(cause) = kept {
                log::warn!("the old invite would work again after a restart: {cause}");
            }
        }
    }

    fn follow(&mut self, server: &Mutex<Server>) {
        let began = Instant::now();
        let server = lock(server);
        let version = Some(server.scene().edit_version());
        if began < self.due || version == self.version {
            return;
        }
        let snapshot = server.scene().snapshot();
        drop(server);
        let failure = self.keep.keep_room(&snapshot).err();
        match &failure {
            None => self.version = version,
            Some(cause) if self.failure.is_none() => {
                log::warn!("edits are not being kept: {cause}")
            }
            Some(_) => {}
        }
        (self.failure, self.due) = (failure, began + (began.elapsed() * 10).min(BEAT * 50));
    }
}

fn lock(server: &Mutex<Server>) -> MutexGuard<'_, Server> {
    server.lock().expect("the server does not panic")
}

/// Runs a line of the server's console.
fn obey(text: &str, server: &Mutex<Server>, stops: &AtomicBool) -> Result<Option<Value>, String> {
    let (words, server) = (line::split(text)?, &mut *lock(server));
    let named = |server: &Server, name: &str| {
        let mut members = server.roster();
        let found = members.find(|it| it.name.to_lowercase() == name.to_lowercase());
        (found.map(|it| it.peer))
            .ok_or_else(|| format!("nobody here is called `{name}`; room.who lists them"))
    };
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {}
        ["quit"] => stops.store(true, Ordering::Relaxed),
        ["echo", text] => return Ok(Some(json!(text))),
        ["world.cheats"] => return Ok(Some(json!(u8::from(server.cheats())))),
        ["world.cheats", "1" | "true"] => server.set_cheats(true),
        ["world.cheats", "0" | "false"] => server.set_cheats(false),
        ["room.who"] => {
            let role = |admin| if admin { "admin" } else { "guest" };
            let rows = (server.roster())
                .map(|it| json!({"name": it.name, "role": role(it.admin), "editing": it.editing}));
            return Ok(Some(rows.collect()));
        }
        ["room.role", name, role @ ("admin" | "guest")] => {
            server.set_admin(named(server, name)?, role == "admin");
        }
        ["room.kick" | "kick", name] => {
            server.kick(named(server, name)?, "the server removed you from the room");
        }
        ["editor.pending"] => return Ok(Some(json!(server.scene().pending()))),
        ["scene.discard"] => server.discard().map_err(|it| it.to_string())?,
        [verb, ..] if line::verb(verb).is_some() => {
            let edits = line::parse(text, server.scene())?;
            server.apply(edits).map_err(|it| it.to_string())?;
        }
        _ => {
            return Err(
                "a server knows world.cheats [0|1], room.who, room.role NAME admin|guest, \
                        room.kick NAME, room.invites, editor.pending, scene.discard, echo TEXT, quit, and the \
                        lines that edit the map"
                    .to_owned(),
            );
        }
    }
    Ok(None)
}
