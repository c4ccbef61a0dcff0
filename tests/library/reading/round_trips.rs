//! Modules that chamfer wrote.

use super::{assert_has, bytes_of, read_with, refusal, text_with};
use crate::outputs::spirv;
use chamfer::{Compiler, Config, Reading, Spec, Stage, Target, VulkanVersion};

pub fn module(stage: Stage, body: &str) -> Vec<u8> {
    let mut config = Config::new(Spec::Vulkan);
    config.target = Target::Spirv(VulkanVersion::V1_0);
    let translation = Compiler::new(config).compile(stage, &format!("#version 460\n{body}"));
    bytes_of(translation.unwrap_or_else(|error| panic!("{error}")).spirv().unwrap())
}

pub fn lit() -> Vec<u8> {
    module(
        Stage::Fragment,
        "layout(constant_id = 4) const int count = 3;
        struct Light { vec3 from; float reach; };
        layout(set = 1, binding = 2) uniform Scene { mat4 view; Light lights[8]; } scene;
        layout(set = 0, binding = 0) uniform texture2D image; layout(set = 0, binding = 1) uniform sampler smoothly;
        layout(location = 0) in vec3 at; layout(location = 0) out vec4 color;
        float strength(Light light, inout float total) { total += light.reach; return 1.0 / distance(light.from, at); }
        void main() {
            float total = 0.0;
            for (int i = 0; i < count; i++) {
                if (scene.lights[i].reach == 0.0) continue;
                color += strength(scene.lights[i], total) * texture(sampler2D(image, smoothly), at.xy);
            }
            while (total > 1.0) total /= 2.0;
            do { color *= total; } while (color.a > 1.0);
            switch (count) { case 1: discard; default: color = scene.view * color; }
        }",
    )
}

#[test]
fn expressions_loops_and_names_come_back() {
    let pieces = [
        "layout(constant_id = 4) const int count = 3;",
        "layout(set = 1, binding = 2, std140) uniform Scene { mat4 view;",
        "inout float total",
        "for (int i = 0; i < count; i = i + 1) {",
        "texture(sampler2D(image, smoothly), at.xy)",
        "while (total > 1.0) { total = total / 2.0; }",
        "} while (color.w > 1.0);",
        "case 1: { discard; }",
    ];
    assert_has(&lit(), &pieces);
}

#[test]
fn either_byte_order_gives_the_same() {
    let swapped: Vec<u8> = lit().chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_eq!(text_with(&swapped, &Reading::default()), text_with(&lit(), &Reading::default()));
}

#[test]
fn constants_are_set_and_bindings_are_moved() {
    let mut reading = Reading::default();
    (reading.constants, reading.bindings) = (vec![(4, 7.0)], vec![([1, 2], [0, 5])]);
    let text = text_with(&lit(), &reading);
    assert!(text.contains("460 const int count = 7;") && text.contains("set = 0, binding = 5, std140"), "{text}");
    reading.constants = vec![(5, 1.0)];
    assert_eq!(refusal(&lit(), &reading), "word 0: the module has no specialization constant 5");
    (reading.constants, reading.bindings) = (Vec::new(), vec![([3, 3], [0, 5])]);
    assert_eq!(refusal(&lit(), &reading), "word 0: the module has no resource at set 3, binding 3");
}

#[test]
fn a_module_is_reflected_like_its_source() {
    let shader = read_with(&lit(), &Reading::default());
    let layout = Compiler::new(Spec::Vulkan).vulkan_layout(&shader).unwrap();
    assert!(format!("{layout:?}").contains("set: 1, binding: 2"), "{layout:?}");
}

#[test]
fn an_array_with_a_specialized_length_is_copied_by_a_loop() {
    let body = "layout(local_size_x = 1) in; layout(constant_id = 0) const int n = 2; shared float all[n];
        float first(float row[n]) { return row[0]; } void main() { float own[n]; own[0] = 1.0; all[0] = first(own); }";
    assert_has(&module(Stage::Compute, body), &["shared float all_[n];"]);
}

#[test]
fn the_laid_out_copies_of_a_structure_are_one_again() {
    let body = "struct S { vec3 a; }; layout(binding = 0) uniform U { S s; }; layout(location = 0) out S given;
        void main() { given = s; }";
    let text = text_with(&module(Stage::Vertex, body), &Reading::default());
    assert_eq!(text.matches("struct ").count(), 1, "{text}");
}

#[test]
fn one_invocation_goes_unsaid() {
    let body = "layout(points) in; layout(points, max_vertices = 1) out; void main() {}";
    assert!(!text_with(&module(Stage::Geometry, body), &Reading::default()).contains("invocations"));
}

#[test]
fn a_module_needs_the_spec_vulkan() {
    let shader = Compiler::new(Spec::WebGl2).read_spirv(&lit(), &Reading::default());
    assert!(shader.info_log().contains("under the spec `vulkan`, not `webgl2`"));
}

#[test]
fn every_sample_of_the_writer_is_read_back() {
    for (case, _) in spirv::desktop::samples().into_iter().chain(spirv::vulkan::samples()) {
        let shader = read_with(&bytes_of(case.translate().unwrap().spirv().unwrap()), &Reading::default());
        assert!(shader.is_valid(), "{}\n{}", shader.info_log(), shader.file_text(0).unwrap());
    }
}
