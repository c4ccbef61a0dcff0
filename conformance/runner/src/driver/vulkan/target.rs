//! The render pass and the images that a scene is drawn into.

use super::objects::{Buffer, EXTENT, GENERAL, Image, Objects};
use crate::scene::{BLANK, BLANK_DEPTH, PIXELS, SIDE, Scene};
use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};

pub const COLOR_FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

pub struct Target {
    pub pass: vk::RenderPass,
    /// Each is also the input attachment of its index.
    pub color_attachments: Vec<vk::ImageView>,
    framebuffer: vk::Framebuffer,
    /// One layer for each picture.
    color: Image,
    depth: Image,
}

impl Target {
    /// The pictures are the views of one attachment if it `is_multiview`, and otherwise attachments.
    pub fn new(objects: &mut Objects, scene: &Scene, is_multiview: bool) -> Result<Target> {
        let usage = Usage::COLOR_ATTACHMENT | Usage::INPUT_ATTACHMENT | Usage::STORAGE | Usage::TRANSFER_SRC;
        let color = objects.image(COLOR_FORMAT, usage, scene.pictures)?;
        let (count, views) = if is_multiview { (1, scene.pictures) } else { (scene.pictures, 1) };
        let depth = objects.image(DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT, views)?;
        let color_attachments: Vec<_> =
            (0..count).map(|first| objects.view(color, first..first + views)).collect::<Result<_>>()?;
        let pass = render_pass(objects, count, is_multiview.then_some((1 << views) - 1).as_slice())?;
        let attachments = [&color_attachments[..], &[objects.view(depth, 0..views)?]].concat();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&attachments)
            .width(SIDE)
            .height(SIDE)
            .layers(1);
        let framebuffer =
            objects.own(unsafe { objects.vk.create_framebuffer(&info, None) }, ash::Device::destroy_framebuffer)?;
        Ok(Target { pass, color_attachments, framebuffer, color, depth })
    }

    pub fn clear(&self, objects: &Objects) {
        let (vk, commands, Target { color, depth, .. }) = (objects.vk, objects.commands, self);
        let (blank, far) =
            (vk::ClearColorValue { float32: BLANK }, vk::ClearDepthStencilValue::default().depth(BLANK_DEPTH));
        unsafe {
            vk.cmd_clear_color_image(commands, color.handle, GENERAL, &blank, &[color.range]);
            vk.cmd_clear_depth_stencil_image(commands, depth.handle, GENERAL, &far, &[depth.range]);
        }
    }

    pub fn begin_pass(&self, objects: &Objects) {
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .render_area(EXTENT.into());
        unsafe { objects.vk.cmd_begin_render_pass(objects.commands, &info, vk::SubpassContents::INLINE) };
    }

    /// A buffer that will hold the pictures once the commands have run.
    pub fn copy_out(&self, objects: &mut Objects) -> Result<Buffer> {
        let words = vec![0; BLANK.len() * PIXELS * self.color.range.layer_count as usize];
        let (buffer, color) = (objects.buffer(vk::BufferUsageFlags::TRANSFER_DST, &words)?, self.color);
        objects.barrier(&[]);
        unsafe {
            objects.vk.cmd_copy_image_to_buffer(objects.commands, color.handle, GENERAL, buffer.handle, &color.whole())
        };
        objects.barrier(&[]);
        Ok(buffer)
    }
}

fn render_pass(objects: &mut Objects, colors: u32, view_masks: &[u32]) -> Result<vk::RenderPass> {
    let attachment = |index| {
        vk::AttachmentDescription::default()
            .format(if index < colors { COLOR_FORMAT } else { DEPTH_FORMAT })
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::LOAD)
            .store_op(vk::AttachmentStoreOp::STORE)
            .initial_layout(GENERAL)
            .final_layout(GENERAL)
    };
    let reference = |attachment| vk::AttachmentReference { attachment, layout: GENERAL };
    let attachments: Vec<_> = (0..=colors).map(attachment).collect();
    let (color, depth): (Vec<_>, _) = ((0..colors).map(reference).collect(), reference(colors));
    let subpass = [vk::SubpassDescription::default()
        .color_attachments(&color)
        .input_attachments(&color)
        .depth_stencil_attachment(&depth)];
    let mut multiview = vk::RenderPassMultiviewCreateInfo::default().view_masks(view_masks);
    let mut info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpass);
    if !view_masks.is_empty() {
        info = info.push_next(&mut multiview);
    }
    objects.own(unsafe { objects.vk.create_render_pass(&info, None) }, ash::Device::destroy_render_pass)
}
