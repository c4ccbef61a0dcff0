//! What a compile allocates. It is a program of its own, since it counts through the global allocator.

use allocation_counter::measure;
use chamfer::{Compiler, Config, Include, NamedText, Spec, Stage, Surroundings, Target, VulkanVersion};

const TARGETS: [Target; 3] = [Target::Essl, Target::Glsl, Target::Spirv(VulkanVersion::V1_0)];

/// A kilobyte or two, which ask for zeroes of millions of nodes.
fn many_zeroes() -> String {
    let nested: String = (0..40).map(|n| format!("struct S{} {{ S{n} a; }};", n + 1)).collect();
    let fields: Vec<_> = (0..64).map(|n| format!("f{n}")).collect();
    let macros = "#define A { T a; a; }\n#define B A A A A A A A A A A\n#define C B B B B B B B B B B\n";
    let types = format!("struct S0 {{ float v; }}; {nested} struct T {{ S40 {}; }};", fields.join(","));
    format!("#version 300 es\n{types}\n{macros}void main() {{ C C C C C C C C C C }}")
}

#[test]
fn a_translation_takes_no_more_memory_than_its_limit_on_nodes_allows() {
    const NODES: u32 = 50_000;
    const BYTES_PER_NODE: u64 = 128;
    for target in TARGETS {
        let mut config = Config::new(Spec::Gles3);
        config.target = target;
        config.limits.ir_nodes = NODES;
        let mut compiler = Compiler::new(config);
        let shader = compiler.check(Stage::Vertex, &many_zeroes());
        let used = measure(|| assert!(compiler.translate(&shader).unwrap_err().to_string().contains("`ir_nodes`")));
        assert!(used.bytes_max < u64::from(NODES) * BYTES_PER_NODE, "{target:?}: {used:?}");
        assert!(used.bytes_current < 10_000, "{target:?} keeps its buffers after a refusal: {used:?}");
    }
}

#[test]
fn a_handle_keeps_its_buffers_unless_the_shader_was_large() {
    let source = format!("void main() {{ {} }}", "gl_PointSize += 1.0;".repeat(2000));
    let kept = |reused_source_bytes| {
        let mut config = Config::new(Spec::WebGl);
        config.limits.reused_source_bytes = reused_source_bytes;
        let mut compiler = Compiler::new(config);
        measure(|| assert!(compiler.compile(Stage::Vertex, &source).is_ok())).bytes_current
    };
    assert!(kept(1 << 20) > 100_000);
    assert!(kept(1 << 10) < 10_000);
}

/// A small shader whose structures, arrays, calls, macros and includes each multiply by the level below.
fn multiplying(version: &str, random: &mut fastrand::Rng) -> String {
    let mut text = format!("#version {version}\nprecision highp float;\n#define M0 sum += f0(a).v;\n");
    text += "struct S0 { float v; };\nS0 f0(S0 a) { return a; }\n";
    let levels = 1 + random.usize(..12);
    for level in 1..=levels {
        let (below, length) = (level - 1, [1, 2, 3, 40][random.usize(..4)]);
        let uses = format!("M{below} ").repeat(1 + random.usize(..3));
        let calls = format!("a.one = f{below}(a.many[gl_FragCoord.x > 1.0 ? 0 : {}]);", length - 1)
            .repeat(1 + random.usize(..3));
        text += &format!("#define M{level} {uses}\nstruct S{level} {{ S{below} one, many[{length}]; }};\n");
        text += &format!("S{level} f{level}(S{level} a) {{ {calls} return a; }}\n");
    }
    let top = format!("S{}", random.usize(..=levels));
    let call = top.replace('S', "f");
    let global = ["", "layout(std140, binding = 0) uniform B { TOP stored; };"][random.usize(..2)].replace("TOP", &top);
    let value = if global.is_empty() { "b" } else { "stored" };
    text += &format!("{global}\nlayout(location = 0) out float sum;\n");
    text + &format!("void main() {{ S0 a; {top} b; sum = float({call}({value}) == b); M{}\n", random.usize(..=levels))
        + &format!("#include \"{}\"\n}}", random.usize(..=2 * levels))
}

/// The file `n` includes the one below it twice.
fn doubling_file(include: &Include) -> Result<NamedText, String> {
    let text = match include.path.parse::<u32>().map_err(|error| error.to_string())? {
        0 => "M0\n".to_owned(),
        level => format!("#include \"{}\"\n", level - 1).repeat(2),
    };
    Ok(NamedText::new(include.path, text))
}

#[test]
#[cfg(feature = "cli")]
fn nothing_that_multiplies_passes_the_budgets_of_any_target() {
    const NODES: u32 = 20_000;
    const OUTPUT_BYTES: u32 = 1 << 20;
    const MEMORY_BYTES: u64 = 16 << 20;
    let mut random = fastrand::Rng::with_seed(1);
    let mut surroundings = Surroundings::default();
    surroundings.resolver = Some(&doubling_file);
    surroundings.includes_freely = true;
    let (mut translated, mut refused) = (0, 0);
    for (spec, version) in [(Spec::Gles31, "310 es"), (Spec::Gl, "450"), (Spec::Vulkan, "450")].repeat(12) {
        let source = multiplying(version, &mut random);
        for target in ["essl", "glsl", "minified", "vulkan", "spirv", "wgsl", "hlsl", "msl"] {
            let mut config = Config::new(spec);
            config.set(chamfer::Setting::Output(target)).unwrap();
            (config.limits.tokens, config.limits.macro_work) = (NODES, 4 * NODES);
            (config.limits.ir_nodes, config.limits.output_bytes) = (NODES, OUTPUT_BYTES);
            let mut compiler = Compiler::new(config);
            let mut compile = || {
                let shader = compiler.check_in(Stage::Fragment, &source, &surroundings);
                compiler.translate(&shader)
            };
            let used = measure(|| match compile() {
                Ok(code) => {
                    let bytes = code.text().map_or(0, str::len) + 4 * code.spirv().map_or(0, <[u32]>::len);
                    assert!(bytes <= OUTPUT_BYTES as usize, "{target}: {bytes} bytes from {source}");
                    translated += 1;
                }
                Err(_) => refused += 1,
            });
            assert!(used.bytes_max < MEMORY_BYTES, "{target}: {used:?} for {source}");
        }
    }
    assert!(translated > 50 && refused > 10, "{translated} translated, {refused} refused");
}
