//! Which output feeds which input: OpenGL ES 3.2 §7.4.1 ("Shader Interface Matching").

use super::Linker;
use super::compare::{Aspect, Matching, Precisions};
use super::program::Connection;
use crate::diagnostic::{self, Code};
use crate::ir::Usage;
use crate::lang::Feature;
use crate::reflect::{Reflection, Variable};
use hashbrown::HashMap;

/// What an input finds its output by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Name(&'a str),
    /// With its component.
    Location(u32, u8),
    Block(&'a str),
}

impl<'a> Key<'a> {
    fn name(variable: Variable<'a>) -> Key<'a> {
        if variable.is_block() { Key::Block(variable.link_name()) } else { Key::Name(variable.name()) }
    }

    /// In GLSL ES, a block is always found by its name.
    fn of(variable: Variable<'a>, is_loose: bool) -> Key<'a> {
        match variable.qualifiers.layout.location.filter(|_| is_loose || !variable.is_block()) {
            Some(location) => Key::Location(location, variable.qualifiers.layout.component.unwrap_or(0)),
            None => Key::name(variable),
        }
    }
}

impl<'a> Linker<'a, '_> {
    pub(super) fn connect_varyings(&mut self) -> Vec<Connection> {
        let (mut connections, aspects) = (Vec::new(), self.varying_aspects());
        for (producer, consumer) in self.neighbours() {
            if self.is_vulkan() && self.connect_by_location(producer, consumer, &mut connections) {
                continue;
            }
            self.check_varying_names(producer, consumer);
            let is_loose = self.has(Feature::LooseInterfaces);
            let mut outputs: HashMap<_, _> = producer.own_outputs().map(|it| (Key::of(it, is_loose), it)).collect();
            outputs.extend(producer.own_outputs().filter(|_| is_loose).map(|output| (Key::name(output), output)));
            for input in consumer.own_inputs() {
                let by_name = || {
                    outputs
                        .get(&Key::name(input))
                        .filter(|output| is_loose && output.qualifiers.layout.location.is_none())
                };
                match outputs.get(&Key::of(input, is_loose)).or_else(by_name) {
                    Some(&output) if self.agree(output, input, &aspects) => connections.push(Connection {
                        producer: producer.stage(),
                        output: output.root,
                        consumer: consumer.stage(),
                        input: input.root,
                    }),
                    None if input.is_statically_used() && !self.diagnostics.is_full() => {
                        self.report_missing(producer, input);
                    }
                    _ => {}
                }
            }
        }
        connections
    }

    /// ESSL 3.20 §4.3.9: a member of a block with no instance name cannot be a loose variable in the next stage. An input
    /// that is used is reported as one without an output.
    fn check_varying_names(&mut self, producer: &'a Reflection<'a>, consumer: &'a Reflection<'a>) {
        let nameless = producer.own_outputs().filter(|output| output.is_block() && output.name().is_empty());
        let members: HashMap<_, _> =
            nameless.flat_map(|block| block.fields().map(move |member| (member.name(), (block, member)))).collect();
        for input in consumer.input_varyings().filter(|input| !members.is_empty() && !input.is_statically_used()) {
            if let Some(&(block, member)) = members.get(input.name()).filter(|_| !input.is_block()) {
                let (name, owner, stage) = (input.name(), block.link_name(), producer.stage().description());
                let message = format!("`{name}` is a member of the block `{owner}` in the {stage} shader");
                self.report_pair(Code::AmbiguousName, input, message, member, "declared here".to_owned());
            }
        }
    }

    /// What the two ends of a varying must agree on.
    fn varying_aspects(&self) -> Vec<Aspect> {
        let aspects = [
            (Aspect::Patch, true),
            (Aspect::Type, true),
            (Aspect::StructName, self.has(Feature::MatchedStructName)),
            (Aspect::Interpolation, self.has(Feature::MatchedInterpolation)),
            (Aspect::Sampling, self.is_webgl()),
            (Aspect::Sample, self.has(Feature::MatchedSample)),
            (Aspect::Invariance, self.has(Feature::MatchedInvariance)),
        ];
        aspects.into_iter().filter(|&(_, must_agree)| must_agree).map(|(aspect, _)| aspect).collect()
    }

    fn agree(&mut self, output: Variable<'a>, input: Variable<'a>, aspects: &[Aspect]) -> bool {
        use Aspect::*;
        let own = if input.is_block() { &[Patch, Type] } else { aspects };
        let members: &[Aspect] = match (self.has(Feature::MatchedInterpolation), self.has(Feature::LooseInterfaces)) {
            (_, false) => &[Patch, Interpolation, Location],
            (true, true) => &[Patch, Interpolation, WrittenLocation, Component],
            (false, true) => &[Patch, WrittenLocation, Component],
        };
        let matching = Matching { own, members, precisions: Precisions::None };
        let Some(difference) = self.compare(output.per_vertex(), input.per_vertex(), matching) else {
            self.check_is_fed(output, input);
            return true;
        };
        let is_tolerated = self.is_webgl() && !input.is_statically_used();
        let code = if is_tolerated { Code::UnusedVaryingMismatch } else { Code::VaryingMismatch };
        self.report_mismatch(code, kind(input), input, difference);
        false
    }

    fn check_is_fed(&mut self, output: Variable<'a>, input: Variable<'a>) {
        let lack =
            if Feature::StreamLayout.is_built() && output.qualifiers.layout.stream.is_some_and(|stream| stream > 0) {
                "puts it into another stream than 0"
            } else if self.has(Feature::WrittenVaryings) && !output.usage.contains(Usage::WRITTEN) {
                "never writes it"
            } else {
                return;
            };
        if input.is_active() {
            let (stage, other_stage) = (input.stage().description(), output.stage().description());
            let message =
                format!("the {stage} shader reads `{}`, but the {other_stage} shader {lack}", input.link_name());
            self.report_pair(Code::MissingOutput, input, message, output, "declared here".to_owned());
        }
    }

    fn report_missing(&mut self, producer: &'a Reflection<'a>, input: Variable<'a>) {
        let name = input.link_name();
        let alike = || producer.own_outputs().filter(|output| output.is_block() == input.is_block());
        if let Some(output) = alike().find(|output| output.link_name() == name) {
            let matching = Matching { own: &[Aspect::Location], members: &[], precisions: Precisions::None };
            if let Some(difference) = self.compare(output, input, matching) {
                return self.report_mismatch(Code::VaryingMismatch, kind(input), input, difference);
            }
        }
        let (stage, other_stage) = (input.stage().description(), producer.stage().description());
        let lack = match Key::of(input, false) {
            Key::Location(location, _) => format!("has no output at location {location}"),
            Key::Name(_) | Key::Block(_) => "does not declare it".to_owned(),
        };
        let message = format!("the {stage} shader reads {} `{name}`, but the {other_stage} shader {lack}", kind(input));
        let is_tolerated = self.has(Feature::UnfedInput) && !input.is_block();
        let code = if is_tolerated { Code::UnfedInput } else { Code::MissingOutput };
        let likely = diagnostic::closest(name, alike().map(|output| output.link_name()))
            .and_then(|likely| alike().find(|output| output.link_name() == likely));
        match likely {
            Some(output) => {
                let label = format!("the {other_stage} shader declares `{}`", output.link_name());
                let report = self.report_pair(code, input, message, output, label);
                report.help(format!("did you mean `{}`?", output.link_name()));
            }
            None => {
                self.report(code, input, message);
            }
        }
    }
}

fn kind(varying: Variable) -> &'static str {
    if varying.is_block() { "block" } else { "varying" }
}
