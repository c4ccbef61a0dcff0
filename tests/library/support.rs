//! What the tests of several topics share.

use std::path::{Path, PathBuf};

/// A path inside the repository.
pub fn repository_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// A text file of the repository, with `\n` for line ends however it was checked out.
pub fn read(relative: &str) -> String {
    let text = std::fs::read_to_string(repository_path(relative));
    text.unwrap_or_else(|error| panic!("{relative}: {error}")).replace("\r\n", "\n")
}

/// Fails unless a generated file holds `expected`. With `UPDATE=1` in the environment, rewrites it instead.
#[track_caller]
pub fn assert_current(relative: &str, expected: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(repository_path(relative), expected).unwrap();
    }
    assert!(read(relative) == expected, "{relative} is out of date: run `UPDATE=1 cargo test`");
}

pub const VERSIONS: [chamfer::Version; 4] =
    [chamfer::Version::Es100, chamfer::Version::Es300, chamfer::Version::Es310, chamfer::Version::Es320];

/// The `#version` directive, without a line end.
pub fn version_line(version: chamfer::Version) -> String {
    format!("#version {}", version.directive_words())
}

/// Fails unless every back end takes a valid shader that its target can hold, and its SPIR-V and ESSL are valid in turn.
pub fn check_translations(compiler: &mut chamfer::Compiler, shader: &chamfer::Shader) -> Result<(), String> {
    use chamfer::{Code, Diagnostic, Target, VulkanVersion};
    let is_beyond_target = |it: &Diagnostic| matches!(it.code, Code::TargetLacksFeature | Code::NotInVulkan);
    if !shader.link_errors().is_empty() {
        return Ok(());
    }
    let is_for_vulkan = compiler.config().spec == chamfer::Spec::Vulkan;
    let spirv = Target::Spirv(if is_for_vulkan { VulkanVersion::V1_3 } else { VulkanVersion::V1_0 });
    for target in [spirv, Target::Glsl, Target::Wgsl, Target::Hlsl, Target::Msl] {
        compiler.config_mut().target = target;
        let must_hold = is_for_vulkan && target == spirv;
        match compiler.translate(shader) {
            Err(error) if must_hold || !error.diagnostics().iter().filter(|it| it.is_error()).all(is_beyond_target) => {
                return Err(format!("{target:?}: {error}"));
            }
            #[cfg(feature = "spirv-in")]
            Ok(translation) if target == spirv => drop(read_back(translation.spirv().unwrap())?),
            _ => {}
        }
    }
    if is_for_vulkan {
        return Ok(());
    }
    // The output is in the source's own language, and so can be checked under the same spec.
    compiler.config_mut().target = if shader.version().is_es() { Target::Essl } else { Target::Glsl };
    let essl = match compiler.translate(shader) {
        Err(_) if !shader.version().is_es() => return Ok(()),
        result => result.map_err(|error| format!("ESSL: {error}"))?.into_text().unwrap(),
    };
    let again = compiler.check(shader.stage(), &essl);
    if again.is_valid() { Ok(()) } else { Err(format!("its translation is not valid: {}{essl}", again.info_log())) }
}

/// The GLSL that the reader makes of a module, if that is valid.
#[cfg(feature = "spirv-in")]
pub fn read_back(words: &[u32]) -> Result<String, String> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let shader = chamfer::Compiler::new(chamfer::Spec::Vulkan).read_spirv(&bytes, &chamfer::Reading::default());
    let text = shader.file_text(0).unwrap_or_default().to_owned();
    if shader.is_valid() { Ok(text) } else { Err(format!("its module is not read back: {}{text}", shader.info_log())) }
}

/// The layouts without which a shader of this stage does not link.
pub fn stage_layout(stage: chamfer::Stage) -> &'static str {
    match stage {
        chamfer::Stage::TessControl => "layout(vertices = 3) out;",
        chamfer::Stage::TessEvaluation => "layout(triangles) in;",
        chamfer::Stage::Geometry => "layout(points) in; layout(points, max_vertices = 1) out;",
        chamfer::Stage::Compute => "layout(local_size_x = 1) in;",
        _ => "",
    }
}
