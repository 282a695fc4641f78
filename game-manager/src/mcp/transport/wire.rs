//! JSON-RPC messages as lines on a byte stream. A bad line is reported, and the stream lives on.

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use spec::mcpl::code::{INVALID_REQUEST, PARSE_ERROR};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

/// Thousands of commands fit.
pub const LONGEST_MESSAGE: usize = 4 << 20;
/// Room for an id, in bytes.
const END_OF_A_MESSAGE: usize = 256;
/// Messages that wait for a slow reader before their senders do.
pub const BACKLOG: usize = 64;

pub enum Incoming {
    Message(Value),
    /// With the id of the request, if it could be made out, so that its sender does not wait for ever.
    Refused {
        id: Value,
        code: i32,
        why: String,
    },
    /// The first line of an HTTP request.
    Http,
}

impl Incoming {
    pub fn parse(bytes: &[u8]) -> Self {
        if bytes.len() > LONGEST_MESSAGE {
            return Self::Refused { id: id_in(bytes), code: INVALID_REQUEST, why: too_long() };
        }
        if bytes.trim_ascii_end().strip_suffix(b" HTTP/1.1").is_some() {
            return Self::Http;
        }
        match message(bytes) {
            Ok(message) => Self::Message(message),
            Err(error) => Self::Refused { id: id_in(bytes), code: PARSE_ERROR, why: not_json(&error) },
        }
    }
}

/// Less what some clients add: a byte order mark, and `null` for a tool without arguments.
pub fn message(bytes: &[u8]) -> serde_json::Result<Value> {
    let mut message: Value = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?;
    if let Some(params) = message.get_mut("params").and_then(Value::as_object_mut) {
        params.retain(|name, value| name != "arguments" || !value.is_null());
    }
    Ok(message)
}

pub fn too_long() -> String {
    format!("a message may be at most {LONGEST_MESSAGE} bytes")
}

pub fn not_json(error: &serde_json::Error) -> String {
    match error.to_string() {
        why if why.starts_with("recursion limit") => "a message may be nested at most 127 levels deep".into(),
        why => format!("not JSON: {why}"),
    }
}

/// Of a message that cannot be read whole. What is skipped may be nested to any depth.
fn id_in(bytes: &[u8]) -> Value {
    struct Finder<'a>(&'a mut Value);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a message")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<(), M::Error> {
            while let Some(key) = fields.next_key::<String>()? {
                if key == "id" {
                    *self.0 = fields.next_value()?;
                    break;
                }
                fields.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut id = Value::Null;
    drop(serde_json::Deserializer::from_slice(bytes).deserialize_map(Finder(&mut id)));
    id
}

/// Both directions of a connection, whatever carries it.
pub struct Wire {
    pub incoming: mpsc::Receiver<Incoming>,
    pub outgoing: mpsc::Sender<Value>,
    /// Ends once every sender of `outgoing` is dropped and all is written.
    pub writer: tokio::task::JoinHandle<()>,
}

impl Wire {
    pub fn lines(
        read: impl AsyncRead + Send + Unpin + 'static,
        write: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Self {
        let (received, incoming) = mpsc::channel(BACKLOG);
        let (outgoing, unsent) = mpsc::channel(BACKLOG);
        // An error on either half is the end of the connection, which the channels show.
        tokio::spawn(async move { drop(read_lines(read, received).await) });
        let writer = tokio::spawn(async move { drop(write_lines(write, unsent).await) });
        Self { incoming, outgoing, writer }
    }
}

async fn read_lines(read: impl AsyncRead + Unpin, received: mpsc::Sender<Incoming>) -> std::io::Result<()> {
    let mut reader = BufReader::new(read);
    loop {
        let mut line = Vec::new();
        tokio::select! {
            read = read_part(&mut reader, &mut line) => if read? == 0 { return Ok(()) },
            () = received.closed() => return Ok(()),
        }
        if line.trim_ascii().is_empty() {
            continue;
        }
        let mut incoming = Incoming::parse(&line);
        if line.len() > LONGEST_MESSAGE {
            while !line.ends_with(b"\n") {
                line.drain(..line.len().saturating_sub(END_OF_A_MESSAGE));
                if read_part(&mut reader, &mut line).await? == 0 {
                    break;
                }
            }
            if let Incoming::Refused { id: id @ Value::Null, .. } = &mut incoming {
                *id = id_at_end(&line[line.len().saturating_sub(END_OF_A_MESSAGE)..]).unwrap_or_default();
            }
        }
        if received.send(incoming).await.is_err() {
            return Ok(());
        }
    }
}

async fn read_part(reader: &mut BufReader<impl AsyncRead + Unpin>, line: &mut Vec<u8>) -> std::io::Result<usize> {
    reader.take(LONGEST_MESSAGE as u64 + 1).read_until(b'\n', line).await
}

/// Some clients write it after the params.
fn id_at_end(end: &[u8]) -> Option<Value> {
    let end = String::from_utf8_lossy(end);
    let last_fields = format!("{{{}", &end[end.rfind("\"id\"")?..]);
    Some(serde_json::from_str::<Value>(&last_fields).ok()?["id"].take())
}

async fn write_lines(mut write: impl AsyncWrite + Unpin, mut unsent: mpsc::Receiver<Value>) -> std::io::Result<()> {
    while let Some(message) = unsent.recv().await {
        write.write_all(format!("{message}\n").as_bytes()).await?;
        write.flush().await?;
    }
    Ok(())
}
