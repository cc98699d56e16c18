//! From columns of metrics to the points of a line and its band.

use itertools::izip;

use crate::Run;

/// More points than a chart has room for are averaged down to this many.
const MAX_POINTS: usize = 300;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
}

/// `metric` against `along`: for one run with its 95% interval where it has one, and for several
/// as their mean and range, over the stretch that they all cover.
pub fn curve(runs: &[Run], along: &str, metric: &str) -> Vec<Point> {
    let curves = runs.iter().map(|run| of_run(run, along, metric));
    let mut curves: Vec<Vec<Point>> = curves.filter(|curve| !curve.is_empty()).collect();
    if curves.len() <= 1 {
        return curves.pop().unwrap_or_default();
    }
    let start = curves.iter().map(|curve| curve[0].x).fold(f64::MIN, f64::max);
    let end = curves.iter().map(|curve| curve[curve.len() - 1].x).fold(f64::MAX, f64::min);
    let mut places = vec![start];
    places.extend(curves[0].iter().map(|point| point.x).filter(|&x| start < x && x < end));
    places.extend((start < end).then_some(end));
    let point = |x| spread(x, curves.iter().map(|curve| height_at(curve, x)));
    places.into_iter().map(point).collect()
}

/// The last value of `metric`, with the same band as its curve.
pub fn last(runs: &[Run], metric: &str) -> Option<Point> {
    if let [run] = runs {
        return points(run, "iteration", metric).pop();
    }
    let values: Vec<f64> = runs.iter().filter_map(|run| run.metrics.last(metric)).collect();
    (!values.is_empty()).then(|| spread(0.0, values.into_iter()))
}

fn of_run(run: &Run, along: &str, metric: &str) -> Vec<Point> {
    let mut points = points(run, along, metric);
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let average = |points: &[Point]| {
        let mean = |f: fn(&Point) -> f64| points.iter().map(f).sum::<f64>() / points.len() as f64;
        let y = mean(|p| p.y);
        let has_band = points.iter().all(|p| p.low < p.high);
        let [low, high] = if has_band { [mean(|p| p.low), mean(|p| p.high)] } else { [y; 2] };
        Point { x: mean(|p| p.x), y, low, high }
    };
    points.chunks(points.len().div_ceil(MAX_POINTS).max(1)).map(average).collect()
}

/// The interval of `score/greedy` is in `score_low/greedy` and `score_high/greedy`.
fn points(run: &Run, along: &str, metric: &str) -> Vec<Point> {
    let (name, opponent) = metric.split_at(metric.find('/').unwrap_or(metric.len()));
    let [lows, highs] =
        ["low", "high"].map(|end| run.metrics.column(&format!("{name}_{end}{opponent}")));
    let rows = izip!(run.metrics.column(along), run.metrics.column(metric), lows, highs);
    let points = rows.filter_map(|(x, y, low, high)| {
        let (low, high) = low.zip(high).or(y.zip(y))?;
        Some(Point { x: x?, y: y?, low, high })
    });
    points.collect()
}

fn spread(x: f64, values: impl ExactSizeIterator<Item = f64> + Clone) -> Point {
    let y = values.clone().sum::<f64>() / values.len() as f64;
    let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
    Point { x, y, low, high }
}

fn height_at(curve: &[Point], x: f64) -> f64 {
    let next = curve.partition_point(|point| point.x < x);
    let (a, b) = (curve[next.saturating_sub(1)], curve[next.min(curve.len() - 1)]);
    if a.x == b.x { b.y } else { a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x) }
}
