//! Plays a replay with an interface of ours that writes down every unit. No game in play is ever looked at like that.
//!
//! An engine takes its interface only from the game, and the game's name only from the replay. So it is given a copy of
//! the replay that names the [`undrawn`] game, with our interface added.

use super::archives::Archive;
use super::process::{self, Program};
use super::{script, undrawn};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder, ZlibDecoder, ZlibEncoder};
use regex::{NoExpand, Regex};
use spec::Frame;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tokio::process::Child;

/// In the engine's folder.
pub const OUTPUT: &str = "unfogged.txt";
const REPLAY: &str = "replay.sdfz";

/// Where a replay's header has its own size, that of the start script after it, and that of the packets after that.
const SIZES_AT: [usize; 3] = [20, 304, 308];

/// The folder of the engine that played a game from its start, and its replay. That of a loaded game cannot be played.
pub fn first_replay(game_folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let second_try = Some(game_folder.join("engine-1")).filter(|folder| folder.join(undrawn::ARCHIVE).is_dir());
    let mut folders = std::iter::once(game_folder.join("engine")).chain(second_try);
    folders.find_map(|folder| process::replay(&folder).map(|replay| (folder, replay)))
}

/// Blocks.
pub fn prepare(folder: &Path, replay: &Path, game: &Archive, last: Frame) -> io::Result<()> {
    undrawn::write(game, folder)?;
    let interface = include_str!("../../widget/unfog.lua").replace("LAST_FRAME", &last.to_string());
    fs::write(folder.join(undrawn::ARCHIVE).join("luaui.lua"), interface.replace("OUTPUT", OUTPUT))?;
    let renamed = renamed(&all_of(GzDecoder::new(File::open(replay)?))?, &undrawn::name(game));
    let renamed = renamed.ok_or_else(|| io::Error::other("its replay is not in a form that we know"))?;
    fs::write(folder.join(REPLAY), all_of(GzEncoder::new(&renamed[..], Compression::fast()))?)
}

/// It does not exit at the replay's end.
pub fn spawn(program: &Program, folder: &Path) -> io::Result<Child> {
    // A server that looks before the engine has joined it starts the replay, finds nobody there, and quits.
    let program = Program { server_sleep_ms: 250, ..program.clone() };
    program.spawn(folder, &script::replay(REPLAY).map_err(io::Error::other)?, &[])
}

fn all_of(mut source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map(|_| bytes)
}

/// The script that counts is in the first packet, which follows its time and length. That packet is a type, its own
/// length, the packed script's length, that script, and checksums.
fn renamed(replay: &[u8], game: &str) -> Option<Vec<u8>> {
    let size_at = |at: usize| Some(u32::from_le_bytes(*replay.get(at..)?.first_chunk()?) as usize);
    let [header, script, packets] = SIZES_AT.map(size_at);
    let length_at = header? + script? + 4;
    let (packet, rest) = replay.get(length_at + 4..)?.split_at_checked(size_at(length_at)?)?;
    let (&[kind, _, _, low, high], body) = packet.split_first_chunk()?;
    let (packed, checksums) = body.split_at_checked(u16::from_le_bytes([low, high]).into())?;

    let script = String::from_utf8(all_of(ZlibDecoder::new(packed)).ok()?).ok()?;
    let named = format!("gametype={game};");
    let script = Regex::new(r"\b(?i-u:gametype)=[^;]*;").ok()?.replace(&script, NoExpand(&named));
    let packed = all_of(ZlibEncoder::new(script.as_bytes(), Compression::fast())).ok()?;

    let length = 5 + packed.len() + checksums.len();
    let lengths = [u16::try_from(length).ok()?, packed.len() as u16].map(u16::to_le_bytes).concat();
    let framed = (length as u32).to_le_bytes();
    let mut renamed = [&replay[..length_at], &framed, &[kind], &lengths, &packed, checksums, rest].concat();
    let packets = (packets? + length).checked_sub(packet.len())? as u32;
    renamed.get_mut(SIZES_AT[2]..)?.first_chunk_mut::<4>()?.copy_from_slice(&packets.to_le_bytes());
    Some(renamed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn replay_of(script: &str) -> Vec<u8> {
        let packed = all_of(ZlibEncoder::new(script.as_bytes(), Compression::fast())).unwrap();
        let lengths = [packed.len() + 14, packed.len()].map(|length| (length as u16).to_le_bytes()).concat();
        let packet = [&[52][..], &lengths, &packed, b"checksums"].concat();
        let packets = [&[0; 4][..], &(packet.len() as u32).to_le_bytes(), &packet, b"later packets"].concat();
        let mut header = vec![0; 352];
        for (at, size) in SIZES_AT.into_iter().zip([header.len(), 6, packets.len()]) {
            header[at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
        }
        [&header[..], b"script", &packets, b"statistics"].concat()
    }

    #[test]
    fn only_the_games_name_changes() {
        let renamed = renamed(&replay_of("[game]{GameType=Old 1;mapname=A;}"), "New $1").unwrap();
        assert_eq!(renamed, replay_of("[game]{gametype=New $1;mapname=A;}"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_replay_that_is_cut_within_its_first_packet_is_refused(length in 0..390_usize, at in 0..390_usize, byte: u8) {
            let mut replay = replay_of("[game]{GameType=Old 1;mapname=A;}");
            prop_assert!(renamed(&replay[..length], "New").is_none());
            replay[at] = byte;
            prop_assert!(renamed(&replay, "New").is_none_or(|renamed| renamed.ends_with(b"statistics") || at < 366));
        }
    }
}
