//! What may stand inside `layout(…)`, from `builtins/layouts.txt`.

use super::Feature;

bitflags::bitflags! {
    /// Kinds of layout item. A declaration takes all the words of a kind, or none.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Layouts: u64 {
        const LOCATION = 1;
        const BINDING = 1 << 1;
        const OFFSET = 1 << 2;
        const INDEX = 1 << 3;
        const NONCOHERENT = 1 << 4;
        const YUV = 1 << 5;
        const PACKING = 1 << 6;
        const MATRIX_ORDER = 1 << 7;
        const FORMAT = 1 << 8;
        const LOCAL_SIZE = 1 << 9;
        const NUM_VIEWS = 1 << 10;
        const MAX_VERTICES = 1 << 11;
        const INVOCATIONS = 1 << 12;
        const VERTICES = 1 << 13;
        const PRIMITIVE = 1 << 14;
        const TESSELLATOR = 1 << 15;
        const FRAGMENT_TESTS = 1 << 16;
        const DEPTH = 1 << 17;
        const BLEND = 1 << 18;
        const ALIGN = 1 << 19;
        const COMPONENT = 1 << 20;
        const STREAM = 1 << 21;
        const CAPTURE_BUFFER = 1 << 22;
        const CAPTURE_OFFSET = 1 << 23;
        const SAMPLER_BINDING = 1 << 24;
        const IMAGE_BINDING = 1 << 25;
        const FRAG_COORD = 1 << 26;
        const SET = 1 << 27;
        const PUSH_CONSTANT = 1 << 28;
        const INPUT_ATTACHMENT = 1 << 29;
        const CONSTANT_ID = 1 << 30;
        const REFERENCE = 1 << 31;
        const SHADER_RECORD = 1 << 32;
        const MAX_PRIMITIVES = 1 << 33;
        const PRIMITIVE_CULLING = 1 << 34;
    }
}

pub struct LayoutWord {
    pub spelling: &'static str,
    pub key: LayoutKey,
    /// The lowest and the highest, if it takes a value.
    pub values: Option<(i32, i32)>,
    pub kind: Layouts,
    pub feature: Feature,
}

include!(concat!(env!("OUT_DIR"), "/layouts.rs"));

impl LayoutWord {
    /// Shortest first.
    pub fn all() -> &'static [LayoutWord] {
        &WORDS
    }

    pub fn named(spelling: &str, in_any_case: bool) -> Option<&'static LayoutWord> {
        let first = WORDS.partition_point(|word| word.spelling.len() < spelling.len());
        let mut as_long = WORDS[first..].iter().take_while(|word| word.spelling.len() == spelling.len());
        let exact = as_long.clone().find(|word| word.spelling == spelling);
        exact.or_else(|| as_long.find(|word| in_any_case && word.spelling.eq_ignore_ascii_case(spelling)))
    }
}
