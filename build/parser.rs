//! Compiles the grammar, and tunes the parser that lalrpop writes, for speed and for size.
//!
//! No change alters what the parser does. They edit lalrpop's text, so its version is pinned, and the build fails if a
//! pattern is missing.

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;

const GOTO: &str = "fn __goto(state: i16, nt: usize) -> i16 {";
const DISPATCH: &str = "let (__pop_states, __nonterminal) = match __action {";

pub fn generate(out: &Path, for_speed: bool, for_size: bool) -> Result<(), Box<dyn Error>> {
    lalrpop::Configuration::new().set_in_dir("grammar").set_out_dir(out).process()?;
    let mut code = without_unused_rules(&std::fs::read_to_string(out.join("glsl.rs"))?)?;
    code = replaced(&code, "fn __action(state", "#[inline(always)] fn __action(state")?;
    if !for_size {
        code = with_goto_table(&code)?;
    }
    if for_speed {
        code = with_inlined_reductions(&code)?;
    }
    Ok(std::fs::write(out.join("parser.rs"), code)?)
}

/// lalrpop keeps the code of each rule that it has inlined into others, though no entry of its tables leads there.
fn without_unused_rules(code: &str) -> Result<String, String> {
    let tables = [between(code, "const __ACTION: &[i16] = &[", "];")?, between(code, "const __EOF_ACTION", "];")?];
    let entries = tables.iter().flat_map(|table| table.split([',', '\n']));
    // The tables have the rule `n` as `-(n + 1)`.
    let used: HashSet<i32> =
        entries.filter_map(|entry| entry.trim().parse().ok()).map(|entry: i32| -entry - 1).collect();
    let rule_called_in = |line: &str| line.trim().strip_prefix("__reduce")?.split_once('(')?.0.parse::<i32>().ok();
    if !code.lines().filter_map(rule_called_in).any(|rule| used.contains(&rule)) {
        return Err(missing("__reduce0("));
    }
    let is_unused = |line: &str| rule_called_in(line).is_some_and(|rule| !used.contains(&rule));
    let lines = code.lines().map(|line| if is_unused(line) { "__symbol_type_mismatch()" } else { line });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// lalrpop finds the state after a reduction with two nested `match`es, whose jumps are hard to predict. This has the
/// compiler evaluate them into a table. Its last column serves all the states that the `match`es do not name.
fn with_goto_table(code: &str) -> Result<String, String> {
    let arms = between(code, GOTO, "fn ")?.lines().filter_map(|line| line.split_once("=>"));
    let numbers = arms.flat_map(|(pattern, _)| pattern.split(|it: char| !it.is_ascii_digit()));
    let columns = 2 + numbers.filter_map(|number| number.parse::<usize>().ok()).max().ok_or_else(|| missing("=>"))?;
    let produced = code.lines().filter_map(|line| line.trim().strip_prefix("nonterminal_produced: "));
    let numbers = produced.filter_map(|number| number.trim_end_matches(',').parse::<usize>().ok());
    let rows = 1 + numbers.max().ok_or_else(|| missing("nonterminal_produced: "))?;
    let table = format!(
        "#[allow(long_running_const_eval)]
        static GOTOS: [[i16; {columns}]; {rows}] = {{
            let (mut table, mut cell) = ([[0; {columns}]; {rows}], 0);
            while cell < {rows} * {columns} {{
                table[cell / {columns}][cell % {columns}] = matched_goto((cell % {columns}) as i16, cell / {columns});
                cell += 1;
            }}
            table
        }};
        #[inline]
        {GOTO} GOTOS[nt][(state as usize).min({columns} - 1)] }}
        const fn matched_goto(state: i16, nt: usize) -> i16 {{"
    );
    replaced(code, GOTO, &table)
}

/// Spares a reduction the calls through lalrpop's wrappers. To force the rules themselves inline costs more than it saves.
fn with_inlined_reductions(code: &str) -> Result<String, String> {
    let code = replaced(code, " fn reduce(", " #[inline(always)] fn reduce(")?;
    let code = replaced(&code, "fn __reduce<", "#[inline(always)] fn __reduce<")?;
    // A rule that gets the address of the next token keeps that token in memory, and reading it back stalls.
    let copy = "let __next = __lookahead_start.copied(); let __lookahead_start = __next.as_ref();";
    let code = replaced(&code, DISPATCH, &format!("{copy} {DISPATCH}"))?;
    let code = replaced(&code, "fn __pop_Variant", "#[inline(always)] fn __pop_Variant")?;
    replaced(&code, "\nfn __action", "\n#[inline(always)] fn __action")
}

fn between<'a>(code: &'a str, start: &str, end: &str) -> Result<&'a str, String> {
    let (_, rest) = code.split_once(start).ok_or_else(|| missing(start))?;
    Ok(rest.split_once(end).ok_or_else(|| missing(end))?.0)
}

fn replaced(code: &str, pattern: &str, replacement: &str) -> Result<String, String> {
    if code.contains(pattern) { Ok(code.replace(pattern, replacement)) } else { Err(missing(pattern)) }
}

fn missing(pattern: &str) -> String {
    format!("the parser that lalrpop wrote has no `{pattern}`; build/parser.rs must follow its new text")
}
