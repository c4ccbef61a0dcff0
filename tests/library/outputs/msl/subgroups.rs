//! Subgroups, which are SIMD-groups.

use super::kernel;
use crate::outputs::case::Case;
use chamfer::{Code, Spec, Stage};

fn computing(statements: &str) -> Case {
    let extensions =
        ["vote", "ballot", "arithmetic", "shuffle", "clustered"].map(|it| format!("KHR_shader_subgroup_{it}"));
    kernel(&extensions.each_ref().map(String::as_str), "uint n; float x; uvec4 votes;", statements)
}

#[test]
fn functions_and_numbers_have_their_likes() {
    computing("if (subgroupElect()) x = subgroupAdd(subgroupShuffle(x, gl_SubgroupID)); subgroupBarrier();").has(&[
        "uint gl_SubgroupID [[simdgroup_index_in_threadgroup]]",
        "if (simd_is_first())",
        "simd_sum(simd_shuffle(b.x, ushort(gl_SubgroupID)))",
        "simdgroup_barrier(",
    ]);
}

#[test]
fn a_bool_travels_as_a_number() {
    computing("if (subgroupXor(x > 0.0)) n = 1u;").has(&["bool(simd_xor(uint(b.x > 0.0)))"]);
}

#[test]
fn a_value_is_compared_with_the_first_and_computed_once() {
    computing("if (subgroupAllEqual(votes + 1u)) n = 1u;")
        .has(&["uint4 value = b.votes + 1u;", "simd_all(all(value == simd_broadcast_first(value)))"]);
}

#[test]
fn ballots_and_masks_go_by_the_number_of_the_invocation() {
    computing("n = subgroupBallotExclusiveBitCount(subgroupBallot(x > 0.0)); votes = gl_SubgroupGtMask;").has(&[
        "simd_ballot(b.x > 0.0))), 0u, 0u), gl_SubgroupInvocationID);",
        "invocations_between(gl_SubgroupInvocationID + 1u, gl_SubgroupSize);",
    ]);
}

#[test]
fn what_simd_groups_lack_is_refused() {
    computing("x = subgroupClusteredAdd(x, 4u);").is_refused(Code::TargetLacksFeature, "`subgroupClusteredAdd`");
    let vertex = "#version 450\n#extension GL_KHR_shader_subgroup_basic : require
        void main() { gl_Position = vec4(subgroupElect()); }";
    let case = Case::whole(Stage::Vertex, vertex).under(Spec::Vulkan).to("msl");
    case.is_refused(Code::TargetLacksFeature, "no subgroups in vertex shaders");
}
