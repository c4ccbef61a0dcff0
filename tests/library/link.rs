//! The rules across stages, and the lists of a linked program.

use chamfer::Code::{self, *};
use chamfer::Stage::{Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use chamfer::reflect::Entry;
use chamfer::{Compiler, Config, Extension, Program, Resource, Resources, Shader, Spec, Stage};

/// A shader of the spec's newest version, with an empty `main` unless it has one.
fn check(compiler: &mut Compiler, stage: Stage, text: &str) -> Shader {
    let version = match compiler.config().spec.newest_version().number() {
        100 => String::new(),
        number => format!("#version {number} es"),
    };
    let (extension, text) = if text.starts_with('#') { text.split_once('\n').unwrap() } else { ("", text) };
    let main = if text.contains("main()") { "" } else { "void main() {}" };
    compiler.check(stage, &format!("{version}\n{extension}\nprecision highp float;\n{text}\n{main}"))
}

/// Hands `look` the program of some valid shaders. It is separable unless it has a fragment or compute shader.
#[track_caller]
fn link<T>(config: impl Into<Config>, texts: &[(Stage, &str)], look: impl FnOnce(&Program) -> T) -> T {
    let mut compiler = Compiler::new(config);
    let shaders: Vec<_> = texts.iter().map(|&(stage, text)| check(&mut compiler, stage, text)).collect();
    for (shader, (_, text)) in shaders.iter().zip(texts) {
        assert!(shader.is_valid(), "{text}\n{}", shader.info_log());
    }
    let shaders: Vec<_> = shaders.iter().collect();
    let is_whole = texts.iter().any(|(stage, _)| matches!(stage, Fragment | Compute));
    look(&if is_whole { compiler.link(&shaders) } else { compiler.link_separable(&shaders) })
}

/// The program links if `expected` is empty, and otherwise has one error whose message holds it.
#[track_caller]
fn expect(config: impl Into<Config>, texts: &[(Stage, &str)], expected: &str) {
    link(config, texts, |program| {
        let errors: Vec<_> = program.diagnostics().iter().filter(|it| it.is_error()).map(|it| &it.message).collect();
        let is_right = match errors[..] {
            [] => expected.is_empty(),
            [message] => !expected.is_empty() && message.contains(expected),
            _ => false,
        };
        assert!(is_right, "{texts:?}\nexpected {expected:?}, found {errors:?}");
    });
}

/// Each case is a vertex shader, a fragment shader and what to [`expect`].
#[track_caller]
fn expect_each(config: impl Into<Config> + Clone, cases: &[[&str; 3]]) {
    for &[vertex, fragment, expected] in cases {
        expect(config.clone(), &[(Vertex, vertex), (Fragment, fragment)], expected);
    }
}

fn codes(program: &Program) -> Vec<Code> {
    program.diagnostics().iter().map(|diagnostic| diagnostic.code).collect()
}

fn with_limit(spec: Spec, resource: Resource, value: i32) -> Config {
    let mut config = Config::new(spec);
    config.resources[resource] = value;
    config
}

#[test]
fn the_shaders_must_make_a_pipeline() {
    let (compute, control) = ((Compute, "layout(local_size_x = 1) in;"), (TessControl, "layout(vertices = 3) out;"));
    let (vertex, fragment) = ((Vertex, ""), (Fragment, ""));
    for (texts, expected) in [
        (&[fragment, vertex][..], ""),
        (&[compute], ""),
        (&[control], ""),
        (&[], "no shader"),
        (&[fragment], "no vertex shader"),
        (&[vertex, vertex], "more than one vertex shader"),
        (&[vertex, compute], "must be alone"),
        (&[vertex, control, fragment], "no tessellation evaluation shader"),
        (&[(TessControl, "")], "its number of vertices"),
        (&[(TessEvaluation, "")], "its primitive mode"),
        (&[(Geometry, "layout(points) in; layout(points) out;")], "`max_vertices`"),
    ] {
        expect(Spec::Gles32, texts, expected);
    }
}

#[test]
fn the_shaders_must_be_valid_and_of_one_version() {
    let mut compiler = Compiler::new(Spec::WebGl2);
    let new = check(&mut compiler, Vertex, "in vec4 at; void main() { gl_Position = at; }");
    let (old, broken) = (compiler.check(Fragment, "void main() {}"), compiler.check(Fragment, "void"));
    assert_eq!(codes(&compiler.link(&[&new, &broken])), [InvalidStages]);
    let program = compiler.link(&[&old, &new]);
    assert_eq!(codes(&program), [VersionMismatch]);
    assert!(
        program.attributes().is_empty() && program.shaders()[0].stage() == Vertex && program.shader(Compute).is_none()
    );
}

#[test]
fn varyings_of_essl_100_match_by_name() {
    let reads = "varying vec2 v; void main() { v; }";
    expect_each(
        Spec::Gles2,
        &[
            ["varying lowp vec2 v;", reads, ""],
            ["", "varying vec2 v;", ""],
            ["", reads, "reads varying `v`, but the vertex shader does not declare it"],
            ["varying vec3 v;", reads, "is `vec2` in the fragment shader, but `vec3` in the vertex shader"],
            ["varying vec3 v;", "varying vec2 v;", "is `vec2`"],
            ["varying vec2 v[2];", reads, "`vec2[2]`"],
            ["invariant varying vec2 v;", reads, "is not `invariant`"],
            ["", "invariant gl_FragCoord;", "`gl_Position` is not"],
            ["invariant gl_Position;", "invariant gl_FragCoord;", ""],
            ["invariant gl_Position;", "invariant gl_PointCoord;", "`gl_PointSize` is not"],
        ],
    );
}

#[test]
fn webgl_only_warns_of_a_mismatch_that_is_not_read() {
    link(Spec::WebGl, &[(Vertex, "varying vec3 v;"), (Fragment, "varying vec2 v;")], |program| {
        assert!(program.is_valid());
        assert_eq!(codes(program), [UnusedVaryingMismatch]);
    });
}

#[test]
fn varyings_of_essl_300_match_in_interpolation_and_fields() {
    let reads = "struct S { float a; vec2 b; }; in S v;";
    expect_each(
        Spec::Gles3,
        &[
            ["invariant centroid out float v;", "in float v;", ""],
            ["flat out float v;", "in float v;", "is `smooth` in the fragment shader, but `flat`"],
            ["struct S { lowp float a; vec2 b; }; out S v;", reads, ""],
            ["struct T { float a; vec2 b; }; out T v;", reads, "but `T`"],
            ["struct S { float a; vec2 c; }; out S v;", reads, "a field of varying `v` is named `b`"],
            ["struct S { float a; vec3 b; }; out S v;", reads, "varying `v.b` is `vec2`"],
            ["struct S { float a; }; out S v;", reads, "made of 2 fields in the fragment shader, but made of 1 field"],
        ],
    );
}

#[test]
fn varyings_of_essl_320_match_by_location_and_by_block_name() {
    let reads = "layout(location = 1) in vec2 v; void main() { v; }";
    expect_each(
        Spec::Gles32,
        &[
            ["layout(location = 1) out vec2 other;", reads, ""],
            ["layout(location = 1) out vec3 other;", reads, "`vec3`"],
            ["layout(location = 2) out vec2 other;", reads, "has no output at location 1"],
            ["out vec2 v;", reads, "at location 1 in the fragment shader, but without a location"],
            ["out B { vec2 v; } one;", "in B { vec2 v; } other;", ""],
            ["out B { flat vec2 v; };", "in B { vec2 v; };", "block `B.v` is `smooth`"],
            ["out A { vec2 v; };", "in B { vec2 v; }; void main() { v; }", "reads block `B`"],
        ],
    );
}

#[test]
fn arrayed_stages_match_by_vertex() {
    let control = "layout(vertices = 3) out; in vec2 a[]; out vec2 b[]; patch out float level;";
    let pipeline = |evaluation: &str, expected| {
        let evaluation = format!("layout(triangles) in; out vec2 c; {evaluation}");
        let geometry = "layout(triangles) in; layout(points, max_vertices = 1) out; in vec2 c[]; out vec2 d;";
        let texts = [
            (Vertex, "out vec2 a;"),
            (TessControl, control),
            (TessEvaluation, &evaluation),
            (Geometry, geometry),
            (Fragment, "in vec2 d;"),
        ];
        expect(Spec::Gles32, &texts, expected);
    };
    pipeline("in vec2 b[]; patch in float level;", "");
    pipeline("in vec3 b[];", "`vec3`");
    pipeline("in float level[];", "is not `patch`");
}

#[test]
fn redeclared_builtins_must_agree() {
    let geometry =
        "layout(points) in; layout(points, max_vertices = 1) out; in gl_PerVertex { vec4 gl_Position; } gl_in[];";
    expect(Spec::Gles32, &[(Vertex, "out gl_PerVertex { vec4 gl_Position; };"), (Geometry, geometry)], "");
    let wider = "out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };";
    expect(
        Spec::Gles32,
        &[(Vertex, wider), (Geometry, geometry)],
        "`gl_PerVertex` has `gl_Position` in the geometry shader",
    );

    let clips = |storage, length| {
        format!("#extension GL_EXT_clip_cull_distance : require\n{storage} float gl_ClipDistance[{length}];")
    };
    expect_each(
        Spec::Gles3,
        &[
            [&clips("out", 2), &clips("in", 2), ""],
            [&clips("out", 3), &clips("in", 2), "length 2 in the fragment shader, but 3"],
        ],
    );
}

#[test]
fn uniforms_of_one_name_must_agree() {
    let (high, low) = ("uniform float u; void main() { u; }", "uniform lowp float u; void main() { u; }");
    for spec in [Spec::WebGl, Spec::Gles2] {
        expect_each(
            spec,
            &[
                [high, high, ""],
                [high, "uniform lowp float u;", ""],
                [high, low, "is `lowp` in the fragment shader, but `highp`"],
                [high, "uniform vec2 u;", "is `vec2`"],
            ],
        );
    }
    let image = |qualifiers| format!("{qualifiers} uniform highp image2D u;");
    let counter = |offset| format!("layout(binding = 0, offset = {offset}) uniform atomic_uint u;");
    expect_each(
        Spec::Gles31,
        &[
            [high, "uniform lowp float u;", "is `lowp`"],
            ["layout(location = 1) uniform float u;", high, ""],
            ["layout(location = 1) uniform float u;", "layout(location = 2) uniform float u;", "at location 2"],
            ["layout(binding = 1) uniform sampler2D u;", "layout(binding = 2) uniform sampler2D u;", "at binding 2"],
            [&image("layout(rgba8) readonly"), &image("layout(r32f) readonly"), "is `r32f`"],
            [&image("layout(r32f) readonly"), &image("layout(r32f)"), "without memory qualifiers"],
            [&counter(0), &counter(4), "at offset 4"],
        ],
    );
}

#[test]
fn blocks_of_one_name_must_agree() {
    let block = "uniform B { mat2 m; } b;";
    expect_each(
        Spec::Gles31,
        &[
            [block, "uniform B { lowp mat2 m; } other;", ""],
            [block, "uniform B { mat2 m; };", "without an instance name"],
            [block, "uniform B { mat2 m; } b[2];", "`B[2]`"],
            [block, "layout(std140) uniform B { mat2 m; } b;", "is `std140`"],
            [block, "layout(binding = 1) uniform B { mat2 m; } b;", "at binding 1"],
            [block, "uniform B { layout(row_major) mat2 m; } b;", "`B.m` is `row_major`"],
            ["buffer B { float x; };", "buffer B { readonly float x; };", "storage block `B.x` is `readonly`"],
            [
                "uniform A { float x; };",
                "uniform B { float x; };",
                "a member of `B` in the fragment shader, but a member of `A`",
            ],
            ["uniform A { float x; };", "uniform float x;", "is a uniform in the fragment shader"],
        ],
    );
    let packed = "layout(packed) uniform B { float x; }; void main() { x; }";
    expect_each(Spec::Gles31, &[[packed, packed, "only one stage"]]);
    expect_each(
        Spec::WebGl2,
        &[
            [block, "uniform B { lowp mat2 m; } b;", "is `lowp`"],
            ["uniform B { float x; };", "layout(row_major) uniform B { float x; };", "is `row_major`"],
        ],
    );
}

#[test]
fn a_mismatch_points_at_both_declarations_and_at_the_cause() {
    let fragment = "#define LOW lowp\nprecision LOW int;\nuniform int u; void main() { u; }";
    link(Spec::WebGl, &[(Vertex, "uniform int u; void main() { u; }"), (Fragment, fragment)], |program| {
        let [error] = program.diagnostics() else { panic!("{program:?}") };
        assert_eq!((error.code, error.location.as_ref().unwrap().stage), (UniformMismatch, Fragment));
        let labels: Vec<_> =
            error.labels.iter().map(|it| (it.location.stage, it.location.line, it.message.as_str())).collect();
        let default = (Fragment, 4, "this default makes it `lowp`");
        assert_eq!(labels, [(Vertex, 4, "`highp` here"), default, (Fragment, 2, "a macro makes it `lowp`")]);
        assert!(error.help.as_ref().unwrap().starts_with("`int` is `highp` in a vertex shader"));
    });
    link(
        Spec::WebGl,
        &[(Vertex, "varying vec2 vColour;"), (Fragment, "varying vec2 vColor; void main() { vColor; }")],
        |program| {
            assert_eq!(program.diagnostics()[0].help.as_deref(), Some("did you mean `vColour`?"));
        },
    );
}

#[test]
fn locations_and_offsets_must_not_overlap() {
    let counter = |name| format!("layout(binding = 0, offset = 4) uniform atomic_uint {name};");
    expect_each(
        Spec::Gles31,
        &[
            ["layout(location = 1) uniform float a[2];", "layout(location = 3) uniform float b;", ""],
            [
                "layout(location = 1) uniform float a[2];",
                "layout(location = 2) uniform float b;",
                "both take location 2",
            ],
            [&counter("a"), &counter("b"), "both take offset 4"],
        ],
    );
    expect_each(
        Spec::WebGl2,
        &[
            ["layout(location = 0) in mat2 a; layout(location = 1) in vec2 b;", "", "both take location 1"],
            ["layout(location = 15) in mat2 a;", "", "no room for attribute `a`"],
        ],
    );
}

/// The shaders link with `resource` at `needed`, and not with one less.
#[track_caller]
fn needs(spec: Spec, texts: &[(Stage, &str)], resource: Resource, needed: i32) {
    expect(with_limit(spec, resource, needed), texts, "");
    expect(with_limit(spec, resource, needed - 1), texts, resource.spelling());
}

#[test]
fn what_a_drawing_program_uses_is_within_its_limits() {
    use Resource::*;
    let pair = |spec, vertex, fragment, resource, needed| {
        needs(spec, &[(Vertex, vertex), (Fragment, fragment)], resource, needed)
    };
    let attributes = "attribute mat3 a; attribute float b, spare; void main() { gl_PointSize = a[0].x + b; }";
    pair(Spec::WebGl, attributes, "", MaxVertexAttribs, 4);
    let uniforms = "uniform vec3 a[2]; uniform float b[2]; void main() { gl_PointSize = a[0].x + b[0]; }";
    pair(Spec::Gles2, uniforms, "", MaxVertexUniformVectors, 2);
    pair(Spec::Gles3, uniforms, "", MaxVertexUniformVectors, 2);
    pair(Spec::WebGl, uniforms, "", MaxVertexUniformVectors, 4);
    let varyings = "varying vec3 a[2]; varying float b; varying vec2 c; void main() { a; b; c; }";
    pair(Spec::WebGl, varyings, varyings, MaxVaryingVectors, 3);
    let samplers = "uniform sampler2D a[2], spare; float x; void main() { x = texture(a[0], vec2(0)).x; }";
    pair(Spec::Gles3, "", samplers, MaxTextureImageUnits, 2);
    pair(Spec::Gles3, samplers, samplers, MaxCombinedTextureImageUnits, 4);
    pair(Spec::WebGl2, "uniform B { vec4 x; } b[3];", "", MaxVertexUniformBlocks, 3);
    pair(Spec::WebGl2, "uniform B { vec4 x[5]; };", "", MaxUniformBlockSize, 80);
    let outputs = "buffer B { float x; }; layout(r32f) uniform highp image2D picture; out vec4 color;
        void main() { color = imageLoad(picture, ivec2(x)); }";
    pair(Spec::Gles31, "", outputs, MaxCombinedShaderOutputResources, 3);
    let located = "layout(location = 0) uniform float a[3]; uniform float b[2]; void main() { gl_PointSize = b[0]; }";
    pair(Spec::Gles31, located, "", MaxUniformLocations, 5);
}

#[test]
fn what_the_other_stages_use_is_within_their_limits() {
    use Resource::*;
    let compute = "layout(local_size_x = 4, local_size_y = 3) in; shared vec4 sums[2];
        layout(binding = 0) uniform atomic_uint a[2]; layout(binding = 1) uniform atomic_uint b;
        void main() { sums[0] = vec4(atomicCounter(a[0]) + atomicCounter(b)); }";
    let control = "layout(vertices = 4) out; out vec2 a[]; patch out vec3 b; void main() { a[gl_InvocationID] = vec2(0); b = vec3(0); }";
    let geometry =
        "layout(points) in; layout(points, max_vertices = 3) out; out vec2 a; void main() { gl_Position = a.xxxx; }";
    for (shader, resource, needed) in [
        ((Compute, compute), MaxComputeWorkGroupInvocations, 12),
        ((Compute, compute), MaxComputeSharedMemorySize, 32),
        ((Compute, compute), MaxComputeAtomicCounters, 3),
        ((Compute, compute), MaxComputeAtomicCounterBuffers, 2),
        ((TessControl, control), MaxTessPatchComponents, 3),
        ((TessControl, control), MaxTessControlTotalOutputComponents, 11),
        ((TessEvaluation, "layout(quads) in; in vec4 a[], b[];"), MaxTessEvaluationInputComponents, 8),
        ((Geometry, geometry), MaxGeometryTotalOutputComponents, 18),
        ((Vertex, "layout(location = 2) out vec4 a;"), MaxVertexOutputVectors, 3),
    ] {
        needs(Spec::Gles32, &[shader], resource, needed);
    }
}

#[test]
fn the_android_pack_leaves_room_for_an_output_beside_its_images() {
    let fragment = "layout(r32f) uniform highp image2D maps[4]; out vec4 color; void main() { color = imageLoad(maps[0], ivec2(0)); }";
    let mut config = Config::new(Spec::Gles32);
    config.resources = Resources::minimum(Spec::Gles32);
    expect_each(config.clone(), &[["", fragment, "MaxCombinedShaderOutputResources is 4"]]);
    config.spec = Spec::Gles31;
    config.resources = Resources::minimum_with(Spec::Gles31, Extension::ANDROID_extension_pack_es31a.into());
    expect_each(config, &[["", fragment, ""]]);
}

#[test]
fn options_bring_limits_forward_to_the_compile() {
    for (option, text, expected) in [
        ("enforce_packing_restrictions", "uniform vec4 a[1024]; uniform sampler2D b;", "too many uniforms"),
        ("limit_uniform_blocks", "uniform B { vec4 x; } b[13];", "13 uniform blocks"),
        ("limit_output_varyings", "out vec4 a[257];", "1028 components"),
    ] {
        let mut compiler = Compiler::new(Spec::Gles3);
        assert!(check(&mut compiler, Vertex, text).is_valid(), "{text}");
        chamfer::Options::named(option).unwrap().set(&mut compiler.config_mut().options, true);
        assert!(check(&mut compiler, Vertex, text).info_log().contains(expected), "{text}");
    }
}

#[test]
fn lists_that_unfold_too_far_fail_the_link() {
    let mut config = Config::new(Spec::Gles3);
    config.limits.reflected_variables = 9;
    let vertex = |count| format!("struct S {{ float a, b; }}; uniform B {{ S all[{count}]; }};");
    expect_each(config, &[[&vertex(4), "", ""], [&vertex(5), "", "reflected_variables"]]);
}

fn summary<'a>(entries: &'a [Entry], number: fn(&Entry) -> Option<u32>) -> Vec<(&'a str, u32, Option<u32>)> {
    entries.iter().map(|entry| (entry.name.as_str(), entry.size, number(entry))).collect()
}

#[test]
fn attributes_and_outputs_get_the_first_free_locations() {
    let vertex = "in mat2 wide; layout(location = 1) in float fixed_; in float narrow, spare;
        void main() { gl_PointSize = wide[0].x + fixed_ + narrow + float(gl_VertexID); }";
    link(
        Spec::Gles3,
        &[(Vertex, vertex), (Fragment, "out vec4 colors[2]; void main() { colors[0] = vec4(1); }")],
        |program| {
            let expected =
                [("wide", 1, Some(2)), ("fixed_", 1, Some(1)), ("narrow", 1, Some(0)), ("gl_VertexID", 1, None)];
            assert_eq!(summary(&program.attributes(), |it| it.location), expected);
            assert_eq!(summary(&program.outputs(), |it| it.location), [("colors[0]", 2, Some(0))]);
        },
    );
}

#[test]
fn active_uniforms_are_flattened_once() {
    let lights = "struct Light { vec3 color; float reach[2]; };";
    let vertex = format!("{lights} layout(location = 4) uniform Light lights[2]; uniform float spare;");
    let fragment = format!(
        "{lights} uniform Light lights[2]; layout(binding = 1) uniform sampler2D maps[2][3]; out vec4 color;
        void main() {{ color = texture(maps[0][0], lights[0].color.xy); }}"
    );
    link(Spec::Gles31, &[(Vertex, &vertex), (Fragment, &fragment)], |program| {
        let uniforms = program.uniforms();
        assert_eq!(
            summary(&uniforms, |it| it.location.or(it.binding)),
            [
                ("lights[0].color", 1, Some(4)),
                ("lights[0].reach[0]", 2, Some(5)),
                ("lights[1].color", 1, Some(7)),
                ("lights[1].reach[0]", 2, Some(8)),
                ("maps[0][0]", 3, Some(1)),
                ("maps[1][0]", 3, Some(4)),
            ]
        );
        assert_eq!((uniforms[3].mapped_name.as_str(), uniforms[3].ty.gl_enum()), ("_ulights[1]._ureach[0]", 0x1406));
    });
}

#[test]
fn blocks_are_listed_by_element_with_their_members() {
    let compute = "layout(local_size_x = 1) in; struct Cell { vec2 at; float mass[2]; };
        layout(std140, binding = 2) uniform Grid { Cell cells[2]; } grids[2];
        layout(packed) uniform Unused { float x; };
        layout(std430) buffer Data { float head[3]; Cell rest[]; };";
    link(Spec::Gles31, &[(Compute, compute)], |program| {
        let grids = program.uniform_blocks();
        let names: Vec<_> = grids.iter().map(|it| (it.name.as_str(), it.mapped_name.as_str(), it.binding)).collect();
        assert_eq!(names, [("Grid[0]", "_uGrid[0]", Some(2)), ("Grid[1]", "_uGrid[1]", Some(3))]);
        assert_eq!(
            summary(&grids[1].members, |it| it.offset)[2..],
            [("Grid.cells[1].at", 1, Some(48)), ("Grid.cells[1].mass[0]", 2, Some(64))]
        );
        let data = &program.storage_blocks()[0].members;
        assert_eq!(
            summary(data, |it| it.offset),
            [("head[0]", 3, Some(0)), ("rest[0].at", 1, Some(16)), ("rest[0].mass[0]", 2, Some(24))]
        );
        let top_level: Vec<_> =
            data.iter().map(|it| it.top_level_array_size.zip(it.top_level_array_stride).unwrap()).collect();
        assert_eq!(top_level, [(1, 0), (0, 16), (0, 16)]);
    });
}

#[test]
fn the_packing_of_varyings_shows_what_is_left_over() {
    let varyings = "varying vec4 a; varying vec3 b; varying vec2 c; void main() { a; b; c; }";
    link(
        with_limit(Spec::WebGl, Resource::MaxVaryingVectors, 2),
        &[(Vertex, varyings), (Fragment, varyings)],
        |program| {
            let map = program.varying_packing(Fragment).unwrap();
            let positions: Vec<_> = map.placements.iter().map(|it| it.position).collect();
            assert_eq!(positions, [Some((0, 0)), Some((1, 0)), None]);
            assert!(!program.is_valid() && program.varying_packing(Vertex).is_none());
        },
    );
}
