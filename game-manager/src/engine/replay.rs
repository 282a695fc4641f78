//! The file in which an engine keeps a game: its start script, and then every packet that its server sent.

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder, ZlibDecoder, ZlibEncoder};
use regex::{NoExpand, Regex};
use spec::Frame;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// Where the header has its own size, that of the start script after it, and that of the packets after that.
const SIZES_AT: [usize; 3] = [20, 304, 308];
/// Unpacked. A day's game is far smaller, and the file may be a stranger's.
const LARGEST: u64 = 1 << 29;
/// A packet follows its time and its length.
const FRAMING: usize = 8;
const CHECKSUM: usize = 64;

const KEY_FRAME: u8 = 1;
const NEW_FRAME: u8 = 2;
const GAME_DATA: u8 = 52;
const PROGRESS: u8 = 77;

#[derive(Debug, Clone, PartialEq)]
pub struct Replay {
    /// The header, a copy of the script that no engine reads, and the time of the first packet.
    head: Vec<u8>,
    /// The one that counts, from the first packet.
    pub script: String,
    /// The rest of that packet: the map's checksum, the game's, and a seed.
    checksums: Vec<u8>,
    later: Vec<u8>,
    statistics: Vec<u8>,
}

pub struct Packet<'a> {
    /// How many frames have begun, with any that it begins itself. The first is frame 0.
    pub frames: Frame,
    /// Its type comes first.
    pub bytes: &'a [u8],
    at: usize,
}

fn all_of(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST).read_to_end(&mut bytes).map(|_| bytes)
}

fn size_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

impl Replay {
    pub fn read(path: &Path) -> io::Result<Self> {
        let parsed = Self::parse(&all_of(GzDecoder::new(File::open(path)?))?);
        parsed.ok_or_else(|| io::Error::other("its replay is not in a form that we know"))
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let bytes = self.bytes().ok_or_else(|| io::Error::other("its start script is too long for a replay"))?;
        fs::write(path, all_of(GzEncoder::new(&bytes[..], Compression::fast()))?)
    }

    /// The first packet is a type, its own length, the packed script's length, that script, and checksums.
    fn parse(bytes: &[u8]) -> Option<Self> {
        let [header, script, packets] = SIZES_AT.map(|at| size_at(bytes, at));
        let start = header.filter(|header| *header >= SIZES_AT[2] + 4)? + script?;
        let (packets, statistics) = bytes.get(start..)?.split_at_checked(packets?)?;
        let (first, later) = packets.get(FRAMING..)?.split_at_checked(size_at(packets, 4)?)?;
        let (&[GAME_DATA, _, _, low, high], body) = first.split_first_chunk()? else { return None };
        let (packed, checksums) = body.split_at_checked(u16::from_le_bytes([low, high]).into())?;
        Some(Self {
            head: bytes[..start + 4].into(),
            script: String::from_utf8(all_of(ZlibDecoder::new(packed)).ok()?).ok()?,
            checksums: checksums.into(),
            later: later.into(),
            statistics: statistics.into(),
        })
    }

    fn bytes(&self) -> Option<Vec<u8>> {
        let Self { head, script, checksums, later, statistics } = self;
        let packed = all_of(ZlibEncoder::new(script.as_bytes(), Compression::fast())).ok()?;
        let length = 5 + packed.len() + checksums.len();
        let lengths = [u16::try_from(length).ok()?, packed.len() as u16].map(u16::to_le_bytes).concat();
        let framed = (length as u32).to_le_bytes();
        let mut bytes = [&head[..], &framed, &[GAME_DATA], &lengths, &packed, checksums, later, statistics].concat();
        let packets = (FRAMING + length + later.len()) as u32;
        bytes[SIZES_AT[2]..][..4].copy_from_slice(&packets.to_le_bytes());
        Some(bytes)
    }

    pub fn name_game(&mut self, game: &str) -> io::Result<()> {
        let key = Regex::new(r"\b(?i-u:gametype)=[^;]*;").map_err(io::Error::other)?;
        self.script = key.replace(&self.script, NoExpand(&format!("gametype={game};"))).into();
        Ok(())
    }

    /// Of the map and of the game that it was played with, in hexadecimal.
    pub fn checksums(&self) -> Vec<String> {
        let hexadecimal = |sum: &[u8]| sum.iter().map(|byte| format!("{byte:02x}")).collect();
        self.checksums.chunks_exact(CHECKSUM).map(hexadecimal).collect()
    }

    /// The bytes from which the engine's chance starts.
    pub fn seed(&self) -> &[u8] {
        self.checksums.chunks_exact(CHECKSUM).remainder()
    }

    /// All but the first, as far as they are whole.
    pub fn packets(&self) -> impl Iterator<Item = Packet<'_>> {
        let (mut next, mut frames) = (0, 0);
        std::iter::from_fn(move || {
            let at = next;
            let bytes = self.later.get(at + FRAMING..)?.get(..size_at(&self.later, at + 4)?)?;
            next += FRAMING + bytes.len();
            frames += Frame::from(matches!(bytes, [KEY_FRAME | NEW_FRAME, ..]));
            Some(Packet { frames, bytes, at })
        })
    }

    pub fn last_frame(&self) -> Option<Frame> {
        self.packets().last()?.frames.checked_sub(1)
    }

    /// An engine that plays it then stands still once this frame is over.
    pub fn end_with(&mut self, frame: Frame) {
        let kept = self.packets().take_while(|packet| packet.frames <= frame + 1).last();
        self.later.truncate(kept.map_or(0, |packet| packet.at + FRAMING + packet.bytes.len()));
        // At a replay's end the server would play on by itself, so it is left waiting for packets that are never due.
        let never = [&1e30_f32.to_le_bytes()[..], &5_u32.to_le_bytes(), &[PROGRESS], &frame.to_le_bytes()].concat();
        self.later.extend(never.repeat(2));
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use proptest::prelude::*;

    fn bytes_of(script: &str, later: &[&[u8]]) -> Vec<u8> {
        let packed = all_of(ZlibEncoder::new(script.as_bytes(), Compression::fast())).unwrap();
        let lengths = [packed.len() + 14, packed.len()].map(|length| (length as u16).to_le_bytes()).concat();
        let first = [&[52][..], &lengths, &packed, b"checksums"].concat();
        let framed = |packet: &[u8]| [&[0; 4][..], &(packet.len() as u32).to_le_bytes(), packet].concat();
        let packets: Vec<u8> = [&first[..]].iter().chain(later).flat_map(|packet| framed(packet)).collect();
        let mut header = vec![0; 352];
        for (at, size) in SIZES_AT.into_iter().zip([header.len(), 6, packets.len()]) {
            header[at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
        }
        [&header[..], b"script", &packets, b"statistics"].concat()
    }

    pub fn replay_of(later: &[&[u8]]) -> Replay {
        Replay::parse(&bytes_of("", later)).unwrap()
    }

    fn renamed(bytes: &[u8], game: &str) -> Option<Vec<u8>> {
        let mut replay = Replay::parse(bytes)?;
        replay.name_game(game).ok()?;
        replay.bytes()
    }

    #[test]
    fn only_the_games_name_changes() {
        let renamed = renamed(&bytes_of("[game]{GameType=Old 1;mapname=A;}", &[b"later"]), "New $1").unwrap();
        assert_eq!(renamed, bytes_of("[game]{gametype=New $1;mapname=A;}", &[b"later"]));
    }

    #[test]
    fn one_that_is_ended_early_has_no_later_frame() {
        let mut replay = replay_of(&[&[5, 0], &[KEY_FRAME, 0, 0, 0, 0], &[NEW_FRAME], &[14], &[NEW_FRAME]]);
        assert_eq!(replay.last_frame(), Some(2));
        replay.end_with(1);
        assert_eq!(replay.last_frame(), Some(1));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_replay_that_is_cut_within_its_first_packet_is_refused(length in 0..390_usize, at in 0..390_usize, byte: u8) {
            let mut replay = bytes_of("[game]{GameType=Old 1;mapname=A;}", &[b"later"]);
            prop_assert!(renamed(&replay[..length], "New").is_none());
            replay[at] = byte;
            prop_assert!(renamed(&replay, "New").is_none_or(|renamed| renamed.ends_with(b"statistics") || at < 366));
        }
    }
}
