//! What all connections have in common.

use super::names::Names;
use crate::manager::Manager;
use crate::net::auth::Auth;
use crate::online::Lobby;
use spec::setup::Addresses;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Services {
    pub manager: Arc<Manager>,
    pub lobby: Arc<Lobby>,
    pub names: Names,
    pub auth: Auth,
    pub addresses: Addresses,
    /// The dashboard is to outlast the client on stdio.
    pub lingers: AtomicBool,
}
