//! Faults on purpose, which show that each kind is noticed.

use std::fs;

use glam::Vec3;
use halcyon::wgpu;

use crate::desk::Desk;
use crate::fault::Checked;
use crate::home;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Sabotage {
    Panic,
    /// A panic on another thread, which nobody joins
    Thread,
    Abort,
    Hang,
    /// A NaN in the camera
    Nan,
    /// A validation error
    Gpu,
    /// A file that is not the live map
    Save,
    Leak,
}

impl Sabotage {
    pub(crate) fn commit(self, desk: &mut Desk) -> Checked {
        match self {
            Self::Panic => panic!("sabotage"),
            Self::Thread => drop(std::thread::spawn(|| panic!("sabotage")).join()),
            Self::Abort => drop(std::hint::black_box(vec![0_u8; 1 << 32])),
            Self::Hang => loop {
                std::thread::park();
            },
            Self::Nan => {
                desk.game().view.camera.eye = Vec3::NAN;
                desk.check_numbers()?;
            }
            Self::Gpu => drop(
                desk.host
                    .gpu()?
                    .device
                    .create_buffer(&wgpu::BufferDescriptor {
                        label: Some("sabotage"),
                        size: 4,
                        usage: wgpu::BufferUsages::empty(),
                        mapped_at_creation: false,
                    }),
            ),
            Self::Save => {
                let maps = desk.workspace.default_workspace().join("park");
                for (path, _) in home::FILES.iter().filter(|it| it.0.ends_with(".dh-map")) {
                    let text = fs::read_to_string(maps.join(path))?;
                    fs::write(maps.join(path), text.replace("[0, 0, ", "[0, 1, ") + "\n")?;
                }
            }
            Self::Leak => drop(std::hint::black_box(vec![0_u8; 16 << 20].leak().len())),
        }
        Ok(())
    }
}
