//! `chamfer preprocess` and `chamfer ast`, which stop before the checker.

use super::ast::outline;
use super::output::{Contents, Product};
use super::session::Common;
use chamfer::Compiler;
use chamfer::project::Problem;
use clap::Args;
use std::io;
use std::process::ExitCode;

#[derive(Args)]
pub struct Front {
    #[command(flatten)]
    common: Common,
}

impl Front {
    pub fn preprocess(self) -> io::Result<ExitCode> {
        self.common.run(|session| {
            for mut input in session.programs().into_iter().flatten() {
                input.is_for_output = true;
                let result = input.compile(&mut session.compiler, Compiler::preprocess_in);
                session.report(&[(&input, result.files())], result.diagnostics());
                session.products.push(Product::new(&input, "", Contents::Text(result.text().to_owned(), "//")));
            }
            Ok(())
        })
    }

    pub fn ast(self) -> io::Result<ExitCode> {
        self.common.run(|session| {
            for mut input in session.programs().into_iter().flatten() {
                input.is_for_output = true;
                let ast = input.compile(&mut session.compiler, Compiler::parse_in);
                session.report(&[(&input, ast.files())], ast.diagnostics());
                match outline(&ast, &input, session.disk) {
                    Ok(text) => session.products.push(Product::new(&input, ".txt", Contents::Text(text, "//"))),
                    Err(reason) => session.refuse(&Problem::new(input.unit.path(), reason)),
                }
            }
            Ok(())
        })
    }
}
