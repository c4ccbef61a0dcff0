//! The limits of a link that an option applies to one shader, when it is checked.

use super::Linker;
use super::counted;
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{Module, Storage};
use crate::lang::Stage;
use crate::naming::Naming;
use crate::reflect::{Reflection, Shapes, uniform_rows};
use crate::shader::Shader;

const MOST_OUTPUT_COMPONENTS: u64 = 256 * 4;

/// Applies the options that make limits of a link into errors of a compile.
pub fn check_alone(shader: &mut Shader, config: &Config) {
    let options = &config.options;
    let may_not_pack = options.enforce_packing_restrictions && !plainly_packs(shader.module(), config);
    let is_asked = may_not_pack || options.limit_uniform_blocks || options.limit_output_varyings;
    if !is_asked || !shader.is_valid() {
        return;
    }
    let mut diagnostics = std::mem::take(&mut shader.diagnostics);
    check_valid_alone(&Reflection::new(shader, config, Naming::new(config, [])), config, &mut diagnostics);
    shader.diagnostics = diagnostics;
}

/// Whether each scalar of the uniforms could have a row of its own. Built-in inputs count, since an option may make
/// them uniforms. Browsers ask for packing on every compile, and this spares most of them the reflection.
fn plainly_packs(module: &Module, config: &Config) -> bool {
    let globals = module.globals.iter().map(|&id| &module[id]);
    let counted = globals.filter(|it| it.storage() == Storage::Uniform || it.builtin.is_some());
    let scalars: u64 = counted.map(|variable| u64::from(module.types.scalars(variable.ty))).sum();
    scalars <= uniform_rows(module.stage, config).into()
}

fn check_valid_alone(stage: &Reflection, config: &Config, diagnostics: &mut Diagnostics) {
    let mut linker = Linker { config, stages: std::slice::from_ref(stage), diagnostics, compared: Default::default() };
    if config.options.enforce_packing_restrictions {
        linker.check_uniform_packing(stage, stage.uniforms().collect(), Shapes::UniformsWithHandles);
    }
    if config.options.limit_uniform_blocks
        && let Some(limit) = counted::UNIFORM_BLOCKS.limit_in(stage.stage())
    {
        let blocks = stage.uniform_blocks().map(|block| u64::from(block.count())).sum();
        linker.check_limit(Some(stage.stage()), blocks, counted::UNIFORM_BLOCKS.noun, limit);
    }
    if config.options.limit_output_varyings && stage.stage() == Stage::Vertex {
        let components: u64 = stage.own_outputs().map(|output| u64::from(output.types().scalars(output.ty))).sum();
        if components > MOST_OUTPUT_COMPONENTS {
            let message = format!(
                "the outputs have {components} components, but at most {MOST_OUTPUT_COMPONENTS} are allowed (option `limit_output_varyings`)"
            );
            linker.report_whole(Code::ResourceExceeded, message);
        }
    }
}
