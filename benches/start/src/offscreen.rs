//! A start with no window, for a GPU that has no display. It ends when the picture has been drawn.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::{Outcome, Running, Start, bare};

/// A picture of the interface alone packs into far less.
const BYTES_OF_A_LEVEL: u64 = 500_000;

pub(crate) fn turn(mut ours: Command, mut bare: Command) -> Outcome<[Start; 2]> {
    let bare = start(bare.arg(bare::OFFSCREEN), "")?;
    let folder = tempfile::tempdir()?;
    let picture = folder.path().join("first.png");
    let lines = format!("editor\ncapture {picture:?}\necho drawn\n");
    let ours = start(ours.args(["run", "sample:maps/courtyard"]), &lines)?;
    match picture.metadata()?.len() >= BYTES_OF_A_LEVEL {
        true => Ok([ours, bare]),
        false => Err("the first picture shows no level".into()),
    }
}

/// A subject prints a line once it has drawn, and lives until its input ends.
fn start(command: &mut Command, lines: &str) -> Outcome<Start> {
    let began = Instant::now();
    let mut subject = Running(
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?,
    );
    let mut input = subject.0.stdin.take().expect("it is piped");
    input.write_all(lines.as_bytes())?;
    let mut output = BufReader::new(subject.0.stdout.take().expect("it is piped")).lines();
    output
        .next()
        .ok_or("a subject ended with nothing drawn")??;
    let (seconds, resident_mib) = (began.elapsed().as_secs_f64(), subject.resident_mib()?);
    drop(input);
    subject.0.wait()?;
    Ok(Start {
        seconds,
        resident_mib,
    })
}
