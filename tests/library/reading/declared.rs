//! What a module declares, without its code.

use super::round_trips::module;
use chamfer::Stage;
use chamfer::reflect::declared::{Declarations, Element, Kind};

fn declarations(body: &str) -> Declarations {
    let module = module(Stage::Compute, body);
    Declarations::of(&module, &chamfer::spirv_entry_points(&module).unwrap()[0]).unwrap()
}

/// The bytes of a buffer that holds only `member`, where `n` is -7 and `u` is 12 by default.
fn size_of(member: &str) -> Option<u32> {
    let body = format!(
        "layout(constant_id = 0) const int n = -7; layout(constant_id = 1) const uint u = 12u;
        layout(binding = 0) buffer Data {{ {member}; }}; void main() {{ held[0] = held[1]; }}"
    );
    declarations(&body).resources[0].size
}

#[test]
fn a_block_is_measured_with_the_defaults_of_its_constants() {
    let lengths = [
        ("-n", 7),
        ("~n", 6),
        ("u + 1u", 13),
        ("u - 2u", 10),
        ("u / 5u", 2),
        ("u % 5u", 2),
        ("n / -2", 3),
        ("n % 5", 3),
        ("u << 1", 24),
        ("u >> 2", 3),
        ("-(n >> 1)", 4),
        ("u & 6u", 4),
        ("u | 6u", 14),
        ("u ^ 6u", 10),
    ];
    for (length, elements) in lengths {
        assert_eq!(size_of(&format!("int held[{length}]")), Some(4 * elements), "{length}");
    }
    let truths =
        ["n < 0", "n <= -7", "0 > n", "n >= -7", "u < 13u", "u <= 12u", "u > 11u", "u >= 12u", "u == 12u", "n != 7"];
    for truth in truths {
        assert_eq!(size_of(&format!("int held[{truth} ? 2 : 3]")), Some(8), "{truth}");
        assert_eq!(size_of(&format!("int held[!({truth}) ? 2 : 3]")), Some(12), "{truth}");
    }
}

#[test]
fn a_matrix_is_as_long_as_its_columns_or_its_rows() {
    assert_eq!(size_of("mat2x3 held"), Some(32));
    assert_eq!(size_of("layout(row_major) mat2x3 held"), Some(24));
}

#[test]
fn a_reference_names_the_type_that_it_points_to() {
    let declared = declarations(
        "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node { int value; };
        layout(binding = 1) uniform Given { Node first; }; layout(binding = 0) uniform sampler2DShadow depths;
        void main() { first.value = textureSize(depths, 0).x; }",
    );
    let named = |name: &str| declared.types.iter().find(|it| it.name == name).unwrap();
    let first = &named("Given").members[0].ty;
    assert!(first.is_reference && first.element == Element::Id(named("Node").id), "{first:?}");
    let of_kind = |kind| declared.resources.iter().find(|it| it.kind == kind).unwrap();
    assert_eq!(of_kind(Kind::UniformBuffer).size, Some(8));
    assert_eq!(of_kind(Kind::CombinedSampler).ty.element, Element::Keyword("sampler2DShadow".to_owned()));
}
