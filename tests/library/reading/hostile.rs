//! Modules that are cut, damaged or made to be costly.

use super::assembler::fragment;
use super::round_trips::lit;
use super::{assert_has, read_with, refusal};
use chamfer::{Compiler, Config, Reading, Spec, Target, VulkanVersion};

fn refused(module: &[u8]) -> String {
    refusal(module, &Reading::default())
}

#[test]
fn every_cut_is_refused_with_a_word() {
    let module = lit();
    for length in (0..module.len()).step_by(7) {
        assert!(refused(&module[..length]).starts_with("word "), "{length}");
    }
}

#[test]
fn a_damaged_module_is_refused_or_translated() {
    let (sound, mut random, mut translated) = (lit(), fastrand::Rng::with_seed(1), 0);
    let mut config = Config::new(Spec::Vulkan);
    config.target = Target::Spirv(VulkanVersion::V1_0);
    let mut compiler = Compiler::new(config);
    for _ in 0..2000 {
        let mut module = sound.clone();
        module[4 * random.usize(..sound.len() / 4)] = random.u8(..128);
        let shader = compiler.read_spirv(&module, &Reading::default());
        assert!(shader.diagnostics().iter().all(|error| error.message.starts_with("word ")), "{}", shader.info_log());
        translated += usize::from(shader.is_valid() && compiler.translate(&shader).is_ok());
    }
    assert!((100..1900).contains(&translated), "{translated}");
}

#[test]
fn a_header_that_lies_is_refused() {
    let with_word = |position: usize, word: u32| {
        let mut module = lit();
        module[4 * position..][..4].copy_from_slice(&word.to_le_bytes());
        refused(&module)
    };
    assert_eq!(with_word(0, 7), "word 0: this is no SPIR-V: it does not start with the magic number");
    assert_eq!(with_word(1, 0x0001_0700), "word 1: SPIR-V 1.7 is not one of 1.0 to 1.6");
    assert_eq!(with_word(3, u32::MAX), "word 3: the bound on ids is 4294967295, but SPIR-V allows 4194303");
    assert_eq!(with_word(5, 17), "word 5: an instruction has no length");
}

#[test]
fn a_capability_that_glsl_lacks_is_named() {
    let message = refused(&fragment("Capability Capability:Kernel;", "", "Return;"));
    assert!(message.ends_with("the capability `Kernel` is not supported"), "{message}");
}

#[test]
fn a_decoration_cannot_pass_for_a_name() {
    assert_has(&fragment("Decorate %i 4294967295 9000;", "", "Return;"), &["in int i;"]);
}

#[test]
fn a_type_cannot_hold_itself() {
    for globals in ["%s = TypeStruct %s;", "%a = TypeArray %b %9; %b = TypeArray %a %9;"] {
        assert!(refused(&fragment("", globals, "Return;")).ends_with("is used before it is defined"), "{globals}");
    }
}

#[test]
fn a_module_leaves_nothing_in_the_handle_for_the_next() {
    let other = fragment("Name %n 'total;", "", "%n = Load %int %o; Store %o %1; Store %o %n; Return;");
    let mut compiler = Compiler::new(Spec::Vulkan);
    for module in [&lit(), &other, &lit()[..600], &other, &lit()] {
        let [warm, fresh] = [compiler.read_spirv(module, &Reading::default()), read_with(module, &Reading::default())];
        assert_eq!((warm.file_text(0), warm.info_log()), (fresh.file_text(0), fresh.info_log()));
    }
}

#[test]
fn cycles_are_refused() {
    assert!(refused(&fragment("", "", "Branch %start;")).contains("is not structured"));
    assert!(refused(&fragment("", "", "%r = FunctionCall %void %main; Return;")).contains("recursive"));
    let endless = "%a = SpecConstantOp %int 128 %a %a;";
    assert!(refused(&fragment("", endless, "Store %o %a; Return;")).contains("`module_depth`"));
}

#[test]
fn a_small_module_cannot_ask_for_a_huge_value() {
    let globals = "%many = Constant %int 2000000000; %row = TypeArray %int %many; %zeros = ConstantNull %row;";
    let body = "%n = CompositeExtract %int %zeros 0; Store %o %n; Return;";
    assert!(refused(&fragment("", globals, body)).contains("(limit `tokens`)"));
}

#[test]
fn what_many_things_share_counts_for_each_of_them() {
    let many = |piece: &dyn Fn(usize) -> String| (0..400).map(piece).collect::<String>();
    let structure = format!("%big = TypeStruct {}; %own = TypePointer In:Private %big;", many(&|_| "%int ".into()));
    let variables = fragment("", &(structure + &many(&|n| format!("%v{n} = Variable %own In:Private;"))), "Return;");
    let (labels, cases) = (many(&|n| format!("{n} %case{n} ")), many(&|n| format!("%case{n} = Label; Branch %end;")));
    let lines = many(&|_| "NoLine;".into());
    let body = format!("SelectionMerge %end 0; Switch %0 %end {labels}; {cases} %end = Label; {lines} Return;");
    for module in [variables, fragment("", "", &body)] {
        let mut config = Config::new(Spec::Vulkan);
        config.limits.tokens = 100_000;
        let log = Compiler::new(config).read_spirv(&module, &Reading::default()).info_log();
        assert!(log.contains("parts (limit `tokens`)"), "{log}");
    }
}

#[test]
fn deep_control_flow_stays_inside_the_stack() {
    let nested = |depth: usize| {
        let opens = (0..depth)
            .map(|n| format!("SelectionMerge %end{n} 0; BranchConditional %yes %in{n} %end{n}; %in{n} = Label;"));
        let closes = (0..depth).rev().map(|n| format!("Store %o %1; Branch %end{n}; %end{n} = Label;"));
        fragment("", "%yes = ConstantTrue %bool;", &(opens.chain(closes).collect::<String>() + "Return;"))
    };
    assert!(read_with(&nested(100), &Reading::default()).is_valid());
    assert!(refused(&nested(5000)).contains("`module_depth`"));
}
