//! A line chart as inline SVG.

use crate::axis::{Axis, brief};
use crate::curve::Point;
use crate::html::{escape, key, line_classes};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 270.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 42.0;
/// A line of so few points shows each as a dot, with its value under the pointer.
const MAX_DOTS: usize = 30;

pub struct Line {
    pub name: String,
    pub points: Vec<Point>,
}

pub struct Chart {
    pub title: String,
    pub x_label: String,
    /// Whether values are shares from 0 to 1, to be shown as percentages.
    pub shares: bool,
    /// A line keeps its colour even if those before it are empty.
    pub lines: Vec<Line>,
}

impl Chart {
    /// The figure; nothing if no line has a point.
    pub fn to_html(&self) -> String {
        let points = self.lines.iter().flat_map(|line| &line.points);
        if points.clone().next().is_none() {
            return String::new();
        }
        let heights = points.clone().flat_map(|point| [point.low, point.y, point.high]);
        let plot = Plot {
            x: Axis::around(points.map(|point| point.x).chain([0.0])),
            y: Axis::around(heights.chain([0.0, 1.0].into_iter().filter(|_| self.shares))),
            chart: self,
        };
        let lines = self.lines.iter().enumerate().filter(|(_, line)| !line.points.is_empty());
        let drawn: String = lines.clone().map(|(index, line)| plot.line(index, line)).collect();
        let keys =
            lines.filter(|_| self.lines.len() > 1).map(|(index, line)| key(index, &line.name));
        let (title, grid, keys) = (escape(&self.title), plot.grid(), keys.collect::<String>());
        format!(
            "<figure><figcaption>{title}</figcaption>\n\
             <svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">\n\
             {grid}{drawn}</svg>\n<div>{keys}</div></figure>\n"
        )
    }
}

/// A chart with its axes chosen.
struct Plot<'a> {
    chart: &'a Chart,
    x: Axis,
    y: Axis,
}

impl Plot<'_> {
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
        let mut svg = text((LEFT + RIGHT) / 2.0, HEIGHT - 6.0, "middle", &self.chart.x_label);
        for (value, label) in self.y.ticks() {
            let y = self.down(value);
            let label = if self.chart.shares { format!("{:.0}%", 100.0 * value) } else { label };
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

    fn line(&self, index: usize, line: &Line) -> String {
        let path = |places: &mut dyn Iterator<Item = (f64, f64)>| {
            let places = places.map(|(x, y)| format!("{:.1},{:.1}", self.across(x), self.down(y)));
            places.collect::<Vec<_>>().join(" ")
        };
        let points = line.points.iter();
        let mut svg =
            format!("<g class=\"{}\"><title>{}</title>", line_classes(index), escape(&line.name));
        if points.clone().any(|point| point.low < point.high) {
            let (upper, lower) = (points.clone(), points.clone().rev());
            let outline =
                path(&mut upper.map(|p| (p.x, p.high)).chain(lower.map(|p| (p.x, p.low))));
            // The band of a single point has no area, so it is drawn as a bar.
            let class = if points.len() == 1 { "bar" } else { "band" };
            svg += &format!("<polygon class=\"{class}\" points=\"{outline}\"/>");
        }
        svg += &format!("<polyline points=\"{}\"/>", path(&mut points.clone().map(|p| (p.x, p.y))));
        for point in points.filter(|_| line.points.len() <= MAX_DOTS) {
            let (x, y) = (self.across(point.x), self.down(point.y));
            let value =
                if self.chart.shares { brief(100.0 * point.y) + "%" } else { brief(point.y) };
            let place = format!("{} {}", brief(point.x), self.chart.x_label);
            svg += &format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"2.5\"><title>{value} at {place}</title></circle>"
            );
        }
        svg + "</g>\n"
    }
}
