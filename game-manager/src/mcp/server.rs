//! One client's MCP session.

use super::feed::{Nudge, Style};
use super::feeds::Feeds;
use super::mcpl::{Host, policy};
use super::menu;
use super::names::{self, Names};
use super::peer::Peer;
use super::tools::Call;
use crate::game::participant::Bookmark;
use crate::gate::{Gate, Pass};
use crate::session::lobby::Lobby;
use crate::session::{AgentId, Caller, Manager, SeatRef};
use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use spec::agent::{REPORT_METHOD, Report, ReportKind};
use spec::learning::PROMOTE_METHOD;
use spec::observation::Status;
use spec::setup::{FORFEIT_METHOD, Forfeit, Rules, SEAT_TOKEN_METHOD};
use spec::steering::{AGENT_CAPABILITY, CONTROL_METHOD};
use spec::tools::{IDENTITY_CAPABILITY, Rights};
use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use tokio_util::sync::CancellationToken;

/// What all connections have in common.
pub struct Shared {
    pub manager: Arc<Manager>,
    pub lobby: Arc<Lobby>,
    pub names: Names,
    pub gate: Gate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Door {
    Stdio { claude_channel: bool },
    Network,
    Http,
}

/// How a client can be woken.
enum Push {
    Mcpl(Arc<Host>),
    Claude(Mutex<Feeds>),
}

#[derive(Clone)]
pub struct Server(Arc<Client>);

struct Client {
    shared: Arc<Shared>,
    door: Door,
    pass: OnceLock<Pass>,
    /// The flag is set if the name was lent, not declared.
    caller: OnceLock<(Caller, bool)>,
    push: OnceLock<Push>,
    /// Set if the client takes `agent/control`.
    agent: OnceLock<AgentId>,
    gone: CancellationToken,
    /// A cancellation can cross the answer on the wire, so the last report can be taken back.
    last_report: Mutex<Option<(RequestId, SeatRef, Bookmark)>>,
}

impl Drop for Client {
    /// A declared name goes on holding the clock between connections; a lent one does not.
    fn drop(&mut self) {
        if let Some((caller, true)) = self.caller.get()
            && self.shared.names.take_back(&caller.name)
        {
            self.shared.manager.part(&caller.name);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Server {
    pub fn new(shared: Arc<Shared>, door: Door) -> Self {
        let gone = CancellationToken::new();
        Self(Arc::new(Client {
            shared,
            door,
            pass: OnceLock::new(),
            caller: OnceLock::new(),
            push: OnceLock::new(),
            agent: OnceLock::new(),
            gone,
            last_report: Mutex::default(),
        }))
    }

    pub fn manager(&self) -> &Manager {
        &self.0.shared.manager
    }

    pub fn lobby(&self) -> &Arc<Lobby> {
        &self.0.shared.lobby
    }

    pub fn admit(&self, pass: Pass) {
        self.0.pass.get_or_init(|| pass);
    }

    pub fn is_admitted(&self) -> bool {
        self.0.pass.get().is_some()
    }

    /// Fires when the client will send no more.
    pub fn gone(&self) -> &CancellationToken {
        &self.0.gone
    }

    pub fn hang_up(&self) {
        self.0.gone.cancel();
    }

    /// Reads the params of `initialize`.
    pub fn greet(&self, params: &Value, peer: &Arc<Peer>) -> Result<(), String> {
        let Client { shared, gone, push, door, .. } = &*self.0;
        let caller =
            self.identify(&params["capabilities"], params["clientInfo"]["name"].as_str().unwrap_or_default())?;
        if let Some(declared) = params["capabilities"]["experimental"].get(AGENT_CAPABILITY) {
            self.attach(&caller, declared, peer);
        }
        let (peer, gone) = (Arc::clone(peer), gone.clone());
        if params["capabilities"]["experimental"]["mcpl"].is_object() {
            push.get_or_init(|| Push::Mcpl(Host::start(Arc::clone(shared), caller, peer, params, gone)));
        } else if *door == (Door::Stdio { claude_channel: true }) {
            push.get_or_init(|| Push::Claude(Mutex::new(Feeds::new(caller, peer, Style::Claude, gone))));
        }
        Ok(())
    }

    fn attach(&self, caller: &Caller, declared: &Value, peer: &Arc<Peer>) {
        let (manager, peer, gone) = (Arc::clone(&self.0.shared.manager), Arc::clone(peer), self.0.gone.clone());
        self.0.agent.get_or_init(|| {
            let (id, mut controls) = manager
                .attach(caller.name.clone(), serde_json::from_value(declared["state"].clone()).unwrap_or_default());
            tokio::spawn(async move {
                let forward = async {
                    while let Some(control) = controls.recv().await {
                        peer.notify(CONTROL_METHOD, json!(control)).await;
                    }
                };
                gone.run_until_cancelled(forward).await;
                manager.detach(id);
            });
            caller.seat.iter().for_each(|seat| self.manager().note_agent(id, seat.clone(), None));
            id
        });
    }

    fn note_agent(&self, seat: &SeatRef, thinking: Option<&str>) {
        self.0.agent.get().into_iter().for_each(|id| self.manager().note_agent(*id, seat.summary().game, thinking));
    }

    fn identify(&self, capabilities: &Value, client: &str) -> Result<Caller, String> {
        let declared =
            capabilities["experimental"].get(IDENTITY_CAPABILITY).cloned().map(names::declared).transpose()?;
        // An HTTP session lingers after its client has gone, so it cannot keep a name to itself.
        let lend = || (self.0.shared.names.lend(client, self.0.door == Door::Http), true);
        let (caller, _) = self.0.caller.get_or_init(|| declared.map_or_else(lend, |caller| (caller, false)));
        Ok(Caller { seat: self.0.pass.get().and_then(|pass| pass.seat.clone()), ..caller.clone() })
    }

    /// Over HTTP each request shows its own token.
    fn caller_of(&self, context: &RequestContext<RoleServer>) -> Result<Caller, String> {
        let client = context.client_info().map(|info| info.name).unwrap_or_default();
        let caller = self.identify(&json!(context.client_capabilities()), &client)?;
        if self.0.door != Door::Http {
            return Ok(caller);
        }
        let pass =
            context.extensions.get::<axum::http::request::Parts>().and_then(|parts| parts.extensions.get::<Pass>());
        Ok(Caller { seat: pass.ok_or("the request has no token")?.seat.clone(), ..caller })
    }

    /// Those of the game that it is bound to.
    pub fn rules_of(&self, caller: &Caller) -> Option<Rules> {
        Some(self.manager().seat(Some(caller.seat.as_ref()?)).ok()?.rules())
    }

    /// The same, for a request that may come before the client has said who it is.
    fn rules_in(&self, context: &RequestContext<RoleServer>) -> Option<Rules> {
        let parts = context.extensions.get::<axum::http::request::Parts>();
        let pass = parts.and_then(|parts| parts.extensions.get::<Pass>()).or(self.0.pass.get())?;
        Some(self.manager().seat(Some(pass.seat.as_ref()?)).ok()?.rules())
    }

    fn instructions(&self, rules: Option<Rules>) -> String {
        let more = match self.0.push.get() {
            Some(Push::Mcpl(_)) => menu::FOR_MCPL,
            Some(Push::Claude(_)) => menu::FOR_CLAUDE,
            None => "",
        };
        menu::instructions(rules) + more
    }

    async fn forfeit(&self, caller: &Caller, params: Option<Value>) -> Result<Value, String> {
        caller.needs_whole_manager()?;
        let (Forfeit { game, reason }, caller) = (spec::input::parse(params.unwrap_or_default())?, caller.clone());
        let seat = self.manager().seat(Some(&game))?;
        seat.with(move |session, index| {
            session.may_decide(index, &caller).and_then(|()| session.forfeit(index, &reason))
        })
        .await??;
        Ok(json!({}))
    }

    fn seat_token(&self, caller: &Caller, params: Option<Value>) -> Result<Value, String> {
        caller.needs_whole_manager()?;
        let seat = self
            .manager()
            .seat(spec::input::parse::<spec::tools::Target>(params.unwrap_or(json!({})))?.game.as_deref())?;
        let token = self.0.shared.gate.seat_token(&seat.summary().game);
        Ok(json!({"token": token.ok_or("without --token the manager admits its own user to everything")?}))
    }

    pub fn host(&self) -> Option<&Arc<Host>> {
        match self.0.push.get() {
            Some(Push::Mcpl(host)) => Some(host),
            _ => None,
        }
    }

    /// Tells the game's feed, if this client has one, what the client is doing.
    pub async fn nudge(&self, seat: &SeatRef, nudge: Nudge) {
        self.note_agent(seat, None);
        match self.0.push.get() {
            Some(Push::Mcpl(host)) => host.nudge(seat, nudge).await,
            Some(Push::Claude(feeds)) => {
                let (mut feeds, game) = (lock(feeds), seat.summary());
                if game.status != Status::Over || feeds.is_running(&game.game) {
                    feeds.nudge(seat, Some(nudge));
                }
            }
            None => {}
        }
    }

    pub async fn is_pushed(&self, seat: &SeatRef) -> bool {
        match self.0.push.get() {
            Some(Push::Mcpl(host)) => host.pushes(seat).await,
            push => push.is_some(),
        }
    }

    async fn note_report(&self, caller: Caller, params: Option<Value>) -> Result<(), String> {
        let report: Report = spec::input::parse(params.unwrap_or_default())?;
        if caller.rights == Rights::Watch {
            return Err("only a participant who plays or advises may report".into());
        }
        let seat = self.manager().seat_for(&caller, report.game.as_deref())?;
        if report.kind == ReportKind::Partial {
            self.note_agent(&seat, Some(&report.text));
            return Ok(());
        }
        seat.with(move |session, index| session.note_report(index, &caller, report)).await?;
        self.note_agent(&seat, Some(""));
        Ok(())
    }

    async fn take_back(&self, request: &RequestId) {
        let last = lock(&self.0.last_report).take_if(|(id, ..)| id == request);
        if let (Some((_, seat, place)), Some((caller, _))) = (last, self.0.caller.get().cloned()) {
            drop(seat.with(move |session, index| session.unread(index, &caller, place)).await);
        }
    }
}

fn meta(key: &str, value: Value) -> Option<MetaObject> {
    serde_json::from_value(json!({key: value})).ok()
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        let experimental = match self.0.push.get() {
            Some(Push::Mcpl(host)) => json!({"mcpl": host.manifest}),
            Some(Push::Claude(_)) => json!({"claude/channel": {}}),
            None => Value::Null,
        };
        capabilities.experimental = serde_json::from_value(experimental).ok();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("game-manager", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.instructions(None))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        Ok(self.negotiate_initialize(&request)?.with_instructions(self.instructions(self.rules_in(&context))))
    }

    async fn discover(&self, context: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        let info = self.get_info().with_instructions(self.instructions(self.rules_in(&context)));
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    /// Channel notifications stop working under the stateless revision.
    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        let stateful_only = self.0.door == Door::Stdio { claude_channel: true };
        let known = ProtocolVersion::KNOWN_VERSIONS.iter().cloned();
        known.filter(|version| !stateful_only || version.as_str() < ProtocolVersion::V_2026_07_28.as_str()).collect()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools = menu::tools_for(self.rules_in(&context));
        for tool in tools.iter_mut().filter(|_| self.host().is_some()) {
            let in_lobby =
                tool.name.starts_with("lobby_") || ["game_list", "game_stop", "game_lessons"].contains(&&*tool.name);
            tool.meta = meta("featureSet", if in_lobby { policy::LOBBY.name } else { policy::PLAY.name }.into());
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let outcome = async {
            let mut call = Call::new(self, self.caller_of(&context)?, context.ct.clone());
            let content = call.run(&request.name, request.arguments.unwrap_or_default().into()).await;
            if let Some((seat, place)) = call.reported {
                *lock(&self.0.last_report) = Some((context.id.clone(), seat, place));
                if context.ct.is_cancelled() {
                    self.take_back(&context.id).await;
                }
            }
            let mut result = CallToolResult::success(content?);
            if let Some(taken) = call.checkpoint.filter(|_| self.host().is_some()) {
                result.meta = meta(
                    "state",
                    json!({"checkpoint": taken.checkpoint, "parent": taken.parent, "featureSet": policy::PLAY.name}),
                );
            }
            Ok::<_, String>(result)
        };
        Ok(outcome.await.unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error)])).into())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let invalid = |why| ErrorData::invalid_params(why, None);
        let caller = self.caller_of(&context).map_err(invalid)?;
        let answer = match request.method.as_str() {
            REPORT_METHOD => self.note_report(caller, request.params).await.map(|()| json!({})),
            PROMOTE_METHOD => super::learning::promote(self.manager(), &caller, request.params).await,
            FORFEIT_METHOD => self.forfeit(&caller, request.params).await,
            SEAT_TOKEN_METHOD => self.seat_token(&caller, request.params),
            _ => return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None)),
        };
        answer.map(CustomResult::new).map_err(invalid)
    }

    async fn on_custom_notification(&self, notification: CustomNotification, _: NotificationContext<RoleServer>) {
        if notification.method == REPORT_METHOD
            && self.is_admitted()
            && let Ok(caller) = self.identify(&Value::Null, "")
            && let Err(why) = self.note_report(caller, notification.params).await
        {
            tracing::warn!("{REPORT_METHOD}: {why}");
        }
    }

    async fn on_cancelled(&self, notification: CancelledNotificationParam, _: NotificationContext<RoleServer>) {
        if let Some(request) = &notification.request_id {
            self.take_back(request).await;
        }
    }
}
