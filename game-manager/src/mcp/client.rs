//! One connected client: who it is, what it has been admitted to, and how it can be woken.

use super::feed::{Nudge, Style};
use super::feeds::Feeds;
use super::mcpl::Host;
use super::menu::{self, Menu};
use super::names;
use super::peer::Peer;
use super::services::Services;
use crate::manager::{AgentId, AgentNews};
use crate::net::auth::Scope;
use crate::session::{Caller, SeatRef};
use serde_json::{Value, json};
use spec::Result;
use spec::observation::Status;
use spec::steering::{AGENT_CAPABILITY, AgentOffer, CONTROL_METHOD};
use spec::tools::IDENTITY_CAPABILITY;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Copy, PartialEq)]
pub enum TransportKind {
    Stdio {
        claude_channel: bool,
    },
    /// TCP or WebSocket.
    Socket,
    Http,
}

pub struct Client {
    pub services: Arc<Services>,
    pub transport: TransportKind,
    /// Fires when the client will send no more.
    pub gone: CancellationToken,
    scope: OnceLock<Scope>,
    name: OnceLock<Name>,
    push: OnceLock<Push>,
    /// Set if the client takes `agent/control`.
    agent: OnceLock<(AgentId, AgentOffer)>,
}

/// A declared name goes on holding the clock between connections; a lent one does not.
enum Name {
    Declared(Caller),
    Lent(Caller),
}

enum Push {
    Mcpl(Arc<Host>),
    Claude(Mutex<Feeds>),
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(Name::Lent(caller)) = self.name.get()
            && self.services.names.take_back(&caller.name)
        {
            self.services.manager.part(&caller.name);
        }
    }
}

impl Client {
    pub fn new(services: Arc<Services>, transport: TransportKind) -> Arc<Self> {
        let (gone, scope, name, push, agent) = Default::default();
        Arc::new(Self { services, transport, gone, scope, name, push, agent })
    }

    /// The first scope stands.
    pub fn admit(&self, scope: Scope) {
        self.scope.get_or_init(|| scope);
    }

    /// `None` until it has been admitted, and over HTTP, where each request shows its own token.
    pub fn scope(&self) -> Option<&Scope> {
        self.scope.get()
    }

    /// Reads the params of `initialize`.
    pub fn greet(&self, params: &Value, peer: &Arc<Peer>) -> Result<()> {
        let caller =
            self.identify(&params["capabilities"], params["clientInfo"]["name"].as_str().unwrap_or_default())?;
        let experimental = &params["capabilities"]["experimental"];
        if let Some(offer) = experimental.get(AGENT_CAPABILITY) {
            let offer = serde_json::from_value(offer.clone()).unwrap_or_default();
            self.agent.get_or_init(|| (self.attach(&caller, offer, Arc::clone(peer)), offer));
        }
        let (peer, gone) = (Arc::clone(peer), self.gone.clone());
        if experimental["mcpl"].is_object() {
            self.push.get_or_init(|| Push::Mcpl(Host::start(Arc::clone(&self.services), caller, peer, params, gone)));
        } else if self.transport == (TransportKind::Stdio { claude_channel: true }) {
            self.push.get_or_init(|| Push::Claude(Mutex::new(Feeds::new(caller, peer, Style::Claude, gone))));
        }
        Ok(())
    }

    fn attach(&self, caller: &Caller, offer: AgentOffer, peer: Arc<Peer>) -> AgentId {
        let (manager, gone) = (Arc::clone(&self.services.manager), self.gone.clone());
        let (id, mut controls) = manager.attach(caller.name.clone(), offer.state);
        if let Some(seat) = &caller.seat {
            manager.note_agent(id, seat.clone(), AgentNews::None);
        }
        tokio::spawn(async move {
            while let Some(Some(control)) = gone.run_until_cancelled(controls.recv()).await {
                gone.run_until_cancelled(peer.notify(CONTROL_METHOD, json!(control))).await;
            }
            manager.detach(id);
        });
        id
    }

    /// If it is an agent, the dashboard shows it in this game.
    pub fn note_agent(&self, seat: &SeatRef, news: AgentNews) {
        if let Some((id, _)) = self.agent.get() {
            self.services.manager.note_agent(*id, seat.id(), news);
        }
    }

    /// The first identity stands.
    pub fn identify(&self, capabilities: &Value, client_name: &str) -> Result<Caller> {
        let declared =
            capabilities["experimental"].get(IDENTITY_CAPABILITY).cloned().map(names::declared).transpose()?;
        let (Name::Declared(caller) | Name::Lent(caller)) = self.name.get_or_init(|| match declared {
            Some(caller) => Name::Declared(caller),
            // An HTTP session lingers after its client has gone, so it cannot keep a name to itself.
            None => Name::Lent(self.services.names.lend(client_name, self.transport == TransportKind::Http)),
        });
        Ok(Caller { seat: self.scope().and_then(|scope| scope.seat.clone()), ..caller.clone() })
    }

    /// `bound_seat` is the one that its token is for.
    pub fn menu(&self, bound_seat: Option<&str>) -> Menu {
        let seat = bound_seat.and_then(|seat| self.services.manager.seat(Some(seat)).ok());
        let manages_games = self.agent.get().is_some_and(|(_, offer)| offer.manages_games);
        Menu {
            rules: seat.map(|seat| seat.settings().setup.rules).unwrap_or_default(),
            is_managed: manages_games,
            is_bound: bound_seat.is_some(),
            may_pause: !manages_games && bound_seat.is_none(),
            lists_lobby: bound_seat.is_none() && self.services.lobby.is_in_use(),
            about_pushes: match self.push.get() {
                Some(Push::Mcpl(_)) => menu::FOR_MCPL,
                Some(Push::Claude(_)) => menu::FOR_CLAUDE,
                None => "",
            },
        }
    }

    /// What we offer it under `capabilities.experimental`.
    pub fn offer(&self) -> Value {
        match self.push.get() {
            Some(Push::Mcpl(host)) => json!({"mcpl": host.manifest}),
            Some(Push::Claude(_)) => json!({"claude/channel": {}}),
            None => Value::Null,
        }
    }

    pub fn host(&self) -> Option<&Arc<Host>> {
        match self.push.get() {
            Some(Push::Mcpl(host)) => Some(host),
            _ => None,
        }
    }

    /// Tells the game's feed, if this client has one, what the client is doing.
    pub async fn nudge(&self, seat: &SeatRef, nudge: Nudge) {
        self.note_agent(seat, AgentNews::None);
        match self.push.get() {
            Some(Push::Mcpl(host)) => host.nudge(seat, nudge).await,
            Some(Push::Claude(feeds)) => {
                let (mut feeds, game) = (feeds.lock().unwrap_or_else(PoisonError::into_inner), seat.summary());
                if game.status != Status::Over || feeds.is_running(&game.game) {
                    feeds.nudge(seat, Some(nudge));
                }
            }
            None => {}
        }
    }

    /// What to tell an MCPL host whose settings leave it without digests.
    pub async fn lack(&self) -> Option<&'static str> {
        self.host()?.lack().await
    }

    pub async fn is_pushed(&self, seat: &SeatRef) -> bool {
        match self.push.get() {
            Some(Push::Mcpl(host)) => host.pushes(seat).await,
            push => push.is_some(),
        }
    }
}
