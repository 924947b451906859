//! The README's chart.

use std::fmt::Write;

use crate::table;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/images/speed.svg");

/// It has no background, so these must show on white and on black.
const GREY: &str = "#737d88";
const ORANGE: &str = "#d9620f";

/// Draws each contender's seconds for encoding and for decoding, as bars on one scale.
pub fn draw(title: &str, rows: &[(String, [f64; 2])]) {
    let slowest = rows.iter().flat_map(|row| row.1).fold(0.0, f64::max);
    let (height, columns) = (70 + 26 * rows.len(), [215, 525]);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="830" height="{height}" viewBox="0 0 830 {height}" font-family="sans-serif" font-size="14" fill="{GREY}">
<title>{title}</title><text y="18" font-size="16">{title}</text>
"#
    );
    for (x, name) in columns.into_iter().zip(["encode", "decode"]) {
        writeln!(svg, r#"<text x="{x}" y="52" font-weight="bold">{name}</text>"#).unwrap();
    }
    for (index, (name, times)) in rows.iter().enumerate() {
        let (y, is_ours) = (62 + 26 * index, name.starts_with("Savewright"));
        let style =
            if is_ours { format!(r#" fill="{ORANGE}" font-weight="bold""#) } else { "".into() };
        write!(svg, r#"<g transform="translate(0 {y})"{style}><text y="14">{name}</text>"#)
            .unwrap();
        for (x, time) in columns.into_iter().zip(times) {
            let (width, time) = ((220.0 * time / slowest) as usize, table::time(*time));
            write!(svg, r#"<rect x="{x}" width="{width}" height="18" rx="2"/>"#).unwrap();
            write!(svg, r#"<text x="{}" y="14">{time}</text>"#, x + width + 6).unwrap();
        }
        svg += "</g>\n";
    }
    std::fs::write(PATH, svg + "</svg>\n").unwrap();
}
