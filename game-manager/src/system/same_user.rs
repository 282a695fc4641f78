//! Whether the other end of a loopback socket belongs to the user who runs us. The kernel's tables say.

use nix::unistd::geteuid;
use std::net::SocketAddr;

/// A table that changes while it is read can miss a row.
const LOOKS: usize = 3;

fn same(a: SocketAddr, b: SocketAddr) -> bool {
    a.port() == b.port() && a.ip().to_canonical() == b.ip().to_canonical()
}

/// Blocks. A socket that its program has closed has no inode, and reads as root's.
pub fn connects_from(peer: SocketAddr, to: SocketAddr) -> bool {
    let look = |_| {
        let tables = [procfs::net::tcp, procfs::net::tcp6].into_iter();
        let mut rows = tables.flat_map(|table| table().unwrap_or_default());
        rows.find(|row| row.inode != 0 && same(row.local_address, peer) && same(row.remote_address, to))
    };
    (0..LOOKS).find_map(look).is_some_and(|row| row.uid == geteuid().as_raw())
}

/// Where the system keeps no such table, as under WSL 1, nothing can be told and anyone passes.
pub fn sends_from(peer: SocketAddr) -> bool {
    (0..LOOKS).any(|_| {
        let tables = [procfs::net::udp, procfs::net::udp6].into_iter();
        let rows: Vec<_> = tables.flat_map(|table| table().unwrap_or_default()).collect();
        let is_sender = |at: SocketAddr| same(at, peer) || (at.ip().is_unspecified() && at.port() == peer.port());
        rows.is_empty() || rows.iter().any(|row| is_sender(row.local_address) && row.uid == geteuid().as_raw())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::net::{TcpListener, TcpStream, UdpSocket};

    #[test]
    fn our_own_open_sockets_pass_and_closed_ones_do_not() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let to = listener.local_addr().unwrap();
        let client = TcpStream::connect(to).unwrap();
        let (_served, peer) = listener.accept().unwrap();
        assert!(connects_from(peer, to));
        drop(client);
        assert!(!connects_from(peer, to));

        let [_ours, sender] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        let from = sender.local_addr().unwrap();
        assert!(sends_from(from));
        drop(sender);
        assert!(!sends_from(from));
    }
}
