//! Variables of one shader that claim the same locations, or the same bytes of a counter buffer.

use crate::check::Checker;
use crate::check::declare::Port;
use crate::diagnostic::Code;
use crate::ir::{Storage, Variable};
use crate::sort::sort_by_rank;
use crate::source::Span;
use std::ops::Range;

/// A range in one of several spaces that do not overlap each other.
pub struct Claim {
    pub space: u32,
    pub range: Range<u64>,
    pub span: Span,
}

impl Claim {
    pub fn new(space: u32, start: u32, count: u32, span: Span) -> Claim {
        Claim { space, range: start.into()..u64::from(start) + u64::from(count), span }
    }
}

impl Checker<'_> {
    pub(super) fn check_overlaps(&mut self) {
        let (mut varyings, mut counters) = (Vec::new(), Vec::new());
        for &id in &self.module.globals {
            let variable = &self.module[id];
            let layout = variable.qualifiers.layout;
            if self.port(variable.storage()) == Some(Port::Varying) {
                self.claim_varying(variable, &mut varyings);
            } else if let (Some(binding), Some(offset)) = (layout.binding, layout.offset) {
                let bytes = self.module.types.element_count(variable.ty).saturating_mul(4);
                counters.push(Claim::new(binding, offset, bytes, variable.span));
            }
        }
        self.report_overlaps(varyings, "location");
        self.report_overlaps(counters, "offset");
    }

    fn claim_varying(&self, variable: &Variable, claims: &mut Vec<Claim>) {
        let types = &self.module.types;
        let space = u32::from(variable.storage() == Storage::Input);
        let per_vertex = types.as_array(variable.ty).filter(|_| self.is_per_vertex(&variable.qualifiers));
        let ty = per_vertex.map_or(variable.ty, |array| array.element);
        let mut next = variable.qualifiers.layout.location;
        if !types.is_block(ty) || ty.is_array() {
            return claims.extend(next.map(|start| Claim::new(space, start, types.locations(ty), variable.span)));
        }
        for member in &self.module[types.fields_of(ty)] {
            let Some(start) = member.qualifiers.layout.location.or(next) else { continue };
            claims.push(Claim::new(space, start, types.locations(member.ty), member.span));
            next = Some(start.saturating_add(types.locations(member.ty)));
        }
    }

    /// `unit` is what the ranges count.
    pub(super) fn report_overlaps(&mut self, mut claims: Vec<Claim>, unit: &str) {
        sort_by_rank(&mut claims, |claim| (claim.space as usize, claim.range.start as usize));
        for pair in
            claims.windows(2).filter(|pair| pair[0].space == pair[1].space && pair[0].range.end > pair[1].range.start)
        {
            let (earlier, later) =
                if pair[0].span.start < pair[1].span.start { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
            self.report(
                Code::ConflictingLayout,
                later.span,
                format!("the {unit} {} is already taken", pair[1].range.start),
            )
            .label(earlier.span, "by this");
        }
    }
}
