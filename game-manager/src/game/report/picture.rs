//! The map as a PNG.

use super::map::walkers;
use crate::game::Game;
use crate::game::board::{SECTORS, sector_name, spot_name, vent_name};
use crate::game::world::World;
use font8x8::{BASIC_FONTS, UnicodeFonts};
use spec::Pos;
use spec::geometry::SpotOwner;
use spec::observation::Role;

pub const LEGEND: &str = "North is up. Blue is yours and red the enemy's (pale: remembered; orange: radar contact). \
                          Squares are buildings, dots are units, a white ring is a commander. Rings M1.. are metal spots, \
                          yellow where not taken. V1.. are vents. Dark blue is deep water and teal shallows. \
                          Brown cannot be walked on; darker ground is out of sight. \
                          A line leads from each squad to its goal.";

const LONG_SIDE: f32 = 896.0;

type Colour = [u8; 3];
const OURS: Colour = [60, 150, 255];
const THEIRS: Colour = [255, 45, 45];
const REMEMBERED: Colour = [235, 150, 150];
const CONTACT: Colour = [255, 160, 20];
const METAL: Colour = [255, 235, 80];
const WHITE: Colour = [255; 3];
const BLACK: Colour = [0; 3];

pub fn png(game: &Game) -> Result<Vec<u8>, png::EncodingError> {
    let world = &game.world;
    let mut canvas = ground(world);
    draw_sectors(&mut canvas, world);
    for (spot, owner) in world.board.spots.iter().zip(world.spot_owners(&[])) {
        let colour = match owner {
            SpotOwner::Ours | SpotOwner::Ally => OURS,
            SpotOwner::Enemy => THEIRS,
            _ => METAL,
        };
        canvas.ring(spot.pos, 6.0, 8.0, colour);
    }
    let own = world.units.values().map(|unit| (unit.pos, Some(world.kind(unit)), OURS));
    let enemies = world.enemies.values().filter(|enemy| !enemy.moved_on).map(|enemy| {
        let colour = match (enemy.present, enemy.def) {
            (false, _) => REMEMBERED,
            (true, None) => CONTACT,
            (true, Some(_)) => THEIRS,
        };
        (enemy.pos, world.enemy_kind(enemy), colour)
    });
    for (pos, kind, colour) in own.chain(enemies) {
        match kind {
            Some(kind) if !kind.is_mobile() => {
                canvas.square(pos, (kind.def.size.x * canvas.scale / 2.0).max(3.0), colour)
            }
            Some(kind) if kind.role == Role::Commander => {
                canvas.ring(pos, 0.0, 8.0, WHITE);
                canvas.ring(pos, 0.0, 5.5, colour);
            }
            _ => {
                canvas.ring(pos, 0.0, 4.2, BLACK);
                canvas.ring(pos, 0.0, 3.2, colour);
            }
        }
    }
    for (index, spot) in world.board.spots.iter().enumerate() {
        canvas.label(spot.pos, (10, -4), &spot_name(index), 1, METAL);
    }
    for (index, vent) in world.board.vents.iter().enumerate() {
        canvas.ring(*vent, 4.0, 6.0, WHITE);
        canvas.label(*vent, (10, -4), &vent_name(index), 1, WHITE);
    }
    for squad in &game.standing.squads {
        let Some(centre) = squad.centre(world) else {
            continue;
        };
        for pos in crate::game::route::along(centre, squad.goal.unwrap_or(centre), 5.0 / canvas.scale) {
            canvas.ring(pos, 0.0, 1.0, WHITE);
        }
        canvas.label(centre, (-16, 14), &squad.name, 1, WHITE);
    }
    canvas.encode()
}

fn ground(world: &World) -> Canvas {
    let (size, terrain, legs) = (world.board.size(), &world.board.terrain, walkers(world));
    let scale = LONG_SIDE / size.x.max(size.z);
    let (width, height) = ((size.x * scale) as i32, (size.z * scale) as i32);
    let (low, high) = terrain.height_range(world.board.centre(), size);
    let colour = |x: i32, y: i32| {
        let pos = Pos::new(x as f32, y as f32) * (1.0 / scale);
        let level = terrain.height(pos);
        let tint = match () {
            () if level < 0.0 && terrain.passable(legs, pos) => [60.0, 115.0, 120.0],
            () if level < 0.0 => [45.0, 75.0, 110.0],
            () if !terrain.passable(legs, pos) => [105.0, 62.0, 35.0],
            () => [85.0, 120.0, 75.0],
        };
        // Coarse steps read as contours, and compress well.
        let light = 0.85 + ((level - low) / (high - low).max(200.0) * 10.0).round() * 0.05;
        tint.map(|part| (part * light * if world.in_sight(pos) { 1.2 } else { 0.7 }) as u8)
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(|(x, y)| colour(x, y)).collect();
    Canvas { width, height, scale, pixels }
}

fn draw_sectors(canvas: &mut Canvas, world: &World) {
    const LINE: Colour = [25, 35, 25];
    let sector = world.board.size() * (1.0 / f32::from(SECTORS));
    for column in 0..SECTORS {
        for row in 0..SECTORS {
            let corner = Pos::new(f32::from(column) * sector.x, f32::from(row) * sector.z);
            let (x, y) = canvas.at(corner);
            for x in 0..canvas.width {
                canvas.set(x, y, LINE);
            }
            for y in 0..canvas.height {
                canvas.set(x, y, LINE);
            }
            canvas.label(corner, (4, 4), &sector_name(column, row), 2, [175, 185, 175]);
        }
    }
}

struct Canvas {
    width: i32,
    height: i32,
    /// Pixels to an elmo.
    scale: f32,
    pixels: Vec<Colour>,
}

impl Canvas {
    fn at(&self, pos: Pos) -> (i32, i32) {
        ((pos.x * self.scale) as i32, (pos.z * self.scale) as i32)
    }

    fn set(&mut self, x: i32, y: i32, colour: Colour) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            self.pixels[(y * self.width + x) as usize] = colour;
        }
    }

    fn fill(&mut self, pos: Pos, reach: f32, colour: Colour, inside: impl Fn(Pos) -> bool) {
        let ((x, y), reach) = (self.at(pos), reach as i32);
        for dy in -reach..=reach {
            for dx in (-reach..=reach).filter(|&dx| inside(Pos::new(dx as f32, dy as f32))) {
                self.set(x + dx, y + dy, colour);
            }
        }
    }

    fn ring(&mut self, pos: Pos, inner: f32, outer: f32, colour: Colour) {
        self.fill(pos, outer, colour, |offset| (inner..=outer).contains(&offset.length()));
    }

    fn square(&mut self, pos: Pos, half: f32, colour: Colour) {
        self.fill(pos, half + 1.0, BLACK, |_| true);
        self.fill(pos, half, colour, |_| true);
    }

    fn label(&mut self, pos: Pos, offset: (i32, i32), text: &str, zoom: i32, colour: Colour) {
        let (left, top) = self.at(pos);
        for (shadow, colour) in [(1, BLACK), (0, colour)] {
            for (index, glyph) in (0..).zip(text.chars().filter_map(|c| BASIC_FONTS.get(c))) {
                let dots = (0..8 * zoom).flat_map(|y| (0..8 * zoom).map(move |x| (x, y)));
                for (x, y) in dots.filter(|(x, y)| glyph[(y / zoom) as usize] >> (x / zoom) & 1 == 1) {
                    self.set(left + offset.0 + index * 8 * zoom + x + shadow, top + offset.1 + y + shadow, colour);
                }
            }
        }
    }

    fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
