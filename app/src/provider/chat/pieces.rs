//! Joins the pieces of fields that we do not know, such as reasoning and its signatures, which must go back whole.

use serde_json::{Map, Value};

/// Fields that come a few words at a time, so that a piece may well equal all that came before it.
const PROSE: [&str; 7] = ["content", "text", "thinking", "summary", "reasoning", "reasoning_content", "reasoning_text"];

pub fn join_fields<'a>(whole: &mut Map<String, Value>, pieces: impl Iterator<Item = (&'a String, &'a Value)>) {
    for (name, piece) in pieces.filter(|(_, piece)| !piece.is_null()) {
        match (whole.entry(name).or_insert(Value::Null), piece) {
            (Value::String(so_far), Value::String(more)) if PROSE.contains(&name.as_str()) || so_far != more => {
                *so_far += more
            }
            (Value::Object(so_far), Value::Object(more)) => join_fields(so_far, more.iter()),
            (Value::Array(so_far), Value::Array(more)) => join_items(so_far, more),
            (so_far, _) => *so_far = piece.clone(),
        }
    }
}

/// An item goes on from the last if nothing sets the two apart. Some servers give every item the index 0.
pub fn join_items(whole: &mut Vec<Value>, pieces: &[Value]) {
    for piece in pieces {
        match (whole.last_mut(), piece) {
            (Some(Value::Object(last)), Value::Object(more)) if continues(last, more) => join_fields(last, more.iter()),
            _ => whole.push(piece.clone()),
        }
    }
}

fn continues(last: &Map<String, Value>, piece: &Map<String, Value>) -> bool {
    let given =
        |item: &Map<String, Value>, name| item.get(name).filter(|value| !value.is_null() && *value != "").cloned();
    let differ = |name| given(last, name).zip(given(piece, name)).is_some_and(|(one, other)| one != other);
    let is_sealed = given(last, "data").is_some() || given(last, "signature").is_some();
    !is_sealed && !["type", "index", "id"].into_iter().any(differ)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn prose_is_joined_constants_stay_and_each_signed_block_is_whole() {
        let thought =
            |more: Value| json!({"details": [{"type": "text", "index": 0, "text": more[0], "signature": more[1]}]});
        let sealed = |data| json!({"type": "encrypted", "index": 0, "data": data});
        let pieces = [
            json!({"reasoning": "ha", "channel": "analysis", "refusal": null}),
            json!({"reasoning": "ha", "channel": "analysis"}),
            thought(json!(["Let ", ""])),
            thought(json!(["me", null])),
            thought(json!([null, "signed"])),
            json!({"details": [sealed("a"), sealed("b")]}),
        ];
        let mut whole = Map::new();
        for piece in &pieces {
            join_fields(&mut whole, piece.as_object().unwrap().iter());
        }
        let details = json!([thought(json!(["Let me", "signed"]))["details"][0], sealed("a"), sealed("b")]);
        assert_eq!(Value::from(whole), json!({"reasoning": "haha", "channel": "analysis", "details": details}));
    }
}
