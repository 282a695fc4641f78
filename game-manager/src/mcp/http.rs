//! Plain MCP over streamable HTTP, at any path.

use super::server::{Door, Server, Shared};
use super::wire::LONGEST_MESSAGE;
use crate::doorway::Doorway;
use crate::gate::Gate;
use axum::extract::Request;
use axum::response::IntoResponse;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use std::sync::Arc;

pub async fn serve(listener: Doorway, shared: Arc<Shared>, gate: Gate) {
    // The gate has checked the Host already.
    let config =
        StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(LONGEST_MESSAGE);
    let new_session = move || Ok(Server::new(Arc::clone(&shared), Door::Http));
    let service = StreamableHttpService::new(new_session, Arc::new(LocalSessionManager::default()), config);
    let handler = async move |mut request: Request| match gate.check(request.uri(), request.headers()) {
        Ok(pass) => {
            request.extensions_mut().insert(pass);
            service.handle(request).await.into_response()
        }
        Err(refusal) => refusal.into_response(),
    };
    if let Err(error) = axum::serve(listener, axum::Router::new().fallback(handler)).await {
        tracing::error!("http: {error}");
    }
}
