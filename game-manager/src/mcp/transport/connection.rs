//! Serves one connection: screens its messages in the order they come, gives MCPL's to the host
//! module and the rest to rmcp.

use super::wire::{Incoming, Wire};
use crate::mcp::client::{Client, TransportKind};
use crate::mcp::peer::{Peer, error};
use crate::mcp::server::Server;
use crate::mcp::services::Services;
use crate::net::auth::Scope;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::Value;
use spec::mcpl::code::{INVALID_PARAMS, INVALID_REQUEST};
use spec::tools::TOKEN_CAPABILITY;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, mpsc};

/// For a client to show its token.
pub const GREETING_TIME: Duration = Duration::from_secs(10);
/// For the last answers to reach a client that has stopped sending.
const FAREWELL: Duration = Duration::from_secs(2);

/// Without a `scope` from its transport, the client's first message must earn one.
pub async fn serve(services: Arc<Services>, wire: Wire, kind: TransportKind, scope: Option<Scope>) {
    let Wire { incoming, outgoing, mut writer } = wire;
    let client = Client::new(services, kind);
    if let Some(scope) = scope {
        client.admit(scope);
    }
    let (screened, messages) = mpsc::channel(16);
    let answered = Arc::new(Notify::new());
    let transport = Screened { messages, outgoing: outgoing.clone(), answered: Arc::clone(&answered) };
    let protocol = async {
        match Server::new(Arc::clone(&client)).serve(transport).await {
            Ok(service) => drop(service.waiting().await),
            Err(error) => tracing::info!("a client left before it had initialised: {error}"),
        }
    };
    let screen = Screen { client: Arc::clone(&client), peer: Arc::new(Peer::new(outgoing)), screened, answered };
    let screening = async {
        screen.run(incoming).await;
        client.gone.cancel();
    };
    tokio::join!(protocol, screening);
    drop(client);
    drop(tokio::time::timeout(FAREWELL, &mut writer).await);
    writer.abort();
}

struct Screen {
    client: Arc<Client>,
    peer: Arc<Peer>,
    screened: mpsc::Sender<RxJsonRpcMessage<RoleServer>>,
    answered: Arc<Notify>,
}

impl Screen {
    async fn run(self, mut incoming: mpsc::Receiver<Incoming>) {
        loop {
            let message = tokio::select! {
                message = incoming.recv() => message,
                () = self.screened.closed() => None,
                () = tokio::time::sleep(GREETING_TIME), if self.client.scope().is_none() => None,
            };
            let refusal = match message {
                // A web page can post lines to any port, but only behind an HTTP request line.
                None | Some(Incoming::Http) => return,
                Some(Incoming::Refused { id, code, why }) => error(&id, code, &why),
                Some(Incoming::Message(message)) if self.admits(&message) => {
                    self.route(message).await;
                    continue;
                }
                Some(Incoming::Message(message)) => {
                    let why = format!(
                        "the token is missing or wrong: put {{\"token\": ...}} at capabilities.experimental[{TOKEN_CAPABILITY:?}]"
                    );
                    error(&message["id"], INVALID_REQUEST, &why)
                }
            };
            self.peer.send(refusal).await;
            if self.client.scope().is_none() {
                return;
            }
        }
    }

    fn admits(&self, message: &Value) -> bool {
        if self.client.scope().is_none()
            && let Some(scope) = self.client.services.auth.admit(offered_token(message))
        {
            self.client.admit(scope);
        }
        self.client.scope().is_some()
    }

    async fn route(&self, mut message: Value) {
        let id = message["id"].clone();
        if self.peer.take_answer(&message) {
            return;
        }
        let initializes = message["method"] == "initialize";
        if initializes && let Err(why) = self.client.greet(&message["params"], &self.peer) {
            return self.peer.send(error(&id, INVALID_PARAMS, &why.message)).await;
        }
        if let Some(host) = self.client.host()
            && host.handle(&message).await
        {
            return;
        }
        if let Some(experimental) =
            message.pointer_mut("/params/capabilities/experimental").and_then(Value::as_object_mut)
        {
            // rmcp logs what it is sent.
            experimental.remove(TOKEN_CAPABILITY);
        }
        let Ok(message) = serde_json::from_value(message) else {
            return self.peer.send(error(&id, INVALID_REQUEST, "not a JSON-RPC 2.0 message")).await;
        };
        let answered = self.answered.notified();
        if self.screened.send(message).await.is_ok() && initializes {
            // Nothing of MCPL may go out ahead of the answer.
            drop(tokio::time::timeout(FAREWELL, answered).await);
        }
    }
}

/// In `initialize`, or in the `_meta` of a client that has none.
fn offered_token(message: &Value) -> Option<&str> {
    let params = &message["params"];
    let capabilities = [&params["capabilities"], &params["_meta"]["io.modelcontextprotocol/clientCapabilities"]];
    capabilities.into_iter().find_map(|capabilities| capabilities["experimental"][TOKEN_CAPABILITY]["token"].as_str())
}

struct Screened {
    messages: mpsc::Receiver<RxJsonRpcMessage<RoleServer>>,
    outgoing: mpsc::Sender<Value>,
    answered: Arc<Notify>,
}

impl Transport<RoleServer> for Screened {
    type Error = std::io::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let (outgoing, answered) = (self.outgoing.clone(), Arc::clone(&self.answered));
        async move {
            let mut message = serde_json::to_value(item)?;
            // MCPL wants `state` at the top of a tool's result, where rmcp has no field for it.
            if let Some(state) =
                message.pointer_mut("/result/_meta").and_then(|meta| meta.as_object_mut()?.remove("state"))
            {
                message["result"]["state"] = state;
            }
            outgoing.send(message).await.map_err(|_| std::io::ErrorKind::BrokenPipe)?;
            answered.notify_waiters();
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        self.messages.recv().await
    }

    async fn close(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
