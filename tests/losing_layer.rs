//! A Vulkan layer that loses a surface or a device on request. `harness.rs` builds it as a library.
//!
//! Once `LOSING_LAYER_FOLDER` holds a file named `lose`, no picture can be had until another surface
//! is made, and the first one that is presented after that writes `recovered`. While it holds
//! `lose-device`, every submission fails.
//! Every `unsafe` here rests on the loader's layer interface, whose structures and calls it mirrors.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::path::PathBuf;
use std::sync::Mutex;

type Pointer = *mut c_void;
type Lookup = unsafe extern "system" fn(Pointer, *const c_char) -> Pointer;
type CreateInstance = unsafe extern "system" fn(*mut Chain, Pointer, *mut Pointer) -> i32;
type Create = unsafe extern "system" fn(Pointer, *mut Chain, Pointer, *mut Pointer) -> i32;
type Acquire = unsafe extern "system" fn(Pointer, u64, u64, u64, u64, *mut u32) -> i32;
type Present = unsafe extern "system" fn(Pointer, Pointer) -> i32;
type Submit = unsafe extern "system" fn(Pointer, u32, Pointer, u64) -> i32;

const DEVICE_LOST: i32 = -4;
const SURFACE_LOST: i32 = -1_000_000_000;
const LOADER_INSTANCE_INFO: i32 = 47;
const LOADER_DEVICE_INFO: i32 = 48;

/// Any structure's head, and the rest of the loader's own.
#[repr(C)]
struct Chain {
    kind: i32,
    next: *mut Chain,
    function: i32,
    link: *mut Link,
}

#[repr(C)]
struct Link {
    next: *mut Link,
    instance_lookup: Lookup,
    device_lookup: Option<Lookup>,
}

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Sound,
    Lost,
    Replaced,
}

static SURFACE: Mutex<Surface> = Mutex::new(Surface::Sound);
/// The next layer's lookups and functions, by name.
static BELOW: Mutex<BTreeMap<&CStr, usize>> = Mutex::new(BTreeMap::new());

fn file(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LOSING_LAYER_FOLDER").unwrap()).join(name)
}

fn below(name: &CStr) -> Pointer {
    BELOW.lock().unwrap()[name] as Pointer
}

/// Must be done while `handle` is being made. Later, a lookup leads back to the first layer.
unsafe fn remember(lookup: Lookup, own: &'static CStr, handle: Pointer, names: &[&'static CStr]) {
    let find = |&name: &&'static CStr| (name, unsafe { lookup(handle, name.as_ptr()) } as usize);
    let found: Vec<_> = names.iter().map(find).collect();
    let mut below = BELOW.lock().unwrap();
    below.extend(found);
    below.insert(own, lookup as usize);
}

/// Takes this layer's link off the loader's list.
unsafe fn take_link<'a>(mut chain: *mut Chain, kind: i32) -> &'a Link {
    unsafe {
        while (*chain).kind != kind || (*chain).function != 0 {
            chain = (*chain).next;
        }
        let link = &*(*chain).link;
        (*chain).link = link.next;
        link
    }
}

unsafe extern "system" fn create_instance(
    info: *mut Chain,
    allocator: Pointer,
    made: *mut Pointer,
) -> i32 {
    unsafe {
        let lookup = take_link(info, LOADER_INSTANCE_INFO).instance_lookup;
        let create = lookup(std::ptr::null_mut(), c"vkCreateInstance".as_ptr());
        let result = transmute::<Pointer, CreateInstance>(create)(info, allocator, made);
        let names = [c"vkCreateDevice", c"vkCreateXlibSurfaceKHR"];
        remember(lookup, c"vkGetInstanceProcAddr", *made, &names);
        result
    }
}

unsafe extern "system" fn create_device(
    adapter: Pointer,
    info: *mut Chain,
    allocator: Pointer,
    made: *mut Pointer,
) -> i32 {
    unsafe {
        let lookup = take_link(info, LOADER_DEVICE_INFO).device_lookup.unwrap();
        let create = transmute::<Pointer, Create>(below(c"vkCreateDevice"));
        let result = create(adapter, info, allocator, made);
        let names = [
            c"vkAcquireNextImageKHR",
            c"vkQueuePresentKHR",
            c"vkQueueSubmit",
        ];
        remember(lookup, c"vkGetDeviceProcAddr", *made, &names);
        result
    }
}

unsafe extern "system" fn create_surface(
    instance: Pointer,
    info: *mut Chain,
    allocator: Pointer,
    made: *mut Pointer,
) -> i32 {
    let mut surface = SURFACE.lock().unwrap();
    if *surface == Surface::Lost {
        *surface = Surface::Replaced;
    }
    let create = below(c"vkCreateXlibSurfaceKHR");
    unsafe { transmute::<Pointer, Create>(create)(instance, info, allocator, made) }
}

unsafe extern "system" fn acquire(
    device: Pointer,
    swap_chain: u64,
    timeout: u64,
    semaphore: u64,
    fence: u64,
    index: *mut u32,
) -> i32 {
    let mut surface = SURFACE.lock().unwrap();
    if std::fs::remove_file(file("lose")).is_ok() {
        *surface = Surface::Lost;
    }
    if *surface == Surface::Lost {
        return SURFACE_LOST;
    }
    unsafe {
        let next = transmute::<Pointer, Acquire>(below(c"vkAcquireNextImageKHR"));
        next(device, swap_chain, timeout, semaphore, fence, index)
    }
}

unsafe extern "system" fn present(queue: Pointer, info: Pointer) -> i32 {
    let next = below(c"vkQueuePresentKHR");
    let result = unsafe { transmute::<Pointer, Present>(next)(queue, info) };
    if result >= 0 && *SURFACE.lock().unwrap() == Surface::Replaced {
        std::fs::write(file("recovered"), "").unwrap();
    }
    result
}

unsafe extern "system" fn submit(queue: Pointer, count: u32, infos: Pointer, fence: u64) -> i32 {
    if file("lose-device").exists() {
        return DEVICE_LOST;
    }
    unsafe { transmute::<Pointer, Submit>(below(c"vkQueueSubmit"))(queue, count, infos, fence) }
}

#[unsafe(export_name = "vkGetInstanceProcAddr")]
unsafe extern "system" fn instance_lookup(handle: Pointer, name: *const c_char) -> Pointer {
    let name = unsafe { CStr::from_ptr(name) };
    match name.to_bytes() {
        b"vkGetInstanceProcAddr" => instance_lookup as Pointer,
        b"vkGetDeviceProcAddr" => device_lookup as Pointer,
        b"vkCreateInstance" => create_instance as Pointer,
        b"vkCreateDevice" => create_device as Pointer,
        b"vkCreateXlibSurfaceKHR" => create_surface as Pointer,
        _ => unsafe {
            transmute::<Pointer, Lookup>(below(c"vkGetInstanceProcAddr"))(handle, name.as_ptr())
        },
    }
}

#[unsafe(export_name = "vkGetDeviceProcAddr")]
unsafe extern "system" fn device_lookup(handle: Pointer, name: *const c_char) -> Pointer {
    let name = unsafe { CStr::from_ptr(name) };
    match name.to_bytes() {
        b"vkGetDeviceProcAddr" => device_lookup as Pointer,
        b"vkAcquireNextImageKHR" => acquire as Pointer,
        b"vkQueuePresentKHR" => present as Pointer,
        b"vkQueueSubmit" => submit as Pointer,
        _ => unsafe {
            transmute::<Pointer, Lookup>(below(c"vkGetDeviceProcAddr"))(handle, name.as_ptr())
        },
    }
}
