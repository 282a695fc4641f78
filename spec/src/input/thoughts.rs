//! Tells a model's answer from its thoughts, which many servers leave in the same text.

use super::embedded::json_at;

/// The marks that open and close the thoughts of one family of models or another.
const MARKS: [(&str, &str); 9] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<seed:think>", "</seed:think>"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", "<|channel|>final<|message|>"),
];

#[derive(Debug, Default, PartialEq)]
pub struct Utterance {
    pub thoughts: String,
    pub answer: String,
}

impl Utterance {
    pub fn of(text: &str) -> Self {
        let lower = text.to_ascii_lowercase();
        let last_closings = MARKS.map(|(_, close)| lower.rfind(close));
        let (mut thoughts, mut answer, mut at) = (Vec::<String>::new(), String::new(), 0);
        while let Some(next) = text[at..].chars().next() {
            let rest = &lower[at..];
            // A mark within a line that is never closed is only being spoken of.
            let opened = MARKS.iter().zip(last_closings).find(|((open, _), last_closing)| {
                rest.starts_with(open) && (*last_closing > Some(at) || answer.is_empty() || answer.ends_with('\n'))
            });
            if let Some(((open, close), _)) = opened {
                // Without its end, the model was cut off in mid-thought.
                let end = rest.find(close).unwrap_or(rest.len());
                thoughts.push(text[at + open.len()..at + end].into());
                at += rest.len().min(end + close.len());
            } else if let Some((_, close)) = MARKS.iter().find(|(_, close)| rest.starts_with(close)) {
                // The opening mark was the end of the prompt.
                thoughts.push(std::mem::take(&mut answer));
                at += close.len();
            } else {
                // A mark inside JSON is part of a string.
                let length = json_at(&text[at..]).and_then(Result::ok).map_or(next.len_utf8(), |(_, length)| length);
                let is_indent = answer.is_empty() && next.is_whitespace();
                answer += if is_indent { "" } else { &text[at..at + length] };
                at += length;
            }
        }
        let thoughts: Vec<&str> = thoughts.iter().map(|thought| thought.trim()).collect();
        Self { thoughts: thoughts.join("\n\n").trim().into(), answer }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> [String; 2] {
        let Utterance { thoughts, answer } = Utterance::of(text);
        [thoughts, answer]
    }

    #[test]
    fn thoughts_are_found_whether_or_not_both_marks_are_there() {
        for (open, close) in MARKS {
            assert_eq!(parts(&format!("\n{open}Hé?{close}\nGo.")), ["Hé?", "Go."]);
            assert_eq!(parts(&format!("Hé?\n{}Go.", close.to_uppercase())), ["Hé?", "Go."]);
            assert_eq!(parts(&format!(" {open}Hé? Go")), ["Hé? Go", ""]);
        }
        assert_eq!(parts("<think>a</think>Go<think>b</think> on."), ["a\n\nb", "Go on."]);
    }

    #[test]
    fn a_mark_that_is_only_spoken_of_stays() {
        for text in ["I write <think> first.", r#"[{"text": "<think>a</think> </think>"}]"#, "I [think] so."] {
            assert_eq!(parts(text), ["", text]);
        }
    }
}
