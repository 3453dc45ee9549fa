//! The editor in Dear ImGui: a dock space, a list clipper and `DragScalarN`.
//!
//! It calls the C interface, so that no cost of the Rust wrapper is put down to Dear ImGui.

// Every call is made on one thread with this file's context current, on pointers that outlive it.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_void};
use std::io::Write;
use std::ptr::{null, null_mut};

use dear_imgui_rs::sys::*;

use crate::editor::{
    CONTROL_HEIGHT, Census, Document, FONT_SIZE, GAP, INSPECTOR_WIDTH, Input, LABEL_WIDTH,
    LIST_ROWS, LIST_WIDTH, MENUS, Property, ROW_PITCH, Subject, WINDOW,
};

const DOCK_SPACE: ImGuiID = 1;
/// Dear ImGui scrolls five lines for a notch of the wheel.
const NOTCH: f32 = 5.0 * FONT_SIZE;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn free(pointer: *mut c_void);
}

unsafe extern "C" fn allocate(size: usize, _: *mut c_void) -> *mut c_void {
    measure::count_allocation();
    unsafe { malloc(size) }
}

unsafe extern "C" fn release(pointer: *mut c_void, _: *mut c_void) {
    unsafe { free(pointer) }
}

/// Only one may exist at a time.
pub(crate) struct Editor {
    context: *mut ImGuiContext,
    menus: [CString; 4],
    is_docked: bool,
    name: Vec<u8>,
}

impl Editor {
    pub(crate) fn new() -> Self {
        let context = unsafe {
            igSetAllocatorFunctions(Some(allocate), Some(release), null_mut());
            let context = igCreateContext(null_mut());
            let io = &mut *igGetIO_Nil();
            io.IniFilename = null();
            io.DisplaySize = pair(WINDOW[0], WINDOW[1]);
            io.DeltaTime = 1.0 / 60.0;
            io.ConfigFlags |= ImGuiConfigFlags_DockingEnable;
            io.ConfigDebugHighlightIdConflicts = false;
            io.BackendFlags |=
                ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
            let style = &mut *igGetStyle();
            style.FontSizeBase = FONT_SIZE;
            style.FramePadding.y = (CONTROL_HEIGHT - FONT_SIZE) / 2.0;
            style.ItemSpacing.y = GAP;
            context
        };
        Self {
            context,
            menus: MENUS.map(|menu| CString::new(menu).expect("no menu has a NUL")),
            is_docked: false,
            name: Vec::new(),
        }
    }

    unsafe fn describe(&mut self, document: &mut Document, census: &mut Option<&mut Census>) {
        unsafe {
            if igBeginMainMenuBar() {
                for menu in &self.menus {
                    if igBeginMenu(menu.as_ptr(), true) {
                        igMenuItem_Bool(c"Close".as_ptr(), null(), false, true);
                        igEndMenu();
                    }
                    count(1, census);
                }
                igEndMainMenuBar();
            }
            if !std::mem::replace(&mut self.is_docked, true) {
                dock();
            }
            igDockSpaceOverViewport(DOCK_SPACE, null(), 0, null());
            self.list(&mut document.selected, census);
            let (right, row_end) = inspector(c"First", &mut document.inspectors[0], census);
            inspector(c"Second", &mut document.inspectors[1], census);
            if let Some(census) = census {
                census.divider = right + (*igGetStyle()).DockingSeparatorSize / 2.0;
                census.row_end = row_end;
            }
        }
    }

    unsafe fn list(&mut self, selected: &mut usize, census: &mut Option<&mut Census>) {
        unsafe {
            if igBegin(c"Objects".as_ptr(), null_mut(), 0) {
                let mut clipper: ImGuiListClipper = std::mem::zeroed();
                ImGuiListClipper_Begin(&mut clipper, LIST_ROWS as i32, ROW_PITCH);
                while ImGuiListClipper_Step(&mut clipper) {
                    if let Some(census) = census {
                        census.first_row = clipper.DisplayStart as usize;
                    }
                    for index in clipper.DisplayStart as usize..clipper.DisplayEnd as usize {
                        self.name.clear();
                        write!(self.name, "Object {index}\0").expect("a vector takes any write");
                        let (name, size) = (self.name.as_ptr().cast(), pair(0.0, CONTROL_HEIGHT));
                        if igSelectable_Bool(name, index == *selected, 0, size) {
                            *selected = index;
                        }
                        count(1, census);
                    }
                }
            }
            igEnd();
        }
    }
}

impl Subject for Editor {
    fn frame(&mut self, input: Input, document: &mut Document, mut census: Option<&mut Census>) {
        unsafe {
            let io = igGetIO_Nil();
            match input {
                Input::None => {}
                Input::Move([x, y]) => ImGuiIO_AddMousePosEvent(io, x, y),
                Input::Button(_, pressed) => ImGuiIO_AddMouseButtonEvent(io, 0, pressed),
                Input::Scroll(pixels) => ImGuiIO_AddMouseWheelEvent(io, 0.0, -pixels / NOTCH),
            }
            igNewFrame();
            self.describe(document, &mut census);
            igRender();

            let data = &*igGetDrawData();
            // A renderer would upload these.
            for &texture in slice((*data.Textures).Data, (*data.Textures).Size) {
                if [ImTextureStatus_WantCreate, ImTextureStatus_WantUpdates]
                    .contains(&(*texture).Status)
                {
                    ImTextureData_SetStatus(texture, ImTextureStatus_OK);
                }
            }
            let Some(census) = census else { return };
            for &list in slice(data.CmdLists.Data, data.CmdLists.Size) {
                for vertex in slice((*list).VtxBuffer.Data, (*list).VtxBuffer.Size) {
                    let place = [vertex.pos.x, vertex.pos.y, vertex.uv.x, vertex.uv.y];
                    census.add_vertices(1, (place.map(f32::to_bits), vertex.col));
                }
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        unsafe { igDestroyContext(self.context) }
    }
}

unsafe fn dock() {
    unsafe {
        igDockBuilderAddNode(DOCK_SPACE, ImGuiDockNodeFlags_DockSpace);
        igDockBuilderSetNodeSize(DOCK_SPACE, pair(WINDOW[0], WINDOW[1]));
        let (mut left, mut rest) = (0, DOCK_SPACE);
        for (window, share) in [
            (c"Objects", LIST_WIDTH / WINDOW[0]),
            (c"First", INSPECTOR_WIDTH / (WINDOW[0] - LIST_WIDTH)),
        ] {
            igDockBuilderSplitNode(rest, ImGuiDir_Left, share, &mut left, &mut rest);
            igDockBuilderDockWindow(window.as_ptr(), left);
        }
        igDockBuilderDockWindow(c"Second".as_ptr(), rest);
        igDockBuilderFinish(DOCK_SPACE);
    }
}

/// Returns where the window ends, and where its rows do.
unsafe fn inspector(
    title: &CStr,
    properties: &mut [Property],
    census: &mut Option<&mut Census>,
) -> (f32, f32) {
    unsafe {
        if igBegin(title.as_ptr(), null_mut(), 0) {
            igPushItemWidth(-f32::MIN_POSITIVE);
            for (row, property) in (0..).zip(properties) {
                igPushID_Int(row);
                igAlignTextToFramePadding();
                let name = property.name.as_bytes().as_ptr_range();
                igTextUnformatted(name.start.cast(), name.end.cast());
                count(1, census);
                igSameLine(LABEL_WIDTH + 12.0, -1.0);
                igCheckbox(c"##enabled".as_ptr(), &mut property.enabled);
                count(1, census);
                igSameLine(0.0, -1.0);
                igDragScalarN(
                    c"##values".as_ptr(),
                    ImGuiDataType_Float,
                    property.values.as_mut_ptr().cast(),
                    3,
                    1.0,
                    null(),
                    null(),
                    c"%.2f".as_ptr(),
                    0,
                );
                count(3, census);
                igPopID();
            }
            igPopItemWidth();
        }
        let ends = (
            igGetWindowPos().x + igGetWindowWidth(),
            igGetItemRectMax().x,
        );
        igEnd();
        ends
    }
}

/// Counts the last item, which is this many widgets, if it is on screen.
#[inline]
unsafe fn count(widgets: usize, census: &mut Option<&mut Census>) {
    if let Some(census) = census
        && unsafe { igIsItemVisible() }
    {
        census.widgets += widgets;
    }
}

unsafe fn slice<'a, T>(data: *const T, size: i32) -> &'a [T] {
    match size {
        0 => &[],
        _ => unsafe { std::slice::from_raw_parts(data, size as usize) },
    }
}

fn pair(x: f32, y: f32) -> ImVec2_c {
    ImVec2_c { x, y }
}
