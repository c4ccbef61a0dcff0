//! The races as a bar chart.

const WIDTH: f64 = 720.0;
const LABEL_WIDTH: f64 = 220.0;
const LONGEST_BAR: f64 = 430.0;
const ROW_HEIGHT: f64 = 34.0;
const TITLE_HEIGHT: f64 = 44.0;

/// An SVG picture with a bar for each name, and a line where the peer stands.
pub fn bars(ratios: &[(String, f64)]) -> String {
    let scale = LONGEST_BAR / ratios.iter().map(|(_, ratio)| *ratio).fold(1.0, f64::max);
    let bottom = TITLE_HEIGHT + ROW_HEIGHT * ratios.len() as f64;
    let (height, peer) = (bottom + 26.0, LABEL_WIDTH + scale);
    let row = |(position, (name, ratio)): (usize, &(String, f64))| {
        let (top, length) = (TITLE_HEIGHT + ROW_HEIGHT * position as f64, ratio * scale);
        let (baseline, before, after) = (top + 17.0, LABEL_WIDTH - 10.0, LABEL_WIDTH + length + 8.0);
        format!(
            r##"  <text x="{before}" y="{baseline}" text-anchor="end">{name}</text>
  <rect x="{LABEL_WIDTH}" y="{top}" width="{length:.0}" height="24" fill="#2f6fb0"/>
  <text x="{after:.0}" y="{baseline}">{ratio:.1}x</text>
"##
        )
    };
    let rows: String = ratios.iter().enumerate().map(row).collect();
    let (line_top, caption) = (TITLE_HEIGHT - 6.0, bottom + 14.0);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="14">
  <rect width="{WIDTH}" height="{height}" fill="white"/>
  <text x="{LABEL_WIDTH}" y="24" font-weight="bold">How many times as fast as its peer chamfer is</text>
{rows}  <path d="M{peer:.0} {line_top}V{bottom}" stroke="#d9822b" stroke-width="2"/>
  <text x="{peer:.0}" y="{caption}" text-anchor="middle">the peer</text>
</svg>
"##
    )
}
