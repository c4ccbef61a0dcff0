//! The framebuffer and the images that a scene is drawn into.

use super::interface::{Home, Image};
use super::objects::Objects;
use crate::scene::{BLANK, BLANK_DEPTH, PICTURE_IMAGE, PIXELS, Pixels, SIDE, Scene};
use anyhow::{Result, ensure};
use chamfer::reflect::{Format, Scalar};
use glow::{COLOR_ATTACHMENT0, DRAW_FRAMEBUFFER, HasContext, PixelPackData, READ_FRAMEBUFFER};

pub struct Target<'a> {
    gl: &'a glow::Context,
    /// One layer for each picture.
    color: glow::Texture,
    pictures: u32,
    draw_buffers: u32,
}

impl<'a> Target<'a> {
    /// Leaves it bound. The pictures are the layers of one attachment if it `is_layered`, and otherwise attachments.
    pub fn new(objects: &mut Objects<'a>, scene: &Scene, is_layered: bool, images: &[Image]) -> Result<Target<'a>> {
        let gl = objects.gl;
        let color = objects.texture(glow::RGBA32F, scene.pictures)?;
        let draw_buffers = if is_layered { 1 } else { scene.pictures };
        let mut attached: Vec<_> = (0..draw_buffers).map(|index| (index, color, index)).collect();
        unsafe {
            for binding in [READ_FRAMEBUFFER, DRAW_FRAMEBUFFER] {
                let framebuffer = objects.own(gl.create_framebuffer(), HasContext::delete_framebuffer)?;
                gl.bind_framebuffer(binding, Some(framebuffer));
            }
            for image in images {
                let texture = if image.name == PICTURE_IMAGE { color } else { zeroed(objects, image.format)? };
                let format = image.format.gl_enum();
                match image.home {
                    Home::Unit(unit) => {
                        gl.bind_image_texture(unit, Some(texture), 0, false, 0, glow::READ_WRITE, format)
                    }
                    Home::Attachment(index) => attached.push((index, texture, 0)),
                }
            }
            let mut buffers = Vec::new();
            for (index, texture, layer) in attached {
                let attachment = COLOR_ATTACHMENT0 + index;
                match is_layered {
                    true => gl.framebuffer_texture(DRAW_FRAMEBUFFER, attachment, Some(texture), 0),
                    false => gl.framebuffer_texture_layer(DRAW_FRAMEBUFFER, attachment, Some(texture), 0, layer as i32),
                }
                buffers.resize(buffers.len().max(index as usize + 1), glow::NONE);
                buffers[index as usize] = attachment;
            }
            gl.draw_buffers(&buffers);
            // Without a depth attachment, the test always passes.
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(glow::LEQUAL);
            if scene.depth_test {
                let depth = objects.texture(glow::DEPTH_COMPONENT32F, 1)?;
                gl.framebuffer_texture_layer(DRAW_FRAMEBUFFER, glow::DEPTH_ATTACHMENT, Some(depth), 0, 0);
            }
            let status = gl.check_framebuffer_status(DRAW_FRAMEBUFFER);
            ensure!(status == glow::FRAMEBUFFER_COMPLETE, "the framebuffer's status is {status:#X}");
        }
        Ok(Target { gl, color, pictures: scene.pictures, draw_buffers })
    }

    pub fn clear(&self) {
        unsafe {
            (0..self.draw_buffers).for_each(|buffer| self.gl.clear_buffer_f32_slice(glow::COLOR, buffer, &BLANK));
            self.gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[BLANK_DEPTH]);
        }
    }

    pub fn read(&self) -> Pixels {
        let (mut pixels, side) = (vec![BLANK; PIXELS * self.pictures as usize], SIDE as i32);
        for (layer, picture) in (0..).zip(pixels.chunks_mut(PIXELS)) {
            let data = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(picture)));
            // SAFETY: `picture` has room for all pixels of a layer.
            unsafe {
                self.gl.framebuffer_texture_layer(READ_FRAMEBUFFER, COLOR_ATTACHMENT0, Some(self.color), 0, layer);
                self.gl.read_pixels(0, 0, side, side, glow::RGBA, glow::FLOAT, data);
            }
        }
        pixels
    }
}

/// OpenGL ES clears a texture only as an attachment.
fn zeroed(objects: &mut Objects, format: Format) -> Result<glow::Texture> {
    let (gl, texture) = (objects.gl, objects.texture(format.gl_enum(), 1)?);
    unsafe {
        gl.framebuffer_texture_layer(DRAW_FRAMEBUFFER, COLOR_ATTACHMENT0, Some(texture), 0, 0);
        match format.scalar() {
            Scalar::Int => gl.clear_buffer_i32_slice(glow::COLOR, 0, &[0; 4]),
            Scalar::Uint => gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]),
            _ => gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]),
        }
    }
    Ok(texture)
}
