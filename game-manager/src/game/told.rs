//! What a reader has been told of the state, so that a report repeats none of it.

use spec::{Frame, SECOND};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// More than a report has topics.
const MOST_TOPICS: usize = 32;

/// One line about the state.
pub struct Topic {
    /// What it is about. A line with a new subject is told at once.
    subject: u64,
    /// A line is told again when this has changed, and its pause is over.
    gist: u64,
    pause: Frame,
    text: String,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// For a line whose figures are always changing.
pub fn without_figures(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

impl Topic {
    /// It is told again after any change, but at most once in `pause_s`.
    pub fn new(subject: impl Hash, pause_s: Frame, text: String) -> Self {
        Self { subject: hash(subject), gist: hash(&text), pause: pause_s * SECOND, text }
    }

    /// Only a change in this counts.
    pub fn by(self, gist: impl Hash) -> Self {
        Self { gist: hash(gist), ..self }
    }
}

/// The subject, gist and time of each topic as it was last told.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Told([(u64, u64, Frame); MOST_TOPICS]);

impl Told {
    /// The lines that are news, and what the reader then knows.
    pub fn news(&self, topics: Vec<Topic>, now: Frame) -> (Vec<String>, Self) {
        let (mut lines, mut known) = (Vec::new(), Vec::new());
        for Topic { subject, gist, pause, text } in topics {
            let still_holds = |told: &(u64, u64, Frame)| told.0 == subject && (told.1 == gist || now < told.2 + pause);
            known.push(self.0.into_iter().find(still_holds).unwrap_or_else(|| {
                lines.push(text);
                (subject, gist, now)
            }));
        }
        (lines, Self(std::array::from_fn(|index| known.get(index).copied().unwrap_or_default())))
    }
}
