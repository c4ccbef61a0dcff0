//! What optimizers and the compilers of other languages write.

use super::assembler::{assemble, fragment};
use super::{assert_has, refusal, text_with};
use chamfer::{Reading, Stage};

#[test]
fn phis_that_swap_take_their_values_at_once() {
    let body = "Branch %head; %head = Label; %a = Phi %int %0 %start %b %step; %b = Phi %int %1 %start %a %step;
        %n = Load %int %i; %more = SLessThan %bool %a %n; LoopMerge %end %step 0; BranchConditional %more %step %end;
        %step = Label; Branch %head; %end = Label; Store %o %b; Return;";
    assert_has(
        &fragment("Name %a 'a; Name %b 'b;", "", body),
        &["a < i; previous = a, a = b, b = previous)", "o = b;"],
    );
}

#[test]
fn a_load_does_not_move_past_a_store() {
    let body = "%old = Load %int %o; Store %o %1; %sum = IAdd %int %old %9; Store %o %sum; Return;";
    assert_has(&fragment("Name %old 'old;", "", body), &["int old = o; o = 1; o = old + 9;"]);
}

#[test]
fn the_opcode_decides_the_signedness() {
    let body = "%n = Load %int %i; %q = UDiv %uint %n %9; %r = ShiftRightArithmetic %int %q %1; Store %o %r; Return;";
    assert_has(&fragment("", "", body), &["o = int(uint(i) / 9u) >> 1;"]);
}

#[test]
fn a_remainder_has_the_sign_of_its_dividend() {
    let body = "%n = Load %int %i; %r = SRem %int %n %9; Store %o %r; Return;";
    assert_has(&fragment("", "", body), &["o = int(uint(abs(i)) % 9u) * ((i >> 31) | 1);"]);
}

#[test]
fn the_halves_of_wide_numbers_need_no_function() {
    let globals = "%long = TypeInt 64 1; %pair = TypeStruct %long %long;";
    let module = |op: &str| {
        let body = format!(
            "%n = Load %int %i; %a = SConvert %long %n; %both = {op} %pair %a %a;
            %high = CompositeExtract %long %both 1; %r = SConvert %int %high; Store %o %r; Return;"
        );
        fragment("Name %a 'a;", globals, &body)
    };
    assert_has(&module("IAddCarry"), &["uint64_t(uint64_t(a) + uint64_t(a) < uint64_t(a))"]);
    assert_has(&module("ISubBorrow"), &["uint64_t(uint64_t(a) < uint64_t(a))"]);
    assert_has(&module("UMulExtended"), &["+ (partial >> 32ul) + (partial_1 >> 32ul));"]);
    assert_has(&module("SMulExtended"), &["(partial_1 >> 32ul) - (uint64_t(a) >> 63ul) * uint64_t(a) -"]);
}

const VECTORS: &str = "%vec2 = TypeVector %float 2; %vec3 = TypeVector %float 3; %own = TypePointer In:Private %vec3;
    %u = Variable %own In:Private; %v = Variable %own In:Private;";

#[test]
fn a_matrix_that_is_made_of_the_components_of_its_rows_is_a_transpose() {
    let globals = format!(
        "{VECTORS} %mat = TypeMatrix %vec2 3; %held = TypePointer In:Private %mat; %m = Variable %held In:Private;"
    );
    let module = |last: &str| {
        let column = |n| {
            format!(
                "%a{n} = CompositeExtract %float %a {n}; %b{n} = CompositeExtract %float %b {n};
                %c{n} = CompositeConstruct %vec2 %a{n} %b{n};"
            )
        };
        let body = format!(
            "%a = Load %vec3 %u; %b = Load %vec3 %v; {} Store %u %b;
            %all = CompositeConstruct %mat %c0 %c1 {last}; Store %m %all; Return;",
            [0, 1, 2].map(column).concat()
        );
        fragment("Name %u 'u; Name %a 'a; Name %b 'b; Name %m 'm;", &globals, &body)
    };
    assert_has(&module("%c2"), &["vec3 a = u;", "u = b; m = transpose(mat2x3(a, b));"]);
    assert_has(&module("%c0"), &["m = mat3x2("]);
}

#[test]
fn an_undefined_component_is_zero() {
    let body = "%a = Load %vec3 %u; %b = VectorShuffle %vec3 %a %a 2 4294967295 3; Store %v %b; Return;";
    assert_has(&fragment("Name %u 'u;", VECTORS, body), &["= vec3(u.z, 0.0, u.x);"]);
}

#[test]
fn constants_with_one_number_follow_from_each_other_or_are_refused() {
    let notes = "Name %on 'on; Name %count 'count; Decorate %on Is:SpecId 3; Decorate %count Is:SpecId 3;";
    let module = |count| {
        fragment(notes, &format!("%on = SpecConstantTrue %bool; %count = SpecConstant %int {count};"), "Return;")
    };
    assert_has(&module(1), &["layout(constant_id = 3) const int count = 1; const bool on = bool(count);"]);
    let mut reading = Reading::default();
    assert!(refusal(&module(0), &reading).ends_with("unless it is given a value"));
    reading.constants.push((3, 0.0));
    assert!(text_with(&module(0), &reading).contains("const bool on = false; const int count = 0;"));
}

#[test]
fn the_size_of_the_work_group_can_share_its_number_with_a_constant() {
    let notes = "Name %size 'size; Decorate %axis Is:SpecId 0; Decorate %size Is:SpecId 0;";
    let module = assemble(&format!(
        "Capability Capability:Shader; MemoryModel 0 1; EntryPoint Model:GLCompute %main 'main; {notes}
        Decorate %group Is:BuiltIn BuiltIn:WorkgroupSize; %void = TypeVoid; %signature = TypeFunction %void;
        %uint = TypeInt 32 0; %uvec3 = TypeVector %uint 3; %1 = Constant %uint 1; %axis = SpecConstant %uint 1;
        %size = SpecConstant %uint 32; %group = SpecConstantComposite %uvec3 %axis %1 %1;
        %main = Function %void 0 %signature; %start = Label; Return; FunctionEnd;"
    ));
    assert_has(&module, &["local_size_x_id = 0", "layout(constant_id = 0) const uint size = 32u;"]);
}

#[test]
fn an_empty_structure_that_is_not_used_takes_no_place_in_the_interface() {
    let globals = "%none = TypeStruct; %pointer = TypePointer In:Uniform %none; %data = Variable %pointer In:Uniform;";
    let notes = "Decorate %none Is:Block; Decorate %data Is:Binding 2;";
    assert!(!text_with(&fragment(notes, globals, "Return;"), &Reading::default()).contains("binding"));
}

#[test]
fn a_case_can_leave_the_loop_around_its_switch() {
    let body = "Branch %head; %head = Label; LoopMerge %end %step 0; Branch %body;
        %body = Label; %n = Load %int %i; SelectionMerge %after 0; Switch %n %after 3 %leave;
        %leave = Label; Branch %end; %after = Label; Branch %step; %step = Label; Branch %head; %end = Label; Return;";
    assert_has(&fragment("", "", body), &["case 3: { leavesLoop = true; break; }", "if (leavesLoop) { break; }"]);
}

#[test]
fn a_case_stands_before_the_one_that_it_falls_into() {
    let body = "%n = Load %int %i; SelectionMerge %end 0; Switch %n %other 3 %three;
        %other = Label; Store %o %0; Branch %three; %three = Label; Store %o %1; Branch %end; %end = Label; Return;";
    assert_has(&fragment("", "", body), &["default: { o = 0; } case 3: { o = 1; break; }"]);
}

#[test]
fn a_wide_switch_chooses_by_position() {
    let body = "%n = Load %int %i; %wide = SConvert %long %n; SelectionMerge %end 0; Switch %wide %end 0 1 %big;
        %big = Label; Store %o %1; Branch %end; %end = Label; Return;";
    assert_has(&fragment("", "%long = TypeInt 64 1;", body), &["== 4294967296l ? 0 : -1) { case 0: { o = 1;"]);
}

const BLOCK: &str = "Name %block 'Block; MemberName %block 0 'a; MemberName %block 1 'b; Name %data 'data;
    Decorate %data Is:DescriptorSet 1; Decorate %data Is:Binding 2; Decorate %block Is:Block;
    MemberDecorate %block 0 Is:Offset 0;";

#[test]
fn a_member_in_the_padding_of_a_matrix_gets_a_block_of_its_own() {
    let notes = format!("{BLOCK} MemberDecorate %block 0 Is:MatrixStride 16; MemberDecorate %block 1 Is:Offset 24;");
    let globals = "%vec2 = TypeVector %float 2; %mat2 = TypeMatrix %vec2 2; %block = TypeStruct %mat2 %int;
        %pointer = TypePointer In:Uniform %block; %member = TypePointer In:Uniform %int; %data = Variable %pointer In:Uniform;";
    let module =
        fragment(&notes, globals, "%b = AccessChain %member %data %1; %n = Load %int %b; Store %o %n; Return;");
    assert_has(
        &module,
        &["uniform Block { mat2 a; };", "binding = 2, std140) uniform Block_1 { layout(offset = 24) int b; };"],
    );
}

#[test]
fn an_atomic_bound_of_the_other_signedness_is_a_loop() {
    let notes = format!("{BLOCK} MemberDecorate %block 1 Is:Offset 4;");
    let globals = "%block = TypeStruct %int %int; %pointer = TypePointer In:StorageBuffer %block;
        %member = TypePointer In:StorageBuffer %int; %data = Variable %pointer In:StorageBuffer;";
    let body = "%b = AccessChain %member %data %1; %n = AtomicUMin %int %b %1 %0 %9; Store %o %n; Return;";
    assert_has(&fragment(&notes, globals, body), &["atomicCompSwap(data.b, expected, int(min(uint(expected), 9u)));"]);
}

#[test]
fn the_address_of_a_member_is_computed() {
    let globals = "%long = TypeInt 64 0; %far = Constant %long 64 0; %pair = TypeStruct %int %int;
        %reference = TypePointer In:PhysicalStorageBuffer %pair; %member = TypePointer In:PhysicalStorageBuffer %int;";
    let body = "%p = ConvertUToPtr %reference %far; %second = AccessChain %member %p %1;
        %address = ConvertPtrToU %long %second; %n = SConvert %int %address; Store %o %n; Return;";
    let notes = "Capability Capability:PhysicalStorageBufferAddresses;
        MemberDecorate %pair 0 Is:Offset 0; MemberDecorate %pair 1 Is:Offset 8;";
    assert_has(&fragment(notes, globals, body), &[") + 8ul)"]);
}

#[test]
fn names_stay_text_and_never_clash() {
    let globals = "%own = TypePointer In:Private %int; %a = Variable %own In:Private; %b = Variable %own In:Private;
        %c = Variable %own In:Private; %d = Variable %own In:Private;";
    let notes = "Name %a 'sin; Name %b 'gl_x; Name %c '*/{é}x; Name %d 'o;";
    assert_has(&fragment(notes, globals, "Return;"), &["int sin_; int _gl_x; int _x; int o_1;"]);
}

fn two_entry_points() -> Vec<u8> {
    assemble(
        "Capability Capability:Shader; MemoryModel 0 1;
        EntryPoint Model:GLCompute %small 'small; EntryPoint Model:GLCompute %large 'large;
        ExecutionMode %small Mode:LocalSize 1 1 1; ExecutionMode %large Mode:LocalSize 64 1 1;
        %void = TypeVoid; %signature = TypeFunction %void;
        %small = Function %void 0 %signature; %a = Label; Return; FunctionEnd;
        %large = Function %void 0 %signature; %b = Label; Return; FunctionEnd;",
    )
}

#[test]
fn one_of_several_entry_points_must_be_chosen() {
    let (module, mut reading) = (two_entry_points(), Reading::default());
    let points = chamfer::spirv_entry_points(&module).unwrap();
    assert_eq!(
        points.iter().map(|it| (&*it.name, it.stage)).collect::<Vec<_>>(),
        [("small", Stage::Compute), ("large", Stage::Compute)]
    );
    assert!(
        refusal(&module, &reading).ends_with(r#"several entry points: choose "small" (compute) or "large" (compute)"#)
    );
    reading.entry_point = Some("large".into());
    assert!(text_with(&module, &reading).contains("local_size_x = 64"));
    reading.stage = Some(Stage::Vertex);
    assert!(refusal(&module, &reading).contains("no such entry point"));
}
