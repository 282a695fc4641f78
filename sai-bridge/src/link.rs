//! The bridge's end of the socket. Only [`Link::wait`] ever blocks.

use spec::link::{FromBridge, SOCKET_VARIABLE, ToBridge};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;

pub struct Link {
    stream: BufReader<UnixStream>,
    blocking: bool,
    unsent: Vec<u8>,
    partial_line: Vec<u8>,
}

impl Link {
    pub fn connect() -> Result<Self, String> {
        let path = std::env::var_os(SOCKET_VARIABLE)
            .ok_or_else(|| format!("{SOCKET_VARIABLE} is not set: game-manager starts this AI"))?;
        let stream = UnixStream::connect(&path)
            .map_err(|error| format!("cannot reach game-manager at {}: {error}", path.display()))?;
        Ok(Self::new(stream))
    }

    fn new(stream: UnixStream) -> Self {
        Self { stream: BufReader::new(stream), blocking: true, unsent: Vec::new(), partial_line: Vec::new() }
    }

    /// Adds a message to those that the next flush writes.
    pub fn send(&mut self, message: &FromBridge) {
        serde_json::to_writer(&mut self.unsent, message).expect("link types serialise");
        self.unsent.push(b'\n');
    }

    /// Whether the manager has yet to take an earlier message.
    pub fn is_behind(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Writes what the socket takes now.
    pub fn flush(&mut self) -> io::Result<()> {
        self.set_blocking(false)?;
        self.write()
    }

    /// Writes everything, however long that takes.
    pub fn flush_all(&mut self) -> io::Result<()> {
        self.set_blocking(true)?;
        self.write()
    }

    /// The next message, if a whole one has arrived.
    pub fn poll(&mut self) -> io::Result<Option<ToBridge>> {
        self.flush()?;
        match self.read() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn wait(&mut self) -> io::Result<ToBridge> {
        self.flush_all()?;
        self.read()
    }

    fn write(&mut self) -> io::Result<()> {
        while !self.unsent.is_empty() {
            match self.stream.get_mut().write(&self.unsent) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn read(&mut self) -> io::Result<ToBridge> {
        // This retries after a signal, and keeps a partial line when it would block.
        self.stream.read_until(b'\n', &mut self.partial_line)?;
        if self.partial_line.last() != Some(&b'\n') {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let message = serde_json::from_slice(&self.partial_line);
        self.partial_line.clear();
        Ok(message?)
    }

    fn set_blocking(&mut self, blocking: bool) -> io::Result<()> {
        if self.blocking != blocking {
            self.stream.get_ref().set_nonblocking(!blocking)?;
            self.blocking = blocking;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_reader_blocks_nothing_and_loses_nothing() {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let mut link = Link::new(ours);
        link.send(&FromBridge::Refused { reason: "x".repeat(4_000_000) });
        assert!(link.poll().unwrap().is_none());
        assert!(link.is_behind());
        let reader = std::thread::spawn(move || BufReader::new(theirs).lines().next());
        link.flush_all().unwrap();
        assert!(reader.join().unwrap().unwrap().unwrap().len() > 4_000_000);
    }

    #[test]
    fn a_line_may_arrive_in_pieces() {
        let (ours, mut theirs) = UnixStream::pair().unwrap();
        let mut link = Link::new(ours);
        theirs.write_all(br#"{"step":{"fra"#).unwrap();
        assert!(link.poll().unwrap().is_none());
        theirs.write_all(b"mes\":6}}\n").unwrap();
        assert!(matches!(link.poll(), Ok(Some(ToBridge::Step { frames: 6 }))));
        drop(theirs);
        assert!(link.poll().is_err());
    }
}
