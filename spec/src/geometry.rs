//! Points on the ground.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// A point in elmos. `x` grows eastwards and `z` southwards from the north-west corner.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pos {
    pub x: f32,
    pub z: f32,
}

impl Pos {
    pub const fn new(x: f32, z: f32) -> Self {
        Self { x, z }
    }

    #[inline]
    pub fn length(self) -> f32 {
        (self.x * self.x + self.z * self.z).sqrt()
    }

    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// The point `distance` along the line to `target`. A negative distance leads away from it.
    pub fn towards(self, target: Self, distance: f32) -> Self {
        let gap = self.distance(target);
        if gap < 0.001 {
            return self;
        }
        self + (target - self) * (distance / gap)
    }

    pub fn rounded(self) -> Self {
        Self::new(self.x.round(), self.z.round())
    }

    pub fn mean(points: impl IntoIterator<Item = Self>) -> Option<Self> {
        let (sum, count) = points.into_iter().fold((Self::default(), 0.0), |(sum, n), p| (sum + p, n + 1.0));
        (count > 0.0).then(|| sum * (1.0 / count))
    }

    /// The item closest to this point.
    pub fn nearest<T>(self, items: impl IntoIterator<Item = T>, pos: impl Fn(&T) -> Self) -> Option<T> {
        cheapest(items, |item| self.distance(pos(item)))
    }
}

/// The first item with the lowest cost.
pub fn cheapest<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (cost(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

impl Add for Pos {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Pos {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f32> for Pos {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}

impl std::fmt::Display for Pos {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({:.0},{:.0})", self.x, self.z)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SpotView {
    pub name: String,
    pub x: f32,
    pub z: f32,
    pub metal: f32,
    pub owner: SpotOwner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpotOwner {
    Ours,
    /// One of our builders has the order to take it.
    Planned,
    Ally,
    Enemy,
    /// Empty when last seen.
    Free,
    Unseen,
}
