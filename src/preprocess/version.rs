//! `#version`, and the predefined macros, which depend on it.

use super::macros::MacroKind;
use super::reader::Reader;
use super::{ExtensionState, Preprocessor, Progress};
use crate::diagnostic::{Code, Place};
use crate::lang::{Dialect, Extension, Extensions, Feature, Name, Profile, Resource, Spec, Version};
use crate::source::{TextRange, Token, TokenKind};

/// The version that `text` names in a `#version` at its start, without compiling it. A tool can choose a spec by it.
///
/// ```
/// use chamfer::{Version, declared_version};
///
/// assert_eq!(declared_version("#version 300 es\nvoid main() {}"), Some(Version::Es300));
/// assert_eq!(declared_version("void main() {}"), None);
/// ```
pub fn declared_version(text: &str) -> Option<Version> {
    let mut reader = Reader::new(TextRange::new(0, text.len().min(u32::MAX as usize)));
    match std::array::from_fn(|_| &text[reader.lex_visible(text).1]) {
        ["#", "version", number] => Version::from_number(number.parse().ok()?),
        _ => None,
    }
}

impl Preprocessor<'_> {
    pub(super) fn version(&mut self, keyword: Token, line: &[Token]) {
        let end = line[line.len() - 1].offset;
        let map = &mut self.source.map;
        if map
            .end_of_version
            .is_none_or(|earlier| map.in_own_text(TextRange { start: earlier, end: earlier }).is_none())
        {
            map.end_of_version = Some(end);
        }
        let Some((version, profile)) = self.read_version(line) else {
            // In another language, nearly every line would be a false error.
            return self.stop();
        };
        if self.progress != Progress::Start {
            if version == self.directives.version && self.heads_pasted_text(keyword) {
                return;
            }
            self.report(Code::MisplacedVersion, keyword, "`#version` must come first, with only comments before it");
            if version != self.directives.version {
                self.stop();
            }
            return;
        }
        (self.directives.version, self.directives.profile) = (version, profile);
        if !self.has(Feature::LateVersion) && !self.source.map.is_in_first_line(end) {
            self.report(Code::MisplacedVersion, keyword, format!("in {version}, `#version` must be in the first line"))
                .help("remove the empty lines and comments before it");
        }
        let spec = self.config.spec;
        if !spec.takes(version) {
            let help = match spec {
                Spec::Vulkan => "Vulkan takes desktop GLSL from 1.40, and ESSL from 3.10".to_owned(),
                _ => format!("it needs `{}`", Spec::usual_for(version)),
            };
            self.report(Code::UnsupportedVersion, line[0], format!("the spec `{spec}` does not have {version}"))
                .help(help);
        }
        self.leave_start();
    }

    fn read_version(&mut self, line: &[Token]) -> Option<(Version, Profile)> {
        let version = self.read_version_number(line[0])?;
        let has_profiles = Feature::ProfileWord.is_in(Dialect::new(version, Profile::Core));
        let (profile, words) = match self.spelling(line[1]) {
            "es" if version.is_written_with_es() => (Profile::Core, 2),
            "core" if has_profiles => (Profile::Core, 2),
            "compatibility" if has_profiles => (Profile::Compatibility, 2),
            _ if version.is_written_with_es() => {
                let message = format!("{version} is written `#version {}`", version.directive_words());
                self.report(Code::UnsupportedVersion, line[0], message);
                return Some((version, Profile::Core));
            }
            _ => (Profile::Core, 1),
        };
        self.expect_line_end(line[words]);
        Some((version, profile))
    }

    /// The version, if it is of the family that the spec takes.
    fn read_version_number(&mut self, token: Token) -> Option<Version> {
        if token.kind != TokenKind::Int {
            self.report_unexpected(token, "a version number");
            return None;
        }
        let (number, is_es) = (token.value, self.config.spec.newest_version().is_es());
        let message = match Version::from_number(number) {
            Some(version) if version.is_es() == is_es || self.config.spec == Spec::Vulkan => return Some(version),
            Some(_) if is_es => format!("`#version {number}` is desktop GLSL, which is not GLSL ES"),
            Some(_) => format!("`#version {number}` is GLSL ES, which the spec `{}` does not have", self.config.spec),
            None if is_es => format!("GLSL ES has no version {number}"),
            None => format!("GLSL has no version {number}"),
        };
        let help = match is_es {
            true => "the versions of GLSL ES are `100`, `300 es`, `310 es` and `320 es`",
            false => "the versions of desktop GLSL are 110 to 150, 330, and 400 to 460, in steps of ten",
        };
        self.report(Code::UnsupportedVersion, token, message).help(help);
        None
    }

    /// Settles the version, on the first thing in the text.
    #[inline]
    pub(super) fn leave_start(&mut self) {
        if self.progress == Progress::Start {
            self.settle_version();
        }
    }

    fn settle_version(&mut self) {
        self.progress = Progress::AfterDirective;
        let version = self.directives.version;
        let mut offered = self.config.resources.extensions.with_implied();
        if self.config.options.disable_texture_rectangle {
            offered = offered - Extension::ARB_texture_rectangle.into();
        }
        if self.config.spec == Spec::Vulkan {
            self.settle_vulkan();
        } else if !version.is_es() {
            self.settle_profile(offered);
        }
        self.directives.offered = offered & Extensions::extending(self.directives.dialect());
        let enabled = self.directives.offered & Extension::ARB_texture_rectangle.into();
        self.directives.extension_states.push((0, ExtensionState { enabled, warned: Extensions::NONE }));

        self.predefine_macros();
    }

    fn settle_vulkan(&mut self) {
        self.directives.profile = Profile::Vulkan;
        if Feature::Vulkan.is_in(self.directives.dialect()) {
            return;
        }
        if !Feature::Vulkan.is_built() {
            self.report(
                Code::UnsupportedVersion,
                Place::Nowhere,
                "this build of chamfer lacks the feature `vulkan-in`",
            );
        } else if !self.diagnostics.has_errors() {
            self.report(Code::UnsupportedVersion, Place::Nowhere, "a shader for Vulkan needs a `#version`")
                .help("start it with `#version 450`");
        }
        self.stop();
    }

    /// GLSL 1.40 removed the fixed-function pipeline, and only from 1.50 on can `#version` ask for it.
    fn settle_profile(&mut self, offered: Extensions) {
        if !Feature::ProfileWord.is_built() {
            self.report(
                Code::UnsupportedVersion,
                Place::Nowhere,
                "this build of chamfer lacks the feature `desktop-in`",
            );
            return self.stop();
        }
        let is_offered = !(Feature::CompatibilityProfile.gate().extensions & offered).is_empty();
        if self.has(Feature::AlwaysCompatible) || is_offered && self.has(Feature::CompatibleWhereOffered) {
            self.directives.profile = Profile::Compatibility;
        }
    }

    fn predefine_macros(&mut self) {
        let (version, nameable) = (self.directives.version, self.nameable_extensions());
        let has_highp =
            !self.has(Feature::OptionalHighp) || self.config.resources[Resource::FragmentPrecisionHigh] != 0;
        let is_compatibility = self.directives.profile == Profile::Compatibility;
        let flags = [
            (Name::GL_ES, version.is_es()),
            (Name::FRAGMENT_PRECISION_HIGH, has_highp && self.has(Feature::HighpMacro)),
            (Name::CORE_PROFILE, self.has(Feature::ProfileWord)),
            (Name::COMPATIBILITY_PROFILE, self.has(Feature::ProfileWord) && is_compatibility),
        ];
        if self.has(Feature::Vulkan) {
            self.buffers.macros.define(Name::VULKAN, MacroKind::Number(100));
        } else if self.config.follows_gl_spirv() {
            self.buffers.macros.define(Name::GL_SPIRV, MacroKind::Number(100));
        }
        let macros = &mut self.buffers.macros;
        macros.define(Name::LINE, MacroKind::Line);
        macros.define(Name::FILE, MacroKind::File);
        macros.define(Name::VERSION, MacroKind::Number(version.number()));
        let set = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(name, _)| name);
        macros.define_all(set, MacroKind::Number(1));
        macros.define_all(nameable.iter().map(Extension::name), MacroKind::Number(1));
    }
}
