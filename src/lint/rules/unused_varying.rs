use crate::ir::{Module, Storage, Usage};
use crate::lang::{BuiltinVariable, Stage, Version};
use crate::lint::analysis::{is_in_own_text, is_mentioned_while_off};
use crate::lint::{Findings, Subject, rule};
use hashbrown::HashSet;

rule! {
    /// An input or output is never used, or the fragment shader does not take an output that is written for it.
    ///
    /// The rule is off because shaders share the declarations of a vertex format or an engine. It still speaks of an output
    /// that is written for nothing.
    ///
    /// Outputs that may be meant for transform feedback are left alone: those of a program that writes no `gl_Position`,
    /// or whose fragment shader takes nothing.
    ///
    /// ```glsl bad vertex
    /// in vec4 position;
    /// in vec3 normal;
    /// void main() { gl_Position = position; }
    /// ```
    ///
    /// ```glsl good vertex
    /// in vec4 position;
    /// void main() { gl_Position = position; }
    /// ```
    "unused-varying", OnEvidence, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let (module, stage) = (subject.module, subject.module.stage);
    let connections = subject.program.map(|program| program.connections()).unwrap_or_default();
    let outgoing = || connections.iter().filter(|connection| connection.producer == stage);
    // Such an output is a finding of `unwritten-output`.
    let awaited = outgoing().filter(|connection| {
        subject.stage(connection.consumer).is_some_and(|next| next.analysis.variable(connection.input).read != 0)
    });
    let awaited: HashSet<_> = awaited.map(|connection| connection.output).collect();
    let declared_in_vain = findings.is_requested.then(|| subject.unused().variables(|it| it.storage().is_interface()));
    for id in declared_in_vain.into_iter().flatten() {
        let kind = match module[id].storage() {
            Storage::Input if stage == Stage::Vertex => "attribute",
            Storage::Input => "input",
            Storage::Output if !awaited.contains(&id) => "output",
            _ => continue,
        };
        findings.report_unused(module[id].span, kind, subject.name(id));
    }

    let feeds_fragment = subject.linked().is_some() && stage == Stage::Vertex && subject.stages.len() == 2;
    let Some(fragment) = subject.stage(Stage::Fragment).filter(|_| feeds_fragment) else { return };
    let draws = outgoing().next().is_some() && module.builtin_variable(BuiltinVariable::Position).is_some();
    if module.version.is_at_least(Version::Es300) && !draws {
        return;
    }
    let taken: HashSet<_> = outgoing().map(|connection| connection.output).collect();
    let located = if module.is_for_vulkan() { input_locations(fragment.shader.module()) } else { HashSet::new() };
    let untaken = module.globals.iter().copied().filter(|&id| {
        let output = &module[id];
        output.storage() == Storage::Output
            && output.usage.contains(Usage::WRITTEN)
            && output.builtin.is_none()
            && !module.types.is_block(output.ty)
            && !taken.contains(&id)
            && output.qualifiers.layout.location.is_none_or(|location| !located.contains(&location))
            && subject.analysis.variable(id).read == 0
            && is_in_own_text(subject.source, output.span)
    });
    let is_mentioned = is_mentioned_while_off(fragment.shader.source(), untaken.clone().map(|id| subject.name(id)));
    for id in untaken.filter(|&id| !is_mentioned(subject.name(id))) {
        findings
            .report(module[id].span, format!("the fragment shader does not take the output `{}`", subject.name(id)));
    }
}

/// In Vulkan an input takes the output at its location, even one with more components, or from inside a block.
fn input_locations(module: &Module) -> HashSet<u32> {
    let mut locations = HashSet::new();
    for input in module.globals.iter().map(|&id| &module[id]).filter(|global| global.storage() == Storage::Input) {
        let start = input.qualifiers.layout.location;
        locations.extend(start);
        locations.extend(module.member_locations(input.ty, start).filter_map(|(_, location)| location));
    }
    locations
}
