//! What each tool does.

use super::feed::Nudge;
use super::server::Server;
use super::{lobby, menu, texts};
use crate::game::participant::{Bookmark, Wake};
use crate::game::report;
use crate::session::{Caller, Manager, SeatRef, to_json};
use base64::Engine;
use rmcp::model::ContentBlock;
use serde_json::{Value, json};
use spec::checkpoint::CheckpointView;
use spec::command::Receipts;
use spec::ids::SECOND;
use spec::input::{parse, unknown, word};
use spec::tools::{self, Clock, Format, MapFormat};
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// Leaves time to answer within the 25 s that the least patient host allows.
const WALL_TIME: Duration = Duration::from_secs(20);

pub struct Call<'a> {
    server: &'a Server,
    pub(super) manager: &'a Manager,
    pub(super) caller: Caller,
    cancelled: CancellationToken,
    deadline: Instant,
    /// Set if the call moved the caller's place in the events: where it was.
    pub reported: Option<(SeatRef, Bookmark)>,
    /// Set if the call took one.
    pub checkpoint: Option<CheckpointView>,
}

pub type Text = Result<String, String>;

impl<'a> Call<'a> {
    pub fn new(server: &'a Server, caller: Caller, cancelled: CancellationToken) -> Self {
        let deadline = Instant::now() + WALL_TIME;
        Self { server, manager: server.manager(), caller, cancelled, deadline, reported: None, checkpoint: None }
    }

    pub async fn run(&mut self, tool: &str, arguments: Value) -> Result<Vec<ContentBlock>, String> {
        let menu = || menu::tools_for(self.server.rules_of(&self.caller));
        if self.server.rules_of(&self.caller).is_some_and(|rules| menu::is_ruled_out(tool, rules)) {
            return Err(format!("this game's rules allow no {tool}"));
        }
        let text = match tool {
            "lobby_start_game" => self.start(parse(arguments)?).await,
            "game_command" => self.command(parse(arguments)?).await,
            "game_wait" => self.wait(parse(arguments)?).await,
            "game_observe" => self.observe(parse(arguments)?).await,
            "wake_set_conditions" => self.set_wake(parse(arguments)?).await,
            "game_catalog" => self.catalog(parse(arguments)?).await,
            "game_map" => return self.map(parse(arguments)?).await,
            "game_checkpoint" => self.checkpoint(parse(arguments)?).await,
            "game_rewind" => self.rewind(parse(arguments)?).await,
            "game_script" => self.script(parse(arguments)?).await,
            "game_lessons" => self.lessons(parse(arguments)?).await,
            "game_list" => self.list(parse(arguments)?).await,
            "game_stop" => self.stop(parse(arguments)?).await,
            _ if lobby::tools().iter().any(|known| known.name == tool) => self.in_lobby(tool, arguments).await,
            _ => Err(unknown("tool", tool, menu().iter().map(|tool| &tool.name))),
        };
        Ok(vec![ContentBlock::text(text?)])
    }

    pub(super) fn seat(&self, target: &tools::Target) -> Result<(SeatRef, Caller), String> {
        Ok((self.manager.seat_for(&self.caller, target.game.as_deref())?, self.caller.clone()))
    }

    /// `None` if the call's wall time ran out first.
    pub(super) async fn within_time<T>(&self, work: impl Future<Output = T>) -> Result<Option<T>, String> {
        tokio::select! {
            biased;
            () = self.cancelled.cancelled() => Err("cancelled".into()),
            () = self.server.gone().cancelled() => Err("cancelled: the client closed its connection".into()),
            done = tokio::time::timeout_at(self.deadline, work) => Ok(done.ok()),
        }
    }

    /// Waits, then reports; the game's feed keeps quiet meanwhile. A cancelled call reads nothing.
    pub(super) async fn report_after(
        &mut self,
        seat: &SeatRef,
        woken: impl Future<Output = Text>,
        format: Format,
        then: Nudge,
    ) -> Text {
        self.server.nudge(seat, Nudge::Polling).await;
        let caller = self.caller.clone();
        let report = async {
            let woke = self.within_time(woken).await?.transpose()?;
            seat.with(move |session, index| {
                let (text, place) = session.report(index, &caller, woke, format)?;
                session.note_look(index, &caller);
                if then == Nudge::Started {
                    // The channel's first digest is to carry the first events too.
                    session.unread(index, &caller, Bookmark { briefed: session.game(index).is_ok(), ..place });
                }
                Ok::<_, String>((text, place))
            })
            .await?
        };
        let report = report.await;
        self.server.nudge(seat, then).await;
        let (text, place) = report?;
        self.reported = Some((seat.clone(), place));
        Ok(text)
    }

    async fn start(&mut self, request: tools::StartGame) -> Text {
        self.caller.needs_whole_manager()?;
        let is_host = self.server.host().is_some();
        let (usual_clock, plays) = (if is_host { Clock::Realtime } else { Clock::Lockstep }, !request.setup.referee);
        if request.setup.dry_run {
            return Ok(to_json(&self.manager.dry_run(request, usual_clock).await?));
        }
        let seat = self.manager.start(&request, usual_clock).await?;
        self.server.nudge(&seat, Nudge::Polling).await;
        let then = if is_host && self.server.is_pushed(&seat).await { Nudge::Started } else { Nudge::Polled };
        let caller = self.caller.clone();
        let started = seat.with(move |session, index| {
            let enrolled = if plays { session.enrol(index, &caller) } else { Ok(()) };
            enrolled.map(|()| session.wait_for_change(index, &caller))
        });
        self.report_after(&seat, reason(started.await??), request.format, then).await
    }

    async fn in_lobby(&self, tool: &str, arguments: Value) -> Text {
        if self.caller.seat.is_some() {
            self.caller.needs_whole_manager()?;
        }
        let lobby = self.server.lobby();
        let work = lobby::run(lobby.clone(), self.caller.clone(), tool.to_owned(), arguments);
        let answer = match tool {
            lobby::WAIT => self.within_time(work).await?,
            // A request that is half made has to be seen through, whatever becomes of the call.
            _ => self.within_time(tokio::spawn(work)).await?.transpose().map_err(|error| error.to_string())?,
        };
        if let Some(seat) = lobby.running_game().filter(|_| tool == lobby::START) {
            let is_new = seat.summary().status == spec::observation::Status::Loading && self.server.host().is_some();
            self.server.nudge(&seat, if is_new { Nudge::Started } else { Nudge::Polled }).await;
        }
        answer.ok_or("the lobby is slow, and the request is still under way; lobby_status shows how it ends")?
    }

    async fn wait(&mut self, request: tools::Wait) -> Text {
        let ((seat, caller), format) = (self.seat(&request.target)?, request.target.format);
        let woken =
            async { reason(seat.with(move |session, index| session.wait(index, &caller, &request)).await??).await };
        self.report_after(&seat, woken, format, Nudge::Polled).await
    }

    async fn stop(&mut self, request: tools::Target) -> Text {
        self.caller.needs_whole_manager()?;
        let (seat, caller) = self.seat(&request)?;
        let stopped = seat.with(move |session, index| {
            session.may_decide(index, &caller)?;
            session.stop("stopped with game_stop");
            Ok::<_, String>(session.wait_for_change(index, &caller))
        });
        self.report_after(&seat, reason(stopped.await??), request.format, Nudge::Polled).await
    }

    async fn command(&self, request: tools::Commands) -> Text {
        let ((seat, caller), format) = (self.seat(&request.target)?, request.target.format);
        let ordered = seat.with(move |session, index| session.command(index, &caller, request.commands)).await??;
        let landed = match ordered.landed {
            Some(landed) => self.within_time(landed).await?.and_then(Result::ok),
            None => None,
        };
        let receipts = landed.unwrap_or(ordered.receipts);
        self.server.nudge(&seat, Nudge::Acted).await;
        Ok(match format {
            Format::Json => to_json(&Receipts { receipts }),
            Format::Text => texts::receipts(&receipts),
        })
    }

    async fn observe(&self, request: tools::Observe) -> Text {
        let (seat, caller) = self.seat(&request.target)?;
        let seen = seat.with(move |session, index| {
            session.note_look(index, &caller);
            session.observe(index, &caller, &request)
        });
        seen.await?
    }

    async fn set_wake(&self, request: tools::SetWake) -> Text {
        let ((seat, caller), format) = (self.seat(&request.target)?, request.target.format);
        let Wake { events, timeout, value_lost, raw, once } =
            seat.with(move |session, index| session.set_wake(index, &caller, &request)).await??;
        self.server.nudge(&seat, Nudge::Sleep).await;
        let seconds = timeout as f32 / SECOND as f32;
        if format == Format::Json {
            return Ok(to_json(
                &json!({"events": events, "timeout_s": seconds, "value_lost": value_lost, "raw": raw, "once": once}),
            ));
        }
        let loss = value_lost.map(|value| format!("{value} value lost"));
        let causes: Vec<String> = events.iter().map(word).chain(loss).chain(["game over".into()]).collect();
        let next = if self.server.is_pushed(&seat).await {
            "You are asleep: end your turn"
        } else {
            "game_wait waits for that"
        };
        Ok(format!("You wake on {}, or after {seconds} s. {next}.", causes.join(", ")))
    }

    async fn catalog(&self, request: tools::Catalog) -> Text {
        let (seat, _) = self.seat(&request.target)?;
        let listed = seat.with(move |session, index| {
            let world = &session.game(index)?.world;
            let kinds = report::catalog::rows(world, request.name.as_deref(), request.against.as_deref())?;
            Ok(match request.target.format {
                Format::Json => to_json(&report::catalog::json(&world.board.catalog, &kinds)),
                Format::Text => report::catalog::text(&kinds),
            })
        });
        listed.await?
    }

    async fn map(&self, request: tools::Map) -> Result<Vec<ContentBlock>, String> {
        let seat = self.manager.seat_for(&self.caller, request.game.as_deref())?;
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
        let listing = self.manager.list(&self.caller).await?;
        Ok(if request.format == Format::Json { to_json(&listing) } else { texts::listing(&listing) })
    }
}

async fn reason(woken: oneshot::Receiver<String>) -> Text {
    woken.await.map_err(|_| "the game is gone".into())
}
