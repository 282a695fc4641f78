//! The request `game/step`.

use super::client::Client;
use crate::game::report::arrays;
use crate::session::{Caller, SeatRef};
use serde_json::Value;
use spec::command::{GivenCommand, Receipt};
use spec::step::{Step, Stepped};
use spec::tools::Wait;
use spec::{ErrorKind, Result, error};

const MOST_FALSE_STARTS: usize = 20;

pub async fn run(client: &Client, caller: &Caller, mut step: Step) -> Result<Stepped> {
    let seat = client.services.manager.seat_for(caller, step.game.as_deref())?;
    let sizes = step.arrays.map(arrays::check).transpose()?;
    let mut commands = listed(step.commands.take());
    if !step.actions.is_empty() {
        let sizes = sizes.ok_or_else(|| error!(Invalid, "`actions` needs `arrays`, in whose terms they are"))?;
        let actions = std::mem::take(&mut step.actions).into_iter();
        let meant = seat.read(move |game| {
            Ok(actions.filter_map(|action| arrays::command(&game.world, sizes, action)).collect::<Vec<_>>())
        });
        commands.extend(meant.await?);
    }
    let wait = Wait { seconds: Some(step.seconds), until: Some(step.until.clone()), ..Wait::default() };
    let played = async {
        let receipts = give(&seat, caller, commands).await?;
        let woke = seat.wait(caller, wait).await?.woken().await?;
        let mut stepped = seat.stepped(caller, woke, &step).await?;
        let refusal = |(receipt, number): (&Receipt, u32)| {
            Some(format!("Command {number} was refused: {}\n", receipt.error.as_ref()?))
        };
        stepped.text.insert_str(0, &receipts.iter().zip(1..).filter_map(refusal).collect::<String>());
        Ok(Stepped { receipts, ..stepped })
    };
    tokio::select! {
        stepped = played => stepped,
        () = client.gone.cancelled() => Err(error!(Cancelled, "cancelled: the client closed its connection")),
    }
}

/// A model's answer may have prose or a code fence around its JSON. Text without any is one command that is refused.
fn listed(commands: Value) -> Vec<Value> {
    match commands {
        Value::Null => Vec::new(),
        Value::Array(commands) => commands,
        Value::String(text) if text.trim().is_empty() => Vec::new(),
        Value::String(text) => {
            let starts = text.match_indices(['[', '{']).take(MOST_FALSE_STARTS);
            let mut found =
                starts.filter_map(|(at, _)| serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok());
            let is_orders = |value: &Value| value.as_array().is_none_or(|items| items.iter().all(Value::is_object));
            match found.find(is_orders) {
                Some(mut found) if found["commands"].is_array() => listed(found["commands"].take()),
                Some(found) => listed(found),
                None => vec![text.clone().into()],
            }
        }
        command => vec![command],
    }
}

/// Orders for a game that has just ended are no mistake.
async fn give(seat: &SeatRef, caller: &Caller, commands: Vec<Value>) -> Result<Vec<Receipt>> {
    if commands.is_empty() {
        return Ok(Vec::new());
    }
    match seat.command(caller, GivenCommand::list(commands)?).await {
        Ok(ordered) => Ok(match ordered.landed {
            Some(landed) => landed.await.unwrap_or(ordered.receipts),
            None => ordered.receipts,
        }),
        Err(why) if why.kind == ErrorKind::GameOver => Ok(Vec::new()),
        Err(why) => Err(why),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn commands_are_found_in_a_models_answer() {
        let stop = json!({"type": "stop", "units": [1, 2]});
        let answers = [
            format!("{stop}"),
            format!("At [3, 4] I [think]:\n```json\n[{stop}]\n```"),
            json!({"commands": [stop]}).to_string(),
        ];
        assert!(answers.into_iter().all(|answer| listed(answer.into()) == [stop.clone()]));
        assert!(listed("I wait: []".into()).is_empty() && listed(" ".into()).is_empty());
        assert_eq!(listed("attack!".into()), ["attack!"]);
    }
}
