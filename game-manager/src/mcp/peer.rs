//! Messages that we start: notifications, and requests whose answers we wait for.

use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::{mpsc, oneshot};

/// Keeps our request ids apart from rmcp's, which are numbers.
const ID_PREFIX: &str = "gm-";

pub struct Peer {
    outgoing: mpsc::Sender<Value>,
    last_id: AtomicU64,
    awaited: Mutex<HashMap<String, oneshot::Sender<()>>>,
}

impl Peer {
    pub fn new(outgoing: mpsc::Sender<Value>) -> Self {
        Self { outgoing, last_id: AtomicU64::new(0), awaited: Mutex::default() }
    }

    fn awaited(&self) -> MutexGuard<'_, HashMap<String, oneshot::Sender<()>>> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits while the client is not reading. A closed connection is noticed by its reader.
    pub async fn send(&self, message: Value) {
        drop(self.outgoing.send(message).await);
    }

    pub async fn notify(&self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params})).await;
    }

    /// The receiver fires on any answer: hosts disagree on what a result holds.
    pub async fn request(&self, method: &str, params: Value) -> oneshot::Receiver<()> {
        let id = format!("{ID_PREFIX}{}", self.last_id.fetch_add(1, Ordering::Relaxed) + 1);
        let (answered, answer) = oneshot::channel();
        {
            let mut awaited = self.awaited();
            awaited.retain(|_, waiting| !waiting.is_closed());
            awaited.insert(id.clone(), answered);
        }
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).await;
        answer
    }

    /// Returns whether the message answers one of our requests.
    pub fn take_answer(&self, message: &Value) -> bool {
        let Some(id) = message["id"].as_str().filter(|id| id.starts_with(ID_PREFIX) && message.get("method").is_none())
        else {
            return false;
        };
        if let Some(answered) = self.awaited().remove(id) {
            // The asker may have stopped waiting.
            let _ = answered.send(());
        }
        true
    }
}

pub fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

/// Unique across managers too, since hosts drop an id that they have seen.
pub fn fresh_id() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    format!("{:x}-{}", chrono::Utc::now().timestamp_micros(), COUNT.fetch_add(1, Ordering::Relaxed))
}

pub fn timestamp() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true)
}
