//! Expressions, statements and lookups.

use super::running;
use crate::outputs::case;
use chamfer::Code;

#[test]
fn a_column_is_a_row_so_products_swap() {
    running("uniform mat3x4 m;", "color = m * v.xyz * 2.0;")
        .has(&["row_major float3x4 m : packoffset(c0);", "mul(input.v.xyz, m) * 2.0f"]);
}

#[test]
fn a_scalar_is_repeated_by_a_cast() {
    running("", "color = vec4(v.x + 1.0);").has(&["(float4)(input.v.x + 1.0f)"]);
}

#[test]
fn an_aggregate_is_made_only_in_an_initializer() {
    let globals = "struct S { float a[2]; }; float first(S s) { return s.a[0]; }";
    running(globals, "color.x = first(S(float[](v.x, v.y))); color.y = float[](1.0, 2.0)[n];")
        .has(&["S value = {{input.v.x, input.v.y}};", "static const float constant[2] = {1.0f, 2.0f};"]);
}

#[test]
fn nothing_is_selected_from_braces() {
    let (structure, part) = ("struct S { float a[2]; };", "S[](S(float[](1.0, 2.0)))[0].a");
    running(structure, &format!("S s = S({part}); color.x = s.a[n];")).has(&["S s = {{1.0f, 2.0f}};"]);
    running(&format!("{structure} float row[2] = {part};"), "color.x = row[n];").has(&["row[2] = {1.0f, 2.0f};"]);
}

#[test]
fn an_array_is_returned_by_a_typedef() {
    running("float[2] pair() { float both[2] = float[](v.x, v.y); return both; }", "color.x = pair()[1];")
        .has(&["typedef float Result[2]; Result pair() {"]);
}

#[test]
fn a_component_is_stored_at_a_fixed_index() {
    running("", "vec2 p = v.xy; p[n] = 1.0; color.xy = p;").has(&["== 0) { p[0] = 1.0f; } else { p[1] = 1.0f; }"]);
}

#[test]
fn a_lone_default_is_no_switch() {
    let lone = |selector| running("int count;", &format!("switch ({selector}) {{ case 2: default: color = v; }}"));
    lone("n").lacks(&["switch"]);
    running("", "switch (n) { case 2: default: color = v; break; case 1: color = -v; }").lacks(&["case 2"]);
    lone("count++").has(&["count++; do {"]).lacks(&["switch"]);
}

#[test]
fn no_continue_leaves_a_switch() {
    running("", "for (int i = 0; i < n; i++) { switch (i) { case 1: continue; default: break; } color += v; }").has(&[
        "[loop] for (",
        "continues = true; break;",
        "if (continues) { continue; }",
    ]);
}

#[test]
fn a_call_is_made_only_where_the_source_makes_it() {
    running("bool touch() { color.x++; return true; }", "if (n > 0 && touch()) color.y = 1.0;")
        .has(&["if (holds) { holds = touch(); }"]);
}

#[test]
fn w_is_inverted_only_if_it_is_read() {
    running("", "color.xy = gl_FragCoord.xy;").lacks(&["1.0f /"]);
    running("", "color = gl_FragCoord;").has(&[".w = 1.0f / "]);
}

#[test]
fn lookups_are_methods() {
    running("uniform highp sampler2DArray t;", "color = textureLod(t, vec3(v.xy, 2.0), 1.0);").has(&[
        "Texture2DArray<float4> t : register(t0); SamplerState t_sampler : register(s0);",
        "t.SampleLevel(t_sampler, float3(input.v.xy, 2), 1.0f)",
    ]);
    running("uniform sampler2D t;", "color = texelFetch(t, textureSize(t, n), 0);")
        .has(&["t.Load(int3(dimensions(t, input.n).xy, 0))"]);
}

#[test]
fn an_array_has_a_greatest_size() {
    running("float a[300][300];", "color.x = a[n][n];").is_refused(Code::TargetLacksFeature, "65536");
    running("float a[300][300];", "int b[70000]; color.x = float(a.length() + b.length());").has(&["= 70300.0f;"]);
}

#[test]
fn there_are_eight_render_targets() {
    let writing = |location: u32| {
        let source = format!("layout(location = {location}) out vec4 last; void main() {{ last = vec4(1); }}");
        crate::outputs::case::fragment(300, &source).to("hlsl").limited(chamfer::Resource::MaxDrawBuffers, 16)
    };
    writing(7).has(&["SV_Target7"]);
    writing(8).is_refused(Code::TargetLacksFeature, "only 8 render targets");
}

#[test]
fn a_structure_that_is_written_and_has_a_computed_index_lies_in_an_array() {
    let declarations = "struct Row { float at[3]; }; bool fill(inout Row row) { row.at[n] = 1.0; return true; }";
    running(declarations, "Row own; own.at[n]++; fill(own); color.x = own.at[1];").has(&[
        "Row own[1]",
        "own[0].at[n] += 1.0f;",
        "fill(own[0]);",
        "Row row_2[1] = {row}; row_2[0].at[n] = 1.0f;",
        "row = row_2[0]; return result;",
    ]);
    case::vertex(320, "out Both { float at[2]; } both; void main() { both.at[gl_VertexID] = 1.0; }")
        .to("hlsl")
        .has(&["static Both both[1];", "output.both_at_1 = both[0].at[1];"]);
    running("struct Row { float at[3]; }; float read(Row row) { return row.at[n]; }", "Row own; color.x = read(own);")
        .lacks(&["[1]"]);
}

#[test]
fn only_a_loop_without_a_way_out_counts_its_rounds() {
    for endless in ["for (;;) color += v;", "while (n > 0) { if (false) break; }", "do { continue; } while (true);"] {
        running("", endless).has(&["uint rounds = 0u;", "rounds++; if (rounds == 0u) { break; }"]);
    }
    for ending in
        ["while (color.x < 1.0) color += v;", "for (;;) { if (n > 0) return; }", "float a[99]; color.x = a[n];"]
    {
        running("", ending).safe().has(&["[loop]"]).lacks(&["rounds"]);
    }
    running("", "do { if (n > 0) break; color = v; } while (false);").lacks(&["rounds", "[loop]"]);
}

#[test]
fn it_has_no_constant_to_flip_by() {
    running("", "color = v;").with("flip_y_by_constant").is_refused(Code::OptionUnavailable, "HLSL");
}
