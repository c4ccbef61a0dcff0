//! Wording that several stages share.

use std::fmt::Display;

/// Edit distance is quadratic, and nobody mistypes a longer name by one letter.
const LONGEST_COMPARED: usize = 48;
const MOST_EDITS: usize = 3;
const MOST_CANDIDATES: usize = 4096;

/// What tells at a glance that most candidates are not what a word was meant to be.
#[derive(Clone, Copy)]
pub struct Glance {
    length: usize,
    characters: u64,
    most_edits: usize,
}

impl Glance {
    pub fn at(word: &str) -> Glance {
        let most_edits = (word.len() / 3).min(MOST_EDITS);
        Glance { length: word.len(), characters: characters_of(word.as_bytes()), most_edits }
    }

    /// An edit brings at most one new character, and takes at most one away.
    #[inline]
    pub fn allows(self, candidate: &[u8]) -> bool {
        if candidate.len().abs_diff(self.length) > self.most_edits {
            return false;
        }
        let (own, other) = (self.characters, characters_of(candidate));
        (other & !own).count_ones() as usize <= self.most_edits
            && (own & !other).count_ones() as usize <= self.most_edits
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_COMPARED {
        return None;
    }
    let (lowercase, mut glance, mut best) = (word.to_ascii_lowercase(), Glance::at(word), None);
    for candidate in candidates.into_iter().take(MOST_CANDIDATES) {
        if !glance.allows(candidate.as_bytes()) || candidate == word {
            continue;
        }
        match strsim::osa_distance(&lowercase, &candidate.to_ascii_lowercase()) {
            0 => return Some(candidate),
            // A later candidate must be closer still.
            distance if distance <= glance.most_edits => (best, glance.most_edits) = (Some(candidate), distance - 1),
            _ => {}
        }
    }
    best
}

/// A bit for each character that occurs, in either letter case. Some share a bit.
fn characters_of(word: &[u8]) -> u64 {
    const LOWER_CASE: u8 = b'a' - b'A';
    word.iter().fold(0, |bits, byte| bits | 1 << ((byte | LOWER_CASE) % 64))
}

/// "a", "a or b", "a, b or c".
pub fn one_of(choices: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}
