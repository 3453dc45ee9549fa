//! Starts the monkey in a process of its own, whose every folder is a temporary one.

use std::process::Command;
use std::{env, fs, io};

use crate::fault;

/// Whether the run met no fault. If it did, its folder is kept.
pub(crate) fn run(seed: u64) -> io::Result<bool> {
    let folder = tempfile::Builder::new().prefix("dh-monkey-").tempdir()?;
    let root = folder.path().canonicalize()?;
    // The editor looks for a checkout above its program, and would save core's maps into it.
    let program = root.join(format!("dh-monkey{}", env::consts::EXE_SUFFIX));
    let built = env::current_exe()?;
    fs::hard_link(&built, &program).or_else(|_| fs::copy(&built, &program).map(drop))?;
    // It is the whole `PATH`, so neither git nor a file manager can be started.
    let bare = root.join("system/user");
    fs::create_dir_all(&bare)?;

    let mut monkey = Command::new(&program);
    monkey.args(env::args_os().skip(1));
    monkey.arg("--caged").arg(&root).current_dir(&bare);
    for variable in ["PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME"] {
        monkey.env(variable, &bare);
    }
    let status = monkey.status()?;
    if status.success() {
        return Ok(true);
    }
    // An abort, such as a stack overflow, leaves the monkey no chance to report.
    if status.code() != Some(1) {
        eprintln!("FAULT with seed {seed}: the process died ({status})");
        eprintln!("{}", fault::last_steps(&root));
    }
    fs::remove_file(program)?;
    eprintln!("Its files are kept in {}", folder.keep().display());
    Ok(false)
}
