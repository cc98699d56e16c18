//! The picture as pixels, for `render_mode="rgb_array"`.

use std::convert::Infallible;

use awale_env::Game;
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_7X13_BOLD;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Alignment, Text};

use super::{Colour, HEIGHT, INK, SEED, Shape, WIDTH, WOOD, shapes};

pub const SHAPE: [usize; 3] = [HEIGHT, WIDTH, 3];

pub fn pixels(game: &Game) -> Vec<u8> {
    let mut canvas = Canvas(vec![WOOD; WIDTH * HEIGHT]);
    for shape in shapes(game) {
        match shape {
            Shape::Disc { centre, radius, colour } => canvas.disc(centre, radius, colour),
            Shape::Seeds { centres, radius } => {
                centres.into_iter().for_each(|centre| canvas.disc(centre, radius, SEED));
            }
            Shape::Label { at: [x, y], words } => {
                let style = MonoTextStyle::new(&FONT_7X13_BOLD, BinaryColor::On);
                let at = Point::new(x as i32, y as i32);
                let Ok(_) =
                    Text::with_alignment(&words, at, style, Alignment::Center).draw(&mut canvas);
            }
        }
    }
    canvas.0.into_flattened()
}

struct Canvas(Vec<Colour>);

impl Canvas {
    /// The library's own circles have hard edges, which would make squares of the seeds.
    fn disc(&mut self, [x, y]: [f32; 2], radius: f32, colour: Colour) {
        let span = |centre: f32, end| {
            (centre - radius) as usize..((centre + radius) as usize + 1).min(end)
        };
        for row in span(y, HEIGHT) {
            for column in span(x, WIDTH) {
                let distance = (column as f32 + 0.5 - x).hypot(row as f32 + 0.5 - y);
                let covered = (radius + 0.5 - distance).clamp(0.0, 1.0);
                for (old, new) in self.0[row * WIDTH + column].iter_mut().zip(colour) {
                    *old = (f32::from(*old) * (1.0 - covered) + f32::from(new) * covered).round()
                        as u8;
                }
            }
        }
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, HEIGHT as u32)
    }
}

impl DrawTarget for Canvas {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<BinaryColor>>,
    {
        let places = pixels.into_iter().map(|Pixel(at, _)| (at.x as usize, at.y as usize));
        for (column, row) in places.filter(|&(column, row)| column < WIDTH && row < HEIGHT) {
            self.0[row * WIDTH + column] = INK;
        }
        Ok(())
    }
}
