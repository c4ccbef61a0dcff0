//! Reads a declaration's qualifiers: how many of each kind there may be, in which order, and what they mean.

use super::vulkan::Site;
use crate::arena::List;
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{QualifierFlags, Qualifiers, Storage, Usage};
use crate::lang::{Feature, Interpolation, Memory, QualifierWord, Sampling, Stage};
use crate::source::Span;
use crate::syntax::tree::{Qualifier, QualifierKind};

bitflags::bitflags! {
    /// Kinds of qualifier.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Kinds: u16 {
        const PRECISE = 1;
        const INVARIANT = 1 << 1;
        const INTERPOLATION = 1 << 2;
        const LAYOUT = 1 << 3;
        const SAMPLING = 1 << 4;
        const PATCH = 1 << 5;
        const CONST = 1 << 6;
        const STORAGE = 1 << 7;
        const MEMORY = 1 << 8;
        const PRECISION = 1 << 9;
        const NON_UNIFORM = 1 << 10;
        const SUBROUTINE = 1 << 11;
        const PER_PRIMITIVE = 1 << 12;

        /// What any variable may have.
        const ANY_VARIABLE = Self::PRECISE.bits() | Self::PRECISION.bits() | Self::NON_UNIFORM.bits();
        /// What only the variables between two stages may have.
        const VARYING = Self::INTERPOLATION.bits() | Self::SAMPLING.bits();
    }
}

impl Kinds {
    fn of(qualifier: &Qualifier) -> Kinds {
        use QualifierWord::*;
        let word = match qualifier.kind {
            QualifierKind::Word(word) => word,
            QualifierKind::Layout(_) => return Kinds::LAYOUT,
            QualifierKind::Subroutine(_) => return Kinds::SUBROUTINE,
        };
        match word {
            Precise => Kinds::PRECISE,
            Invariant => Kinds::INVARIANT,
            Smooth | Flat | Noperspective | PerVertex => Kinds::INTERPOLATION,
            Centroid | Sample => Kinds::SAMPLING,
            Patch => Kinds::PATCH,
            PerPrimitive => Kinds::PER_PRIMITIVE,
            DeviceCoherent | QueueFamilyCoherent | WorkgroupCoherent | SubgroupCoherent | ShaderCallCoherent => {
                Kinds::MEMORY
            }
            NonPrivate | NonTemporal => Kinds::MEMORY,
            RayPayload | RayPayloadIn | HitAttribute | CallableData | CallableDataIn | TaskPayload => Kinds::STORAGE,
            NonUniform => Kinds::NON_UNIFORM,
            Const => Kinds::CONST,
            Lowp | Mediump | Highp => Kinds::PRECISION,
            Coherent | Volatile | Restrict | Readonly | Writeonly => Kinds::MEMORY,
            In | Out | Inout | Attribute | Varying | Uniform | Buffer | Shared => Kinds::STORAGE,
            PixelLocal | PixelLocalIn | PixelLocalOut => Kinds::STORAGE,
        }
    }

    /// The other kinds that rule this one out. What belongs to a whole patch is not interpolated.
    fn rivals(self) -> Kinds {
        match self {
            Kinds::PATCH => Kinds::VARYING,
            Kinds::INTERPOLATION | Kinds::SAMPLING => Kinds::PATCH,
            _ => Kinds::empty(),
        }
    }

    /// The kinds that may not come before this one, in the versions with a fixed order.
    fn must_precede(self) -> Kinds {
        let anywhere = Kinds::MEMORY | Kinds::PER_PRIMITIVE | Kinds::NON_UNIFORM | Kinds::SUBROUTINE;
        let later = Kinds::from_bits_truncate(!(self.bits() * 2 - 1)) - anywhere;
        match self {
            Kinds::INVARIANT | Kinds::INTERPOLATION => later - Kinds::LAYOUT,
            _ => later,
        }
    }
}

/// The qualifiers of one declaration, before its place gives them their meaning.
#[derive(Clone, Copy, Default)]
pub struct Written {
    pub list: List<Qualifier>,
    pub kinds: Kinds,
    pub storage: Option<QualifierWord>,
    /// Where they stand, in Vulkan GLSL.
    pub site: Option<Site>,
    /// Without storage and layout, and with the precision only if it is written.
    pub qualifiers: Qualifiers,
}

impl Written {
    pub fn usage(&self) -> Usage {
        if self.kinds.contains(Kinds::PRECISION) { Usage::EXPLICIT_PRECISION } else { Usage::empty() }
    }
}

/// Records any word but one for storage.
pub fn apply_word(word: QualifierWord, qualifiers: &mut Qualifiers) {
    match word {
        QualifierWord::Const => qualifiers.flags |= QualifierFlags::CONST,
        QualifierWord::Invariant => qualifiers.flags |= QualifierFlags::INVARIANT,
        QualifierWord::Precise => qualifiers.flags |= QualifierFlags::PRECISE,
        QualifierWord::Patch => qualifiers.flags |= QualifierFlags::PATCH,
        QualifierWord::NonUniform => qualifiers.flags |= QualifierFlags::NON_UNIFORM,
        QualifierWord::PerPrimitive => qualifiers.flags |= QualifierFlags::PER_PRIMITIVE,
        QualifierWord::PerVertex => qualifiers.interpolation = Some(Interpolation::PerVertex),
        QualifierWord::Centroid => qualifiers.sampling = Some(Sampling::Centroid),
        QualifierWord::Sample => qualifiers.sampling = Some(Sampling::Sample),
        QualifierWord::Smooth => qualifiers.interpolation = Some(Interpolation::Smooth),
        QualifierWord::Flat => qualifiers.interpolation = Some(Interpolation::Flat),
        QualifierWord::Noperspective => qualifiers.interpolation = Some(Interpolation::NoPerspective),
        _ => {
            qualifiers.precision = word.precision().or(qualifiers.precision);
            qualifiers.memory |= word.memory();
        }
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn written_qualifiers(&mut self, list: List<Qualifier>) -> Written {
        let mut written = Written::default();
        self.read_qualifiers(list, &mut written);
        written
    }

    /// The same for a place where Vulkan GLSL ignores some.
    #[inline]
    pub(super) fn qualifiers_at(&mut self, list: List<Qualifier>, site: Site) -> Written {
        let mut written = self.written_qualifiers(list);
        self.sift_qualifiers(&mut written, site);
        written
    }

    /// The same in place, for the commonest declarations: copying what was just written byte by byte stalls.
    #[inline]
    pub(super) fn read_qualifiers(&mut self, list: List<Qualifier>, written: &mut Written) {
        written.list = list;
        for qualifier in &self.tree[list] {
            self.add_qualifier(qualifier, written);
        }
    }

    #[inline(never)]
    fn add_qualifier(&mut self, qualifier: &Qualifier, written: &mut Written) {
        let kind = Kinds::of(qualifier);
        let is_repeated = match qualifier.kind {
            QualifierKind::Word(word) if Memory::ANY_COHERENT.intersects(word.memory()) => {
                written.qualifiers.memory.intersects(Memory::ANY_COHERENT)
            }
            QualifierKind::Word(word) if kind == Kinds::MEMORY => written.qualifiers.memory.contains(word.memory()),
            _ => written.kinds.contains(kind),
        };
        let is_out_of_order = written.kinds.intersects(kind.must_precede())
            || kind == Kinds::LAYOUT && (is_repeated || written.kinds.contains(Kinds::INVARIANT));
        if is_repeated && kind == Kinds::STORAGE && self.join_storage(qualifier, written) {
            return;
        }
        if is_repeated && kind != Kinds::LAYOUT {
            self.report_misplaced(qualifier, written, kind, "cannot be combined with");
            return;
        }
        if written.kinds.intersects(kind.rivals()) {
            self.report_misplaced(qualifier, written, kind.rivals(), "cannot be combined with");
            return;
        }
        if is_out_of_order && !self.try_feature(Feature::FreeQualifierOrder, qualifier.span) {
            match written.kinds & kind.must_precede() {
                later if later.is_empty() => {
                    self.report_misplaced(qualifier, written, kind | Kinds::INVARIANT, "cannot follow")
                }
                later => self.report_misplaced(qualifier, written, later, "must come before"),
            }
        }
        written.kinds |= kind;
        if let QualifierKind::Word(word) = qualifier.kind {
            self.pass_keyword(qualifier.span);
            apply_word(word, &mut written.qualifiers);
            written.storage = written.storage.or((kind == Kinds::STORAGE).then_some(word));
        }
    }

    /// Takes `varying out` for `out`, and in Vulkan `in out` for `inout`.
    #[cold]
    fn join_storage(&mut self, qualifier: &Qualifier, written: &mut Written) -> bool {
        let QualifierKind::Word(word) = qualifier.kind else { return false };
        if self.is_vulkan()
            && matches!(
                (written.storage, word),
                (Some(QualifierWord::In), QualifierWord::Out) | (Some(QualifierWord::Out), QualifierWord::In)
            )
        {
            written.storage = Some(QualifierWord::Inout);
            return true;
        }
        let is_varying_out = word == QualifierWord::Out
            && written.storage == Some(QualifierWord::Varying)
            && self.try_feature(Feature::VaryingOut, qualifier.span);
        if is_varying_out {
            written.storage = Some(QualifierWord::Out);
        }
        is_varying_out
    }

    #[cold]
    fn report_misplaced(&mut self, qualifier: &Qualifier, written: &Written, other: Kinds, relation: &str) {
        let other = self.span_of_kind(written, other);
        let message = format!("`{}` {relation} `{}`", self.spelling(qualifier.span), self.spelling(other));
        self.report(Code::QualifierOrder, qualifier.span, message);
    }

    /// The first qualifier of one of these kinds.
    pub(super) fn span_of_kind(&self, written: &Written, kinds: Kinds) -> Span {
        let found = self.tree[written.list].iter().find(|qualifier| kinds.contains(Kinds::of(qualifier)));
        found.map_or(Span::NONE, |qualifier| qualifier.span)
    }

    /// Reports the first qualifier that is not of an `allowed` kind. `subject` is what is being declared.
    #[inline]
    pub(super) fn allow_only(&mut self, written: &Written, allowed: Kinds, subject: &str) {
        if !allowed.contains(written.kinds) {
            self.report_not_allowed(written, written.kinds - allowed, subject);
        }
    }

    #[cold]
    fn report_not_allowed(&mut self, written: &Written, refused: Kinds, subject: &str) {
        let span = self.span_of_kind(written, refused);
        let code = if refused == Kinds::INVARIANT { Code::InvalidInvariant } else { Code::InvalidQualifier };
        self.report(code, span, format!("`{}` cannot qualify {subject}", self.spelling(span)));
    }

    /// The storage of a declaration at global scope.
    pub(super) fn global_storage(&mut self, written: &Written) -> Storage {
        let Some(word) = written.storage else { return Storage::Global };
        let (storage, feature) = match word {
            QualifierWord::Uniform => return Storage::Uniform,
            QualifierWord::Attribute => (Storage::Input, Some(Feature::Attribute)),
            QualifierWord::Varying => {
                let storage = if self.stage == Stage::Fragment { Storage::Input } else { Storage::Output };
                let is_interpolated = written.kinds.contains(Kinds::INTERPOLATION)
                    && Feature::InterpolatedVarying.exists_in(self.dialect);
                (storage, is_interpolated.then_some(Feature::InterpolatedVarying))
            }
            QualifierWord::In => (Storage::Input, Some(Feature::GlobalInOut)),
            QualifierWord::Out => (Storage::Output, Some(Feature::GlobalInOut)),
            QualifierWord::Inout => (Storage::InputOutput, Some(Feature::FragmentInOut)),
            QualifierWord::Buffer => (Storage::Buffer, None),
            QualifierWord::Shared => (Storage::Shared, Some(Feature::SharedVariable)),
            QualifierWord::RayPayload => (Storage::RayPayload, Some(Feature::RayPayload)),
            QualifierWord::RayPayloadIn => (Storage::IncomingRayPayload, Some(Feature::IncomingRayPayload)),
            QualifierWord::HitAttribute => (Storage::HitAttribute, Some(Feature::HitAttribute)),
            QualifierWord::CallableData => (Storage::CallableData, Some(Feature::CallableData)),
            QualifierWord::CallableDataIn => (Storage::IncomingCallableData, Some(Feature::IncomingCallableData)),
            QualifierWord::TaskPayload => (Storage::TaskPayload, Some(Feature::TaskPayload)),
            QualifierWord::PixelLocalIn => (Storage::PixelLocalIn, Some(Feature::PixelLocalBlock)),
            QualifierWord::PixelLocalOut => (Storage::PixelLocalOut, Some(Feature::PixelLocalBlock)),
            _ => (Storage::PixelLocal, Some(Feature::PixelLocalBlock)),
        };
        if let Some(feature) = feature {
            self.require(feature, self.span_of_kind(written, Kinds::STORAGE));
        }
        storage
    }
}
