//! Instructions that chamfer never writes, each with the GLSL that has its meaning.

use super::assembler::{assemble, fragment};
use super::{assert_has, refusal};
use chamfer::Reading;

const NAMES: &str = "Name %f 'f; Name %g 'g; Name %v 'v; Name %a 'a; Name %b 'b; Name %truth 'truth;
    %std = ExtInstImport 'GLSL.std.450;";

const GLOBALS: &str = "%vec2 = TypeVector %float 2; %bvec2 = TypeVector %bool 2; %pair = TypeStruct %int %float;
    %own_float = TypePointer In:Private %float; %own_vec2 = TypePointer In:Private %vec2;
    %own_bvec2 = TypePointer In:Private %bvec2; %own_bool = TypePointer In:Private %bool; %own_int = TypePointer In:Private %int;
    %f = Variable %own_float In:Private; %g = Variable %own_float In:Private; %v = Variable %own_vec2 In:Private;
    %a = Variable %own_bvec2 In:Private; %b = Variable %own_bvec2 In:Private; %truth = Variable %own_bool In:Private;";

/// `body` has the values of `f`, `g`, `v`, `a`, `b` and `i` under those letters in capitals.
fn module(globals: &str, body: &str) -> Vec<u8> {
    let loads =
        "%F = Load %float %f; %G = Load %float %g; %V = Load %vec2 %v; %A = Load %bvec2 %a; %B = Load %bvec2 %b;
        %I = Load %int %i;";
    fragment(NAMES, &format!("{GLOBALS} {globals}"), &format!("{loads} {body} Return;"))
}

/// Each row has an instruction, the variable that takes its result, and the statement that this becomes.
#[track_caller]
fn assert_rows(rows: &[(&str, &str, &str)]) {
    for (instruction, target, statement) in rows {
        assert_has(&module("", &format!("%r = {instruction}; Store %{target} %r;")), &[statement]);
    }
}

#[test]
fn an_unordered_comparison_holds_for_a_nan() {
    assert_rows(&[
        ("FUnordLessThan %bool %F %G", "truth", "truth = !(f >= g);"),
        ("FUnordLessThanEqual %bool %F %G", "truth", "truth = !(f > g);"),
        ("FUnordGreaterThan %bool %F %G", "truth", "truth = !(f <= g);"),
        ("FUnordGreaterThanEqual %bvec2 %V %V", "a", "a = not(lessThan(v, v));"),
        ("FUnordEqual %bool %F %G", "truth", "truth = f < g == f > g;"),
    ]);
}

#[test]
fn logic_on_vectors_is_a_choice() {
    assert_rows(&[
        ("LogicalAnd %bvec2 %A %B", "a", "a = mix(a, b, a);"),
        ("LogicalOr %bvec2 %A %B", "a", "a = mix(b, a, a);"),
    ]);
}

#[test]
fn remainders_have_the_sign_that_the_opcode_says() {
    assert_rows(&[("FRem %float %F %G", "f", "f = f - g * trunc(f / g);"), ("SMod %int %I %9", "o", "o = i % 9;")]);
}

#[test]
fn bounds_that_skip_a_nan() {
    assert_rows(&[
        ("ExtInst %float %std 79 %F %G", "f", "f = mix(mix(min(f, g), g, isnan(f)), f, isnan(g));"),
        ("ExtInst %float %std 81 %F %G %G", "f", "f = min(mix(mix(max(f, g), g, isnan(f)), f, isnan(g)), g);"),
    ]);
}

#[test]
fn a_second_result_goes_through_its_pointer() {
    assert_has(&module("", "%r = ExtInst %float %std 35 %F %g; Store %f %r;"), &["modf(f, whole)", "g = whole;"]);
}

#[test]
fn quantizing_goes_through_a_half() {
    assert_rows(&[
        ("QuantizeToF16 %float %F", "f", "f = (abs(f) < 6.103515625e-5 ? 0.0 : unpackHalf2x16(packHalf2x16(vec2(f"),
        ("QuantizeToF16 %vec2 %V", "v", "(abs(v.y) < 6.103515625e-5 ? 0.0"),
    ]);
}

#[test]
fn copies_are_assignments() {
    assert_has(&module("", "CopyMemory %f %g;"), &["f = g;"]);
    assert_has(&module("", "%p = CopyObject %own_float %f; %r = CopyObject %float %G; Store %p %r;"), &["f = g;"]);
}

#[test]
fn components_are_chosen_and_replaced() {
    assert_rows(&[("VectorExtractDynamic %float %V %I", "f", "f = v[i];")]);
    let body = "%one = CompositeInsert %vec2 %F %V 0; %both = CompositeInsert %vec2 %G %one 1; Store %v %both;";
    assert_has(&module("", body), &[".x = f;", ".y = g;"]);
    let body = "%x = CompositeExtract %float %V 0; %y = CompositeExtract %float %V 1;
        %r = CompositeConstruct %vec2 %y %x; Store %v %r;";
    assert_has(&module("", body), &["v = v.yx;"]);
}

#[test]
fn a_null_constant_is_zero_in_every_part() {
    let globals =
        "%nested = TypeStruct %pair %vec2; %null = ConstantNull %nested; %own = TypePointer In:Private %nested;
        %zeroed = Variable %own In:Private %null;";
    assert_has(&module(globals, ""), &["(0, 0.0), vec2(0.0));"]);
}

#[test]
fn atomic_steps_are_sums() {
    let globals = "%block = TypeStruct %int; %pointer = TypePointer In:StorageBuffer %block;
        %member = TypePointer In:StorageBuffer %int; %data = Variable %pointer In:StorageBuffer;";
    let notes =
        "Name %data 'data; MemberName %block 0 'n; Decorate %block Is:Block; MemberDecorate %block 0 Is:Offset 0;
        Decorate %data Is:Binding 0;";
    let body = "%n = AccessChain %member %data %0; %a = AtomicIIncrement %int %n %1 %0;
        %b = AtomicIDecrement %int %n %1 %0; %c = AtomicISub %int %n %1 %0 %a; Return;";
    assert_has(
        &fragment(notes, globals, body),
        &["atomicAdd(data.n, 1);", "atomicAdd(data.n, -1);", "atomicAdd(data.n, -_"],
    );
}

#[test]
fn a_pointer_moves_by_its_stride() {
    let notes = "Capability Capability:PhysicalStorageBufferAddresses; Decorate %reference Is:ArrayStride 24;
        Decorate %row Is:ArrayStride 4; MemberDecorate %item 0 Is:Offset 0; MemberDecorate %item 1 Is:Offset 4;";
    let globals = "%long = TypeInt 64 0; %far = Constant %long 64 0; %4 = Constant %int 4; %row = TypeArray %int %4;
        %item = TypeStruct %int %row; %reference = TypePointer In:PhysicalStorageBuffer %item;
        %member = TypePointer In:PhysicalStorageBuffer %int;";
    let module = |rest: &str| {
        let body = format!("%n = Load %int %i; %p = ConvertUToPtr %reference %far; {rest} Store %o %r; Return;");
        fragment(notes, globals, &body)
    };
    assert_has(&module("%q = PtrAccessChain %member %p %n %0; %r = Load %int %q;"), &["uint64_t(i) * 24ul"]);
    let address = "%q = PtrAccessChain %member %p %n %1 %n; %at = ConvertPtrToU %long %q; %r = SConvert %int %at;";
    assert_has(&module(address), &["uint64_t(i) * 24ul + 4ul + uint64_t(i) * 4ul"]);
}

#[test]
fn a_logical_copy_builds_the_other_structure() {
    let globals = "%twin = TypeStruct %int %float; %own_pair = TypePointer In:Private %pair;
        %own_twin = TypePointer In:Private %twin; %from = Variable %own_pair In:Private; %to = Variable %own_twin In:Private;";
    let notes = "Name %from 'from; Name %to 'to; Name %pair 'Pair; Name %twin 'Twin; MemberName %pair 0 'n; MemberName %pair 1 'x;";
    let body = "%old = Load %pair %from; %new = CopyLogical %twin %old; Store %to %new; Return;";
    assert_has(&fragment(notes, &format!("{GLOBALS} {globals}"), body), &["to = Twin(from.n, from.x);"]);
}

#[test]
fn a_variable_may_hold_one_handle_but_not_two() {
    let notes = "Name %one 'one; Decorate %one Is:Binding 0; Decorate %other Is:Binding 1;";
    let globals = "%image = TypeImage %float 1 0 0 0 1 0; %bound = TypePointer In:UniformConstant %image;
        %local = TypePointer In:Function %image; %one = Variable %bound In:UniformConstant;
        %other = Variable %bound In:UniformConstant;";
    let module = |more: &str| {
        let body = format!(
            "%held = Variable %local In:Function; %a = Load %image %one; Store %held %a; {more}
            %b = Load %image %held; %n = ImageQueryLevels %int %b; Store %o %n; Return;"
        );
        fragment(notes, globals, &body)
    };
    assert_has(&module(""), &["o = textureQueryLevels(one);"]);
    let twice = module("%c = Load %image %other; Store %held %c;");
    assert!(refusal(&twice, &Reading::default()).contains("a variable that holds several handles"));
}

#[test]
fn each_invocation_of_a_control_shader_initializes_its_own_vertex() {
    let module = assemble(
        "Capability Capability:Tessellation; MemoryModel 0 1; EntryPoint Model:TessellationControl %main 'main %out;
        ExecutionMode %main Mode:OutputVertices 2; Name %out 'weights; Decorate %out Is:Location 0;
        %void = TypeVoid; %signature = TypeFunction %void; %int = TypeInt 32 1; %2 = Constant %int 2;
        %row = TypeArray %int %2; %twos = ConstantComposite %row %2 %2; %pointer = TypePointer In:Output %row;
        %out = Variable %pointer In:Output %twos; %main = Function %void 0 %signature; %start = Label; Return; FunctionEnd;",
    );
    assert_has(&module, &["layout(vertices = 2) out;", "weights[gl_InvocationID] = "]);
}
