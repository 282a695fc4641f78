//! One client's MCP session.

use super::menu;
use super::names::{self, Names};
use super::tools::Call;
use crate::game::participant::Bookmark;
use crate::session::{Caller, Manager, SeatRef};
use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use spec::tools::IDENTITY_CAPABILITY;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tokio_util::sync::CancellationToken;

/// What all connections have in common.
pub struct Shared {
    pub manager: Manager,
    pub names: Names,
}

#[derive(Clone)]
pub struct Server(Arc<Client>);

struct Client {
    shared: Arc<Shared>,
    /// The flag is set if the name was lent, not declared.
    caller: OnceLock<(Caller, bool)>,
    gone: CancellationToken,
    /// A cancellation can cross the answer on the wire, so the last report can be taken back.
    last_report: Mutex<Option<(RequestId, SeatRef, Bookmark)>>,
}

impl Server {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self(Arc::new(Client {
            shared,
            caller: OnceLock::new(),
            gone: CancellationToken::new(),
            last_report: Mutex::default(),
        }))
    }

    /// The client will send no more, so its waits end.
    pub fn hang_up(&self) {
        self.0.gone.cancel();
    }

    /// A declared name goes on holding the clock between connections; a lent one does not.
    pub fn part(&self) {
        if let Some((caller, true)) = self.0.caller.get() {
            self.0.shared.manager.part(&caller.name);
            self.0.shared.names.take_back(&caller.name);
        }
    }

    fn caller(&self, context: &RequestContext<RoleServer>) -> Result<Caller, String> {
        let capabilities = context.client_capabilities().unwrap_or_default();
        let identity = capabilities.experimental.and_then(|mut all| all.remove(IDENTITY_CAPABILITY));
        let declared = identity.map(|identity| names::declared(identity.into())).transpose()?;
        let (caller, _) = self.0.caller.get_or_init(|| match declared {
            Some(caller) => (caller, false),
            None => (self.0.shared.names.lend(&context.client_info().map(|info| info.name).unwrap_or_default()), true),
        });
        Ok(caller.clone())
    }

    async fn take_back(&self, request: &RequestId) {
        let last = self.0.last_report.lock().unwrap_or_else(PoisonError::into_inner).take_if(|(id, ..)| id == request);
        if let (Some((_, seat, place)), Some((caller, _))) = (last, self.0.caller.get().cloned()) {
            drop(seat.with(move |session, index| session.unread(index, &caller, place)).await);
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("game-manager", env!("CARGO_PKG_VERSION")))
            .with_instructions(menu::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(menu::tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let outcome = async {
            let caller = self.caller(&context)?;
            let mut call = Call::new(&self.0.shared.manager, caller, [context.ct.clone(), self.0.gone.clone()]);
            let content = call.run(&request.name, request.arguments.unwrap_or_default().into()).await;
            if let Some((seat, place)) = call.reported {
                *self.0.last_report.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some((context.id.clone(), seat, place));
                if context.ct.is_cancelled() {
                    self.take_back(&context.id).await;
                }
            }
            content
        };
        Ok(match outcome.await {
            Ok(content) => CallToolResult::success(content),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error)]),
        }
        .into())
    }

    async fn on_cancelled(&self, notification: CancelledNotificationParam, _: NotificationContext<RoleServer>) {
        if let Some(request) = &notification.request_id {
            self.take_back(request).await;
        }
    }
}
