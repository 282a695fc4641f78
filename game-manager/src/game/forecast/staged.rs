//! Fights that the engine has played, as the forecast's judge.

use super::{Forecast, Troop, worth};
use crate::game::catalog::Catalog;
use serde::{Deserialize, Serialize};
use spec::Result;
use spec::link::{Def, WeaponDef};
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Staged {
    pub ours: BTreeMap<String, f32>,
    pub theirs: BTreeMap<String, f32>,
    /// The metal that each side had at the end.
    pub left: [f32; 2],
}

/// From the report that `game-manager doctor --game` writes.
pub fn catalog(report: &str) -> serde_json::Result<Catalog> {
    #[derive(Deserialize)]
    struct Report {
        units: Vec<Def>,
        weapons: Vec<WeaponDef>,
    }
    serde_json::from_str(report).map(|Report { units, weapons }| Catalog::new(units, weapons))
}

/// Means over the fights. The winner is the side with the greater share of its metal left.
#[derive(Debug, Default, Serialize)]
pub struct Score {
    pub right: f32,
    /// In the metal left on both sides, as a share of what both began with.
    pub error: f32,
    /// The log loss of the chance of a win.
    pub surprise: f32,
}

impl Score {
    pub fn of(catalog: &Catalog, fights: &[Staged], judge: impl Fn(&[Troop], &[Troop]) -> Forecast) -> Result<Self> {
        let army = |counts: &BTreeMap<String, f32>| -> Result<Vec<Troop>> {
            counts.iter().map(|(name, count)| Ok(Troop::fresh(catalog.named(name)?, *count))).collect()
        };
        let (mut score, each) = (Self::default(), 1.0 / fights.len() as f32);
        for fight in fights {
            let (ours, theirs) = (army(&fight.ours)?, army(&fight.theirs)?);
            let (forecast, began) = (judge(&ours, &theirs), [worth(&ours), worth(&theirs)]);
            let has_won = fight.left[0] / began[0] > fight.left[1] / began[1];
            let chance = if has_won { forecast.win_chance } else { 1.0 - forecast.win_chance };
            let off =
                (began[0] - forecast.lost - fight.left[0]).abs() + (began[1] - forecast.killed - fight.left[1]).abs();
            score.right += each * f32::from(chance > 0.5);
            score.error += each * off / (began[0] + began[1]);
            score.surprise -= each * chance.max(0.01).ln();
        }
        Ok(score)
    }

    /// The dearer army wins, and loses as much as Lanchester's linear law or his square law says: whichever does better.
    pub fn of_cost_sum(catalog: &Catalog, fights: &[Staged]) -> Result<Self> {
        let by_law = |power: f32| {
            Self::of(catalog, fights, |ours, theirs| {
                let (ours, theirs) = (worth(ours), worth(theirs));
                let loss =
                    |own: f32, other: f32| own - (own.powf(power) - other.powf(power)).max(0.0).powf(1.0 / power);
                let odds = theirs / ours;
                let (lost, killed) = (loss(ours, theirs), loss(theirs, ours));
                Forecast { odds, win_chance: 1.0 / (1.0 + odds * odds), lost, killed, seconds: 0.0 }
            })
        };
        let (linear, square) = (by_law(1.0)?, by_law(2.0)?);
        Ok(if linear.error < square.error { linear } else { square })
    }
}
