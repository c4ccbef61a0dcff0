//! Wording that several stages share.

use std::fmt::Display;

/// Edit distance is quadratic, and nobody mistypes a longer name by one letter.
const LONGEST_COMPARED: usize = 48;
const MOST_CANDIDATES: usize = 4096;

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_COMPARED {
        return None;
    }
    let allowed = word.len() / 3;
    let lowercase = word.to_ascii_lowercase();
    (candidates.into_iter().take(MOST_CANDIDATES))
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_ascii_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed.min(3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "a", "a or b", "a, b or c".
pub fn one_of(choices: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}
