//! Draws a scene on OpenGL ES or OpenGL, and does an embedder's part for the embedding options.
//!
//! Every OpenGL call is `unsafe`. They are sound here because `draw` makes the context current before any, and each
//! object belongs to that context.

mod context;
mod interface;
mod objects;
mod target;

pub use context::Context;

use super::{Code, buffer, first_stage_info};
use crate::scene::{Draw, Pixels, Scene, Values};
use anyhow::{Result, ensure};
use chamfer::reflect::Scalar;
use chamfer::{Compiler, Program, Stage};
use glow::HasContext;
use interface::{Interface, Variable};
use objects::Objects;
use target::Target;

const CLIP_DISTANCES: u32 = 8;

pub fn draw(
    context: &Context,
    compiler: &Compiler,
    program: &Program,
    code: &Code,
    scene: &Scene,
) -> Result<Vec<Pixels>> {
    let gl = context.make_current()?;
    let (options, first_stage) = (&compiler.config().options, first_stage_info(compiler, program)?);
    let (mut objects, interface) = (Objects::new(gl), Interface::of(compiler, program, code)?);
    let linked = link(&mut objects, code, &interface)?;
    let target = Target::new(&mut objects, scene, options.select_view_in_vertex_shader, &interface.images)?;
    for plane in 0..CLIP_DISTANCES {
        let switch = if plane < first_stage.clip_distances { glow::Context::enable } else { glow::Context::disable };
        unsafe { switch(gl, glow::CLIP_DISTANCE0 + plane) };
    }
    let has = |stage| program.shader(stage).is_some();
    let primitive = match scene.points {
        _ if has(Stage::Compute) => None,
        _ if has(Stage::TessEvaluation) => Some(glow::PATCHES),
        true => Some(glow::POINTS),
        false => Some(glow::TRIANGLES),
    };
    let views = first_stage.num_views.filter(|_| options.instanced_multiview).unwrap_or(1);
    let mut painter = Painter { gl, objects, interface, linked, primitive, views };
    let mut frames = Vec::new();
    for draws in &scene.frames {
        target.clear();
        draws.iter().flat_map(Draw::emulated).try_for_each(|draw| painter.draw(&draw))?;
        frames.push(target.read());
    }
    let error = unsafe { gl.get_error() };
    ensure!(error == glow::NO_ERROR, "OpenGL reports the error {error:#X}");
    Ok(frames)
}

/// Leaves the program in use.
fn link(objects: &mut Objects, code: &Code, interface: &Interface) -> Result<glow::Program> {
    let gl = objects.gl;
    unsafe {
        let linked = objects.own(gl.create_program(), HasContext::delete_program)?;
        for (stage, text) in code.texts() {
            gl.attach_shader(linked, objects.shader(*stage, text)?);
        }
        for attribute in &interface.attributes {
            gl.bind_attrib_location(linked, attribute.location, &attribute.mapped_name);
        }
        gl.link_program(linked);
        ensure!(gl.get_program_link_status(linked), "the driver does not link it: {}", gl.get_program_info_log(linked));
        gl.use_program(Some(linked));
        Ok(linked)
    }
}

struct Painter<'a> {
    gl: &'a glow::Context,
    objects: Objects<'a>,
    interface: Interface,
    linked: glow::Program,
    /// `None` for a compute shader.
    primitive: Option<u32>,
    /// How many instances are drawn for each one that is asked for.
    views: u32,
}

impl Painter<'_> {
    /// It has one part. No attribute is instanced, so its base instance shows only in a uniform.
    fn draw(&mut self, draw: &Draw) -> Result<()> {
        let (gl, (first, count)) = (self.gl, draw.parts[0]);
        self.bind_vertices(draw)?;
        self.bind_blocks(&draw.uniforms)?;
        self.interface.uniforms.iter().for_each(|uniform| self.set_uniform(uniform, &draw.uniforms));
        // SAFETY: the buffers hold every index and vertex of the part.
        unsafe {
            gl.depth_range_f32(draw.depth_range.0, draw.depth_range.1);
            match self.primitive {
                Some(primitive) => gl.draw_elements_instanced_base_vertex(
                    primitive,
                    count as i32,
                    glow::UNSIGNED_INT,
                    first as i32 * 4,
                    (draw.instances * self.views) as i32,
                    draw.base_vertex as i32,
                ),
                None => gl.dispatch_compute(1, 1, 1),
            }
            gl.memory_barrier(glow::ALL_BARRIER_BITS);
        }
        Ok(())
    }

    fn bind_vertices(&mut self, draw: &Draw) -> Result<()> {
        let gl = self.gl;
        unsafe {
            gl.bind_vertex_array(Some(self.objects.own(gl.create_vertex_array(), HasContext::delete_vertex_array)?));
            self.objects.buffer(glow::ELEMENT_ARRAY_BUFFER, &Vec::from_iter(draw.indices()))?;
            for Variable { name, ty, location, .. } in &self.interface.attributes {
                self.objects.buffer(glow::ARRAY_BUFFER, &draw.vertex_words(name, *ty))?;
                let (rows, stride) = (i32::from(ty.rows), ty.components() as i32 * 4);
                for column in 0..ty.columns {
                    let (location, offset) = (location + u32::from(column), i32::from(column) * rows * 4);
                    gl.enable_vertex_attrib_array(location);
                    match ty.scalar {
                        Scalar::Float => {
                            gl.vertex_attrib_pointer_f32(location, rows, glow::FLOAT, false, stride, offset)
                        }
                        Scalar::Int => gl.vertex_attrib_pointer_i32(location, rows, glow::INT, stride, offset),
                        _ => gl.vertex_attrib_pointer_i32(location, rows, glow::UNSIGNED_INT, stride, offset),
                    }
                }
            }
        }
        Ok(())
    }

    fn bind_blocks(&mut self, values: &Values) -> Result<()> {
        let gl = self.gl;
        for (position, block) in (0..).zip(&self.interface.blocks) {
            let target =
                if block.storage_binding.is_some() { glow::SHADER_STORAGE_BUFFER } else { glow::UNIFORM_BUFFER };
            let filled = self.objects.buffer(target, &buffer::fill(block.bytes, &block.members, values))?;
            unsafe {
                gl.bind_buffer_base(target, block.storage_binding.unwrap_or(position), Some(filled));
                if let Some(index) = gl.get_uniform_block_index(self.linked, &block.mapped_name) {
                    gl.uniform_block_binding(self.linked, index, position);
                }
            }
        }
        Ok(())
    }

    fn set_uniform(&self, uniform: &Variable, values: &Values) {
        type Gl = glow::Context;
        let (gl, ty) = (self.gl, uniform.ty);
        let count = ty.components() * uniform.elements as usize;
        let words: Vec<_> = values.words(&uniform.name, ty.scalar).take(count).collect();
        let (columns, rows) = (usize::from(ty.columns), usize::from(ty.rows));
        unsafe {
            let location = gl.get_uniform_location(self.linked, &uniform.mapped_name);
            let location = location.as_ref();
            match ty.scalar {
                Scalar::Float if ty.is_matrix() => {
                    let setters = [
                        [
                            Gl::uniform_matrix_2_f32_slice,
                            Gl::uniform_matrix_2x3_f32_slice,
                            Gl::uniform_matrix_2x4_f32_slice,
                        ],
                        [
                            Gl::uniform_matrix_3x2_f32_slice,
                            Gl::uniform_matrix_3_f32_slice,
                            Gl::uniform_matrix_3x4_f32_slice,
                        ],
                        [
                            Gl::uniform_matrix_4x2_f32_slice,
                            Gl::uniform_matrix_4x3_f32_slice,
                            Gl::uniform_matrix_4_f32_slice,
                        ],
                    ];
                    setters[columns - 2][rows - 2](gl, location, false, bytemuck::cast_slice(&words));
                }
                Scalar::Float => {
                    let setters = [
                        Gl::uniform_1_f32_slice,
                        Gl::uniform_2_f32_slice,
                        Gl::uniform_3_f32_slice,
                        Gl::uniform_4_f32_slice,
                    ];
                    setters[rows - 1](gl, location, bytemuck::cast_slice(&words));
                }
                Scalar::Uint => {
                    let setters = [
                        Gl::uniform_1_u32_slice,
                        Gl::uniform_2_u32_slice,
                        Gl::uniform_3_u32_slice,
                        Gl::uniform_4_u32_slice,
                    ];
                    setters[rows - 1](gl, location, &words);
                }
                _ => {
                    let setters = [
                        Gl::uniform_1_i32_slice,
                        Gl::uniform_2_i32_slice,
                        Gl::uniform_3_i32_slice,
                        Gl::uniform_4_i32_slice,
                    ];
                    setters[rows - 1](gl, location, bytemuck::cast_slice(&words));
                }
            }
        }
    }
}
