//! The qualifiers on which glslang, which defines Vulkan GLSL in practice, differs from the other compilers.
//!
//! It passes over many that mean nothing where they stand. Shaders that build with it must build here, so those get a
//! warning and no error.

use crate::check::Checker;
use crate::check::declare::layout::WrittenLayout;
use crate::check::declare::qualifiers::{Kinds, Written};
use crate::diagnostic::Code;
use crate::ir::{QualifierFlags, Qualifiers, Storage};
use crate::lang::{Interpolation, LayoutWord, Layouts, Memory, QualifierWord};
use crate::source::Span;

/// What a list of qualifiers stands on.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    /// A function's result, or a structure without a variable.
    Nothing,
    Local,
    Parameter,
    Field,
    Global,
    Block,
    /// A member of a block with this storage.
    Member(Storage),
    /// A built-in variable or block that is declared again.
    Builtin,
    BuiltinMember,
    Defaults,
}

const OF_FRAGMENTS: Layouts = Layouts::DEPTH.union(Layouts::FRAG_COORD);
const NUMBERS: Layouts = Layouts::CONSTANT_ID.union(Layouts::INPUT_ATTACHMENT);
const OF_VARIABLES: Layouts = Layouts::LOCATION
    .union(Layouts::COMPONENT)
    .union(Layouts::INDEX)
    .union(Layouts::SET)
    .union(Layouts::BINDING)
    .union(Layouts::OFFSET)
    .union(Layouts::ALIGN)
    .union(Layouts::PACKING)
    .union(Layouts::MATRIX_ORDER)
    .union(Layouts::FORMAT)
    .union(Layouts::PUSH_CONSTANT)
    .union(NUMBERS);

impl Site {
    pub fn ignored_layouts(self) -> Layouts {
        match self {
            Site::Nothing => OF_VARIABLES | OF_FRAGMENTS | Layouts::CAPTURE_BUFFER | Layouts::CAPTURE_OFFSET,
            Site::Builtin => OF_VARIABLES,
            Site::BuiltinMember => OF_FRAGMENTS,
            Site::Local | Site::Global => Layouts::SET,
            Site::Parameter | Site::Field => NUMBERS | OF_FRAGMENTS,
            Site::Block | Site::Member(_) => Layouts::SET | OF_FRAGMENTS,
            Site::Defaults => Layouts::SET | Layouts::FORMAT | Layouts::INPUT_ATTACHMENT | OF_FRAGMENTS,
        }
    }

    /// The kinds that are ignored, and those that are refused though OpenGL takes them.
    fn kinds(self, written: &Written) -> (Kinds, Kinds) {
        use QualifierWord::{Buffer, In, Out};
        let none = Kinds::empty();
        let is_const = written.kinds.contains(Kinds::CONST);
        let is_non_private = written.qualifiers.memory == Memory::NON_PRIVATE;
        // glslang holds a shader to `writeonly` even where it means nothing, so that one stays an error.
        let any_memory = if written.qualifiers.memory.contains(Memory::WRITE_ONLY) { none } else { Kinds::MEMORY };
        let memory = if is_non_private { none } else { any_memory };
        match (self, written.storage) {
            (Site::Nothing, _) => (Kinds::VARYING, none),
            (Site::Local, _) => (any_memory, if is_const { Kinds::NON_UNIFORM } else { none }),
            (Site::Parameter, _) => (none, none),
            (Site::Field, _) => (Kinds::PRECISE, none),
            (Site::Global, Some(In)) => (none, Kinds::INVARIANT),
            (Site::Global, Some(Out)) => (none, Kinds::NON_UNIFORM),
            (Site::Global, None) if !is_const => (Kinds::VARYING, none),
            (Site::Global, _) => (Kinds::VARYING, Kinds::NON_UNIFORM),
            (Site::Block, Some(Buffer)) => (Kinds::PRECISE | Kinds::PRECISION, none),
            (Site::Block, Some(In | Out)) => {
                (Kinds::PRECISION | any_memory, Kinds::SAMPLING | Kinds::INVARIANT | interpolation(written))
            }
            (Site::Block, _) => (Kinds::PRECISE | Kinds::PRECISION | memory, none),
            (Site::Member(Storage::Buffer), _) => (none, Kinds::NON_UNIFORM),
            (Site::Member(Storage::Input), _) => (memory, none),
            (Site::Member(_), _) => (memory, Kinds::NON_UNIFORM),
            (Site::Builtin | Site::BuiltinMember, _) => (none, Kinds::NON_UNIFORM),
            (Site::Defaults, Some(Out)) => (Kinds::PRECISE | Kinds::INVARIANT, none),
            (Site::Defaults, _) => (Kinds::PRECISE, none),
        }
    }
}

/// Of the interpolations, a whole block may have only `pervertexEXT`.
fn interpolation(written: &Written) -> Kinds {
    if written.qualifiers.interpolation == Some(Interpolation::PerVertex) {
        Kinds::empty()
    } else {
        Kinds::INTERPOLATION
    }
}

impl Checker<'_> {
    /// Takes out of `written` what is ignored at `site`.
    #[inline]
    pub(in crate::check::declare) fn sift_qualifiers(&mut self, written: &mut Written, site: Site) {
        if self.is_vulkan() && !written.kinds.is_empty() {
            self.sift(written, site);
        }
    }

    fn sift(&mut self, written: &mut Written, site: Site) {
        let (ignored, refused) = site.kinds(written);
        written.site = Some(site);
        self.allow_only(written, !refused, "this in Vulkan");
        for kind in (ignored & written.kinds).iter() {
            self.report_ignored(self.span_of_kind(written, kind));
            written.kinds -= kind;
            forget(kind, &mut written.qualifiers);
        }
    }

    /// A layout that is ignored must still be one that the shader has, with a value that it can take.
    #[cold]
    pub(in crate::check::declare) fn ignore_layout(&mut self, word: &LayoutWord, read: &WrittenLayout, span: Span) {
        if !self.require(word.feature, span) {
            return;
        }
        let is_of_feedback = (Layouts::CAPTURE_BUFFER | Layouts::CAPTURE_OFFSET).contains(word.kind);
        if is_of_feedback && self.feedback_layouts(Storage::Output).is_empty() {
            let message = format!("a {} shader has no transform feedback", self.stage.description());
            self.report(Code::InvalidLayout, span, message);
        } else if word.kind == Layouts::ALIGN && read.align.is_some_and(|align| !align.is_power_of_two()) {
            self.report(Code::InvalidLayout, span, "`align` must be a power of two");
        } else {
            self.report_ignored(span);
        }
    }

    #[cold]
    pub(in crate::check) fn report_ignored(&mut self, span: Span) {
        self.report(
            Code::IgnoredQualifier,
            span,
            format!("`{}` means nothing here, and is ignored", self.spelling(span)),
        );
    }
}

fn forget(kind: Kinds, qualifiers: &mut Qualifiers) {
    match kind {
        Kinds::INTERPOLATION => qualifiers.interpolation = None,
        Kinds::SAMPLING => qualifiers.sampling = None,
        Kinds::PRECISION => qualifiers.precision = None,
        Kinds::MEMORY => qualifiers.memory = Memory::empty(),
        Kinds::PRECISE => qualifiers.flags -= QualifierFlags::PRECISE,
        _ => qualifiers.flags -= QualifierFlags::INVARIANT,
    }
}
