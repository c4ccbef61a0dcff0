//! Compiles the grammar, and tunes the parser that lalrpop writes, which takes a twentieth off a whole compile.
//!
//! Neither change alters what the parser does. If another lalrpop writes other text, they do not apply.

use std::error::Error;
use std::path::Path;

const GOTO: &str = "fn __goto(state: i16, nt: usize) -> i16 {";

pub fn generate(out: &Path, for_speed: bool, for_size: bool) -> Result<(), Box<dyn Error>> {
    // Forced, since a parser that is already there has been tuned.
    lalrpop::Configuration::new().force_build(true).set_in_dir("grammar").set_out_dir(out).process()?;
    let path = out.join("essl.rs");
    let mut code = std::fs::read_to_string(&path)?;
    if !for_size {
        code = with_goto_table(code);
    }
    if for_speed {
        code = with_inlined_reductions(&code);
    }
    Ok(std::fs::write(path, code)?)
}

/// lalrpop finds the state after a reduction with two nested `match`es, whose jumps are hard to predict. This has the
/// compiler evaluate them into a table.
fn with_goto_table(code: String) -> String {
    let produced = code.lines().filter_map(|line| line.trim().strip_prefix("nonterminal_produced: "));
    let Some(last) = produced.filter_map(|number| number.trim_end_matches(',').parse::<usize>().ok()).max() else {
        return code;
    };
    let table = format!(
        "const STATES: usize = __EOF_ACTION.len();
        #[allow(long_running_const_eval)]
        static GOTOS: [i16; ({last} + 1) * STATES] = {{
            let (mut table, mut cell) = ([0; ({last} + 1) * STATES], 0);
            while cell < table.len() {{
                table[cell] = matched_goto((cell % STATES) as i16, cell / STATES);
                cell += 1;
            }}
            table
        }};
        #[inline]
        {GOTO} GOTOS[nt * STATES + state as usize] }}
        const fn matched_goto(state: i16, nt: usize) -> i16 {{"
    );
    code.replace(GOTO, &table)
}

/// The driver's loop then calls nothing on its way to a rule's action.
fn with_inlined_reductions(code: &str) -> String {
    code.replace(" fn reduce(", " #[inline(always)] fn reduce(")
        .replace("fn __reduce<", "#[inline(always)] fn __reduce<")
}
