//! Desktop GLSL as the source of a text.

use super::case::{Case, linked, program};
use chamfer::{Code, Compiler, Spec, Stage};

fn shader(stage: Stage, version: &str, body: &str) -> Case {
    let case = Case::whole(stage, &format!("#version {version}\n{body}")).under(Spec::Gl);
    case.with("keep_names").without("init_locals init_outputs init_position")
}

fn vertex(version: &str, body: &str) -> Case {
    shader(Stage::Vertex, version, body)
}

fn fragment(version: &str, body: &str) -> Case {
    shader(Stage::Fragment, version, body)
}

/// The output has the pieces, and is valid in its own language.
#[track_caller]
fn becomes(case: &Case, target: &str, pieces: &[&str]) {
    let spec = match target {
        "essl300" => Spec::WebGl2,
        "essl" => Spec::Gles32,
        _ => Spec::Gl,
    };
    case.to(target).has(pieces).fed_back().under(spec).is_valid();
    case.to(target).safe().fed_back().under(spec).is_valid();
}

/// The line and the message of the one warning.
#[track_caller]
fn warning(case: &Case) -> (usize, String) {
    let translation = case.translate().unwrap();
    let [only] = translation.warnings() else { panic!("{:?}", translation.warnings()) };
    assert_eq!(only.code, Code::StateNotKept);
    (only.location.as_ref().unwrap().line, only.message.clone())
}

#[test]
fn an_array_that_leaves_a_sequence_leaves_its_effects() {
    let globals = "out float sum; in float x; struct S { float a[2]; };
        float[2] pair() { sum += 1.0; return float[](x, x); } S boxed() { return S(pair()); }";
    let running = |body: &str| fragment("330", &format!("{globals} void main() {{ float a[2], b[2]; {body} }}"));
    becomes(&running("sum += (pair(), x); pair();"), "essl300", &["(pair()[0], x); pair();"]);
    becomes(&running("sum += (boxed(), x);"), "essl300", &["(boxed().a[0], x)"]);
    becomes(&running("sum += (a = b, a[0]);"), "essl300", &["((a = b)[0], a[0])"]);
    becomes(&running("sum += (x > 0.0 ? pair() : b, x);"), "essl", &["(x > 0.0 ? pair() : b)[0]"]);
}

#[test]
fn glsl_keeps_the_version_and_the_profile() {
    let old = vertex("120", "varying vec2 uv; void main() { uv = gl_MultiTexCoord0.xy; gl_Position = ftransform(); }");
    becomes(&old, "glsl", &["#version 120", "varying vec2 uv;", "gl_MultiTexCoord0", "ftransform()"]);
    let colored = "flat out vec4 gl_FrontColor; void main() { gl_FrontColor = gl_Color; }";
    becomes(
        &vertex("330 compatibility", colored),
        "glsl",
        &["#version 330 compatibility", "flat out vec4 gl_FrontColor;"],
    );
    becomes(&fragment("330", "void main() { gl_FragColor = vec4(1); }"), "glsl", &["gl_FragColor ="]);
    let integers =
        "#extension GL_EXT_gpu_shader4 : enable\nflat varying int i; void main() { gl_FragColor = vec4(i << 1); }";
    becomes(&fragment("120", integers), "glsl", &["#version 130", "flat in int i;"]);
}

#[test]
fn conversions_and_precisions_are_written_out() {
    let case = fragment(
        "420",
        "uniform int n; uniform float x; out vec4 color;
         void main() { const float y = x * n; float a[] = {1, y}; color = a[1].xxxx * 2; }",
    );
    becomes(
        &case,
        "essl300",
        &["precision highp float;", "highp float y = x * float(n);", "float[2](1.0, y)", "vec4(a[1])"],
    );
}

#[test]
fn essl_is_the_lowest_version_that_holds_the_program() {
    let first = vertex("430", "void main() {}").to("essl");
    let second = fragment("430", "buffer Data { vec4 v; }; out vec4 color; void main() { color = v; }").to("essl");
    first.has(&["#version 300 es"]);
    for output in program([&first, &second]) {
        output.has(&["#version 310 es"]);
    }
}

#[test]
fn the_stages_of_a_program_may_keep_different_versions() {
    let first = vertex("110", "void main() { gl_Position = gl_Vertex; }").to("glsl");
    let [first, second] = program([&first, &fragment("330", "void main() {}")]);
    first.has(&["#version 110"]);
    second.has(&["#version 330"]);
}

#[test]
fn what_a_target_lacks_is_refused_at_its_line() {
    let cases = [
        ("essl", "uniform double d;", "ESSL 3.20 cannot hold `double`"),
        ("essl", "uniform sampler1D s;", "cannot hold `sampler1D`"),
        ("essl", "layout(origin_upper_left) in vec4 gl_FragCoord;", "a layout on `gl_FragCoord`"),
        ("essl", "layout(rgba8) uniform image2D i;", "both read and written"),
        ("essl", "writeonly uniform image2D i;", "without a format"),
        ("essl", "uniform float x; float y = dFdxFine(x);", "`dFdxFine(float)`"),
        ("essl", "struct S { float a[2]; }; in S s;", "between stages"),
        (
            "essl300",
            "layout(binding = 1) uniform sampler2D s;",
            "`layout(binding)` needs ESSL 3.10, and the target is ESSL 3.00",
        ),
        ("essl300", "layout(location = 1) in vec4 v;", "a location on a varying needs ESSL 3.10"),
        ("glsl330", "uniform dvec2 d;", "`dvec2` needs GLSL 4.00, and the target is GLSL 3.30"),
        ("glsl330", "uniform int i; int j = bitCount(i);", "`bitCount(int)` needs GLSL 4.00"),
        ("glsl450", "subroutine void Shade();", "a subroutine"),
    ];
    for (target, line, words) in cases {
        let case = fragment("450", &format!("\n{line}\nvoid main() {{}}")).to(target);
        let error = case.is_refused(Code::TargetLacksFeature, words).translate().unwrap_err();
        assert_eq!(error.diagnostics()[0].location.as_ref().map(|it| it.line), Some(3), "{line}");
    }
}

#[test]
fn an_older_version_gets_layouts_from_extensions() {
    let case =
        fragment("450", "layout(binding = 1) uniform sampler2D s; layout(location = 2) in vec2 uv; void main() {}");
    becomes(
        &case,
        "glsl330",
        &["GL_ARB_shading_language_420pack : require", "GL_ARB_separate_shader_objects : require"],
    );
    let drawn = vertex("460", "void main() { gl_Position = vec4(gl_DrawID, anyInvocation(gl_VertexID > 1), 0, 1); }");
    becomes(&drawn, "glsl450", &["gl_DrawIDARB", "anyInvocationARB("]);
}

#[test]
fn an_extension_that_the_target_has_taken_in_is_not_asked_for() {
    let case = vertex(
        "120",
        "#extension GL_ARB_draw_instanced : require\nvoid main() { gl_Position = vec4(gl_InstanceIDARB); }",
    );
    case.to("glsl330").has(&["(gl_InstanceID)"]).lacks(&["#extension"]);
    becomes(&case, "glsl", &["#version 120", "GL_ARB_draw_instanced"]);
}

#[test]
fn layouts_are_kept() {
    let outputs = "layout(points) in; layout(points, max_vertices = 1) out;
        layout(location = 0, component = 2, stream = 1) out float f;
        layout(xfb_buffer = 1, xfb_offset = 16) out Taken { vec4 a; };
        layout(std140) uniform Data { layout(offset = 32) float x; };
        void main() { f = x; EmitStreamVertex(1); }";
    let case = shader(Stage::Geometry, "450", outputs);
    becomes(
        &case,
        "glsl450",
        &["component = 2, stream = 1", "xfb_offset = 16) vec4 a;", "xfb_stride = 32", "offset = 32"],
    );
    case.to("glsl450").safe().has(&["EmitStreamVertex(1); f = "]);
    let origin = fragment("150", "layout(pixel_center_integer) in vec4 gl_FragCoord; void main() {}");
    becomes(&origin, "glsl330", &["layout(pixel_center_integer) in vec4 gl_FragCoord;"]);
}

#[test]
fn unusual_values_can_be_written() {
    let case = vertex(
        "450",
        "#extension GL_EXT_null_initializer : require
         struct S { int i; vec2 v[2][1]; }; out double d;
         void main() { S s = {}; d = 1.0lf / 0.0lf + s.i; }",
    );
    becomes(&case, "glsl450", &["S(0, vec2[2][1](vec2[1](vec2(0.0)), vec2[1](vec2(0.0))))", "double(uintBitsToFloat("]);
}

#[test]
fn old_lookups_get_their_new_names() {
    let case = fragment(
        "110",
        "uniform sampler2D texture; uniform sampler2DShadow depths; varying vec3 p;
         void main() { gl_FragColor = texture2D(texture, p.xy) * shadow2D(depths, p) + noise4(p); }",
    );
    becomes(&case, "essl300", &["texture(_utexture, p.xy) * vec4(vec3(texture(depths, p)), 1.0) + vec4(0.0)"]);
    becomes(&case, "glsl", &["shadow2D(depths, p)"]);
}

#[test]
fn a_function_makes_way_for_a_variable_of_its_name() {
    let case =
        vertex("110", "uniform float f; float f(float x) { return x; } void main() { gl_Position = vec4(f(f)); }");
    becomes(&case, "glsl330", &["_1_f(f)"]);
}

#[test]
fn a_run_time_index_into_samplers_is_a_choice_of_calls() {
    let case = fragment(
        "430",
        "uniform sampler2D s[2][3]; uniform uint i; out vec4 color;
         void main() { color = textureOffset(s[i][i], vec2(0), ivec2(1, 2)); }",
    );
    becomes(&case, "essl", &["#version 310 es", "== 1u", "ivec2(1, 2))"]);
}

#[test]
fn a_choice_between_structures_suits_webgl() {
    let case = vertex(
        "330",
        "struct S { float x; }; uniform S a, b; uniform bool c; void main() { gl_PointSize = (c ? a : b).x; }",
    );
    becomes(&case, "essl300", &["select(c, a, b).x"]);
}

#[test]
fn a_block_between_stages_becomes_its_members() {
    let first =
        vertex("330", "out Data { vec2 uv; int id; } o; void main() { o.uv = vec2(1); o.id = 1; }").to("essl300");
    let second =
        fragment("330", "in Data { vec2 uv; flat int id; }; out vec4 color; void main() { color = uv.xyxy * id; }");
    becomes(&first, "essl300", &["out highp vec2 b4Datauv;", "flat out highp int b4Dataid;"]);
    becomes(&second, "essl300", &["in highp vec2 b4Datauv;", "flat in highp int b4Dataid;"]);
}

#[test]
fn fragment_outputs_get_locations_in_essl() {
    let case = fragment("330", "out vec4 a; layout(location = 1) out vec4 b; out vec4 c; void main() {}");
    becomes(&case, "essl300", &["(location = 2) out highp vec4 a;", "(location = 3) out highp vec4 c;"]);
    let data = fragment("120", "void main() { gl_FragData[1] = vec4(1); }");
    becomes(&data, "essl300", &["layout(location = 0) out highp vec4 _1_fragData[2];"]);
    let unwritten = fragment("130", "out vec4 spare; void main() { gl_FragColor = vec4(1); }");
    becomes(&unwritten, "glsl", &["gl_FragColor"]);
    becomes(&unwritten, "essl300", &[]);
}

#[test]
fn a_uniform_keeps_its_initializer_only_in_desktop_glsl() {
    let case = fragment(
        "330",
        "uniform int zero = 0;\nuniform vec2 size[2] = vec2[](vec2(800, 450), vec2(1));\nvoid main() {}",
    );
    becomes(&case, "glsl330", &["uniform int zero = 0;"]);
    becomes(&case, "essl300", &["uniform highp vec2 size[2];"]);
    assert_eq!(
        warning(&case.to("essl300")),
        (3, "`size` starts at zero here: ESSL has no initializers on uniforms".into())
    );
    let scaled = fragment("330", "uniform float k = 2.0; out vec4 o; void main() { o = vec4(k); }");
    for target in ["spirv", "vulkan", "wgsl", "hlsl", "msl"] {
        let translation = scaled.to(target).translate().unwrap();
        let lost: Vec<_> = translation.warnings().iter().filter(|it| it.code == Code::StateNotKept).collect();
        assert!(matches!(lost[..], [only] if only.message.starts_with("`k` loses its initializer")), "{target}");
    }
    let mut compiler = Compiler::new(case.config.clone());
    let shader = compiler.check(case.stage, &case.source());
    let values: Vec<_> = compiler.reflect(&shader).unwrap().uniforms().map(|it| it.initial_value().unwrap()).collect();
    assert_eq!(values, [vec![0.0], vec![800.0, 450.0, 1.0, 1.0]]);
}

fn lit() -> [Case; 2] {
    let first = "uniform float ff_Normal;
        void main() {
            gl_FrontColor = gl_Color * gl_LightSource[1].diffuse * ff_Normal;
            gl_TexCoord[1] = gl_Normal.xyzz;
            gl_Position = ftransform();
        }";
    let second = "void main() { gl_FragColor = gl_Color * gl_TexCoord[1] + gl_SecondaryColor; }";
    [vertex("120", first), fragment("120", second)]
}

#[test]
fn the_fixed_function_pipeline_becomes_ordinary_variables() {
    let [first, second] = lit();
    becomes(&first, "essl300", &["struct ff_LightSourceParameters {", "in highp vec4 ff_Vertex;", "_uff_Normal"]);
    let [first, second] = program([&first.to("glsl330"), &second]);
    first.has(&["ff_ModelViewProjectionMatrix * ff_Vertex", "ff_FrontColor = clamp(ff_FrontColor, 0.0, 1.0);"]);
    first.has(&["out vec4 ff_TexCoord1;", "out vec4 ff_FrontSecondaryColor;"]);
    second.has(&["ff_FrontColor * ff_TexCoord1 + ff_FrontSecondaryColor"]).lacks(&["ff_TexCoord0"]);
}

#[test]
fn reflection_names_what_stands_for_the_fixed_function_pipeline() {
    let [first, _] = lit();
    let names = |target| {
        let mut compiler = Compiler::new(first.to(target).config);
        let shader = compiler.check(first.stage, &first.source());
        let reflection = compiler.reflect(&shader).unwrap();
        let all = reflection.attributes().chain(reflection.uniforms()).filter(|it| it.is_active() && it.is_builtin());
        let names = all.map(|it| it.mapped_name().to_string()).collect::<Vec<_>>().join(" ");
        (names, reflection.mapped_path("gl_LightSource[1].diffuse").unwrap())
    };
    let ordinary = "ff_Color ff_Normal ff_Vertex ff_LightSource ff_ModelViewProjectionMatrix";
    assert_eq!(names("essl300"), (ordinary.into(), "ff_LightSource[1].diffuse".into()));
    assert_eq!(names("glsl"), (ordinary.replace("ff_", "gl_"), "gl_LightSource[1].diffuse".into()));
}

#[cfg(feature = "spirv")]
#[test]
fn spirv_connects_the_varyings_of_the_fixed_function_pipeline() {
    let [first, second] = lit();
    let [first, second] = program([&first.to("spirv"), &second]);
    assert_eq!((first.count("Location"), second.count("Location")), (3 + 3, 3 + 1));
}

#[test]
fn coordinates_at_a_run_time_index_go_through_an_array() {
    let body = "varying vec4 gl_TexCoord[2]; uniform int i; void main() { gl_FragColor = gl_TexCoord[i]; }";
    becomes(&fragment("120", body), "essl300", &["_1_texCoord[1] = ff_TexCoord1;"]);
    becomes(&fragment("120", body), "glsl", &["varying vec4 gl_TexCoord[2];"]);
}

#[test]
fn state_that_no_uniform_can_stand_for_gets_a_warning() {
    let (line, message) = warning(&vertex("120", "void main() {\ngl_ClipVertex = gl_Vertex; }").to("glsl330"));
    assert!(line == 3 && message.contains("nothing is clipped"), "{message}");
    let (_, message) = warning(&vertex("120", "void main() { gl_BackColor = gl_Color; }").to("essl"));
    assert!(message.contains("back faces"), "{message}");
    let passed_on = "layout(points) in; layout(points, max_vertices = 1) out; void main() { gl_FrontColor = gl_in[0].gl_FrontColor; }";
    let case = shader(Stage::Geometry, "150 compatibility", passed_on);
    case.to("glsl330").is_refused(Code::TargetLacksFeature, "only the compatibility profile");
    becomes(&case, "glsl", &["gl_in[0].gl_FrontColor"]);
}

#[test]
fn a_subroutine_is_a_uniform_in_essl() {
    let case = fragment(
        "400",
        "subroutine float Shade(); subroutine(Shade) float dark() { return 0.0; } subroutine(Shade) float light() { return 1.0; }
         subroutine uniform Shade shade; out float color; void main() { color = shade(); }",
    );
    becomes(&case, "essl300", &["uniform highp uint shade;", "switch ("]);
}

#[test]
fn the_shaders_of_one_stage_become_one_text() {
    let mut compiler = Compiler::new(vertex("330", "").to("essl300").config);
    let units = [
        "#version 330\nvec4 at(); void main() { gl_Position = at(); }",
        "#version 330\nin vec4 p; vec4 at() { return p; }",
    ];
    let shader = compiler.check_together(Stage::Vertex, &units);
    let code = compiler.translate(&shader).unwrap().into_text().unwrap();
    assert!(code.contains("return p;") && code.contains("gl_Position = at();"), "{code}");
}

#[test]
fn the_input_decides_the_interpolation() {
    let first = vertex("450", "out vec4 c; void main() { c = vec4(1); }").to("essl300");
    let second = fragment("450", "flat in vec4 c; out vec4 color; void main() { color = c; }");
    let code = linked(&[&first, &second], |compiler, program| compiler.translate_program(program).unwrap());
    assert!(code[0].text().unwrap().contains("flat out highp vec4 c;"));
}

#[cfg(feature = "tools")]
#[test]
fn the_minifier_keeps_the_dialect() {
    let case = vertex(
        "150 compatibility",
        "const float two = 2; uniform float s = two; void main() { gl_Position = gl_Vertex * s; }",
    );
    becomes(&case, "minified", &["#version 150 compatibility", "uniform float s=", "gl_Position=gl_Vertex*s;"]);
}

#[test]
fn fma_is_a_product_and_a_sum_where_it_is_missing() {
    let case = vertex("450", "in float x; void main() { gl_PointSize = fma(fma(x, x, x), x, 2); }");
    becomes(&case, "essl300", &["= (x * x + x) * x + 2.0;"]);
    becomes(&case, "glsl400", &["fma(fma("]);
}

#[test]
fn a_varying_that_nothing_feeds_is_zero() {
    let second = fragment("330", "in vec4 lost; out vec4 color; void main() { color = lost; }");
    let [_, second] = program([&vertex("330", "void main() {}").to("essl300"), &second]);
    second.has(&["_1_unfed = vec4(0.0);"]).lacks(&["in highp"]);
}

#[test]
fn a_name_with_two_underscores_is_escaped_for_essl() {
    let body = "uniform float a__b, _u0a_0_0b; out vec4 color; void main() { color = vec4(a__b + _u0a_0_0b); }";
    becomes(&fragment("330", body), "essl300", &["_u0a_0_0b + _u0_0u0a_00_00b"]);
}
