//! Pixels that show a part of the map, and the marks that can be put on them.

use super::window::Window;
use font8x8::{BASIC_FONTS, UnicodeFonts};
use spec::Pos;

pub type Colour = [u8; 3];
pub const WHITE: Colour = [255; 3];
pub const BLACK: Colour = [0; 3];

pub struct Canvas {
    pub width: i32,
    pub height: i32,
    /// Pixels to an elmo.
    pub scale: f32,
    /// The point of the map at its top left.
    corner: Pos,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(window: Window, scale: f32, colour: impl Fn(Pos) -> Colour) -> Self {
        let (width, height) = ((window.size.x * scale) as i32, (window.size.z * scale) as i32);
        let points = (0..height).flat_map(|y| (0..width).map(move |x| Pos::new(x as f32, y as f32) * (1.0 / scale)));
        Self {
            width,
            height,
            scale,
            corner: window.corner,
            pixels: points.map(|pos| colour(window.corner + pos)).collect(),
        }
    }

    /// Pieces of one size, with a white line between them.
    pub fn joined(pieces: &[Self], is_stacked: bool) -> Self {
        const GAP: i32 = 6;
        let (first, more) = (&pieces[0], pieces.len() as i32 - 1);
        let step = if is_stacked { (0, first.height + GAP) } else { (first.width + GAP, 0) };
        let (width, height) = (first.width + step.0 * more, first.height + step.1 * more);
        let mut whole = Self { width, height, pixels: vec![WHITE; (width * height) as usize], ..*first };
        for (index, piece) in (0..).zip(pieces) {
            for (at, colour) in (0..).zip(&piece.pixels) {
                whole.set(at % piece.width + step.0 * index, at / piece.width + step.1 * index, *colour);
            }
        }
        whole
    }

    pub fn at(&self, pos: Pos) -> (i32, i32) {
        let inside = (pos - self.corner) * self.scale;
        (inside.x as i32, inside.z as i32)
    }

    pub fn set(&mut self, x: i32, y: i32, colour: Colour) {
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

    pub fn ring(&mut self, pos: Pos, inner: f32, outer: f32, colour: Colour) {
        self.fill(pos, outer, colour, |offset| (inner..=outer).contains(&offset.length()));
    }

    pub fn square(&mut self, pos: Pos, half: f32, colour: Colour) {
        self.fill(pos, half + 1.0, BLACK, |_| true);
        self.fill(pos, half, colour, |_| true);
    }

    /// Whole or not at all, since what is left of `M35` may read as `M3`.
    pub fn label(&mut self, pos: Pos, offset: (i32, i32), text: &str, zoom: i32, colour: Colour) {
        let ((x, y), length) = (self.at(pos), text.chars().count() as i32 * 8 * zoom);
        if !(0..self.width).contains(&x) || !(0..self.height).contains(&y) {
            return;
        }
        let left = if x + offset.0 + length > self.width { x - offset.0 - length } else { x + offset.0 };
        let (left, top) = (left.min(self.width - length).max(0), (y + offset.1).min(self.height - 8 * zoom).max(0));
        for (shadow, colour) in [(1, BLACK), (0, colour)] {
            for (index, glyph) in (0..).zip(text.chars().filter_map(|c| BASIC_FONTS.get(c))) {
                let dots = (0..8 * zoom).flat_map(|y| (0..8 * zoom).map(move |x| (x, y)));
                for (x, y) in dots.filter(|(x, y)| glyph[(y / zoom) as usize] >> (x / zoom) & 1 == 1) {
                    self.set(left + index * 8 * zoom + x + shadow, top + y + shadow, colour);
                }
            }
        }
    }

    pub fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_whole_at_every_edge_and_absent_beyond_them() {
        let lit = |x, z| {
            let window = Window { corner: Pos::default(), size: Pos::new(100.0, 100.0) };
            let mut canvas = Canvas::new(window, 1.0, |_| BLACK);
            canvas.label(Pos::new(x, z), (10, -4), "M35", 1, WHITE);
            canvas.pixels.iter().filter(|pixel| **pixel == WHITE).count()
        };
        assert!(lit(50.0, 50.0) > 0);
        assert_eq!([lit(0.0, 0.0), lit(99.0, 50.0), lit(75.0, 99.0)], [lit(50.0, 50.0); 3]);
        assert_eq!([lit(-20.0, 50.0), lit(110.0, 50.0)], [0, 0]);
    }
}
