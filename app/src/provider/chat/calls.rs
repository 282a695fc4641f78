//! Puts streamed tool calls together, however the server numbers, cuts or repeats them.

use super::pieces::join_fields;
use crate::provider::{Call, Failure, MOST_BLOCKS, too_many_parts};
use serde_json::{Map, Value};

/// Mistral takes ids of no other length.
const ID_LENGTH: usize = 9;

#[derive(Default)]
pub struct Calls(Vec<Draft>);

#[derive(Default)]
struct Draft {
    index: Option<u64>,
    call: Call,
    /// Such as a thought signature.
    extras: Map<String, Value>,
}

fn whole_object(arguments: &str) -> Option<Value> {
    if arguments.trim_end().ends_with('}') { serde_json::from_str(arguments).ok() } else { None }
}

impl Draft {
    /// Whether a piece under this draft's index belongs to another call all the same.
    fn is_ended_by(&self, piece: &Call) -> bool {
        let Call { id, tool, arguments, .. } = &self.call;
        if piece.tool.is_empty() || tool.is_empty() {
            return false;
        }
        let has_other_id = !id.is_empty() && !piece.id.is_empty() && *id != piece.id;
        let is_same_id = !id.is_empty() && *id == piece.id;
        let has_other_arguments =
            whole_object(arguments).is_some_and(|own| whole_object(&piece.arguments) != Some(own));
        *tool != piece.tool || has_other_id || (has_other_arguments && !is_same_id)
    }

    fn add(&mut self, piece: Call) {
        let Call { id, tool, arguments, .. } = &mut self.call;
        for (field, value) in [(id, piece.id), (tool, piece.tool)] {
            if field.is_empty() {
                *field = value;
            }
        }
        // Some send the arguments again, whole, or send `{}` before them.
        if piece.arguments.trim_start().starts_with('{') && whole_object(arguments).is_some() {
            if piece.arguments.trim() == "{}" {
                return;
            }
            arguments.clear();
        }
        *arguments += &piece.arguments;
    }
}

impl Calls {
    pub fn add(&mut self, sent: &Value) -> Result<(), Failure> {
        let text = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let (index, function) = (sent["index"].as_u64(), &sent["function"]);
        let (id, tool, arguments) = (text(&sent["id"]), text(&function["name"]), text(&function["arguments"]));
        let piece = Call { id, tool, arguments, ..Call::default() };
        let drafts = &mut self.0;
        let by_id =
            drafts.iter().rposition(|draft| !piece.id.is_empty() && draft.call.id == piece.id && draft.index == index);
        let found = by_id.or_else(|| drafts.iter().rposition(|draft| index.is_none() || draft.index == index));
        let place = found.filter(|&place| !drafts[place].is_ended_by(&piece)).unwrap_or(drafts.len());
        if place >= MOST_BLOCKS {
            return Err(too_many_parts());
        }
        if place == drafts.len() {
            drafts.push(Draft { index, ..Draft::default() });
        }
        drafts[place].add(piece);
        let fields = sent.as_object().into_iter().flatten();
        let extras = fields.filter(|(name, _)| !["index", "id", "type", "function"].contains(&name.as_str()));
        join_fields(&mut drafts[place].extras, extras);
        Ok(())
    }

    /// Each with an id of its own, and the further fields that came with it.
    pub fn finish(self) -> (Vec<Call>, Vec<Map<String, Value>>) {
        let (mut calls, mut all_extras) = (Vec::<Call>::new(), Vec::new());
        for Draft { mut call, extras, .. } in self.0.into_iter().filter(|draft| !draft.call.tool.is_empty()) {
            if call.id.is_empty() || calls.iter().any(|earlier| earlier.id == call.id) {
                call.id = std::iter::repeat_with(fastrand::alphanumeric).take(ID_LENGTH).collect();
            }
            if let Ok(encoded_once) = serde_json::from_str::<String>(&call.arguments) {
                call.arguments = encoded_once;
            }
            calls.push(call);
            all_extras.push(extras);
        }
        (calls, all_extras)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    #[derive(Debug, Clone, Copy, PartialEq)]
    enum Form {
        Pieces,
        Object,
        EncodedTwice,
        PiecesThenWhole,
        EmptyThenPieces,
    }

    fn pieces(arguments: &Value, form: Form, length: usize) -> Vec<Value> {
        let whole = arguments.to_string();
        let cut = |text: &str| -> Vec<Value> {
            text.chars().collect::<Vec<_>>().chunks(length).map(|piece| String::from_iter(piece).into()).collect()
        };
        match form {
            Form::Pieces => cut(&whole),
            Form::Object => vec![arguments.clone()],
            Form::EncodedTwice => cut(&json!(whole).to_string()),
            Form::PiecesThenWhole => [cut(&whole), vec![whole.into()]].concat(),
            Form::EmptyThenPieces => [vec!["{}".into()], cut(&whole)].concat(),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn calls_survive_any_numbering_and_any_cutting(
            texts in prop::collection::vec("[a{}\"é ]{0,6}", 1..4),
            form in prop::sample::select(vec![Form::Pieces, Form::Object, Form::EncodedTwice, Form::PiecesThenWhole, Form::EmptyThenPieces]),
            length in 1..9usize,
            numbering in 0..3u8,
            has_ids: bool,
        ) {
            // Nothing would tell such calls apart.
            prop_assume!(has_ids || numbering == 0 || form != Form::EncodedTwice);
            let meant: Vec<Value> = texts.iter().enumerate().map(|(number, text)| json!({"n": number, "list": [{"text": text}]})).collect();
            let mut calls = Calls::default();
            for (number, arguments) in meant.iter().enumerate() {
                for (place, piece) in pieces(arguments, form, length).into_iter().enumerate() {
                    let index = [json!(number), json!(0), Value::Null][usize::from(numbering)].clone();
                    let (id, name) = ((place == 0 && has_ids).then(|| format!("id{number}")), (place == 0).then_some("tool"));
                    calls.add(&json!({"index": index, "id": id, "function": {"name": name, "arguments": piece}})).unwrap();
                }
            }
            let read: Vec<Value> = calls.finish().0.iter().map(|call| serde_json::from_str(&call.arguments).unwrap()).collect();
            prop_assert_eq!(read, meant);
        }
    }
}
