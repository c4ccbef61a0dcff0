//! Reads `layout(…)`: what each item means, and whether it applies to the declaration at hand.

use super::qualifiers::{Kinds, Written};
use crate::arena::Id;
use crate::check::Checker;
use crate::check::scope::{Binding, Symbol};
use crate::diagnostic::{Code, closest};
use crate::ir::{Layout, Modes, StageLayout};
use crate::lang::{
    BlendEquation, DepthLayout, Feature, Format, Interlock, LayoutKey, LayoutWord, Layouts, MatrixOrder, Name, Packing,
    Primitive, Spacing, Winding,
};
use crate::source::Span;
use crate::syntax::tree::{Expr, ExprKind, LayoutItem, Literal, QualifierKind};

/// The kinds of which a declaration has one item, unless a later one may override it.
const SINGLE: Layouts = Layouts::LOCATION.union(Layouts::BINDING).union(Layouts::STREAM).union(Layouts::PRIMITIVE);

/// All the layout items of one declaration. Of two of a kind, the later one holds.
#[derive(Clone, Copy, Default)]
pub struct WrittenLayout {
    pub items: Layouts,
    pub own: Layout,
    /// A primitive is in `input_primitive`, whichever way it points.
    pub stage: StageLayout,
    /// The axes of `stage.local_size` that are written.
    pub local_size: [Option<u32>; 3],
    pub is_reference: bool,
    pub reference_alignment: Option<u32>,
    pub align: Option<u32>,
    pub capture_buffer: Option<u8>,
    pub capture_offset: Option<u16>,
    pub capture_stride: Option<u16>,
    /// The `index` of a subroutine, which may be higher than that of an output.
    pub index: Option<u32>,
    /// The first `layout(…)`.
    pub span: Span,
}

impl Checker<'_> {
    /// Reports that the variable `name` lacks a layout, unless it has one that was refused.
    pub(in crate::check) fn report_missing_layout(&mut self, name: Name, span: Span, message: impl Into<String>) {
        if !self.buffers.excused.contains(&name) {
            self.report(Code::MissingLayout, span, message);
        }
    }

    /// Reads the items that are `allowed` on `subject`, and reports the others.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn written_layout(&mut self, written: &Written, allowed: Layouts, subject: &str) -> WrittenLayout {
        let mut layout = WrittenLayout::default();
        if written.kinds.contains(Kinds::LAYOUT) {
            self.read_layout(written, allowed, subject, &mut layout);
        }
        layout
    }

    fn read_layout(&mut self, written: &Written, allowed: Layouts, subject: &str, layout: &mut WrittenLayout) {
        layout.span = self.span_of_kind(written, Kinds::LAYOUT);
        let tree = self.tree;
        for qualifier in &tree[written.list] {
            let QualifierKind::Layout(items) = qualifier.kind else { continue };
            for item in &tree[items] {
                let mut with_item = *layout;
                let Some(word) = self.read_item(item, &mut with_item) else { continue };
                let (kind, spelling) = (word.kind, self.spelling(item.span));
                if self.is_vulkan() && matches!(word.key, LayoutKey::Shared | LayoutKey::Packed) {
                    self.report(Code::InvalidLayout, item.span, format!("Vulkan has no layout `{spelling}`"))
                        .help("write `std140` or `std430`");
                    continue;
                }
                let is_repeated = layout.items.contains(kind);
                let overrides = is_repeated && self.has(Feature::OverridingLayout, item.span);
                let is_single = is_repeated && !overrides;
                if self.is_vulkan()
                    && !allowed.contains(kind)
                    && written.site.is_some_and(|site| site.ignored_layouts().contains(kind))
                {
                    self.ignore_layout(word, &with_item, item.span);
                    continue;
                }
                let (code, problem) = if !allowed.contains(kind) {
                    (Code::InvalidLayout, format!("the layout `{spelling}` does not apply to {subject}"))
                } else if is_single
                    && (Layouts::LOCATION | Layouts::INDEX).contains(kind)
                    && allowed.contains(Layouts::INDEX)
                {
                    (Code::InvalidLayout, format!("a fragment output may have only one `{spelling}`"))
                } else if is_single && kind == Layouts::FORMAT && allowed.contains(Layouts::LOCATION) {
                    (Code::InvalidLayout, "an image may have only one format".to_owned())
                } else if is_single && SINGLE.contains(kind) && Feature::OverridingLayout.exists_in(self.dialect) {
                    self.require(Feature::OverridingLayout, item.span);
                    continue;
                } else if is_single && contradicts(layout, &with_item) {
                    (Code::ConflictingLayout, "this contradicts an earlier item of the layout".to_owned())
                } else if self.require_layout(word, written, item.span) {
                    *layout = WrittenLayout { items: layout.items | kind, ..with_item };
                    continue;
                } else {
                    return;
                };
                self.report(code, item.span, problem);
            }
        }
    }

    /// Whether a declaration may have a binding, or some location, depends on what it declares, and is checked there.
    fn require_layout(&mut self, word: &LayoutWord, written: &Written, span: Span) -> bool {
        let specializes = matches!(
            word.key,
            LayoutKey::ConstantId | LayoutKey::LocalSizeXId | LayoutKey::LocalSizeYId | LayoutKey::LocalSizeZId
        );
        if self.is_for_spirv() && specializes {
            return true;
        }
        let is_of_subroutine = Feature::Subroutine.is_built() && written.kinds.contains(Kinds::SUBROUTINE);
        self.require(if is_of_subroutine { Feature::UniformLocation } else { word.feature }, span)
    }

    fn read_item(&mut self, item: &LayoutItem, layout: &mut WrittenLayout) -> Option<&'static LayoutWord> {
        let source = self.source;
        let spelling = source.spelling(source.token(item.span.start));
        if self.is_webgl {
            self.check_layout_is_no_type(item.span);
        }
        let Some(word) = LayoutWord::named(spelling, Feature::AnyCaseLayout.is_in(self.dialect)) else {
            let open = LayoutWord::all().iter().filter(|word| self.has(word.feature, item.span));
            let likely = closest(spelling, open.map(|word| word.spelling));
            let message = format!("{} has no layout `{spelling}`", self.dialect.version().language());
            self.report(Code::InvalidLayout, item.span, message)
                .help_if(likely.map(|it| format!("did you mean `{it}`?")));
            return None;
        };
        let problem = match (word.values, item.value) {
            (Some(range), Some(value)) => {
                layout.set_value(word.key, self.layout_value(item, value, range)?);
                return Some(word);
            }
            (None, None) => {
                layout.set_word(word);
                return Some(word);
            }
            (Some(_), None) => format!("the layout `{spelling}` needs a value, as in `{spelling} = 1`"),
            (None, Some(_)) => format!("the layout `{spelling}` takes no value"),
        };
        self.report(Code::InvalidLayout, item.span, problem);
        None
    }

    /// A layout's name is in no scope, but browsers take that of a structure for the type wherever it stands.
    fn check_layout_is_no_type(&mut self, span: Span) {
        let binding = self.source.token(span.start).as_name().and_then(|name| self.buffers.scopes.find(name));
        if let Some(&Binding { symbol: Symbol::Struct(_), span: declared, .. }) = binding {
            let message = format!("browsers read `{}` as the structure here, and not as a layout", self.spelling(span));
            self.report(Code::InvalidLayout, span, message).label(declared, "rename this");
        }
    }

    fn layout_value(&mut self, item: &LayoutItem, written: Id<Expr>, (lowest, highest): (i32, i32)) -> Option<u32> {
        let Expr { kind, span } = self.tree[written];
        let is_bare = span.start == item.span.end + 1;
        let value = match kind {
            ExprKind::Literal(Literal::Int(value)) if is_bare => Ok(value.into()),
            ExprKind::Literal(Literal::Uint(value)) if is_bare => Ok(value.into()),
            _ if self.try_feature(Feature::LayoutExpression, span) => {
                let value = Some(self.full_expression(written)).filter(|&value| !self.type_of(value).is_error())?;
                self.module
                    .integer_value(value)
                    .filter(|_| self.module[value].is_constant())
                    .ok_or("a constant integer")
            }
            _ => Err("an integer literal"),
        };
        let problem = match value {
            Ok(value) if (lowest.into()..=highest.into()).contains(&value) => return Some(value as u32),
            Ok(_) => format!("`{}` must be from {lowest} to {highest}", self.spelling(item.span)),
            Err(wanted) => format!("a layout's value must be {wanted}"),
        };
        self.report(Code::InvalidLayout, span, problem);
        None
    }
}

/// What is said of the whole stage must agree wherever it is said, even within one declaration.
fn contradicts(old: &WrittenLayout, new: &WrittenLayout) -> bool {
    let amounts = |layout: &WrittenLayout| {
        let ([x, y, z], stage) = (layout.local_size, layout.stage);
        let primitive = stage.input_primitive.map(|primitive| primitive as u32);
        let (spacing, winding) = (stage.spacing.map(|it| it as u32), stage.winding.map(|it| it as u32));
        [x, y, z, primitive, spacing, winding, stage.max_vertices, stage.invocations, stage.patch_vertices]
    };
    amounts(old).into_iter().zip(amounts(new)).any(|(old, new)| old.is_some() && old != new)
}

impl WrittenLayout {
    /// The table keeps `value` within the type of its field.
    fn set_value(&mut self, key: LayoutKey, value: u32) {
        let (own, stage) = (&mut self.own, &mut self.stage);
        match key {
            LayoutKey::Location => own.location = Some(value),
            LayoutKey::Component => own.component = Some(value as u8),
            LayoutKey::Binding => own.binding = Some(value),
            LayoutKey::Offset => own.offset = Some(value),
            LayoutKey::Align => self.align = Some(value),
            LayoutKey::Index => (self.index, own.index) = (Some(value), Some(value.min(u8::MAX.into()) as u8)),
            LayoutKey::Stream => own.stream = Some(value as u8),
            LayoutKey::XfbBuffer => self.capture_buffer = Some(value as u8),
            LayoutKey::XfbOffset => self.capture_offset = Some(value as u16),
            LayoutKey::XfbStride => self.capture_stride = Some(value as u16),
            LayoutKey::Set => own.set = Some(value),
            LayoutKey::InputAttachmentIndex => own.input_attachment_index = Some(value),
            LayoutKey::ConstantId => own.constant_id = Some(value),
            LayoutKey::BufferReferenceAlign => self.reference_alignment = Some(value),
            LayoutKey::MaxPrimitives => stage.max_primitives = Some(value),
            LayoutKey::LocalSizeXId => stage.local_size_ids[0] = Some(value as u16),
            LayoutKey::LocalSizeYId => stage.local_size_ids[1] = Some(value as u16),
            LayoutKey::LocalSizeZId => stage.local_size_ids[2] = Some(value as u16),
            LayoutKey::NumViews => stage.num_views = Some(value),
            LayoutKey::MaxVertices => stage.max_vertices = Some(value),
            LayoutKey::Invocations => stage.invocations = Some(value),
            LayoutKey::Vertices => stage.patch_vertices = Some(value),
            LayoutKey::LocalSizeX => self.set_local_size(0, value),
            LayoutKey::LocalSizeY => self.set_local_size(1, value),
            LayoutKey::LocalSizeZ => self.set_local_size(2, value),
            _ => debug_assert!(false, "`{key:?}` is in builtins/layouts.txt, and has no field"),
        }
    }

    fn set_local_size(&mut self, axis: usize, value: u32) {
        self.local_size[axis] = Some(value);
        self.stage.local_size = Some(self.local_size.map(|size| size.unwrap_or(1)));
    }

    fn set_word(&mut self, &LayoutWord { spelling, key, kind, .. }: &LayoutWord) {
        let (own, stage) = (&mut self.own, &mut self.stage);
        match (key, kind) {
            (LayoutKey::Noncoherent, _) => own.noncoherent = true,
            (LayoutKey::Yuv, _) => own.yuv = true,
            (LayoutKey::EarlyFragmentTests, _) => stage.early_fragment_tests = true,
            (LayoutKey::PostDepthCoverage, _) => stage.post_depth_coverage = true,
            (LayoutKey::PushConstant, _) => own.push_constant = true,
            (LayoutKey::ShaderRecordEXT, _) => own.shader_record = true,
            (LayoutKey::BufferReference, _) => self.is_reference = true,
            (LayoutKey::DerivativeGroupQuadsKHR, _) => stage.modes |= Modes::DERIVATIVE_QUADS,
            (LayoutKey::DerivativeGroupLinearKHR, _) => stage.modes |= Modes::DERIVATIVE_LINEAR,
            (LayoutKey::QuadDerivatives, _) => stage.modes |= Modes::QUAD_DERIVATIVES,
            (LayoutKey::FullQuads, _) => stage.modes |= Modes::FULL_QUADS,
            (LayoutKey::PrimitiveCulling, _) => stage.modes |= Modes::PRIMITIVE_CULLING,
            (LayoutKey::PointMode, _) => stage.point_mode = true,
            (LayoutKey::OriginUpperLeft, _) => stage.origin_upper_left = true,
            (LayoutKey::PixelCenterInteger, _) => stage.pixel_center_integer = true,
            (LayoutKey::BlendSupportAllEquations, _) => stage.blend_equations = (1 << BlendEquation::ALL.len()) - 1,
            (_, Layouts::PACKING) => own.packing = Packing::from_spelling(spelling),
            (_, Layouts::MATRIX_ORDER) => own.matrix_order = MatrixOrder::from_spelling(spelling),
            (_, Layouts::FORMAT) => own.format = Format::from_spelling(spelling),
            (_, Layouts::DEPTH) => stage.depth = DepthLayout::from_spelling(spelling),
            (_, Layouts::PRIMITIVE) => stage.input_primitive = Primitive::from_spelling(spelling),
            (_, Layouts::FRAGMENT_TESTS) if Feature::InterlockLayout.is_built() => {
                stage.interlock = Interlock::from_spelling(spelling)
            }
            (_, Layouts::BLEND) => {
                stage.blend_equations |= BlendEquation::from_spelling(spelling).map_or(0, |it| 1 << it as u16)
            }
            (_, Layouts::TESSELLATOR) => {
                stage.spacing = Spacing::from_spelling(spelling).or(stage.spacing);
                stage.winding = Winding::from_spelling(spelling).or(stage.winding);
            }
            // Whether a handle is bindless changes nothing in the shader, and such a shader is not translated.
            _ => {}
        }
    }
}
