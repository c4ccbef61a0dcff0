//! Says whether what was drawn is right.

use crate::scene::{BLANK, PIXELS, Pixel, Pixels, SIDE};
use anyhow::{Context, Result, bail, ensure};

const COLORS: [(char, Pixel); 9] = [
    ('.', BLANK),
    ('K', [0.0, 0.0, 0.0, 1.0]),
    ('R', [1.0, 0.0, 0.0, 1.0]),
    ('G', [0.0, 1.0, 0.0, 1.0]),
    ('B', [0.0, 0.0, 1.0, 1.0]),
    ('Y', [1.0, 1.0, 0.0, 1.0]),
    ('M', [1.0, 0.0, 1.0, 1.0]),
    ('C', [0.0, 1.0, 1.0, 1.0]),
    ('W', [1.0, 1.0, 1.0, 1.0]),
];
/// Half a step of an 8-bit channel.
const TOLERANCE: f32 = 0.5 / 255.0;

#[derive(Clone)]
pub enum Judge {
    /// Every pixel is white, once it is clamped.
    White,
    /// Every pixel has in red the line of this text whose `EXPECT` failed first, or 0; and in green how many ran.
    Expectations(String),
    /// The pictures are these, as [`sketch`] writes them.
    Sketch(String),
    /// The pixels are those that the untranslated source draws.
    LikeSource,
}

impl Judge {
    /// A judge for pictures that stand side by side with a letter for each pixel, and their number.
    pub fn of_sketch(text: &str) -> Result<(Judge, u32)> {
        let rows: Vec<Vec<_>> = text.trim().lines().map(|row| row.split_whitespace().collect()).collect();
        let pictures = rows.first().map_or(0, Vec::len);
        let is_whole = |row: &Vec<&str>| row.len() == pictures && row.iter().all(|part| part.len() == SIDE as usize);
        ensure!(
            rows.len() == SIDE as usize && rows.iter().all(is_whole),
            "a picture has {SIDE} rows of {SIDE} letters"
        );
        let rows: Vec<_> = rows.iter().map(|row| row.join(" ")).collect();
        Ok((Judge::Sketch(rows.join("\n")), pictures as u32))
    }

    /// `source` is what the untranslated text drew, which only [`Judge::LikeSource`] needs.
    pub fn examine(&self, frames: &[Pixels], source: &[Pixels]) -> Result<()> {
        for (run, pixels) in frames.iter().enumerate() {
            match self {
                Judge::White => {
                    let is_white = |pixel: &&Pixel| pixel[..3].iter().all(|&channel| channel > 1.0 - TOLERANCE);
                    if let Some(pixel) = pixels.iter().find(|pixel| !is_white(pixel)) {
                        bail!("run {run} draws {pixel:?}, not white");
                    }
                }
                Judge::Expectations(text) => pixels.iter().try_for_each(|&pixel| examine_expectations(pixel, text))?,
                Judge::Sketch(wanted) => ensure!(sketch(pixels) == *wanted, "it draws\n{}", sketch(pixels)),
                Judge::LikeSource => {
                    let wanted = source.get(run).context("the source was not drawn")?;
                    if let Some(at) = pixels.iter().zip(wanted).position(|(pixel, wanted)| pixel != wanted) {
                        bail!("pixel {at} is {:?}, and the source's {:?}", pixels[at], wanted[at]);
                    }
                }
            }
        }
        Ok(())
    }
}

fn examine_expectations([failed_line, count, ..]: Pixel, text: &str) -> Result<()> {
    ensure!(count >= 1.0, "no `EXPECT` was reached");
    let line = text.lines().nth((failed_line as usize).saturating_sub(1)).unwrap_or_default();
    ensure!(failed_line == 0.0, "{}", line.trim());
    Ok(())
}

/// The pictures side by side, top row first, with `?` for a color that has no letter.
fn sketch(pixels: &[Pixel]) -> String {
    let letter = |pixel: &Pixel| {
        let is_near = |color: &Pixel| color.iter().zip(pixel).all(|(one, other)| (one - other).abs() < TOLERANCE);
        COLORS.iter().find(|(_, color)| is_near(color)).map_or('?', |&(letter, _)| letter)
    };
    let row = |y: usize| {
        let part = |picture: &[Pixel]| picture[y * SIDE as usize..][..SIDE as usize].iter().map(letter).collect();
        pixels.chunks(PIXELS).map(part).collect::<Vec<String>>().join(" ")
    };
    (0..SIDE as usize).rev().map(row).collect::<Vec<_>>().join("\n")
}
