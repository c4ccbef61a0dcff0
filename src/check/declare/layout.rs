//! Reads `layout(…)`: what each item means, and whether it applies to the declaration at hand.

use super::qualifiers::{Kinds, Written};
use crate::check::Checker;
use crate::check::scope::{Binding, Symbol};
use crate::diagnostic::{Code, closest};
use crate::ir::{Layout, StageLayout};
use crate::lang::{
    BlendEquation, DepthLayout, Feature, Format, MatrixOrder, Name, Packing, Primitive, Spacing, Winding,
};
use crate::source::Span;
use crate::syntax::tree::{ExprKind, LayoutItem, Literal, QualifierKind};

bitflags::bitflags! {
    /// Kinds of layout item.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Items: u32 {
        const LOCATION = 1;
        const BINDING = 1 << 1;
        const OFFSET = 1 << 2;
        const INDEX = 1 << 3;
        const FORMAT = 1 << 4;
        const PACKING = 1 << 5;
        const MATRIX_ORDER = 1 << 6;
        const NONCOHERENT = 1 << 7;
        const YUV = 1 << 8;
        const DEPTH = 1 << 9;
        const LOCAL_SIZE = 1 << 10;
        const NUM_VIEWS = 1 << 11;
        const EARLY_FRAGMENT_TESTS = 1 << 12;
        const BLEND = 1 << 13;
        const PRIMITIVE = 1 << 14;
        const MAX_VERTICES = 1 << 15;
        const INVOCATIONS = 1 << 16;
        const VERTICES = 1 << 17;
        const TESSELLATOR = 1 << 18;
    }
}

/// The items that take a value.
const VALUED_ITEMS: &[(&str, Items)] = &[
    ("location", Items::LOCATION),
    ("binding", Items::BINDING),
    ("offset", Items::OFFSET),
    ("index", Items::INDEX),
    ("local_size_x", Items::LOCAL_SIZE),
    ("local_size_y", Items::LOCAL_SIZE),
    ("local_size_z", Items::LOCAL_SIZE),
    ("num_views", Items::NUM_VIEWS),
    ("max_vertices", Items::MAX_VERTICES),
    ("invocations", Items::INVOCATIONS),
    ("vertices", Items::VERTICES),
];

/// All the layout items of one declaration. Of two of a kind, the later one holds.
#[derive(Clone, Copy, Default)]
pub struct WrittenLayout {
    pub items: Items,
    pub own: Layout,
    /// A primitive is in `input_primitive`, whichever way it points.
    pub stage: StageLayout,
    /// The axes of `stage.local_size` that are written.
    local_size: [Option<u32>; 3],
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
    pub(super) fn written_layout(&mut self, written: &Written, allowed: Items, subject: &str) -> WrittenLayout {
        let mut layout = WrittenLayout::default();
        if written.kinds.contains(Kinds::LAYOUT) {
            self.read_layout(written, allowed, subject, &mut layout);
        }
        layout
    }

    fn read_layout(&mut self, written: &Written, allowed: Items, subject: &str, layout: &mut WrittenLayout) {
        layout.span = self.span_of_kind(written, Kinds::LAYOUT);
        let tree = self.tree;
        for qualifier in &tree[written.list] {
            let QualifierKind::Layout(items) = qualifier.kind else { continue };
            for item in &tree[items] {
                let mut with_item = *layout;
                let Some(kind) = self.read_item(item, &mut with_item) else { continue };
                if !allowed.contains(kind) {
                    let message = format!("the layout `{}` does not apply to {subject}", self.spelling(item.span));
                    self.report(Code::InvalidLayout, item.span, message);
                } else if (Items::LOCATION | Items::INDEX).intersects(kind & layout.items)
                    && allowed.contains(Items::INDEX)
                {
                    let message = format!("a fragment output may have only one `{}`", self.spelling(item.span));
                    self.report(Code::InvalidLayout, item.span, message);
                } else if kind == Items::FORMAT && layout.items.contains(kind) && allowed.contains(Items::LOCATION) {
                    self.report(Code::InvalidLayout, item.span, "an image may have only one format");
                } else if contradicts(layout, &with_item) {
                    self.report(Code::ConflictingLayout, item.span, "this contradicts an earlier item of the layout");
                } else if self.require(feature_of(kind, &with_item), item.span) {
                    *layout = WrittenLayout { items: layout.items | kind, ..with_item };
                } else {
                    return;
                }
            }
        }
    }

    fn read_item(&mut self, item: &LayoutItem, layout: &mut WrittenLayout) -> Option<Items> {
        let source = self.source;
        let word = source.spelling(source.token(item.span.start));
        if self.is_webgl {
            self.check_layout_is_no_type(item.span);
        }
        let valued = VALUED_ITEMS.iter().find(|(name, _)| *name == word).map(|(_, kind)| *kind);
        let kind = valued.or_else(|| read_word(word, layout));
        let problem = match (kind, valued, item.value) {
            (Some(kind), Some(_), Some(_)) => return self.read_value(item, word, layout).map(|()| kind),
            (Some(kind), None, None) => return Some(kind),
            (Some(_), Some(_), None) => format!("the layout `{word}` needs a value, as in `{word} = 1`"),
            (Some(_), None, Some(_)) => format!("the layout `{word}` takes no value"),
            (None, ..) => format!("ESSL has no layout `{word}`"),
        };
        let known = (VALUED_ITEMS.iter().map(|(name, _)| *name))
            .chain(Packing::ALL.iter().map(|packing| packing.spelling()))
            .chain(MatrixOrder::ALL.iter().map(|order| order.spelling()));
        let likely = closest(word, known).filter(|_| kind.is_none());
        self.report(Code::InvalidLayout, item.span, problem).help_if(likely.map(|it| format!("did you mean `{it}`?")));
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

    fn read_value(&mut self, item: &LayoutItem, word: &str, layout: &mut WrittenLayout) -> Option<()> {
        let expr = self.tree[item.value?];
        let is_bare = expr.span.start == item.span.end + 1;
        let value = match expr.kind {
            ExprKind::Literal(Literal::Int(value)) if is_bare => value,
            ExprKind::Literal(Literal::Uint(value)) if is_bare => value as i32,
            _ => {
                self.report(Code::InvalidLayout, expr.span, "a layout's value must be an integer literal");
                return None;
            }
        };
        let may_be_zero = matches!(word, "location" | "binding" | "offset" | "index" | "max_vertices");
        let range = if word == "index" { 0..=1 } else { i32::from(!may_be_zero)..=i32::MAX };
        if !range.contains(&value) {
            let message = format!("`{word}` must be from {} to {}", range.start(), range.end());
            self.report(Code::InvalidLayout, expr.span, message);
            return None;
        }
        let (own, stage, value) = (&mut layout.own, &mut layout.stage, value as u32);
        match word {
            "location" => own.location = Some(value),
            "binding" => own.binding = Some(value),
            "offset" => own.offset = Some(value),
            "index" => own.index = Some(value as u8),
            "num_views" => stage.num_views = Some(value),
            "max_vertices" => stage.max_vertices = Some(value),
            "invocations" => stage.invocations = Some(value),
            "vertices" => stage.patch_vertices = Some(value),
            _ => {
                layout.local_size[usize::from(word.bytes().last()? - b'x')] = Some(value);
                stage.local_size = Some(layout.local_size.map(|size| size.unwrap_or(1)));
            }
        }
        Some(())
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

/// Records an item that takes no value.
fn read_word(word: &str, WrittenLayout { own, stage, .. }: &mut WrittenLayout) -> Option<Items> {
    fn set<T>(slot: &mut Option<T>, value: Option<T>, kind: Items) -> Option<Items> {
        *slot = Some(value?);
        Some(kind)
    }
    let flag = |slot: &mut bool, kind| {
        *slot = true;
        Some(kind)
    };
    match word {
        "noncoherent" => flag(&mut own.noncoherent, Items::NONCOHERENT),
        "yuv" => flag(&mut own.yuv, Items::YUV),
        "early_fragment_tests" => flag(&mut stage.early_fragment_tests, Items::EARLY_FRAGMENT_TESTS),
        "point_mode" => flag(&mut stage.point_mode, Items::TESSELLATOR),
        "blend_support_all_equations" => {
            stage.blend_equations = (1 << BlendEquation::ALL.len()) - 1;
            Some(Items::BLEND)
        }
        _ => (set(&mut own.packing, Packing::from_spelling(word), Items::PACKING))
            .or_else(|| set(&mut own.matrix_order, MatrixOrder::from_spelling(word), Items::MATRIX_ORDER))
            .or_else(|| set(&mut own.format, Format::from_spelling(word), Items::FORMAT))
            .or_else(|| set(&mut stage.depth, DepthLayout::from_spelling(word), Items::DEPTH))
            .or_else(|| set(&mut stage.input_primitive, Primitive::from_spelling(word), Items::PRIMITIVE))
            .or_else(|| set(&mut stage.spacing, Spacing::from_spelling(word), Items::TESSELLATOR))
            .or_else(|| set(&mut stage.winding, Winding::from_spelling(word), Items::TESSELLATOR))
            .or_else(|| {
                stage.blend_equations |= 1 << BlendEquation::from_spelling(word)? as u16;
                Some(Items::BLEND)
            }),
    }
}

/// Whether a declaration may have a binding, or some location, depends on what it declares, and is checked there.
fn feature_of(kind: Items, layout: &WrittenLayout) -> Feature {
    match kind {
        Items::LOCATION => Feature::LocationLayout,
        Items::OFFSET => Feature::OffsetLayout,
        Items::INDEX => Feature::IndexLayout,
        Items::FORMAT => Feature::ImageFormat,
        Items::PACKING if layout.own.packing == Some(Packing::Std430) => Feature::Std430,
        Items::NONCOHERENT => Feature::NonCoherentLayout,
        Items::YUV => Feature::YuvLayout,
        Items::DEPTH => Feature::DepthLayout,
        Items::NUM_VIEWS => Feature::Multiview,
        Items::EARLY_FRAGMENT_TESTS => Feature::EarlyFragmentTests,
        Items::BLEND => Feature::BlendLayout,
        _ => Feature::Layout,
    }
}
