//! The rules that can be judged only once the whole shader has been read.

mod call_graph;
mod captures;
mod narrow;
mod offsets;
mod opengl_spirv;
mod outputs;
mod overlaps;
mod sizes;
mod vulkan;

pub use call_graph::CallGraph;
pub use overlaps::width;
pub use sizes::Sizable;

use super::Checker;
use crate::diagnostic::{Code, Place};
use crate::lang::{Feature, Name, Stage};

impl Checker<'_> {
    pub(super) fn check_whole_shader(&mut self) {
        if self.module.main.is_none() && !self.tree.is_cut_short && !self.buffers.excused.contains(&Name::MAIN) {
            self.report_for_link(Code::InvalidMain, Place::Nowhere, "the shader has no `void main()`");
        }
        if self.has_used(Feature::Subroutine) {
            self.write_dispatchers();
        }
        self.order_calls();
        self.check_endless_loops();
        if self.is_vulkan() {
            self.check_whole_for_vulkan();
        } else if self.is_for_spirv() {
            self.check_whole_for_opengl_spirv();
        }
        self.settle_array_sizes();
        self.check_builtin_varyings();
        if self.has_used(Feature::EnhancedLayout) || self.has_used(Feature::MemberOffset) {
            self.place_members();
            self.check_captures();
        }
        if self.stage == Stage::Fragment {
            self.check_fragment_outputs();
        }
        if self.has_used(Feature::Layout) || self.has_used(Feature::LocationLayout) {
            self.check_overlaps();
        }
    }
}
