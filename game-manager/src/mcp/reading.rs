//! What a client can offer its user besides tools: the prompt that starts a game, and texts to read.

use super::menu::Menu;
use rmcp::model::{JsonObject, Prompt, PromptArgument, Resource};
use spec::input::{shorten, tidy};

const PLAY: &str = "play";
const CHOICES: [(&str, &str); 2] = [("opponent", "Such as Sparring Normal"), ("map", "Such as Practice Hills")];
const HELP: &str = "zk://help";
const SCRIPT_API: &str = "zk://script-api";

pub fn prompts() -> Vec<Prompt> {
    let arguments = CHOICES.map(|(name, about)| PromptArgument::new(name).with_description(about).with_required(false));
    vec![
        Prompt::new(PLAY, Some("Start a local game, and play it to the end"), Some(arguments.into()))
            .with_title("Play a game"),
    ]
}

pub fn prompt(name: &str, arguments: &JsonObject, menu: &Menu) -> Option<String> {
    if name != PLAY {
        return None;
    }
    let chosen =
        CHOICES.iter().filter_map(|(name, _)| Some((name, shorten(&tidy(arguments.get(*name)?.as_str()?), 100))));
    let chosen: JsonObject =
        chosen.filter(|(_, value)| !value.is_empty()).map(|(name, value)| ((*name).into(), value.into())).collect();
    Some(format!(
        "Win a game. Call lobby_start_game with {}, and play on until the report says that the game is over. Tell me in a \
         line now and then how it stands. You need not call game_help; this is what it says:\n\n{}",
        serde_json::Value::from(chosen),
        menu.help()
    ))
}

pub fn resources(menu: &Menu) -> Vec<Resource> {
    let text = |uri, name, about| Resource::new(uri, name).with_description(about).with_mime_type("text/plain");
    let mut all = vec![text(HELP, "help", "How to play well, and the rarer orders")];
    all.extend(menu.rules.scripts.then(|| text(SCRIPT_API, "script-api", "What a script can read and order")));
    all
}

pub fn resource(uri: &str, menu: &Menu) -> Option<String> {
    match uri {
        HELP => Some(menu.help()),
        SCRIPT_API if menu.rules.scripts => Some(crate::sandbox::API.into()),
        _ => None,
    }
}
