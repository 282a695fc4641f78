//! The request `game/step`.

use super::client::Client;
use crate::game::report::arrays;
use crate::session::{Caller, SeatRef};
use serde_json::Value;
use spec::command::{Command, GivenCommand, Receipt};
use spec::input::{Utterance, answered_objects};
use spec::step::{Step, Stepped};
use spec::tools::Wait;
use spec::{ErrorKind, Result, error};

pub async fn run(client: &Client, caller: &Caller, mut step: Step) -> Result<Stepped> {
    let seat = client.services.manager.seat_for(caller, step.game.as_deref())?;
    let sizes = step.arrays.map(arrays::check).transpose()?;
    let mut commands = given(step.commands.take());
    if !step.actions.is_empty() {
        let sizes = sizes.ok_or_else(|| error!(Invalid, "`actions` needs `arrays`, in whose terms they are"))?;
        let actions = std::mem::take(&mut step.actions).into_iter();
        let meant = seat.read(move |game| {
            Ok(actions.filter_map(|action| arrays::command(&game.world, sizes, action)).collect::<Vec<_>>())
        });
        commands.extend(meant.await?.into_iter().map(GivenCommand::new));
    }
    for given in commands.iter_mut().filter(|given| step.seconds > 0.0 && given.command == Ok(Command::Pause)) {
        given.command = Err(error!(Forbidden, "a step lets game time pass, so it cannot stop the clock"));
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

/// What cannot be read is one command that is refused, so that the step goes on whatever a model has written.
fn given(commands: Value) -> Vec<GivenCommand> {
    let typed = match commands {
        Value::String(text) => {
            let Utterance { thoughts, answer } = Utterance::of(&text);
            if answer.is_empty() && !thoughts.is_empty() {
                let why = error!(Invalid, "the text has only thoughts, and no answer after them");
                return vec![GivenCommand { typed: answer.into(), command: Err(why) }];
            }
            answer.into()
        }
        other => other,
    };
    listed(&typed).and_then(GivenCommand::list).unwrap_or_else(|why| vec![GivenCommand { typed, command: Err(why) }])
}

fn listed(commands: &Value) -> Result<Vec<Value>> {
    Ok(match commands {
        Value::Null => Vec::new(),
        Value::Array(commands) => commands.clone(),
        Value::String(text) if text.is_empty() => Vec::new(),
        Value::String(text) => {
            let found = answered_objects(text).unwrap_or_else(|| Ok(vec![commands.clone()]))?;
            match &found[..] {
                [wrapper] if wrapper["commands"].is_array() => listed(&wrapper["commands"])?,
                _ => found,
            }
        }
        command => vec![command.clone()],
    })
}

/// Orders for a game that has just ended are no mistake.
async fn give(seat: &SeatRef, caller: &Caller, commands: Vec<GivenCommand>) -> Result<Vec<Receipt>> {
    if commands.is_empty() {
        return Ok(Vec::new());
    }
    match seat.command(caller, commands).await {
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

    fn read(text: &str) -> Vec<Result<Command>> {
        given(text.into()).into_iter().map(|given| given.command).collect()
    }

    #[test]
    fn commands_are_found_in_a_models_answer() {
        let (skip, resign) = (json!({"type": "skip", "units": [1, 2]}), json!({"type": "resign"}));
        let answers = [
            format!("<think>Perhaps\n{resign}\n</think>At [3, 4] I [think]:\n```json\n[{skip}]\n```"),
            json!({"commands": [skip]}).to_string(),
        ];
        assert!(answers.iter().all(|answer| read(answer) == [Command::parse(&skip)]));
        assert!(read("I wait: []").is_empty() && read(" ").is_empty());
    }

    #[test]
    fn text_that_cannot_be_read_is_one_refusal() {
        let resign = json!({"type": "resign"});
        let causes = [
            ("attack!".to_owned(), "must be an object"),
            (format!("<think>Perhaps {resign}"), "only thoughts"),
            (format!("[{resign},]"), "broken"),
            (json!(vec![resign; 1001]).to_string(), "at most 1000"),
        ];
        for (text, cause) in causes {
            assert!(matches!(&read(&text)[..], [Err(why)] if why.message.contains(cause)), "{cause}");
        }
    }
}
