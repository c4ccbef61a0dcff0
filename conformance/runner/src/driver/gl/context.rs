//! A context on llvmpipe, through surfaceless EGL. It lives as long as the process.

use crate::driver::Api;
use crate::scene::{self, SIDE, TEXTURES};
use anyhow::{Context as _, Error, Result, anyhow};
use glow::{HasContext, PixelUnpackData};
use khronos_egl as egl;
use std::ptr;

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;
const POINT_SPRITE: u32 = 0x8861;

pub struct Context {
    egl: egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
    context: egl::Context,
    functions: glow::Context,
}

impl Context {
    pub fn open(api: Api) -> Result<Context> {
        // SAFETY: libEGL is the library that these bindings are for, and the surfaceless platform takes no display.
        let egl =
            unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.map_err(|error| anyhow!("{error}"))?;
        let display =
            unsafe { egl.get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }?;
        egl.initialize(display)?;
        egl.bind_api(if api == Api::Es { egl::OPENGL_ES_API } else { egl::OPENGL_API })?;
        let profile = match api {
            Api::Core => egl::CONTEXT_OPENGL_CORE_PROFILE_BIT,
            _ => egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        };
        // Mesa gives the newest version that is compatible with this one.
        let mut attributes = vec![egl::CONTEXT_MAJOR_VERSION, 3];
        if api != Api::Es {
            attributes.extend([egl::CONTEXT_MINOR_VERSION, 2, egl::CONTEXT_OPENGL_PROFILE_MASK, profile]);
        }
        attributes.push(egl::NONE);
        let config = egl.choose_first_config(display, &[egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::NONE])?;
        let context = egl.create_context(display, config.context("EGL has no configuration")?, None, &attributes)?;
        egl.make_current(display, None, None, Some(context))?;
        let address = |name: &str| egl.get_proc_address(name).map_or(ptr::null(), |function| function as *const _);
        // SAFETY: the context is current.
        let functions = unsafe { glow::Context::from_loader_function(address) };
        set_lasting_state(&functions, api)?;
        Ok(Context { egl, display, context, functions })
    }

    pub fn make_current(&self) -> Result<&glow::Context> {
        self.egl.make_current(self.display, None, None, Some(self.context))?;
        Ok(&self.functions)
    }
}

fn set_lasting_state(gl: &glow::Context, api: Api) -> Result<()> {
    // SAFETY: the context is current, and each texture gets as many texels as it has.
    unsafe {
        // OpenGL ES always has these on.
        if api != Api::Es {
            gl.enable(glow::PROGRAM_POINT_SIZE);
        }
        if api == Api::Compatibility {
            gl.enable(POINT_SPRITE);
        }
        let side = SIDE as i32;
        gl.viewport(0, 0, side, side);
        for number in 0..TEXTURES {
            let texels = scene::texels(number);
            let data = PixelUnpackData::Slice(Some(bytemuck::cast_slice(&texels)));
            gl.active_texture(glow::TEXTURE0 + number);
            gl.bind_texture(glow::TEXTURE_2D, Some(gl.create_texture().map_err(Error::msg)?));
            gl.tex_storage_2d(glow::TEXTURE_2D, 1, glow::RGBA32F, side, side);
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, side, side, glow::RGBA, glow::FLOAT, data);
            for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, filter, glow::NEAREST as i32);
            }
        }
        // Later textures are made on a unit of their own.
        gl.active_texture(glow::TEXTURE0 + TEXTURES);
    }
    Ok(())
}
