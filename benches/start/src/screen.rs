//! A black display with no window manager, and what can be seen on it.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, Window,
};
use x11rb::rust_connection::RustConnection;

use crate::{Outcome, Running, SIZE};

/// The side of the square that is looked at.
const PATCH: u16 = 64;

pub(crate) struct Screen {
    connection: RustConnection,
    display: String,
    _server: Running,
}

impl Screen {
    pub(crate) fn open() -> Outcome<Self> {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -noreset -screen 0".split(' '));
        command.arg(format!("{}x{}x24", SIZE[0], SIZE[1]));
        let server = command.stdout(Stdio::piped()).spawn();
        let mut server = Running(server.map_err(|error| format!("Xvfb: {error}"))?);
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().expect("it is piped")).read_line(&mut number)?;
        let display = format!(":{}", number.trim());
        Ok(Self {
            connection: x11rb::connect(Some(&display))?.0,
            display,
            _server: server,
        })
    }

    pub(crate) fn attach(&self, command: &mut Command) {
        command.env("DISPLAY", &self.display);
        command.env_remove("WAYLAND_DISPLAY");
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        // Xvfb shares no buffers with a GPU, so Mesa must be told to copy its pictures.
        command.env("MESA_VK_WSI_DEBUG", "sw");
    }

    /// How many colours other than black the middle of the screen has.
    pub(crate) fn colours(&self) -> Outcome<usize> {
        let [x, y] = SIZE.map(|side| ((side - PATCH) / 2) as i16);
        let format = ImageFormat::Z_PIXMAP;
        let image = (self.connection).get_image(format, self.root(), x, y, PATCH, PATCH, !0)?;
        let pixels = image.reply()?.data;
        let colours = pixels.chunks(4).map(|pixel| &pixel[..3]);
        Ok(BTreeSet::from_iter(colours.filter(|colour| *colour != [0; 3])).len())
    }

    pub(crate) fn window_titled(&self, words: &str) -> Outcome<Option<Window>> {
        for window in self.connection.query_tree(self.root())?.reply()?.children {
            let (name, any) = (AtomEnum::WM_NAME, AtomEnum::ANY);
            let title = (self.connection).get_property(false, window, name, any, 0, 256)?;
            if String::from_utf8_lossy(&title.reply()?.value).contains(words) {
                return Ok(Some(window));
            }
        }
        Ok(None)
    }

    /// Sends what a window manager does when the close box is clicked.
    pub(crate) fn close(&self, window: Window) -> Outcome<()> {
        let atom = |name: &[u8]| -> Outcome<u32> {
            Ok(self.connection.intern_atom(false, name)?.reply()?.atom)
        };
        let data = [atom(b"WM_DELETE_WINDOW")?, 0, 0, 0, 0];
        let message = ClientMessageEvent::new(32, window, atom(b"WM_PROTOCOLS")?, data);
        let sent = (self.connection).send_event(false, window, EventMask::NO_EVENT, message)?;
        Ok(sent.check()?)
    }

    fn root(&self) -> Window {
        self.connection.setup().roots[0].root
    }
}
