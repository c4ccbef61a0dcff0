//! What to draw, in OpenGL's terms and by the source's names, for any driver.

use chamfer::reflect::{Numeric, Scalar};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::Range;

/// The width and height of every picture and texture.
pub const SIDE: u32 = 4;
pub const PIXELS: usize = (SIDE * SIDE) as usize;
/// What a frame starts with.
pub const BLANK: Pixel = [-1.0; 4];
pub const BLANK_DEPTH: f32 = 0.5;
/// How many textures a sampler's value chooses from.
pub const TEXTURES: u32 = 4;
/// An image of this name is the first picture.
pub const PICTURE_IMAGE: &str = "picture";
/// Two triangles that cover the picture, counter-clockwise.
const COVER: [[f64; 2]; 6] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];

pub type Pixel = [f32; 4];
/// The pictures of one frame, one after the other, each from its bottom row up.
pub type Pixels = Vec<Pixel>;

/// Texel (x, y) of texture `number` is (number, x, y, 1).
pub fn texels(number: u32) -> Pixels {
    (0..SIDE * SIDE).map(|at| [number, at % SIDE, at / SIDE, 1].map(|channel| channel as f32)).collect()
}

#[derive(Clone)]
pub struct Scene {
    /// Each starts blank, takes its draws in order, and is read back.
    pub frames: Vec<Vec<Draw>>,
    /// The number of draw buffers, or under multiview of views.
    pub pictures: u32,
    pub points: bool,
    /// Whether a fragment must be no farther than [`BLANK_DEPTH`] and those before it.
    pub depth_test: bool,
}

impl Scene {
    /// One picture for each draw.
    ///
    /// The depth test, which they pass, saves time: llvmpipe compiles a second copy of a fragment shader that is sure
    /// to overwrite its pixels.
    pub fn of_runs(runs: impl IntoIterator<Item = Draw>) -> Scene {
        Scene {
            frames: runs.into_iter().map(|draw| vec![draw]).collect(),
            pictures: 1,
            points: false,
            depth_test: true,
        }
    }
}

/// One draw call, or for a compute shader one work group.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Draw {
    pub uniforms: Values,
    /// The components of one vertex after another, repeated as far as needed.
    pub attributes: Values,
    /// The first vertex and the count of each part of a multi-draw.
    pub parts: Vec<(u32, u32)>,
    pub instances: u32,
    pub base_vertex: u32,
    pub base_instance: u32,
    pub depth_range: (f32, f32),
}

impl Default for Draw {
    fn default() -> Draw {
        Draw {
            uniforms: Values::default(),
            attributes: Values::default(),
            parts: vec![(0, COVER.len() as u32)],
            instances: 1,
            base_vertex: 0,
            base_instance: 0,
            depth_range: (0.0, 1.0),
        }
    }
}

impl Draw {
    /// Gives a `vec4` attribute, unless it has values, those that cover the picture.
    pub fn cover_with(mut self, attribute: &str) -> Draw {
        let corners = COVER.iter().flat_map(|&[x, y]| [x, y, 0.0, 1.0]);
        self.attributes.0.entry(attribute.to_owned()).or_insert_with(|| corners.collect());
        self
    }

    /// A draw for each part, as an embedder makes them that passes the draw's parameters in uniforms.
    pub fn emulated(&self) -> impl Iterator<Item = Draw> {
        (0..).zip(&self.parts).map(|(id, &part)| {
            let mut draw = Draw { parts: vec![part], ..self.clone() };
            draw.uniforms.set("angle_DrawID", [f64::from(id)]);
            draw.uniforms.set("angle_BaseVertex", [self.base_vertex.into()]);
            draw.uniforms.set("angle_BaseInstance", [self.base_instance.into()]);
            draw
        })
    }

    /// The content of the index buffer.
    pub fn indices(&self) -> Range<u32> {
        0..self.parts.iter().map(|(first, count)| first + count).max().unwrap_or(0)
    }

    /// The tightly packed vertex buffer of one attribute.
    pub fn vertex_words(&self, name: &str, ty: Numeric) -> Vec<u32> {
        let count = (self.indices().end + self.base_vertex) as usize * ty.components();
        self.attributes.words(name, ty.scalar).take(count).collect()
    }
}

/// The components of variables, by name: matrices by column, and an array under its name without `[0]`.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "BTreeMap<String, OneOrMany<f64>>")]
pub struct Values(pub BTreeMap<String, Vec<f64>>);

impl Values {
    pub fn set(&mut self, name: impl Into<String>, components: impl IntoIterator<Item = f64>) {
        self.0.insert(name.into(), components.into_iter().collect());
    }

    /// A variable's components as a driver takes them, over and over. They are zero if it has none.
    pub fn words(&self, name: &str, scalar: Scalar) -> impl Iterator<Item = u32> {
        let given = self.0.get(name.strip_suffix("[0]").unwrap_or(name)).filter(|numbers| !numbers.is_empty());
        given.map_or(&[0.0][..], Vec::as_slice).iter().cycle().map(move |&number| match scalar {
            Scalar::Float => (number as f32).to_bits(),
            _ => number as i64 as u32,
        })
    }
}

impl From<BTreeMap<String, OneOrMany<f64>>> for Values {
    fn from(written: BTreeMap<String, OneOrMany<f64>>) -> Values {
        Values(written.into_iter().map(|(name, numbers)| (name, numbers.into_vec())).collect())
    }
}

/// A list, whose brackets a file may leave out around a single item.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    pub fn into_vec(self) -> Vec<T> {
        match self {
            OneOrMany::Many(items) => items,
            OneOrMany::One(item) => vec![item],
        }
    }
}
