//! A line chart as inline SVG.

use itertools::Itertools;

use crate::Run;
use crate::axis::{Axis, brief};
use crate::curve::{Point, curve};
use crate::html::{escape, key, line_classes};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 270.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 42.0;
/// A line of so few points shows each as a dot, with its value under the pointer.
const MAX_DOTS: usize = 30;

/// What runs along the bottom of a chart.
pub struct Along {
    pub column: &'static str,
    pub unit: f64,
    pub label: &'static str,
}

/// A name, and the runs and the column that are drawn under it.
pub type Line<'a> = (&'a str, &'a [Run], &'a str);

/// The figure; nothing if no line has a point. `shares` from 0 to 1 are shown as percentages.
pub fn figure(title: &str, along: &Along, shares: bool, lines: &[Line]) -> String {
    let mut curves =
        lines.iter().map(|(_, runs, column)| curve(runs, along.column, column)).collect_vec();
    curves.iter_mut().flatten().for_each(|point| point.x /= along.unit);
    let points = curves.iter().flatten();
    if points.clone().next().is_none() {
        return String::new();
    }
    let heights = points.clone().flat_map(|point| [point.low, point.y, point.high]);
    let plot = Plot {
        x: Axis::around(points.map(|point| point.x).chain([0.0])),
        y: Axis::around(heights.chain([0.0, 1.0].into_iter().filter(|_| shares))),
        x_label: along.label,
        shares,
    };
    let (mut drawn, mut keys) = (plot.grid(), String::new());
    // A line keeps its colour even if those before it are empty.
    for (index, points) in curves.iter().enumerate().filter(|(_, points)| !points.is_empty()) {
        let (name, ..) = lines[index];
        drawn += &plot.line(index, name, points);
        keys.extend((lines.len() > 1).then(|| key(index, name)));
    }
    let title = escape(title);
    format!(
        "<figure><figcaption>{title}</figcaption>\n\
         <svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">\n\
         {drawn}</svg>\n<div>{keys}</div></figure>\n"
    )
}

/// A chart with its axes chosen.
struct Plot {
    x: Axis,
    y: Axis,
    x_label: &'static str,
    shares: bool,
}

impl Plot {
    fn across(&self, x: f64) -> f64 {
        LEFT + self.x.share(x) * (RIGHT - LEFT)
    }

    fn down(&self, y: f64) -> f64 {
        BOTTOM - self.y.share(y) * (BOTTOM - TOP)
    }

    fn grid(&self) -> String {
        let text = |x: f64, y: f64, anchor: &str, text: &str| {
            format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n")
        };
        let mut svg = text((LEFT + RIGHT) / 2.0, HEIGHT - 6.0, "middle", self.x_label);
        for (value, label) in self.y.ticks() {
            let y = self.down(value);
            let label = if self.shares { format!("{:.0}%", 100.0 * value) } else { label };
            svg += &format!("<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>");
            svg += &text(LEFT - 6.0, y + 4.0, "end", &label);
        }
        for (value, label) in self.x.ticks() {
            let x = self.across(value);
            svg += &format!("<path class=\"grid\" d=\"M{x:.1} {TOP}V{BOTTOM}\"/>");
            svg += &text(x, BOTTOM + 17.0, "middle", &label);
        }
        svg
    }

    fn line(&self, index: usize, name: &str, line: &[Point]) -> String {
        let path = |places: &mut dyn Iterator<Item = (f64, f64)>| {
            places.map(|(x, y)| format!("{:.1},{:.1}", self.across(x), self.down(y))).join(" ")
        };
        let points = line.iter();
        let mut svg =
            format!("<g class=\"{}\"><title>{}</title>", line_classes(index), escape(name));
        if points.clone().any(|point| point.low < point.high) {
            let (upper, lower) = (points.clone(), points.clone().rev());
            let outline =
                path(&mut upper.map(|p| (p.x, p.high)).chain(lower.map(|p| (p.x, p.low))));
            // The band of a single point has no area, so it is drawn as a bar.
            let class = if points.len() == 1 { "bar" } else { "band" };
            svg += &format!("<polygon class=\"{class}\" points=\"{outline}\"/>");
        }
        svg += &format!("<polyline points=\"{}\"/>", path(&mut points.clone().map(|p| (p.x, p.y))));
        for point in points.filter(|_| line.len() <= MAX_DOTS) {
            let (x, y) = (self.across(point.x), self.down(point.y));
            let value = if self.shares { brief(100.0 * point.y) + "%" } else { brief(point.y) };
            let place = format!("{} {}", brief(point.x), self.x_label);
            svg += &format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"2.5\"><title>{value} at {place}</title></circle>"
            );
        }
        svg + "</g>\n"
    }
}
