//! What each tool does.

use super::menu;
use crate::game::participant::{Bookmark, Wake};
use crate::game::report::{self, text::fit};
use crate::session::{Caller, Manager, SeatRef, to_json};
use base64::Engine;
use rmcp::model::ContentBlock;
use serde_json::{Value, json};
use spec::command::{Receipt, Receipts};
use spec::ids::{SECOND, clock_time};
use spec::input::{parse, unknown, word};
use spec::observation::Listing;
use spec::tools::{self, Clock, Format, MapFormat, Rights};
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// Leaves time to answer within the 25 s that the least patient host allows.
const WALL_TIME: Duration = Duration::from_secs(20);

pub struct Call<'a> {
    manager: &'a Manager,
    caller: Caller,
    cancellations: [CancellationToken; 2],
    deadline: Instant,
    /// Set if the call moved the caller's place in the events: where it was.
    pub reported: Option<(SeatRef, Bookmark)>,
}

type Text = Result<String, String>;

impl<'a> Call<'a> {
    pub fn new(manager: &'a Manager, caller: Caller, cancellations: [CancellationToken; 2]) -> Self {
        Self { manager, caller, cancellations, deadline: Instant::now() + WALL_TIME, reported: None }
    }

    pub async fn run(&mut self, tool: &str, arguments: Value) -> Result<Vec<ContentBlock>, String> {
        let text = match tool {
            "lobby_start_game" => self.start(parse(arguments)?).await,
            "game_command" => self.command(parse(arguments)?).await,
            "game_wait" => self.wait(parse(arguments)?).await,
            "game_observe" => self.observe(parse(arguments)?).await,
            "wake_set_conditions" => self.set_wake(parse(arguments)?).await,
            "game_catalog" => self.catalog(parse(arguments)?).await,
            "game_map" => return self.map(parse(arguments)?).await,
            "game_list" => self.list(parse(arguments)?).await,
            "game_stop" => self.stop(parse(arguments)?).await,
            _ => Err(unknown("tool", tool, menu::tools().iter().map(|tool| &tool.name))),
        };
        Ok(vec![ContentBlock::text(text?)])
    }

    fn seat(&self, target: &tools::Target) -> Result<(SeatRef, Caller), String> {
        Ok((self.manager.seat(target.game.as_deref())?, self.caller.clone()))
    }

    fn needs_full_rights(&self) -> Result<(), String> {
        if self.caller.rights == Rights::Command {
            Ok(())
        } else {
            Err("only a participant who commands a whole seat may do that".into())
        }
    }

    /// Waits within the call's wall time, then reports. A cancelled call leaves the events unread.
    async fn report_after(&mut self, seat: SeatRef, woken: oneshot::Receiver<String>, format: Format) -> Text {
        let [cancelled, gone] = &self.cancellations;
        let woke = tokio::select! {
            biased;
            () = cancelled.cancelled() => return Err("cancelled".into()),
            () = gone.cancelled() => return Err("cancelled: the client closed its connection".into()),
            woke = tokio::time::timeout_at(self.deadline, woken) => woke.ok().and_then(Result::ok),
        };
        let caller = self.caller.clone();
        let (text, place) = seat.with(move |session, index| session.report(index, &caller, woke, format)).await??;
        self.reported = Some((seat, place));
        Ok(text)
    }

    async fn start(&mut self, request: tools::StartGame) -> Text {
        self.needs_full_rights()?;
        let (seat, caller) = (self.manager.start(&request, Clock::Lockstep).await?, self.caller.clone());
        let started = seat.with(move |session, index| {
            session.enrol(index, &caller).map(|()| session.wait_for_change(index, &caller))
        });
        let woken = started.await??;
        self.report_after(seat, woken, request.format).await
    }

    async fn wait(&mut self, request: tools::Wait) -> Text {
        let ((seat, caller), format) = (self.seat(&request.target)?, request.target.format);
        let woken = seat.with(move |session, index| session.wait(index, &caller, &request)).await??;
        self.report_after(seat, woken, format).await
    }

    async fn stop(&mut self, request: tools::Target) -> Text {
        self.needs_full_rights()?;
        let (seat, caller) = self.seat(&request)?;
        let stopped = seat.with(move |session, index| {
            session.stop("stopped with game_stop");
            session.wait_for_change(index, &caller)
        });
        let woken = stopped.await?;
        self.report_after(seat, woken, request.format).await
    }

    async fn command(&self, request: tools::Commands) -> Text {
        let ((seat, caller), format) = (self.seat(&request.target)?, request.target.format);
        let receipts = seat.with(move |session, index| session.command(index, &caller, &request.commands)).await??;
        Ok(match format {
            Format::Json => to_json(&Receipts { receipts }),
            Format::Text => receipts_text(&receipts),
        })
    }

    async fn observe(&self, request: tools::Observe) -> Text {
        let (seat, caller) = self.seat(&request.target)?;
        seat.with(move |session, index| session.observe(index, &caller, &request)).await?
    }

    async fn set_wake(&self, request: tools::SetWake) -> Text {
        let ((seat, caller), format) = (self.seat(&request.target)?, request.target.format);
        let Wake { events, timeout, value_lost } =
            seat.with(move |session, index| session.set_wake(index, &caller, &request)).await??;
        let seconds = timeout as f32 / SECOND as f32;
        if format == Format::Json {
            return Ok(to_json(&json!({"events": events, "timeout_s": seconds, "value_lost": value_lost})));
        }
        let loss = value_lost.map(|value| format!("{value} value lost"));
        let causes: Vec<String> = events.iter().map(word).chain(loss).chain(["game over".into()]).collect();
        Ok(format!("You wake on {}, or after {seconds} s.", causes.join(", ")))
    }

    async fn catalog(&self, request: tools::Catalog) -> Text {
        let (seat, _) = self.seat(&request.target)?;
        let listed = seat.with(move |session, index| {
            let world = &session.game(index)?.world;
            let kinds = report::catalog::matching(world, request.name.as_deref())?;
            Ok(match request.target.format {
                Format::Json => to_json(&report::catalog::json(&world.board.catalog, &kinds)),
                Format::Text => report::catalog::text(&kinds),
            })
        });
        listed.await?
    }

    async fn map(&self, request: tools::Map) -> Result<Vec<ContentBlock>, String> {
        let seat = self.manager.seat(request.game.as_deref())?;
        let drawn = seat.with(move |session, index| {
            let game = session.game(index)?;
            Ok(match request.format {
                MapFormat::Text => vec![ContentBlock::text(report::map::text(game))],
                MapFormat::Json => {
                    let map = json!({"text": report::map::text(game), "metal_spots": report::json::spots(&game.world)});
                    vec![ContentBlock::text(to_json(&map))]
                }
                MapFormat::Png => {
                    let png = report::picture::png(game).map_err(|error| error.to_string())?;
                    let image = ContentBlock::image(base64::prelude::BASE64_STANDARD.encode(png), "image/png");
                    vec![image, ContentBlock::text(report::picture::LEGEND)]
                }
            })
        });
        drawn.await?
    }

    async fn list(&self, request: tools::List) -> Text {
        let listing = self.manager.list().await?;
        Ok(if request.format == Format::Json { to_json(&listing) } else { listing_text(&listing) })
    }
}

/// In a long list the refusals come first, so that none is cut off.
fn receipts_text(receipts: &[Receipt]) -> String {
    const LONG: usize = 20;
    let mut numbered: Vec<_> = (1..).zip(receipts).collect();
    if receipts.len() > LONG {
        numbered.sort_by_key(|(_, receipt)| (receipt.ok, receipt.warnings.is_empty()));
    }
    let lines = numbered.into_iter().map(|(number, receipt): (u32, _)| {
        let said = receipt.error.as_ref().or(receipt.detail.as_ref()).map_or("", String::as_str);
        let warnings: String = receipt.warnings.iter().map(|warning| format!(". Note: {warning}")).collect();
        format!("{number} {} {said}{warnings}", if receipt.ok { "ok" } else { "REFUSED" })
    });
    if receipts.is_empty() {
        "No commands were given.".into()
    } else {
        fit(lines, "format \"json\" returns every receipt")
    }
}

fn listing_text(listing: &Listing) -> String {
    let games = listing.games.iter().map(|game| {
        let state =
            game.result.as_ref().map_or_else(|| word(game.status), |result| format!("over, {}", word(result.outcome)));
        format!(
            "Game {}: {} on {} against {}, at {}, {state}",
            game.game,
            game.archive,
            game.map,
            game.opponent,
            clock_time(game.frame)
        )
    });
    let none = listing.games.is_empty().then(|| "No game has been started.".to_owned());
    let installed = &listing.installed;
    let archives = installed
        .games
        .iter()
        .map(|game| format!("Installed: {}; opponents: {}", game.name, game.opponents.join(", ")));
    let engine = format!("Engine: {}", installed.engines.first().map_or("none found", String::as_str));
    let maps = installed.maps.chunks(10).map(|maps| format!("Maps: {}", maps.join(", ")));
    fit(games.chain(none).chain(archives).chain([engine]).chain(maps), "format \"json\" lists all")
}
