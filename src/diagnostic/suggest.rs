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
        if !glance.allows(candidate.as_bytes()) || candidate == word || surplus(word, candidate) > glance.most_edits {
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

/// A number below 64 for a character in either letter case. Some share one.
fn class_of(byte: u8) -> usize {
    const LOWER_CASE: u8 = b'a' - b'A';
    usize::from(byte | LOWER_CASE) % 64
}

/// A bit for each character that occurs.
fn characters_of(word: &[u8]) -> u64 {
    word.iter().fold(0, |bits, &byte| bits | 1 << class_of(byte))
}

/// How many characters of `word` are left once each of `other` has taken one like it. Each needs an edit. This tells
/// long names apart, which have most letters somewhere.
fn surplus(word: &str, other: &str) -> usize {
    let mut counts = [0u8; 64];
    word.bytes().for_each(|byte| counts[class_of(byte)] += 1);
    other.bytes().for_each(|byte| counts[class_of(byte)] = counts[class_of(byte)].saturating_sub(1));
    counts.into_iter().map(usize::from).sum()
}

/// "a", "a or b", "a, b or c".
pub fn one_of(choices: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}
