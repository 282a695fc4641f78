//! What a lesson says, less its letter case, punctuation, plurals and filler. One other word or sign can reverse advice,
//! so two lessons are merged only if this is all that they differ in; a review confirms those that it would word otherwise.

use regex::Regex;
use spec::input::tidy;
use std::sync::LazyLock;

const FILLERS: [&str; 10] = ["a", "an", "the", "your", "you", "of", "is", "it", "and", "so"];

static TERM: LazyLock<Regex> = LazyLock::new(|| {
    let terms = r#"(?x)
        (?:\B-)? (?:\B\.)? \d+ (?:[.,:]\d+)*  # A number or a time, with its sign.
        | \w+
        | != | !\b | ->
        | [^\s.,;:!?"`“”«»…—。，、-]          # Any sign but the punctuation of a sentence.
    "#;
    Regex::new(terms).expect("the pattern is sound")
});

pub fn gist(text: &str) -> Vec<String> {
    let plain = tidy(text).to_lowercase().replace(['\'', '‘', '’', '_'], "").replace(['−', '–'], "-");
    let terms = TERM.find_iter(&plain).map(|term| term.as_str());
    // Further on, it may be the difference between "do not" and "do not always".
    let meant = terms.skip_while(|term| *term == "always").filter(|term| !FILLERS.contains(term));
    meant.map(|term| singular(term).to_owned()).collect()
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with('s')).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_that_changes_nothing_is_one_lesson() {
        let pairs = [
            ("Always build the second Caretaker, first!", "build second caretakers first"),
            ("Attack if odds > 1.5.", "attack if odds>1.5"),
            ("Don’t use `fall_back` with anti-air", "Dont use fallback with anti air"),
            ("Expand at −5 energy", "Expand at -5 energy"),
            ("Wait 30s", "Wait 30 s"),
        ];
        for (one, other) in pairs {
            assert_eq!(gist(one), gist(other));
        }
    }

    #[test]
    fn each_sign_and_small_word_that_matters_tells_lessons_apart() {
        let endings = [
            "> 1.5",
            "< 1.5",
            ">= 1.5",
            "= 1.5",
            "!= 1.5",
            "≤ 1.5",
            "≥ 1.5",
            "-> 1.5",
            "1.5",
            "15",
            "1:5",
            "1/5",
            "1-5",
            "1*5",
            "1+5",
            "5",
            "+5",
            "-5",
            ".5",
            "-.5",
            "5%",
            "5+",
            "~5",
            "5s",
            "idle",
            "!idle",
            "los",
            "loss",
            "not",
            "not always",
            "base",
            "to base",
            "ไม่",
            "ไม้",
        ];
        let gists: std::collections::BTreeSet<_> = endings.iter().map(|end| gist(&format!("Go {end}"))).collect();
        assert_eq!(gists.len(), endings.len(), "{gists:?}");
    }
}
