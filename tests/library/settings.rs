//! Settings by name, as the bindings make them.

use chamfer::{Config, Extension, Options, Resource, Setting, Spec, Target, VulkanVersion};

fn config(settings: &[Setting]) -> Config {
    let mut config = Config::new(Spec::Gles31);
    settings.iter().for_each(|&setting| config.set(setting).unwrap());
    config
}

fn refusal(setting: Setting) -> String {
    Config::new(Spec::Gles31).set(setting).unwrap_err().to_string()
}

#[test]
fn the_version_of_vulkan_concerns_only_spirv() {
    let target = |output| config(&[Setting::Output(output), Setting::TargetEnv("vulkan1.2")]).target;
    assert_eq!([target("spirv"), target("essl")], [Target::Spirv(VulkanVersion::V1_2), Target::Essl]);
}

#[test]
fn axes_and_limits_are_set() {
    let config = config(&[Setting::Axes("MaxComputeWorkGroupSize", [1, 2, 3]), Setting::Limit("source_bytes", 99)]);
    let axes =
        [Resource::MaxComputeWorkGroupSizeX, Resource::MaxComputeWorkGroupSizeY, Resource::MaxComputeWorkGroupSizeZ];
    assert_eq!(axes.map(|axis| config.resources[axis]), [1, 2, 3]);
    assert_eq!(config.limits.source_bytes, 99);
}

#[test]
fn an_extension_is_offered_and_withdrawn() {
    let (offer, withdrawal) =
        (Setting::Extension("EXT_gpu_shader5", true), Setting::Extension("GL_EXT_gpu_shader5", false));
    assert!(config(&[withdrawal, offer]).resources.extensions.contains(Extension::EXT_gpu_shader5));
    assert!(!config(&[offer, withdrawal]).resources.extensions.contains(Extension::EXT_gpu_shader5));
}

#[test]
fn a_choice_is_read_back() {
    let options = config(&[Setting::Choice("fragment_sync", "automatic")]).options;
    assert_eq!(Options::choice_named("fragment_sync").unwrap().get(&options), "automatic");
}

#[test]
fn a_refusal_names_what_is_wrong() {
    assert!(refusal(Setting::Choice("fragment_sync", "never")).contains("takes one of"));
    assert!(refusal(Setting::Axes("MaxDrawBuffers", [1; 3])).contains("three axes"));
    assert!(refusal(Setting::Limit("patience", 1)).contains("`patience`"));
}
