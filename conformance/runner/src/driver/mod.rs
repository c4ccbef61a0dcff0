//! Mesa's software drivers, which draw a scene with a program's code. They learn its interface only from chamfer's
//! public reflection, and so put that to the test too.

mod buffer;
mod gl;
pub mod hlsl;
mod metal;
mod vulkan;
pub mod wgsl;

use crate::scene::{Pixels, Scene};
use anyhow::{Context, Result, anyhow};
use chamfer::bindings::Binding;
use chamfer::reflect::StageInfo;
use chamfer::{Compiler, Program, Stage, Translation};
use std::collections::BTreeMap;
use std::env;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Api {
    Es,
    Core,
    Compatibility,
    Vulkan,
    /// No driver: the code is compiled for this processor.
    Processor,
}

type Module = (Stage, Vec<u32>);

/// The stages of a program, as a driver takes them.
#[derive(PartialEq)]
pub enum Code {
    Source(Vec<(Stage, String)>),
    Text(Vec<(Stage, String)>),
    Spirv(Vec<Module>),
    /// SPIR-V that another compiler has made of our text, with what the translation says to bind.
    Bound(Vec<Module>, vulkan::Interface),
    /// A fragment shader, and what its translation says to bind.
    Metal([(Stage, String); 1], Vec<Binding>),
}

impl Code {
    pub fn of(translations: Vec<Translation>) -> Code {
        let modules = translations.iter().map(|it| Some((it.stage(), it.spirv()?.to_vec())));
        match modules.collect() {
            Some(modules) => Code::Spirv(modules),
            None => Code::Text(translations.into_iter().filter_map(|it| Some((it.stage(), it.into_text()?))).collect()),
        }
    }

    pub fn of_metal(translations: &[Translation]) -> Result<Code> {
        let shader = translations.iter().find(|it| it.stage() == Stage::Fragment).context("it draws no pixels")?;
        let text = shader.text().context("Metal is text")?.to_owned();
        Ok(Code::Metal([(Stage::Fragment, text)], shader.bindings().to_vec()))
    }

    pub fn texts(&self) -> &[(Stage, String)] {
        match self {
            Code::Source(texts) | Code::Text(texts) => texts,
            Code::Metal(texts, _) => texts,
            Code::Spirv(_) | Code::Bound(..) => &[],
        }
    }
}

const MESA_SETTINGS: [(&str, &str); 6] = [
    ("LIBGL_ALWAYS_SOFTWARE", "1"),
    ("VK_LOADER_DRIVERS_SELECT", "*lvp*"),
    ("EGL_LOG_LEVEL", "fatal"),
    // Compiling a program takes far longer than drawing its few pixels.
    ("GALLIVM_PERF", "nopt"),
    ("LP_NUM_THREADS", "0"),
    ("LP_NATIVE_VECTOR_WIDTH", "128"),
];

/// Sets those of Mesa's switches that the caller has not.
///
/// # Safety
///
/// The process must have only one thread.
pub unsafe fn configure_mesa() {
    for (name, value) in MESA_SETTINGS.into_iter().filter(|(name, _)| env::var_os(name).is_none()) {
        // SAFETY: no other thread reads the environment.
        unsafe { env::set_var(name, value) };
    }
}

#[derive(Default)]
pub struct Drivers {
    contexts: BTreeMap<Api, gl::Context>,
    device: Option<vulkan::Device>,
    processor: Option<metal::Processor>,
}

impl Drivers {
    pub fn open(apis: impl Iterator<Item = Api>) -> Result<Drivers> {
        let mut drivers = Drivers::default();
        for api in apis {
            match api {
                Api::Vulkan if drivers.device.is_none() => {
                    let missing = "no Vulkan driver: install lavapipe (Debian: libvulkan1 mesa-vulkan-drivers)";
                    drivers.device = Some(vulkan::Device::open().context(missing)?);
                }
                Api::Processor if drivers.processor.is_none() => {
                    let missing = "Metal cannot be compiled: install clang 11 or later (Debian: clang)";
                    drivers.processor = Some(metal::Processor::open().context(missing)?);
                }
                Api::Es | Api::Core | Api::Compatibility if !drivers.contexts.contains_key(&api) => {
                    let missing = "no OpenGL driver: install llvmpipe (Debian: libegl1 libegl-mesa0 libgles2 libgl1 libgl1-mesa-dri)";
                    drivers.contexts.insert(api, gl::Context::open(api).context(missing)?);
                }
                _ => {}
            }
        }
        Ok(drivers)
    }

    /// The pixels of each frame. `code` is what `compiler` made of `program`.
    pub fn draw(
        &self,
        api: Api,
        compiler: &Compiler,
        program: &Program,
        code: &Code,
        scene: &Scene,
    ) -> Result<Vec<Pixels>> {
        let device = self.device.as_ref().context("Vulkan is not open");
        match code {
            Code::Spirv(modules) => {
                let layout = compiler
                    .program_vulkan_layout(program)
                    .map_err(|errors| anyhow!("it has no layout: {errors:?}"))?;
                vulkan::draw(device?, compiler, program, modules, &vulkan::Interface::of_layout(&layout)?, scene)
            }
            Code::Bound(modules, interface) => vulkan::draw(device?, compiler, program, modules, interface, scene),
            Code::Metal([(_, text)], bindings) => {
                self.processor.as_ref().context("clang is not set up")?.draw(text, bindings, scene)
            }
            _ => gl::draw(&self.contexts[&api], compiler, program, code, scene),
        }
    }
}

/// The facts about the first stage of a program.
fn first_stage_info(compiler: &Compiler, program: &Program) -> Result<StageInfo> {
    Ok(compiler.reflect(program.shaders()[0])?.stage_info())
}
