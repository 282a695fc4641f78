//! Reports changes to the ground. The engine shows an AI all of them, so those in the fog are held back.

use crate::engine::Engine;
use spec::link::{GROUND_CELL, Ground, Patch, SIGHT_CELL};
use spec::{Frame, SECOND};

const EVERY: Frame = 8 * SECOND;
/// Less than this is a shell's dent.
const HEIGHT_STEP: u16 = 3;
const SLOPE_STEP: u8 = 8;

/// Cells of sight. A new wall hides its own top and far side, yet the engine draws a person all of it.
const GLIMPSE: usize = 2;

pub struct Surveyor {
    reported: Ground,
    next: Frame,
}

impl Surveyor {
    /// After a load the manager has its own memory of the ground, so each cell is reported once it is seen.
    pub fn new(engine: &Engine, resumed: bool) -> Self {
        let mut reported = engine.ground();
        if resumed {
            reported.heights.fill(i16::MIN);
        }
        Self { reported, next: 0 }
    }

    /// `sight` is as in [`spec::link::SeatTick::sight`].
    pub fn changes(&mut self, engine: &Engine, sight: &[u64]) -> Vec<Patch> {
        if engine.frame() < self.next {
            return Vec::new();
        }
        self.next = engine.frame() + EVERY;
        let (now, reported) = (engine.ground(), &mut self.reported);
        let coarse = (SIGHT_CELL / GROUND_CELL) as usize;
        let across = now.columns / coarse;
        let is_seen = |index: usize| sight.get(index / 64).is_some_and(|bits| bits >> (index % 64) & 1 == 1);
        let in_sight = |cell: usize| {
            let near = |at: usize| (at / coarse).saturating_sub(GLIMPSE)..=at / coarse + GLIMPSE;
            let columns = || near(cell % now.columns).filter(|column| *column < across);
            near(cell / now.columns).any(|row| columns().any(|column| is_seen(row * across + column)))
        };
        let mut patches = Vec::new();
        for (cell, (&height, &slope)) in now.heights.iter().zip(&now.slopes).enumerate() {
            let differs = height.abs_diff(reported.heights[cell]) >= HEIGHT_STEP
                || slope.abs_diff(reported.slopes[cell]) >= SLOPE_STEP;
            if differs && in_sight(cell) {
                (reported.heights[cell], reported.slopes[cell]) = (height, slope);
                patches.push((cell as u32, height, slope));
            }
        }
        patches
    }
}
