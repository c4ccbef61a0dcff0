//! Whether some shaders make a pipeline at all: OpenGL ES 3.2 §7.3.

use super::Scope;
use crate::diagnostic::{Code, Diagnostics, Place};
use crate::ir::Usage;
use crate::lang::{BuiltinVariable, Feature, Stage};
use crate::shader::Shader;
use crate::source::Source;

/// `shaders` are in the order of the pipeline.
pub fn check(shaders: &[&Shader], scope: Scope, diagnostics: &mut Diagnostics) {
    if let Some(message) = stage_problem(shaders, scope) {
        diagnostics.report(&Source::default(), Code::InvalidStages, Place::Nowhere, message);
        return;
    }
    let first = shaders[0];
    let may_mix = |shader: &Shader| Feature::MixedVersions.is_in(shader.module().dialect());
    let differs = |shader: &Shader| shader.version() != first.version() && !(may_mix(shader) && may_mix(first));
    if let Some(other) = shaders.iter().find(|shader| differs(shader)) {
        let describe = |shader: &Shader| format!("the {} shader is {}", shader.stage().description(), shader.version());
        let message = format!("{}, but {}", describe(other), describe(first));
        let report = diagnostics.report(other.source(), Code::VersionMismatch, Place::Nowhere, message);
        report.help("start every shader of the program with the same `#version` line; without one it is ESSL 1.00");
    }
    for shader in shaders {
        diagnostics.add_errors(shader.link_errors());
        if lacks_position(shader) {
            let message = format!("in {}, a vertex shader must write `gl_Position`", shader.version());
            diagnostics.report(shader.source(), Code::BuiltinMismatch, Place::Nowhere, message);
        }
        for (what, example) in missing_layouts(shader) {
            let message = format!("the {} shader does not declare {what}", shader.stage().description());
            let report = diagnostics.report(shader.source(), Code::MissingStageLayout, Place::Nowhere, message);
            report.help(format!("add a line such as `{example}`"));
        }
    }
}

fn lacks_position(shader: &Shader) -> bool {
    let module = shader.module();
    module.stage == Stage::Vertex
        && Feature::PositionRequired.is_in(module.dialect())
        && module
            .builtin_variable(BuiltinVariable::Position)
            .is_none_or(|id| !module[id].usage.contains(Usage::WRITTEN))
}

fn stage_problem(shaders: &[&Shader], scope: Scope) -> Option<String> {
    let has = |stage| shaders.iter().any(|shader| shader.stage() == stage);
    if let Some(invalid) = shaders.iter().find(|shader| !shader.is_valid()) {
        return Some(format!("the {} shader did not compile", invalid.stage().description()));
    }
    let is_vulkan = |shader: &Shader| shader.module().is_for_vulkan();
    let count =
        |is_of_kind: fn(Stage) -> bool| shaders.iter().filter(|it| is_vulkan(it) && is_of_kind(it.stage())).count();
    match count(Stage::traces_rays) {
        0 => {}
        all if all == shaders.len() => return None,
        _ => return Some("a pipeline for ray tracing has no other stages".to_owned()),
    }
    if count(|stage| matches!(stage, Stage::Task | Stage::Mesh)) > 0 && count(|stage| stage < Stage::Fragment) > 0 {
        return Some(
            "a pipeline has either task and mesh shaders, or vertex, tessellation and geometry shaders".to_owned(),
        );
    }
    if let Some(pair) = shaders.windows(2).find(|pair| pair[0].stage() == pair[1].stage()) {
        let way_out =
            if pair[0].module().dialect().is_es() { "" } else { ", which `check_together` must make into one" };
        return Some(format!("the program has more than one {} shader{way_out}", pair[0].stage().description()));
    }
    match shaders.len() {
        0 => return Some("the program has no shader".to_owned()),
        2.. if has(Stage::Compute) => return Some("a compute shader must be alone in its program".to_owned()),
        _ if has(Stage::Compute) || scope == Scope::Separable => return None,
        _ => {}
    }
    let tessellates = has(Stage::TessControl) || has(Stage::TessEvaluation);
    let may_be_partial = Feature::PartialPipeline.is_in(shaders[0].module().dialect());
    let is_needed = |stage| match stage {
        Stage::Vertex if may_be_partial => tessellates || has(Stage::Geometry),
        Stage::Fragment | Stage::TessControl if may_be_partial => false,
        Stage::Vertex | Stage::Fragment => true,
        Stage::TessControl | Stage::TessEvaluation => tessellates,
        Stage::Mesh => has(Stage::Task),
        _ => false,
    };
    let missing = Stage::ALL.iter().find(|&&stage| is_needed(stage) && !has(stage))?;
    Some(format!("the program has no {} shader", missing.description()))
}

/// What the stage must declare and does not, each with an example.
fn missing_layouts(shader: &Shader) -> impl Iterator<Item = (&'static str, &'static str)> {
    use Stage::{Compute, Geometry, Mesh, TessControl, TessEvaluation};
    let (stage, layout) = (shader.stage(), shader.module().layout);
    let needed = [
        (Compute, layout.local_size.is_some(), "its work-group size", "layout(local_size_x = 64) in;"),
        (TessControl, layout.patch_vertices.is_some(), "its number of vertices", "layout(vertices = 3) out;"),
        (TessEvaluation, layout.input_primitive.is_some(), "its primitive mode", "layout(triangles) in;"),
        (Geometry, layout.input_primitive.is_some(), "its input primitive", "layout(triangles) in;"),
        (Geometry, layout.output_primitive.is_some(), "its output primitive", "layout(triangle_strip) out;"),
        (Geometry, layout.max_vertices.is_some(), "`max_vertices`", "layout(max_vertices = 3) out;"),
        (Mesh, layout.output_primitive.is_some(), "its output primitive", "layout(triangles) out;"),
        (Mesh, layout.max_vertices.is_some(), "`max_vertices`", "layout(max_vertices = 64) out;"),
        (Mesh, layout.max_primitives.is_some(), "`max_primitives`", "layout(max_primitives = 126) out;"),
    ];
    let missing = needed.into_iter().filter(move |&(needer, is_declared, ..)| needer == stage && !is_declared);
    missing.map(|(.., what, example)| (what, example))
}
