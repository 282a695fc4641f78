//! A map on which units appear when they are needed: each check has the map to itself for a while.

use super::trial::Trial;
use crate::engine::mapgen;
use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

pub const MAP: &str = "Practice Stage";
/// Builders and factories work this many times as fast.
pub const HASTE: u8 = 40;
/// Seconds for the last scene's units to be gone, and then for the next one's to be seen.
const CLEARING: u32 = 2;
const SETTING: u32 = 2;

#[derive(Clone, Copy)]
pub struct Check {
    pub name: &'static str,
    /// A game that lacks one of these defs is not asked.
    pub stage: &'static [Group],
    /// Of game time.
    pub seconds: u32,
    pub run: fn(&mut Trial) -> spec::Result<()>,
}

/// Units of one def, around a point of Practice Coast.
#[derive(Clone, Copy)]
pub struct Group {
    pub def: &'static str,
    /// Ours is 0, and our ally's 1.
    team: u8,
    count: u8,
    is_hurt: bool,
    at: (u16, u16),
}

pub const fn ours(def: &'static str, x: u16, z: u16) -> Group {
    Group { def, team: 0, count: 1, is_hurt: false, at: (x, z) }
}

pub const fn theirs(def: &'static str, x: u16, z: u16) -> Group {
    Group { team: 2, ..ours(def, x, z) }
}

impl Group {
    pub const fn hurt(self) -> Self {
        Self { is_hurt: true, ..self }
    }

    pub const fn times(self, count: u8) -> Self {
        Self { count, ..self }
    }
}

/// Each check, with the game second at which its units are there.
pub fn schedule(checks: &[Check]) -> impl Iterator<Item = (u32, &Check)> {
    checks.iter().scan(0, |end, check| {
        let begins = *end + CLEARING + SETTING;
        *end = begins + check.seconds;
        Some((begins, check))
    })
}

/// Makes this folder an install with that one map.
pub fn write(home: &Path, checks: &[Check]) -> io::Result<()> {
    let mut groups = String::new();
    for (begins, check) in schedule(checks) {
        let second = begins - SETTING;
        let _ = writeln!(groups, "[{}]", second - CLEARING);
        for Group { def, team, count, is_hurt, at: (x, z) } in check.stage {
            let mark = if *is_hurt { "*" } else { "" };
            let _ = writeln!(groups, "[{second} {team} {def}{mark} {count} {x} {z}]");
        }
    }
    let map = home.join("maps/stage.sdd");
    fs::create_dir_all(map.join("LuaGaia"))?;
    fs::write(map.join("LuaGaia/main.lua"), include_str!("stage.lua"))?;
    fs::write(map.join("LuaGaia/draw.lua"), "-- The engine wants this file too.\n")?;
    fs::write(map.join("LuaGaia/groups.txt"), groups)?;
    mapgen::write_coast(&map, MAP)
}
