//! `cargo xtask capture`: plays timelines offscreen on a fixed clock, and writes or checks their pictures.

mod contact_sheet;
mod files;
mod subjects;
mod timeline;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use halcyon::Difference;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};

use timeline::Frame;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Plays capture timelines, and writes their frames and a contact sheet.
#[derive(Parser)]
#[command(bin_name = "cargo xtask capture")]
struct Arguments {
    /// The one timeline to play [default: all of them]
    name: Option<String>,
    /// Compares each kept picture with what is drawn now, and replaces none
    #[arg(long)]
    check: bool,
    /// The folder of the timelines and their kept pictures
    #[arg(long, default_value = env!("CARGO_MANIFEST_DIR"))]
    folder: PathBuf,
    /// Where frames, contact sheets and differences go [default: `captures` in the build folder]
    #[arg(long)]
    out: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Whether every picture that was checked still holds.
fn run(arguments: &Arguments) -> Result<bool> {
    let out = match &arguments.out {
        Some(out) => out.clone(),
        None => std::env::current_exe()?.with_file_name("captures"),
    };
    let mut holds = true;
    for (name, file) in timelines(&arguments.folder, arguments.name.as_deref())? {
        let out = out.join(name);
        fs::create_dir_all(&out)?;
        let frames = timeline::play(&file, &out)?;
        for frame in frames.iter().filter(|frame| frame.kept) {
            holds &= keep(frame, &arguments.folder, &out, arguments.check)?;
        }
        let sheet = out.join("contact-sheet.png");
        contact_sheet::draw(&frames)?.save(&sheet)?;
        println!("{}", sheet.display());
    }
    Ok(holds)
}

fn timelines(folder: &Path, only: Option<&str>) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let file = entry?.path();
        let name = file
            .file_name()
            .and_then(|name| name.to_str()?.strip_suffix(".timeline"));
        if let Some(name) = name.filter(|name| only.is_none_or(|only| only == *name)) {
            found.push((name.to_owned(), file.clone()));
        }
    }
    found.sort();
    if found.is_empty() {
        return Err(format!(
            "{}: there is no {}.timeline",
            folder.display(),
            only.unwrap_or("*")
        )
        .into());
    }
    Ok(found)
}

/// A kept picture that still holds is left alone, so that it makes no noise in the history.
fn keep(frame: &Frame, folder: &Path, out: &Path, check: bool) -> Result<bool> {
    let file = folder.join(format!("{}.png", frame.name));
    let difference =
        image::open(&file).map(|kept| Difference::between(&kept.into_rgba8(), &frame.picture));
    match difference {
        Ok(difference) if difference.is_within_tolerance() => return Ok(true),
        _ if !check => write_small(&frame.picture, &file)?,
        Ok(difference) => {
            let marked = out.join(format!("{}.difference.png", frame.name));
            difference.picture().save(&marked)?;
            eprintln!("{}: {difference}; see {}", file.display(), marked.display());
        }
        Err(error) => eprintln!("{}: {error}", file.display()),
    }
    Ok(!check)
}

fn write_small(picture: &RgbaImage, file: &Path) -> Result<()> {
    let output = std::io::BufWriter::new(fs::File::create(file)?);
    let encoder = PngEncoder::new_with_quality(output, CompressionType::Best, FilterType::Adaptive);
    DynamicImage::from(picture.clone())
        .into_rgb8()
        .write_with_encoder(encoder)?;
    println!("{}", file.display());
    Ok(())
}
