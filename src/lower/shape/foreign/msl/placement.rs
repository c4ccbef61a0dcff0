//! Metal has no way to give a field an offset, so padding and packed vectors put each where GLSL has it.

use super::Record;
use crate::arena::Id;
use crate::diagnostic::Code;
use crate::ir::{Field, Module};
use crate::lang::{Numeric, Packing, Type};
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::{Layouts, Room};

/// What a value takes in Metal.
#[derive(Clone, Copy)]
struct Measure {
    size: u32,
    alignment: u32,
}

struct Placer<'a> {
    module: &'a Module,
    layouts: &'a Layouts,
    record: &'a mut Record,
    /// Whether a structure may lie at any multiple of its scalars' size, so that it must pack each vector.
    is_tight: bool,
    /// Of the structures so far.
    alignments: Vec<u32>,
}

/// Notes the gaps and the packed vectors of each structure that lies in a buffer, and refuses what fits in no way.
pub fn place_fields(cx: &mut Lowering) {
    let (module, record) = (&*cx.module, &mut cx.record.foreign);
    let is_tight = module.globals.iter().any(|&id| module[id].qualifiers.layout.packing == Some(Packing::Scalar));
    let alignments = vec![1; module.types.structs().count()];
    let mut placer = Placer { module, layouts: &record.layouts, record: &mut record.msl, is_tight, alignments };
    // A block may hold structures that are younger than it.
    let structs = |are_blocks| {
        let all = module.types.structs().map(|(id, _)| Type::from_struct(id));
        all.filter(move |&ty| module.types.is_block(ty) == are_blocks)
    };
    let verdict = structs(false).chain(structs(true)).try_for_each(|ty| placer.place(ty));
    if let Err(field) = verdict {
        let Field { name, span, .. } = module[field];
        let message = format!("Metal has no type that lies in a buffer as `{}` does", module.name(name));
        cx.report(Code::TargetLacksFeature, span, message).help("give the block the layout `std140` or `std430`");
    }
}

impl Placer<'_> {
    fn place(&mut self, ty: Type) -> Result<(), Id<Field>> {
        let (Some(id), Some(&size)) = (ty.as_struct(), self.layouts.sizes.get(&ty)) else { return Ok(()) };
        let (fields, is_block) = (self.layouts.in_order(self.module, id), self.module.types.is_block(ty));
        let (mut end, mut alignment) = (0, 1);
        for (position, &(field, Room { offset, .. })) in fields.iter().enumerate() {
            let last_limit = if is_block { u32::MAX } else { size };
            let limit = fields.get(position + 1).map_or(last_limit, |(_, next)| next.offset);
            let measure = self.fit(field, limit.saturating_sub(offset)).ok_or(field)?;
            self.record
                .gaps
                .extend((round_up(end, measure.alignment) < offset).then_some((field, offset.saturating_sub(end))));
            (end, alignment) = (offset.saturating_add(measure.size), alignment.max(measure.alignment));
        }
        self.record.tails.extend((!is_block && round_up(end, alignment) < size).then(|| (ty, size - end)));
        self.alignments[id.0 as usize] = alignment;
        Ok(())
    }

    /// The measure of a field that has so many bytes up to the next. It is packed if it must be.
    fn fit(&mut self, field: Id<Field>, available: u32) -> Option<Measure> {
        let (ty, room) = (self.module[field].ty, self.layouts.room(field));
        let natural = self.measure(ty);
        let is_aligned = room.offset.is_multiple_of(natural.alignment);
        match ty.as_numeric().filter(|shape| shape.is_vector()) {
            Some(shape) if !is_aligned || natural.size > available || self.is_tight => {
                self.record.packed.insert(field);
                Some(Measure { size: room.size, alignment: shape.scalar.bytes() })
            }
            Some(_) => Some(natural),
            None => (is_aligned && natural.size == room.size).then_some(natural),
        }
    }

    fn measure(&self, ty: Type) -> Measure {
        let innermost = self.module.types.innermost(ty);
        let element = match (innermost.as_numeric(), innermost.as_struct()) {
            (Some(Numeric { scalar, columns, rows }), _) => {
                let column = u32::from(rows).next_power_of_two() * scalar.bytes();
                Measure { size: column * u32::from(columns), alignment: column }
            }
            (_, id) => Measure {
                size: self.layouts.sizes.get(&innermost).copied().unwrap_or(0),
                alignment: id.map_or(1, |id| self.alignments[id.0 as usize]),
            },
        };
        Measure { size: element.size.saturating_mul(self.module.types.element_count(ty)), ..element }
    }
}

fn round_up(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}
