//! The free space among rows of four columns, and where Appendix A of ESSL 1.00 puts a rectangle into it.

use std::ops::Range;

pub const COLUMNS: u32 = 4;

/// Rows of four cells, kept as runs of rows that are filled alike, so that their number costs nothing.
pub struct Grid {
    runs: Vec<Run>,
}

struct Run {
    rows: Range<u32>,
    /// A bit for each column.
    filled: u8,
}

impl Grid {
    pub fn new(rows: u32) -> Grid {
        Grid { runs: vec![Run { rows: 0..rows, filled: 0 }] }
    }

    /// The first row from which `height` rows are free in these columns.
    pub fn first_fit(&self, height: u32, columns: Range<u32>) -> Option<u32> {
        self.gaps(columns).find(|gap| gap.end - gap.start >= height).map(|gap| gap.start)
    }

    pub fn fill(&mut self, rows: Range<u32>, columns: Range<u32>) {
        self.split_at(rows.start);
        self.split_at(rows.end);
        let inside = self.runs.iter_mut().filter(|run| rows.contains(&run.rows.start));
        inside.for_each(|run| run.filled |= mask(&columns));
        self.runs.dedup_by(|next, run| {
            let is_alike = next.filled == run.filled;
            if is_alike {
                run.rows.end = next.rows.end;
            }
            is_alike
        });
    }

    /// The first row and column for a rectangle.
    pub fn find(&self, height: u32, width: u32) -> Option<(u32, u32)> {
        if width == 1 {
            let columns = (0..COLUMNS).filter_map(|column| Some((self.first_fit(height, column..column + 1)?, column)));
            return columns.min_by_key(|&(_, column)| self.free_rows(column));
        }
        let from_the_bottom = || {
            let gap = self.gaps(2..COLUMNS).filter(|gap| width == 2 && gap.end - gap.start >= height).last()?;
            Some((gap.end - height, 2))
        };
        self.first_fit(height, 0..width).map(|row| (row, 0)).or_else(from_the_bottom)
    }

    pub fn free_rows(&self, column: u32) -> u32 {
        self.gaps(column..column + 1).map(|gap| gap.end - gap.start).sum()
    }

    fn gaps(&self, columns: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let wanted = mask(&columns);
        let free = self.runs.split(move |run| run.filled & wanted != 0);
        free.filter_map(|runs| Some(runs.first()?.rows.start..runs.last()?.rows.end))
    }

    fn split_at(&mut self, row: u32) {
        if let Some(position) = self.runs.iter().position(|run| run.rows.start < row && row < run.rows.end) {
            let run = &mut self.runs[position];
            let rest = Run { rows: row..std::mem::replace(&mut run.rows.end, row), filled: run.filled };
            self.runs.insert(position + 1, rest);
        }
    }
}

fn mask(columns: &Range<u32>) -> u8 {
    (1 << columns.end) - (1 << columns.start)
}
