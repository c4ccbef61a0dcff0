//! The Vulkan objects of one scene, which are destroyed together, and its one command buffer.
//!
//! Every image stays in the general layout.

use super::device::Device;
use crate::scene::SIDE;
use anyhow::Result;
use ash::prelude::VkResult;
use ash::vk;
use std::ops::Range;
use std::ptr;

pub const EXTENT: vk::Extent2D = vk::Extent2D { width: SIDE, height: SIDE };
pub const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);
type Destruction = Box<dyn FnOnce(&ash::Device)>;

pub struct Objects<'a> {
    device: &'a Device,
    pub vk: &'a ash::Device,
    pub commands: vk::CommandBuffer,
    destructions: Vec<Destruction>,
}

pub struct Buffer {
    pub handle: vk::Buffer,
    /// Its memory, for as long as the [`Objects`] live.
    pub words: *const [u32],
}

#[derive(Clone, Copy)]
pub struct Image {
    pub handle: vk::Image,
    format: vk::Format,
    pub range: vk::ImageSubresourceRange,
}

impl Image {
    /// All of it, as a copy to or from a buffer names it.
    pub fn whole(&self) -> [vk::BufferImageCopy; 1] {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(self.range.aspect_mask)
            .layer_count(self.range.layer_count);
        [vk::BufferImageCopy::default().image_subresource(layers).image_extent(EXTENT.into())]
    }
}

impl<'a> Objects<'a> {
    /// Begins the command buffer.
    pub fn new(device: &'a Device) -> Result<Objects<'a>> {
        let vk = &device.functions;
        let mut objects = Objects { device, vk, commands: vk::CommandBuffer::null(), destructions: Vec::new() };
        unsafe {
            let pool =
                objects.own(vk.create_command_pool(&Default::default(), None), ash::Device::destroy_command_pool)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            objects.commands = vk.allocate_command_buffers(&info)?[0];
            vk.begin_command_buffer(objects.commands, &Default::default())?;
        }
        Ok(objects)
    }

    /// Takes what a `create_…` function gave, and the matching `destroy_…`.
    pub fn own<T: Copy + 'static>(&mut self, made: VkResult<T>, destroy: Destroy<T>) -> Result<T> {
        let object = made?;
        self.destructions.push(Box::new(move |vk| unsafe { destroy(vk, object, None) }));
        Ok(object)
    }

    fn memory(&mut self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(self.device.memory_type);
        self.own(unsafe { self.vk.allocate_memory(&info, None) }, ash::Device::free_memory)
    }

    pub fn buffer(&mut self, usage: vk::BufferUsageFlags, words: &[u32]) -> Result<Buffer> {
        let vk = self.vk;
        let info = vk::BufferCreateInfo::default().size(size_of_val(words).max(4) as u64).usage(usage);
        unsafe {
            let handle = self.own(vk.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let memory = self.memory(vk.get_buffer_memory_requirements(handle))?;
            vk.bind_buffer_memory(handle, memory, 0)?;
            let start = vk.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u32>();
            start.copy_from_nonoverlapping(words.as_ptr(), words.len());
            Ok(Buffer { handle, words: ptr::slice_from_raw_parts(start, words.len()) })
        }
    }

    /// An image of the picture's size.
    pub fn image(&mut self, format: vk::Format, usage: vk::ImageUsageFlags, layers: u32) -> Result<Image> {
        let vk = self.vk;
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(layers);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(EXTENT.into())
            .mip_levels(1)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_DST);
        unsafe {
            let handle = self.own(vk.create_image(&info, None), ash::Device::destroy_image)?;
            vk.bind_image_memory(handle, self.memory(vk.get_image_memory_requirements(handle))?, 0)?;
            self.barrier(&[vk::ImageMemoryBarrier::default()
                .image(handle)
                .subresource_range(range)
                .new_layout(GENERAL)]);
            Ok(Image { handle, format, range })
        }
    }

    pub fn view(&mut self, image: Image, layers: Range<u32>) -> Result<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::default()
            .image(image.handle)
            .view_type(if layers.len() > 1 { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D })
            .format(image.format)
            .subresource_range(image.range.base_array_layer(layers.start).layer_count(layers.len() as u32));
        self.own(unsafe { self.vk.create_image_view(&info, None) }, ash::Device::destroy_image_view)
    }

    /// Lets the commands after it see all that those before it did.
    pub fn barrier(&self, transitions: &[vk::ImageMemoryBarrier]) {
        let all = vk::PipelineStageFlags::ALL_COMMANDS | vk::PipelineStageFlags::HOST;
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        unsafe {
            self.vk.cmd_pipeline_barrier(self.commands, all, all, Default::default(), &[memory], &[], transitions)
        };
    }

    /// Runs the commands, and waits for them.
    pub fn submit(&self) -> Result<()> {
        let commands = [self.commands];
        let submission = vk::SubmitInfo::default().command_buffers(&commands);
        unsafe {
            self.vk.end_command_buffer(self.commands)?;
            self.vk.queue_submit(self.device.queue, &[submission], vk::Fence::null())?;
            Ok(self.vk.queue_wait_idle(self.device.queue)?)
        }
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        self.destructions.drain(..).rev().for_each(|destroy| destroy(self.vk));
    }
}
