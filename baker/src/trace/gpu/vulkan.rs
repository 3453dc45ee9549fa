//! The little of Vulkan that the kernels need: a compute queue, storage buffers and one submit at a time.

#![allow(unsafe_code)]

use std::io::Cursor;
use std::time::{Duration, Instant};

use ash::vk;
use bytemuck::Pod;

use crate::BakeError;

/// Storage buffers in the one descriptor set.
pub(super) const BINDINGS: usize = 16;
const PUSHED_BYTES: u32 = 64;
const STAGING_BYTES: usize = 16 << 20;
/// A submit that takes longer is taken for a hung device.
const PATIENCE: Duration = Duration::from_secs(60);

fn failed(result: vk::Result) -> BakeError {
    BakeError::Device(match result {
        vk::Result::ERROR_DEVICE_LOST => "the GPU was lost during the bake".into(),
        vk::Result::TIMEOUT => "the GPU stopped answering during the bake".into(),
        other => format!("the GPU failed: {other}"),
    })
}

#[derive(Clone, Copy, Default)]
struct Buffer {
    handle: vk::Buffer,
    memory: vk::DeviceMemory,
    size: usize,
}

/// Owns the instance apart from the device, so that a failure in between still destroys it.
struct Instance {
    handle: ash::Instance,
    _library: ash::Entry,
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: `Vulkan` destroys its device before its fields drop.
        unsafe { self.handle.destroy_instance(None) };
    }
}

/// An open device. Every submit is waited for, so nothing that it owns is in use between calls.
pub(super) struct Vulkan {
    pub(super) name: String,
    pub(super) is_software: bool,
    /// The most bytes in one buffer, and in the device's own memory.
    pub(super) largest_buffer: usize,
    pub(super) memory_size: usize,
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue: vk::Queue,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    set_layout: vk::DescriptorSetLayout,
    set_pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    kernels: Vec<vk::Pipeline>,
    buffers: [Buffer; BINDINGS],
    staging: Buffer,
    staged: Mapped,
    _instance: Instance,
}

struct Mapped(*mut u8);

// SAFETY: the mapping belongs to no thread, and is only reached through `&mut Vulkan`.
unsafe impl Send for Mapped {}
// SAFETY: as above.
unsafe impl Sync for Mapped {}

/// The commands of one submit. Each sees all that the earlier ones wrote.
pub(super) struct Commands<'a>(&'a Vulkan);

impl Vulkan {
    /// Opens the best device, and compiles the kernels on it.
    pub(super) fn open(takes_software: bool, kernels: &[&[u8]]) -> Result<Self, BakeError> {
        // SAFETY: loading the system's Vulkan library runs only its own initialisers.
        let library = unsafe { ash::Entry::load() };
        let library = library.map_err(|it| BakeError::Device(format!("no Vulkan: {it}")))?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: the description borrows only what outlives the call, as do all those below.
        let handle = unsafe { library.create_instance(&info, None) };
        let instance = Instance {
            handle: handle.map_err(|it| BakeError::Device(format!("no Vulkan driver: {it}")))?,
            _library: library,
        };
        let (physical, properties, family) = choose(&instance.handle, takes_software)?;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[0.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        // SAFETY: the physical device and its queue family came from this instance.
        let (queue, device, memory) = unsafe {
            let device = instance.handle.create_device(physical, &info, None);
            let device = device.map_err(failed)?;
            let memory = (instance.handle).get_physical_device_memory_properties(physical);
            (device.get_device_queue(family, 0), device, memory)
        };
        let heaps = memory.memory_heaps_as_slice().iter();
        let own = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let name = properties.device_name_as_c_str().unwrap_or_default();
        let mut vulkan = Self {
            name: name.to_string_lossy().into_owned(),
            is_software: properties.device_type == vk::PhysicalDeviceType::CPU,
            largest_buffer: properties.limits.max_storage_buffer_range as usize,
            memory_size: own.map(|heap| heap.size as usize).max().unwrap_or(0),
            device,
            memory,
            queue,
            pool: Default::default(),
            commands: Default::default(),
            fence: Default::default(),
            set_layout: Default::default(),
            set_pool: Default::default(),
            set: Default::default(),
            layout: Default::default(),
            kernels: Vec::new(),
            buffers: Default::default(),
            staging: Buffer::default(),
            staged: Mapped(std::ptr::null_mut()),
            _instance: instance,
        };
        vulkan.furnish(family).map_err(failed)?;
        for kernel in kernels {
            vulkan.compile(kernel).map_err(failed)?;
        }
        for binding in 0..BINDINGS {
            vulkan.reserve(binding, 0)?;
        }
        Ok(vulkan)
    }

    fn furnish(&mut self, family: u32) -> Result<(), vk::Result> {
        let (storage, compute) = (
            vk::DescriptorType::STORAGE_BUFFER,
            vk::ShaderStageFlags::COMPUTE,
        );
        let bindings: [_; BINDINGS] = std::array::from_fn(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding as u32)
                .descriptor_type(storage)
                .descriptor_count(1)
                .stage_flags(compute)
        });
        let sizes = [vk::DescriptorPoolSize {
            ty: storage,
            descriptor_count: BINDINGS as u32,
        }];
        let pushed = [vk::PushConstantRange::default()
            .stage_flags(compute)
            .size(PUSHED_BYTES)];
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let cached = visible | vk::MemoryPropertyFlags::HOST_CACHED;
        self.staging = self.allocate(STAGING_BYTES, &[cached, visible])?;
        let device = &self.device;
        // SAFETY: each object is made from this device's own, and is kept in `self` for `drop`.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            self.pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool);
            self.commands = device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            self.fence = device.create_fence(&Default::default(), None)?;
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            self.set_layout = device.create_descriptor_set_layout(&info, None)?;
            let info = vk::DescriptorPoolCreateInfo::default().pool_sizes(&sizes);
            self.set_pool = device.create_descriptor_pool(&info.max_sets(1), None)?;
            let layouts = [self.set_layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.set_pool);
            self.set = device.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            self.layout =
                device.create_pipeline_layout(&info.push_constant_ranges(&pushed), None)?;
            let flags = vk::MemoryMapFlags::empty();
            let mapped = device.map_memory(self.staging.memory, 0, vk::WHOLE_SIZE, flags)?;
            self.staged = Mapped(mapped.cast());
        }
        Ok(())
    }

    fn compile(&mut self, bytes: &[u8]) -> Result<(), vk::Result> {
        let words = ash::util::read_spv(&mut Cursor::new(bytes)).expect("the build wrote SPIR-V");
        // SAFETY: naga validated the module, and the layout has every binding that it names.
        unsafe {
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            let module = self.device.create_shader_module(&info, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage);
            let infos = [info.layout(self.layout)];
            let made = (self.device).create_compute_pipelines(Default::default(), &infos, None);
            self.device.destroy_shader_module(module, None);
            self.kernels.extend(made.map_err(|(_, result)| result)?);
        }
        Ok(())
    }

    /// In memory of the first of these kinds that the device has.
    fn allocate(
        &self,
        size: usize,
        kinds: &[vk::MemoryPropertyFlags],
    ) -> Result<Buffer, vk::Result> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::TRANSFER_SRC
            | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size as u64);
        let mut buffer = Buffer {
            size,
            ..Buffer::default()
        };
        // SAFETY: the memory is of a type and a size that the buffer asks for.
        let bound = unsafe {
            buffer.handle = self.device.create_buffer(&info.usage(usage), None)?;
            let needs = self.device.get_buffer_memory_requirements(buffer.handle);
            let fits = |kind: &vk::MemoryPropertyFlags| {
                let mut types = (0..).zip(self.memory.memory_types_as_slice());
                types.find(|(index, it)| {
                    needs.memory_type_bits >> index & 1 == 1 && it.property_flags.contains(*kind)
                })
            };
            let index = kinds.iter().find_map(fits).map(|(index, _)| index);
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            (index.ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY))
                .and_then(|index| {
                    (self.device).allocate_memory(&info.memory_type_index(index), None)
                })
                .and_then(|memory| {
                    buffer.memory = memory;
                    self.device.bind_buffer_memory(buffer.handle, memory, 0)
                })
        };
        bound.map(|()| buffer).inspect_err(|_| self.free(buffer))
    }

    fn free(&self, buffer: Buffer) {
        // SAFETY: no submit is under way, and null handles are allowed.
        unsafe {
            self.device.destroy_buffer(buffer.handle, None);
            self.device.free_memory(buffer.memory, None);
        }
    }

    /// Makes a binding's buffer at least this large. If it grows, what it held is lost.
    pub(super) fn reserve(&mut self, binding: usize, size: usize) -> Result<(), BakeError> {
        let size = size.max(256);
        if self.buffers[binding].size < size {
            let buffer = self.allocate(size, &[vk::MemoryPropertyFlags::DEVICE_LOCAL]);
            let old = std::mem::replace(&mut self.buffers[binding], buffer.map_err(failed)?);
            self.free(old);
            let whole = [vk::DescriptorBufferInfo::default()
                .buffer(self.buffers[binding].handle)
                .range(vk::WHOLE_SIZE)];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.set)
                .dst_binding(binding as u32)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .buffer_info(&whole);
            // SAFETY: no submit is under way, so the set is not in use.
            unsafe { self.device.update_descriptor_sets(&[write], &[]) };
        }
        Ok(())
    }

    fn staging(&mut self) -> &mut [u8] {
        // SAFETY: the mapping is coherent, lives as long as `self`, and the device is idle.
        unsafe { std::slice::from_raw_parts_mut(self.staged.0, STAGING_BYTES) }
    }

    /// Writes the start of a binding's buffer, which grows to hold it.
    pub(super) fn write<T: Pod>(&mut self, binding: usize, values: &[T]) -> Result<(), BakeError> {
        self.reserve(binding, size_of_val(values))?;
        let bytes: &[u8] = bytemuck::cast_slice(values);
        for (index, part) in bytes.chunks(STAGING_BYTES).enumerate() {
            self.staging()[..part.len()].copy_from_slice(part);
            let (from, to) = (
                (self.staging, 0),
                (self.buffers[binding], index * STAGING_BYTES),
            );
            self.submit(|commands| commands.copy(from, to, part.len()))?;
        }
        Ok(())
    }

    /// Reads the start of a binding's buffer.
    pub(super) fn read<T: Pod>(&mut self, binding: usize, into: &mut [T]) -> Result<(), BakeError> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(into);
        for (index, part) in bytes.chunks_mut(STAGING_BYTES).enumerate() {
            let (from, to) = (
                (self.buffers[binding], index * STAGING_BYTES),
                (self.staging, 0),
            );
            self.submit(|commands| commands.copy(from, to, part.len()))?;
            part.copy_from_slice(&self.staging()[..part.len()]);
        }
        Ok(())
    }

    /// Runs some commands to their end, and says how long they took.
    pub(super) fn submit(&mut self, record: impl FnOnce(&Commands)) -> Result<Duration, BakeError> {
        let (device, commands) = (&self.device, [self.commands]);
        let compute = vk::PipelineBindPoint::COMPUTE;
        let once = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
        // SAFETY: the last submit was waited for, so the pool, the buffer and the fence are free.
        let run = || unsafe {
            device.reset_command_pool(self.pool, Default::default())?;
            let info = vk::CommandBufferBeginInfo::default().flags(once);
            device.begin_command_buffer(self.commands, &info)?;
            device.cmd_bind_descriptor_sets(
                self.commands,
                compute,
                self.layout,
                0,
                &[self.set],
                &[],
            );
            record(&Commands(self));
            device.end_command_buffer(self.commands)?;
            let started = Instant::now();
            let info = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(self.queue, &[info], self.fence)?;
            device.wait_for_fences(&[self.fence], true, PATIENCE.as_nanos() as u64)?;
            device.reset_fences(&[self.fence])?;
            Ok(started.elapsed())
        };
        run().map_err(failed)
    }
}

impl Commands<'_> {
    /// Zeroes the start of a binding's buffer.
    pub(super) fn clear(&self, binding: usize, size: usize) {
        let (vulkan, buffer) = (self.0, self.0.buffers[binding]);
        assert!(size <= buffer.size, "a clear stays within its buffer");
        // SAFETY: the command buffer is recording, and the range is within the buffer.
        unsafe {
            (vulkan.device).cmd_fill_buffer(vulkan.commands, buffer.handle, 0, size as u64, 0)
        };
        self.barrier();
    }

    pub(super) fn dispatch(&self, kernel: usize, pushed: &impl Pod, groups: u32) {
        let (device, commands) = (&self.0.device, self.0.commands);
        let (stage, pushed) = (vk::ShaderStageFlags::COMPUTE, bytemuck::bytes_of(pushed));
        // SAFETY: the command buffer is recording, and every binding has a buffer.
        unsafe {
            let kernel = self.0.kernels[kernel];
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, kernel);
            device.cmd_push_constants(commands, self.0.layout, stage, 0, pushed);
            device.cmd_dispatch(commands, groups, 1, 1);
        }
        self.barrier();
    }

    fn copy(&self, from: (Buffer, usize), to: (Buffer, usize), size: usize) {
        let is_within = from.1 + size <= from.0.size && to.1 + size <= to.0.size;
        assert!(is_within, "a copy stays within its buffers");
        let regions = [vk::BufferCopy {
            src_offset: from.1 as u64,
            dst_offset: to.1 as u64,
            size: size as u64,
        }];
        // SAFETY: the command buffer is recording, and both ranges are within their buffers.
        unsafe {
            (self.0.device).cmd_copy_buffer(self.0.commands, from.0.handle, to.0.handle, &regions)
        };
        self.barrier();
    }

    fn barrier(&self) {
        let stages = vk::PipelineStageFlags::COMPUTE_SHADER | vk::PipelineStageFlags::TRANSFER;
        let barriers = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)];
        let (later, flags) = (stages | vk::PipelineStageFlags::HOST, Default::default());
        // SAFETY: the command buffer is recording.
        unsafe {
            let (device, commands) = (&self.0.device, self.0.commands);
            device.cmd_pipeline_barrier(commands, stages, later, flags, &barriers, &[], &[]);
        }
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: the device is waited for, or lost, and each object is destroyed once, before it.
        unsafe {
            let _ = self.device.device_wait_idle();
            for buffer in self.buffers.into_iter().chain([self.staging]) {
                self.free(buffer);
            }
            for &kernel in &self.kernels {
                self.device.destroy_pipeline(kernel, None);
            }
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_descriptor_pool(self.set_pool, None);
            self.device
                .destroy_descriptor_set_layout(self.set_layout, None);
            self.device.destroy_fence(self.fence, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
        }
    }
}

/// The strongest kind of device that can run the kernels, and its queue family.
fn choose(
    instance: &ash::Instance,
    takes_software: bool,
) -> Result<(vk::PhysicalDevice, vk::PhysicalDeviceProperties, u32), BakeError> {
    // SAFETY: these only read what the instance's own devices report.
    let usable = |physical: vk::PhysicalDevice| unsafe {
        let properties = instance.get_physical_device_properties(physical);
        if properties.api_version < vk::API_VERSION_1_1 {
            return None;
        }
        let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
        instance.get_physical_device_properties2(physical, &mut all);
        let is_able = (subgroups.supported_operations).contains(vk::SubgroupFeatureFlags::BALLOT)
            && properties.limits.max_per_stage_descriptor_storage_buffers >= BINDINGS as u32
            && (takes_software || properties.device_type != vk::PhysicalDeviceType::CPU);
        // A queue that does not draw leaves the editor's frames their own.
        let families = (0..).zip(instance.get_physical_device_queue_family_properties(physical));
        let computing = families.filter(|(_, it)| it.queue_flags.contains(vk::QueueFlags::COMPUTE));
        let best =
            computing.min_by_key(|(_, it)| it.queue_flags.contains(vk::QueueFlags::GRAPHICS));
        is_able.then_some((physical, properties, best?.0))
    };
    // SAFETY: the instance is alive.
    let devices = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
    let best =
        (devices.into_iter().filter_map(usable)).min_by_key(|(_, it, _)| match it.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::CPU => 2,
            _ => 1,
        });
    let absent = "there is no GPU with Vulkan 1.1 and subgroup ballots";
    best.ok_or_else(|| BakeError::Device(absent.into()))
}
