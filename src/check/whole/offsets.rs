//! The `offset` and `align` of the members of blocks that lie in memory.

use crate::arena::Id;
use crate::check::Checker;
use crate::claims::Claim;
use crate::diagnostic::Code;
use crate::ir::block_layout::{BlockLayouts, Extent, Rules};
use crate::ir::{Field, Qualifiers, Storage};
use crate::lang::Type;

struct Placed {
    member: Id<Field>,
    extent: Extent,
    offset: u32,
    /// Where the member before it ends.
    earliest: u32,
}

impl Checker<'_> {
    /// The members of a block with any `offset` or `align` get their final offsets.
    pub(super) fn place_members(&mut self) {
        let types = &self.module.types;
        let layouts = BlockLayouts::new(types);
        let in_memory =
            self.globals().filter(|it| matches!(it.storage(), Storage::Uniform | Storage::Buffer | Storage::Shared));
        let referents = types.references().iter().map(|it| (it.block, &it.qualifiers));
        let blocks = in_memory.map(|it| (types.innermost(it.ty), &it.qualifiers)).chain(referents);
        let blocks: Vec<_> = blocks
            .filter(|&(ty, _)| types.is_block(ty))
            .map(|(ty, qualifiers)| self.placed(&layouts, ty, qualifiers))
            .collect();
        for members in blocks {
            self.settle_offsets(&members);
        }
    }

    /// Where the last member of a block ends.
    pub(in crate::check) fn end_of_members(&self, block: Type, qualifiers: &Qualifiers) -> u32 {
        let members = self.placed(&BlockLayouts::new(&self.module.types), block, qualifiers);
        members.last().map_or(0, |last| last.offset.saturating_add(last.extent.size))
    }

    fn placed(&self, layouts: &BlockLayouts, block: Type, qualifiers: &Qualifiers) -> Vec<Placed> {
        let (rules, mut end) = (Rules::of_block(qualifiers), 0);
        let place = |member: Id<Field>| {
            let Field { ty, qualifiers, span, .. } = &self.module[member];
            let extent = layouts.extent(*ty, rules.of_member(qualifiers));
            let alignment = extent.alignment.max(self.interface.alignment_of(*span).unwrap_or(1));
            let offset =
                qualifiers.layout.offset.unwrap_or(end).checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
            Placed { member, extent, offset, earliest: std::mem::replace(&mut end, offset.saturating_add(extent.size)) }
        };
        self.module.types.fields_of(block).ids().map(place).collect()
    }

    /// In Vulkan the members may lie in any order.
    fn settle_offsets(&mut self, members: &[Placed]) {
        let mut is_in_order = true;
        for &Placed { member, extent, offset, earliest } in members {
            let Field { qualifiers, span, .. } = self.module[member];
            let written = qualifiers.layout.offset;
            if written.is_some_and(|written| !written.is_multiple_of(extent.alignment)) {
                self.report(
                    Code::InvalidLayout,
                    span,
                    format!("this member's offset must be a multiple of {}", extent.alignment),
                );
            } else if written.is_some_and(|written| written < earliest) {
                is_in_order = false;
                if !self.is_for_spirv() {
                    self.report(
                        Code::InvalidLayout,
                        span,
                        format!("the members before this one end at the offset {earliest}"),
                    );
                }
            }
            if !is_in_order || written.or(self.interface.alignment_of(span)).is_some() {
                self.module[member].qualifiers.layout.offset = Some(offset);
            }
        }
        if !is_in_order && self.is_for_spirv() {
            let claim = |it: &Placed| Claim::new(0, it.offset, it.extent.size, self.module[it.member].span);
            self.report_overlaps(members.iter().map(claim).collect(), "offset");
        }
    }
}
