//! The ratios as an SVG chart. Bars start at 1x on a logarithmic scale, so a loss shows as large as a gain.

use crate::figure::Section;

const WIDTH: f64 = 960.0;
const MARGIN: f64 = 20.0;
const PLOT_LEFT: f64 = 600.0;
const PLOT_WIDTH: f64 = 300.0;
const PLOT_TOP: f64 = 66.0;
const ROW_HEIGHT: f64 = 22.0;
const BAR_HEIGHT: f64 = 14.0;

// The chart has a background of its own, since an image cannot see the colour of the page.
const STYLE: &str = "text{font:13px system-ui,sans-serif;fill:#1f2328;dominant-baseline:central}\
    .title{font-size:16px;font-weight:600}.heading{font-weight:600}.note{fill:#59636e}\
    .axis{fill:#59636e;text-anchor:middle}.page{fill:#fff;stroke:#d1d9e0}.grid{stroke:#e4e8ec}\
    .ahead{fill:#5b9bd5}.behind{fill:#f0a040}";

/// The powers of two that the plot spans.
struct Scale {
    min_power: i32,
    max_power: i32,
}

impl Scale {
    fn covering(sections: &[Section]) -> Self {
        let mut scale = Self {
            min_power: 0,
            max_power: 1,
        };
        let figures = sections.iter().flat_map(|section| &section.figures);
        for ratio in figures.filter_map(|figure| figure.ratio) {
            scale.min_power = scale.min_power.min(ratio.log2().floor() as i32);
            scale.max_power = scale.max_power.max(ratio.log2().ceil() as i32);
        }
        scale
    }

    fn x(&self, ratio: f64) -> f64 {
        let span = f64::from(self.max_power - self.min_power);
        let share = (ratio.log2() - f64::from(self.min_power)) / span;
        (PLOT_LEFT + share * PLOT_WIDTH).round()
    }
}

pub fn render(sections: &[Section]) -> String {
    let scale = Scale::covering(sections);
    let mut rows = Vec::new();
    let mut y = PLOT_TOP + ROW_HEIGHT / 2.0;
    for section in sections {
        rows.push(text("heading", MARGIN, y, section.group.heading));
        y += ROW_HEIGHT;
        for figure in &section.figures {
            if let Some(ratio) = figure.ratio {
                rows.push(text("label", MARGIN + 12.0, y, &figure.label));
                rows.push(bar(&scale, y, ratio));
                y += ROW_HEIGHT;
            }
        }
    }

    let height = y + 30.0;
    let mut svg = vec![
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}'>"),
        format!("<style>{STYLE}</style>"),
        format!("<rect class='page' width='{WIDTH}' height='{height}' rx='8'/>"),
        text(
            "title",
            MARGIN,
            26.0,
            "How many times better we do than each row's rival",
        ),
        text(
            "note",
            MARGIN,
            48.0,
            "Blue is a gain and orange a loss, on a logarithmic scale.",
        ),
    ];
    for power in scale.min_power..=scale.max_power {
        let ratio = 2f64.powi(power);
        let x = scale.x(ratio);
        svg.push(format!("<path class='grid' d='M{x} {PLOT_TOP}V{y}'/>"));
        svg.push(text("axis", x, y + 12.0, &format!("{ratio}x")));
    }
    svg.extend(rows);
    svg.join("\n") + "\n</svg>\n"
}

fn bar(scale: &Scale, y: f64, ratio: f64) -> String {
    let class = if ratio >= 1.0 { "ahead" } else { "behind" };
    let left = scale.x(ratio.min(1.0));
    let right = scale.x(ratio.max(1.0));
    let (top, width) = (y - BAR_HEIGHT / 2.0, right - left);
    let value = text("value", right + 6.0, y, &format!("{ratio:.2}x"));
    format!(
        "<rect class='{class}' x='{left}' y='{top}' width='{width}' height='{BAR_HEIGHT}'/>{value}"
    )
}

fn text(class: &str, x: f64, y: f64, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!(
        "<text class='{class}' x='{x}' y='{y}'>{}</text>",
        content.replace('`', "")
    )
}
