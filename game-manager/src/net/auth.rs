//! Who may come in over the network.

use axum::http::{HeaderMap, StatusCode, Uri, header};
use hmac::{Hmac, Mac};
use sha2::Sha256;
use std::net::IpAddr;
use subtle::ConstantTimeEq;

pub type Refusal = (StatusCode, &'static str);

#[derive(Clone, Default)]
pub struct Auth {
    pub token: Option<String>,
}

const NO_TOKEN: Refusal =
    (StatusCode::UNAUTHORIZED, "the token is missing or wrong: send Authorization: Bearer, or ?token=");

/// What a client has been admitted to.
#[derive(Clone, Default)]
pub struct Scope {
    /// `None` for everything.
    pub seat: Option<String>,
}

impl Scope {
    pub fn whole(self) -> Result<(), Refusal> {
        self.seat.map_or(Ok(()), |_| Err(NO_TOKEN))
    }
}

impl Auth {
    /// One that admits a client to this seat alone. It is worked out from ours, and does not give ours away.
    pub fn seat_token(&self, seat: &str) -> Option<String> {
        let signer = Hmac::<Sha256>::new_from_slice(self.token.as_ref()?.as_bytes()).ok()?;
        Some(format!("{seat}-{:x}", signer.chain_update(seat).finalize().into_bytes()))
    }

    pub fn admit(&self, offered: Option<&str>) -> Option<Scope> {
        let is = |token: &str| offered.is_some_and(|offered| offered.as_bytes().ct_eq(token.as_bytes()).into());
        if self.token.as_deref().is_none_or(is) {
            return Some(Scope::default());
        }
        let (seat, _) = offered?.split_once('-')?;
        is(&self.seat_token(seat)?).then(|| Scope { seat: Some(seat.to_owned()) })
    }

    /// For HTTP requests and WebSocket handshakes.
    pub fn check(&self, uri: &Uri, headers: &HeaderMap) -> Result<Scope, Refusal> {
        let host = same_origin_host(headers)?;
        // A page can make its own name resolve to loopback, but then its Host gives it away.
        if self.token.is_none() && host != "localhost" && !host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback()) {
            return Err((StatusCode::FORBIDDEN, "without a token, the Host must be a loopback address"));
        }
        let bearer = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let mut query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let in_query = query.find(|(key, _)| key == "token").map(|(_, token)| token);
        self.admit(bearer).or_else(|| self.admit(in_query.as_deref())).ok_or(NO_TOKEN)
    }
}

/// The host that the request is for, without its port, unless a page from elsewhere sent it.
pub fn same_origin_host(headers: &HeaderMap) -> Result<String, Refusal> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let origin = text(header::ORIGIN).map(|origin| origin.split_once("://").map_or("", |(_, authority)| authority));
    if origin.is_some_and(|origin| origin.is_empty() || !origin.eq_ignore_ascii_case(host)) {
        return Err((StatusCode::FORBIDDEN, "a page from another origin may not connect"));
    }
    let authority =
        host.parse::<axum::http::uri::Authority>().map_err(|_| (StatusCode::FORBIDDEN, "the Host is missing"))?;
    Ok(authority.host().trim_matches(['[', ']']).to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(token: Option<&str>, uri: &str, headers: &[(&'static str, &str)]) -> u16 {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let auth = Auth { token: token.map(String::from) };
        auth.check(&uri.parse().unwrap(), &headers).map_or_else(|(status, _)| status.as_u16(), |_| 200)
    }

    #[test]
    fn other_origins_and_forged_hosts_are_refused() {
        let home = ("host", "127.0.0.1:9");
        assert_eq!(status(None, "/", &[home]), 200);
        assert_eq!(status(None, "/", &[("host", "[::1]:9"), ("origin", "http://[::1]:9")]), 200);
        assert_eq!(status(None, "/", &[home, ("origin", "http://127.0.0.1:10")]), 403);
        assert_eq!(status(None, "/", &[home, ("origin", "null")]), 403);
        assert_eq!(status(None, "/", &[("host", "page.example:9"), ("origin", "http://page.example:9")]), 403);
    }

    #[test]
    fn a_token_comes_as_a_header_or_in_the_query() {
        let host = ("host", "box.example:9");
        assert_eq!(status(Some("a b"), "/?token=a%20b", &[host]), 200);
        assert_eq!(status(Some("s"), "/", &[host, ("authorization", "bearer s")]), 200);
        assert_eq!(status(Some("s"), "/?token=t", &[host]), 401);
        assert_eq!(status(Some("s"), "/", &[host]), 401);
    }
}
