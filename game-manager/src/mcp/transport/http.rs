//! Plain MCP over streamable HTTP, at any path.

use super::wire::LONGEST_MESSAGE;
use crate::mcp::client::{Client, TransportKind};
use crate::mcp::server::Server;
use crate::mcp::services::Services;
use crate::net::listener::Listener;
use axum::extract::Request;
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
            service.handle(request).await.into_response()
        }
        Err(refusal) => refusal.into_response(),
    };
    if let Err(error) = axum::serve(listener, axum::Router::new().fallback(handler)).await {
        tracing::error!("http: {error}");
    }
}
