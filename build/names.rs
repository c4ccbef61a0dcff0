//! The names that every shader starts with, at fixed indices.

/// Names that the stages ask for by constant, and that no table of `builtins/` holds.
const WELL_KNOWN: &[(&str, &str)] = &[
    ("EMPTY", ""),
    ("MAIN", "main"),
    ("DEFINED", "defined"),
    ("LINE", "__LINE__"),
    ("FILE", "__FILE__"),
    ("VERSION", "__VERSION__"),
    ("GL_ES", "GL_ES"),
    ("FRAGMENT_PRECISION_HIGH", "GL_FRAGMENT_PRECISION_HIGH"),
    ("PER_VERTEX", "gl_PerVertex"),
    ("PER_FRAGMENT", "gl_PerFragment"),
    ("MESH_PER_VERTEX", "gl_MeshPerVertexEXT"),
    ("MESH_PER_PRIMITIVE", "gl_MeshPerPrimitiveEXT"),
    ("VULKAN", "VULKAN"),
    ("GL_SPIRV", "GL_SPIRV"),
    ("CORE_PROFILE", "GL_core_profile"),
    ("COMPATIBILITY_PROFILE", "GL_compatibility_profile"),
];

#[derive(Default)]
pub struct Names {
    spellings: Vec<String>,
    constants: String,
}

impl Names {
    /// Adds a run of names, and the constant `group` that holds their indices. It may start with the names that the
    /// last run ends with.
    pub fn add_group(&mut self, group: &str, spellings: impl IntoIterator<Item = String>) {
        let spellings: Vec<String> = spellings.into_iter().collect();
        let shared = (0..=spellings.len()).rfind(|&count| self.spellings.ends_with(&spellings[..count])).unwrap_or(0);
        let start = self.spellings.len() - shared;
        spellings.into_iter().skip(shared).for_each(|spelling| self.add(spelling));
        let end = self.spellings.len();
        self.constants += &format!("    pub(super) const {group}: Range<u32> = {start}..{end};\n");
    }

    /// Gives a name that has been added a constant of its own.
    pub fn add_constant(&mut self, constant: &str, spelling: &str) {
        let index = self.spellings.iter().position(|known| known == spelling).expect("the name was added");
        self.constants += &format!("    pub(crate) const {constant}: Name = Name({index});\n");
    }

    /// The Rust expression for a name, which is added unless a table has it.
    pub fn expression(&mut self, spelling: &str) -> String {
        let index = self.spellings.iter().position(|known| known == spelling).unwrap_or_else(|| {
            self.add(spelling.to_owned());
            self.spellings.len() - 1
        });
        format!("Name::from_index({index})")
    }

    fn add(&mut self, spelling: String) {
        assert!(!self.spellings.contains(&spelling), "`{spelling}` stands in two tables of builtins/");
        self.spellings.push(spelling);
    }

    pub fn generate(&mut self) -> String {
        for (constant, spelling) in WELL_KNOWN {
            self.add((*spelling).to_owned());
            self.add_constant(constant, spelling);
        }
        let mut bounds = vec![0];
        for spelling in &self.spellings {
            bounds.push(bounds[bounds.len() - 1] + spelling.len());
        }
        let (text, count) = (self.spellings.concat(), self.spellings.len());
        format!(
            "impl Name {{\n{}    pub(crate) const FIXED_COUNT: usize = {count};\n}}\n\
             static FIXED_TEXT: &str = {text:?};\n\
             static FIXED_BOUNDS: [u16; {count} + 1] = {bounds:?};\n",
            self.constants
        )
    }
}
