//! `game-manager doctor`: checks the set-up, by starting real games, and names the fix for each fault.

use crate::engine::install::{Install, Locations, ZERO_K, is_practice, shown_name};
use crate::game::text::some_of;
use crate::manager::Manager;
use crate::session::{Caller, Limits};
use spec::Result;
use spec::observation::Status;
use spec::setup::Clock;
use spec::tools::StartGame;

/// Gigabytes that a game of today's Zero-K takes, and one of the practice game on Spring.
const MEMORY_NEEDED: (f64, f64) = (3.5, 1.5);

fn report(verdict: &str, what: &str, text: impl std::fmt::Display) {
    println!("{verdict:<5}{what:<10}{text}");
}

/// Returns whether any game can be played.
pub async fn run(locations: Locations, limits: Limits) -> bool {
    let install = match Install::scan(&locations) {
        Ok(install) => install,
        Err(why) => {
            report("FAIL", "write-dir", why);
            return false;
        }
    };
    report("ok", "write-dir", locations.write_dir.display());
    for home in install.data_dirs.iter().skip(1) {
        report("ok", "install", home.display());
    }
    for note in install.notes() {
        report("note", "install", note);
    }
    check_memory();
    let has_engine = check_engines(&install);
    check_content(&install);
    let Ok(scratch) = tempfile::tempdir_in(&locations.write_dir) else {
        report("FAIL", "write-dir", "it cannot be written to; choose another --write-dir");
        return false;
    };
    let library = crate::library::Library { folder: scratch.path().to_owned(), lesson_tokens: 0 };
    let manager = Manager::new(locations, limits, library).keeping_matches_in(scratch.path().to_owned());
    let games = [Some("Practice"), Some("zk:stable").filter(|tag| install.game(Some(tag)).is_ok())];
    let mut playable = false;
    let games = if has_engine { games } else { [None; 2] };
    for game in games.into_iter().flatten() {
        match try_game(&manager, game).await {
            Ok(played) => {
                report("ok", "bridge", played);
                playable = true;
            }
            Err(why) => report("FAIL", "bridge", format!("{game} does not start: {why}")),
        }
    }
    if !playable {
        // The failures name logs in there.
        drop(has_engine.then(|| scratch.keep()));
    }
    println!("{}", if playable { "A game can be played." } else { "No game can be played." });
    playable
}

fn check_memory() {
    let (free, (for_zero_k, for_practice)) = (crate::system::free_memory() as f64 / 1e9, MEMORY_NEEDED);
    if free >= for_zero_k {
        return report("ok", "memory", format!("{free:.1} GB free"));
    }
    let text =
        format!("{free:.1} GB free; Zero-K needs {for_zero_k} and Practice {for_practice}. Close other programs");
    report(if free < for_practice { "FAIL" } else { "note" }, "memory", text);
}

fn check_engines(install: &Install) -> bool {
    if let Err(why) = install.program(None, true) {
        report("FAIL", "engine", why);
        return false;
    }
    for (index, engine) in install.engines.iter().enumerate() {
        let role = if index == 0 { "" } else { ", for online games that ask for it" };
        match install.version_of(engine) {
            Some(version) => report("ok", "engine", format!("{version} at {}{role}", engine.path.display())),
            None => report(
                "FAIL",
                "engine",
                format!("{} does not answer --version; {}", engine.path.display(), crate::os::SILENT_ENGINE),
            ),
        }
    }
    true
}

fn check_content(install: &Install) {
    let installed = install.listing();
    for file in &install.damaged {
        report("FAIL", if file.is_map() { "maps" } else { "game" }, file);
    }
    for game in &installed.games {
        match game.opponents.as_slice() {
            [] => report(
                "note",
                "game",
                format!("{} has no opponent; put an AI under AI/Skirmish in the install", game.name),
            ),
            opponents => report("ok", "game", format!("{}; opponents: {}", game.name, some_of(opponents, 8, ", "))),
        }
    }
    let lacks_zero_k = install.game(None).is_ok_and(|game| is_practice(&game.name));
    if lacks_zero_k && install.notes().is_empty() {
        let fix = "install it from Steam or zero-k.info and start it once, or name its folder with --spring-home";
        report("note", "game", format!("{ZERO_K} was not found; {fix}"));
    } else if !lacks_zero_k && install.usual_map().is_none() {
        report(
            "note",
            "maps",
            "TitanDuel 2.2 is missing, so the default is a practice map; play it once in Zero-K to fetch it",
        );
    }
    report("ok", "maps", some_of(&installed.maps, 5, ", "));
}

async fn try_game(manager: &Manager, game: &str) -> Result<String> {
    let began = std::time::Instant::now();
    let seat = manager.start(&StartGame { game: Some(game.into()), ..StartGame::default() }, Clock::Lockstep).await?;
    seat.wait_for_start(&Caller::named("doctor")).await?.woken().await?;
    let (loaded, seconds) = (seat.summary(), began.elapsed().as_secs_f32());
    seat.abort("the check is done");
    seat.until_over().await;
    match (loaded.status, loaded.result) {
        (Status::Over, Some(result)) => Err(spec::error!(Engine, "{}", result.reason)),
        _ => Ok(format!("{} on {} started in {seconds:.0} s", shown_name(&loaded.archive), loaded.map)),
    }
}
