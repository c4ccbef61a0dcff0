//! A linked program as data, for JSON. `docs/reflection.md` describes the fields.

use super::{ActiveBlock, Program};
use serde::ser::{Serialize, SerializeMap, Serializer};

impl Serialize for Program<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("ok", &self.is_valid())?;
        map.serialize_entry("log", &self.info_log())?;
        map.serialize_entry("attributes", &self.attributes())?;
        map.serialize_entry("uniforms", &self.uniforms())?;
        map.serialize_entry("blocks", &self.uniform_blocks())?;
        map.serialize_entry("storage_blocks", &self.storage_blocks())?;
        map.serialize_entry("outputs", &self.outputs())?;
        map.end()
    }
}

impl Serialize for ActiveBlock<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("mapped_name", &self.mapped_name)?;
        map.serialize_entry("size", &self.block.size())?;
        if let Some(binding) = self.binding {
            map.serialize_entry("binding", &binding)?;
        }
        map.serialize_entry("members", &self.members)?;
        map.end()
    }
}
