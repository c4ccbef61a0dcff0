//! Includes through a JavaScript callback.

use chamfer::{Include, NamedText, Resolver};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The package's wrapper around the user's callback. It never throws.
    #[wasm_bindgen(typescript_type = "{ find(path: string, includer: string, bracketed: boolean): string[] }")]
    pub type Finder;

    /// The file's name and its text, or only the reason why there is none.
    #[wasm_bindgen(method)]
    fn find(this: &Finder, path: &str, includer: &str, is_bracketed: bool) -> Vec<String>;
}

impl Resolver for Finder {
    fn resolve(&self, include: &Include) -> Result<NamedText, String> {
        match self.find(include.path, include.includer, include.is_bracketed).as_slice() {
            [name, text] => Ok(NamedText::new(name, text.as_str())),
            reason => Err(reason.concat()),
        }
    }
}
