//! An input as text, so that a finding can be read. Any text is one.
//!
//! ```text
//! //// webgl2 17
//! //// vertex
//! …
//! //// fragment
//! …
//! ```

use chamfer::{Config, NameHash, Options, Resources, Spec, Stage};

pub const MARKER: &str = "//// ";

/// The shaders of one program.
pub struct Case<'a> {
    pub spec: Spec,
    /// Chooses the options; 0 leaves the defaults.
    seed: u64,
    pub shaders: Vec<(Stage, &'a str)>,
}

impl<'a> Case<'a> {
    pub fn parse(text: &'a str) -> Case<'a> {
        let mut case = Case { spec: Spec::Gles32, seed: 0, shaders: Vec::new() };
        for part in text.split(MARKER).filter(|part| !part.is_empty()).take(1 + Stage::OF_OPENGL.len()) {
            let (heading, source) = part.split_once('\n').unwrap_or((part, ""));
            let (word, seed) = heading.split_once(' ').unwrap_or((heading, ""));
            match (Spec::from_spelling(word), Stage::from_spelling(word)) {
                (Some(spec), _) => (case.spec, case.seed) = (spec, seed.parse().unwrap_or(0)),
                (_, Some(stage)) => case.shaders.push((stage, source)),
                _ => case.shaders.push((Stage::Fragment, part)),
            }
        }
        case
    }

    /// The same under another spec.
    pub fn under(self, spec: Spec) -> Case<'a> {
        Case { spec, ..self }
    }

    pub fn config(&self) -> Config {
        let mut config = Config::new(self.spec);
        if self.seed == 0 {
            return config;
        }
        let mut random = fastrand::Rng::with_seed(self.seed);
        for option in Options::ALL {
            option.set(&mut config.options, option.default ^ (random.u8(..4) == 0));
        }
        for choice in Options::CHOICES {
            assert!(choice.set(&mut config.options, random.choice(choice.words()).unwrap()));
        }
        match random.u8(..8) {
            0 => config.resources = Resources::minimum_with(self.spec, config.resources.extensions),
            // Many names collide under it.
            1 => config.options.name_hash = Some(NameHash::new(|name| name.len() as u64)),
            _ => {}
        }
        config
    }
}
