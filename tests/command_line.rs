//! The commands that need no session, and the exit statuses.

use std::fs;

use crate::harness::{QUAY, Scratch, imported_shed, write_shed};

#[test]
fn a_new_pallet_checks_builds_and_runs() {
    let scratch = Scratch::empty();
    let made = scratch.command(&["new", "my harbour"]);
    assert_eq!(made.status, 0, "{made:?}");
    scratch.write("script.txt", "wait 1\npawn.get");
    for arguments in [
        &["check", "my harbour"][..],
        &["build", "my harbour", "--out", "h.pallet"],
        &["run", made.out.trim(), "script.txt"],
    ] {
        let done = scratch.command(arguments);
        assert_eq!((done.status, done.said.as_str()), (0, ""), "{arguments:?}");
    }
    assert!(scratch.path("h.pallet").is_file());
}

#[test]
fn wrong_usage_is_status_two() {
    let scratch = Scratch::with_map(QUAY);
    for arguments in [
        &["render", "port/maps/quay.dh-map"][..],
        &["run", "x", "--size", "0x9"],
        &["import"],
        &["--nonsense"],
    ] {
        assert_eq!(scratch.command(arguments).status, 2, "{arguments:?}");
    }
}

#[test]
fn a_malformed_map_is_refused_by_line_by_every_command() {
    let broken = QUAY.replace("[0.5, 2, 0.5]", "[0.5, two, 0.5]");
    let scratch = Scratch::with_map(&broken);
    let map = "port/maps/quay.dh-map";
    for arguments in [
        &["check", map][..],
        &["build", "port"],
        &["run", map],
        &["render", map, "--out", "a.png"],
        &[map],
    ] {
        let done = scratch.command(arguments);
        assert!(
            done.status == 1 && done.said.contains("quay.dh-map(13"),
            "{arguments:?}: {done:?}"
        );
    }
    assert_eq!(scratch.source(), broken);
}

#[test]
fn a_model_that_is_missing_or_cut_short_is_named() {
    let scratch = imported_shed();
    let model = fs::read_dir(scratch.path("port/models"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::rename(model, scratch.path("elsewhere")).unwrap();
    let done = scratch.command(&["check", "port"]);
    assert!(done.status == 1 && done.said.contains("shed"), "{done:?}");

    let scratch = Scratch::empty();
    write_shed(&scratch);
    scratch.write("shed data.bin", [0; 10]);
    scratch.write("cut.glb", b"glTF\x02\0\0\0\xff\xff\0\0\x10\0\0\0JSON{");
    for model in ["shed.gltf", "cut.glb"] {
        let done = scratch.command(&["import", model, "--into", "port"]);
        assert!(done.status == 1 && done.said.contains(model), "{done:?}");
        assert!(!scratch.path("port/models").exists());
    }
}

#[test]
fn a_core_map_opens_and_cannot_be_saved() {
    let scratch = Scratch::empty();
    scratch.write(
        "script.txt",
        "map.set lighting.sky.intensity 2\neditor.save",
    );
    let done = scratch.command(&["run", "core:maps/flat-map", "script.txt"]);
    assert!(
        done.status == 1 && done.said.contains("script.txt(2): "),
        "{done:?}"
    );
}

#[test]
fn check_tells_a_sound_compiled_pallet_from_a_damaged_one() {
    let scratch = Scratch::with_map(QUAY);
    scratch.command(&["build", "port", "--out", "port.pallet"]);
    assert_eq!(scratch.command(&["check", "port.pallet"]).status, 0);
    let mut bytes = fs::read(scratch.path("port.pallet")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    scratch.write("port.pallet", bytes);
    let done = scratch.command(&["check", "port.pallet"]);
    assert!(
        done.status == 1 && done.said.contains("damaged"),
        "{done:?}"
    );
}

#[test]
fn bash_completes_commands_and_flags_from_our_script() {
    let scratch = Scratch::empty();
    scratch.write("dh.bash", &scratch.command(&["completions", "bash"]).out);
    let complete = |words: &str| {
        let script = format!(
            "source \"$0\"; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _dh dh \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        let mut bash = std::process::Command::new("bash");
        let output = bash
            .args(["-c", &script])
            .arg(scratch.path("dh.bash"))
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert_eq!(complete("dh imp"), "import\n");
    assert_eq!(complete("dh bake --dev"), "--device\n");
}

/// A driver's destructors crash a thread that is still drawing. This library's crash outright.
#[test]
#[cfg(target_os = "linux")]
fn the_end_of_the_program_runs_no_drivers_destructors() {
    use std::process::Command;

    let scratch = Scratch::with_map(QUAY);
    let driver = r#"extern "C" fn crash() { std::process::abort() }
        #[used] #[unsafe(link_section = ".fini_array")] static END: extern "C" fn() = crash;"#;
    scratch.write("driver.rs", driver);
    let built = Command::new("rustc")
        .args(["--edition=2024", "--crate-type=cdylib", "driver.rs"])
        .current_dir(scratch.path(""))
        .status();
    assert!(built.expect("rustc is needed").success());
    // The loader splits a path at its spaces.
    let status = |program: &mut Command| {
        let program = program.env("LD_PRELOAD", "./libdriver.so");
        program
            .current_dir(scratch.path(""))
            .status()
            .unwrap()
            .code()
    };
    assert_eq!(status(&mut Command::new("true")), None);
    assert_eq!(status(scratch.dh().args(["check", "port"])), Some(0));
    assert_eq!(status(scratch.dh().args(["check", "nowhere"])), Some(1));
}

/// No code names the allocator, so it is linked only if it answers for `malloc`.
#[cfg(target_os = "linux")]
#[test]
fn mimalloc_stands_in_for_malloc() {
    let scratch = Scratch::empty();
    let mut command = scratch.dh();
    let output = command
        .arg("--version")
        .env("MIMALLOC_VERBOSE", "1")
        .output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(said.contains("mimalloc: reserved"), "{said}");
}
