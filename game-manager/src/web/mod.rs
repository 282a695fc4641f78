//! The dashboard: the server of its page, its API and its socket. It parses, calls the manager and formats.

mod access;
mod actions;
mod linger;
pub mod page;
mod players;
mod socket;

use crate::manager::Manager;
use crate::mcp::transport::Server;
use crate::net::auth::Refusal;
use crate::record::{Audience, without_paths};
use crate::storage::index::StoredSeat;
use crate::system::blocking;
use access::{Access, Role};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, State, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::Listener as _;
use serde_json::json;
use spec::{Error, ErrorKind, error};
use std::io::Write;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

const LONGEST_REQUEST: usize = 256 << 10;
const MOST_BROWSERS: u32 = 64;
const LINK_FILE: &str = "dashboard-link";

pub struct Dashboard {
    manager: Arc<Manager>,
    /// For the agents that it starts.
    server: Arc<Server>,
    access: Access,
    browsers: Arc<Semaphore>,
    /// An export holds a whole record in memory.
    exporting: Semaphore,
    closing: CancellationToken,
}

type Shared = State<Arc<Dashboard>>;

struct Failure(StatusCode, Error);

impl From<Refusal> for Failure {
    fn from((status, why): Refusal) -> Self {
        let kind = match status {
            StatusCode::NOT_FOUND => ErrorKind::NotFound,
            StatusCode::SERVICE_UNAVAILABLE => ErrorKind::Busy,
            _ => ErrorKind::Forbidden,
        };
        Self(status, Error::new(kind, why))
    }
}

impl From<Error> for Failure {
    fn from(why: Error) -> Self {
        Self(StatusCode::BAD_REQUEST, why)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1.message, "kind": self.1.kind}))).into_response()
    }
}

impl FromRequestParts<Arc<Dashboard>> for Role {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, dashboard: &Arc<Dashboard>) -> Result<Self, Response> {
        dashboard.access.role(&parts.uri, &parts.headers).map_err(|refusal| Failure::from(refusal).into_response())
    }
}

impl Dashboard {
    pub async fn open(
        address: SocketAddr,
        token: Option<String>,
        manager: Arc<Manager>,
        server: Arc<Server>,
    ) -> anyhow::Result<Arc<Self>> {
        let listener = linger::listen(address, manager.write_dir()).await?;
        let access = Access::new(token, listener.local_addr()?);
        // An MCP host hides our output, or logs it. The file is for its user alone.
        let mut file = tempfile::NamedTempFile::new_in(manager.write_dir())?;
        file.write_all(access.announcement().as_bytes())?;
        file.persist(manager.write_dir().join(LINK_FILE))?;
        eprint!("{}", access.announcement());
        let browsers = Arc::new(Semaphore::new(MOST_BROWSERS as usize));
        let dashboard = Arc::new(Self {
            manager,
            server,
            access,
            browsers,
            exporting: Semaphore::new(1),
            closing: CancellationToken::new(),
        });
        let routes = axum::Router::new()
            .route("/", get(front_page))
            .route("/ws", get(open_socket))
            .route("/api/state", get(state))
            .route("/api/games", get(games))
            .route("/api/installed", get(installed))
            .route("/api/export", get(export))
            .route("/api/{*action}", post(act))
            .layer(DefaultBodyLimit::max(LONGEST_REQUEST))
            .with_state(Arc::clone(&dashboard));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(dashboard)
    }

    pub fn link(&self) -> String {
        self.access.link(Role::Steer).url
    }

    pub async fn linger(&self) {
        let has_browser = || self.browsers.available_permits() < MOST_BROWSERS as usize;
        let has_game = || self.manager.seats().iter().any(|seat| !seat.game().is_over());
        linger::until_unwanted(self.manager.write_dir(), self.access.port(), has_browser, has_game).await;
    }

    /// An audience is shown this manager's games, and none of the write-dir's others.
    fn seat_shown_to(&self, role: Role, id: Option<&str>) -> spec::Result<StoredSeat> {
        match self.manager.stored_seat(id) {
            Ok(seat) if role == Role::Steer || self.manager.has_played(&seat.game) => Ok(seat),
            Err(why) if role == Role::Steer => Err(why),
            _ => Err(error!(NotFound, "this link shows no such game")),
        }
    }

    /// Lets the browsers hear how the games ended.
    pub async fn close(&self) {
        self.closing.cancel();
        drop(tokio::time::timeout(Duration::from_secs(1), self.browsers.acquire_many(MOST_BROWSERS)).await);
    }
}

/// The page holds nothing secret; it takes the token from its own address.
async fn front_page(State(dashboard): Shared, headers: HeaderMap) -> Result<impl IntoResponse, Failure> {
    dashboard.access.check_site(&headers)?;
    Ok(([(header::X_FRAME_OPTIONS, "DENY"), (header::CACHE_CONTROL, "no-store")], Html(page::live())))
}

async fn state(State(dashboard): Shared, role: Role) -> impl IntoResponse {
    Json(dashboard.manager.overview(role == Role::Steer))
}

async fn games(State(dashboard): Shared, role: Role) -> Result<impl IntoResponse, Failure> {
    let mut games = dashboard.manager.stored_games().await?;
    if role != Role::Steer {
        games.retain(|game| dashboard.manager.has_played(&game.game) && game.unreadable.is_none());
        for game in &mut games {
            game.result = game.result.take().map(without_paths);
        }
    }
    Ok(Json(games))
}

async fn installed(State(dashboard): Shared, role: Role) -> Result<impl IntoResponse, Failure> {
    role.must_steer()?;
    Ok(Json(dashboard.manager.choices().await?))
}

async fn act(
    State(dashboard): Shared,
    role: Role,
    Path(action): Path<String>,
    body: Bytes,
) -> Result<impl IntoResponse, Failure> {
    let body = if body.trim_ascii().is_empty() { Ok(json!({})) } else { serde_json::from_slice(&body) };
    Ok(Json(
        dashboard.act(role, &action, body.map_err(|error| error!(Invalid, "the body is not JSON: {error}"))?).await?,
    ))
}

async fn export(State(dashboard): Shared, role: Role, uri: Uri) -> Result<impl IntoResponse, Failure> {
    let mut query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    let seat = dashboard.seat_shown_to(role, query.find(|(key, _)| key == "game").as_ref().map(|(_, game)| &**game))?;
    let (id, _turn) = (seat.id(), dashboard.exporting.acquire().await);
    let page = blocking(move || page::export(&seat.record(), seat.letter, Audience::Others)).await?;
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{id}.html\""))], Html(page)))
}

async fn open_socket(State(dashboard): Shared, role: Role, upgrade: WebSocketUpgrade) -> Result<Response, Failure> {
    // An audience cannot take the last places.
    let has_room = role == Role::Steer || dashboard.browsers.available_permits() > 4;
    let place = if has_room { Arc::clone(&dashboard.browsers).try_acquire_owned().ok() } else { None };
    let place = place.ok_or((StatusCode::SERVICE_UNAVAILABLE, "too many browsers are watching"))?;
    dashboard.manager.note_browser();
    Ok(upgrade.max_message_size(LONGEST_REQUEST).on_upgrade(async move |socket| {
        socket::serve(&dashboard, role, socket).await;
        drop(place);
    }))
}
