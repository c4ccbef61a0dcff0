//! Metal. The passes that it shares with WGSL are tested there.

mod buffers;
mod code;
mod interface;
mod lookups;
#[cfg(feature = "vulkan-in")]
mod numbers;
#[cfg(feature = "vulkan-in")]
mod subgroups;
mod undefined;

use super::case::{self, Case};

fn vertex(body: &str) -> Case {
    case::vertex(320, body).to("msl")
}

fn fragment(body: &str) -> Case {
    case::fragment(320, body).to("msl")
}

fn compute(body: &str) -> Case {
    case::compute(body).to("msl")
}

/// A fragment shader whose `main` is `statements`, with the `int` inputs `m` and `n` and the `vec4` input `v`.
fn running(globals: &str, statements: &str) -> Case {
    fragment(&format!("flat in int m, n; in vec4 v; out vec4 color;\n{globals}\nvoid main() {{ {statements} }}"))
}

#[cfg(feature = "vulkan-in")]
fn for_vulkan(globals: &str, color: &str) -> Case {
    let source =
        format!("#version 450\n{globals}\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = {color}; }}");
    Case::whole(chamfer::Stage::Fragment, &source).under(chamfer::Spec::Vulkan).with("keep_names").to("msl")
}

/// A Vulkan compute shader with these extensions, whose `main` is `statements`, and whose buffer has `members`.
#[cfg(feature = "vulkan-in")]
fn kernel(extensions: &[&str], members: &str, statements: &str) -> Case {
    let directives: String = extensions.iter().map(|name| format!("#extension GL_{name} : require\n")).collect();
    let source = format!(
        "#version 450\n{directives}layout(binding = 0) buffer B {{ {members} }};\nvoid main() {{ {statements} }}"
    );
    Case::whole(chamfer::Stage::Compute, &source).under(chamfer::Spec::Vulkan).with("keep_names").to("msl")
}
