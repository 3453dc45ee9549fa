//! Compiles the kernels to SPIR-V, so that building needs no Vulkan SDK.

use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

const FOLDER: &str = "src/trace/gpu";
const KERNELS: [(&str, &[&str]); 2] = [
    ("trace", &["queue", "surfaces", "trace"]),
    (
        "shade",
        &["queue", "surfaces", "sequence", "lights", "shade"],
    ),
];

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo names the output folder"));
    for (name, files) in KERNELS {
        let read = |file: &&str| {
            let path = format!("{FOLDER}/{file}.wgsl");
            println!("cargo::rerun-if-changed={path}");
            fs::read_to_string(path).expect("the kernel's source is there")
        };
        let source: String = files.iter().map(read).collect();
        let words = compile(&source).unwrap_or_else(|error| panic!("{name}: {error}"));
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        fs::write(out.join(format!("{name}.spv")), bytes).expect("the output folder is writable");
    }
}

fn compile(source: &str) -> Result<Vec<u32>, String> {
    let module = naga::front::wgsl::parse_str(source).map_err(|it| it.emit_to_string(source))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = (validator.validate(&module)).map_err(|it| it.emit_to_string(source))?;
    // The kernels index only with what the baker itself built, so the guards for strangers' shaders are off.
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        emit_int_div_checks: false,
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    spv::write_vec(&module, &info, &options, None).map_err(|it| it.to_string())
}
