//! Comparing names loosely, and suggesting the one that was meant.

use crate::{Error, error};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A name without its letter case, spaces and punctuation.
pub fn fold(name: &str) -> String {
    name.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Trimmed, and with its accents composed, however they were typed.
pub fn tidy(name: &str) -> String {
    name.trim().nfc().collect()
}

/// Whether it is 1 to `longest` letters and digits of any script, and these signs.
pub fn is_name_of(name: &str, longest: usize, signs: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || is_combining_mark(c) || signs.contains(c);
    (1..=longest).contains(&name.chars().count()) && name.chars().all(is_allowed)
}

/// Up to `most` of the names, the most like `typed` first.
pub fn nearest<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>, most: usize) -> Vec<String> {
    let typed = fold(&shorten(typed, 60));
    let mut scored: Vec<(f64, String)> = names
        .into_iter()
        .map(|name| {
            let folded = fold(name.as_ref());
            let contains = f64::from(folded.contains(&typed));
            (strsim::jaro_winkler(&typed, &folded) + contains, name.as_ref().to_owned())
        })
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(most).map(|(_, name)| name).collect()
}

/// Whether `typed` is so like the name that it was surely meant for it.
pub fn is_slip_for(typed: &str, name: &str) -> bool {
    let (typed, name) = (fold(&shorten(typed, 60)), fold(name));
    strsim::damerau_levenshtein(&typed, &name) <= (typed.len().min(name.len()) / 5).min(2)
}

/// The refusal for a name that is none of `names`.
pub fn unknown<S: AsRef<str>>(what: &str, typed: &str, names: impl IntoIterator<Item = S>) -> Error {
    let nearest = nearest(typed, names, 6).join(", ");
    let typed = shorten(typed, 60);
    if nearest.is_empty() {
        error!(NotFound, "unknown {what} {typed:?}; there is none")
    } else {
        error!(NotFound, "unknown {what} {typed:?}; nearest: {nearest}")
    }
}

/// At most `most` characters of the text, with a mark where it was cut.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
