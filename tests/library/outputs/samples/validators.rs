//! The samples, judged by Khronos's tools.

use super::{Sample, samples, work_arounds};
use std::io::Write;
use std::process::{Command, Stdio};

/// What the tool prints, if it refuses the input.
fn objection(tool: &str, arguments: &[&str], input: &[u8]) -> Option<String> {
    let child =
        Command::new(tool).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("`{tool}` is needed: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (!output.status.success()).then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
#[ignore = "needs spirv-val"]
#[cfg(feature = "spirv")]
fn spirv_val_accepts_every_module() {
    let mut objections = String::new();
    for Sample { name, case } in samples().into_iter().filter(|sample| !sample.case.source().contains("YUV")) {
        let mut seen = std::collections::HashSet::new();
        for (target, options) in super::spirv_variants() {
            let translation = case.to(target).with(&options).translate().unwrap();
            let bytes: Vec<u8> = translation.spirv().unwrap().iter().flat_map(|word| word.to_le_bytes()).collect();
            let environment = if target == "vulkan1.1" && !options.is_empty() { "vulkan1.1spv1.4" } else { target };
            if seen.insert(bytes.clone())
                && let Some(objection) = objection("spirv-val", &["--target-env", environment, "-"], &bytes)
            {
                objections += &format!("{name} for {environment} with [{options}]: {objection}\n");
            }
        }
    }
    assert!(objections.is_empty(), "{objections}");
}

#[test]
#[ignore = "needs spirv-val"]
#[cfg(all(feature = "spirv", feature = "vulkan-in"))]
fn spirv_val_accepts_the_modules_of_desktop_and_vulkan_glsl() {
    use crate::outputs::spirv::{desktop, vulkan};
    for (case, _) in desktop::samples().into_iter().chain(vulkan::samples()) {
        for case in [case.clone(), case.to("vulkan1.3")] {
            let translation = case.translate().unwrap();
            // The second word is the version of SPIR-V. Some samples ask for the newest themselves.
            let environment = if translation.spirv().unwrap()[1] > 0x0001_0300 { "vulkan1.3" } else { "vulkan1.1" };
            let bytes: Vec<u8> = translation.spirv().unwrap().iter().flat_map(|word| word.to_le_bytes()).collect();
            let objection = objection("spirv-val", &["--target-env", environment, "-"], &bytes);
            // Debian 12's spirv-val is older than `SPV_KHR_cooperative_matrix`.
            let objection = objection.filter(|it| !it.contains("Invalid capability operand: 6022"));
            assert_eq!(objection, None, "{}", case.source());
        }
    }
}

#[test]
#[cfg(feature = "vulkan-in")]
#[ignore = "needs spirv-val"]
fn spirv_val_accepts_the_modules_for_opengl() {
    for (case, _) in crate::outputs::spirv::opengl::samples() {
        let bytes: Vec<u8> =
            case.translate().unwrap().spirv().unwrap().iter().flat_map(|it| it.to_le_bytes()).collect();
        let objection = objection("spirv-val", &["--target-env", "opengl4.5", "-"], &bytes);
        // Debian 12's spirv-val refuses a loose `bool` uniform, glslang's too. SPIRV-Tools 2026.4 takes it.
        let objection = objection.filter(|it| !it.contains("If OpTypeBool is stored") || !it.contains("%on = "));
        assert_eq!(objection, None, "{}", case.source());
    }
}

/// Samples with extensions are left out, since glslang lacks many.
#[test]
#[ignore = "needs glslangValidator"]
fn glslang_accepts_the_text() {
    let mut objections = String::new();
    for Sample { name, case } in samples().into_iter().filter(|sample| !sample.case.source().contains("GL_")) {
        let stage = case.stage.suffix();
        for (target, options) in [("essl", String::new()), ("glsl450", String::new()), ("glsl450", work_arounds())] {
            let code = case.to(target).with(&options).output().0;
            if let Some(objection) = objection("glslangValidator", &["--stdin", "-S", stage], code.as_bytes()) {
                objections += &format!("{name} as {target}: {objection}\n");
            }
        }
    }
    assert!(objections.is_empty(), "{objections}");
}
