//! The lists, layouts, stage facts and names of one shader.

use chamfer::reflect::{
    BlendEquation, DepthLayout, Format, Interpolation, Memory, Packing, Precision, Primitive, Reflection, RegisterMap,
    Sampling, Scalar, Spacing, StageInfo, Type, Variable, Winding,
};
use chamfer::{Compiler, Config, NameHash, Spec, Stage};

/// Hands `look` the reflection of a valid shader.
#[track_caller]
fn reflect<T>(config: impl Into<Config>, stage: Stage, source: &str, look: impl FnOnce(&Reflection) -> T) -> T {
    let mut compiler = Compiler::new(config);
    let shader = compiler.check(stage, source);
    assert!(shader.is_valid(), "{}", shader.info_log());
    look(&compiler.reflect(&shader).unwrap())
}

/// The same for ESSL 3.20, with an empty `main` unless there is one.
#[track_caller]
fn reflect_320<T>(stage: Stage, text: &str, look: impl FnOnce(&Reflection) -> T) -> T {
    let main = if text.contains("main()") { "" } else { "void main() {}" };
    reflect(Spec::Gles32, stage, &format!("#version 320 es\n{text}\n{main}"), look)
}

fn names<'a>(variables: impl Iterator<Item = Variable<'a>>) -> Vec<&'a str> {
    variables.map(|variable| variable.name()).collect()
}

#[track_caller]
fn named<'a>(mut variables: impl Iterator<Item = Variable<'a>>, name: &str) -> Variable<'a> {
    variables.find(|variable| variable.name() == name).unwrap()
}

#[test]
fn each_variable_is_in_its_list_and_builtins_only_if_used() {
    let vertex = "attribute vec4 at, spare; uniform mat4 view; varying float depth; float own;
        void main() { gl_Position = view * at * gl_DepthRange.far; }";
    reflect(Spec::WebGl, Stage::Vertex, vertex, |it| {
        assert_eq!(names(it.attributes()), ["at", "spare"]);
        assert_eq!(names(it.uniforms()), ["view", "gl_DepthRange"]);
        assert_eq!(names(named(it.uniforms(), "gl_DepthRange").fields()), ["near", "far", "diff"]);
        assert_eq!(names(it.output_varyings()), ["depth", "gl_Position"]);
        assert_eq!(it.input_varyings().chain(it.outputs()).count(), 0);
    });
    reflect(
        Spec::WebGl,
        Stage::Fragment,
        "varying lowp float depth; void main() { gl_FragColor = gl_FragCoord; }",
        |it| {
            assert_eq!(names(it.input_varyings()), ["depth", "gl_FragCoord"]);
            assert_eq!(names(it.outputs()), ["gl_FragColor"]);
            assert!(it.outputs().all(|output| output.is_builtin() && output.declared_at().is_none()));
            assert_eq!(it.attributes().chain(it.output_varyings()).count(), 0);
        },
    );
    let compute = "layout(local_size_x = 1) in; shared uint at; void main() { at = gl_LocalInvocationIndex; }";
    reflect_320(Stage::Compute, compute, |it| assert_eq!(names(it.attributes()), ["gl_LocalInvocationIndex"]));
}

#[test]
fn a_variable_has_its_type_and_qualifiers() {
    let text = "precision mediump float;
        layout(location = 2) uniform highp vec3 grid[3][4];
        layout(binding = 1, r32f) readonly uniform highp image2D picture;
        layout(binding = 0, offset = 8) uniform atomic_uint count;
        flat in int kind; centroid in vec2 place;
        layout(location = 1) out vec4 color;";
    reflect_320(Stage::Fragment, text, |it| {
        let grid = named(it.uniforms(), "grid");
        assert_eq!((grid.type_name(), grid.basic_type().unwrap().gl_enum()), ("vec3", 0x8B51));
        assert_eq!(grid.array_sizes().collect::<Vec<_>>(), [3, 4]);
        assert_eq!((grid.precision(), grid.location(), grid.binding()), (Some(Precision::High), Some(2), None));
        assert_eq!((grid.declared_at().unwrap().line, grid.stage()), (3, Stage::Fragment));
        let picture = named(it.uniforms(), "picture");
        assert_eq!(
            (picture.binding(), picture.format(), picture.memory()),
            (Some(1), Some(Format::R32f), Memory::READ_ONLY)
        );
        assert_eq!(named(it.uniforms(), "count").offset(), Some(8));
        assert_eq!(named(it.input_varyings(), "kind").interpolation(), Interpolation::Flat);
        let place = named(it.input_varyings(), "place");
        assert_eq!((place.sampling(), place.precision()), (Some(Sampling::Centroid), Some(Precision::Medium)));
        assert_eq!(named(it.outputs(), "color").location(), Some(1));
    });
}

#[test]
fn extensions_add_qualifiers_of_outputs() {
    let output = |extension: &str, declaration: &str, look: fn(Variable) -> bool| {
        let text = format!("#extension GL_{extension} : require\n{declaration} lowp vec4 color;");
        reflect_320(Stage::Fragment, &text, |it| look(named(it.outputs(), "color")))
    };
    assert!(output("EXT_shader_framebuffer_fetch", "inout", |it| it.is_inout()));
    assert!(output("EXT_YUV_target", "layout(yuv) out", |it| it.is_yuv()));
    assert!(output("EXT_blend_func_extended", "layout(location = 0, index = 1) out", |it| it.index() == Some(1)));
}

#[test]
fn the_pragma_makes_every_output_invariant() {
    let source =
        "#pragma STDGL invariant(all)\nattribute vec4 at; varying vec4 copy; void main() { gl_Position = at; }";
    reflect(Spec::WebGl, Stage::Vertex, source, |it| {
        assert_eq!(it.output_varyings().filter(Variable::is_invariant).count(), 2);
        assert!(!named(it.attributes(), "at").is_invariant());
    });
}

/// Whether `u` is active in a shader with this `main`. It is statically used in each.
#[track_caller]
fn is_active(body: &str) -> bool {
    let source = format!(
        "#version 300 es\nuniform float u; uniform int n; out float o; const bool NO = false;
        float read() {{ return u; }} void main() {{ {body} }}"
    );
    reflect(Spec::WebGl2, Stage::Vertex, &source, |it| {
        let uniform = named(it.uniforms(), "u");
        assert!(uniform.is_statically_used());
        uniform.is_active()
    })
}

#[test]
fn dead_code_keeps_nothing_active() {
    for body in [
        "",
        "u;",
        "if (NO) o = u;",
        "if (!NO) o = 1.0; else o = u;",
        "o = NO ? u : 1.0;",
        "return; o = u;",
        "float unread = u;",
        "o = (u, 1.0);",
        "o = float[](u, 1.0)[1];",
        "switch (1) { case 0: o = u; case 1: o = 1.0; break; default: o = u; }",
        "switch (int(u)) { default: break; }",
    ] {
        assert!(!is_active(body), "{body}");
    }
}

#[test]
fn live_code_keeps_a_uniform_active() {
    for body in [
        "o = read();",
        "float copy = u; o = copy;",
        "float unread = (o = u);",
        "while (NO) o = u;",
        "for (int i = 0; i < n; i++, o += u) {}",
        "o = float(NO && u > 0.0);",
        "if (n > 0) return; o = u;",
        "switch (0) { case 0: o = 1.0; case 1: o = u; }",
        "switch (n) { case 0: o = u; break; default: break; }",
    ] {
        assert!(is_active(body), "{body}");
    }
}

#[test]
fn a_structure_is_active_whole_and_a_block_by_member() {
    let text = "struct Pair { float a, b; }; uniform Pair pair; uniform Block { float c, d; };
        void main() { gl_Position = vec4(pair.a + c); }";
    reflect_320(Stage::Vertex, text, |it| {
        assert_eq!(names(named(it.uniforms(), "pair").fields().filter(Variable::is_active)), ["a", "b"]);
        let block = it.uniform_blocks().next().unwrap();
        assert!(block.is_active() && block.is_statically_used());
        assert_eq!(names(block.fields().filter(Variable::is_active)), ["c"]);
    });
}

#[test]
fn a_texel_fetch_is_followed_through_parameters() {
    let text = "uniform sampler2D fetched, sampled;
        vec4 inner(sampler2D it) { return texelFetch(it, ivec2(0), 0); }
        vec4 outer(sampler2D it) { return inner(it); }
        void main() { gl_Position = outer(fetched) + texture(sampled, vec2(0)); }";
    reflect_320(Stage::Vertex, text, |it| {
        assert_eq!(names(it.uniforms().filter(Variable::reaches_texel_fetch)), ["fetched"])
    });
}

/// The offset, array stride and matrix stride of each member of a storage block, and its size.
fn layout(qualifiers: &str) -> (Vec<[u32; 3]>, u32) {
    let text = format!(
        "struct Inner {{ vec2 a; float b; }};
        layout({qualifiers}) buffer Block {{ float x; vec3 y; bool z; float list[2]; mat3x2 turn; Inner inner[2]; vec2 rest[]; }};"
    );
    reflect_320(Stage::Vertex, &text, |it| {
        let block = it.storage_blocks().next().unwrap();
        let place = |it: Variable| [it.offset(), it.array_stride(), it.matrix_stride()].map(|bytes| bytes.unwrap_or(0));
        (block.fields().map(place).collect(), block.size())
    })
}

#[test]
fn members_lie_where_the_standard_layouts_say() {
    let head = [[0, 0, 0], [16, 0, 0], [28, 0, 0]];
    let with = |rest: [[u32; 3]; 4], size| ([&head[..], &rest[..]].concat(), size);
    assert_eq!(layout("std140"), with([[32, 16, 0], [64, 0, 16], [112, 16, 0], [144, 16, 0]], 160));
    assert_eq!(layout("std140, row_major"), with([[32, 16, 0], [64, 0, 16], [96, 16, 0], [128, 16, 0]], 144));
    assert_eq!(layout("std430"), with([[32, 4, 0], [40, 0, 8], [64, 16, 0], [96, 8, 0]], 112));
    assert_eq!(layout("std430, row_major"), with([[32, 4, 0], [48, 0, 16], [80, 16, 0], [112, 8, 0]], 128));
    assert_eq!(layout("shared"), layout("std140"));
}

#[test]
fn a_block_has_its_names_and_qualifiers() {
    let text = "layout(std140, row_major, binding = 2) uniform Camera { mat4 view; layout(column_major) mat4 lens; vec4 eye; } cameras[3];
        readonly buffer Data { float values[]; };";
    reflect_320(Stage::Vertex, text, |it| {
        let camera = it.uniform_blocks().next().unwrap();
        assert_eq!((camera.name(), camera.instance_name(), camera.array_size()), ("Camera", Some("cameras"), Some(3)));
        assert_eq!((camera.packing(), camera.binding(), camera.size()), (Packing::Std140, Some(2), 144));
        assert!(camera.is_row_major() && !camera.is_storage() && !camera.is_read_only() && !camera.is_active());
        assert_eq!(names(camera.fields().filter(Variable::is_row_major)), ["view"]);
        let data = it.storage_blocks().next().unwrap();
        assert_eq!((data.instance_name(), data.array_size(), data.packing()), (None, None, Packing::Shared));
        assert!(data.is_read_only() && data.declared_at().unwrap().line == 3 && it.uniforms().next().is_none());
    });
}

#[test]
fn the_members_of_an_io_block_are_numbered() {
    let text = "layout(vertices = 3) out; patch out float level;
        out Loose { mat2 a; float b; } loose[];
        layout(location = 4) in Placed { vec4 c; layout(location = 8) mat3 d; float e; } placed[];";
    reflect_320(Stage::TessControl, text, |it| {
        let locations = |block: Variable| -> Vec<_> {
            assert!(block.is_io_block() && block.basic_type().is_none());
            block.fields().map(|it| (it.location().unwrap(), it.has_implicit_location())).collect()
        };
        assert_eq!(locations(named(it.output_varyings(), "loose")), [(0, true), (2, true)]);
        assert_eq!(locations(named(it.input_varyings(), "placed")), [(4, false), (8, false), (11, false)]);
        assert_eq!(names(it.output_varyings().filter(Variable::is_patch)), ["level"]);
    });
}

#[track_caller]
fn facts(stage: Stage, text: &str) -> StageInfo {
    reflect_320(stage, text, |it| it.stage_info())
}

#[test]
fn a_stage_has_the_facts_of_its_layouts() {
    let compute =
        facts(Stage::Compute, "layout(local_size_x = 8, local_size_z = 2) in; shared vec3 a[2]; shared bool b;");
    assert_eq!((compute.local_size, compute.shared_memory_size), (Some([8, 1, 2]), 28));
    let geometry = facts(Stage::Geometry, "layout(lines, invocations = 2) in; layout(points, max_vertices = 5) out;");
    assert_eq!(
        (geometry.input_primitive, geometry.output_primitive),
        (Some(Primitive::Lines), Some(Primitive::Points))
    );
    assert_eq!((geometry.invocations, geometry.max_vertices, geometry.local_size), (Some(2), Some(5), None));
    assert_eq!(facts(Stage::TessControl, "layout(vertices = 4) out;").patch_vertices, Some(4));
    let evaluation = facts(Stage::TessEvaluation, "layout(quads, fractional_even_spacing, cw, point_mode) in;");
    assert_eq!((evaluation.spacing, evaluation.winding), (Some(Spacing::FractionalEven), Some(Winding::Clockwise)));
    assert!(evaluation.point_mode && evaluation.input_primitive == Some(Primitive::Quads));
    assert_eq!(
        facts(Stage::Vertex, "#extension GL_OVR_multiview2 : require\nlayout(num_views = 2) in;").num_views,
        Some(2)
    );
    let clipping = "#extension GL_EXT_clip_cull_distance : require
        out highp float gl_CullDistance[2]; void main() { gl_ClipDistance[2] = 1.0; }";
    let clipping = facts(Stage::Vertex, clipping);
    assert_eq!((clipping.clip_distances, clipping.cull_distances), (3, 2));
}

#[test]
fn a_fragment_shader_has_the_facts_of_its_use() {
    let of = |text| facts(Stage::Fragment, text);
    let plain = of("");
    assert!(
        !plain.has_discard && !plain.runs_per_sample && !plain.early_fragment_tests && plain.fetched_attachments == 0
    );
    assert!(of("void main() { discard; }").has_discard && of("layout(early_fragment_tests) in;").early_fragment_tests);
    for text in ["sample in lowp float x;", "in Block { sample lowp float x; };", "void main() { gl_SamplePosition; }"]
    {
        assert!(of(text).runs_per_sample, "{text}");
    }
    let blended = of("layout(blend_support_screen, blend_support_hsl_hue) out; out lowp vec4 color;");
    assert_eq!(blended.blend_equations, [BlendEquation::Screen, BlendEquation::HslHue]);
    let depth = of("#extension GL_EXT_conservative_depth : require\nlayout(depth_less) out highp float gl_FragDepth;");
    assert_eq!(depth.depth, Some(DepthLayout::Less));
    let colors =
        of("#extension GL_EXT_shader_framebuffer_fetch : require\nlayout(location = 1) inout lowp vec4 colors[2];");
    assert_eq!(colors.fetched_attachments, 0b110);
    let stencil = of(
        "#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require\nvoid main() { gl_LastFragStencilARM; }",
    );
    assert!(stencil.fetches_stencil && !stencil.fetches_depth);
}

const LIGHTS: &str = "#version 300 es
    struct Light { vec3 color; float reach[2]; }; uniform Light lights[2];
    uniform Camera { mat4 view; } camera; uniform Bare { vec4 eye; };
    float twice(float x) { return x + x; } void main() { gl_Position = eye; }";

#[test]
fn the_name_map_has_each_declared_name() {
    reflect(Spec::WebGl2, Stage::Vertex, LIGHTS, |it| {
        let map = it.name_map();
        let declared = ["Bare", "Camera", "Light", "camera", "color", "eye", "lights", "reach", "twice", "view", "x"];
        assert_eq!(map.keys().copied().collect::<Vec<_>>(), declared);
        assert!(map.iter().all(|(name, mapped)| *mapped == format!("_u{name}")));
        assert_eq!(named(it.uniforms(), "lights").mapped_struct_name().unwrap().to_string(), "_uLight");
    });
}

#[test]
fn paths_map_both_ways() {
    reflect(Spec::WebGl2, Stage::Vertex, LIGHTS, |it| {
        for (path, mapped) in [
            ("lights[1].reach[0]", "_ulights[1]._ureach[0]"),
            ("lights", "_ulights"),
            ("Camera.view", "_uCamera._uview"),
            ("eye", "_ueye"),
            ("gl_Position", "gl_Position"),
        ] {
            assert_eq!(it.mapped_path(path).as_deref(), Some(mapped));
            assert_eq!(it.source_path(mapped).as_deref(), Some(path));
        }
        for path in ["lights[2].color", "lights.color", "lights[+1]", "lights[0", "eye[0]", "camera.view", "twice", ""]
        {
            assert_eq!(it.mapped_path(path), None, "{path}");
        }
    });
}

#[test]
fn mapped_names_follow_the_options() {
    let source = "#extension GL_ANGLE_multi_draw : require
        uniform float ab, cd; void main() { gl_Position = vec4(ab, cd, gl_DrawID, 1); }";
    let mapped = |change: fn(&mut Config)| {
        let mut config = Config::new(Spec::WebGl);
        change(&mut config);
        reflect(config, Stage::Vertex, source, |it| {
            it.uniforms().map(|it| it.mapped_name().to_string()).collect::<Vec<_>>()
        })
    };
    assert_eq!(mapped(|it| it.options.keep_names = true), ["ab", "cd"]);
    assert_eq!(
        mapped(|it| it.options.name_hash = Some(NameHash::new(|name| name.len() as u64))),
        ["webgl_2", "webgl_2_1"]
    );
    assert_eq!(mapped(|it| it.options.emulate_draw_id = true), ["_uab", "_ucd", "angle_DrawID"]);
}

#[test]
fn the_example_of_appendix_a_packs_into_eight_rows() {
    let vector = |size| Type::vector(Scalar::Float, size);
    let mat3 = Type::from_gl_enum(0x8B5B).unwrap();
    let variables = [
        ("a", vector(4), 1),
        ("b", mat3, 1),
        ("c", vector(2), 3),
        ("d", vector(2), 2),
        ("e", vector(2), 1),
        ("f", Type::FLOAT, 3),
        ("g", Type::FLOAT, 2),
        ("h", Type::FLOAT, 1),
    ];
    let map = RegisterMap::pack(8, variables);
    let positions: Vec<_> = map.placements.iter().map(|it| it.position.unwrap()).collect();
    assert_eq!(positions, [(0, 0), (1, 0), (4, 0), (6, 2), (7, 0), (1, 3), (4, 2), (4, 3)]);
    assert!(map.fits() && map.used_rows() == 8);
    assert!(!RegisterMap::pack(7, variables).fits());
}

#[test]
fn used_uniforms_are_packed_field_by_field() {
    let source = "struct S { mat2 turn; float size; }; uniform S s[2]; uniform vec4 spare; uniform sampler2D map;
        void main() { gl_Position = texture2D(map, vec2(s[0].size)); }";
    let map = reflect(Spec::WebGl, Stage::Vertex, source, |it| it.uniform_packing());
    let shapes: Vec<_> = map.placements.iter().map(|it| (it.name.as_str(), it.rows, it.columns)).collect();
    assert_eq!(shapes, [("s[0].turn", 2, 4), ("s[1].turn", 2, 4), ("s[0].size", 1, 1), ("s[1].size", 1, 1)]);
}

#[test]
fn gl_enums_lead_back_to_their_types() {
    for (number, name) in
        [(0x8B68, "mat3x4"), (0x8DC7, "uvec3"), (0x8DC5, "samplerCubeShadow"), (0x9069, "uimage2DArray")]
    {
        reflect_320(
            Stage::Vertex,
            &format!("{} uniform highp {name} it;", if number == 0x9069 { "layout(r32ui)" } else { "" }),
            |it| {
                assert_eq!(named(it.uniforms(), "it").basic_type(), Type::from_gl_enum(number), "{name}");
            },
        );
    }
    assert_eq!((Type::from_gl_enum(0), Type::from_gl_enum(1)), (None, None));
    assert_eq!(Precision::Medium.gl_enum(Type::vector(Scalar::Uint, 2)), 0x8DF4);
}

#[test]
fn structures_that_unfold_too_far_are_refused() {
    let levels: String = (1..20).map(|level| format!("struct S{level} {{ S{} a, b; }};", level - 1)).collect();
    let mut compiler = Compiler::new(Spec::Gles2);
    let shader =
        compiler.check(Stage::Vertex, &format!("struct S0 {{ float x; }}; {levels} uniform S19 all; void main() {{}}"));
    assert!(shader.is_valid(), "{}", shader.info_log());
    assert!(compiler.reflect(&shader).unwrap_err().to_string().contains("reflected_variables"));
}

#[test]
fn a_shader_with_errors_has_what_was_understood() {
    let mut compiler = Compiler::new(Spec::WebGl);
    let shader = compiler.check(Stage::Vertex, "uniform vec4 at; void main() { gl_Position = at + nothing; }");
    assert!(!shader.is_valid());
    assert_eq!(format!("{:?}", compiler.reflect(&shader).unwrap().uniforms().next()), "Some(vec4 at)");
}

#[cfg(feature = "cli")]
#[test]
fn the_manual_shows_the_json() {
    let manual = crate::support::read("docs/reflection.md");
    let block = |language: &str| manual.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0;
    let json = reflect(Spec::WebGl2, Stage::Vertex, block("glsl"), |it| serde_json::to_value(it).unwrap());
    let shown: serde_json::Value = serde_json::from_str(block("json")).unwrap();
    for (key, value) in shown.as_object().unwrap() {
        assert_eq!(&json[key], value, "{key}");
    }
}

#[test]
#[cfg(feature = "desktop-in")]
fn shared_memory_counts_each_number_at_its_width() {
    let source = "#version 450\nlayout(local_size_x = 1) in; shared dvec2 wide[3]; shared bool flag; void main() {}";
    let mut compiler = chamfer::Compiler::new(chamfer::Spec::Gl);
    let shader = compiler.check(chamfer::Stage::Compute, source);
    assert_eq!(compiler.reflect(&shader).unwrap().stage_info().shared_memory_size, 52);
}

#[test]
fn precisions_and_stages_have_the_numbers_of_opengl() {
    use chamfer::reflect::{Precision, Type};
    let [vec2, int, boolean] = [0x8B50, 0x1404, 0x8B56].map(|number| Type::from_gl_enum(number).unwrap());
    let numbers = [Precision::Low.gl_enum(vec2), Precision::High.gl_enum(int), Precision::Medium.gl_enum(boolean)];
    assert_eq!(numbers, [0x8DF0, 0x8DF5, 0]);
    assert_eq!([Stage::Fragment, Stage::Compute, Stage::Miss].map(Stage::gl_enum), [0x8B30, 0x91B9, 0]);
}
