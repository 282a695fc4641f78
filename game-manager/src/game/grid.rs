//! Which buildings the energy grid joins: those whose ranges touch.

use super::catalog::Kind;
use spec::Pos;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub pos: Pos,
    pub kind: &'a Kind,
}

impl Node<'_> {
    /// How far the two are from being linked.
    pub fn gap(&self, other: &Self) -> f32 {
        self.pos.distance(other.pos) - self.kind.traits.grid_range - other.kind.traits.grid_range
    }
}

pub fn energy(grid: &[Node]) -> f32 {
    grid.iter().fold(0.0, |sum, node| sum + node.kind.traits.energy)
}

/// The one with the most energy comes first.
pub fn grids<'a>(buildings: impl Iterator<Item = Node<'a>>) -> Vec<Vec<Node<'a>>> {
    let mut apart: Vec<Node> = buildings.filter(|node| node.kind.traits.grid_range > 0.0).collect();
    let mut grids = Vec::new();
    while let Some(root) = apart.pop() {
        let (mut linked, mut next) = (vec![root], 0);
        while let Some(&node) = linked.get(next) {
            linked.extend(apart.extract_if(.., |other| node.gap(other) <= 0.0));
            next += 1;
        }
        grids.push(linked);
    }
    grids.sort_by(|a, b| energy(b).total_cmp(&energy(a)));
    grids
}
