//! Embree 3, loaded at run time so that the benchmark runs without it too.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};

use glam::Vec3;
use libloading::Library;

use crate::Outcome;

type Handle = *mut c_void;
type Release = unsafe extern "C" fn(Handle);
type Intersect = unsafe extern "C" fn(Handle, *mut Context, *mut RayHit);

const NAMES: [&str; 3] = ["libembree3.so.3", "libembree3.3.dylib", "embree3.dll"];
const TRIANGLE_GEOMETRY: u32 = 0;
const INDEX_BUFFER: (u32, u32) = (0, 0x5003);
const VERTEX_BUFFER: (u32, u32) = (1, 0x9003);
const NOTHING: u32 = u32::MAX;

/// Embree's `RTCBuildQuality`.
#[derive(Clone, Copy)]
pub(crate) enum Quality {
    /// Its default: binned, with no triangle cut.
    Medium = 1,
    /// With spatial splits.
    High = 2,
}

/// Embree's `RTCIntersectContext`, for incoherent rays.
#[repr(C)]
struct Context {
    flags: u32,
    filter: usize,
    instance: u32,
    least_width: f32,
}

/// Embree's `RTCRayHit`.
#[derive(Default)]
#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask: u32,
    id_and_flags: [u32; 2],
    normal_and_weights: [f32; 5],
    triangle: u32,
    geometry: u32,
    instance: u32,
}

/// A committed scene.
pub(crate) struct Embree {
    scene: Handle,
    intersect: Intersect,
    release: Release,
}

/// The library, if it is installed. It stays loaded, since its threads outlive its scenes.
pub(crate) fn library() -> Option<&'static Library> {
    // SAFETY: Embree's initialisers ask nothing of the program that loads it.
    let found = NAMES
        .iter()
        .find_map(|name| unsafe { Library::new(name) }.ok());
    found.map(|library| &*Box::leak(Box::new(library)))
}

impl Embree {
    pub(crate) fn new(
        library: &'static Library,
        triangles: &[[Vec3; 3]],
        quality: Quality,
    ) -> Outcome<Self> {
        macro_rules! call {
            ($name:ident($($value:expr => $kind:ty),*) $(-> $result:ty)?) => {
                library.get::<unsafe extern "C" fn($($kind),*) $(-> $result)?>(
                    stringify!($name).as_bytes(),
                )?($($value),*)
            };
        }
        const DEFAULTS: &CStr = c"";
        // SAFETY: the signatures are those of Embree 3's headers. No handle is used after its
        // release, and each buffer is filled with as many items as it was made for.
        unsafe {
            let device = call!(rtcNewDevice(DEFAULTS.as_ptr() => *const c_char) -> Handle);
            let scene = call!(rtcNewScene(device => Handle) -> Handle);
            let mesh = call!(rtcNewGeometry(device => Handle, TRIANGLE_GEOMETRY => u32) -> Handle);
            let fill = |(kind, format): (u32, u32), items: &[[u32; 3]]| -> Outcome {
                let buffer = call!(rtcSetNewGeometryBuffer(
                    mesh => Handle, kind => u32, 0 => u32, format => u32,
                    size_of::<[u32; 3]>() => usize, items.len() => usize
                ) -> *mut [u32; 3]);
                if buffer.is_null() {
                    return Err("Embree made no buffer".into());
                }
                buffer.copy_from_nonoverlapping(items.as_ptr(), items.len());
                Ok(())
            };
            let indices: Vec<u32> = (0..3 * triangles.len() as u32).collect();
            fill(VERTEX_BUFFER, bytemuck::cast_slice(triangles))?;
            fill(INDEX_BUFFER, indices.as_chunks().0)?;
            call!(rtcCommitGeometry(mesh => Handle));
            call!(rtcAttachGeometry(scene => Handle, mesh => Handle) -> u32);
            call!(rtcReleaseGeometry(mesh => Handle));
            call!(rtcSetSceneBuildQuality(scene => Handle, quality as u32 => u32));
            call!(rtcCommitScene(scene => Handle));
            let error = call!(rtcGetDeviceError(device => Handle) -> u32);
            call!(rtcReleaseDevice(device => Handle));
            if error != 0 {
                return Err(format!("Embree failed with error {error}").into());
            }
            Ok(Self {
                scene,
                intersect: *library.get(b"rtcIntersect1")?,
                release: *library.get(b"rtcReleaseScene")?,
            })
        }
    }

    /// The distance to the first hit.
    pub(crate) fn nearest(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let mut context = Context {
            flags: 0,
            filter: 0,
            instance: NOTHING,
            least_width: 0.0,
        };
        let mut ray = RayHit {
            origin: origin.into(),
            direction: direction.into(),
            far: f32::INFINITY,
            mask: u32::MAX,
            geometry: NOTHING,
            instance: NOTHING,
            ..RayHit::default()
        };
        // SAFETY: the scene is committed, and the two structures are laid out as Embree's are.
        unsafe { (self.intersect)(self.scene, &mut context, &mut ray) };
        (ray.geometry != NOTHING).then_some(ray.far)
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        // SAFETY: this is the scene's only handle.
        unsafe { (self.release)(self.scene) };
    }
}
