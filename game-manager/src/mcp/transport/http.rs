//! Plain MCP over streamable HTTP, at any path.

use super::wire::{self, LONGEST_MESSAGE};
use crate::mcp::client::{Client, TransportKind};
use crate::mcp::server::Server;
use crate::mcp::services::Services;
use crate::net::listener::Listener;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use std::sync::Arc;

pub async fn serve(listener: Listener, services: Arc<Services>) {
    let auth = services.auth.clone();
    // That has checked the Host already.
    let config =
        StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(LONGEST_MESSAGE);
    let new_session = move || Ok(Server::new(Client::new(Arc::clone(&services), TransportKind::Http)));
    let service = StreamableHttpService::new(new_session, Arc::new(LocalSessionManager::default()), config);
    let handler = async move |mut request: Request| match auth.check(request.uri(), request.headers()) {
        Ok(scope) => {
            request.extensions_mut().insert(scope);
            match tidied(request).await {
                Some(request) => service.handle(request).await.into_response(),
                None => (StatusCode::PAYLOAD_TOO_LARGE, wire::too_long()).into_response(),
            }
        }
        Err(refusal) => refusal.into_response(),
    };
    if let Err(error) = axum::serve(listener, axum::Router::new().fallback(handler)).await {
        tracing::error!("http: {error}");
    }
}

/// `None` if it is too long. What is not JSON goes on as it is, to be refused there.
async fn tidied(request: Request) -> Option<Request> {
    let (mut head, body) = request.into_parts();
    let mut bytes = axum::body::to_bytes(body, LONGEST_MESSAGE).await.ok()?;
    if let Ok(message) = wire::message(&bytes) {
        if message["method"] == "initialize" {
            // A client that starts over may still name the session that it lost.
            head.headers.remove("mcp-session-id");
        }
        head.headers.remove(header::CONTENT_LENGTH);
        bytes = message.to_string().into();
    }
    Some(Request::from_parts(head, bytes.into()))
}
