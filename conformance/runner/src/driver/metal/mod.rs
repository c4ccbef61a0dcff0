//! Metal, which clang compiles for this processor against a model of its library. Apple's compiler runs only on a Mac.
//!
//! There is no rasteriser, so it takes only the fragment shaders of generated programs. What C++ leaves undefined traps.

use super::buffer::{self, Member};
use crate::scene::{BLANK, PIXELS, Pixel, Pixels, SIDE, Scene};
use anyhow::{Context, Result, ensure};
use chamfer::bindings::Binding;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const FLAGS: &[&str] = &[
    // Metal has no doubles.
    "-Xclang",
    "-cl-single-precision-constant",
    "-std=c++14",
    "-fdeclspec",
    "-fPIC",
    "-fno-exceptions",
    "-fno-asynchronous-unwind-tables",
    "-w",
    "-I.",
    "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,return",
    "-fsanitize-trap=all",
];

/// The `shade` of [`with_entry`]. It says whether the pixel is kept.
type Shade = unsafe extern "C" fn(x: i32, y: i32, buffers: *const *const Aligned, color: *mut Pixel) -> bool;

/// A buffer starts where a `float4` may.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Aligned([u32; 4]);

/// A folder with the library, which is compiled once.
pub struct Processor(TempDir);

impl Processor {
    pub fn open() -> Result<Processor> {
        let processor = Processor(tempfile::tempdir()?);
        fs::write(processor.0.path().join("metal_stdlib"), "")?;
        fs::write(processor.0.path().join("library.h"), include_str!("metal_stdlib.h"))?;
        processor.clang(&["-xc++-header", "-fpch-instantiate-templates", "library.h", "-o", "library.pch"])?;
        Ok(processor)
    }

    fn clang(&self, arguments: &[&str]) -> Result<()> {
        let output = Command::new("clang").args(FLAGS).args(arguments).current_dir(self.0.path()).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }

    pub fn draw(&self, text: &str, bindings: &[Binding], scene: &Scene) -> Result<Vec<Pixels>> {
        fs::write(self.0.path().join("shader.cpp"), with_entry(text))?;
        self.clang(&["-include-pch", "library.pch", "-shared", "-nostdlib", "shader.cpp", "-o", "shader.so"])
            .with_context(|| format!("clang refuses\n{text}"))?;
        // SAFETY: its initializers only set its own constants, and `with_entry` has written `shade` with this signature.
        let library = unsafe { libloading::Library::new(self.0.path().join("shader.so"))? };
        let shade = unsafe { library.get::<Shade>(b"shade")? };
        let mut frames = Vec::new();
        for draw in scene.frames.iter().flatten() {
            let mut buffers = Vec::new();
            for binding in bindings {
                let Binding::UniformBuffer(listed) = binding else { continue };
                let members: Vec<_> = listed.members.iter().map(Member::listed).collect::<Result<_>>()?;
                let words = buffer::fill(listed.size.next_multiple_of(16), &members, &draw.uniforms);
                buffers.resize(buffers.len().max(listed.binding as usize + 1), Vec::new());
                buffers[listed.binding as usize] = words.as_chunks().0.iter().copied().map(Aligned).collect();
            }
            let addresses: Vec<_> = buffers.iter().map(|buffer| buffer.as_ptr()).collect();
            let pixel = |at: usize| {
                let (mut color, side) = (BLANK, SIDE as i32);
                // SAFETY: each buffer has the size that the translation lists. If that is wrong, this worker may crash.
                let is_kept = unsafe { shade(at as i32 % side, at as i32 / side, addresses.as_ptr(), &mut color) };
                if is_kept { color } else { BLANK }
            };
            frames.push((0..PIXELS).map(pixel).collect());
        }
        Ok(frames)
    }
}

/// Adds a function that calls `main0` with the varying `pixel`, and with each buffer by the number that the text gives it.
fn with_entry(text: &str) -> String {
    let numbers = text.split("[[buffer(").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let pixel = text.contains("[[stage_in]]").then(|| "{int2(x, y)}".to_owned());
    let arguments =
        Vec::from_iter(pixel.into_iter().chain(numbers.map(|number| format!("buffers[{number}]")))).join(", ");
    format!(
        "{text}
extern \"C\" bool shade(int x, int y, const Bound *buffers, packed_float4 *color) {{
    is_discarded = false;
    auto output = main0({arguments});
    *color = reinterpret_cast<float4 &>(output);
    return !is_discarded;
}}
"
    )
}
