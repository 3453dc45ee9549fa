//! Save on real files.

use std::fs;
use std::path::Path;

use dh_content::source::read_text;
use dh_content::{Property, Registry, SaveError, create_atomically, limits, save_map};

use crate::{changes, read, set};

const MAP: &str =
    "\u{feff}{ \"objects\": [{ \"$type\": \"folder\", \"id\": \"a\", \"name\": \"Old\" }] }";

fn rename(file: &Path) -> Result<(), SaveError> {
    let mut after = read(MAP);
    set(&mut after, 0, Property::Name, "\"New\"");
    save_map(
        file,
        "demo",
        &Registry::standard(),
        &changes(&read(MAP), &after),
    )
    .map(drop)
}

#[test]
fn utf16_is_saved_as_utf8_with_its_mark() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("café yard.dh-map");
    fs::write(
        &file,
        MAP.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    )
    .unwrap();
    rename(&file).unwrap();
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        MAP.replace("Old", "New")
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("yard.dh-map");
    fs::write(&file, MAP).unwrap();
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    let refusal = rename(&file).unwrap_err().to_string();
    assert!(
        refusal.ends_with("yard.dh-map: cannot be written: the file is read-only"),
        "{refusal}"
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), MAP);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&file, MAP).unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o660)).unwrap();
    symlink("real", &link).unwrap();
    rename(&link).unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("New"));
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o660
    );
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::SOURCE_BYTES + 1).unwrap();
    assert!(
        read_text(file.path())
            .unwrap_err()
            .message
            .contains("256 MiB")
    );
}

/// The map is a pipe, which holds the Save inside its read until the file has been replaced.
#[cfg(unix)]
#[test]
fn a_write_between_the_read_and_the_rename_is_kept() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let (file, newer) = (
        folder.path().join("yard.dh-map"),
        folder.path().join("newer"),
    );
    let made = std::process::Command::new("mkfifo").arg(&file).status();
    assert!(made.unwrap().success());
    let theirs = format!("{MAP} // theirs");
    fs::write(&newer, &theirs).unwrap();
    std::thread::scope(|scope| {
        let save = scope.spawn(|| rename(&file));
        let mut pipe = fs::File::options().write(true).open(&file).unwrap();
        pipe.write_all(MAP.as_bytes()).unwrap();
        fs::rename(&newer, &file).unwrap();
        drop(pipe);
        save.join().unwrap().unwrap();
    });
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        theirs.replace("Old", "New")
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_save_sweeps_up_after_a_killed_one_and_takes_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let names = [
        "yard.dh-map",
        ".yard.dh-map.backup",
        ".dh-unfinished-living",
        ".dh-unfinished-killed",
    ];
    let files = names.map(|name| folder.path().join(name));
    files.iter().for_each(|file| fs::write(file, MAP).unwrap());
    let writer = fs::File::open(&files[2]).unwrap();
    writer.lock().unwrap();
    rename(&files[0]).unwrap();
    assert_eq!(files.map(|file| file.exists()), [true, true, true, false]);
}

#[test]
fn a_new_file_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("yard.dh-map");
    create_atomically(&file, b"first").unwrap();
    let refusal = create_atomically(&file, b"second").unwrap_err();
    assert_eq!(refusal.message, "already exists");
    assert_eq!(fs::read(&file).unwrap(), b"first");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
