//! The rules, a file each. To add one, write its file and name it here.

use super::definition::Definition;

macro_rules! rules {
    ($($module:ident,)*) => {
        pub static RULES: &[&Definition] = &[$(&$module::RULE),*];
    };
}

mod missing_return;
mod uninitialized;

rules! {
    uninitialized,
    missing_return,
}
