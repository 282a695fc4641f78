//! Serves one connection: screens its messages in the order they come, and hands them to rmcp.

use super::server::{Server, Shared};
use super::wire::{Incoming, LONGEST_MESSAGE, Wire};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
/// For the last answers to reach a client that has stopped sending.
const FAREWELL: Duration = Duration::from_secs(2);

pub async fn serve(shared: Arc<Shared>, wire: Wire) {
    let Wire { mut incoming, outgoing, writer } = wire;
    let server = Server::new(shared);
    let (screened, messages) = mpsc::channel(16);
    let transport = Screened { messages, outgoing: outgoing.clone() };
    let protocol = async {
        match server.clone().serve(transport).await {
            Ok(service) => drop(service.waiting().await),
            Err(error) => tracing::info!("a client left before it had initialised: {error}"),
        }
    };
    let screening = async {
        let screened = screened;
        loop {
            let message = tokio::select! {
                message = incoming.recv() => message,
                () = screened.closed() => None,
            };
            let delivered = match message.map(screen) {
                Some(Ok(message)) => screened.send(message).await.is_ok(),
                Some(Err(refusal)) => outgoing.send(refusal).await.is_ok(),
                None => false,
            };
            if !delivered {
                return server.hang_up();
            }
        }
    };
    tokio::join!(protocol, screening);
    server.part();
    drop((server, outgoing));
    drop(tokio::time::timeout(FAREWELL, writer).await);
}

pub fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

fn screen(incoming: Incoming) -> Result<RxJsonRpcMessage<RoleServer>, Value> {
    match incoming {
        Incoming::TooLong => {
            Err(error(&Value::Null, INVALID_REQUEST, &format!("a message may be at most {LONGEST_MESSAGE} bytes")))
        }
        Incoming::NotJson(why) => Err(error(&Value::Null, PARSE_ERROR, &format!("not JSON: {why}"))),
        Incoming::Message(message) => {
            let id = message["id"].clone();
            serde_json::from_value(message).map_err(|_| error(&id, INVALID_REQUEST, "not a JSON-RPC 2.0 message"))
        }
    }
}

struct Screened {
    messages: mpsc::Receiver<RxJsonRpcMessage<RoleServer>>,
    outgoing: mpsc::Sender<Value>,
}

impl Transport<RoleServer> for Screened {
    type Error = std::io::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let outgoing = self.outgoing.clone();
        async move { outgoing.send(serde_json::to_value(item)?).await.map_err(|_| std::io::ErrorKind::BrokenPipe.into()) }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        self.messages.recv().await
    }

    async fn close(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
