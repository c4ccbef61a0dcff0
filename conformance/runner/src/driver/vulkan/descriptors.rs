//! The pipeline layout and the descriptor sets that an interface asks for.

use super::interface::{Descriptor, Interface};
use super::objects::{GENERAL, Objects};
use super::target::{COLOR_FORMAT, Target};
use crate::driver::buffer;
use crate::scene::{self, PICTURE_IMAGE, Values};
use anyhow::{Context, Result, bail};
use ash::vk;
use chamfer::reflect::{Format, Scalar};
use chamfer::vulkan::Member;
use std::collections::BTreeMap;

pub struct Descriptors<'a> {
    layout: &'a Interface,
    set_layouts: Vec<vk::DescriptorSetLayout>,
    pub pipeline_layout: vk::PipelineLayout,
    /// The storage images, which keep their content from draw to draw.
    images: BTreeMap<String, vk::ImageView>,
}

impl<'a> Descriptors<'a> {
    pub fn new(objects: &mut Objects, layout: &'a Interface, target: &Target) -> Result<Descriptors<'a>> {
        let binding = |descriptor: &Descriptor| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(descriptor.slot.binding)
                .descriptor_type(descriptor.ty)
                .descriptor_count(descriptor.elements.len() as u32)
                .stage_flags(descriptor.stages)
        };
        let mut set_layouts = Vec::new();
        for set in 0..layout.set_count() {
            let bindings: Vec<_> = layout.descriptors.iter().filter(|it| it.slot.set == set).map(binding).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let made = unsafe { objects.vk.create_descriptor_set_layout(&info, None) };
            set_layouts.push(objects.own(made, ash::Device::destroy_descriptor_set_layout)?);
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let made = unsafe { objects.vk.create_pipeline_layout(&info, None) };
        let pipeline_layout = objects.own(made, ash::Device::destroy_pipeline_layout)?;
        let images = BTreeMap::from([(PICTURE_IMAGE.to_owned(), target.color_attachments[0])]);
        Ok(Descriptors { layout, set_layouts, pipeline_layout, images })
    }

    /// New sets, with these values in them.
    pub fn sets(&mut self, objects: &mut Objects, target: &Target, values: &Values) -> Result<Vec<vk::DescriptorSet>> {
        let descriptors = &self.layout.descriptors;
        if descriptors.is_empty() {
            return Ok(Vec::new());
        }
        let size = |it: &Descriptor| vk::DescriptorPoolSize { ty: it.ty, descriptor_count: it.elements.len() as u32 };
        let sizes: Vec<_> = descriptors.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(self.layout.set_count()).pool_sizes(&sizes);
        let made = unsafe { objects.vk.create_descriptor_pool(&info, None) };
        let pool = objects.own(made, ash::Device::destroy_descriptor_pool)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&self.set_layouts);
        let sets = unsafe { objects.vk.allocate_descriptor_sets(&info) }?;
        for (descriptor, element) in
            descriptors.iter().flat_map(|it| (0..it.elements.len()).map(move |element| (it, element)))
        {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[descriptor.slot.set as usize])
                .dst_binding(descriptor.slot.binding)
                .dst_array_element(element as u32)
                .descriptor_type(descriptor.ty);
            let (buffer, image);
            let write = if let Some(bytes) = descriptor.size {
                buffer = [filled_buffer(objects, bytes, &descriptor.members, values)?];
                write.buffer_info(&buffer)
            } else {
                image = [self.image(objects, target, descriptor, descriptor.elements[element].clone(), values)?];
                write.image_info(&image)
            };
            unsafe { objects.vk.update_descriptor_sets(&[write], &[]) };
        }
        Ok(sets)
    }

    fn image(
        &mut self,
        objects: &mut Objects,
        target: &Target,
        descriptor: &Descriptor,
        name: String,
        values: &Values,
    ) -> Result<vk::DescriptorImageInfo> {
        let info = vk::DescriptorImageInfo::default().image_layout(GENERAL);
        let view = match (descriptor.ty, descriptor.format, descriptor.attachment_index) {
            (
                vk::DescriptorType::COMBINED_IMAGE_SAMPLER
                | vk::DescriptorType::SAMPLED_IMAGE
                | vk::DescriptorType::SAMPLER,
                ..,
            ) => {
                let made = unsafe { objects.vk.create_sampler(&Default::default(), None) };
                let sampler = objects.own(made, ash::Device::destroy_sampler)?;
                return Ok(info.sampler(sampler).image_view(texture(objects, texture_number(&name, values))?));
            }
            (vk::DescriptorType::STORAGE_IMAGE, Some(format), _) => match self.images.get(&name) {
                Some(&view) => view,
                None => *self.images.entry(name).or_insert(zeroed(objects, format)?),
            },
            (vk::DescriptorType::INPUT_ATTACHMENT, _, Some(index)) => {
                *target.color_attachments.get(index as usize).with_context(|| format!("the scene has no `{name}`"))?
            }
            (kind, ..) => bail!("a scene has nothing to bind to the {kind:?} `{name}`"),
        };
        Ok(info.image_view(view))
    }
}

fn filled_buffer(
    objects: &mut Objects,
    bytes: u32,
    members: &[Member],
    values: &Values,
) -> Result<vk::DescriptorBufferInfo> {
    let words = buffer::fill(bytes, &members.iter().map(buffer::Member::listed).collect::<Result<Vec<_>>>()?, values);
    let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
    Ok(vk::DescriptorBufferInfo::default().buffer(objects.buffer(usage, &words)?.handle).range(vk::WHOLE_SIZE))
}

/// The value of a sampler such as `lights[1].maps[2]`, which is one of those of `lights[1].maps`.
fn texture_number(element: &str, values: &Values) -> u32 {
    let indexed = element.strip_suffix(']').and_then(|open| open.rsplit_once('['));
    let (name, index) = indexed.map_or((element, 0), |(name, index)| (name, index.parse().unwrap_or(0)));
    values.words(name, Scalar::Int).nth(index).unwrap_or(0)
}

fn texture(objects: &mut Objects, number: u32) -> Result<vk::ImageView> {
    let texels = objects.buffer(vk::BufferUsageFlags::TRANSFER_SRC, bytemuck::cast_slice(&scene::texels(number)))?;
    let image = objects.image(COLOR_FORMAT, vk::ImageUsageFlags::SAMPLED, 1)?;
    unsafe {
        objects.vk.cmd_copy_buffer_to_image(objects.commands, texels.handle, image.handle, GENERAL, &image.whole())
    };
    objects.view(image, 0..1)
}

fn zeroed(objects: &mut Objects, format: Format) -> Result<vk::ImageView> {
    let format = match format {
        Format::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        Format::Rgba8i => vk::Format::R8G8B8A8_SINT,
        Format::Rgba8ui => vk::Format::R8G8B8A8_UINT,
        Format::R32f => vk::Format::R32_SFLOAT,
        Format::R32i => vk::Format::R32_SINT,
        Format::R32ui => vk::Format::R32_UINT,
        _ => bail!("a scene has only images of 32 bits a texel, and `{PICTURE_IMAGE}`"),
    };
    let image = objects.image(format, vk::ImageUsageFlags::STORAGE, 1)?;
    unsafe {
        objects.vk.cmd_clear_color_image(objects.commands, image.handle, GENERAL, &Default::default(), &[image.range])
    };
    objects.view(image, 0..1)
}
