use crate::diagnostic::{Code, Place};
use crate::ir::{Module, Storage, Usage};
use crate::lang::Resource::{self, *};
use crate::lang::{Resources, Spec, Stage};
use crate::link::{self, Scope};
use crate::lint::Device;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// The uniforms or varyings do not fit on a phone.
    ///
    /// The program is linked again with the limits of a device. The device `phone` has what OpenGL ES 3.0 guarantees: 256
    /// vectors of vertex uniforms, 224 of fragment uniforms, 15 of varyings, 16 samplers a stage, and blocks of 16 KiB. The
    /// device `minimum` has only what the spec in use guarantees. Varyings count when both stages are checked together.
    ///
    /// ```glsl bad vertex
    /// uniform mat4 bones[128];
    /// in vec4 position;
    /// void main() { gl_Position = bones[int(position.w)] * position; }
    /// ```
    ///
    /// ```glsl good vertex
    /// layout(std140) uniform Skeleton { mat4 bones[128]; };
    /// in vec4 position;
    /// void main() { gl_Position = bones[int(position.w)] * position; }
    /// ```
    "over-limit", Always, check
}

const UNIFORM_LIMITS: &[Resource] = &[
    MaxVertexUniformVectors,
    MaxFragmentUniformVectors,
    MaxUniformBlockSize,
    MaxVertexTextureImageUnits,
    MaxTextureImageUnits,
];
const VARYING_LIMITS: &[Resource] = &[MaxVaryingVectors, MaxVertexOutputVectors, MaxFragmentInputVectors];

/// Up to these, a shader fits on a phone however it is packed, with any built-ins.
const FEW_UNIFORM_VECTORS: u32 = 200;
const FEW_VARYING_VECTORS: u32 = 12;
const FEW_SAMPLERS: u32 = 16;

fn check(subject: &Subject, findings: &mut Findings) {
    let device = subject.settings.device;
    let is_roomy = device == Device::Phone && subject.stages.iter().all(|it| is_small(it.shader.module()));
    if is_roomy || subject.program.is_some_and(|program| !program.is_valid()) {
        return;
    }
    let mut config = subject.config.clone();
    let is_before_es3 = matches!(config.spec, Spec::WebGl | Spec::Gles2);
    let least = Resources::minimum(if device == Device::Phone && is_before_es3 { Spec::Gles3 } else { config.spec });
    let is_whole = subject.stage(Stage::Vertex).and(subject.stage(Stage::Fragment)).is_some();
    UNIFORM_LIMITS.iter().for_each(|&limit| config.resources[limit] = least[limit]);
    // Of a lone stage it is not known which varyings will be used.
    VARYING_LIMITS.iter().for_each(|&limit| config.resources[limit] = if is_whole { least[limit] } else { i32::MAX });

    let shaders: Vec<_> = subject.stages.iter().map(|stage| stage.shader).collect();
    let is_last = shaders.last().is_some_and(|last| last.stage() == subject.module.stage);
    let program = link::link(&shaders, Scope::Separable, &config);
    for excess in program.diagnostics().iter().filter(|it| it.code == Code::ResourceExceeded) {
        let place: Place = match (&excess.location, subject.module.main) {
            (Some(at), _) if at.stage == subject.module.stage => subject.source.map.range_of(at).into(),
            (None, Some(main)) if is_last => subject.module[main].span.into(),
            _ => continue,
        };
        let help = format!("these are the limits of the device `{device}`");
        findings.report(place, &*excess.message).help(help);
    }
}

/// Spares most shaders the second link.
fn is_small(module: &Module) -> bool {
    let (mut uniforms, mut varyings, mut samplers) = (0u32, 0u32, 0u32);
    for variable in module.globals.iter().map(|&id| &module[id]).filter(|it| it.builtin.is_none()) {
        let count = match variable.storage() {
            _ if !variable.usage.contains(Usage::USED) => continue,
            Storage::Uniform if module.types.innermost(variable.ty).as_texture().is_some() => &mut samplers,
            Storage::Uniform => &mut uniforms,
            Storage::Input if module.stage != Stage::Vertex => &mut varyings,
            _ => continue,
        };
        *count = count.saturating_add(module.types.locations(variable.ty));
    }
    uniforms <= FEW_UNIFORM_VECTORS && varyings <= FEW_VARYING_VECTORS && samplers <= FEW_SAMPLERS
}
