use crate::ir::ExprId;
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Type};
use crate::lint::analysis::{Operation, PrecisionStatements, Sinks};
use crate::lint::{Findings, Subject, rule};

rule! {
    /// A sampler that holds data, and not colour, is left at its default `lowp`.
    ///
    /// A lookup has the precision of its sampler, and `sampler2D` and `samplerCube` are `lowp` unless the shader says
    /// otherwise: `precision highp float` does not reach them. Phones then cut the texel to 16 bits or fewer. The rule
    /// follows texels to `floatBitsToInt` and its kin, to `gl_Position`, and, from a sampler with "depth" in its name, to
    /// `gl_FragDepth`, a divisor or a `mat4`. Bytes lose nothing, so texels that are decoded as bytes are not followed, nor
    /// is the one channel of a height map.
    ///
    /// ```glsl bad vertex
    /// uniform sampler2D positions;
    /// void main() { gl_Position = texelFetch(positions, ivec2(gl_VertexID, 0), 0); }
    /// ```
    ///
    /// ```glsl good vertex
    /// uniform highp sampler2D positions;
    /// void main() { gl_Position = texelFetch(positions, ivec2(gl_VertexID, 0), 0); }
    /// ```
    "lowp-data-sampler", Always, check
}

#[derive(Clone, Copy)]
struct Use {
    expr: ExprId,
    purpose: &'static str,
}

fn check(subject: &Subject, findings: &mut Findings) {
    let (module, analysis) = (subject.module, subject.analysis);
    if !analysis.samples_lowp {
        return;
    }
    let (mut of_any, mut of_depth) = (Sinks::default(), Sinks::default());
    for call in subject.builtin_calls(|builtin| matches!(builtin, Builtin::FloatBitsToInt | Builtin::FloatBitsToUint)) {
        let sink = Use { expr: call.site.expr, purpose: "its bits are read here" };
        of_any.add(call.site.function, analysis.origins(call.arguments[0]).sampled, sink);
    }
    for &Operation { expr, function, op, left, right } in &analysis.operations {
        let add = |sinks: &mut Sinks<Use>, value, purpose| {
            sinks.add(function, analysis.origins(value).sampled, Use { expr, purpose });
        };
        let is_depth_maths = match op {
            Some(BinaryOp::Divide) => module[right].ty == Type::FLOAT,
            Some(BinaryOp::Multiply) => module[left].ty == Type::matrix(4, 4),
            _ => false,
        };
        match module.root_variable(left).filter(|_| op.is_none()).and_then(|target| module[target].builtin) {
            Some(BuiltinVariable::Position) => add(&mut of_any, right, "it becomes a position here"),
            Some(BuiltinVariable::FragDepth | BuiltinVariable::FragDepthEXT) => {
                add(&mut of_depth, right, "it becomes a depth here");
            }
            _ if is_depth_maths => add(&mut of_depth, right, "a position is worked out from it here"),
            _ => {}
        }
    }
    let statements = PrecisionStatements::of(subject.source);
    for (sinks, word) in [(of_any, ""), (of_depth, "depth")] {
        for (sink, sampler) in sinks.reached(module, analysis, |origins| origins.sampled) {
            let Some(variable) = module.root_variable(sampler) else { continue };
            let (name, span) = (subject.name(variable), module[variable].span);
            if name.to_ascii_lowercase().contains(word) && statements.before(span, module[sampler].ty).is_none() {
                findings
                    .report(span, format!("`{name}` holds data, but is `lowp` by default"))
                    .label(subject.span(sink.expr), sink.purpose)
                    .help("declare it `highp`");
            }
        }
    }
}
