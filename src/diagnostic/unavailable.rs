//! The words for something that exists, but not here: which version, stage or extension it needs.

use super::{Code, Diagnostics, Place, Report, one_of};
use crate::lang::{Dialect, Extensions, Feature, Gate, Profile, Stage, Version};
use crate::source::{Source, Span, TextRange};

/// What ESSL 3.00 and Vulkan have in place of the things that they dropped.
const SUCCESSORS: &[(&str, &str)] = &[
    ("attribute", "write `in`"),
    ("varying", "write `out` in a vertex shader, and `in` in a fragment shader"),
    ("gl_FragColor", "declare an output, such as `out vec4 color;`, and write that"),
    ("gl_FragData", "declare outputs, such as `layout(location = 0) out vec4 color;`, and write those"),
    ("gl_FragDepthEXT", "write `gl_FragDepth`"),
    ("gl_VertexID", "write `gl_VertexIndex`"),
    ("gl_InstanceID", "write `gl_InstanceIndex`, which counts from the first instance of the draw"),
];

/// A gate that is shut, and where.
pub struct Unavailable<'a> {
    pub gate: &'a Gate,
    pub dialect: Dialect,
    pub stage: Stage,
    /// The extensions that the shader could enable.
    pub offered: Extensions,
}

impl Unavailable<'_> {
    /// Reports that the keyword or built-in called `name` is not available.
    pub fn report<'a>(
        &self,
        diagnostics: &'a mut Diagnostics,
        source: &'a Source,
        span: Span,
        name: &str,
    ) -> Report<'a> {
        let is_dropped = !self.gate.possible.has(self.dialect);
        let successor = SUCCESSORS.iter().find(|(old, _)| *old == name && is_dropped);
        self.report_phrase(diagnostics, source, span.into(), &format!("`{name}`"))
            .help_if(successor.map(|(_, help)| *help))
    }

    /// Reports that `subject`, a noun phrase, is not available.
    pub fn report_phrase<'a>(
        &self,
        diagnostics: &'a mut Diagnostics,
        source: &'a Source,
        place: Place,
        subject: &str,
    ) -> Report<'a> {
        let Unavailable { gate, dialect, stage, offered } = *self;
        let report = move |message: String| { diagnostics }.report(source, Code::Unavailable, place, message);
        let Some(first) = dialect.and_later().find(|&later| gate.exists_in(later)) else {
            return report(self.absence(subject));
        };
        if !gate.stages.has(stage) {
            let exists = |stage: &Stage| dialect.is_for_vulkan() || Stage::OF_OPENGL.contains(stage);
            let stages = one_of(gate.stages.stages().filter(exists).map(Stage::description));
            return report(format!("{subject} exists only in {stages} shaders"));
        }
        let core = dialect.and_later().find(|&later| gate.core.has(later)).map(Dialect::version);
        let extensions: Extensions = dialect.and_later().flat_map(|later| gate.extensions_in(later).iter()).collect();
        let usable = gate.extensions_in(dialect) & offered;
        // Of two names for one extension, the later one is the one that WebGL has. On the desktop, `ARB` comes first.
        let likeliest = if dialect.is_es() { usable.iter().last() } else { usable.iter().next() };
        let Some(extension) = likeliest else {
            let mut needs =
                one_of(core.iter().map(Version::to_string).chain(extensions.iter().map(|it| format!("`{it}`"))));
            if core.is_none() && first != dialect {
                needs = format!("{} and {needs}", first.version());
            }
            let help = (core.is_none() && first == dialect).then_some("the context does not offer it for this version");
            return report(format!("{subject} needs {needs}")).help_if(help);
        };
        let directive = format!("#extension {extension} : enable");
        let or_version = core.filter(|_| !dialect.is_es()).map_or(String::new(), |version| format!("{version} or "));
        let report = report(format!("{subject} needs {or_version}the extension `{extension}`"))
            .help(format!("add `{directive}`"));
        report.fix(top_of_shader(source), directive + source.map.line_end())
    }

    /// The words for what neither this version nor a later one has.
    fn absence(&self, subject: &str) -> String {
        let version = self.dialect.version();
        let in_family = self.dialect.family().any(|other| self.gate.exists_in(other));
        let exists_in = |profile| Version::ALL.iter().any(|&it| self.gate.exists_in(Dialect::new(it, profile)));
        let (is_es, is_vulkan) = (self.dialect.is_es(), self.dialect.is_for_vulkan());
        if is_vulkan && !exists_in(Profile::Vulkan) {
            format!("{subject} does not exist in Vulkan")
        } else if Feature::Vulkan.is_built()
            && !is_vulkan
            && exists_in(Profile::Vulkan)
            && !exists_in(Profile::Compatibility)
        {
            format!("{subject} is a feature of Vulkan GLSL, which needs the spec `vulkan`")
        } else if is_es && !in_family {
            format!("{subject} is a feature of desktop GLSL, which GLSL ES does not have")
        } else if !in_family && Version::ES.iter().any(|&it| self.gate.exists_in(Dialect::new(it, Profile::Core))) {
            format!("{subject} is a feature of GLSL ES, which desktop GLSL does not have")
        } else if !is_es && self.gate.exists_in(Dialect::new(version, Profile::Compatibility)) {
            format!("{subject} exists only in the compatibility profile of {version}")
        } else {
            format!("{subject} does not exist in {version}")
        }
    }
}

/// Where a directive may be inserted, which is after any `#version`.
fn top_of_shader(source: &Source) -> TextRange {
    let map = &source.map;
    // The `#version` may come from an included file.
    let own = map.end_of_version.and_then(|end| map.in_own_text(TextRange { start: end, end }));
    let line = own.map(|range| map.locate(range)).filter(|place| place.file == 0).map(|place| place.line);
    let next_line = line.and_then(|line| map.line_starts(0).get(line).copied());
    let start = next_line.unwrap_or(0);
    TextRange { start, end: start }
}
