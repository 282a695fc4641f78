//! The requests that are for programs and not for models, and so are no tools.

use super::client::{Client, TransportKind};
use super::step;
use crate::manager::AgentNews;
use crate::session::Caller;
use crate::system::blocking;
use serde_json::{Value, json};
use spec::agent::{REPORT_METHOD, Report, ReportKind};
use spec::input::parse;
use spec::learning::PROMOTE_METHOD;
use spec::setup::{ADDRESSES_METHOD, FORFEIT_METHOD, Forfeit, NewPlayer, PLAYER_METHOD, SEAT_TOKEN_METHOD};
use spec::steering::{LINGER_METHOD, Linger};
use spec::step::STEP_METHOD;
use spec::tools::{Rights, Target};
use spec::{Result, error, fail};
use std::sync::atomic::Ordering;

/// `None` if there is no such method.
pub async fn run(client: &Client, caller: &Caller, method: &str, params: Option<Value>) -> Result<Option<Value>> {
    let (services, params) = (&client.services, params.unwrap_or(json!({})));
    let for_referee = |params| caller.needs_whole_manager().map(|()| params);
    Ok(Some(match method {
        REPORT_METHOD => {
            report(client, caller, parse(params)?).await?;
            json!({})
        }
        STEP_METHOD => json!(step::run(client, caller, parse(params)?).await?),
        PROMOTE_METHOD => {
            let (library, verdict) = (services.manager.library.clone(), parse(for_referee(params)?)?);
            json!(blocking(move || library.judge(verdict)).await?)
        }
        FORFEIT_METHOD => {
            let Forfeit { game, reason } = parse(for_referee(params)?)?;
            services.manager.seat(Some(&game))?.forfeit(caller, &reason).await?;
            json!({})
        }
        PLAYER_METHOD => {
            let NewPlayer { game, name, supervision } = parse(params)?;
            let seat = services.manager.seat_for(caller, game.as_deref())?;
            if let Some(supervision) = supervision {
                seat.submit_to(caller, supervision).await?;
            }
            seat.play_as(caller, name).await?;
            json!({})
        }
        SEAT_TOKEN_METHOD => {
            let Target { game, .. } = parse(for_referee(params)?)?;
            let token = services.auth.seat_token(&services.manager.seat(game.as_deref())?.id());
            let needless = || error!(Impossible, "without --token the manager admits its own user to everything");
            json!({"token": token.ok_or_else(needless)?})
        }
        LINGER_METHOD => json!({"lingers": linger(client, parse(params)?).await?}),
        ADDRESSES_METHOD => json!(services.addresses),
        _ => return Ok(None),
    }))
}

async fn report(client: &Client, caller: &Caller, report: Report) -> Result<()> {
    if caller.rights == Rights::Watch {
        fail!(Forbidden, "only a participant who plays or advises may report");
    }
    let seat = client.services.manager.seat_for(caller, report.game.as_deref())?;
    match report.kind {
        ReportKind::Partial => client.note_agent(&seat, AgentNews::Thinking(&report.text)),
        ReportKind::Trouble => client.note_agent(&seat, AgentNews::Trouble(&report.text)),
        kind => {
            seat.record_report(caller, report).await?;
            client.note_agent(&seat, AgentNews::Thinking(""));
            if kind != ReportKind::Discarded {
                client.note_agent(&seat, AgentNews::Trouble(""));
            }
        }
    }
    Ok(())
}

async fn linger(client: &Client, Linger { in_any_case }: Linger) -> Result<bool> {
    let (services, manager) = (&client.services, &client.services.manager);
    if !matches!(client.transport, TransportKind::Stdio { .. }) {
        fail!(Forbidden, "only the client that started the manager may ask that");
    }
    let lingers = manager.limits.can_be_supervised && (in_any_case || manager.has_had_a_browser());
    if lingers {
        services.lingers.store(true, Ordering::Relaxed);
        manager.see_client_off().await;
    }
    Ok(lingers)
}
