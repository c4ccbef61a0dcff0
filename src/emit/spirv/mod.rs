//! SPIR-V for Vulkan or OpenGL, written straight from the IR in one walk that starts at `main`.
//!
//! Types, constants, globals and functions are declared when they are first needed, so a module holds only what it uses.
//! Words go into buffers that the next emission reuses.
//!
//! Depends on `reflect`, `ir`, `diagnostic`, `source`, `config` and `lang`.

mod builtins;
mod capabilities;
mod constants;
mod constructors;
mod debug;
mod emitter;
mod entry;
mod expressions;
mod functions;
mod handles;
mod image_types;
mod images;
mod interface;
mod limits;
mod narrow;
mod non_uniform;
mod opengl;
mod operators;
mod places;
mod relayout;
mod resources;
mod specialization;
mod statements;
mod subgroups;
mod textures;
mod types;
mod vulkan;
mod writer;

pub use emitter::Buffers;

use crate::config::{Config, VulkanVersion};
use crate::diagnostic::Refusal;
use crate::ir::block_layout::BlockLayouts;
use crate::ir::{Module, QualifierFlags};
use crate::lang::Version;
use crate::source::Source;
use emitter::{Emitter, Exits};
use writer::SpirvVersion;

/// All that the caller chooses about the words, and that no pass could apply.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    version: SpirvVersion,
    entry_point: &'a str,
    debug_info: bool,
    strip_names: bool,
    output_bytes: u32,
}

impl Settings<'_> {
    pub fn new(config: &Config, vulkan: VulkanVersion) -> Settings<'_> {
        let version = SpirvVersion(config.vulkan.spirv_minor.unwrap_or(match vulkan {
            VulkanVersion::V1_0 => 0,
            VulkanVersion::V1_1 if config.options.spirv_1_4 => 4,
            VulkanVersion::V1_1 => 3,
            VulkanVersion::V1_2 => 5,
            VulkanVersion::V1_3 | VulkanVersion::V1_4 => 6,
        }));
        let entry_point = config.vulkan.entry_point.as_deref().unwrap_or("main");
        let (debug_info, strip_names) = (config.options.debug_info, config.options.strip_names);
        Settings { version, entry_point, debug_info, strip_names, output_bytes: config.limits.output_bytes }
    }
}

/// The words of a module that has been lowered and bound.
pub fn emit(module: &Module, source: &Source, settings: Settings, buffers: &mut Buffers) -> Result<Vec<u32>, Refusal> {
    buffers.out.start(settings.version);
    buffers.tables.start(module);
    let mut emitter = Emitter {
        module,
        source,
        settings,
        layouts: &BlockLayouts::new(&module.types),
        out: &mut buffers.out,
        tables: &mut buffers.tables,
        is_precise: has_precise(module),
        block: None,
        exits: Exits::default(),
        nesting: 0,
        local_variables: 0,
        global_variables: 0,
        refusal: None,
    };
    emitter.check_settings();
    emitter.write_sources();
    emitter.declare_specialization_constants();
    emitter.write_entry_point(module.entry_point());
    emitter.require_narrow_arithmetic();
    emitter.check_size();
    emitter.refusal.map_or(Ok(()), Err)?;
    Ok(buffers.out.finish())
}

fn has_precise(module: &Module) -> bool {
    let variables = module.variables.all().iter().map(|variable| variable.qualifiers.flags);
    let fields = module.types.fields.all().iter().map(|field| field.qualifiers.flags);
    !matches!(module.version, Version::Es100 | Version::Es300)
        && variables.chain(fields).any(|flags| flags.contains(QualifierFlags::PRECISE))
}
