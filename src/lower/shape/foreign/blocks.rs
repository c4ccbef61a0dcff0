//! Blocks whose members are in scope by themselves.

use crate::ir::Usage;
use crate::lang::Name;
use crate::lower::context::Lowering;

/// Gives each block without an instance name one: `uniforms` for the loose uniforms, and else its own in lower case.
pub fn name_blocks(cx: &mut Lowering) {
    let module = &mut *cx.module;
    for position in 0..module.globals.len() {
        let id = module.globals[position];
        let Some(block) = module.types.as_struct(module[id].ty).filter(|_| module[id].name == Name::EMPTY) else {
            continue;
        };
        let hint = match module.name(block.name) {
            crate::vulkan::UNIFORM_BLOCK_NAME => "uniforms".to_owned(),
            name => name.to_lowercase(),
        };
        module[id].name = module.names.add(&hint);
        module[id].usage |= Usage::GENERATED;
    }
}
