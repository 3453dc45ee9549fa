//! `dh run`: console lines from a file or standard input, each finished before the next is read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::Args;
use dh_content::Diagnostic;
use dh_engine::{Preferences, Script};
use encoding_rs_io::DecodeReaderBytesBuilder;
use glam::UVec2;

use super::{Program, Status, join, parse_size, print, session};

/// A longer line is refused without being read to its end.
const LONGEST_LINE: u64 = 64 << 20;

/// The pause between the frames of a networked session that waits for its next line.
const IDLE_FRAME: Duration = Duration::from_millis(25);

#[derive(Args)]
pub(super) struct Run {
    /// A .dh-map file or a barcode. With --join there is none, and the script comes first
    #[arg(required_unless_present = "join")]
    map: Option<String>,
    /// A file of console lines [default: standard input]
    #[arg(conflicts_with = "join")]
    script: Option<PathBuf>,
    /// Runs the lines in the room of this invite
    #[arg(long, value_name = "INVITE")]
    join: Option<String>,
    /// With --join, the folder of this machine's pallets, in which Save and Build find the source
    #[arg(long, value_name = "DIR", requires = "join")]
    workspace: Option<PathBuf>,
    /// The size that the window would have, in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    size: UVec2,
    /// The interface's scale
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_scale)]
    scale: f32,
    /// Goes on after a refused line. The status is still 1
    #[arg(long)]
    keep_going: bool,
    /// Asks the questions and follows the files, as a window does
    #[arg(long)]
    ask: bool,
    #[command(flatten)]
    reloading: session::Reloading,
}

impl Run {
    pub(super) fn run(mut self, program: Program) -> Status {
        if self.join.is_some() {
            self.script = self.map.take().map(PathBuf::from);
        }
        let name = self.script.as_deref().unwrap_or(Path::new("stdin"));
        let input: Box<dyn Read + Send> = match &self.script {
            Some(file) => {
                Box::new(File::open(file).map_err(|error| Diagnostic::error(file, error))?)
            }
            None => Box::new(io::stdin()),
        };
        let folders = program.folders()?;
        let preferences = Preferences::open(&folders.config);
        let failure = match self.ask {
            true => session::Failure::Offers,
            false => session::Failure::Ends,
        };
        let client = match (&self.join, self.map.as_deref().unwrap_or_default()) {
            (Some(invite), _) => {
                join::client(&folders, invite, self.workspace.as_deref(), preferences)?
            }
            (None, map) => session::client(&folders, map, preferences, &self.reloading, failure)?,
        };
        let client = program.equip(client)?;
        let mut script = if self.ask {
            Script::answering(client.with_live_sources(), self.size, self.scale)
        } else {
            Script::new(client, self.size, self.scale)
        };

        let mut input =
            BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(input));
        let mut status = ExitCode::SUCCESS;
        let mut line = String::new();
        for number in 1.. {
            let at_line =
                |cause: &dyn std::fmt::Display| Diagnostic::error(name, cause).at_line(number);
            line.clear();
            let read = || (&mut input).take(LONGEST_LINE).read_line(&mut line);
            match serve_while(&mut script, read).map_err(|error| at_line(&error))? as u64 {
                0 => break,
                LONGEST_LINE => return Err(at_line(&"the line is longer than 64 MiB").into()),
                _ => {}
            }
            match script.run(line.trim()) {
                Ok(Some(answer)) => print(answer)?,
                Ok(None) if script.has_quit() => break,
                Ok(None) => {}
                Err(refusal) if self.keep_going => {
                    eprintln!("{}", at_line(&refusal));
                    status = ExitCode::FAILURE;
                }
                Err(refusal) => return Err(at_line(&refusal).into()),
            }
        }
        Ok(status)
    }
}

/// Waits for `read`. A session in a room with other machines goes on running frames meanwhile.
fn serve_while<T: Send>(script: &mut Script, read: impl FnOnce() -> T + Send) -> T {
    if !script.is_networked() {
        return read();
    }
    std::thread::scope(|scope| {
        let (reading, done) = mpsc::channel::<()>();
        let reader = scope.spawn(move || {
            let _until_read = reading;
            read()
        });
        while done.recv_timeout(IDLE_FRAME) == Err(RecvTimeoutError::Timeout) {
            script.idle();
        }
        reader.join().expect("reading does not panic")
    })
}

fn parse_scale(text: &str) -> Result<f32, String> {
    let scale = text
        .parse::<f32>()
        .ok()
        .filter(|scale| (0.5..=4.0).contains(scale));
    scale.ok_or_else(|| "it is a number from 0.5 to 4".to_owned())
}
