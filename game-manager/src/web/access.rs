//! Who may watch and who may steer, and the links that say so.

use crate::net::auth::{self, Auth, Refusal};
use crate::record::Audience;
use axum::http::{HeaderMap, StatusCode, Uri};
use base64::Engine;
use qrcode::QrCode;
use qrcode::render::{svg, unicode};
use serde::Serialize;
use std::net::{IpAddr, SocketAddr};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Steer,
    Watch,
}

impl Role {
    pub fn audience(self) -> Audience {
        if self == Self::Steer { Audience::Owner } else { Audience::Others }
    }

    pub fn must_steer(self) -> Result<(), Refusal> {
        (self == Self::Steer).then_some(()).ok_or((StatusCode::FORBIDDEN, "this link may only watch"))
    }
}

pub struct Access {
    steer: String,
    watch: String,
    /// The manager's own, which programs may show. It is in no link, since it also opens the MCP ports.
    master: Option<String>,
    /// As others reach it.
    address: SocketAddr,
}

#[derive(Serialize)]
pub struct Link {
    pub url: String,
    /// A picture as a data URL, where another device could use it.
    qr: Option<String>,
}

/// The address of the first network that is up, for a server that listens on all.
fn lan_address() -> Option<IpAddr> {
    let addresses = if_addrs::get_if_addrs().ok()?.into_iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(ip) => Some(ip),
        IpAddr::V6(_) => None,
    });
    addresses
        .filter(|ip| !ip.is_loopback() && !ip.is_link_local())
        .min_by_key(|ip| ip.octets()[0] == 172)
        .map(IpAddr::V4)
}

impl Access {
    pub fn new(token: Option<String>, mut address: SocketAddr) -> Self {
        let random = || uuid::Uuid::new_v4().simple().to_string();
        if address.ip().is_unspecified() {
            address.set_ip(lan_address().unwrap_or(IpAddr::from([127, 0, 0, 1])));
        }
        Self { steer: random(), watch: random(), master: token, address }
    }

    /// A page can make its own name resolve to us, so only names that no stranger holds are served.
    pub fn check_site(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = auth::same_origin_host(headers)?;
        let own_name = sysinfo::System::host_name().unwrap_or_default().to_lowercase();
        let is_ours =
            host.parse::<IpAddr>().is_ok() || ["localhost", &own_name].contains(&host.trim_end_matches(".local"));
        is_ours.then_some(()).ok_or((StatusCode::FORBIDDEN, "the Host must be an address or this machine's name"))
    }

    pub fn role(&self, uri: &Uri, headers: &HeaderMap) -> Result<Role, Refusal> {
        self.check_site(headers)?;
        let holds =
            |token: &String| Auth { token: Some(token.clone()) }.check(uri, headers).and_then(auth::Scope::whole);
        if std::iter::once(&self.steer).chain(&self.master).any(|token| holds(token).is_ok()) {
            return Ok(Role::Steer);
        }
        holds(&self.watch).map(|()| Role::Watch)
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    fn code(&self, url: &str) -> Option<QrCode> {
        if self.address.ip().is_loopback() { None } else { QrCode::new(url).ok() }
    }

    pub fn link(&self, role: Role) -> Link {
        let token = if role == Role::Steer { &self.steer } else { &self.watch };
        let url = format!("http://{}/?token={token}", self.address);
        let picture = self.code(&url).map(|code| code.render::<svg::Color>().build());
        Link {
            url,
            qr: picture
                .map(|svg| format!("data:image/svg+xml;base64,{}", base64::prelude::BASE64_STANDARD.encode(svg))),
        }
    }

    /// The links, and for a phone a code that is light on dark.
    pub fn announcement(&self) -> String {
        let (steer, watch) = (self.link(Role::Steer).url, self.link(Role::Watch).url);
        let (dark, light) = (unicode::Dense1x2::Dark, unicode::Dense1x2::Light);
        let code = self.code(&steer).map(|code| code.render().dark_color(light).light_color(dark).build() + "\n");
        format!("Dashboard: {steer}\nWatch only: {watch}\n{}", code.unwrap_or_default())
    }
}
