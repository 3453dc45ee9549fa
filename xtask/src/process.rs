//! Starts cargo and the programs that it builds.

use std::env;
use std::fs::DirBuilder;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

/// Why a task stopped, and the status to exit with.
pub(crate) struct Failure {
    pub(crate) message: String,
    pub(crate) status: u8,
}

impl Failure {
    pub(crate) fn usage(usage: &str) -> Self {
        Self {
            message: format!("usage: {usage}"),
            status: 2,
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { message, status: 1 }
    }
}

/// Runs a command to its end. A failure carries the command's own exit status.
pub(crate) fn run(command: &mut Command) -> Result<(), Failure> {
    let status = command.status();
    judge(command, status)
}

/// Runs a command likewise, and returns what it printed.
pub(crate) fn output(command: &mut Command) -> Result<String, Failure> {
    let mut printed = Vec::new();
    let status = command.stderr(Stdio::inherit()).output().map(|output| {
        printed = output.stdout;
        output.status
    });
    judge(command, status)?;
    Ok(String::from_utf8_lossy(&printed).into_owned())
}

fn judge(command: &Command, status: std::io::Result<ExitStatus>) -> Result<(), Failure> {
    let program = Path::new(command.get_program()).display();
    let status = status.map_err(|error| format!("cannot start {program}: {error}"))?;
    if status.success() {
        return Ok(());
    }
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Err(Failure {
        message: format!("{program} failed ({status})"),
        status: code.unwrap_or(1),
    })
}

/// The cargo that started us.
pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // These describe xtask's own package. Build scripts that watch them would run again each
    // time that a plain cargo command follows a task.
    for (variable, _) in env::vars_os() {
        let name = variable.to_string_lossy();
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&variable);
        }
    }
    cargo
}

/// Every task builds the whole workspace with the same features. Anything else, `cargo run` too,
/// would give the dependencies other features and build them twice.
pub(crate) fn cargo_on_all(verb: &str) -> Command {
    let mut cargo = cargo();
    cargo.args([verb, "--workspace", "--features", "dh-editor/gamepad"]);
    cargo
}

/// Builds one of the workspace's programs in the dev profile, and returns its path.
pub(crate) fn build_program(name: &str) -> Result<PathBuf, Failure> {
    run(cargo_on_all("build").args(["--bin", name]))?;
    Ok(build_folder()?.join(format!("{name}{}", env::consts::EXE_SUFFIX)))
}

/// Gives the command an `XDG_RUNTIME_DIR` if it has none, since Mesa prints errors without one.
pub(crate) fn provide_runtime_folder(command: &mut Command) -> Result<(), Failure> {
    if !cfg!(target_os = "linux") || is_set("XDG_RUNTIME_DIR") {
        return Ok(());
    }
    let folder = build_folder()?.join("runtime");
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&folder)
        .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    command.env("XDG_RUNTIME_DIR", folder);
    Ok(())
}

/// Whether an environment variable holds anything.
pub(crate) fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// The dev profile's output folder. Ours is in it, wherever cargo was told to put it.
pub(crate) fn build_folder() -> Result<PathBuf, Failure> {
    let mut path =
        env::current_exe().map_err(|error| format!("cannot find the target folder: {error}"))?;
    path.pop();
    Ok(path)
}
