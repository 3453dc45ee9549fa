//! Tells Cargo that the core pallet's sources are compiled into this crate.

fn main() {
    println!("cargo::rerun-if-changed=core");
}
