//! `dh run`: console lines from a file or standard input, each finished before the next is read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use dh_content::Diagnostic;
use dh_engine::{Folders, Preferences, Script};
use encoding_rs_io::DecodeReaderBytesBuilder;
use glam::UVec2;

use super::{Status, parse_size, print, session};

/// A longer line is refused without being read to its end.
const LONGEST_LINE: u64 = 64 << 20;

#[derive(Args)]
pub(super) struct Run {
    /// A .dh-map file or a barcode
    map: String,
    /// A file of console lines [default: standard input]
    script: Option<PathBuf>,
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
    pub(super) fn run(self) -> Status {
        let name = self.script.as_deref().unwrap_or(Path::new("stdin"));
        let input: Box<dyn Read> = match &self.script {
            Some(file) => {
                Box::new(File::open(file).map_err(|error| Diagnostic::error(file, error))?)
            }
            None => Box::new(io::stdin()),
        };
        let folders = Folders::of_user()?;
        let preferences = Preferences::open(&folders.config);
        let failure = match self.ask {
            true => session::Failure::Offers,
            false => session::Failure::Ends,
        };
        let client = session::client(&folders, &self.map, preferences, &self.reloading, failure)?;
        let mut script = if self.ask {
            Script::answering(client, self.size, self.scale)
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
            match (&mut input)
                .take(LONGEST_LINE)
                .read_line(&mut line)
                .map_err(|error| at_line(&error))? as u64
            {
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

fn parse_scale(text: &str) -> Result<f32, String> {
    let scale = text
        .parse::<f32>()
        .ok()
        .filter(|scale| (0.5..=4.0).contains(scale));
    scale.ok_or_else(|| "it is a number from 0.5 to 4".to_owned())
}
